//! Checks inputs and lays out their slots.

use super::Checker;
use crate::diagnostic::{Code, Finding};
use crate::limits;
use crate::model::{Input, InputId, InputType, InputValue, Slot, Type};
use crate::syntax::ast::{self, Cell, CellKind, Definition, TypeRef};

impl<'a> Checker<'a> {
    pub(super) fn declare_inputs(&mut self) {
        for value in self.merged.values.values() {
            if let Definition::Input(input) = &value.definition {
                self.has_bad_input |= self.declare_input(input).is_none();
            }
        }
    }

    fn declare_input(&mut self, input: &'a ast::Input) -> Option<()> {
        let ty = self.input_type(&input.ty)?;
        let members = ty.kind().map_or(1, |kind| self.program[kind].members.len());
        let (count, low, high, default) = match ty {
            _ if members == 0 => return None,
            InputType::Flag => (1, 0, 1, Some(0)),
            InputType::Range(low, high) => (1, low, high, None),
            InputType::Member { optional: true, .. } => {
                (1, 0, members as i32, Some(members as i32))
            }
            InputType::Member { .. } => (1, 0, members as i32 - 1, None),
            InputType::Set(_) => (members, 0, 1, Some(0)),
        };
        let start = self.program.slots.len();
        if start + count > limits::SLOTS {
            self.findings.push(Finding::over_limit(
                input.name.span,
                "there are too many inputs, counting each member of a set",
                limits::SLOTS,
            ));
            return None;
        }
        let id = InputId(self.program.inputs.len() as u32);
        self.inputs.insert(&input.name.text, id);
        self.program.slots.extend(vec![
            Slot {
                input: id,
                low,
                high,
                default: default.unwrap_or(low)
            };
            count
        ]);
        let is_per = self.is_per_input(input);
        let has_default = input.default.is_some() || default.is_some() || !is_per;
        let slots = start as u32..(start + count) as u32;
        self.program.inputs.push(Input {
            name: input.name.clone(),
            ty,
            secondary: input.secondary,
            has_default,
            slots,
        });
        match &input.default {
            Some(cell) => self.set_default(id, cell),
            None if default.is_none() && !is_per && self.merged.possibly_declared.is_empty() => {
                let example = self.program.show_input(id, &InputValue::One(low));
                let finding = Finding::new(
                    Code::BadInput,
                    input.name.span,
                    format!("`{}` needs a default", input.name),
                );
                self.findings.push(
                    finding
                        .note("only an input that a rule is `per` may go without")
                        .help(format!("end the line with one, as in `= {example}`")),
                );
            }
            None => {}
        }
        Some(())
    }

    /// Whether a rule is `per` this input, or `per` a misspelling that may be it.
    fn is_per_input(&self, input: &ast::Input) -> bool {
        let values = &self.merged.values;
        let pers = values.values().filter_map(|value| match &value.definition {
            Definition::Rule(rule) => rule.per.as_ref(),
            _ => None,
        });
        pers.map(|per| self.value_named(per))
            .any(|per| per == input.name.text || !values.contains_key(per))
    }

    fn set_default(&mut self, id: InputId, cell: &Cell) {
        if matches!(cell.kind, CellKind::Bad) {
            return;
        }
        let first = self.program[id].slots.start as usize;
        match self.findings.accept(self.program.input_value(id, cell)) {
            Some(InputValue::One(value)) => self.program.slots[first].default = value,
            Some(InputValue::Members(members)) => members
                .iter()
                .for_each(|member| self.program.slots[first + *member as usize].default = 1),
            None => {}
        }
    }

    fn input_type(&mut self, ty: &TypeRef) -> Option<InputType> {
        match ty {
            TypeRef::Named { name, .. } if name.text == "flag" => Some(InputType::Flag),
            TypeRef::Named { name, .. } if name.text == "number" => {
                let finding =
                    Finding::new(Code::BadInput, name.span, "a numeric input needs a range");
                self.findings.push(finding.note("every input has a finite set of values, so that every situation can be checked").help("write one, as in `0..9`"));
                None
            }
            TypeRef::Named { name, optional } => {
                let kind = self.kind_named(name, &["flag"])?;
                Some(InputType::Member {
                    kind,
                    optional: self.member_type(kind, *optional)
                        == Type::Member { kind, optional: true },
                })
            }
            TypeRef::Set(name) => self.kind_named(name, &[]).map(InputType::Set),
            TypeRef::Range { low, high } => {
                let span = low.span.to(high.span);
                let (low, high) = (self.range_end(low)?, self.range_end(high)?);
                if low > high {
                    self.findings.push(
                        Finding::new(Code::BadInput, span, "this range is empty")
                            .help(format!("put the lower end first: `{high}..{low}`")),
                    );
                }
                (low <= high).then_some(InputType::Range(low, high))
            }
        }
    }

    fn range_end(&mut self, cell: &Cell) -> Option<i32> {
        let CellKind::Number(number) = cell.kind else { return None };
        let end = number.as_whole().filter(|end| end.abs() <= limits::RANGE_END.into());
        let refusal = || {
            Finding::over_limit(cell.span, "this end of the range is too large", limits::RANGE_END)
        };
        self.findings.accept(end.map(|end| end as i32).ok_or_else(refusal))
    }
}

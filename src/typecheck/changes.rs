//! Checks what changes a situation: `with`, and an action's `sets`.

use super::{Checker, Item, Typed};
use crate::diagnostic::{Code, Finding};
use crate::model::{ExprId, InputId, Node, SlotId, Symbol, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Change, Expr};

impl Checker<'_> {
    /// Each input that the changes set, with its new value.
    pub(super) fn changes(&mut self, changes: &[Change]) -> Vec<(InputId, Typed)> {
        let mut checked: Vec<(InputId, Typed)> = Vec::new();
        for (index, Change { input: name, value }) in changes.iter().enumerate() {
            let Some(input) = self.visible_input(name) else {
                let is_bad_input = self.declared(name).is_some_and(|(_, value)| {
                    matches!(value.definition, ast::Definition::Input(_))
                });
                if !is_bad_input && !self.merged.possibly_declared.contains(&name.text) {
                    self.findings.push(self.program.unknown_input(name));
                }
                continue;
            };
            self.refer(name.span, Symbol::Input(input));
            let typed = self.check(value, self.program[input].ty.value_type());
            self.check_fixed_value(input, &typed, value);
            match changes[..index].iter().find(|earlier| earlier.input.text == name.text) {
                Some(earlier) => self.findings.push(
                    Finding::new(Code::BadSetting, name.span, format!("`{name}` is set twice"))
                        .also(earlier.input.span, "first here")
                        .help("keep one of them"),
                ),
                None => checked.push((input, typed)),
            }
        }
        checked
    }

    fn check_fixed_value(&mut self, input: InputId, typed: &Typed, written: &Expr) {
        let Typed::One(_, expr) = typed else { return };
        let slot = &self.program[self.program[input].slot()];
        let fits = |value: i64| (i64::from(slot.low)..=i64::from(slot.high)).contains(&value);
        if self.scope.binders.is_empty()
            && self.constant_of(*expr).is_some_and(|value| !value.as_whole().is_some_and(fits))
        {
            let name = &self.program[input].name;
            let finding = Finding::new(
                Code::BadSetting,
                written.span,
                format!("`{name}` can't be `{}`", self.quote(written.span)),
            );
            self.findings
                .push(finding.help(format!("it takes {}", self.program.choices_phrase(input))));
        }
    }

    pub(super) fn slot_changes(
        &mut self,
        changes: &[(InputId, Typed)],
        span: Span,
    ) -> Vec<(SlotId, ExprId)> {
        let mut slots = Vec::new();
        for (input, typed) in changes {
            let slot = self.program[*input].slot();
            match typed {
                Typed::One(_, value) => {
                    slots.push((slot, self.push(Node::Fits(slot, *value), span)))
                }
                Typed::Set(_, elements) => {
                    slots.extend(self.program[*input].slot_ids().zip(elements.iter().copied()))
                }
                Typed::Bad => {}
            }
        }
        slots
    }

    pub(super) fn in_changed_situation(
        &mut self,
        changes: &[(SlotId, ExprId)],
        body: ExprId,
        span: Span,
    ) -> ExprId {
        if !self.merged.nevers.is_empty() {
            self.demand(Item::GlobalNevers, span);
        }
        self.push(Node::With { changes: changes.into(), body }, span)
    }

    pub(super) fn with(
        &mut self,
        body: &Expr,
        changes: &[Change],
        hint: Option<Type>,
        span: Span,
    ) -> Typed {
        let typed = self.infer(body, hint);
        let changes = self.changes(changes);
        let changes = self.slot_changes(&changes, span);
        let Some(ty) = typed.ty() else { return Typed::Bad };
        self.elementwise(ty, &[typed], |checker, body| {
            checker.in_changed_situation(&changes, body[0], span)
        })
    }
}

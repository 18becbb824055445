//! Explains a member, such as a good, that stands where its amount was meant.

use super::Checker;
use crate::diagnostic::{Code, Finding, printable};
use crate::model::{Input, KindId, Type};
use crate::source::Span;
use crate::syntax::ast::{Definition, Expr, Name};

impl Checker<'_> {
    /// The error for a bare member in the place of a number, if some number is named after it.
    /// `around` is the comparison or sum that it stands in.
    pub(super) fn member_as_amount(&self, expr: &Expr, around: Span) -> Option<Finding> {
        let name = expr.as_name().filter(|name| self.is_member_word(name))?;
        let owners: Vec<KindId> =
            self.visible_members(name).iter().map(|(kind, _)| *kind).collect();
        let kind = &self.program[*owners.first()?].name;
        let rewritten = |right: &str| {
            let text = &self.sources.file(around.file).text;
            let before = &text[around.range().start..expr.span.range().start];
            let after = &text[expr.span.range().end..around.range().end];
            printable(&format!("{before}{right}{after}"), 80)
        };
        let is_own_amount = self
            .scope
            .stage_members
            .as_ref()
            .is_some_and(|listed| listed.is_empty() || listed.contains(&name.text));
        let rule = self.rule_per(&owners);
        let mut ways = Vec::new();
        match rule {
            Some(_) if is_own_amount => {
                ways.push(format!("for the amount so far, write `{}`", rewritten("value")))
            }
            // A rule can't read itself, even for another member.
            Some((rule, input)) if self.scope.stage_members.is_none() => {
                let amount = format!("({rule} with {} = {name})", input.name);
                ways.push(format!("for the amount, write `{}`", rewritten(&amount)));
            }
            _ => {}
        }
        if let Some(input) = self.input_with_column(name) {
            let cell = format!("{}.{name}", input.name);
            ways.push(format!("for the table's figure, write `{}`", rewritten(&cell)));
        }
        if ways.is_empty() {
            return None;
        }
        let message = format!("`{name}` names a member of `{kind}`; it is not an amount");
        Some(Finding::new(Code::TypeMismatch, expr.span, message).help(ways.join("; ")))
    }

    /// The first rule that is `per` an input of one of these types.
    fn rule_per(&self, kinds: &[KindId]) -> Option<(&Name, &Input)> {
        self.merged.values.values().find_map(|value| {
            let Definition::Rule(rule) = &value.definition else { return None };
            let input = &self.program[*self.inputs.get(self.value_named(rule.per.as_ref()?))?];
            kinds.contains(&input.ty.kind()?).then_some((&rule.name, input))
        })
    }

    fn input_with_column(&self, name: &Name) -> Option<&Input> {
        self.program.inputs.iter().find(|input| {
            let Type::Member { kind, .. } = input.ty.value_type() else { return false };
            self.program[kind].columns.iter().any(|column| {
                column.name.text == name.text
                    && column.grid.is_none()
                    && column.ty == Some(Type::Number)
            })
        })
    }
}

//! Checks the `unusual` lines.

use super::Checker;
use crate::diagnostic::{Code, Finding};
use crate::model::{DefId, Namespace, Role, Symbol, Unusual};
use crate::syntax::Fingerprint;
use crate::syntax::ast::{self, Force, Name};

/// After `for`, it stands for every part of every action.
const ACTIONS: &str = "actions";

impl Checker<'_> {
    /// Every rule and action has been checked by now.
    pub(super) fn unusual(&mut self, line: &ast::Never) {
        let Force::Unusual(names) = &line.force else { return };
        let condition = self.condition(&line.condition);
        let results = names.iter().flat_map(|name| self.results_called(name)).collect();
        self.program.unusual.push(Unusual {
            condition,
            fingerprint: Fingerprint::of_expr(&line.condition),
            reason: line.reason.clone(),
            span: line.span,
            results: (!names.is_empty()).then_some(results),
        });
    }

    fn results_called(&mut self, name: &Name) -> Vec<DefId> {
        let program = &self.program;
        if let Some(id) = program.definition_named(program.shadows.resolve(&Namespace::Value, name))
        {
            self.refer(name.span, Symbol::Definition(id));
            return vec![id];
        }
        if let Some(action) = program.actions.iter().find(|action| action.name.text == name.text) {
            let is_part = |id: &DefId| {
                program.action_around(*id).is_some_and(|it| it.name.span == action.name.span)
            };
            return program.definition_ids().filter(is_part).collect();
        }
        if name.text == ACTIONS {
            return program
                .definition_ids()
                .filter(|id| program[*id].role == Role::ActionPart)
                .collect();
        }
        if !self.merged.possibly_declared.contains(&name.text) && !self.findings.has_errors() {
            let finding = Finding::new(
                Code::UnknownName,
                name.span,
                format!("no rule, let or action is called `{name}`"),
            )
            .suggest(&name.text, program.askable_names().chain([ACTIONS]))
            .or_help("after `for`, write the names of rules or actions, or `actions` for them all");
            self.findings.push(finding);
        }
        Vec::new()
    }
}

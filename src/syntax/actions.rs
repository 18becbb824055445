//! Builds actions, and the patches that mods make to them.

use super::ast::{Action, ActionLine, Change, Declaration, Name, Need, PerMember};
use super::{Builder, Pair, Rule, child, children};
use crate::diagnostic::{Code, Finding};
use crate::source::Span;

impl Builder<'_> {
    pub(super) fn action(&mut self, name: Name, pair: &Pair) -> Action {
        let mut action = Action {
            name,
            per: child(pair, Rule::per_member).and_then(|per| self.per_member(&per)),
            needs: Vec::new(),
            takes: Vec::new(),
            sets: Vec::new(),
            has_bad_line: false,
        };
        for line in self.action_lines(pair) {
            match (line, action.takes.first()) {
                (ActionLine::Needs(need), _) => action.needs.push(need),
                (ActionLine::Sets(change), _) => action.sets.push(change),
                (ActionLine::Takes(turns), None) => action.takes.push(turns),
                (ActionLine::Takes(turns), Some(first)) => self.findings.push(
                    Finding::new(Code::BadAction, turns.span, "an action has one `takes`")
                        .also(first.span, "the first")
                        .help("join them with `if … then … else …`"),
                ),
                (ActionLine::Remove(label), _) => self.findings.push(
                    Finding::new(Code::Syntax, label.span, "a new action has nothing to remove")
                        .help(format!("to change one, write `patch action {}`", action.name)),
                ),
                (ActionLine::Bad(_), _) => action.has_bad_line = true,
            }
        }
        action
    }

    fn per_member(&mut self, pair: &Pair) -> Option<PerMember> {
        Some(PerMember {
            binder: self.name_in(pair),
            table: self.name(&child(pair, Rule::any_name)?),
            filter: child(pair, Rule::filter).map(|filter| self.expr_in(&filter)),
        })
    }

    pub(super) fn action_patch(&mut self, name: Name, pair: &Pair) -> Declaration {
        if child(pair, Rule::kw_action).is_none() {
            let start = name.span.range().start;
            self.findings.push(
                Finding::new(
                    Code::Syntax,
                    name.span,
                    "a patch of an action needs the word `action`",
                )
                .help(format!("write `patch action {name} {{`"))
                .certain_fix(Span::new(self.file, start..start), "action "),
            );
        }
        Declaration::PatchAction { name, lines: self.action_lines(pair) }
    }

    fn action_lines(&mut self, pair: &Pair) -> Vec<ActionLine> {
        self.check_braces(pair);
        let mut lines = Vec::new();
        for line in pair.clone().into_inner() {
            match line.as_rule() {
                Rule::needs => lines.push(ActionLine::Needs(Need {
                    label: self.label(&line),
                    condition: self.expr_in(&line),
                    reason: self.reason(&line),
                })),
                Rule::sets => lines
                    .extend(self.changes(&line, Rule::change).into_iter().map(ActionLine::Sets)),
                Rule::takes => lines.push(ActionLine::Takes(self.expr_in(&line))),
                Rule::dropped_need => lines.push(ActionLine::Remove(self.name_in(&line))),
                Rule::bad_line => {
                    self.report(&line, Rule::strict_action_line);
                    lines.push(ActionLine::Bad(self.span(&line)));
                }
                _ => {}
            }
        }
        lines
    }

    pub(super) fn changes(&mut self, pair: &Pair, rule: Rule) -> Vec<Change> {
        children(pair, rule)
            .map(|change| Change { input: self.name_in(&change), value: self.expr_in(&change) })
            .collect()
    }
}

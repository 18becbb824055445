//! Checks actions, and reads of their parts.

use rustc_hash::FxHashMap;

use super::{Checker, Item, Typed};
use crate::diagnostic::{Code, Finding};
use crate::layering::ActionDeclaration;
use crate::model::{
    Action, Body, Condition, DefId, ExprId, Fault, Namespace, Never, Node, Role, Scalar, SlotId,
    Type,
};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, Name};

const AVAILABLE: &str = "available";
const TURNS: &str = "turns";

impl Checker<'_> {
    /// Checks an action and gives its place in the program, unless a `where` leaves it out.
    pub(super) fn action(&mut self, declared: &ActionDeclaration) -> Option<usize> {
        let action = &declared.action;
        if action.sets.is_empty() && !action.has_bad_line {
            let name = declared.made.as_ref().map_or(&action.name.text, |made| &made.pattern);
            let message = format!("the action `{name}` changes nothing");
            let finding = Finding::new(Code::BadAction, action.name.span, message);
            self.findings.push(finding.help("add a line such as `sets INPUT = VALUE`"));
        }
        let mut member = None;
        if let (Some(per), Some(made)) = (&action.per, &declared.made) {
            let kind = self.kind_named(&per.table, &[])?;
            member = self.program[kind].members.get(made.member as usize).map(|it| it.span);
            self.is_free_binder(&per.binder);
            self.scope.binders.push((per.binder.text.clone(), kind, made.member));
            self.scope.is_repeated = true;
            if !per.filter.as_ref().is_none_or(|filter| self.admits_member(filter)) {
                self.findings.extend(made.patched_at.and_then(|patch| left_out(action, patch)));
                return None;
            }
        }
        Some(self.add_action(action, member))
    }

    /// Whether the `where` of an action with `per` holds for the member in scope.
    fn admits_member(&mut self, filter: &Expr) -> bool {
        let condition = self.condition(filter);
        let verdict = self.fixed_verdict(condition);
        if verdict.is_none() && !self.findings.has_errors() {
            let message = "this `where` can only test the member and its cells";
            self.findings.push(
                Finding::new(Code::BadAction, filter.span, message)
                    .note("it decides which actions there are, whatever the situation")
                    .help("move the test to a `needs` line"),
            );
        }
        verdict.unwrap_or(true)
    }

    /// The value of a condition that is made of constants.
    fn fixed_verdict(&self, expr: ExprId) -> Option<bool> {
        let verdicts = |parts: &[ExprId]| -> Option<Vec<bool>> {
            parts.iter().map(|part| self.fixed_verdict(*part)).collect()
        };
        match &self.program[expr] {
            Node::Constant(value) => Some(*value == Scalar::ONE),
            Node::Binary(operator, left, right) => {
                let (left, right) = (self.constant_of(*left)?, self.constant_of(*right)?);
                Some(operator.apply(left, right, expr) == Scalar::ONE)
            }
            Node::Not(inner) => Some(!self.fixed_verdict(*inner)?),
            Node::All(parts) => Some(!verdicts(parts)?.contains(&false)),
            Node::Any(parts) => Some(verdicts(parts)?.contains(&true)),
            Node::If { condition, then, otherwise, .. } => {
                self.fixed_verdict(if self.fixed_verdict(*condition)? { *then } else { *otherwise })
            }
            _ => None,
        }
    }

    fn needs(&mut self, needs: &[ast::Need]) -> Vec<(Condition, Option<String>)> {
        let mut labels: FxHashMap<&str, Span> = FxHashMap::default();
        for label in needs.iter().filter_map(|need| need.label.as_ref()) {
            if let Some(earlier) = labels.insert(&label.text, label.span) {
                let message = format!("this action already has a need called `{label}`");
                self.findings.push(
                    Finding::new(Code::DuplicateName, label.span, message)
                        .also(earlier, "the other one")
                        .help(format!(
                            "choose another label, or in a patch write `remove {label}` first"
                        )),
                );
            }
        }
        let need =
            |need: &ast::Need| (self.spanned_condition(&need.condition), need.reason.clone());
        needs.iter().map(need).collect()
    }

    /// The last of `takes`, each of which may read the one before it.
    fn turns(&mut self, takes: &[Expr]) -> Option<ExprId> {
        for turns in takes {
            self.scope.earlier_turns = Some(self.number(turns));
        }
        self.scope.earlier_turns.take()
    }

    fn add_action(&mut self, action: &ast::Action, member: Option<Span>) -> usize {
        let (name, span) = (&action.name, action.name.span);
        let needs = self.needs(&action.needs);
        let inputs = self.changes(&action.sets);
        let changes = self.slot_changes(&inputs, span);
        let yes = self.flag(true, span);
        let landing = self.in_changed_situation(&changes, yes, span);
        let possible = self.push(Node::Possible(landing), span);
        let tests = needs.iter().map(|(need, _)| need.expr).chain([possible]).collect();
        let test = self.all(tests, span);
        let part_name = |part: &str| Name { text: format!("{name}.{part}"), span };
        let available = self.add_definition(
            part_name(AVAILABLE),
            Role::ActionPart,
            Type::Flag,
            Body::Expr(test),
        );

        let is_available = self.read(available, span);
        let condition = self.not(is_available, span);
        let never = self.add_never(Never {
            condition,
            reason: format!("`{name}` is not available here"),
            span,
        });
        let refusal = self.constant(Fault::Refused(never).into(), span);
        let turns = self
            .turns(&action.takes)
            .map(|turns| (TURNS.to_owned(), Typed::One(Type::Number, turns)));
        let results: Vec<(String, Typed)> = inputs
            .into_iter()
            .map(|(input, typed)| (self.program[input].name.text.clone(), typed))
            .collect();
        let mut parts = vec![(AVAILABLE.to_owned(), available)];
        for (part, typed) in turns.into_iter().chain(results) {
            let Some(ty) = typed.ty() else { continue };
            let guarded = self.elementwise(ty, &[typed], |checker, value| {
                checker.choose(is_available, [value[0], refusal], [None; 2], span)
            });
            parts.extend(
                self.define(part_name(&part), Role::ActionPart, guarded).map(|id| (part, id)),
            );
        }
        if action.per.is_some() {
            self.hide_untouched_members(&parts, &changes);
        }
        let turns = action.takes.first().and(parts.get(1)).map(|(_, id)| *id);
        self.program.actions.push(Action {
            name: name.clone(),
            member,
            needs,
            changes,
            landing,
            available,
            refusal: never,
            turns,
            parts,
        });
        self.program.actions.len() - 1
    }

    /// Where an action leaves a member of a set as it is, that member is no result of its own.
    /// With an action for each row of a table, those would far outnumber the real results.
    fn hide_untouched_members(&mut self, parts: &[(String, DefId)], changes: &[(SlotId, ExprId)]) {
        let is_untouched = |(slot, value): &&(SlotId, ExprId)| matches!(self.program[*value], Node::Test { slot: same, mask: 0b10 } if same == *slot);
        let mut hidden = Vec::new();
        for (slot, _) in changes.iter().filter(is_untouched) {
            let input = &self.program[self.program[*slot].input];
            if let Some((_, part)) = parts.iter().find(|(name, _)| *name == input.name.text)
                && let Body::Set(members) = &self.program[*part].body
                && let Some(member) = members.get((slot.0 - input.slots.start) as usize)
                && let Node::Read(definition) = self.program[*member]
            {
                hidden.push(definition);
            }
        }
        hidden.into_iter().for_each(|id| self.program[id].role = Role::Element);
    }

    /// `plow.turns`, or `None` if `owner` is not an action.
    pub(super) fn action_part(&mut self, owner: &Name, part: &Name, span: Span) -> Option<Typed> {
        let (index, _, declared) =
            self.merged.actions.get_full(self.merged.shadows.resolve(&Namespace::Action, owner))?;
        let declared = &declared.action;
        let is_part = [AVAILABLE, TURNS].contains(&part.text.as_str())
            || declared.sets.iter().any(|change| change.input.text == part.text);
        if self.declared(owner).is_some() || (!is_part && !self.visible_members(owner).is_empty()) {
            return None;
        }
        let Some(place) = self.demand(Item::Action(index), owner.span) else {
            if self.done.contains_key(&Item::Action(index)) {
                self.findings.extend(left_out(declared, owner.span));
            }
            return Some(Typed::Bad);
        };
        let parts = &self.program.actions[place].parts;
        // A part that is an input goes by the name that the input has now.
        let set = declared.sets.iter().find(|change| change.input.text == part.text);
        let wanted = set.map_or(part.text.as_str(), |change| self.value_named(&change.input));
        Some(match parts.iter().find(|(name, _)| name == wanted) {
            Some(&(_, id)) => self.use_definition(id, span),
            None if declared.has_bad_line || (is_part && part.text != TURNS) => Typed::Bad,
            None => {
                let finding = Finding::new(
                    Code::UnknownName,
                    part.span,
                    format!("the action `{owner}` has no part `{part}`"),
                );
                self.fail(finding.suggest_or_list(
                    &part.text,
                    "its parts are",
                    parts.iter().map(|(name, _)| name.as_str()),
                ))
            }
        })
    }
}

/// The error for naming an action that its `where` leaves out.
fn left_out(action: &ast::Action, used_at: Span) -> Option<Finding> {
    let filter = action.per.as_ref()?.filter.as_ref()?;
    let message = format!("there is no action `{}`", action.name);
    Some(
        Finding::new(Code::UnknownName, used_at, message)
            .also(filter.span, "this does not hold for its member")
            .help("name another action, or change the cells that this tests"),
    )
}

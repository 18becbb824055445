//! Checks what changes a situation: `with`, and actions.

use super::{Checker, Item, Typed};
use crate::diagnostic::{Code, Finding};
use crate::model::{Action, Body, ExprId, Fault, InputId, Never, Node, Role, SlotId, Symbol, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Change, Expr, Name};

const AVAILABLE: &str = "available";
const TURNS: &str = "turns";

impl Checker<'_> {
    /// Each input that the changes set, with its new value.
    fn changes(&mut self, changes: &[Change]) -> Vec<(InputId, Typed)> {
        let mut checked: Vec<(InputId, Typed)> = Vec::new();
        for (index, Change { input: name, value }) in changes.iter().enumerate() {
            let Some(&input) =
                self.inputs.get(name.text.as_str()).filter(|_| self.declared(name).is_some())
            else {
                let is_bad_input = self.declared(name).is_some_and(|(_, value)| {
                    matches!(value.definition, ast::Definition::Input(_))
                });
                let is_new = !is_bad_input && !self.merged.doubtful.contains(&name.text);
                self.findings.extend(is_new.then(|| self.program.unknown_input(name)));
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

    fn slot_changes(&mut self, changes: &[(InputId, Typed)], span: Span) -> Vec<(SlotId, ExprId)> {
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

    fn in_changed_situation(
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

    /// Checks an action and gives its place in the program.
    pub(super) fn action(&mut self, action: &ast::Action) -> usize {
        let (name, span) = (&action.name, action.name.span);
        if action.sets.is_empty() && !action.has_bad_line {
            let finding =
                Finding::new(Code::BadAction, span, format!("the action `{name}` changes nothing"));
            self.findings.push(finding.help("add a line such as `sets INPUT = VALUE`"));
        }
        let needs: Vec<_> = action
            .needs
            .iter()
            .map(|(need, reason)| (self.spanned_condition(need), reason.clone()))
            .collect();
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
        let turns = action
            .takes
            .as_ref()
            .map(|takes| (TURNS.to_owned(), Typed::One(Type::Number, self.number(takes))));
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
        let turns = action.takes.as_ref().and(parts.get(1)).map(|(_, id)| *id);
        self.program.actions.push(Action {
            name: name.clone(),
            needs,
            changes,
            landing,
            available,
            turns,
            parts,
        });
        self.program.actions.len() - 1
    }

    /// `plow.turns`, or `None` if `owner` is not an action.
    pub(super) fn action_part(&mut self, owner: &Name, part: &Name, span: Span) -> Option<Typed> {
        let (index, _, declared) = self.merged.actions.get_full(&owner.text)?;
        let is_part = [AVAILABLE, TURNS].contains(&part.text.as_str())
            || declared.sets.iter().any(|change| change.input.text == part.text);
        if self.declared(owner).is_some() || (!is_part && !self.visible_members(owner).is_empty()) {
            return None;
        }
        let Some(place) = self.demand(Item::Action(index), owner.span) else {
            return Some(Typed::Bad);
        };
        let parts = &self.program.actions[place].parts;
        Some(match parts.iter().find(|(name, _)| *name == part.text) {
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

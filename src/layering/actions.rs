//! Declares, replaces and patches actions, and makes one for each member where `per` asks for it.

use super::{Merger, Place, duplicate};
use crate::diagnostic::{Code, Finding};
use crate::limits;
use crate::model::Namespace;
use crate::source::Span;
use crate::syntax::ast::{Action, ActionLine, Name};

#[derive(Debug)]
pub struct ActionDeclaration {
    pub action: Action,
    /// `None` unless it is one of those that an action with `per` stands for.
    pub made: Option<Made>,
}

#[derive(Debug)]
pub struct Made {
    /// The name of the action with `per`.
    pub pattern: String,
    pub member: u32,
    /// A patch of this one alone.
    pub patched_at: Option<Span>,
}

/// An action with `per`.
pub(super) struct Pattern {
    action: Action,
    /// How many of its table's members have their action. Mods may add more.
    members_done: usize,
}

impl ActionDeclaration {
    fn is_made_from(&self, pattern: &Name) -> bool {
        self.made.as_ref().is_some_and(|made| made.pattern == pattern.text)
    }
}

impl Merger<'_> {
    pub(super) fn action_named(&self, name: &str) -> Option<&Action> {
        match self.patterns.get(name) {
            Some(pattern) => Some(&pattern.action),
            None => Some(&self.merged.actions.get(name)?.action),
        }
    }

    /// An action that it replaces keeps its place in the order.
    pub(super) fn insert_action(&mut self, action: &Action) {
        let (name, action) = (action.name.text.clone(), action.clone());
        if action.per.is_some() {
            self.merged.actions.shift_remove(&name);
            self.patterns.insert(name, Pattern { action, members_done: 0 });
        } else {
            self.merged.actions.insert(name, ActionDeclaration { action, made: None });
        }
    }

    /// Gives an action to each member that does not have its own yet.
    pub(super) fn make_actions(&mut self) {
        let mut patterns = std::mem::take(&mut self.patterns);
        for Pattern { action, members_done } in patterns.values_mut() {
            let Some(per) = &action.per else { continue };
            let table = self.merged.shadows.resolve(&Namespace::Type, &per.table);
            let Some(table) = self.merged.types.get(table) else {
                let known = self.merged.types.keys().map(String::as_str);
                if !self.merged.possibly_declared.contains(&per.table.text) {
                    let message = format!("no type is called `{}`", per.table);
                    let finding = Finding::new(Code::UnknownName, per.table.span, message);
                    self.findings.push(finding.suggest_or_list(
                        &per.table.text,
                        "choose from",
                        known,
                    ));
                }
                continue;
            };
            let members: Vec<(u32, String)> =
                (0..).zip(table.members.keys().cloned()).skip(*members_done).collect();
            *members_done = table.members.len();
            for (member, name) in members.into_iter().filter(|(_, name)| name != "none") {
                self.make_action(action, member, &name);
            }
        }
        self.patterns = patterns;
    }

    fn make_action(&mut self, pattern: &Action, member: u32, member_name: &str) {
        let name =
            Name { text: format!("{}_{member_name}", pattern.name), span: pattern.name.span };
        match self.merged.actions.get(&name.text) {
            // An action that is written out takes the place of the one that would be made.
            Some(ActionDeclaration { made: None, .. }) => {}
            Some(other) => self.findings.push(
                duplicate(&name, "an action", other.action.name.span).help("rename one of them"),
            ),
            None if self.merged.actions.len() >= limits::MEMBERS => self.findings.push(
                Finding::over_limit(name.span, "this makes too many actions", limits::MEMBERS),
            ),
            None => {
                let made = Made { pattern: pattern.name.text.clone(), member, patched_at: None };
                let action = Action { name: name.clone(), ..pattern.clone() };
                self.merged
                    .actions
                    .insert(name.text, ActionDeclaration { action, made: Some(made) });
            }
        }
    }

    /// Whether there is such an action. If not, it says why.
    fn has_action_to_change(&mut self, name: &Name) -> bool {
        if self.action_named(&name.text).is_some() {
            return true;
        }
        let names = self.patterns.keys().chain(self.merged.actions.keys()).map(String::as_str);
        let finding = self
            .was_removed(&Place::Action(name.text.clone()), name)
            .or_else(|| self.unknown_target(name, "action", names));
        self.findings.extend(finding);
        false
    }

    pub(super) fn change_action(&mut self, name: &Name, replacement: Option<&Action>) {
        if !self.takes(name.span, &name.text) || !self.has_action_to_change(name) {
            return;
        }
        let made = self.merged.actions.iter().filter(|(_, other)| other.is_made_from(name));
        let mut gone: Vec<String> = made.map(|(made, _)| made.clone()).collect();
        self.merged.actions.retain(|_, other| !other.is_made_from(name));
        self.patterns.shift_remove(&name.text);
        match replacement {
            Some(action) => self.insert_action(action),
            None => {
                self.merged.actions.shift_remove(&name.text);
                gone.push(name.text.clone());
            }
        }
        for action in gone {
            self.removed.insert(Place::Action(action.clone()), name.span);
            self.merged.removed_actions.push(action);
        }
        let what = format!("the action `{name}`");
        self.write(Place::Action(name.text.clone()), name.span, &what);
        if let Some(patch) = self.written.remove(&Place::ActionPatch(name.text.clone())) {
            self.conflict(name.span, patch, &what);
        }
    }

    pub(super) fn patch_action(&mut self, name: &Name, lines: &[ActionLine]) {
        if !self.has_action_to_change(name) {
            return;
        }
        self.written.insert(Place::ActionPatch(name.text.clone()), name.span);
        for line in lines {
            if !self.takes(line.span(), &name.text) || !self.accepts_line(name, line) {
                continue;
            }
            if let Some(pattern) = self.patterns.get_mut(&name.text) {
                change(&mut pattern.action, line);
                let made = self.merged.actions.values_mut().filter(|one| one.is_made_from(name));
                made.for_each(|one| change(&mut one.action, line));
            } else if let Some(one) = self.merged.actions.get_mut(&name.text) {
                change(&mut one.action, line);
                if let Some(made) = &mut one.made {
                    made.patched_at = Some(name.span);
                }
            }
        }
    }

    /// Whether a line of a patch fits its action. Reports why not, and what it overrides.
    fn accepts_line(&mut self, name: &Name, line: &ActionLine) -> bool {
        let place = |part: String| Place::ActionPart { action: name.text.clone(), part };
        match line {
            // Turns that are worked out from the earlier ones undo nothing.
            ActionLine::Takes(turns) if turns.mentions("value") => {
                self.written.insert(place("takes".to_owned()), turns.span);
            }
            ActionLine::Takes(turns) => {
                let what = format!("the time that `{name}` takes");
                self.write(place("takes".to_owned()), turns.span, &what);
            }
            ActionLine::Sets(change) => {
                let what = format!("the `{}` that `{name}` leaves", change.input);
                self.write(place(format!("sets {}", change.input)), change.input.span, &what);
            }
            ActionLine::Remove(label) => {
                let place = place(format!("needs {label}"));
                let needs = self.action_named(&name.text).into_iter().flat_map(|one| &one.needs);
                let labels: Vec<&str> =
                    needs.filter_map(|need| Some(need.label.as_ref()?.text.as_str())).collect();
                if !labels.contains(&label.text.as_str()) {
                    let noun = format!("need of `{name}`");
                    let finding = self
                        .was_removed(&place, label)
                        .or_else(|| self.unknown_target(label, &noun, labels.into_iter()));
                    let help = format!("its needs have no labels; use `replace action {name}`");
                    self.findings.extend(finding.map(|finding| finding.or_help(help)));
                    return false;
                }
                self.removed.insert(place, label.span);
            }
            ActionLine::Needs(_) | ActionLine::Bad(_) => {}
        }
        true
    }
}

fn change(action: &mut Action, line: &ActionLine) {
    match line {
        ActionLine::Needs(need) => action.needs.push(need.clone()),
        ActionLine::Remove(label) => action
            .needs
            .retain(|need| need.label.as_ref().is_none_or(|other| other.text != label.text)),
        ActionLine::Takes(turns) => {
            if !turns.mentions("value") {
                action.takes.clear();
            }
            action.takes.push(turns.clone());
        }
        ActionLine::Sets(new) => {
            match action.sets.iter_mut().find(|old| old.input.text == new.input.text) {
                Some(old) => *old = new.clone(),
                None => action.sets.push(new.clone()),
            }
        }
        ActionLine::Bad(_) => action.has_bad_line = true,
    }
}

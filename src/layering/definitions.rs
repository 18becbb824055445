//! Declares and replaces inputs, lets, rules and `never`s.

use super::{Merger, Place, Value, duplicate};
use crate::diagnostic::{Code, Finding};
use crate::source::Span;
use crate::syntax::ast::{Cell, Definition, Name, Never};

/// The name of an input, a let or a rule, and what it is.
pub fn value_name(definition: &Definition) -> Option<(&Name, &'static str)> {
    match definition {
        Definition::Input(input) => Some((&input.name, "input")),
        Definition::Let(binding) => Some((&binding.name, "let")),
        Definition::Rule(rule) => Some((&rule.name, "rule")),
        Definition::Never(_) | Definition::Action(_) => None,
    }
}

pub(super) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'i']) { "an" } else { "a" })
}

impl Merger<'_> {
    pub(super) fn define(&mut self, definition: &Definition) {
        if let Definition::Action(action) = definition {
            self.shadow_action(&action.name);
        }
        match (definition, value_name(definition)) {
            (_, Some((name, _))) => self.define_value(name, definition),
            (Definition::Never(never), _) => self.define_never(never),
            (Definition::Action(action), _) => match self.action_named(&action.name.text) {
                Some(earlier) => self.report_taken(&action.name, "action", earlier.name.span),
                None => {
                    self.insert_action(action);
                    self.note_new_name(action.name.span, &action.name.text);
                }
            },
            _ => {}
        }
    }

    fn define_value(&mut self, name: &Name, definition: &Definition) {
        self.shadow_value(name);
        let earlier = self.merged.values.get(&name.text);
        if let Some((earlier, keyword)) = earlier.and_then(|value| value_name(&value.definition)) {
            return self.report_taken(name, keyword, earlier.span);
        }
        if ["value", "yes", "no", "none"].contains(&name.text.as_str()) {
            let message = format!("`{name}` already has a meaning in the language");
            let finding = Finding::new(Code::DuplicateName, name.span, message);
            return self.findings.push(finding.help("choose another name"));
        }
        let value = Value { definition: definition.clone(), introduced: name.span };
        self.merged.values.insert(name.text.clone(), value);
        self.note_new_name(name.span, &name.text);
    }

    fn define_never(&mut self, never: &Never) {
        if !self.takes(never.span, "never") {
            return;
        }
        if let Some(label) = &never.label {
            self.shadow_never(label);
            let mut labels = self.merged.nevers.iter().filter_map(|other| other.label.as_ref());
            if let Some(earlier) = labels.find(|other| other.text == label.text) {
                return self.report_taken(label, never.keyword(), earlier.span);
            }
            self.note_new_name(label.span, &label.text);
        }
        self.merged.nevers.push(never.clone());
    }

    fn report_taken(&mut self, name: &Name, keyword: &str, earlier: Span) {
        let finding = duplicate(name, &with_article(keyword), earlier);
        self.findings.push(finding.help("rename one of them"));
    }

    pub(super) fn replace(&mut self, definition: &Definition) {
        match (definition, value_name(definition)) {
            (_, Some((name, keyword))) => {
                if self.takes(name.span, &name.text)
                    && let Some(old) = self.value_to_change(name, keyword)
                {
                    let old = std::mem::replace(old, definition.clone());
                    self.write(Place::Value(name.text.clone()), name.span, &format!("`{name}`"));
                    if let Definition::Rule(old) = old {
                        self.overwrite_stages(name, &old.steps);
                    }
                }
            }
            (Definition::Action(action), _) => self.change_action(&action.name, Some(action)),
            (Definition::Never(never @ Never { label: Some(label), .. }), _) => {
                self.change_never(label, Some(never))
            }
            (Definition::Never(never), _) => {
                let finding = Finding::new(
                    Code::BadPatch,
                    never.span,
                    "this does not say which `never` it replaces",
                );
                self.findings.push(finding.help("give the label: `replace LABEL: never …`"));
            }
            _ => {}
        }
    }

    pub(super) fn replace_default(&mut self, name: &Name, value: &Cell) {
        if self.takes(name.span, &name.text)
            && let Some(Definition::Input(input)) = self.value_to_change(name, "input")
        {
            input.default = Some(value.clone());
            let what = format!("the default of `{name}`");
            self.write(Place::Value(name.text.clone()), name.span, &what);
        }
    }

    /// Finds an input, a let or a rule, or reports why it can't be changed.
    pub(super) fn value_to_change(
        &mut self,
        name: &Name,
        keyword: &str,
    ) -> Option<&mut Definition> {
        let found =
            self.merged.values.get(&name.text).and_then(|value| value_name(&value.definition));
        let finding = match found {
            Some((_, actual)) if actual == keyword => {
                return Some(&mut self.merged.values.get_mut(&name.text)?.definition);
            }
            Some((declared, actual)) => Finding::new(
                Code::BadPatch,
                name.span,
                format!("`{name}` is {}, not {}", with_article(actual), with_article(keyword)),
            )
            .also(declared.span, "declared here")
            .help(format!("change it with `replace {actual} {name} …`")),
            None if self.action_named(&name.text).is_some() => Finding::new(
                Code::BadPatch,
                name.span,
                format!("`{name}` is an action, not {}", with_article(keyword)),
            )
            .help(format!("change it with `patch action {name} {{ … }}`")),
            None => {
                let names =
                    self.merged.values.values().filter_map(|value| value_name(&value.definition));
                let names = names
                    .filter(|(_, actual)| *actual == keyword)
                    .map(|(name, _)| name.text.as_str());
                self.unknown_target(name, keyword, names)?
            }
        };
        self.findings.push(finding);
        None
    }

    pub(super) fn change_never(&mut self, label: &Name, replacement: Option<&Never>) {
        if !self.takes(label.span, "never") {
            return;
        }
        let place = Place::Never(label.text.clone());
        let labelled =
            |never: &Never| never.label.as_ref().is_some_and(|other| other.text == label.text);
        let Some(index) = self.merged.nevers.iter().position(labelled) else {
            let labels = self
                .merged
                .nevers
                .iter()
                .filter_map(|never| Some(never.label.as_ref()?.text.as_str()));
            let finding = self
                .was_removed(&place, label)
                .or_else(|| self.unknown_target(label, "`never`", labels));
            return self.findings.extend(finding);
        };
        self.merged.nevers.splice(index..=index, replacement.cloned());
        if replacement.is_none() {
            self.removed.insert(place.clone(), label.span);
        }
        self.write(place, label.span, &format!("the `never` `{label}`"));
    }
}

//! Applies a stack of layers, base first, to give one set of declarations.

mod cells;
mod rules;
mod tables;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub use tables::{ColumnDeclaration, TypeDeclaration};

use crate::diagnostic::{Code, Finding, Findings};
use crate::source::{FileId, Span};
use crate::syntax::ast::{Action, Cell, Declaration, Definition, Expect, Expr, Name, Never};

/// A ruleset or one mod of it.
#[derive(Debug)]
pub struct Layer {
    pub name: String,
    pub files: Vec<FileId>,
    pub declarations: Vec<Declaration>,
    /// The layers that it extends, directly or not. Overriding those is no conflict.
    pub ancestors: Vec<usize>,
}

/// An input, a let or a rule.
#[derive(Debug)]
pub struct Value {
    pub definition: Definition,
    /// Its first declaration. Text in earlier layers can't see it.
    pub introduced: Span,
}

/// A change that a layer made, and the name of what it changed.
#[derive(Clone, Debug)]
pub struct Change {
    pub span: Span,
    pub target: String,
    /// Whether [`merge`] can leave it out. A new name can't be, since other text may use it.
    pub is_optional: bool,
}

#[derive(Debug, Default)]
pub struct Merged {
    pub types: IndexMap<String, TypeDeclaration>,
    pub values: IndexMap<String, Value>,
    pub nevers: Vec<Never>,
    pub actions: IndexMap<String, Action>,
    /// The top layer's.
    pub expects: Vec<Expect>,
    pub claims: Vec<Expr>,
    /// Names that unreadable text may have declared. Their uses are not reported.
    pub doubtful: FxHashSet<String>,
    pub changes: Vec<Change>,
    pub removed_actions: Vec<String>,
    layer_of: FxHashMap<FileId, usize>,
}

impl Merged {
    pub fn layer_of(&self, span: Span) -> usize {
        self.layer_of.get(&span.file).copied().unwrap_or(usize::MAX)
    }

    /// Whether text at `used` can see a name declared at `declared`.
    pub fn is_visible(&self, declared: Span, used: Span) -> bool {
        self.layer_of(declared) <= self.layer_of(used)
    }
}

/// One thing that a mod can write.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    Cell { table: String, column: usize, member: usize },
    Stage { rule: String, stage: String },
    Value(String),
    Never(String),
    Action(String),
}

struct Merger<'a> {
    layers: &'a [Layer],
    left_out: &'a [Span],
    current: usize,
    merged: Merged,
    findings: &'a mut Findings,
    written: FxHashMap<Place, Span>,
    removed: FxHashMap<Place, Span>,
}

/// The changes at `left_out` are not made.
pub fn merge(layers: &[Layer], left_out: &[Span], findings: &mut Findings) -> Merged {
    let mut merger = Merger {
        layers,
        left_out,
        current: 0,
        merged: Merged::default(),
        findings,
        written: FxHashMap::default(),
        removed: FxHashMap::default(),
    };
    for (index, layer) in layers.iter().enumerate() {
        merger.merged.layer_of.extend(layer.files.iter().map(|file| (*file, index)));
        merger.current = index;
        merger.apply(&layer.declarations);
    }
    merger.merged
}

fn duplicate(name: &Name, what: &str, first: Span) -> Finding {
    Finding::new(Code::DuplicateName, name.span, format!("there is already {what} called `{name}`"))
        .also(first, "first declared here")
}

/// The name of an input, a let or a rule, and what it is.
pub fn value_name(definition: &Definition) -> Option<(&Name, &'static str)> {
    match definition {
        Definition::Input(input) => Some((&input.name, "input")),
        Definition::Let(binding) => Some((&binding.name, "let")),
        Definition::Rule(rule) => Some((&rule.name, "rule")),
        Definition::Never(_) | Definition::Action(_) => None,
    }
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'i']) { "an" } else { "a" })
}

impl Merger<'_> {
    /// Declarations come in any order, so each kind is applied after those that it may refer to.
    fn apply(&mut self, declarations: &[Declaration]) {
        (self.merged.expects, self.merged.claims) = (Vec::new(), Vec::new());
        for declaration in declarations {
            match declaration {
                Declaration::Bad(names) => self.merged.doubtful.extend(names.iter().cloned()),
                Declaration::Enum { name, members } => self.declare_enum(name, members),
                Declaration::Table(grid) => self.declare_table(grid),
                Declaration::Define(definition) => self.define(definition),
                Declaration::Expect(expect) => self.merged.expects.push(expect.clone()),
                Declaration::Always(claim) => self.merged.claims.push(claim.clone()),
                _ => {}
            }
        }
        self.change_tables(declarations);
        for declaration in declarations {
            match declaration {
                Declaration::Replace(definition) => self.replace(definition),
                Declaration::Default { name, value } => self.replace_default(name, value),
                Declaration::RemoveNever(label) => self.change_never(label, None),
                Declaration::RemoveAction(name) => self.change_action(name, None),
                _ => {}
            }
        }
        for declaration in declarations {
            if let Declaration::PatchRule { name, edits } = declaration {
                self.patch_rule(name, edits);
            }
        }
    }

    fn note_new_name(&mut self, span: Span, target: &str) {
        self.merged.changes.push(Change { span, target: target.to_owned(), is_optional: false });
    }

    /// Notes a change, and says whether it is to be made.
    fn takes(&mut self, span: Span, target: &str) -> bool {
        self.merged.changes.push(Change { span, target: target.to_owned(), is_optional: true });
        !self.left_out.contains(&span)
    }

    fn define(&mut self, definition: &Definition) {
        if let Definition::Never(never) = definition
            && !self.takes(never.span, "never")
        {
            return;
        }
        let (name, keyword, earlier) = match (definition, value_name(definition)) {
            (_, Some((name, _))) => {
                let earlier = self
                    .merged
                    .values
                    .get(&name.text)
                    .and_then(|value| value_name(&value.definition));
                (
                    name,
                    earlier.map_or("", |(_, keyword)| keyword),
                    earlier.map(|(name, _)| name.span),
                )
            }
            (Definition::Action(action), _) => (
                &action.name,
                "action",
                self.merged.actions.get(&action.name.text).map(|earlier| earlier.name.span),
            ),
            (Definition::Never(Never { label: Some(label), .. }), _) => {
                let labels = self.merged.nevers.iter().filter_map(|never| never.label.as_ref());
                (
                    label,
                    "never",
                    labels
                        .into_iter()
                        .find(|other| other.text == label.text)
                        .map(|other| other.span),
                )
            }
            (Definition::Never(never), _) => return self.merged.nevers.push(never.clone()),
            _ => return,
        };
        if let Some(earlier) = earlier {
            let help = match self.merged.layer_of(earlier) < self.current {
                true => format!(
                    "to change that {keyword}, start the line with `replace`; for a new one, choose another name"
                ),
                false => "rename one of them".to_owned(),
            };
            return self.findings.push(duplicate(name, &with_article(keyword), earlier).help(help));
        }
        match definition {
            Definition::Never(never) => self.merged.nevers.push(never.clone()),
            Definition::Action(action) => {
                drop(self.merged.actions.insert(name.text.clone(), action.clone()))
            }
            _ => {
                if ["value", "yes", "no", "none"].contains(&name.text.as_str()) {
                    let finding = Finding::new(
                        Code::DuplicateName,
                        name.span,
                        format!("`{name}` already has a meaning in the language"),
                    );
                    return self.findings.push(finding.help("choose another name"));
                }
                self.merged.values.insert(
                    name.text.clone(),
                    Value { definition: definition.clone(), introduced: name.span },
                );
            }
        }
        self.note_new_name(name.span, &name.text);
    }

    fn replace(&mut self, definition: &Definition) {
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

    fn replace_default(&mut self, name: &Name, value: &Cell) {
        if self.takes(name.span, &name.text)
            && let Some(Definition::Input(input)) = self.value_to_change(name, "input")
        {
            input.default = Some(value.clone());
            let what = format!("the default of `{name}`");
            self.write(Place::Value(name.text.clone()), name.span, &what);
        }
    }

    /// Finds an input, a let or a rule, or reports why it can't be changed.
    fn value_to_change(&mut self, name: &Name, keyword: &str) -> Option<&mut Definition> {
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

    /// `None` if an unreadable declaration may have been the one meant.
    fn unknown_target<'n>(
        &self,
        name: &Name,
        noun: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> Option<Finding> {
        let finding = Finding::new(
            Code::UnknownName,
            name.span,
            format!("there is no {noun} called `{name}` to change"),
        );
        let finding = finding.suggest_or_list(&name.text, "choose from", known);
        let finding = if self.layers.len() == 1 {
            finding.or_help("a mod names its base first, as in `extends NAME`")
        } else {
            finding
        };
        (!self.merged.doubtful.contains(&name.text)).then_some(finding)
    }

    fn change_never(&mut self, label: &Name, replacement: Option<&Never>) {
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
        self.removed.extend(replacement.is_none().then(|| (place.clone(), label.span)));
        self.write(place, label.span, &format!("the `never` `{label}`"));
    }

    fn change_action(&mut self, name: &Name, replacement: Option<&Action>) {
        if !self.takes(name.span, &name.text) {
            return;
        }
        let place = Place::Action(name.text.clone());
        match (self.merged.actions.get_mut(&name.text), replacement) {
            (Some(old), Some(new)) => *old = new.clone(),
            (Some(_), None) => {
                self.merged.actions.shift_remove(&name.text);
                self.merged.removed_actions.push(name.text.clone());
                self.removed.insert(place.clone(), name.span);
            }
            (None, _) => {
                let names = self.merged.actions.keys().map(String::as_str);
                let finding = self
                    .was_removed(&place, name)
                    .or_else(|| self.unknown_target(name, "action", names));
                return self.findings.extend(finding);
            }
        }
        self.write(place, name.span, &format!("the action `{name}`"));
    }

    fn was_removed(&self, place: &Place, name: &Name) -> Option<Finding> {
        let removal = *self.removed.get(place)?;
        let layer = self.merged.layer_of(removal);
        let (message, help) = if layer == self.current {
            (
                format!("this mod has already removed or replaced `{name}`"),
                "drop one of the two changes",
            )
        } else {
            (
                format!("`{name}` was removed by `{}`", self.layers[layer].name),
                "drop one of the two changes, or stack this mod first",
            )
        };
        let finding = Finding::new(Code::RemovedTarget, name.span, message);
        Some(finding.label("changed here").also(removal, "removed here").help(help))
    }

    /// Records a write, and reports an earlier one that it silently undoes.
    fn write(&mut self, place: Place, span: Span, what: &str) {
        let Some(earlier) = self.written.insert(place, span) else { return };
        if self.merged.layer_of(earlier) == self.current {
            let finding =
                Finding::new(Code::DuplicateName, span, format!("{what} is changed twice"));
            self.findings
                .push(finding.also(earlier, "first changed here").help("keep one of the changes"));
        } else {
            self.conflict(span, earlier, what);
        }
    }

    /// Warns if `earlier` was written by a mod that the current one does not build on.
    fn conflict(&mut self, span: Span, earlier: Span, what: &str) {
        let (loser, winner) = (self.merged.layer_of(earlier), &self.layers[self.current]);
        if loser == 0 || loser == self.current || winner.ancestors.contains(&loser) {
            return;
        }
        let (loser, winner) = (&self.layers[loser].name, &winner.name);
        self.findings.push(
            Finding::new(Code::Conflict, span, format!("`{loser}` and `{winner}` both change {what}; `{winner}` wins"))
                .label("this comes later in the stack, so it wins")
                .also(earlier, "this is overridden")
                .help("swap the mods to let the other win, or make this one extend the other if the override is meant"),
        );
    }
}

//! Applies a stack of layers, base first, to give one set of declarations.

mod actions;
mod added;
mod assignments;
mod cells;
mod definitions;
mod mentions;
mod relative;
mod rules;
mod shadowing;
mod tables;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub use actions::ActionDeclaration;
pub use cells::LIKE;
pub use definitions::value_name;
pub use mentions::Mentions;
pub use relative::{outright, signed_cell};
pub use shadowing::shadowed;
pub use tables::{ColumnDeclaration, ColumnSource, TypeDeclaration};

use crate::diagnostic::{Code, Finding, Findings};
use crate::model::Shadows;
use crate::source::{FileId, Span};
use crate::syntax::ast::{Declaration, Definition, Expect, Expr, Grid, Name, Never};

/// A ruleset or one mod of it.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub files: Vec<FileId>,
    pub declarations: Vec<Declaration>,
    /// The layers that it extends, directly or not. Overriding those is no conflict.
    pub ancestors: Vec<usize>,
    /// Set if some of its declarations were applied to a game's objects.
    pub remainder: Option<Remainder>,
}

/// What a mod has left to say once the base has been read again with its changes to objects.
#[derive(Clone, Debug, Default)]
pub struct Remainder {
    pub declarations: Vec<Declaration>,
    /// The members that it adds and the base has by now, after their tables' names.
    pub made: Vec<(String, Name)>,
}

impl Layer {
    pub fn new(name: String, files: Vec<FileId>, declarations: Vec<Declaration>) -> Self {
        Layer { name, files, declarations, ancestors: Vec::new(), remainder: None }
    }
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
    /// The stage of that rule that it replaces or removes.
    pub stage: Option<String>,
    /// Whether [`merge`] can leave it out. A new name can't be, since other text may use it.
    pub is_optional: bool,
}

#[derive(Debug, Default)]
pub struct Merged {
    pub types: IndexMap<String, TypeDeclaration>,
    pub values: IndexMap<String, Value>,
    pub nevers: Vec<Never>,
    pub actions: IndexMap<String, ActionDeclaration>,
    /// The top layer's.
    pub expects: Vec<Expect>,
    pub claims: Vec<Expr>,
    /// Names that unreadable text may have declared. Their uses are not reported.
    pub possibly_declared: FxHashSet<String>,
    pub changes: Vec<Change>,
    pub removed_actions: Vec<String>,
    pub shadows: Shadows,
    layer_of: FxHashMap<FileId, usize>,
    /// The places of the members that a mod adds, and the base's text may name.
    made: FxHashSet<Span>,
}

impl Merged {
    pub fn layer_of(&self, span: Span) -> usize {
        self.layer_of.get(&span.file).copied().unwrap_or(usize::MAX)
    }

    /// Whether text at `used` can see a name declared at `declared`.
    pub fn is_visible(&self, declared: Span, used: Span) -> bool {
        self.layer_of(declared) <= self.layer_of(used)
            || (self.layer_of(used) == 0 && self.made.contains(&declared))
    }
}

/// One thing that a mod can write.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    Cell {
        table: String,
        column: usize,
        member: usize,
    },
    Stage {
        rule: String,
        stage: String,
    },
    Value(String),
    Never(String),
    Action(String),
    ActionPart {
        action: String,
        part: String,
    },
    /// Any part of an action.
    ActionPatch(String),
}

struct Merger<'a> {
    layers: &'a [&'a Layer],
    left_out: &'a [Span],
    current: usize,
    merged: Merged,
    patterns: IndexMap<String, actions::Pattern>,
    findings: &'a mut Findings,
    written: FxHashMap<Place, Span>,
    removed: FxHashMap<Place, Span>,
}

/// The changes at `left_out` are not made.
pub fn merge(layers: &[&Layer], left_out: &[Span], findings: &mut Findings) -> Merged {
    let mut merger = Merger {
        layers,
        left_out,
        current: 0,
        merged: Merged::default(),
        patterns: IndexMap::new(),
        findings,
        written: FxHashMap::default(),
        removed: FxHashMap::default(),
    };
    for (index, layer) in layers.iter().enumerate() {
        merger.merged.layer_of.extend(layer.files.iter().map(|file| (*file, index)));
    }
    for (index, layer) in layers.iter().enumerate() {
        merger.current = index;
        merger.apply(layer.remainder.as_ref().map_or(&layer.declarations, |it| &it.declarations));
        if index == 0 {
            merger.credit_made_members();
        }
    }
    merger.merged
}

fn duplicate(name: &Name, what: &str, first: Span) -> Finding {
    Finding::new(Code::DuplicateName, name.span, format!("there is already {what} called `{name}`"))
        .also(first, "first declared here")
}

impl Merger<'_> {
    /// Declarations come in any order, so each kind is applied after those that it may refer to.
    fn apply(&mut self, declarations: &[Declaration]) {
        (self.merged.expects, self.merged.claims) = (Vec::new(), Vec::new());
        for declaration in declarations {
            match declaration {
                Declaration::Bad(names) => {
                    self.merged.possibly_declared.extend(names.iter().cloned())
                }
                Declaration::Enum { name, members } => self.declare_enum(name, members),
                Declaration::Table(grid) => self.declare_table(grid),
                Declaration::Define(definition) => self.define(definition),
                Declaration::Expect(expect) => self.merged.expects.push(expect.clone()),
                Declaration::Always(claim) => self.merged.claims.push(claim.clone()),
                _ => {}
            }
        }
        self.change_tables(declarations);
        self.make_actions();
        for declaration in declarations {
            match declaration {
                Declaration::Replace(definition) => self.replace(definition),
                Declaration::Default { name, value } => self.replace_default(name, value),
                Declaration::RemoveNever(label) => self.change_never(label, None),
                Declaration::RemoveAction(name) => self.change_action(name, None),
                _ => {}
            }
        }
        self.make_actions();
        for declaration in declarations {
            match declaration {
                Declaration::PatchRule { name, edits } => self.patch_rule(name, edits),
                Declaration::PatchAction { name, lines } => self.patch_action(name, lines),
                Declaration::Assignment(assignment) => self.report_assignment(assignment),
                Declaration::RemoveMembers { name, .. }
                | Declaration::RemoveRows(Grid { table: name, .. }) => self.report_removal(name),
                _ => {}
            }
        }
    }

    fn note_new_name(&mut self, span: Span, target: &str) {
        let target = target.to_owned();
        self.merged.changes.push(Change { span, target, stage: None, is_optional: false });
    }

    /// Notes a change, and says whether it is to be made.
    fn takes(&mut self, span: Span, target: &str) -> bool {
        self.takes_for(span, target, None)
    }

    fn takes_for(&mut self, span: Span, target: &str, stage: Option<&str>) -> bool {
        let (target, stage) = (target.to_owned(), stage.map(str::to_owned));
        self.merged.changes.push(Change { span, target, stage, is_optional: true });
        !self.left_out.contains(&span)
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
        (!self.merged.possibly_declared.contains(&name.text)).then_some(finding)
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

    fn conflict(&mut self, span: Span, earlier: Span, what: &str) {
        let loser = (self.merged.layer_of(earlier), earlier);
        let found = conflict(|layer| self.layers[layer], loser, (self.current, span), what);
        self.findings.extend(found);
    }
}

/// A warning, if a mod undoes a write of one that it does not build on. Each write is given as its
/// layer's place in the stack and its span.
pub fn conflict<'a>(
    layer: impl Fn(usize) -> &'a Layer,
    (loser, earlier): (usize, Span),
    (winner, span): (usize, Span),
    what: &str,
) -> Option<Finding> {
    if loser == 0 || loser == winner || layer(winner).ancestors.contains(&loser) {
        return None;
    }
    let (loser, winner) = (&layer(loser).name, &layer(winner).name);
    Some(
        Finding::new(Code::Conflict, span, format!("`{loser}` and `{winner}` both change {what}; `{winner}` wins"))
            .about(span, what)
            .label("this comes later in the stack, so it wins")
            .also(earlier, "this is overridden")
            .help("swap the mods to let the other win, or make this one extend the other if the override is meant"),
    )
}

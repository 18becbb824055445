//! Finds the text behind a checked stage, group or let.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::Loaded;
use crate::model::{DefId, Node};
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, Definition, Edit, Expr, RuleLine};

/// Unlike the checked rules, it has kept its sets, sums and names.
#[derive(Default)]
pub struct Written<'a> {
    pub stages: FxHashMap<Span, &'a ast::Stage>,
    pub bounds: FxHashMap<Span, &'a ast::Operation>,
    /// Each group's condition by its head, each `never`'s by its line, and each let's value by its name.
    pub expressions: FxHashMap<Span, &'a Expr>,
    /// The rules whose value some stage adds as it is, and which therefore count goods.
    pub addends: FxHashSet<DefId>,
}

impl<'a> Written<'a> {
    pub fn of(loaded: &'a Loaded) -> Self {
        let mut written = Written::default();
        for declaration in loaded.stack.layers.iter().flat_map(|layer| &layer.declarations) {
            match declaration {
                Declaration::Define(definition) | Declaration::Replace(definition) => {
                    written.add_definition(definition);
                }
                Declaration::PatchRule { edits, .. } => {
                    edits.iter().for_each(|edit| written.add_edit(edit));
                }
                _ => {}
            }
        }
        let program = &loaded.program;
        for operation in program.stages().filter_map(|stage| stage.operation) {
            if let (false, Node::Read(id)) = (operation.is_percent, &program[operation.operand]) {
                written.addends.insert(*id);
            }
        }
        written
    }

    fn add_definition(&mut self, definition: &'a Definition) {
        match definition {
            Definition::Let(binding) => {
                self.expressions.insert(binding.name.span, &binding.value);
            }
            Definition::Never(never) => {
                self.expressions.insert(never.span, &never.condition);
            }
            Definition::Rule(rule) => {
                self.bounds.extend(rule.bounds.iter().map(|bound| (bound.span, bound)));
                self.add_lines(&rule.steps);
            }
            _ => {}
        }
    }

    fn add_edit(&mut self, edit: &'a Edit) {
        match edit {
            Edit::Replace(_, lines)
            | Edit::Before(_, lines)
            | Edit::After(_, lines)
            | Edit::Add(lines) => {
                self.add_lines(lines);
            }
            Edit::Remove(_) => {}
        }
    }

    fn add_lines(&mut self, lines: &'a [RuleLine]) {
        RuleLine::walk(lines, &mut |line| match line {
            RuleLine::Stage(stage) => {
                self.stages.insert(stage.span, stage);
            }
            RuleLine::Group { branches, .. } => {
                let condition = |one: &'a ast::Branch| Some((one.head, one.condition.as_ref()?));
                self.expressions.extend(branches.iter().filter_map(condition));
            }
            RuleLine::Never(never) => {
                self.expressions.insert(never.span, &never.condition);
            }
            RuleLine::Bad(_) => {}
        });
    }
}

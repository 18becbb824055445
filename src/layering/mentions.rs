//! The names that mods use, outside their tests.

use rustc_hash::FxHashSet;

use super::Layer;
use crate::syntax::ast::{
    ActionLine, Declaration, Definition, Edit, Expr, ExprKind, Grid, Name, RuleLine,
};

/// It leaves out labels, and the names of the rules that the mods define or patch.
#[derive(Default)]
pub struct Mentions<'a>(FxHashSet<&'a str>);

impl<'a> Mentions<'a> {
    pub fn of(mods: &'a [Layer]) -> Self {
        let mut mentions = Mentions::default();
        mods.iter().flat_map(|layer| &layer.declarations).for_each(|it| mentions.declaration(it));
        mentions
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    fn name(&mut self, name: &'a Name) {
        self.0.insert(&name.text);
    }

    fn declaration(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Table(grid)
            | Declaration::Columns(grid)
            | Declaration::AddRows(grid)
            | Declaration::PatchRows(grid) => self.grid(grid),
            Declaration::AddMembers { name, .. } | Declaration::Default { name, .. } => {
                self.name(name);
            }
            Declaration::PatchRule { edits, .. } => edits.iter().for_each(|edit| self.edit(edit)),
            Declaration::PatchAction { lines, .. } => {
                lines.iter().for_each(|line| self.action_line(line));
            }
            Declaration::Replace(definition @ Definition::Let(replaced)) => {
                self.name(&replaced.name);
                self.definition(definition);
            }
            Declaration::Define(definition) | Declaration::Replace(definition) => {
                self.definition(definition);
            }
            _ => {}
        }
    }

    fn grid(&mut self, grid: &'a Grid) {
        self.name(&grid.table);
        grid.header.iter().flatten().for_each(|column| self.name(&column.name));
    }

    fn definition(&mut self, definition: &'a Definition) {
        match definition {
            Definition::Input(_) => {}
            Definition::Let(binding) => self.expr(&binding.value),
            Definition::Rule(rule) => self.lines(&rule.steps),
            Definition::Never(never) => self.expr(&never.condition),
            Definition::Action(action) => {
                let needs = action.needs.iter().map(|need| &need.condition);
                let values = action.sets.iter().map(|change| &change.value);
                needs.chain(&action.takes).chain(values).for_each(|expr| self.expr(expr));
            }
        }
    }

    fn edit(&mut self, edit: &'a Edit) {
        match edit {
            Edit::Replace(target, lines)
            | Edit::Before(target, lines)
            | Edit::After(target, lines) => {
                self.name(target);
                self.lines(lines);
            }
            Edit::Remove(target) => self.name(target),
            Edit::Add(lines) => self.lines(lines),
        }
    }

    fn action_line(&mut self, line: &'a ActionLine) {
        match line {
            ActionLine::Needs(need) => self.expr(&need.condition),
            ActionLine::Takes(turns) => self.expr(turns),
            ActionLine::Sets(change) => self.expr(&change.value),
            ActionLine::Remove(_) | ActionLine::Bad(_) => {}
        }
    }

    fn lines(&mut self, lines: &'a [RuleLine]) {
        RuleLine::walk(lines, &mut |line| match line {
            RuleLine::Stage(stage) => stage.expressions().for_each(|expr| self.expr(expr)),
            RuleLine::Group { branches, .. } => {
                branches.iter().flat_map(|it| &it.condition).for_each(|expr| self.expr(expr));
            }
            RuleLine::Never(never) => self.expr(&never.condition),
            RuleLine::Bad(_) => {}
        });
    }

    fn expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Name(name) | ExprKind::Field(_, name) = &expr.kind {
            self.name(name);
        }
        expr.children().into_iter().for_each(|child| self.expr(child));
    }
}

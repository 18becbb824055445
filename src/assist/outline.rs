//! What a file declares, as a tree.

use std::ops::Range;

use super::{Category, View};
use crate::diagnostic::printable;
use crate::source::{Name, Span};
use crate::syntax::ast::{Declaration, Definition, Edit, Grid, RuleLine};
use crate::syntax::declaration_spans;

/// The most characters in the heading of something that has no name.
const TITLE_LENGTH: usize = 80;

pub struct Heading {
    pub title: String,
    /// The words that introduce it, such as `patch`.
    pub detail: &'static str,
    pub category: Category,
    pub title_range: Range<usize>,
    /// All of its text, with its children's.
    pub range: Range<usize>,
    pub children: Vec<Heading>,
}

pub fn outline(view: View) -> Vec<Heading> {
    if !view.is_source() {
        return Vec::new();
    }
    let stack = &view.loaded.stack;
    let layer = &stack.layers[stack.layer_of(Span::new(view.id, 0..0))];
    let spans = declaration_spans(view.id, &view.file.text);
    let heading = |Entry { title, detail, category, children }| {
        let after = spans.partition_point(|span| span.range().start <= title.span.range().start);
        let whole = spans[..after].last().copied().unwrap_or(title.span);
        Heading::new(&title, detail, category).with(children).covering(whole)
    };
    let entries = layer.declarations.iter().filter_map(|one| declared(view, one));
    entries.filter(|entry| entry.title.span.file == view.id).map(heading).collect()
}

impl Heading {
    fn new(name: &Name, detail: &'static str, category: Category) -> Self {
        // Editors refuse a heading that is all spaces.
        let is_blank = name.text.trim().is_empty();
        let title = if is_blank { format!("\"{name}\"") } else { name.text.clone() };
        let range = name.span.range();
        Heading { title, detail, category, title_range: range.clone(), range, children: Vec::new() }
    }

    fn cover(&mut self, range: Range<usize>) {
        self.range = self.range.start.min(range.start)..self.range.end.max(range.end);
    }

    fn covering(mut self, span: Span) -> Self {
        self.cover(span.range());
        self
    }

    fn with(mut self, children: Vec<Heading>) -> Self {
        children.iter().for_each(|child| self.cover(child.range.clone()));
        Heading { children, ..self }
    }
}

/// A declaration's title, and what else its heading holds.
struct Entry {
    title: Name,
    detail: &'static str,
    category: Category,
    children: Vec<Heading>,
}

fn entry(title: &Name, detail: &'static str, category: Category) -> Entry {
    Entry { title: title.clone(), detail, category, children: Vec::new() }
}

fn type_entry(name: &Name, detail: &'static str, children: Vec<Heading>) -> Entry {
    Entry { children, ..entry(name, detail, Category::Type) }
}

/// Text that stands for something that has no name.
fn excerpt(view: View, span: Span) -> Name {
    Name { text: printable(&view.loaded.sources().phrase(span), TITLE_LENGTH), span }
}

fn declared(view: View, declaration: &Declaration) -> Option<Entry> {
    use Category::{Action, Input, Never, Rule, Test};
    Some(match declaration {
        Declaration::Extends { .. } | Declaration::Assignment(_) | Declaration::Bad(_) => {
            return None;
        }
        Declaration::Enum { name, members } => type_entry(name, "enum", listed(members)),
        Declaration::AddMembers { name, members } => type_entry(name, "add", listed(members)),
        Declaration::Table(grid) => type_entry(&grid.table, "table", rows(grid)),
        Declaration::AddRows(grid) => type_entry(&grid.table, "add", rows(grid)),
        Declaration::PatchRows(grid) => type_entry(&grid.table, "patch", rows(grid)),
        Declaration::RemoveMembers { name, members } => type_entry(name, "remove", listed(members)),
        Declaration::RemoveRows(grid) => type_entry(&grid.table, "remove", rows(grid)),
        Declaration::Columns(grid) => type_entry(&grid.table, "columns", columns(grid)),
        Declaration::PatchRule { name, edits } => {
            Entry { children: edits.iter().flat_map(edit).collect(), ..entry(name, "patch", Rule) }
        }
        Declaration::PatchAction { name, .. } => entry(name, "patch action", Action),
        Declaration::Define(definition) => defined(view, definition),
        Declaration::Replace(definition) => {
            Entry { detail: "replace", ..defined(view, definition) }
        }
        Declaration::Default { name, .. } => entry(name, "replace default", Input),
        Declaration::RemoveNever(name) => entry(name, "remove never", Never),
        Declaration::RemoveAction(name) => entry(name, "remove action", Action),
        Declaration::Expect(expect) => entry(&excerpt(view, expect.span), "", Test),
        Declaration::Always(claim) => entry(&excerpt(view, claim.span), "always", Test),
    })
}

fn defined(view: View, definition: &Definition) -> Entry {
    match definition {
        Definition::Input(input) => entry(&input.name, "input", Category::Input),
        Definition::Let(binding) => entry(&binding.name, "let", Category::Let),
        Definition::Rule(rule) => {
            Entry { children: stages(&rule.steps), ..entry(&rule.name, "rule", Category::Rule) }
        }
        Definition::Action(action) => entry(&action.name, "action", Category::Action),
        Definition::Never(never) => {
            let title = never.label.clone().unwrap_or_else(|| excerpt(view, never.condition.span));
            entry(&title, never.keyword(), Category::Never)
        }
    }
}

fn listed(members: &[Name]) -> Vec<Heading> {
    members.iter().map(|member| Heading::new(member, "", Category::Member)).collect()
}

fn rows(grid: &Grid) -> Vec<Heading> {
    let rows = grid.rows.iter();
    rows.map(|row| Heading::new(&row.member, "", Category::Member).covering(row.span)).collect()
}

fn columns(grid: &Grid) -> Vec<Heading> {
    let columns = grid.header.iter().flatten();
    columns.map(|column| Heading::new(&column.name, "", Category::Column)).collect()
}

fn edit(edit: &Edit) -> Vec<Heading> {
    let (target, detail, steps) = match edit {
        Edit::Add(steps) => return stages(steps),
        Edit::Replace(target, steps) => (target, "replace", steps.as_slice()),
        Edit::Before(target, steps) => (target, "before", steps.as_slice()),
        Edit::After(target, steps) => (target, "after", steps.as_slice()),
        Edit::Remove(target) => (target, "remove", [].as_slice()),
    };
    vec![Heading::new(target, detail, Category::Stage).with(stages(steps))]
}

/// A group that has no label gives its stages to the list around it.
fn stages(steps: &[RuleLine]) -> Vec<Heading> {
    let mut headings = Vec::new();
    for step in steps {
        match (step, step.name()) {
            (RuleLine::Group { branches, .. }, label) => {
                let inner = branches.iter().flat_map(|branch| stages(&branch.steps));
                match label {
                    Some(label) => headings
                        .push(Heading::new(label, "when", Category::Stage).with(inner.collect())),
                    None => headings.extend(inner),
                }
            }
            (RuleLine::Stage(stage), Some(name)) => {
                headings.push(Heading::new(name, "", Category::Stage).covering(stage.span))
            }
            (RuleLine::Never(never), Some(label)) => {
                headings.push(Heading::new(label, "never", Category::Never).covering(never.span))
            }
            _ => {}
        }
    }
    headings
}

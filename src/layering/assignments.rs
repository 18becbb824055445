//! Says what to write in place of a line such as `plains.food = 5`.

use super::{Merger, TypeDeclaration, outright, value_name};
use crate::diagnostic::{Finding, closest};
use crate::syntax::ast::{Assignment, Name};
use crate::syntax::spelled;

impl Merger<'_> {
    pub(super) fn report_assignment(&mut self, assignment: &Assignment) {
        let finding = assignment.finding();
        let finding = match self.right_form(assignment) {
            Some(text) if text.contains('\n') => finding
                .help(format!("write this instead:\n{text}"))
                .certain_fix(assignment.span, text),
            Some(text) => {
                finding.help(format!("write `{text}`")).certain_fix(assignment.span, text)
            }
            None => self.with_nearest(finding, assignment),
        };
        self.findings.push(finding);
        self.merged.possibly_declared.extend(assignment.path.first().map(|name| name.text.clone()));
    }

    fn right_form(&self, assignment: &Assignment) -> Option<String> {
        let Assignment { path, step, value, .. } = assignment;
        match (&path[..], step) {
            ([name], None) => {
                let declared = self.merged.values.get(&name.text);
                let name = spelled(&name.text);
                match declared.and_then(|value| value_name(&value.definition)) {
                    Some((_, "input")) => Some(format!("replace default {name} = {value}")),
                    Some((_, "let")) => Some(format!("replace let {name} = {value}")),
                    _ => None,
                }
            }
            ([action, part], _)
                if part.text == "turns" && self.action_named(&action.text).is_some() =>
            {
                let earlier = step.map_or(String::new(), |sign| format!("value {sign} "));
                Some(format!("patch action {} {{ takes {earlier}{value} }}", spelled(&action.text)))
            }
            _ => self.cell_patch(assignment),
        }
    }

    /// The patch for a path that ends in a member and a column, or a member, a grid and a column.
    fn cell_patch(&self, Assignment { path, step, value, .. }: &Assignment) -> Option<String> {
        let (column, owners) = path.split_last()?;
        let is_named = |text: &String| owners.iter().any(|name| name.text == *text);
        let mut found = self.merged.types.values().filter_map(|table| {
            let member = owners.iter().rfind(|name| table.members.contains_key(&name.text))?;
            let named = table.columns.iter().filter(|other| other.name.text == column.text);
            let grids = named.map(|other| other.grid.as_ref());
            // A grid that the path names comes before the plain one.
            let grid = grids.filter(|grid| grid.is_none_or(is_named)).max()?;
            Some((table, member, grid))
        });
        let (table, member, grid) = found.next()?;
        if found.next().is_some() || value.contains([' ', '\t']) {
            return None;
        }
        let grid = grid.map_or(String::new(), |grid| format!(" as {}", spelled(grid)));
        let (member, column) = (spelled(&member.text), spelled(&column.text));
        let width = member.chars().count().max("name".len());
        let cell = step.map_or_else(|| outright(value), |sign| format!("_{sign}{value}"));
        let table = spelled(&table.name.text);
        Some(format!(
            "patch {table}{grid} {{\n  {:width$}  {column}\n  {member:width$}  {cell}\n}}",
            "name"
        ))
    }

    /// Adds a note if a name of the path looks misspelt.
    fn with_nearest(&self, finding: Finding, assignment: &Assignment) -> Finding {
        fn names_in(table: &TypeDeclaration) -> impl Iterator<Item = &str> {
            let columns = table.columns.iter().map(|column| column.name.text.as_str());
            table.members.keys().map(String::as_str).chain(columns)
        }
        let values = self.merged.values.keys().chain(self.merged.types.keys()).map(String::as_str);
        let known: Vec<&str> =
            self.merged.types.values().flat_map(names_in).chain(values).collect();
        let slip = |name: &Name| {
            let near = closest(&name.text, known.iter().copied())?;
            Some(format!("nothing is called `{name}`; did you mean `{near}`?"))
        };
        let unknown = assignment.path.iter().filter(|name| !known.contains(&name.text.as_str()));
        unknown.filter_map(slip).fold(finding, Finding::note)
    }
}

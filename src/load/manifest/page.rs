//! The `[doc]` section: what a reference page can't tell from the rules alone.

use indexmap::IndexMap;

use super::{Reading, Value, inherit_entries};
use crate::source::Name;

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: Option<String>,
    /// The input that the chart is laid out by, and then those that get tables of their own.
    pub rows: Vec<Name>,
    pub controls: Vec<Name>,
    /// The rules and lets that stand beside the main rule in the chart.
    pub columns: Vec<Name>,
    /// The actions and improvements in the chart.
    pub work: Vec<Name>,
    /// The inputs whose members stand for work.
    pub improvements: Vec<Name>,
    /// The rules whose 3/2 reads as +50%.
    pub bonuses: Vec<Name>,
    /// The rules whose 1/2 reads as 50%.
    pub percentages: Vec<Name>,
    /// What to call a name.
    pub labels: IndexMap<String, Name>,
    /// For a row of the chart, the settings that it is shown with.
    pub given: IndexMap<String, Name>,
    /// The settings that every figure for players has, and that go unsaid.
    pub start: Option<Name>,
}

impl Page {
    /// A mod has a title of its own, or none.
    pub(super) fn inherit(&mut self, base: &Page) {
        for (own, base) in [
            (&mut self.rows, &base.rows),
            (&mut self.controls, &base.controls),
            (&mut self.columns, &base.columns),
            (&mut self.work, &base.work),
            (&mut self.improvements, &base.improvements),
        ] {
            if own.is_empty() {
                own.clone_from(base);
            }
        }
        self.start = self.start.take().or_else(|| base.start.clone());
        self.bonuses.extend_from_slice(&base.bonuses);
        self.percentages.extend_from_slice(&base.percentages);
        inherit_entries(&mut self.labels, &base.labels);
        inherit_entries(&mut self.given, &base.given);
    }
}

impl Reading<'_> {
    pub(super) fn page(&mut self, key: &Name, value: Value, page: &mut Page) {
        for (key, value) in self.section(key, value) {
            match key.text.as_str() {
                "title" => page.title = self.text(&key, value).map(|title| title.text),
                "rows" => page.rows = self.texts(&key, value),
                "controls" => page.controls = self.texts(&key, value),
                "columns" => page.columns = self.texts(&key, value),
                "work" => page.work = self.texts(&key, value),
                "improvements" => page.improvements = self.texts(&key, value),
                "bonuses" => page.bonuses = self.texts(&key, value),
                "percentages" => page.percentages = self.texts(&key, value),
                "labels" => page.labels = self.texts_by_name(&key, value),
                "given" => page.given = self.texts_by_name(&key, value),
                "start" => page.start = self.text(&key, value),
                _ => {
                    let known = "title rows controls columns work improvements bonuses \
                                 percentages labels given start";
                    self.unknown(&key, "key", known.split(' '));
                }
            }
        }
    }

    fn texts_by_name(&mut self, key: &Name, value: Value) -> IndexMap<String, Name> {
        let entries = self.section(key, value).into_iter();
        entries
            .filter_map(|(name, text)| Some((name.text.clone(), self.text(&name, text)?)))
            .collect()
    }
}

//! A `diff` for people. In full it goes by cause where the sides share their text, and else by group.

use num_bigint::BigUint;

use super::Style;
use super::words::{group_sentence, percent, share, situations};
use crate::analysis::diff::{
    Cause, Comparison, Example, Group, Legality, NEW, OLD, RuleComparison, Summary,
};
use crate::diagnostic::{Advice, list};
use crate::model::DefId;
use crate::report::Document;
use crate::report::notes::Notes;

struct Writer<'a> {
    comparison: &'a Comparison<'a>,
    document: Document,
    remarks: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(comparison: &'a Comparison<'a>) -> Self {
        Writer { comparison, document: Document::default(), remarks: Vec::new() }
    }

    fn group_lines(&self, pair: Option<[DefId; 2]>, summary: &Summary) -> Vec<String> {
        let line = |group: &Group| {
            let line = group_sentence(self.comparison, pair, group, usize::MAX);
            if group.count == group.size {
                line
            } else {
                format!("{line}, in {} of such situations", percent(&group.count, &group.size))
            }
        };
        let mut lines: Vec<String> = summary.groups.iter().map(line).collect();
        if summary.ungrouped != BigUint::ZERO && !lines.is_empty() {
            let rest = situations(&summary.ungrouped).unwrap_or("more".to_owned());
            lines.push(format!("and {rest} in smaller groups"));
        }
        lines
    }

    fn legalities(&mut self) {
        let comparison = self.comparison;
        for rule in &comparison.rules {
            self.legality(&rule.legality, &format!(" for {}", comparison.name(rule.pair)));
        }
        self.legality(&comparison.legality, "");
    }

    fn legality(&mut self, legality: &Legality, scope: &str) {
        for (summary, state) in [(&legality.now_legal, "legal"), (&legality.now_illegal, "illegal")]
        {
            if summary.is_empty() {
                continue;
            }
            let count = summary
                .count
                .as_ref()
                .and_then(situations)
                .map_or(String::new(), |count| format!(" ({count})"));
            let mut lines = self.group_lines(None, summary);
            if lines.is_empty() {
                lines.push("some situations; add settings to see which".to_owned());
            }
            self.document.list(format!("Now {state}{scope}{count}:"), lines);
        }
    }

    fn extreme(&self, rule: &RuleComparison, example: &Example) -> String {
        let settings = self.comparison.all_settings(rule.pair, example);
        let place =
            if settings.is_empty() { "the defaults".to_owned() } else { settings.join(" ") };
        format!("{} ({} to {}) at {place}", example.change().signed(), example.old, example.new)
    }

    /// `yield changes in 25% of situations`.
    fn extent(&self, rule: &RuleComparison) -> String {
        let name = self.comparison.name(rule.pair);
        match rule.changed.count.as_ref().zip(rule.situations.as_ref()) {
            Some((changed, all)) => format!("{name} changes in {}", share(changed, all)),
            None => format!("{name} changes in too many ways to count"),
        }
    }

    fn by_groups(&mut self, rule: &RuleComparison) {
        if !rule.changed.is_empty() {
            let mut lines = self.group_lines(Some(rule.pair), &rule.changed);
            if lines.is_empty() {
                lines.extend(
                    rule.simplest
                        .iter()
                        .map(|one| self.comparison.example_sentence(rule.pair, one, &[])),
                );
            }
            for (example, what) in [(&rule.largest_gain, "gain"), (&rule.largest_loss, "loss")] {
                lines.extend(
                    example
                        .iter()
                        .map(|one| format!("largest {what}: {}", self.extreme(rule, one))),
                );
            }
            self.document.list(format!("{}:", self.extent(rule)), lines);
        }
    }

    fn by_causes(&mut self, causes: &[Cause], changed: &[&RuleComparison]) {
        let comparison = self.comparison;
        let mut lines: Vec<String> =
            causes.iter().filter_map(|cause| comparison.cause_line(cause)).collect();
        let effects = || causes.iter().flat_map(|cause| &cause.effects);
        for rule in changed.iter().filter(|rule| effects().all(|effect| effect.pair != rule.pair)) {
            lines.extend(
                rule.simplest.iter().map(|one| comparison.example_sentence(rule.pair, one, &[])),
            );
        }
        self.document.list("Changes:", lines);
        let idle = causes.iter().filter(|cause| cause.effects.is_empty() && cause.is_measured);
        let idle: Vec<String> = idle.map(|cause| comparison.edit_phrase(&cause.edit)).collect();
        if !idle.is_empty() {
            let idle = list(&idle, "and");
            self.remarks.push(format!("No effect was found apart from those changes: {idle}."));
        }
    }

    fn totals(&mut self, changed: &[&RuleComparison]) {
        let changed = changed.iter().filter(|rule| !rule.changed.is_empty());
        let lines: Vec<String> = changed.map(|rule| self.extent(rule)).collect();
        self.document.list("In all:", lines);
    }

    fn lists(&mut self) {
        let (comparison, most) = (self.comparison, usize::MAX - 1);
        let shortened = |names: Vec<String>| {
            if names.len() > 3 { vec![list(&names, "and")] } else { names }
        };
        let lists = [
            (
                "Not proved, being too large to compare in every situation:",
                comparison.unproved_names(),
            ),
            ("Not compared, for a mistake that yieldc check shows:", comparison.faults()),
            ("New:", comparison.only_on(NEW, most)),
            ("Removed:", comparison.only_on(OLD, most)),
            ("Removed rules:", shortened(comparison.removed(false))),
            ("Removed actions:", shortened(comparison.removed(true))),
            ("Changed types:", comparison.changed_types()),
            ("Changed inputs:", comparison.changed_inputs()),
            ("Changed defaults:", comparison.changed_defaults()),
            ("Changed cells that no result shows:", shortened(comparison.idle_cell_phrases())),
        ];
        lists.into_iter().for_each(|(lead, lines)| self.document.list(lead, lines));
    }

    fn finish(mut self) -> Document {
        let comparison = self.comparison;
        let changed = comparison.owners(comparison.rules.iter().filter(|rule| !rule.is_same()));
        let mut same = comparison.owners(comparison.rules.iter().filter(|rule| rule.is_same()));
        same.retain(|name| !changed.contains(name));
        if !same.is_empty() && !comparison.has_same_values() {
            self.remarks.push(format!("Unchanged: {}.", list(&same, "and")));
        }
        if !self.remarks.is_empty() {
            self.document.text(self.remarks.join("\n"));
        }
        self.document
    }
}

fn headline(comparison: &Comparison, style: Style) -> String {
    let [old, new] = comparison.sides.map(|side| side.name);
    if comparison.is_identical() && comparison.has_all_files() {
        return format!("{old} and {new} are identical, in every object and on every tile.");
    }
    let all = situations(&comparison.situations).filter(|_| style.is_full);
    let all = all.unwrap_or("situations".to_owned());
    let coverage = style.coverage.filter(|_| !comparison.has_all_files());
    let scope = coverage.map(|it| {
        if comparison.is_whole {
            format!("only {} are compared, not {}", it.read, it.not_read)
        } else {
            format!("only {} are compared, and of those only what you asked about", it.read)
        }
    });
    match scope {
        Some(scope) if comparison.is_identical() => {
            format!("{old} and {new} are identical in all {all}, but {scope}.")
        }
        None if comparison.is_identical() => format!("{old} and {new} are identical in all {all}."),
        Some(scope) => format!("From {old} to {new} ({scope}):"),
        None => format!("From {old} to {new}:"),
    }
}

pub fn document(comparison: &Comparison, style: Style) -> Document {
    let mut document = Document::default();
    document.text(headline(comparison, style));
    document.append(Notes::new(comparison, style.is_full).document());
    if style.is_full && !comparison.has_same_tiles() {
        document.append(in_full(comparison));
    }
    document
}

/// Every change in the ruleset's own names, with its line and its count.
fn in_full(comparison: &Comparison) -> Document {
    let changed: Vec<&RuleComparison> =
        comparison.rules.iter().filter(|rule| !rule.is_same()).collect();
    let mut writer = Writer::new(comparison);
    writer.document.text(if comparison.has_same_values() {
        "In the source's names, no value changes in the situations that both have:"
    } else {
        "In the source's names:"
    });
    match &comparison.causes {
        Some(causes) => writer.by_causes(causes, &changed),
        None => changed.iter().for_each(|rule| writer.by_groups(rule)),
    }
    writer.legalities();
    writer.lists();
    if comparison.causes.is_some() {
        writer.totals(&changed);
    }
    writer.finish()
}

/// Only where values and legality differ, with every group of values and no word of edits or inputs.
pub fn differences(comparison: &Comparison) -> Document {
    let mut writer = Writer::new(comparison);
    comparison.rules.iter().for_each(|rule| writer.by_groups(rule));
    writer.legalities();
    let document = &mut writer.document;
    document.list("Not proved, being too large to compare:", comparison.unproved_names());
    let lead = Advice {
        command_line: "Not compared, for a mistake that yieldc check shows:",
        playground: "Not compared, for a mistake in the rules:",
    };
    document.list(lead, comparison.faults());
    writer.finish()
}

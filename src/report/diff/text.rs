//! A `diff` for people: by cause where the sides share their text, and else by group.

use num_bigint::BigUint;

use super::Style;
use super::words::{group_sentence, percent, share, situations};
use crate::analysis::diff::{
    Cause, Comparison, Example, Group, Legality, NEW, OLD, RuleComparison, Summary,
};
use crate::diagnostic::{counted, short_list};
use crate::model::DefId;
use crate::report::Document;
use crate::report::notes::Notes;

/// The groups that fit on one screen, shared among the sections.
const SCREEN_GROUPS: usize = 14;
const LEAST_GROUPS: usize = 2;
/// A line shows this many exceptions, and more while it is no wider than the screen.
const LEAST_EXCEPTIONS: usize = 2;
const SCREEN_WIDTH: usize = 100;
/// The sections that fit on one screen.
const SCREEN_RULES: usize = 4;
/// The edits, and the names in a list, that are shown without `--all`.
const MOST_CAUSES: usize = 40;
const MOST_NAMES: usize = 8;

struct Writer<'a> {
    comparison: &'a Comparison<'a>,
    document: Document,
    is_full: bool,
    /// The groups that may still be shown, and the sections still to come.
    room: usize,
    sections: usize,
    /// The groups, edits and sections that are not shown.
    hidden: usize,
    /// Whether some exceptions are not shown.
    is_abridged: bool,
    remarks: Vec<String>,
}

impl Writer<'_> {
    fn most(&self, usual: usize) -> usize {
        if self.is_full { usize::MAX - 1 } else { usual }
    }

    fn group_line(&mut self, pair: Option<[DefId; 2]>, group: &Group) -> String {
        let sentence = |most: usize| group_sentence(self.comparison, pair, group, most);
        let all = group.change.as_ref().map_or(0, |change| change.exceptions.len());
        let fits = |most: &usize| self.is_full || sentence(*most).len() <= SCREEN_WIDTH;
        let most = (LEAST_EXCEPTIONS..=all).rev().find(fits).unwrap_or(LEAST_EXCEPTIONS);
        let mut line = sentence(most);
        let is_nearly_whole = !self.is_full && &group.count * 50_u8 >= &group.size * 49_u8;
        if group.count != group.size && !is_nearly_whole {
            line += &format!(", in {} of such situations", percent(&group.count, &group.size));
        }
        self.is_abridged |= most < all;
        line
    }

    fn group_lines(&mut self, pair: Option<[DefId; 2]>, summary: &Summary) -> Vec<String> {
        // Each later section keeps a little room; the earlier ones matter more and get the rest.
        self.sections = self.sections.saturating_sub(1);
        let room = self.room.saturating_sub(LEAST_GROUPS * self.sections).max(LEAST_GROUPS);
        let shown = summary.groups.len().min(room);
        self.room = self.room.saturating_sub(shown);
        self.hidden += summary.groups.len() - shown;
        let mut lines: Vec<String> =
            summary.groups[..shown].iter().map(|group| self.group_line(pair, group)).collect();
        if summary.ungrouped != BigUint::ZERO && shown == summary.groups.len() && shown > 0 {
            let rest = situations(&summary.ungrouped).unwrap_or("more".to_owned());
            lines.push(format!("and {rest} in smaller groups"));
        }
        lines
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
        self.hidden += lines.len().saturating_sub(self.most(MOST_CAUSES));
        lines.truncate(self.most(MOST_CAUSES));
        let effects = || causes.iter().flat_map(|cause| &cause.effects);
        for rule in changed.iter().filter(|rule| effects().all(|effect| effect.pair != rule.pair)) {
            lines.extend(
                rule.simplest.iter().map(|one| comparison.example_sentence(rule.pair, one, &[])),
            );
        }
        self.document.list("Changes:", lines);
        let idle = causes.iter().filter(|cause| cause.effects.is_empty());
        let idle: Vec<String> = idle.map(|cause| comparison.edit_phrase(&cause.edit)).collect();
        if !idle.is_empty() {
            let idle = short_list(&idle, self.most(3), "and");
            self.remarks.push(format!("No effect was found apart from those changes: {idle}."));
        }
    }

    fn totals(&mut self, changed: &[&RuleComparison]) {
        let changed = changed.iter().filter(|rule| !rule.changed.is_empty());
        let lines: Vec<String> = changed.map(|rule| self.extent(rule)).collect();
        self.document.list("In all:", lines);
    }

    fn lists(&mut self) {
        let (comparison, most) = (self.comparison, self.most(MOST_NAMES));
        let shortened = |names: Vec<String>| {
            if names.len() > 3 { vec![short_list(&names, most, "and")] } else { names }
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

    fn closing_remarks(&mut self) {
        let comparison = self.comparison;
        let changed = comparison.owners(comparison.rules.iter().filter(|rule| !rule.is_same()));
        let mut same = comparison.owners(comparison.rules.iter().filter(|rule| rule.is_same()));
        same.retain(|name| !changed.contains(name));
        if !same.is_empty() && !comparison.has_same_values() {
            self.remarks.push(format!("Unchanged: {}.", short_list(&same, self.most(3), "and")));
        }
        if self.hidden > 0 {
            let hidden = counted(self.hidden, "more change");
            self.remarks.push(format!(
                "{hidden} not shown: add --all to see everything, or settings to narrow it."
            ));
        } else if self.is_abridged {
            self.remarks
                .push("Add --all to see every exception, or settings to narrow it.".to_owned());
        }
        if !self.remarks.is_empty() {
            self.document.text(self.remarks.join("\n"));
        }
    }
}

fn headline(comparison: &Comparison, style: Style) -> String {
    let [old, new] = comparison.sides.map(|side| side.name);
    let all = situations(&comparison.situations).unwrap_or("situations".to_owned());
    let scope = style
        .coverage
        .map(|coverage| format!("only {} are compared, not {}", coverage.read, coverage.not_read));
    match scope {
        Some(scope) if comparison.is_identical() => {
            format!("{old} and {new} are identical in all {all}, but {scope}.")
        }
        None if comparison.is_identical() => format!("{old} and {new} are identical in all {all}."),
        scope => {
            let scope = scope.map_or(String::new(), |scope| format!(" ({scope})"));
            let same = if comparison.has_same_values() {
                ", no value changes in the situations that both have"
            } else {
                ""
            };
            format!("From {old} to {new}{same}{scope}:")
        }
    }
}

pub fn document(comparison: &Comparison, style: Style) -> Document {
    let Some(files) = &comparison.files else {
        return on_tiles(comparison, style, headline(comparison, style));
    };
    let ([old, new], mut document) = (comparison.sides.map(|side| side.name), Document::default());
    if comparison.is_identical() {
        document.text(format!("{old} and {new} are identical, in every object and on every tile."));
        return document;
    }
    let style = Style { coverage: None, ..style };
    if files.is_empty() {
        return on_tiles(comparison, style, headline(comparison, style));
    }
    document.text(format!("From {old} to {new}:"));
    document.append(Notes::new(comparison, files, style.is_full).document());
    let is_told =
        files.tells_all() && !files.edits.objects.is_empty() && comparison.faults().is_empty();
    if !comparison.has_same_tiles() && (style.is_full || !is_told) {
        document.append(on_tiles(comparison, style, "On tiles:".to_owned()));
    } else if comparison.causes.is_none() && !comparison.has_same_values() {
        document.text("Too many rules of tiles differ to give each edit's effect. Add --all to see where tiles change.");
    }
    document
}

fn on_tiles(comparison: &Comparison, style: Style, headline: String) -> Document {
    let changed: Vec<&RuleComparison> =
        comparison.rules.iter().filter(|rule| !rule.is_same()).collect();
    let is_full = style.is_full;
    let (shown, unshown) = changed.split_at(if is_full || comparison.causes.is_some() {
        changed.len()
    } else {
        changed.len().min(SCREEN_RULES)
    });
    let legalities = shown.iter().map(|rule| &rule.legality).chain([&comparison.legality]);
    let moved = legalities
        .flat_map(|one| [&one.now_legal, &one.now_illegal])
        .filter(|summary| !summary.is_empty());
    let mut writer = Writer {
        comparison,
        document: Document::default(),
        is_full,
        room: if is_full { usize::MAX } else { SCREEN_GROUPS },
        sections: moved.count() + if comparison.causes.is_some() { 0 } else { shown.len() },
        hidden: unshown.len(),
        is_abridged: false,
        remarks: Vec::new(),
    };
    writer.document.text(headline);
    match &comparison.causes {
        Some(causes) => writer.by_causes(causes, shown),
        None => shown.iter().for_each(|rule| writer.by_groups(rule)),
    }
    for rule in shown {
        writer.legality(&rule.legality, &format!(" for {}", comparison.name(rule.pair)));
    }
    writer.legality(&comparison.legality, "");
    writer.lists();
    if comparison.causes.is_some() {
        writer.totals(shown);
    }
    if !unshown.is_empty() {
        let names = comparison.owners(unshown.iter().copied());
        writer.remarks.push(format!("Also changed: {}.", short_list(&names, MOST_NAMES, "and")));
    }
    writer.closing_remarks();
    writer.document
}

/// Only where values and legality differ, with every group of values and no word of edits or inputs.
pub fn differences(comparison: &Comparison) -> Document {
    let mut writer = Writer {
        comparison,
        document: Document::default(),
        is_full: true,
        room: usize::MAX,
        sections: 0,
        hidden: 0,
        is_abridged: false,
        remarks: Vec::new(),
    };
    comparison.rules.iter().for_each(|rule| writer.by_groups(rule));
    for rule in &comparison.rules {
        writer.legality(&rule.legality, &format!(" for {}", comparison.name(rule.pair)));
    }
    writer.legality(&comparison.legality, "");
    writer.document.list("Not proved, being too large to compare:", comparison.unproved_names());
    writer
        .document
        .list("Not compared, for a mistake that yieldc check shows:", comparison.faults());
    writer.closing_remarks();
    writer.document
}

//! The result of `diff`.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::{Document, Report, Table, json_number, with_commas};
use crate::analysis::diff::{Comparison, Example, Group, Legality, RuleComparison, Summary};
use crate::diagnostic::{counted, short_list};

/// The groups that fit on one screen, shared among the sections.
const SCREEN_GROUPS: usize = 14;
const LEAST_GROUPS: usize = 2;
/// A line shows this many exceptions, and more while it is no wider than the screen.
const LEAST_EXCEPTIONS: usize = 2;
const SCREEN_WIDTH: usize = 100;
/// The sections that fit on one screen.
const SCREEN_RULES: usize = 4;

fn percent(part: &BigUint, whole: &BigUint) -> String {
    let share =
        (part * 1_000_000_u32 / whole.max(&BigUint::from(1_u8))).to_f64().unwrap_or(0.0) / 10_000.0;
    match share {
        _ if part == whole => "100%".to_owned(),
        ..0.01 => "<0.01%".to_owned(),
        ..1.0 => format!("{share:.2}%"),
        _ => format!("{:.0}%", share.min(99.0)),
    }
}

fn example(example: &Example) -> String {
    let place = if example.settings.is_empty() {
        "the defaults".to_owned()
    } else {
        example.settings.join(" ")
    };
    format!(
        "{} ({} to {}) at {place}",
        example.new.minus(example.old).signed(),
        example.old,
        example.new
    )
}

struct Writer {
    document: Document,
    /// The groups that may still be shown, and the sections still to come.
    room: usize,
    sections: usize,
    is_full: bool,
    hidden: usize,
    /// Whether some exceptions are not shown.
    is_abridged: bool,
}

impl Writer {
    fn lines(&mut self, summary: &Summary) -> Vec<String> {
        // Each later section keeps a little room; the earlier ones matter more and get the rest.
        self.sections = self.sections.saturating_sub(usize::from(!summary.is_empty()));
        let shown = summary
            .groups
            .len()
            .min(self.room.saturating_sub(LEAST_GROUPS * self.sections).max(LEAST_GROUPS));
        self.room = self.room.saturating_sub(shown);
        self.hidden += summary.groups.len() - shown;
        let line = |group: &Group| {
            let is_whole = group.count == group.size
                || (!self.is_full && &group.count * 50_u8 >= &group.size * 49_u8);
            let share = if is_whole {
                String::new()
            } else {
                format!(", in {} of such situations", percent(&group.count, &group.size))
            };
            let all = group.change.as_ref().map_or(0, |change| change.exceptions.len());
            let fits = |most: &usize| self.is_full || group.sentence(*most).len() <= SCREEN_WIDTH;
            let most = (LEAST_EXCEPTIONS..=all).rev().find(fits).unwrap_or(LEAST_EXCEPTIONS);
            self.is_abridged |= most < all;
            format!("{}{share}", group.sentence(most))
        };
        let rest =
            (summary.ungrouped != BigUint::ZERO && shown == summary.groups.len()).then(|| {
                format!("and {} situations in smaller groups", with_commas(&summary.ungrouped))
            });
        summary.groups.iter().take(shown).map(line).chain(rest).collect()
    }

    fn legality(&mut self, legality: &Legality, scope: &str) {
        for (summary, state) in [(&legality.now_legal, "legal"), (&legality.now_illegal, "illegal")]
        {
            let lines = self.lines(summary);
            self.document.list(
                format!(
                    "Now {state}{scope} ({}):",
                    counted(with_commas(&summary.count), "situation")
                ),
                lines,
            );
        }
    }

    fn rule(&mut self, rule: &RuleComparison) {
        if !rule.changed.is_empty() {
            let (changed, all) = (&rule.changed.count, &rule.situations);
            let mut lines = self.lines(&rule.changed);
            lines.extend(
                rule.largest_gain.iter().map(|gain| format!("largest gain: {}", example(gain))),
            );
            lines.extend(
                rule.largest_loss.iter().map(|loss| format!("largest loss: {}", example(loss))),
            );
            self.document.list(
                format!(
                    "{} changes in {} of {} ({}):",
                    rule.name,
                    with_commas(changed),
                    counted(with_commas(all), "situation"),
                    percent(changed, all)
                ),
                lines,
            );
        }
        self.legality(&rule.legality, &format!(" for {}", rule.name));
    }
}

pub fn document(comparison: &Comparison, is_full: bool) -> Document {
    let [old, new] = &comparison.names;
    let changed: Vec<&RuleComparison> =
        comparison.rules.iter().filter(|rule| !rule.is_same()).collect();
    let shown = if is_full { changed.len() } else { changed.len().min(SCREEN_RULES) };
    let sections = shown
        + [&comparison.legality.now_legal, &comparison.legality.now_illegal]
            .iter()
            .filter(|summary| !summary.is_empty())
            .count();
    let room = if is_full { usize::MAX } else { SCREEN_GROUPS };
    let mut writer = Writer {
        document: Document::default(),
        room,
        sections,
        is_full,
        hidden: 0,
        is_abridged: false,
    };

    if comparison.is_identical() {
        writer.document.text(format!(
            "{old} and {new} are identical in all {}{}.",
            counted(with_commas(&comparison.situations), "situation"),
            if comparison.left_out.is_empty() { "" } else { " that they share" }
        ));
    } else {
        writer.document.text(format!("From {old} to {new}:"));
    }
    changed[..shown].iter().for_each(|rule| writer.rule(rule));
    writer.legality(&comparison.legality, "");
    let Writer { mut document, hidden, is_abridged, .. } = writer;
    let mut remarks = Vec::new();
    let names = |rules: &mut dyn Iterator<Item = &RuleComparison>| {
        rules.map(|rule| rule.name.clone()).collect::<Vec<_>>()
    };
    let (unshown, same) = (
        names(&mut changed[shown..].iter().copied()),
        names(&mut comparison.rules.iter().filter(|rule| rule.is_same())),
    );
    let most = if is_full { usize::MAX - 1 } else { 3 };
    remarks.extend(
        (!unshown.is_empty()).then(|| format!("Also changed: {}.", short_list(&unshown, 8, "and"))),
    );
    remarks.extend(
        (!same.is_empty() && !comparison.is_identical())
            .then(|| format!("Unchanged: {}.", short_list(&same, most, "and"))),
    );
    remarks.extend((hidden > 0 || !unshown.is_empty()).then(|| {
        format!(
            "{} not shown: add --all to see everything, or settings to narrow it.",
            counted(hidden + unshown.len(), "smaller group")
        )
    }));
    if is_abridged && hidden == 0 && unshown.is_empty() {
        remarks.push("Add --all to see every exception, or settings to narrow it.".to_owned());
    }
    document.list(
        "Not proved, being too large to compare in every situation:",
        comparison.unproved.iter().cloned(),
    );
    document.list("Not compared, for a mistake that yieldc check shows:", comparison.faults());
    document.list("Changed types:", comparison.changed_types.iter().cloned());
    document.list("Removed actions:", comparison.removed_actions.iter().cloned());
    document.list("Changed defaults:", comparison.changed_defaults.iter().cloned());
    if is_full || comparison.left_out.len() <= 3 {
        document.list("Left out:", comparison.left_out.iter().cloned());
    } else {
        document.text(format!("Left out: {}.", comparison.left_out.join("; ")));
        remarks.push("To put different games side by side, use yieldc compare.".to_owned());
    }
    if !remarks.is_empty() {
        document.text(remarks.join("\n"));
    }
    document
}

fn json_example(example: &Example) -> Value {
    json!({
        "settings": example.settings,
        "old": json_number(example.old),
        "new": json_number(example.new),
        "change": json_number(example.new.minus(example.old)),
    })
}

fn json_summary(summary: &Summary) -> Value {
    let group = |group: &Group| {
        let range = group.change.as_ref().and_then(|change| change.range);
        json!({
            "summary": group.sentence(usize::MAX),
            "conditions": group.conditions,
            "count": group.count.to_string(),
            "situations": group.size.to_string(),
            "least_change": range.map(|(least, _)| json_number(least)),
            "greatest_change": range.map(|(_, greatest)| json_number(greatest)),
            "example": group.change.as_ref().filter(|_| range.is_some()).map(|change| json_example(&change.example)),
        })
    };
    json!({
        "count": summary.count.to_string(),
        "groups": summary.groups.iter().map(group).collect::<Value>(),
        "ungrouped": summary.ungrouped.to_string(),
    })
}

pub fn report(comparison: &Comparison, is_full: bool) -> Report {
    let rule = |rule: &RuleComparison| {
        json!({
            "rule": rule.name,
            "identical": rule.is_same(),
            "situations": rule.situations.to_string(),
            "changed": json_summary(&rule.changed),
            "largest_gain": rule.largest_gain.as_ref().map(json_example),
            "largest_loss": rule.largest_loss.as_ref().map(json_example),
            "now_legal": json_summary(&rule.legality.now_legal),
            "now_illegal": json_summary(&rule.legality.now_illegal),
        })
    };
    let json = json!({
        "old": comparison.names[0],
        "new": comparison.names[1],
        "identical": comparison.is_identical(),
        "situations": comparison.situations.to_string(),
        "rules": comparison.rules.iter().map(rule).collect::<Value>(),
        "now_legal": json_summary(&comparison.legality.now_legal),
        "now_illegal": json_summary(&comparison.legality.now_illegal),
        "changed_defaults": comparison.changed_defaults,
        "changed_types": comparison.changed_types,
        "removed_actions": comparison.removed_actions,
        "left_out": comparison.left_out,
        "faults": comparison.faults(),
        "not_proved": comparison.unproved,
    });
    Report { document: document(comparison, is_full), flat: Some(flat(comparison)), json }
}

/// A row for each group and each remark, under its name in the JSON.
fn flat(comparison: &Comparison) -> Table {
    let mut table = Table::new(["kind", "rule", "summary", "count", "situations"]);
    let mut add =
        |kind: &str, rule: &str, summary: &Summary| {
            let row = |text: String, count: &BigUint, size: String| {
                vec![kind.to_owned(), rule.to_owned(), text, count.to_string(), size]
            };
            table.rows.extend(summary.groups.iter().map(|group| {
                row(group.sentence(usize::MAX), &group.count, group.size.to_string())
            }));
            table.rows.extend(
                (summary.ungrouped != BigUint::ZERO)
                    .then(|| row("smaller groups".to_owned(), &summary.ungrouped, String::new())),
            );
        };
    comparison.rules.iter().for_each(|rule| add("changed", &rule.name, &rule.changed));
    let by_rule = comparison.rules.iter().map(|rule| (rule.name.as_str(), &rule.legality));
    for (rule, legality) in by_rule.chain([("", &comparison.legality)]) {
        add("now_legal", rule, &legality.now_legal);
        add("now_illegal", rule, &legality.now_illegal);
    }
    let remarks = [
        ("changed_defaults", &comparison.changed_defaults),
        ("changed_types", &comparison.changed_types),
        ("removed_actions", &comparison.removed_actions),
        ("left_out", &comparison.left_out),
        ("faults", &comparison.faults()),
        ("not_proved", &comparison.unproved),
    ];
    for (kind, texts) in remarks {
        table
            .rows
            .extend(texts.iter().map(|text| [kind, "", text, "", ""].map(str::to_owned).to_vec()));
    }
    table
}

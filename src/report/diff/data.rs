//! A `diff` for programs: JSON and CSV.

use num_bigint::BigUint;
use serde::Serialize;

use super::words::group_sentence;
use crate::analysis::diff::{
    Cause, Comparison, Effect, Example, Group, NEW, OLD, RuleComparison, Summary,
};
use crate::formats::Coverage;
use crate::model::DefId;
use crate::report::notes::{EditJson, edits_json, flat_rows};
use crate::report::{Datum, Place, Table, json_location, json_number, json_value};

pub const HEADER: [&str; 5] = ["kind", "rule", "summary", "count", "situations"];
/// The most names in one phrase.
const MOST_NAMES: usize = 1000;

#[derive(Serialize)]
pub struct DiffJson<'a> {
    old: &'a str,
    new: &'a str,
    /// Whether `--exit-code` passes.
    identical: bool,
    /// False if only objects were compared.
    tiles_compared: bool,
    situations: String,
    edits: Vec<EditJson<'a>>,
    changed_help_texts: usize,
    changed_art_entries: usize,
    changed_translations: usize,
    changed_scripts: &'a [String],
    changes: Vec<CauseJson<'a>>,
    rules: Vec<RuleJson<'a>>,
    now_legal: SummaryJson,
    now_illegal: SummaryJson,
    changed_cells: Vec<String>,
    changed_defaults: Vec<String>,
    changed_inputs: Vec<String>,
    changed_types: Vec<String>,
    removed_rules: Vec<String>,
    removed_actions: Vec<String>,
    left_out: Vec<String>,
    faults: Vec<String>,
    not_proved: Vec<String>,
    not_read: Option<&'static str>,
}

#[derive(Serialize)]
struct CauseJson<'a> {
    edit: String,
    source: Place,
    effects: Vec<EffectJson<'a>>,
}

#[derive(Serialize)]
struct EffectJson<'a> {
    rule: &'a str,
    summary: String,
    example: ExampleJson,
    least_change: Option<Datum>,
    greatest_change: Option<Datum>,
}

#[derive(Serialize)]
struct RuleJson<'a> {
    rule: &'a str,
    identical: bool,
    situations: Option<String>,
    changed: SummaryJson,
    largest_gain: Option<ExampleJson>,
    largest_loss: Option<ExampleJson>,
    now_legal: SummaryJson,
    now_illegal: SummaryJson,
}

#[derive(Serialize)]
struct SummaryJson {
    count: Option<String>,
    groups: Vec<GroupJson>,
    ungrouped: String,
}

#[derive(Serialize)]
struct GroupJson {
    summary: String,
    conditions: Vec<String>,
    count: String,
    situations: String,
    least_change: Option<Datum>,
    greatest_change: Option<Datum>,
    example: Option<ExampleJson>,
}

#[derive(Serialize)]
struct ExampleJson {
    settings: Vec<String>,
    old: Datum,
    new: Datum,
    change: Datum,
}

fn example(comparison: &Comparison, pair: [DefId; 2], example: &Example) -> ExampleJson {
    let [old, new] = [(OLD, example.old), (NEW, example.new)].map(|(side, value)| {
        let program = comparison.sides[side].program;
        json_value(program, program[pair[side]].ty, value)
    });
    let is_number = comparison.sides[NEW].program[pair[NEW]].ty == crate::model::Type::Number;
    let change = if is_number { json_number(example.change()) } else { Datum::Nothing };
    ExampleJson { settings: comparison.all_settings(pair, example), old, new, change }
}

fn summary(comparison: &Comparison, pair: Option<[DefId; 2]>, summary: &Summary) -> SummaryJson {
    let group = |group: &Group| {
        let measured =
            group.change.as_ref().and_then(|change| Some((change.range?, &change.example, pair?)));
        GroupJson {
            summary: group_sentence(comparison, pair, group, usize::MAX),
            conditions: comparison.conditions(&group.conditions),
            count: group.count.to_string(),
            situations: group.size.to_string(),
            least_change: measured.map(|((least, _), ..)| json_number(least)),
            greatest_change: measured.map(|((_, greatest), ..)| json_number(greatest)),
            example: measured.map(|(_, one, pair)| example(comparison, pair, one)),
        }
    };
    SummaryJson {
        count: summary.count.as_ref().map(BigUint::to_string),
        groups: summary.groups.iter().map(group).collect(),
        ungrouped: summary.ungrouped.to_string(),
    }
}

fn rule<'a>(comparison: &'a Comparison, rule: &RuleComparison) -> RuleJson<'a> {
    let extreme =
        |one: &Option<Example>| one.as_ref().map(|one| example(comparison, rule.pair, one));
    RuleJson {
        rule: comparison.name(rule.pair),
        identical: rule.is_same(),
        situations: rule.situations.as_ref().map(BigUint::to_string),
        changed: summary(comparison, Some(rule.pair), &rule.changed),
        largest_gain: extreme(&rule.largest_gain),
        largest_loss: extreme(&rule.largest_loss),
        now_legal: summary(comparison, None, &rule.legality.now_legal),
        now_illegal: summary(comparison, None, &rule.legality.now_illegal),
    }
}

fn cause<'a>(comparison: &'a Comparison, cause: &Cause) -> CauseJson<'a> {
    let effect = |effect: &Effect| EffectJson {
        rule: comparison.name(effect.pair),
        summary: comparison.effect_sentence(&cause.edit, effect),
        example: example(comparison, effect.pair, &effect.example),
        least_change: effect.range.map(|(least, _)| json_number(least)),
        greatest_change: effect.range.map(|(_, greatest)| json_number(greatest)),
    };
    CauseJson {
        edit: comparison.edit_phrase(&cause.edit),
        source: json_location(&comparison.place(&cause.edit)),
        effects: cause.effects.iter().map(effect).collect(),
    }
}

/// What only one side has.
fn left_out(comparison: &Comparison) -> Vec<String> {
    let lines = [OLD, NEW].into_iter().flat_map(|side| {
        let name = comparison.sides[side].name;
        comparison
            .only_on(side, MOST_NAMES)
            .into_iter()
            .map(move |line| format!("{line} (only in {name})"))
    });
    lines.collect()
}

impl<'a> DiffJson<'a> {
    pub fn new(comparison: &'a Comparison, coverage: Option<Coverage>) -> Self {
        let files = comparison.files.as_ref();
        DiffJson {
            edits: files.map(edits_json).unwrap_or_default(),
            changed_art_entries: files.map_or(0, |it| it.edits.art_entries),
            changed_help_texts: files.map_or(0, |it| it.edits.help_texts),
            changed_translations: files.map_or(0, |it| it.translations),
            changed_scripts: files.map_or(&[], |it| &it.scripts),
            old: comparison.sides[OLD].name,
            new: comparison.sides[NEW].name,
            identical: comparison.is_identical(),
            tiles_compared: comparison.has_rules(),
            situations: comparison.situations.to_string(),
            changes: comparison.causes.iter().flatten().map(|one| cause(comparison, one)).collect(),
            rules: comparison.rules.iter().map(|one| rule(comparison, one)).collect(),
            now_legal: summary(comparison, None, &comparison.legality.now_legal),
            now_illegal: summary(comparison, None, &comparison.legality.now_illegal),
            changed_cells: comparison.idle_cell_phrases(),
            changed_defaults: comparison.changed_defaults(),
            changed_inputs: comparison.changed_inputs(),
            changed_types: comparison.changed_types(),
            removed_rules: comparison.removed(false),
            removed_actions: comparison.removed(true),
            left_out: left_out(comparison),
            faults: comparison.faults(),
            not_proved: comparison.unproved_names(),
            not_read: coverage
                .filter(|_| !comparison.has_all_files())
                .map(|coverage| coverage.not_read),
        }
    }
}

/// A row for each group and each remark, under its name in the JSON.
pub fn flat(comparison: &Comparison) -> Table {
    let mut table = Table::new(HEADER);
    let mut add = |kind: &str, pair: Option<[DefId; 2]>, summary: &Summary| {
        let rule = pair.map_or("", |pair| comparison.name(pair));
        let row = |text: String, count: String, size: String| {
            vec![kind.to_owned(), rule.to_owned(), text, count, size]
        };
        for group in &summary.groups {
            let sentence = group_sentence(comparison, pair, group, usize::MAX);
            table.rows.push(row(sentence, group.count.to_string(), group.size.to_string()));
        }
        if summary.count.is_none() {
            table.rows.push(row("too many ways to count".to_owned(), String::new(), String::new()));
        } else if summary.ungrouped != BigUint::ZERO {
            table.rows.push(row(
                "smaller groups".to_owned(),
                summary.ungrouped.to_string(),
                String::new(),
            ));
        }
    };
    comparison.rules.iter().for_each(|rule| add("changed", Some(rule.pair), &rule.changed));
    let by_rule = comparison.rules.iter().map(|rule| (Some(rule.pair), &rule.legality));
    for (pair, legality) in by_rule.chain([(None, &comparison.legality)]) {
        add("now_legal", pair, &legality.now_legal);
        add("now_illegal", pair, &legality.now_illegal);
    }
    let remarks = [
        ("edits", comparison.files.as_ref().map(flat_rows).unwrap_or_default()),
        ("changed_cells", comparison.idle_cell_phrases()),
        ("changed_defaults", comparison.changed_defaults()),
        ("changed_inputs", comparison.changed_inputs()),
        ("changed_types", comparison.changed_types()),
        ("removed_rules", comparison.removed(false)),
        ("removed_actions", comparison.removed(true)),
        ("left_out", left_out(comparison)),
        ("faults", comparison.faults()),
        ("not_proved", comparison.unproved_names()),
    ];
    for (kind, texts) in remarks {
        table
            .rows
            .extend(texts.iter().map(|text| [kind, "", text, "", ""].map(str::to_owned).to_vec()));
    }
    table
}

//! The result of `verify`.

use indexmap::IndexSet;
use serde::{Serialize, Serializer};

use super::eval::{Detail, TraceJson, brief, json_trace};
use super::findings::{self, DiagnosticJson};
use super::{Data, Datum, Document, Table, json_settings, json_value};
use crate::analysis::explain::explain;
use crate::analysis::verify::{Fact, Sample, causes, shared_settings};
use crate::diagnostic::{Code, Diagnostic, counted, short_list};
use crate::load::Loaded;
use crate::model::{DefId, Program, Scalar, Type};
use crate::sheet::Complaint;
use crate::sheet::observations::{Observation, Observations};

/// Up to this many mismatches are each shown; past it, one from each group.
const FEW: usize = 5;

/// A sheet may differ in every row, so each mismatch is worded only while it is being written.
pub struct Verified<'a> {
    loaded: &'a Loaded,
    observations: &'a Observations,
    contradictions: Vec<Diagnostic>,
    differing: Vec<&'a Observation>,
    groups: Vec<Group<'a>>,
    rule_count: usize,
    is_full: bool,
}

#[derive(Serialize)]
struct VerifyJson<'a> {
    ruleset: String,
    ok: bool,
    observations: usize,
    differing: usize,
    blank: usize,
    bad_rows: usize,
    groups: Vec<GroupJson<'a>>,
    #[serde(serialize_with = "each_mismatch")]
    mismatches: &'a Verified<'a>,
    diagnostics: Vec<DiagnosticJson<'a>>,
}

fn each_mismatch<S: Serializer>(verified: &&Verified, serializer: S) -> Result<S::Ok, S::Error> {
    let Verified { loaded, differing, .. } = verified;
    serializer.collect_seq(differing.iter().map(|seen| mismatch_json(loaded, seen)))
}

#[derive(Serialize)]
struct GroupJson<'a> {
    rule: &'a str,
    conditions: &'a [String],
    rows: Vec<usize>,
}

#[derive(Serialize)]
struct MismatchJson<'a> {
    row: usize,
    column: usize,
    rule: &'a str,
    settings: Data,
    observed: Datum,
    computed: Datum,
    explanation: Vec<TraceJson>,
}

/// Mismatches of one rule that have something in common.
struct Group<'a> {
    rule: DefId,
    conditions: Vec<String>,
    members: Vec<&'a Observation>,
    is_every_row: bool,
}

/// Points at an observation's cell, with the stages behind the ruleset's value.
fn mismatch(loaded: &Loaded, observations: &Observations, seen: &Observation) -> Diagnostic {
    let (program, rule) = (&loaded.program, &loaded.program[seen.rule]);
    let [observed, computed] =
        [seen.observed, seen.computed].map(|value| program.show(rule.ty, value));
    let complaint = Complaint {
        message: format!(
            "`{}` was observed as {observed}, but {} gives {computed}",
            rule.name,
            loaded.name()
        ),
        help: String::new(),
    };
    let mut diagnostic = observations.pointer.diagnostic(
        Code::Mismatch,
        &seen.row,
        seen.column..seen.column + 1,
        complaint,
    );
    diagnostic.label = program.phrase(&seen.situation, &rule.reads);
    let traces = explain(program, loaded.sources(), seen.rule, &seen.situation);
    if rule.rule().is_some() {
        diagnostic.notes.extend(traces.first().map(brief));
    }
    diagnostic
}

impl<'a> Verified<'a> {
    pub fn new(loaded: &'a Loaded, observations: &'a Observations, is_full: bool) -> Self {
        let program = &loaded.program;
        let rules: IndexSet<DefId> = observations.all.iter().map(|seen| seen.rule).collect();
        Verified {
            loaded,
            observations,
            contradictions: observations.contradictions(program),
            differing: observations.all.iter().filter(|seen| seen.differs()).collect(),
            groups: rules.iter().flat_map(|rule| groups(program, *rule, observations)).collect(),
            rule_count: rules.len(),
            is_full,
        }
    }

    pub fn agrees(&self) -> bool {
        self.differing.is_empty()
            && self.observations.bad_rows == 0
            && self.contradictions.is_empty()
    }

    fn shows_all(&self) -> bool {
        self.is_full || self.differing.len() <= FEW
    }

    /// What is wrong with the sheet itself.
    fn mistakes(&self) -> impl Iterator<Item = &Diagnostic> {
        self.observations.mistakes.iter().chain(&self.contradictions)
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let most = if self.shows_all() { usize::MAX } else { 1 };
        let shown = self.groups.iter().flat_map(move |group| group.members.iter().take(most));
        let mismatches = shown.map(|seen| mismatch(self.loaded, self.observations, seen));
        self.mistakes().cloned().chain(mismatches)
    }

    pub fn document(&self) -> Document {
        let Verified { loaded, observations, rule_count, is_full, .. } = *self;
        let name = loaded.name();
        let total =
            counted(observations.all.len(), if rule_count > 1 { "observation" } else { "row" });
        let mut document = Document::default();
        match (self.differing.len(), observations.all.len()) {
            (0, 0) => document.text("No row could be checked."),
            (0, 1) => document.text(format!("{name} agrees with {total}.")),
            (0, _) => document.text(format!("{name} agrees with all {total}.")),
            (count, _) => {
                let differ = if count == 1 { "differs" } else { "differ" };
                let lines = self
                    .groups
                    .iter()
                    .map(|group| group.line(&loaded.program, rule_count, is_full));
                document.list(format!("{count} of {total} {differ} from {name}:"), lines);
            }
        }
        let remarks = remarks(observations, self.contradictions.len(), self.shows_all());
        if !remarks.is_empty() {
            document.text(remarks.join("\n"));
        }
        document
    }

    pub fn json(&self) -> impl Serialize {
        let Verified { loaded, observations, .. } = *self;
        VerifyJson {
            ruleset: loaded.name(),
            ok: self.agrees(),
            observations: observations.all.len(),
            differing: self.differing.len(),
            blank: observations.blanks,
            bad_rows: observations.bad_rows,
            groups: self.groups.iter().map(|group| group.json(&loaded.program)).collect(),
            mismatches: self,
            diagnostics: self.mistakes().map(findings::json).collect(),
        }
    }

    pub fn csv(&self) -> String {
        flat(&self.loaded.program, &self.differing).csv()
    }
}

fn groups<'a>(program: &Program, rule: DefId, observations: &'a Observations) -> Vec<Group<'a>> {
    let own: Vec<&Observation> = observations.all.iter().filter(|seen| seen.rule == rule).collect();
    let samples: Vec<Sample> = own
        .iter()
        .map(|seen| Sample { situation: &seen.situation, differs: seen.differs() })
        .collect();
    let mut groups = Vec::new();
    for cause in causes(program, rule, &samples) {
        let members: Vec<&Observation> = cause.members.iter().map(|index| own[*index]).collect();
        let situations: Vec<_> = members.iter().map(|seen| &seen.situation).collect();
        let settings = shared_settings(program, rule, &situations);
        let mut conditions = settings.clone();
        for choice in &cause.facts {
            // A stage that is named after a shared setting tells nothing more than the setting.
            if !matches!(&choice[..], [Fact::Holds(name) | Fact::Applies(name)] if settings.contains(name))
            {
                conditions.push(choice.iter().map(worded).collect::<Vec<_>>().join(" or "));
            }
        }
        groups.push(Group { rule, conditions, is_every_row: members.len() == own.len(), members });
    }
    groups
}

fn worded(fact: &Fact) -> String {
    match fact {
        Fact::Holds(condition) => condition.clone(),
        Fact::Applies(stage) => format!("stage {stage} applies"),
    }
}

impl Group<'_> {
    fn rows(&self) -> Vec<usize> {
        self.members.iter().map(|seen| seen.row.line()).collect()
    }

    fn line(&self, program: &Program, rule_count: usize, is_full: bool) -> String {
        let rule = &program[self.rule];
        let shared = if !self.conditions.is_empty() {
            self.conditions.join(", ")
        } else if self.is_every_row {
            "every row".to_owned()
        } else {
            "nothing simple in common".to_owned()
        };
        let of_rule = if rule_count > 1 { format!(" of {}", rule.name) } else { String::new() };
        let gap = if rule.ty == Type::Number { self.gap() } else { String::new() };
        let rows = self.rows();
        format!(
            "{}{of_rule}: {shared} ({gap}row{} {})",
            counted(rows.len(), "row"),
            if rows.len() == 1 { "" } else { "s" },
            short_list(&rows, if is_full { rows.len() } else { 3 }, "and")
        )
    }

    /// How far the observed numbers are from the ruleset's.
    fn gap(&self) -> String {
        let gaps = self.members.iter().map(|seen| seen.observed.minus(seen.computed));
        match gaps.clone().min_by(Scalar::compare).zip(gaps.max_by(Scalar::compare)) {
            Some((least, most)) if least == most => format!("observed {}; ", least.signed()),
            Some((least, most)) => format!("observed {} to {}; ", least.signed(), most.signed()),
            None => String::new(),
        }
    }

    fn json<'a>(&'a self, program: &'a Program) -> GroupJson<'a> {
        let rule = &program[self.rule].name.text;
        GroupJson { rule, conditions: &self.conditions, rows: self.rows() }
    }
}

fn remarks(observations: &Observations, contradictions: usize, shows_all: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    if observations.blanks > 0 {
        remarks.push(format!("Skipped {}.", counted(observations.blanks, "blank observation")));
    }
    if observations.bad_rows > 0 {
        remarks.push(format!("{} could not be used.", counted(observations.bad_rows, "row")));
    }
    if contradictions > 0 {
        remarks.push(format!("Found {} between rows.", counted(contradictions, "contradiction")));
    }
    if !shows_all {
        remarks.push(
            "One mismatch of each group is shown in full; add --all for every one.".to_owned(),
        );
    }
    remarks
}

fn flat(program: &Program, differing: &[&Observation]) -> Table {
    let mut flat = Table::new(["row", "rule", "settings", "observed", "computed"]);
    for seen in differing {
        let rule = &program[seen.rule];
        flat.rows.push(vec![
            seen.row.line().to_string(),
            rule.name.text.clone(),
            program.describe(&seen.situation, &rule.reads).join(" "),
            program.show(rule.ty, seen.observed),
            program.show(rule.ty, seen.computed),
        ]);
    }
    flat
}

fn mismatch_json<'a>(loaded: &'a Loaded, seen: &Observation) -> MismatchJson<'a> {
    let (program, rule) = (&loaded.program, &loaded.program[seen.rule]);
    let traces = explain(program, loaded.sources(), seen.rule, &seen.situation);
    MismatchJson {
        row: seen.row.line(),
        column: seen.column + 1,
        rule: &rule.name.text,
        settings: json_settings(program, &seen.situation, rule.reads.iter().copied()),
        observed: json_value(program, rule.ty, seen.observed),
        computed: json_value(program, rule.ty, seen.computed),
        explanation: traces.iter().map(|trace| json_trace(loaded, trace, Detail::Stages)).collect(),
    }
}

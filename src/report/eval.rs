//! The result of `eval`, and its explanation.

use serde::Serialize;

use super::{
    Data, Datum, Document, Place, Report, Table, json_location, json_number, json_settings,
    json_value, to_json,
};
use crate::analysis::explain::{Line, Outcome, RuleTrace, explain};
use crate::analysis::fault_reason;
use crate::diagnostic::{Location, printable};
use crate::load::Loaded;
use crate::model::{DefId, InputId, Scalar, Situation};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Value,
    Stages,
    /// Also the stages that did not apply, with the reason.
    AllStages,
}

#[derive(Serialize)]
struct EvalJson<'a> {
    ruleset: String,
    rule: &'a str,
    results: Vec<ResultJson>,
}

#[derive(Serialize)]
struct ResultJson {
    settings: Data,
    value: Datum,
    /// Why there is no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<TraceJson>>,
}

#[derive(Serialize)]
pub struct TraceJson {
    rule: String,
    value: Datum,
    stages: Vec<StageJson>,
    reads: Data,
}

#[derive(Serialize)]
struct StageJson {
    /// A bound has no name.
    stage: Option<String>,
    layer: String,
    source: Place,
    applied: bool,
    #[serde(flatten)]
    outcome: OutcomeJson,
}

#[derive(Serialize)]
#[serde(untagged)]
enum OutcomeJson {
    Applied { operation: String, value: Datum },
    Skipped { reason: String },
}

/// `by` is the input that tells the results apart, if there are several.
pub fn report(
    loaded: &Loaded,
    rule: DefId,
    by: Option<InputId>,
    results: &[(Situation, Scalar)],
    detail: Detail,
) -> Report {
    let program = &loaded.program;
    let definition = &program[rule];
    let mut document = Document::default();
    let mut flat =
        Table::new(by.map(|input| &program[input].name).into_iter().chain([&definition.name]));
    let mut entries = Vec::new();
    for (situation, value) in results {
        let row: Vec<String> = by
            .map(|input| program.show_in(situation, input))
            .into_iter()
            .chain([program.show(definition.ty, *value)])
            .collect();
        let mut entry = ResultJson {
            settings: json_settings(program, situation, definition.reads.iter().copied().chain(by)),
            value: json_value(program, definition.ty, *value),
            reason: None,
            explanation: None,
        };
        if let Some(fault) = value.fault() {
            entry.reason = Some(fault_reason(program, fault));
        } else if detail != Detail::Value {
            let traces = explain(program, loaded.sources(), rule, situation);
            document.text(row.join(": "));
            write_traces(&mut document, loaded, &traces, detail);
            entry.explanation =
                Some(traces.iter().map(|trace| json_trace(loaded, trace, detail)).collect());
        }
        flat.rows.push(row);
        entries.push(entry);
    }
    match (detail, by) {
        (Detail::Value, None) => document.text(flat.rows.concat().concat()),
        (Detail::Value, Some(_)) => document.table(flat.clone()),
        _ => {}
    }
    let json = EvalJson { ruleset: loaded.name(), rule: &definition.name.text, results: entries };
    Report { document, flat: Some(flat), json: to_json(&json) }
}

/// The place to show for a line. In a game's own files, a table's figure is more use than its stage.
fn place(loaded: &Loaded, line: &Line) -> Span {
    let is_imported = loaded.sources().origin(line.span) != line.span;
    if is_imported { line.cell.unwrap_or(line.span) } else { line.span }
}

fn layer_name(loaded: &Loaded, span: Span) -> &str {
    &loaded.stack.layers[loaded.stack.author_of(span)].name
}

fn is_shown(line: &&Line, detail: Detail) -> bool {
    detail == Detail::AllStages || matches!(line.outcome, Outcome::Applied { .. })
}

fn write_traces(document: &mut Document, loaded: &Loaded, traces: &[RuleTrace], detail: Detail) {
    let (program, sources) = (&loaded.program, loaded.sources());
    let has_layers = loaded.stack.layers.len() > 1;
    for (index, trace) in traces.iter().enumerate() {
        let definition = &program[trace.rule];
        let mut table = Table::new(
            ["stage", "operation", "value"]
                .into_iter()
                .chain(has_layers.then_some("layer"))
                .chain(["source", ""]),
        );
        for line in trace.lines.iter().filter(|line| is_shown(line, detail)) {
            let mut remark = if sources.origin(line.span) == line.span {
                printable(&sources.phrase(line.span), 70)
            } else {
                String::new()
            };
            if let Some(cell) = line
                .cell
                .filter(|cell| loaded.stack.layer_of(*cell) != loaded.stack.layer_of(line.span))
            {
                remark += &format!(" (cell at {})", Location::of(cell, sources));
            }
            let (operation, value, remark) = match &line.outcome {
                Outcome::Applied { operation, after, .. } => {
                    (operation.clone(), after.to_string(), remark)
                }
                Outcome::Skipped { reason } => {
                    ("skipped".to_owned(), String::new(), reason.clone())
                }
            };
            let name = if line.is_bound { "(bound)" } else { &line.name };
            let layer = has_layers.then(|| layer_name(loaded, line.span).to_owned());
            table.rows.push(
                [name.to_owned(), operation, value]
                    .into_iter()
                    .chain(layer)
                    .chain([Location::of(place(loaded, line), sources).to_string(), remark])
                    .collect(),
            );
        }
        if definition.rule().is_none() {
            document.text(format!(
                "{} is defined at {}",
                definition.name,
                Location::of(definition.name.span, sources)
            ));
        } else if !table.rows.is_empty() {
            if index > 0 {
                document.heading(format!("{} is {}:", definition.name, trace.value));
            }
            document.table(table);
        }
        let lets = trace.reads.iter().filter(|(read, _)| program[*read].rule().is_none());
        let lets: Vec<String> = lets
            .map(|(read, value)| {
                format!("{} = {}", program[*read].name, program.show(program[*read].ty, *value))
            })
            .collect();
        if !lets.is_empty()
            && (index == 0 || trace.lines.iter().any(|line| is_shown(&line, detail)))
        {
            document.text(format!("where {}", lets.join(", ")));
        }
    }
}

pub fn json_trace(loaded: &Loaded, trace: &RuleTrace, detail: Detail) -> TraceJson {
    let program = &loaded.program;
    let stage = |line: &Line| StageJson {
        stage: (!line.is_bound).then(|| line.name.clone()),
        layer: layer_name(loaded, line.span).to_owned(),
        source: json_location(&Location::of(place(loaded, line), loaded.sources())),
        applied: matches!(line.outcome, Outcome::Applied { .. }),
        outcome: match &line.outcome {
            Outcome::Applied { operation, after, .. } => {
                OutcomeJson::Applied { operation: operation.clone(), value: json_number(*after) }
            }
            Outcome::Skipped { reason } => OutcomeJson::Skipped { reason: reason.clone() },
        },
    };
    let reads = trace.reads.iter().map(|(read, value)| {
        (program[*read].name.text.clone(), json_value(program, program[*read].ty, *value))
    });
    TraceJson {
        rule: program[trace.rule].name.text.clone(),
        value: json_value(program, program[trace.rule].ty, trace.value),
        stages: trace.lines.iter().filter(|line| is_shown(line, detail)).map(stage).collect(),
        reads: reads.collect(),
    }
}

/// The stages that changed the value, on one line: `soil +3 = 3, expert x2 = 6`.
pub fn brief(trace: &RuleTrace) -> String {
    let changes = trace.lines.iter().filter_map(|line| match &line.outcome {
        Outcome::Applied { operation, before, after } if before != after => {
            Some(format!("{} {operation} = {after}", line.name))
        }
        _ => None,
    });
    let changes: Vec<String> = changes.collect();
    if changes.is_empty() { "no stage changes the value".to_owned() } else { changes.join(", ") }
}

//! The result of `plan`, and its flowchart.

use serde_json::{Value, json};

use super::{Document, Report, Table, json_number, json_settings};
use crate::analysis::flowchart::{Edge, Flowchart};
use crate::analysis::plan::{Plan, State};
use crate::diagnostic::counted;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputValue, Program, Scalar};

/// The states that fit on one screen.
const SCREEN_STATES: usize = 15;

pub fn report(loaded: &Loaded, rule: DefId, plan: &Plan, is_full: bool) -> Report {
    let program = &loaded.program;
    let per = program.layout_input(rule);
    let name = |good: &Option<InputValue>| {
        per.zip(good.as_ref()).map_or_else(
            || program[rule].name.text.clone(),
            |(per, good)| program.show_input(per, good),
        )
    };
    let changed = |state: &State| {
        program
            .input_ids()
            .filter(|input| {
                state.situation.get(program, *input) != plan.start.situation.get(program, *input)
            })
            .collect::<Vec<InputId>>()
    };
    let actions = |state: &State| {
        state
            .actions
            .iter()
            .map(|action| program.actions[*action].name.text.as_str())
            .collect::<Vec<_>>()
    };
    let all = || std::iter::once(&plan.start).chain(&plan.states);
    let goods: Vec<usize> = (0..plan.goods.len())
        .filter(|good| {
            plan.goods.len() == 1 || all().any(|state| state.values[*good] != Scalar::ZERO)
        })
        .collect();

    let header = ["work", "turns", "gain"]
        .map(str::to_owned)
        .into_iter()
        .chain(goods.iter().map(|good| name(&plan.goods[*good])))
        .chain(["leaves".to_owned()]);
    let mut flat = Table::new(header);
    for state in all() {
        let work = if state.actions.is_empty() {
            "(as it is)".to_owned()
        } else {
            actions(state).join(", ")
        };
        let leaves: Vec<String> = changed(state)
            .into_iter()
            .map(|input| program.spell(input, &state.situation.get(program, input)))
            .collect();
        let start = [
            work,
            state.turns.map_or("?".to_owned(), |turns| turns.to_string()),
            state.gain.signed(),
        ];
        flat.rows.push(
            start
                .into_iter()
                .chain(goods.iter().map(|good| state.values[*good].to_string()))
                .chain([leaves.join(" ")])
                .collect(),
        );
    }
    let mut document = Document::default();
    let shown = if is_full { flat.rows.len() } else { flat.rows.len().min(SCREEN_STATES + 1) };
    document.table(Table { header: flat.header.clone(), rows: flat.rows[..shown].to_vec() });
    let remarks = [
        (plan.states.is_empty(), "No work can be done here.".to_owned()),
        (
            plan.goods.len() > 1 && !plan.states.is_empty(),
            format!(
                "The gain is summed over the columns; set `{}` to rank by one.",
                per.map_or("", |per| &program[per].name.text)
            ),
        ),
        (
            plan.states.iter().any(|state| state.turns.is_none()),
            "`?`: the ruleset gives no time for this work.".to_owned(),
        ),
        (
            shown < flat.rows.len(),
            format!(
                "{} not shown: add --all to see them.",
                counted(flat.rows.len() - shown, "more state")
            ),
        ),
        (
            plan.is_cut_short,
            "The search stopped at its limit, so slower states may be missing.".to_owned(),
        ),
    ];
    let remarks: Vec<String> =
        remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark).collect();
    if !remarks.is_empty() {
        document.text(remarks.join("\n"));
    }
    let mut by_reason: indexmap::IndexMap<&str, Vec<&str>> = indexmap::IndexMap::new();
    plan.unavailable.iter().for_each(|(action, reason)| {
        by_reason.entry(reason).or_default().push(&program.actions[*action].name.text)
    });
    document.list(
        "Not possible at the start:",
        by_reason.iter().map(|(reason, actions)| format!("{}: {reason}", actions.join(", "))),
    );

    let state = |state: &State| {
        json!({
            "actions": actions(state),
            "turns": state.turns.map(json_number),
            "gain": json_number(state.gain),
            "values": plan.goods.iter().zip(&state.values).map(|(good, value)| (name(good), json_number(*value))).collect::<Value>(),
            "settings": json_settings(program, &state.situation, changed(state)),
        })
    };
    let json = json!({
        "ruleset": loaded.name(),
        "rule": program[rule].name.text,
        "start": state(&plan.start),
        "states": plan.states.iter().map(state).collect::<Value>(),
        "complete": !plan.is_cut_short,
        "unavailable": plan.unavailable.iter().map(|(action, reason)| json!({
            "action": program.actions[*action].name.text,
            "reason": reason,
        })).collect::<Value>(),
    });
    Report { document, flat: Some(flat), json }
}

pub fn node_name(program: &Program, chart: &Flowchart, member: i32) -> String {
    program.show_input(chart.input, &InputValue::One(member))
}

pub fn edge_label(program: &Program, edge: &Edge) -> String {
    format!(
        "{}{}",
        program.actions[edge.action].name,
        edge.turns.map_or(String::new(), |turns| format!(", {}", counted(turns, "turn")))
    )
}

pub fn mermaid(program: &Program, chart: &Flowchart) -> String {
    let safe = |text: String| {
        text.chars()
            .map(|c| {
                if c.is_alphanumeric() || " _,/".contains(c) {
                    c.to_string()
                } else {
                    format!("#{};", u32::from(c))
                }
            })
            .collect::<String>()
    };
    let node = |member: i32| format!("n{member}[\"{}\"]", safe(node_name(program, chart, member)));
    let edges = chart.edges.iter().map(|edge| {
        format!(
            "  {} -->|\"{}\"| {}\n",
            node(edge.from),
            safe(edge_label(program, edge)),
            node(edge.to)
        )
    });
    format!("flowchart LR\n{}", edges.collect::<String>())
}

pub fn dot(program: &Program, chart: &Flowchart) -> String {
    let quoted = |text: String| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let node = |member: i32| quoted(node_name(program, chart, member));
    let edges = chart.edges.iter().map(|edge| {
        format!(
            "  {} -> {} [label={}];\n",
            node(edge.from),
            node(edge.to),
            quoted(edge_label(program, edge))
        )
    });
    format!("digraph changes {{\n  rankdir=LR;\n{}}}\n", edges.collect::<String>())
}

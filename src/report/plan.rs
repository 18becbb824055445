//! The result of `plan`, and its flowchart.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Data, Datum, Document, Report, Table, json_number, json_settings, to_json};
use crate::analysis::flowchart::{Edge, Flowchart};
use crate::analysis::plan::{Plan, State};
use crate::diagnostic::counted;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputValue, Program, Scalar};

/// The states that fit on one screen.
const SCREEN_STATES: usize = 15;

#[derive(Serialize)]
struct PlanJson<'a> {
    ruleset: String,
    rule: &'a str,
    start: StateJson<'a>,
    states: Vec<StateJson<'a>>,
    complete: bool,
    unavailable: Vec<UnavailableJson<'a>>,
}

#[derive(Serialize)]
struct StateJson<'a> {
    actions: Vec<&'a str>,
    turns: Option<Datum>,
    gain: Datum,
    values: Data,
    settings: Data,
}

#[derive(Serialize)]
struct UnavailableJson<'a> {
    action: &'a str,
    reason: &'a str,
}

pub fn report(loaded: &Loaded, rule: DefId, plan: &Plan, is_full: bool) -> Report {
    let writer = Writer { program: &loaded.program, rule, plan };
    let flat = writer.table();
    let mut document = Document::default();
    let shown = if is_full { flat.rows.len() } else { flat.rows.len().min(SCREEN_STATES + 1) };
    document.table(Table { header: flat.header.clone(), rows: flat.rows[..shown].to_vec() });
    let remarks = writer.remarks(flat.rows.len() - shown);
    if !remarks.is_empty() {
        document.text(remarks.join("\n"));
    }
    let mut by_reason: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for (action, reason) in &plan.unavailable {
        by_reason.entry(reason).or_default().push(writer.action(*action));
    }
    document.list(
        "Not possible at the start:",
        by_reason.iter().map(|(reason, actions)| format!("{}: {reason}", actions.join(", "))),
    );

    let unavailable = plan.unavailable.iter();
    let json = PlanJson {
        ruleset: loaded.name(),
        rule: &loaded.program[rule].name.text,
        start: writer.json(&plan.start),
        states: plan.states.iter().map(|state| writer.json(state)).collect(),
        complete: !plan.is_cut_short,
        unavailable: unavailable
            .map(|(action, reason)| UnavailableJson { action: writer.action(*action), reason })
            .collect(),
    };
    Report { document, flat: Some(flat), json: to_json(&json) }
}

struct Writer<'a> {
    program: &'a Program,
    rule: DefId,
    plan: &'a Plan,
}

impl<'a> Writer<'a> {
    fn good(&self, good: &Option<InputValue>) -> String {
        match self.program.layout_input(self.rule).zip(good.as_ref()) {
            Some((per, good)) => self.program.show_input(per, good),
            None => self.program[self.rule].name.text.clone(),
        }
    }

    fn action(&self, action: usize) -> &'a str {
        &self.program.actions[action].name.text
    }

    fn actions(&self, state: &State) -> Vec<&'a str> {
        state.actions.iter().map(|action| self.action(*action)).collect()
    }

    fn changed_inputs(&self, state: &State) -> Vec<InputId> {
        let Writer { program, plan, .. } = *self;
        let differs = |input: &InputId| {
            state.situation.get(program, *input) != plan.start.situation.get(program, *input)
        };
        program.input_ids().filter(differs).collect()
    }

    /// A row for each state, and a column for each good that some state yields.
    fn table(&self) -> Table {
        let Writer { program, plan, .. } = *self;
        let states = || std::iter::once(&plan.start).chain(&plan.states);
        let is_shown = |good: &usize| {
            plan.goods.len() == 1 || states().any(|state| state.values[*good] != Scalar::ZERO)
        };
        let goods: Vec<usize> = (0..plan.goods.len()).filter(is_shown).collect();

        let mut table = Table::new(["work", "turns", "gain"]);
        table.header.extend(goods.iter().map(|good| self.good(&plan.goods[*good])));
        table.header.push("leaves".to_owned());
        for state in states() {
            let work = if state.actions.is_empty() {
                "(as it is)".to_owned()
            } else {
                self.actions(state).join(", ")
            };
            let turns = state.turns.map_or("?".to_owned(), |turns| turns.to_string());
            let spell = |input| program.spell(input, &state.situation.get(program, input));
            let leaves: Vec<String> = self.changed_inputs(state).into_iter().map(spell).collect();
            let mut row = vec![work, turns, state.gain.signed()];
            row.extend(goods.iter().map(|good| state.values[*good].to_string()));
            row.push(leaves.join(" "));
            table.rows.push(row);
        }
        table
    }

    fn remarks(&self, hidden_states: usize) -> Vec<String> {
        let Writer { program, rule, plan } = *self;
        let mut remarks = Vec::new();
        if plan.states.is_empty() {
            remarks.push("No work can be done here.".to_owned());
        } else if plan.goods.len() > 1 {
            let per = program.layout_input(rule).map_or("", |per| &program[per].name.text);
            remarks
                .push(format!("The gain is summed over the columns; set `{per}` to rank by one."));
        }
        if plan.states.iter().any(|state| state.turns.is_none()) {
            remarks.push("`?`: the ruleset gives no time for this work.".to_owned());
        }
        if hidden_states > 0 {
            let hidden = counted(hidden_states, "more state");
            remarks.push(format!("{hidden} not shown: add --all to see them."));
        }
        if plan.is_cut_short {
            remarks.push(
                "The search stopped at its limit, so slower states may be missing.".to_owned(),
            );
        }
        remarks
    }

    fn json(&self, state: &State) -> StateJson<'a> {
        let values = self.plan.goods.iter().zip(&state.values);
        StateJson {
            actions: self.actions(state),
            turns: state.turns.map(json_number),
            gain: json_number(state.gain),
            values: values.map(|(good, value)| (self.good(good), json_number(*value))).collect(),
            settings: json_settings(self.program, &state.situation, self.changed_inputs(state)),
        }
    }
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

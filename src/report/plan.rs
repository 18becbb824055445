//! The result of `plan`, and its flowchart.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::{Data, Datum, Document, Table, json_number, json_settings};
use crate::analysis::chart::Setting;
use crate::analysis::flowchart::{Edge, Flowchart};
use crate::analysis::plan::{Plan, State};
use crate::diagnostic::counted;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputValue, Program, Scalar, Situation};

/// The states that fit on one screen.
const SCREEN_STATES: usize = 15;

#[derive(Serialize)]
struct PlanJson<'a> {
    ruleset: String,
    rule: &'a str,
    start: StateJson<'a>,
    #[serde(serialize_with = "each_state")]
    states: &'a Writer<'a>,
    complete: bool,
    goods_add_up: bool,
    unavailable: Vec<UnavailableJson<'a>>,
    note: Option<&'a str>,
}

fn each_state<S: Serializer>(writer: &&Writer, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(writer.plan.states.iter().map(|state| writer.state_json(state)))
}

#[derive(Serialize)]
struct StateJson<'a> {
    actions: Vec<&'a str>,
    turns: Option<Datum>,
    gain: Datum,
    values: Data,
    settings: Data,
    needs: Vec<String>,
}

#[derive(Serialize)]
struct UnavailableJson<'a> {
    action: &'a str,
    reason: &'a str,
}

/// A plan can be very long, so only the format that is asked for is made.
pub struct Writer<'a> {
    loaded: &'a Loaded,
    program: &'a Program,
    rule: DefId,
    plan: &'a Plan,
}

impl<'a> Writer<'a> {
    pub fn new(loaded: &'a Loaded, rule: DefId, plan: &'a Plan) -> Self {
        Writer { loaded, program: &loaded.program, rule, plan }
    }

    pub fn document(&self, is_full: bool) -> Document {
        let all = self.plan.states.len();
        let shown = if is_full { all } else { all.min(SCREEN_STATES) };
        let mut document = Document::default();
        document.table(self.table(shown));
        let remarks = self.remarks(all - shown);
        if !remarks.is_empty() {
            document.text(remarks.join("\n"));
        }
        let mut by_reason: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for (action, reason) in &self.plan.unavailable {
            by_reason.entry(reason).or_default().push(self.action(*action));
        }
        document.list(
            "Not possible at the start:",
            by_reason.iter().map(|(reason, actions)| format!("{}: {reason}", actions.join(", "))),
        );
        document
    }

    #[cfg(feature = "cli")]
    pub fn csv(&self) -> String {
        self.table(self.plan.states.len()).csv()
    }

    pub fn json(&self) -> impl Serialize {
        let unavailable = self.plan.unavailable.iter();
        PlanJson {
            ruleset: self.loaded.name(),
            rule: &self.program[self.rule].name.text,
            start: self.state_json(&self.plan.start),
            states: self,
            complete: !self.plan.is_cut_short,
            goods_add_up: self.plan.goods_add_up,
            unavailable: unavailable
                .map(|(action, reason)| UnavailableJson { action: self.action(*action), reason })
                .collect(),
            note: self.loaded.manifest.work_note.as_deref(),
        }
    }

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
        state.work.actions().into_iter().map(|action| self.action(action)).collect()
    }

    fn needs(&self, state: &State) -> Vec<String> {
        let word = |need: &Setting| match self.program.set_member(need.slot) {
            Some(member) => member.to_owned(),
            None => self.program.spell(self.program[need.slot].input, &InputValue::One(need.value)),
        };
        state.needs.iter().map(word).collect()
    }

    fn changed_inputs(&self, situation: &Situation) -> Vec<InputId> {
        let (program, start) = (self.program, self.plan.situation(&self.plan.start));
        let differs =
            |input: &InputId| situation.get(program, *input) != start.get(program, *input);
        program.input_ids().filter(differs).collect()
    }

    /// Rows for the start and the best states, and a column for each good that some state yields.
    fn table(&self, shown: usize) -> Table {
        let Writer { program, plan, .. } = *self;
        let states = || std::iter::once(&plan.start).chain(&plan.states);
        let is_shown = |good: &usize| {
            plan.goods.len() == 1 || states().any(|state| state.values[*good] != Scalar::ZERO)
        };
        let goods: Vec<usize> = (0..plan.goods.len()).filter(is_shown).collect();

        let mut table = Table::new(["work", "turns", "gain"]);
        table.header.extend(goods.iter().map(|good| self.good(&plan.goods[*good])));
        table.header.push("leaves".to_owned());
        let has_needs = states().any(|state| !state.needs.is_empty());
        table.header.extend(has_needs.then(|| "needs".to_owned()));
        for state in states().take(shown + 1) {
            let (actions, situation) = (self.actions(state), plan.situation(state));
            let work =
                if actions.is_empty() { "(as it is)".to_owned() } else { actions.join(", ") };
            let turns = state.turns.map_or("?".to_owned(), |turns| turns.to_string());
            let spell = |input| program.spell(input, &situation.get(program, input));
            let leaves: Vec<String> =
                self.changed_inputs(&situation).into_iter().map(spell).collect();
            let mut row = vec![work, turns, state.gain.signed()];
            row.extend(goods.iter().map(|good| state.values[*good].to_string()));
            row.push(leaves.join(" "));
            row.extend(has_needs.then(|| self.needs(state).join(" ")));
            table.rows.push(row);
        }
        table
    }

    fn remarks(&self, hidden_states: usize) -> Vec<String> {
        let Writer { loaded, program, rule, plan } = *self;
        let mut remarks = Vec::new();
        if plan.states.is_empty() {
            remarks.push("No work can be done here.".to_owned());
        } else if plan.goods.len() > 1 && !plan.is_weighed {
            let per = program.layout_input(rule).map_or("", |per| &program[per].name.text);
            let gain = if plan.goods_add_up {
                "The gain is summed over the columns"
            } else {
                "Only one column is made at a time, so the gain is in the largest"
            };
            remarks.push(format!("{gain}; set `{per}` to rank by one, or give --weights."));
        }
        if plan.states.iter().any(|state| state.turns.is_none()) {
            remarks.push("`?`: the ruleset gives no time for this work.".to_owned());
        }
        remarks.extend(loaded.manifest.work_note.clone());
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

    fn state_json(&self, state: &State) -> StateJson<'a> {
        let situation = self.plan.situation(state);
        let values = self.plan.goods.iter().zip(&state.values);
        StateJson {
            actions: self.actions(state),
            turns: state.turns.map(json_number),
            gain: json_number(state.gain),
            values: values.map(|(good, value)| (self.good(good), json_number(*value))).collect(),
            settings: json_settings(self.program, &situation, self.changed_inputs(&situation)),
            needs: self.needs(state),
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

//! The stages behind one cell of the table, in words, each with its line.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::findings::Place;
use super::table::{Figure, column_title, obstacle};
use super::view::{View, column_name, row_name};
use crate::analysis::chart::Grid;
use crate::analysis::explain::{Line, Outcome, RuleTrace, explain};
use crate::analysis::{Obstacle, fault_finding};
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, Scalar, Situation};
use crate::report::words::{self, Wording, capitalised, numbers};
use crate::source::Span;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stages {
    title: String,
    figure: Figure,
    /// The line that rules the situation out, if there is no figure.
    refusal: Option<Place>,
    /// The cell's rule, and then those that it read.
    rules: Vec<Trace>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Trace {
    title: String,
    value: String,
    stages: Vec<Stage>,
    /// The lets that it read.
    terms: Vec<Term>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Stage {
    name: String,
    sentence: String,
    place: Place,
    /// The table cell that its amount came from.
    cell: Option<Place>,
    /// The mod that wrote it or its cell.
    layer: Option<String>,
    #[serde(flatten)]
    effect: Effect,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "effect", rename_all = "camelCase")]
enum Effect {
    Changes { operation: String, value: String },
    Idle { operation: String, value: String },
    Skipped { reason: String },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Term {
    title: String,
    value: String,
    place: Place,
}

/// `None` if the table no longer has the cell.
pub fn stages(loaded: &Loaded, view: &View, row: &str, column: &str) -> Option<Stages> {
    let program = &loaded.program;
    let grid = Grid::new(loaded, &view.selection(program));
    let row = grid.rows().into_iter().find(|one| row_name(program, one.subject) == row)?;
    let column = grid.columns.iter().find(|one| column_name(program, one) == column)?;
    let wording = Wording::new(loaded, &grid.outline);
    let situation = column.situation(program, &row.scene.situation);
    let value = Machine::plain(program).evaluate(column.rule, &situation);
    let subject = row.subject.map(|subject| wording.option(subject));
    let title: Vec<String> =
        subject.into_iter().chain([column_title(&grid, column, program, &wording)]).collect();
    Some(Stages::of(loaded, &wording, &title.join(", "), (column.rule, &situation), value))
}

impl Stages {
    pub fn of(
        loaded: &Loaded,
        wording: &Wording,
        title: &str,
        (id, situation): (DefId, &Situation),
        value: Scalar,
    ) -> Self {
        let program = &loaded.program;
        let traces = match value.fault() {
            Some(_) => Vec::new(),
            None => explain(program, loaded.sources(), id, situation),
        };
        let obstacle = obstacle(program, value, situation);
        let refusal = match obstacle {
            Some(Obstacle::Need(span, _)) => Some(span),
            _ => value.fault().map(|fault| fault_finding(program, fault, situation, &[]).span),
        };
        Stages {
            title: capitalised(title),
            figure: Figure::of(value, id, program, wording).hindered_by(obstacle.as_ref()),
            refusal: refusal.map(|span| Place::of(span, loaded)),
            rules: traces.iter().map(|trace| rule(loaded, wording, trace)).collect(),
        }
    }
}

fn gather(lines: Vec<words::Line>, sentences: &mut FxHashMap<Span, String>) {
    for line in lines {
        sentences.insert(line.span, line.sentence.to_string());
        gather(line.inner, sentences);
    }
}

fn rule(loaded: &Loaded, wording: &Wording, trace: &RuleTrace) -> Trace {
    let (program, mut sentences) = (&loaded.program, FxHashMap::default());
    gather(wording.lines(trace.rule), &mut sentences);
    let own = [(trace.rule, trace.value)];
    let lets = own.iter().chain(&trace.reads).filter(|(id, _)| program[*id].rule().is_none());
    let terms = lets.map(|(id, value)| Term {
        title: wording.rule(*id),
        value: wording.figure(*id, *value),
        place: Place::of(program[*id].name.span, loaded),
    });
    let stages = trace
        .lines
        .iter()
        .map(|line| stage(loaded, line, sentences.get(&line.span).cloned().unwrap_or_default()));
    Trace {
        title: capitalised(&wording.rule(trace.rule)),
        value: wording.figure(trace.rule, trace.value),
        stages: stages.collect(),
        terms: terms.collect(),
    }
}

fn stage(loaded: &Loaded, line: &Line, sentence: String) -> Stage {
    let (stack, sources) = (&loaded.stack, loaded.sources());
    // In a game's own files, a table's figure is more use than the engine's stage.
    let (place, cell) = match line.cell {
        Some(cell) if sources.origin(line.span) != line.span => (cell, None),
        cell => (line.span, cell),
    };
    let layer = line.cell.into_iter().chain([line.span]).map(|span| stack.layer_of(span)).max();
    let effect = match &line.outcome {
        Outcome::Applied { operation, before, after } => {
            let (operation, value) = (operation.clone(), numbers::number(*after));
            if before == after {
                Effect::Idle { operation, value }
            } else {
                Effect::Changes { operation, value }
            }
        }
        Outcome::Skipped { reason } => Effect::Skipped { reason: reason.clone() },
    };
    Stage {
        name: if line.is_bound { String::new() } else { line.name.clone() },
        sentence,
        place: Place::of(place, loaded),
        cell: cell.map(|cell| Place::of(cell, loaded)),
        layer: layer.filter(|layer| *layer > 0).map(|layer| stack.layers[layer].name.clone()),
        effect,
    }
}

//! Which members of an input the actions turn into which others.

use rustc_hash::FxHashSet;

use super::actions::{Done, perform};
use crate::diagram::{Diagram, Layout, Proofs, Prover, TooLarge};
use crate::error::Error;
use crate::interpreter::Machine;
use crate::model::{InputId, InputType, Program, Scalar, Situation};
use crate::sorting::Sort;

/// With more edges than this, a chart leaves out those that repeat one from its first member.
const CROWDED: usize = 100;

pub struct Flowchart {
    pub input: InputId,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    pub from: i32,
    pub to: i32,
    pub action: usize,
    /// In the situation nearest the given one that allows the change.
    pub turns: Option<Scalar>,
}

/// The first input of an enum or table type that an action sets.
fn changed_input(program: &Program) -> Option<InputId> {
    let changed = program
        .actions
        .iter()
        .flat_map(|action| &action.changes)
        .map(|(slot, _)| program[*slot].input);
    changed.filter(|input| matches!(program[*input].ty, InputType::Member { .. })).min()
}

/// Every change that some legal situation allows. `Ok(None)` if no action changes a member, and an
/// error if the diagrams pass the budget.
pub fn flowchart(program: &Program, near: &Situation) -> Result<Option<Flowchart>, Error> {
    let Some(input) = changed_input(program) else { return Ok(None) };
    let layout = Layout::of(program);
    match Proofs::new(program, &layout).prove(|provers| edges(provers.prover(), input, near)) {
        Ok(edges) => Ok(Some(Flowchart { input, edges })),
        Err(TooLarge) => Err(Error::TooLarge("the flowchart".to_owned())),
    }
}

fn edges(prover: &mut Prover, input: InputId, near: &Situation) -> Vec<Edge> {
    let program = prover.program;
    let (slot, mut machine) = (program[input].slot(), Machine::plain(program));
    let mut edges = Vec::new();
    for (index, action) in program.actions.iter().enumerate() {
        let Some((_, result)) = action.changes.iter().find(|(changed, _)| *changed == slot) else {
            continue;
        };
        let (available, results) = (prover.answer(action.available), prover.expression(*result));
        let available = prover.store().filter(available, |verdict| verdict == Scalar::ONE);
        for from in program[slot].low..=program[slot].high {
            let here = prover.where_slot_is(slot, from);
            let mut left = prover.store().and(here, available);
            while left != Diagram::NO
                && let Some(situation) = prover.nearest(left, near)
            {
                let Ok(Some(Done { after, turns })) = perform(&mut machine, action, &situation)
                else {
                    break;
                };
                let to = after.0[slot.index()];
                if to != from {
                    edges.push(Edge { from, to, action: index, turns });
                }
                let same =
                    prover.store().filter(results, |result| result == Scalar::whole(to.into()));
                left = prover.store().without(left, same);
            }
        }
    }
    edges.order_by_key(|edge| edge.from);
    if edges.len() > CROWDED {
        // Where any improvement can replace any other, one arrow for each says as much.
        let first = near.0[slot.index()];
        let from_first = edges.iter().filter(|edge| edge.from == first);
        let drawn: FxHashSet<(usize, i32)> =
            from_first.map(|edge| (edge.action, edge.to)).collect();
        edges.retain(|edge| edge.from == first || !drawn.contains(&(edge.action, edge.to)));
    }
    edges
}

impl Flowchart {
    /// Keeps the changes that can follow from one member.
    pub fn start_at(&mut self, member: i32) {
        let mut reached = vec![member];
        while let Some(edge) = self
            .edges
            .iter()
            .find(|edge| reached.contains(&edge.from) && !reached.contains(&edge.to))
        {
            reached.push(edge.to);
        }
        self.edges.retain(|edge| reached.contains(&edge.from));
    }
}

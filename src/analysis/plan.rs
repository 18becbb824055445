//! `plan`: the states of a tile that work can reach, each by its quickest way.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use indexmap::IndexMap;

use super::faults::Obstacle;
use crate::interpreter::{Machine, Plain};
use crate::limits;
use crate::model::{Action, DefId, ExprId, InputValue, Operator, Program, Scalar, Situation};
use crate::source::Sources;

pub struct Plan {
    pub start: State,
    /// The members that the rule's values are laid out by, if any.
    pub goods: Vec<Option<InputValue>>,
    /// Best first.
    pub states: Vec<State>,
    /// The actions that can't be started, each with the reason.
    pub unavailable: Vec<(usize, String)>,
    pub is_cut_short: bool,
}

pub struct State {
    pub situation: Situation,
    /// Places among the program's actions.
    pub actions: Vec<usize>,
    /// `None` if an action on the way has no stated time.
    pub turns: Option<Scalar>,
    /// One for each of the goods.
    pub values: Vec<Scalar>,
    /// The sum of their changes from the start.
    pub gain: Scalar,
}

fn add(one: Scalar, other: Scalar) -> Scalar {
    Operator::Add.apply(one, other, ExprId(0))
}

/// The situation after an action, and the turns that it takes.
pub fn perform(
    machine: &mut Machine<Plain>,
    action: &Action,
    situation: &Situation,
) -> Result<Option<(Situation, Option<Scalar>)>, Scalar> {
    let available = machine.at(situation).definition(action.available);
    let turns =
        action.turns.filter(|_| available == Scalar::ONE).map(|turns| machine.definition(turns));
    if let Some(fault) =
        [available].into_iter().chain(turns).find(|value| value.is_fault() && !value.is_refusal())
    {
        return Err(fault);
    }
    if available != Scalar::ONE || turns.is_some_and(Scalar::is_fault) {
        return Ok(None);
    }
    let mut after = situation.clone();
    for (slot, value) in &action.changes {
        after.0[slot.index()] = machine.expression(*value).parts().0 as i32;
    }
    Ok(Some((after, turns)))
}

/// A way to a state. The quickest, then the shortest, comes out of the heap first.
#[derive(PartialEq, Eq)]
struct Way {
    turns: Scalar,
    is_timed: bool,
    actions: Vec<usize>,
    situation: Situation,
}

impl Ord for Way {
    fn cmp(&self, other: &Self) -> Ordering {
        other.turns.compare(&self.turns).then_with(|| {
            (other.actions.len(), &other.actions).cmp(&(self.actions.len(), &self.actions))
        })
    }
}

impl PartialOrd for Way {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Fails with a fault of the ruleset's, and the situation that has it.
pub fn plan(
    program: &Program,
    sources: &Sources,
    rule: DefId,
    start: &Situation,
    goods: Vec<Option<InputValue>>,
) -> Result<Plan, (Scalar, Situation)> {
    let mut machine = Machine::plain(program);
    let mut reached: IndexMap<Situation, (Vec<usize>, Option<Scalar>)> = IndexMap::new();
    let mut ways = BinaryHeap::from([Way {
        turns: Scalar::ZERO,
        is_timed: true,
        actions: Vec::new(),
        situation: start.clone(),
    }]);
    let mut is_cut_short = false;
    while let Some(way) = ways.pop().filter(|_| reached.len() < limits::PLAN_STATES) {
        if reached.contains_key(&way.situation) {
            continue;
        }
        for (index, action) in program.actions.iter().enumerate() {
            let done = perform(&mut machine, action, &way.situation)
                .map_err(|fault| (fault, way.situation.clone()))?;
            if let Some((situation, turns)) =
                done.filter(|(situation, _)| !reached.contains_key(situation))
            {
                is_cut_short |= way.actions.len() == limits::PLAN_STEPS;
                let (is_timed, turns) = (
                    way.is_timed && turns.is_some(),
                    add(way.turns, turns.unwrap_or(Scalar::ZERO)),
                );
                ways.extend((way.actions.len() < limits::PLAN_STEPS).then(|| Way {
                    turns,
                    is_timed,
                    actions: [&way.actions[..], &[index]].concat(),
                    situation,
                }));
            }
        }
        reached.insert(way.situation, (way.actions, way.is_timed.then_some(way.turns)));
    }
    is_cut_short |= reached.len() == limits::PLAN_STATES;

    let per = program.layout_input(rule);
    let mut values = |situation: &Situation| -> Vec<Scalar> {
        let at = |good: &Option<InputValue>| {
            per.zip(good.as_ref())
                .map_or_else(|| situation.clone(), |(per, good)| situation.with(program, per, good))
        };
        goods.iter().map(|good| machine.evaluate(rule, &at(good))).collect()
    };
    let total = |values: &[Scalar]| {
        values.iter().copied().filter(|value| !value.is_fault()).fold(Scalar::ZERO, add)
    };
    let start = State {
        situation: start.clone(),
        actions: Vec::new(),
        turns: Some(Scalar::ZERO),
        values: values(start),
        gain: Scalar::ZERO,
    };
    let state = |(situation, (actions, turns))| {
        let values = values(&situation);
        State {
            gain: total(&values).minus(total(&start.values)),
            situation,
            actions,
            turns,
            values,
        }
    };
    let mut states: Vec<State> = reached.into_iter().skip(1).map(state).collect();
    // They were reached quickest first, and the sort keeps that order among equal gains.
    states.sort_by(|one, other| other.gain.compare(&one.gain));
    machine.at(&start.situation);
    let unavailable = program
        .actions
        .iter()
        .enumerate()
        .filter_map(|(index, action)| Some((index, obstacle(&mut machine, sources, action)?)))
        .collect();
    Ok(Plan { start, goods, states, unavailable, is_cut_short })
}

fn obstacle(machine: &mut Machine<Plain>, sources: &Sources, action: &Action) -> Option<String> {
    Some(match Obstacle::of(action, machine)? {
        Obstacle::Need(_, Some(reason)) => reason.to_owned(),
        Obstacle::Need(span, None) => format!("it needs `{}`", sources.phrase(span)),
        Obstacle::Landing(reason) => reason,
    })
}

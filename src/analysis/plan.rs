//! `plan`: the states of a tile that work can reach, each by its quickest way.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::actions::{Done, perform};
use super::best::Weights;
use super::chart::{Finder, Outline, Scene, Setting};
use super::faults::Obstacle;
use super::ordinary::Judge;
use crate::diagram::Layout;
use crate::interpreter::{Machine, Plain};
use crate::limits;
use crate::load::Loaded;
use crate::model::{Action, DefId, InputValue, Program, Scalar, Situation, SlotId};
use crate::sorting::Sort;
use crate::source::Sources;

/// The most ways that wait to be followed. With very many actions, it ends the search first.
const WAITING_WAYS: usize = 10 * limits::PLAN_STATES;

pub struct Plan {
    pub start: State,
    /// The members that the rule's values are laid out by, if any.
    pub goods: Vec<Option<InputValue>>,
    /// Best first.
    pub states: Vec<State>,
    /// The actions that can't be started, each with the reason.
    pub unavailable: Vec<(usize, String)>,
    pub is_cut_short: bool,
    /// Whether a worker gets all of the goods, and not just one.
    pub goods_add_up: bool,
    pub is_weighed: bool,
    tile: Tile,
}

impl Plan {
    pub fn situation(&self, state: &State) -> Situation {
        self.tile.situation(&state.slots)
    }
}

pub struct State {
    slots: Slots,
    pub work: Sequence,
    /// `None` if an action on the way has no stated time.
    pub turns: Option<Scalar>,
    /// One for each of the goods.
    pub values: Vec<Scalar>,
    /// How much more one worker gets than at the start.
    pub gain: Scalar,
    /// What it takes besides, such as a tech that the ruleset's actions don't ask for themselves.
    pub needs: Vec<Setting>,
}

/// The values of the slots that actions can change.
type Slots = Box<[i32]>;

/// The situation at the start. A state keeps only what may differ from it.
struct Tile {
    start: Situation,
    changeable: Vec<SlotId>,
}

impl Tile {
    fn new(program: &Program, start: &Situation) -> Self {
        let changes = program.actions.iter().flat_map(|action| &action.changes);
        let mut changeable: Vec<SlotId> = changes.map(|(slot, _)| *slot).collect();
        changeable.order();
        changeable.dedup();
        Tile { start: start.clone(), changeable }
    }

    fn slots(&self, situation: &Situation) -> Slots {
        self.changeable.iter().map(|slot| situation.0[slot.index()]).collect()
    }

    fn situation(&self, slots: &[i32]) -> Situation {
        let mut situation = self.start.clone();
        for (slot, value) in self.changeable.iter().zip(slots) {
            situation.0[slot.index()] = *value;
        }
        situation
    }
}

/// Actions in order. Sequences share their beginnings, which keeps many long ones small. Shorter
/// ones sort first, and then those whose actions were declared first.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Sequence {
    length: usize,
    earlier_and_last: Option<Rc<(Sequence, usize)>>,
}

impl Ord for Sequence {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.earlier_and_last, &other.earlier_and_last) {
            (Some(one), Some(same)) if Rc::ptr_eq(one, same) => Ordering::Equal,
            (one, another) => self.length.cmp(&other.length).then_with(|| one.cmp(another)),
        }
    }
}

impl PartialOrd for Sequence {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Sequence {
    fn then(&self, action: usize) -> Sequence {
        Sequence {
            length: self.length + 1,
            earlier_and_last: Some(Rc::new((self.clone(), action))),
        }
    }

    fn last(&self) -> Option<usize> {
        Some(self.earlier_and_last.as_ref()?.1)
    }

    /// Places among the program's actions.
    pub fn actions(&self) -> Vec<usize> {
        let works =
            std::iter::successors(Some(self), |work| Some(&work.earlier_and_last.as_ref()?.0));
        let mut actions: Vec<usize> = works.filter_map(Sequence::last).collect();
        actions.reverse();
        actions
    }
}

/// A way to a state. The quickest, then the shortest, comes out of the heap first.
#[derive(PartialEq, Eq)]
struct Way {
    /// Those of the actions that have a stated time.
    turns: Scalar,
    is_timed: bool,
    work: Sequence,
    /// The place, among the states reached, of the one that its last action starts from.
    from: usize,
}

impl Ord for Way {
    fn cmp(&self, other: &Self) -> Ordering {
        other.turns.compare(&self.turns).then_with(|| other.work.cmp(&self.work))
    }
}

impl PartialOrd for Way {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A fault of the ruleset's, and the situation that has it.
type FaultAt = (Scalar, Situation);

struct Search<'a, 'p> {
    machine: &'a mut Machine<'p, Plain>,
    tile: &'a Tile,
    actions: Vec<usize>,
    /// Quickest first, and so starting with the tile as it is.
    reached: IndexMap<Slots, Way>,
    waiting: BinaryHeap<Way>,
    is_cut_short: bool,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<(), FaultAt> {
        let nothing =
            Way { turns: Scalar::ZERO, is_timed: true, work: Sequence::default(), from: 0 };
        self.reach(&self.tile.start, nothing)?;
        while let Some(way) = self.waiting.pop() {
            let Some((before, action)) = self.reached.get_index(way.from).zip(way.work.last())
            else {
                continue;
            };
            // Doing the last action again is cheaper than keeping a situation for every way.
            let Some(done) = self.perform(action, &self.tile.situation(before.0))? else {
                continue;
            };
            if self.has_reached(&done.after) {
                continue;
            }
            if self.reached.len() == limits::PLAN_STATES || self.waiting.len() > WAITING_WAYS {
                self.is_cut_short = true;
                break;
            }
            self.reach(&done.after, way)?;
        }
        Ok(())
    }

    fn perform(&mut self, action: usize, situation: &Situation) -> Result<Option<Done>, FaultAt> {
        let action = &self.machine.program.actions[action];
        perform(self.machine, action, situation).map_err(|fault| (fault, situation.clone()))
    }

    fn has_reached(&self, situation: &Situation) -> bool {
        self.reached.contains_key(&self.tile.slots(situation))
    }

    /// Records a state, and the ways that lead on from it.
    fn reach(&mut self, situation: &Situation, way: Way) -> Result<(), FaultAt> {
        for at in 0..self.actions.len() {
            let action = self.actions[at];
            let Some(done) = self.perform(action, situation)? else { continue };
            if done.after == *situation || self.has_reached(&done.after) {
                continue;
            }
            if way.work.length == limits::PLAN_STEPS {
                self.is_cut_short = true;
                continue;
            }
            self.waiting.push(Way {
                turns: way.turns.plus(done.turns.unwrap_or(Scalar::ZERO)),
                is_timed: way.is_timed && done.turns.is_some(),
                work: way.work.then(action),
                from: self.reached.len(),
            });
        }
        self.reached.insert(self.tile.slots(situation), way);
        Ok(())
    }
}

pub fn plan(
    loaded: &Loaded,
    rule: DefId,
    start: &Situation,
    goods: Vec<Option<InputValue>>,
    weights: Option<&Weights>,
) -> Result<Plan, FaultAt> {
    let (program, sources) = (&loaded.program, loaded.sources());
    let goods_add_up = loaded.manifest.adds_up(&program[rule].name.text);
    let (mut machine, tile) = (Machine::plain(program), Tile::new(program, start));
    let permissions = permissions(loaded, start);
    // A tech can be gained on the way, but the unit that the turns are for stays the same.
    let other_unit =
        |action: usize| permissions[action].iter().find(|it| program.set_member(it.slot).is_none());
    let mut search = Search {
        actions: (0..program.actions.len())
            .filter(|action| other_unit(*action).is_none())
            .collect(),
        machine: &mut machine,
        tile: &tile,
        reached: IndexMap::new(),
        waiting: BinaryHeap::new(),
        is_cut_short: false,
    };
    search.run()?;
    let Search { reached, is_cut_short, .. } = search;

    let per = program.layout_input(rule);
    let mut state = |(slots, way): (Slots, Way)| {
        let mut situation = tile.situation(&slots);
        let value = |good: &Option<InputValue>| {
            if let Some((per, good)) = per.zip(good.as_ref()) {
                situation.set(program, per, good);
            }
            machine.evaluate(rule, &situation)
        };
        let (values, turns) =
            (goods.iter().map(value).collect(), way.is_timed.then_some(way.turns));
        State { slots, work: way.work, turns, values, gain: Scalar::ZERO, needs: Vec::new() }
    };
    let mut states: Vec<State> = reached.into_iter().map(&mut state).collect();
    let as_it_is = states.remove(0);
    keep_ordinary(loaded, &tile, &permissions, &mut states);
    let total = |state: &State| {
        let weighed = |(value, good): (&Scalar, &Option<InputValue>)| match (weights, good) {
            (Some(weights), Some(InputValue::One(good))) => {
                let (_, weight) = weights.goods.iter().find(|(other, _)| other == good)?;
                Some(value.times(*weight))
            }
            _ => Some(*value),
        };
        let values =
            state.values.iter().zip(&goods).filter_map(weighed).filter(|it| !it.is_fault());
        if goods_add_up {
            values.fold(Scalar::ZERO, Scalar::plus)
        } else {
            values.max_by(Scalar::compare).unwrap_or(Scalar::ZERO)
        }
    };
    for state in &mut states {
        state.gain = total(state).minus(total(&as_it_is));
    }
    // They were reached quickest first, and the sort keeps that order among equal gains.
    states.order_by(|one, other| other.gain.compare(&one.gain));
    machine.at(start);
    let unavailable = program
        .actions
        .iter()
        .enumerate()
        .filter_map(|(index, action)| {
            let spelt =
                |it: &Setting| program.spell(program[it.slot].input, &InputValue::One(it.value));
            let other =
                other_unit(index).map(|it| format!("it needs a setting such as `{}`", spelt(it)));
            Some((index, obstacle(&mut machine, sources, action).or(other)?))
        })
        .collect();
    Ok(Plan {
        start: as_it_is,
        goods,
        states,
        unavailable,
        is_cut_short,
        goods_add_up,
        is_weighed: weights.is_some(),
        tile,
    })
}

/// For each action, what its own `unusual` lines ask at the start.
fn permissions(loaded: &Loaded, start: &Situation) -> Vec<Vec<Setting>> {
    let (layout, outline) = (Layout::of(&loaded.program), Outline::of(loaded));
    let mut finder = Finder::new(loaded, &layout, &outline);
    (0..loaded.program.actions.len()).map(|action| finder.permission(action, start)).collect()
}

/// Drops the states that no game has, unless the start is one, and finds what the others need.
fn keep_ordinary(
    loaded: &Loaded,
    tile: &Tile,
    permissions: &[Vec<Setting>],
    states: &mut Vec<State>,
) {
    let mut judge = Judge::new(loaded);
    let Ok(given) = judge.needs(&tile.start) else { return };
    states.retain_mut(|state| {
        let actions = state.work.actions().into_iter();
        state.needs = actions
            .flat_map(|it| permissions[it].clone())
            .unique()
            .filter(|it| !given.contains(it))
            .collect();
        let scene = Scene::new(tile.situation(&state.slots)).with(&given).with(&state.needs);
        judge.needs(&scene.situation).map(|more| state.needs.extend(more)).is_ok()
    });
}

fn obstacle(machine: &mut Machine<Plain>, sources: &Sources, action: &Action) -> Option<String> {
    Some(match Obstacle::of(action, machine)? {
        Obstacle::Need(_, Some(reason)) => reason.to_owned(),
        Obstacle::Need(span, None) => format!("it needs `{}`", sources.phrase(span)),
        Obstacle::Landing(reason) => reason,
    })
}

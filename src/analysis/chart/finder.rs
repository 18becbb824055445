//! Finds the least that must be added to a scene for it to be legal, or to allow a job.

use rustc_hash::FxHashMap;

use super::scene::Scene;
use super::{Outline, Setting, TileJob};
use crate::analysis::actions::{Done, perform};
use crate::diagram::{Diagram, Layout, Proofs};
use crate::interpreter::{Machine, Plain};
use crate::model::{Program, Scalar, Situation, SlotId};

pub struct Finder<'a> {
    pub program: &'a Program,
    outline: &'a Outline,
    machine: Machine<'a, Plain>,
    proofs: Proofs<'a>,
    /// Where each goal is met, made on first use. `None` if that was too large.
    sets: FxHashMap<Goal, Option<Diagram>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Legal,
    Available(usize),
}

/// Whether a search may change what lies on the tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Kept,
    Free,
}

impl<'a> Finder<'a> {
    pub fn new(program: &'a Program, layout: &'a Layout, outline: &'a Outline) -> Self {
        let (machine, proofs) = (Machine::plain(program), Proofs::new(program, layout));
        Finder { program, outline, machine, proofs, sets: FxHashMap::default() }
    }

    pub fn is_legal(&mut self, situation: &Situation) -> bool {
        !self.machine.at(situation).legality().is_fault()
    }

    /// The main rule, for each good.
    pub fn values(&mut self, situation: &Situation) -> Vec<Scalar> {
        self.outline.goods.iter().map(|good| good.value(&mut self.machine, situation)).collect()
    }

    /// How much more of all goods together `after` makes.
    pub fn gain(&mut self, before: &Situation, after: &Situation) -> f64 {
        let (before, after) = (self.values(before), self.values(after));
        let gains = after.into_iter().zip(before).map(|(after, before)| after.minus(before));
        gains.filter(|gain| !gain.is_fault()).map(Scalar::to_f64).sum()
    }

    /// `None` if the job can't be done in this very situation.
    pub fn perform(&mut self, job: TileJob, situation: &Situation) -> Option<Done> {
        job.perform(&mut self.machine, situation)
    }

    pub fn legal_near(&mut self, scene: &Scene) -> Option<Scene> {
        if self.is_legal(&scene.situation) {
            return Some(scene.clone());
        }
        self.nearest(Goal::Legal, scene, Contents::Free)
    }

    pub fn allowing(&mut self, job: TileJob, scene: &Scene, contents: Contents) -> Option<Scene> {
        if self.perform(job, &scene.situation).is_some() {
            return Some(scene.clone());
        }
        let found = match job {
            TileJob::Action(action) => self.nearest(Goal::Available(action), scene, contents)?,
            TileJob::Set(setting) => {
                let after = self.nearest(Goal::Legal, &scene.with(&[setting]), contents)?;
                scene.given(&after.given[scene.given.len()..])
            }
        };
        self.perform(job, &found.situation)?;
        Some(found)
    }

    fn set(&mut self, goal: Goal) -> Option<Diagram> {
        *self.sets.entry(goal).or_insert_with(|| {
            let kept = self.proofs.keep(|provers| {
                let prover = provers.prover();
                let Goal::Available(action) = goal else { return prover.legal() };
                let available = prover.answer(self.program.actions[action].available);
                prover.store().filter(available, |verdict| verdict == Scalar::ONE)
            });
            kept.ok()
        })
    }

    fn nearest(&mut self, goal: Goal, scene: &Scene, contents: Contents) -> Option<Scene> {
        let (program, set) = (self.program, self.set(goal)?);
        let mut kept: Vec<SlotId> = scene.pinned.clone();
        if contents == Contents::Kept {
            kept.extend(self.outline.features.iter().flat_map(|input| program[*input].slot_ids()));
        }
        let found = self.proofs.prove(|provers| {
            let prover = provers.prover();
            let mut scope = Diagram::YES;
            for slot in kept {
                let here = prover.where_slot_is(slot, scene.situation.0[slot.index()]);
                scope = prover.store().and(scope, here);
            }
            let within = prover.store().and(scope, set);
            prover.nearest(within, &scene.situation)
        });
        let mut given = Setting::between(&scene.situation, &found.ok()??);
        given.retain(|setting| Some(program[setting.slot].input) != self.outline.per());
        Some(scene.given(&given))
    }
}

impl TileJob {
    pub(super) fn perform(
        self,
        machine: &mut Machine<Plain>,
        situation: &Situation,
    ) -> Option<Done> {
        let program = machine.program;
        let mut is_legal = |situation: &Situation| !machine.at(situation).legality().is_fault();
        if !is_legal(situation) {
            return None;
        }
        match self {
            TileJob::Action(action) => {
                perform(machine, &program.actions[action], situation).ok()?
            }
            TileJob::Set(setting) => {
                let mut after = situation.clone();
                setting.apply(&mut after);
                if after != *situation && is_legal(&after) {
                    Some(Done { after, turns: None })
                } else {
                    None
                }
            }
        }
    }
}

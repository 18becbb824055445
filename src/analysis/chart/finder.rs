//! Finds the least that must be added to a scene for a game to have it, or to allow a job.

use rustc_hash::FxHashMap;

use super::scene::Scene;
use super::{Outline, Setting, TileJob};
use crate::analysis::actions::{Done, perform};
use crate::analysis::ordinary::is_set_by_work;
use crate::diagram::{Diagram, Layout, Lines, Proofs};
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{InputId, InputType, Program, Scalar, Situation, SlotId};

pub struct Finder<'a> {
    pub program: &'a Program,
    pub outline: &'a Outline,
    layout: &'a Layout,
    lines: Lines<'a>,
    /// For each action, the lines that count for it alone.
    action_lines: Vec<Lines<'a>>,
    machine: Machine<'a, Plain>,
    proofs: Proofs<'a>,
    /// Where each goal is met, made on first use. `None` if that was too large.
    sets: FxHashMap<Goal, Option<Diagram>>,
    kept: FxHashMap<Freedom, Vec<SlotId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Legal,
    Ordinary,
    /// An action's own needs, whatever it leaves.
    Needs(usize),
    #[cfg(feature = "cli")]
    Permitted(usize),
}

/// What a search may change, besides a scene's pinned slots.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Freedom {
    /// Only flags that no work sets, such as a river.
    Setting,
    /// Those, and the sets of things that cover a tile.
    Nature,
    /// All but what lies on the tile.
    Owner,
    /// All but what lies on it alone, such as its resource.
    Cover,
    All,
}

impl<'a> Finder<'a> {
    pub fn new(loaded: &'a Loaded, layout: &'a Layout, outline: &'a Outline) -> Self {
        let program = &loaded.program;
        let own_lines = |action: &crate::model::Action| {
            let mut lines = loaded.unusual(Some(action.available));
            lines.0.retain(|line| line.results.is_some());
            lines
        };
        Finder {
            program,
            outline,
            layout,
            lines: loaded.unusual(None),
            action_lines: program.actions.iter().map(own_lines).collect(),
            machine: Machine::plain(program),
            proofs: Proofs::new(program, layout),
            sets: FxHashMap::default(),
            kept: FxHashMap::default(),
        }
    }

    pub fn is_legal(&mut self, situation: &Situation) -> bool {
        !self.machine.at(situation).legality().is_fault()
    }

    pub fn is_ordinary(&mut self, situation: &Situation) -> bool {
        self.lines.allow(&mut self.machine, situation)
    }

    /// The main rule, for each good.
    pub fn values(&mut self, situation: &Situation) -> Vec<Scalar> {
        self.outline.goods.iter().map(|good| good.value(&mut self.machine, situation)).collect()
    }

    /// Those, and the chart's further columns.
    pub fn figures(&mut self, situation: &Situation) -> Vec<Scalar> {
        let columns = self.outline.goods.iter().chain(&self.outline.columns);
        columns.map(|column| column.value(&mut self.machine, situation)).collect()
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

    /// The same, where a game can have the job done and what it leaves.
    pub fn perform_ordinarily(&mut self, job: TileJob, situation: &Situation) -> Option<Done> {
        let done = self.perform(job, situation)?;
        (!self.is_barred(job, situation) && self.is_ordinary(&done.after)).then_some(done)
    }

    fn meets_needs(&mut self, action: usize, situation: &Situation) -> bool {
        let (needs, machine) = (&self.program.actions[action].needs, self.machine.at(situation));
        needs.iter().all(|(need, _)| machine.expression(need.expr) == Scalar::ONE)
    }

    fn is_barred(&mut self, job: TileJob, situation: &Situation) -> bool {
        let TileJob::Action(action) = job else { return false };
        self.action_lines[action].holding(self.machine.at(situation)).next().is_some()
    }

    pub fn legal_near(&mut self, scene: &Scene) -> Option<Scene> {
        if self.is_legal(&scene.situation) {
            return Some(scene.clone());
        }
        self.nearest([Goal::Legal; 2], scene, Freedom::All)
    }

    pub fn ordinary_near(&mut self, scene: &Scene, freedom: Freedom) -> Option<Scene> {
        if self.is_ordinary(&scene.situation) {
            return Some(scene.clone());
        }
        self.nearest([Goal::Ordinary; 2], scene, freedom)
    }

    pub fn allowing(&mut self, job: TileJob, scene: &Scene, freedom: Freedom) -> Option<Scene> {
        let mut found = scene.clone();
        if let TileJob::Action(action) = job
            && (!self.meets_needs(action, &scene.situation)
                || self.is_barred(job, &scene.situation))
        {
            found = self.nearest([Goal::Needs(action), Goal::Ordinary], scene, freedom)?;
        }
        // What it leaves may need more than the action itself asks for, such as a river or a tech.
        let changes = match job {
            TileJob::Action(action) => {
                let (changes, machine) =
                    (&self.program.actions[action].changes, self.machine.at(&found.situation));
                let made = |(slot, value): &(SlotId, _)| {
                    Some(Setting {
                        slot: *slot,
                        value: machine.expression(*value).as_whole()? as i32,
                    })
                };
                let made: Vec<Setting> = changes.iter().map(made).collect::<Option<_>>()?;
                let fits = |it: &Setting| {
                    (self.program[it.slot].low..=self.program[it.slot].high).contains(&it.value)
                };
                made.iter().all(fits).then_some(())?;
                made.into_iter().filter(|it| !it.holds_in(&found.situation)).collect()
            }
            TileJob::Set(setting) => vec![setting],
        };
        let loose = Scene { pinned: scene.pinned.clone(), ..found.clone() };
        // The first way to meet its needs, such as one resource of many, may not suit what it leaves.
        let tries =
            if found.given.len() > scene.given.len() { vec![found, loose] } else { vec![found] };
        tries.iter().find_map(|before| {
            let mut situation = self.ordinary_near(&before.with(&changes), freedom)?.situation;
            for Setting { slot, .. } in &changes {
                situation.0[slot.index()] = before.situation.0[slot.index()];
            }
            let found = scene.given(&Setting::between(&scene.situation, &situation));
            self.perform_ordinarily(job, &found.situation).map(|_| found)
        })
    }

    /// What the `unusual` lines for an action alone ask, whether or not the tile allows it.
    #[cfg(feature = "cli")]
    pub fn permission(&mut self, action: usize, situation: &Situation) -> Vec<Setting> {
        let of_tile = self.outline.tile.iter().flat_map(|tile| self.program[*tile].slot_ids());
        let scene = Scene { pinned: of_tile.collect(), ..Scene::new(situation.clone()) };
        if !self.is_barred(TileJob::Action(action), situation) {
            return Vec::new();
        }
        let goals = [Goal::Permitted(action), Goal::Legal];
        let found = self
            .nearest(goals, &scene, Freedom::Owner)
            .or_else(|| self.nearest(goals, &Scene::new(situation.clone()), Freedom::All));
        let mut given = found.map_or(Vec::new(), |found| found.given);
        given.retain(|it| !self.outline.is_of_tile(self.program[it.slot].input));
        given
    }

    /// The other flags that would do in the place of one that a job needs.
    pub fn alternatives(&mut self, job: TileJob, scene: &Scene, need: Setting) -> Vec<Setting> {
        let program = self.program;
        let is_flag = |input: &InputId| program[*input].ty == InputType::Flag;
        let without = scene.with(&[need.undone(program)]);
        if !is_flag(&program[need.slot].input)
            || self.perform_ordinarily(job, &without.situation).is_some()
        {
            return Vec::new();
        }
        let flags = program
            .input_ids()
            .filter(is_flag)
            .map(|input| Setting { slot: program[input].slot(), value: 1 });
        let others = flags.filter(|flag| flag.slot != need.slot);
        others
            .filter(|flag| {
                self.perform_ordinarily(job, &without.with(&[*flag]).situation).is_some()
            })
            .collect()
    }

    fn set(&mut self, goal: Goal) -> Option<Diagram> {
        *self.sets.entry(goal).or_insert_with(|| {
            let kept = self.proofs.keep(|provers| {
                let prover = provers.prover();
                let (set, lines) = match goal {
                    Goal::Legal => return prover.legal(),
                    Goal::Ordinary => (prover.legal(), &self.lines),
                    #[cfg(feature = "cli")]
                    Goal::Permitted(action) => (Diagram::YES, &self.action_lines[action]),
                    Goal::Needs(action) => {
                        let mut all = Diagram::YES;
                        for (need, _) in &self.program.actions[action].needs {
                            let holds = prover.holds(need.expr);
                            all = prover.store().and(all, holds);
                        }
                        (all, &self.action_lines[action])
                    }
                };
                lines.within(prover, set)
            });
            kept.ok()
        })
    }

    fn nearest(&mut self, goals: [Goal; 2], scene: &Scene, freedom: Freedom) -> Option<Scene> {
        let (program, outline) = (self.program, self.outline);
        let sets = [self.set(goals[0])?, self.set(goals[1])?, Diagram::YES];
        let is_free = |input: InputId| {
            let lies_on_it = outline.features.contains(&input);
            let is_cover = lies_on_it && matches!(program[input].ty, InputType::Set(_));
            let is_setting =
                || program[input].ty == InputType::Flag && !is_set_by_work(program, input);
            match freedom {
                Freedom::Setting => is_setting(),
                Freedom::Nature => is_setting() || is_cover,
                Freedom::Owner => !lies_on_it,
                Freedom::Cover => !lies_on_it || is_cover,
                Freedom::All => true,
            }
        };
        let kept = self.kept.entry(freedom).or_insert_with(|| {
            let inputs = program
                .input_ids()
                .filter(|input| !is_free(*input) && Some(*input) != outline.per());
            inputs.flat_map(|input| program[input].slot_ids()).collect()
        });
        let kept = [&scene.pinned[..], kept].concat();
        let found = self.layout.nearest(self.proofs.store(), sets, &scene.situation, &kept)?;
        let mut given = Setting::between(&scene.situation, &found);
        given.retain(|setting| Some(program[setting.slot].input) != outline.per());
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

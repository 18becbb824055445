//! Makes modifiers of one good's plans, with one modifier for all that share a step.

use super::center::Center;
use super::neutral::{Ground, Neutral, Relief};
use super::slopes::{Holder, Slopes};
use super::{WorkerGroup, indexes};
use crate::formats::freecol::emit::effect::{Effect, Step, Subjects, center_scopes};
use crate::formats::freecol::emit::patch::Patch;
use crate::formats::freecol::import::model::GameType;
use crate::formats::freecol::import::vocabulary::{RIVER, Vocabulary};
use crate::sorting::Sort;

/// The steps of one terrain or group.
struct Steps {
    steps: Vec<Step>,
    /// A multiplier of 0 at this index makes every earlier step harmless.
    heeds_from: i64,
}

/// One group's steps.
pub struct Plan {
    workers: Vec<usize>,
    /// Of those that list the good, each with its place in the vocabulary.
    terrains: Vec<(usize, Steps)>,
    resources: Vec<Steps>,
    father: Steps,
}

impl Plan {
    pub fn new(group: &WorkerGroup, neutral: &Neutral, slopes: &Slopes, ground: &Ground) -> Plan {
        let steps = |own: &[Step], holder: Holder, heeds_from| {
            let slope = slopes.get(&holder).into_iter().flat_map(|it| it.steps(holder.indexes()));
            let steps = own.iter().copied().chain(slope).filter(|step| !step.is_idle());
            Steps { steps: steps.collect(), heeds_from }
        };
        let listing =
            neutral.terrains.iter().enumerate().filter(|(it, _)| ground.soil[*it].is_some());
        let terrains = listing.map(|(number, terrain)| {
            let heeds_from = match terrain.relief {
                Relief::Barren => indexes::BARREN,
                Relief::Flat => indexes::FLATTEN,
                Relief::Curved(_) => 0,
            };
            let place = ground.land.terrains[number].place;
            (place, steps(&terrain.steps, Holder::Terrain(number), heeds_from))
        });
        let resources = neutral.resources.iter().enumerate();
        Plan {
            workers: group.workers.clone(),
            terrains: terrains.collect(),
            resources: resources
                .map(|(it, plan)| steps(&plan.steps(), Holder::Resource(it), 0))
                .collect(),
            father: steps(&neutral.father.steps(indexes::FATHER), Holder::Father, 0),
        }
    }
}

/// Each step that some subject has, in the engine's order, with those that must and must not have it.
fn shared<'a>(all: &[(&'a GameType, &Steps)]) -> Vec<(Step, Subjects<'a>)> {
    let mut steps: Vec<Step> = Vec::new();
    for step in all.iter().flat_map(|(_, own)| &own.steps) {
        if !steps.contains(step) {
            steps.push(*step);
        }
    }
    steps.order_by_key(|step| step.order());
    let subjects = |step: Step| {
        let mut subjects = Subjects::default();
        for (ty, own) in all {
            if own.steps.contains(&step) {
                subjects.accepted.push(ty);
            } else if step.index >= own.heeds_from {
                subjects.refused.push(ty);
            }
        }
        (step, subjects)
    };
    steps.into_iter().map(subjects).collect()
}

pub struct Good<'a> {
    pub id: &'a str,
    pub ground: &'a Ground<'a>,
    /// The ids of the land's resources.
    pub resources: &'a [String],
}

impl Good<'_> {
    pub fn write(
        &self,
        plans: &[Plan],
        center: &Center,
        vocabulary: &Vocabulary,
        patch: &mut Patch,
    ) {
        let land = self.ground.land;
        let improvements = land.improvements.iter().zip(self.ground.weights);
        for ((improvement, weight), index) in improvements.zip(indexes::IMPROVEMENTS) {
            let magnitude = match improvement.word.as_str() {
                RIVER => 1,
                _ => improvement.ty.number("magnitude").0.max(1),
            };
            let step = Step::adding(index, weight / magnitude as f64);
            *patch.modifiers(&improvement.ty.id.text, self.id) =
                Vec::from_iter((!step.is_idle()).then(|| Effect::everywhere(step)));
        }
        for plan in plans {
            let terrains =
                plan.terrains.iter().map(|(place, own)| (vocabulary.terrains[*place].ty, own));
            let effects: Vec<Effect> = shared(&Vec::from_iter(terrains))
                .into_iter()
                .map(|(step, subjects)| Effect { step, scopes: subjects.tile_scopes() })
                .collect();
            for worker in &plan.workers {
                patch
                    .modifiers(&vocabulary.workers[*worker].ty.id.text, self.id)
                    .clone_from(&effects);
            }
        }
        let by_worker = |of: &dyn Fn(&Plan) -> &Steps| {
            let groups =
                plans.iter().flat_map(|plan| plan.workers.iter().map(move |it| (it, plan)));
            shared(&Vec::from_iter(groups.map(|(it, plan)| (vocabulary.workers[*it].ty, of(plan)))))
        };
        for (number, id) in self.resources.iter().enumerate() {
            let own = center.resources[number].iter().filter(|step| !step.is_idle());
            let own = own.map(|step| Effect { step: *step, scopes: center_scopes() });
            let worked = by_worker(&|plan| &plan.resources[number]).into_iter();
            let worked =
                worked.map(|(step, workers)| Effect { step, scopes: workers.worked_scopes() });
            *patch.modifiers(id, self.id) = own.chain(worked).collect();
        }
        if let Some(father) = land.father {
            let effects = by_worker(&|plan| &plan.father).into_iter();
            *patch.modifiers(&father.ty.id.text, self.id) = effects
                .map(|(step, workers)| Effect { step, scopes: workers.worker_scopes() })
                .collect();
        }
    }
}

//! What each job takes and gives on each kind of tile, at the defaults.

use indexmap::IndexMap;

use super::finder::Finder;
use super::scene::Scene;
use super::survey::Survey;
use super::{Control, Outline, Setting, Widget};
use crate::analysis::ordinary::is_set_by_work;
use crate::interpreter::{Machine, Plain};
use crate::model::{Program, Scalar, Situation};

/// Work that can be done on a tile.
#[derive(Clone, Copy, PartialEq)]
pub enum TileJob {
    Action(usize),
    /// Gives an input a value, as building an improvement does.
    Set(Setting),
}

impl TileJob {
    pub fn name(self, program: &Program) -> String {
        match self {
            TileJob::Action(action) => program.actions[action].name.text.clone(),
            TileJob::Set(setting) => setting.name(program),
        }
    }
}

pub struct JobSummary {
    pub job: TileJob,
    /// Each outcome, with the tiles that have it.
    pub outcomes: IndexMap<JobOutcome, Vec<Setting>>,
    /// For a flag that it needs somewhere, the others that would do wherever it does.
    pub alternatives: IndexMap<Setting, Vec<Setting>>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct JobOutcome {
    pub given: Vec<Setting>,
    pub turns: Option<Scalar>,
    /// The other kind of tile that it leaves. The gains are then empty.
    pub becomes: Option<Setting>,
    /// For each of the outline's goods, and then each of its further columns.
    pub gains: Vec<Scalar>,
}

impl JobOutcome {
    pub(super) fn of(
        job: TileJob,
        scene: &Scene,
        outline: &Outline,
        controls: &[Control],
        machine: &mut Machine<Plain>,
    ) -> Option<Self> {
        let (program, before) = (machine.program, &scene.situation);
        let done = job.perform(machine, before)?;
        let changes = Setting::between(before, &done.after);
        let [before, after] = &[before, &done.after].map(|it| {
            Scene::new(it.clone()).with(&companions(&changes, before, controls, program)).situation
        });
        let becomes =
            changes.into_iter().find(|change| Some(program[change.slot].input) == outline.tile);
        let mut gains = Vec::new();
        if becomes.is_none() {
            for column in outline.goods.iter().chain(&outline.columns) {
                let gain = column.value(machine, after).minus(column.value(machine, before));
                gains.push(if gain.is_fault() { Scalar::ZERO } else { gain });
            }
        }
        Some(JobOutcome { given: scene.given.clone(), turns: done.turns, becomes, gains })
    }
}

/// What else the page's switch for a job's result sets, such as a road on the tile being left.
fn companions(
    changes: &[Setting],
    before: &Situation,
    controls: &[Control],
    program: &Program,
) -> Vec<Setting> {
    let mut switches = controls
        .iter()
        .filter_map(|it| if let Widget::Switch { on, .. } = &it.widget { Some(on) } else { None });
    let is_removed =
        |it: &Setting| it.holds_in(before) && changes.iter().any(|change| change.slot == it.slot);
    let built = switches.clone().find(|on| on.iter().any(|it| changes.contains(it)));
    let switch = built.or_else(|| switches.find(|on| on.iter().any(is_removed)));
    switch
        .into_iter()
        .flatten()
        .copied()
        .filter(|it| !is_set_by_work(program, program[it.slot].input))
        .collect()
}

/// Those that some tile allows.
pub fn summaries(survey: &Survey, controls: &[Control], finder: &mut Finder) -> Vec<JobSummary> {
    let (outline, mut machine) = (finder.outline, Machine::plain(finder.program));
    let mut summaries = Vec::new();
    for (index, job) in survey.jobs.iter().copied().enumerate() {
        let mut outcomes: IndexMap<JobOutcome, Vec<Setting>> = IndexMap::new();
        let mut alternatives: IndexMap<Setting, Vec<Setting>> = IndexMap::new();
        for tile in &survey.tiles {
            let Some(scene) = &tile.work[index] else { continue };
            if let Some(mut outcome) = JobOutcome::of(job, scene, outline, controls, &mut machine) {
                outcome.given.drain(..tile.scene.given.len());
                for need in &outcome.given {
                    let here = finder.alternatives(job, scene, *need);
                    alternatives
                        .entry(*need)
                        .or_insert(here.clone())
                        .retain(|it| here.contains(it));
                }
                outcomes.entry(outcome).or_default().extend(tile.setting);
            }
        }
        if !outcomes.is_empty() {
            summaries.push(JobSummary { job, outcomes, alternatives });
        }
    }
    summaries
}

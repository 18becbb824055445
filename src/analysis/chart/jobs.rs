//! What each job takes and gives on each kind of tile, at the defaults.

use indexmap::IndexMap;

use super::scene::Scene;
use super::survey::Survey;
use super::{Outline, Setting};
use crate::interpreter::{Machine, Plain};
use crate::model::{Program, Scalar};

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
        machine: &mut Machine<Plain>,
    ) -> Option<Self> {
        let (program, before) = (machine.program, &scene.situation);
        let done = job.perform(machine, before)?;
        let mut changes = Setting::between(before, &done.after).into_iter();
        let becomes = changes.find(|change| Some(program[change.slot].input) == outline.tile);
        let mut gains = Vec::new();
        if becomes.is_none() {
            for column in outline.goods.iter().chain(&outline.columns) {
                let gain = column.value(machine, &done.after).minus(column.value(machine, before));
                gains.push(if gain.is_fault() { Scalar::ZERO } else { gain });
            }
        }
        Some(JobOutcome { given: scene.given.clone(), turns: done.turns, becomes, gains })
    }
}

/// Those that some tile allows.
pub fn summaries(program: &Program, outline: &Outline, survey: &Survey) -> Vec<JobSummary> {
    let mut machine = Machine::plain(program);
    let mut summaries = Vec::new();
    for (index, job) in survey.jobs.iter().copied().enumerate() {
        let mut outcomes: IndexMap<JobOutcome, Vec<Setting>> = IndexMap::new();
        for tile in &survey.tiles {
            let scene = tile.work[index].as_ref();
            if let Some(mut outcome) =
                scene.and_then(|scene| JobOutcome::of(job, scene, outline, &mut machine))
            {
                outcome.given.drain(..tile.scene.given.len());
                outcomes.entry(outcome).or_default().extend(tile.setting);
            }
        }
        if !outcomes.is_empty() {
            summaries.push(JobSummary { job, outcomes });
        }
    }
    summaries
}

//! Finds the job that suits a feature, and the switch without which something makes no difference.

use super::finder::{Finder, Freedom};
use super::scene::Scene;
use super::survey::Feature;
use super::{Outline, Setting, TileJob};
use crate::analysis::ordinary::owners_sets;
use crate::model::{CellValue, InputType, Node, Program, Situation, Type};
use crate::sorting::Sort;

/// The members of one set that are tried as a switch.
const MOST_SWITCHES: usize = 150;

/// One of the owner's techs, buildings or the like, with which something shows.
pub fn enabling_switch(
    scene: &Scene,
    shows: impl Fn(&Situation, &mut Finder) -> bool,
    finder: &mut Finder,
) -> Option<Setting> {
    let (program, outline) = (finder.program, finder.outline);
    let read = super::controls::slots_of(program, outline.main()?);
    let mut sets = owners_sets(program, outline);
    // What a ruleset's placement lines read, such as techs, is the likeliest.
    let lines: Vec<_> = program.unusual.iter().map(|line| line.condition).collect();
    let placing = program.inputs_read(&lines);
    sets.order_by_key(|set| (!placing.contains(set), program[*set].slots.len()));
    let members = sets.iter().flat_map(|set| {
        program[*set].slot_ids().filter(|it| read.binary_search(it).is_ok()).take(MOST_SWITCHES)
    });
    let mut switches = members.map(|slot| Setting { slot, value: 1 });
    switches.find(|switch| {
        let situation = scene.with(&[*switch]).situation;
        shows(&situation, finder) && finder.is_ordinary(&situation)
    })
}

/// The improvements that a feature's own row lists: the members in a set of them.
pub fn own_improvements(program: &Program, outline: &Outline, feature: Setting) -> Vec<Setting> {
    let InputType::Member { kind, .. } = program[program[feature.slot].input].ty else {
        return Vec::new();
    };
    let mut own = Vec::new();
    for column in &program[kind].columns {
        let (Some(Type::Set(of)), CellValue::Set(members)) =
            (column.ty, &column.cells[feature.value as usize])
        else {
            continue;
        };
        let inputs = program.input_ids().filter(|input| {
            matches!(program[*input].ty, InputType::Member { kind, .. } if kind == of)
                && !outline.is_of_tile(*input)
                && !program[*input].secondary
        });
        let slots = inputs.map(|input| program[input].slot());
        own.extend(
            slots
                .flat_map(|slot| members.iter().map(move |it| Setting { slot, value: *it as i32 })),
        );
    }
    own
}

/// Whether a job is sure not to make a setting, which is quicker to see than whether it does.
fn never_makes(program: &Program, job: TileJob, setting: Setting) -> bool {
    let TileJob::Action(action) = job else { return job != TileJob::Set(setting) };
    let change = program.actions[action].changes.iter().find(|(slot, _)| *slot == setting.slot);
    change.is_none_or(|(_, value)| matches!(program[*value], Node::Constant(it) if it.index() != setting.value as usize))
}

/// The job for the feature's own improvement. Else one that it allows or rewards comes first, and
/// then the one that needs least.
pub fn improvement(
    feature: &Feature,
    tile: Option<Setting>,
    jobs: &[TileJob],
    finder: &mut Finder,
) -> Option<(TileJob, Scene)> {
    let (program, place) = (finder.program, feature.place());
    let own = own_improvements(program, finder.outline, feature.setting);
    let cleared = place.cover.filter(|_| !own.is_empty()).and_then(|cover| {
        let gone = cover.undone(program);
        let mut removals = jobs.iter().filter(|job| !never_makes(program, **job, gone));
        removals.find_map(|job| {
            // A cleared tile may count as ordinary only once it is built on.
            let scene =
                finder.allowing(*job, &place.scene, Freedom::Owner).unwrap_or(place.scene.clone());
            let changes =
                Setting::between(&scene.situation, &finder.perform(*job, &scene.situation)?.after);
            (changes == [gone]).then(|| scene.given(&changes))
        })
    });
    for (job, scene) in [&place.scene]
        .into_iter()
        .chain(&cleared)
        .flat_map(|scene| jobs.iter().map(move |job| (*job, scene)))
    {
        if own.iter().all(|it| never_makes(program, job, *it)) {
            continue;
        }
        let Some(scene) = finder.allowing(job, scene, Freedom::Owner) else { continue };
        if finder.perform(job, &scene.situation).is_some_and(|done| {
            own.iter().any(|it| it.holds_in(&done.after) && !it.holds_in(&scene.situation))
        }) {
            return Some((job, scene));
        }
    }
    let candidate = |job: &TileJob| {
        let scene = finder.allowing(*job, &place.scene, Freedom::Owner)?;
        let after = finder.perform(*job, &scene.situation)?.after;
        let gain = finder.gain(&scene.situation, &after);
        let is_kept = tile.iter().chain([&feature.setting]).all(|setting| setting.holds_in(&after));
        if gain <= 0.0 || !is_kept || !scene.is_common(&place.scene, program, finder.outline) {
            return None;
        }
        let bare = scene.with(&[feature.setting.undone(program)]).situation;
        let is_special =
            finder.perform(*job, &bare).is_none_or(|done| finder.gain(&bare, &done.after) < gain);
        // An input's member has no conditions to show that it is rare, so it must be special.
        (is_special || matches!(job, TileJob::Action(_))).then_some(Candidate {
            job: *job,
            scene,
            gain,
            is_special,
        })
    };
    let best = jobs
        .iter()
        .filter(|_| own.is_empty() && feature.is_placed)
        .filter_map(candidate)
        .min_by(|one, other| {
            let rank = |candidate: &Candidate| (!candidate.is_special, candidate.scene.given.len());
            rank(one).cmp(&rank(other)).then(other.gain.total_cmp(&one.gain))
        })?;
    Some((best.job, best.scene))
}

struct Candidate {
    job: TileJob,
    scene: Scene,
    gain: f64,
    is_special: bool,
}

//! What a mod adds that no player will meet or choose.

use indexmap::IndexSet;

use super::additions::Additions;
use crate::analysis::chart::{
    Column, Finder, Freedom, Outline, Scene, Setting, Survey, TileJob, own_improvements,
};
use crate::analysis::diff::prerequisites;
use crate::analysis::ordinary::{is_set_by_work, owners_sets};
use crate::diagnostic::{Code, Finding, counted, short_list};
use crate::diagram::Layout;
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{InputType, Program, Scalar, Situation, SlotId, Stage};
use crate::source::Span;

/// The new jobs that are looked at, and the switches that each is tried with.
const MOST_JOBS: usize = 60;
const MOST_SWITCHES: usize = 150;

struct Judge<'a> {
    loaded: &'a Loaded,
    finder: Finder<'a>,
    machine: Machine<'a, Plain>,
    /// The figures of which more is better.
    columns: Vec<Column>,
    /// The one that was last found to be as good comes first, since it is likely to be so again.
    jobs: Vec<TileJob>,
}

pub fn notes(loaded: &Loaded) -> Vec<Finding> {
    let Some(added) = Additions::of(loaded) else { return Vec::new() };
    let (program, outline) = (&loaded.program, Outline::of(loaded));
    let is_new = |setting: Setting| added.has(setting);
    let is_new_job = |job: &TileJob| added.has_job(*job);
    let mut rows = outline.tile.iter().chain(&outline.features).chain(&outline.improvements);
    let has_new_row = rows.any(|input| {
        program[*input].ty.kind().is_some() && Setting::options(program, *input).any(is_new)
    });
    let has_new_job = Survey::jobs(program, &outline).iter().any(is_new_job);
    if !has_new_row && !has_new_job {
        return Vec::new();
    }
    let layout = Layout::of(program);
    let mut finder = Finder::new(loaded, &layout, &outline);
    let survey = Survey::of_places(loaded, &mut finder, &is_new, has_new_job);
    let bonuses = outline.columns.iter().filter(|it| {
        loaded.manifest.page.bonuses.iter().any(|name| name.text == program[it.rule].name.text)
    });
    let columns = outline.goods.iter().chain(bonuses).cloned().collect();
    let mut judge = Judge {
        loaded,
        finder,
        machine: Machine::plain(program),
        columns,
        jobs: survey.jobs.clone(),
    };

    let tiles = survey.tiles.iter().filter_map(|tile| Some((tile.setting?, &tile.scene)));
    let features = || survey.features.iter().flatten();
    let unplaced = features().filter(|it| !it.is_placed).map(|it| (it.setting, &it.place().scene));
    let mut findings: Vec<Finding> = tiles
        .chain(unplaced)
        .filter(|it| is_new(it.0))
        .filter_map(|(it, scene)| judge.not_generated(it, scene))
        .collect();

    let places = features().filter(|it| it.is_placed).flat_map(|it| &it.places).map(|it| &it.scene);
    let scenes: Vec<&Scene> = survey.tiles.iter().map(|tile| &tile.scene).chain(places).collect();
    // One that gives the use of a resource is chosen for that.
    let needed: Vec<Setting> =
        features().flat_map(|it| own_improvements(program, &outline, it.setting)).collect();
    let switches = switches(program, &added.stages(), &outline);
    let jobs = survey.jobs.iter().copied().filter(is_new_job).take(MOST_JOBS);
    findings.extend(jobs.filter_map(|job| judge.never_best(job, &scenes, &switches, &needed)));
    findings
}

/// Lists of settings that may favour a new job: each flag of the tile, all that the mod's own stages
/// read, and every tech.
fn switches(program: &Program, own: &[&Stage], outline: &Outline) -> Vec<Vec<Setting>> {
    let parts: Vec<_> = own.iter().flat_map(|it| it.guard.into_iter().chain([it.result])).collect();
    let is_open = |slot: &SlotId| {
        let input = program[*slot].input;
        !outline.is_of_tile(input)
            && !is_set_by_work(program, input)
            && Some(input) != outline.per()
    };
    let most = |slot: SlotId| Setting { slot, value: program[slot].high };
    let is_member =
        |slot: &SlotId| matches!(program[program[*slot].input].ty, InputType::Member { .. });
    let (members, read): (Vec<SlotId>, Vec<SlotId>) =
        program.slots_read(&parts).into_iter().filter(is_open).partition(is_member);
    let lines: Vec<_> = program.unusual.iter().map(|line| line.condition).collect();
    let (placing, owners) = (program.slots_read(&lines), owners_sets(program, outline));
    let techs = placing.iter().copied().filter(|slot| owners.contains(&program[*slot].input));
    let mut all = vec![Vec::new(), read.iter().copied().map(most).collect()];
    all.extend(
        techs
            .map(most)
            .collect::<Vec<_>>()
            .chunk_by(|a, b| program[a.slot].input == program[b.slot].input)
            .filter(|it| it.len() > 1)
            .map(<[_]>::to_vec)
            .take(3),
    );
    let flags = placing
        .into_iter()
        .filter(|slot| is_open(slot) && program[program[*slot].input].ty == InputType::Flag);
    all.extend(
        IndexSet::<SlotId>::from_iter(read.into_iter().chain(flags))
            .into_iter()
            .map(|slot| vec![most(slot)]),
    );
    all.extend(
        members
            .into_iter()
            .flat_map(|slot| Setting::options(program, program[slot].input))
            .map(|it| vec![it]),
    );
    all
}

impl Judge<'_> {
    fn not_generated(&mut self, setting: Setting, scene: &Scene) -> Option<Finding> {
        let program = &self.loaded.program;
        let line = self.loaded.unusual(None).holding(self.machine.at(&scene.situation)).next()?;
        let name = setting.name(program);
        let message = format!(
            "no new map will have {}",
            program.bindings.title(&name).map_or(format!("`{name}`"), str::to_owned)
        );
        let span = program.declaration_of_value(setting.slot, setting.value);
        let finding = Finding::new(Code::NotGenerated, span, message).label(line.reason.clone());
        Some(finding.help("if only a map editor or a script is to place it, all is well"))
    }

    fn figures(&mut self, situation: &Situation) -> Vec<Scalar> {
        self.columns.iter().map(|column| column.value(&mut self.machine, situation)).collect()
    }

    /// The improvement that a job leaves, or else the job, with its place.
    fn subject(&self, job: TileJob, before: &Situation, after: &Situation) -> (String, Span) {
        let program = &self.loaded.program;
        let is_built = |it: &Setting| {
            let input = program[it.slot].input;
            program[input].ty.kind().is_some()
                && !self.finder.outline.is_of_tile(input)
                && *it != it.undone(program)
        };
        let (name, span) = match (Setting::between(before, after).into_iter().find(is_built), job) {
            (Some(built), _) | (None, TileJob::Set(built)) => {
                (built.name(program), program.declaration_of_value(built.slot, built.value))
            }
            (None, TileJob::Action(action)) => {
                (job.name(program), program.actions[action].name.span)
            }
        };
        (program.bindings.title(&name).map_or(format!("`{name}`"), str::to_owned), span)
    }

    /// A job that rules this one out, and makes at least as much of everything.
    fn rival(&mut self, job: TileJob, before: &Situation, after: &Situation) -> Option<String> {
        let (own, changes) = (self.figures(after), Setting::between(before, after));
        let at = (0..self.jobs.len()).find(|at| {
            let other = self.jobs[*at];
            let Some(done) = self.finder.perform_ordinarily(other, before).filter(|_| other != job)
            else {
                return false;
            };
            let both = self.finder.perform(other, after);
            both.is_none_or(|both| changes.iter().any(|change| !change.holds_in(&both.after)))
                && self
                    .figures(&done.after)
                    .iter()
                    .zip(&own)
                    .all(|(theirs, own)| theirs.minus(*own).signum() >= 0)
        })?;
        self.jobs[..=at].rotate_right(1);
        let theirs = self.finder.perform(self.jobs[0], before)?.after;
        Some(self.subject(self.jobs[0], before, &theirs).0)
    }

    fn never_best(
        &mut self,
        job: TileJob,
        scenes: &[&Scene],
        switches: &[Vec<Setting>],
        needed: &[Setting],
    ) -> Option<Finding> {
        let program = &self.loaded.program;
        let (mut rivals, mut own, mut tiles, mut gains) = (IndexSet::new(), None, 0_usize, false);
        for scene in scenes.iter().filter(|_| switches.len() <= MOST_SWITCHES) {
            let Some(scene) = self.finder.allowing(job, scene, Freedom::Owner) else { continue };
            let earlier = scene.given.iter().flat_map(|it| prerequisites(program, it.slot));
            let scene =
                scene.with(&earlier.map(|slot| Setting { slot, value: 1 }).collect::<Vec<_>>());
            tiles += 1;
            for before in switches.iter().map(|switch| scene.with(switch).situation) {
                let Some(done) = self.finder.perform_ordinarily(job, &before) else { continue };
                if needed.iter().any(|it| it.holds_in(&done.after)) {
                    return None;
                }
                gains |= self.finder.gain(&before, &done.after) > 0.0;
                rivals.insert(self.rival(job, &before, &done.after)?);
                own = own.or(Some(self.subject(job, &before, &done.after)));
            }
        }
        let ((name, span), rivals) = (own?, Vec::from_iter(rivals));
        let label =
            format!("{} makes at least as much of everything", short_list(&rivals, 4, "or"));
        let finding =
            Finding::new(Code::NeverBest, span, format!("{name} is never the best choice"))
                .label(label);
        let looked = format!(
            "it was tried on the {} that allow it, early and late in a game; the turns of work, and whatever is not a tile's figure, are not counted",
            counted(tiles, "tile")
        );
        gains.then(|| {
            finding.note(looked).help("raise its yield, or let it stand where the others can't")
        })
    }
}

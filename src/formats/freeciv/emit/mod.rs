//! Builds a mod into a whole ruleset, by editing a copy of the folder that it stands on.
//!
//! The copy is read afresh for each round: sections, then cells, then stages. So each
//! round finds what the earlier ones wrote, as if it had always been there.

mod builtin;
mod cells;
mod effects;
mod fragments;
mod order;
mod playing;
mod requirements;
mod round;
mod sections;
mod shapes;
mod stages;
mod steps;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::FORMAT;
use super::amend::OCEAN_DEPTH;
use super::files::copy::RulesetCopy;
use super::files::dialect::Dialect;
use super::files::objects::has_rest;
use super::import::model::OCEANIC;
use crate::diagnostic::{Code, Finding, Severity, quoted_list};
use crate::error::Error;
use crate::formats::emit::{BackEnd, Built, Caveats, Entry, Job, Place, Refusal, Task};
use crate::layering::Layer;
use crate::model::{DEFAULT_RULE, Program};
use crate::objects::{Amendment, Object, number};

/// The files that the server needs, and that say nothing about tiles.
const UNREAD: [&str; 3] = ["cities.ruleset", "nations.ruleset", "styles.ruleset"];

#[derive(Debug)]
pub struct FreecivBackEnd;

impl BackEnd for FreecivBackEnd {
    fn buildable(&self) -> &'static str {
        "fields, cells, new members, and stages that stand where the engine's effects do"
    }

    fn place(&self, game: &Program, rule: &str) -> Option<Place> {
        (rule == DEFAULT_RULE).then(|| Place::After(order::last_addition(game).to_owned()))
    }

    fn example(&self, terrain: &str, good: &str) -> String {
        format!("+1 {good} when terrain == {terrain} and city_center")
    }

    fn builtin(&self) -> Option<&'static str> {
        Some("freeciv")
    }

    fn bridge(&self, game: &Program, mods: &[Layer]) -> Option<String> {
        Some(builtin::bridge::text(game, mods))
    }

    fn adapt(&self, game: &Program, layers: &mut [Layer]) {
        builtin::adapt(game, layers);
    }

    fn build(&self, job: &Job) -> Result<Built, Refusal> {
        if job.task == Task::Port {
            return Err(Refusal::Error(Error::Usage(format!(
                "`{}` is a whole ruleset, and only a mod can be built for Freeciv; write one that \
                 extends the folder or `freeciv`",
                job.name
            ))));
        }
        let mut copy = RulesetCopy::of(&job.game, job.folder)?;
        let (changes, mut caveats) = (&job.changes, Caveats::new(FORMAT.title));
        let dialect = Dialect::of_version(job.objects.version);
        copy.edit(has_rest(job.objects), |opened| sections::write(job, opened))?;
        if !changes.cells.is_empty() {
            round::edit(&mut copy, job, |round| cells::write(job, round, &mut caveats))?;
        }
        if changes.stages.iter().any(|change| change.rule == "move_cost") {
            round::edit(&mut copy, job, |round| fragments::refine(job, round))?;
        }
        if !changes.stages.is_empty() {
            round::edit(&mut copy, job, |round| stages::write(job, round, &mut caveats))?;
        }
        for (name, line) in &changes.values {
            caveats.add(
                *line,
                &format!("a change to `{name}`"),
                "the engine works that out, from the ruleset's figures and requirements",
                "patch the cells or the fields that it reads, such as `road_turns` of `Terrain`",
            );
        }
        let menu_files = playing::menu_files(job.folder, dialect, &copy.settings);
        let mut files = copy.into_files();
        files.extend(menu_files);
        let mut steps = Vec::from_iter(completion(job, &files, dialect).map_err(Refusal::Finding)?);
        steps.extend(playing::instructions(job.folder, dialect));
        Ok(Built {
            files,
            entry: Entry::Ruleset,
            caveats,
            side_effects: Vec::new(),
            warnings: job.amendments.iter().filter_map(|it| unplaced_water(job, it)).collect(),
            instructions: steps,
        })
    }
}

/// The step that completes a folder which holds only the files about tiles. A whole ruleset that
/// lacks a file is refused, as it is by the server.
fn completion(
    job: &Job,
    files: &BTreeMap<PathBuf, Vec<u8>>,
    dialect: Dialect,
) -> Result<Option<String>, Finding> {
    let mut lacking = [&UNREAD[..], &["units.ruleset"]].concat();
    lacking.extend((dialect >= Dialect::V32).then_some("actions.ruleset"));
    lacking.retain(|name| !files.contains_key(Path::new(name)));
    if lacking.is_empty() {
        return Ok(None);
    }
    let names = quoted_list(&lacking, "and");
    if UNREAD.iter().all(|name| lacking.contains(name)) {
        return Ok(Some(format!(
            "The server also needs {names}. Get them from where the base came from, put them in the base, and build again."
        )));
    }
    Err(Finding::new(Code::GameFile, job.game.whole, format!("this ruleset lacks {names}"))
        .note("the server refuses to load it, so nothing is built on it")
        .help("copy what is missing from the ruleset that this one is based on"))
}

/// The generator gives a tile the first water whose depth is nearest to the tile's.
fn unplaced_water(job: &Job, amendment: &Amendment) -> Option<Finding> {
    let has_flag = |it: &Object, flag: &str| it.texts("flags").iter().any(|own| own.is(flag));
    let depth = |it: &Object| {
        let is_placed = it.text("class")?.is(OCEANIC) && !has_flag(it, "NotGenerated");
        is_placed.then(|| (number(it.integer(OCEAN_DEPTH)), has_flag(it, "Frozen")))
    };
    let new = amendment.added().filter(|it| it.kind == "terrain" && depth(it).is_some())?;
    let first = job.objects.of("terrain").iter().find(|it| depth(it) == depth(new))?;
    (!first.is_one_with(new)).then(|| {
        Finding::new(
            Code::NotGenerated,
            amendment.line,
            format!("no map will have {}", new.title()),
        )
        .note(format!(
            "{} has the same depth, and the map generator takes the first",
            first.title()
        ))
        .help("give it a `property_ocean_depth` of its own; a coast is 25 to 39 deep")
        .with_severity(Severity::Warning)
    })
}

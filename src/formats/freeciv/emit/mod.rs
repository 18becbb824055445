//! Builds a mod into a whole ruleset, by editing a copy of the folder that it stands on.
//!
//! The copy is read afresh for each of three rounds: new members, then cells, then stages. So each
//! round finds what the earlier ones wrote, as if it had always been there.

mod builtin;
mod cells;
mod effects;
mod members;
mod order;
mod requirements;
mod round;
mod shapes;
mod stages;
mod steps;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::FORMAT;
use super::files::copy::RulesetCopy;
use super::files::dialect::Dialect;
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::error::Error;
use crate::formats::emit::{BackEnd, Built, Caveats, Entry, Job, Refusal, Task};
use crate::layering::Layer;
use crate::model::Program;

/// The files that the server needs, and that say nothing about tiles.
const UNREAD: [&str; 3] = ["cities.ruleset", "nations.ruleset", "styles.ruleset"];

#[derive(Debug)]
pub struct FreecivBackEnd;

impl BackEnd for FreecivBackEnd {
    fn buildable(&self) -> &'static str {
        "the cells of terrains and resources, new ones that are `like` another, and stages that \
         stand where the engine's effects do"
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
        let mut dialect = Dialect::V30;
        round::edit(&mut copy, job, |round| {
            members::add(job, round, &mut caveats);
            dialect = round.ruleset.dialect;
        })?;
        if !changes.cells.is_empty() || !changes.members.is_empty() {
            round::edit(&mut copy, job, |round| cells::write(job, round, &mut caveats))?;
        }
        if !changes.stages.is_empty() {
            round::edit(&mut copy, job, |round| stages::write(job, round, &mut caveats))?;
        }
        for (name, line) in &changes.values {
            caveats.add(
                *line,
                &format!("a change to `{name}`"),
                "the engine works that out, from the ruleset's figures and requirements",
                "patch the cells that it reads, such as `road_turns` of `Terrain`, or make the \
                 change in the folder's own files",
            );
        }
        let files = copy.into_files();
        let mut steps = Vec::from_iter(completion(job, &files, dialect).map_err(Refusal::Finding)?);
        steps.extend(instructions(job.folder, dialect));
        Ok(Built {
            files,
            entry: Entry::Ruleset,
            caveats: caveats.findings,
            side_effects: Vec::new(),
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
            "Add {names} to {{DIR}}: the server needs them, and the base has none."
        )));
    }
    Err(Finding::new(Code::GameFile, job.game.whole, format!("this ruleset lacks {names}"))
        .note("the server refuses to load it, so nothing is built on it")
        .help("copy what is missing from the ruleset that this one is based on"))
}

fn instructions(folder: &str, dialect: Dialect) -> Vec<String> {
    let name = shlex::try_quote(folder).unwrap_or_default();
    let version = match dialect {
        Dialect::V26 => "2.6",
        Dialect::V30 => "3.0",
        Dialect::V31 => "3.1",
        Dialect::V32 => "3.2",
        Dialect::Later | Dialect::Freeciv21 | Dialect::Web => {
            return vec![
                "Copy {DIR} into the game's data folder, beside its other rulesets.".to_owned(),
                format!("Start a server, and type: rulesetdir {folder}"),
            ];
        }
    };
    let start = match dialect {
        Dialect::V26 => format!("Start freeciv-server, and type: rulesetdir {folder}"),
        _ => format!("Start a server: freeciv-server --ruleset {name}"),
    };
    vec![
        format!("Install it: mkdir -p ~/.freeciv/{version} && cp -r {{DIR}} ~/.freeciv/{version}/"),
        start,
        "In Freeciv, choose Connect to Network Game, and join localhost.".to_owned(),
    ]
}

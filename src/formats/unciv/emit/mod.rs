//! Writes a mod as an extension that holds only the objects that changed.

mod cells;
mod conditions;
mod extension;
mod members;
mod removals;
mod stages;
mod terms;
mod titles;
mod uniques;

use std::path::PathBuf;

use self::extension::Extension;
use super::FORMAT;
use super::import::model::Rules;
use super::import::tiles::Map;
use crate::diagnostic::{Findings, printable};
use crate::error::Error;
use crate::formats::emit::{BackEnd, Built, Caveats, Entry, Job, Refusal, Task};
use crate::model::Program;

#[derive(Debug)]
pub struct UncivBackEnd;

struct Builder<'a> {
    job: &'a Job<'a>,
    /// The wanted rules.
    program: &'a Program,
    /// The game's own objects.
    map: &'a Map<'a>,
    extension: Extension<'a>,
    caveats: Caveats,
}

impl BackEnd for UncivBackEnd {
    fn buildable(&self) -> &'static str {
        "cells, new terrains, features, resources and improvements, and stages that add whole \
         numbers"
    }

    fn build(&self, job: &Job) -> Result<Built, Refusal> {
        if job.task == Task::Port {
            return Err(Refusal::Error(Error::Usage(format!(
                "`{}` is not a mod of an Unciv ruleset; start one with `yieldc new NAME --extends \
                 FOLDER`",
                job.name
            ))));
        }
        let (rules, mut caveats) = (Rules::of(job.objects), Caveats::new(FORMAT.title));
        // Its mistakes were reported when the files were read.
        let map = &Map::new(&rules, &mut Findings::default());
        let removals = removals::find(job, &rules, &mut caveats);
        let extension = Extension::new(job.objects, &removals);
        let mut builder = Builder { job, program: job.wanted, map, extension, caveats };
        builder.write_members();
        builder.write_cells();
        builder.write_stages();
        for (name, line) in &job.changes.values {
            builder.caveats.add(
                *line,
                &format!("a change to `{name}`"),
                "that is part of the game's program",
                "change a table's cells, or add a stage, instead",
            );
        }
        let in_folder =
            |(name, text): (_, String)| (PathBuf::from("jsons").join(name), text.into());
        Ok(Built {
            files: builder.extension.files().map(in_folder).collect(),
            entry: Entry::Mod,
            caveats: builder.caveats.findings,
            side_effects: removals.side_effects,
            instructions: instructions(job, &rules),
        })
    }
}

fn instructions(job: &Job, rules: &Rules) -> Vec<String> {
    let shown = |name: &str| format!("`{}`", printable(name, 100));
    let base = rules.mod_names.first().map_or("", String::as_str);
    let extensions = rules.mod_names.iter().skip(1).map(String::as_str).chain([job.folder]);
    let extensions: Vec<String> = extensions.map(shown).collect();
    vec![
        "Copy the folder {DIR} into Unciv's `mods` folder, and start the game.".to_owned(),
        format!(
            "Start a new game on the base ruleset that is in {}. Under \"Extension mods\", tick {}.",
            shown(base),
            extensions.join(", then ")
        ),
    ]
}

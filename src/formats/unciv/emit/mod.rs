//! Writes a mod as an extension that holds only the objects that changed.

mod asks;
mod cells;
mod conditions;
mod extension;
mod members;
mod removals;
mod stages;
mod titles;
mod uniques;

use std::path::PathBuf;

use self::extension::Extension;
use self::titles::Titles;
use super::files::merge;
use super::import::model::{Rules, is_matched};
use super::import::tiles::Map;
use crate::diagnostic::{Finding, printable};
use crate::error::Error;
use crate::files::Reader;
use crate::formats::job::{self, Built, Entry, Job, Task};
use crate::model::Program;
use crate::source::Span;

pub const BUILDABLE: &str = "cells, new terrains, features, resources and improvements, and stages \
                             that add whole numbers";

struct Builder<'a> {
    job: &'a Job<'a>,
    /// The wanted rules.
    program: &'a Program,
    /// The game's own objects.
    map: &'a Map<'a>,
    titles: Titles,
    extension: Extension<'a>,
    doubts: Vec<Finding>,
}

fn doubt(place: Span, what: &str, why: &str, instead: &str) -> Finding {
    job::doubt("Unciv", place, what, why, instead)
}

impl Builder<'_> {
    /// Adds a doubt, unless the line has it already.
    fn refuse(&mut self, line: Span, what: &str, why: &str, instead: &str) {
        let doubt = doubt(line, what, why, instead);
        if !self.doubts.iter().any(|it| it.span == line && it.message == doubt.message) {
            self.doubts.push(doubt);
        }
    }
}

pub fn build(job: &Job, reader: &mut Reader) -> Result<Built, Error> {
    if job.task == Task::Port {
        return Err(Error::Usage(format!(
            "`{}` is not a mod of an Unciv ruleset; start one with `yieldc new NAME --extends FOLDER`",
            job.name
        )));
    }
    let whole = reader.place(job.rules);
    let objects = merge::read(job.rules, job.mods, whole, is_matched, reader)?;
    let rules = Rules::of(&objects);
    let map = Map::new(&rules, &mut reader.findings);
    let removals = removals::find(job, &objects, &rules, &reader.sources);
    let mut builder = Builder {
        job,
        program: job.wanted.program,
        map: &map,
        titles: Titles::new(&map),
        extension: Extension::new(&objects, &removals),
        doubts: removals.doubts,
    };
    builder.write_members();
    builder.write_cells();
    builder.write_stages();
    for (name, span) in &job.changes.values {
        builder.doubts.push(doubt(
            *span,
            &format!("a change to `{name}`"),
            "that is part of the game's program",
            "change a table's cells, or add a stage, instead",
        ));
    }
    let files = builder
        .extension
        .files()
        .map(|(name, text)| (PathBuf::from("jsons").join(name), text.into_bytes()));
    Ok(Built {
        files: files.collect(),
        entry: Entry::Mod,
        doubts: builder.doubts,
        side_effects: removals.side_effects,
        instructions: instructions(job, &rules),
    })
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

//! Writes a mod as an extension that holds only the objects that changed, or into a copy of the
//! hand-written one that it extends.

mod cells;
mod conditions;
mod extension;
mod generation;
mod names;
mod pictures;
mod removals;
mod stages;
mod terms;
mod titles;
mod uniques;

use self::extension::Extension;
use super::FORMAT;
use super::files::copy::ExtensionCopy;
use super::import::model::Rules;
use super::import::tiles::Map;
use crate::diagnostic::{Advice, Findings, printable};
use crate::error::Error;
use crate::formats::emit::{BackEnd, Built, Caveats, Entry, Job, Place, Refusal, Task};
use crate::model::{DEFAULT_RULE, Program};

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
        "fields, cells, new members, and stages that add whole numbers"
    }

    fn place(&self, _game: &Program, rule: &str) -> Option<Place> {
        (rule == DEFAULT_RULE).then(|| Place::Before(stages::AFTER_UNIQUES.to_owned()))
    }

    fn example(&self, terrain: &str, good: &str) -> String {
        format!("+1 {good} when terrain == {terrain} and has_fresh_water")
    }

    fn build(&self, job: &Job) -> Result<Built, Refusal> {
        if job.task == Task::Port {
            return Err(Refusal::Error(Error::Usage(String::from(Advice {
                command_line: format!(
                    "`{}` is not a mod of an Unciv ruleset; start one with `yieldc new NAME \
                     --extends FOLDER`",
                    job.name
                ),
                playground: format!(
                    "`{}` is not a mod of an Unciv ruleset; open one, and start a mod of it",
                    job.name
                ),
            }))));
        }
        let (rules, mut caveats) = (Rules::of(job.objects), Caveats::new(FORMAT.title));
        // Its mistakes were reported when the files were read.
        let map = &Map::new(&rules, &mut Findings::default());
        let removals = removals::find(job, &rules, &mut caveats);
        let extension = Extension::new(job, &removals);
        let mut builder = Builder { job, program: job.wanted, map, extension, caveats };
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
        let side_effects =
            [removals.side_effects, names::taken(job), builder.write_generation()].concat();
        let mut copy = ExtensionCopy::of(&job.game)?;
        let warnings = Vec::from_iter(builder.write_pictures(&mut copy)?);
        builder.extension.write(&mut copy, job.game.extended_layer());
        let has_pictures = copy.files.keys().any(|path| path.starts_with("Images"));
        Ok(Built {
            files: copy.files,
            entry: Entry::Mod,
            caveats: builder.caveats,
            side_effects,
            warnings,
            instructions: instructions(job, has_pictures),
        })
    }
}

fn instructions(job: &Job, has_pictures: bool) -> Vec<String> {
    let shown = |name: &str| format!("`{}`", printable(name, 100));
    let extensions: Vec<String> = job
        .game
        .required()
        .map(|it| shown(&extension::as_shown(it)))
        .chain([shown(job.folder)])
        .collect();
    let mut steps = vec![
        "Copy the folder {DIR} into Unciv's `mods` folder, which is beside Unciv.exe or Unciv.jar, \
         or from a Linux package in ~/.local/share/Unciv."
            .to_owned(),
        format!(
            "Start a new game on the base ruleset that is in {}. Under \"Extension mods\", tick {}.",
            shown(&job.game.names[0]),
            extensions.join(", then ")
        ),
    ];
    steps.extend(job.game.extended_layer().map(|layer| {
        format!("Leave {} unticked, since this is a copy of it.", shown(&job.game.names[layer]))
    }));
    steps.extend(has_pictures.then(|| {
        "Publish that copy of the folder: on a computer, the game packs the pictures in it for phones.".to_owned()
    }));
    steps
}

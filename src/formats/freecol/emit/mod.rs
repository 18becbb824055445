//! Builds a mod folder: from a `.yield` mod of FreeCol's rules, or from another game's ruleset.

mod bases;
mod cells;
mod effect;
mod element;
mod looks;
mod order;
mod owners;
mod patch;
mod port;
mod removal;
mod setting;
mod stages;

use self::element::{Element, escaped};
use self::looks::message;
use self::patch::Patch;
use super::FORMAT;
use super::files::SCHEMA;
use super::files::copy::ModCopy;
use super::files::packages::DESCRIPTOR;
use super::import::model::Specification;
use super::import::vocabulary::Vocabulary;
use crate::diagnostic::{Finding, Findings};
use crate::formats::emit::{BackEnd, Built, Caveats, Entry, Job, Place, Refusal, Task};
use crate::model::{DEFAULT_RULE, Program};
use crate::objects::Log;

#[derive(Debug)]
pub struct FreeColBackEnd;

struct Builder<'a> {
    job: &'a Job<'a>,
    vocabulary: &'a Vocabulary<'a>,
    patch: Patch<'a>,
    caveats: Caveats,
    side_effects: Vec<Finding>,
}

impl Builder<'_> {
    /// The id of one of the game's resources, or of one that has been added.
    fn resource_id(&self, name: &str) -> Option<String> {
        let own = self.vocabulary.resources.iter().find(|one| one.member.as_str() == name);
        let new = self.patch.new_resources.iter().find(|one| one.name == name);
        own.map(|one| one.ty.id.text.clone()).or(new.map(|one| one.id.clone()))
    }
}

impl BackEnd for FreeColBackEnd {
    fn buildable(&self) -> &'static str {
        "fields, new members, the cells of `Terrain`, `Resource` and `Difficulty`, a building's \
         `walls`, `road_move`, `river_move`, and stages of `yield` and `center_yield` that add or \
         multiply"
    }

    fn place(&self, _game: &Program, rule: &str) -> Option<Place> {
        (rule == DEFAULT_RULE).then(stages::usual_place)
    }

    fn example(&self, terrain: &str, good: &str) -> String {
        format!("+1 {good} when terrain == {terrain} and not is_specialist")
    }

    fn port_focus(&self) -> Vec<String> {
        port::focus()
    }

    fn build(&self, job: &Job) -> Result<Built, Refusal> {
        // Its mistakes were reported when the files were read.
        let specification =
            Specification::of(job.objects, &mut Findings::default(), &mut Log::new(&SCHEMA));
        let vocabulary = Vocabulary::new(&specification, job.game.whole, &mut &*job.onto.bindings);
        let mut builder = Builder {
            job,
            vocabulary: &vocabulary.map_err(Refusal::Finding)?,
            patch: Patch::new(&specification, job.amendments),
            caveats: Caveats::new(FORMAT.title),
            side_effects: Vec::new(),
        };
        match job.task {
            Task::Mod => {
                builder.cells();
                builder.stages();
            }
            Task::Port => builder.port()?,
        }
        for (_, line) in builder.patch.removed().skip(1) {
            builder.caveats.add(
                line,
                "a second removal",
                "the engine stops reading a mod at its first `delete`",
                "remove it in a mod of its own",
            );
        }
        let mut copy = ModCopy::of(&job.game)?;
        let id = describe(job, &mut copy);
        let sections = builder.patch.sections();
        let text: String = sections.iter().map(|section| section.indented("  ")).collect();
        copy.add_sections(
            &text,
            Element::new("freecol-specification").with("id", id).holding(sections).document(),
        );
        let warnings = builder.write_looks(&mut copy)?;
        Ok(Built {
            files: copy.files,
            entry: Entry::Mod,
            instructions: instructions(job),
            caveats: builder.caveats,
            side_effects: builder.side_effects,
            warnings,
        })
    }
}

/// Writes what the game lists the mod by, unless it is a copy of one that has that. Gives its id.
fn describe(job: &Job, copy: &mut ModCopy) -> String {
    let last = job.game.required().last();
    let parent = last.unwrap_or(&job.game.names[0]);
    let mut id = job.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if id == parent {
        id += "_built";
    }
    if job.game.extended.is_none() {
        let descriptor = Element::new("mod").with("id", &id).with("parent", parent).document();
        copy.files.insert(DESCRIPTOR.into(), descriptor.into_bytes());
        let (name, description) =
            (message(job.name), message(job.description.unwrap_or("Built by yieldc.")));
        copy.add_lines(
            "FreeColMessages.properties",
            &format!("mod.{id}.name={name}\nmod.{id}.shortDescription={description}\n"),
        );
    } else if job.game.mods.last().map(|it| it.as_path()) != job.game.extended {
        copy.set_parent(&escaped(parent));
    }
    id
}

fn instructions(job: &Job) -> Vec<String> {
    let after =
        job.game.required().last().map(|last| format!(", after `{last}`")).unwrap_or_default();
    let own = job.game.extended_layer();
    let name = own.map_or(job.name, |layer| &job.game.names[layer]);
    let instead = if own.is_some() { format!(", in place of `{name}`") } else { String::new() };
    vec![
        format!(
            "Copy {{DIR}} into FreeCol's `mods` folder{instead}. That is in ~/.local/share/freecol on \
             Linux, ~/Library/Application Support/freecol on macOS, or Documents\\freecol on Windows."
        ),
        format!("Start FreeCol, add `{name}` under Preferences, Mods{after}, and restart it."),
        format!("Start a new game with the rules `{}`.", job.game.names[0]),
    ]
}

//! Builds a mod folder: from a `.yield` mod of FreeCol's rules, or from another game's ruleset.

mod bases;
mod cells;
mod effect;
mod element;
mod order;
mod owners;
mod patch;
mod port;
mod removal;
mod setting;
mod stages;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::element::Element;
use self::patch::Patch;
use super::FORMAT;
use super::files::SCHEMA;
use super::files::packages::SPECIFICATION;
use super::import::model::Specification;
use super::import::vocabulary::Vocabulary;
use crate::diagnostic::{Finding, Findings};
use crate::formats::emit::{BackEnd, Built, Caveats, Entry, Job, Refusal, Task};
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
        "the cells of `Terrain`, `Resource` and `Difficulty`, a building's `walls`, new resources, \
         `road_move`, `river_move`, and stages of `yield` and `center_yield` that add or multiply"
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
            patch: Patch::new(&specification),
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
        let names = &job.game.names;
        Ok(Built {
            files: files(&builder, &names[names.len() - 1]),
            entry: Entry::Mod,
            instructions: instructions(job.name, names),
            caveats: builder.caveats.findings,
            side_effects: builder.side_effects,
        })
    }
}

/// One line of text in which the game finds no escape, template or markup.
fn message(text: &str) -> String {
    let plain = text.chars().map(|c| match c {
        '\\' => '/',
        '{' | '<' => '(',
        '}' | '>' => ')',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c,
    });
    plain.collect()
}

fn files(builder: &Builder, parent: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let (job, patch) = (builder.job, &builder.patch);
    let mut id = job.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if id == parent {
        id += "_built";
    }
    let description = job.description.unwrap_or("Built by yieldc.");
    let mut messages = format!("mod.{id}.name={}\n", message(job.name));
    messages += &format!("mod.{id}.shortDescription={}\n", message(description));
    let mut pictures = String::new();
    for new in &patch.new_resources {
        let name = message(&new.name.replace('_', " "));
        messages += &format!("{0}.name={name}\n{0}.description={name}\n", new.id);
        if let Some(model) = &new.model {
            let (id, model) = (message(&new.id), message(model));
            pictures += &format!("image.tileitem.{id}=resource:image.tileitem.{model}\n");
        }
    }
    let files = [
        ("mod.xml", Element::new("mod").with("id", &id).with("parent", parent).document()),
        (SPECIFICATION, patch.document(&id)),
        ("FreeColMessages.properties", messages),
        ("resources.properties", pictures),
    ];
    let written = files.into_iter().filter(|(_, text)| !text.is_empty());
    written.map(|(name, text)| (name.into(), text.into_bytes())).collect()
}

/// `stack` names the rules and then the mods that it was built onto.
fn instructions(name: &str, stack: &[String]) -> Vec<String> {
    let after = match stack {
        [_, .., last] => format!(", after `{last}`"),
        _ => String::new(),
    };
    vec![
        "Copy {DIR} into FreeCol's `mods` folder, which on Linux is ~/.local/share/freecol/mods."
            .to_owned(),
        format!("Start FreeCol, add `{name}` under Preferences, Mods{after}, and restart it."),
        format!("Start a new game with the rules `{}`.", stack[0]),
    ]
}

//! `build`: has a format write a game's own files, then reads them back and compares them with
//! their source. Nothing here touches the disk.

mod blame;
mod changes;
mod checks;
mod focus;
mod inputs;
mod proof;
mod retrying;
pub mod starter;
mod target;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::blame::Blame;
pub use self::checks::{Cause, Failure};
pub use self::focus::Focus;
pub use self::inputs::InputGap;
pub use self::proof::{Gap, Proof};
use self::target::Target;
use crate::error::Error;
use crate::files::{Environment, Memory};
use crate::formats::emit::{Built, Entry, GameFiles, Job, Refusal, Task};
use crate::limits;
use crate::load::{Imported, Loaded, Origin};
use crate::source::Span;

pub struct Request<'a> {
    pub ruleset: &'a Origin,
    pub mods: &'a [Origin],
    /// The game's files, if they are not in the stack or others are meant.
    pub onto: Option<&'a Path>,
    /// The folder that the files are for.
    pub out: &'a Path,
    /// Whether the nearest thing will do.
    pub is_approximate: bool,
}

/// Files that have been made, but not yet proved or saved.
pub struct Draft {
    pub task: Task,
    /// The game's files that it was built onto.
    pub game: Imported,
    pub onto: Loaded,
    /// The same with the mod's changes to their objects, if it makes any.
    amended: Option<Loaded>,
    pub wanted: Loaded,
    /// The mod on the base that it extends, if it is built onto another.
    pub written: Option<Loaded>,
    pub built: Built,
    /// What the built files compute.
    pub read_back: Loaded,
    /// For a port.
    pub focus: Option<Focus>,
    /// The stages that differ when each is built alone, if that had to be tried.
    culprits: Vec<Span>,
    names: [String; 2],
    setting: Setting,
}

/// What stays the same however the mod is worded.
struct Setting {
    task: Task,
    folder: String,
    is_of_builtin: bool,
    environment: Environment,
}

/// Builds and proves, and hands both results to `finish`.
pub fn build<T>(
    request: &Request,
    environment: &Environment,
    finish: impl FnOnce(&Draft, &Proof) -> T,
) -> Result<T, Error> {
    let mut draft = Draft::new(request, environment)?;
    let proof = draft.prove();
    if proof.has_same_results() || draft.task == Task::Port || proof.comparison.is_none() {
        return Ok(finish(&draft, &proof));
    }
    drop(proof);
    draft.retry(request.is_approximate)?;
    Ok(finish(&draft, &draft.prove()))
}

impl Draft {
    fn new(request: &Request, environment: &Environment) -> Result<Draft, Error> {
        // A mod may extend the game's files by their name alone.
        let mut environment = with_neighbours_of(request.onto, environment);
        let mut target = Target::find(request, &environment)?;
        // The game's rules and the built ones must list the same members as the mod's base does.
        if !target.wanted.stack.environment.wanted_members.is_empty() {
            environment.wanted_members.clone_from(&target.wanted.stack.environment.wanted_members);
            target = Target::find(request, &environment)?;
        }
        let Target { task, game, onto, wanted, written, is_of_builtin } = target;
        let folder = environment.files.name_of(request.out);
        let setting = Setting { task, folder, is_of_builtin, environment };
        let amended = if task == Task::Mod { wanted.amended_game() } else { None };
        let (built, read_back) =
            setting.write(&game, amended.as_ref().unwrap_or(&onto), &wanted)?;
        let focus = match task {
            Task::Port => Focus::new(game.format.back_end.port_focus(), [&wanted, &read_back]),
            Task::Mod => None,
        };
        let (names, culprits) = ([wanted.name(), "the build".to_owned()], Vec::new());
        Ok(Draft {
            task,
            game,
            onto,
            amended,
            wanted,
            written,
            built,
            read_back,
            focus,
            culprits,
            names,
            setting,
        })
    }

    /// The rules that the mod's cells and stages are changes to.
    fn base(&self) -> &Loaded {
        self.amended.as_ref().unwrap_or(&self.onto)
    }
}

impl Setting {
    /// The files that make `base` compute what `wanted` does, and what they do compute.
    fn write(
        &self,
        game: &Imported,
        base: &Loaded,
        wanted: &Loaded,
    ) -> Result<(Built, Loaded), Error> {
        let top = wanted.stack.layers.len() - 1;
        let (name, manifest) =
            (&wanted.stack.layers[top].name, &wanted.stack.details[top].manifest);
        let own = base.stack.details.last().and_then(|top| top.imported.as_ref()).unwrap_or(game);
        let Some((original, objects)) =
            game.bindings.objects.as_ref().zip(own.bindings.objects.as_ref())
        else {
            return Err(Error::Usage(format!("`{}` holds nothing to build on", base.name())));
        };
        let amendments = own.amended.as_ref().map_or(&[][..], |amended| &amended.list);
        let files = &*self.environment.files;
        let edited = amendments.iter().flat_map(|it| &it.old);
        let job = Job {
            task: self.task,
            name,
            description: manifest.description.as_deref(),
            line: head_of(wanted),
            folder: &self.folder,
            game: GameFiles {
                rules: &game.rules,
                mods: &game.mods,
                extended: game.extended.as_deref(),
                names: [&game.rules]
                    .into_iter()
                    .chain(&game.mods)
                    .map(|path| game.format.reader.name(path, files))
                    .collect(),
                edited: edited
                    .filter_map(|old| base.sources().file(old.span.file).path.clone())
                    .collect(),
                whole: own.whole,
                environment: &self.environment,
            },
            original,
            amendments,
            objects,
            onto: &base.program,
            wanted: &wanted.program,
            is_of_builtin: self.is_of_builtin,
            changes: changes::changes(base, wanted),
        };
        let mut built = match limits::with_deep_stack(|| game.format.back_end.build(&job)) {
            Ok(built) => built,
            Err(Refusal::Error(error)) => return Err(error),
            Err(Refusal::Finding(finding)) => return Err(base.error(&finding)),
        };
        for (member, why) in own.unmade() {
            let why = why.clone();
            built.side_effects.push(if why.span == *member { why } else { why.blame(*member, "") });
        }
        let read_back = read_back(&built, game, &self.folder, &self.environment)?;
        Ok((built, read_back))
    }
}

/// The environment with the folder that holds a path at the start of its data path.
fn with_neighbours_of(path: Option<&Path>, environment: &Environment) -> Environment {
    let mut environment = environment.clone();
    let found = path
        .filter(|path| environment.files.exists(path))
        .map(|path| environment.files.canonical(path));
    environment.data_path.splice(0..0, found.and_then(|path| path.parent().map(Path::to_owned)));
    environment
}

/// Loads the files from a folder that is only in memory, where no earlier build can show through.
fn read_back(
    built: &Built,
    game: &Imported,
    folder: &str,
    environment: &Environment,
) -> Result<Loaded, Error> {
    let place = Path::new("(built)").join(folder);
    let mut files = Memory::over(environment.files.clone());
    for (path, bytes) in &built.files {
        files.insert(&place.join(path), bytes.as_slice());
    }
    let data_path = match built.entry {
        // The game will look for a whole ruleset's files only in it, and among its own.
        Entry::Ruleset => Vec::new(),
        Entry::File(_) | Entry::Mod | Entry::Dependent => {
            let near = [&game.rules].into_iter().chain(&game.mods);
            near.fold(environment.clone(), |all, path| with_neighbours_of(Some(path), &all))
                .data_path
        }
    };
    let (rules, mods): (PathBuf, Vec<PathBuf>) = match &built.entry {
        Entry::Ruleset => (place, Vec::new()),
        Entry::File(file) => (place.join(file), Vec::new()),
        Entry::Dependent => (game.rules.clone(), [&game.mods[..], &[place]].concat()),
        Entry::Mod => {
            let others = game.mods.iter().filter(|it| Some(*it) != game.extended.as_ref());
            (game.rules.clone(), others.cloned().chain([place]).collect())
        }
    };
    let mods: Vec<Origin> = mods.into_iter().map(Origin::Path).collect();
    Loaded::new(
        &Origin::Path(rules),
        &mods,
        &Environment { files: Arc::new(files), data_path, ..environment.clone() },
    )
}

/// Whether a place is in a `.yield` mod, and so neither in a game's files nor in the base.
fn is_mods(wanted: &Loaded, place: Span) -> bool {
    wanted.stack.layer_of(place) > 0 && !wanted.stack.is_imported(place)
}

/// The place for what no single line is to blame for.
pub fn head_of(wanted: &Loaded) -> Span {
    wanted.stack.details[wanted.stack.details.len() - 1].anchor
}

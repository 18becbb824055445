//! `build`: has a format write a game's own files, then reads them back and compares them with
//! their source. Nothing here touches the disk.

mod changes;
mod checks;
mod focus;
mod inputs;
mod proof;
mod target;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::checks::{Cause, Failure};
pub use self::focus::Focus;
pub use self::inputs::InputGap;
pub use self::proof::{Blame, Gap, Proof};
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
}

/// Files that have been made, but not yet proved or saved.
pub struct Draft {
    pub task: Task,
    /// The game's files that it was built onto.
    pub game: Imported,
    pub onto: Loaded,
    pub wanted: Loaded,
    /// The mod on the base that it extends, if it is built onto another.
    pub written: Option<Loaded>,
    pub built: Built,
    /// What the built files compute.
    pub read_back: Loaded,
    /// For a port.
    pub focus: Option<Focus>,
    names: [String; 2],
}

pub fn draft(request: &Request, environment: &Environment) -> Result<Draft, Error> {
    // A mod may extend the game's files by their name alone.
    let environment = &with_neighbours_of(request.onto, environment);
    let Target { task, game, onto, wanted, written, is_of_builtin } =
        Target::find(request, environment)?;
    let folder = environment.files.name_of(request.out);
    let top = wanted.stack.layers.len() - 1;
    let (name, manifest) = (&wanted.stack.layers[top].name, &wanted.stack.details[top].manifest);
    let Some(objects) = &game.bindings.objects else {
        return Err(Error::Usage(format!("`{}` holds nothing to build on", onto.name())));
    };
    let job = Job {
        task,
        name,
        description: manifest.description.as_deref(),
        folder: &folder,
        game: files_of(&game, environment),
        objects,
        onto: &onto.program,
        wanted: &wanted.program,
        is_of_builtin,
        changes: changes::changes(&onto, &wanted),
    };
    let built = match limits::with_deep_stack(|| game.format.back_end.build(&job)) {
        Ok(built) => built,
        Err(Refusal::Error(error)) => return Err(error),
        Err(Refusal::Finding(finding)) => return Err(onto.error(&finding)),
    };
    let read_back = read_back(&built, &game, &folder, environment)?;
    let focus = match task {
        Task::Port => Focus::new(game.format.back_end.port_focus(), [&wanted, &read_back]),
        Task::Mod => None,
    };
    let names = [wanted.name(), "the build".to_owned()];
    Ok(Draft { task, game, onto, wanted, written, built, read_back, focus, names })
}

fn files_of<'a>(game: &'a Imported, environment: &'a Environment) -> GameFiles<'a> {
    let paths = std::iter::once(&game.rules).chain(&game.mods);
    let names = paths.map(|path| game.format.reader.name(path, &*environment.files)).collect();
    GameFiles { rules: &game.rules, mods: &game.mods, names, whole: game.whole, environment }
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
        Entry::File(_) | Entry::Mod => with_neighbours_of(Some(&game.rules), environment).data_path,
    };
    let (rules, mods): (PathBuf, Vec<PathBuf>) = match &built.entry {
        Entry::Ruleset => (place, Vec::new()),
        Entry::File(file) => (place.join(file), Vec::new()),
        Entry::Mod => (game.rules.clone(), game.mods.iter().cloned().chain([place]).collect()),
    };
    let mods: Vec<Origin> = mods.into_iter().map(Origin::Path).collect();
    Loaded::new(&Origin::Path(rules), &mods, &Environment { files: Arc::new(files), data_path })
}

/// Whether a place is in a `.yield` mod, and so neither in a game's files nor in the base.
fn is_mods(wanted: &Loaded, place: Span) -> bool {
    let layer = wanted.stack.layer_of(place);
    layer > 0 && wanted.stack.details[layer].imported.is_none()
}

/// The place for what no single line is to blame for.
fn head_of(wanted: &Loaded) -> Span {
    wanted.stack.details[wanted.stack.details.len() - 1].anchor
}

//! What the readers of saved games and maps share.

mod fields;
mod unpacking;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::fields::{Field, Fields};
pub use self::unpacking::{badly_packed, read_limited};
use super::{FORMATS, Format};
use crate::diagnostic::{Advice, Code, Diagnostic, Finding, counted, printable, short_list};
use crate::error::Error;
use crate::files::{Environment, FileSystem, unreadable};
use crate::limits;
use crate::model::Program;
use crate::objects::Objects;
use crate::source::{File, Sources, Span};
use crate::world::{Situations, World};

/// Of the names that a ruleset lacks, so many are listed.
const MOST_NAMES: usize = 40;

/// A file as its game's reader holds it, before any ruleset is known.
pub trait SavedGame: Send + Sync {
    fn world(&self) -> &World;

    /// The ruleset that it names or holds.
    fn rules(&self, environment: &Environment) -> Result<Rules, Fault>;

    /// `objects` are all of the ruleset's, if it stands on this game's files.
    fn situations<'a>(
        &'a self,
        program: &'a Program,
        objects: Option<Arc<Objects>>,
    ) -> Result<Box<dyn Situations + 'a>, Fault>;
}

pub enum Rules {
    /// A ruleset, and the mods on it.
    Found(PathBuf, Vec<PathBuf>),
    /// One file of a folder that is not on any disk.
    Held { folder: String, file: &'static str, text: String },
}

/// Why a file can't be used.
pub enum Fault {
    Damaged(String),
    OverLimit {
        what: &'static str,
        limit: String,
    },
    /// It is whole, and of a sort that is not read. With what to do.
    Unsupported(String, &'static str),
    /// A ruleset that it names, with where that usually is.
    NoRuleset(String, &'static str),
    /// The names in it that a ruleset lacks.
    Lacking(Vec<String>),
    /// The ruleset is not one of its game's.
    OtherGame,
}

pub struct MapFile {
    pub name: String,
    pub format: &'static Format,
    pub game: Box<dyn SavedGame>,
}

pub fn damaged(what: impl ToString) -> Fault {
    Fault::Damaged(what.to_string())
}

/// Refuses a map before room is made for its tiles.
pub fn require_size(tiles: usize) -> Result<(), Fault> {
    match tiles {
        0 => Err(Fault::Unsupported(
            "this file has no map".to_owned(),
            "save the game once it has started",
        )),
        _ if tiles > limits::MAP_TILES => Err(Fault::OverLimit {
            what: "this map has too many tiles",
            limit: limits::MAP_TILES.to_string(),
        }),
        _ => Ok(()),
    }
}

impl Fault {
    /// `ruleset` and `game` are the names of what the file was to be read with.
    pub fn into_error(self, file: &str, ruleset: &str, game: &str) -> Error {
        let mut sources = Sources::default();
        let place = Span::new(sources.add(File::new(file, None, String::new())), 0..0);
        let finding =
            |message: String| Finding::new(Code::GameFile, place, printable(&message, 300));
        let finding = match self {
            Fault::Damaged(why) => finding(format!("this file is damaged or cut short: {why}"))
                .help("save it again from the game, or copy it again"),
            Fault::OverLimit { what, limit } => Finding::over_limit(place, what, limit),
            Fault::Unsupported(message, help) => finding(message).help(help),
            Fault::NoRuleset(name, where_it_is) => finding(format!("this file's ruleset, `{name}`, was not found"))
                .note(where_it_is)
                .help("give the folder that holds it with `--data-path`, or name a ruleset after the file"),
            Fault::Lacking(names) => {
                let message = format!("`{ruleset}` lacks {} that this file uses", counted(names.len(), "name"));
                let names = Vec::from_iter(names.iter().map(|it| printable(it, 100)));
                Finding::new(Code::GameName, place, message)
                    .note(format!("it has no {}", short_list(&names, MOST_NAMES, "or")))
                    .help("use the ruleset and the mods that the game was played with")
            }
            Fault::OtherGame => finding(format!("this file is {game}'s, and `{ruleset}` is not a ruleset for that game"))
                .help(Advice { command_line: "name that game's own rules, or a mod of them", playground: "open the folder of that game's rules, or a mod of them" }),
        };
        Error::Invalid(vec![Diagnostic::new(&finding, &sources)])
    }
}

impl MapFile {
    pub fn open(path: &Path, files: &dyn FileSystem) -> Result<Self, Error> {
        let bytes = files.read_up_to(path, limits::MAP_BYTES).map_err(|it| unreadable(path, it))?;
        MapFile::of(&files.shown(path), bytes)
    }

    /// Its first bytes say what it is, since Unciv's files have no ending.
    pub fn of(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let read = || {
            let bytes = unpacking::unpack(bytes)?;
            let known = FORMATS.into_iter().find_map(|it| Some((it, it.reader.read_map(&bytes)?)));
            let (format, game) = known.ok_or_else(|| {
                let help = "name a saved game or a map of Freeciv, Unciv or FreeCol";
                Fault::Unsupported("this is not a saved game or a map".to_owned(), help)
            })?;
            Ok(MapFile { name: name.to_owned(), format, game: game? })
        };
        read().map_err(|fault: Fault| fault.into_error(name, "", ""))
    }
}

/// The ruleset of one game that has a name, along the data path or where the game is installed.
pub fn find_ruleset(name: &str, game: &Format, environment: &Environment) -> Option<PathBuf> {
    let files = &*environment.files;
    let named = environment.data_path.iter().filter(|it| files.name_of(it) == name).cloned();
    // The name is someone else's, so it may not lead out of those folders.
    let is_plain = !name.contains(['/', '\\']) && !name.starts_with('.');
    let inside = super::data_folders(environment).into_iter().map(|it| it.join(name));
    named.chain(inside.filter(|_| is_plain)).find(|path| game.reader.claims(path, files))
}

//! The folders in which the files that a ruleset names are looked up.
//!
//! The files that rulesets share name no format, yet differ between versions. So a data folder is
//! known by the game's own rulesets in it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::SCHEMA;
use super::dialect::{self, Dialect};
use super::syntax::{Parser, Strictness};
use crate::files::{Environment, FileSystem, Reader};
use crate::limits;
use crate::objects::{Log, Outcome};

/// The folders that every installation shares among its rulesets.
pub const SHARED: [&str; 3] = ["default", "nation", "override"];
/// The rulesets that come with the game.
const SHIPPED: [&str; 6] =
    ["classic", "civ2civ3", "multiplayer", "alien", "experimental", "sandbox"];
/// Files that name their ruleset's format, the shortest first.
const HEADED: [&str; 3] = ["governments.ruleset", "game.ruleset", "terrain.ruleset"];

const INSTALLED: [&str; 8] = [
    "/usr/share/games/freeciv",
    "/usr/share/freeciv",
    "/usr/local/share/freeciv",
    "/opt/homebrew/share/freeciv",
    "/opt/local/share/freeciv",
    "/usr/share/games/freeciv21",
    "/usr/share/freeciv21",
    "/usr/local/share/freeciv21",
];

/// The data folders of installed games. On Windows and macOS each is inside its program's folder.
fn installations(files: &dyn FileSystem) -> Vec<PathBuf> {
    let inner = ["data", "Contents/Resources", "Contents/Resources/share/freeciv"];
    let programs = files.programs("freeciv").into_iter();
    let inside = programs.flat_map(|program| inner.map(|it| program.join(it)));
    INSTALLED.map(PathBuf::from).into_iter().chain(inside).collect()
}

pub fn installed(files: &dyn FileSystem) -> Vec<PathBuf> {
    [files.folders_in_variable("FREECIV_DATA_PATH"), installations(files)].concat()
}

/// Why a file was not found.
pub enum Missing {
    /// The server would not find it either.
    Nowhere,
    /// It would be among the game's own files, which are not at hand.
    NoData,
    /// The same, though those of another version are.
    OtherVersion { folder: String, theirs: Dialect, ours: Dialect },
}

struct Root {
    path: PathBuf,
    /// Its version, if that is known not to be the ruleset's.
    other_version: OnceCell<Option<Dialect>>,
}

pub struct DataPath {
    environment: Environment,
    roots: Vec<Root>,
    installations: Vec<PathBuf>,
    /// The ruleset's own folders, and their format.
    own: Vec<PathBuf>,
    dialect: OnceCell<Option<Dialect>>,
}

fn first_part(name: &str) -> &str {
    name.split('/').next().unwrap_or_default()
}

/// Whether a name is one that the game's own files have, for any ruleset to use.
pub fn is_games(name: &str) -> bool {
    let Some((folder, file)) = name.split_once('/') else { return false };
    SHARED.contains(&folder) || (SHIPPED.contains(&folder) && file == format!("README.{folder}"))
}

fn dialect_of(folder: &Path, environment: &Environment) -> Option<Dialect> {
    let mut parser = Parser {
        reader: &mut Reader::new(environment.clone()),
        log: &mut Log::new(&SCHEMA),
        find: &|_| Err(Missing::Nowhere),
        strictness: Strictness::Unicode,
        damage: Outcome::Lost,
        skips: &|_, _| false,
        most_includes: limits::INCLUDES,
        has_met_strictness: false,
    };
    HEADED.iter().find_map(|name| dialect::of_file(&parser.read(&folder.join(name)).ok()?))
}

impl DataPath {
    /// Beside the ruleset's folders, then along the user's data path, then in an installed game.
    pub fn new(own: &[&Path], environment: &Environment) -> Self {
        let beside = own.iter().map(|folder| folder.join(".."));
        let paths =
            beside.chain(environment.data_path.clone()).chain(installed(&*environment.files));
        DataPath {
            environment: environment.clone(),
            roots: paths.map(|path| Root { path, other_version: OnceCell::new() }).collect(),
            installations: installations(&*environment.files),
            own: own.iter().map(|folder| folder.to_path_buf()).collect(),
            dialect: OnceCell::new(),
        }
    }

    pub fn find(&self, name: &str) -> Result<PathBuf, Missing> {
        let files = &*self.environment.files;
        let usable = || self.roots.iter().filter(|root| self.may_use(root, name));
        let has_it = |root: &&Root| files.is_file(&root.path.join(name));
        if let Some(root) = self.roots.iter().filter(has_it).find(|root| self.may_use(root, name)) {
            return Ok(root.path.join(name));
        }
        if let Some(root) = self.roots.iter().find(has_it)
            && let Some((theirs, ours)) = self.other_version(root).zip(self.dialect())
        {
            return Err(Missing::OtherVersion { folder: files.shown(&root.path), theirs, ours });
        }
        let has_data = |root: &Root| files.is_folder(&root.path.join(first_part(name)));
        Err(if is_games(name) && !usable().any(has_data) {
            Missing::NoData
        } else {
            Missing::Nowhere
        })
    }

    /// The file as the installed game of the ruleset's version has it.
    pub fn in_installation(&self, name: &str) -> Option<PathBuf> {
        let is_installed = |root: &&Root| self.installations.contains(&root.path);
        let roots = self.roots.iter().filter(is_installed);
        let mut paths =
            roots.filter(|it| self.other_version(it).is_none()).map(|it| it.path.join(name));
        paths.find(|path| self.environment.files.is_file(path))
    }

    /// Whether any root outside the installation has one of the shared folders.
    pub fn has_own_folder(&self, name: &str) -> bool {
        let files = &self.environment.files;
        let mut folders = self.roots.iter().map(|root| root.path.join(name));
        folders.any(|folder| {
            files.is_folder(&folder) && !self.is_in_installation(&files.canonical(&folder))
        })
    }

    pub fn is_in_installation(&self, path: &Path) -> bool {
        self.installations.iter().any(|root| path.starts_with(root))
    }

    fn may_use(&self, root: &Root, name: &str) -> bool {
        !SHARED.contains(&first_part(name)) || self.other_version(root).is_none()
    }

    fn dialect(&self) -> Option<Dialect> {
        let read = || self.own.iter().find_map(|folder| dialect_of(folder, &self.environment));
        *self.dialect.get_or_init(read)
    }

    fn other_version(&self, root: &Root) -> Option<Dialect> {
        *root.other_version.get_or_init(|| {
            let mut other = None;
            for name in SHIPPED {
                let Some(theirs) = dialect_of(&root.path.join(name), &self.environment) else {
                    continue;
                };
                let ours = self.dialect()?;
                // A ruleset of 2.6 is computed as 3.0 loads it.
                if ours == theirs || (ours, theirs) == (Dialect::V26, Dialect::V30) {
                    return None;
                }
                other = other.or(Some(theirs));
            }
            other
        })
    }
}

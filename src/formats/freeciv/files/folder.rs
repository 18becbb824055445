//! Finds and reads the files of a ruleset's folder.

use std::path::{Path, PathBuf};

use super::data_path::{DataPath, Missing};
use super::dialect::{self, Dialect};
use super::syntax::{Parser, SectionFile, Strictness};
use super::{SCHEMA, objects};
use crate::diagnostic::{Advice, Code, Finding};
use crate::error::Error;
use crate::files::{Environment, Reader};
use crate::limits;
use crate::objects::{Log, Objects, Outcome};
use crate::source::Span;

/// The files that no tile's output can be worked out without, and the others that are read.
pub const NEEDED: [&str; 6] = ["terrain", "effects", "game", "buildings", "techs", "governments"];
pub const OPTIONAL: [&str; 2] = ["units", "actions"];
/// Only `check` reads these.
pub const REST: [&str; 3] = ["cities", "styles", "nations"];

const NATION_LIST: &str = "default/nationlist.ruleset";

/// Each nation is a file of its own.
const NATION_INCLUDES: usize = 2000;

/// A ruleset's folder, under those of its mods. A mod's folder holds the files that it replaces.
pub struct Folder<'a> {
    environment: Environment,
    /// The topmost first.
    folders: Vec<&'a Path>,
    pub data_path: DataPath,
}

/// What is left out of the installed game's files.
#[derive(Clone, Copy)]
pub enum Skipped<'a> {
    Nothing,
    /// The nations that this list includes.
    NationsOf(&'a Path),
    /// The list of nations itself. The flag is set if a file includes it.
    List(&'a std::cell::Cell<bool>),
}

pub struct Files {
    pub dialect: Dialect,
    pub terrain: SectionFile,
    pub effects: SectionFile,
    pub game: SectionFile,
    pub buildings: SectionFile,
    pub techs: SectionFile,
    pub governments: SectionFile,
    pub units: Option<SectionFile>,
    pub actions: Option<SectionFile>,
}

impl<'a> Folder<'a> {
    pub fn new(rules: &'a Path, mods: &'a [PathBuf], environment: &Environment) -> Self {
        let folders: Vec<&Path> = mods.iter().rev().map(PathBuf::as_path).chain([rules]).collect();
        let data_path = DataPath::new(&folders, environment);
        Folder { environment: environment.clone(), folders, data_path }
    }

    /// A file that another names. A ruleset's own folder comes first, even through a link.
    pub fn find(&self, name: &str) -> Result<PathBuf, Missing> {
        let disk = &self.environment.files;
        let inside = |folder: &&Path| {
            Some(folder.join(Path::new(name).strip_prefix(disk.name_of(folder)).ok()?))
        };
        match self.folders.iter().filter_map(inside).find(|path| disk.is_file(path)) {
            Some(own) => Ok(own),
            None => self.data_path.find(name),
        }
    }

    fn ruleset_file(&self, name: &str) -> Option<PathBuf> {
        let mut own = self.folders.iter().map(|folder| folder.join(format!("{name}.ruleset")));
        own.find(|path| self.environment.files.is_file(path))
            .or_else(|| self.find(&format!("default/{name}.ruleset")).ok())
    }

    /// `None` after reporting why the ruleset can't be read at all.
    pub fn read(&self, whole: Span, reader: &mut Reader) -> Result<Option<(Files, Log)>, Error> {
        let mut paths = Vec::new();
        for name in NEEDED {
            let Some(path) = self.ruleset_file(name) else {
                let folder = self.environment.files.shown(self.folders[self.folders.len() - 1]);
                let message = format!("`{folder}` has no `{name}.ruleset`");
                let help = Advice {
                    command_line: "copy it from the ruleset that this one is based on, or stack \
                                   this folder on that one with `--mod`",
                    playground: "supply that file, or the ruleset that this one is based on",
                };
                let finding = Finding::new(Code::GameFile, whole, message).help(help);
                reader.findings.push(finding.wanting(format!("{folder}/{name}.ruleset")));
                continue;
            };
            paths.push(path);
        }
        match paths.try_into() {
            Ok(paths) => self.parse(&paths, Strictness::Bytes, reader),
            Err(_) => Ok(None),
        }
    }

    fn parse(
        &self,
        paths: &[PathBuf; NEEDED.len()],
        strictness: Strictness,
        reader: &mut Reader,
    ) -> Result<Option<(Files, Log)>, Error> {
        let mut log = Log::new(&SCHEMA);
        let mut parser = Parser {
            reader,
            log: &mut log,
            find: &|name| self.find(name),
            strictness,
            damage: Outcome::Lost,
            skips: &|_, _| false,
            most_includes: limits::INCLUDES,
            has_met_strictness: false,
        };
        let [terrain, effects, game, buildings, techs, governments] =
            paths.each_ref().map(|path| parser.read(path));
        parser.damage = Outcome::Refused;
        let [units, actions] = OPTIONAL.map(|name| Some(parser.read(&self.ruleset_file(name)?)));
        let has_met_strictness = parser.has_met_strictness;
        let mut files = Files {
            dialect: Dialect::V30,
            terrain: terrain?,
            effects: effects?,
            game: game?,
            buildings: buildings?,
            techs: techs?,
            governments: governments?,
            units: units.transpose()?,
            actions: actions.transpose()?,
        };
        let Some(dialect) = reader.findings.accept(dialect::detect(&files.all())) else {
            return Ok(None);
        };
        if dialect == Dialect::Freeciv21 && has_met_strictness && strictness == Strictness::Bytes {
            return self.parse(paths, Strictness::Unicode, reader);
        }
        files.dialect = dialect;
        files.all().into_iter().for_each(|file| dialect::check_heading(file, dialect, &mut log));
        Ok(Some((files, log)))
    }

    /// The installed game's own list of nations, if it is the one that the ruleset would get.
    pub fn installed_nation_list(&self) -> Option<PathBuf> {
        let paths = [self.data_path.in_installation(NATION_LIST)?, self.find(NATION_LIST).ok()?];
        let [installed, found] = paths.map(|path| self.environment.files.canonical(&path));
        (installed == found).then_some(found)
    }

    /// Whether the installed list could find a nation's file anywhere but in the installation.
    pub fn has_own_nations(&self) -> bool {
        self.data_path.has_own_folder("nation")
    }

    /// The files that no tile depends on, as far as they are there.
    pub fn read_rest(
        &self,
        skipped: Skipped,
        dialect: Dialect,
        reader: &mut Reader,
        log: &mut Log,
    ) -> Result<Vec<(&'static str, SectionFile)>, Error> {
        let skips = |includer: &Path, name: &str| match skipped {
            Skipped::Nothing => false,
            Skipped::NationsOf(list) => {
                includer == list
                    && self
                        .data_path
                        .find(name)
                        .is_ok_and(|path| self.data_path.is_in_installation(&path))
            }
            Skipped::List(was_named) => {
                was_named.set(was_named.get() || name == NATION_LIST);
                name == NATION_LIST
            }
        };
        let mut parser = Parser {
            reader,
            log,
            find: &|name| self.find(name),
            strictness: if dialect == Dialect::Freeciv21 {
                Strictness::Unicode
            } else {
                Strictness::Bytes
            },
            damage: Outcome::Refused,
            skips: &skips,
            most_includes: NATION_INCLUDES,
            has_met_strictness: false,
        };
        let paths = REST.into_iter().filter_map(|name| Some((name, self.ruleset_file(name)?)));
        paths.map(|(name, path)| Ok((name, parser.read(&path)?))).collect()
    }
}

impl Files {
    fn named(&self) -> Vec<(&'static str, &SectionFile)> {
        let Files { terrain, effects, game, buildings, techs, governments, .. } = self;
        let needed =
            NEEDED.into_iter().zip([terrain, effects, game, buildings, techs, governments]);
        let optional = OPTIONAL.into_iter().zip([&self.units, &self.actions]);
        needed.chain(optional.filter_map(|(name, file)| Some((name, file.as_ref()?)))).collect()
    }

    pub fn all(&self) -> Vec<&SectionFile> {
        self.named().into_iter().map(|(_, file)| file).collect()
    }

    pub fn objects(&self, log: &mut Log) -> Objects {
        let mut all = Objects::new(&SCHEMA, self.dialect.version());
        objects::add(&mut all, &self.named(), self.dialect, log);
        all
    }
}

//! Rule sets and mods, as folders or zipped, and how each finds what it builds on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::xml;
use crate::diagnostic::{Advice, Code, Finding};
use crate::error::Error;
use crate::files::archive::{self, Refusal};
use crate::files::{Environment, FileSystem, Memory, Reader, unreadable};
use crate::formats::Base;
use crate::limits;
use crate::source::{FileId, Span};

pub const SPECIFICATION: &str = "specification.xml";
pub const DESCRIPTOR: &str = "mod.xml";
/// The rule set that a mod is for unless it says otherwise.
const USUAL_BASE: &str = "classic";
const INSTALLED: [&str; 4] =
    ["/usr/share/games/freecol", "/usr/share/freecol", "/usr/local/share/freecol", "/opt/freecol"];

/// The folders of installed games. On macOS it is inside the program.
pub fn installed(files: &dyn FileSystem) -> Vec<PathBuf> {
    let programs = files.programs("freecol").into_iter();
    let inside = programs.flat_map(|program| [program.join("Contents/Resources"), program]);
    INSTALLED.map(PathBuf::from).into_iter().chain(inside).collect()
}

pub struct Package {
    pub path: PathBuf,
    /// Where the game looks for its files.
    folder: PathBuf,
    files: Arc<dyn FileSystem>,
    /// An archive's entries.
    entries: Vec<archive::Entry>,
}

enum Unopened {
    Unreadable(std::io::Error),
    Refused(Refusal),
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_descriptor(entry: &str) -> bool {
    Path::new(entry).ends_with(DESCRIPTOR)
}

/// Whether it declares at least half of the goods that it names. A large mod leaves most to its rules.
fn declares_its_goods(text: &str) -> bool {
    let readable = xml::readable(text).0;
    let Ok(document) = xml::parse(&readable) else { return true };
    let declared = document.descendants().filter(|it| it.has_tag_name("goods-type")).count();
    let named = document.descendants().filter_map(|it| it.attribute("goods-type"));
    2 * declared >= named.collect::<FxHashSet<_>>().len()
}

pub fn name(path: &Path, files: &dyn FileSystem) -> String {
    match path.file_stem() {
        Some(stem) if files.is_file(path) => stem.to_string_lossy().into_owned(),
        _ => files.name_of(path),
    }
}

pub fn is_package(path: &Path, files: &dyn FileSystem) -> bool {
    let holds_descriptor = |bytes: Vec<u8>| {
        let entries = archive::unpack(&bytes, path, |_| false, &mut Memory::default());
        entries.is_ok_and(|entries| entries.iter().any(|entry| is_descriptor(&entry.name)))
    };
    if !files.is_file(path) {
        return [SPECIFICATION, DESCRIPTOR].iter().any(|name| files.is_file(&path.join(name)));
    }
    has_extension(path, "fmd")
        || (has_extension(path, "zip")
            && files.read_up_to(path, archive::PACKED_BYTES).is_ok_and(holds_descriptor))
}

impl Package {
    fn peek(path: &Path, files: &Arc<dyn FileSystem>) -> Result<Package, Unopened> {
        Package::unpack(path, files, &|inner| {
            inner.ends_with(SPECIFICATION) || inner.ends_with(DESCRIPTOR)
        })
    }

    /// Where all of a package's files are, pictures too.
    pub fn whole(
        path: &Path,
        files: &Arc<dyn FileSystem>,
    ) -> Option<(PathBuf, Arc<dyn FileSystem>)> {
        Package::unpack(path, files, &|_| true).ok().map(|package| (package.folder, package.files))
    }

    fn unpack(
        path: &Path,
        files: &Arc<dyn FileSystem>,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<Package, Unopened> {
        let path = path.to_owned();
        if !files.is_file(&path) {
            let (folder, files) = (path.clone(), files.clone());
            return Ok(Package { path, folder, files, entries: Vec::new() });
        }
        let bytes = files.read_up_to(&path, archive::PACKED_BYTES).map_err(Unopened::Unreadable)?;
        let mut memory = Memory::over(files.clone());
        let entries =
            archive::unpack(&bytes, &path, is_wanted, &mut memory).map_err(Unopened::Refused)?;
        // The game takes the folder of the first entry for the mod's.
        let inner = entries.first().and_then(|first| first.name.rsplit_once('/'));
        let folder = inner.map_or(path.clone(), |(inner, _)| path.join(inner));
        Ok(Package { path, folder, files: Arc::new(memory), entries })
    }

    /// `None` after reporting why it can't be opened.
    pub fn open(path: &Path, reader: &mut Reader) -> Result<Option<Package>, Error> {
        match Package::peek(path, &reader.files()) {
            Ok(package) => Ok(Some(package)),
            Err(Unopened::Unreadable(source)) => Err(unreadable(path, source)),
            Err(Unopened::Refused(refusal)) => {
                let place = reader.place(path);
                reader.findings.push(refusal.finding(place));
                Ok(None)
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.exists(&self.folder.join(name))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.files.peek(&self.folder.join(name))
    }

    /// Adds one of its files to the sources, and reports an encoding that the game can't read.
    pub fn read(&self, name: &str, reader: &mut Reader) -> Result<FileId, Error> {
        let path = self.folder.join(name);
        let bytes = self.files.read(&path).map_err(|source| unreadable(&path, source))?;
        let file = reader.add_bytes(&path, &bytes);
        let text = &reader.sources.file(file).text;
        if str::from_utf8(&bytes).is_err() && !text.is_empty() {
            let is_utf_16 = bytes.contains(&0);
            let at = if is_utf_16 { 0 } else { text.find(|c: char| !c.is_ascii()).unwrap_or(0) };
            let message = "this file is not saved in UTF-8, so FreeCol can't read it from here on";
            let finding = Finding::new(Code::GameSyntax, Span::new(file, at..at), message)
                .note("yieldc's figures are those that the game will give once it is")
                .help("save it in UTF-8");
            reader.findings.push(finding.survivable().refusal());
        }
        Ok(file)
    }

    fn root_attribute(&self, file: &str, name: &str) -> Option<String> {
        xml::root_attribute(&self.text(file)?, name)
    }

    /// Rule sets and mods are laid out alike. A rule set names its parent, or is complete without.
    fn is_mod(&self) -> bool {
        let is_complete = |text: String| {
            ["<goods-type ", "<tile-type ", "\"model.goods.grain\"", "\"model.unit.freeColonist\""]
                .iter()
                .all(|mark| text.contains(mark))
                && !text.contains("preserve=")
                && declares_its_goods(&text)
        };
        let whole = self.files.canonical(&self.path);
        let is_in = |name: &str| whole.parent().is_some_and(|parent| parent.ends_with(name));
        !self.entries.is_empty()
            || !(is_in("rules")
                || self.root_attribute(SPECIFICATION, "extends").is_some()
                || (!is_in("mods") && self.text(SPECIFICATION).is_some_and(is_complete)))
    }

    /// Java takes every entry's name as UTF-8, and only `/` as dividing it.
    fn check_entries(&self, reader: &mut Reader) {
        let is_read = |name: &str| is_descriptor(name) || Path::new(name).ends_with(SPECIFICATION);
        let (message, help) = if let Some(entry) =
            self.entries.iter().find(|it| str::from_utf8(&it.raw_name).is_err())
        {
            (
                format!(
                    "the name `{}` is not in UTF-8, so FreeCol can't open this archive",
                    entry.name
                ),
                "use only English letters in the file's name, and zip it again",
            )
        } else if let Some(entry) =
            self.entries.iter().find(|it| is_read(&it.name) && it.raw_name.contains(&b'\\'))
        {
            (
                format!(
                    "this archive has `\\` in the path of `{}`, so FreeCol won't find it",
                    entry.name
                ),
                "zip it with a program that writes `/`, such as 7-Zip",
            )
        } else {
            return;
        };
        let finding = Finding::new(Code::GameFile, reader.place(&self.path), message).help(help);
        reader.findings.push(finding.survivable().refusal());
    }

    /// Reports what keeps the game from offering this as a mod.
    pub fn check_descriptor(&self, reader: &mut Reader) -> Result<(), Error> {
        let name = self.files.canonical(&self.path).with_extension("");
        let example = format!("<mod id=\"{}\"/>", self.files.name_of(&name));
        self.check_entries(reader);
        if !self.has(DESCRIPTOR) {
            let place = reader.place(&self.path);
            let message = format!("this mod has no `{DESCRIPTOR}`, so FreeCol won't load it");
            let finding =
                match self.entries.iter().map(|entry| &entry.name).find(|name| is_descriptor(name))
                {
                    Some(entry) => {
                        let message = format!("FreeCol won't find `{entry}` in this archive");
                        let first = &self.entries[0].name;
                        Finding::new(Code::GameFile, place, message)
                            .note(format!(
                                "it looks only in the folder of the first entry, `{first}`"
                            ))
                            .help("zip the mod's folder itself, and nothing beside it")
                    }
                    None => Finding::new(Code::GameFile, place, message)
                        .help(format!("add a file `{DESCRIPTOR}` with the line `{example}`")),
                };
            reader.findings.push(finding);
            return Ok(());
        }
        let file = self.read(DESCRIPTOR, reader)?;
        // The game reads the first tag and no more.
        if let (_, Some(fault @ xml::Break { length: 0, .. })) =
            xml::readable(&reader.sources.file(file).text)
        {
            let message = format!("this is not well-formed XML: {}", fault.error);
            let finding =
                Finding::new(Code::GameSyntax, Span::new(file, fault.at..fault.at), message)
                    .note("FreeCol won't load the mod")
                    .help(format!("the file needs only the line `{example}`"));
            reader.findings.push(finding);
        }
        Ok(())
    }

    /// The rule sets that its specification extends, the first of all first.
    pub fn extended(&self, reader: &Reader, whole: Span) -> Result<Vec<Package>, Finding> {
        let (environment, files) = (&reader.environment, &*reader.environment.files);
        let mut chain: Vec<Package> = Vec::new();
        while let Some(name) =
            chain.first().unwrap_or(self).root_attribute(SPECIFICATION, "extends")
        {
            if chain.len() == limits::LAYERS {
                let what = "too many rule sets extend one another";
                return Err(Finding::over_limit(whole, what, limits::LAYERS)
                    .help("merge some of them, or let each extend the first"));
            }
            let mut found =
                candidates(&name, &self.path, environment, &["", "rules", "data/rules"])
                    .filter(|found| found.has(SPECIFICATION))
                    .peekable();
            let is_circle = found.peek().is_some();
            let is_new = |found: &Package| !chain.iter().chain([self]).any(|old| old.is(found));
            let Some(base) = found.find(is_new) else {
                let (message, help) = if is_circle {
                    circle(&name, "extends")
                } else {
                    missing(&name, &files.shown(&self.path))
                };
                return Err(Finding::new(Code::GameFile, whole, message).help(help));
            };
            chain.insert(0, base);
        }
        Ok(chain)
    }

    fn is(&self, other: &Package) -> bool {
        self.files.canonical(&self.path) == self.files.canonical(&other.path)
    }
}

/// What goes by a name: in each `--data-path`, then near a package, then in an installed FreeCol.
fn candidates<'a>(
    name: &'a str,
    near: &Path,
    environment: &'a Environment,
    inner: &'a [&str],
) -> impl Iterator<Item = Package> + use<'a> {
    let files = &environment.files;
    let beside = folder_around(near, &**files);
    let nearby = [beside.clone(), beside.join("..")];
    let roots = environment.data_path.iter().cloned().chain(nearby).chain(installed(&**files));
    roots
        .flat_map(move |root| inner.iter().map(move |inner| root.join(inner)))
        .flat_map(move |folder| ["", ".fmd", ".zip"].map(|end| folder.join(format!("{name}{end}"))))
        .filter(|path| is_package(path, &**files))
        .filter_map(|path| Package::peek(&path, files).ok())
}

fn folder_around(path: &Path, files: &dyn FileSystem) -> PathBuf {
    if files.is_file(path) { path.with_file_name(".") } else { path.join("..") }
}

/// The packages beside one whose descriptor has this id, whatever they are called.
fn neighbours<'a>(
    id: &'a str,
    near: &Path,
    files: &'a Arc<dyn FileSystem>,
) -> impl Iterator<Item = Package> + use<'a> {
    let paths = files.list(&folder_around(near, &**files)).unwrap_or_default().into_iter();
    paths
        .filter(|path| is_package(path, &**files))
        .filter_map(|path| Package::peek(&path, files).ok())
        .filter(move |found| found.root_attribute(DESCRIPTOR, "id").as_deref() == Some(id))
}

/// Follows each `parent` down to a rule set. The mods on the way go into `mods`, the lowest first.
fn descend(path: &Path, environment: &Environment, mods: &mut Vec<PathBuf>) -> Base {
    let files = &environment.files;
    // One that can't be opened is reported when it is read.
    let Ok(first) = Package::peek(path, files) else { return Base::None };
    let mut chain = vec![first];
    while chain.len() <= limits::LAYERS {
        let child = &chain[chain.len() - 1];
        let name = child.root_attribute(DESCRIPTOR, "parent").unwrap_or(USUAL_BASE.to_owned());
        let inner = ["", "rules", "data/rules", "mods", "data/mods"];
        let by_id = std::iter::once_with(|| neighbours(&name, &child.path, files)).flatten();
        let is_usable = |found: &Package| name != USUAL_BASE || found.has(SPECIFICATION);
        let mut found = candidates(&name, &child.path, environment, &inner)
            .chain(by_id)
            .filter(is_usable)
            .peekable();
        let is_circle = name != USUAL_BASE && found.peek().is_some();
        let parent = found.find(|found| !chain.iter().any(|old| old.is(found)));
        drop(found);
        let Some(parent) = parent else {
            let (message, help) = if is_circle {
                circle(&name, "parent")
            } else {
                missing(&name, &files.shown(path))
            };
            return Base::Missing { message, help };
        };
        if name == USUAL_BASE || !(parent.has(DESCRIPTOR) && parent.is_mod()) {
            return Base::Found { rules: parent.path, mods: mods.clone() };
        }
        mods.insert(0, parent.path.clone());
        chain.push(parent);
    }
    Base::Missing {
        message: format!("more than {} mods are one another's parents", limits::LAYERS),
        help: "merge some of them".to_owned(),
    }
}

pub fn base(path: &Path, environment: &Environment) -> Base {
    match Package::peek(path, &environment.files) {
        Ok(package) if package.is_mod() => descend(path, environment, &mut Vec::new()),
        _ => Base::None,
    }
}

/// The mods in order, each once, and each after the parents of its own that were not named.
pub fn with_parents(rules: &Path, mods: &[PathBuf], environment: &Environment) -> Vec<PathBuf> {
    let files = &*environment.files;
    let named: Vec<PathBuf> = mods.iter().map(|path| files.canonical(path)).collect();
    let (mut all, mut seen) = (Vec::new(), vec![files.canonical(rules)]);
    for path in mods {
        let mut parents = Vec::new();
        descend(path, environment, &mut parents);
        parents.retain(|parent| !named.contains(&files.canonical(parent)));
        for one in parents.into_iter().chain([path.clone()]) {
            if !seen.contains(&files.canonical(&one)) {
                seen.push(files.canonical(&one));
                all.push(one);
            }
        }
    }
    all
}

/// The places in `mods` of a mod's parent, of that one's, and so on.
pub fn parents_among(path: &Path, mods: &[PathBuf], environment: &Environment) -> Vec<usize> {
    let (files, mut parents) = (&*environment.files, Vec::new());
    descend(path, environment, &mut parents);
    let place = |parent: &PathBuf| {
        mods.iter().position(|it| files.canonical(it) == files.canonical(parent))
    };
    parents.iter().filter_map(place).collect()
}

/// The message and the help for a base that can't be found.
fn missing(name: &str, folder: &str) -> (String, String) {
    (
        format!("`{folder}` builds on FreeCol's `{name}`, which was not found"),
        String::from(Advice {
            command_line: format!(
                "name the rules and stack the mod on them, as in `PATH/rules/{name} \
                 --mod {folder}`, or give FreeCol's data folder with `--data-path`"
            ),
            playground: format!(
                "supply the folder `data/rules/{name}`, or FreeCol's whole `data` folder"
            ),
        }),
    )
}

fn circle(name: &str, attribute: &str) -> (String, String) {
    (
        format!("`{name}` builds on itself, directly or through others"),
        format!("follow each `{attribute}` from there, and make one of them name other rules"),
    )
}

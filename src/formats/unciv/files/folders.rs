//! Where a ruleset keeps its files, and where an extension's base is.

use std::path::{Path, PathBuf};

use super::options::Options;
use super::{SCHEMA, json};
use crate::diagnostic::{Advice, Findings, capitalised, quoted_list};
use crate::files::{Environment, FileSystem, Reader};
use crate::formats::Base;
use crate::formats::tree::snake_case;

pub const MOD_OPTIONS: &str = "ModOptions.json";

/// This is also found among the game's own files, where there is no ruleset.
const TUTORIALS: &str = "Tutorials.json";

/// The files that make a folder a ruleset.
pub fn rule_files() -> impl Iterator<Item = &'static str> {
    let all = SCHEMA.kinds().flat_map(|kind| &kind.files).map(String::as_str);
    all.filter(|name| *name != TUTORIALS)
}

pub const JSONS: &str = "jsons";
/// The base that an extension is for unless it says otherwise.
pub const USUAL_BASE: &str = "Civ V - Gods & Kings";
const PLAIN_BASE: &str = "Civ V - Vanilla";
/// Where rulesets are kept in a folder of them, in the game's folder and in its source.
const SHELVES: [&str; 5] = ["", JSONS, "mods", "assets/jsons", "android/assets/jsons"];

/// The folder that holds a ruleset's files. The game's own rulesets have no `jsons`.
pub fn jsons(path: &Path, files: &dyn FileSystem) -> PathBuf {
    let inner = path.join(JSONS);
    if files.is_folder(&inner) { inner } else { path.to_owned() }
}

pub fn is_ruleset(path: &Path, files: &dyn FileSystem) -> bool {
    if !files.is_folder(path) {
        return false;
    }
    let folder = jsons(path, files);
    // Most folders that are asked about are another game's, and need not wait for the schema.
    let is_json = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "json");
    if files.name_of(&folder) != JSONS
        && !files.list(&folder).unwrap_or_default().iter().any(is_json)
    {
        return false;
    }
    rule_files().any(|name| files.is_file(&folder.join(name)))
        || (files.name_of(&folder) == JSONS && !misnamed_files(&folder, files).is_empty())
}

pub fn name(path: &Path, files: &dyn FileSystem) -> String {
    let own = files.name_of(path);
    if own == JSONS { files.name_of(&files.canonical(path).join("..")) } else { own }
}

/// The game lists a mod by its folder's name, with spaces for dashes.
pub fn title(path: &Path, files: &dyn FileSystem) -> String {
    let name = name(path, files);
    match [USUAL_BASE, PLAIN_BASE].into_iter().find(|own| is_called(&name, own)) {
        Some(own) => own.to_owned(),
        None => capitalised(&name.replace('-', " ")),
    }
}

/// The files whose names just miss one that the game looks for and does not find.
pub fn misnamed_files(folder: &Path, files: &dyn FileSystem) -> Vec<(PathBuf, &'static str)> {
    let meant = |path: PathBuf| {
        let written = path.file_name()?.to_str()?.to_lowercase();
        let written = written.strip_suffix(".txt").unwrap_or(&written);
        let is_near = |name: &&str| strsim::osa_distance(written, &name.to_lowercase()) <= 1;
        let meant = rule_files().find(is_near)?;
        if files.is_file(&folder.join(meant)) { None } else { Some((path, meant)) }
    };
    files.list(folder).unwrap_or_default().into_iter().filter_map(meant).collect()
}

/// A ruleset's options, and what the game would not read in them.
fn options(path: &Path, environment: &Environment) -> (Options, Option<String>) {
    let mut reader = Reader::new(environment.clone());
    let file = jsons(path, &*environment.files).join(MOD_OPTIONS);
    let Ok(value) = json::read(&file, &mut reader) else { return (Options::default(), None) };
    let mut findings = Findings::default();
    let options = Options::read(value, &mut findings);
    let mistake = findings.iter().next().map(|finding| {
        let line = reader.sources.file(finding.span.file).line_index(finding.span.range().start);
        let help = finding.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        format!("line {} of its `{MOD_OPTIONS}`: {}{help}", line + 1, finding.message)
    });
    (options, mistake)
}

pub struct Shelved {
    pub path: PathBuf,
    pub name: String,
    pub is_base: bool,
}

/// `wanted` is a mod's name, or a part of it between stars.
pub fn is_called(name: &str, wanted: &str) -> bool {
    let plain = |name: &str| match snake_case(name).replace("_and_", "_") {
        short if short == "gnk" || short == "gods_kings" => snake_case(USUAL_BASE),
        short if short == "vanilla" => snake_case(PLAIN_BASE),
        name => name,
    };
    let (own, part) = (plain(name), plain(wanted));
    own == part || (wanted.contains('*') && own.contains(&part))
}

/// The rulesets at or in a folder of the data path.
pub fn shelved(root: &Path, environment: &Environment) -> Vec<Shelved> {
    let files = &*environment.files;
    let paths = if is_ruleset(root, files) {
        vec![root.to_owned()]
    } else {
        let shelves = SHELVES.iter().flat_map(|shelf| files.list(&root.join(shelf)));
        shelves.flatten().filter(|path| is_ruleset(path, files)).collect()
    };
    let describe = |path: PathBuf| Shelved {
        name: name(&path, files),
        is_base: options(&path, environment).0.base_mark().is_some(),
        path,
    };
    paths.into_iter().map(describe).collect()
}

pub fn base(path: &Path, environment: &Environment) -> Base {
    let files = &*environment.files;
    let (options, mistake) = options(path, environment);
    if options.base_mark().is_some() {
        return Base::None;
    }
    let own = files.canonical(&jsons(path, files));
    let mut found: Vec<Shelved> =
        environment.data_path.iter().flat_map(|root| shelved(root, environment)).collect();
    found.retain(|other| files.canonical(&jsons(&other.path, files)) != own);
    let (bases, extensions): (Vec<&Shelved>, Vec<&Shelved>) =
        found.iter().partition(|it| it.is_base);
    let required = |among: &[&Shelved]| -> Vec<PathBuf> {
        let called =
            |name| among.iter().find(|it| is_called(&it.name, name)).map(|it| it.path.clone());
        options.requires().iter().filter_map(|name| called(name)).collect()
    };
    let is_named = |base: &&&Shelved| environment.data_path.contains(&base.path);
    let chosen = bases.iter().find(is_named).map(|base| base.path.clone());
    let usual =
        bases.iter().find(|base| is_called(&base.name, USUAL_BASE)).map(|base| base.path.clone());
    let only = if let [only] = bases[..] { Some(only.path.clone()) } else { None };
    if let Some(rules) = chosen.or(required(&bases).into_iter().next()).or(usual).or(only) {
        return Base::Found { rules, mods: required(&extensions) };
    }
    let names: Vec<&str> = bases.iter().map(|base| base.name.as_str()).collect();
    missing(&files.shown(path), &names, mistake)
}

fn missing(folder: &str, bases: &[&str], mistake: Option<String>) -> Base {
    let mut message = match bases {
        [] => format!("`{folder}` extends a base ruleset, which was not found"),
        _ => format!("`{folder}` could extend {}", quoted_list(bases, "or")),
    };
    if let Some(mistake) = mistake {
        message += &format!(" (if it is meant as a base itself, see {mistake})");
    }
    let help = String::from(Advice {
        command_line: format!(
            "name the base's folder, as in `BASE --mod {folder}` or `--data-path BASE`; the \
             usual one is `jsons/{USUAL_BASE}` inside Unciv.jar, which unpacks like a zip file"
        ),
        playground: format!(
            "supply the base's folder; the usual one is `jsons/{USUAL_BASE}` inside Unciv.jar"
        ),
    });
    Base::Missing { message, help }
}

//! Imports the tile yields of a Freeciv 3.0, 3.1 or 3.2 ruleset.

mod conditions;
mod requirements;
mod rules;
mod sections;
mod things;
mod tiles;
mod values;
mod words;

use std::path::{Path, PathBuf};

use self::sections::Section;
use super::tree::{Engine, Tree, engine};
use super::{Coverage, Format};
use crate::diagnostic::{Code, Finding, Findings};
use crate::error::Error;
use crate::files::{FileSystem, Reader};
use crate::source::Span;

/// The files that bear on yields, without `.ruleset`.
const FILES: [&str; 6] = ["terrain", "effects", "game", "buildings", "techs", "governments"];

const INSTALLED: [&str; 4] = [
    "/usr/share/games/freeciv",
    "/usr/share/freeciv",
    "/usr/local/share/freeciv",
    "/opt/homebrew/share/freeciv",
];
const DATA_PATH_HELP: &str =
    "name the folder that holds Freeciv's data with `--data-path` or FREECIV_DATA_PATH";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Version {
    V30,
    V31,
    V32,
}

/// The sections of each of [`FILES`].
struct Files {
    terrain: Vec<Section>,
    effects: Vec<Section>,
    game: Vec<Section>,
    buildings: Vec<Section>,
    techs: Vec<Section>,
    governments: Vec<Section>,
}

const ENGINE: Engine = engine!(
    "freeciv": "yield",
    "The tile yields of a Freeciv ruleset. Its units, combat and the rest are not here."
);

#[derive(Debug)]
pub struct Freeciv;

impl Format for Freeciv {
    fn title(&self) -> &'static str {
        "Freeciv"
    }

    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        FILES.iter().any(|name| files.is_file(&path.join(format!("{name}.ruleset"))))
    }

    fn read(
        &self,
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        read(rules, mods, whole, reader)
    }

    fn coverage(&self) -> Coverage {
        Coverage { read: "tile yields", not_read: "units, combat or the rest of the ruleset" }
    }
}

/// A mod's folder holds the files that it replaces.
fn read(folder: &Path, mods: &[PathBuf], whole: Span, reader: &mut Reader) -> Result<Tree, Error> {
    let disk = reader.files();
    let folders: Vec<&Path> = mods.iter().rev().map(PathBuf::as_path).chain([folder]).collect();
    let mut data_path: Vec<PathBuf> = folders.iter().map(|folder| folder.join("..")).collect();
    data_path.extend(reader.environment.data_path.iter().cloned());
    data_path.extend(disk.folders_in_variable("FREECIV_DATA_PATH"));
    data_path.extend(INSTALLED.map(PathBuf::from));
    let find = |name: &str| {
        // A ruleset's own folder comes first, even when it is reached through a link.
        let inside = |folder: &&Path| {
            Some(folder.join(Path::new(name).strip_prefix(disk.name_of(folder)).ok()?))
        };
        folders
            .iter()
            .filter_map(inside)
            .chain(data_path.iter().map(|base| base.join(name)))
            .find(|path| disk.is_file(path))
    };

    let mut files: [Vec<Section>; 6] = Default::default();
    let mut is_complete = true;
    for (name, sections) in FILES.iter().zip(&mut files) {
        let name = format!("{name}.ruleset");
        match folders
            .iter()
            .map(|folder| folder.join(&name))
            .find(|path| disk.is_file(path))
            .or_else(|| find(&format!("default/{name}")))
        {
            Some(path) => *sections = sections::read(&path, &find, reader)?,
            None => {
                let finding = Finding::new(
                    Code::GameFile,
                    whole,
                    format!("`{}` has no `{name}`", disk.shown(folder)),
                );
                reader.findings.push(finding.help("copy it from the ruleset that this one is based on, or stack this folder on that one with `--mod`"));
                is_complete = false;
            }
        }
    }
    let format = format(&files, &mut reader.findings);
    let [terrain, effects, game, buildings, techs, governments] = files;
    let files = Files { terrain, effects, game, buildings, techs, governments };

    if is_complete {
        let things = things::Things::read(&files, format, &mut reader.findings);
        if things.terrains.is_empty() || things.governments.is_empty() {
            let finding = Finding::new(
                Code::GameValue,
                whole,
                "this ruleset needs at least one terrain and one government",
            );
            reader
                .findings
                .push(finding.help("add a `[terrain_…]` and a `[government_…]` section"));
        } else {
            return Ok(rules::tree(&things, &mut reader.findings));
        }
    }
    Ok(Tree::empty())
}

/// The format that the first file with a `[datafile]` names.
fn format(files: &[Vec<Section>], findings: &mut Findings) -> Version {
    let known = [
        ("+Freeciv-3.0-ruleset", Version::V30),
        ("+Freeciv-3.1-ruleset", Version::V31),
        ("+Freeciv-3.2-ruleset", Version::V32),
    ];
    let mut first: Option<(Version, Span)> = None;
    for section in files.iter().flatten().filter(|section| section.name == "datafile") {
        let Some(options) = section.required("options", findings) else { continue };
        let named = known.iter().find(|(word, _)| {
            options.text.split_whitespace().any(|option| option.eq_ignore_ascii_case(word))
        });
        match (named, first) {
            (None, _) => findings.push(
                Finding::new(
                    Code::GameValue,
                    options.span,
                    "this is not a ruleset for Freeciv 3.0, 3.1 or 3.2",
                )
                .help("bring it to one of those formats with Freeciv's `freeciv-ruleup`"),
            ),
            (Some((_, format)), Some((other, span))) if *format != other => findings.push(
                Finding::new(
                    Code::GameValue,
                    options.span,
                    "the files are for different versions of Freeciv",
                )
                .also(span, "this names another")
                .help("use one format for all of them"),
            ),
            (Some((_, format)), _) => first = first.or(Some((*format, options.span))),
        }
    }
    first.map_or(Version::V30, |(format, _)| format)
}

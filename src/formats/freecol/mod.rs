//! Imports the tile yields of a FreeCol rule set and its mods, in Colonization's vocabulary.

mod checks;
mod elements;
mod merge;
mod modifiers;
mod specification;
mod tables;
mod vocabulary;

use std::path::{Path, PathBuf};

use self::specification::Specification;
use super::writer::Writer;
use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::files::{FileSystem, Reader};
use crate::limits;
use crate::source::Span;

pub const SPECIFICATION: &str = "specification.xml";
pub const DESCRIPTOR: &str = "mod.xml";
/// The rule set that a mod is for unless it says otherwise.
const USUAL_BASE: &str = "classic";
const INSTALLED: [&str; 4] =
    ["/usr/share/games/freecol", "/usr/share/freecol", "/usr/local/share/freecol", "/opt/freecol"];

/// An attribute of a file's root element.
fn root_attribute(path: &Path, name: &str, files: &dyn FileSystem) -> Option<String> {
    let text = files.peek(path)?;
    Some(merge::parse(&text).ok()?.root_element().attribute(name)?.to_owned())
}

/// Rule sets and mods are laid out alike. A rule set names its parent, or is complete without one.
pub fn is_mod(folder: &Path, files: &dyn FileSystem) -> bool {
    let specification = folder.join(SPECIFICATION);
    let is_complete = |text: String| {
        ["<goods-type ", "<tile-type ", "\"model.goods.grain\"", "\"model.unit.freeColonist\""]
            .iter()
            .all(|mark| text.contains(mark))
            && !text.contains("preserve=")
    };
    let is_in =
        |name: &str| files.canonical(folder).parent().is_some_and(|parent| parent.ends_with(name));
    !(is_in("rules")
        || root_attribute(&specification, "extends", files).is_some()
        || (!is_in("mods") && files.peek(&specification).is_some_and(is_complete)))
}

pub fn import(
    folder: &Path,
    mods: &[PathBuf],
    whole: Span,
    reader: &mut Reader,
) -> Result<Writer, Error> {
    let files = &*reader.files();
    let is_mod = is_mod(folder, files);
    let mut rule_sets: Vec<PathBuf> = Vec::from_iter((!is_mod).then(|| folder.to_owned()));
    let mut wanted = match is_mod {
        true => Some(
            root_attribute(&folder.join(DESCRIPTOR), "parent", files)
                .unwrap_or(USUAL_BASE.to_owned()),
        ),
        false => root_attribute(&folder.join(SPECIFICATION), "extends", files),
    };
    while let Some(name) = wanted {
        let found = find_rule_set(&name, folder, reader).filter(|found| {
            rule_sets.iter().all(|known| files.canonical(known) != files.canonical(found))
        });
        let Some(base) = found.filter(|_| rule_sets.len() < limits::LAYERS) else {
            let finding = Finding::new(
                Code::GameFile,
                whole,
                format!(
                    "`{}` builds on FreeCol's `{name}` rules, which were not found",
                    files.shown(folder)
                ),
            );
            let help = format!(
                "name the rules and stack the mod on them, as in `PATH/rules/{name} --mod {}`, or give FreeCol's data folder with `--data-path`",
                files.shown(folder)
            );
            reader.findings.push(finding.help(help));
            return Ok(Writer::default());
        };
        wanted = root_attribute(&base.join(SPECIFICATION), "extends", files);
        rule_sets.insert(0, base);
    }

    let mut specification = Specification::default();
    for rule_set in &rule_sets {
        specification.read(&rule_set.join(SPECIFICATION), reader)?;
    }
    specification.finish_rule_set();
    // Some mods only change pictures or sounds.
    for path in is_mod
        .then_some(folder)
        .into_iter()
        .chain(mods.iter().map(PathBuf::as_path))
        .map(|folder| folder.join(SPECIFICATION))
    {
        if files.exists(&path) {
            specification.read(&path, reader)?;
        }
    }
    let mut writer = Writer::default();
    if specification.is_readable {
        checks::check(&specification, &mut reader.findings);
        if let Some(vocabulary) =
            reader.findings.accept(vocabulary::Vocabulary::new(&specification, whole))
        {
            tables::write(&vocabulary, &mut writer, &mut reader.findings);
            modifiers::write(&vocabulary, &mut writer);
        }
    }
    Ok(writer)
}

fn find_rule_set(name: &str, near: &Path, reader: &Reader) -> Option<PathBuf> {
    let roots = reader
        .environment
        .data_path
        .iter()
        .cloned()
        .chain([near.join(".."), near.join("../..")])
        .chain(INSTALLED.map(PathBuf::from));
    let mut candidates =
        roots.flat_map(|root| ["", "rules", "data/rules"].map(|inner| root.join(inner).join(name)));
    candidates.find(|folder| reader.files().is_file(&folder.join(SPECIFICATION)))
}

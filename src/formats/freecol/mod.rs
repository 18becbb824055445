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
use super::tree::{Engine, Tree, engine};
use super::{Base, Coverage, Format};
use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::limits;
use crate::source::Span;

const SPECIFICATION: &str = "specification.xml";
const DESCRIPTOR: &str = "mod.xml";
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
fn is_mod(folder: &Path, files: &dyn FileSystem) -> bool {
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

const ENGINE: Engine = engine!(
    "freecol": "yield",
    "The tile yields of a FreeCol rule set. Its units, combat and the rest are not here."
);

#[derive(Debug)]
pub struct FreeCol;

impl Format for FreeCol {
    fn title(&self) -> &'static str {
        "FreeCol"
    }

    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        [SPECIFICATION, DESCRIPTOR].iter().any(|name| files.is_file(&path.join(name)))
    }

    fn base(&self, path: &Path, environment: &Environment) -> Base {
        let files = &*environment.files;
        if !is_mod(path, files) {
            return Base::None;
        }
        let parent = root_attribute(&path.join(DESCRIPTOR), "parent", files);
        let name = parent.as_deref().unwrap_or(USUAL_BASE);
        match find_rule_set(name, path, environment) {
            Some(rules) => Base::Found { rules, mods: Vec::new() },
            None => {
                let (message, help) = missing_rule_set(name, &files.shown(path));
                Base::Missing { message, help }
            }
        }
    }

    fn read(
        &self,
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        let Some(rule_sets) = rule_sets(rules, whole, reader) else { return Ok(Tree::empty()) };
        let mut specification = Specification::default();
        for rule_set in &rule_sets {
            specification.read(&rule_set.join(SPECIFICATION), reader)?;
        }
        specification.finish_rule_set();
        // Some mods only change pictures or sounds.
        for path in mods.iter().map(|folder| folder.join(SPECIFICATION)) {
            if reader.files().exists(&path) {
                specification.read(&path, reader)?;
            }
        }
        if !specification.is_readable {
            return Ok(Tree::empty());
        }
        checks::check(&specification, &mut reader.findings);
        let mut tree = Tree::new(&ENGINE);
        let vocabulary = vocabulary::Vocabulary::new(&specification, whole, &mut tree.names);
        let Some(vocabulary) = reader.findings.accept(vocabulary) else { return Ok(Tree::empty()) };
        tables::write(&vocabulary, &mut tree, &mut reader.findings);
        modifiers::write(&vocabulary, &mut tree);
        Ok(tree)
    }

    fn coverage(&self) -> Coverage {
        Coverage { read: "tile yields", not_read: "units, combat or the rest of the ruleset" }
    }
}

/// The message and the help for rules that can't be found.
fn missing_rule_set(name: &str, folder: &str) -> (String, String) {
    (
        format!("`{folder}` builds on FreeCol's `{name}` rules, which were not found"),
        format!(
            "name the rules and stack the mod on them, as in `PATH/rules/{name} --mod {folder}`, \
             or give FreeCol's data folder with `--data-path`"
        ),
    )
}

/// A rule set, after those that it extends.
fn rule_sets(folder: &Path, whole: Span, reader: &mut Reader) -> Option<Vec<PathBuf>> {
    let files = &*reader.files();
    let mut chain = vec![folder.to_owned()];
    while let Some(name) = root_attribute(&chain[0].join(SPECIFICATION), "extends", files) {
        let is_new = |found: &PathBuf| {
            chain.len() < limits::LAYERS
                && chain.iter().all(|known| files.canonical(known) != files.canonical(found))
        };
        let Some(base) = find_rule_set(&name, folder, &reader.environment).filter(is_new) else {
            let (message, help) = missing_rule_set(&name, &files.shown(folder));
            reader.findings.push(Finding::new(Code::GameFile, whole, message).help(help));
            return None;
        };
        chain.insert(0, base);
    }
    Some(chain)
}

fn find_rule_set(name: &str, near: &Path, environment: &Environment) -> Option<PathBuf> {
    let nearby = [near.join(".."), near.join("../..")];
    let roots =
        environment.data_path.iter().cloned().chain(nearby).chain(INSTALLED.map(PathBuf::from));
    let mut candidates =
        roots.flat_map(|root| ["", "rules", "data/rules"].map(|inner| root.join(inner).join(name)));
    candidates.find(|folder| environment.files.is_file(&folder.join(SPECIFICATION)))
}

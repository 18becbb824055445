//! A mod's files in memory: none at first, or a copy of a hand-written one's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::packages::{DESCRIPTOR, Package, SPECIFICATION};
use super::xml;
use crate::error::Error;
use crate::formats::emit::GameFiles;
use crate::source::{decode, edited};

#[derive(Default)]
pub struct ModCopy {
    /// By path inside the folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
}

impl ModCopy {
    pub fn of(game: &GameFiles) -> Result<Self, Error> {
        let package = game.extended.and_then(|path| Package::whole(path, &game.environment.files));
        let Some((folder, disk)) = package else { return Ok(ModCopy::default()) };
        // An earlier build may be kept inside it.
        Ok(ModCopy {
            files: disk.games_files(&folder, &|inner| !disk.exists(&inner.join(DESCRIPTOR)))?,
        })
    }

    /// Makes the edit that `find` gives for a file's text. Says whether there was one to make.
    fn edit(
        &mut self,
        name: &str,
        find: impl FnOnce(&str) -> Option<(std::ops::Range<usize>, String)>,
    ) -> bool {
        let Some(bytes) = self.files.get_mut(Path::new(name)) else { return false };
        let changed = decode(bytes).and_then(|own| edited(bytes, &[find(&own.text)?]));
        changed.map(|changed| *bytes = changed).is_some()
    }

    /// Adds lines to a list of keys and values, where a later line wins.
    pub fn add_lines(&mut self, name: &str, lines: &str) {
        let at_end = |text: &str| {
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            Some((text.len()..text.len(), format!("{gap}{lines}")))
        };
        if !lines.is_empty() && !self.edit(name, at_end) {
            self.files.entry(name.into()).or_default().extend(lines.bytes());
        }
    }

    /// The engine reads these sections after the mod's own. `document` is a file with just them.
    pub fn add_sections(&mut self, sections: &str, document: String) {
        let before_end = |text: &str| {
            let document = xml::parse(text).ok()?;
            let root = document.root_element();
            let end =
                text[..root.range().end].rfind("</").filter(|end| *end > root.range().start)?;
            let last =
                root.last_element_child().and_then(|it| Some((it, it.last_element_child()?)));
            let Some((section, deletion)) = last.filter(|(_, it)| it.has_tag_name("delete")) else {
                return Some((end..end, sections.to_owned()));
            };
            // The engine reads nothing after a `delete`, so that moves to the new end.
            let (tag, own) = (section.tag_name().name(), deletion.range());
            let moved = format!("  <{tag}>\n    {}\n  </{tag}>\n", &text[own.clone()]);
            Some((own.start..end, format!("{}{sections}{moved}", &text[own.end..end])))
        };
        if !self.edit(SPECIFICATION, before_end) {
            self.files.insert(SPECIFICATION.into(), document.into_bytes());
        }
    }

    /// Names the mod that this one is loaded after.
    pub fn set_parent(&mut self, parent: &str) {
        self.edit(DESCRIPTOR, |text| {
            let document = xml::parse(text).ok()?;
            let root = document.root_element();
            let after_name = root.range().start + 1 + root.tag_name().name().len();
            Some(match root.attribute_node("parent") {
                Some(own) => (own.range_value(), parent.to_owned()),
                None => (after_name..after_name, format!(" parent=\"{parent}\"")),
            })
        });
    }
}

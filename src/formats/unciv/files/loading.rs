//! Reads the files of one folder.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::folders::{self, MOD_OPTIONS};
use super::options::Options;
use super::{SCHEMA, json};
use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::files::Reader;
use crate::objects::{Checker, Kind, Log, Object, Objects, Outcome, Record, Text, Value, Version};

/// The ending of the name of a branch's last policy.
pub const COMPLETE: &str = " Complete";
/// The kind that a ruleset has one object of, in place of a list.
pub const GLOBAL_UNIQUES: &str = "global_uniques";
/// Techs are named, and their columns are not.
pub const TECH_COLUMN: &str = "tech_column";

/// A base ruleset or an extension, by itself.
pub struct Folder {
    pub options: Options,
    /// By kind, as they are written.
    pub objects: IndexMap<&'static str, Vec<Object>>,
    /// The kinds of which an object has no name, so that any name may be that one's.
    pub unread_kinds: Vec<&'static str>,
}

/// `layer` is its place among the mods.
pub fn read(path: &Path, layer: usize, reader: &mut Reader) -> Result<Folder, Error> {
    let files = reader.files();
    let folder = folders::jsons(path, &*files);
    for (misnamed, meant) in folders::misnamed_files(&folder, &*files) {
        let message = format!("the game may not find `{}`", files.name_of(&misnamed));
        let finding = Finding::new(Code::GameQuirk, reader.place(&misnamed), message);
        reader.findings.push(
            finding
                .stopping_checks()
                .note("it is not checked; on Android and Linux, even the letter case must match")
                .help(format!("rename it to `{meant}`")),
        );
    }
    let mut read =
        Folder { options: Options::default(), objects: IndexMap::new(), unread_kinds: Vec::new() };
    let (none_yet, mut log) = (Objects::new(&SCHEMA, Version::default()), Log::new(&SCHEMA));
    let checker = &mut Checker::new(&none_yet, &mut log);
    for kind in SCHEMA.kinds().filter(|kind| kind.within.is_none()) {
        for name in kind.files.iter().filter(|name| files.is_file(&folder.join(name))) {
            let value = json::read(&folder.join(name), reader)?;
            if name == MOD_OPTIONS {
                read.options = Options::read(value, &mut reader.findings);
            } else if let Some(value) = reader.findings.accept(value) {
                checker.file(kind, &value, kind.name != GLOBAL_UNIQUES);
                read.add_file(kind, &value, layer, checker);
            }
        }
    }
    log.finish(&mut reader.findings);
    Ok(read)
}

fn listed(kind: &'static Kind, items: &[Value], layer: usize) -> Vec<Object> {
    let object = |(position, item): (usize, &Value)| {
        let (name, record) = match item.record() {
            Some(record) => (record.text("name"), record.clone()),
            None if kind.is_opaque => (item.text(), Record::new("", item.span).into()),
            None => return None,
        };
        let name = name.filter(|name| !name.is_empty()).cloned();
        Some(Object { layer, position, ..Object::new(&kind.name, name, record) })
    };
    items.iter().enumerate().filter_map(object).collect()
}

impl Folder {
    fn add_file(
        &mut self,
        kind: &'static Kind,
        value: &Value,
        layer: usize,
        checker: &mut Checker,
    ) {
        let outer = listed(kind, value.items(), layer);
        let is_inside = |inner: &&Kind| inner.files == kind.files && inner.within.is_some();
        let inner = SCHEMA.kinds().find(is_inside).map(|inner| (inner, nested(inner, &outer)));
        for (kind, mut objects) in [(kind, outer)].into_iter().chain(inner) {
            if ![GLOBAL_UNIQUES, TECH_COLUMN].contains(&kind.name.as_str()) {
                for nameless in objects.extract_if(.., |object| object.name.is_none()) {
                    checker.missing(
                        kind,
                        &nameless,
                        "name",
                        kind.nameless.unwrap_or(Outcome::Refused),
                    );
                    self.unread_kinds.push(&kind.name);
                }
            }
            if kind.has_unique_names {
                checker.duplicates(&objects);
            }
            self.objects.insert(&kind.name, objects);
        }
    }
}

/// The objects of a kind that are written inside others. The game names a branch's last policy.
fn nested(kind: &'static Kind, parents: &[Object]) -> Vec<Object> {
    let mut all = Vec::new();
    for parent in parents.iter().cloned().map(Arc::new) {
        let items = parent.items(kind.within.as_deref().unwrap_or_default());
        let mut own = listed(kind, items, parent.layer);
        if let Some((last, branch)) = own.last_mut().zip(parent.name.as_deref()) {
            let span = last.name.as_ref().map_or(last.span, |name| name.span);
            last.name = Some(Text::new(format!("{branch}{COMPLETE}"), span));
        }
        all.extend(own.into_iter().map(|it| Object { parent: Some(parent.clone()), ..it }));
    }
    all
}

//! Reads the rules and then each mod, in the engine's order.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::elements::{self, Child, children, supplied};
use super::kinds::{EARLIER, LATER, Purpose};
use super::merge::{Merge, Merged};
use super::packages::{self, Package, SPECIFICATION};
use super::survey::{Survey, declarations};
use super::xml;
use crate::diagnostic::Finding;
use crate::error::Error;
use crate::files::Reader;
use crate::objects::{Field, Log, Objects, Record, Shape, Text, Value, Version};
use crate::source::{ObjectPlace, Span};

/// What scales the goods that clearing delivers.
pub const DELIVERY: &str = "model.modifier.tileTypeChangeProduction";
pub const HARDY_PIONEER: &str = "model.unit.hardyPioneer";

/// The files state no version, but the rules have had this option since 1.2.
const LATER_OPTION: &str = "model.option.mapDefinedStartingPositions";

fn version_of(rule_sets: &[Package]) -> Version {
    let has_option = |text: String| {
        let is_it = |node: Node| node.attribute("id") == Some(LATER_OPTION);
        text.contains(LATER_OPTION) && xml::parse(&text).is_ok_and(|it| it.descendants().any(is_it))
    };
    let is_later = rule_sets.iter().filter_map(|rules| rules.text(SPECIFICATION)).any(has_option);
    if is_later { LATER } else { EARLIER }
}

fn type_places(root: Child) -> Vec<ObjectPlace> {
    let place =
        |ty: Child| Some(ObjectPlace { whole: ty.range(), name: ty.text("id")?.span.range() });
    root.children().flat_map(Child::children).filter_map(place).collect()
}

/// A package after the rule sets that it extends. `None` after reporting why they can't be had.
fn chain(path: &Path, whole: Span, reader: &mut Reader) -> Result<Option<Vec<Package>>, Error> {
    let Some(package) = Package::open(path, reader)? else { return Ok(None) };
    let extended = package.extended(reader, whole);
    Ok(reader.findings.accept(extended).map(|bases| bases.into_iter().chain([package]).collect()))
}

/// The rules, then the difficulty, then the mods. `None` if too little of them can be read.
pub fn read(
    rules: &Path,
    mods: &[PathBuf],
    whole: Span,
    reader: &mut Reader,
    log: &mut Log,
) -> Result<Option<Objects>, Error> {
    let Some(rule_sets) = chain(rules, whole, reader)? else { return Ok(None) };
    let mut merged = Merged::new(version_of(&rule_sets));
    for rule_set in &rule_sets {
        if !merged.read(rule_set, Purpose::Rules, reader, log)? {
            return Ok(None);
        }
    }
    merged.finish_rule_set();
    let mods = packages::with_parents(rules, mods, &reader.environment);
    for path in &mods {
        let parents = packages::parents_among(path, &mods, &reader.environment);
        merged.conflicts.start_mod(packages::name(path, &*reader.files()), parents);
        merged.layer += 1;
        let Some(packages) = chain(path, whole, reader)? else { return Ok(None) };
        packages[packages.len() - 1].check_descriptor(reader)?;
        // Some mods only change pictures or sounds.
        for package in packages.iter().filter(|package| package.has(SPECIFICATION)) {
            if !merged.read(package, Purpose::Mod, reader, log)? {
                return Ok(None);
            }
        }
    }
    Ok(Some(merged.into_objects(whole)))
}

impl Merged {
    /// Gives whether it is worth reading on.
    fn read(
        &mut self,
        package: &Package,
        purpose: Purpose,
        reader: &mut Reader,
        log: &mut Log,
    ) -> Result<bool, Error> {
        let found_before = reader.findings.iter().len();
        let file = package.read(SPECIFICATION, reader)?;
        let (source, findings) = (reader.sources.file(file).clone(), &mut reader.findings);
        if findings.iter().skip(found_before).any(Finding::is_fatal) {
            return Ok(false);
        }
        let (text, fault) = xml::readable(&source.text);
        let document = xml::parse(&text).ok().map(|it| elements::field(file, it.root_element()));
        let root = document.as_ref().and_then(Child::of);
        source.set_objects(root.into_iter().flat_map(type_places).collect());
        let mut survey = Survey {
            findings,
            log,
            version: self.version,
            purpose,
            kinds: &mut self.kinds,
            declared: root.into_iter().flat_map(declarations).collect(),
            sections: Vec::new(),
            end: usize::MAX,
            faults: 0,
        };
        fault.iter().for_each(|fault| survey.broken(file, fault));
        root.into_iter().for_each(|root| survey.root(root));
        let Survey { sections, end, .. } = survey;
        if findings.iter().skip(found_before).any(Finding::is_fatal) {
            return Ok(false);
        }
        root.into_iter()
            .flat_map(Child::children)
            .for_each(|section| self.note_ids(&section, true));
        let mut merge = Merge { merged: self, findings, purpose, end };
        let merged = sections.into_iter().try_for_each(|section| merge.section(section));
        Ok(findings.accept(merged).is_some())
    }

    fn note_ids(&mut self, parent: &Record, is_section: bool) {
        for child in children(parent) {
            if is_section || child.tag == "ability" {
                self.known_ids.extend(child.text("id").map(|id| id.text.clone()));
            }
            self.note_ids(&child, false);
        }
    }

    /// What the engine does between the rules and the mods.
    fn finish_rule_set(&mut self) {
        self.options.apply_difficulties();
        if self.version == EARLIER {
            self.drop_abstract_types();
        }
        // One of its repairs for old rules.
        let is_delivery = |child: Child| elements::id(&child) == DELIVERY;
        if let Some(hardy) = self.types.get_mut(HARDY_PIONEER)
            && !hardy.children.iter().filter_map(Child::of).any(is_delivery)
        {
            let span = hardy.id().span;
            let attributes = [("id", DELIVERY), ("type", "multiplicative"), ("value", "2")];
            let fields = attributes.map(|(key, value)| supplied(key, value, span)).into();
            let shape = Shape::Record(Record { fields, ..Record::new("modifier", span) }.into());
            hardy
                .children
                .push(Field { key: Text::new("modifier", span), value: Value { span, shape } });
        }
    }
}

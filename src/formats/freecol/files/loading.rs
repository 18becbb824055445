//! Reads the rules and then each mod, in the engine's order.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::attributes::Markup;
use super::merge::Merge;
use super::packages::{self, Package, SPECIFICATION};
use super::specification::{
    DELIVERY, Family, GameType, HARDY_PIONEER, Modifier, ModifierType, Purpose, Specification,
    Version,
};
use super::survey::Survey;
use super::{limits, xml};
use crate::diagnostic::Finding;
use crate::error::Error;
use crate::files::Reader;
use crate::formats::Format;
use crate::formats::freecol::FreeCol;
use crate::number::Scalar;
use crate::source::{Name, ObjectPlace, Span};

/// The files state no version, but the rules have had this option since 1.2.
const LATER_OPTION: &str = "model.option.mapDefinedStartingPositions";

fn version_of(rule_sets: &[Package]) -> Version {
    let has_option = |text: String| {
        let is_it = |node: Node| node.attribute("id") == Some(LATER_OPTION);
        text.contains(LATER_OPTION) && xml::parse(&text).is_ok_and(|it| it.descendants().any(is_it))
    };
    let is_later = rule_sets.iter().filter_map(|rules| rules.text(SPECIFICATION)).any(has_option);
    if is_later { Version::Later } else { Version::Earlier }
}

fn type_places(document: &Document) -> Vec<ObjectPlace> {
    let types = xml::elements(document.root_element()).flat_map(xml::elements);
    let place = |ty: Node| {
        Some(ObjectPlace { whole: ty.range(), name: ty.attribute_node("id")?.range_value() })
    };
    types.filter_map(place).collect()
}

/// A package after the rule sets that it extends. `None` after reporting why they can't be had.
fn chain(path: &Path, whole: Span, reader: &mut Reader) -> Result<Option<Vec<Package>>, Error> {
    let Some(package) = Package::open(path, reader)? else { return Ok(None) };
    let extended = package.extended(reader, whole);
    Ok(reader.findings.accept(extended).map(|bases| bases.into_iter().chain([package]).collect()))
}

impl Specification {
    /// The rules, then the difficulty, then the mods. `None` if too little of them can be read.
    pub fn load(
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Option<Self>, Error> {
        let Some(rule_sets) = chain(rules, whole, reader)? else { return Ok(None) };
        let mut specification = Specification::new(version_of(&rule_sets));
        for rule_set in &rule_sets {
            if !specification.read(rule_set, Purpose::Rules, reader)? {
                return Ok(None);
            }
        }
        specification.finish_rule_set();
        let mods = packages::with_parents(rules, mods, &reader.environment);
        for path in &mods {
            let parents = packages::parents_among(path, &mods, &reader.environment);
            specification.conflicts.start_mod(FreeCol.name(path, &*reader.files()), parents);
            let Some(packages) = chain(path, whole, reader)? else { return Ok(None) };
            packages[packages.len() - 1].check_descriptor(reader)?;
            // Some mods only change pictures or sounds.
            for package in packages.iter().filter(|package| package.has(SPECIFICATION)) {
                if !specification.read(package, Purpose::Mod, reader)? {
                    return Ok(None);
                }
            }
        }
        Ok(reader.findings.accept(specification.check_scopes(whole)).map(|()| specification))
    }

    fn check_scopes(&self, whole: Span) -> Result<(), Finding> {
        let scopes_of = |ty: &GameType| {
            let modifiers = ty.contents.modifiers.iter();
            ty.contents.scopes.len() + modifiers.map(|one| one.scopes.len()).sum::<usize>()
        };
        let scopes: usize = self.types.values().map(scopes_of).sum();
        let subjects = self.all(Family::Unit).count() + self.all(Family::Tile).count();
        if scopes * subjects > limits::SCOPE_TESTS {
            let what = "there are too many pairs of a scope and a unit or tile type";
            return Err(Finding::over_limit(whole, what, limits::SCOPE_TESTS));
        }
        Ok(())
    }

    /// Gives whether it is worth reading on.
    fn read(
        &mut self,
        package: &Package,
        purpose: Purpose,
        reader: &mut Reader,
    ) -> Result<bool, Error> {
        let found_before = reader.findings.iter().len();
        let file = package.read(SPECIFICATION, reader)?;
        let (source, findings) = (reader.sources.file(file).clone(), &mut reader.findings);
        if findings.iter().skip(found_before).any(Finding::is_fatal) {
            return Ok(false);
        }
        let (text, fault) = xml::readable(&source.text);
        let document = xml::parse(&text).ok();
        source.set_objects(document.iter().flat_map(type_places).collect());
        let mut survey = Survey {
            markup: Markup { file, findings },
            version: self.version,
            purpose,
            kinds: &mut self.kinds,
            sections: Vec::new(),
            end: usize::MAX,
            faults: 0,
        };
        fault.iter().for_each(|fault| survey.broken(fault));
        document.iter().for_each(|document| survey.root(document.root_element()));
        let Survey { sections, end, .. } = survey;
        if findings.iter().skip(found_before).any(Finding::is_fatal) {
            return Ok(false);
        }
        document.iter().for_each(|document| self.note_ids(document.root_element()));
        let markup = Markup { file, findings };
        let mut merge = Merge { specification: self, markup, purpose, end };
        let merged = sections.into_iter().try_for_each(|section| merge.section(section));
        Ok(merge.markup.findings.accept(merged).is_some())
    }

    fn note_ids(&mut self, root: Node) {
        let is_declared = |node: &Node| {
            node.has_tag_name("ability")
                || node.parent().is_some_and(|parent| parent.parent() == Some(root))
        };
        let ids = root.descendants().filter(is_declared).filter_map(|node| node.attribute("id"));
        self.known_ids.extend(ids.map(str::to_owned));
    }

    /// What the engine does between the rules and the mods.
    fn finish_rule_set(&mut self) {
        self.options.apply_difficulties();
        if self.version == Version::Earlier {
            self.types.retain(|_, ty| !ty.is("abstract"));
        }
        // One of its repairs for old rules.
        if let Some(hardy) = self.types.get_mut(HARDY_PIONEER)
            && hardy.modifiers_of(DELIVERY).next().is_none()
        {
            hardy.contents.modifiers.push(Modifier {
                id: Name { text: DELIVERY.to_owned(), span: hardy.id.span },
                source: String::new(),
                index: 0,
                ty: ModifierType::Multiplicative,
                value: Some(Scalar::whole(2)),
                scopes: Vec::new(),
                span: hardy.id.span,
            });
        }
    }
}

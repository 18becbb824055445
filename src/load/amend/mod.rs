//! Applies what `.yield` mods say of a game's objects, and reads the rules from those again.
//!
//! So a unique or an effect that a mod writes counts on tiles as one in the game's files does, and
//! the schema's checks point at the mod's line. Cells and stages are left to layering.

mod cells;
mod declared;
mod grids;
mod lists;
mod looks;
mod remainder;
mod tables;

use std::sync::Arc;

use self::declared::Declared;
use self::grids::Reviser;
#[cfg(any(feature = "cli", feature = "playground"))]
pub use self::looks::LOOKS;
pub use self::tables::Tables;
use super::{Imported, Stack};
use crate::diagnostic::{Finding, Findings, Severity};
use crate::files::Reader;
use crate::formats::Read;
use crate::formats::amend::Amender;
use crate::layering::Layer;
use crate::objects::{Amended, Amendment, Object, Objects, Text, trace_names};
use crate::source::Span;
use crate::syntax;

/// The layers below a mod as they were before it changed the game's objects.
#[derive(Clone, Debug)]
pub struct Edition {
    /// That mod's place in the stack.
    pub amended_by: usize,
    pub layers: Vec<Layer>,
    pub imported: Imported,
    pub findings: Findings,
}

impl Stack {
    pub(super) fn amended(mut self) -> Stack {
        if !std::mem::replace(&mut self.is_amended, true) {
            for layer in 1..self.layers.len() {
                self.amend(layer);
            }
        }
        self
    }

    fn amend(&mut self, layer: usize) -> Option<()> {
        let imported = self.details[0].imported.clone().filter(|_| !self.is_broken)?;
        let (amender, objects) = (imported.format.amender?, imported.bindings.objects.as_ref()?);
        let mut declared = Declared::in_layers(&self.layers[..=layer]);
        let mut amended = match &imported.amended {
            Some(earlier) => Amended::clone(earlier),
            None => Amended::new(Objects::clone(objects)),
        };
        if grids::needs_unread(&self.layers[layer].declarations, &amended.objects) {
            self.read_rest(&imported, &mut amended.objects);
        }
        let number = imported.mods.len() + 1;
        if imported.amended.is_none() {
            let name = Text::meant(&self.layers[layer].name, self.details[layer].anchor);
            amender.start(&mut amended.objects, name, number);
        }
        let before = Amended::new(amended.objects.clone());
        let mut reviser = Reviser {
            tables: Tables::new(amender, &imported.bindings),
            amender,
            amended: &mut amended,
            declared: &declared,
            bindings: &imported.bindings,
            layer: number,
            stack: self,
            findings: Findings::default(),
            taken: remainder::Taken::default(),
        };
        reviser.revise(&self.layers[layer].declarations);
        let Reviser { findings, taken, .. } = reviser;
        if taken.has_amendments || amended.unmade.len() > imported.unmade().len() {
            self.import_again(layer, amender, &before, amended);
            declared = Declared::in_layers(&self.layers[..=layer]);
        }
        self.findings.extend(findings);
        for earlier in self.layers[..layer].iter_mut().filter_map(|it| it.remainder.as_mut()) {
            taken.drop_removed(earlier);
        }
        let bindings = self.details[0].imported.as_ref()?.bindings.clone();
        let remainder = taken.remainder(&self.layers[layer], &self.layers[0], &declared, &bindings);
        self.layers[layer].remainder = Some(remainder);
        Some(())
    }

    /// Adds the objects that no tile depends on. What is wrong with their files is left to `check`.
    fn read_rest(&mut self, imported: &Imported, objects: &mut Objects) {
        let sources = std::mem::take(&mut self.sources);
        let mut reader = Reader { sources, ..Reader::new(self.environment.clone()) };
        let (rules, mods, whole) = (&imported.rules, &imported.mods, imported.whole);
        let read = Read { rules, mods, whole, objects, needs_every_object: true };
        if let Ok(Some(rest)) = imported.format.reader.read_rest(&read, &mut reader) {
            *objects = rest.objects;
        }
        self.sources = reader.sources;
    }

    fn import_again(
        &mut self,
        layer: usize,
        amender: &dyn Amender,
        before: &Amended,
        now: Amended,
    ) {
        let Some(old) = self.details[0].imported.clone() else { return };
        let import = |amended: &Amended| {
            let mut findings = Findings::default();
            let tree = amender.import(amended, old.whole, &mut findings);
            (tree, findings)
        };
        let (tree, found) = import(&now);
        let is_known = |one: &Finding| self.findings.iter().any(|old| is_same(old, one));
        let found: Vec<Finding> = found.into_iter().filter(|one| !is_known(one)).collect();
        let found = self.caused(trace_names(found, &now.objects), &now, || import(before).1);
        let (printed, bindings) = tree.print(self.sources.file(old.text).name.clone(), old.whole);
        let text = self.sources.add(printed);
        let findings = self.findings.clone();
        self.findings.extend(found);
        let mut all = syntax::parse(text, &self.sources.file(text).text, &mut self.findings);
        let (declarations, Layer { name, files, .. }) = (all.len(), &self.layers[0]);
        all.extend(self.layers[0].declarations[old.declarations..].iter().cloned());
        let base = Layer::new(name.clone(), files.iter().copied().chain([text]).collect(), all);
        self.is_broken |= bindings.objects.is_none();
        let (bindings, amended) = (Arc::new(bindings), Some(Arc::new(now)));
        self.details[0].imported =
            Some(Imported { text, declarations, bindings, amended, ..old.clone() });
        let mut layers = vec![std::mem::replace(&mut self.layers[0], base)];
        layers.extend_from_slice(&self.layers[1..layer]);
        self.editions.push(Edition { amended_by: layer, layers, imported: old, findings });
    }

    /// Moves to the mods each error in the game's files that `before` does not find without them,
    /// and each such warning about an object that they change.
    pub(super) fn caused(
        &self,
        mut found: Vec<Finding>,
        amended: &Amended,
        before: impl FnOnce() -> Findings,
    ) -> Vec<Finding> {
        // A new part of a tile has no cells yet, so where it can be is for the tile rules to say.
        let is_unfinished = |new: &Object| amended.objects.schema.kind(new.kind).is_for_tiles;
        let unfinished = amended.list.iter().filter(|it| it.added().is_some_and(is_unfinished));
        let rows: Vec<Span> = unfinished.map(|it| it.line).collect();
        found.retain(|one| {
            one.severity == Severity::Error || !rows.iter().any(|row| row.contains(one.span))
        });
        let is_changed =
            |place| amended.list.iter().flat_map(|it| &it.old).any(|old| holds(old, place));
        let is_in_base = |one: &Finding| {
            self.layer_of(one.span) == 0
                && (one.severity == Severity::Error || is_changed(one.span))
        };
        let Some(first) = amended.list.first().filter(|_| found.iter().any(is_in_base)) else {
            return found;
        };
        let before = before();
        let blamed = |one: Finding| {
            if !is_in_base(&one) || before.iter().any(|old| is_same(old, &one)) {
                return one;
            }
            let places = || one.related.iter().map(|(span, _)| *span).chain([one.span]);
            let own = places().find(|span| self.layer_of(*span) > 0);
            let is_about = |it: &&Amendment| {
                it.old.iter().chain(&it.model).any(|old| places().any(|place| holds(old, place)))
            };
            let line: Span =
                own.unwrap_or(amended.list.iter().find(is_about).unwrap_or(first).line);
            one.blame(line, "this change is the cause")
        };
        found.into_iter().map(blamed).collect()
    }

    /// Takes the top layer off, with what it did to the game's objects.
    pub(super) fn pop(&mut self) {
        self.layers.pop();
        self.details.pop();
        if let Some(edition) = self.editions.pop_if(|it| it.amended_by == self.layers.len()) {
            self.layers = edition.layers;
            (self.details[0].imported, self.findings) = (Some(edition.imported), edition.findings);
        }
    }

    /// Whether a layer changes a game's objects.
    pub fn amends(&self, layer: usize) -> bool {
        self.editions.iter().any(|edition| edition.amended_by == layer)
    }
}

fn holds(object: &Object, place: Span) -> bool {
    object.span == place
        || object
            .fields
            .iter()
            .any(|field| field.value.span.contains(place) || field.key.span == place)
}

fn is_same(one: &Finding, other: &Finding) -> bool {
    one.key() == other.key() && one.message == other.message
}

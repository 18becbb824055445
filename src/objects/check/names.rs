//! Names that no object has, or that two have.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Checker, Site};
use crate::diagnostic::{Code, Finding};
use crate::objects::{Kind, Object, Outcome, Record, Text, Type, Value};

impl Checker<'_> {
    /// Checks what the merged objects call one another, and how many there are.
    pub fn names(&mut self) {
        let objects = self.objects;
        for object in objects.iter() {
            self.references(objects.schema.kind(object.kind), object);
        }
        objects.schema.kinds().for_each(|kind| self.count(kind));
    }

    fn references(&mut self, kind: &'static Kind, record: &Record) {
        for field in &record.fields {
            let Some(property) = self.property(kind, field) else { continue };
            let items = field.value.items();
            let items = if property.is_list { items } else { &items[..items.len().min(1)] };
            match property.ty {
                Type::Name if !self.kind_of(property).is_words() => {
                    let site = Site { owner: record, property };
                    items.iter().filter_map(Value::text).for_each(|name| self.name(site, name));
                }
                // Those that are objects themselves have their own turn, if they are still there.
                Type::Record if self.kind_of(property).within.is_none() => {
                    for inner in items.iter().map_while(Value::record) {
                        self.references(self.kind_of(property), inner);
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn name(&mut self, site: Site, name: &Text) {
        let (property, loader, objects) = (site.property, self.loader(), self.objects);
        let mut vocabularies = property.of.iter().map(|kind| objects.vocabulary(kind));
        if property.or.contains(&name.text) || vocabularies.any(|known| known.admits(name)) {
            return;
        }
        let found = match property.or.iter().find(|word| name.is(word)) {
            Some(word) => {
                let meant = if loader.quotes_names { format!("\"{word}\"") } else { word.clone() };
                let message = format!("`{name}` must be written `{word}` here");
                Finding::new(Code::GameName, name.span, message)
                    .help(format!("write `{meant}`"))
                    .certain_fix(name.span, meant)
            }
            None => objects.vocabulary(&property.of[0]).unknown(name, self.log),
        };
        let outcome = property.wrong.unwrap_or(loader.unknown_name.outcome);
        let usual_note = loader.unknown_name.note.as_ref().filter(|_| property.wrong.is_none());
        let found = property.note.as_ref().or(usual_note).into_iter().fold(found, Finding::note);
        let found = match outcome {
            Outcome::Warning => found.with_code(Code::GameQuirk),
            _ if loader.has_enums && self.kind_of(property).is_words() => {
                found.with_code(Code::GameValue)
            }
            _ => found,
        };
        if property.is_list {
            self.log.add(found, outcome);
        } else {
            self.spoils(site, found, outcome);
        }
    }

    fn count(&mut self, kind: &Kind) {
        let most = kind.most.iter().find(|most| most.versions.contains(self.version()));
        let Some(most) = most.filter(|_| !self.is_open()) else { return };
        if let Some(surplus) = self.objects.of(&kind.name).get(most.count) {
            let (subject, noun) = (&self.loader().subject, &kind.noun);
            let message = format!("{subject} allows only {} {noun}s", most.count);
            let found = Finding::new(Code::GameValue, surplus.span, message);
            self.log.refused(found.label("this is one more").help("remove some of them"));
        }
    }

    /// Checks that no two objects of one list share a name.
    pub fn duplicates<'o>(&mut self, objects: impl IntoIterator<Item = &'o Object>) {
        let (schema, loader) = (self.objects.schema, self.loader());
        let mut earlier: FxHashMap<Cow<str>, &Text> = FxHashMap::default();
        for name in objects.into_iter().filter_map(|object| object.name.as_ref()) {
            let first = *earlier.entry(schema.folded(name)).or_insert(name);
            if std::ptr::eq(first, name) {
                continue;
            }
            let code = if loader.keeps_first { Code::GameName } else { Code::GameValue };
            let found = Finding::new(code, name.span, format!("`{name}` is defined twice"));
            self.log.loads(if loader.keeps_first {
                found.also(first.span, "the name always means this one").help("rename one")
            } else {
                found
                    .label(format!("{} keeps only this one", loader.subject))
                    .also(first.span, "all of this one is lost")
                    .help("rename one, or join them")
            });
        }
    }
}

//! Names that no object has, or that two have.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Checker, Site, finding};
use crate::diagnostic::{Code, Finding, closest};
use crate::objects::{Kind, Object, Outcome, Record, Text, Type, Value};
use crate::source::Span;

impl Checker<'_> {
    /// Checks the names that the tile rules depend on.
    pub fn names_for_tiles(&mut self) {
        let kinds = self.objects.schema.kinds();
        kinds.filter(|kind| kind.is_for_tiles).for_each(|kind| self.names_in(kind));
    }

    /// Checks the rest of what the merged objects call one another. `whole` is the place for what
    /// the ruleset lacks.
    pub fn other_names(&mut self, whole: Span) {
        for kind in self.objects.schema.kinds() {
            if !kind.is_for_tiles {
                self.names_in(kind);
            }
            self.cycles(kind);
            self.presence(kind, whole);
        }
    }

    fn names_in(&mut self, kind: &'static Kind) {
        self.objects.of(&kind.name).iter().for_each(|object| self.references(kind, object));
        self.count(kind);
    }

    fn presence(&mut self, kind: &Kind, whole: Span) {
        let Some(need) = kind.missing.as_ref().filter(|it| it.versions.contains(self.version()))
        else {
            return;
        };
        if self.objects.of(&kind.name).is_empty() && self.objects.vocabulary(&kind.name).is_known()
        {
            let what = match &kind.tags[..] {
                [tag] if !tag.ends_with('_') => format!("`[{tag}]`"),
                _ => kind.noun.clone(),
            };
            let start = kind.files.first().and_then(|file| self.objects.starts.get(file.as_str()));
            let span = start.copied().unwrap_or(whole);
            let found =
                finding(Code::GameValue, need.outcome, span, format!("this ruleset has no {what}"));
            self.log.add(found.help(&need.help), need.outcome);
        }
    }

    fn references(&mut self, kind: &'static Kind, record: &Record) {
        for field in &record.fields {
            let Some(property) = self.property(kind, field) else { continue };
            let items = field.value.items();
            let items = if property.is_list { items } else { &items[..items.len().min(1)] };
            match property.ty {
                _ if property.is_map && !property.of.is_empty() => {
                    let site = Site { owner: record, property };
                    let entries = field.value.record().into_iter().flat_map(|map| &map.fields);
                    entries.for_each(|entry| self.name(site, &entry.key));
                }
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
        // Nobody sees a warning in another's file, and looking for a near name is slow.
        if property.wrong == Some(Outcome::Warning) && self.log.is_borrowed(name.span.file) {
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
            None => {
                // The kind with a near name is the one that was meant.
                let each =
                    || property.of.iter().map(|it| objects.vocabulary(it).unknown(name, self.log));
                let Some(found) = each().find(|it| it.fix.is_some()).or_else(|| each().next())
                else {
                    return;
                };
                let words = property.or.iter().map(String::as_str);
                match closest(name, words).filter(|_| found.fix.is_none()) {
                    Some(word) => self.log.unknown_name(&self.kind_of(property).noun, name, [word]),
                    None => found,
                }
            }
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
        if property.is_list || property.is_map {
            self.log.add(found, outcome);
        } else {
            self.spoils(site, found, outcome);
        }
    }

    fn count(&mut self, kind: &Kind) {
        let most = kind.most.iter().find(|most| most.versions.contains(self.version()));
        let Some(most) = most.filter(|_| !self.is_open()) else { return };
        if let Some(surplus) = self.objects.of(&kind.name).get(most.count) {
            let (subject, nouns) = (&self.loader().subject, kind.plural());
            let message = format!("{subject} allows only {} {nouns}", most.count);
            let found = Finding::new(Code::GameValue, surplus.span, message);
            self.log.refused(found.label("this is one more").help("remove some of them"));
        }
    }

    /// Checks that no two objects of one list share a name.
    pub fn duplicates<'o>(&mut self, objects: impl IntoIterator<Item = &'o Object>) {
        let (schema, loader) = (self.objects.schema, self.loader());
        let mut earlier: FxHashMap<Cow<str>, &Object> = FxHashMap::default();
        for object in objects {
            let Some(name) = &object.name else { continue };
            let first = *earlier.entry(schema.folded(name)).or_insert(object);
            if std::ptr::eq(first, object) {
                continue;
            }
            let outcome = schema.kind(object.kind).repeated;
            let code = if loader.keeps_first { Code::GameName } else { Code::GameValue };
            let found = Finding::new(code, name.span, format!("`{name}` is defined twice"));
            let found = if loader.keeps_first || outcome > Outcome::Loads {
                let label = if outcome > Outcome::Loads {
                    "the first"
                } else {
                    "the name always means this one"
                };
                found.also(first.place(), label).help("rename one")
            } else if first.is_same_as(object) {
                found
                    .with_code(Code::GameQuirk)
                    .also(first.place(), "this says the same")
                    .help("remove one")
            } else {
                found
                    .label(format!("{} keeps only this one", loader.subject))
                    .also(first.place(), "all of this one is lost")
                    .help("rename one, or join them")
            };
            self.log.add(found, outcome);
        }
    }
}

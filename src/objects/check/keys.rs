//! Keys that are unknown, repeated or missing.

use rustc_hash::FxHashMap;

use super::{Checker, finding};
use crate::diagnostic::{Code, Finding, closest, quoted_list};
use crate::objects::{Field, Kind, Object, Objects, Outcome, Property, Record, Shape, Type};
use crate::sorting::Sort;
use crate::source::Span;

/// Where not every key is known, only one that is this near is surely a slip.
fn is_near_miss(written: &str, key: &str) -> bool {
    let most = if key.len() < 12 { 1 } else { 2 };
    written.len().abs_diff(key.len()) <= most
        && strsim::osa_distance(&written.to_lowercase(), &key.to_lowercase()) <= most
}

/// The words of `requiredTech` or `tech_required`, in order of the alphabet.
fn words_of(key: &str) -> Vec<String> {
    let spaced: String =
        key.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c)]).flatten().collect();
    let mut words: Vec<String> =
        spaced.split(['_', '-']).filter(|it| !it.is_empty()).map(str::to_lowercase).collect();
    words.order();
    words
}

/// People write remarks as keys, such as `_comment`, where a format has no comments.
fn is_remark(key: &str) -> bool {
    !key.starts_with(char::is_alphabetic) || key.to_lowercase().contains("comment")
}

impl Objects {
    fn has_every_key(&self, kind: &Kind) -> bool {
        let release = self.schema.release(self.version);
        kind.is_complete && !release.is_open && !release.has_other_keys
    }

    /// The key that an unknown one is most likely a slip for.
    fn meant_key(&self, kind: &'static Kind, key: &str) -> Option<&'static str> {
        let is_complete = self.has_every_key(kind);
        let is_candidate = |property: &&Property| {
            let is_element = self.schema.loader.has_elements && property.ty == Type::Record;
            let is_key = !is_element && !property.key.contains('*');
            is_key && property.ty != Type::Ignored && (is_complete || property.ty != Type::Any)
        };
        let candidates = kind.properties(self.version).filter(is_candidate);
        let mut keys = candidates.map(|property| property.key.as_str());
        if is_complete {
            closest(key, keys.clone()).or_else(|| keys.find(|it| words_of(it) == words_of(key)))
        } else {
            keys.find(|it| is_near_miss(key, it))
        }
    }

    /// Where an object has a slip for a key, which is reported as such.
    pub fn slip_for(&self, object: &Object, key: &str) -> Option<Span> {
        let kind = self.schema.kind(object.kind);
        let keys = object.fields.iter().map(|field| &field.key);
        let mut unknown = keys.filter(|it| kind.property(it, self.version).is_none());
        unknown.find(|it| self.meant_key(kind, it) == Some(key)).map(|it| it.span)
    }
}

impl Checker<'_> {
    fn is_element(&self, field: &Field) -> bool {
        self.loader().has_elements && field.value.record().is_some()
    }

    /// Whether a property is for a child element.
    fn is_for_element(&self, property: &Property) -> bool {
        self.loader().has_elements && property.ty == Type::Record
    }

    pub(super) fn property(&self, kind: &'static Kind, field: &Field) -> Option<&'static Property> {
        let property = kind.property(&field.key, self.version())?;
        (self.is_for_element(property) == self.is_element(field)).then_some(property)
    }

    pub(super) fn unknown_key(&mut self, kind: &'static Kind, record: &Record, field: &Field) {
        if self.is_element(field) {
            return self.unknown_element(kind, record, field);
        }
        if self.log.is_full() {
            return;
        }
        let (key, is_complete) = (&field.key, self.objects.has_every_key(kind));
        let meant = self.objects.meant_key(kind, key);
        let loader = self.loader();
        let message = format!("{} ignores the {} `{key}`", loader.subject, loader.key_noun);
        let Some(meant) = meant.and_then(|meant| kind.property(meant, self.version())) else {
            if is_complete && !is_remark(key) {
                self.log.loads(
                    Finding::new(Code::GameQuirk, key.span, message).help("remove it").aside(),
                );
            }
            return;
        };
        let is_lost = meant.ty != Type::Any && !record.has(&meant.key);
        let outcome = if is_lost { loader.misspelt_key } else { Outcome::Warning };
        let mut found = finding(Code::GameName, outcome, key.span, message)
            .help(format!("did you mean `{}`?", meant.key));
        // A dotted or quoted key has more in it than the name, and a key can't be written twice.
        if key.span.range().len() == key.len() && !record.has(&meant.key) {
            found = found.fix(key.span, &meant.key).certain_if(key.is(&meant.key));
        }
        if record.has(&meant.key) {
            self.log.add(found, outcome);
        } else {
            self.log.add_for_key(found, outcome, record.span, &meant.key);
        }
    }

    fn unknown_element(&mut self, kind: &'static Kind, record: &Record, field: &Field) {
        if kind.is_opaque {
            return;
        }
        let (outer, inner) = (&record.tag, &field.key);
        let children = kind.properties(self.version()).filter(|it| self.is_for_element(it));
        let known: Vec<&str> = children.map(|property| property.key.as_str()).collect();
        let help = match closest(inner, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if known.is_empty() || inner.text == *outer => {
                format!("close the `{outer}` before this, with `/>` or `</{outer}>`")
            }
            None => format!("it can hold {}", quoted_list(&known, "and")),
        };
        let message = format!("`{outer}` can't hold the element `{inner}`");
        self.unknown_elements.push(Finding::new(Code::GameName, inner.span, message).help(help));
    }

    pub(super) fn repeated_keys(&mut self, kind: &'static Kind, record: &Record) {
        if self.loader().has_elements {
            return;
        }
        let mut earlier: FxHashMap<&str, &Field> = FxHashMap::default();
        for field in &record.fields {
            if let Some(lost) = earlier.insert(&field.key, field)
                && self.property(kind, field).is_some()
            {
                let message = format!("`{}` is written twice, and only the last counts", field.key);
                self.log.loads(
                    Finding::new(Code::GameQuirk, field.key.span, message)
                        .also(lost.value.span, format!("{} drops this", self.loader().subject))
                        .help("join them, or remove one"),
                );
            }
        }
    }

    pub(super) fn missing_keys(&mut self, kind: &'static Kind, record: &Record) {
        let mut lacking = Vec::new();
        for property in kind.properties(self.version()) {
            let Some(outcome) = property.missing else { continue };
            let is_excused = property.unless.as_ref().is_some_and(|other| record.has(other));
            if is_excused || self.log.escalate(record, &property.key, outcome) {
                continue;
            }
            if record.value(&property.key).is_none_or(|it| matches!(it.shape, Shape::Null)) {
                lacking.push((property.key.as_str(), outcome));
            }
        }
        if lacking.len() < 3 || record.is_damaged {
            return lacking
                .into_iter()
                .for_each(|(key, outcome)| self.missing(kind, record, key, outcome));
        }
        let keys: Vec<&str> = lacking.iter().map(|(key, _)| *key).collect();
        let message = format!("this {} has no {}", kind.noun, quoted_list(&keys, "or"));
        let found = Finding::new(Code::GameValue, record.span, message)
            .help(format!("copy them from another {}", kind.noun));
        lacking.into_iter().for_each(|(key, outcome)| {
            self.log.add_for_key(found.clone(), outcome, record.span, key)
        });
    }

    pub(super) fn lone_keys(&mut self, kind: &'static Kind, record: &Record) {
        for field in record.fields.iter().filter(|it| !matches!(it.value.shape, Shape::Null)) {
            let Some(other) = self.property(kind, field).and_then(|it| it.needs.as_ref()) else {
                continue;
            };
            let is_missing = record.value(other).is_none_or(|it| matches!(it.shape, Shape::Null));
            if is_missing && !self.log.escalate(record, other, Outcome::Refused) {
                let message = format!("`{}` needs `{other}` beside it", field.key);
                let found = Finding::new(Code::GameValue, field.key.span, message);
                self.log.refused(found.help(format!("add `{other}`, or remove this")));
            }
        }
    }

    /// Reports that a record lacks a key that the game needs, unless a slip in it is reported.
    pub fn missing(&mut self, kind: &Kind, record: &Record, key: &str, outcome: Outcome) {
        if record.is_damaged || self.log.escalate(record, key, outcome) {
            return;
        }
        let property = kind.property(key, self.version());
        let example = match property {
            Some(Property { is_list: true, .. }) => "…",
            Some(Property { ty: Type::Integer | Type::Number, min, .. }) => {
                &min.unwrap_or_default().max(0.0).to_string()
            }
            Some(Property { ty: Type::Flag, .. }) if self.loader().has_loose_lists => "FALSE",
            _ => "\"…\"",
        };
        let line = self.loader().assignment.replace("{key}", key).replace("{value}", example);
        let help = property.and_then(|it| it.help.clone()).unwrap_or(format!("add `{line}`"));
        let message = format!("this {} has no `{key}`", kind.noun);
        let found = finding(Code::GameValue, outcome, record.span, message).help(help);
        let found = property.iter().flat_map(|it| &it.note).fold(found, Finding::note);
        self.log.add_for_key(found, outcome, record.span, key);
    }
}

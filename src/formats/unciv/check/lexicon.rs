//! A ruleset's uniques, and the names and tags that their parameters can be.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::units::{GREAT_PERSON, Lookup};
use crate::formats::unciv::files::wordings::{Parameter, WORDINGS};
use crate::objects::{Kind, Object, Objects, Record, Text, Value};
use crate::source::Span;

/// One list of uniques.
pub struct Holder {
    pub target: &'static str,
    pub uniques: Vec<Unique>,
}

pub struct Lexicon<'a> {
    pub objects: &'a Objects,
    pub holders: Vec<Holder>,
    /// The holder of each record's `uniques`, by the record's place.
    own: FxHashMap<Span, usize>,
    /// Each unique's form and text, since a filter can be either.
    tags: FxHashSet<String>,
    /// Each word of each parameter.
    used: FxHashSet<String>,
}

/// The target of the uniques under one key of a record, which may have a `type`.
pub fn target_of(kind: &Kind, ty: Option<&Text>, key: &str) -> Option<&'static str> {
    let is_founders = ty.is_some_and(|it| ["Founder", "Enhancer"].contains(&it.as_str()));
    match (kind.name.as_str(), key) {
        (_, "unitUniques") => Some("Unit"),
        ("belief", _) if is_founders => Some("FounderBelief"),
        (name, _) => WORDINGS.holders.get(name).map(String::as_str),
    }
}

impl<'a> Lexicon<'a> {
    pub fn new(objects: &'a Objects) -> Self {
        let (holders, own, tags, used) = Default::default();
        let mut lexicon = Lexicon { objects, holders, own, tags, used };
        let schema = objects.schema;
        for object in objects.iter() {
            lexicon.add(schema.kind(object.kind), object);
            object.records("choices").for_each(|it| lexicon.add(schema.kind("choice"), it));
        }
        if objects.of("unit_type").iter().any(|ty| ty.fields.is_empty()) {
            lexicon.tags.extend(WORDINGS.supplied_tags.iter().cloned());
        }
        lexicon
    }

    fn add(&mut self, kind: &Kind, record: &Record) {
        if let Some(nations) = record.text("uniqueTo") {
            self.note_use(nations);
        }
        for field in &record.fields {
            let property = kind.property(&field.key, self.objects.version);
            let is_last = record.field(&field.key).is_some_and(|it| std::ptr::eq(it, field));
            if property.and_then(|it| it.language.as_deref()) != Some("unique") || !is_last {
                continue;
            }
            let Some(target) = target_of(kind, record.text("type"), &field.key) else { continue };
            let texts = field.value.items().iter().filter_map(Value::text);
            let uniques: Vec<Unique> = texts.cloned().map(Unique::parse).collect();
            for unique in &uniques {
                self.tags.extend([unique.form.clone(), unique.text.text.clone()]);
                let parts = std::iter::once(unique).chain(&unique.modifiers);
                parts.flat_map(|part| &part.parameters).for_each(|text| self.note_use(text));
            }
            if field.key.as_str() == "uniques" {
                self.own.insert(record.span, self.holders.len());
            }
            self.holders.push(Holder { target, uniques });
        }
    }

    /// A countable holds filters in its own brackets.
    fn note_use(&mut self, parameter: &Text) {
        let pieces = parameter.split(['[', ']', '{', '}']).filter(|piece| !piece.trim().is_empty());
        self.used.extend(pieces.map(str::to_owned));
        if parameter.contains('[') {
            self.used
                .extend(Filter::parse(parameter).words().into_iter().map(|it| it.text.clone()));
        }
    }

    pub fn uniques(&self, record: &Record) -> &[Unique] {
        self.own.get(&record.span).map_or(&[], |holder| &self.holders[*holder].uniques)
    }

    pub fn with_form<'s>(
        &'s self,
        record: &Record,
        form: &'s str,
    ) -> impl Iterator<Item = &'s Unique> + use<'s> {
        self.uniques(record).iter().filter(move |unique| unique.form == form)
    }

    pub fn always_has(&self, record: &Record, form: &str) -> bool {
        self.with_form(record, form).any(Unique::is_unconditional)
    }

    pub fn is_tag(&self, word: &str) -> bool {
        self.tags.contains(word)
    }

    /// Whether some parameter names it.
    pub fn is_used(&self, word: &str) -> bool {
        self.used.contains(word)
    }

    /// The tags that some object has and some parameter names.
    pub fn used_tags(&self) -> impl Iterator<Item = &str> {
        self.tags.intersection(&self.used).map(String::as_str)
    }

    fn is_in_part(&self, object: &Object, part: &str) -> bool {
        let ty = || object.text("type").map_or("", |it| it);
        match part {
            "base" => ["Land", "Water"].contains(&ty()),
            "feature" => ty() == "TerrainFeature",
            "wonder" => ty() == "NaturalWonder",
            "region" => {
                self.uniques(object).iter().any(|it| it.form.starts_with("A Region is formed"))
            }
            "great_person" => self.unit_has(object, GREAT_PERSON),
            "stockpiled" => self.has_form(object, "Stockpiled"),
            _ => true,
        }
    }

    /// The object that a word names as a parameter of a type.
    pub fn object(&self, ty: &Parameter, word: &str) -> Option<&'a Object> {
        let in_class = |class: &String| {
            let (kind, part) = class.split_once(':').unwrap_or((class, ""));
            let (before, after) = affixes(part);
            let object =
                self.objects.named(kind, word.strip_prefix(before)?.strip_suffix(after)?)?;
            self.is_in_part(object, part).then_some(object)
        };
        ty.names
            .iter()
            .find_map(in_class)
            .or_else(|| ty.included().find_map(|it| self.object(it, word)))
    }

    /// Whether a word is a keyword of a type, or may be the name of an object that was not read.
    fn is_keyword(&self, ty: &Parameter, word: &str) -> bool {
        let is_unread = |class: &String| {
            self.objects.unread_kinds.contains(class.split(':').next().unwrap_or_default())
        };
        ty.keywords.iter().any(|keyword| keyword == word)
            || ty.names.iter().any(is_unread)
            || ty.included().any(|inner| self.is_keyword(inner, word))
    }

    pub fn accepts(&self, ty: &Parameter, word: &str) -> bool {
        self.object(ty, word).is_some()
            || self.is_keyword(ty, word)
            || ((ty.is_filter || ty.has_tags) && self.is_tag(word))
    }

    /// The keywords and names of a type, and the tags of the objects that it can name.
    pub fn words(&self, ty: &'static Parameter) -> Vec<Cow<'_, str>> {
        let mut words: Vec<Cow<str>> = ty.keywords.iter().map(|it| it.as_str().into()).collect();
        for class in &ty.names {
            let (kind, part) = class.split_once(':').unwrap_or((class, ""));
            let (before, after) = affixes(part);
            for object in self.objects.of(kind).iter().filter(|it| self.is_in_part(it, part)) {
                let name = object.title();
                words.push(if after.is_empty() {
                    name.into()
                } else {
                    format!("{before}{name}{after}").into()
                });
                let bare = self.uniques(object).iter().filter(|it| it.parameters.is_empty());
                let is_tag =
                    |it: &&Unique| WORDINGS.get(&it.form).is_none() || self.is_used(&it.form);
                let tags = bare.filter(is_tag).map(|it| it.form.as_str().into());
                words.extend(tags.filter(|_| ty.is_filter || ty.has_tags));
            }
        }
        words.extend(ty.included().flat_map(|inner| self.words(inner)));
        let mut seen = FxHashSet::default();
        words.retain(|word| seen.insert(word.clone()));
        words
    }

    /// Whether a mod of this name is among those that are read.
    pub fn has_mod(&self, name: &str) -> bool {
        let is_called = crate::formats::unciv::files::folders::is_called;
        self.objects.of("mod_options").iter().any(|it| is_called(it.title(), name))
    }
}

/// What stands before and after an object's name in some words.
fn affixes(part: &str) -> (&'static str, &'static str) {
    match part {
        "before" => ("pre-[", "]"),
        "after" => ("post-[", "]"),
        "members" => ("[", "] branch"),
        _ => ("", ""),
    }
}

impl Lookup for Lexicon<'_> {
    fn find(&self, kind: &str, name: &str) -> Option<&Object> {
        self.objects.named(kind, name)
    }

    fn has_form(&self, object: &Object, form: &str) -> bool {
        self.with_form(object, form).next().is_some()
    }
}

//! Merges one file's sections into what has been read so far, as the engine does.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::Conflicts;
use super::elements::{self, Child, attributes, size, supplied};
use super::kinds::{Family, LATER, OPTION_GROUP, OPTIONS, Purpose};
use super::options::Options;
use super::{SCHEMA, limits};
use crate::diagnostic::{Code, Finding, Findings};
use crate::objects::{
    Field, Object, Objects, Record, Shape, Text, Type, Value, Version, column_name,
};
use crate::source::Span;

/// The attributes that a type keeps, or takes from its parent, when they are left out.
pub const INHERITED: [&str; 3] = ["expert-production", "skill", "ref"];
/// The attributes that `partial` can set in 1.0, and in 1.2.
const SETTABLE: [&str; 2] = [
    "skill space spaceTaken",
    "skill space spaceTaken space-taken line-of-sight lineOfSight hit-points hitPoints \
     mercenary-price attack-range required-population",
];
/// The children that an heir gets.
const INHERITED_CHILDREN: [&str; 3] = ["ability", "modifier", "settlement"];

/// Of what else a type inherits or keeps, the rules read nothing: any attribute but these, and
/// these children.
const NOT_IMPLIED: [&str; 4] = ["upgrades-from", "upgradesFrom", "default-unit", "defaultUnit"];
const IMPLIED_CHILDREN: [&str; 6] =
    ["required-ability", "consumes", "default-role", "unit", "skill", "region"];

/// A type, as the files so far have left it.
pub struct MergedType {
    family: Family,
    id: Text,
    /// The opening tag that last stated it whole.
    span: Span,
    attributes: IndexMap<String, Field>,
    pub children: Vec<Field>,
    /// What it inherits or keeps besides those, unless it states its own.
    implied: Vec<Field>,
    /// The number of types that it extends, directly or not.
    ancestors: usize,
    /// Whether the game uses it. It doesn't use an abstract one, or one that was not read whole.
    is_listed: bool,
    layer: usize,
}

/// All that has been read so far.
#[derive(Default)]
pub struct Merged {
    pub version: Version,
    pub types: IndexMap<String, MergedType>,
    /// The features that belong to no type.
    general: Vec<Field>,
    pub options: Options,
    /// What is kept only to be checked: each file's groups of options, and the dropped types.
    unnamed: Vec<Object>,
    pub conflicts: Conflicts,
    /// The kind of each id that has been declared or named.
    pub kinds: FxHashMap<String, Family>,
    /// The ids of every type and ability in the files, even where the engine doesn't get to them.
    pub known_ids: FxHashSet<String>,
    /// How many elements the types have been given.
    elements: usize,
    /// The number of the mod being read, from 1.
    pub layer: usize,
}

pub struct Merge<'a> {
    pub merged: &'a mut Merged,
    pub findings: &'a mut Findings,
    pub purpose: Purpose,
    /// The engine reads nothing from this offset on.
    pub end: usize,
}

/// How a type that is stated again combines with what it was.
#[derive(Clone, Copy, PartialEq)]
pub enum Restating {
    /// Its attributes are skipped, and its children are added.
    Preserve,
    /// Only a few attributes can be set.
    Partial,
    /// Its attributes are skipped, and its children are replaced.
    PreserveAttributes,
    /// Its attributes are replaced, and its children are added.
    Append,
    Replace,
}

fn past_limit(span: Span, what: &str, count: usize, limit: usize) -> Result<(), Finding> {
    if count > limit { Err(Finding::over_limit(span, what, limit)) } else { Ok(()) }
}

impl MergedType {
    pub fn is_abstract(&self) -> bool {
        self.attributes.get("abstract").is_some_and(|it| it.value.flag() == Some(true))
    }

    pub fn id(&self) -> &Text {
        &self.id
    }

    /// The implied fields that it does not state.
    fn unstated(&self) -> impl Iterator<Item = &Field> {
        let id = |field: &Field| {
            Child::of(field)
                .filter(|it| it.tag != "default-role")
                .map(|it| elements::id(&it).to_owned())
        };
        let own = || self.attributes.values().chain(&self.children);
        self.implied.iter().filter(move |field| {
            !own().any(|it| column_name(&it.key) == column_name(&field.key) && id(it) == id(field))
        })
    }

    /// What an heir's `implied` is.
    fn passed_on(&self) -> Vec<Field> {
        let is_passed = |field: &&Field| match Child::of(field) {
            Some(child) => IMPLIED_CHILDREN.contains(&child.tag.as_str()),
            None => {
                !NOT_IMPLIED.contains(&field.key.as_str())
                    && !SCHEMA.loader.naming_keys.contains(&field.key.text)
            }
        };
        self.attributes
            .values()
            .chain(&self.children)
            .filter(is_passed)
            .chain(self.unstated())
            .cloned()
            .collect()
    }

    /// A child with `delete` takes away those that it stands for.
    fn add_child(&mut self, child: Child) {
        let is_deleted = |other: &Field| match child.tag.as_str() {
            "production" => other.key.ends_with("production"),
            _ => Child::of(other)
                .is_some_and(|it| it.tag == child.tag && elements::id(&it) == elements::id(&child)),
        };
        if child.is("delete") && ["ability", "modifier", "production"].contains(&child.tag.as_str())
        {
            self.children.retain(|other| !is_deleted(other));
        } else {
            self.children.push(child.field.clone());
        }
    }

    fn into_object(mut self, position: usize) -> Object {
        if self.is_listed {
            self.attributes.shift_remove("abstract");
        }
        let (kind, is_damaged) = (self.family.kind(), !self.is_listed && !self.is_abstract());
        let inherited =
            Record { fields: self.unstated().cloned().collect(), ..Record::new("", self.span) };
        let fields = self.attributes.into_values().chain(self.children).collect();
        let record = Record {
            tag: kind.within.clone().unwrap_or_default(),
            span: self.span,
            fields,
            is_damaged,
        };
        Object {
            layer: self.layer,
            position,
            inherited: (!inherited.fields.is_empty()).then(|| inherited.into()),
            ..Object::new(&kind.name, Some(self.id), record.into())
        }
    }
}

impl Merged {
    pub fn new(version: Version) -> Self {
        Merged { version, ..Merged::default() }
    }

    pub fn drop_abstract_types(&mut self) {
        for (id, ty) in self.types.extract_if(.., |_, ty| ty.is_abstract()) {
            self.kinds.remove(&id);
            self.unnamed.push(Object { name: None, ..ty.into_object(0) });
        }
    }

    pub fn into_objects(mut self, whole: Span) -> Objects {
        let mut objects = Objects::new(&SCHEMA, self.version);
        self.known_ids.retain(|id| !self.types.contains_key(id));
        objects.absent = self.known_ids;
        objects
            .extend(self.types.into_values().enumerate().map(|(place, ty)| ty.into_object(place)));
        let general = Record { fields: self.general, ..Record::new("", whole) };
        objects.push(Object::new("general", Some(Text::meant("", whole)), general.into()));
        objects.extend(self.unnamed);
        objects.extend(super::settings::settings(&objects));
        objects.extend(self.options.into_objects(whole));
        objects
    }
}

impl Merge<'_> {
    fn quirk(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.findings.push(Finding::new(Code::GameQuirk, span, message).help(help));
    }

    fn is_read_whole(&self, element: Child) -> bool {
        element.range().end <= self.end
    }

    pub fn section(&mut self, section: Child) -> Result<(), Finding> {
        let end = self.end;
        for element in section.children().take_while(|element| element.range().start < end) {
            match Family::of_section(&section.tag) {
                Some(_) if element.tag == "delete" => self.delete(element),
                Some(family) => self.game_type(element, family)?,
                None if section.tag == OPTIONS && element.tag == OPTION_GROUP => {
                    self.merged.conflicts.options(&element, "", end, self.findings);
                    let group = Object::new("option_group", None, element.record.clone());
                    self.merged.unnamed.push(Object { layer: self.merged.layer, ..group });
                    let options = &mut self.merged.options;
                    options.read(element, end, self.purpose, self.findings);
                    let what = "there are too many options";
                    past_limit(element.span, what, options.count, limits::OPTIONS)?;
                }
                None if section.tag != OPTIONS && self.is_read_whole(element) => {
                    self.count_elements(size(&element), element.span)?;
                    self.merged.general.push(element.field.clone());
                    let what = "there are too many modifiers here";
                    past_limit(element.span, what, self.merged.general.len(), limits::MODIFIERS)?;
                }
                None => {}
            }
        }
        Ok(())
    }

    fn count_elements(&mut self, more: usize, span: Span) -> Result<(), Finding> {
        self.merged.elements += more;
        let what = "the types hold too many elements, counting each copy that `extends` makes";
        past_limit(span, what, self.merged.elements, limits::ELEMENTS)
    }

    fn delete(&mut self, element: Child) {
        let Some(id) = element.record.text("id") else { return };
        self.merged.conflicts.deletion(&element, self.findings);
        if self.merged.types.shift_remove(&id.text).is_none() {
            self.quirk(id.span, format!("there is no `{id}` to delete"), "check its spelling");
        }
    }

    fn restating(&mut self, element: &Record) -> Restating {
        let is_later = self.merged.version == LATER;
        if element.is("preserve") {
            return Restating::Preserve;
        }
        if element.has("partial") {
            return Restating::Partial;
        }
        if let Some(mark) = element.text("preserve-attributes").filter(|mark| mark.is("true")) {
            if is_later {
                return Restating::PreserveAttributes;
            }
            self.quirk(
                mark.span,
                "FreeCol 1.0 has no `preserve-attributes`, so this type loses the attributes that \
                 are left out",
                "repeat them all, or use the mod with the rules of 1.2",
            );
        }
        let is_marked = element.has("preserve") || element.has("extends");
        if is_marked && !is_later { Restating::Append } else { Restating::Replace }
    }

    fn game_type(&mut self, element: Child, family: Family) -> Result<(), Finding> {
        let Some(id) = element.record.text("id") else { return Ok(()) };
        self.count_elements(size(&element), id.span)?;
        let (restating, parent) = (self.restating(&element), self.parent(&element, id, family));
        if self.is_read_whole(element) {
            self.merged.conflicts.game_type(&element, restating, self.findings);
        }
        let layer = self.merged.layer;
        let blank = || MergedType {
            family,
            id: id.clone(),
            span: element.span,
            attributes: IndexMap::new(),
            children: Vec::new(),
            implied: Vec::new(),
            ancestors: 0,
            is_listed: false,
            layer,
        };
        let mut ty = match self.merged.types.get_mut(&id.text) {
            Some(known) => std::mem::replace(known, blank()),
            None => {
                self.check_new(id, family, restating);
                blank()
            }
        };
        if matches!(restating, Restating::Replace | Restating::Append) && family.inherits() {
            ty.implied = match &parent {
                Some(Parent::Found(parent)) => parent.implied.clone(),
                Some(Parent::Blank) => Vec::new(),
                None => ty.passed_on().into_iter().filter(|it| Child::of(it).is_none()).collect(),
            };
        }
        if matches!(restating, Restating::Replace | Restating::PreserveAttributes) {
            (ty.id, ty.span, ty.children) = (id.clone(), element.span, Vec::new());
        }
        self.attributes(&element, restating, parent.as_ref(), &mut ty);
        // A building inherits as its attributes are read, and the others as their children are.
        let inherits = match restating {
            Restating::Partial => false,
            Restating::Preserve | Restating::PreserveAttributes => family != Family::Building,
            Restating::Append | Restating::Replace => true,
        };
        if inherits && let Some(Parent::Found(parent)) = parent {
            self.inherit(&mut ty, parent, id.span)?;
        }
        let end = self.end;
        element.children().take_while(|it| it.range().end <= end).for_each(|it| ty.add_child(it));
        let modifiers = ty.children.iter().filter(|child| child.key.text == "modifier").count();
        past_limit(id.span, "this type has too many modifiers", modifiers, limits::MODIFIERS)?;
        ty.is_listed |= self.is_read_whole(element) && !ty.is_abstract();
        self.merged.types.insert(id.text.clone(), ty);
        past_limit(id.span, "there are too many types", self.merged.types.len(), limits::TYPES)
    }

    fn check_new(&mut self, id: &Text, family: Family, restating: Restating) {
        if matches!(restating, Restating::Append | Restating::Replace) {
            return;
        }
        let finding =
            Finding::new(Code::GameName, id.span, format!("there is no `{id}` to preserve"))
                .note("the engine makes a blank type without a word");
        let finding = self.suggest(finding, id, family);
        self.findings.push(finding.or_help("state a new type whole").survivable());
    }

    fn suggest(&self, finding: Finding, id: &Text, family: Family) -> Finding {
        if self.findings.iter().len() > crate::limits::DIAGNOSTICS {
            return finding;
        }
        let known = self.merged.types.values().filter(|ty| ty.family == family);
        finding.suggest(&id.text, known.map(|ty| ty.id.text.as_str()))
    }

    fn attributes(
        &mut self,
        element: &Record,
        restating: Restating,
        parent: Option<&Parent>,
        ty: &mut MergedType,
    ) {
        let written =
            element.fields.iter().filter(|it| !it.key.is_empty() && it.value.text().is_some());
        let written = written.map(|field| (field.key.text.clone(), field.clone()));
        let mark = match restating {
            Restating::Preserve => "preserve",
            Restating::PreserveAttributes => "preserve-attributes",
            Restating::Partial => {
                let is_set =
                    |key: &str| SETTABLE[self.merged.version.0].split(' ').any(|it| it == key);
                ty.attributes.extend(written.filter(|(key, _)| is_set(key)));
                "partial"
            }
            Restating::Append | Restating::Replace => {
                match parent {
                    Some(Parent::Found(parent)) => ty.attributes.clone_from(&parent.attributes),
                    Some(Parent::Blank) => ty.attributes.clear(),
                    None => {}
                }
                ty.attributes.retain(|name, _| INHERITED.contains(&name.as_str()));
                return ty.attributes.extend(written);
            }
        };
        self.check_skipped(element, ty, mark);
    }

    /// Reports the attributes that would change a type, were they not skipped because of `mark`.
    fn check_skipped(&mut self, element: &Record, ty: &MergedType, mark: &str) {
        let (version, marks) = (self.merged.version, SCHEMA.kind("marks"));
        for (key, value) in attributes(element) {
            let is_read =
                ty.family.kind().property(key, version).is_some_and(|it| it.ty != Type::Any);
            let old = ty.attributes.get(key.as_str()).and_then(|old| old.value.text());
            if is_read
                && marks.property(key, version).is_none()
                && old.map_or("false", |it| it) != value.text
            {
                self.quirk(
                    value.span,
                    format!("with `{mark}`, the engine skips `{key}`"),
                    &format!("to change it, restate the whole type without `{mark}`"),
                );
            }
        }
    }

    fn parent(&mut self, element: &Record, id: &Text, family: Family) -> Option<Parent> {
        let parent = element.text("extends")?;
        if !family.inherits() {
            let message = format!("{} inherits nothing through `extends`", family.noun());
            self.quirk(parent.span, message, "remove it, and repeat what you need");
            return None;
        }
        if parent.text == id.text {
            return None;
        }
        if let Some(found) = self.merged.types.get(&parent.text).filter(|it| it.family == family) {
            return Some(Parent::Found(Inheritance::of(found)));
        }
        if self.merged.known_ids.contains(&parent.text) {
            self.quirk(
                parent.span,
                format!(
                    "`{parent}` is not there when this is read, so nothing is inherited from it"
                ),
                "FreeCol 1.0 drops abstract types before mods load; extend a real type that is \
                 declared earlier, or repeat what you need",
            );
        } else {
            let finding =
                Finding::new(Code::GameName, parent.span, format!("unknown type `{parent}`"));
            let finding = self.suggest(finding, parent, family);
            let finding = finding.or_help("name a type that is declared earlier").survivable();
            self.findings.push(if family.needs_parent() {
                finding.note("FreeCol can't load these rules").refusal()
            } else {
                finding.note("the engine takes a blank type for it, so nothing is inherited")
            });
        }
        Some(Parent::Blank)
    }

    fn inherit(
        &mut self,
        ty: &mut MergedType,
        parent: Inheritance,
        span: Span,
    ) -> Result<(), Finding> {
        ty.ancestors = parent.ancestors + 1;
        let what = "too many types extend one another in a chain";
        past_limit(span, what, ty.ancestors, limits::INHERITANCE)
            .map_err(|finding| finding.help("let them extend one common type"))?;
        self.count_elements(
            parent.children.iter().filter_map(Child::of).map(|it| size(&it)).sum(),
            span,
        )?;
        ty.children.extend(parent.children);
        Ok(())
    }
}

enum Parent {
    Found(Inheritance),
    /// The engine makes an empty type for an id that it does not have.
    Blank,
}

/// What an heir takes from its parent.
struct Inheritance {
    ancestors: usize,
    attributes: IndexMap<String, Field>,
    children: Vec<Field>,
    implied: Vec<Field>,
}

impl Inheritance {
    /// A real type stays the source of its modifiers, and an abstract one leaves that to its heir.
    fn of(parent: &MergedType) -> Self {
        let attributes =
            parent.attributes.iter().filter(|(name, _)| INHERITED.contains(&name.as_str()));
        let children = parent.children.iter().filter_map(Child::of);
        let inherited = children.filter(|child| INHERITED_CHILDREN.contains(&child.tag.as_str()));
        let copy = |child: Child| {
            if child.tag != "modifier" || child.has("source") || parent.is_abstract() {
                return child.field.clone();
            }
            let mut record = Record::clone(&child);
            record.fields.push(supplied("source", &parent.id, child.span));
            let value =
                Value { span: child.field.value.span, shape: Shape::Record(Arc::new(record)) };
            Field { key: child.field.key.clone(), value }
        };
        Inheritance {
            ancestors: parent.ancestors,
            attributes: attributes.map(|(name, field)| (name.clone(), field.clone())).collect(),
            children: inherited.map(copy).collect(),
            implied: parent.passed_on(),
        }
    }
}

//! New sections. Each starts as a copy of its model's, and is named wherever that makes it act alike.

use std::sync::Arc;

use super::{OCEAN_DEPTH, copy_graphics, extra_of, integer, parts_of};
use crate::diagnostic::{Code, Finding};
use crate::formats::amend::NewObject;
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::editor::Headings;
use crate::formats::freeciv::files::objects::name_of;
use crate::formats::freeciv::files::{LONGEST_NAME, SCHEMA};
use crate::formats::freeciv::import::model::ORDERS;
use crate::formats::tree::{snake_case, title_case};
use crate::objects::{Amended, Kind, Object, Record, Type, Value, number};
use crate::source::{Name, Span};

/// Every identifier that needs no escape and that the server does not reserve.
const IDENTIFIERS: &str =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstvwxyz0123456789!#$%&'()*+,-./:;<=>@[]^_`{|}~";
/// What is true of the model alone.
const NOT_COPIED: [&str; 5] = ["rule_name", "helptext", "legend", "comment", "short_name"];
/// The effects that allow work, before 3.1.
const ALLOWING: [&str; 5] = [
    "Irrig_Possible",
    "Mining_Possible",
    "Transform_Possible",
    "Irrig_TF_Possible",
    "Mining_TF_Possible",
];
/// The least depth that the map generator gives to water.
const SHALLOWEST: i64 = 25;

struct Adder<'a> {
    member: &'a Name,
    title: String,
    amended: &'a mut Amended,
    /// Sections are told apart by their places, so each that one row makes gets a part of its name.
    places: Vec<Span>,
}

pub fn create(new: &NewObject, amended: &mut Amended) -> Result<Object, Finding> {
    let (member, title) = (new.member, title_case(&new.member.text));
    let refused =
        |why: String, help: &str| Err(Finding::new(Code::CannotBuild, member.span, why).help(help));
    if snake_case(&title) != member.text || title.len() > LONGEST_NAME {
        return refused(
            format!("Freeciv can't express the name `{member}`"),
            &format!(
                "use lower-case words joined by `_`, of at most {LONGEST_NAME} letters in all"
            ),
        );
    }
    let model = new.model.map(|model| extra_of(model, amended).unwrap_or(model.clone()));
    let start = member.span.range().start + (member.span.range().len() - member.text.len()) / 2;
    let ends = || member.text.char_indices().map(|(at, _)| start + at);
    let places =
        ends().flat_map(|from| ends().filter(move |to| from <= *to).map(move |to| from..to));
    let places = places.map(|range| Span::new(member.span.file, range)).collect();
    let mut adder = Adder { member, title, amended, places };
    match (new.kind, &model) {
        _ if new.table == "Resource" => Ok(adder.resource(model.as_ref())),
        (kind, None) if kind.name == "extra" || kind.part_of.is_some() => refused(
            "this extra is like no other".to_owned(),
            "add the column `like`, and name an extra in it",
        ),
        (kind, _) if kind.within.is_none() && !kind.tags[0].ends_with('_') => refused(
            format!("a ruleset has just one section `[{}]`", kind.tags[0]),
            &format!("change it with `patch {}`", new.table),
        ),
        (kind, _) => {
            Ok(adder.copy(model.as_ref().map_or(kind, |it| SCHEMA.kind(it.kind)), model.as_ref()))
        }
    }
}

impl Adder<'_> {
    fn word(&self, word: &str) -> Value {
        SCHEMA.word(word, self.member.span)
    }

    /// A letter of the name if one is free. With none at all, the checks find the section wrong.
    fn identifier(&self, kind: &str) -> Value {
        let sections = self.amended.objects.of(kind).iter();
        let taken: String =
            sections.filter_map(|it| it.text("identifier")?.chars().next()).collect();
        let own = self.member.text.chars().flat_map(|letter| [letter.to_ascii_uppercase(), letter]);
        let mut candidates = own.filter(|it| IDENTIFIERS.contains(*it)).chain(IDENTIFIERS.chars());
        self.word(
            &candidates.find(|one| !taken.contains(*one)).map(String::from).unwrap_or_default(),
        )
    }

    /// `stem` is the start of its heading.
    fn add(
        &mut self,
        kind: &'static Kind,
        stem: &str,
        mut record: Record,
        model: Option<&Object>,
    ) -> Object {
        let mut headings = Headings::of(self.amended.objects.iter().map(|it| &it.record));
        record.tag = match kind.within {
            Some(_) => String::new(),
            None => headings.fresh_name(&format!("{stem}{}", self.member)),
        };
        let object = Object::new(&kind.name, name_of(kind, &record), Arc::new(record));
        self.amended.add(object.clone(), model, self.member.span);
        object
    }

    fn next_place(&mut self) -> Span {
        self.places.pop().unwrap_or(self.member.span)
    }

    /// A record with the new name. One that has no model has the graphics of the first of its kind.
    fn named(&self, kind: &Kind, model: Option<&Object>) -> Record {
        let mut record = SCHEMA.fresh(kind, model, self.member.span);
        NOT_COPIED.iter().for_each(|key| record.unset(key));
        if let (None, Some(first)) = (model, self.amended.objects.only(&kind.name)) {
            copy_graphics(&mut record, first);
        }
        let has = |key: &str| kind.property(key, self.amended.objects.version).is_some();
        if kind.within.is_some() || (has("name") && kind.name != "effect") {
            record.set("name", self.word(&self.title));
            let name = record.fields.iter().position(|it| it.key.text == "name").unwrap_or(0);
            record.fields[..=name].rotate_right(1);
        }
        // The mod's cells for the tile rules are written over these.
        for property in kind.properties(self.amended.objects.version) {
            let is_figure = property.column.is_some() && property.ty == Type::Integer;
            if is_figure && property.missing.is_some() && !record.has(&property.key) {
                record.set(&property.key, integer(0, self.member.span));
            }
        }
        if has("plural") {
            record.set("plural", self.word(&crate::diagnostic::plural(&self.title)));
        }
        if has("identifier") {
            record.set("identifier", self.identifier(&kind.name));
        }
        record
    }

    fn copy(&mut self, kind: &'static Kind, model: Option<&Object>) -> Object {
        let mut record = self.named(kind, model);
        if let Some(model) = model.filter(|_| kind.name == "terrain") {
            self.fit_terrain(&mut record, model);
        }
        let object = self.add(kind, &kind.tags[0], record, model);
        match model {
            Some(model) if model.kind == "terrain" => self.share_work(model),
            Some(model) if model.kind == "unit_class" => self.share_homes(model),
            Some(model) => parts_of(model, self.amended)
                .iter()
                .for_each(|it| self.part(SCHEMA.kind(it.kind), Some(it))),
            None => {}
        }
        object
    }

    fn fit_terrain(&self, record: &mut Record, model: &Object) {
        for key in ORDERS.iter().filter_map(|order| Some(order.twin.as_ref()?.result_key)) {
            if model.text(key).is_some_and(|it| it.is(model.title())) {
                record.set(key, self.word("yes"));
            }
        }
        // Of two waters with one depth, the generator would only ever pick the first.
        let depths =
            self.amended.objects.of("terrain").iter().map(|it| number(it.integer(OCEAN_DEPTH)));
        let is_free = |depth: &i64| depths.clone().all(|other| other != *depth);
        if let Some(depth) = (SHALLOWEST..number(model.integer(OCEAN_DEPTH))).rfind(is_free) {
            record.set(OCEAN_DEPTH, integer(depth, self.member.span));
        }
    }

    fn part(&mut self, kind: &'static Kind, model: Option<&Object>) {
        let mut record = SCHEMA.fresh(kind, model, self.next_place());
        record.set("extra", self.word(&self.title));
        if kind.name == "resource" {
            record.set("identifier", self.identifier(&kind.name));
        }
        // Only one road can stand for each of the old specials.
        if record.has("compat_special") {
            record.set("compat_special", self.word("None"));
        }
        self.add(kind, &kind.tags[0], record, model);
    }

    /// It has its model's figures and graphics, and none of its other causes.
    fn resource(&mut self, model: Option<&Object>) -> Object {
        let (objects, resource) = (&self.amended.objects, SCHEMA.kind("resource"));
        if Dialect::of_version(objects.version) == Dialect::V26 {
            return self.add(resource, &resource.tags[0], self.named(resource, model), model);
        }
        let first = objects.only("resource").and_then(|first| extra_of(first, self.amended));
        let (extra, pictured) = (SCHEMA.kind("extra"), model.or(first.as_ref()));
        let mut record = self.named(extra, None);
        copy_graphics(&mut record, pictured.map_or(&Record::new("", self.member.span), |it| it));
        let parts = model.map(|model| parts_of(model, self.amended)).unwrap_or_default();
        let object = self.add(extra, &extra.tags[0], record, pictured);
        self.part(resource, parts.iter().find(|part| part.kind == "resource"));
        object
    }

    /// Makes the requirements of work and of extras that name a terrain hold for its copy too.
    fn share_work(&mut self, model: &Object) {
        let objects = &self.amended.objects;
        let allows =
            |it: &&Object| it.text("type").is_some_and(|ty| ALLOWING.iter().any(|one| ty.is(one)));
        let sections = objects
            .of("effect")
            .iter()
            .filter(allows)
            .chain(objects.of("enabler"))
            .chain(objects.of("extra"));
        let names_model = |row: &Record| {
            let is = |key, word| row.text(key).is_some_and(|text| text.is(word));
            is("type", "Terrain")
                && is("name", model.title())
                && (is("range", "Local") || is("range", "Tile"))
        };
        for section in sections.cloned().collect::<Vec<_>>() {
            for field in &section.fields {
                for (place, row) in field.value.items().iter().enumerate() {
                    let Some(row) = row.record().filter(|row| names_model(row)) else { continue };
                    let mut own = Record::clone(row);
                    own.set("name", self.word(&self.title));
                    let (span, key) = (self.member.span, field.key.as_str());
                    if row.flag("present") == Some(false) {
                        self.amended.change(&section, span, |record| {
                            SCHEMA.push_item(record, key, Value::of_record(own), span);
                        });
                    } else if section.kind != "extra" {
                        let (kind, mut rows) =
                            (SCHEMA.kind(section.kind), field.value.items().to_vec());
                        let mut record = SCHEMA.fresh(kind, Some(&section), self.next_place());
                        rows[place] = Value::of_record(own);
                        SCHEMA.set_items(&mut record, key, rows, span);
                        self.add(kind, &format!("{}_", section.tag), record, Some(&section));
                    }
                }
            }
        }
    }

    /// A new class of units can be wherever its model can.
    fn share_homes(&mut self, model: &Object) {
        let is_home =
            |it: &&Object| it.texts("native_to").iter().any(|class| class.is(model.title()));
        let (span, own) = (self.member.span, self.word(&self.title));
        for home in self.amended.objects.iter().filter(is_home).cloned().collect::<Vec<_>>() {
            self.amended.change(&home, span, |record| {
                SCHEMA.push_item(record, "native_to", own.clone(), span);
            });
        }
    }
}

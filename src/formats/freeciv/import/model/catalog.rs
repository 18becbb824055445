//! The first pass over a ruleset: everything that has a name, so that the second can refer to it.

use rustc_hash::FxHashSet;

use crate::formats::freeciv::files::SCHEMA;
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::tree::Member;
use crate::objects::{Figure, Log, Object, Objects, Outcome, Text, Vocabulary, number};

/// Gives an object its member in a table.
pub type Namer<'n> = dyn FnMut(&'static str, &Object, &Text) -> Member + 'n;

/// An object with a name, and its member.
#[derive(Clone)]
pub struct Entity<'a> {
    /// As the game's files spell it.
    pub title: &'a Text,
    pub member: Member,
    pub section: &'a Object,
}

pub struct Index<'a> {
    pub entities: Vec<Entity<'a>>,
    known: Vocabulary<'a>,
}

pub struct Catalog<'a> {
    pub terrains: Index<'a>,
    pub extras: Index<'a>,
    pub governments: Index<'a>,
    pub buildings: Index<'a>,
    pub techs: Index<'a>,
    pub multipliers: Index<'a>,
    pub classes: Index<'a>,
    pub units: Index<'a>,
    pub calendar_fragments: i64,
}

impl Entity<'_> {
    pub fn is_resource(&self) -> bool {
        self.member.kind == "Resource"
    }

    /// The key that holds a column.
    pub fn key_of(&self, column: &str) -> &'static str {
        SCHEMA.kind(self.section.kind).key_of(column)
    }

    pub fn figure(&self, column: &str) -> Figure {
        self.section.integer(self.key_of(column))
    }
}

impl Index<'_> {
    pub fn position(&self, name: &Text) -> Option<usize> {
        self.entities.iter().position(|entity| name.is(entity.title))
    }

    /// For a name whose kind the schema can't tell, and which the checker so leaves alone.
    pub fn find(&self, name: &Text, outcome: Outcome, log: &mut Log) -> Option<usize> {
        let found = self.position(name);
        if found.is_none() && self.known.is_known() {
            log.add(self.known.unknown(name, log), outcome);
        }
        found
    }
}

impl<'a> Catalog<'a> {
    pub fn read(objects: &'a Objects, dialect: Dialect, namer: &mut Namer, log: &mut Log) -> Self {
        let resources = objects.of("resource");
        let named = resources.iter().filter_map(|section| section.text("extra"));
        let named: FxHashSet<String> = named.map(|name| name.to_ascii_lowercase()).collect();
        let mut index = |kind: &str, table: &'static str| {
            // In 2.6 a resource is not an extra, and has its own name.
            let is_old =
                |it: &&Object| kind == "extra" && dialect == Dialect::V26 && !it.has("extra");
            let mut entities = Vec::new();
            for section in objects.of(kind).iter().chain(resources.iter().filter(is_old)) {
                let Some(title) = &section.name else {
                    if !table.starts_with("Unit") {
                        log.escalate(section, "name", Outcome::Lost);
                    }
                    continue;
                };
                let is_resource = section.kind == "resource"
                    || (kind == "extra" && named.contains(&title.to_ascii_lowercase()));
                let member = namer(if is_resource { "Resource" } else { table }, section, title);
                entities.push(Entity { title, member, section });
            }
            Index { entities, known: objects.vocabulary(kind) }
        };
        let calendar = objects.only("calendar");
        Catalog {
            extras: index("extra", "Extra"),
            terrains: index("terrain", "Terrain"),
            governments: index("government", "Government"),
            buildings: index("building", "Building"),
            techs: index("tech", "Tech"),
            multipliers: index("multiplier", "Policy"),
            classes: index("unit_class", "UnitClass"),
            units: index("unit_type", "Unit"),
            calendar_fragments: number(calendar.and_then(|keys| keys.integer("fragments"))),
        }
    }

    pub fn has_units(&self) -> bool {
        !self.units.entities.is_empty() && !self.classes.entities.is_empty()
    }

    /// A resource by name. In 2.6 an extra may have the same one.
    pub fn resource(&self, name: &Text) -> Option<usize> {
        let mut entities = self.extras.entities.iter();
        let found = entities.position(|entity| entity.is_resource() && name.is(entity.title));
        found.or_else(|| self.extras.position(name))
    }
}

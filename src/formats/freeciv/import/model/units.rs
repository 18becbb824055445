//! What movement, defence and work need of `units.ruleset`.

use super::vocabulary::Vocabulary;
use super::{Entity, Loader, NameSet};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::log::Outcome;
use crate::formats::freeciv::files::syntax::{Figure, Keys, KnownKeys, Section, number};
use crate::source::Span;

pub struct UnitClass<'a> {
    pub entity: Entity<'a>,
    pub flags: NameSet<'a>,
    /// The percentage of its defence that it keeps on a tile that is not native to it.
    pub stranded_percent: Figure,
}

pub struct Unit<'a> {
    pub entity: Entity<'a>,
    pub class: usize,
    pub flags: NameSet<'a>,
    pub can_attack: bool,
    pub defence: Figure,
    pub moves: Figure,
    pub bonuses: Vec<Bonus<'a>>,
}

/// What a unit gains against those that have a flag.
pub struct Bonus<'a> {
    pub flag: &'a str,
    pub ty: BonusType,
    pub percent: i64,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BonusType {
    /// It raises the unit's own defence.
    Multiplier,
    /// It lowers the defence of a unit that it attacks.
    Divider,
    /// In a city, it stands in for the `Defend_Bonus` effects.
    CityDefence,
}

impl<'a> Loader<'a, '_> {
    pub(super) fn classes(&mut self) -> Vec<UnitClass<'a>> {
        let catalog = self.catalog;
        let entities = catalog.classes.entities.iter().filter(|_| catalog.has_units());
        let class = |entity: &Entity<'a>| {
            let known = KnownKeys { read: &["flags", "non_native_def_pct"], others: None };
            entity.section.check_keys(&known, self.log);
            UnitClass {
                entity: entity.clone(),
                flags: self.unit_flags(entity.section, &catalog.class_flags),
                stranded_percent: entity.section.integer("non_native_def_pct", self.log),
            }
        };
        entities.map(class).collect()
    }

    pub(super) fn units(&mut self) -> Vec<Unit<'a>> {
        let catalog = self.catalog;
        let entities = catalog.units.entities.iter().filter(|_| catalog.has_units());
        entities.map(|entity| self.unit(entity)).collect()
    }

    fn unit(&mut self, entity: &Entity<'a>) -> Unit<'a> {
        let (catalog, section) = (self.catalog, entity.section);
        let read = ["class", "flags", "defense", "move_rate", "bonuses"];
        section.check_keys(&KnownKeys { read: &read, others: None }, self.log);
        let class = section.required_text("class", Outcome::Refused, self.log);
        let class = class.and_then(|name| catalog.classes.find(name, Outcome::Refused, self.log));
        Unit {
            entity: entity.clone(),
            class: class.unwrap_or(0),
            flags: self.unit_flags(section, &catalog.unit_flags),
            can_attack: number(section.required_integer("attack", self.log)) > 0,
            defence: section.required_integer("defense", self.log),
            moves: section.required_integer("move_rate", self.log),
            bonuses: section
                .rows("bonuses", "flag")
                .iter()
                .filter_map(|row| self.bonus(row))
                .collect(),
        }
    }

    /// Here, unlike elsewhere, the server passes over an empty name.
    fn unit_flags(&mut self, section: &'a Section, known: &Vocabulary) -> NameSet<'a> {
        let mut names = section.texts("flags", self.log);
        names.retain(|name| {
            !name.text.is_empty() && known.admits(*name, Outcome::Refused, self.log)
        });
        NameSet(names.into_iter().map(|name| name.text).collect())
    }

    fn bonus(&mut self, row: &'a Keys) -> Option<Bonus<'a>> {
        let written = row.text("type", self.log)?.text.to_ascii_lowercase();
        let (ty, scale) = match written.as_str() {
            "defensemultiplier" => (BonusType::Multiplier, 100),
            "defensedivider" => (BonusType::Divider, 100),
            _ if self.dialect <= Dialect::V30 => return None,
            "defensemultiplierpct" => (BonusType::Multiplier, 1),
            "defensedividerpct" => (BonusType::Divider, 1),
            "citydefensepct" => (BonusType::CityDefence, 1),
            _ => return None,
        };
        let percent = number(row.integer("value", self.log)) * scale;
        Some(Bonus { flag: row.peek("flag")?.text, ty, percent, span: row.span })
    }
}

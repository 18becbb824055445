//! What movement, defence and work need of `units.ruleset`.

use super::{Entity, Loader, NameSet};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Figure, Record, number};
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
    pub(super) fn classes(&self) -> Vec<UnitClass<'a>> {
        let entities = self.catalog.classes.entities.iter().filter(|_| self.catalog.has_units());
        let class = |entity: &Entity<'a>| UnitClass {
            entity: entity.clone(),
            flags: NameSet::of(entity.section, "flags"),
            stranded_percent: entity.figure("stranded_defence"),
        };
        entities.map(class).collect()
    }

    pub(super) fn units(&self) -> Vec<Unit<'a>> {
        let entities = self.catalog.units.entities.iter().filter(|_| self.catalog.has_units());
        entities.map(|entity| self.unit(entity)).collect()
    }

    fn unit(&self, entity: &Entity<'a>) -> Unit<'a> {
        let section = entity.section;
        let class = section.text("class").and_then(|name| self.catalog.classes.position(name));
        let bonuses = section.rows("bonuses", "flag").into_iter();
        Unit {
            entity: entity.clone(),
            class: class.unwrap_or(0),
            flags: NameSet::of(section, "flags"),
            can_attack: number(section.integer("attack")) > 0,
            defence: entity.figure("strength"),
            moves: entity.figure("moves"),
            bonuses: bonuses.filter_map(|row| self.bonus(row)).collect(),
        }
    }

    fn bonus(&self, row: &'a Record) -> Option<Bonus<'a>> {
        let written = row.text("type")?.to_ascii_lowercase();
        let (ty, scale) = match written.as_str() {
            "defensemultiplier" => (BonusType::Multiplier, 100),
            "defensedivider" => (BonusType::Divider, 100),
            _ if self.dialect <= Dialect::V30 => return None,
            "defensemultiplierpct" => (BonusType::Multiplier, 1),
            "defensedividerpct" => (BonusType::Divider, 1),
            "citydefensepct" => (BonusType::CityDefence, 1),
            _ => return None,
        };
        let percent = number(row.integer("value")) * scale;
        Some(Bonus { flag: row.text("flag")?, ty, percent, span: row.span })
    }
}

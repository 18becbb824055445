//! The tables of units and their classes, and conditions on them.

use super::tables::{row, usual_terrain};
use super::{Writer, ratio};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::{
    NameSet, Requirement, Ruleset, Subject, Terrain, Unit,
};
use crate::formats::tree::{
    Cell, Column, Declaration, Expr, Grid, Input, Member, Names, Row, Type, snake_case,
};
use crate::number::Scalar;
use crate::objects::{Figure, number};

/// The stand-in's strength, which loses little to the engine's rounding.
const STAND_IN_STRENGTH: i64 = 10;

/// The unit classes, by the names that `native_to` uses. A folder with no `units.ruleset` gets one,
/// to which its usual terrain is native.
pub struct Classes<'a>(Vec<(&'a str, Member)>);

impl<'a> Classes<'a> {
    pub fn new(ruleset: &'a Ruleset, names: &mut Names) -> Self {
        if ruleset.units.is_empty() {
            let title = usual_terrain(ruleset).native_to.first().unwrap_or("Land");
            return Classes(vec![(title, names.member("UnitClass", &[&snake_case(title)]))]);
        }
        let entities = ruleset.classes.iter().map(|class| &class.entity);
        Classes(entities.map(|entity| (entity.title.as_str(), entity.member.clone())).collect())
    }

    /// Those that a list names. Of two with one name, it means the first.
    pub fn named(&self, names: &NameSet) -> Vec<&Member> {
        let is_first = |place: usize, title: &str| {
            !self.0[..place].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(title))
        };
        let named = self
            .0
            .iter()
            .enumerate()
            .filter(|(place, (title, _))| names.has(title) && is_first(*place, title));
        named.map(|(_, (_, member))| member).collect()
    }

    fn all(&self) -> Vec<&Member> {
        self.0.iter().map(|(_, member)| member).collect()
    }
}

/// A percentage that is added, as a factor.
fn factor(percent: Figure, base: i64) -> Cell {
    match percent {
        Some((percent, origin)) => Cell::number(ratio(base + percent, 100)).at(origin),
        None => Cell::number(Scalar::ONE),
    }
}

impl Writer<'_> {
    /// Whether the unit's class is one of those that a `native_to` names.
    pub(super) fn is_native(&self, names: &NameSet) -> Expr {
        Expr::from("unit").field("class").one_of(&self.classes.named(names), &self.classes.all())
    }

    /// Whether the unit that an input holds is what a row names.
    pub(super) fn unit_is(&mut self, row: &Requirement, input: &'static str) -> Expr {
        let (ruleset, unit) = (self.ruleset, Expr::from(input));
        match row.subject {
            Subject::Unit(named) => unit.equals(&ruleset.units[named].entity.member),
            Subject::Class(named) => {
                unit.field("class").equals(&ruleset.classes[named].entity.member)
            }
            Subject::ClassFlag => {
                let flagged = ruleset.classes.iter().filter(|class| class.flags.has(&row.name));
                let flagged: Vec<&Member> = flagged.map(|class| &class.entity.member).collect();
                unit.field("class").one_of(&flagged, &self.classes.all())
            }
            _ => self.unit_has_flag(input, &row.name),
        }
    }

    /// The same for rows that each rule out a unit type, or each a class.
    pub(super) fn unit_is_none_of(&self, rows: &[Requirement], input: &'static str) -> Expr {
        let ruleset = self.ruleset;
        let named = rows.iter().filter_map(|row| match row.subject {
            Subject::Unit(unit) => Some(Expr::from(&ruleset.units[unit].entity.member)),
            Subject::Class(class) => Some(Expr::from(&ruleset.classes[class].entity.member)),
            _ => None,
        });
        let tested = match rows[0].subject {
            Subject::Class(_) => Expr::from(input).field("class"),
            _ => Expr::from(input),
        };
        tested.within(Expr::Set(named.collect())).negated()
    }

    pub(super) fn unit_has_flag(&mut self, input: &'static str, flag: &str) -> Expr {
        if !self.ruleset.units.iter().any(|unit| unit.flags.has(flag)) {
            return Expr::Flag(false);
        }
        let member = self.unit_flags.entry(flag.to_ascii_lowercase());
        let member =
            member.or_insert_with(|| self.tree.names.member("UnitFlag", &[&snake_case(flag)]));
        Expr::from(&*member).within(Expr::from(input).field("flags"))
    }

    /// Before 3.1, the engine itself rewards a unit that is fortified or in a city.
    pub(super) fn has_fixed_fortifying(&self) -> bool {
        self.ruleset.dialect <= Dialect::V30
    }

    /// It comes last, once conditions have asked for the flags that they need.
    pub(super) fn unit_tables(&mut self) {
        self.class_table();
        if self.unit_flags.is_empty() {
            self.tree.remove("UnitFlag");
        } else {
            self.tree
                .define(Declaration::Enum("UnitFlag", self.unit_flags.values().cloned().collect()));
        }
        let ruleset = self.ruleset;
        let mut rows: Vec<Row> = ruleset.units.iter().map(|unit| self.unit_row(unit)).collect();
        if rows.is_empty() {
            rows.push(self.stand_in());
        }
        let [unit, attacker] = [self.usual_unit(), self.usual_attacker()]
            .map(|usual| usual.map_or(&rows[0].member, |unit| &unit.entity.member));
        let unit = Input::member("unit", unit);
        let attacker = Input::member("attacker", attacker);
        self.tree.define(Declaration::Input(unit));
        self.tree.define(Declaration::Input(Input { is_secondary: true, ..attacker }));

        let mut columns = vec![
            Column::Named("class", Type::Member("UnitClass")),
            Column::Named("moves", Type::Number),
            Column::Named("strength", Type::Number),
            Column::Named("ignores_terrain", Type::Flag),
        ];
        if ruleset.parameters.has_slow_invasions {
            columns.push(Column::Named("beach_lander", Type::Flag));
        }
        if self.has_fixed_fortifying() {
            columns.push(Column::Named("fortifies", Type::Flag));
        }
        if !self.unit_flags.is_empty() {
            columns.push(Column::Named("flags", Type::Set("UnitFlag")));
        }
        self.tree.define(Declaration::Table(Grid { kind: "Unit", name: None, columns, rows }));
    }

    fn unit_row(&self, unit: &Unit) -> Row {
        let class = &self.ruleset.classes[unit.class];
        let mut cells = vec![
            Cell::members([&class.entity.member]),
            Cell::written(unit.moves),
            Cell::written(unit.defence),
            Cell::flag(unit.flags.has("IgTer")),
        ];
        if self.ruleset.parameters.has_slow_invasions {
            cells.push(Cell::flag(unit.flags.has("BeachLander")));
        }
        if self.has_fixed_fortifying() {
            cells
                .push(Cell::flag(class.flags.has("CanFortify") && !unit.flags.has("Cant_Fortify")));
        }
        if !self.unit_flags.is_empty() {
            let flags = self.unit_flags.iter().filter(|(flag, _)| unit.flags.has(flag));
            cells.push(Cell::members(flags.map(|(_, member)| member)));
        }
        row(&unit.entity, cells)
    }

    fn stand_in(&mut self) -> Row {
        let number = |number| Cell::number(Scalar::whole(number));
        let class = Cell::members(self.classes.all());
        let mut cells = vec![class, number(1), number(STAND_IN_STRENGTH), Cell::flag(false)];
        if self.ruleset.parameters.has_slow_invasions {
            cells.push(Cell::flag(false));
        }
        if self.has_fixed_fortifying() {
            cells.push(Cell::flag(true));
        }
        Row { member: self.tree.names.member("Unit", &["stand_in"]), origin: None, cells }
    }

    fn class_table(&mut self) {
        let classes = self.ruleset.classes.iter().map(|class| {
            let [speed, defence] =
                ["TerrainSpeed", "TerrainDefense"].map(|it| Cell::flag(class.flags.has(it)));
            row(&class.entity, vec![speed, defence, factor(class.stranded_percent, 0)])
        });
        let mut rows: Vec<Row> = classes.collect();
        if rows.is_empty() {
            let cells = vec![Cell::flag(true), Cell::flag(true), Cell::number(Scalar::ONE)];
            rows.push(Row { member: self.classes.all()[0].clone(), origin: None, cells });
        }
        let columns = vec![
            Column::Named("terrain_speed", Type::Flag),
            Column::Named("terrain_defence", Type::Flag),
            Column::Named("stranded_defence", Type::Number),
        ];
        self.tree.define(Declaration::Table(Grid { kind: "UnitClass", name: None, columns, rows }));
    }

    /// What each terrain means to a unit.
    pub(super) fn ground_columns(&mut self) {
        let terrain_row = |terrain: &Terrain| {
            let native_to = Cell::members(self.classes.named(&terrain.native_to));
            let native_to = native_to.at(terrain.entity.section.place_of("native_to"));
            let defence = factor(terrain.defence_bonus, 100);
            row(&terrain.entity, vec![Cell::written(terrain.move_cost), defence, native_to])
        };
        let rows = self.ruleset.terrains.iter().map(terrain_row).collect();
        let columns = vec![
            Column::Named("move", Type::Number),
            Column::Named("defence", Type::Number),
            Column::Named("native_to", Type::Set("UnitClass")),
        ];
        self.tree.define(Declaration::Columns(Grid { kind: "Terrain", name: None, columns, rows }));
    }

    /// The first of the units that are most like a plain worker on foot.
    fn usual_unit(&self) -> Option<&Unit<'_>> {
        let terrain = usual_terrain(self.ruleset);
        self.ruleset.units.iter().rev().max_by_key(|unit| {
            let class = &self.ruleset.classes[unit.class];
            [
                terrain.native_to.has(class.entity.title.as_str())
                    && class.flags.has("TerrainSpeed"),
                number(unit.moves) > 0 && number(unit.defence) > 0,
                class.flags.has("TerrainDefense") && !unit.flags.has("IgTer"),
                unit.flags.has("Settlers"),
                number(unit.moves) == 1,
            ]
        })
    }

    /// The first of those that are most like warriors.
    fn usual_attacker(&self) -> Option<&Unit<'_>> {
        let terrain = usual_terrain(self.ruleset);
        self.ruleset.units.iter().rev().max_by_key(|unit| {
            let class = &self.ruleset.classes[unit.class];
            let is_on_land = terrain.native_to.has(class.entity.title.as_str());
            [
                unit.entity.member.as_str() == "warriors",
                unit.can_attack,
                is_on_land,
                unit.bonuses.is_empty(),
            ]
        })
    }
}

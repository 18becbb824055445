//! Turns a case's tests into lists of requirements, of which no situation meets two.

use std::collections::BTreeSet;

use super::Doubts;
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::{
    Bound, EffectType, Entity, Range, Requirement, Ruleset, Subject, Terrain,
};
use crate::formats::job::{Rules, Test};
use crate::formats::tree::snake_case;
use crate::limits;
use crate::model::InputType;
use crate::objects::Record;
use crate::source::Span;

/// A flag stands for a list of names only if the list is at least this long either way.
const LONG_LIST: usize = 4;

#[derive(Clone, PartialEq, Eq)]
pub struct Row {
    pub kind: String,
    pub name: String,
    pub range: Range,
    pub present: bool,
}

/// Any one of the lists is enough.
pub type Lists = Vec<Vec<Row>>;

/// A test, by the names of what it tests.
#[derive(Clone)]
pub struct Named<'a> {
    pub input: &'a str,
    /// For a set, the one member whose presence is tested.
    pub element: Option<&'a str>,
    /// For an input that holds a member.
    pub members: Vec<&'a str>,
    pub test: Test,
}

impl<'a> Named<'a> {
    pub fn new(rules: Rules<'a>, test: &Test) -> Self {
        let program = rules.program;
        let input = &program[program[test.slot].input];
        let members = match input.ty {
            InputType::Member { kind, .. } => {
                test.admitted.iter().map(|it| program[kind].member_name(*it as usize)).collect()
            }
            _ => Vec::new(),
        };
        let element = program.set_member(test.slot);
        Named { input: &input.name.text, element, members, test: test.clone() }
    }

    /// For a flag or an element, whether it must be there.
    pub fn is_present(&self) -> bool {
        self.test.admitted == [1]
    }

    pub fn admits(&self, entity: &Entity) -> bool {
        self.members.contains(&entity.member.as_str())
    }
}

fn row(kind: &str, name: &str, range: Range, present: bool) -> Row {
    Row { kind: kind.to_owned(), name: name.to_owned(), range, present }
}

fn flags_of(section: &Record) -> impl Iterator<Item = &str> {
    section.texts("flags").into_iter().map(|flag| flag.as_str())
}

/// Writes the requirements of one type of effect, for one line of a mod.
pub struct Translator<'t> {
    pub ruleset: &'t Ruleset<'t>,
    pub rules: Rules<'t>,
    pub ty: EffectType,
    pub line: Span,
    pub doubts: &'t mut Doubts,
}

impl Translator<'_> {
    pub fn lists(&mut self, tests: &[Named]) -> Lists {
        let mut lists = vec![Vec::new()];
        for test in tests {
            let ways = self.ways(test, tests).unwrap_or_else(|| self.by_default(test));
            let joined = |list: &Vec<Row>| -> Lists {
                ways.iter().map(|way| [&list[..], &way[..]].concat()).collect()
            };
            lists = lists.iter().flat_map(joined).collect();
            let most = self.ruleset.dialect.most_requirements();
            if lists.len() > limits::CASES || lists.iter().any(|list| list.len() > most) {
                self.doubts.add(
                    self.line,
                    "so long a condition",
                    &format!("an effect has at most {most} requirements, and no `or` among them"),
                    "test fewer things in one stage",
                );
                return Vec::new();
            }
        }
        lists
    }

    /// For a test that no requirement makes, the nearest thing is what it gives by default.
    fn by_default(&mut self, test: &Named) -> Lists {
        let name = test.element.unwrap_or(test.input);
        let (why, instead) = match test.input {
            "celebrating" => (
                "before 3.2, only one step of the engine knows of it: the one that adds to a tile \
                 that makes something",
                "add a fixed amount inside `when value > 0`, with `when celebrating`",
            ),
            "unit" | "fortified" if self.ty == EffectType::Defend => (
                "the effects on defence see the attacker and the tile, but not the defender",
                "test `attacker`, the tile, or the defender's city and government",
            ),
            "good" => (
                "this step is worked out with no good in view",
                "leave the good out; a mine gives shields, and irrigation food",
            ),
            _ => (
                "the game has no requirement for it that this kind of effect can see",
                "test the good, the terrain, the resource, extras, the government, buildings, \
                 techs or `city_center`",
            ),
        };
        self.doubts.add(self.line, &format!("a test of `{name}` here"), why, instead);
        let default = self.rules.program[test.test.slot].default;
        if test.test.admitted.contains(&default) { vec![Vec::new()] } else { Vec::new() }
    }

    fn ways(&mut self, test: &Named, all: &[Named]) -> Option<Lists> {
        let (ruleset, present) = (self.ruleset, test.is_present());
        let one = |kind, name, range| Some(vec![vec![row(kind, name, range, present)]]);
        let is_it = |entity: &&Entity| Some(entity.member.as_str()) == test.element;
        let sees_good =
            self.ty.is_output() && !matches!(self.ty, EffectType::Mining | EffectType::Irrigation);
        match (test.input, self.ty) {
            ("good", _) if sees_good => Some(self.goods(test)),
            ("terrain", _) => Some(self.terrains(test)),
            ("resource", _) => Some(self.resources(test)),
            ("government", _) => {
                Some(by_name(test, ruleset.governments.iter(), "Gov", Range::Player))
            }
            ("extras", _) => {
                let extras = ruleset.extras.iter().map(|extra| &extra.entity);
                let extra = extras.filter(|entity| !entity.is_resource()).find(is_it)?;
                one("Extra", extra.title.as_str(), Range::Tile)
            }
            ("buildings", _) => {
                let building = ruleset.buildings.iter().find(|it| is_it(&&it.entity))?;
                self.doubt_obsolescence(&building.entity, &building.obsolete_by, all);
                one("Building", building.entity.title.as_str(), Range::City)
            }
            ("techs", _) => {
                let tech = ruleset.techs.iter().position(|tech| is_it(&&tech.entity))?;
                if !present && self.is_obsoleting(tech, all) {
                    return Some(vec![Vec::new()]);
                }
                one("Tech", ruleset.techs[tech].entity.title.as_str(), Range::Player)
            }
            ("city_center", _) => one("CityTile", "Center", Range::Tile),
            ("celebrating", _) if ruleset.dialect >= Dialect::V32 => {
                one("CityStatus", "Celebration", Range::City)
            }
            ("attacker", EffectType::Defend) | ("unit", EffectType::Fortify) => {
                Some(self.units(test))
            }
            ("fortified", EffectType::Fortify) => one("Activity", "Fortified", Range::Local),
            _ => self.made_input(test),
        }
    }

    /// Whether a tech makes a building that is needed obsolete, so that it needs no row.
    fn is_obsoleting(&self, tech: usize, all: &[Named]) -> bool {
        self.ruleset.buildings.iter().any(|building| {
            let name = Some(building.entity.member.as_str());
            all.iter().any(|it| it.input == "buildings" && it.element == name && it.is_present())
                && building
                    .obsolete_by
                    .iter()
                    .any(|it| it.present && it.subject == Subject::Tech(tech))
        })
    }

    fn doubt_obsolescence(&mut self, building: &Entity, causes: &[Requirement], all: &[Named]) {
        for cause in causes {
            let instead = match cause.subject {
                Subject::Tech(tech) => {
                    let tech = self.ruleset.techs[tech].entity.member.as_str();
                    if all.iter().any(|it| it.element == Some(tech) && !it.is_present()) {
                        continue;
                    }
                    format!("write `({} and {tech} not in techs)` in its place", building.member)
                }
                _ => "test that too, as the ruleset's own stages for the building do".to_owned(),
            };
            self.doubts.add(
                self.line,
                &format!("a test of `{}` alone", building.member),
                &format!(
                    "{} counts as absent once {} makes it obsolete",
                    building.title, cause.name
                ),
                &instead,
            );
        }
    }

    fn goods(&self, test: &Named) -> Lists {
        let names = ["Food", "Shield", "Trade", "Gold", "Luxury", "Science"];
        let is_admitted = |name: &&str| test.members.contains(&name.to_lowercase().as_str());
        let (admitted, refused): (Vec<&str>, Vec<&str>) = names.into_iter().partition(is_admitted);
        listed(&admitted, &refused, "OutputType", Range::Local)
    }

    fn resources(&self, test: &Named) -> Lists {
        let kind = if self.ruleset.dialect == Dialect::V26 { "Resource" } else { "Extra" };
        let extras = self.ruleset.extras.iter().map(|extra| &extra.entity);
        let resources = extras.filter(|entity| entity.is_resource());
        let rows = |present: bool| {
            let named = resources.clone().filter(move |entity| test.admits(entity) == present);
            named.map(move |entity| row(kind, entity.title.as_str(), Range::Tile, present))
        };
        if test.members.contains(&"none") {
            vec![rows(false).collect()]
        } else {
            rows(true).map(|row| vec![row]).collect()
        }
    }

    /// A class or a flag where one says the same as the names.
    fn terrains(&self, test: &Named) -> Lists {
        let all = &self.ruleset.terrains;
        let count = all.iter().filter(|terrain| test.admits(&terrain.entity)).count();
        let sense = |has: &dyn Fn(&Terrain) -> bool| {
            let agrees =
                |sense: &bool| all.iter().all(|it| (has(it) == *sense) == test.admits(&it.entity));
            [true, false].into_iter().find(agrees)
        };
        let alone = |kind, name, present| vec![vec![row(kind, name, Range::Tile, present)]];
        if let Some(is_water) = sense(&|terrain| terrain.is_water) {
            return alone("TerrainClass", if is_water { "Oceanic" } else { "Land" }, true);
        }
        if count.min(all.len() - count) >= LONG_LIST {
            for name in ["CanIrrigate", "CanMine"] {
                if let Some(present) = sense(&|terrain| terrain.allows(name)) {
                    return alone("TerrainAlter", name, present);
                }
            }
            let flags: BTreeSet<&str> =
                all.iter().flat_map(|it| flags_of(it.entity.section)).collect();
            for flag in flags {
                if let Some(present) = sense(&|terrain| terrain.flags.has(flag)) {
                    return alone("TerrainFlag", flag, present);
                }
            }
        }
        by_name(test, all.iter().map(|terrain| &terrain.entity), "Terrain", Range::Tile)
    }

    fn units(&self, test: &Named) -> Lists {
        let Ruleset { units, classes, .. } = self.ruleset;
        let admitted = || units.iter().filter(|unit| test.admits(&unit.entity));
        let own: BTreeSet<usize> = admitted().map(|unit| unit.class).collect();
        if units.iter().all(|unit| own.contains(&unit.class) == test.admits(&unit.entity)) {
            let title = |class: usize| classes[class].entity.title.as_str();
            let others = (0..classes.len()).filter(|class| !own.contains(class));
            let others: Vec<&str> = others.map(title).collect();
            let own: Vec<&str> = own.into_iter().map(title).collect();
            return listed(&own, &others, "UnitClass", Range::Local);
        }
        let flags: BTreeSet<&str> =
            units.iter().flat_map(|it| flags_of(it.entity.section)).collect();
        for flag in flags.into_iter().filter(|_| admitted().count() > 1) {
            for present in [true, false] {
                if units.iter().all(|it| (it.flags.has(flag) == present) == test.admits(&it.entity))
                {
                    return vec![vec![row("UnitFlag", flag, Range::Local, present)]];
                }
            }
        }
        by_name(test, units.iter().map(|unit| &unit.entity), "UnitType", Range::Local)
    }

    /// An input that the reader made of a requirement, or would make of one.
    fn made_input(&self, test: &Named) -> Option<Lists> {
        let Rules { program, sources } = self.rules;
        let input = &program[program[test.test.slot].input];
        let ruleset = self.ruleset;
        let mut rows = ruleset.effects.iter().flat_map(|effect| &effect.requirements);
        if input.ty == InputType::Flag {
            let made = rows.find(|it| {
                let range = it.range.word(ruleset.dialect);
                snake_case(&format!("{range} {} {}", it.kind_name, it.name)) == test.input
            })?;
            return Some(vec![vec![row(
                &made.kind_name,
                &made.name,
                made.range,
                test.is_present(),
            )]]);
        }
        let (kind, range, bound) = match (test.input, input.ty) {
            ("city_size", InputType::Range(..)) => ("MinSize", Range::City, Bound::AtLeast),
            ("year", InputType::Range(..)) => ("MinYear", Range::World, Bound::AtLeast),
            ("tile_units", InputType::Range(..)) => ("MaxUnitsOnTile", Range::Tile, Bound::AtMost),
            _ => {
                let origin = sources.text(sources.origin(input.name.span)).to_lowercase();
                rows.find_map(|it| {
                    let Subject::Threshold(_, bound, _) = it.subject else { return None };
                    let words = [it.kind_name.as_str(), it.range.word(ruleset.dialect)];
                    let is_origin = words.iter().all(|word| origin.contains(&word.to_lowercase()));
                    is_origin.then_some((it.kind_name.as_str(), it.range, bound))
                })?
            }
        };
        let slot = program[test.test.slot];
        let between = |run: &[i32]| {
            let (low, high) = (run[0], run[run.len() - 1]);
            let is_floor = bound == Bound::AtLeast;
            let limit = |limit: i32, present| row(kind, &limit.to_string(), range, present);
            let lower = (low > slot.low).then(|| limit(low - i32::from(!is_floor), is_floor));
            let upper = (high < slot.high).then(|| limit(high + i32::from(is_floor), !is_floor));
            lower.into_iter().chain(upper).collect()
        };
        Some(test.test.admitted.chunk_by(|one, next| one + 1 == *next).map(between).collect())
    }
}

/// A list for each name that is admitted, or one that rules out the rest if that is shorter.
fn listed(admitted: &[&str], refused: &[&str], kind: &str, range: Range) -> Lists {
    const MOST_NEGATED: usize = 10;
    if admitted.len() > 1 && refused.len() <= admitted.len().min(MOST_NEGATED) {
        return vec![refused.iter().map(|name| row(kind, name, range, false)).collect()];
    }
    admitted.iter().map(|name| vec![row(kind, name, range, true)]).collect()
}

fn by_name<'e>(
    test: &Named,
    entities: impl Iterator<Item = &'e Entity<'e>>,
    kind: &str,
    range: Range,
) -> Lists {
    let (mut admitted, mut refused) = (Vec::new(), Vec::new());
    for entity in entities {
        (if test.admits(entity) { &mut admitted } else { &mut refused })
            .push(entity.title.as_str());
    }
    listed(&admitted, &refused, kind, range)
}

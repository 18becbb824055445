//! Turns a case's tests into lists of requirements, of which no situation meets two.

use std::collections::BTreeSet;

use crate::formats::emit::{Bounds, Caveats, Test, conjunction};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::bound_requirement;
use crate::formats::freeciv::import::model::{
    Bound, CELEBRATION, CENTER, EVERY_RANGE, EffectType, Entity, FORTIFIED, Kind, LAND, OCEANIC,
    Range, Requirement, Ruleset, Subject, Terrain, Topic,
};
use crate::model::{InputType, Program};
use crate::objects::Record;
use crate::sorting::ordered;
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

fn row(topic: Topic, name: &str, range: Range, present: bool) -> Row {
    Row { kind: Kind::about(topic).name.clone(), name: name.to_owned(), range, present }
}

fn admits(test: &Test, entity: &Entity) -> bool {
    test.admits(entity.member.as_str())
}

fn flags_of(section: &Record) -> impl Iterator<Item = &str> {
    section.texts("flags").into_iter().map(|flag| flag.as_str())
}

/// Writes the requirements of one type of effect, for one line of a mod.
pub struct Translator<'t> {
    pub ruleset: &'t Ruleset<'t>,
    pub program: &'t Program,
    pub ty: EffectType,
    pub line: Span,
    pub caveats: &'t mut Caveats,
}

impl Translator<'_> {
    pub fn lists(&mut self, tests: &[Test]) -> Lists {
        let mut lists = vec![Vec::new()];
        for test in tests {
            let ways = self.ways(test, tests).unwrap_or_else(|| self.by_default(test));
            let most = self.ruleset.dialect.most_requirements();
            let joined = conjunction(&lists, &ways);
            let Some(joined) = joined.filter(|lists| lists.iter().all(|it| it.len() <= most))
            else {
                self.caveats.add(
                    self.line,
                    "so long a condition",
                    &format!("an effect has at most {most} requirements, and no `or` among them"),
                    "test fewer things in one stage",
                );
                return Vec::new();
            };
            lists = joined;
        }
        lists
    }

    /// For a test that no requirement makes, the nearest thing is what it gives by default.
    fn by_default(&mut self, test: &Test) -> Lists {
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
        self.caveats.add_loosened(self.line, &format!("a test of `{name}` here"), why, instead);
        if test.is_met_by_default(self.program) { vec![Vec::new()] } else { Vec::new() }
    }

    fn ways(&mut self, test: &Test, all: &[Test]) -> Option<Lists> {
        let (ruleset, present) = (self.ruleset, test.is_present());
        let one = |topic, name, range| Some(vec![vec![row(topic, name, range, present)]]);
        let is_it = |entity: &&Entity| Some(entity.member.as_str()) == test.element;
        let sees_good =
            self.ty.is_output() && !matches!(self.ty, EffectType::Mining | EffectType::Irrigation);
        match (test.input, self.ty) {
            ("good", _) if sees_good => Some(self.goods(test)),
            ("terrain", _) => Some(self.terrains(test)),
            ("resource", _) => Some(self.resources(test)),
            ("government", _) => {
                Some(by_name(test, ruleset.governments.iter(), Topic::Government, Range::Player))
            }
            ("extras", _) => {
                let extras = ruleset.extras.iter().map(|extra| &extra.entity);
                let extra = extras.filter(|entity| !entity.is_resource()).find(is_it)?;
                one(Topic::Extra, extra.title.as_str(), Range::Tile)
            }
            ("buildings", _) => {
                let building = ruleset.buildings.iter().find(|it| is_it(&&it.entity))?;
                self.warn_of_obsolescence(&building.entity, &building.obsolete_by, all);
                one(Topic::Building, building.entity.title.as_str(), Range::City)
            }
            ("techs", _) => {
                let tech = ruleset.techs.iter().position(|tech| is_it(&&tech.entity))?;
                if !present && self.is_obsoleting(tech, all) {
                    return Some(vec![Vec::new()]);
                }
                one(Topic::Tech, ruleset.techs[tech].entity.title.as_str(), Range::Player)
            }
            ("city_center", _) => one(Topic::CityTile, CENTER, Range::Tile),
            ("celebrating", _) if ruleset.dialect >= Dialect::V32 => {
                one(Topic::CityStatus, CELEBRATION, Range::City)
            }
            ("attacker", EffectType::Defend) | ("unit", EffectType::Fortify) => {
                Some(self.units(test))
            }
            ("fortified", EffectType::Fortify) => one(Topic::Activity, FORTIFIED, Range::Local),
            _ => self.made_input(test),
        }
    }

    /// Whether a tech makes a building that is needed obsolete, so that it needs no row.
    fn is_obsoleting(&self, tech: usize, all: &[Test]) -> bool {
        self.ruleset.buildings.iter().any(|building| {
            let name = Some(building.entity.member.as_str());
            all.iter().any(|it| it.input == "buildings" && it.element == name && it.is_present())
                && building
                    .obsolete_by
                    .iter()
                    .any(|it| it.present && it.subject == Subject::Tech(tech))
        })
    }

    fn warn_of_obsolescence(&mut self, building: &Entity, causes: &[Requirement], all: &[Test]) {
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
            self.caveats.add(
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

    fn goods(&self, test: &Test) -> Lists {
        let names = self.ruleset.objects.vocabulary(&Kind::about(Topic::Output).of).names();
        let (admitted, refused): (Vec<&str>, Vec<&str>) =
            names.partition(|name| test.admits(&name.to_lowercase()));
        listed(&admitted, &refused, Topic::Output, Range::Local)
    }

    fn resources(&self, test: &Test) -> Lists {
        let topic =
            if self.ruleset.dialect == Dialect::V26 { Topic::Resource } else { Topic::Extra };
        let extras = self.ruleset.extras.iter().map(|extra| &extra.entity);
        let resources = extras.filter(|entity| entity.is_resource());
        let rows = |present: bool| {
            let named = resources.clone().filter(move |entity| admits(test, entity) == present);
            named.map(move |entity| row(topic, entity.title.as_str(), Range::Tile, present))
        };
        if test.admits("none") {
            vec![rows(false).collect()]
        } else {
            rows(true).map(|row| vec![row]).collect()
        }
    }

    /// A class or a flag where one says the same as the names.
    fn terrains(&self, test: &Test) -> Lists {
        let all = &self.ruleset.terrains;
        let count = all.iter().filter(|terrain| admits(test, &terrain.entity)).count();
        let sense = |has: &dyn Fn(&Terrain) -> bool| {
            let agrees =
                |sense: &bool| all.iter().all(|it| (has(it) == *sense) == admits(test, &it.entity));
            [true, false].into_iter().find(agrees)
        };
        let alone = |topic, name, present| vec![vec![row(topic, name, Range::Tile, present)]];
        if let Some(is_water) = sense(&|terrain| terrain.is_water) {
            return alone(Topic::TerrainClass, if is_water { OCEANIC } else { LAND }, true);
        }
        if count.min(all.len() - count) >= LONG_LIST {
            for name in ["CanIrrigate", "CanMine"] {
                if let Some(present) = sense(&|terrain| terrain.allows(name)) {
                    return alone(Topic::Alteration, name, present);
                }
            }
            let flags: BTreeSet<&str> =
                ordered(all.iter().flat_map(|it| flags_of(it.entity.section)));
            for flag in flags {
                if let Some(present) = sense(&|terrain| terrain.flags.has(flag)) {
                    return alone(Topic::TerrainFlag, flag, present);
                }
            }
        }
        by_name(test, all.iter().map(|terrain| &terrain.entity), Topic::Terrain, Range::Tile)
    }

    fn units(&self, test: &Test) -> Lists {
        let Ruleset { units, classes, .. } = self.ruleset;
        let admitted = || units.iter().filter(|unit| admits(test, &unit.entity));
        let own: BTreeSet<usize> = ordered(admitted().map(|unit| unit.class));
        if units.iter().all(|unit| own.contains(&unit.class) == admits(test, &unit.entity)) {
            let title = |class: usize| classes[class].entity.title.as_str();
            let others = (0..classes.len()).filter(|class| !own.contains(class));
            let others: Vec<&str> = others.map(title).collect();
            let own: Vec<&str> = own.into_iter().map(title).collect();
            return listed(&own, &others, Topic::UnitClass, Range::Local);
        }
        let flags: BTreeSet<&str> =
            ordered(units.iter().flat_map(|it| flags_of(it.entity.section)));
        for flag in flags.into_iter().filter(|_| admitted().count() > 1) {
            for present in [true, false] {
                if units
                    .iter()
                    .all(|it| (it.flags.has(flag) == present) == admits(test, &it.entity))
                {
                    return vec![vec![row(Topic::UnitFlag, flag, Range::Local, present)]];
                }
            }
        }
        by_name(test, units.iter().map(|unit| &unit.entity), Topic::UnitType, Range::Local)
    }

    /// An input that the reader made of a requirement, or would make of one.
    fn made_input(&self, test: &Test) -> Option<Lists> {
        let (program, dialect) = (self.program, self.ruleset.dialect);
        let thresholds = || Kind::all().filter(|it| it.threshold().is_some() && it.is_in(dialect));
        let unmade = thresholds().flat_map(|kind| {
            let made = |range: &Range| {
                (kind.input_name(*range), bound_requirement(&kind.name, "", *range))
            };
            kind.ranges().iter().map(made)
        });
        let asked = program.bindings.requirement(test.input, unmade)?;
        let range = EVERY_RANGE.into_iter().rfind(|it| it.word(Dialect::V32) == asked.range)?;
        let row = |name: String, present| Row { kind: asked.kind.clone(), name, range, present };
        let threshold = thresholds().find(|it| it.name == asked.kind).and_then(Kind::threshold);
        match (program[program[test.slot].input].ty, threshold) {
            (InputType::Flag, None) => Some(vec![vec![row(asked.name.clone(), test.is_present())]]),
            (InputType::Range(..), Some((_, bound))) => {
                let is_floor = bound == Bound::AtLeast;
                let between = |Bounds { least, most }| {
                    let lower = least.map(|it| (it - i32::from(!is_floor), is_floor));
                    let upper = most.map(|it| (it + i32::from(is_floor), !is_floor));
                    let limits = lower.into_iter().chain(upper);
                    limits.map(|(limit, present)| row(limit.to_string(), present)).collect()
                };
                Some(test.bounds(program).map(between).collect())
            }
            _ => None,
        }
    }
}

/// A list for each name that is admitted, or one that rules out the rest if that is shorter.
fn listed(admitted: &[&str], refused: &[&str], topic: Topic, range: Range) -> Lists {
    const MOST_NEGATED: usize = 10;
    if admitted.len() > 1 && refused.len() <= admitted.len().min(MOST_NEGATED) {
        return vec![refused.iter().map(|name| row(topic, name, range, false)).collect()];
    }
    admitted.iter().map(|name| vec![row(topic, name, range, true)]).collect()
}

fn by_name<'e>(
    test: &Test,
    entities: impl Iterator<Item = &'e Entity<'e>>,
    topic: Topic,
    range: Range,
) -> Lists {
    let (mut admitted, mut refused) = (Vec::new(), Vec::new());
    for entity in entities {
        (if admits(test, entity) { &mut admitted } else { &mut refused })
            .push(entity.title.as_str());
    }
    listed(&admitted, &refused, topic, range)
}

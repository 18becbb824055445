//! Which units build what, and where.

use super::tables::or_none;
use super::tiles::{Part, Sight};
use super::{Writer, is_among};
use crate::formats::tree::{Declaration, Expr, Input, Member};
use crate::formats::unciv::files::filter::{self, Filter, is_all};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::{Improvement, Object, Rules};
use crate::formats::unciv::import::tiles::{GREAT, ROADS, Test, places};
use crate::number::Operator;
use crate::objects::Text;

const BUILDS: &str = "Can build [] improvements on tiles";
const CONSTRUCTS: &str = "Can instantly construct a [] improvement";
const BOATS: &str = "May create improvements on water resources";

/// One wording of a unique for building, with the units that have it.
pub struct Skill<'a> {
    unique: &'a Unique,
    units: Vec<Member>,
    /// Its conditionals.
    applies: Expr,
    /// The tiles that its filter matches, on which it allows all work.
    on_tile: Expr,
}

pub struct Builders<'a>(Vec<Skill<'a>>);

/// Whose skills a question is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Who {
    TheUnit,
    AnyUnit,
}

/// A unit has the uniques of its type and of its promotions too.
fn skills<'a>(unit: &'a Object, rules: &'a Rules) -> impl Iterator<Item = &'a Unique> {
    let ty = unit.fields.text("unitType").and_then(|name| rules.other("unit_type", name));
    let promotions = unit
        .fields
        .texts("promotions")
        .into_iter()
        .filter_map(|name| rules.other("promotion", name));
    let uniques = [unit].into_iter().chain(ty).chain(promotions).flat_map(|it| &it.uniques);
    uniques.filter(|it| [BUILDS, CONSTRUCTS, BOATS].contains(&it.form.as_str()))
}

pub fn working_units(rules: &Rules) -> impl Iterator<Item = &Object> {
    let units = rules.others.values().filter(|it| it.fields.kind == "unit");
    units.filter(|unit| skills(unit, rules).next().is_some())
}

/// Whether an improvement, a road or an order matches a filter by itself.
pub fn is_matched(work: &Object<Improvement>, by: &Text) -> bool {
    filter::matches(by, |word| match word {
        forms::ALL_ROAD => ROADS.contains(&work.name.as_str()),
        "Great" => work.has_tag(GREAT),
        _ => is_for_all_work(word) || work.is_or_replaces(word) || work.has_tag(word),
    })
}

pub fn is_for_all_work(filter: &str) -> bool {
    is_all(filter) || filter == forms::ANY_IMPROVEMENT
}

impl Skill<'_> {
    fn holds_for(&self, who: Who) -> Expr {
        let has_it =
            if who == Who::TheUnit { is_among("unit", &self.units) } else { Expr::Flag(true) };
        Expr::all([has_it, self.applies.clone()])
    }

    fn names(&self, work: &Object<Improvement>) -> bool {
        self.unique.parameters.iter().any(|by| !is_for_all_work(by) && is_matched(work, by))
    }
}

impl<'a> Builders<'a> {
    fn of(&self, form: &'static str) -> impl Iterator<Item = &Skill<'a>> {
        self.0.iter().filter(move |skill| skill.unique.form == form)
    }

    pub fn builds_anything(&self, who: Who) -> Expr {
        Expr::any(self.of(BUILDS).map(|it| Expr::all([it.holds_for(who), it.on_tile.clone()])))
    }

    /// Whether a filter names this very work.
    pub fn lists(&self, work: &Object<Improvement>, who: Who) -> Expr {
        Expr::any(self.of(BUILDS).filter(|it| it.names(work)).map(|it| it.holds_for(who)))
    }

    pub fn makes_at_once(&self, work: &Object<Improvement>, who: Who) -> Expr {
        let skills = self
            .of(CONSTRUCTS)
            .filter(|it| it.unique.parameters.iter().any(|by| is_matched(work, by)));
        Expr::any(skills.map(|it| it.holds_for(who)))
    }

    pub fn is_boat(&self, who: Who) -> Expr {
        Expr::any(self.of(BOATS).map(|it| it.holds_for(who)))
    }
}

impl<'a> Writer<'a> {
    pub(super) fn builders(&mut self) -> Builders<'a> {
        let mut all: Vec<Skill<'a>> = Vec::new();
        for unit in working_units(self.rules) {
            let member = self.members.units[unit.name.as_str()].clone();
            for unique in skills(unit, self.rules) {
                match all.iter_mut().find(|it| it.unique.text.text == unique.text.text) {
                    Some(skill) if skill.units.contains(&member) => {}
                    Some(skill) => skill.units.push(member.clone()),
                    None => {
                        let (applies, on_tile) = (self.applies(unique), self.tiles_worked(unique));
                        all.push(Skill { unique, units: vec![member.clone()], applies, on_tile });
                    }
                }
            }
        }
        let builders = Builders(all);
        self.write_units(&builders);
        builders
    }

    fn tiles_worked(&mut self, skill: &Unique) -> Expr {
        let (BUILDS, [by]) = skill.parts() else { return Expr::Flag(false) };
        if is_for_all_work(by) {
            return Expr::Flag(true);
        }
        let test: Test =
            Filter::parse(by).fold(&mut |word| self.map.terrain_word(word, Sight::OWN));
        self.lower(&test, by.span)
    }

    fn write_units(&mut self, builders: &Builders) {
        let units = or_none("Unit", &self.members.units);
        let has_all = |skill: &&Skill| skill.on_tile.as_flag() != Some(false);
        let first = builders.of(BUILDS).find(has_all).map_or(&units[0], |skill| &skill.units[0]);
        let usual = self.members.units.get("Worker").unwrap_or(first);
        self.tree.define(Declaration::Input(Input {
            is_secondary: true,
            ..Input::member("unit", usual)
        }));
        self.tree.define(Declaration::Enum("Unit", units));
        self.define_let("builds_anything", builders.builds_anything(Who::TheUnit));
        self.define_unless_false("is_work_boat", builders.is_boat(Who::TheUnit));
        let listed = self.work_where(|work| builders.lists(work, Who::TheUnit));
        self.define_let("listed_work", listed);
        let instant = self.work_where(|work| builders.makes_at_once(work, Who::TheUnit));
        self.define_let("instant_work", instant);
    }

    /// The set of the improvements whose test holds.
    pub(super) fn work_where(&self, test: impl Fn(&Object<Improvement>) -> Expr) -> Expr {
        let tests: Vec<Expr> = self.map.improvements.iter().map(|it| test(it)).collect();
        let mut all = Expr::from("no_work");
        for (place, test) in tests.iter().enumerate() {
            if test.as_flag() != Some(false) && !tests[..place].contains(test) {
                let members =
                    self.members.at(Part::Improvement, &places(&tests, |other| other == test));
                let set = Expr::Set(members.into_iter().map(super::qualified).collect());
                all = all.apply(Operator::Add, test.clone().choose(set, "no_work"));
            }
        }
        all
    }
}

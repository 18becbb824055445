//! Finds the step of the engine that does what a stage does, and gives the stage as its effects or
//! keys.

use std::collections::BTreeMap;

use super::effects::NewEffect;
use super::order::{Order, Phase};
use super::requirements::Translator;
use super::shapes::{Gate, Shape, Verb};
use crate::formats::emit::{
    Case, Caveats, Obstacle, Place, Placed, Rewording, Test, Unit, test_of, without,
};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::{
    Activity, CENTER_MINIMUM, DEFENCE_BONUS, EffectType, Extra, GOODS, MOVE_COST, ROAD_CONSTANT,
    ROAD_PERCENT, Road, Ruleset, good_key,
};
use crate::formats::freeciv::import::totals::{TOTALS, Terms};
use crate::model::{DEFAULT_RULE, Program, Rounding, Scalar};
use crate::objects::{Object, Record, number};
use crate::source::Span;

pub enum Part<'a> {
    Effect(NewEffect),
    Key { section: &'a Record, key: String, setting: Setting },
}

pub enum Setting {
    Add(i64),
    Minimum(i64),
    /// In fragments of a move.
    MoveCost(i64),
}

/// One stage, being turned into parts.
pub struct StageWriter<'a, 's> {
    pub ruleset: &'a Ruleset<'a>,
    pub civstyle: Option<&'a Record>,
    /// The rules that the stage is in.
    pub program: &'s Program,
    pub order: Order,
    pub line: Span,
    pub caveats: &'s mut Caveats,
    pub parts: Vec<Part<'a>>,
}

fn goods(tests: &[Test]) -> Vec<&'static str> {
    let test = test_of(tests, "good");
    GOODS.into_iter().filter(|good| test.is_none_or(|it| it.admits(good))).collect()
}

impl<'a, 's> StageWriter<'a, 's> {
    pub fn of(mut self, rule: &str, placed: &Placed) -> Vec<Part<'a>> {
        match Shape::of(self.program, placed) {
            Ok(shape) => {
                for case in &shape.cases {
                    self.case(rule, placed, &shape, case);
                }
            }
            Err(Obstacle::NoFixedAmount) => self.caveat(
                "this operation",
                "an effect adds a fixed amount, or a fixed percentage",
                "write `+N`, or add a stage to `bonus_percent` or `loss_percent`",
            ),
            Err(Obstacle::TooManyCases) => self.caveat(
                "so many cases",
                "each amount, and each side of an `or`, needs an effect of its own",
                "test fewer things in one stage",
            ),
        }
        self.parts
    }

    fn caveat(&mut self, what: &str, why: &str, instead: &str) {
        self.caveats.add(self.line, what, why, instead);
    }

    fn case(&mut self, rule: &str, placed: &Placed, shape: &Shape, case: &Case) {
        let tests = &case.tests;
        let is_penalty = matches!(shape.gate, Gate::Above(_)) && case.amount == Scalar::whole(-1);
        if !(matches!(shape.gate, Gate::Open | Gate::Above(0)) || is_penalty) {
            self.caveats.loosened.push(self.line);
        }
        if rule == "move_cost" {
            return self.move_cost(shape, case, tests);
        }
        let unit = if shape.verb == Verb::Percent { "whole percentages" } else { "whole numbers" };
        let amount = self.caveats.nearest(case.amount, &Unit::new(unit, 1), self.line);
        let total = TOTALS.iter().find(|total| total.helper == rule);
        match (rule, shape.verb, total) {
            (DEFAULT_RULE, Verb::Add, _) => self.addition(shape.gate, amount, tests),
            (DEFAULT_RULE, Verb::Percent, _) => self.percentage(placed, shape.gate, amount, tests),
            (DEFAULT_RULE, Verb::AtLeast, _) => self.minimum(amount, tests),
            (DEFAULT_RULE, Verb::AtMost, _) => self.caveat(
                "a limit on a tile's output",
                "the engine has none; its penalty takes only 1 from output above a threshold",
                "set such a threshold, with a stage in `penalty_limit`",
            ),
            (_, Verb::Add, Some(total)) if shape.gate == Gate::Open => match total.terms {
                Terms::Effects(ty) => self.effects(ty, amount, tests),
                Terms::RoadKeys(keys) => self.road_total(keys, amount, tests),
                Terms::DefenceKeys => self.extra_defence(amount, tests),
            },
            (.., Some(_)) => self.caveat(
                &format!("this in `{rule}`"),
                "the engine only sums that rule's effects",
                "write stages that add or take away a fixed amount, whatever `value` is",
            ),
            ("defence", verb, _) => {
                if verb == Verb::Percent {
                    self.effects(EffectType::Defend, amount, tests);
                }
                self.caveat(
                    "this change to defence",
                    "the engine sums the percentages of its effects, and applies them together, \
                     rounding down, straight after the terrain's",
                    "add the percentage to that sum: `patch defend_percent { add { NAME: +25 when … } }`",
                );
            }
            _ => self.caveat(
                &format!("a change to `{rule}`"),
                "its stages are the unit types' own bonuses, which are not built",
                "write the bonus in `patch Unit as bonuses { … }`",
            ),
        }
    }

    fn effects(&mut self, ty: EffectType, value: i64, tests: &[Test]) {
        let (ruleset, program, line) = (self.ruleset, self.program, self.line);
        let lists = Translator { ruleset, program, ty, line, caveats: self.caveats }.lists(tests);
        self.parts
            .extend(lists.into_iter().map(|rows| Part::Effect(NewEffect { ty, value, rows })));
    }

    fn key(&mut self, section: &'a Record, key: String, setting: Setting) {
        self.parts.push(Part::Key { section, key, setting });
    }

    /// The extras that the tests need on the tile.
    fn needed_extras(&self, tests: &[Test]) -> Vec<&'a Extra<'a>> {
        let is_needed = |extra: &&Extra| {
            let name = Some(extra.entity.member.as_str());
            !extra.entity.is_resource()
                && tests
                    .iter()
                    .any(|it| it.input == "extras" && it.element == name && it.is_present())
        };
        self.ruleset.extras.iter().filter(is_needed).collect()
    }

    /// The road, if the tests ask for nothing but that and some goods.
    fn only_road(&self, tests: &[Test]) -> Option<&'a Road<'a>> {
        let is_alone = without(tests, "good").len() == 1;
        self.needed_extras(tests).first().filter(|_| is_alone)?.road.as_ref()
    }

    fn road_keys(&mut self, road: &'a Road, keys: &str, amount: i64, tests: &[Test]) {
        for good in goods(tests) {
            self.key(road.section, good_key(keys, good), Setting::Add(amount));
        }
    }

    fn road_total(&mut self, keys: &str, amount: i64, tests: &[Test]) {
        match self.only_road(tests) {
            Some(road) => self.road_keys(road, keys, amount, tests),
            None => self.caveat(
                "this condition on a road's figure",
                "a road has one figure for each good, with no requirements",
                "test only the road and the good, or add a stage to `yield` or `bonus_percent`",
            ),
        }
    }

    fn extra_defence(&mut self, amount: i64, tests: &[Test]) {
        if let [extra] = self.needed_extras(tests)[..] {
            self.key(extra.entity.section, DEFENCE_BONUS.to_owned(), Setting::Add(amount));
        }
        self.caveats.add_loosened(
            self.line,
            "this condition on an extra's defence",
            "an extra has one bonus, for all the unit classes that it is native to",
            "keep the condition of the extra's own stage, or add a stage to `defend_percent`",
        );
    }

    fn move_cost(&mut self, shape: &Shape, case: &Case, tests: &[Test]) {
        let roads = self.needed_extras(tests).into_iter().filter_map(|extra| extra.road.as_ref());
        let fragments = self.ruleset.parameters.move_fragments;
        if let ([road], Verb::AtMost) = (&roads.collect::<Vec<_>>()[..], shape.verb) {
            let unit = Unit::new(format!("steps of 1/{fragments} of a move"), fragments);
            let cost = self.caveats.nearest(case.amount, &unit, self.line);
            self.key(road.section, MOVE_COST.to_owned(), Setting::MoveCost(cost));
        }
        self.caveats.add_loosened(
            self.line,
            "this change to movement",
            "no effect bears on the cost of a step; only the terrain's cost and the roads' do",
            "patch `move` of `Terrain`, or replace a road's stage with one that differs only in \
             its cost",
        );
    }

    fn addition(&mut self, gate: Gate, amount: i64, tests: &[Test]) {
        let celebrating = test_of(tests, "celebrating").map(Test::is_present);
        let has_status = self.ruleset.dialect >= Dialect::V32;
        match gate {
            Gate::Above(limit) if limit > 0 && amount == -1 => self.penalty(limit, tests),
            Gate::Open if celebrating.is_none() || has_status => self.plain_addition(amount, tests),
            _ => {
                let rest = without(tests, "celebrating");
                match celebrating {
                    Some(true) => self.effects(EffectType::Celebrate, amount, &rest),
                    Some(false) if !has_status => {
                        let always =
                            if gate == Gate::Open { EffectType::Add } else { EffectType::Increase };
                        self.effects(always, amount, &rest);
                        self.effects(EffectType::Celebrate, -amount, &rest);
                    }
                    _ => self.effects(EffectType::Increase, amount, tests),
                }
                self.warn_of_increase(gate);
            }
        }
    }

    fn warn_of_increase(&mut self, gate: Gate) {
        let instead = format!(
            "write `after {} {{ … when value > 0 and … }}`, or put it among the stages that the \
             ruleset has inside `when value > 0`",
            self.order.last_addition
        );
        match gate {
            Gate::Open => self.caveat(
                "this test of `celebrating`",
                "before 3.2, a celebration adds only to a tile that makes something already",
                &instead,
            ),
            Gate::Above(0) if self.order.suits_increase => {}
            Gate::Above(0) => self.caveat(
                "this addition here",
                "the engine tests `value > 0` once, after its plain additions and before its \
                 percentages and its penalty",
                &instead,
            ),
            _ => self.caveat(
                "this test of `value`",
                "the engine tests only whether a tile makes anything, and whether it is above the \
                 penalty's threshold",
                &instead,
            ),
        }
    }

    fn penalty(&mut self, limit: i64, tests: &[Test]) {
        let is_lifted = self.ruleset.dialect < Dialect::V32
            && test_of(tests, "celebrating").is_some_and(|test| !test.is_present());
        let tests = if is_lifted { without(tests, "celebrating") } else { tests.to_vec() };
        self.effects(EffectType::Penalty, limit, &tests);
        self.caveat(
            "this penalty",
            "the engine has one penalty, whose thresholds add up; before 3.2 it never hits a \
             celebrating city",
            &format!(
                "set its threshold: `patch penalty_limit {{ add {{ NAME: +{limit} when … }} }}`"
            ),
        );
    }

    fn plain_addition(&mut self, amount: i64, tests: &[Test]) {
        let is_early = self.order.follows == Phase::Tile;
        if let Some(road) = self.only_road(tests).filter(|_| is_early) {
            return self.road_keys(road, ROAD_CONSTANT, amount, tests);
        }
        let has_bonus = |good: &&str| {
            let mut roads = self.ruleset.extras.iter().filter_map(|extra| extra.road.as_ref());
            let place = GOODS.iter().position(|other| other == good).unwrap_or(0);
            is_early && roads.any(|road| number(road.percent[place]) != 0)
        };
        let scaled: Vec<&str> = goods(tests).into_iter().filter(has_bonus).collect();
        let rest = without(tests, "good");
        let mut left = goods(tests);
        left.retain(|good| !(scaled.contains(good) && self.before_roads(good, amount, &rest)));
        if left == goods(tests) {
            self.effects(EffectType::Add, amount, tests);
        } else if let Some(good) =
            Test::for_members(self.program, "good", &left).filter(|it| !it.members.is_empty())
        {
            self.effects(EffectType::Add, amount, &[rest, vec![good]].concat());
        }
        let instead = Rewording::Move(Place::After(self.order.last_addition.clone()));
        if !scaled.is_empty() {
            let why = "the engine's effects add after the roads' percentage, such as a railroad's";
            self.caveats.add_reworded(self.line, "this addition so early", why, instead);
        } else if self.order.follows > Phase::Additions {
            let why = "the engine adds before it tests `value > 0`, and before its percentages, \
                       penalty, losses and minimums";
            self.caveats.add_reworded(self.line, "this addition so late", why, instead);
        }
    }

    /// Makes an addition part of a figure that the roads' percentage applies to, if one will do.
    fn before_roads(&mut self, good: &str, amount: i64, tests: &[Test]) -> bool {
        let ruleset = self.ruleset;
        let terrain = test_of(tests, "terrain");
        let terrains = || {
            ruleset
                .terrains
                .iter()
                .filter(|it| terrain.is_none_or(|test| test.admits(it.entity.member.as_str())))
        };
        let is_mined =
            self.needed_extras(tests).iter().any(|it| it.jobs().any(|job| job == Activity::Mine));
        let sections: Vec<&Object> = match tests {
            _ if without(tests, "terrain").is_empty() => {
                terrains().map(|it| it.entity.section).collect()
            }
            [test] if test.input == "resource" && !test.admits("none") => {
                let resources =
                    ruleset.extras.iter().filter(|extra| test.admits(extra.entity.member.as_str()));
                resources.filter_map(|extra| Some(extra.resource.as_ref()?.section)).collect()
            }
            _ if is_mined && good == "shield" => {
                let mut by_percent: BTreeMap<i64, Vec<&str>> = BTreeMap::new();
                for terrain in terrains().filter(|terrain| number(terrain.mine_shield) > 0) {
                    // Rounded up, since the engine rounds the product down.
                    let share = -(-100 * amount).div_euclid(number(terrain.mine_shield));
                    by_percent.entry(share).or_default().push(terrain.entity.member.as_str());
                }
                for (percent, names) in by_percent {
                    let test = Test::for_members(self.program, "terrain", &names);
                    let tests = [Vec::from_iter(test), without(tests, "terrain")];
                    self.effects(EffectType::Mining, percent, &tests.concat());
                }
                return true;
            }
            _ => return false,
        };
        let stays_positive = |section: &&Object| {
            number(section.integer(good)) + amount >= 0 || section.kind == "resource"
        };
        let fits = sections.iter().all(stays_positive);
        for section in sections.into_iter().filter(|_| fits) {
            self.key(section, good.to_owned(), Setting::Add(amount));
        }
        fits
    }

    fn percentage(&mut self, placed: &Placed, gate: Gate, percent: i64, tests: &[Test]) {
        let is_early = gate == Gate::Open && self.order.follows_kept <= Phase::RoadBonus;
        let is_loss = percent < 0 && (gate == Gate::Open || placed.within.is_empty());
        match self.only_road(tests).filter(|_| is_early) {
            Some(road) => self.road_keys(road, ROAD_PERCENT, percent, tests),
            None if is_loss => self.effects(EffectType::Punish, -percent, tests),
            None => self.effects(EffectType::Percent, percent, tests),
        }
        let (helper, amount) =
            if is_loss { ("loss_percent", -percent) } else { ("bonus_percent", percent) };
        let is_rounded_away = percent < 0 && placed.stage.rounding == Some(Rounding::Down);
        let why = if is_rounded_away {
            "the engine rounds the loss down, and not what is left; it also sums its percentages"
        } else {
            "the engine sums its percentages, and applies each sum at a fixed step, rounding toward zero"
        };
        let instead = if self.program.definition_named(helper).is_some() {
            let helper = if is_loss { helper } else { self.order.bonus_percent };
            format!("add it to that sum: `patch {helper} {{ add {{ NAME: {amount:+} when … }} }}`")
        } else if is_loss {
            format!("write `{percent}% round up when value > 0`, just before the city's minimums")
        } else {
            format!("write `{percent:+}% round down` inside `when value > 0`, after its additions")
        };
        self.caveat("this percentage here", why, &instead);
    }

    fn minimum(&mut self, least: i64, tests: &[Test]) {
        let is_center = matches!(&without(tests, "good")[..], [only] if only.input == "city_center" && only.is_present());
        if let Some(section) = self.civstyle.filter(|_| is_center) {
            for good in goods(tests) {
                self.key(section, good_key(CENTER_MINIMUM, good), Setting::Minimum(least));
            }
        }
        self.caveat(
            "this minimum",
            "the engine's only minimums are for a city's own tile, and come last of all",
            "write `add { NAME: at least N GOOD when city_center }`, with no other condition",
        );
    }
}

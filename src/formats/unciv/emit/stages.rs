//! The stages that a mod adds, as uniques.

use super::Builder;
use super::asks::{Ask, tile};
use super::conditions::{Lets, cases_of};
use super::extension::File;
use super::removals::is_engines;
use super::uniques::{Blank, Pot, Uniques};
use crate::formats::job::{Case, Obstacle, Placed, Test};
use crate::formats::unciv::files::stats::{STATS, Stat};
use crate::limits;
use crate::model::{Operation, Operator, Scalar};
use crate::source::Span;

/// The stages of `yield` that follow the last place where a unique can add.
const LATE: [&str; 5] =
    ["raised_to_minimum", "golden_age_gold", "terrain_bonus", "improvement_bonus", "road_bonus"];
const PERCENT_INSTEAD: &str = "for 50% more, add a stage of `+50` to `terrain_percent`, to \
                               `improvement_percent`, or to both";

/// The kind of unique that a stage becomes.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// One of each terrain's, improvement's or road's own, by table.
    Own(&'static str),
    Minimum,
    Flat(Pot),
    Percent(&'static [Pot]),
}

/// A stage that is being written.
struct Line {
    span: Span,
    home: Home,
    lets: Lets,
}

/// What an operation adds, as a number or as a percentage.
fn added(operation: Operation, amount: Scalar) -> f64 {
    match operation.operator {
        Operator::Subtract => -amount.to_f64(),
        Operator::Multiply => (amount.to_f64() - 1.0) * 100.0,
        Operator::Divide => 100.0 / amount.to_f64() - 100.0,
        _ => amount.to_f64(),
    }
}

impl Builder<'_> {
    pub(super) fn write_stages(&mut self) {
        let (job, mut uniques) = (self.job, Uniques::default());
        for change in job.changes.stages.iter().filter(|change| !is_engines(job, change)) {
            if let Some(placed) = &change.new {
                self.write_stage(change.rule, placed, &mut uniques);
            }
        }
        uniques.write(&mut self.extension, self.map.terrains[0].name.span);
    }

    fn write_stage(&mut self, rule: &str, placed: &Placed, uniques: &mut Uniques) {
        let span = placed.stage.span;
        let (cases, lets) = cases_of(self.job.wanted, rule, placed);
        let cases = match cases {
            Ok(cases) => cases,
            Err(Obstacle::TooManyCases) => return self.refuse_as_too_many(span),
            Err(Obstacle::NoFixedAmount) => {
                let why = "a unique adds a fixed amount, whatever the yield is so far";
                return self.refuse(span, "this amount", why, PERCENT_INSTEAD);
            }
        };
        let Some(home) = self.home(rule, placed, cases.operation, &lets) else { return };
        if !cases.on_value.is_empty() {
            let (why, instead) = ("a unique can't see the yield so far", "test the tile instead");
            self.refuse(span, "a condition on `value`", why, instead);
        }
        if placed.stage.rounding.is_some() {
            self.refuse(
                span,
                "rounding",
                "the game keeps a tile's fractions",
                "leave the rounding out",
            );
        }
        let line = Line { span, home, lets };
        for (case, each) in self.with_multipliers(cases.cases) {
            let exact = added(cases.operation, case.amount);
            if (exact - exact.round()).abs() > 1e-9 {
                let instead = "write a whole number, or put the fraction in a table's cell";
                self.refuse(
                    span,
                    "a fraction here",
                    "a unique's amounts are whole numbers",
                    instead,
                );
            }
            self.write_case(&line, case.tests, each, exact.round() as i64, uniques);
        }
    }

    pub(super) fn refuse_as_too_many(&mut self, line: Span) {
        let why = format!("it would take more than {} uniques", limits::CASES);
        self.refuse(line, "so many cases", &why, "give it fewer amounts, or a plainer condition");
    }

    fn home(
        &mut self,
        rule: &str,
        placed: &Placed,
        operation: Operation,
        lets: &Lets,
    ) -> Option<Home> {
        let span = placed.stage.span;
        let is_sum = matches!(operation.operator, Operator::Add | Operator::Subtract);
        let is_scaling = operation.is_percent
            || matches!(operation.operator, Operator::Multiply | Operator::Divide);
        if is_scaling {
            let why = "its percentages add up with one another, and apply last";
            self.refuse(span, "a stage that multiplies", why, PERCENT_INSTEAD);
            return match rule {
                "yield" => Some(Home::Percent(&[Pot::Tile, Pot::Improvement])),
                "improvement_yield" => Some(Home::Percent(&[Pot::Improvement])),
                _ => None,
            };
        }
        if !is_sum {
            let instead =
                "add or subtract; for a least yield, add to `minimum_yield` for an improvement";
            self.refuse(span, "this operation", "a unique can only add to a yield", instead);
            return None;
        }
        if rule == "yield" && placed.follows.is_some_and(|stage| LATE.contains(&stage)) {
            let why = "a unique counts before the minimum, the golden age and the percentages";
            self.refuse(
                span,
                "a stage this late",
                why,
                "put it in `before from_improvement { … }`",
            );
        }
        Some(match rule {
            "yield" if lets.terrain_counts => Home::Own("Terrain"),
            "yield" => Home::Flat(Pot::Tile),
            "improvement_yield" if lets.is_not_nullified => Home::Own("Improvement"),
            "improvement_yield" => Home::Flat(Pot::Improvement),
            "road_yield" | "minimum_yield" => {
                if !lets.is_not_nullified {
                    let why =
                        "a feature that nullifies turns off what an improvement or a road gives";
                    self.refuse(span, "this on every tile", why, "add `and not is_nullified`");
                }
                if rule == "road_yield" { Home::Own("Road") } else { Home::Minimum }
            }
            "terrain_percent" => Home::Percent(&[Pot::Tile]),
            "improvement_percent" => Home::Percent(&[Pot::Improvement]),
            _ => {
                let instead = "add it to `yield`, `improvement_yield`, `terrain_percent` or `improvement_percent`";
                self.refuse(
                    span,
                    &format!("a stage of `{rule}`"),
                    "no unique counts just there",
                    instead,
                );
                return None;
            }
        })
    }

    /// The six cases of "so much for each neighbour" become one, with a multiplier.
    fn with_multipliers(&self, mut cases: Vec<Case>) -> Vec<(Case, Option<Ask>)> {
        let mut merged = Vec::new();
        while let Some((place, filter, family)) =
            cases.iter().find_map(|it| self.family(it, &cases))
        {
            cases.retain(|case| !family.contains(case));
            let mut first = family[0].clone();
            first.tests.remove(place);
            merged.push((first, Some(Ask::Condition(format!("for every adjacent [{filter}]")))));
        }
        merged.extend(cases.into_iter().map(|case| (case, None)));
        merged
    }

    /// If a case is for one neighbour and its multiples are for more: that test's place, its
    /// filter, and all of those cases.
    fn family(&self, first: &Case, cases: &[Case]) -> Option<(usize, String, Vec<Case>)> {
        let is_count = |test: &Test| test.admitted == [1] && test.refused == [0, 2, 3, 4, 5, 6];
        let place = first.tests.iter().position(is_count)?;
        let filter =
            self.neighbour_filter(&self.program[self.program[first.tests[place].slot].input])?;
        // This multiplier looks at neighbours without a civilization, and so misses most resources.
        if filter.contains("resource") {
            return None;
        }
        let multiple = |count: i32| {
            let mut tests = first.tests.clone();
            tests[place].admitted = vec![count];
            tests[place].refused = (0..=6).filter(|other| *other != count).collect();
            let amount = Scalar::whole(first.amount.as_whole()?.checked_mul(count.into())?);
            cases.iter().find(|case| case.tests == tests && case.amount == amount).cloned()
        };
        Some((place, filter, (1..=6).map(multiple).collect::<Option<_>>()?))
    }

    /// Takes out the test of an input, and gives the members that it admits, `none` aside.
    fn take_members(&self, tests: &mut Vec<Test>, table: &str) -> Vec<&str> {
        let (program, name) = (self.program, table.to_lowercase());
        let Some(kind) = program.kind_named(table) else { return Vec::new() };
        let place =
            tests.iter().position(|test| program[program[test.slot].input].name.text == name);
        let mut members = match place {
            Some(place) => self.member_names(kind, &tests.remove(place).admitted),
            None => program[kind].member_names().collect(),
        };
        members.retain(|member| *member != "none");
        members
    }

    fn write_case(
        &mut self,
        line: &Line,
        mut tests: Vec<Test>,
        each: Option<Ask>,
        amount: i64,
        uniques: &mut Uniques,
    ) {
        let goods = self.take_members(&mut tests, "Good");
        let goods: Vec<Stat> = STATS.into_iter().filter(|stat| goods.contains(&stat.key)).collect();
        let table = match line.home {
            Home::Own(table) => table,
            Home::Minimum => "Improvement",
            Home::Flat(_) | Home::Percent(_) => "",
        };
        let owners = self.take_members(&mut tests, table);
        let owners: Vec<String> =
            owners.iter().map(|member| self.titles.of(table, member)).collect();
        for mut asks in self.all_ways(tests, &line.lets, line.span).unwrap_or_default() {
            asks.extend(each.clone());
            let is_improved =
                |ask: &Ask| matches!(ask, Ask::Work(_)) || *ask == tile("improved", true);
            if line.home == Home::Flat(Pot::Improvement) && !asks.iter().any(is_improved) {
                let why = "a bonus joins the improvement's part only where there is one";
                self.refuse(line.span, "this on a bare tile", why, "add `and improvement != none`");
            }
            let blanks: Vec<Blank> = match line.home {
                Home::Own(_) => {
                    let file = if table == "Terrain" { File::Terrains } else { File::Improvements };
                    owners.iter().map(|title| Blank::own(file, title.clone(), &asks)).collect()
                }
                Home::Minimum if asks.is_empty() => {
                    owners.iter().cloned().map(Blank::minimum).collect()
                }
                Home::Minimum => {
                    let why =
                        "an improvement's minimums don't add up; the first that applies counts";
                    return self.refuse(
                        line.span,
                        "this minimum",
                        why,
                        "test only the improvement",
                    );
                }
                Home::Flat(pot) => vec![Blank::flat(pot, asks)],
                Home::Percent(pots) => {
                    let is_bare = asks.contains(&tile("unimproved", true));
                    let pots = pots.iter().filter(|pot| **pot == Pot::Tile || !is_bare);
                    let rules = self.map.rules;
                    pots.map(|pot| Blank::percent(*pot, asks.clone(), rules, line.span)).collect()
                }
            };
            blanks.into_iter().for_each(|blank| uniques.add(blank, &goods, amount));
        }
    }
}

//! The stages that a mod adds, as uniques.

use super::Builder;
use super::conditions::{KnownConditions, cases_of};
use super::extension::File;
use super::removals::is_engines;
use super::terms::{Term, condition, tile};
use super::uniques::{Share, Template, Uniques};
use crate::formats::emit::{Case, Obstacle, Place, Placed, Rewording, Test, Unit, test_of};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::stats::{STATS, Stat};
use crate::limits;
use crate::model::{Operation, Operator, Scalar};
use crate::source::Span;

/// The stages of `yield` that follow the last place where a unique can add.
const LATE: [&str; 5] =
    ["raised_to_minimum", "golden_age_gold", "terrain_bonus", "improvement_bonus", "road_bonus"];
/// The stage that follows those of the uniques for the whole tile.
pub const AFTER_UNIQUES: &str = "from_improvement";
const PERCENT_INSTEAD: &str = "for 50% more, add a stage of `+50` to `terrain_percent`, to \
                               `improvement_percent`, or to both";

/// The kind of unique that a stage becomes.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// One of each terrain's, improvement's or road's own, by table.
    Own(&'static str),
    Minimum,
    Flat(Share),
    Percent(&'static [Share]),
}

/// A stage that is being written.
struct StageLine {
    span: Span,
    target: Target,
    known: KnownConditions,
}

/// What an operation adds, as a number or as a percentage.
fn added(operation: Operation, amount: Scalar) -> Scalar {
    let hundred = Scalar::whole(100);
    match operation.operator {
        Operator::Subtract => Scalar::ZERO.minus(amount),
        Operator::Multiply => amount.times(hundred).minus(hundred),
        Operator::Divide => hundred.divided_by(amount).minus(hundred),
        _ => amount,
    }
}

impl<'a> Builder<'a> {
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
        let (cases, known) = cases_of(self.job.wanted, rule, placed);
        let cases = match cases {
            Ok(cases) => cases,
            Err(Obstacle::TooManyCases) => return self.refuse_as_too_many(span),
            Err(Obstacle::NoFixedAmount) => {
                let why = "a unique adds a fixed amount, whatever the yield is so far";
                return self.caveats.add(span, "this amount", why, PERCENT_INSTEAD);
            }
        };
        let Some(target) = self.target(rule, placed, cases.operation, &known) else { return };
        if !cases.on_value.is_empty() {
            let (why, instead) = ("a unique can't see the yield so far", "test the tile instead");
            self.caveats.add_loosened(span, "a condition on `value`", why, instead);
        }
        if placed.stage.rounding.is_some() {
            self.caveats.add(
                span,
                "rounding",
                "the game keeps a tile's fractions",
                "leave the rounding out",
            );
        }
        let line = StageLine { span, target, known };
        for (case, each) in self.with_multipliers(cases.cases) {
            let exact = added(cases.operation, case.amount);
            if exact.as_whole().is_none()
                && each.is_none()
                && self.add_to_figures(&line, case.tests.clone(), exact)
            {
                continue;
            }
            let amount = self.caveats.nearest(exact, &Unit::ones(), span);
            self.write_case(&line, case.tests, each, amount, uniques);
        }
    }

    /// A unique has no fractions, but an object's own figure does. Says whether the tests ask for
    /// nothing but such objects.
    fn add_to_figures(
        &mut self,
        line: &StageLine,
        mut tests: Vec<Test<'a>>,
        amount: Scalar,
    ) -> bool {
        let table = match line.target {
            Target::Own(table) => table,
            Target::Flat(Share::Improvement) => "Improvement",
            Target::Flat(Share::Tile) if test_of(&tests, "resource").is_some() => "Resource",
            Target::Flat(Share::Tile) => "Terrain",
            Target::Minimum | Target::Percent(_) => return false,
        };
        let (goods, owners) =
            (self.take_members(&mut tests, "Good"), self.take_members(&mut tests, table));
        let Some(file) =
            File::of_table(table).filter(|_| tests.is_empty() && line.known.words.is_empty())
        else {
            return false;
        };
        for (owner, good) in
            owners.iter().flat_map(|owner| goods.iter().map(move |good| (owner, good)))
        {
            let title = self.title(table, owner);
            let Some(object) = self.extension.object(file, &title) else { continue };
            let old = object.get(*good).and_then(serde_json::Value::as_f64).unwrap_or(0.0);
            object
                .insert((*good).to_owned(), (((old + amount.to_f64()) * 1e6).round() / 1e6).into());
        }
        let (why, condition) = match table {
            "Terrain" => {
                ("a feature such as a forest hides its terrain's figures", "terrain_counts")
            }
            "Resource" => {
                ("a resource's figures count only once it is revealed", "resource_is_visible")
            }
            _ => return true,
        };
        let why = format!("a unique adds whole numbers, so this goes in a figure, and {why}");
        self.caveats.add_reworded(
            line.span,
            "this fraction on every such tile",
            &why,
            Rewording::Require(condition),
        );
        true
    }

    pub(super) fn refuse_as_too_many(&mut self, line: Span) {
        let why = format!("it would take more than {} uniques", limits::CASES);
        self.caveats.add(
            line,
            "so many cases",
            &why,
            "give it fewer amounts, or a plainer condition",
        );
    }

    fn target(
        &mut self,
        rule: &str,
        placed: &Placed,
        operation: Operation,
        known: &KnownConditions,
    ) -> Option<Target> {
        let span = placed.stage.span;
        let is_sum = matches!(operation.operator, Operator::Add | Operator::Subtract);
        let is_scaling = operation.is_percent
            || matches!(operation.operator, Operator::Multiply | Operator::Divide);
        if is_scaling {
            let why = "its percentages add up with one another, and apply last";
            self.caveats.add(span, "a stage that multiplies", why, PERCENT_INSTEAD);
            return match rule {
                "yield" => Some(Target::Percent(&[Share::Tile, Share::Improvement])),
                "improvement_yield" => Some(Target::Percent(&[Share::Improvement])),
                _ => None,
            };
        }
        if !is_sum {
            let instead =
                "add or subtract; for a least yield, add to `minimum_yield` for an improvement";
            self.caveats.add(span, "this operation", "a unique can only add to a yield", instead);
            return None;
        }
        if rule == "yield" && placed.follows.is_some_and(|stage| LATE.contains(&stage)) {
            let why = "a unique counts before the minimum, the golden age and the percentages";
            let instead = Rewording::Move(Place::Before(AFTER_UNIQUES.to_owned()));
            self.caveats.add_reworded(span, "a stage this late", why, instead);
        }
        Some(match rule {
            "yield" if known.terrain_counts => Target::Own("Terrain"),
            "yield" => Target::Flat(Share::Tile),
            "improvement_yield" if known.is_not_nullified => Target::Own("Improvement"),
            "improvement_yield" => Target::Flat(Share::Improvement),
            "road_yield" | "minimum_yield" => {
                if !known.is_not_nullified {
                    let why =
                        "a feature that nullifies turns off what an improvement or a road gives";
                    self.caveats.add(span, "this on every tile", why, "add `and not is_nullified`");
                }
                if rule == "road_yield" { Target::Own("Road") } else { Target::Minimum }
            }
            "terrain_percent" => Target::Percent(&[Share::Tile]),
            "improvement_percent" => Target::Percent(&[Share::Improvement]),
            _ => {
                let instead = "add it to `yield`, `improvement_yield`, `terrain_percent` or `improvement_percent`";
                self.caveats.add(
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
    fn with_multipliers(&self, mut cases: Vec<Case<'a>>) -> Vec<(Case<'a>, Option<Term>)> {
        let mut merged = Vec::new();
        while let Some((place, filter, family)) =
            cases.iter().find_map(|it| self.family(it, &cases))
        {
            cases.retain(|case| !family.contains(case));
            let mut first = family[0].clone();
            first.tests.remove(place);
            merged.push((first, Some(condition(forms::FOR_EVERY_ADJACENT, &[&filter]))));
        }
        merged.extend(cases.into_iter().map(|case| (case, None)));
        merged
    }

    /// If a case is for one neighbour and its multiples are for more: that test's place, its
    /// filter, and all of those cases.
    fn family(
        &self,
        first: &Case<'a>,
        cases: &[Case<'a>],
    ) -> Option<(usize, String, Vec<Case<'a>>)> {
        let is_count = |test: &Test| test.admitted == [1] && test.refused == [0, 2, 3, 4, 5, 6];
        let place = first.tests.iter().position(is_count)?;
        let filter = self.neighbour_filter(first.tests[place].input)?;
        // This multiplier looks at neighbours without a civilization, and so misses most resources.
        if filter.contains(forms::ANY_RESOURCE) {
            return None;
        }
        let multiple = |count: i32| {
            let mut tests = first.tests.clone();
            tests[place] = Test::new(self.program, tests[place].slot, |other| other == count);
            let amount = Scalar::whole(first.amount.as_whole()?.checked_mul(count.into())?);
            cases.iter().find(|case| case.tests == tests && case.amount == amount).cloned()
        };
        Some((place, filter, (1..=6).map(multiple).collect::<Option<_>>()?))
    }

    /// Takes out the test of an input, and gives the members that it admits, `none` aside.
    fn take_members(&self, tests: &mut Vec<Test<'a>>, table: &str) -> Vec<&'a str> {
        let (program, name) = (self.program, table.to_lowercase());
        let Some(kind) = program.kind_named(table) else { return Vec::new() };
        let mut members = match tests.iter().position(|test| test.input == name) {
            Some(place) => tests.remove(place).members,
            None => program[kind].member_names().collect(),
        };
        members.retain(|member| *member != "none");
        members
    }

    /// A unique stands on one building, and asks for any other in a conditional.
    fn warn_of_replacements(&mut self, terms: &[Term], line: &StageLine) {
        let buildings = terms
            .iter()
            .filter_map(|it| if let Term::Building(title) = it { Some(title) } else { None });
        for title in buildings.skip(usize::from(!matches!(line.target, Target::Own(_)))) {
            let mut all = self.map.rules.buildings.values();
            if let Some(other) = all.find(|it| it.replaces.as_deref() == Some(title)) {
                self.caveats.add(
                    line.span,
                    &format!("a test for just the {title} here"),
                    &format!(
                        "a city with the {}, which replaces it, counts as having it",
                        other.name
                    ),
                    "test just one building in a stage",
                );
            }
        }
    }

    fn write_case(
        &mut self,
        line: &StageLine,
        mut tests: Vec<Test<'a>>,
        each: Option<Term>,
        amount: i64,
        uniques: &mut Uniques,
    ) {
        let goods = self.take_members(&mut tests, "Good");
        let goods: Vec<Stat> = STATS.into_iter().filter(|stat| goods.contains(&stat.key)).collect();
        let table = match line.target {
            Target::Own(table) => table,
            Target::Minimum => "Improvement",
            Target::Flat(_) | Target::Percent(_) => "",
        };
        let owners = self.take_members(&mut tests, table);
        let owners: Vec<String> = owners.iter().map(|member| self.title(table, member)).collect();
        for mut terms in self.all_ways(tests, &line.known, line.span).unwrap_or_default() {
            terms.extend(each.clone());
            let is_improved =
                |term: &Term| matches!(term, Term::Work(_)) || *term == tile(forms::IMPROVED, true);
            if line.target == Target::Flat(Share::Improvement) && !terms.iter().any(is_improved) {
                let why = "a bonus joins the improvement's part only where there is one";
                self.caveats.add(
                    line.span,
                    "this on a bare tile",
                    why,
                    "add `and improvement != none`",
                );
            }
            self.warn_of_replacements(&terms, line);
            let templates: Vec<Template> = match line.target {
                Target::Own(_) => {
                    let file = if table == "Terrain" { File::Terrains } else { File::Improvements };
                    owners.iter().map(|title| Template::own(file, title.clone(), &terms)).collect()
                }
                Target::Minimum if terms.is_empty() => {
                    owners.iter().cloned().map(Template::minimum).collect()
                }
                Target::Minimum => {
                    let why =
                        "an improvement's minimums don't add up; the first that applies counts";
                    return self.caveats.add(
                        line.span,
                        "this minimum",
                        why,
                        "test only the improvement",
                    );
                }
                Target::Flat(share) => vec![Template::flat(share, terms)],
                Target::Percent(shares) => {
                    let is_bare = terms.contains(&tile(forms::UNIMPROVED, true));
                    let shares = shares.iter().filter(|share| **share == Share::Tile || !is_bare);
                    let rules = self.map.rules;
                    shares
                        .map(|share| Template::percent(*share, terms.clone(), rules, line.span))
                        .collect()
                }
            };
            templates.into_iter().for_each(|template| uniques.add(template, &goods, amount));
        }
    }
}

//! What a unique can count, and the multipliers and conditionals that count it.

use crate::formats::unciv::files::forms;
use pest::Parser;
use pest::iterators::Pair;

use super::Writer;
use super::filters::{is_positive, total};
use super::inputs::{Count, Counted, meaning};
use super::members::chosen;
use crate::diagnostic::Finding;
use crate::formats::tree::{Expr, Member};
use crate::formats::unciv::files::filter;
use crate::formats::unciv::files::json::{Grammar, Rule};
use crate::formats::unciv::files::merge::COMPLETE;
use crate::formats::unciv::files::stats::{self, HAPPINESS, Stat};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::{Building, Object, Speed};
use crate::formats::unciv::import::tiles::Sight;
use crate::number::{Operator, Scalar};
use crate::objects::{Scope, Text};
use crate::source::Span;

/// Bytes in a formula, which also bounds its depth.
const FORMULA_BYTES: usize = 300;
/// The highest power that is written out as a product.
const POWER: i64 = 4;

/// The things that are counted in the rest of the game, which are 0 at first.
const ELSEWHERE: [&str; 8] = [
    "Units",
    "City-States",
    "[] Units",
    "Carried [] units",
    "[] Per Turn",
    "[] Buildings by [] Civilizations",
    "Adopted [] Policies by [] Civilizations",
    "[] Cities of [] Civilizations",
];

fn count_of(set: &'static str, members: Vec<&Member>) -> Expr {
    total(members.into_iter().map(|member| Expr::from(member).within(set).choose(1, 0)))
}

impl<'a> Writer<'a> {
    /// `None` if the modifier is not a multiplier. One with a mistake is 0.
    pub(super) fn multiplier(&mut self, modifier: &Unique) -> Option<Expr> {
        let factor = match modifier.parts() {
            (forms::FOR_EVERY_ADJACENT, [filter]) => {
                Some(self.each_neighbour(filter, Sight::NEIGHBOUR.without_civ()))
            }
            ("for every []", [countable]) => self.countable(countable),
            ("for every [] []", [each, countable]) => {
                self.divisor(each).zip(self.countable(countable)).map(|(each, count)| {
                    self.inputs.widen(&count, each);
                    Expr::Call("round_toward_zero", vec![count.apply(Operator::Divide, each)])
                })
            }
            _ => return None,
        };
        Some(factor.unwrap_or(0.into()))
    }

    fn divisor(&mut self, text: &Text) -> Option<i64> {
        let number = self.whole_number(text)?;
        self.accept((number != 0).then_some(number))
    }

    pub(super) fn about_amounts(&mut self, conditional: &Unique, unique: &Unique) -> Option<Expr> {
        let span = conditional.text.span;
        let by_speed = unique.has_modifier("(modified by game speed)");
        Some(match conditional.parts() {
            ("with []", [resource]) => is_positive(self.known_stock(resource)),
            ("without []", [resource]) => is_positive(self.known_stock(resource)).negated(),
            ("while the empire is happy", _) => {
                self.reserve(HAPPINESS, span).apply(Operator::AtLeast, 0)
            }
            (forms::WHEN_ABOVE, [bound, what]) => {
                self.has_amount(what, Operator::Greater, bound, by_speed)?
            }
            (forms::WHEN_BELOW, [bound, what]) => {
                self.has_amount(what, Operator::Less, bound, by_speed)?
            }
            ("when between [] and [] []", [least, most, what]) => Expr::all([
                self.has_amount(what, Operator::AtLeast, least, by_speed)?,
                self.has_amount(what, Operator::AtMost, most, by_speed)?,
            ]),
            ("every [] turns", [period]) => {
                let period = self.divisor(period)?;
                self.turn(span).apply(Operator::Modulo, period).equals(0)
            }
            (form @ (forms::AFTER_TURN | forms::BEFORE_TURN), [number]) => {
                let (number, turn) = (self.whole_number(number)?, self.turn(span));
                self.inputs.widen(&turn, number);
                turn.apply(Operator::AtLeast, number).unless_negated(form.starts_with("after"))
            }
            ("when number of [] is equal to []", [one, other]) => {
                self.compare(one, Operator::Equal, other)?
            }
            ("when number of [] is different than []", [one, other]) => {
                self.compare(one, Operator::NotEqual, other)?
            }
            ("when number of [] is more than []", [one, other]) => {
                self.compare(one, Operator::Greater, other)?
            }
            ("when number of [] is less than []", [one, other]) => {
                self.compare(one, Operator::Less, other)?
            }
            ("when number of [] is between [] and []", [count, least, most]) => Expr::all([
                self.compare(count, Operator::AtLeast, least)?,
                self.compare(count, Operator::AtMost, most)?,
            ]),
            _ => return None,
        })
    }

    fn compare(&mut self, left: &Text, operator: Operator, right: &Text) -> Option<Expr> {
        let (left, right) = (self.countable(left)?, self.countable(right)?);
        for (count, bound) in [(&left, &right), (&right, &left)] {
            if let Expr::Number(bound) = bound {
                self.inputs.widen(count, bound.to_f64() as i64);
            }
        }
        Some(left.apply(operator, right))
    }

    fn has_amount(
        &mut self,
        what: &Text,
        operator: Operator,
        bound: &Text,
        by_speed: bool,
    ) -> Option<Expr> {
        let bound = self.number(bound)?;
        let stat = if self.rules.resources.contains_key(what.as_str()) {
            None
        } else {
            Stat::titled(what)
        };
        let amount = match stat {
            Some(stat) => self.reserve(stat, what.span),
            None => self.known_stock(what),
        };
        let slowest = self.rules.speeds.values().map(|it| it.modifier.to_f64()).fold(1.0, f64::max);
        self.inputs.widen(&amount, (bound.to_f64() * if by_speed { slowest } else { 1.0 }) as i64);
        if !by_speed {
            return Some(amount.apply(operator, bound));
        }
        let factor = self.by_speed(|speed| match stat {
            Some(stat) if matches!(stat.key, "food" | "happiness") => Scalar::ONE,
            _ => cost_modifier(speed, stat),
        });
        Some(amount.apply(operator, Expr::from(bound).apply(Operator::Multiply, factor)))
    }

    fn by_speed(&self, figure: impl Fn(&Speed) -> Scalar) -> Expr {
        let choice = self.speed();
        let figures = self.rules.speeds.values().map(|speed| figure(speed)).enumerate();
        let cases = figures.map(|(place, figure)| choice.is_at(|it| it == place).choose(figure, 0));
        total(cases)
    }

    fn turn(&mut self, origin: Span) -> Expr {
        self.count_input(
            meaning(Scope::Game, "turn", "The number of the turn.", origin),
            Count::up_to(500),
        )
    }

    fn reserve(&mut self, stat: Stat, origin: Span) -> Expr {
        let count =
            if stat == HAPPINESS { Count { least: -50, ..Count::FEW } } else { Count::up_to(1000) };
        let description = format!("How much {} the civilization has.", stat.key);
        self.count_input(
            meaning(Scope::Player, format!("{} reserve", stat.key), description, origin),
            count,
        )
    }

    pub(super) fn stock(&mut self, resource: &str, origin: Span) -> Expr {
        self.usual_count(Counted::Stock.meaning(resource, origin), Count::FEW.most)
    }

    fn known_stock(&mut self, resource: &Text) -> Expr {
        match self.place_in(resource, &self.rules.resources) {
            Some(_) => self.stock(resource, resource.span),
            None => 0.into(),
        }
    }

    fn countable(&mut self, text: &Text) -> Option<Expr> {
        let count = self.simple_countable(text).or_else(|| self.formula(text));
        self.accept(count)
    }

    fn simple_countable(&mut self, text: &Text) -> Option<Expr> {
        let (rules, span, members) = (self.rules, text.span, &self.members);
        if let Ok(number) = text.parse::<i32>() {
            return Some(i64::from(number).into());
        }
        if let Some(stat) = Stat::titled(text) {
            return Some(self.reserve(stat, span));
        }
        let countable = Unique::parse(text.clone());
        let how_many = format!("The count of {:?}.", text.as_str());
        let here = match countable.parts() {
            ("turns", _) => return Some(self.turn(span)),
            ("Era number", _) => return Some(Expr::from("era").field("number")),
            ("year", _) => {
                let years = Count { least: -4000, most: 2100, default: -4000 };
                return Some(
                    self.count_input(meaning(Scope::Game, "year", "The year.", span), years),
                );
            }
            ("Cities" | "Remaining [] Civilizations", _) => {
                return Some(self.count_input(
                    meaning(Scope::Player, text.as_str(), how_many, span),
                    Count::ONE_OR_MORE,
                ));
            }
            ("Speed modifier for []", [stat]) => {
                let stat = self.accept(Stat::titled(stat))?;
                let percent = |speed: &Speed| {
                    Scalar::whole((cost_modifier(speed, Some(stat)).to_f64() * 100.0).round() as i64)
                };
                return Some(self.by_speed(percent));
            }
            ("Completed Policy branches", _) => {
                let last =
                    chosen(&members.policies, &rules.policies, |it| it.name.ends_with(COMPLETE));
                return Some(self.shared(text, how_many, span, count_of("policies", last)));
            }
            ("Adopted [] Policies", [by]) => {
                let policies = chosen(&members.policies, &rules.policies, |it| {
                    filter::matches_unsplit(by, |word| it.matches(word))
                });
                return Some(self.shared(text, how_many, span, count_of("policies", policies)));
            }
            ("Researched [] Technologies", [by]) => {
                let techs = chosen(&members.techs, &rules.techs, |it| {
                    filter::matches_unsplit(by, |word| it.matches(word))
                });
                return Some(self.shared(text, how_many, span, count_of("techs", techs)));
            }
            ("[] Buildings", [by]) => {
                let matches = |it: &Object<Building>| {
                    filter::matches(by, |word| it.matches(word, &rules.techs))
                };
                count_of("buildings", chosen(&members.buildings, &rules.buildings, matches))
            }
            ("[] Cities", [by]) => self.city_filter(by).choose(1, 0),
            (form @ ("Owned [] Tiles" | "[] Tiles"), [by]) => {
                let test =
                    self.tile_filter(by, Sight { has_civ: form == "[] Tiles", ..Sight::OWN });
                self.lower(&test, span).choose(1, 0)
            }
            (form, _) if ELSEWHERE.contains(&form) => {
                return Some(self.count_input(
                    meaning(Scope::Player, text.as_str(), how_many, span),
                    Count::FEW,
                ));
            }
            _ if rules.resources.contains_key(text.as_str()) => {
                return Some(self.stock(text, span));
            }
            _ => return None,
        };
        let description =
            format!("The count of {:?}, besides this tile and its city.", text.as_str());
        let others = self.count_input(
            meaning(Scope::Player, format!("other {}", text.as_str()), description, span),
            Count::FEW,
        );
        Some(total([self.shared(&format!("{} here", text.as_str()), how_many, span, here), others]))
    }

    /// The game rounds a formula to the nearest whole number.
    fn formula(&mut self, text: &Text) -> Option<Expr> {
        if text.len() > FORMULA_BYTES {
            self.report(
                Finding::over_limit(text.span, "this formula is too long", FORMULA_BYTES)
                    .survivable(),
            );
            return None;
        }
        let sum = Grammar::parse(Rule::formula, text).ok()?.next()?.into_inner().next()?;
        // A lone word has been looked up already.
        let is_whole_text =
            |part: Pair<Rule>| part.as_rule() == Rule::identifier && part.as_str() == text.as_str();
        if sum.clone().into_inner().flatten().any(is_whole_text) {
            return None;
        }
        let faults = self.faults;
        let Some(value) = self.term(sum, text) else {
            if self.faults > faults {
                return None;
            }
            // Roots and the like are not exact, so the user gives the result.
            let description = format!("The value of {:?}.", text.as_str());
            return Some(self.count_input(
                meaning(Scope::Player, text.as_str(), description, text.span),
                Count::FEW,
            ));
        };
        if !text.contains(['/', '.']) {
            return Some(value);
        }
        let half = Expr::from(1).apply(Operator::Divide, 2);
        Some(Expr::Call("round_down", vec![value.apply(Operator::Add, half)]))
    }

    fn term(&mut self, pair: Pair<Rule>, text: &Text) -> Option<Expr> {
        let (start, end, rule) = (pair.as_span().start(), pair.as_span().end(), pair.as_rule());
        let written = pair.as_str();
        let mut parts = pair.into_inner();
        match rule {
            Rule::constant => stats::float(written).map(Expr::from),
            Rule::identifier if matches!(written, "pi" | "π" | "e") => None,
            Rule::identifier => self.countable(&text.part(start..end)),
            Rule::parameter => self.countable(&text.part(start + 1..end - 1)),
            Rule::prefixed => {
                let (prefix, operand) = (parts.next()?.as_str(), self.term(parts.next()?, text)?);
                match prefix {
                    "-" => Some(Expr::from(0).apply(Operator::Subtract, operand)),
                    "abs" => Some(Expr::Call("abs", vec![operand])),
                    "floor" => Some(Expr::Call("round_down", vec![operand])),
                    "ceil" => Some(Expr::Call("round_up", vec![operand])),
                    _ => None,
                }
            }
            Rule::call => {
                let function = if parts.next()?.as_str() == "min" { "min" } else { "max" };
                let arguments: Vec<Expr> =
                    parts.map(|it| self.term(it, text)).collect::<Option<_>>()?;
                arguments.into_iter().reduce(|left, right| Expr::Call(function, vec![left, right]))
            }
            Rule::power => {
                let base = self.term(parts.next()?, text)?;
                let Some(exponent) = parts.next() else { return Some(base) };
                let times =
                    exponent.as_str().trim().parse().ok().filter(|it| (1..=POWER).contains(it))?;
                // A power of a power would be written out at too great a length.
                if written.matches('^').count() > 1 {
                    return None;
                }
                Some(
                    (1..times)
                        .fold(base.clone(), |all, _| all.apply(Operator::Multiply, base.clone())),
                )
            }
            _ => {
                let mut value = self.term(parts.next()?, text)?;
                while let (Some(sign), Some(right)) = (parts.next(), parts.next()) {
                    let operator = match sign.as_str() {
                        "+" => Operator::Add,
                        "-" => Operator::Subtract,
                        "*" => Operator::Multiply,
                        "/" => Operator::Divide,
                        _ => Operator::Modulo,
                    };
                    value = value.apply(operator, self.term(right, text)?);
                }
                Some(value)
            }
        }
    }
}

fn cost_modifier(speed: &Speed, stat: Option<Stat>) -> Scalar {
    let own = speed.cost_modifiers.iter().find(|it| Some(it.stat) == stat);
    own.map_or(speed.modifier, |it| it.number)
}

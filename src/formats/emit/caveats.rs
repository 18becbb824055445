//! The reasons why a line may not be built exactly.

use std::ops::RangeInclusive;

use super::Place;
use crate::diagnostic::{Code, Finding};
use crate::number::{Rounding, Scalar};
use crate::source::Span;

/// `what` the game can't express, `why` not, and what would work `instead`.
pub fn cannot_express(game: &str, line: Span, what: &str, why: &str, instead: &str) -> Finding {
    Finding::new(Code::CannotBuild, line, format!("{game} can't express {what}"))
        .note(why)
        .help(instead)
}

/// A line keeps only its first caveat, so a back end adds the most particular one first.
pub struct Caveats {
    game: &'static str,
    pub findings: Vec<Finding>,
    /// The stages that were written with less than their whole condition.
    pub loosened: Vec<Span>,
    /// The stages whose caveat says to write them otherwise, which is tried before it is shown.
    pub rewordings: Vec<(Span, Rewording)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rewording {
    Move(Place),
    /// With this let as one more condition.
    Require(&'static str),
}

/// What a whole number in a game's files counts.
pub struct Unit {
    /// As in "whole hundredths".
    name: String,
    /// How many of them make 1.
    per_one: i64,
    range: RangeInclusive<i64>,
    is_percent: bool,
}

impl Unit {
    pub fn new(name: impl Into<String>, per_one: i64) -> Self {
        let farthest = i64::from(i32::MAX);
        Unit { name: name.into(), per_one, range: -farthest..=farthest, is_percent: false }
    }

    pub fn ones() -> Self {
        Unit::new("whole numbers", 1)
    }

    pub fn percent_steps(step: i64) -> Self {
        Unit { is_percent: true, ..Unit::new(format!("steps of {step}%"), 100 / step) }
    }

    pub fn within(self, range: RangeInclusive<i64>) -> Self {
        Unit { range, ..self }
    }

    fn shown(&self, count: i64) -> String {
        let number = Scalar::whole(count).divided_by(Scalar::whole(self.per_one));
        if self.is_percent {
            format!("{}%", number.times(Scalar::whole(100)))
        } else {
            number.to_string()
        }
    }
}

impl Caveats {
    pub fn new(game: &'static str) -> Self {
        Caveats { game, findings: Vec::new(), loosened: Vec::new(), rewordings: Vec::new() }
    }

    pub fn add(&mut self, line: Span, what: &str, why: &str, instead: &str) {
        if self.at(line).is_none() {
            self.findings.push(cannot_express(self.game, line, what, why, instead));
        }
    }

    /// A line has at most one.
    pub fn at(&self, line: Span) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.span == line)
    }

    /// The caveat of a stage that is written without a part of its condition.
    pub fn add_loosened(&mut self, line: Span, what: &str, why: &str, instead: &str) {
        self.loosened.push(line);
        self.add(line, what, why, instead);
    }

    pub fn add_reworded(&mut self, line: Span, what: &str, why: &str, rewording: Rewording) {
        if self.at(line).is_none() {
            let instead = match &rewording {
                Rewording::Move(place) => format!("put it in `{place} {{ … }}`"),
                Rewording::Require(condition) => format!("add the condition `{condition}`"),
            };
            self.add(line, what, why, &instead);
            self.rewordings.push((line, rewording));
        }
    }

    /// The count of units that is nearest to a number, with a caveat if it is not exact.
    pub fn nearest(&mut self, number: Scalar, unit: &Unit, line: Span) -> i64 {
        let (exact, (least, most)) =
            (number.times(Scalar::whole(unit.per_one)), unit.range.clone().into_inner());
        let half = Scalar::ONE.divided_by(Scalar::whole(2));
        let rounded = exact.as_whole().or(exact.plus(half).rounded(Rounding::Down).as_whole());
        let count = rounded.unwrap_or(i64::MAX).clamp(least, most);
        let (name, nearest) = (&unit.name, unit.shown(count));
        if rounded != Some(count) {
            let why = format!("it holds only {} to {} here", unit.shown(least), unit.shown(most));
            self.add(line, "this figure", &why, &format!("write {nearest}, which is the nearest"));
        } else if exact.as_whole().is_none() {
            let instead = format!("write it in {name}; for the nearest, write {nearest}");
            self.add(line, "this fraction", &format!("it holds only {name} here"), &instead);
        }
        count
    }
}

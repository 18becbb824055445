//! Turns one unique into its stages: one for each good, in each place where it can count.

use super::conditionals::Conditions;
use super::{Writer, placed};
use crate::diagnostic::{Code, Finding};
use crate::formats::tree::{Expr, Operation, Stage, snake_case};
use crate::formats::unciv::files::stats::{self, Stat};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::tiles::Test;
use crate::number::{Operator, Scalar};
use crate::objects::Text;
use crate::source::Span;

/// A rule of the engine's source, and the label that marks a place in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(&'static str, &'static str);

impl Slot {
    pub const TERRAIN: Slot = Slot("yield", "terrain_uniques");
    pub const FEATURE: Slot = Slot("yield", "feature_uniques");
    pub const RIVER: Slot = Slot("yield", "river_uniques");
    pub const TILE_BONUS: Slot = Slot("yield", "civ_uniques");
    pub const TILE_PERCENT: Slot = Slot("terrain_percent", "civ_uniques");
    pub const MINIMUM: Slot = Slot("minimum_yield", "own_uniques");
    pub const IMPROVEMENT: Slot = Slot("improvement_yield", "own_uniques");
    pub const IMPROVEMENT_BONUS: Slot = Slot("improvement_yield", "civ_uniques");
    pub const IMPROVEMENT_PERCENT: Slot = Slot("improvement_percent", "civ_uniques");
    pub const IMPROVEMENT_NAMESAKE: Slot = Slot("improvement_share", "namesakes");
    pub const ROAD: Slot = Slot("road_yield", "own_uniques");
    pub const ROAD_RESOURCE: Slot = Slot("road_yield", "improved_resource");
    pub const ROAD_BONUS: Slot = Slot("road_yield", "civ_uniques");
    pub const ROAD_PERCENT: Slot = Slot("road_percent", "civ_uniques");
    pub const ROAD_NAMESAKE: Slot = Slot("road_share", "namesakes");

    pub const FREE_LAYERS: Slot = Slot("move_cost", "free_layers");
    pub const DEFENCE: Slot = Slot("defence_bonus", "own_uniques");
    pub const WORK_RATE: Slot = Slot("work_rate", "civ_uniques");
    pub const WORK_TIME: Slot = Slot("work_time", "civ_uniques");

    const ALL: [Slot; 19] = [
        Slot::FREE_LAYERS,
        Slot::DEFENCE,
        Slot::WORK_RATE,
        Slot::WORK_TIME,
        Slot::TERRAIN,
        Slot::FEATURE,
        Slot::RIVER,
        Slot::TILE_BONUS,
        Slot::TILE_PERCENT,
        Slot::MINIMUM,
        Slot::IMPROVEMENT,
        Slot::IMPROVEMENT_BONUS,
        Slot::IMPROVEMENT_PERCENT,
        Slot::IMPROVEMENT_NAMESAKE,
        Slot::ROAD,
        Slot::ROAD_RESOURCE,
        Slot::ROAD_BONUS,
        Slot::ROAD_PERCENT,
        Slot::ROAD_NAMESAKE,
    ];
}

/// What a unique adds to one good, or to all of them.
pub struct Payment {
    pub stat: Option<Stat>,
    pub number: Scalar,
}

/// All that is known of a unique before its conditionals are read.
pub struct Effect<'a> {
    pub unique: &'a Unique,
    /// The start of its label: its owner and its filter.
    pub subject: String,
    pub payments: Vec<Payment>,
    /// The tiles that have its owner, or all tiles.
    pub holder: Test<'a>,
    /// Each place where it can count, with the tiles on which it counts there.
    pub places: Vec<(Slot, Test<'a>)>,
    /// The text that those tests stand for.
    pub filter: Span,
    /// What is tested before the tile, and after it.
    pub first_tests: Vec<Expr>,
    pub last_tests: Vec<Expr>,
    pub factor: Option<Expr>,
    /// The writer's count of faults before this unique was looked at.
    pub earlier_faults: usize,
}

/// The words of a conditional that its label can do without.
const FILLERS: [&str; 11] = [
    "a",
    "the",
    "is",
    "tiles",
    "discovering",
    "adopting",
    "constructed",
    "neighboring",
    "civilizations",
    "number",
    "of",
];

/// It names the unique's owner, filter, good and conditionals, so no other edit changes it.
fn label(effect: &Effect, payment: &Payment) -> String {
    let mut words = vec![effect.subject.as_str()];
    words.extend(payment.stat.map(|stat| stat.key));
    if effect.unique.form.contains('%') {
        words.push("percent");
    }
    for qualifier in effect.unique.qualifiers() {
        let mut parameters = qualifier.parameters.iter();
        for (index, wording) in qualifier.form.split("[]").enumerate() {
            if index > 0 {
                words.extend(parameters.next().map(Text::as_str));
            }
            words.extend(
                wording.split(' ').filter(|word| !FILLERS.contains(&word.to_lowercase().as_str())),
            );
        }
    }
    snake_case(&words.join(" "))
}

impl<'a> Writer<'a> {
    /// An effect that counts everywhere, once, in no place yet.
    pub(super) fn effect(&self, unique: &'a Unique, subject: String) -> Effect<'a> {
        Effect {
            unique,
            subject,
            payments: Vec::new(),
            holder: Test::Known(true),
            places: Vec::new(),
            filter: unique.text.span,
            first_tests: Vec::new(),
            last_tests: Vec::new(),
            factor: None,
            earlier_faults: self.faults,
        }
    }

    pub(super) fn payments(&mut self, text: &Text) -> Vec<Payment> {
        let amounts = self.accept(stats::parse(text).ok()).unwrap_or_default();
        amounts.iter().map(|it| Payment { stat: Some(it.stat), number: it.number }).collect()
    }

    pub(super) fn write_effect(&mut self, effect: Effect<'a>) {
        let unique = effect.unique;
        let conditions = self.conditions(unique);
        let of_tile = || conditions.of_tile.iter().map(|(test, _)| test.clone());
        let may_count = |test: &Test<'a>| {
            self.map.may_pass(&Test::all(of_tile().chain([effect.holder.clone(), test.clone()])))
        };
        let live: Vec<Slot> = effect
            .places
            .iter()
            .filter(|(_, test)| may_count(test))
            .map(|(slot, _)| *slot)
            .collect();
        if live.is_empty() && self.faults == effect.earlier_faults {
            self.report(no_tile_suits(&effect, &conditions));
        }
        // A unique with several places may matter in only some of them.
        let is_linted = |slot: Slot| live[..] == [slot];
        // A minimum is the same however often it is repeated.
        let is_minimum = effect.places.iter().any(|(slot, _)| *slot == Slot::MINIMUM);
        // It is also stated in full, with the goods that the tile has enough of.
        let is_excused =
            self.faults > effect.earlier_faults || (is_minimum && effect.payments.len() > 1);
        let repeats = if is_minimum { &[] } else { &conditions.factors[..] };
        let factors = effect.factor.iter().chain(repeats);
        let times =
            factors.cloned().reduce(|product, factor| product.apply(Operator::Multiply, factor));
        for (slot, test) in effect.places.iter().filter(|(_, test)| !test.is_false()) {
            let (holder, tile) =
                (self.lower(&effect.holder, unique.text.span), self.lower(test, effect.filter));
            let tests = (effect.first_tests.iter().cloned())
                .chain([holder, placed(tile, effect.filter)])
                .chain(effect.last_tests.iter().cloned())
                .chain(conditions.tests.iter().cloned());
            let condition = Expr::all(tests);
            if condition.as_flag() == Some(false) {
                continue;
            }
            for payment in &effect.payments {
                let amount = match times.clone() {
                    None => payment.number.into(),
                    Some(times) if payment.number == Scalar::ONE => times,
                    Some(times) => Expr::from(payment.number).apply(Operator::Multiply, times),
                };
                let stage = Stage {
                    list: payment.stat.iter().map(|stat| stat.good()).collect(),
                    condition: condition.clone(),
                    is_linted: is_linted(*slot) && !is_excused,
                    ..Stage::new(
                        label(&effect, payment),
                        Operation::Add(amount),
                        Some(unique.text.span),
                    )
                };
                let owner = self.owners.get(&unique.text.span);
                self.add_stage(*slot, owner.into_iter().fold(stage, |stage, it| stage.of(it)));
            }
        }
    }

    pub(super) fn add_stage(&mut self, slot: Slot, stage: Stage) {
        self.stages.entry(slot).or_default().push(stage);
    }

    /// A stage for a unique that does not bear on yields, and so has no lints of its own.
    pub(super) fn add_unique(
        &mut self,
        slot: Slot,
        label: &str,
        unique: &Unique,
        operation: Operation,
        test: Expr,
    ) {
        let stage = Stage::new(snake_case(label), operation, Some(unique.text.span));
        let owner = self.owners.get(&unique.text.span);
        let stage = owner.into_iter().fold(stage, |stage, it| stage.of(it));
        if test.as_flag() != Some(false) {
            self.add_stage(slot, stage.when(test).unlinted());
        }
    }

    pub(super) fn fill_rules(&mut self) {
        for slot @ Slot(rule, label) in Slot::ALL {
            self.tree.rule(rule).fill(label, self.stages.remove(&slot).unwrap_or_default());
        }
    }
}

fn no_tile_suits(effect: &Effect, conditions: &Conditions) -> Finding {
    let mut places: Vec<Span> = conditions.of_tile.iter().map(|(_, span)| *span).collect();
    let first = places.pop().unwrap_or(effect.filter);
    if first != effect.filter && effect.filter != effect.unique.text.span {
        places.push(effect.filter);
    }
    let finding = Finding::new(Code::NeverRuns, first, "this unique never applies")
        .label("no legal tile meets this and all else that it asks")
        .help("check where its terrains, resources and improvements can occur together");
    places.into_iter().fold(finding, |finding, span| finding.also(span, "it asks this too"))
}

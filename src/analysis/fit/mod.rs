//! `fit`: which orders of some stages explain the observations.

mod arrange;

use indexmap::IndexMap;
use itertools::Itertools;

use self::arrange::{Arranger, source};
use crate::diagram::{Diagram, Layout, Prover, Store, slot_order};
use crate::interpreter::Machine;
use crate::limits;
use crate::model::{DefId, Program, Rule, Scalar, Situation};
use crate::source::{Sources, Span};

pub struct Fit {
    pub orders_tried: usize,
    /// Best first; among equals, the nearest to the rule's own order.
    pub candidates: Vec<Candidate>,
    /// How many of them explain as much as the first.
    pub tied: usize,
    /// Whether orders were merged by proof. If the diagrams were too large, each stands alone.
    pub is_proved: bool,
    /// The simplest situation in which the tied candidates disagree, with each one's value there.
    pub experiment: Option<(Situation, Vec<Scalar>)>,
    /// The first candidate's value for each observation.
    pub predictions: Vec<Scalar>,
    /// The declaration that makes the first candidate the rule. Empty if it already is.
    pub patch: String,
}

pub struct Candidate {
    pub stages: Vec<String>,
    pub explained: usize,
    /// The orders that are provably this same rule.
    pub orders: usize,
    order: Vec<usize>,
}

pub struct Problem<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub id: DefId,
    pub rule: &'a Rule,
    pub moving: &'a [Span],
    pub observations: &'a [(Situation, Scalar)],
}

fn swaps(order: &[usize]) -> usize {
    order.iter().array_combinations().filter(|[one, later]| one > later).count()
}

impl Problem<'_> {
    /// `progress` hears how many orders are done, and of how many.
    pub fn fit(&self, progress: &mut dyn FnMut(usize, usize)) -> Fit {
        let Problem { program, rule, observations, .. } = *self;
        let arranger = Arranger::new(rule, self.moving);
        let count = arranger.places.len();
        let total: usize = (1..=count).product();
        // With the `per` input on top, orders that differ only for other members share their work.
        let mut order = slot_order(program);
        order.sort_by_key(|slot| Some(program[*slot].input) != rule.per);
        let layout = Layout::free(program, &order);
        let mut prover =
            Prover::in_store(program, &layout, Store::new(layout.sizes(), limits::FIT_BUDGET));
        let legal = prover.legal();

        let mut classes: IndexMap<Diagram, (Vec<usize>, usize)> = IndexMap::new();
        for (done, order) in (0..count).permutations(count).enumerate() {
            let values = prover.rearranged(rule, &arranger.steps(&order));
            let values = prover.store().choose(legal, values, Diagram::NO);
            if prover.store().is_exhausted() {
                break;
            }
            let (nearest, orders) = classes.entry(values).or_insert_with(|| (order.clone(), 0));
            *orders += 1;
            if swaps(&order) < swaps(nearest) {
                *nearest = order;
            }
            progress(done, total);
        }
        let is_proved = !prover.store().is_exhausted();

        let mut machine = Machine::plain(program);
        let mut predict = |order: &[usize], situations: &mut dyn Iterator<Item = &Situation>| {
            let steps = arranger.steps(order);
            situations
                .map(|situation| machine.at(situation).rearranged(rule, &steps))
                .collect::<Vec<Scalar>>()
        };
        let candidate = |order: Vec<usize>, orders: usize, explained: usize| {
            let stages = order
                .iter()
                .filter_map(|index| Some(arranger.stage(*index)?.name.text.clone()))
                .collect();
            Candidate { stages, explained, orders, order }
        };
        let mut ranked: Vec<(Candidate, Diagram)> = if is_proved {
            let points: Vec<_> = observations
                .iter()
                .map(|(situation, seen)| (layout.point(situation), *seen))
                .collect();
            let store = &prover.domain.store;
            let explained = |values: Diagram| {
                points.iter().filter(|(point, seen)| store.at(values, point) == *seen).count()
            };
            classes
                .into_iter()
                .map(|(values, (order, orders))| {
                    (candidate(order, orders, explained(values)), values)
                })
                .collect()
        } else {
            let one_by_one = (0..count).permutations(count).enumerate().map(|(done, order)| {
                progress(done, total);
                let predicted =
                    predict(&order, &mut observations.iter().map(|(situation, _)| situation));
                let explained = predicted
                    .iter()
                    .zip(observations)
                    .filter(|(value, (_, seen))| *value == seen)
                    .count();
                (candidate(order, 1, explained), Diagram::NO)
            });
            one_by_one.collect()
        };
        ranked.sort_by_cached_key(|(candidate, _)| {
            (std::cmp::Reverse(candidate.explained), swaps(&candidate.order))
        });
        let tied = ranked
            .iter()
            .take_while(|(candidate, _)| candidate.explained == ranked[0].0.explained)
            .count();

        let disputed = ranked[1..tied].iter().fold(Diagram::NO, |disputed, (_, values)| {
            let differences = prover.store().differences(ranked[0].1, *values);
            prover.store().or(disputed, differences)
        });
        let experiment = prover.simplest(disputed).map(|situation| {
            let values = ranked[..tied]
                .iter()
                .flat_map(|(candidate, _)| {
                    predict(&candidate.order, &mut std::iter::once(&situation))
                })
                .collect();
            (situation, values)
        });
        let predictions =
            predict(&ranked[0].0.order, &mut observations.iter().map(|(situation, _)| situation));
        let patch = self.patch(&arranger, &ranked[0].0.order);
        Fit {
            orders_tried: total,
            candidates: ranked.into_iter().map(|(candidate, _)| candidate).collect(),
            tied,
            is_proved,
            experiment,
            predictions,
            patch,
        }
    }

    fn patch(&self, arranger: &Arranger, order: &[usize]) -> String {
        let Problem { program, sources, rule, .. } = *self;
        if swaps(order) == 0 {
            return String::new();
        }
        if arranger.keeps_groups(order) {
            let moved = order.iter().enumerate().filter(|(place, stage)| place != *stage);
            let edit = |(place, stage): (usize, &usize)| {
                Some(format!(
                    "replace {} {{ {} }}\n",
                    crate::syntax::spelled(&arranger.stage(place)?.name.text),
                    sources.text(arranger.stage(*stage)?.span)
                ))
            };
            return format!(
                "patch {} {{\n{}}}\n",
                crate::syntax::spelled(&program[self.id].name.text),
                moved.filter_map(edit).collect::<String>()
            );
        }
        let nevers: String = rule
            .nevers
            .iter()
            .map(|never| format!("{}\n", sources.text(program[*never].span)))
            .collect();
        format!(
            "replace {} {{\n{nevers}{}}}\n",
            sources.text(rule.head),
            source(program, sources, &arranger.steps(order), true)
        )
    }
}

//! `fit`: which orders of some stages explain the observations.

mod arrange;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::arrange::{Arranger, source};
use crate::diagram::{Diagram, Layout, Proofs, Prover, slot_order};
use crate::interpreter::Machine;
use crate::limits;
use crate::model::{DefId, Program, Rule, Scalar, Situation, Step};
use crate::sorting::Sort;
use crate::source::{Sources, Span};

pub struct Fit {
    pub orders_tried: usize,
    /// Best first; among equals, the nearest to the rule's own order.
    pub candidates: Vec<Candidate>,
    /// How many of them explain as much as the first.
    pub tied: usize,
    /// The last candidates, which the budget left as single orders, twins or not.
    pub uncompared: usize,
    pub experiment: Option<Experiment>,
    /// The observations that the first candidate gets wrong, in their order.
    pub misses: Vec<Miss>,
    /// The declaration that makes the first candidate the rule. Empty if it already is.
    pub patch: String,
    /// The moving stages, in the rule's own order.
    names: Vec<String>,
}

impl Fit {
    pub fn stages(&self, candidate: &Candidate) -> Vec<&str> {
        candidate.order.iter().map(|index| self.names[*index].as_str()).collect()
    }

    /// Whether the tied candidates are proved to be different rules.
    pub fn is_proved(&self) -> bool {
        self.tied == 1 || self.tied + self.uncompared <= self.candidates.len()
    }
}

/// The simplest situation in which the tied candidates disagree.
pub struct Experiment {
    pub situation: Situation,
    /// Each tied candidate, with its value there.
    pub outcomes: Vec<(Candidate, Scalar)>,
}

pub struct Miss {
    /// Its place among the observations.
    pub observation: usize,
    pub predicted: Scalar,
}

#[derive(Clone)]
pub struct Candidate {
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
    /// `progress` hears how much of the work is done, and of how much.
    pub fn fit(&self, progress: &mut dyn FnMut(usize, usize)) -> Fit {
        let Problem { program, rule, .. } = *self;
        let arranger = Arranger::new(rule, self.moving);
        let count = arranger.places.len();
        let total: usize = (1..=count).product();
        let orders = (0..count).permutations(count).enumerate().map(|(done, order)| {
            progress(done, 2 * total);
            order
        });
        let mut scored = self.scored(&arranger, orders);
        scored.order_by_key(|one| (std::cmp::Reverse(one.explained), swaps(&one.order)));
        let best = scored[0].explained;

        // With the `per` input on top, orders that differ only for other members share their work.
        let mut slots = slot_order(program);
        slots.order_by_key(|slot| Some(program[*slot].input) != rule.per);
        let layout = Layout::free(program, &slots);
        let (mut proofs, mut budget) = (Proofs::new(program, &layout), limits::FIT_BUDGET);

        // The best orders are compared first, so that running out of room costs only the worst.
        let mut classes: IndexMap<Diagram, Candidate> = IndexMap::new();
        let (mut disputed, mut legal) = (Diagram::NO, None);
        let mut scored = scored.into_iter().peekable();
        while let Some(next) = scored.peek() {
            let compared = proofs.prove_with_budget(budget, |provers| {
                let prover = provers.prover();
                let legal = *legal.get_or_insert_with(|| prover.legal());
                let values = prover.rearranged(rule, &arranger.steps(&next.order));
                let values = prover.store().choose(legal, values, Diagram::NO);
                let differences = match classes.keys().next() {
                    Some(first) if next.explained == best => {
                        prover.store().differences(*first, values)
                    }
                    _ => Diagram::NO,
                };
                (values, prover.store().or(disputed, differences))
            });
            let Ok((values, wider)) = compared else { break };
            let Some(candidate) = scored.next() else { break };
            budget -= proofs.spent();
            classes.entry(values).and_modify(|twin| twin.orders += 1).or_insert(candidate);
            disputed = wider;
            progress(2 * total - scored.len(), 2 * total);
        }
        let uncompared = scored.len();
        let candidates: Vec<Candidate> = classes.into_values().chain(scored).collect();
        let tied = candidates.iter().take_while(|candidate| candidate.explained == best).count();

        let mut machine = Machine::plain(program);
        let simplest = proofs.store().nearest(disputed, &layout.defaults(program));
        let experiment = simplest.map(|point| {
            let situation = layout.situation(&point);
            let outcome = |candidate: &Candidate| {
                let steps = arranger.steps(&candidate.order);
                (candidate.clone(), machine.at(&situation).rearranged(rule, &steps))
            };
            Experiment { outcomes: candidates[..tied].iter().map(outcome).collect(), situation }
        });
        Fit {
            misses: self.misses(&arranger.steps(&candidates[0].order)),
            patch: self.patch(&arranger, &candidates[0].order),
            names: (0..count)
                .filter_map(|index| Some(arranger.stage(index)?.name.text.clone()))
                .collect(),
            orders_tried: total,
            candidates,
            tied,
            uncompared,
            experiment,
        }
    }

    fn misses(&self, steps: &[Step]) -> Vec<Miss> {
        let mut machine = Machine::plain(self.program);
        let mut misses = Vec::new();
        for (observation, (situation, observed)) in self.observations.iter().enumerate() {
            let predicted = machine.at(situation).rearranged(self.rule, steps);
            if predicted != *observed {
                misses.push(Miss { observation, predicted });
            }
        }
        misses
    }

    /// Counts the observations that each order explains, all of them in one run of the rule.
    fn scored(
        &self,
        arranger: &Arranger,
        orders: impl Iterator<Item = Vec<usize>>,
    ) -> Vec<Candidate> {
        let Problem { program, rule, observations, .. } = *self;
        let member =
            |situation: &Situation| rule.per.map(|per| situation.0[program[per].slot().index()]);
        let by_member = observations.iter().into_group_map_by(|(situation, _)| member(situation));
        let situations: Vec<Vec<&Situation>> = by_member
            .values()
            .map(|seen| seen.iter().map(|(situation, _)| situation).collect())
            .collect();
        let layout = Layout::free(program, &[]);
        let fresh = || (Prover::over_listed(program, &layout, &situations), FxHashMap::default());
        let (mut prover, mut scores) = fresh();
        let candidate = |order: Vec<usize>| {
            if prover.work_done() > limits::DIAGRAM_BUDGET {
                (prover, scores) = fresh();
            }
            let values = prover.rearranged(rule, &arranger.steps(&order));
            let store = &prover.domain.store;
            let explained = *scores.entry(values).or_insert_with(|| {
                let matches = |(group, seen): (u32, &Vec<&(Situation, Scalar)>)| {
                    (0..)
                        .zip(seen)
                        .filter(|(index, (_, value))| store.at(values, &[group, *index]) == *value)
                        .count()
                };
                (0..).zip(by_member.values()).map(matches).sum()
            });
            Candidate { explained, orders: 1, order }
        };
        orders.map(candidate).collect()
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
            source(program, sources, &arranger.steps(order), true, &mut Vec::new())
        )
    }
}

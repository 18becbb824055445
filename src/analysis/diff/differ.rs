//! Compares what is legal, and then each pair of results.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::edits::Regions;
use super::groups::Summariser;
use super::space::Space;
use super::tally::{Question, Tally};
use super::{Example, Legality, NEW, OLD, RuleComparison, Summary};
use crate::analysis::extent::Extents;
use crate::analysis::guards::Guards;
use crate::analysis::samples::samples;
use crate::diagram::{Diagram, Proofs, Provers, TooLarge};
use crate::limits;
use crate::model::DefId;

/// Situations that are tried for a difference, where a proof is too large.
const TRIES: usize = 2000;

pub struct Differ<'a> {
    pub space: &'a Space<'a>,
    guards: &'a [Guards; 2],
    extents: [Extents<'a>; 2],
    pub proofs: Proofs<'a>,
    pub legal: [Diagram; 2],
    /// Legal on both sides.
    shared: Diagram,
}

/// The situations in which a pair of results is compared.
pub struct Ground {
    pub pair: [DefId; 2],
    pub counted: Vec<bool>,
    /// Those that are legal on both sides, over the counted levels.
    pub legal: Diagram,
    /// Where each side has a value, if nothing but its own plain `never`s can keep it from one.
    admitted: Option<[Diagram; 2]>,
    /// The part of `legal` that both admit, as far as that is known.
    pub allowed: Diagram,
}

impl Ground {
    /// Whether both sides have a value wherever their plain `never`s allow.
    pub fn is_total(&self) -> bool {
        self.admitted.is_some()
    }

    pub fn question<'a>(&'a self, space: &'a Space) -> Question<'a> {
        Question {
            space,
            pair: self.pair,
            counted: &self.counted,
            universe: self.admitted.map(|_| self.allowed),
        }
    }
}

impl<'a> Differ<'a> {
    pub fn new(space: &'a Space<'a>, guards: &'a [Guards; 2]) -> Result<Self, TooLarge> {
        let mut proofs =
            Proofs::over(&[OLD, NEW].map(|side| (space.sides[side].program, &space.layouts[side])));
        let (legal, shared) = proofs.keep(|provers| {
            let legal = [OLD, NEW].map(|side| provers.side(side).legal());
            (legal, provers.store().and(legal[OLD], legal[NEW]))
        })?;
        Ok(Differ {
            space,
            guards,
            extents: space.programs().map(Extents::new),
            proofs,
            legal,
            shared,
        })
    }

    /// What became legal or illegal, and how many situations the results are compared in.
    pub fn legality(
        &mut self,
        pairs: &[[DefId; 2]],
        with_groups: bool,
    ) -> Result<(Legality, BigUint), TooLarge> {
        let space = self.space;
        let in_nevers =
            space.programs().map(|program| program.inputs_read(&program.global_never_conditions()));
        let (counted, read) = (space.levels_of(&in_nevers), space.levels_read(pairs));
        self.proofs.prove(|provers| {
            // That a new input rules itself out somewhere takes nothing from the old situations.
            let (store, lone) = (provers.store(), space.without_lone_inputs());
            let pinned = store.region(&lone);
            let kept: Vec<bool> = (0..counted.len())
                .map(|level| counted[level] && !lone.contains_key(&level))
                .collect();
            let legal = self.legal.map(|legal| {
                let legal = store.and(pinned, legal);
                store.project(legal, &kept)
            });
            let shared = store.project(self.shared, &read);
            let situations = store.count(shared, &read);
            let mut summariser =
                Summariser { store, space, universe: Diagram::YES, counted: &kept, per: None };
            (summariser.moved(legal, with_groups), situations)
        })
    }

    /// Whether both sides have a value wherever their plain `never`s allow, and the same numbers
    /// mean the same members.
    fn is_total(&self, pair: [DefId; 2]) -> bool {
        let programs = self.space.programs();
        let is_total = |side: usize| {
            let (program, id) = (programs[side], pair[side]);
            let mut nevers = program[id].rule().into_iter().flat_map(|rule| &rule.nevers);
            self.extents[side].is_total(id)
                && nevers.all(|never| self.guards[side].is_plain(program[*never].condition))
        };
        is_total(OLD)
            && is_total(NEW)
            && self.space.has_same_members(programs[OLD][pair[OLD]].ty, programs[NEW][pair[NEW]].ty)
    }

    /// Whether neither side can divide by zero or overflow.
    pub fn is_safe(&self, pair: [DefId; 2]) -> bool {
        [OLD, NEW].into_iter().all(|side| self.extents[side].is_safe(pair[side]))
    }

    pub fn ground(&mut self, pair: [DefId; 2]) -> Result<Ground, TooLarge> {
        let (space, is_total) = (self.space, self.is_total(pair));
        let mut counted = space.levels_read(&[pair]);
        if !is_total {
            // A `with` is refused by any `never`, so a value can depend on inputs that it does not read.
            let question = Question { space, pair, counted: &[], universe: None };
            let support = self.proofs.try_within(4 * limits::PART_BUDGET, &[], |provers, _| {
                question.values(provers).map(|values| provers.store().support(values)).concat()
            });
            let support = support.unwrap_or_else(|TooLarge| {
                self.legal.map(|legal| self.proofs.store().support(legal)).concat()
            });
            support.into_iter().for_each(|level| counted[level] = true);
        }
        self.proofs.keep(|provers| {
            let legal = provers.store().project(self.shared, &counted);
            let admitted = is_total.then(|| {
                [OLD, NEW].map(|side| match space.sides[side].program[pair[side]].rule() {
                    Some(rule) => self.guards[side].may_allow(provers.side(side), rule),
                    None => Diagram::YES,
                })
            });
            let allowed = admitted
                .into_iter()
                .flatten()
                .fold(legal, |all, one| provers.store().and(all, one));
            Ground { pair, counted, legal, admitted, allowed }
        })
    }

    /// A set outside which the pair is sure to be the same.
    pub fn suspects(&mut self, ground: &Ground, regions: Option<&Regions>) -> Diagram {
        let Some(regions) = regions.filter(|_| ground.admitted.is_some()) else {
            return Diagram::YES;
        };
        let union =
            |provers: &mut Provers| provers.store().any(regions.values().copied().collect());
        self.proofs.keep(union).unwrap_or(Diagram::YES)
    }

    pub fn tally(
        &mut self,
        ground: &Ground,
        within: &[Diagram],
        budget: usize,
    ) -> Result<Tally, TooLarge> {
        let (question, mut tally) = (ground.question(self.space), Tally::default());
        let examine = |provers: &mut Provers, part| question.tally(provers, part, false);
        self.proofs.in_parts_with_budget(
            budget,
            &[within, &[ground.allowed]].concat(),
            examine,
            |part| {
                tally.add(part);
                ControlFlow::Continue(())
            },
        )?;
        Ok(tally)
    }

    /// A situation in which the values differ, found by trial and made as simple as it can be.
    pub fn witness(
        &self,
        ground: &Ground,
        within: Diagram,
        tries: Option<usize>,
    ) -> Option<Example> {
        let (space, store, sets) = (self.space, self.proofs.store(), [ground.allowed, within]);
        let differs = |point: &[u32]| {
            let example = space.example(ground.pair, point);
            !example.old.is_fault()
                && !example.new.is_fault()
                && !space.is_same_value(ground.pair, &example)
        };
        let mut points = samples(store, space.sides[NEW].program, &space.layouts[NEW], sets)
            .take(tries.unwrap_or(TRIES));
        let mut point = points.find(|point| differs(point))?;
        for (level, default) in space.defaults.iter().enumerate().rev() {
            let (was, Some(default)) = (point[level], *default) else { continue };
            point[level] = default;
            let is_inside =
                || sets.iter().all(|set| store.at(*set, &point) == crate::model::Scalar::ONE);
            if was != default && !(is_inside() && differs(&point)) {
                point[level] = was;
            }
        }
        Some(space.example(ground.pair, &point))
    }

    /// Whether the pair is proved to have the same values, and to lack them in the same situations.
    pub fn is_same(&mut self, ground: &Ground, suspects: Diagram) -> bool {
        let question = ground.question(self.space);
        let is_admitted_alike = ground.admitted.is_none_or(|[old, new]| old == new);
        let differs = |provers: &mut Provers, part| {
            let tally = question.tally(provers, part, false);
            tally.simplest.is_some() || !tally.legality.is_same()
        };
        is_admitted_alike
            && self.witness(ground, suspects, Some(30)).is_none()
            && self.proofs.in_any_part(&[ground.allowed, suspects], differs) == Ok(false)
    }

    /// For a pair that is known to differ, and need not be counted. `None` unless the two always have a value.
    pub fn uncounted(
        &mut self,
        ground: &Ground,
        simplest: &Example,
    ) -> Option<Result<RuleComparison, TooLarge>> {
        let (admitted, question) = (ground.admitted?, ground.question(self.space));
        let legality = self
            .proofs
            .prove(|provers| question.summariser(provers, ground.legal).moved(admitted, true));
        Some(legality.map(|legality| RuleComparison {
            changed: Summary::uncounted(),
            simplest: Some(simplest.clone()),
            legality,
            ..RuleComparison::same(ground.pair)
        }))
    }

    /// Counting gets one `share` of its usual budget.
    pub fn rule(
        &mut self,
        ground: &Ground,
        suspects: Diagram,
        with_groups: bool,
        share: usize,
    ) -> Result<RuleComparison, TooLarge> {
        let (question, sets) = (ground.question(self.space), [ground.allowed, suspects]);
        let mut whole = Err(TooLarge);
        if with_groups || ground.admitted.is_none() {
            let examine = |provers: &mut Provers, part| question.tally(provers, part, true);
            whole = self.proofs.try_within(limits::DIAGRAM_BUDGET / 2 / share, &sets, examine);
        }
        // Once they are known to differ, the count is worth less work.
        let witness = if whole.is_ok() { None } else { self.witness(ground, suspects, Some(200)) };
        let budget =
            if witness.is_some() { limits::PROOF_BUDGET / 4 / share } else { self.proofs.budget() };
        let mut tally = match whole.or_else(|TooLarge| self.tally(ground, &[suspects], budget)) {
            Ok(tally) => tally,
            Err(TooLarge) => {
                let Some(simplest) = witness.or_else(|| self.witness(ground, suspects, None))
                else {
                    return self.proofs.note_outcome(Err(TooLarge));
                };
                Tally {
                    changed: Summary::uncounted(),
                    simplest: Some(simplest),
                    ..Tally::default()
                }
            }
        };
        let mut situations = tally.changed.count.is_some().then_some(tally.valued);
        if let Some(admitted) = ground.admitted {
            situations = Some(self.proofs.store().count(ground.allowed, &ground.counted));
            tally.legality = self.proofs.prove(|provers| {
                question.summariser(provers, ground.legal).moved(admitted, true)
            })?;
        }
        let [least, greatest] = tally.extremes.map_or([None, None], |extremes| extremes.map(Some));
        Ok(RuleComparison {
            pair: ground.pair,
            situations,
            changed: tally.changed,
            simplest: tally.simplest,
            largest_gain: greatest.filter(|one| one.change().signum() > 0),
            largest_loss: least.filter(|one| one.change().signum() < 0),
            legality: tally.legality,
            faults: tally.faults,
        })
    }
}

//! What each edit does: on an ordinary tile, and once other bonuses compound it.

use indexmap::{IndexMap, IndexSet};

use super::differ::{Differ, Ground};
use super::edits::{Edit, Regions, StageEdit, What};
use super::needs::{premature, prerequisites, with_prerequisites};
use super::{Detail, Example, NEW, Restriction};
use crate::diagram::{Diagram, Lines, Region, Scope, TooLarge};
use crate::interpreter::{Machine, Plain};
use crate::limits;
use crate::load::Loaded;
use crate::model::{DefId, Scalar};
use crate::sorting::Sort;

/// The work that one edit's example and range are worth. After a few failures, the rest get one quick try each.
const BUDGET: usize = limits::PROOF_BUDGET / 20;
const FAILURES: usize = 4;
/// The work that all the examples in notes on a game's files are worth, beyond one quick try each.
const EXAMPLES_BUDGET: usize = limits::DIAGRAM_BUDGET / 2;
/// How often an example is sought again, after one with a tech that lacks its prerequisites.
const ROUNDS: usize = 4;

pub struct Cause {
    pub edit: Edit,
    /// Empty if it changes nothing where no other edit applies.
    pub effects: Vec<Effect>,
    /// False if it applies in no situation that both sides have, such as one with a new member.
    pub is_measured: bool,
}

pub struct Effect {
    pub pair: [DefId; 2],
    /// Where the edit applies, if a few words can say that.
    pub conditions: Vec<Restriction>,
    /// The simplest situation in which it changes the value. It is ordinary if any is.
    pub example: Example,
    pub is_ordinary: bool,
    /// The least and greatest change, if that was asked for and not too large to work out.
    pub range: Option<Range>,
    /// Whether other edits apply wherever this one does, and so have a part in its figures.
    pub is_shared: bool,
}

type Range = (Scalar, Scalar);

pub struct Causes<'a> {
    new: &'a Loaded,
    detail: Detail,
    machine: Machine<'a, Plain>,
    effects: IndexMap<usize, Vec<Effect>>,
    failures: usize,
    spent: usize,
    /// How many more edits get a range.
    ranges: usize,
    /// The ordinary situations under each list of lines, made on first use.
    ordinary: IndexMap<Vec<crate::source::Span>, Diagram>,
}

/// Where an edit can matter.
#[derive(Clone)]
struct Reach {
    region: Diagram,
    /// The levels that only one side has, and that must leave their defaults there.
    needs: Vec<usize>,
}

/// One pair of results, with the edits that may change it.
struct Subject<'s> {
    ground: &'s Ground,
    lines: Lines<'s>,
    live: IndexMap<usize, Reach>,
}

impl Reach {
    fn of(differ: &Differ, region: Diagram) -> Self {
        let space = differ.space;
        let is_needed = |(level, admitted): &(usize, Vec<bool>)| {
            space.is_lone(*level) && space.defaults[*level].is_some_and(|it| !admitted[it as usize])
        };
        let bounds = differ.proofs.store().bounds(region).into_iter();
        Reach { region, needs: bounds.filter(is_needed).map(|(level, _)| level).collect() }
    }
}

impl<'a> Causes<'a> {
    pub fn new(new: &'a Loaded, detail: Detail) -> Self {
        let ranges = match detail {
            Detail::Examples => 0,
            Detail::Ranges => limits::RANGED_EDITS / 10,
            Detail::Counts | Detail::Groups => limits::RANGED_EDITS,
        };
        let (effects, ordinary) = Default::default();
        Causes {
            new,
            detail,
            machine: Machine::plain(&new.program),
            effects,
            failures: 0,
            spent: 0,
            ranges,
            ordinary,
        }
    }

    /// Each edit is measured where no other applies, if there is such a place. Gives the simplest example.
    pub fn add(
        &mut self,
        differ: &mut Differ,
        ground: &Ground,
        regions: &Regions,
    ) -> Option<Example> {
        let live = regions.iter().filter(|(_, region)| occurs(differ, ground, **region));
        let live = live.map(|(edit, region)| (*edit, Reach::of(differ, *region))).collect();
        let mut subject = Subject { ground, lines: self.new.unusual(Some(ground.pair[NEW])), live };
        let mut waiting: IndexSet<usize> = subject.live.keys().copied().collect();
        let mut simplest: Option<Example> = None;
        // An edit that proves harmless is out of the others' way in the second round.
        for is_last in [false, true] {
            for edit in std::mem::take(&mut waiting) {
                let quick = self.first_guess(differ, &subject, edit);
                if quick.is_none()
                    && self.detail == Detail::Examples
                    && self.spent > EXAMPLES_BUDGET
                {
                    continue;
                }
                let is_enough = quick.is_some() && self.ranges == 0;
                let alone = if is_enough { None } else { own_part(differ, &subject, edit) };
                self.spent += if is_enough { 0 } else { differ.proofs.spent() };
                if quick.is_none() && alone.is_none() && !is_last {
                    waiting.insert(edit);
                    continue;
                }
                let effect = self.effect(differ, &subject, edit, alone, quick);
                match &effect {
                    Some(Effect { example, .. })
                        if simplest.as_ref().is_none_or(|it| example.distance < it.distance) =>
                    {
                        simplest = Some(example.clone());
                    }
                    Some(_) => {}
                    None => _ = subject.live.shift_remove(&edit),
                }
                self.effects.entry(edit).or_default().extend(effect);
            }
        }
        simplest
    }

    fn ordinary(&mut self, differ: &mut Differ, lines: &Lines) -> Diagram {
        let key = lines.0.iter().map(|line| line.span).collect();
        *self.ordinary.entry(key).or_insert_with(|| {
            let legal = differ.legal[NEW];
            let set = differ.proofs.keep(|provers| lines.within(provers.side(NEW), legal));
            set.unwrap_or(Diagram::YES)
        })
    }

    /// Most edits show in the simplest ordinary situation that they apply to, with no other edit there.
    fn first_guess(
        &mut self,
        differ: &mut Differ,
        subject: &Subject,
        edit: usize,
    ) -> Option<Example> {
        let (space, ground, region) = (differ.space, subject.ground, subject.live[&edit].region);
        let (program, layout) = (space.sides[NEW].program, &space.layouts[NEW]);
        let nearest = |differ: &Differ, ordinary| {
            let sets = [region, ground.allowed, ordinary];
            differ.proofs.store().nearest_in(&Scope { sets, target: &space.defaults, kept: &[] })
        };
        let mut point = nearest(differ, Diagram::YES)?;
        if !subject.lines.allow(&mut self.machine, &layout.situation(&point)) {
            let ordinary = self.ordinary(differ, &subject.lines);
            point = nearest(differ, ordinary)?;
        }
        let distance = space.distance(&point);
        for slot in premature(program, &layout.situation(&point))
            .into_iter()
            .flat_map(|it| prerequisites(program, it))
        {
            let level = layout.level_of(slot)?;
            point[level] = layout.levels[level].values.index_of(1)?;
        }
        let holds = |set: Diagram| differ.proofs.store().at(set, &point) == Scalar::ONE;
        let is_alone =
            subject.live.iter().all(|(other, reach)| holds(reach.region) == (*other == edit));
        let example = Example { distance, ..space.example(ground.pair, &point) };
        let differs = !example.old.is_fault()
            && !example.new.is_fault()
            && !space.is_same_value(ground.pair, &example);
        let is_ordinary =
            holds(ground.allowed) && subject.lines.allow(&mut self.machine, &example.situation);
        (is_alone && differs && is_ordinary).then_some(example)
    }

    /// The simplest example in some sets, and the range of the change there.
    fn measure(
        &mut self,
        differ: &mut Differ,
        ground: &Ground,
        within: Diagram,
    ) -> Option<(Example, Option<Range>)> {
        let budget = match self.detail {
            _ if self.failures >= FAILURES => limits::PART_BUDGET,
            Detail::Examples | Detail::Ranges => 2 * limits::PART_BUDGET,
            Detail::Counts | Detail::Groups => BUDGET,
        };
        Some(match differ.tally(ground, &[within], budget) {
            Ok(tally) => (
                tally.simplest?,
                tally.extremes.map(|[least, greatest]| (least.change(), greatest.change())),
            ),
            Err(TooLarge) => {
                self.failures += 1;
                (differ.witness(ground, within, None)?, None)
            }
        })
    }

    /// The same, where each tech has its prerequisites.
    fn measure_in_order(
        &mut self,
        differ: &mut Differ,
        ground: &Ground,
        mut within: Diagram,
    ) -> Option<(Example, Option<Range>)> {
        let space = differ.space;
        let mut found = self.measure(differ, ground, within)?;
        for _ in 0..ROUNDS {
            let early = premature(space.sides[NEW].program, &found.0.situation);
            if early.is_empty() {
                break;
            }
            let Ok(real) =
                differ.proofs.keep(|provers| with_prerequisites(provers, space, within, &early))
            else {
                break;
            };
            within = real;
            found = self.measure(differ, ground, within)?;
        }
        Some(found)
    }

    fn effect(
        &mut self,
        differ: &mut Differ,
        subject: &Subject,
        edit: usize,
        alone: Option<Diagram>,
        quick: Option<Example>,
    ) -> Option<Effect> {
        let (ground, region) = (subject.ground, subject.live[&edit].region);
        let (is_shared, within) = (alone.is_none() && quick.is_none(), alone.unwrap_or(region));
        let is_quick = quick.is_some();
        let (mut found, mut is_ordinary) = (quick.map(|example| (example, None)), true);
        if found.is_none() || (self.ranges > 0 && alone.is_some() && self.failures < 2 * FAILURES) {
            self.ranges = self.ranges.saturating_sub(1);
            let ordinary = self.ordinary(differ, &subject.lines);
            let usual = differ
                .proofs
                .keep(|provers| provers.store().and(within, ordinary))
                .unwrap_or(within);
            self.spent += differ.proofs.spent();
            found = match found {
                Some((example, _)) => {
                    Some((example, self.measure(differ, ground, usual).and_then(|it| it.1)))
                }
                None => self.measure_in_order(differ, ground, usual),
            };
            if found.is_none() && !subject.lines.0.is_empty() {
                (found, is_ordinary) = (self.measure_in_order(differ, ground, within), false);
            }
        }
        self.spent += if is_quick { 0 } else { differ.proofs.spent() };
        let (example, range) = found?;
        let conditions = if self.detail >= Detail::Counts {
            conditions(differ, ground, region)
        } else {
            Vec::new()
        };
        Some(Effect { pair: ground.pair, conditions, example, is_ordinary, range, is_shared })
    }

    /// In the order of the results that they change first, and then nearest to ordinary play first.
    pub fn finish(self, edits: &IndexSet<Edit>, pairs: &[[DefId; 2]]) -> Vec<Cause> {
        let is_left_out = |(place, edit): &(usize, &Edit)| {
            matches!(edit.what, What::Stage(_, StageEdit::Added))
                && !self.effects.contains_key(place)
                && !self.new.stack.is_imported(edit.span)
        };
        let unmeasured =
            Vec::from_iter(edits.iter().enumerate().filter(is_left_out).map(|(_, edit)| Cause {
                edit: edit.clone(),
                effects: Vec::new(),
                is_measured: false,
            }));
        let cause = |(edit, effects): (usize, Vec<Effect>)| Cause {
            edit: edits[edit].clone(),
            effects,
            is_measured: true,
        };
        let mut causes: Vec<Cause> = self.effects.into_iter().map(cause).collect();
        causes.order_by_key(|cause| {
            let first = cause.effects.first();
            first.map(|effect| {
                (pairs.iter().position(|pair| *pair == effect.pair), effect.example.distance)
            })
        });
        causes.extend(unmeasured);
        causes
    }
}

fn occurs(differ: &Differ, ground: &Ground, set: Diagram) -> bool {
    let origin = vec![0; differ.space.defaults.len()];
    differ.proofs.store().find([set, ground.allowed], &origin).is_some()
}

/// The part of an edit's region that no other's covers. One that needs something new of its own, such
/// as another building, is kept out by leaving that at its default, which takes no work.
fn own_part(differ: &mut Differ, subject: &Subject, edit: usize) -> Option<Diagram> {
    let (space, region) = (differ.space, subject.live[&edit].region);
    let own = differ.proofs.store().support(region);
    let (mut unset, mut rivals) = (Region::new(), Vec::new());
    for (_, other) in subject.live.iter().filter(|(other, _)| **other != edit) {
        match other.needs.iter().find(|level| !own.contains(level)) {
            Some(&level) => {
                _ = unset.insert(level, differ.proofs.store().only(level, space.defaults[level]?))
            }
            None => rivals.push(other.region),
        }
    }
    let part = differ.proofs.keep(|provers| {
        let store = provers.store();
        let overlaps = rivals.iter().map(|rival| store.and(region, *rival)).collect();
        let (covered, unset) = (store.any(overlaps), store.region(&unset));
        let part = store.without(region, covered);
        store.and(part, unset)
    });
    part.ok().filter(|part| occurs(differ, subject.ground, *part))
}

/// Empty unless they say exactly where the edit applies.
fn conditions(differ: &mut Differ, ground: &Ground, region: Diagram) -> Vec<Restriction> {
    let (space, bounds) = (differ.space, differ.proofs.store().bounds(region));
    let is_exact = differ.proofs.try_within(limits::PART_BUDGET, &[], |provers, _| {
        provers.store().region(&bounds) == region
    });
    let bounds = bounds.iter().filter(|_| is_exact == Ok(true));
    let mut conditions: Vec<Restriction> =
        bounds.map(|(level, admitted)| space.restriction(*level, admitted, None)).collect();
    let new = space.sides[NEW].program;
    let per = new[ground.pair[NEW]].per();
    conditions.order_by_key(|one| (one.side == NEW && Some(new[one.slot].input) == per, one.slot));
    conditions
}

//! `verify`: what the observations that differ from a ruleset have in common.
//!
//! Each observation is described by simple facts: its inputs, the rule's lets, and its stages. A
//! cause is a few facts that together cover many differing observations and no agreeing one.

use indexmap::IndexMap;

use super::conditions::describe_values;
use crate::interpreter::{Event, Machine};
use crate::model::{DefId, InputType, Program, Role, Scalar, Situation, Stage, Step, Type};
use crate::sorting::Sort;

/// An observation, as far as the search needs it.
pub struct Sample<'a> {
    pub situation: &'a Situation,
    pub differs: bool,
}

#[derive(Clone)]
pub enum Fact {
    /// A condition on an input or a let.
    Holds(String),
    /// The stage of this name applies.
    Applies(String),
}

pub struct Cause {
    /// Each entry lists alternatives, of which one holds.
    pub facts: Vec<Vec<Fact>>,
    /// Places among the observations.
    pub members: Vec<usize>,
}

/// How many partial causes the search keeps, and how many facts one may have.
const BEAM: usize = 150;
const MOST_FACTS: usize = 6;
/// Past this many causes, the rest are listed together.
const MOST_CAUSES: usize = 30;
/// Agreeing observations beyond this many add little to the search, and much to its time.
const MOST_AGREEING: usize = 20_000;

#[derive(Clone, PartialEq)]
struct Bits(Vec<u64>);

impl Bits {
    fn of(count: usize, is_on: impl Fn(usize) -> bool) -> Self {
        let mut words = vec![0; count.div_ceil(64)];
        (0..count)
            .filter(|index| is_on(*index))
            .for_each(|index| words[index / 64] |= 1 << (index % 64));
        Bits(words)
    }

    fn and(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(one, other)| one & other).collect())
    }

    fn shared(&self, other: &Bits) -> u32 {
        self.0.iter().zip(&other.0).map(|(one, other)| (one & other).count_ones()).sum()
    }

    fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }
}

/// Each fact that is true of some observations and false of others. Plainer facts come first.
fn facts(program: &Program, rule: DefId, situations: &[&Situation]) -> Vec<(Fact, Bits)> {
    let count = situations.len();
    let mut facts: Vec<(String, Bits)> = Vec::new();
    let mut denials = Vec::new();
    for slot in program[rule].reads.iter().flat_map(|input| program[*input].slot_ids()) {
        let mut values: Vec<i32> =
            situations.iter().map(|situation| situation.0[slot.index()]).collect();
        values.order();
        values.dedup();
        let holding = |chosen: &[i32]| {
            Bits::of(count, |index| chosen.contains(&situations[index].0[slot.index()]))
        };
        let ty = program[program[slot].input].ty;
        for (place, value) in values.iter().enumerate().take(200) {
            let others: Vec<i32> = values.iter().copied().filter(|other| other != value).collect();
            let is_absence = matches!(ty, InputType::Flag | InputType::Set(_)) && *value == 0;
            let list = if is_absence { &mut denials } else { &mut facts };
            list.push((describe_values(program, slot, &[*value], &others), holding(&[*value])));
            let name = &program[program[slot].input].name;
            match ty {
                InputType::Range(..) => {
                    denials.push((format!("{name} at least {value}"), holding(&values[place..])));
                    denials.push((format!("{name} at most {value}"), holding(&values[..=place])));
                }
                InputType::Member { kind, .. } if program[kind].none as i32 == *value => {
                    denials.push((format!("any {name}"), holding(&others)))
                }
                _ => {}
            }
        }
    }
    let lets = program.definition_ids().filter(|id| {
        program[*id].is_read
            && program[*id].reads.iter().all(|input| program[rule].reads.contains(input))
    });
    let lets: Vec<DefId> = lets
        .filter(|id| {
            program[*id].role == Role::Let && matches!(program[*id].ty, Type::Flag | Type::Number)
        })
        .collect();
    let mut machine = Machine::plain(program);
    let zeros: Vec<Vec<bool>> = situations
        .iter()
        .map(|situation| {
            machine.at(situation);
            lets.iter().map(|id| machine.definition(*id) == Scalar::ZERO).collect()
        })
        .collect();
    for (column, id) in lets.iter().enumerate() {
        let name = &program[*id].name;
        let [zero, other] = if program[*id].ty == Type::Flag {
            [format!("not {name}"), name.to_string()]
        } else {
            [format!("{name} is 0"), format!("{name} is not 0")]
        };
        facts.push((other, Bits::of(count, |index| !zeros[index][column])));
        facts.push((zero, Bits::of(count, |index| zeros[index][column])));
    }
    let holds = |(condition, bits)| (Fact::Holds(condition), bits);
    let mut facts: Vec<(Fact, Bits)> = facts.into_iter().map(holds).collect();
    facts.extend(stage_facts(program, rule, situations));
    facts.extend(denials.into_iter().map(holds));
    let all = Bits::of(count, |_| true);
    facts.retain(|(_, holds)| *holds != all && holds.shared(&all) > 0);
    facts
}

/// For each stage, where it applies.
fn stage_facts(program: &Program, rule: DefId, situations: &[&Situation]) -> Vec<(Fact, Bits)> {
    let mut machine = Machine::plain(program);
    let mut applied = |situation: &&Situation| {
        let (_, events) = machine.at(situation).trace(rule, Scalar::ONE);
        let spans = events.into_iter().filter_map(|event| match event {
            Event::Stage { span, applied: Scalar::ONE, .. } => Some(span),
            _ => None,
        });
        spans.collect::<Vec<_>>()
    };
    let applied: Vec<_> = situations.iter().map(&mut applied).collect();
    let stages = program[rule].rule().map(|rule| Step::stages(&rule.steps)).unwrap_or_default();
    let fact = |stage: &&Stage| {
        (
            Fact::Applies(stage.name.text.clone()),
            Bits::of(situations.len(), |index| applied[index].contains(&stage.span)),
        )
    };
    stages.iter().map(fact).collect()
}

/// The settings that all these situations have, besides the defaults.
pub fn shared_settings(program: &Program, rule: DefId, situations: &[&Situation]) -> Vec<String> {
    let mut each =
        situations.iter().map(|situation| program.describe(situation, &program[rule].reads));
    let first = each.next().unwrap_or_default();
    each.fold(first, |shared, one| shared.into_iter().filter(|word| one.contains(word)).collect())
}

/// Some facts, by their places, and the observations of which all are true.
#[derive(Clone)]
struct Conjunction {
    facts: Vec<usize>,
    covered: Bits,
}

/// The facts that cover the most of `wanted` and none of `unwanted`, the fewest first.
fn best_cause(
    facts: &[(Fact, Bits)],
    all: &Bits,
    wanted: &Bits,
    unwanted: &Bits,
) -> Option<Conjunction> {
    let (mut best, mut to_beat) = (None, 0);
    let mut beam = vec![Conjunction { facts: Vec::new(), covered: all.clone() }];
    for _ in 0..=MOST_FACTS {
        // A candidate is a partial cause and one more fact. Only those that are kept get their rows.
        let mut scored: Vec<(f64, &Conjunction, usize)> = Vec::new();
        for partial in &beam {
            let strays = partial.covered.shared(unwanted);
            if strays == 0 {
                let hits = partial.covered.shared(wanted);
                if hits > to_beat {
                    (best, to_beat) = (Some(partial.clone()), hits);
                }
                continue;
            }
            let (still_wanted, stray) =
                (partial.covered.and(wanted), partial.covered.and(unwanted));
            for (index, (_, holds)) in facts.iter().enumerate() {
                let (hits, misses) = (holds.shared(&still_wanted), holds.shared(&stray));
                if hits > to_beat && misses < strays {
                    let score = f64::from(hits).powi(2) / f64::from(hits + misses);
                    scored.push((score, partial, index));
                }
            }
        }
        scored.order_by(|(one, ..), (other, ..)| other.total_cmp(one));
        let mut next: Vec<Conjunction> = Vec::new();
        for (_, partial, index) in scored {
            if next.len() == BEAM {
                break;
            }
            let covered = partial.covered.and(&facts[index].1);
            if next.iter().all(|other| other.covered != covered) {
                next.push(Conjunction { facts: [&partial.facts[..], &[index]].concat(), covered });
            }
        }
        beam = next;
    }
    best
}

/// A cause whose facts are still given by their places.
struct Draft {
    choices: Vec<Vec<usize>>,
    members: Vec<usize>,
}

impl Draft {
    /// Two causes that differ in one fact are one cause with a choice. False if this is no such twin.
    fn absorb(&mut self, facts: &[usize], members: &[usize]) -> bool {
        let unmatched: Vec<usize> =
            facts.iter().copied().filter(|fact| !self.choices.contains(&vec![*fact])).collect();
        if self.choices.len() != facts.len() || facts.len() < 2 || unmatched.len() != 1 {
            return false;
        }
        let is_open = |choice: &&mut Vec<usize>| choice.len() > 1 || !facts.contains(&choice[0]);
        let Some(choice) = self.choices.iter_mut().find(is_open) else { return false };
        choice.push(unmatched[0]);
        self.members.extend(members);
        self.members.order();
        true
    }
}

/// Groups the observations that differ, largest group first. The last may have no facts: it holds
/// those that nothing simple sets apart.
pub fn causes(program: &Program, rule: DefId, samples: &[Sample]) -> Vec<Cause> {
    let step = samples.len().div_ceil(MOST_AGREEING).max(1);
    let kept: Vec<usize> =
        (0..samples.len()).filter(|index| samples[*index].differs || index % step == 0).collect();
    let situations: Vec<&Situation> = kept.iter().map(|index| samples[*index].situation).collect();
    let facts = facts(program, rule, &situations);
    let count = kept.len();
    let all = Bits::of(count, |_| true);
    let agreeing = Bits::of(count, |index| !samples[kept[index]].differs);
    let mut left = Bits::of(count, |index| !agreeing.has(index));
    let members = |set: &Bits| {
        (0..count).filter(|index| set.has(*index)).map(|index| kept[index]).collect::<Vec<_>>()
    };

    let mut drafts: Vec<Draft> = Vec::new();
    while drafts.len() < MOST_CAUSES
        && let Some(mut best) = best_cause(&facts, &all, &left, &agreeing)
    {
        best.facts.order();
        let members = members(&best.covered.and(&left));
        left = Bits::of(count, |index| left.has(index) && !best.covered.has(index));
        if !drafts.iter_mut().any(|draft| draft.absorb(&best.facts, &members)) {
            let choices = best.facts.into_iter().map(|fact| vec![fact]).collect();
            drafts.push(Draft { choices, members });
        }
    }
    let named = |choice: &Vec<usize>| choice.iter().map(|fact| facts[*fact].0.clone()).collect();
    let mut causes: Vec<Cause> = drafts
        .into_iter()
        .map(|draft| Cause {
            facts: draft.choices.iter().map(named).collect(),
            members: draft.members,
        })
        .collect();
    causes.order_by_key(|cause| std::cmp::Reverse(cause.members.len()));
    let rest = members(&left);
    if !rest.is_empty() {
        causes.push(Cause { facts: Vec::new(), members: rest });
    }
    causes
}

/// Pairs of observations that give one situation different values. Inputs that the rule does not
/// read can still tell two situations apart, since the game may read them.
pub fn contradictions<'a>(
    observations: impl Iterator<Item = (DefId, &'a Situation, Scalar)>,
) -> Vec<(usize, usize)> {
    let mut first: IndexMap<(DefId, &Situation), (usize, Scalar)> = IndexMap::new();
    let clashes = observations.enumerate().filter_map(|(index, (rule, situation, value))| {
        let (earlier, earlier_value) = *first.entry((rule, situation)).or_insert((index, value));
        (earlier_value != value).then_some((earlier, index))
    });
    clashes.collect()
}

//! Builds both sides' diagrams and measures where they part.

use num_bigint::BigUint;

use super::groups::{Measure, Summariser};
use super::{Legality, RuleComparison, Side, Summary};
use crate::diagram::{Diagram, Layout, Prover, Store};
use crate::limits;
use crate::model::{DefId, ExprId, Fault, InputId, Operator, Role, Scalar, Type};

/// Runs both sides in one store, so that their diagrams can be combined.
pub struct Differ<'a> {
    sides: [Side<'a>; 2],
    layouts: &'a [Layout; 2],
    /// The store lives in the second prover, and visits the first.
    provers: [Prover<'a>; 2],
    is_used: bool,
    failures: u32,
}

impl<'a> Differ<'a> {
    pub fn new(sides: [Side<'a>; 2], layouts: &'a [Layout; 2]) -> Self {
        Differ {
            sides,
            layouts,
            provers: Self::provers(sides, layouts, limits::DIAGRAM_BUDGET),
            is_used: false,
            failures: 0,
        }
    }

    fn provers(sides: [Side<'a>; 2], layouts: &'a [Layout; 2], budget: usize) -> [Prover<'a>; 2] {
        let mut old =
            Prover::in_store(sides[0].program, &layouts[0], Store::new(layouts[0].sizes(), budget));
        let store = std::mem::replace(old.store(), Store::new(Vec::new(), 0));
        [old, Prover::in_store(sides[1].program, &layouts[1], store)]
    }

    pub fn store(&mut self) -> &mut Store {
        self.provers[1].store()
    }

    fn on_each_side(&mut self, question: impl Fn(&mut Prover, usize) -> Diagram) -> [Diagram; 2] {
        let [old, new] = &mut self.provers;
        std::mem::swap(old.store(), new.store());
        let answer = question(old, 0);
        std::mem::swap(old.store(), new.store());
        [answer, question(new, 1)]
    }

    pub fn attempt<T>(&mut self, question: impl Fn(&mut Self) -> T) -> Option<T> {
        loop {
            let answer = question(self);
            let was_used = std::mem::replace(&mut self.is_used, true);
            if !self.store().is_exhausted() {
                return Some(answer);
            }
            self.failures += u32::from(!was_used);
            (self.provers, self.is_used) = (
                Self::provers(
                    self.sides,
                    self.layouts,
                    crate::diagram::budget_after(self.failures),
                ),
                false,
            );
            if !was_used {
                return None;
            }
        }
    }

    pub fn legal(&mut self) -> [Diagram; 2] {
        self.on_each_side(|prover, _| prover.legal())
    }

    /// Both sides' values. A member is given the new side's number for its name, or one past them all.
    pub fn values(&mut self, pair: [DefId; 2]) -> [Diagram; 2] {
        let [old, new] = self.on_each_side(|prover, side| prover.definition(pair[side]));
        let programs = self.sides.map(|side| side.program);
        let (Type::Member { kind, .. }, Type::Member { kind: new_kind, .. }) =
            (programs[0][pair[0]].ty, programs[1][pair[1]].ty)
        else {
            return [old, new];
        };
        let renumbered = |value: Scalar| {
            let name = programs[0][kind].member_name(value.index());
            let member = if name == "none" {
                Some(programs[1][new_kind].none)
            } else {
                programs[1].member_named(new_kind, name)
            };
            Scalar::whole(member.map_or(-1, i64::from))
        };
        [
            self.store().map(old, |value| if value.is_fault() { value } else { renumbered(value) }),
            new,
        ]
    }

    /// Which levels belong to these inputs of each side.
    fn levels_of(&self, reads: [&[InputId]; 2]) -> Vec<bool> {
        let is_read = |side: usize, level: usize| {
            reads[side]
                .contains(&self.sides[side].program[self.layouts[side].levels[level].0].input)
        };
        (0..self.layouts[0].levels.len())
            .map(|level| is_read(0, level) || is_read(1, level))
            .collect()
    }

    fn levels_read(&self, pairs: &[[DefId; 2]]) -> Vec<bool> {
        let reads = [0, 1].map(|side| {
            pairs
                .iter()
                .map(|pair| &self.sides[side].program[pair[side]])
                .flat_map(|definition| definition.reads.iter().copied().chain(definition.per()))
                .collect::<Vec<_>>()
        });
        self.levels_of([&reads[0], &reads[1]])
    }

    fn summariser<'s>(
        &'s mut self,
        universe: Diagram,
        counted: &'s [bool],
        per: Option<InputId>,
    ) -> Summariser<'s> {
        let (program, layout, settings) =
            (self.sides[1].program, &self.layouts[1], self.sides[1].settings);
        let given = program.input_ids().filter(|input| settings.is_given(*input)).collect();
        Summariser {
            store: self.provers[1].store(),
            program,
            layout,
            universe,
            counted,
            per,
            given,
        }
    }

    /// The sets that only the new side and only the old side admit, within `universe`.
    fn moved(&mut self, [old, new]: [Diagram; 2], universe: Diagram, counted: &[bool]) -> Legality {
        let [now_legal, now_illegal] = [(new, old), (old, new)].map(|(admits, refuses)| {
            let among = self.store().and(universe, admits);
            let only = self.store().without(among, refuses);
            if only == Diagram::NO {
                return Summary::default();
            }
            let (among, only) =
                (self.store().project(among, counted), self.store().project(only, counted));
            self.summariser(among, counted, None).summarise(only, None)
        });
        Legality { now_legal, now_illegal }
    }

    pub fn legality(&mut self, pairs: &[[DefId; 2]]) -> (Legality, BigUint) {
        let legal = self.legal();
        let reads = self
            .sides
            .map(|side| side.program.inputs_read(&side.program.global_never_conditions()));
        let legality = self.moved(legal, Diagram::YES, &self.levels_of([&reads[0], &reads[1]]));
        let (both, counted) = (self.store().and(legal[0], legal[1]), self.levels_read(pairs));
        let both = self.store().project(both, &counted);
        (legality, self.store().count(both, &counted))
    }

    /// For each side that divides by zero or overflows in a legal situation, the simplest such.
    fn faults(&mut self, pair: [DefId; 2]) -> Vec<String> {
        let answers = self.on_each_side(|prover, side| prover.answer(pair[side]));
        let fault = |side: usize| {
            let (Side { program, name, .. }, layout) = (self.sides[side], &self.layouts[side]);
            let store = self.store();
            let faulty =
                store.filter(answers[side], |value| value.is_fault() && !value.is_refusal());
            let point = store.nearest(faulty, &layout.defaults(program))?;
            let what = match store.at(answers[side], &point).fault()? {
                Fault::DivisionByZero(_) => "divides by zero",
                _ => "overflows",
            };
            let definition = &program[pair[side]];
            let place = program.phrase(&layout.situation(&point), &definition.reads);
            Some(format!("{} of {name} {what} {place}", definition.name))
        };
        (0..2).filter_map(fault).collect()
    }

    pub fn rule(&mut self, pair: [DefId; 2]) -> RuleComparison {
        let definition = &self.sides[1].program[pair[1]];
        let (legal, values) = (self.legal(), self.values(pair));
        let mut counted = self.levels_read(&[pair]);
        // A `with` is refused by any `never`, so a value can depend on inputs that it does not read.
        values
            .into_iter()
            .flat_map(|values| self.provers[1].store().support(values))
            .for_each(|level| counted[level] = true);
        let both = self.store().and(legal[0], legal[1]);
        let both = self.store().project(both, &counted);
        let valued = values.map(|values| self.store().filter(values, |value| !value.is_fault()));
        let admitted =
            values.map(|values| self.store().filter(values, |value| !value.is_refusal()));
        // Where an action is available is compared on its own.
        let legality = if definition.role == Role::ActionPart {
            Legality::default()
        } else {
            self.moved(admitted, both, &counted)
        };
        let universe =
            valued.into_iter().fold(both, |universe, valued| self.store().and(universe, valued));

        let differences = self.store().differences(values[0], values[1]);
        let changed = self.store().and(universe, differences);
        let situations = self.store().count(universe, &counted);
        let mut comparison = RuleComparison {
            name: definition.name.text.clone(),
            situations,
            changed: Summary::default(),
            largest_gain: None,
            largest_loss: None,
            legality,
            faults: self.faults(pair),
        };
        if changed == Diagram::NO {
            return comparison;
        }
        let change = match definition.ty {
            Type::Number => {
                self.store().combine(ExprId(0), Operator::Subtract, values[1], values[0])
            }
            _ => self.store().combine(ExprId(0), Operator::Add, values[1], Diagram::YES),
        };
        let change = self.store().choose(differences, change, Diagram::NO);
        let measure = Measure { ty: definition.ty, change, values };
        let mut summariser = self.summariser(universe, &counted, definition.per());
        if definition.ty == Type::Number {
            [comparison.largest_gain, comparison.largest_loss] =
                summariser.extremes(changed, &measure);
        }
        comparison.changed = summariser.summarise(changed, Some(&measure));
        comparison
    }
}

//! `diff`: exactly where two rulesets disagree.

mod groups;
mod phrases;
mod shared;

use num_bigint::BigUint;

pub use groups::Group;
pub use phrases::describe_values;
pub use shared::Side;

use self::groups::{Measure, Summariser};
use self::shared::shared;
use crate::diagnostic::short_list;
use crate::diagram::{Diagram, Layout, Prover, Store};
use crate::limits;
use crate::model::{DefId, ExprId, InputId, Operator, Program, Role, Scalar, Settings, Type};

pub struct Comparison {
    pub names: [String; 2],
    pub rules: Vec<RuleComparison>,
    /// Situations that only the new side allows, and that only the old one does.
    pub legality: Legality,
    /// Legal in both, counted over the inputs that the compared rules read.
    pub situations: BigUint,
    /// What was too large to compare.
    pub unproved: Vec<String>,
    pub left_out: Vec<String>,
    pub changed_defaults: Vec<String>,
}

#[derive(Default)]
pub struct Legality {
    pub now_legal: Summary,
    pub now_illegal: Summary,
}

/// A set of situations: its exact size, and a few groups that together hold it.
#[derive(Default)]
pub struct Summary {
    pub count: BigUint,
    pub groups: Vec<Group>,
    /// The situations that the limit on groups left undescribed.
    pub ungrouped: BigUint,
}

pub struct RuleComparison {
    pub name: String,
    /// Legal in both, counted over the inputs that the rule reads on either side.
    pub situations: BigUint,
    pub changed: Summary,
    pub largest_gain: Option<Example>,
    pub largest_loss: Option<Example>,
    /// What the rule's own `never`s changed.
    pub legality: Legality,
}

#[derive(Clone)]
pub struct Example {
    pub settings: Vec<String>,
    pub old: Scalar,
    pub new: Scalar,
}

impl Summary {
    pub fn is_empty(&self) -> bool {
        self.count == BigUint::ZERO
    }
}

impl Legality {
    pub fn is_same(&self) -> bool {
        self.now_legal.is_empty() && self.now_illegal.is_empty()
    }
}

impl RuleComparison {
    pub fn is_same(&self) -> bool {
        self.changed.is_empty() && self.legality.is_same()
    }
}

impl Comparison {
    pub fn is_identical(&self) -> bool {
        self.unproved.is_empty()
            && self.legality.is_same()
            && self.rules.iter().all(RuleComparison::is_same)
    }
}

/// Whether a mod is proved to leave every input, rule and action of its base as it was, and to add none.
pub fn changes_nothing(base: &Program, modded: &Program) -> bool {
    let settings = [Settings::new(base), Settings::new(modded)];
    let sides = [
        Side { program: base, name: "", settings: &settings[0] },
        Side { program: modded, name: "", settings: &settings[1] },
    ];
    let common = shared(sides);
    let (pairs, left_out) = paired_results(sides, None);
    if !(common.left_out.is_empty() && common.changed_defaults.is_empty() && left_out.is_empty()) {
        return false;
    }
    let mut differ = Differ::new(sides, &common.layouts);
    let legal = differ.legal();
    let is_same = |pair: &[DefId; 2]| {
        let [old, new] = differ.values(*pair).map(|values| {
            differ.store().map(values, |value| if value.is_fault() { no_value() } else { value })
        });
        let differences = differ.store().differences(old, new);
        differ.store().and(legal[0], differences) == Diagram::NO
    };
    legal[0] == legal[1] && pairs.iter().all(is_same) && !differ.store().is_exhausted()
}

fn no_value() -> Scalar {
    crate::model::Fault::OutOfRange(ExprId(0)).into()
}

/// `None` if the two have no input or no rule in common.
pub fn diff(sides: [Side; 2], rule: Option<&str>) -> Option<Comparison> {
    let common = shared(sides);
    let (pairs, unpaired) = paired_results(sides, rule);
    let has_any_inputs = sides.iter().any(|side| !side.program.inputs.is_empty());
    let layout_is_shared = |pair: &[DefId; 2]| {
        sides.iter().zip(pair).zip(&common.layouts).all(|((side, id), layout)| {
            let unset = side.settings.missing(side.program, &side.program[*id].reads);
            unset.into_iter().all(|input| layout.level_of(side.program[input].slot()).is_some())
        })
    };
    if (has_any_inputs && !common.has_inputs) || !pairs.iter().any(layout_is_shared) {
        return None;
    }
    let mut comparison = Comparison {
        names: sides.map(|side| side.name.to_owned()),
        rules: Vec::new(),
        legality: Legality::default(),
        situations: BigUint::ZERO,
        unproved: Vec::new(),
        left_out: common.left_out.iter().cloned().chain(unpaired).collect(),
        changed_defaults: common.changed_defaults.clone(),
    };
    limits::with_deep_stack(|| {
        let mut differ = Differ::new(sides, &common.layouts);
        match differ.attempt(|differ| differ.legality(&pairs)) {
            Some(found) => (comparison.legality, comparison.situations) = found,
            None => return comparison.unproved.push("the `never` lines".to_owned()),
        }
        for pair in &pairs {
            match differ.attempt(|differ| differ.rule(*pair)) {
                Some(rule) => comparison.rules.push(rule),
                None => comparison.unproved.push(format!("`{}`", sides[1].program[pair[1]].name)),
            }
        }
        if let [only] = &comparison.rules[..] {
            comparison.situations = only.situations.clone();
        }
    });
    Some(comparison)
}

/// The results that both sides have, and notes on those that only one has.
fn paired_results(sides: [Side; 2], only: Option<&str>) -> (Vec<[DefId; 2]>, Vec<String>) {
    let (mut pairs, mut notes) = (Vec::new(), Vec::new());
    for (index, side) in sides.iter().enumerate() {
        let (program, other) = (side.program, sides[1 - index].program);
        let wanted = only.map_or_else(
            || program.results(),
            |name| Vec::from_iter(program.definition_named(name)),
        );
        let mut alone: Vec<&str> = Vec::new();
        for id in wanted {
            let name = &program[id].name.text;
            let same_sort = |twin: &DefId| {
                std::mem::discriminant(&other[*twin].ty) == std::mem::discriminant(&program[id].ty)
            };
            match other.definition_named(name).filter(same_sort) {
                Some(twin) => pairs.extend(
                    Some(if index == 0 { [id, twin] } else { [twin, id] })
                        .filter(|pair| !pairs.contains(pair)),
                ),
                None if program[id].role == Role::ActionPart => {
                    let action = program
                        .actions
                        .iter()
                        .find(|action| action.name.span == program[id].name.span)
                        .map_or(name, |action| &action.name.text);
                    let is_shared = other.actions.iter().any(|twin| twin.name.text == *action);
                    alone.extend(
                        Some(if is_shared { name } else { action }.as_str())
                            .filter(|name| !alone.contains(name)),
                    );
                }
                None => alone.push(name),
            }
        }
        notes.extend(
            (!alone.is_empty())
                .then(|| format!("{} (only in {})", short_list(&alone, 3, "and"), side.name)),
        );
    }
    (pairs, notes)
}

/// Runs both sides in one store, so that their diagrams can be combined.
struct Differ<'a> {
    sides: [Side<'a>; 2],
    layouts: &'a [Layout; 2],
    /// The store lives in the second prover, and visits the first.
    provers: [Prover<'a>; 2],
    is_used: bool,
    failures: u32,
}

impl<'a> Differ<'a> {
    fn new(sides: [Side<'a>; 2], layouts: &'a [Layout; 2]) -> Self {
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

    fn store(&mut self) -> &mut Store {
        self.provers[1].store()
    }

    fn on_each_side(&mut self, question: impl Fn(&mut Prover, usize) -> Diagram) -> [Diagram; 2] {
        let [old, new] = &mut self.provers;
        std::mem::swap(old.store(), new.store());
        let answer = question(old, 0);
        std::mem::swap(old.store(), new.store());
        [answer, question(new, 1)]
    }

    fn attempt<T>(&mut self, question: impl Fn(&mut Self) -> T) -> Option<T> {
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

    fn legal(&mut self) -> [Diagram; 2] {
        self.on_each_side(|prover, _| prover.legal())
    }

    /// Both sides' values. A member is given the new side's number for its name, or one past them all.
    fn values(&mut self, pair: [DefId; 2]) -> [Diagram; 2] {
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
                .flat_map(|pair| self.sides[side].program[pair[side]].reads.clone())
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

    fn legality(&mut self, pairs: &[[DefId; 2]]) -> (Legality, BigUint) {
        let legal = self.legal();
        let reads = self.sides.map(|side| side.program.inputs_read(&side.program.law_conditions()));
        let legality = self.moved(legal, Diagram::YES, &self.levels_of([&reads[0], &reads[1]]));
        let (both, counted) = (self.store().and(legal[0], legal[1]), self.levels_read(pairs));
        let both = self.store().project(both, &counted);
        (legality, self.store().count(both, &counted))
    }

    fn rule(&mut self, pair: [DefId; 2]) -> RuleComparison {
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
        // Where an action is available is compared on its own.
        let legality = if definition.role == Role::ActionPart {
            Legality::default()
        } else {
            self.moved(valued, both, &counted)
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

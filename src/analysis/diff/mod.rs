//! `diff`: exactly where two rulesets disagree.

mod differ;
mod groups;
mod phrases;
mod shared;

use num_bigint::BigUint;

pub use groups::Group;
pub use phrases::describe_values;
pub use shared::Side;

use self::differ::Differ;
use self::shared::shared;
use crate::diagnostic::short_list;
use crate::diagram::Diagram;
use crate::limits;
use crate::model::{DefId, Definition, ExprId, Fault, Program, Role, Scalar, Settings, Type};

pub struct Comparison {
    pub names: [String; 2],
    pub rules: Vec<RuleComparison>,
    /// Situations that only the new side allows, and that only the old one does.
    pub legality: Legality,
    /// Legal in both, counted over the inputs that the compared rules read.
    pub situations: BigUint,
    /// What was too large to compare.
    pub unproved: Vec<String>,
    /// The results that are of another type on the new side.
    pub changed_types: Vec<String>,
    pub removed_actions: Vec<String>,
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
    /// Where a side divides by zero or overflows, and so can't be compared.
    pub faults: Vec<String>,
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
        self.changed.is_empty() && self.legality.is_same() && self.faults.is_empty()
    }
}

impl Comparison {
    pub fn faults(&self) -> Vec<String> {
        self.rules.iter().flat_map(|rule| rule.faults.clone()).collect()
    }

    /// Whether every shared situation could be compared.
    pub fn is_complete(&self) -> bool {
        self.unproved.is_empty() && self.faults().is_empty()
    }

    pub fn is_identical(&self) -> bool {
        self.is_complete()
            && self.removed_actions.is_empty()
            && self.changed_types.is_empty()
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
    let notes = [
        common.left_out,
        common.changed_defaults,
        left_out,
        removed_actions(sides),
        changed_types(sides, None),
    ];
    if notes.iter().any(|notes| !notes.is_empty()) {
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
    Fault::OutOfRange(ExprId(0)).into()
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
        changed_types: changed_types(sides, rule),
        removed_actions: removed_actions(sides),
        left_out: common.left_out.iter().cloned().chain(unpaired).collect(),
        changed_defaults: common.changed_defaults.clone(),
    };
    limits::with_deep_stack(|| {
        let mut differ = Differ::new(sides, &common.layouts);
        match differ.attempt(|differ| differ.legality(&pairs)) {
            Some(found) => (comparison.legality, comparison.situations) = found,
            None => return comparison.unproved.push("what is legal".to_owned()),
        }
        for pair in &pairs {
            match differ.attempt(|differ| differ.rule(*pair)) {
                Some(rule) => comparison.rules.push(rule),
                None => comparison.unproved.push(sides[1].program[pair[1]].name.text.clone()),
            }
        }
        if let [only] = &comparison.rules[..] {
            comparison.situations = only.situations.clone();
        }
    });
    Some(comparison)
}

/// The old side's actions that the new side takes away in so many words.
fn removed_actions([old, new]: [Side; 2]) -> Vec<String> {
    let has = |side: Side, name: &String| {
        side.program.actions.iter().any(|action| action.name.text == *name)
    };
    new.program
        .removed_actions
        .iter()
        .filter(|name| has(old, name) && !has(new, name))
        .cloned()
        .collect()
}

fn is_same_sort(one: Type, other: Type) -> bool {
    std::mem::discriminant(&one) == std::mem::discriminant(&other)
}

fn changed_types(sides: [Side; 2], only: Option<&str>) -> Vec<String> {
    let [old, new] = sides.map(|side| side.program);
    let change = |id: DefId| {
        let Definition { name, ty, .. } = &new[id];
        let before = &old[old.definition_named(&name.text)?];
        let is_wanted =
            only.map_or(new[id].is_result() || before.is_result(), |only| only == name.text);
        (is_wanted && !is_same_sort(before.ty, *ty))
            .then(|| format!("{name}: {} becomes {}", old.type_name(before.ty), new.type_name(*ty)))
    };
    new.definition_ids().filter_map(change).collect()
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
            match other.definition_named(name) {
                Some(twin) if !is_same_sort(other[twin].ty, program[id].ty) => {}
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
                    alone.extend(Some(if is_shared { name } else { action }.as_str()).filter(
                        |name| {
                            !alone.contains(name)
                                && !other.removed_actions.iter().any(|gone| gone == name)
                        },
                    ));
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

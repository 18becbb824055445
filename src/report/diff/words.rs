//! The phrases that every form of a `diff` shares.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::conditions::describe_values;
use crate::analysis::diff::RuleComparison;
use crate::analysis::diff::{Comparison, Example, Group, NEW, OLD, Restriction, Unproved};
use crate::diagnostic::counted;
use crate::model::{DefId, Fault, InputId, Scalar, Type};
use crate::report::with_commas;
use indexmap::IndexSet;

/// A count with more digits than this is too long to read.
const MOST_DIGITS: usize = 12;

pub fn percent(part: &BigUint, whole: &BigUint) -> String {
    let millionths = part * 1_000_000_u32 / whole.max(&BigUint::from(1_u8));
    let share = millionths.to_f64().unwrap_or(0.0) / 10_000.0;
    match share {
        _ if part == whole => "100%".to_owned(),
        ..0.01 => "<0.01%".to_owned(),
        ..1.0 => format!("{share:.2}%"),
        _ => format!("{:.0}%", share.min(99.0)),
    }
}

/// `1,200 situations`, unless the count is too long to read.
pub fn situations(count: &BigUint) -> Option<String> {
    (count.to_string().len() <= MOST_DIGITS).then(|| counted(with_commas(count), "situation"))
}

/// `300 of 1,200 situations (25%)`, or the share alone.
pub fn share(part: &BigUint, whole: &BigUint) -> String {
    match situations(whole) {
        Some(all) => format!("{} of {all} ({})", with_commas(part), percent(part, whole)),
        None => format!("{} of situations", percent(part, whole)),
    }
}

impl Comparison<'_> {
    pub fn name(&self, pair: [DefId; 2]) -> &str {
        &self.sides[NEW].program[pair[NEW]].name.text
    }

    /// The names of some results, with an action once for all its parts.
    pub fn owners<'r>(&self, rules: impl IntoIterator<Item = &'r RuleComparison>) -> Vec<&str> {
        let program = self.sides[NEW].program;
        let owner = |rule: &RuleComparison| {
            let action = program.action_around(rule.pair[NEW]);
            action.map_or(self.name(rule.pair), |action| action.name.text.as_str())
        };
        IndexSet::<&str>::from_iter(rules.into_iter().map(owner)).into_iter().collect()
    }

    pub fn condition(&self, restriction: &Restriction) -> String {
        let Restriction { side, slot, values, others } = restriction;
        describe_values(self.sides[*side].program, *slot, values, others)
    }

    pub fn conditions(&self, restrictions: &[Restriction]) -> Vec<String> {
        restrictions.iter().map(|one| self.condition(one)).collect()
    }

    /// The settings of an example, with the inputs in `shown` even if they have no default.
    pub fn settings(&self, example: &Example, shown: &[InputId]) -> Vec<String> {
        let mut words = self.sides[NEW].program.describe(&example.situation, shown);
        words.extend(self.conditions(&example.old_settings));
        words
    }

    pub fn all_settings(&self, pair: [DefId; 2], example: &Example) -> Vec<String> {
        let (program, narrowing) = (self.sides[NEW].program, self.sides[NEW].narrowing);
        let mut shown = narrowing.inputs(program);
        shown.extend(program[pair[NEW]].reads.iter().copied().chain(program[pair[NEW]].per()));
        self.settings(example, &shown)
    }

    /// An example's old value and its new one.
    pub fn values(&self, pair: [DefId; 2], example: &Example) -> [String; 2] {
        [(OLD, example.old), (NEW, example.new)].map(|(side, value)| {
            let program = self.sides[side].program;
            program.show(program[pair[side]].ty, value)
        })
    }

    /// `+1`, or for a value that is not a number, `now yes`.
    pub fn amount(&self, pair: [DefId; 2], amount: Scalar) -> String {
        match self.sides[NEW].program[pair[NEW]].ty {
            Type::Number => amount.signed(),
            ty => format!("now {}", self.sides[NEW].program.show(ty, amount)),
        }
    }

    pub fn faults(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for rule in &self.rules {
            for faulty in &rule.faults {
                let (program, name) =
                    (self.sides[faulty.side].program, self.sides[faulty.side].name);
                let definition = &program[rule.pair[faulty.side]];
                let is_division = matches!(faulty.fault, Fault::DivisionByZero(_));
                let what = if is_division { "divides by zero" } else { "overflows" };
                let place = program.phrase(&faulty.situation, &definition.reads);
                lines.push(format!("{} of {name} {what} {place}", definition.name));
            }
        }
        lines
    }

    pub fn unproved_names(&self) -> Vec<String> {
        let name = |unproved: &Unproved| match unproved {
            Unproved::Legality => "what is legal".to_owned(),
            Unproved::Rule(pair) => self.name(*pair).to_owned(),
        };
        self.unproved.iter().map(name).collect()
    }

    /// The results that are gone: the actions, or else the rules and lets.
    pub fn removed(&self, are_actions: bool) -> Vec<String> {
        let lost = self.lone[OLD].iter().filter(|lone| lone.is_action == are_actions);
        lost.map(|lone| lone.name.clone()).collect()
    }
}

/// A group as a line of release notes, such as `prairie, cotton: +1 (expert +2)`, with at most
/// `most` exceptions. `pair` is the result that it is a change of, if any.
pub fn group_sentence(
    comparison: &Comparison,
    pair: Option<[DefId; 2]>,
    group: &Group,
    most: usize,
) -> String {
    let subject = if group.conditions.is_empty() {
        "everywhere".to_owned()
    } else {
        comparison.conditions(&group.conditions).join(", ")
    };
    let (Some(change), Some(pair)) = (&group.change, pair) else { return subject };
    let (shown, unshown) = change.exceptions.split_at(most.min(change.exceptions.len()));
    let exception = |(setting, amount): &(Restriction, Scalar)| {
        format!("{} {}", comparison.condition(setting), comparison.amount(pair, *amount))
    };
    let mut exceptions: Vec<String> = shown.iter().map(exception).collect();
    if !unshown.is_empty() {
        exceptions.push(format!("and {} more", unshown.len()));
    }
    let mut asides = Vec::from_iter((!exceptions.is_empty()).then(|| exceptions.join(", ")));
    let is_shown =
        |amount: Scalar| change.usual == amount || shown.iter().any(|(_, other)| *other == amount);
    if let Some((least, greatest)) = change.range
        && !(is_shown(least) && is_shown(greatest))
    {
        asides.push(format!("{} to {} overall", least.signed(), greatest.signed()));
    }
    let asides =
        if asides.is_empty() { String::new() } else { format!(" ({})", asides.join("; ")) };
    format!("{subject}: {}{asides}", comparison.amount(pair, change.usual))
}

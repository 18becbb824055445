//! Explanations and differences, for programs.

use super::{Error, NoValue, Number, Rule, Ruleset, Situation, Value};
use crate::analysis::diff::{self, Side};
use crate::analysis::explain::{Outcome, explain};
use crate::diagnostic::Location;
use crate::interpreter::Machine;
use crate::model::Settings;

/// A value, and the stages that led to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The result.
    pub value: Value<'a>,
    /// The stages that applied, in order.
    pub steps: Vec<Step>,
}

/// A stage that applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The stage's name.
    pub stage: String,
    /// What it did, with its operand worked out, such as `x2`.
    pub operation: String,
    /// The running value after it.
    pub value: Number,
    /// Where it is written.
    pub location: Location,
}

/// Where two rulesets disagree, over the inputs that they share.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// Whether every shared result, and what is legal, is proved the same.
    pub is_identical: bool,
    /// One for each result that both have.
    pub rules: Vec<RuleDiff>,
    /// Where either side divides by zero or overflows, in words. Those situations are not compared.
    pub faults: Vec<String>,
}

/// How one rule differs. The counts are decimal digits, since they can pass any integer type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleDiff {
    /// The rule's name.
    pub rule: String,
    /// The situations that are legal in both, counted over the inputs that the rule reads.
    pub situations: String,
    /// Those in which the value differs.
    pub changed: String,
    /// The changes in words, largest group first. The wording may improve between releases.
    pub summary: Vec<String>,
}

impl Rule {
    /// Evaluates, and says which stages led to the value.
    ///
    /// ```
    /// let col1 = yieldc::Ruleset::load("col1")?;
    /// let rule = col1.rule("yield")?;
    /// let explanation = rule.explain(&col1.situation("conifer_forest expert lumber")?)?;
    /// assert!(explanation.steps.iter().any(|step| step.stage == "expert" && step.operation == "x2"));
    /// # Ok::<(), yieldc::Error>(())
    /// ```
    pub fn explain(&self, situation: &Situation) -> Result<Explanation<'_>, NoValue> {
        self.admit(situation)?;
        let (program, sources) = (self.ruleset.program(), self.ruleset.0.loaded.sources());
        let value = self.value(Machine::plain(program).evaluate(self.id, &situation.slots))?;
        let lines = explain(program, sources, self.id, &situation.slots)
            .into_iter()
            .take(1)
            .flat_map(|trace| trace.lines);
        let steps = lines.filter_map(|line| match line.outcome {
            Outcome::Applied { operation, after, .. } => Some(Step {
                stage: line.name,
                operation,
                value: Number(after),
                location: Location::of(line.span, sources),
            }),
            Outcome::Skipped { .. } => None,
        });
        Ok(Explanation { value, steps: steps.collect() })
    }
}

impl Ruleset {
    /// Compares this ruleset with a changed one in every situation, as `yieldc diff` does.
    ///
    /// ```
    /// use yieldc::Ruleset;
    ///
    /// let reworded = "extends col1\npatch yield { replace expert { expert +100% } }";
    /// assert!(Ruleset::load("col1")?.diff(&Ruleset::from_source("mod", reworded)?)?.is_identical);
    /// # Ok::<(), yieldc::Error>(())
    /// ```
    pub fn diff(&self, changed: &Ruleset) -> Result<Diff, Error> {
        let (names, settings) = (
            [self.name(), changed.name()],
            [self, changed].map(|side| Settings::new(side.program())),
        );
        let sides = [0, 1].map(|side| Side {
            program: [self, changed][side].program(),
            name: &names[side],
            settings: &settings[side],
        });
        let comparison = diff::diff(sides, None).ok_or_else(|| {
            Error::Usage(format!(
                "`{}` and `{}` have nothing in common to compare",
                names[0], names[1]
            ))
        })?;
        if let Some(large) = comparison.unproved.first() {
            return Err(Error::TooLarge(large.clone()));
        }
        let rules = comparison.rules.iter().map(|rule| RuleDiff {
            rule: rule.name.clone(),
            situations: rule.situations.to_string(),
            changed: rule.changed.count.to_string(),
            summary: rule.changed.groups.iter().map(|group| group.sentence(usize::MAX)).collect(),
        });
        Ok(Diff {
            is_identical: comparison.is_identical(),
            rules: rules.collect(),
            faults: comparison.faults(),
        })
    }
}

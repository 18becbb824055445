//! Explanations and differences, for programs.

use super::{Error, NoValue, Number, Rule, Ruleset, Situation, Value};
use crate::analysis::check::manifest::require_usable;
use crate::analysis::diff::{self, Detail, Request, RuleComparison};
use crate::analysis::explain::{Outcome, explain};
use crate::diagnostic::Location;
use crate::interpreter::Machine;
use crate::report::{self, diff::Style};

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

/// Where two rulesets disagree, with any input that only one has varied too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// Whether both are proved to have the same results, legal situations, inputs and cells.
    pub is_identical: bool,
    /// One for each result that both have.
    pub rules: Vec<RuleDiff>,
    /// Where either side divides by zero or overflows, in words. Those situations are not compared.
    pub faults: Vec<String>,
    /// All of it, as `yieldc diff --all` writes it.
    pub report: Report,
}

/// A result in each form that the command line can print.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// For a terminal.
    pub text: String,
    /// For a pull request or a wiki.
    pub markdown: String,
    /// Its fields are kept in later releases.
    pub json: String,
}

impl Report {
    pub(super) fn new(report: &report::Report) -> Self {
        let document = &report.document;
        Report {
            text: document.to_text(),
            markdown: document.to_markdown(),
            json: format!("{:#}", report.json),
        }
    }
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
    /// The changes in words, the most ordinary first. The wording may improve between releases.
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
        let [old, new] = [self.name(), changed.name()];
        let request = Request::new([&self.0.loaded, &changed.0.loaded], [&old, &new]);
        let comparison = diff::diff_with_files(&Request { detail: Detail::Groups, ..request })
            .map_err(|_| {
                Error::Usage(format!("`{old}` and `{new}` have nothing in common to compare"))
            })?;
        if let Some(large) = comparison.unproved_names().into_iter().next() {
            return Err(Error::TooLarge(large));
        }
        let rule = |rule: &RuleComparison| {
            let name = comparison.name(rule.pair).to_owned();
            let Some((situations, changed)) =
                rule.situations.as_ref().zip(rule.changed.count.as_ref())
            else {
                return Err(Error::TooLarge(name));
            };
            let sentence = |group| {
                report::diff::group_sentence(&comparison, Some(rule.pair), group, usize::MAX)
            };
            Ok(RuleDiff {
                rule: name,
                situations: situations.to_string(),
                changed: changed.to_string(),
                summary: rule.changed.groups.iter().map(sentence).collect(),
            })
        };
        let coverage = changed.0.loaded.coverage().or(self.0.loaded.coverage());
        Ok(Diff {
            is_identical: comparison.is_identical(),
            rules: comparison.rules.iter().map(rule).collect::<Result<_, _>>()?,
            faults: comparison.faults(),
            report: Report::new(&report::diff::report(
                &comparison,
                Style { is_full: true, coverage },
            )),
        })
    }

    /// The reference page that `yieldc doc` writes: one HTML file that needs nothing else.
    ///
    /// ```
    /// assert!(yieldc::Ruleset::load("col1")?.page()?.contains("<table"));
    /// # Ok::<(), yieldc::Error>(())
    /// ```
    pub fn page(&self) -> Result<String, Error> {
        require_usable(&self.0.loaded)?;
        Ok(report::html::reference(&self.0.loaded)?.html)
    }
}

//! The two ways to evaluate: the interpreter, and the tables that it can be compiled to.

use std::sync::Arc;

use super::situation::unset_bits;
use super::{Error, NoValue, Number, Ruleset, Situation, Value};
use crate::diagram::Compiled;
use crate::interpreter::{Machine, Plain};
use crate::limits;
use crate::model::{DefId, Fault, Scalar, Type};

/// A rule or a let, resolved once by [`Ruleset::rule`].
#[derive(Clone, Debug)]
pub struct Rule {
    pub(super) ruleset: Ruleset,
    pub(super) id: DefId,
    ty: Type,
    /// The inputs without a default that it reads, each with its bit in a situation.
    needs: Vec<(u64, Arc<str>)>,
    needed_bits: u64,
    /// Each `never`'s reason, ready to be shared with an error.
    reasons: Arc<[Arc<str>]>,
    out_of_range: Arc<str>,
}

/// Evaluates a rule with the interpreter. It holds working memory, so each thread needs its own.
pub struct Evaluator<'a> {
    rule: &'a Rule,
    machine: Machine<'a, Plain>,
}

/// A rule worked out for every situation and stored as lookup tables. It is `Send + Sync`.
#[derive(Debug)]
pub struct CompiledRule {
    rule: Rule,
    tables: Compiled,
}

impl Rule {
    pub(super) fn new(ruleset: Ruleset, id: DefId) -> Self {
        let program = ruleset.program();
        let read = unset_bits(program).filter(|(input, _)| program[id].reads.contains(input));
        let needs: Vec<(u64, Arc<str>)> =
            read.map(|(input, bit)| (bit, program[input].name.text.as_str().into())).collect();
        Rule {
            ty: program[id].ty,
            needed_bits: needs.iter().fold(0, |bits, (bit, _)| bits | bit),
            reasons: program.nevers.iter().map(|never| never.reason.as_str().into()).collect(),
            out_of_range: "an input would get a value that it can't take".into(),
            needs,
            ruleset,
            id,
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.ruleset.program()[self.id].name.text
    }

    /// An evaluator, which is quick to make and works for any ruleset.
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { rule: self, machine: Machine::plain_for(self.ruleset.program(), self.id) }
    }

    /// Works the rule out for every situation, which takes milliseconds for a real game. It fails
    /// with [`Error::TooLarge`] if the result would pass the budget.
    pub fn compile(&self) -> Result<CompiledRule, Error> {
        let tables = Compiled::new(
            self.ruleset.program(),
            self.ruleset.packing(),
            self.id,
            limits::DIAGRAM_BUDGET,
        );
        Ok(CompiledRule {
            tables: tables.ok_or_else(|| Error::TooLarge(format!("`{}`", self.name())))?,
            rule: self.clone(),
        })
    }

    #[inline]
    pub(super) fn admit(&self, situation: &Situation) -> Result<(), NoValue> {
        if self.ruleset.is(&situation.ruleset) && situation.unset & self.needed_bits == 0 {
            Ok(())
        } else {
            Err(self.refusal(situation))
        }
    }

    #[cold]
    fn refusal(&self, situation: &Situation) -> NoValue {
        let unset = self
            .needs
            .iter()
            .find(|(bit, _)| self.ruleset.is(&situation.ruleset) && situation.unset & bit != 0);
        unset.map_or(NoValue::OtherRuleset, |(_, name)| NoValue::Unset(name.clone()))
    }

    #[inline]
    pub(super) fn value(&self, scalar: Scalar) -> Result<Value<'_>, NoValue> {
        match (scalar.is_fault(), self.ty) {
            (true, _) => Err(self.no_value(scalar)),
            (_, Type::Number) => Ok(Value::Number(Number(scalar))),
            (_, Type::Member { kind, .. }) => {
                Ok(Value::Member(self.ruleset.program()[kind].member_name(scalar.index())))
            }
            _ => Ok(Value::Flag(scalar != Scalar::ZERO)),
        }
    }

    #[cold]
    fn no_value(&self, scalar: Scalar) -> NoValue {
        match scalar.fault() {
            Some(Fault::Refused(never)) => NoValue::Impossible(self.reasons[never.index()].clone()),
            Some(Fault::DivisionByZero(_)) => NoValue::DivisionByZero,
            Some(Fault::Overflow(_)) => NoValue::Overflow,
            Some(Fault::OutOfRange(_)) | None => NoValue::Impossible(self.out_of_range.clone()),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// The rule's value in a situation. It allocates nothing.
    pub fn evaluate(&mut self, situation: &Situation) -> Result<Value<'a>, NoValue> {
        self.rule.admit(situation)?;
        self.rule.value(self.machine.evaluate(self.rule.id, &situation.slots))
    }
}

impl std::fmt::Debug for Evaluator<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Evaluator").field(&self.rule.name()).finish()
    }
}

impl CompiledRule {
    /// The rule's value in a situation, the same as the interpreter's. It allocates nothing.
    #[inline]
    pub fn evaluate(&self, situation: &Situation) -> Result<Value<'_>, NoValue> {
        self.rule.admit(situation)?;
        self.rule.value(self.tables.evaluate(&situation.packed))
    }
}

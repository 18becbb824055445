//! Expressions as noun phrases: `the mining percent of the terrain's mine shield`.

use super::Wording;
use super::numbers::number;
use super::phrase::{Phrase, Term, phrase};
use crate::model::{Operator, Rounding, Scalar, Symbol};
use crate::syntax::ast::{Arm, Expr, ExprKind, Name, Over};

/// The value of a number as it is written, such as `-2` or `1 / 3`.
pub(super) fn constant(expr: &Expr) -> Option<Scalar> {
    let value = match &expr.kind {
        ExprKind::Number(value) => *value,
        ExprKind::Negate(inner) => Scalar::ZERO.minus(constant(inner)?),
        ExprKind::Binary(Operator::Divide, above, below) => {
            constant(above)?.divided_by(constant(below)?)
        }
        _ => return None,
    };
    if value.is_fault() { None } else { Some(value) }
}

pub(super) fn rounding_named(function: &str) -> Option<Rounding> {
    match function {
        "round_down" => Some(Rounding::Down),
        "round_up" => Some(Rounding::Up),
        "round_toward_zero" => Some(Rounding::TowardZero),
        _ => None,
    }
}

pub(super) fn names_percentage(words: &str) -> bool {
    words.ends_with("percent") || words.ends_with("percentage")
}

/// `a` and `p`, in `a * p / 100`.
fn as_share(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let ExprKind::Binary(Operator::Divide, product, hundred) = &expr.kind else { return None };
    let ExprKind::Binary(Operator::Multiply, amount, percent) = &product.kind else { return None };
    (constant(hundred)? == Scalar::whole(100)).then_some((amount, percent))
}

/// How tightly the words for an expression hold together.
#[derive(PartialEq, PartialOrd)]
enum Binding {
    Loose,
    Sum,
    Product,
    Whole,
}

fn binding(expr: &Expr) -> Binding {
    match &expr.kind {
        _ if constant(expr).is_some() => Binding::Whole,
        ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Index(..) => Binding::Whole,
        ExprKind::Call(function, inner) if function.text == "float32" && inner.len() == 1 => {
            binding(&inner[0])
        }
        ExprKind::Set(members) if members.len() < 2 => Binding::Whole,
        ExprKind::Binary(Operator::Add | Operator::Subtract, ..) => Binding::Sum,
        ExprKind::Binary(Operator::Multiply | Operator::Divide, ..) if as_share(expr).is_none() => {
            Binding::Product
        }
        _ => Binding::Loose,
    }
}

impl Wording<'_> {
    pub(super) fn amount(&self, expr: &Expr) -> Phrase {
        if let Some(value) = constant(expr) {
            return number(value).into();
        }
        if let Some((amount, percent)) = as_share(expr) {
            return phrase![self.percentage(percent), " of ", self.operand(amount)];
        }
        match &expr.kind {
            ExprKind::Name(name) => self.noun(name),
            ExprKind::Field(owner, field) => self.cell(owner, field),
            ExprKind::Index(owner, index) => self.indexed(owner, index),
            ExprKind::Call(function, arguments) => self.call(function, arguments),
            ExprKind::Negate(inner) => phrase!["minus ", self.operand(inner)],
            ExprKind::Binary(operator, left, right) if !operator.is_comparison() => {
                self.arithmetic(*operator, left, right)
            }
            ExprKind::Range(low, high) => {
                phrase!["from ", self.operand(low), " to ", self.operand(high)]
            }
            ExprKind::Set(members) if members.is_empty() => "nothing".into(),
            ExprKind::Set(members) => self.amounts(members, "and"),
            ExprKind::If { condition, then, otherwise } => {
                let rest = match otherwise.kind {
                    ExprKind::If { .. } => self.amount(otherwise),
                    _ => self.bound(otherwise, Binding::Sum),
                };
                let first = self.bound(then, Binding::Sum);
                phrase![first, " ", self.condition(condition), "; otherwise ", rest]
            }
            ExprKind::Match(subject, arms) => self.choice(subject, arms),
            ExprKind::Over(over) => self.over(over),
            ExprKind::With(body, changes) => {
                let change = |change: &crate::syntax::ast::Change| {
                    phrase![self.noun(&change.input), " were ", self.operand(&change.value)]
                };
                let changes = Phrase::list(changes.iter().map(change).collect(), "and");
                phrase![self.operand(body), " as it would be if ", changes]
            }
            ExprKind::Number(_) | ExprKind::Bad => Phrase::default(),
            ExprKind::Not(_)
            | ExprKind::Binary(..)
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::In(..) => phrase!["yes ", self.condition(expr), "; otherwise no"],
        }
    }

    pub(super) fn amounts(&self, items: &[Expr], conjunction: &str) -> Phrase {
        Phrase::list(items.iter().map(|item| self.bound(item, Binding::Sum)).collect(), conjunction)
    }

    /// In brackets, unless it is one thing.
    pub(super) fn operand(&self, expr: &Expr) -> Phrase {
        self.bound(expr, Binding::Whole)
    }

    /// In brackets if it has conditions of its own, which would run into a stage's.
    pub(super) fn object(&self, expr: &Expr) -> Phrase {
        match expr.kind {
            ExprKind::If { .. } | ExprKind::Match(..) | ExprKind::Over(_) | ExprKind::With(..) => {
                self.operand(expr)
            }
            _ => self.amount(expr),
        }
    }

    /// In brackets if it has clauses of its own.
    pub(super) fn side(&self, expr: &Expr) -> Phrase {
        self.bound(expr, Binding::Sum)
    }

    fn bound(&self, expr: &Expr, least: Binding) -> Phrase {
        if binding(expr) >= least {
            self.amount(expr)
        } else {
            phrase!["(", self.amount(expr), ")"]
        }
    }

    /// `50%`, or `the bonus percent`.
    pub(super) fn percentage(&self, expr: &Expr) -> Phrase {
        let amount = self.operand(expr);
        match constant(expr) {
            Some(_) => phrase![amount, "%"],
            None if names_percentage(&amount.to_string()) => amount,
            None => phrase![amount, " percent"],
        }
    }

    pub(super) fn term(&self, name: &Name) -> Option<Phrase> {
        if self.is_member(name) {
            return None;
        }
        let definition = self.definition_at(name).map(Term::Definition);
        Some(Phrase::term(
            self.name(&name.text),
            definition.or(self.input_at(name).map(Term::Input))?,
        ))
    }

    /// A name that is neither declared nor a member is the one that a `sum` or a `best` binds.
    fn is_bound(&self, name: &Name) -> bool {
        self.symbols_of(name).next().is_none()
            && !["none", "yes", "no", "value"].contains(&name.text.as_str())
            && !self.program.members.contains_key(&name.text)
            && self.program.actions.iter().all(|action| action.name.text != name.text)
    }

    fn noun(&self, name: &Name) -> Phrase {
        match self.term(name) {
            Some(term) => phrase!["the ", term],
            None if name.text == "value" => "the total so far".into(),
            None if self.is_bound(name) => "it".into(),
            None => self.name(&name.text).into(),
        }
    }

    fn possessive(&self, owner: &Expr) -> Phrase {
        match &owner.kind {
            ExprKind::Name(name) if self.is_bound(name) => "its".into(),
            // A grid's name only says which of the columns are meant.
            ExprKind::Field(owner, grid) if self.symbols_of(grid).next().is_none() => {
                phrase![self.possessive(owner), " ", self.name(&grid.text)]
            }
            _ => phrase![self.operand(owner), "'s"],
        }
    }

    fn cell(&self, owner: &Expr, field: &Name) -> Phrase {
        let is_kind = |name: &Name| self.symbols_of(name).any(|one| matches!(one, Symbol::Kind(_)));
        if owner.as_name().is_some_and(is_kind) {
            return self.name(&field.text).into();
        }
        phrase![self.possessive(owner), " ", self.name(&field.text)]
    }

    /// The good being made goes without saying.
    fn indexed(&self, owner: &Expr, index: &Expr) -> Phrase {
        let input = index.as_name().and_then(|name| self.input_at(name));
        let is_good = input.is_some_and(|input| !self.program[input].has_default);
        if is_good && matches!(&owner.kind, ExprKind::Field(_, grid) if self.has_label(grid)) {
            self.amount(owner)
        } else if is_good {
            phrase![self.possessive(owner), " figure"]
        } else {
            phrase![self.possessive(owner), " figure for ", self.operand(index)]
        }
    }

    fn call(&self, function: &Name, arguments: &[Expr]) -> Phrase {
        let most = |two, more| if arguments.len() == 2 { two } else { more };
        match (rounding_named(&function.text), function.text.as_str(), arguments) {
            (Some(rounding), _, [inner]) => {
                let manner = match rounding {
                    Rounding::Down => ", rounded down",
                    Rounding::Up => ", rounded up",
                    Rounding::TowardZero => ", dropping any fraction",
                };
                let is_share = as_share(inner).is_some();
                phrase![if is_share { self.amount(inner) } else { self.side(inner) }, manner]
            }
            (_, "min", _) => {
                phrase![most("the lesser of ", "the least of "), self.amounts(arguments, "and")]
            }
            (_, "max", _) => {
                phrase![most("the greater of ", "the greatest of "), self.amounts(arguments, "and")]
            }
            (_, "abs", [inner]) => phrase![self.operand(inner), " without its sign"],
            (_, "float32", [inner]) => self.amount(inner),
            (_, other, _) => {
                phrase!["the ", self.name(other), " of ", self.amounts(arguments, "and")]
            }
        }
    }

    fn arithmetic(&self, operator: Operator, left: &Expr, right: &Expr) -> Phrase {
        // A product is bracketed inside a sum too, since words have no order of operations.
        let chained = |own: Binding| {
            if binding(left) == own { self.amount(left) } else { self.operand(left) }
        };
        let (left, word) = match operator {
            Operator::Add => (chained(Binding::Sum), " plus "),
            Operator::Subtract => (chained(Binding::Sum), " minus "),
            Operator::Multiply => (chained(Binding::Product), " times "),
            Operator::Modulo => (phrase!["the remainder of ", self.operand(left)], " divided by "),
            _ => (chained(Binding::Product), " divided by "),
        };
        phrase![left, word, self.operand(right)]
    }

    fn choice(&self, subject: &Expr, arms: &[Arm]) -> Phrase {
        let arm = |arm: &Arm| match &arm.patterns[..] {
            [] => phrase!["otherwise ", self.side(&arm.value)],
            patterns => {
                let patterns = patterns.iter().map(|pattern| self.amount(pattern)).collect();
                let value = self.side(&arm.value);
                phrase![value, " if ", self.side(subject), " is ", Phrase::list(patterns, "or")]
            }
        };
        Phrase::joined(arms.iter().map(arm), "; ")
    }

    fn over(&self, over: &Over) -> Phrase {
        let all = match over.domain.as_name() {
            Some(name) if self.program.kind_named(&name.text).is_some() => {
                phrase!["every ", self.name(&name.text).to_lowercase()]
            }
            _ => self.operand(&over.domain),
        };
        let filter = over.filter.as_ref().map(|filter| self.condition(filter));
        let counted = filter.map(|filter| phrase![" (each counts ", filter, ")"]);
        let all = phrase![all, counted.unwrap_or_default()];
        match (over.best, constant(&over.body)) {
            (true, Some(_)) => phrase!["the first of ", all],
            (true, None) => {
                phrase!["of ", all, ", the one for which ", self.side(&over.body), " is highest"]
            }
            (false, Some(Scalar::ONE)) => phrase!["the number of ", all],
            (false, _) => phrase![self.side(&over.body), ", summed over ", all],
        }
    }
}

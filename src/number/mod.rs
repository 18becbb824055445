//! The one kind of value that the interpreter handles, and its exact arithmetic.

mod float;

use std::cmp::Ordering;
use std::fmt;

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub};

pub use float::FloatOperator;

use crate::limits;

/// An exact fraction or a fault. A flag is 0 or 1, and a member is its place in its type.
///
/// Faults are values so that a decision diagram can hold them at its leaves. They are packed into
/// the denominator's spare values so that a scalar travels in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    numerator: i64,
    denominator: i64,
}

/// An expression's place in its program. A fault keeps it as its site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub u32);

impl ExprId {
    /// The site of an operation that is in no program's text, or that can't fault.
    pub const NOWHERE: ExprId = ExprId(u32::MAX);
}

/// A `never`'s place in its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NeverId(pub u32);

/// Why a situation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Refused(NeverId),
    /// A `with` or an action gave an input a value that it can't take.
    OutOfRange(ExprId),
    DivisionByZero(ExprId),
    Overflow(ExprId),
}

impl From<Fault> for Scalar {
    fn from(fault: Fault) -> Self {
        let (index, denominator) = match fault {
            Fault::Refused(never) => (never.0, 0),
            Fault::OutOfRange(site) => (site.0, -1),
            Fault::DivisionByZero(site) => (site.0, -2),
            Fault::Overflow(site) => (site.0, -3),
        };
        Scalar { numerator: index.into(), denominator }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down,
    Up,
    TowardZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Division and rounding in one step, which spares reducing a fraction.
    Quotient(Rounding),
    Float32(FloatOperator),
    Modulo,
    Min,
    Max,
    /// The right side, unless the left is a fault.
    Replace,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Scalar {
    pub const ZERO: Scalar = Scalar::whole(0);
    pub const ONE: Scalar = Scalar::whole(1);

    pub const fn whole(number: i64) -> Self {
        Scalar { numerator: number, denominator: 1 }
    }

    pub const fn flag(on: bool) -> Self {
        Scalar::whole(on as i64)
    }

    /// Reads `12`, `-1.5`, `1/3` or `50%`. `None` past the limit on digits, or for `1/0`.
    pub fn parse(text: &str) -> Option<Scalar> {
        let decimal = |text: &str| {
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            let digits = text.bytes().filter(u8::is_ascii_digit).count();
            if digits > limits::DIGITS || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
            let numerator: i128 = format!("{whole}{fraction}").parse().ok()?;
            Some(Ratio::new(numerator, 10_i128.pow(fraction.len() as u32)))
        };
        let ratio = match (text.strip_suffix('%'), text.split_once('/')) {
            (Some(percent), _) => decimal(percent)? / 100,
            (None, Some((above, below))) => decimal(above)?.checked_div(&decimal(below)?)?,
            (None, None) => decimal(text)?,
        };
        Scalar::narrowed(ratio)
    }

    pub fn parts(self) -> (i64, i64) {
        (self.numerator, self.denominator)
    }

    #[inline]
    pub fn is_fault(self) -> bool {
        self.denominator <= 0
    }

    /// Whether this marks a situation that can't occur, as opposed to a mistake in the rules.
    pub fn is_refusal(self) -> bool {
        matches!(self.fault(), Some(Fault::Refused(_) | Fault::OutOfRange(_)))
    }

    pub fn fault(self) -> Option<Fault> {
        let index = self.numerator as u32;
        match self.denominator {
            1.. => None,
            0 => Some(Fault::Refused(NeverId(index))),
            -1 => Some(Fault::OutOfRange(ExprId(index))),
            -2 => Some(Fault::DivisionByZero(ExprId(index))),
            _ => Some(Fault::Overflow(ExprId(index))),
        }
    }

    #[inline]
    pub fn as_whole(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    /// A flag's or member's number. The type checker guarantees that it is one.
    #[inline]
    pub fn index(self) -> usize {
        self.numerator as usize
    }

    pub fn signum(self) -> i64 {
        self.numerator.signum()
    }

    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// Orders two numbers.
    pub fn compare(&self, other: &Scalar) -> Ordering {
        let cross = |a: &Scalar, b: &Scalar| i128::from(a.numerator) * i128::from(b.denominator);
        cross(self, other).cmp(&cross(other, self))
    }

    pub fn plus(self, other: Scalar) -> Scalar {
        Operator::Add.of(self, other)
    }

    pub fn minus(self, other: Scalar) -> Scalar {
        Operator::Subtract.of(self, other)
    }

    pub fn times(self, other: Scalar) -> Scalar {
        Operator::Multiply.of(self, other)
    }

    pub fn divided_by(self, other: Scalar) -> Scalar {
        Operator::Divide.of(self, other)
    }

    /// The number with its sign, as in `+2`.
    pub fn signed(self) -> String {
        format!("{}{self}", if self.numerator > 0 { "+" } else { "" })
    }

    #[inline]
    pub fn rounded(self, rounding: Rounding) -> Scalar {
        if self.denominator <= 1 {
            return self;
        }
        Scalar::whole(rounding.divide(self.numerator, self.denominator))
    }

    fn widened(self) -> Ratio<i128> {
        Ratio::new_raw(self.numerator.into(), self.denominator.into())
    }

    fn narrowed(ratio: Ratio<i128>) -> Option<Scalar> {
        let (numerator, denominator) = ratio.into_raw();
        Some(Scalar {
            numerator: numerator.try_into().ok()?,
            denominator: denominator.try_into().ok()?,
        })
    }
}

impl Rounding {
    /// Divides by a positive number.
    #[inline]
    fn divide(self, above: i64, below: i64) -> i64 {
        let (quotient, remainder) = (above / below, above % below);
        match self {
            Rounding::Down => quotient - i64::from(remainder < 0),
            Rounding::Up => quotient + i64::from(remainder > 0),
            Rounding::TowardZero => quotient,
        }
    }
}

impl Operator {
    /// For arithmetic that is in no program's text. A fault in its result can only be tested for.
    pub fn of(self, left: Scalar, right: Scalar) -> Scalar {
        self.apply(left, right, ExprId::NOWHERE)
    }

    /// `site` is where a fault would be reported.
    #[inline(always)]
    pub fn apply(self, left: Scalar, right: Scalar, site: ExprId) -> Scalar {
        if let (Some(a), Some(b)) = (left.as_whole(), right.as_whole())
            && let Some(result) = self.on_wholes(a, b)
        {
            return Scalar::whole(result);
        }
        self.on_fractions(left, right, site)
    }

    /// The common case, or `None` to take the long way.
    #[inline(always)]
    fn on_wholes(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => (b > 0 && a % b == 0).then(|| a / b),
            Operator::Quotient(rounding) => (b > 0).then(|| rounding.divide(a, b)),
            Operator::Float32(_) => None,
            Operator::Modulo => (b > 0).then(|| a.rem_euclid(b)),
            Operator::Min => Some(a.min(b)),
            Operator::Max => Some(a.max(b)),
            Operator::Replace => Some(b),
            Operator::Equal => Some((a == b).into()),
            Operator::NotEqual => Some((a != b).into()),
            Operator::Less => Some((a < b).into()),
            Operator::AtMost => Some((a <= b).into()),
            Operator::Greater => Some((a > b).into()),
            Operator::AtLeast => Some((a >= b).into()),
        }
    }

    #[inline(never)]
    fn on_fractions(self, left: Scalar, right: Scalar, site: ExprId) -> Scalar {
        if let Some(fault) = [left, right].into_iter().find(|side| side.is_fault()) {
            return fault;
        }
        let (a, b, order) = (left.widened(), right.widened(), left.compare(&right));
        let result = match self {
            Operator::Divide | Operator::Quotient(_) | Operator::Modulo
                if right == Scalar::ZERO =>
            {
                return Fault::DivisionByZero(site).into();
            }
            Operator::Add => a.checked_add(&b),
            Operator::Subtract => a.checked_sub(&b),
            Operator::Multiply => a.checked_mul(&b),
            Operator::Divide => a.checked_div(&b),
            Operator::Quotient(rounding) => {
                return Operator::Divide.on_fractions(left, right, site).rounded(rounding);
            }
            Operator::Float32(operator) => return operator.apply(left, right, site),
            Operator::Modulo => {
                a.checked_div(&b).and_then(|times| a.checked_sub(&times.floor().checked_mul(&b)?))
            }
            Operator::Min => return if order.is_le() { left } else { right },
            Operator::Max => return if order.is_ge() { left } else { right },
            Operator::Replace => return right,
            Operator::Equal => return Scalar::flag(order.is_eq()),
            Operator::NotEqual => return Scalar::flag(order.is_ne()),
            Operator::Less => return Scalar::flag(order.is_lt()),
            Operator::AtMost => return Scalar::flag(order.is_le()),
            Operator::Greater => return Scalar::flag(order.is_gt()),
            Operator::AtLeast => return Scalar::flag(order.is_ge()),
        };
        result.and_then(Scalar::narrowed).unwrap_or(Fault::Overflow(site).into())
    }

    pub fn is_comparison(self) -> bool {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
        matches!(self, Equal | NotEqual | Less | AtMost | Greater | AtLeast)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            2.. => write!(f, "{}/{}", self.numerator, self.denominator),
            _ => f.write_str("n/a"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(left: &str, operator: Operator, right: &str) -> Scalar {
        operator.apply(Scalar::parse(left).unwrap(), Scalar::parse(right).unwrap(), ExprId(7))
    }

    #[test]
    fn arithmetic_is_exact() {
        assert_eq!(apply("1/3", Operator::Add, "50%").to_string(), "5/6");
        assert_eq!(apply("1.5", Operator::Divide, "-2").to_string(), "-3/4");
        assert_eq!(apply("-1", Operator::Modulo, "4").to_string(), "3");
        assert_eq!(apply("7", Operator::Modulo, "-4").to_string(), "-1");
    }

    #[test]
    fn negative_numbers_round_each_way() {
        for (rounding, expected) in
            [(Rounding::Down, -4), (Rounding::Up, -3), (Rounding::TowardZero, -3)]
        {
            assert_eq!(apply("-7", Operator::Quotient(rounding), "2"), Scalar::whole(expected));
            assert_eq!(apply("7", Operator::Quotient(rounding), "-2"), Scalar::whole(expected));
        }
    }

    #[test]
    fn faults_name_their_site() {
        let large = "999999999999999999";
        assert_eq!(
            apply("1", Operator::Modulo, "0").fault(),
            Some(Fault::DivisionByZero(ExprId(7)))
        );
        assert_eq!(
            apply(large, Operator::Multiply, large).fault(),
            Some(Fault::Overflow(ExprId(7)))
        );
    }
}

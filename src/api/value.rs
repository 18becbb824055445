//! The values that rules and lets have.

use std::fmt;

use crate::model::Scalar;

/// An exact fraction. It displays as `3` or `1/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number(pub(super) Scalar);

impl Number {
    /// The number above the line, which carries the sign. The fraction is in lowest terms.
    pub fn numerator(self) -> i64 {
        self.0.parts().0
    }

    /// The number below the line, at least 1.
    pub fn denominator(self) -> i64 {
        self.0.parts().1
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.0.to_f64()
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Number(Scalar::whole(number))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.compare(&other.0)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The value of a rule, which is always a number, or of a let.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A number.
    Number(Number),
    /// Yes or no.
    Flag(bool),
    /// A member's name, or `none`.
    Member(&'a str),
}

impl Value<'_> {
    /// The number, if it is one.
    #[inline]
    pub fn as_number(self) -> Option<Number> {
        if let Value::Number(number) = self { Some(number) } else { None }
    }

    /// The number, if it is a whole one.
    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        self.as_number()?.0.as_whole()
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Value::Number(number.into())
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(number) => number.fmt(f),
            Value::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Value::Member(name) => f.write_str(name),
        }
    }
}

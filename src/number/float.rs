//! 32-bit floats, for games that compute in them. Each is kept as the fraction that it stands for.

use num_traits::float::FloatCore;

use super::{ExprId, Fault, Operator, Scalar};

/// An operation whose result is rounded to the nearest float, with a tie going to the even one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `a + a * b / 100`, rounded after each of its three steps.
    AddPercent,
}

impl FloatOperator {
    /// The rounded form of an exact operator, if it has one.
    pub fn rounding(exact: Operator) -> Option<FloatOperator> {
        match exact {
            Operator::Add => Some(FloatOperator::Add),
            Operator::Subtract => Some(FloatOperator::Subtract),
            Operator::Multiply => Some(FloatOperator::Multiply),
            Operator::Divide => Some(FloatOperator::Divide),
            _ => None,
        }
    }

    /// Neither side is a fault.
    pub(super) fn apply(self, left: Scalar, right: Scalar, site: ExprId) -> Scalar {
        let (a, b) = (nearest(left), nearest(right));
        // On two floats the processor rounds the exact result, which need not fit in a scalar.
        let are_floats = fraction(a) == Some(left) && fraction(b) == Some(right);
        let exactly = |operator: Operator| {
            let result = operator.apply(left, right, site);
            if result.is_fault() { result } else { scalar(nearest(result), site) }
        };
        match self {
            FloatOperator::Add if are_floats => scalar(a + b, site),
            FloatOperator::Subtract if are_floats => scalar(a - b, site),
            FloatOperator::Multiply if are_floats => scalar(a * b, site),
            FloatOperator::Divide if are_floats && b != 0.0 => scalar(a / b, site),
            FloatOperator::Add => exactly(Operator::Add),
            FloatOperator::Subtract => exactly(Operator::Subtract),
            FloatOperator::Multiply => exactly(Operator::Multiply),
            FloatOperator::Divide => exactly(Operator::Divide),
            FloatOperator::AddPercent => scalar(a + a * b / 100.0, site),
        }
    }
}

fn nearest(number: Scalar) -> f32 {
    let (above, below) = (number.numerator.unsigned_abs(), number.denominator.unsigned_abs());
    if below.is_power_of_two() {
        return number.numerator as f32 / below as f32;
    }
    // Going through `f64` would round twice. Instead the quotient gets over 60 bits, and its last
    // one is set if there is a remainder, so that only a true tie looks like one.
    let shift = u128::from(above).leading_zeros();
    let (above, below) = (u128::from(above) << shift, u128::from(below));
    let quotient = (above / below) | u128::from(above % below != 0);
    quotient as f32 / (1_u128 << shift) as f32 * number.signum() as f32
}

/// `None` for a float that is too large or too fine for a scalar.
fn fraction(float: f32) -> Option<Scalar> {
    if float == 0.0 {
        return Some(Scalar::ZERO);
    }
    let (mantissa, exponent, sign) = float.integer_decode();
    let zeros = mantissa.trailing_zeros();
    let odd = (mantissa >> zeros) as i64 * i64::from(sign);
    let exponent = i32::from(exponent) + zeros as i32;
    let scale = 2_i64.checked_pow(exponent.unsigned_abs())?;
    if exponent < 0 {
        Some(Scalar { numerator: odd, denominator: scale })
    } else {
        odd.checked_mul(scale).map(Scalar::whole)
    }
}

fn scalar(float: f32, site: ExprId) -> Scalar {
    fraction(float).unwrap_or(Fault::Overflow(site).into())
}

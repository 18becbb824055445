//! Exact numbers as players write them: `⅓`, `1½`, `+50%`.

use crate::model::Scalar;

/// A fraction with a larger denominator than this reads better as a decimal.
const MOST_PARTS: u64 = 60;
const GLYPHS: [(u64, u64, char); 11] = [
    (1, 2, '½'),
    (1, 3, '⅓'),
    (2, 3, '⅔'),
    (1, 4, '¼'),
    (3, 4, '¾'),
    (1, 6, '⅙'),
    (5, 6, '⅚'),
    (1, 8, '⅛'),
    (3, 8, '⅜'),
    (5, 8, '⅝'),
    (7, 8, '⅞'),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Notation {
    Plain,
    /// 1/2 is `50%`.
    Percentage,
    /// 3/2 is `+50%`.
    Bonus,
}

impl Notation {
    pub fn figure(self, value: Scalar) -> String {
        match self {
            Notation::Plain => number(value),
            Notation::Percentage => format!("{}%", number(hundredfold(value))),
            Notation::Bonus => self.change(value.minus(Scalar::ONE)),
        }
    }

    /// The difference between two figures, with its sign.
    pub fn change(self, change: Scalar) -> String {
        match self {
            Notation::Plain => signed(change),
            Notation::Percentage | Notation::Bonus => format!("{}%", signed(hundredfold(change))),
        }
    }

    /// The figure that stands for nothing.
    pub fn nothing(self) -> Scalar {
        if self == Notation::Bonus { Scalar::ONE } else { Scalar::ZERO }
    }
}

fn hundredfold(value: Scalar) -> Scalar {
    value.times(Scalar::whole(100))
}

pub fn signed(value: Scalar) -> String {
    let is_up = !value.is_fault() && value.signum() > 0;
    format!("{}{}", if is_up { "+" } else { "" }, number(value))
}

/// Exact, unless it starts with `≈`.
pub fn number(value: Scalar) -> String {
    if value.is_fault() {
        return "n/a".to_owned();
    }
    let sign = if value.signum() < 0 { "−" } else { "" };
    let (above, below) = (value.parts().0.unsigned_abs(), value.parts().1.unsigned_abs());
    let (whole, rest) = (above / below, above % below);
    let glyph = GLYPHS.iter().find(|(top, bottom, _)| (*top, *bottom) == (rest, below));
    match glyph {
        _ if rest == 0 => format!("{sign}{whole}"),
        Some((.., glyph)) if whole == 0 => format!("{sign}{glyph}"),
        Some((.., glyph)) => format!("{sign}{whole}{glyph}"),
        None if 1000 % below == 0 => {
            let thousandths = format!("{:03}", rest * (1000 / below));
            format!("{sign}{whole}.{}", thousandths.trim_end_matches('0'))
        }
        None if below > MOST_PARTS => {
            let decimal = format!("{:.3}", value.to_f64().abs());
            format!("≈{sign}{}", decimal.trim_end_matches('0').trim_end_matches('.'))
        }
        None if whole == 0 => format!("{sign}{rest}/{below}"),
        None => format!("{sign}{whole}\u{a0}{rest}/{below}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_as_players_say_them() {
        let cases = [
            (Notation::Plain, "1/3", "⅓"),
            (Notation::Plain, "200/3", "66⅔"),
            (Notation::Plain, "-3/2", "−1½"),
            (Notation::Plain, "23/20", "1.15"),
            (Notation::Plain, "1/9", "1/9"),
            (Notation::Plain, "17/7", "2\u{a0}3/7"),
            (Notation::Plain, "13421773/134217728", "≈0.1"),
            (Notation::Bonus, "3/2", "+50%"),
            (Notation::Bonus, "1", "0%"),
            (Notation::Bonus, "2/3", "−33⅓%"),
            (Notation::Percentage, "1/8", "12½%"),
        ];
        for (notation, value, text) in cases {
            assert_eq!(notation.figure(Scalar::parse(value).unwrap()), text);
        }
    }
}

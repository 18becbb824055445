//! What an improvement adds to a defender's strength.

use super::stages::Slot;
use super::{Writer, is_among};
use crate::formats::tree::{Cell, Expr, Operation};
use crate::formats::unciv::files::stats;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::{Improvement, Object};
use crate::number::Scalar;

pub const DEFENSIVE_BONUS: &str = "Gives a defensive bonus of []%";

/// The share that one of a unique's parameters gives as a percentage.
pub fn share(unique: &Unique, parameter: usize) -> Scalar {
    let percent = unique.parameters.get(parameter).and_then(|it| stats::float(it));
    percent.unwrap_or(Scalar::ZERO).divided_by(Scalar::whole(100))
}

/// The bonuses that have no conditionals.
pub fn defence_cell(improvement: &Object<Improvement>) -> Cell {
    let bonuses = || improvement.with_form(DEFENSIVE_BONUS).filter(|it| it.is_unconditional());
    let total = bonuses().map(|it| share(it, 0)).fold(Scalar::ZERO, Scalar::plus);
    Cell { origin: bonuses().next().map(|it| it.text.span), ..Cell::number(total) }
}

impl Writer<'_> {
    pub(super) fn write_defence(&mut self) {
        for (place, improvement) in self.map.improvements.iter().enumerate() {
            for unique in improvement.with_form(DEFENSIVE_BONUS).filter(|it| !it.is_unconditional())
            {
                let is_it = is_among("improvement", [&self.members.improvements[place]]);
                let test = Expr::all([is_it, self.applies(unique)]);
                let label = format!("{} defence", improvement.name.as_str());
                self.add_unique(
                    Slot::DEFENCE,
                    &label,
                    unique,
                    Operation::Add(share(unique, 0).into()),
                    test,
                );
            }
        }
    }
}

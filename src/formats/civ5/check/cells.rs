//! Cells that the game's program reads as something other than what they say.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::diagnostic::{Code, Finding};
use crate::formats::civ5::rows::Row;
use crate::objects::{Field, Shape, Type};

/// The game declares some columns of names as numbers, so its own rows say which hold numbers.
fn holds_names(field: &Field, row: Row, checker: &Checker) -> bool {
    let mut others = checker.database.rows(&row.table().name).filter(|it| it.object.layer == 0);
    field.key.ends_with("Type") || others.any(|it| it.text(&field.key).is_some())
}

/// Of the defines that the game ships, only one holds a text. A mod's own may hold anything.
fn is_global_number(field: &Field, row: Row) -> bool {
    row.table().name == "Defines"
        && field.key.is("Value")
        && row.object.overrides
        && row.name() != "QUICKSAVE"
}

impl Checker<'_> {
    pub(super) fn numbers(&mut self) {
        // One statement may write such a cell in every row.
        let mut reported = FxHashSet::default();
        for row in self.written.iter().filter(|row| row.object.layer > 0) {
            for field in &row.object.fields {
                let (column, place) = (&field.key, field.value.span);
                let finding = match (row.property(column).map(|it| it.ty), &field.value.shape) {
                    (Some(Type::Integer), Shape::Untyped(number)) => Finding::new(
                        Code::GameQuirk,
                        place,
                        format!("`{column}` holds whole numbers, and this is {number}"),
                    )
                    .note("the game drops what follows the point"),
                    (Some(Type::Integer), Shape::Text(text)) if !holds_names(field, *row, self) => {
                        Finding::new(
                            Code::GameValue,
                            place,
                            format!("`{column}` holds whole numbers, and this is `{text}`"),
                        )
                        .note(format!("the game reads it as {}", row.number(column)))
                    }
                    (Some(Type::Flag), Shape::Text(text)) if !holds_names(field, *row, self) => {
                        Finding::new(
                            Code::GameValue,
                            place,
                            format!("`{column}` is true or false, and this is `{text}`"),
                        )
                        .note(format!("the game reads it as {}", row.is(column)))
                    }
                    (_, Shape::Text(text))
                        if is_global_number(field, *row) && text.trim().parse::<f64>().is_err() =>
                    {
                        let message = format!("`{}` is a number, and this is `{text}`", row.name());
                        Finding::new(Code::GameValue, place, message)
                            .note(format!("the game reads it as {}", row.number(column)))
                    }
                    _ => continue,
                };
                if reported.insert((place, column.as_str())) {
                    self.log.loads(finding);
                }
            }
        }
    }
}

//! Tables and their cells.

use super::Member;
use crate::number::Scalar;
use crate::source::Span;

/// The type of an input or a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Flag,
    Number,
    Range(i64, i64),
    Member(&'static str),
    Optional(&'static str),
    Set(&'static str),
}

pub struct Grid {
    pub kind: &'static str,
    /// The name after `as`.
    pub name: Option<String>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub enum Column {
    Named(&'static str, Type),
    /// The figures for one member of another type, such as a good.
    Of(Member),
}

pub struct Row {
    pub member: Member,
    pub origin: Option<Span>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub value: CellValue,
    pub origin: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CellValue {
    Number(Scalar),
    /// So many hundredths, written with `%`.
    Percent(Scalar),
    Flag(bool),
    /// One member, a set of them, or none.
    Members(Vec<Member>),
    /// In a patch, the cell as it is.
    Keep,
}

impl Cell {
    pub fn number(number: Scalar) -> Self {
        Cell { value: CellValue::Number(number), origin: None }
    }

    /// A whole number that the game's file may leave out.
    pub fn written(figure: Option<(i64, Span)>) -> Self {
        match figure {
            Some((number, origin)) => Cell::number(Scalar::whole(number)).at(origin),
            None => Cell::number(Scalar::ZERO),
        }
    }

    pub fn flag(on: bool) -> Self {
        Cell { value: CellValue::Flag(on), origin: None }
    }

    pub fn members<'a>(members: impl IntoIterator<Item = &'a Member>) -> Self {
        Cell { value: CellValue::Members(members.into_iter().cloned().collect()), origin: None }
    }

    pub fn at(self, origin: Span) -> Self {
        Cell { origin: Some(origin), ..self }
    }
}

//! A mod's changes as data. Tables, members and rules go by their names, which both sides share.

use crate::model::{CellValue, Column, ExprId, Program, Scalar, Stage, Type};
use crate::source::Span;

#[derive(Default)]
pub struct Changes<'a> {
    /// The members that the game's own tables have gained.
    pub members: Vec<NewMember<'a>>,
    /// For a new member, these are the cells that are not its model's, or without one not empty.
    pub cells: Vec<CellChange<'a>>,
    /// In each rule's order.
    pub stages: Vec<StageChange<'a>>,
    /// The game's lets and the parts of its actions that are written otherwise now, by name.
    pub values: Vec<(&'a str, Span)>,
}

pub struct NewMember<'a> {
    pub table: &'a str,
    pub name: &'a str,
    /// The member of the game's own that it is `like`, directly or through other new ones.
    pub like: Option<&'a str>,
    pub span: Span,
}

pub struct CellChange<'a> {
    pub table: &'a str,
    pub grid: Option<&'a str>,
    pub column: &'a str,
    pub member: &'a str,
    pub old: Cell<'a>,
    pub new: Cell<'a>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Number(Scalar),
    Flag(bool),
    /// `None` for `none`.
    Member(Option<&'a str>),
    /// In the order of their names.
    Set(Vec<&'a str>),
}

impl<'a> Cell<'a> {
    pub fn of(program: &'a Program, column: &Column, member: usize) -> Self {
        match (&column.cells[member], column.ty) {
            (CellValue::Set(members), Some(Type::Set(kind))) => {
                let name = |member: &u32| program[kind].member_name(*member as usize);
                let mut names: Vec<&str> = members.iter().map(name).collect();
                names.sort_unstable();
                Cell::Set(names)
            }
            (CellValue::Set(_), _) => Cell::Set(Vec::new()),
            (CellValue::One(value), Some(Type::Flag)) => Cell::Flag(*value != Scalar::ZERO),
            (CellValue::One(value), Some(Type::Member { kind, .. })) => {
                let is_none = value.index() == program[kind].none as usize;
                Cell::Member((!is_none).then(|| program[kind].member_name(value.index())))
            }
            (CellValue::One(value), _) => Cell::Number(*value),
        }
    }

    /// The empty cell of the same type.
    pub fn emptied(&self) -> Self {
        match self {
            Cell::Number(_) => Cell::Number(Scalar::ZERO),
            Cell::Flag(_) => Cell::Flag(false),
            Cell::Member(_) => Cell::Member(None),
            Cell::Set(_) => Cell::Set(Vec::new()),
        }
    }
}

/// A stage that is added, one that is removed, or the old and the new text of one.
pub struct StageChange<'a> {
    pub rule: &'a str,
    /// In the game's rules.
    pub old: Option<Placed<'a>>,
    /// In the wanted ones.
    pub new: Option<Placed<'a>>,
    /// The mod's line.
    pub span: Span,
}

/// A stage, with where it stands in its rule.
#[derive(Clone)]
pub struct Placed<'a> {
    pub stage: &'a Stage,
    /// What the groups around it ask for.
    pub within: Vec<Requirement>,
    /// The nearest of the game's own stages before it, removed ones too.
    pub follows: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requirement {
    Holds(ExprId),
    /// The condition of an earlier branch.
    Fails(ExprId),
}

impl Requirement {
    pub fn expr(self) -> ExprId {
        match self {
            Requirement::Holds(expr) | Requirement::Fails(expr) => expr,
        }
    }
}

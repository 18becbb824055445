//! A mod's changes as data. Tables, members and rules go by their names, which both sides share.

use super::Clause;
use crate::model::{CellValue, Column, Program, Scalar, Stage, Type};
use crate::sorting::Sort;
use crate::source::Span;

#[derive(Clone, Default)]
pub struct Changes<'a> {
    /// The members that the game's own tables have gained, and that stand for no object.
    pub members: Vec<NewMember<'a>>,
    /// For a new member, these are the cells that are not its model's, or without one not empty.
    pub cells: Vec<CellChange<'a>>,
    /// In each rule's order.
    pub stages: Vec<StageChange<'a>>,
    /// The game's lets that are written otherwise now, by name.
    pub values: Vec<(&'a str, Span)>,
}

impl Changes<'_> {
    /// Whether a cell is a new member's.
    pub fn is_new(&self, cell: &CellChange) -> bool {
        self.members.iter().any(|new| (new.table, new.name) == (cell.table, cell.member))
    }
}

#[derive(Clone)]
pub struct NewMember<'a> {
    pub table: &'a str,
    pub name: &'a str,
    /// The member of the game's own that it is `like`, directly or through other new ones.
    pub like: Option<&'a str>,
    pub span: Span,
}

#[derive(Clone)]
pub struct CellChange<'a> {
    pub table: &'a str,
    pub grid: Option<&'a str>,
    pub column: &'a str,
    pub member: &'a str,
    pub old: Content<'a>,
    pub new: Content<'a>,
    pub span: Span,
}

/// What a cell holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content<'a> {
    Number(Scalar),
    Flag(bool),
    /// `None` for `none`.
    Member(Option<&'a str>),
    /// In the order of their names.
    Set(Vec<&'a str>),
}

impl<'a> Content<'a> {
    pub fn of(program: &'a Program, column: &Column, member: usize) -> Self {
        match (&column.cells[member], column.ty) {
            (CellValue::Set(members), Some(Type::Set(kind))) => {
                let name = |member: &u32| program[kind].member_name(*member as usize);
                let mut names: Vec<&str> = members.iter().map(name).collect();
                names.order();
                Content::Set(names)
            }
            (CellValue::Set(_), _) => Content::Set(Vec::new()),
            (CellValue::One(value), Some(Type::Flag)) => Content::Flag(*value != Scalar::ZERO),
            (CellValue::One(value), Some(Type::Member { kind, .. })) => {
                let is_none = value.index() == program[kind].none as usize;
                Content::Member((!is_none).then(|| program[kind].member_name(value.index())))
            }
            (CellValue::One(value), _) => Content::Number(*value),
        }
    }

    /// A column of a named grid is written `grid.column`.
    pub fn at(program: &'a Program, table: &str, member: &str, column: &str) -> Option<Self> {
        let (grid, name) = column.split_once('.').map_or((None, column), |it| (Some(it.0), it.1));
        let kind = program.kind_named(table)?;
        let mut columns = program[kind].columns.iter();
        let column = columns.find(|it| it.grid.as_deref() == grid && it.name.text == name)?;
        Some(Content::of(program, column, program.member_named(kind, member)? as usize))
    }

    /// The empty cell of the same type.
    pub fn emptied(&self) -> Self {
        match self {
            Content::Number(_) => Content::Number(Scalar::ZERO),
            Content::Flag(_) => Content::Flag(false),
            Content::Member(_) => Content::Member(None),
            Content::Set(_) => Content::Set(Vec::new()),
        }
    }
}

/// A stage that is added, one that is removed, or the old and the new text of one.
#[derive(Clone)]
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
    pub within: Vec<Clause>,
    /// How many of those clauses, from the first, belong to groups of the game's own.
    pub games_clauses: usize,
    /// The nearest of the game's own stages before it, removed ones too.
    pub follows: Option<&'a str>,
}

impl<'a> Placed<'a> {
    /// A stage without what is around it.
    pub fn alone(stage: &'a Stage) -> Self {
        Placed { stage, within: Vec::new(), games_clauses: 0, follows: None }
    }
}

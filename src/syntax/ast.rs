//! The tree that the parser builds. A part that could not be read is a `Bad` node.

use crate::number::{Operator, Rounding, Scalar};
pub use crate::source::Name;
use crate::source::Span;

#[derive(Clone, Debug)]
pub enum Declaration {
    Extends {
        base: Name,
        is_path: bool,
        /// The paths after `with`.
        mods: Vec<Name>,
    },
    Enum {
        name: Name,
        members: Vec<Name>,
    },
    Table(Grid),
    Columns(Grid),
    AddMembers {
        name: Name,
        members: Vec<Name>,
    },
    AddRows(Grid),
    PatchRows(Grid),
    RemoveMembers {
        name: Name,
        members: Vec<Name>,
    },
    /// The rows of a list in a game's objects.
    RemoveRows(Grid),
    PatchRule {
        name: Name,
        edits: Vec<Edit>,
    },
    PatchAction {
        name: Name,
        lines: Vec<ActionLine>,
    },
    Define(Definition),
    Replace(Definition),
    Default {
        name: Name,
        value: Cell,
    },
    RemoveNever(Name),
    RemoveAction(Name),
    Expect(Expect),
    Always(Expr),
    /// Always a mistake. It is reported once the names in it can be looked up.
    Assignment(Assignment),
    /// Names that an unreadable declaration may have meant to declare.
    Bad(Vec<String>),
}

/// `plains.food = 5`, `plains[food] += 1` or `docks = no`.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub path: Vec<Name>,
    /// The sign before the `=`.
    pub step: Option<char>,
    pub value: String,
    pub span: Span,
}

/// A declaration that a mod may replace.
#[derive(Clone, Debug)]
pub enum Definition {
    Input(Input),
    Let(Let),
    Rule(Rule),
    Never(Never),
    Action(Action),
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: Name,
    pub ty: TypeRef,
    pub default: Option<Cell>,
    pub secondary: bool,
}

#[derive(Clone, Debug)]
pub struct Let {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Never {
    pub label: Option<Name>,
    pub condition: Expr,
    pub reason: String,
    pub force: Force,
    pub span: Span,
}

/// What a line with a condition and a reason says of its situations.
#[derive(Clone, Debug)]
pub enum Force {
    /// `never`.
    Impossible,
    /// `unusual`, with the names after `for`.
    Unusual(Vec<Name>),
}

impl Never {
    pub fn keyword(&self) -> &'static str {
        match self.force {
            Force::Impossible => "never",
            Force::Unusual(_) => "unusual",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expect {
    pub condition: Expr,
    pub settings: Vec<Setting>,
    pub span: Span,
}

/// `road`, `plains` or `river=minor`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: Name,
    pub value: Option<Cell>,
}

#[derive(Clone, Debug)]
pub enum TypeRef {
    Named { name: Name, optional: bool },
    Set(Name),
    Range { low: Cell, high: Cell },
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub table: Name,
    /// The name after `as`.
    pub name: Option<Name>,
    /// `None` if the header could not be read.
    pub header: Option<Vec<Column>>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: Name,
    pub ty: Option<TypeRef>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub member: Name,
    /// `None` if the row could not be read.
    pub cells: Option<Vec<Cell>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub kind: CellKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum CellKind {
    /// `-`
    Blank,
    /// `_`
    Keep,
    Number(Scalar),
    /// In a mod's grid, a number with a sign, and its text. It may be a slip for a relative cell.
    Signed(Scalar, String),
    Relative(Relative),
    /// One name, or several joined by `+`.
    Names(Vec<Name>),
    Bad,
}

/// A change to what a cell holds.
#[derive(Clone, Debug)]
pub enum Relative {
    /// `_+1`, `_-1`
    Number(Scalar),
    /// `_+a-b`
    Members { added: Vec<Name>, removed: Vec<Name> },
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: Name,
    pub per: Option<PerMember>,
    pub needs: Vec<Need>,
    /// Its own turns, then those of patches. Each may read the one before as `value`.
    pub takes: Vec<Expr>,
    pub sets: Vec<Change>,
    pub has_bad_line: bool,
}

/// `per i in Table where …`
#[derive(Clone, Debug)]
pub struct PerMember {
    pub binder: Name,
    pub table: Name,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Need {
    pub label: Option<Name>,
    pub condition: Expr,
    pub reason: Option<String>,
}

#[derive(Clone, Debug)]
pub enum ActionLine {
    Needs(Need),
    Takes(Expr),
    Sets(Change),
    /// In a patch, the label of a need.
    Remove(Name),
    Bad(Span),
}

impl ActionLine {
    pub fn span(&self) -> Span {
        match self {
            ActionLine::Needs(Need { condition: expr, .. }) | ActionLine::Takes(expr) => expr.span,
            ActionLine::Sets(change) => change.input.span.to(change.value.span),
            ActionLine::Remove(label) => label.span,
            ActionLine::Bad(span) => *span,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub input: Name,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: Name,
    pub head: Span,
    pub per: Option<Name>,
    pub whole: Option<Span>,
    pub helper: bool,
    pub float32: bool,
    pub bounds: Vec<Operation>,
    pub steps: Vec<RuleLine>,
}

#[derive(Clone, Debug)]
pub enum RuleLine {
    Stage(Box<Stage>),
    Group {
        label: Option<Name>,
        branches: Vec<Branch>,
    },
    Never(Never),
    /// An unreadable line, with the name that it seems to have.
    Bad(Option<Name>),
}

impl RuleLine {
    pub fn name(&self) -> Option<&Name> {
        match self {
            RuleLine::Stage(stage) => stage.name.as_ref(),
            RuleLine::Group { label, .. }
            | RuleLine::Never(Never { label, .. })
            | RuleLine::Bad(label) => label.as_ref(),
        }
    }

    /// Its name, if that is written before a colon.
    pub fn label(&self) -> Option<&Name> {
        match self {
            RuleLine::Stage(stage) => stage.label.as_ref(),
            RuleLine::Bad(_) => None,
            other => other.name(),
        }
    }

    pub fn walk_names_mut(steps: &mut [RuleLine], visit: &mut impl FnMut(&mut Name)) {
        for step in steps {
            match step {
                RuleLine::Stage(stage) => stage.name.iter_mut().for_each(&mut *visit),
                RuleLine::Never(never) => never.label.iter_mut().for_each(&mut *visit),
                RuleLine::Group { label, branches } => {
                    label.iter_mut().for_each(&mut *visit);
                    for branch in branches {
                        RuleLine::walk_names_mut(&mut branch.steps, visit);
                    }
                }
                RuleLine::Bad(_) => {}
            }
        }
    }

    /// Visits every step, inside groups too, in order.
    pub fn walk<'a>(steps: &'a [RuleLine], visit: &mut impl FnMut(&'a RuleLine)) {
        for step in steps {
            visit(step);
            if let RuleLine::Group { branches, .. } = step {
                branches.iter().for_each(|branch| RuleLine::walk(&branch.steps, visit));
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// `None` for a plain `else`.
    pub condition: Option<Expr>,
    pub head: Span,
    pub steps: Vec<RuleLine>,
}

#[derive(Clone, Debug)]
pub struct Stage {
    /// Its label, else its subject.
    pub name: Option<Name>,
    pub label: Option<Name>,
    pub subject: Option<Expr>,
    pub operation: Option<Operation>,
    /// A bare word after the subject: a number to add, or the start of the list. Its type decides.
    pub addend: Option<Expr>,
    pub rounding: Option<(Rounding, Span)>,
    pub list: Vec<Expr>,
    pub condition: Option<Expr>,
    pub last: Option<Span>,
    /// The stage without its `last`.
    pub span: Span,
}

impl Stage {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let operand = self.operation.iter().map(|operation| &operation.operand);
        self.subject
            .iter()
            .chain(operand)
            .chain(&self.addend)
            .chain(&self.list)
            .chain(&self.condition)
    }
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub operator: Operator,
    pub operand: Expr,
    pub percent: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Replace(Name, Vec<RuleLine>),
    Before(Name, Vec<RuleLine>),
    After(Name, Vec<RuleLine>),
    Remove(Name),
    Add(Vec<RuleLine>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(Scalar),
    Name(Name),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    In(Box<Expr>, Box<Expr>),
    Range(Box<Expr>, Box<Expr>),
    Set(Vec<Expr>),
    If { condition: Box<Expr>, then: Box<Expr>, otherwise: Box<Expr> },
    Match(Box<Expr>, Vec<Arm>),
    Over(Box<Over>),
    With(Box<Expr>, Vec<Change>),
    Bad,
}

impl Expr {
    pub fn as_name(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Whether this bare name stands anywhere in it.
    pub fn mentions(&self, word: &str) -> bool {
        self.as_name().is_some_and(|name| name.text == word)
            || self.children().into_iter().any(|expr| expr.mentions(word))
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Name(_) | ExprKind::Number(_) | ExprKind::Bad => Vec::new(),
            ExprKind::Field(one, _) | ExprKind::Not(one) | ExprKind::Negate(one) => vec![one],
            ExprKind::Index(left, right)
            | ExprKind::Binary(_, left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right)
            | ExprKind::In(left, right)
            | ExprKind::Range(left, right) => vec![left, right],
            ExprKind::Call(_, items) | ExprKind::Set(items) => items.iter().collect(),
            ExprKind::If { condition, then, otherwise } => vec![condition, then, otherwise],
            ExprKind::Match(subject, arms) => {
                let arms = arms.iter().flat_map(|arm| arm.patterns.iter().chain([&arm.value]));
                arms.chain([&**subject]).collect()
            }
            ExprKind::Over(over) => over.filter.iter().chain([&over.domain, &over.body]).collect(),
            ExprKind::With(body, changes) => {
                changes.iter().map(|change| &change.value).chain([&**body]).collect()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Arm {
    /// Empty for `else`.
    pub patterns: Vec<Expr>,
    pub value: Expr,
    pub span: Span,
}

/// `sum` or `best` over members.
#[derive(Clone, Debug)]
pub struct Over {
    pub best: bool,
    /// Whether it passes over the members for which it would be impossible.
    pub only_possible: bool,
    pub binder: Name,
    pub domain: Expr,
    pub filter: Option<Expr>,
    pub body: Expr,
}

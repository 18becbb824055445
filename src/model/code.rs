//! Checked expressions and stages. Sets, `match` and `sum` are already written out.

use std::sync::Arc;

use super::{DefId, ExprId, InputId, NeverId, Operator, Rounding, Scalar, SlotId};
use crate::source::{Name, Span};
use crate::syntax::Fingerprint;

#[derive(Clone, Debug)]
pub enum Node {
    Constant(Scalar),
    Slot(SlotId),
    /// Whether a slot with at most 64 values holds one whose bit is in the mask.
    Test {
        slot: SlotId,
        mask: u64,
    },
    /// A rule's `value`.
    Running,
    Read(DefId),
    Not(ExprId),
    Round(Rounding, ExprId),
    Binary(Operator, ExprId, ExprId),
    All(Box<[ExprId]>),
    Any(Box<[ExprId]>),
    /// `arms` indexes `Program::arms`.
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        arms: Option<u32>,
    },
    /// A column's cell for a member.
    Lookup {
        cells: Arc<[Scalar]>,
        row: ExprId,
    },
    /// The option that a member's number picks.
    Select {
        member: ExprId,
        options: Box<[ExprId]>,
    },
    /// The first admitted candidate with the highest score. Each is a condition and a score.
    Best {
        candidates: Box<[(ExprId, ExprId)]>,
        none: u32,
    },
    /// The value if the slot can hold it, else a refusal.
    Fits(SlotId, ExprId),
    With {
        changes: Box<[(SlotId, ExprId)]>,
        body: ExprId,
    },
    /// Whether the value is not a refusal.
    Possible(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub expr: ExprId,
    pub span: Span,
}

/// Identifies a list of lines: the steps of a rule or a branch, or the `never`s outside rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockId(pub u32);

impl BlockId {
    pub const GLOBAL_NEVERS: BlockId = BlockId(0);
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// Its first line, without the `{`.
    pub head: Span,
    pub per: Option<InputId>,
    pub whole: Option<Span>,
    pub helper: bool,
    /// Its own `never`s, tested before any stage.
    pub nevers: Vec<NeverId>,
    pub block: BlockId,
    pub steps: Vec<Step>,
    /// The header's `at least` and `at most`, applied once, after the last stage.
    pub bounds: Vec<Stage>,
}

// Here and on `Body` and `Operator`, a tag of its own is quicker to test than a packed one.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Step {
    Stage(Arc<Stage>),
    Group(Vec<Branch>),
    Never(NeverId),
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub head: Span,
    /// The label of its group.
    pub label: Option<Span>,
    /// `None` for a plain `else`.
    pub condition: Option<Condition>,
    /// That of its condition.
    pub fingerprint: Option<Fingerprint>,
    pub block: BlockId,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub name: Name,
    /// Its text without `last`. No two stages share one, so it also identifies the stage.
    pub span: Span,
    pub fingerprint: Fingerprint,
    /// Its subject, its list, and each part of its `when`.
    pub conditions: Vec<Condition>,
    /// All its conditions together.
    pub guard: Option<ExprId>,
    /// The new running value.
    pub result: ExprId,
    pub operation: Option<Operation>,
    pub rounding: Option<Rounding>,
    pub last: bool,
}

/// What a stage does to the running value, as it is written. Explanations show it.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub operator: Operator,
    pub operand: ExprId,
    pub is_percent: bool,
}

impl Step {
    /// Visits every stage in order, with the branches taken to reach it: each group and the
    /// index of the branch in it.
    pub fn walk<'a>(
        steps: &'a [Step],
        visit: &mut impl FnMut(&'a Stage, &[(&'a [Branch], usize)]),
    ) {
        Step::walk_leaves(steps, &mut Vec::new(), &mut |step, path| {
            if let Step::Stage(stage) = step {
                visit(stage, path);
            }
        });
    }

    /// Like [`Step::walk`], but visits the `never`s among the stages too.
    pub fn walk_leaves<'a>(
        steps: &'a [Step],
        path: &mut Vec<(&'a [Branch], usize)>,
        visit: &mut impl FnMut(&'a Step, &[(&'a [Branch], usize)]),
    ) {
        for step in steps {
            let Step::Group(branches) = step else {
                visit(step, path);
                continue;
            };
            for (index, branch) in branches.iter().enumerate() {
                path.push((branches, index));
                Step::walk_leaves(&branch.steps, path, visit);
                path.pop();
            }
        }
    }

    pub fn stages(steps: &[Step]) -> Vec<&Stage> {
        let mut stages = Vec::new();
        Step::walk(steps, &mut |stage, _| stages.push(stage));
        stages
    }
}

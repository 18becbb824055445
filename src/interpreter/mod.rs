//! The one interpreter. What a stage or an expression means is written here and nowhere else.
//!
//! It runs over a [`Domain`]: on plain numbers it answers for one situation, and on decision
//! diagrams for all of them at once.

mod expressions;
mod plain;
mod skip_index;
mod stages;

pub use plain::Plain;

use crate::model::{
    BlockId, Body, DefId, ExprId, Fault, NeverId, Operator, Program, Scalar, SlotId,
};
use crate::source::Span;

/// What the interpreter computes with.
pub trait Domain {
    type Value: Copy;

    fn constant(&mut self, value: Scalar) -> Self::Value;
    /// The value, if it is the same in every situation that this domain stands for.
    fn known(&self, value: Self::Value) -> Option<Scalar>;
    fn read(&mut self, slot: SlotId) -> Self::Value;
    /// `value` is one that the slot can hold.
    fn write(&mut self, slot: SlotId, value: Self::Value);
    /// A bit for each line of a block whose condition is already known to be false.
    fn failed_lines(&self, _block: BlockId) -> u64 {
        0
    }
    /// Any value that equals `value` where `condition` holds. A simpler one saves work.
    fn only_where(&mut self, _condition: Self::Value, value: Self::Value) -> Self::Value {
        value
    }
    /// `site` identifies `function`, so that a domain can remember its results.
    fn map(
        &mut self,
        site: ExprId,
        value: Self::Value,
        function: impl Fn(Scalar) -> Scalar,
    ) -> Self::Value;
    fn combine(
        &mut self,
        site: ExprId,
        operator: Operator,
        left: Self::Value,
        right: Self::Value,
    ) -> Self::Value;
    /// A fault in `condition` is the result.
    fn choose(
        &mut self,
        condition: Self::Value,
        then: Self::Value,
        otherwise: Self::Value,
    ) -> Self::Value;
}

/// What happened at one place while tracing. `reached` and the like are flags.
#[derive(Clone, Copy, Debug)]
pub enum Event<V> {
    Stage {
        span: Span,
        reached: V,
        applied: V,
        before: V,
        after: V,
    },
    /// A branch of a `when` group or an arm of an `if`, and the running value on entry.
    Branch {
        span: Span,
        reached: V,
        taken: V,
        running: V,
    },
}

pub struct Machine<'p, D: Domain> {
    pub program: &'p Program,
    pub domain: D,
    /// Each definition's value, and the frame in which it was worked out.
    memo: Vec<(u64, D::Value)>,
    /// Identifies the current values of the slots.
    frame: u64,
    frames_made: u64,
    /// The values that each `with` in progress has set aside.
    saved: Vec<D::Value>,
    /// A stage to leave out, to learn whether it matters.
    skipped: Option<Span>,
    /// While tracing: the situations that get this far.
    reach: D::Value,
    events: Vec<Event<D::Value>>,
}

impl<'p, D: Domain> Machine<'p, D> {
    pub fn new(program: &'p Program, mut domain: D) -> Self {
        let yes = domain.constant(Scalar::ONE);
        Machine {
            program,
            domain,
            memo: vec![(0, yes); program.definitions.len()],
            frame: 1,
            frames_made: 1,
            saved: Vec::new(),
            skipped: None,
            reach: yes,
            events: Vec::new(),
        }
    }

    /// Forgets remembered values. Call it after changing the domain's slots.
    #[inline]
    pub fn forget(&mut self) {
        self.frames_made += 1;
        self.frame = self.frames_made;
    }

    /// 1 in a legal situation, else the refusal of the first `never` that holds.
    pub fn legality(&mut self) -> D::Value {
        self.refusals(skip_index::remaining(
            &self.program.global_nevers,
            self.domain.failed_lines(BlockId::GLOBAL_NEVERS),
        ))
    }

    /// A definition's value, or the refusal if the situation is not legal.
    #[inline]
    pub fn answer(&mut self, definition: DefId) -> D::Value {
        let legality = self.legality();
        self.unless_fault(legality, |machine| machine.definition(definition))
    }

    /// A definition's value, legal or not.
    #[inline]
    pub fn definition(&mut self, id: DefId) -> D::Value {
        let (frame, value) = self.memo[id.index()];
        if frame == self.frame { value } else { self.work_out(id) }
    }

    #[inline(never)]
    fn work_out(&mut self, id: DefId) -> D::Value {
        let value = self.body::<false>(id);
        self.memo[id.index()] = (self.frame, value);
        value
    }

    /// An expression outside any rule.
    pub fn expression(&mut self, expr: ExprId) -> D::Value {
        let zero = self.domain.constant(Scalar::ZERO);
        self.eval::<false>(expr, zero)
    }

    /// An expression of a rule, given the running value.
    pub fn expression_at(&mut self, expr: ExprId, running: D::Value) -> D::Value {
        self.eval::<false>(expr, running)
    }

    /// A definition's value, with what happened inside it (but not in those that it reads) in the
    /// situations of `reach`.
    pub fn trace(&mut self, id: DefId, reach: D::Value) -> (D::Value, Vec<Event<D::Value>>) {
        self.reach = reach;
        let value = self.body::<true>(id);
        (value, std::mem::take(&mut self.events))
    }

    /// A definition's value as if one stage, in it or in a rule that it reads, were not there.
    pub fn without_stage(&mut self, stage: Span, id: DefId) -> D::Value {
        self.skipped = Some(stage);
        let value = self.in_new_frame(|machine| machine.definition(id));
        self.skipped = None;
        value
    }

    #[inline(always)]
    fn body<const TRACE: bool>(&mut self, id: DefId) -> D::Value {
        let zero = self.domain.constant(Scalar::ZERO);
        match &self.program[id].body {
            Body::Expr(expr) => self.eval::<TRACE>(*expr, zero),
            Body::Rule(rule) => self.rule::<TRACE>(rule, &rule.steps),
            Body::Set(_) => zero,
        }
    }

    fn in_new_frame(&mut self, work: impl FnOnce(&mut Self) -> D::Value) -> D::Value {
        let outer = self.frame;
        self.forget();
        let value = work(self);
        self.frame = outer;
        value
    }

    #[inline(always)]
    fn refusals<'n>(&mut self, nevers: impl Iterator<Item = &'n NeverId>) -> D::Value {
        let legal = self.domain.constant(Scalar::ONE);
        nevers.fold(legal, |verdict, never| self.refuse::<false>(*never, verdict))
    }

    /// `value`, or the refusal where the `never` holds. An earlier fault stays.
    #[inline(never)]
    fn refuse<const TRACE: bool>(&mut self, never: NeverId, value: D::Value) -> D::Value {
        let holds = self.eval::<TRACE>(self.program[never].condition, value);
        if self.domain.known(holds) == Some(Scalar::ZERO) {
            return value;
        }
        let refusal = self.domain.constant(Fault::Refused(never).into());
        let refused = self.domain.choose(holds, refusal, value);
        self.domain.combine(ExprId::NOWHERE, Operator::Replace, value, refused)
    }

    /// The faults of `first`, and elsewhere the result of `then`.
    #[inline(always)]
    fn unless_fault(
        &mut self,
        first: D::Value,
        then: impl FnOnce(&mut Self) -> D::Value,
    ) -> D::Value {
        match self.domain.known(first) {
            Some(known) if known.is_fault() => first,
            Some(_) => then(self),
            None => {
                let second = then(self);
                self.domain.combine(ExprId::NOWHERE, Operator::Replace, first, second)
            }
        }
    }

    /// Evaluates each side only if some situation takes it. `arms` name the sides in a trace.
    #[inline(always)]
    fn fork<const TRACE: bool>(
        &mut self,
        condition: D::Value,
        (arms, running): ([Option<Span>; 2], D::Value),
        then: impl FnOnce(&mut Self) -> D::Value,
        otherwise: impl FnOnce(&mut Self) -> D::Value,
    ) -> D::Value {
        let reached = self.reach;
        let mut reach = [reached; 2];
        if TRACE {
            reach = [true, false].map(|side| self.narrowed(condition, side));
            let sides = arms.into_iter().zip(reach);
            self.events.extend(sides.filter_map(|(arm, taken)| {
                Some(Event::Branch { span: arm?, reached, taken, running })
            }));
        }
        let enter = |machine: &mut Self, reach: D::Value| {
            if TRACE {
                machine.reach = reach;
            }
        };
        let value = match self.domain.known(condition) {
            Some(known) if known.is_fault() => condition,
            Some(known) if known.index() != 0 => then(self),
            Some(_) => otherwise(self),
            None => {
                enter(self, reach[0]);
                let then = then(self);
                enter(self, reach[1]);
                let otherwise = otherwise(self);
                self.domain.choose(condition, then, otherwise)
            }
        };
        enter(self, reached);
        value
    }

    /// The situations reached so far in which `condition` is `side`.
    fn narrowed(&mut self, condition: D::Value, side: bool) -> D::Value {
        let site = ExprId(ExprId::NOWHERE.0 - u32::from(side));
        let matches =
            self.domain.map(site, condition, |value| Scalar::flag(value == Scalar::flag(side)));
        let no = self.domain.constant(Scalar::ZERO);
        self.domain.choose(self.reach, matches, no)
    }
}

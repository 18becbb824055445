//! What a rule means: stages in order over a running value.

use super::skip_index::remaining;
use super::{Domain, Event, Machine};
use crate::model::{BlockId, Branch, Rule, Scalar, Stage, Step};

impl<D: Domain> Machine<'_, D> {
    /// A rule's value with other steps in place of its own. The machine must have no skip index.
    pub fn rearranged(&mut self, rule: &Rule, steps: &[Step]) -> D::Value {
        self.rule::<false>(rule, steps)
    }

    #[inline(always)]
    pub(super) fn rule<const TRACE: bool>(&mut self, rule: &Rule, steps: &[Step]) -> D::Value {
        let legality = self.refusals(rule.nevers.iter());
        if TRACE {
            self.reach = self.narrowed(legality, true);
        }
        self.unless_fault(legality, |machine| {
            let zero = machine.domain.constant(Scalar::ZERO);
            let value = machine.steps::<TRACE>(rule.block, steps, zero);
            rule.bounds.iter().fold(value, |value, bound| machine.bound::<TRACE>(bound, value))
        })
    }

    #[inline(never)]
    fn bound<const TRACE: bool>(&mut self, bound: &Stage, value: D::Value) -> D::Value {
        self.stage::<TRACE>(bound, value)
    }

    fn steps<const TRACE: bool>(
        &mut self,
        block: BlockId,
        steps: &[Step],
        mut running: D::Value,
    ) -> D::Value {
        let failed = if TRACE { 0 } else { self.domain.failed_lines(block) };
        for step in remaining(steps, failed) {
            running = match step {
                Step::Stage(stage) => self.stage::<TRACE>(stage, running),
                Step::Group(branches) => self.group::<TRACE>(branches, running),
                Step::Never(never) => self.refuse::<TRACE>(*never, running),
            };
        }
        running
    }

    /// Each condition sees the value on entry to the group.
    fn group<const TRACE: bool>(&mut self, branches: &[Branch], running: D::Value) -> D::Value {
        let Some((branch, rest)) = branches.split_first() else { return running };
        let condition = match branch.condition {
            Some(condition) => self.eval::<TRACE>(condition.expr, running),
            None => self.domain.constant(Scalar::ONE),
        };
        self.fork::<TRACE>(
            condition,
            ([Some(branch.head), None], running),
            |machine| machine.steps::<TRACE>(branch.block, &branch.steps, running),
            |machine| machine.group::<TRACE>(rest, running),
        )
    }

    #[inline(always)]
    fn stage<const TRACE: bool>(&mut self, stage: &Stage, before: D::Value) -> D::Value {
        let guard = match stage.guard {
            Some(guard) => self.eval::<TRACE>(guard, before),
            None => self.domain.constant(Scalar::ONE),
        };
        let after = self.fork::<TRACE>(
            guard,
            ([None; 2], before),
            |machine| {
                if machine.skipped == Some(stage.span) {
                    before
                } else {
                    let running = machine.domain.only_where(guard, before);
                    machine.eval::<TRACE>(stage.result, running)
                }
            },
            |_| before,
        );
        if TRACE {
            let applied = self.narrowed(guard, true);
            self.events.push(Event::Stage {
                span: stage.span,
                reached: self.reach,
                applied,
                before,
                after,
            });
        }
        after
    }
}

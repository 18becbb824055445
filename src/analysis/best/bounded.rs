//! A search among hundreds of switches that nothing constrains, such as a mod's buildings.
//!
//! It takes each switch as unknown, which bounds the value with small diagrams, and then sets the
//! switches one by one. A situation that reaches the bound is proved to be an extreme.

use std::cmp::Ordering;

use super::{Extreme, Search};
use crate::diagram::{Envelope, Layout, Provers};
use crate::interpreter::Machine;
use crate::model::{InputType, SlotId};

/// With no more free switches than this, the exact diagrams are small enough.
const FEW_SWITCHES: usize = 40;

impl Search<'_> {
    fn free_switches(&self, layout: &Layout) -> Vec<SlotId> {
        let program = self.program;
        let mut conditions = program.global_never_conditions();
        conditions.extend(self.lines.0.iter().map(|line| line.condition));
        conditions.extend(self.without.iter().flat_map(|id| program.roots(&program[*id].body)));
        let mut constrained = program.slots_read(&conditions);
        constrained.extend(self.cases.iter().flatten().map(|setting| setting.slot));
        let mut switches = program.slots_read(&program.roots(&program[self.measure.rule].body));
        switches.retain(|slot| {
            matches!(program[program[*slot].input].ty, InputType::Flag | InputType::Set(_))
                && layout
                    .level_of(*slot)
                    .is_some_and(|level| layout.levels[level].values.size() == 2)
                && !constrained.contains(slot)
        });
        switches
    }

    /// `None` if there are few switches, or a bound is not reached.
    pub(super) fn by_bounds(&self, layout: &Layout) -> Option<Vec<Option<Extreme>>> {
        let switches = Some(self.free_switches(layout)).filter(|all| all.len() > FEW_SWITCHES)?;
        let mut is_sound = true;
        let mut bound = |provers: &mut Provers| {
            let envelope = Envelope::new(provers.prover(), &switches);
            let mut machine = Machine::new(self.program, envelope);
            let [low, high] = self.measure.value(&mut machine);
            // What a try that ran out of work gives is thrown away.
            is_sound &= machine.domain.is_sound() || provers.store().is_exhausted();
            if self.direction == Ordering::Less { low } else { high }
        };
        let mut extremes = self.extremes(layout, &mut bound).ok()?;
        let mut all = extremes.iter_mut().flatten();
        (is_sound && all.all(|extreme| self.reach(extreme, &switches))).then_some(extremes)
    }

    /// Flips each switch that does no harm, and then puts back each that does no good.
    fn reach(
        &self,
        Extreme { value: bound, situation }: &mut Extreme,
        switches: &[SlotId],
    ) -> bool {
        let mut machine = Machine::plain(self.program);
        let mut value = self.measure.value(machine.at(situation));
        for is_putting_back in [false, true] {
            for slot in switches {
                let (index, default) = (slot.index(), self.program[*slot].default);
                if (situation.0[index] != default) != is_putting_back
                    || (!is_putting_back && value == *bound)
                {
                    continue;
                }
                situation.0[index] ^= 1;
                match self.measure.value(machine.at(situation)) {
                    next if next.is_fault() || self.beats(value, next) => situation.0[index] ^= 1,
                    next => value = next,
                }
            }
        }
        value == *bound
    }
}

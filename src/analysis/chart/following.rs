//! The switches that follow one that was flipped, as a road comes with a railroad.

use super::grid::is_switch;
use super::{Grid, Setting};
use crate::interpreter::{Machine, Plain};
use crate::model::{Fault, SlotId};

/// The sets of switches that are tried.
const MOST_TRIES: usize = 100;

impl Grid<'_> {
    /// If no row can occur, the fewest other switches to flip so that some do. `moved` stay put.
    pub fn followers(mut self, moved: &[SlotId]) -> Vec<Setting> {
        let program = &self.loaded.program;
        let (start, mut machine) = (self.scene.clone(), Machine::plain(program));
        let mut tries = vec![Vec::new()];
        for index in 0..MOST_TRIES {
            let Some(flips) = tries.get(index).cloned() else { break };
            self.scene = start.with(&flips);
            let Some(slots) = self.ruled_out_by(&mut machine) else { return flips };
            for slot in slots {
                let flip = Setting { slot, value: 1 - start.situation.0[slot.index()] };
                if !moved.contains(&slot) && !flips.contains(&flip) {
                    tries.push([&flips[..], &[flip]].concat());
                }
            }
        }
        Vec::new()
    }

    /// The switches that the rows' `never` lines read, or `None` if some row can occur.
    fn ruled_out_by(&self, machine: &mut Machine<Plain>) -> Option<Vec<SlotId>> {
        let program = &self.loaded.program;
        let mut conditions = Vec::new();
        for row in self.rows() {
            match self.columns.first()?.value(machine, &row.scene.situation).fault()? {
                Fault::Refused(never) if program.global_nevers.contains(&never) => {
                    conditions.push(program[never].condition);
                }
                _ => return None,
            }
        }
        let mut slots = program.slots_read(&conditions);
        slots.retain(|slot| is_switch(program, *slot) && !self.is_axis(*slot));
        Some(slots)
    }
}

//! Whether a game can have a given tile, and what its owner must know for that.

use super::chart::{Outline, Setting};
use crate::diagram::{Lines, Standard};
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{InputId, InputType, Program, Situation, SlotId};

pub fn is_set_by_work(program: &Program, input: InputId) -> bool {
    let mut changes = program.actions.iter().flat_map(|action| &action.changes);
    changes.any(|(slot, _)| program[*slot].input == input)
}

/// The sets that are the owner's, such as techs: they neither lie on the tile nor come of work.
pub fn owners_sets(program: &Program, outline: &Outline) -> Vec<InputId> {
    let is_owners = |input: &InputId| {
        matches!(program[*input].ty, InputType::Set(_))
            && !outline.is_of_tile(*input)
            && !is_set_by_work(program, *input)
    };
    program.input_ids().filter(is_owners).collect()
}

pub struct Judge<'a> {
    loaded: &'a Loaded,
    lines: Lines<'a>,
    machine: Machine<'a, Plain>,
    /// The slots of the owner's sets, and the others.
    free: Vec<SlotId>,
    kept: Vec<SlotId>,
}

impl<'a> Judge<'a> {
    pub fn new(loaded: &'a Loaded) -> Self {
        let program = &loaded.program;
        let sets = owners_sets(program, &Outline::of(loaded));
        let slots = (0..program.slots.len() as u32).map(SlotId);
        let (free, kept) = slots.partition(|slot| sets.contains(&program[*slot].input));
        Judge { loaded, lines: loaded.unusual(None), machine: Machine::plain(program), free, kept }
    }

    /// What the owner must have besides, or why no game has the tile.
    pub fn needs(&mut self, situation: &Situation) -> Result<Vec<Setting>, &'a str> {
        let holding: Vec<_> = self.lines.holding(self.machine.at(situation)).collect();
        let Some((first, tiles)) = holding.first().and_then(|it| Some((it, self.loaded.tiles()?)))
        else {
            return Ok(Vec::new());
        };
        if let Some(nearest) = tiles.nearest(Standard::Ordinary, situation, &self.kept) {
            return Ok(Setting::between(situation, &nearest));
        }
        let mut knowing = situation.clone();
        self.free.iter().for_each(|slot| knowing.0[slot.index()] = 1);
        let lasting = Lines(holding.clone()).holding(self.machine.at(&knowing)).next();
        Err(&lasting.unwrap_or(first).reason)
    }
}

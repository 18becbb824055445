//! A table for each node, so that a situation meets only the inputs that matter to it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Packed, Source};
use crate::diagram::Diagram;
use crate::diagram::store::LEAF;
use crate::model::Scalar;

/// The most bits that one lookup takes in. Each is tried in turn, until the tables fit.
const REACHES: [u32; 3] = [8, 5, 0];

#[derive(Debug)]
struct Stop {
    word: usize,
    shift: u32,
    mask: u32,
    /// Where its entries begin.
    start: usize,
}

#[derive(Debug)]
pub struct Walk {
    stops: Box<[Stop]>,
    /// Each is the place of a stop, or with its bits flipped a place in `results`.
    entries: Box<[u32]>,
    results: Box<[Scalar]>,
    first: u32,
}

#[derive(Default)]
struct Places {
    stops: IndexSet<Diagram, FxBuildHasher>,
    results: IndexSet<Scalar, FxBuildHasher>,
}

impl Places {
    fn of(&mut self, source: Source, node: Diagram) -> u32 {
        match source.store.value(node) {
            Some(value) => !(self.results.insert_full(value).0 as u32),
            None => self.stops.insert_full(node).0 as u32,
        }
    }
}

/// A node's level, and those below it whose bits lie just after its own.
fn levels_in_reach(source: Source, node: Diagram, reach: u32) -> Vec<usize> {
    let first = source.packing.field(source.store.level(node) as usize);
    let (mut levels, mut seen, mut waiting) = (Vec::new(), vec![node], vec![node]);
    while let Some(inner) = waiting.pop() {
        levels.push(source.store.level(inner) as usize);
        for edge in source.store.edges(inner) {
            let level = source.store.level(edge.child);
            if level == LEAF || seen.contains(&edge.child) {
                continue;
            }
            let field = source.packing.field(level as usize);
            if field.word == first.word
                && field.shift >= first.end()
                && field.end() <= first.shift + reach
            {
                seen.push(edge.child);
                waiting.push(edge.child);
            }
        }
    }
    levels.sort_unstable();
    levels.dedup();
    levels
}

impl Walk {
    /// `None` if the tables need more entries than `room`.
    pub(super) fn new(source: Source, room: usize) -> Option<Self> {
        REACHES.into_iter().find_map(|reach| Walk::with_reach(source, reach, room))
    }

    fn with_reach(source: Source, reach: u32, mut room: usize) -> Option<Self> {
        let (mut places, mut stops, mut entries) = (Places::default(), Vec::new(), Vec::new());
        let first = places.of(source, source.root);
        while let Some(node) = places.stops.get_index(stops.len()).copied() {
            let levels = levels_in_reach(source, node, reach);
            let own = source.packing.field(levels[0]);
            let end = levels.iter().map(|level| source.packing.field(*level).end()).max()?;
            let width = 1_u32.checked_shl(end - own.shift)?;
            room = room.checked_sub(width as usize)?;
            stops.push(Stop {
                word: own.word as usize,
                shift: own.shift,
                mask: width - 1,
                start: entries.len(),
            });
            let entry =
                |run: u32| places.of(source, source.follow(node, &levels, own.shift, run.into()));
            entries.extend((0..width).map(entry));
        }
        let results = places.results.into_iter().collect();
        Some(Walk { stops: stops.into(), entries: entries.into(), results, first })
    }

    #[inline]
    pub(super) fn evaluate(&self, packed: &Packed) -> Scalar {
        let mut place = self.first;
        while let Some(stop) = self.stops.get(place as usize) {
            let run = packed.word(stop.word).wrapping_shr(stop.shift) as u32 & stop.mask;
            place = self.entries[stop.start + run as usize];
        }
        self.results[!place as usize]
    }
}

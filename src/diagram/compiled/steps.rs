//! Tables that every situation passes through in the same order.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Packed, Source};
use crate::diagram::Diagram;
use crate::model::Scalar;

/// A step takes in levels until its table would have more entries than this.
const STEP_ENTRIES: usize = 1 << 16;

/// A node's place among those that one step can reach. Small entries keep the tables in the cache.
type Row = u16;

type Frontier = IndexSet<Diagram, FxBuildHasher>;

#[derive(Debug)]
struct Lookup {
    shift: u32,
    /// Its table has a column for each value of the masked bits.
    mask: u32,
    rows: u32,
    /// Where its table begins.
    start: u32,
}

#[derive(Debug)]
pub struct Steps {
    steps: Box<[Lookup]>,
    /// Every table, column by column, so that only an addition waits for the step before. Each
    /// entry is a row of the next table, or after the last a place in `results`.
    entries: Box<[Row]>,
    results: Box<[Scalar]>,
}

impl Steps {
    /// `None` if the diagram reads past the first word, or the tables need more entries than `room`.
    pub(super) fn new(source: Source, mut room: usize) -> Option<Self> {
        let field = |level: usize| source.packing.field(level);
        let support = source.store.support(source.root);
        if support.iter().any(|level| field(*level).word > 0) {
            return None;
        }
        let (mut rest, mut steps, mut entries) = (support.as_slice(), Vec::new(), Vec::new());
        let mut frontier = Frontier::from_iter([source.root]);
        while let Some(shift) = rest.first().map(|level| field(*level).shift) {
            let mut end = shift;
            let fits = |level: &&usize| {
                let follows =
                    field(**level).shift >= std::mem::replace(&mut end, field(**level).end());
                follows && frontier.len() <= STEP_ENTRIES.checked_shr(end - shift).unwrap_or(0)
            };
            let (levels, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            let width = 1_u32.checked_shl(field(*levels.last()?).end() - shift)?;
            room = room.checked_sub(frontier.len().checked_mul(width as usize)?)?;
            let mut next = Frontier::default();
            let (rows, start) = (frontier.len() as u32, entries.len() as u32);
            for run in 0..width {
                for node in &frontier {
                    let reached = source.follow(*node, levels, shift, run.into());
                    entries.push(Row::try_from(next.insert_full(reached).0).ok()?);
                }
            }
            steps.push(Lookup { shift, mask: width - 1, rows, start });
            (rest, frontier) = (later, next);
        }
        let results =
            frontier.iter().map(|leaf| source.store.value(*leaf)).collect::<Option<_>>()?;
        Some(Steps { steps: steps.into(), entries: entries.into(), results })
    }

    #[inline]
    pub(super) fn evaluate(&self, packed: &Packed) -> Scalar {
        let mut row = 0;
        for step in &self.steps {
            let column = packed.first.wrapping_shr(step.shift) as u32 & step.mask;
            row = self.entries[(step.start + column * step.rows) as usize + row].into();
        }
        self.results[row]
    }
}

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
    /// A row has an entry for each value of the masked bits.
    mask: u64,
    width: usize,
    /// Each entry is a row of the next step's table, or after the last step a place in `results`.
    table: Box<[Row]>,
}

#[derive(Debug)]
pub struct Steps {
    steps: Box<[Lookup]>,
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
        let (mut rest, mut steps) = (support.as_slice(), Vec::new());
        let mut frontier = Frontier::from_iter([source.root]);
        while let Some(shift) = rest.first().map(|level| field(*level).shift) {
            let mut end = shift;
            let fits = |level: &&usize| {
                let follows =
                    field(**level).shift >= std::mem::replace(&mut end, field(**level).end());
                follows && frontier.len() <= STEP_ENTRIES.checked_shr(end - shift).unwrap_or(0)
            };
            let (levels, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            let width = 1_usize.checked_shl(field(*levels.last()?).end() - shift)?;
            room = room.checked_sub(frontier.len().checked_mul(width)?)?;
            let mut next = Frontier::default();
            let cells = frontier.iter().flat_map(|node| (0..width as u64).map(|run| (*node, run)));
            let entry = |(node, run): (Diagram, u64)| {
                Row::try_from(next.insert_full(source.follow(node, levels, shift, run)).0).ok()
            };
            let table = cells.map(entry).collect::<Option<_>>()?;
            steps.push(Lookup { shift, mask: width as u64 - 1, width, table });
            (rest, frontier) = (later, next);
        }
        let results =
            frontier.iter().map(|leaf| source.store.value(*leaf)).collect::<Option<_>>()?;
        Some(Steps { steps: steps.into(), results })
    }

    #[inline]
    pub(super) fn evaluate(&self, packed: &Packed) -> Scalar {
        let mut row = 0;
        for step in &self.steps {
            let column = (packed.first.wrapping_shr(step.shift) & step.mask) as usize;
            row = step.table[row * step.width + column].into();
        }
        self.results[row]
    }
}

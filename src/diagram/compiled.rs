//! A diagram flattened into lookup tables: the fastest way to evaluate.
//!
//! A situation is packed into words, mostly in the order of the diagram's levels. Each step of an
//! evaluation takes a run of those bits, several levels at once, and looks up the next node. There
//! are only a handful of steps and no branch that depends on the situation.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Diagram, Layout, Proofs, Store, slot_order};
use crate::limits;
use crate::model::{DefId, Program, Scalar, Situation, SlotId};

/// A step takes in levels until its table would have more entries than this.
const STEP_ENTRIES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Default)]
struct Field {
    word: u32,
    shift: u32,
    bits: u32,
    low: i32,
}

/// Where each slot lies in a packed situation.
#[derive(Debug)]
pub struct Packing {
    layout: Layout,
    fields: Vec<Field>,
    words: usize,
}

impl Packing {
    /// The slots that `favoured` and the `never`s read lie together, which gives it the fewest steps.
    pub fn of(program: &Program, favoured: Option<DefId>) -> Self {
        let mut order = slot_order(program);
        let layout = Layout::free(program, &order);
        let mut fields = vec![Field::default(); program.slots.len()];
        let (mut word, mut shift) = (0, 0);
        let mut reads = program.inputs_read(&program.global_never_conditions());
        reads.extend(favoured.into_iter().flat_map(|id| &program[id].reads));
        order.sort_by_key(|slot| !reads.contains(&program[*slot].input));
        for slot in &order {
            let bits = u32::BITS - (program[*slot].size() - 1).leading_zeros();
            if shift + bits >= u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            fields[slot.index()] = Field { word, shift, bits, low: program[*slot].low };
            shift += bits;
        }
        Packing { layout, fields, words: word as usize + 1 }
    }

    pub fn pack(&self, situation: &Situation) -> Box<[u64]> {
        let mut words: Box<[u64]> = vec![0; self.words].into();
        (0..)
            .zip(&situation.0)
            .for_each(|(slot, value)| self.write(&mut words, SlotId(slot), *value));
        words
    }

    /// The change to a packed situation that gives slots these values: for each word that it
    /// touches, the word's place, the bits to keep and the bits to set.
    pub fn patch(&self, values: &[(SlotId, i32)]) -> Vec<(usize, u64, u64)> {
        let (mut kept, mut set) = (vec![u64::MAX; self.words], vec![0; self.words]);
        for (slot, value) in values {
            self.write(&mut kept, *slot, self.fields[slot.index()].low);
            self.write(&mut set, *slot, *value);
        }
        (0..self.words)
            .map(|word| (word, kept[word], set[word]))
            .filter(|(_, kept, _)| *kept != u64::MAX)
            .collect()
    }

    #[inline]
    pub fn write(&self, words: &mut [u64], slot: SlotId, value: i32) {
        let Field { word, shift, bits, low } = self.fields[slot.index()];
        let word = &mut words[word as usize];
        *word = *word & !(((1 << bits) - 1) << shift) | u64::from(value.abs_diff(low)) << shift;
    }
}

/// A node's place among those that one step can reach. Small entries keep the tables in the cache.
type Row = u16;

#[derive(Debug)]
struct Lookup {
    word: usize,
    shift: u32,
    bits: u32,
    mask: u64,
    /// Each entry is a row of the next step's table, or after the last step a place in `results`.
    table: Box<[Row]>,
}

#[derive(Debug)]
pub struct Compiled {
    steps: Box<[Lookup]>,
    results: Box<[Scalar]>,
}

type Frontier = IndexSet<Diagram, FxBuildHasher>;

impl Compiled {
    /// `None` if the diagram or its tables would pass the budget.
    pub fn new(program: &Program, packing: &Packing, definition: DefId) -> Option<Self> {
        let mut proofs = Proofs::new(program, &packing.layout);
        let root = limits::with_deep_stack(|| proofs.keep(|work| work.prover().answer(definition)))
            .ok()?;
        let store = proofs.into_store();
        let field = |level: usize| {
            packing.layout.levels[level]
                .slot
                .map_or(Field::default(), |slot| packing.fields[slot.index()])
        };
        let support = store.support(root);
        let mut rest = support.as_slice();
        let mut frontier = Frontier::from_iter([root]);
        let (mut steps, mut room) = (Vec::new(), limits::DIAGRAM_BUDGET);
        while let Some(first) = rest.first().map(|level| field(*level)) {
            let mut end = first.shift;
            let fits = |level: &&usize| {
                let Field { word, shift, bits, .. } = field(**level);
                let follows =
                    word == first.word && shift >= std::mem::replace(&mut end, shift + bits);
                follows
                    && frontier.len() <= STEP_ENTRIES.checked_shr(end - first.shift).unwrap_or(0)
            };
            let (levels, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            let last = field(*levels.last()?);
            let bits = last.shift + last.bits - first.shift;
            room = room.checked_sub(frontier.len().checked_mul(1_usize.checked_shl(bits)?)?)?;
            let fields: Vec<(usize, Field)> = levels
                .iter()
                .map(|level| {
                    (*level, Field { shift: field(*level).shift - first.shift, ..field(*level) })
                })
                .collect();
            let (table, next) = fill_rows(&store, &frontier, &fields, bits)?;
            steps.push(Lookup {
                word: first.word as usize,
                shift: first.shift,
                bits,
                mask: (1 << bits) - 1,
                table,
            });
            (rest, frontier) = (later, next);
        }
        let results = frontier.iter().map(|leaf| store.value(*leaf)).collect::<Option<_>>()?;
        Some(Compiled { steps: steps.into(), results })
    }

    #[inline]
    pub fn evaluate(&self, packed: &[u64]) -> Scalar {
        let mut row = 0;
        for step in &self.steps {
            let column = packed[step.word].wrapping_shr(step.shift) & step.mask;
            row = step.table[usize::wrapping_shl(row, step.bits) | column as usize].into();
        }
        self.results[row]
    }
}

/// A row for each node of the frontier, and the nodes that those rows lead to.
fn fill_rows(
    store: &Store,
    frontier: &Frontier,
    fields: &[(usize, Field)],
    bits: u32,
) -> Option<(Box<[Row]>, Frontier)> {
    let mut next = Frontier::default();
    let cells = frontier.iter().flat_map(|node| (0..1_u64 << bits).map(|column| (*node, column)));
    let entry = |(node, column): (Diagram, u64)| {
        let reached = fields.iter().fold(node, |node, (level, field)| {
            let value = (column >> field.shift) as u32 & ((1_u64 << field.bits) - 1) as u32;
            // Bit patterns past a slot's last value never occur; any child will do for them.
            store.follow(node, *level as u32, value.min(store.sizes[*level] - 1))
        });
        Row::try_from(next.insert_full(reached).0).ok()
    };
    Some((cells.map(entry).collect::<Option<_>>()?, next))
}

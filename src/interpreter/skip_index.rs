//! An index from the inputs' values to the stages and `never`s that can't apply with them.
//!
//! Most conditions of a real ruleset start with plain tests, and most of those fail. One look at
//! each input finds all those failures, and the interpreter then passes their lines by.

use indexmap::IndexMap;

use crate::model::{BlockId, DefId, ExprId, Node, Program, Rule, Scalar, SlotId, Step};

/// A bit for each line in the index. Any further lines are simply evaluated.
pub type Lines = u128;

/// The values that a slot under a [`Node::Test`] can have.
const VALUES: usize = 64;
/// The lines of one block that are in the index.
const BLOCK_LINES: usize = 62;

#[derive(Default)]
pub struct SkipIndex {
    /// For each block, the bit of its first line and a mask for its lines.
    blocks: Vec<(u32, u64)>,
    failures: Vec<(SlotId, [Lines; VALUES])>,
    /// When all the lines on the left fail, so does the one on the right.
    consequences: Vec<(Lines, Lines)>,
}

/// Each block under these steps, with the condition of each of its lines.
fn blocks(block: BlockId, steps: &[Step], found: &mut Vec<(BlockId, Vec<Option<ExprId>>)>) {
    let guard = |step: &Step| if let Step::Stage(stage) = step { stage.guard } else { None };
    found.push((block, steps.iter().map(guard).collect()));
    for step in steps {
        if let Step::Group(branches) = step {
            branches.iter().for_each(|branch| blocks(branch.block, &branch.steps, found));
        }
    }
}

/// The tests that a condition starts with, and the part after them. Later parts don't count, since
/// that one might be a fault.
fn opening(program: &Program, condition: ExprId) -> (Vec<(SlotId, u64)>, Option<ExprId>) {
    let test = |part: &ExprId| match program[*part] {
        Node::Test { slot, mask } => Some((slot, mask)),
        _ => None,
    };
    let parts = program.conjuncts(condition);
    let tests: Vec<(SlotId, u64)> = parts.iter().map_while(test).collect();
    let next = parts.get(tests.len()).copied();
    (tests, next)
}

/// For a comparison such as `bonus > 0` that is false unless a stage of that rule applies, the rule.
fn needs_stage_of(program: &Program, comparison: ExprId) -> Option<&Rule> {
    let Node::Binary(operator, left, right) = program[comparison] else { return None };
    let (Node::Read(id), Node::Constant(constant)) = (&program[left], &program[right]) else {
        return None;
    };
    let is_false_at_start = operator.apply(Scalar::ZERO, *constant, comparison) == Scalar::ZERO;
    program[*id]
        .rule()
        .filter(|rule| is_false_at_start && rule.nevers.is_empty() && rule.bounds.is_empty())
}

impl SkipIndex {
    /// For the `never`s, and the stages of a definition and of those that it reads.
    pub fn new(program: &Program, id: DefId) -> Self {
        let mut found = vec![(
            BlockId::GLOBAL_NEVERS,
            program.global_never_conditions().into_iter().map(Some).collect(),
        )];
        let read = program.definitions_read(&program.roots(&program[id].body), |_| true);
        for rule in std::iter::once(id).chain(read).filter_map(|id| program[id].rule()) {
            blocks(rule.block, &rule.steps, &mut found);
        }
        let mut places = vec![(0, 0); program.last_block.0 as usize + 1];
        let mut failures: IndexMap<SlotId, [Lines; VALUES]> = IndexMap::new();
        let (mut next, mut dependent) = (0, Vec::new());
        for (block, conditions) in found {
            let first = next;
            for condition in
                conditions.into_iter().take(BLOCK_LINES.min((Lines::BITS - 1 - first) as usize))
            {
                let (tests, after) =
                    condition.map(|condition| opening(program, condition)).unwrap_or_default();
                dependent.extend(
                    after.and_then(|part| needs_stage_of(program, part)).map(|rule| (rule, next)),
                );
                for (slot, mask) in tests {
                    let by_value =
                        failures.entry(slot).or_insert([0; VALUES]).iter_mut().enumerate();
                    by_value
                        .filter(|(value, _)| mask >> value & 1 == 0)
                        .for_each(|(_, lines)| *lines |= 1 << next);
                }
                next += 1;
            }
            places[block.0 as usize] = (first, (1 << (next - first)) - 1);
        }
        let consequence = |(rule, line): (&Rule, u32)| {
            let (first, mask): (u32, u64) = places[rule.block.0 as usize];
            (mask.count_ones() as usize == rule.steps.len())
                .then(|| (Lines::from(mask) << first, 1 << line))
        };
        let consequences = dependent.into_iter().filter_map(consequence).collect();
        SkipIndex { blocks: places, failures: failures.into_iter().collect(), consequences }
    }

    #[inline]
    pub fn failed(&self, slots: &[i32]) -> Lines {
        let failed = self.failures.iter().fold(0, |failed, (slot, by_value)| {
            failed | by_value[slots[slot.index()] as usize % VALUES]
        });
        self.consequences.iter().fold(failed, |failed, (all, line)| {
            if !failed & all == 0 { failed | line } else { failed }
        })
    }

    /// A block's part of `failed`, with its first line in the lowest bit.
    #[inline(always)]
    pub fn within(&self, block: BlockId, failed: Lines) -> u64 {
        self.blocks.get(block.0 as usize).map_or(0, |(first, mask)| (failed >> first) as u64 & mask)
    }
}

/// The lines whose bits in `failed` are clear.
#[inline(always)]
pub fn remaining<T>(lines: &[T], mut failed: u64) -> impl Iterator<Item = &T> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let passed = failed.trailing_ones() + 1;
        failed = failed.wrapping_shr(passed);
        next += passed as usize;
        lines.get(next - 1)
    })
}

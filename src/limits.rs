//! Limits on input and work. `docs/reference/limits.md` states each one for users.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Bytes in one source file.
pub const FILE_BYTES: usize = 8 << 20;
/// Brackets and braces open at once.
pub const NESTING: usize = 100;
/// Operators between the root of an expression and its deepest part.
pub const EXPRESSION_DEPTH: usize = 1000;
/// Lets and rules that read one another in a chain.
pub const LET_CHAIN: usize = 1000;
/// Depth of an evaluation, through every let that it reads.
pub const EVALUATION_DEPTH: u32 = 4000;
/// Operations in a ruleset once `sum` and `best` are written out.
pub const OPERATIONS: u32 = 2_000_000;
/// Other situations that one evaluation visits through `with`.
pub const WITH_VISITS: u32 = 2000;
/// Layers in a stack of rulesets and mods.
pub const LAYERS: usize = 64;
/// Digits in a number as written.
pub const DIGITS: usize = 18;
/// The largest magnitude of a range input's ends.
pub const RANGE_END: i32 = 1_000_000_000;
/// Members of one enum or table.
pub const MEMBERS: usize = 10_000;
/// Columns of one table.
pub const COLUMNS: usize = 1000;
/// Inputs, counting each member of a set input.
pub const SLOTS: usize = 20_000;
/// Files that a game's file may include, directly or not.
pub const INCLUDES: usize = 256;
/// Bytes in a game's database.
pub const DATABASE_BYTES: usize = 128 << 20;
/// Bytes that SQLite may hold, and those in one of its values.
pub const SQL_MEMORY: usize = 512 << 20;
pub const SQL_VALUE_BYTES: i32 = 256 << 10;
/// Seconds that one SQL statement may take, and all those of one stack.
pub const STATEMENT_SECONDS: u64 = 5;
pub const SQL_SECONDS: u64 = 60;
/// Rows that a game's files and their mods may write or delete.
pub const ROWS_WRITTEN: usize = 1_000_000;
/// Diagnostics kept from one ruleset.
pub const DIAGNOSTICS: usize = 100;
/// Steps of work on decision diagrams that are held in memory at once.
pub const DIAGRAM_BUDGET: usize = 8_000_000;
/// Those that one part of a proof may take before it is split again.
pub const PART_BUDGET: usize = 400_000;
/// Those of all the parts of one proof together.
pub const PROOF_BUDGET: usize = 100_000_000;
/// Edits whose range of change is worked out, for `diff --all`.
pub const RANGED_EDITS: usize = 400;
/// Groups in the summary of one rule's changes.
pub const CHANGE_GROUPS: usize = 300;
/// Tile states that `plan` visits.
pub const PLAN_STATES: usize = 100_000;
/// Actions in one of its sequences.
pub const PLAN_STEPS: usize = 100;
/// Cells in a `table`.
pub const TABLE_CELLS: usize = 1_000_000;
/// Stages that `fit` reorders.
pub const FIT_STAGES: usize = 9;
/// The diagram budget of `fit`, which holds a diagram for every order that it tries.
pub const FIT_BUDGET: usize = 3 * DIAGRAM_BUDGET;
/// Bad rows of a batch that are shown with their text. Later ones get a line each.
pub const FULL_ROW_REPORTS: usize = 20;
/// Bytes in one row of a sheet.
pub const ROW_BYTES: usize = 1 << 20;

/// Runs `work` with stack to spare for input that is nested up to the limits.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    // WebAssembly keeps most of a call's frame with its host, and never gives memory back.
    let size = if cfg!(target_family = "wasm") { 8 << 20 } else { 256 << 20 };
    stacker::maybe_grow(size / 4, size, work)
}

/// Runs two jobs at once, where there are threads.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    if cfg!(target_family = "wasm") {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().spawn_scoped(scope, || with_deep_stack(&second)).ok();
        let own = first();
        let other =
            thread.map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        (own, other.unwrap_or_else(&second))
    })
}

/// The plain lists of conditions that one stage may become in a game's files.
pub const CASES: usize = 256;

thread_local! {
    static ABANDONED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Runs `work`, whose proofs give up as if out of budget once another thread sets the flag. There is
/// then no result, since it would say that things are too large when they are not.
pub fn unless_abandoned<T>(flag: Arc<AtomicBool>, work: impl FnOnce() -> T) -> Option<T> {
    let outer = ABANDONED.replace(Some(flag));
    let result = work();
    let is_wanted = !is_abandoned();
    ABANDONED.set(outer);
    is_wanted.then_some(result)
}

/// Long work asks this now and then.
pub fn is_abandoned() -> bool {
    ABANDONED.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

/// A saved game or a map, once unpacked.
pub const MAP_BYTES: usize = 512 << 20;
/// Freeciv's largest map has 2,048,000.
pub const MAP_TILES: usize = 2_500_000;
/// Elements and runs of text in a FreeCol save.
pub const MAP_XML_NODES: u32 = 10_000_000;
/// The ways to place some of a city's workers that differ in what is left to do.
pub const ASSIGNMENT_STATES: usize = 200_000;

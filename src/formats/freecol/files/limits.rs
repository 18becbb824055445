//! Limits on a specification, far above what any real one holds.
//! `docs/reference/limits.md` states them.

/// Elements, comments and runs of text in one file.
pub const XML_NODES: u32 = 400_000;
/// Types of every kind.
pub const TYPES: usize = 5000;
/// Types that extend one another in a chain.
pub const INHERITANCE: usize = 100;
/// Elements inside types, counting each copy that an heir gets.
pub const ELEMENTS: usize = 30_000;
/// Modifiers of one type.
pub const MODIFIERS: usize = 1000;
/// Options, and the groups around them.
pub const OPTIONS: usize = 3000;
/// Types of improvement.
pub const IMPROVEMENTS: usize = 200;
/// Goods and improvements, times tile types and resources.
pub const CELLS: usize = 100_000;
/// Scopes, times the unit and tile types that each may be tried on.
pub const SCOPE_TESTS: usize = 1_000_000;

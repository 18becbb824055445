//! The index of each part of a ported good's arithmetic. Within one index the engine adds first.
//!
//! Modifiers that other mods give at the shipped indexes of resources (10) and nations (80) meet
//! the figure at its natural size.

/// A resource scales and raises the colony's tile.
pub const CENTER_SCALE: i64 = 8;
pub const CENTER_SHIFT: i64 = 9;
/// A resource multiplies the production, and the worker scales it.
pub const START: i64 = 10;
/// Each improvement adds, and then the worker scales the sum so far.
pub const IMPROVEMENTS: [i64; 6] = [11, 12, 13, 14, 15, 16];
/// Each stair takes three indexes.
pub const STAIRS: [i64; 2] = [17, 20];
/// The worker drops what the improvements gave, and adds a figure for the terrain.
pub const FLATTEN: i64 = 23;
pub const TERRAIN_SHIFT: i64 = 24;
/// A resource and then the father scale, and at the next index add.
pub const RESOURCE: i64 = 25;
pub const FATHER: i64 = 27;
/// The indexes of a slope, around the colony bonus at 35: divide, add, multiply.
pub const FATHER_SLOPE: [i64; 3] = [29, 32, 38];
pub const RESOURCE_SLOPE: [i64; 3] = [30, 33, 37];
pub const TERRAIN_SLOPE: [i64; 3] = [31, 34, 36];
/// Whatever must give nothing is multiplied by 0.
pub const BARREN: i64 = 39;

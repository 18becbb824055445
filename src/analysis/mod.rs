//! Questions about a checked ruleset. Each answers with data, which `report` words and draws.

pub mod actions;
pub mod align;
pub mod best;
pub mod cells;
pub mod chart;
pub mod check;
pub mod compare;
pub mod conditions;
#[cfg(feature = "cli")]
pub mod departures;
pub mod diff;
pub mod explain;
mod extent;
mod faults;
#[cfg(feature = "cli")]
pub mod fit;
#[cfg(feature = "cli")]
pub mod flowchart;
#[cfg(feature = "cli")]
pub mod grid;
mod guards;
#[cfg(any(feature = "cli", feature = "playground"))]
pub mod map;
pub mod ordinary;
#[cfg(feature = "cli")]
pub mod plan;
pub mod samples;
#[cfg(feature = "cli")]
pub mod verify;
pub mod words;

#[cfg(feature = "playground")]
pub use faults::Obstacle;
pub use faults::{fault_finding, fault_reason};

//! Questions about a checked ruleset. Each answers with data, which `report` words and draws.

pub mod check;
#[cfg(feature = "cli")]
pub mod compare;
pub mod diff;
pub mod explain;
mod faults;
#[cfg(feature = "cli")]
pub mod fit;
#[cfg(feature = "cli")]
pub mod flowchart;
#[cfg(feature = "cli")]
pub mod grid;
#[cfg(feature = "cli")]
pub mod plan;
#[cfg(feature = "cli")]
pub mod verify;
pub mod words;

pub use faults::{fault_finding, fault_reason};

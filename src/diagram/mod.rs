//! Decision diagrams: the domain in which the interpreter answers for all situations at once.

mod compiled;
mod layout;
mod order;
mod parts;
mod proofs;
mod query;
mod store;
mod symbolic;

#[cfg(feature = "cli")]
pub use compiled::Patch;
pub use compiled::{Compiled, Packed, Packing};
pub use layout::{Layout, Level, Values};
pub use order::slot_order;
pub use proofs::{Proofs, Provers, TooLarge};
pub use query::{Point, Region};
pub use store::{Diagram, Store};
pub use symbolic::Prover;

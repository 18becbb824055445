//! Decision diagrams: the domain in which the interpreter answers for all situations at once.

mod compiled;
#[cfg(feature = "cli")]
mod envelope;
mod layout;
mod order;
mod ordinary;
mod parts;
mod proofs;
mod query;
mod search;
mod store;
mod symbolic;

#[cfg(feature = "cli")]
pub use compiled::Patch;
pub use compiled::{Compiled, Packed, Packing};
#[cfg(feature = "cli")]
pub use envelope::Envelope;
pub use layout::{Layout, Level, Values};
pub use order::slot_order;
pub use ordinary::{Lines, Standard, Tiles};
pub use proofs::{Proofs, Provers, TooLarge};
pub use query::{Point, Region};
pub use search::Scope;
pub use store::{Diagram, Store};
pub use symbolic::Prover;

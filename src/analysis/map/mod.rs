//! What a ruleset makes of a saved game or a map.

#[cfg(feature = "cli")]
mod assignment;
#[cfg(feature = "cli")]
mod change;
mod sites;
#[cfg(feature = "cli")]
mod staffing;
mod survey;
mod totals;

#[cfg(feature = "cli")]
pub use self::change::{Change, Shift};
pub use self::sites::USUAL_WORKERS;
#[cfg(feature = "cli")]
pub use self::staffing::{Job, Need, Order, Staffing};
pub use self::survey::{FigureId, Options, Survey};
pub use self::totals::Amounts;
#[cfg(feature = "cli")]
pub use self::totals::Totals;

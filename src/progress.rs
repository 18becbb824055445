//! How far the longest work in hand has come, for whoever wants to show it.

use std::sync::atomic::{AtomicU32, Ordering};

static PERCENT: AtomicU32 = AtomicU32::new(0);

/// `share` runs from 0 to 1. Each new piece of work starts from 0 again.
pub fn note(share: f64) {
    PERCENT.store((share * 100.0) as u32, Ordering::Relaxed);
}

#[cfg(feature = "cli")]
pub fn percent() -> u32 {
    PERCENT.load(Ordering::Relaxed)
}

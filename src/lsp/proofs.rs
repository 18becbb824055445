//! Runs `check` in the background. There is one proof at a time, since each may take much memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use super::{Event, guarded};
use crate::assist::Attempt;
use crate::limits;

pub struct Proof {
    pub attempt: Arc<Attempt>,
    is_abandoned: Arc<AtomicBool>,
}

impl Proof {
    /// It always ends with [`Event::Proved`].
    pub fn start(attempt: Arc<Attempt>, events: Sender<Event>) -> Self {
        let proof = Proof { attempt: attempt.clone(), is_abandoned: Arc::default() };
        let is_abandoned = proof.is_abandoned.clone();
        std::thread::spawn(move || {
            let prove = || attempt.check();
            _ = events
                .send(Event::Proved(guarded(|| limits::unless_abandoned(is_abandoned, prove))));
        });
        proof
    }

    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::check::check;
    use crate::files::Environment;
    use crate::load::{Loaded, Origin};

    #[test]
    fn an_abandoned_proof_gives_up_and_has_no_result() {
        let loaded =
            Loaded::new(&Origin::Builtin("col1"), &[], &Environment::on_disk(&[])).unwrap();
        for is_abandoned in [true, false] {
            let mut found = Vec::new();
            let flag = Arc::new(AtomicBool::new(is_abandoned));
            let result = limits::unless_abandoned(flag, || found = check(&loaded).diagnostics);
            assert_eq!(result.is_none(), is_abandoned);
            assert_eq!(found.iter().any(|one| one.message.contains("not proved")), is_abandoned);
        }
    }
}

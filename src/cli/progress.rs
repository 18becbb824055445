//! A line on the terminal while long work goes on.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const QUIET_START: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(200);

/// Nothing is shown for quick work, or where standard error is not a terminal.
pub fn while_showing_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (start, mut wait, mut width) = (Instant::now(), QUIET_START, 0);
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let (seconds, percent) = (start.elapsed().as_secs(), crate::progress::percent());
                let line = format!("{doing}: {seconds} s, {percent}% of this step");
                (wait, width) = (TICK, width.max(line.len()));
                let _ = write!(io::stderr(), "\r{line:width$}");
            }
            if width > 0 {
                let _ = write!(io::stderr(), "\r{:width$}\r", "");
            }
        });
        let result = work();
        drop(running);
        result
    })
}

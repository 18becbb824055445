//! The language server: the protocol, and the order in which work is done. `assist` has the answers.
//!
//! One thread reads messages. The main one takes in all that have come before it does anything, so
//! it only ever loads the newest text. Proofs, and requests that may be slow, have threads of their own.

mod answers;
mod changes;
mod client;
mod params;
mod positions;
mod proofs;
mod publish;
mod requests;
mod server;
mod transport;
mod uris;
mod workspace;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use gen_lsp_types::json_rpc::ResponseObject;

use self::server::Server;
use self::transport::Incoming;
use crate::diagnostic::Diagnostic;
use crate::limits;

/// What the other threads tell the main one.
enum Event {
    Received(Incoming),
    /// The editor has closed its end.
    Disconnected,
    Answered(ResponseObject),
    /// All that `check` finds, or `None` if the proof was abandoned.
    Proved(Result<Option<Vec<Diagnostic>>, Bug>),
}

/// Serves until the editor leaves. True if it asked to shut down first, as the protocol wants.
#[allow(clippy::disallowed_methods, reason = "the editor speaks on standard input")]
pub fn serve() -> io::Result<bool> {
    let (sender, events) = mpsc::channel();
    let server = Server::new(sender.clone());
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(message)) = transport::read(&mut input) {
            _ = sender.send(Event::Received(message));
        }
        _ = sender.send(Event::Disconnected);
    });
    server.run(&events)
}

#[derive(Debug, thiserror::Error)]
#[error("yieldc has a bug: {0}")]
struct Bug(String);

/// Runs the compiler on any thread. A panic in it costs one answer, and not the session.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Bug> {
    catch_unwind(AssertUnwindSafe(|| limits::with_deep_stack(work))).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Bug(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked").to_owned())
    })
}

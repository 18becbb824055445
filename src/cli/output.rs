//! Standard output, standard error, and exit codes.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::Outcome;
use super::arguments::Format;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::printable;
use crate::error::Error;
use crate::files::DISK;
use crate::report::Report;

/// The exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Fine = 0,
    Fault = 1,
    Misuse = 2,
}

impl From<bool> for Verdict {
    fn from(is_fine: bool) -> Self {
        if is_fine { Verdict::Fine } else { Verdict::Fault }
    }
}

/// Why a command stopped early.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] Error),
    #[error("can't write {what}: {reason}")]
    Unwritable { what: String, reason: String },
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Error::Usage(message.into()).into()
    }

    pub fn unwritable(path: &Path, error: &io::Error) -> Self {
        // The error of a temporary file names that file, which would only confuse.
        let reason = if DISK.is_file(path) && error.kind() == io::ErrorKind::PermissionDenied {
            "it is read-only".to_owned()
        } else {
            error.kind().to_string()
        };
        Failure::Unwritable { what: format!("`{}`", DISK.shown(path)), reason }
    }

    pub fn report(self) -> Verdict {
        match &self {
            Failure::Library(error) if !error.diagnostics().is_empty() => show(error.diagnostics()),
            _ => say(&format!("error: {self}")),
        }
        match self {
            Failure::Unwritable { .. }
            | Failure::Library(Error::Unreadable { .. } | Error::Usage(_) | Error::Settings(_)) => {
                Verdict::Misuse
            }
            Failure::Library(_) => Verdict::Fault,
        }
    }
}

/// A reader that has gone away is no failure.
pub fn written(result: io::Result<()>) -> Outcome {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Unwritable { what: "the output".to_owned(), reason: error.to_string() })
        }
        _ => Ok(Verdict::Fine),
    }
}

pub fn print(text: &str) -> Outcome {
    let mut output = io::stdout().lock();
    written(output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

pub fn print_json(value: &impl serde::Serialize) -> Outcome {
    let mut output = io::BufWriter::new(io::stdout().lock());
    let result = serde_json::to_writer_pretty(&mut output, value).map_err(io::Error::from);
    written(result.and_then(|()| writeln!(output)).and_then(|()| output.flush()))
}

pub fn print_report(report: &Report, format: Format) -> Outcome {
    match format {
        Format::Text => print(&report.document.to_text()),
        Format::Markdown => print(&report.document.to_markdown()),
        Format::Json => print_json(&report.json),
        Format::Csv => print(
            &report
                .flat
                .as_ref()
                .or(report.document.first_table())
                .map(crate::report::Table::csv)
                .unwrap_or_default(),
        ),
    }
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line, 2000));
}

pub fn show(diagnostics: &[Diagnostic]) {
    let is_unset = |name: &str| std::env::var_os(name).is_none_or(|value| value.is_empty());
    let colour = io::stderr().is_terminal()
        && is_unset("NO_COLOR")
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    for diagnostic in diagnostics {
        let _ = io::stderr().write_all(diagnostic.render(colour).as_bytes());
    }
}

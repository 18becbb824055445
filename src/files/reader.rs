//! Reads files into the sources, and gathers what is found wrong with them.

use std::path::Path;
use std::sync::Arc;

use super::{Environment, FileSystem, unreadable};
use crate::diagnostic::{Code, Finding, Findings};
use crate::error::Error;
use crate::limits;
use crate::source::{File, FileId, Sources, Span, decode};

pub struct Reader {
    pub environment: Environment,
    pub sources: Sources,
    pub findings: Findings,
}

impl Reader {
    pub fn new(environment: Environment) -> Self {
        Reader { environment, sources: Sources::default(), findings: Findings::default() }
    }

    /// A handle of its own, so that it can be held while the reader is in use.
    pub fn files(&self) -> Arc<dyn FileSystem> {
        self.environment.files.clone()
    }

    /// Adds a file to the sources. One that is not usable text is reported, and added empty.
    pub fn read(&mut self, path: &Path) -> Result<FileId, Error> {
        let bytes = self.files().read(path).map_err(|source| unreadable(path, source))?;
        Ok(self.add_bytes(path, &bytes))
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: &[u8]) -> FileId {
        if bytes.len() > limits::FILE_BYTES {
            let (start, limit) = (self.place(path), format!("{} MiB", limits::FILE_BYTES >> 20));
            self.findings.push(Finding::over_limit(start, "this file is too large", limit));
            return start.file;
        }
        let Some(decoded) = decode(bytes) else {
            let start = self.place(path);
            let finding = Finding::new(Code::NotText, start, "this file is not text");
            self.findings.push(finding.help("save it as plain text, in UTF-8"));
            return start.file;
        };
        self.add_text(path, decoded.text)
    }

    /// A place to report something about a folder, or about a file that is not there.
    pub fn place(&mut self, path: &Path) -> Span {
        Span::new(self.add_text(path, String::new()), 0..0)
    }

    fn add_text(&mut self, path: &Path, text: String) -> FileId {
        let files = self.files();
        self.sources.add(File::new(files.shown(path), Some(files.canonical(path)), text))
    }
}

//! What the page in `web/` asks of the compiler. Requests and replies are JSON with bytes beside
//! it, and `web/src/protocol.ts` has their other half.

mod building;
mod comparing;
mod editing;
mod findings;
mod form;
mod packing;
mod proving;
mod saving;
mod stages;
mod subject;
mod table;
mod view;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::packing::Entry;
use self::saving::Edited;
use self::subject::Subject;
use self::view::View;
use crate::error::Error;
use crate::files::{FileSystem, Memory, unreadable};
use crate::limits;
use crate::load::Loaded;
use crate::report::to_json;
use crate::source::{Encoding, decode};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    /// Forgets every file.
    Clear,
    /// Adds the bytes as a file.
    Add {
        path: String,
    },
    /// A file's text as it was added, with its own line ends.
    Opened {
        path: String,
    },
    /// The text has the line ends that the file is to have.
    Edit {
        path: String,
        text: String,
    },
    Choose {
        subject: Subject,
    },
    Read {
        path: String,
    },
    /// The files in the bytes, which are a zip archive.
    #[serde(rename_all = "camelCase")]
    Unpack {
        most_bytes: usize,
    },
    Pack {
        entries: Vec<Entry>,
    },
    /// Puts the edits into the bytes, which are the zip archive that has these entries.
    Repack {
        entries: Vec<Entry>,
    },
    Recoded,
    Bytes {
        path: String,
    },
    Rulesets {
        under: Vec<String>,
    },
    /// What can be found without proofs.
    Findings,
    Complete {
        path: String,
        offset: usize,
    },
    Hover {
        path: String,
        offset: usize,
    },
    Format {
        path: String,
    },
    Table {
        view: View,
    },
    Stages {
        view: View,
        row: String,
        column: String,
    },
    Check {
        archive: Option<saving::Archive>,
    },
    Changes,
    Compare {
        options: comparing::CompareOptions,
    },
    Build {
        onto: Option<String>,
        approximate: bool,
        /// The files and folders at the top that are the user's own.
        own: Vec<String>,
    },
    Page,
}

/// An answer, and any file that goes with it.
struct Reply {
    json: serde_json::Value,
    bytes: Vec<u8>,
}

impl Reply {
    fn of(answer: impl Serialize) -> Self {
        Reply::with_bytes(answer, Vec::new())
    }

    fn with_bytes(answer: impl Serialize, bytes: Vec<u8>) -> Self {
        Reply { json: to_json(&answer), bytes }
    }
}

/// The files of one page, and what is known of them.
#[derive(Default)]
pub struct Playground {
    /// The files as they were added.
    opened: Memory,
    /// Those that have been edited since.
    edits: BTreeMap<String, Edited>,
    subject: Subject,
    /// The last load, without proofs. Completion uses it even when it is stale.
    latest: Option<Arc<Loaded>>,
    is_stale: bool,
    baseline: Option<Option<Arc<subject::Baseline>>>,
}

impl Playground {
    /// Gives `{"Ok": answer}` or `{"Err": message}`, and the bytes that go with it.
    pub fn answer(&mut self, request: &str, bytes: &[u8]) -> (String, Vec<u8>) {
        let reply = serde_json::from_str(request)
            .map_err(|error| Error::Usage(error.to_string()))
            .and_then(|request| limits::with_deep_stack(|| self.reply(request, bytes)));
        let (json, bytes) = match reply {
            Ok(Reply { json, bytes }) => (Ok(json), bytes),
            Err(error) => (Err(error.to_string()), Vec::new()),
        };
        (to_json(&json).to_string(), bytes)
    }

    fn reply(&mut self, request: Request, bytes: &[u8]) -> Result<Reply, Error> {
        Ok(match request {
            Request::Clear => {
                *self = Playground::default();
                Reply::of(())
            }
            Request::Add { path } => {
                self.opened.insert(Path::new(&path), bytes);
                self.note_change()
            }
            Request::Opened { path } => Reply::of(Encoding::raw_text(&read(&self.opened, &path)?)),
            Request::Edit { path, text } => {
                let edited = Edited::new(&read(&self.opened, &path)?, &text);
                self.edits.insert(path, edited);
                self.note_change()
            }
            Request::Choose { subject } => {
                self.subject = subject;
                self.note_change()
            }
            Request::Read { path } => Reply::of(self.text(&path)?),
            Request::Unpack { most_bytes } => packing::unpack(bytes, most_bytes)?,
            Request::Pack { entries } => Reply::with_bytes((), self.pack(entries)?),
            Request::Repack { entries } => Reply::with_bytes((), self.repack(bytes, &entries)?),
            Request::Recoded => Reply::of(self.recoded()),
            Request::Bytes { path } => Reply::with_bytes((), read(&self.files(), &path)?),
            Request::Rulesets { under } => Reply::of(subject::rulesets(&under, &self.files())),
            Request::Findings => {
                let loaded = self.loaded()?;
                Reply::of(findings::summary(&loaded))
            }
            Request::Complete { path, offset } => Reply::of(self.complete(&path, offset)?),
            Request::Hover { path, offset } => {
                Reply::of(editing::hover(&*self.loaded()?, &path, offset))
            }
            Request::Format { path } => Reply::of(editing::format(&self.text(&path)?)?),
            Request::Table { view } => {
                let loaded = self.sound()?;
                Reply::of(table::table(&loaded, self.baseline(&loaded).as_deref(), &view))
            }
            Request::Stages { view, row, column } => {
                Reply::of(stages::stages(&*self.sound()?, &view, &row, &column))
            }
            Request::Check { archive } => {
                let loaded = self.loaded()?;
                let archive = archive.filter(|_| loaded.is_sound);
                let more =
                    archive.map(|archive| self.archive_mistakes(archive, &loaded)).transpose()?;
                Reply::of(proving::check(&loaded, &more.unwrap_or_default()))
            }
            Request::Changes => {
                let loaded = self.sound()?;
                Reply::of(self.baseline(&loaded).map(|base| proving::changes(&base, &loaded)))
            }
            Request::Compare { options } => Reply::of(self.compare(&options)?),
            Request::Build { onto, approximate, own } => {
                self.build(onto.as_deref(), approximate, &own)?
            }
            Request::Page => {
                let page = crate::report::html::reference(&*self.sound()?)?;
                Reply::with_bytes((), page.html.into_bytes())
            }
        })
    }

    fn note_change(&mut self) -> Reply {
        (self.is_stale, self.baseline) = (true, None);
        Reply::of(())
    }

    fn files(&self) -> Memory {
        let mut files = self.opened.clone();
        for (path, edited) in &self.edits {
            files.insert(Path::new(path), edited.bytes.clone());
        }
        files
    }

    /// The text of a file, or of a source that has none, such as a built-in's.
    fn text(&mut self, path: &str) -> Result<String, Error> {
        let refusal = |what: &str| Error::Usage(format!("`{path}` {what}"));
        match read(&self.files(), path) {
            Ok(bytes) if bytes.len() > limits::FILE_BYTES => Err(refusal("is too large to show")),
            Ok(bytes) => Ok(decode(&bytes).ok_or_else(|| refusal("is not text"))?.text),
            Err(error) => {
                let loaded = self.loaded()?;
                let mut sources = loaded.sources().iter();
                Ok(sources.find(|(_, file)| file.name == path).ok_or(error)?.1.text.clone())
            }
        }
    }

    fn loaded(&mut self) -> Result<Arc<Loaded>, Error> {
        if let (Some(latest), false) = (&self.latest, self.is_stale) {
            return Ok(latest.clone());
        }
        let loaded = Arc::new(self.subject.load(self.files())?);
        (self.latest, self.is_stale) = (Some(loaded.clone()), false);
        Ok(loaded)
    }

    fn sound(&mut self) -> Result<Arc<Loaded>, Error> {
        let loaded = self.loaded()?;
        if loaded.is_sound { Ok(loaded) } else { Err(has_mistakes(&loaded)) }
    }
}

fn read(files: &Memory, path: &str) -> Result<Vec<u8>, Error> {
    let path = Path::new(path);
    files.read(path).map_err(|source| unreadable(path, source))
}

fn has_mistakes(loaded: &Loaded) -> Error {
    Error::Usage(format!("`{}` has mistakes that must be mended first", loaded.name()))
}

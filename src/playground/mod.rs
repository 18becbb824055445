//! What the page in `web/` asks of the compiler. Requests and replies are JSON with bytes beside
//! it.

mod building;
mod comparing;
mod editing;
mod findings;
mod form;
mod mapping;
mod packing;
mod protocol;
mod proving;
mod saving;
mod stages;
mod subject;
mod table;
#[cfg(feature = "typescript")]
pub mod typescript;
mod view;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use self::protocol::{Answer, Outcome, Request};
use self::saving::Edited;
use self::subject::Subject;
use crate::error::Error;
use crate::files::{FileSystem, Memory, unreadable};
use crate::limits;
use crate::load::Loaded;
use crate::report::to_json;
use crate::source::{Encoding, decode};

/// An answer, and any file that goes with it.
struct Reply {
    answer: Answer,
    bytes: Vec<u8>,
}

impl Reply {
    fn with_bytes(answer: Answer, bytes: Vec<u8>) -> Self {
        Reply { answer, bytes }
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
    map: Option<mapping::OpenMap>,
}

impl Playground {
    /// Takes a `Request` in JSON. Gives an `Outcome` in JSON, and the bytes that go with it.
    pub fn answer(&mut self, request: &str, bytes: &[u8]) -> (String, Vec<u8>) {
        let reply = serde_json::from_slice(request.as_bytes())
            .map_err(|error| Error::Usage(error.to_string()))
            .and_then(|request| limits::with_deep_stack(|| self.reply(request, bytes)));
        let (result, bytes) = match reply {
            Ok(Reply { answer, bytes }) => (Ok(answer), bytes),
            Err(error) => (Err(error.to_string()), Vec::new()),
        };
        (to_json(&Outcome(result)).to_string(), bytes)
    }

    fn reply(&mut self, request: Request, bytes: &[u8]) -> Result<Reply, Error> {
        let mut file = Vec::new();
        let answer = match request {
            Request::Clear => {
                *self = Playground::default();
                Answer::Clear
            }
            Request::Add { path } => {
                self.opened.insert(Path::new(&path), bytes);
                self.note_change();
                Answer::Add
            }
            Request::Opened { path } => {
                Answer::Opened(Encoding::raw_text(&read(&self.opened, &path)?).into_owned())
            }
            Request::Edit { path, text } => {
                let edited = Edited::new(&read(&self.opened, &path)?, &text);
                self.edits.insert(path, edited);
                self.note_change();
                Answer::Edit
            }
            Request::Choose { subject } => {
                self.subject = subject;
                self.note_change();
                Answer::Choose
            }
            Request::Read { path } => Answer::Read(self.text(&path)?),
            Request::Unpack { most_bytes } => return packing::unpack(bytes, most_bytes),
            Request::Pack { entries } => {
                file = self.pack(entries)?;
                Answer::Pack
            }
            Request::Repack { entries } => {
                file = self.repack(bytes, &entries)?;
                Answer::Repack
            }
            Request::Recoded => Answer::Recoded(self.recoded()),
            Request::Bytes { path } => {
                file = read(&self.files(), &path)?;
                Answer::Bytes
            }
            Request::Rulesets { under } => {
                Answer::Rulesets(subject::rulesets(&under, &self.files()))
            }
            Request::Findings => Answer::Findings(findings::summary(&*self.loaded()?)),
            Request::Complete { path, offset } => Answer::Complete(self.complete(&path, offset)?),
            Request::Hover { path, offset } => {
                Answer::Hover(editing::hover(&*self.loaded()?, &path, offset))
            }
            Request::Format { path } => Answer::Format(editing::format(&self.text(&path)?)?),
            Request::Table { view } => {
                let loaded = self.sound()?;
                Answer::Table(table::table(&loaded, self.baseline(&loaded).as_deref(), &view))
            }
            Request::Followers { view, keys } => {
                Answer::Followers(view.followers(&*self.sound()?, &keys))
            }
            Request::Stages { view, row, column } => {
                Answer::Stages(stages::stages(&*self.sound()?, &view, &row, &column))
            }
            Request::Check { archive } => {
                let loaded = self.loaded()?;
                let archive = archive.filter(|_| loaded.is_sound);
                let more =
                    archive.map(|archive| self.archive_mistakes(archive, &loaded)).transpose()?;
                Answer::Check(proving::check(&loaded, &more.unwrap_or_default()))
            }
            Request::Changes => {
                let loaded = self.sound()?;
                Answer::Changes(self.baseline(&loaded).map(|base| proving::changes(&base, &loaded)))
            }
            Request::Compare { options } => Answer::Compare(self.compare(&options)?),
            Request::Build { onto, approximate, own } => {
                return self.build(onto.as_deref(), approximate, &own);
            }
            Request::Page => {
                file = crate::report::html::reference(&*self.sound()?)?.html.into_bytes();
                Answer::Page
            }
            Request::Map { source } => Answer::Map(self.picture(source, bytes)?),
            Request::MapStages { source, tile, goods } => {
                Answer::MapStages(self.map_stages(source, bytes, tile, &goods)?)
            }
        };
        Ok(Reply::with_bytes(answer, file))
    }

    fn note_change(&mut self) {
        (self.is_stale, self.baseline) = (true, None);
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

//! What the page asks, and what it is answered. `web/src/protocol.ts` is generated from these.

use serde::{Deserialize, Serialize};

use super::building::Built;
use super::comparing::{CompareOptions, Comparison};
use super::editing::{Completion, Hover};
use super::findings::Summary;
use super::mapping::MapSource;
use super::packing::{Entry, Unpacked};
use super::proving::{Changes, Checked};
use super::saving::{Archive, Recoded};
use super::stages::Stages;
use super::subject::{Found, Subject};
use super::table::Table;
use super::view::{Choices, View};
use crate::report::map::picture::Picture;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Request {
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
    /// Puts the edits into the bytes, which are the zip archive that is to have these entries.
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
    /// The other controls that must move with those of these keys, if any row is to occur.
    Followers {
        view: View,
        keys: Vec<String>,
    },
    Stages {
        view: View,
        row: String,
        column: String,
    },
    Check {
        archive: Option<Archive>,
    },
    Changes,
    Compare {
        options: CompareOptions,
    },
    Build {
        onto: Option<String>,
        approximate: bool,
        /// The files and folders at the top that are the user's own.
        own: Vec<String>,
    },
    Page,
    /// The bytes are a saved game or a map.
    Map {
        source: MapSource,
    },
    MapStages {
        source: MapSource,
        tile: usize,
        goods: Vec<usize>,
    },
}

/// Each has the name of the request that it answers. The page's types rely on that.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", content = "answer", rename_all = "camelCase")]
pub enum Answer {
    Clear,
    Add,
    Opened(String),
    Edit,
    Choose,
    Read(String),
    Unpack(Vec<Unpacked>),
    Pack,
    Repack,
    Recoded(Vec<Recoded>),
    Bytes,
    Rulesets(Vec<Found>),
    Findings(Summary),
    Complete(Vec<Completion>),
    Hover(Option<Hover>),
    Format(String),
    Table(Table),
    Followers(Choices),
    Stages(Option<Stages>),
    Check(Checked),
    Changes(Option<Changes>),
    Compare(Comparison),
    Build(Built),
    Page,
    Map(Picture),
    MapStages(Vec<Stages>),
}

/// An answer, or the reason why there is none.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outcome(pub Result<Answer, String>);

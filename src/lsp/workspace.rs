//! The open documents, the rulesets that they belong to, and their diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::positions;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::files::DISK;
use crate::files::{Disk, Environment, Memory};
use crate::load::{Loaded, Origin, manifest};
use crate::source::{File, FileId};

/// A ruleset as it was last checked.
struct Analysis {
    loaded: Loaded,
    diagnostics: Vec<Diagnostic>,
}

pub struct Workspace {
    /// The open documents' text, over the disk.
    files: Memory,
    /// The URI by which the editor knows each open file.
    uris: BTreeMap<PathBuf, String>,
    analyses: BTreeMap<PathBuf, Analysis>,
    /// The files that have diagnostics on show.
    published: BTreeSet<String>,
    is_stale: bool,
}

/// An open file, and its ruleset.
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub loaded: &'a Loaded,
    pub id: FileId,
    pub file: &'a File,
    diagnostics: &'a [Diagnostic],
}

/// The folder whose manifest or game claims a file, or else the file itself.
fn ruleset_of(path: &Path) -> PathBuf {
    let in_game = path.parent().filter(|folder| {
        !crate::files::is_yield_file(path) && crate::formats::detect(folder, DISK).is_some()
    });
    in_game
        .or_else(|| {
            path.ancestors().skip(1).find(|folder| DISK.is_file(&folder.join(manifest::FILE_NAME)))
        })
        .unwrap_or(path)
        .to_owned()
}

impl Default for Workspace {
    fn default() -> Self {
        Workspace {
            files: Memory::over(Arc::new(Disk)),
            uris: BTreeMap::new(),
            analyses: BTreeMap::new(),
            published: BTreeSet::new(),
            is_stale: false,
        }
    }
}

impl Workspace {
    pub fn notice(&mut self, method: &str, parameters: &Value) {
        let document = &parameters["textDocument"];
        let uri = document["uri"].as_str().unwrap_or_default();
        let text = match method {
            "textDocument/didOpen" => document["text"].as_str(),
            "textDocument/didChange" => parameters["contentChanges"]
                .as_array()
                .and_then(|changes| changes.last()?["text"].as_str()),
            "textDocument/didClose" => {
                self.files.remove(&positions::path(uri));
                self.uris.remove(&positions::path(uri));
                None
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => None,
            _ => return,
        };
        if let Some(text) = text {
            self.files.insert(&positions::path(uri), text.as_bytes());
            self.uris.insert(positions::path(uri), uri.to_owned());
        }
        self.is_stale = true;
    }

    pub fn uri(&self, file: &File) -> Option<String> {
        file.path
            .as_ref()
            .and_then(|path| self.uris.get(path))
            .cloned()
            .or_else(|| positions::uri(file))
    }

    pub fn location(&self, place: &Location) -> Option<Value> {
        Some(json!({
            "uri": self.uri(&place.source)?,
            "range": positions::range(&place.source, &place.range),
        }))
    }

    /// Checks every open ruleset if anything changed, and gives the diagnostics to publish for each file.
    pub fn refresh(&mut self) -> Vec<Value> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let roots: BTreeSet<PathBuf> = self.uris.keys().map(|path| ruleset_of(path)).collect();
        let environment =
            Environment { files: Arc::new(self.files.clone()), data_path: Vec::new() };
        let analyse = |root: PathBuf| {
            let loaded = Loaded::new(&Origin::Path(root.clone()), &[], &environment).ok()?;
            Some((
                root,
                Analysis {
                    diagnostics: crate::analysis::check::check(&loaded).diagnostics,
                    loaded,
                },
            ))
        };
        self.analyses = roots.into_iter().filter_map(analyse).collect();
        let mut all: Vec<Diagnostic> =
            self.analyses.values().flat_map(|analysis| analysis.diagnostics.clone()).collect();
        Diagnostic::sort(&mut all);
        let mut by_file: BTreeMap<String, Vec<Value>> = self
            .published
            .iter()
            .chain(self.uris.values())
            .map(|uri| (uri.clone(), Vec::new()))
            .collect();
        for diagnostic in &all {
            if let Some(uri) = self.uri(&diagnostic.location.source) {
                by_file.entry(uri).or_default().push(self.diagnostic(diagnostic));
            }
        }
        self.published = by_file
            .iter()
            .filter(|(_, shown)| !shown.is_empty())
            .map(|(uri, _)| uri.clone())
            .collect();
        by_file
            .into_iter()
            .map(|(uri, diagnostics)| json!({ "uri": uri, "diagnostics": diagnostics }))
            .collect()
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        let related = diagnostic.related.iter().filter_map(|(place, text)| {
            Some(json!({ "location": self.location(place)?, "message": text }))
        });
        let severity = match diagnostic.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        };
        json!({
            "range": positions::range(&diagnostic.location.source, &diagnostic.location.range),
            "severity": severity,
            "code": diagnostic.code(),
            "source": "yieldc",
            "message": crate::report::findings::full_message(&Diagnostic { related: Vec::new(), ..diagnostic.clone() }),
            "relatedInformation": related.collect::<Value>(),
        })
    }

    pub fn view(&self, uri: &Value) -> Option<View<'_>> {
        let path = positions::path(uri.as_str()?);
        let Analysis { loaded, diagnostics } = self.analyses.get(&ruleset_of(&path))?;
        let (id, file) =
            loaded.sources().iter().find(|(_, file)| file.path.as_ref() == Some(&path))?;
        Some(View { workspace: self, loaded, id, file, diagnostics })
    }
}

impl View<'_> {
    pub fn offset(&self, position: &Value) -> usize {
        positions::offset(self.file, position)
    }

    pub fn formatting(&self) -> Option<Value> {
        let tidy = crate::syntax::format(self.id, &self.file.text)
            .ok()
            .filter(|_| self.file.path.as_deref().is_some_and(crate::files::is_yield_file))?;
        let edit = json!({
            "range": positions::range(self.file, &(0..self.file.text.len())),
            "newText": tidy,
        });
        Some(Vec::from_iter((tidy != self.file.text).then_some(edit)).into())
    }

    /// The fixes of the diagnostics on the lines that the editor asks about.
    pub fn quick_fixes(&self, parameters: &Value) -> Value {
        let [first, last] = ["start", "end"]
            .map(|end| self.file.line_index(self.offset(&parameters["range"][end])) + 1);
        let is_here = |diagnostic: &&Diagnostic| {
            diagnostic.location.source.path == self.file.path
                && diagnostic.location.line() <= last
                && first <= diagnostic.location.end().0
        };
        let action = |diagnostic: &Diagnostic| {
            let (place, text) = diagnostic.fix.as_ref()?;
            let edit =
                json!({ "range": positions::range(&place.source, &place.range), "newText": text });
            let title = if text.is_empty() {
                format!("Remove `{}`", &place.source.text[place.range.clone()])
            } else {
                format!("Change to `{text}`")
            };
            let changes = Value::from_iter([(self.workspace.uri(&place.source)?, json!([edit]))]);
            Some(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [self.workspace.diagnostic(diagnostic)],
                "edit": { "changes": changes },
            }))
        };
        self.diagnostics.iter().filter(is_here).filter_map(action).collect()
    }
}

//! Keeps the editor's diagnostics in step with the workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gen_lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Uri,
};

use super::positions;
use super::uris::Uris;
use super::workspace::{Home, Workspace};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::report::findings::full_message;

#[derive(Default)]
pub struct Shown {
    /// What the editor was last told of each file, by URI.
    files: BTreeMap<String, PublishDiagnosticsParams>,
    /// Those that have been edited since. They get an answer even if it is the same.
    edited: BTreeSet<String>,
}

impl Shown {
    /// The notifications that bring the editor up to date. While some rulesets are still to be
    /// loaded, they are only for the open documents of the others.
    pub fn update(&mut self, workspace: &Workspace) -> Vec<PublishDiagnosticsParams> {
        let mut current = current(workspace);
        let mut updates = Vec::new();
        let homes = workspace.homes();
        let is_known = |home: &Home| !matches!(home, Home::Awaits(_));
        if homes.iter().all(|(_, home)| is_known(home)) {
            // These come first: a file that has been opened since may have two spellings of one URI.
            let gone = self.files.extract_if(.., |uri, _| !current.contains_key(uri));
            updates.extend(gone.map(|(_, old)| blank(old.uri, None)));
        } else {
            let known = homes.iter().filter(|(_, home)| is_known(home));
            let known: Vec<&Uri> =
                known.filter_map(|(path, _)| workspace.uris.open.get(*path)).collect();
            current.retain(|_, file| known.contains(&&file.uri));
        }
        for (uri, file) in current {
            let is_edited = self.edited.remove(&uri);
            if self.files.insert(uri, file.clone()).as_ref() != Some(&file) || is_edited {
                updates.push(file);
            }
        }
        updates
    }

    pub fn note_edit(&mut self, uri: &Uri) {
        self.edited.insert(uri.0.clone());
    }
}

fn blank(uri: Uri, version: Option<i32>) -> PublishDiagnosticsParams {
    PublishDiagnosticsParams { uri, version, diagnostics: Vec::new() }
}

/// The diagnostics of every open document's ruleset that is loaded, by URI.
fn current(workspace: &Workspace) -> BTreeMap<String, PublishDiagnosticsParams> {
    let uris = &workspace.uris;
    let mut files: BTreeMap<String, PublishDiagnosticsParams> = BTreeMap::new();
    let mut add = |path: &Path, diagnostic: Option<lsp::Diagnostic>| {
        let Some(uri) = uris.of_path(path) else { return };
        let version = workspace.document(path).and_then(|document| document.version);
        let file = files.entry(uri.0.clone()).or_insert_with(|| blank(uri, version));
        // Rulesets that share a file may find the same thing in it.
        file.diagnostics.extend(diagnostic.filter(|new| !file.diagnostics.contains(new)));
    };
    let mut roots = Vec::new();
    for (document, home) in workspace.homes() {
        add(document, None);
        let Home::In(analysis) = home else { continue };
        let is_first = !roots.contains(&&analysis.attempt.root);
        roots.push(&analysis.attempt.root);
        for diagnostic in analysis.diagnostics() {
            match &diagnostic.location.source.path {
                Some(path) if uris.of_path(path).is_some() => {
                    if is_first {
                        add(path, Some(converted(diagnostic, uris)));
                    }
                }
                _ => add(document, Some(at_top(diagnostic, uris))),
            }
        }
    }
    for file in files.values_mut() {
        file.diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
    }
    files
}

/// A diagnostic that has no file of the user's to stand in: it is about a folder, a file that is
/// missing, or a base that is built in.
fn at_top(diagnostic: &Diagnostic, uris: &Uris) -> lsp::Diagnostic {
    let mut moved = diagnostic.clone();
    if !diagnostic.location.source.text.is_empty() {
        moved.related.insert(0, (diagnostic.location.clone(), "it was found here".to_owned()));
    }
    lsp::Diagnostic { range: lsp::Range::default(), ..converted(&moved, uris) }
}

pub fn converted(diagnostic: &Diagnostic, uris: &Uris) -> lsp::Diagnostic {
    // A place that the editor can't open stays in the message.
    let (mut linked, mut unlinked) = (Vec::new(), Vec::<(Location, String)>::new());
    for (place, message) in diagnostic.related.iter().cloned() {
        match uris.location(&place) {
            Some(location) => linked.push(DiagnosticRelatedInformation { location, message }),
            None => unlinked.push((place, message)),
        }
    }
    lsp::Diagnostic {
        range: positions::range(&diagnostic.location.source, &diagnostic.location.range),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: Some(diagnostic.code().to_owned().into()),
        code_description: None,
        source: Some("yieldc".to_owned()),
        message: full_message(&Diagnostic { related: unlinked, ..diagnostic.clone() }).into(),
        tags: None,
        related_information: Some(linked),
        data: None,
    }
}

//! The requests about a document, and the thread for those that must not hold up the others.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use gen_lsp_types::json_rpc::{Id, ResponseObject};
use gen_lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, ErrorCodes, LspErrorCodes,
    LspRequestMethod, RenameOptions, ServerCapabilities, TextDocumentSyncKind,
    TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};
use serde::Deserialize;
use serde_json::Value;

use super::answers::{Context, answer};
use super::client::failure;
use super::params::{About, At, References, Rename, Within};
use super::uris::{self, Uris};
use super::{Event, guarded};
use crate::assist;
use crate::files::Environment;

pub struct Request {
    pub id: Id,
    /// The document's canonical path.
    pub path: PathBuf,
    pub question: Question,
}

pub enum Question {
    Completion(At),
    Hover(At),
    Definition(At),
    QuickFixes(Within),
    Outline,
    Formatting,
    PrepareRename(At),
    References(References),
    Rename(Rename),
}

pub fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let triggers = Some([".", "=", "\"", "[", "<"].map(str::to_owned).into());
    let fixes = Some(vec![CodeActionKind::QuickFix]);
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(true.into()),
    };
    ServerCapabilities {
        workspace: Some(WorkspaceOptions {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: triggers,
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(
            RenameOptions { prepare_provider: Some(true), ..Default::default() }.into(),
        ),
        document_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: fixes, ..Default::default() }.into(),
        ),
        ..Default::default()
    }
}

impl Request {
    /// `None` for a method that the server does not have.
    pub fn parse(id: Id, method: &str, params: &Value) -> serde_json::Result<Option<Self>> {
        use LspRequestMethod as Method;
        let question = match Method::from(method) {
            Method::TextDocumentCompletion => Question::Completion(At::deserialize(params)?),
            Method::TextDocumentHover => Question::Hover(At::deserialize(params)?),
            Method::TextDocumentDefinition => Question::Definition(At::deserialize(params)?),
            Method::TextDocumentCodeAction => Question::QuickFixes(Within::deserialize(params)?),
            Method::TextDocumentDocumentSymbol => Question::Outline,
            Method::TextDocumentFormatting => Question::Formatting,
            Method::TextDocumentPrepareRename => Question::PrepareRename(At::deserialize(params)?),
            Method::TextDocumentReferences => {
                Question::References(References::deserialize(params)?)
            }
            Method::TextDocumentRename => Question::Rename(Rename::deserialize(params)?),
            _ => return Ok(None),
        };
        let path = uris::path(&About::deserialize(params)?.text_document.uri);
        Ok(Some(Request { id, path, question }))
    }

    /// Whether it looks through the whole workspace.
    pub fn is_slow(&self) -> bool {
        matches!(self.question, Question::References(_) | Question::Rename(_))
    }
}

pub fn cancelled(id: Id) -> ResponseObject {
    let code = ErrorCodes::Custom(LspErrorCodes::RequestCancelled.into());
    failure(id, code, "the request was cancelled")
}

/// A request, with the files as they were when it came.
struct QueuedRequest {
    request: Request,
    environment: Environment,
    uris: Uris,
    is_cancelled: Arc<AtomicBool>,
}

/// Answers requests one after another, each with a load of its own.
pub struct Background {
    requests: mpsc::Sender<QueuedRequest>,
    unanswered: Vec<(Id, Arc<AtomicBool>)>,
}

impl Background {
    pub fn start(events: mpsc::Sender<Event>) -> Self {
        let (requests, queue) = mpsc::channel::<QueuedRequest>();
        std::thread::spawn(move || {
            queue.into_iter().try_for_each(|queued| events.send(Event::Answered(queued.run())).ok())
        });
        Background { requests, unanswered: Vec::new() }
    }

    pub fn add(&mut self, request: Request, environment: Environment, uris: Uris) {
        let is_cancelled = Arc::<AtomicBool>::default();
        self.unanswered.push((request.id.clone(), Arc::clone(&is_cancelled)));
        _ = self.requests.send(QueuedRequest { request, environment, uris, is_cancelled });
    }

    pub fn cancel(&self, id: &Id) {
        for (_, is_cancelled) in self.unanswered.iter().filter(|(other, _)| other == id) {
            is_cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// Takes note of an [`Event::Answered`]. They come in the order of their requests.
    pub fn note_answer(&mut self) {
        self.unanswered.remove(0);
    }

    pub fn is_idle(&self) -> bool {
        self.unanswered.is_empty()
    }
}

impl QueuedRequest {
    fn run(self) -> ResponseObject {
        let QueuedRequest { request, environment, uris, is_cancelled } = &self;
        if is_cancelled.load(Ordering::Relaxed) {
            return cancelled(request.id.clone());
        }
        match guarded(|| assist::load_home(&request.path, environment)) {
            Ok(home) => {
                let diagnostics = home.as_ref().map_or(&[][..], |home| &home.diagnostics);
                answer(request, &Context { environment, uris, home: home.as_ref(), diagnostics })
            }
            Err(bug) => failure(request.id.clone(), ErrorCodes::InternalError, bug),
        }
    }
}

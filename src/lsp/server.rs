//! The main thread. It reads all that has come, then answers requests, then type-checks, then proves.

use std::io;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use gen_lsp_types::json_rpc::{Id, ResponseObject};
use gen_lsp_types::{
    self as lsp, ErrorCodes, FileChangeType, LspNotificationMethod, LspRequestMethod,
};
use serde::Deserialize;
use serde_json::{Value, from_value};

use super::answers::{Context, answer};
use super::changes::Change;
use super::client::{Client, failure};
use super::params::{self, DataPath};
use super::proofs::Proof;
use super::publish::Shown;
use super::requests::{self, Background, Question, Request};
use super::transport::Incoming;
use super::workspace::{Analysis, Home, Workspace};
use super::{Bug, Event, uris};
use crate::diagnostic::Diagnostic;

/// How long typing must stop before a proof starts.
const PAUSE: Duration = Duration::from_millis(150);

enum Phase {
    Starting,
    Serving,
    /// It has this request to answer, once the earlier ones are.
    ShuttingDown(Id),
    ShutDown,
}

pub struct Server {
    phase: Phase,
    is_leaving: bool,
    client: Client,
    workspace: Workspace,
    shown: Shown,
    /// Whether `shown` may be behind the workspace.
    has_news: bool,
    /// The requests that wait for their ruleset to be loaded.
    waiting: Vec<Request>,
    background: Background,
    proof: Option<Proof>,
    last_edit: Instant,
    events: Sender<Event>,
}

impl Server {
    pub fn new(events: Sender<Event>) -> Self {
        Server {
            phase: Phase::Starting,
            is_leaving: false,
            client: Client::default(),
            workspace: Workspace::default(),
            shown: Shown::default(),
            has_news: false,
            waiting: Vec::new(),
            background: Background::start(events.clone()),
            proof: None,
            last_edit: Instant::now(),
            events,
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> io::Result<bool> {
        loop {
            events.try_iter().try_for_each(|event| self.take(event))?;
            let has_loaded = self.load_one();
            self.publish()?;
            self.answer_waiting()?;
            if has_loaded {
                continue;
            }
            if self.background.is_idle() {
                if let Phase::ShuttingDown(id) = &self.phase {
                    self.client.send(&ResponseObject::from_success::<lsp::ShutdownRequest>(
                        id.clone(),
                        (),
                    ))?;
                    self.phase = Phase::ShutDown;
                }
                if self.is_leaving {
                    return Ok(matches!(self.phase, Phase::ShutDown));
                }
            }
            let event = match self.start_proof()? {
                Some(pause) => events.recv_timeout(pause).ok(),
                None => events.recv().ok(),
            };
            event.into_iter().try_for_each(|event| self.take(event))?;
        }
    }

    fn take(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Received(_) if self.is_leaving => {}
            Event::Received(Incoming::Request { id, method, params }) => {
                self.request(id, &method, &params)?
            }
            Event::Received(Incoming::Notification { method, params }) => {
                self.notification(&method, params)?
            }
            Event::Received(Incoming::Response { id, is_refusal }) => {
                self.client.take_answer(&id, is_refusal)?
            }
            Event::Received(Incoming::Unreadable { id, code, reason }) => {
                self.client.send(&failure(id, code, reason))?
            }
            Event::Disconnected => self.is_leaving = true,
            Event::Answered(response) => {
                self.background.note_answer();
                self.client.send(&response)?
            }
            Event::Proved(outcome) => self.finish_proof(outcome)?,
        }
        Ok(())
    }

    fn request(&mut self, id: Id, method: &str, params: &Value) -> io::Result<()> {
        let response = match (&self.phase, LspRequestMethod::from(method)) {
            (Phase::Starting, LspRequestMethod::Initialize) => self.initialize(id, params)?,
            (Phase::Starting, _) => {
                failure(id, ErrorCodes::ServerNotInitialized, "`initialize` must come first")
            }
            (Phase::Serving, LspRequestMethod::Shutdown) => {
                self.phase = Phase::ShuttingDown(id);
                return Ok(());
            }
            (Phase::Serving, _) => match Request::parse(id.clone(), method, params) {
                Ok(Some(request)) => {
                    self.waiting.push(request);
                    return Ok(());
                }
                Ok(None) => {
                    failure(id, ErrorCodes::MethodNotFound, format!("`{method}` is not supported"))
                }
                Err(error) => failure(id, ErrorCodes::InvalidParams, error),
            },
            _ => failure(id, ErrorCodes::InvalidRequest, "the server has shut down"),
        };
        self.client.send(&response)
    }

    fn initialize(&mut self, id: Id, params: &Value) -> io::Result<ResponseObject> {
        let params = match Option::<params::Initialize>::deserialize(params) {
            Ok(params) => params.unwrap_or_default(),
            Err(error) => return Ok(failure(id, ErrorCodes::InvalidParams, error)),
        };
        let uris = &mut self.workspace.uris;
        match params.workspace_folders.as_deref() {
            None | Some([]) => params.root_uri.iter().for_each(|root| uris.add_folder(root)),
            Some(folders) => folders.iter().for_each(|folder| uris.add_folder(&folder.uri)),
        }
        let start = uris.folders().next().cloned().unwrap_or_default();
        self.workspace.data_path =
            match Option::deserialize(&params.initialization_options["dataPath"]) {
                Ok(None) => Vec::new(),
                Ok(Some(DataPath::One(folder))) => vec![start.join(folder)],
                Ok(Some(DataPath::Several(all))) => {
                    all.iter().map(|folder| start.join(folder)).collect()
                }
                Err(_) => {
                    self.client
                        .show_error("yieldc: `dataPath` must be a list of folders".to_owned())?;
                    Vec::new()
                }
            };
        self.client.shows_progress = params.capabilities["window"]["workDoneProgress"] == true;
        self.phase = Phase::Serving;
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let server_info = Some(lsp::ServerInfo { name: "yieldc".to_owned(), version });
        let result = lsp::InitializeResult { capabilities: requests::capabilities(), server_info };
        Ok(ResponseObject::from_success::<lsp::InitializeRequest>(id, result))
    }

    fn notification(&mut self, method: &str, params: Value) -> io::Result<()> {
        match LspNotificationMethod::from(method) {
            LspNotificationMethod::Exit => self.is_leaving = true,
            LspNotificationMethod::CancelRequest => {
                if let Ok(lsp::CancelParams { id }) = from_value(params) {
                    self.cancel(id.into())?
                }
            }
            known if matches!(self.phase, Phase::Serving) => match Change::parse(known, params) {
                Ok(Some(change)) => {
                    self.dispatch_overtaken()?;
                    self.apply(change)
                }
                Ok(None) => {}
                Err(error) => self.client.log_error(format!("`{method}` was ignored: {error}"))?,
            },
            _ => {}
        }
        Ok(())
    }

    fn cancel(&mut self, id: Id) -> io::Result<()> {
        self.background.cancel(&id);
        let mut dropped = self.waiting.extract_if(.., |request| request.id == id);
        dropped.try_for_each(|request| self.client.send(&requests::cancelled(request.id)))
    }

    fn apply(&mut self, change: Change) {
        let workspace = &mut self.workspace;
        match change {
            Change::Text(params::Text { uri, version, text }) => {
                let path = uris::path(&uri);
                // The proof of the old text would take processor time from the load of the new.
                if let Some(proof) = &self.proof
                    && proof.attempt.reads(&path)
                    && workspace.document(&path).is_some()
                {
                    proof.abandon();
                }
                self.shown.note_edit(&uri);
                workspace.write(path, uri, version, text);
                self.last_edit = Instant::now();
            }
            Change::Closed(uri) => workspace.close(&uri),
            // Not every editor watches files, so this is the time to look at the disk again.
            Change::Saved => workspace.invalidate_all(),
            Change::Files(events)
                if events.iter().all(|one| one.kind == FileChangeType::Changed) =>
            {
                events
                    .iter()
                    .for_each(|event| workspace.invalidate_readers(&uris::path(&event.uri)))
            }
            Change::Files(_) => workspace.invalidate_all(),
            Change::Folders(folders) => {
                folders.removed.iter().for_each(|folder| workspace.uris.remove_folder(&folder.uri));
                folders.added.iter().for_each(|folder| workspace.uris.add_folder(&folder.uri));
            }
        }
        self.has_news = true;
    }

    /// Loads the ruleset that is most needed, if any is. Messages are read again before the next.
    fn load_one(&mut self) -> bool {
        let asked = self.waiting.iter().map(|request| self.workspace.home(&request.path));
        let open = self.workspace.homes().into_iter().map(|(_, home)| home);
        let awaited = |home| if let Home::Awaits(root) = home { Some(root) } else { None };
        let Some(root) = asked.chain(open).find_map(awaited) else { return false };
        self.workspace.load(root);
        self.has_news = true;
        true
    }

    fn publish(&mut self) -> io::Result<()> {
        if let Some(proof) = &self.proof
            && !self.workspace.holds(&proof.attempt)
        {
            proof.abandon();
        }
        if std::mem::take(&mut self.has_news) {
            for update in self.shown.update(&self.workspace) {
                self.client.notify::<lsp::PublishDiagnosticsNotification>(update)?;
            }
        }
        Ok(())
    }

    fn answer_waiting(&mut self) -> io::Result<()> {
        for request in std::mem::take(&mut self.waiting) {
            match self.workspace.home(&request.path) {
                Home::Awaits(_) => self.waiting.push(request),
                Home::In(_) if request.is_slow() => self.send_to_background(request),
                Home::In(analysis) => self.answer(&request, Some(analysis))?,
                Home::Nowhere => self.answer(&request, None)?,
            }
        }
        Ok(())
    }

    /// The text that the waiting requests are about is to be replaced, and will never be loaded here.
    fn dispatch_overtaken(&mut self) -> io::Result<()> {
        self.answer_waiting()?;
        for request in std::mem::take(&mut self.waiting) {
            // Completion goes by the words before the cursor, so the names of a moment ago will do.
            match (&request.question, self.workspace.last_home(&request.path)) {
                (Question::Completion(_), Some(last)) if !last.attempt.is_cut_short() => {
                    self.answer(&request, Some(last))?
                }
                _ => self.send_to_background(request),
            }
        }
        Ok(())
    }

    fn answer(&self, request: &Request, home: Option<&Analysis>) -> io::Result<()> {
        let context = Context {
            environment: &self.workspace.environment(),
            uris: &self.workspace.uris,
            home: home.map(|home| &home.attempt),
            diagnostics: home.map_or(&[], Analysis::diagnostics),
        };
        self.client.send(&answer(request, &context))
    }

    fn send_to_background(&mut self, request: Request) {
        self.background.add(request, self.workspace.environment(), self.workspace.uris.clone());
    }

    /// Starts the next proof, or says how long it must wait.
    fn start_proof(&mut self) -> io::Result<Option<Duration>> {
        if self.proof.is_some() || !matches!(self.phase, Phase::Serving) {
            return Ok(None);
        }
        let Some(attempt) = self.workspace.next_to_prove() else { return Ok(None) };
        if let Some(pause) = PAUSE.checked_sub(self.last_edit.elapsed()) {
            return Ok(Some(pause));
        }
        let name = attempt.root.file_name().unwrap_or_default().to_string_lossy();
        self.client.begin_progress(format!("yieldc is checking {name}"))?;
        self.proof = Some(Proof::start(attempt, self.events.clone()));
        Ok(None)
    }

    fn finish_proof(&mut self, outcome: Result<Option<Vec<Diagnostic>>, Bug>) -> io::Result<()> {
        let Some(Proof { attempt, .. }) = self.proof.take() else { return Ok(()) };
        match outcome {
            Ok(Some(diagnostics)) => self.workspace.record_proof(&attempt, diagnostics),
            Ok(None) => {}
            Err(bug) => {
                self.workspace.record_proof(&attempt, attempt.diagnostics.clone());
                self.client.show_error(format!("The proofs did not finish, since {bug}"))?;
            }
        }
        self.has_news = true;
        self.publish()?;
        self.client.end_progress()
    }
}

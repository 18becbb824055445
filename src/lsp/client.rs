//! What the server says to the editor.

use std::io;

use gen_lsp_types::json_rpc::{Error, Id, RequestObject, ResponseObject};
use gen_lsp_types::{
    ErrorCodes, LogMessageNotification, LogMessageParams, MessageType, Notification,
    ProgressNotification, ProgressParams, ProgressToken, ShowMessageNotification,
    ShowMessageParams, WorkDoneProgressBegin, WorkDoneProgressCreateParams,
    WorkDoneProgressCreateRequest, WorkDoneProgressEnd,
};
use serde::Serialize;

use super::transport;

#[derive(Default)]
pub struct Client {
    pub shows_progress: bool,
    /// The progress bars asked for so far. Each one's number is its token, and its request's id.
    count: i32,
    bar: Bar,
}

/// The latest progress bar. Its token may not be used until the editor has accepted it.
#[derive(Default)]
enum Bar {
    #[default]
    None,
    Asked {
        title: String,
        is_done: bool,
    },
    Shown,
}

pub fn failure(id: Id, code: ErrorCodes, message: impl ToString) -> ResponseObject {
    ResponseObject::from_error(id, Error { code, message: message.to_string(), data: None })
}

impl Client {
    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        transport::write(&mut io::stdout().lock(), message)
    }

    pub fn notify<N: Notification>(&self, params: N::Params) -> io::Result<()> {
        self.send(&RequestObject::from_notification::<N>(params))
    }

    pub fn log_error(&self, message: String) -> io::Result<()> {
        self.notify::<LogMessageNotification>(LogMessageParams {
            kind: MessageType::Error,
            message,
        })
    }

    pub fn show_error(&self, message: String) -> io::Result<()> {
        self.notify::<ShowMessageNotification>(ShowMessageParams {
            kind: MessageType::Error,
            message,
        })
    }

    pub fn begin_progress(&mut self, title: String) -> io::Result<()> {
        if !self.shows_progress {
            return Ok(());
        }
        self.count += 1;
        self.bar = Bar::Asked { title, is_done: false };
        let create = WorkDoneProgressCreateParams { token: ProgressToken::Int(self.count) };
        let id = Id::from(self.count);
        self.send(&RequestObject::from_request::<WorkDoneProgressCreateRequest>(id, create))
    }

    pub fn take_answer(&mut self, id: &Id, is_refusal: bool) -> io::Result<()> {
        let Bar::Asked { title, is_done } = &self.bar else { return Ok(()) };
        if *id != Id::from(self.count) {
            return Ok(());
        }
        if is_refusal {
            self.bar = Bar::None;
            return Ok(());
        }
        let is_done = *is_done;
        self.progress(WorkDoneProgressBegin { title: title.clone(), ..Default::default() })?;
        self.bar = Bar::Shown;
        if is_done { self.end_progress() } else { Ok(()) }
    }

    pub fn end_progress(&mut self) -> io::Result<()> {
        match &mut self.bar {
            Bar::None => {}
            Bar::Asked { is_done, .. } => *is_done = true,
            Bar::Shown => {
                self.bar = Bar::None;
                self.progress(WorkDoneProgressEnd::default())?;
            }
        }
        Ok(())
    }

    fn progress(&self, value: impl Serialize) -> io::Result<()> {
        let (token, value) = (ProgressToken::Int(self.count), serde_json::to_value(value)?);
        self.notify::<ProgressNotification>(ProgressParams { token, value })
    }
}

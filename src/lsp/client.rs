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
    /// The progress bars begun so far. Each one's number is its token, and its request's id.
    bars: i32,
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
        self.bars += 1;
        let create = WorkDoneProgressCreateParams { token: ProgressToken::Int(self.bars) };
        let id = Id::from(self.bars);
        self.send(&RequestObject::from_request::<WorkDoneProgressCreateRequest>(id, create))?;
        self.progress(WorkDoneProgressBegin { title, ..Default::default() })
    }

    pub fn end_progress(&self) -> io::Result<()> {
        if self.shows_progress { self.progress(WorkDoneProgressEnd::default()) } else { Ok(()) }
    }

    fn progress(&self, value: impl Serialize) -> io::Result<()> {
        let (token, value) = (ProgressToken::Int(self.bars), serde_json::to_value(value)?);
        self.notify::<ProgressNotification>(ProgressParams { token, value })
    }
}

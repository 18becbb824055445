//! The language server. It runs the compiler's own analysis on the editor's unsaved text.

mod completion;
mod positions;
mod symbols;
mod wanted;
mod workspace;

use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::workspace::Workspace;

/// Serves until the editor leaves. True if it asked to shut down first, as the protocol wants.
pub fn serve() -> Result<bool, Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [".", "="] },
        "hoverProvider": true,
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    });
    connection.initialize_finish(
        id,
        json!({
            "capabilities": capabilities,
            "serverInfo": { "name": "yieldc", "version": env!("CARGO_PKG_VERSION") },
        }),
    )?;

    let mut workspace = Workspace::default();
    let mut is_shut_down = false;
    let publish = |workspace: &mut Workspace| {
        let notifications = workspace.refresh().into_iter().map(|parameters| {
            Notification::new("textDocument/publishDiagnostics".to_owned(), parameters)
        });
        notifications.map(Message::from).try_for_each(|message| {
            connection.sender.send(message).map_err(|error| error.to_string())
        })
    };
    for message in &connection.receiver {
        match message {
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                workspace.notice(&notification.method, &notification.params)
            }
            Message::Request(request) => {
                publish(&mut workspace)?;
                is_shut_down |= request.method == "shutdown";
                connection.sender.send(answer(&workspace, request).into())?;
            }
            Message::Response(_) => {}
        }
        // While keys are still arriving, checking the older text would be wasted.
        if connection.receiver.is_empty() {
            publish(&mut workspace)?;
        }
    }
    drop(connection);
    threads.join()?;
    Ok(is_shut_down)
}

fn answer(workspace: &Workspace, Request { id, method, params }: Request) -> Response {
    let view = workspace.view(&params["textDocument"]["uri"]);
    let result: Option<Value> = match method.as_str() {
        "shutdown" => None,
        "textDocument/completion" => {
            view.map(|view| completion::complete(&view, view.offset(&params["position"])))
        }
        "textDocument/hover" => {
            view.and_then(|view| symbols::hover(&view, view.offset(&params["position"])))
        }
        "textDocument/definition" => {
            view.and_then(|view| symbols::definition(&view, view.offset(&params["position"])))
        }
        "textDocument/formatting" => view.and_then(|view| view.formatting()),
        "textDocument/codeAction" => view.map(|view| view.quick_fixes(&params)),
        _ => {
            return Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("`{method}` is not supported"),
            );
        }
    };
    Response::new_ok(id, result)
}

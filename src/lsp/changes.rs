//! The notifications that change what a request would see.

use gen_lsp_types::{self as lsp, LspNotificationMethod, TextDocumentContentChangeEvent};
use serde_json::{Value, from_value};

use super::params;

pub enum Change {
    Text(params::Text),
    Closed(lsp::Uri),
    Saved,
    Files(Vec<lsp::FileEvent>),
    Folders(lsp::WorkspaceFoldersChangeEvent),
}

impl Change {
    /// `None` for a notification that changes nothing.
    pub fn parse(method: LspNotificationMethod, params: Value) -> serde_json::Result<Option<Self>> {
        use LspNotificationMethod as Method;
        Ok(Some(match method {
            Method::TextDocumentDidOpen => {
                Change::Text(from_value::<params::Opened>(params)?.text_document)
            }
            Method::TextDocumentDidChange => {
                let mut changed: params::Changed = from_value(params)?;
                let params::Version { uri, version } = changed.text_document;
                match changed.content_changes.pop() {
                    Some(
                        TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(
                            whole,
                        ),
                    ) => Change::Text(params::Text { uri, version, text: whole.text }),
                    Some(_) => {
                        return Err(serde::de::Error::custom("a change must hold the whole text"));
                    }
                    None => return Ok(None),
                }
            }
            Method::TextDocumentDidClose => {
                Change::Closed(from_value::<params::About>(params)?.text_document.uri)
            }
            Method::TextDocumentDidSave => Change::Saved,
            Method::WorkspaceDidChangeWatchedFiles => {
                Change::Files(from_value::<lsp::DidChangeWatchedFilesParams>(params)?.changes)
            }
            Method::WorkspaceDidChangeWorkspaceFolders => {
                Change::Folders(from_value::<lsp::DidChangeWorkspaceFoldersParams>(params)?.event)
            }
            _ => return Ok(None),
        }))
    }
}

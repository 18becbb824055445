//! Parameters of which the server reads only a part. The protocol's own types would turn away a
//! client that leaves out some other field, as simple ones do.

use std::path::PathBuf;

use gen_lsp_types::{
    Position, Range, ReferenceContext, TextDocumentContentChangeEvent, TextDocumentIdentifier, Uri,
};
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialize {
    pub root_uri: Option<Uri>,
    pub workspace_folders: Option<Vec<TextDocumentIdentifier>>,
    pub capabilities: Value,
    pub initialization_options: Value,
}

/// A `dataPath` among the initialization options.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum DataPath {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub text_document: Text,
}

#[derive(Deserialize)]
pub struct Text {
    pub uri: Uri,
    pub version: Option<i32>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Changed {
    pub text_document: Version,
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
pub struct Version {
    pub uri: Uri,
    pub version: Option<i32>,
}

/// Every request has a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
pub struct At {
    pub position: Position,
}

#[derive(Deserialize)]
pub struct Within {
    pub range: Range,
}

#[derive(Deserialize)]
pub struct References {
    pub position: Position,
    pub context: Option<ReferenceContext>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rename {
    pub position: Position,
    pub new_name: String,
}

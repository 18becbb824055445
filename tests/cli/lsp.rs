//! The language server, over its protocol.

mod choices;
mod games;
mod names;
mod protocol;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{BINARY, Folder};

/// Only so that a message that never comes fails its test, and does not hang the suite.
const PATIENCE: Duration = Duration::from_secs(120);

fn messages(output: ChildStdout) -> Receiver<Value> {
    let (sender, receiver) = mpsc::channel();
    let mut output = BufReader::new(output);
    std::thread::spawn(move || {
        loop {
            let lines = output.by_ref().lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(length) = head.first().and_then(|line| line.rsplit(' ').next()) else { break };
            let mut body = vec![0; length.parse().unwrap()];
            output.read_exact(&mut body).unwrap();
            _ = sender.send(serde_json::from_slice(&body).unwrap());
        }
    });
    receiver
}

struct Editor {
    server: Child,
    replies: Receiver<Value>,
    folder: Folder,
    /// The latest diagnostics for each URI.
    shown: Value,
    accepts_progress: bool,
}

impl Editor {
    fn start(folder: Folder) -> Self {
        Editor::start_with(folder, |_| json!({ "capabilities": {} }))
    }

    /// With a workspace folder, and with progress reports, so that a test can wait for the proofs.
    fn in_workspace(folder: Folder, root: &str, options: Value) -> Self {
        Editor::start_with(folder, |editor| {
            json!({
                "capabilities": { "window": { "workDoneProgress": true } },
                "rootUri": editor.uri(root),
                "initializationOptions": options,
            })
        })
    }

    fn start_with(folder: Folder, params: impl FnOnce(&Editor) -> Value) -> Self {
        let mut server = folder
            .command(BINARY)
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut editor = Editor {
            replies: messages(server.stdout.take().unwrap()),
            server,
            folder,
            shown: json!({}),
            accepts_progress: true,
        };
        let params = params(&editor);
        assert_eq!(editor.request("initialize", params)["capabilities"]["hoverProvider"], true);
        editor.send(json!({ "method": "initialized", "params": {} }));
        editor
    }

    fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_ref().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    fn send(&mut self, message: Value) {
        self.write(framed(message));
    }

    fn receive(&mut self) -> Value {
        let message = self.replies.recv_timeout(PATIENCE).expect("the server said no more");
        if let Some(uri) = message["params"]["uri"].as_str() {
            self.shown[uri] = message["params"]["diagnostics"].clone();
        }
        if message["method"] == "window/workDoneProgress/create" && self.accepts_progress {
            self.send(json!({ "id": message["id"], "result": null }));
        }
        message
    }

    fn until(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.receive()).find(is_awaited).unwrap()
    }

    fn response(&mut self) -> Value {
        self.until(|message| message["method"].is_null())
    }

    fn wait_for_proofs(&mut self) {
        self.until(|message| message["params"]["value"]["kind"] == "end");
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        let response = self.response();
        assert_eq!(response["error"], Value::Null);
        response["result"].clone()
    }

    /// Opens a file as it is saved, and waits for its type errors.
    fn open(&mut self, name: &str) {
        let (uri, text) = (self.uri(name), self.folder.read(name));
        self.send(json!({
            "method": "textDocument/didOpen",
            "params": { "textDocument": { "uri": uri, "version": 1, "text": text } },
        }));
        self.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri } }));
    }

    fn change(&self, name: &str, version: usize, text: &str) -> Value {
        json!({
            "method": "textDocument/didChange",
            "params": {
                "textDocument": { "uri": self.uri(name), "version": version },
                "contentChanges": [{ "text": text }],
            },
        })
    }

    /// The code and line of each diagnostic on show in a file.
    fn findings(&self, name: &str) -> Vec<String> {
        let shown = self.shown[self.uri(name)].as_array().into_iter().flatten();
        let line = |one: &Value| one["range"]["start"]["line"].as_u64().unwrap() + 1;
        shown.map(|one| format!("{}:{}", one["code"].as_str().unwrap(), line(one))).collect()
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.path("").canonicalize().unwrap().join(name).display())
    }

    fn type_in(&mut self, name: &str, text: &str) {
        self.send(json!({
            "method": "textDocument/didOpen",
            "params": { "textDocument": { "uri": self.uri(name), "text": "" } },
        }));
        self.send(json!({
            "method": "textDocument/didChange",
            "params": {
                "textDocument": { "uri": self.uri(name) },
                "contentChanges": [{ "text": text }],
            },
        }));
    }

    fn ask(&mut self, feature: &str, line: usize, character: usize) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": self.uri("m/a.yield") },
            "position": position,
            "range": { "start": position, "end": position },
        });
        self.request(&format!("textDocument/{feature}"), params)
    }

    fn offers(&mut self, text: &str) -> Vec<String> {
        self.type_in("m/a.yield", &format!("extends col1\n{text}"));
        let items = self.ask("completion", text.lines().count(), 999);
        items
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect()
    }

    fn leave(mut self) {
        self.request("shutdown", Value::Null);
        self.send(json!({ "method": "exit" }));
        assert!(self.server.wait().unwrap().success());
    }
}

fn framed(mut message: Value) -> String {
    message["jsonrpc"] = "2.0".into();
    let text = message.to_string();
    format!("Content-Length: {}\r\n\r\n{text}", text.len())
}

fn editor() -> Editor {
    let folder = Folder::new();
    folder
        .write("m/ruleset.toml", "")
        .write("m/a.yield", "")
        .write("m/b.yield", "patch yield { add { bonus } }");
    Editor::start(folder)
}

#[test]
fn unsaved_text_is_checked_across_files_with_fixes_at_the_right_place() {
    let mut editor = editor();
    editor.type_in("m/a.yield", "extends col1\nlet \"🌾é\" = raod");
    let fix =
        editor.ask("codeAction", 1, 13)[0]["edit"]["changes"][editor.uri("m/a.yield")][0].clone();
    assert_eq!(
        fix,
        json!({
            "range": {
                "start": { "line": 1, "character": 12 },
                "end": { "line": 1, "character": 16 },
            },
            "newText": "road",
        })
    );
    assert_eq!(editor.shown[editor.uri("m/b.yield")][0]["code"], "unknown_name");
    editor.type_in("m/a.yield", "extends col1\nlet   bonus=1");
    assert_eq!(editor.ask("formatting", 0, 0)[0]["newText"], "extends col1\nlet bonus = 1\n");
    assert_eq!(editor.shown[editor.uri("m/b.yield")], json!([]));
    editor.leave();
}

#[test]
fn a_file_that_was_never_saved_belongs_to_its_folder() {
    let mut editor = editor();
    editor.type_in("m/a.yield", "extends col1");
    editor.type_in("m/new.yield", "let bonus = 1");
    editor.ask("hover", 0, 0);
    assert!(editor.shown[editor.uri("m/b.yield")].as_array().is_none_or(Vec::is_empty));
    editor.leave();
}

#[test]
fn a_games_tables_fields_and_their_values_are_completed() {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "isles");
    folder.write("m/a.yield", "");
    let mut editor = Editor::start(folder);
    for (text, wanted) in [
        ("patch ", "Policy"),
        ("patch Building {\n name ", "required_tech"),
        ("patch Building {\n name cost\n ", "maltings"),
        ("patch Building {\n name required_tech\n maltings ", "smelting"),
        ("remove Building { ", "maltings"),
    ] {
        editor.type_in("m/a.yield", &format!("extends \"../isles\"\n{text}"));
        let items = editor.ask("completion", text.split('\n').count(), 999);
        let mut labels = items.as_array().unwrap().iter().map(|item| &item["label"]);
        assert!(labels.any(|label| label == wanted), "{text}: {items:#}");
    }
    editor.leave();
}

#[test]
fn half_typed_lines_get_completion_by_type_hover_and_definitions() {
    let mut editor = editor();
    assert_eq!(editor.offers("let a = river == "), ["none", "minor", "major"]);
    assert_eq!(editor.offers("let a = river."), ["size"]);
    assert_eq!(editor.offers("let a = River."), ["none", "minor", "major"]);
    assert_eq!(editor.offers("let a = match river { "), ["none", "minor", "major"]);
    assert_eq!(editor.offers("let a = terrain["), ["good"]);
    let goods_only =
        ["patch yield {\n add {\n q: +1 food, ", "patch Resource {\n name doubles\n wheat "];
    for offers in goods_only.map(|text| editor.offers(text)) {
        assert!(
            offers.contains(&"furs".to_owned()) && !offers.contains(&"wheat".to_owned()),
            "{offers:?}"
        );
    }
    let lets = editor.offers("replace let ");
    assert!(lets.contains(&"step".to_owned()) && !lets.contains(&"road".to_owned()));
    assert!(editor.offers("patch yield {\n  remove ").contains(&"thin_vein".to_owned()));
    assert!(editor.offers("patch Terrain {\n  name food\n  pl").contains(&"plains".to_owned()));
    editor.type_in("m/a.yield", "extends col1\nlet a = hills and hudson and (");
    assert!(
        editor.ask("hover", 1, 9)["contents"]["value"].as_str().unwrap().contains("| ore | 4 |")
    );
    assert!(
        editor.ask("hover", 1, 20)["contents"]["value"].as_str().unwrap().contains("Henry Hudson")
    );
    let place = editor.ask("definition", 1, 20);
    let text =
        std::fs::read_to_string(place["uri"].as_str().unwrap().trim_start_matches("file://"))
            .unwrap();
    assert!(
        text.lines()
            .nth(place["range"]["start"]["line"].as_u64().unwrap() as usize)
            .unwrap()
            .starts_with("input hudson")
    );
    editor.leave();
}

#[test]
fn progress_is_sent_only_under_a_token_that_the_editor_accepted() {
    let folder = Folder::new();
    folder.write("m.yield", "extends col1\npatch Terrain {\n name food\n plains 9\n}\n");
    let mut editor = Editor::in_workspace(folder, "", json!({}));
    editor.accepts_progress = false;
    let is_asked = |message: &Value| {
        assert_ne!(message["method"], "$/progress");
        message["method"] == "window/workDoneProgress/create"
    };
    let edit = |editor: &mut Editor, version| {
        let text = editor.folder.read("m.yield").replace('9', &format!("{version}"));
        editor.send(editor.change("m.yield", version, &text));
    };
    let (uri, text) = (editor.uri("m.yield"), editor.folder.read("m.yield"));
    editor.send(json!({
        "method": "textDocument/didOpen",
        "params": { "textDocument": { "uri": uri, "version": 1, "text": text } },
    }));
    let refused = editor.until(is_asked);
    editor.send(json!({ "id": refused["id"], "error": { "code": -32601, "message": "no" } }));
    edit(&mut editor, 7);
    let accepted = editor.until(is_asked);
    editor.send(json!({ "id": accepted["id"], "result": null }));
    for kind in ["begin", "end"] {
        let progress = editor.until(|message| message["method"] == "$/progress");
        assert_eq!(progress["params"]["token"], accepted["params"]["token"]);
        assert_eq!(progress["params"]["value"]["kind"], kind);
    }
}

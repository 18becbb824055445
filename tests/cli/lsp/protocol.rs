//! Bad messages, fast typing, and the order in which things are said.

use serde_json::{Value, json};

use super::{Editor, framed};
use crate::common::Folder;

const FAILS: &str = "extends col1\nlet a = road\nexpect a";

fn editing(text: &str) -> Editor {
    let folder = Folder::new();
    folder.write("a.yield", text);
    let mut editor = Editor::in_workspace(folder, "", Value::Null);
    editor.open("a.yield");
    editor
}

fn asking(editor: &Editor, id: usize, feature: &str, line: usize, character: usize) -> Value {
    json!({
        "id": id,
        "method": format!("textDocument/{feature}"),
        "params": {
            "textDocument": { "uri": editor.uri("a.yield") },
            "position": { "line": line, "character": character },
        },
    })
}

#[test]
fn no_bad_message_ends_the_session() {
    let mut editor = editing(FAILS);
    let cases: [(&[u8], i32); 10] = [
        (b"Content-Length: 5\r\n\r\n{oops", -32700),
        (b"Content-Length: 0\r\n\r\n", -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe", -32700),
        (b"Content-Length: two\r\n\r\n{}", -32700),
        (b"Content-Length: -2\r\n\r\n{}", -32700),
        (b"Content-Length: 99999999999\r\n\r\n{}", -32700),
        (b"Hello\r\n\r\n{\"a\":\n1}", -32700),
        (b"Content-Length: 1\r\n\r\n{\"too\":\"long\"}", -32700),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
        (b"content-length:2\nContent-Type: text\n\n{}", -32600),
    ];
    for (bytes, code) in cases {
        editor.write(bytes);
        let response = editor.response();
        assert_eq!(
            (&response["error"]["code"], response.get("id")),
            (&json!(code), Some(&Value::Null))
        );
        editor.send(asking(&editor, 7, "hover", 1, 9));
        assert!(editor.response()["result"].to_string().contains("input road"), "{bytes:?}");
    }
    for (method, code) in [("textDocument/hover", -32602), ("textDocument/magic", -32601)] {
        editor.send(json!({ "id": "x", "method": method, "params": { "position": -1 } }));
        assert_eq!(editor.response()["error"]["code"], code);
    }
    editor.send(json!({ "method": "textDocument/didChange", "params": 3 }));
    editor.until(|message| message["method"] == "window/logMessage");
    editor.leave();
}

#[test]
fn a_lone_surrogate_keeps_its_width() {
    let mut editor = editing("");
    let text = "extends col1\nlet \"LOW HIGH PAIR \\ud800\" = raod";
    let body = editor.change("a.yield", 2, text).to_string();
    let body =
        body.replace("LOW", r"\uDC00").replace("HIGH", r"\ud83c").replace("PAIR", r"\ud83c\udf3e");
    editor.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    let shown = editor.until(|message| message["params"]["version"] == 2);
    let found = &shown["params"]["diagnostics"][0];
    assert_eq!(found["range"]["start"], json!({ "line": 1, "character": 22 }));
    editor.send(asking(&editor, 2, "documentSymbol", 0, 0));
    assert_eq!(editor.response()["result"][0]["name"], "\u{fffd} \u{fffd} 🌾 \\ud800");
    editor.leave();
}

#[test]
fn type_errors_come_first_and_proofs_follow() {
    let mut editor = editing("");
    editor.send(editor.change("a.yield", 2, FAILS));
    editor.until(|message| message["params"]["version"] == 2);
    assert_eq!(editor.findings("a.yield"), [""; 0]);
    editor.until(|message| message["params"]["version"] == 2);
    assert!(editor.findings("a.yield").contains(&"failed_expect:3".to_owned()));

    // Saving changes no text, so the proofs stand.
    editor.send(json!({ "method": "textDocument/didSave", "params": {} }));
    editor.send(asking(&editor, 2, "hover", 0, 0));
    let next = editor.until(|message| message["id"] == 2 || message["params"]["uri"].is_string());
    assert_eq!(next["id"], 2);
    editor.leave();
}

#[test]
fn the_proof_that_a_rule_is_whole_waits_with_the_others() {
    let mut editor = editing("");
    editor.send(editor.change(
        "a.yield",
        2,
        "input n: 0..3 = 0\nrule half: whole {\n n\n base x1/2\n}",
    ));
    for wanted in [vec![], vec!["needs_rounding:4"]] {
        editor.until(|message| message["params"]["version"] == 2);
        assert_eq!(editor.findings("a.yield"), wanted);
    }
    editor.leave();
}

#[test]
fn a_stale_proof_is_never_shown() {
    let large = std::fs::read_to_string(crate::common::root("tests/samples/large/additions.yield"));
    let mut editor = editing(&format!("expect road\n{}", large.unwrap()));
    editor.until(|message| message["params"]["value"]["kind"] == "begin");
    editor.send(editor.change("a.yield", 2, "extends col1\nlet a = raod"));
    editor.until(|message| message["params"]["version"] == 2);
    assert_eq!(editor.findings("a.yield"), ["unknown_name:2"]);
    editor.wait_for_proofs();
    assert_eq!(editor.findings("a.yield"), ["unknown_name:2"]);
    editor.leave();
}

#[test]
fn each_request_among_quick_edits_is_answered_about_its_own_text() {
    let mut editor = editing("extends col1");
    let mut burst = String::new();
    for step in 0..20 {
        let (input, blanks) = (["river", "good"][step % 2], "\n".repeat(step));
        burst += &framed(editor.change(
            "a.yield",
            step + 2,
            &format!("extends col1\n{blanks}let a = {input} == "),
        ));
        burst += &framed(asking(&editor, 100 + step, "completion", step + 1, 99));
        burst += &framed(asking(&editor, 200 + step, "hover", step + 1, 9));
    }
    burst += &framed(asking(&editor, 300, "hover", 20, 9));
    burst += &framed(json!({ "method": "$/cancelRequest", "params": { "id": 300 } }));
    editor.write(burst);
    let mut responses: Vec<Value> = (0..41).map(|_| editor.response()).collect();
    responses.sort_by_key(|response| response["id"].as_u64());
    for step in 0..20 {
        assert_eq!(responses[step]["result"][0]["label"], ["none", "food"][step % 2]);
        let hover = responses[20 + step]["result"]["contents"]["value"].as_str().unwrap();
        assert!(hover.contains(["input river", "input good"][step % 2]), "{hover}");
    }
    assert!(responses[40]["error"]["code"] == -32800 || responses[40]["result"].is_object());
    assert_eq!(editor.findings("a.yield"), ["syntax:21"]);
    editor.leave();
}

#[test]
fn requests_that_come_before_the_end_are_all_answered() {
    let mut editor = editing(FAILS);
    let messages = [
        editor.change("a.yield", 2, "extends col1\nlet b = road"),
        asking(&editor, 2, "references", 1, 4),
        json!({ "id": 3, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ];
    editor.write(messages.map(framed).concat());
    assert_eq!(
        editor.response()["result"][0]["range"]["start"],
        json!({ "line": 1, "character": 4 })
    );
    assert_eq!(editor.response()["id"], 3);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn changes_on_disk_are_followed_and_closing_clears() {
    let mut editor = editing("extends \"base.yield\"\nlet b = a + 1");
    assert_eq!(editor.findings("a.yield"), ["bad_extends:1"]);
    for (kind, text, wanted) in [(1, "let c = 1", vec!["unknown_name:2"]), (2, "let a = 1", vec![])]
    {
        editor.folder.write("base.yield", text);
        let changes = json!({ "changes": [{ "uri": editor.uri("base.yield"), "type": kind }] });
        editor.send(json!({ "method": "workspace/didChangeWatchedFiles", "params": changes }));
        editor.until(|message| message["params"]["uri"].is_string());
        assert_eq!(editor.findings("a.yield"), wanted);
    }
    editor.send(editor.change("a.yield", 2, "let b = oops"));
    editor.until(|message| message["params"]["version"] == 2);
    let document = json!({ "textDocument": { "uri": editor.uri("a.yield") } });
    editor.send(json!({ "method": "textDocument/didClose", "params": document }));
    editor.until(|message| message["params"]["diagnostics"] == json!([]));
    editor.leave();
}

#[cfg(unix)]
#[test]
fn a_failed_load_is_shown_in_the_open_file() {
    let folder = Folder::new();
    folder.write("m/ruleset.toml", "").write("m/b.yield", "extends col1");
    std::os::unix::fs::symlink("gone", folder.path("m/a.yield")).unwrap();
    let mut editor = Editor::start(folder);
    editor.open("m/b.yield");
    assert_eq!(editor.findings("m/b.yield"), ["nothing_to_check:1"]);
    let message = editor.shown[editor.uri("m/b.yield")][0]["message"].to_string();
    assert!(message.contains("can't read") && message.contains("a.yield"), "{message}");
    editor.leave();
}

#[test]
fn a_buffer_without_a_file_stands_alone() {
    let folder = Folder::new();
    folder.write("ruleset.toml", "").write("a.yield", "let a = 1");
    let mut editor = Editor::start(folder);
    let document = json!({ "textDocument": { "uri": "untitled:Untitled-1", "text": "let b = a" } });
    editor.send(json!({ "method": "textDocument/didOpen", "params": document }));
    editor.until(|message| message["params"]["uri"] == "untitled:Untitled-1");
    assert_eq!(editor.shown["untitled:Untitled-1"][0]["code"], "unknown_name");
    editor.leave();
}

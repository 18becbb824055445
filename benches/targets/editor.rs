//! How long an editor waits for completion while someone types into a large ruleset.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::timing::BINARY;
use crate::{Fallible, Outcome, best_of, report, samples};

/// Each pace's name, its keystrokes before a completion, and the time between two.
const PACES: [(&str, usize, Duration); 3] = [
    ("100 edits at once", 100, Duration::ZERO),
    ("an edit each 3 ms", 30, Duration::from_millis(3)),
    // This leaves time for a proof to start between two keys.
    ("an edit each 300 ms", 2, Duration::from_millis(300)),
];
const ROUNDS: usize = 15;

struct Editor {
    server: Child,
    input: ChildStdin,
    /// The result of each response, and when it came.
    responses: Receiver<(Value, Instant)>,
    uri: String,
    text: String,
    version: usize,
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Vec<u8>> {
    let head: Vec<String> =
        output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut body = vec![0; head.first()?.rsplit(' ').next()?.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    Some(body)
}

fn framed(message: Value) -> String {
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

impl Editor {
    fn open(path: &Path) -> Fallible<Self> {
        let mut command = Command::new(BINARY);
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("no pipes")?;
        let (sender, responses) = mpsc::channel();
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            while let Some(body) = read_message(&mut output) {
                let came = Instant::now();
                let mut message: Value = serde_json::from_slice(&body).unwrap_or_default();
                if message["method"].is_null() {
                    _ = sender.send((message["result"].take(), came));
                }
            }
        });
        let uri = url::Url::from_file_path(path).map_err(|()| "the path is not absolute")?.into();
        let text = std::fs::read_to_string(path)?;
        let mut editor = Editor { server, input, responses, uri, text, version: 1 };
        editor.ask("initialize", json!({ "capabilities": {} }))?;
        let document =
            json!({ "uri": editor.uri, "languageId": "yield", "version": 1, "text": editor.text });
        let opened = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } });
        editor.input.write_all(framed(opened).as_bytes())?;
        Ok(editor)
    }

    fn ask(&mut self, method: &str, params: Value) -> Fallible<(Value, Instant)> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.input.write_all(framed(request).as_bytes())?;
        Ok(self.responses.recv()?)
    }

    /// A change that leaves the ruleset sound, so that it has its proofs to do.
    fn next_edit(&mut self) -> String {
        self.version += 1;
        let params = json!({
            "textDocument": { "uri": self.uri, "version": self.version },
            "contentChanges": [{ "text": format!("let typed = not road or {} > 0\n{}", self.version, self.text) }],
        });
        framed(json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params }))
    }

    /// From the last keystroke to the list of completions.
    fn wait_after(&mut self, keys: usize, gap: Duration) -> Fallible<Duration> {
        let edits: Vec<String> = (0..keys).map(|_| self.next_edit()).collect();
        let mut last_key = Instant::now();
        for edit in edits {
            std::thread::sleep(gap);
            last_key = Instant::now();
            self.input.write_all(edit.as_bytes())?;
        }
        let place = json!({ "textDocument": { "uri": self.uri }, "position": { "line": 0, "character": 18 } });
        let (offers, came) = self.ask("textDocument/completion", place)?;
        if offers.as_array().is_none_or(|offers| offers.len() < 50) {
            return Err(format!("completion offered only {offers}").into());
        }
        Ok(came - last_key)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn measure(name: &str, path: &Path) -> Outcome {
    yieldc::Ruleset::load(path)?;
    let mut editor = Editor::open(path)?;
    for (pace, keys, gap) in PACES {
        // The two are timed in turns, so that the machine's other load falls on both.
        let (mut waits, mut loads) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            waits.push(editor.wait_after(keys, gap)?);
            loads.push(best_of(1, || _ = yieldc::Ruleset::load(path)));
        }
        report(&format!("{name}, {pace}"), median(waits), median(loads), "ms", 3.0);
    }
    Ok(())
}

pub fn typing() -> Outcome {
    measure("additions", Path::new(&samples::large("additions.yield")))?;
    measure("percentages", Path::new(&samples::large("percentages.yield")))?;

    let scratch = tempfile::tempdir()?;
    samples::civ2civ3_with_100_more_effects(&scratch.path().join("civ2civ3"))?;
    let path = scratch.path().join("mod.yield");
    std::fs::write(&path, "extends \"civ2civ3\"\n")?;
    measure("a mod of civ2civ3", &path)
}

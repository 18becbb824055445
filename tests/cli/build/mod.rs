//! `build`, and what the tests of its back ends share.

mod colonization;
mod freeciv;
mod freecol;
mod promises;
mod unciv;

use crate::common::Folder;

/// Builds `m.yield` and holds the result to `build`'s promise. Says whether it was built.
///
/// `source` loads the game's files with the mod on them, and `built` loads what is in `out`. Each
/// is a RULESET with any flags; `built` may also be a `.yield` file that extends it.
#[track_caller]
fn builds_or_is_refused_at_a_line(folder: &Folder, source: &str, built: &str) -> bool {
    let _ = std::fs::remove_dir_all(folder.path("out"));
    let text = folder.read("m.yield");
    let run = folder.run(&format!("build {source} --out out --format json"));
    assert!(run.code < 2 && !run.out.is_empty(), "{text}\n{}", run.err);
    let json = run.json();
    assert_eq!(
        (&json["identical"], &json["written"]),
        (&(run.code == 0).into(), &(run.code == 0).into())
    );
    assert_eq!(folder.path("out").exists(), run.code == 0, "{text}");
    if run.code == 0 {
        let diff = folder.run(&format!("diff {built} {source} --format json")).json();
        let is_same =
            diff["rules"].as_array().unwrap().iter().all(|rule| rule["identical"] == true);
        assert!(is_same && diff["not_proved"] == serde_json::json!([]), "{text}\n{diff:#}");
    } else {
        let obstacles = json["obstacles"].as_array().unwrap();
        let is_at_a_line = |one: &serde_json::Value| {
            let line = text.lines().nth(one["line"].as_u64().unwrap() as usize - 1);
            one["file"] == "m.yield"
                && one["help"].is_string()
                && line.is_some_and(|line| !line.starts_with("extends"))
        };
        assert!(!obstacles.is_empty() && obstacles.iter().all(is_at_a_line), "{text}\n{json:#}");
    }
    run.code == 0
}

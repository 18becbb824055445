//! Measures each speed target against its baseline, in one run.
//! `docs/reference/performance.md` has the method.
//!
//! A word after `--` picks the groups whose name holds it.

mod by_hand;
mod editor;
mod evaluation;
mod maps;
mod notes;
mod processes;
mod proofs;
mod samples;
mod timing;
mod whole;

use std::time::{Duration, Instant};

/// The least time of several runs, which is the one least disturbed by the machine.
fn best_of(runs: usize, mut work: impl FnMut()) -> Duration {
    let mut timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..runs).map(&mut timed).min().unwrap_or_default()
}

fn report(work: &str, measured: f64, baseline: f64, unit: &str, most: f64) {
    let ratio = measured / baseline;
    let verdict = if ratio <= most { "met" } else { "MISSED" };
    println!(
        "{work:<44} {measured:>9.1} against {baseline:>9.1} {unit:<12} {ratio:>6.3}x, target {most}x: {verdict}"
    );
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

type Outcome = Fallible<()>;

type Measure = fn() -> Outcome;

fn main() -> Outcome {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if let [mode, path, table, calls] = &arguments[..] {
        return evaluation::under_callgrind(mode, path, table, calls.parse()?);
    }
    let groups: [(&str, Measure); 14] = [
        ("col1", evaluation::col1),
        ("instructions", evaluation::instructions),
        ("commands", processes::commands),
        ("batch", processes::batch),
        ("verify", processes::verify),
        ("sheets", proofs::long_sheets),
        ("scale", processes::scale),
        ("large", proofs::large),
        ("unciv", proofs::unciv),
        ("whole", whole::checks),
        ("civ5", whole::civ5),
        ("maps", maps::maps),
        ("notes", notes::changes),
        ("editor", editor::typing),
    ];
    for (name, measure) in groups
        .into_iter()
        .filter(|(name, _)| arguments.first().is_none_or(|wanted| name.contains(wanted)))
    {
        if let Err(error) = measure() {
            println!("{name}: skipped, since {error}");
        }
    }
    Ok(())
}

fn project_file(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Freeciv's classic ruleset, as Debian's freeciv-data installs it.
const CLASSIC: &str = "/usr/share/games/freeciv/classic";

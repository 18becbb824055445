//! The cost of one evaluation through the library.

use std::hint::black_box;
use std::process::Command;

use yieldc::{Ruleset, Situation, Value};

use crate::by_hand::Square;
use crate::{CLASSIC, Fallible, Outcome, best_of, project_file, report, samples};

/// Freeciv 3.0.6's own function for a tile's output, under callgrind.
const ENGINE_INSTRUCTIONS: f64 = 2690.0;

type Row = Vec<(String, String)>;

/// A case table's rows without their answers, shuffled so that no pattern helps a branch predictor.
fn rows(table: &str) -> Result<Vec<Row>, csv::Error> {
    let mut reader = csv::Reader::from_path(project_file(&format!("tests/cases/{table}.csv")))?;
    let header = reader.headers()?.clone();
    let row = |cells: csv::StringRecord| {
        header
            .iter()
            .zip(&cells)
            .take(header.len() - 1)
            .map(|(name, cell)| (name.to_owned(), cell.to_owned()))
            .collect()
    };
    let mut rows =
        reader.into_records().map(|cells| cells.map(row)).collect::<Result<Vec<Row>, _>>()?;
    fastrand::Rng::with_seed(1).shuffle(&mut rows);
    Ok(rows)
}

fn situations(ruleset: &Ruleset, rows: &[Row]) -> Result<Vec<Situation>, yieldc::Error> {
    rows.iter()
        .map(|row| {
            ruleset.situation(
                &row.iter().map(|(name, cell)| format!("{name}={cell} ")).collect::<String>(),
            )
        })
        .collect()
}

fn integer(value: Result<Value, yieldc::NoValue>) -> i64 {
    value.ok().and_then(Value::as_integer).unwrap_or(-1)
}

pub fn col1() -> Outcome {
    let (ruleset, rows) = (Ruleset::load("builtin:col1")?, rows("col1-yield")?);
    let rule = ruleset.rule("yield")?;
    let (compiled, mut evaluator, situations) =
        (rule.compile()?, rule.evaluator(), situations(&ruleset, &rows)?);
    let square = |row: &Row| {
        Square::new(|input| row.iter().find(|(name, _)| name == input).map_or("", |(_, cell)| cell))
    };
    let squares: Vec<Square> =
        rows.iter().map(square).collect::<Option<_>>().ok_or("a row could not be read")?;
    assert!(squares.iter().zip(&situations).all(|(square, situation)| i64::from(
        square.production()
    ) == integer(
        compiled.evaluate(situation)
    )));

    let each = |work: &mut dyn FnMut() -> i64| {
        best_of(100, || _ = black_box(work())).as_secs_f64() * 1e9 / rows.len() as f64
    };
    let mut formula =
        || black_box(&squares).iter().map(|square| i64::from(square.production())).sum();
    let mut tables =
        || black_box(&situations).iter().map(|one| integer(compiled.evaluate(one))).sum();
    // They take turns, so that a busy spell of the machine does not fall on one alone.
    let (mut by_hand, mut fastest) = (f64::MAX, f64::MAX);
    for _ in 0..300 {
        (by_hand, fastest) = (by_hand.min(each(&mut formula)), fastest.min(each(&mut tables)));
    }
    report("Col1 yield, compiled", fastest, by_hand, "ns", 1.3);
    println!(
        "{:<44} {:>9.1} ns",
        "Col1 yield, interpreted",
        each(&mut || situations
            .iter()
            .map(|situation| integer(evaluator.evaluate(situation)))
            .sum())
    );
    Ok(())
}

/// What the child process does: `calls` evaluations, the loop included.
pub fn under_callgrind(mode: &str, path: &str, table: &str, calls: usize) -> Outcome {
    let ruleset = Ruleset::load(path)?;
    let rule = ruleset.rule("yield")?;
    let (compiled, mut evaluator, situations) =
        (rule.compile()?, rule.evaluator(), situations(&ruleset, &rows(table)?)?);
    let situations = situations.iter().cycle().take(calls);
    black_box::<i64>(match mode {
        "compiled" => situations.map(|situation| integer(compiled.evaluate(situation))).sum(),
        _ => situations.map(|situation| integer(evaluator.evaluate(situation))).sum(),
    });
    Ok(())
}

fn instructions_a_call(mode: &str, path: &str, table: &str) -> Fallible<f64> {
    const CALLS: usize = 100_000;
    let count = |calls: usize| -> Fallible<f64> {
        let mut valgrind = Command::new("valgrind");
        valgrind
            .args(["--tool=callgrind", "--callgrind-out-file=/dev/null"])
            .arg(std::env::current_exe()?)
            .args([mode, path, table, &calls.to_string()]);
        let output = valgrind.output().map_err(|_| "it needs valgrind")?;
        let log = String::from_utf8(output.stderr)?;
        if !output.status.success() {
            return Err(format!("{path} could not be evaluated: {log}").into());
        }
        let collected = log.lines().find_map(|line| line.split_once("Collected : "));
        Ok(collected.ok_or("callgrind gave no count")?.1.parse()?)
    };
    Ok((count(CALLS)? - count(0)?) / CALLS as f64)
}

pub fn instructions() -> Outcome {
    for (mode, most) in [("compiled", 0.1), ("interpreted", 1.0)] {
        let each = instructions_a_call(mode, CLASSIC, "freeciv-3.0-classic-yield")?;
        let work = format!("Freeciv classic yield, {mode}");
        report(&work, each, ENGINE_INSTRUCTIONS, "instructions", most);
    }
    let each = instructions_a_call("compiled", &samples::unciv("gnk")?, "unciv-gnk-yield")?;
    report("Unciv gnk yield, compiled", each, 300.0, "instructions", 1.0);
    Ok(())
}

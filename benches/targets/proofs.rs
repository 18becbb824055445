//! Lints, claims and diffs on rulesets of a real mod's size.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::timing::{BINARY, megabytes, one_load, yieldc, yieldc_with_findings};
use crate::{Fallible, Outcome, report, samples};

const RUNS: usize = 5;
const MOST_MEGABYTES: f64 = 150.0;

fn json(arguments: &[&str]) -> Fallible<Value> {
    let output = Command::new(BINARY).args(arguments).args(["--format", "json"]).output()?;
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn measure(work: &str, arguments: &[&str], load: f64, most_loads: f64) -> Outcome {
    report(work, yieldc_with_findings(RUNS, arguments), load, "ms", most_loads);
    report("  its memory", megabytes(arguments)?, MOST_MEGABYTES, "MB", 1.0);
    Ok(())
}

/// A quick answer counts only if nothing was skipped on the way to it.
fn check(work: &str, path: &str, load: f64, most_loads: f64) -> Outcome {
    let findings = json(&["check", path])?.to_string();
    for code in ["lint_skipped", "not_proved"] {
        assert!(!findings.contains(&format!("\"{code}\"")), "{work} gave {code}");
    }
    measure(work, &["check", path], load, most_loads)
}

fn diff_of_one_cell(name: &str, base: &Path, cell: &str, load: f64) -> Outcome {
    let path = base.with_file_name(format!("{name}-edited.yield"));
    let base = base.file_name().unwrap_or_default().to_string_lossy();
    std::fs::write(&path, format!("extends \"{base}\"\npatch Terrain {{\n{cell}\n}}\n"))?;
    let arguments = ["diff", &path.to_string_lossy()];
    let output = Command::new(BINARY).args(arguments).output()?;
    let text = String::from_utf8(output.stdout)?;
    assert!(text.contains(", not ") && !text.contains("Not proved"), "{name}: {text}");
    measure(&format!("{name}: diff of one cell"), &arguments, load, 3.0)
}

pub fn large() -> Outcome {
    let (scratch, load) = (tempfile::tempdir()?, one_load()?);
    for name in ["additions", "percentages"] {
        let whole = samples::large(&format!("{name}.yield"));
        let text = std::fs::read_to_string(&whole)?;
        let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("always")).collect();
        let path = scratch.path().join(format!("{name}.yield"));
        std::fs::write(&path, lines.join("\n"))?;
        check(&format!("{name}: every lint"), &path.to_string_lossy(), load, 3.0)?;
        diff_of_one_cell(name, &path, "name food\nt1 _+1", load)?;
        check(&format!("{name}: its claims too"), &whole, load, 10.0)?;
    }
    let more = samples::civ2civ3_with_100_more_effects(&scratch.path().join("more"))?;
    check("civ2civ3 + 100 effects: every lint", &more.to_string_lossy(), load, 3.0)?;
    diff_of_one_cell("civ2civ3 + 100 effects", &more, "name shield\ntundra _+1", load)?;
    let tenfold = samples::civ2civ3_with_ten_times_its_tile_effects(&scratch.path().join("ten"))?;
    check("civ2civ3, effects x10: every lint", &tenfold.to_string_lossy(), load, 10.0)
}

pub fn unciv() -> Outcome {
    let load = one_load()?;
    for (name, most_loads) in [("gnk", 1.0), ("rekmod", 5.0), ("civ6", 25.0)] {
        check(&format!("check of Unciv's {name}"), &samples::unciv(name)?, load, most_loads)?;
    }
    Ok(())
}

/// Sheets on either side of the length at which `eval --batch` first tries to compile.
pub fn long_sheets() -> Outcome {
    let (scratch, ruleset) = (tempfile::tempdir()?, samples::large("additions.yield"));
    let nanoseconds_a_row = |rows: usize| -> Fallible<f64> {
        let mut random = fastrand::Rng::with_seed(3);
        let mut row = |_| {
            format!("t{},b{}+b{},food\n", random.u8(..10), random.u8(..100), random.u8(100..200))
        };
        let path = scratch.path().join("sheet.csv");
        std::fs::write(
            &path,
            format!("terrain,buildings,good\n{}", String::from_iter((0..rows).map(&mut row))),
        )?;
        Ok(yieldc(RUNS, &["eval", &ruleset, "--batch", &path.to_string_lossy()])? * 1e6
            / rows as f64)
    };
    let short = nanoseconds_a_row(19_000)?;
    for rows in [21_000, 100_000, 1_000_000] {
        report(
            &format!("a row of {rows}, against one of 19000"),
            nanoseconds_a_row(rows)?,
            short,
            "ns",
            1.2,
        );
    }
    Ok(())
}

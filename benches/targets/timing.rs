//! The time and memory of a whole process.

use std::process::{Command, Stdio};

use crate::{Fallible, best_of};

pub const BINARY: &str = env!("CARGO_BIN_EXE_yieldc");

fn milliseconds(runs: usize, command: &mut Command) -> Fallible<f64> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut is_fine = true;
    let time = best_of(runs, || is_fine &= command.status().is_ok_and(|status| status.success()));
    if is_fine { Ok(time.as_secs_f64() * 1e3) } else { Err(format!("{command:?} failed").into()) }
}

pub fn yieldc(runs: usize, arguments: &[&str]) -> Fallible<f64> {
    milliseconds(runs, Command::new(BINARY).args(arguments))
}

/// For a command whose findings may make it exit with 1.
pub fn yieldc_with_findings(runs: usize, arguments: &[&str]) -> f64 {
    let mut command = Command::new(BINARY);
    command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
    best_of(runs, || _ = command.status()).as_secs_f64() * 1e3
}

/// Peak memory, as GNU time reports it.
pub fn megabytes(arguments: &[&str]) -> Fallible<f64> {
    let output = Command::new("/usr/bin/time")
        .args(["-f", "%M", BINARY])
        .args(arguments)
        .stdout(Stdio::null())
        .output()
        .map_err(|_| "it needs GNU time")?;
    Ok(String::from_utf8(output.stderr)?.lines().last().unwrap_or_default().parse::<f64>()?
        / 1024.0)
}

/// The unit of time: Freeciv's own loader reading its classic ruleset.
pub fn one_load() -> Fallible<f64> {
    let scratch = tempfile::tempdir()?;
    let mut ruleup = Command::new("/usr/games/freeciv-ruleup");
    ruleup.args(["-r", "classic"]).current_dir(scratch.path()).env("HOME", scratch.path());
    // It refuses to run as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&scratch.path().metadata()?) == 0 {
        const NOBODY: u32 = 65534;
        std::os::unix::fs::chown(scratch.path(), Some(NOBODY), None)?;
        std::os::unix::process::CommandExt::uid(&mut ruleup, NOBODY);
    }
    Ok(milliseconds(10, &mut ruleup).map_err(|_| "it needs freeciv-ruleset-tools")?)
}

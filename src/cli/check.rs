//! `check`.

use std::path::Path;

use super::Outcome;
use super::arguments::{Check, CheckFormat};
use super::output::{self, Failure, Verdict};
use super::progress::while_showing_progress;
use super::revision::load_since;
use crate::analysis::check::fixing::Fixer;
use crate::analysis::check::novelty;
use crate::analysis::check::{Checked, check_without_limit};
use crate::diagnostic::{Code, Diagnostic, Finding, Severity, counted};

use crate::files::DISK;

use crate::load::{Loaded, Origin};
use crate::report::findings::{self, CheckJson, RulesetJson, count};
use crate::report::{sarif, to_json};
use crate::source::{File, Sources, Span};

pub fn check(arguments: &Check) -> Outcome {
    let mut verdict = Verdict::Fine;
    let (mut diagnostics, mut summaries, mut rulesets) = (Vec::new(), Vec::new(), Vec::new());
    for argument in &arguments.rulesets {
        // One unreadable path does not keep the others from being checked.
        let (loaded, checked, older) = match check_one(argument, arguments) {
            Ok(Examined { loaded, checked, older }) => (loaded, checked, older),
            Err(error) => {
                // A CI job may show only the formatted output, so the failure must be in it.
                if !matches!(arguments.format, CheckFormat::Text) {
                    diagnostics.push(unreadable(argument, &error));
                }
                let name = DISK.shown(argument);
                rulesets.push(RulesetJson { name, ok: false, expects: 0, claims: 0, older: 0 });
                verdict = verdict.max(error.report());
                continue;
            }
        };

        let (errors, warnings) = (
            count(&checked.diagnostics, Severity::Error),
            count(&checked.diagnostics, Severity::Warning),
        );
        let passes = errors == 0 && (warnings == 0 || !arguments.deny_warnings);
        verdict = verdict.max(passes.into());
        summaries.push(summary(&loaded, &checked, passes, older));
        rulesets.push(RulesetJson {
            name: loaded.name(),
            ok: passes,
            expects: checked.expects,
            claims: checked.claims,
            older: older.count,
        });
        diagnostics.extend(checked.diagnostics);
    }
    Diagnostic::sort(&mut diagnostics);
    match arguments.format {
        CheckFormat::Text => {
            output::show(&diagnostics);
            output::print(&summaries.concat())?
        }
        CheckFormat::Github => {
            output::print(&diagnostics.iter().map(findings::github).collect::<String>())?
        }
        CheckFormat::Sarif => output::print_json(&to_json(&sarif::log(&diagnostics)))?,
        CheckFormat::Json => {
            output::print_json(&to_json(&CheckJson::new(&rulesets, &diagnostics)))?
        }
    };
    Ok(verdict)
}

struct Examined {
    loaded: Loaded,
    checked: Checked,
    older: Older,
}

/// The findings that were there before the branch.
#[derive(Clone, Copy, Default)]
struct Older {
    count: usize,
    errors: usize,
}

fn check_one(argument: &Path, arguments: &Check) -> Result<Examined, Failure> {
    let origin = Origin::named(argument, DISK)?;
    let mut loaded = arguments.stacking.read(&origin)?;
    // A wrong revision is found before any file is changed.
    let before = arguments
        .since
        .as_ref()
        .map(|since| load_since(since, &arguments.stacking.request(&origin), &loaded))
        .transpose()?;
    if arguments.fix {
        super::fix::fix(&Fixer {
            request: &arguments.stacking.request(&origin),
            environment: &arguments.stacking.environment(),
            takes_guesses: arguments.unsafe_fixes,
        })?;
        loaded = arguments.stacking.read(&origin)?;
    }
    let examine =
        |loaded: &Loaded| while_showing_progress("checking", || check_without_limit(loaded));
    let (mut checked, mut older) = (examine(&loaded), Older::default());
    if let Some(before) = before.flatten().filter(|_| !checked.diagnostics.is_empty()) {
        let (reported, rest) = novelty::split(&examine(&before).diagnostics, checked.diagnostics);
        let errors = count(&rest, Severity::Error);
        older = Older { count: errors + count(&rest, Severity::Warning), errors };
        checked.diagnostics = reported;
    }
    checked.diagnostics = Diagnostic::up_to_limit(checked.diagnostics);
    Ok(Examined { loaded, checked, older })
}

fn summary(loaded: &Loaded, checked: &Checked, passes: bool, older: Older) -> String {
    let (errors, warnings) = (
        count(&checked.diagnostics, Severity::Error),
        count(&checked.diagnostics, Severity::Warning),
    );
    let mut parts = Vec::new();
    if errors > 0 {
        parts.push(counted(errors, "error"));
    }
    if warnings > 0 {
        parts.push(counted(warnings, "warning"));
    }
    if older.count > 0 {
        parts.push(format!("{} not shown", counted(older.count, "older finding")));
    }
    let errors = errors + older.errors;
    if errors == 0 && checked.expects > 0 {
        parts.push(format!("{} passed", counted(checked.expects, "test")));
    }
    if errors == 0 && checked.claims > 0 {
        parts.push(format!("{} proved", counted(checked.claims, "claim")));
    }
    let scope = loaded.coverage().map_or(String::new(), |coverage| {
        format!("; only {} are checked, not {}", coverage.read, coverage.not_read)
    });
    let imported = loaded.stack.details.iter().filter_map(|layer| layer.imported.as_ref());
    let versions = imported.filter_map(|imported| imported.assumed_version);
    let scope: String = versions.map(|game| format!("; read as {game}")).chain([scope]).collect();
    let details = if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    format!(
        "{}: {}{details}{scope}\n",
        crate::diagnostic::printable(&loaded.name(), 200).replace('\n', " "),
        match (passes, older.errors) {
            (false, _) => "failed",
            (true, 0) => "ok",
            (true, _) => "no new errors",
        }
    )
}

fn unreadable(path: &Path, error: &Failure) -> Diagnostic {
    let mut sources = Sources::default();
    let place = Span::new(sources.add(File::new(DISK.shown(path), None, String::new())), 0..0);
    Diagnostic::new(&Finding::new(Code::NothingToCheck, place, error.to_string()), &sources)
}

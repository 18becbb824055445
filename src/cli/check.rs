//! `check`.

use serde_json::{Value, json};

use super::Outcome;
use super::arguments::{Check, CheckFormat};
use super::output::{self, Failure, Verdict};
use crate::analysis::check::Checked;
use crate::diagnostic::{Diagnostic, Severity, counted};
use crate::import;
use crate::load::{Loaded, Origin};
use crate::report::findings::{self, count};

pub fn check(arguments: &Check) -> Outcome {
    let mut verdict = Verdict::Fine;
    let (mut diagnostics, mut summaries, mut rulesets) = (Vec::new(), Vec::new(), Vec::new());
    for argument in &arguments.rulesets {
        // One unreadable path does not keep the others from being checked.
        let loaded =
            match Origin::named(argument).and_then(|origin| arguments.stacking.read(&origin)) {
                Ok(loaded) => loaded,
                Err(error) => {
                    verdict = verdict.max(Failure(error).report());
                    continue;
                }
            };
        let checked = crate::analysis::check::check(&loaded);
        let (errors, warnings) = (
            count(&checked.diagnostics, Severity::Error),
            count(&checked.diagnostics, Severity::Warning),
        );
        let passes = errors == 0 && (warnings == 0 || !arguments.deny_warnings);
        verdict = verdict.max(passes.into());
        summaries.push(summary(&loaded, &checked, passes));
        rulesets.push(json!({ "name": loaded.name(), "ok": passes, "expects": checked.expects, "claims": checked.claims }));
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
        CheckFormat::Sarif => output::print_json(&findings::sarif(&diagnostics))?,
        CheckFormat::Json => output::print_json(&json!({
            "ok": verdict == Verdict::Fine,
            "errors": count(&diagnostics, Severity::Error),
            "warnings": count(&diagnostics, Severity::Warning),
            "rulesets": rulesets,
            "diagnostics": diagnostics.iter().map(findings::json).collect::<Value>(),
        }))?,
    };
    Ok(verdict)
}

fn summary(loaded: &Loaded, checked: &Checked, passes: bool) -> String {
    let (errors, warnings) = (
        count(&checked.diagnostics, Severity::Error),
        count(&checked.diagnostics, Severity::Warning),
    );
    let parts = [
        (errors, counted(errors, "error")),
        (warnings, counted(warnings, "warning")),
        (
            checked.expects * usize::from(errors == 0),
            format!("{} passed", counted(checked.expects, "test")),
        ),
        (
            checked.claims * usize::from(errors == 0),
            format!("{} proved", counted(checked.claims, "claim")),
        ),
    ];
    let mut parts: Vec<String> =
        parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, part)| part).collect();
    parts.extend(
        loaded
            .stack
            .details
            .iter()
            .any(|details| details.imported.is_some())
            .then(|| import::SCOPE.to_owned()),
    );
    let details = if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    format!(
        "{}: {}{details}\n",
        crate::diagnostic::printable(&loaded.name(), 200).replace('\n', " "),
        if passes { "ok" } else { "failed" }
    )
}

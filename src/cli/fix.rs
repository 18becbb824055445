//! `check --fix`: writes the fixed files, and says what that changed.

use itertools::Itertools;

use super::output::{self, Failure};
use super::writing;
use crate::analysis::check::fixing::{Fixer, Outcome, Reason, Withheld};
use crate::analysis::diff::{self, Request};
use crate::diagnostic::{Fix, Location, counted, printable};
use crate::load::Loaded;
use crate::report::notes::Notes;

pub fn fix(fixer: &Fixer) -> Result<(), Failure> {
    let Outcome { before, after, withheld } = fixer.run()?;
    // The fixes were checked together, so none is written unless all can be.
    after.files.keys().try_for_each(|path| writing::require_writable(path))?;
    after.files.iter().try_for_each(|(path, bytes)| writing::replace_file(path, bytes))?;
    for fix in &after.applied {
        output::say(&format!("fixed {}: {}", fix.place, change(fix)));
    }
    if !after.applied.is_empty() && before.is_sound && after.loaded.is_sound {
        show_changed_results(&before, &after.loaded);
    }
    for Withheld { fix, reason } in &withheld {
        let reason = match reason {
            Reason::NewError(error) => {
                format!("there would then be a new error at {}: {}", error.location, error.message)
            }
            Reason::Encoding => "save the file as UTF-8 first".to_owned(),
        };
        output::say(&format!("not fixed {}: {reason}", fix.place));
    }
    let fixes = after.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
    let guesses = fixes.filter(|fix| !fix.is_certain).count();
    if guesses > 0 && !fixer.takes_guesses {
        output::say(&format!(
            "not fixed: {} with only a guess at what was meant; read each, or add --unsafe-fixes",
            counted(guesses, "finding")
        ));
    }
    Ok(())
}

fn change(Fix { place, replacement, .. }: &Fix<Location>) -> String {
    let [old, new] = [place.text(), replacement]
        .map(|text| printable(text.trim(), 60).split_whitespace().join(" "));
    match (old.is_empty(), new.is_empty()) {
        (true, true) => "an unusual or missing space or line end".to_owned(),
        (true, false) => format!("added `{new}`"),
        (false, true) => format!("removed `{old}`"),
        (false, false) => format!("`{old}` is now `{new}`"),
    }
}

/// A line that the game used to pass over counts once it is mended.
fn show_changed_results(before: &Loaded, after: &Loaded) {
    match diff::diff(&Request::new([before, after], ["the files as they were", "the fixed files"]))
    {
        Ok(comparison) if comparison.is_identical() => {}
        Ok(comparison) => {
            let change = if comparison.is_complete() { "change" } else { "may change" };
            output::say(&format!("These fixes {change} what the game computes."));
            Notes::new(&comparison, true).document().to_text().lines().for_each(output::say);
        }
        Err(_) => output::say("These fixes may change what the game computes."),
    }
}

//! `check`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::Outcome;
use super::arguments::{Check, CheckFormat};
use super::output::{self, Failure, Verdict};
use super::progress::while_showing_progress;
use super::revision::load_since;
use crate::analysis::check::fixing::Fixer;
use crate::analysis::check::{check_without_limit, novelty};
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::files::DISK;
use crate::load::{Companion, Loaded, Origin, Request};
use crate::report::check::{self, CheckJson, Summary};
use crate::report::{findings, sarif, to_json};
use crate::source::{File, Sources, Span};

pub fn check(arguments: &Check) -> Outcome {
    let mut run = Run { arguments, summaries: Vec::new(), diagnostics: Vec::new() };
    let mut verdict = Verdict::Fine;
    for argument in &arguments.rulesets {
        // One unreadable path does not keep the others from being checked.
        if let Err(error) = run.with_companions(argument) {
            // A CI job may show only the formatted output, so the failure must be in it.
            if !matches!(arguments.format, CheckFormat::Text) {
                run.diagnostics.push(unreadable(argument, &error));
            }
            run.summaries.push(Summary::unreadable(DISK.shown(argument)));
            verdict = verdict.max(error.report());
        }
    }
    let Run { summaries, mut diagnostics, .. } = run;
    Diagnostic::sort(&mut diagnostics);
    match arguments.format {
        CheckFormat::Text => {
            output::show(&diagnostics);
            output::print(&summaries.iter().map(|one| one.line.as_str()).collect::<String>())?
        }
        CheckFormat::Github => {
            output::print(&diagnostics.iter().map(findings::github).collect::<String>())?
        }
        CheckFormat::Sarif => output::print_json(&to_json(&sarif::log(&diagnostics)))?,
        CheckFormat::Json => output::print_json(&CheckJson::new(&summaries, &diagnostics))?,
    };
    Ok(verdict.max(summaries.iter().all(|one| one.ok).into()))
}

struct Run<'a> {
    arguments: &'a Check,
    summaries: Vec<Summary>,
    diagnostics: Vec<Diagnostic>,
}

impl Run<'_> {
    /// Checks a ruleset, and then whatever else its folder holds.
    fn with_companions(&mut self, argument: &Path) -> Result<(), Failure> {
        let stacking = &self.arguments.stacking;
        let first = stacking.request(&Origin::named(argument, DISK)?);
        stacking.require_data_path()?;
        let (mut waiting, mut seen) = (VecDeque::from([first]), Vec::new());
        while let Some(request) = waiting.pop_front() {
            let loaded = self.one(&request)?;
            for companion in own_companions(&loaded) {
                if !seen.contains(companion) {
                    seen.push(companion.clone());
                    waiting.extend(self.request_for(companion, &request, &loaded));
                }
            }
        }
        Ok(())
    }

    fn request_for(&self, other: &Companion, first: &Request, loaded: &Loaded) -> Option<Request> {
        let mut request = first.clone();
        match other {
            Companion::GameFiles { behind } => request.hidden.extend_from_slice(behind),
            Companion::Mod { path, .. } if self.is_covered(path, loaded) => return None,
            Companion::Mod { path, has_base: true } => {
                (request.ruleset, request.mods) = (Origin::Path(path.clone()), Vec::new());
            }
            Companion::Mod { path, has_base: false } => {
                request.mods.push(Origin::Path(path.clone()));
            }
            Companion::Ruleset(_) => return None,
        }
        Some(request)
    }

    /// Whether a path is named on the command line, or holds a part of the stack.
    fn is_covered(&self, path: &Path, loaded: &Loaded) -> bool {
        let named = self.arguments.rulesets.iter().map(|path| DISK.canonical(path));
        let whole = DISK.canonical(path);
        named.chain(loaded.stack.roots()).any(|root| root.starts_with(&whole))
    }

    fn one(&mut self, request: &Request) -> Result<Loaded, Failure> {
        let Check { since, fix, unsafe_fixes, deny_warnings, stacking, .. } = self.arguments;
        let environment = &stacking.environment();
        let mut loaded = request.load(environment)?;
        // A wrong revision is found before any file is changed.
        let before = since.as_ref().map(|since| load_since(since, request, &loaded)).transpose()?;
        if *fix {
            super::fix::fix(&Fixer { request, environment, takes_guesses: *unsafe_fixes })?;
            loaded = request.load(environment)?;
        }
        let examine =
            |loaded: &Loaded| while_showing_progress("checking", || check_without_limit(loaded));
        let (mut checked, mut older) = (examine(&loaded), Vec::new());
        if let Some(before) = before.flatten().filter(|_| !checked.diagnostics.is_empty()) {
            (checked.diagnostics, older) =
                novelty::split(&examine(&before).diagnostics, checked.diagnostics);
        }
        checked.diagnostics = Diagnostic::up_to_limit(checked.diagnostics);
        let files = if request.hidden.is_empty() { "" } else { " (the game's files)" };
        self.summaries.push(Summary::new(check::Outcome {
            name: loaded.name() + files,
            loaded: &loaded,
            checked: &checked,
            older: &older,
            not_checked: self.inner_rulesets(&loaded).map(|path| DISK.shown(path)).collect(),
            denies_warnings: *deny_warnings,
        }));
        self.diagnostics.extend(checked.diagnostics);
        Ok(loaded)
    }

    fn inner_rulesets<'l>(&'l self, loaded: &'l Loaded) -> impl Iterator<Item = &'l PathBuf> {
        own_companions(loaded).filter_map(|companion| match companion {
            Companion::Ruleset(path) if !self.is_covered(path, loaded) => Some(path),
            _ => None,
        })
    }
}

fn own_companions(loaded: &Loaded) -> impl Iterator<Item = &Companion> {
    let own = loaded.stack.details.iter().filter(|layer| layer.is_own);
    own.flat_map(|layer| &layer.companions)
}

fn unreadable(path: &Path, error: &Failure) -> Diagnostic {
    let mut sources = Sources::default();
    let place = Span::new(sources.add(File::new(DISK.shown(path), None, String::new())), 0..0);
    Diagnostic::new(&Finding::new(Code::NothingToCheck, place, error.to_string()), &sources)
}

//! `check --fix`: applies the fixes that leave no doubt.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::Stacking;
use super::output::{self, Failure};
use crate::analysis::check::check_without_limit;
use crate::diagnostic::{Diagnostic, Fix, Location, printable};
use crate::files::{DISK, Disk, Environment, FileSystem, Memory, unreadable};
use crate::load::{Loaded, Origin};
use crate::source::edited;

/// One fix can uncover another, such as a misspelt name behind a stray character.
const ROUNDS: usize = 10;

/// What a fix replaces, if it is sure, and in a real file of the user's own.
fn sure_fix<'a>(
    diagnostic: &'a Diagnostic,
    loaded: &Loaded,
) -> Option<(&'a Path, &'a Location, &'a str)> {
    let Fix { place, replacement, is_certain } = diagnostic.fix.as_ref()?;
    let mut own = loaded.stack.own_files.iter().map(|file| loaded.sources().file(*file));
    let path = place.source.path.as_deref()?;
    let is_sure =
        *is_certain && own.any(|file| Arc::ptr_eq(file, &place.source)) && DISK.is_file(path);
    is_sure.then_some((path, place, replacement))
}

fn told(place: &Location, replacement: &str) -> String {
    let [old, new] = [&place.source.text[place.range.clone()], replacement]
        .map(|text| printable(text.trim(), 60).replace('\n', " "));
    match (old.is_empty(), new.is_empty()) {
        (true, true) => format!("fixed {place}: an unusual or missing space or line end"),
        (true, false) => format!("fixed {place}: added `{new}`"),
        (false, true) => format!("fixed {place}: removed `{old}`"),
        (false, false) => format!("fixed {place}: `{old}` is now `{new}`"),
    }
}

/// All rounds are made in memory, so each file is written once, whole.
pub fn fix(ruleset: &Origin, stacking: &Stacking) -> Result<(), Failure> {
    let mods: Vec<Origin> = stacking.mods.iter().cloned().map(Origin::Path).collect();
    let mut files = Memory::over(Arc::new(Disk));
    let mut changed: BTreeMap<PathBuf, Vec<String>> = BTreeMap::new();
    for _ in 0..ROUNDS {
        let environment = Environment { files: Arc::new(files.clone()), ..stacking.environment() };
        let loaded = Loaded::new(ruleset, &mods, &environment)?;
        let diagnostics = check_without_limit(&loaded).diagnostics;
        let mut by_file: BTreeMap<&Path, Vec<(&Location, &str)>> = BTreeMap::new();
        for (path, place, replacement) in
            diagnostics.iter().filter_map(|one| sure_fix(one, &loaded))
        {
            let fixes = by_file.entry(path).or_default();
            let overlaps = |other: &Range<usize>| {
                other.start <= place.range.end && place.range.start <= other.end
            };
            if !fixes.iter().any(|(other, _)| overlaps(&other.range)) {
                fixes.push((place, replacement));
            }
        }
        let mut is_done = true;
        for (path, fixes) in by_file {
            let bytes = files.read(path).map_err(|source| unreadable(path, source))?;
            let edits: Vec<_> = fixes
                .iter()
                .map(|(place, text)| (place.range.clone(), (*text).to_owned()))
                .collect();
            if let Some(mended) = edited(&bytes, &edits).filter(|mended| *mended != bytes) {
                files.insert(path, mended);
                changed
                    .entry(path.to_owned())
                    .or_default()
                    .extend(fixes.iter().map(|(place, text)| told(place, text)));
                is_done = false;
            }
        }
        if is_done {
            break;
        }
    }
    for (path, lines) in changed {
        output::replace_file(
            &path,
            &files.read(&path).map_err(|source| unreadable(&path, source))?,
        )?;
        lines.iter().for_each(|line| output::say(line));
    }
    Ok(())
}

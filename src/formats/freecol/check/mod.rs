//! Checks the merged types for what no tile depends on.

mod features;
mod options;
mod types;

use rustc_hash::FxHashSet;

use super::files::SCHEMA;
use super::files::elements::children;
use super::files::settings::is_setting;
use crate::diagnostic::{Finding, Findings};
use crate::formats::Read;
use crate::objects::{Checker, Log, Object, Objects, Record, trace_names};

pub fn check(read: &Read, findings: &mut Findings) {
    let (objects, mut log) = (read.objects, Log::new(&SCHEMA));
    Checker::new(objects, &mut log).other_names(read.whole);
    features::check(objects, &mut log);
    options::check(objects, &mut log);
    types::check(objects, &mut log);
    let loaded = std::mem::take(findings);
    let mut found = Findings::default();
    log.finish(&mut found);
    let said: FxHashSet<_> = loaded.iter().map(|one| one.span).collect();
    let found: Vec<Finding> = found.into_iter().filter(|one| !said.contains(&one.span)).collect();
    findings.extend(trace_names(loaded.into_iter().chain(found).collect(), objects));
}

/// Every element inside a type, at any depth.
fn elements(objects: &Objects) -> Vec<&Record> {
    let is_option =
        |it: &Object| ["difficulty", "option_group"].contains(&it.kind) || is_setting(it);
    let types = objects.iter().filter(|object| !is_option(object));
    types.flat_map(|object| inside(object)).collect()
}

fn inside(parent: &Record) -> Vec<&Record> {
    let with_inner = |record| std::iter::once(record).chain(inside(record));
    children(parent).flat_map(|child| with_inner(&**child.record)).collect()
}

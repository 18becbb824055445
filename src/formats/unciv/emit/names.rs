//! The names that a new part of a tile can't have.

use crate::diagnostic::{Finding, Findings};
use crate::formats::emit::{Job, cannot_express};
use crate::formats::unciv::FORMAT;
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::stats::Stat;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::Rules;
use crate::formats::unciv::import::tiles::Map;
use crate::objects::Object;

pub fn taken(job: &Job) -> Vec<Finding> {
    let added = job.amendments.iter().filter_map(|it| Some((it.added()?, it.line)));
    let added: Vec<_> =
        added.filter(|(new, _)| job.objects.schema.kind(new.kind).is_for_tiles).collect();
    if added.is_empty() {
        return Vec::new();
    }
    let rules = Rules::of(job.original);
    let map = Map::new(&rules, &mut Findings::default());
    let refusal = |(new, line): (&Object, _)| {
        let what = format!("the new name `{}`", new.title());
        Some(cannot_express(
            FORMAT.title,
            line,
            &what,
            &other_meaning(&map, new)?,
            "choose another name",
        ))
    };
    added.into_iter().filter_map(refusal).collect()
}

/// Why the game's own uniques would take a new object of this name for something else.
fn other_meaning(map: &Map, new: &Object) -> Option<String> {
    let title = new.title();
    if map.tile_words().any(|word| word == title) || map.is_civ_word(title) {
        return Some(format!(
            "`[{title}]` already means something else in a filter, and would match this too"
        ));
    }
    if new.kind == "resource" && Stat::titled(title).is_some() {
        return Some(format!("`[{title}]` is a stat, which uniques would take for this"));
    }
    let names_it = |unique: &&Unique| {
        let filter = unique.every_filter().map(Filter::parse);
        filter.is_some_and(|it| it.words().iter().any(|word| word.as_str() == title))
    };
    let unique = map.rules.civ_uniques().flatten().find(names_it)?;
    Some(format!("the game's unique `{}` would apply to this too", unique.text))
}

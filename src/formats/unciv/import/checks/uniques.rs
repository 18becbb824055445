//! Uniques that are meant for a tile's yield, but are misspelt or on the wrong kind of object.

use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::stats;
use crate::formats::unciv::files::unique::{TIMER, Unique};
use crate::formats::unciv::import::tiles::{Map, NEEDS_RESOURCE, ROADS};
use crate::source::Span;

/// Where the game looks for a unique.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    /// A building, a policy or anything else whose uniques are the whole civilization's.
    Civ,
    /// Its uniques are the civilization's too, while it is in stock.
    Resource,
    Terrain,
    Improvement,
    Road,
}

const CIV: &[Holder] = &[Holder::Civ, Holder::Resource];
const WORKS: &[Holder] = &[Holder::Improvement, Holder::Road];
const TERRAIN: &[Holder] = &[Holder::Terrain];

/// Each unique that bears on a yield, and where it works.
const YIELDS: [(&str, &[Holder]); 9] = [
    (forms::STATS_FROM_TILES, CIV),
    ("[] from every []", CIV),
    ("[] from [] tiles without [] []", CIV),
    (forms::PERCENT_FROM_EVERY, CIV),
    (forms::STAT_PERCENT_FROM_EVERY, CIV),
    ("[] for each adjacent []", WORKS),
    ("[] from [] tiles", WORKS),
    (forms::MINIMUM, &[Holder::Improvement]),
    ("Nullifies all other stats this tile provides", TERRAIN),
];

/// The uniques that say which tiles are legal.
const PLACEMENT: [&str; 8] = [
    "Can also be built on tiles adjacent to fresh water",
    "Can only be built on [] tiles",
    "Cannot be built on [] tiles",
    forms::NO_REMOVAL,
    "Improves [] resource in this tile",
    "Must be next to []",
    "Only [] improvements may be built on this tile",
    NEEDS_RESOURCE,
];

/// The game's other uniques that start with stats, and might seem to be about tiles.
const OTHERS: [&str; 8] = [
    "[]",
    "[] []",
    "[] in cities on [] tiles",
    "[] from all [] buildings",
    "[] per [] population []",
    "[] per every [] []",
    "[] from every specialist []",
    "[] from every [] global followers []",
];

pub fn is_improvements_own(unique: &Unique) -> bool {
    let is_own = |(form, holders): &(&str, &[Holder])| {
        *form == unique.form && holders.contains(&Holder::Improvement)
    };
    unique.form == "[]" || YIELDS.iter().any(is_own)
}

pub fn check(map: &Map, findings: &mut Findings) {
    let rules = map.rules;
    let mut each = |uniques: &[Unique], holder: Holder| {
        findings.extend(uniques.iter().filter_map(|unique| mistake(unique, holder, map)));
    };
    rules.terrains.values().for_each(|it| each(&it.uniques, Holder::Terrain));
    rules.resources.values().for_each(|it| each(&it.uniques, Holder::Resource));
    for improvement in rules.improvements.values() {
        let is_road = ROADS.contains(&improvement.name.as_str());
        each(&improvement.uniques, if is_road { Holder::Road } else { Holder::Improvement });
    }
    rules.civ_uniques().for_each(|uniques| each(uniques, Holder::Civ));
}

fn mistake(unique: &Unique, holder: Holder, map: &Map) -> Option<Finding> {
    let form = unique.form.as_str();
    // A timed unique becomes the civilization's, whatever holds it.
    let holder = if unique.has_modifier(TIMER) { Holder::Civ } else { holder };
    if let Some((_, holders)) = YIELDS.iter().find(|(known, _)| *known == form) {
        return if holders.contains(&holder) { None } else { misplaced(unique, holders, map) };
    }
    if form == "[]" && holder == Holder::Resource {
        let message = "on a resource, these stats never reach its tile";
        return Some(Finding::new(Code::GameQuirk, unique.text.span, message).help(
            "for the tile, write fields such as `\"food\": 1`; as a unique, they go to a civilization \
             that has the resource",
        ));
    }
    if OTHERS.contains(&form) || PLACEMENT.contains(&form) {
        return None;
    }
    misspelt(unique, holder, map)
}

fn names_a_tile(unique: &Unique, map: &Map) -> bool {
    let is_tile_word = |word: &str| map.tile_words().any(|known| known == word);
    unique.parameters.iter().any(|word| is_tile_word(word))
}

fn misplaced(unique: &Unique, holders: &[Holder], map: &Map) -> Option<Finding> {
    if unique.form.contains("from every") && !names_a_tile(unique, map) {
        return None;
    }
    let (place, help) = match (holders, unique.form.as_str()) {
        (TERRAIN, _) => ("a terrain", "move it to a terrain or a feature"),
        (CIV, _) => (
            "a building, a nation, a policy or the like",
            "for this object's own tile, write `[stats] <in [filter] tiles>`",
        ),
        (_, "[] from [] tiles") => (
            "an improvement",
            "on a building or the like, add `[in this city]` or `[in all cities]` after `tiles`",
        ),
        _ => ("an improvement", "move it to an improvement"),
    };
    let message = format!("this unique does nothing here: the game reads it only on {place}");
    Some(Finding::new(Code::GameQuirk, unique.text.span, message).help(help))
}

fn misspelt(unique: &Unique, holder: Holder, map: &Map) -> Option<Finding> {
    let written = unique.form.to_lowercase();
    let distance = |form: &str| strsim::osa_distance(&written, &form.to_lowercase());
    let first = unique.text.strip_prefix('[').and_then(|rest| rest.split(']').next());
    let gives_stats = first.is_some_and(stats::looks_like_stats)
        || ["[]% yield from []", "[]% [] from []"].iter().any(|start| written.starts_with(start));
    let is_on_tile = matches!(holder, Holder::Terrain | Holder::Improvement | Holder::Road);
    let is_for_tiles =
        gives_stats && (is_on_tile || written.contains("tile") || names_a_tile(unique, map));
    let known = YIELDS.iter().map(|(form, _)| *form).chain(PLACEMENT).chain(["[]"]);
    let is_comparable = |form: &&str| is_for_tiles || form.len().abs_diff(written.len()) <= SLIPS;
    let meant = known.filter(is_comparable).min_by_key(|form| distance(form))?;
    if !is_for_tiles && (meant == "[]" || distance(meant) > SLIPS) {
        return None;
    }
    let finding =
        Finding::new(Code::GameName, unique.text.span, "the game has no such unique for a tile")
            .label("so this does nothing")
            .survivable();
    if written.matches('[').count() != written.matches(']').count() || written.contains(['<', '>'])
    {
        return Some(finding.help("each `[` needs its `]`, and each `<` its `>`"));
    }
    let Some((span, mended)) = reworded(unique, meant) else {
        return Some(finding.help(format!("the nearest is `{}`", meant.replace("[]", "[…]"))));
    };
    let finding = finding.help(format!("did you mean `{mended}`?"));
    if distance(meant) > SLIPS {
        return Some(finding);
    }
    Some(finding.fix(span, mended).certain_if(distance(meant) == 0))
}

/// The letters by which a misspelt unique may differ.
const SLIPS: usize = 2;

/// The place before a unique's modifiers, and its parameters in another form that has as many.
fn reworded(unique: &Unique, form: &str) -> Option<(Span, String)> {
    let mut wording = form.split("[]");
    let mut text = wording.next()?.to_owned();
    for parameter in &unique.parameters {
        text += &format!("[{}]{}", parameter.as_str(), wording.next()?);
    }
    let end =
        unique.text.find('<').map_or(unique.text.len(), |at| unique.text[..at].trim_end().len());
    if wording.next().is_some() { None } else { Some((unique.text.part(0..end).span, text)) }
}

//! Mistakes that the game loads without a word, and that then lose a yield.

mod uniques;
pub mod words;

use super::tiles::{Map, Part, Test};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::objects::{Object, Resource, Table};
use crate::formats::unciv::files::{Text, filter};
use crate::number::Scalar;

pub fn check(map: &Map, findings: &mut Findings) {
    names(map, findings);
    resources(map, findings);
    improvements(map, findings);
    uniques::check(map, findings);
}

/// `what` is a noun.
pub fn unknown<'a>(name: &Text, what: &str, known: impl IntoIterator<Item = &'a str>) -> Finding {
    Finding::new(Code::GameName, name.span, format!("there is no {what} `{name}`"))
        .suggest(name, known)
        .survivable()
}

pub fn names_of<T>(table: &Table<T>) -> impl Iterator<Item = &str> {
    table.keys().map(String::as_str)
}

fn look_up<'a, T>(
    names: impl IntoIterator<Item = &'a Text>,
    what: &str,
    table: &Table<T>,
    findings: &mut Findings,
) {
    for name in names.into_iter().filter(|name| !table.contains_key(name.as_str())) {
        findings.push(unknown(name, what, names_of(table)).refusal());
    }
}

/// The fields that name other objects.
fn names(map: &Map, findings: &mut Findings) {
    let rules = map.rules;
    for terrain in rules.terrains.values() {
        let named = terrain.occurs_on.iter().chain(&terrain.turns_into);
        look_up(named, "terrain", &rules.terrains, findings);
    }
    for resource in rules.resources.values() {
        look_up(&resource.found_on, "terrain", &rules.terrains, findings);
        look_up(&resource.improved_by, "improvement", &rules.improvements, findings);
        look_up(&resource.revealed_by, "tech", &rules.techs, findings);
    }
    for improvement in rules.improvements.values() {
        look_up(&improvement.replaces, "improvement", &rules.improvements, findings);
        let exempt = improvement.with_form("Does not need removal of []");
        for text in improvement.built_on.iter().chain(exempt.flat_map(|it| &it.parameters)) {
            for word in Filter::parse(text).words() {
                let is_element = matches!(word.as_str(), "Land" | "Water");
                if !is_element && !rules.terrains.values().any(|layer| layer.matches(word)) {
                    let known = rules.terrains.values().flat_map(Object::words);
                    let finding = unknown(word, "terrain", known);
                    let is_listed = improvement.built_on.iter().any(|it| it.span == text.span);
                    findings.push(if is_listed { finding.refusal() } else { finding });
                }
            }
        }
        let claims = improvement.with_form("Improves [] resource in this tile");
        for text in claims.flat_map(|it| &it.parameters) {
            let matches =
                |it: &&Object<Resource>| filter::matches_unsplit(text, |word| it.matches(word));
            if !map.resources.iter().any(matches) {
                let known = rules.resources.values().flat_map(Object::words);
                findings.push(unknown(text, "resource", known).or_help(
                    "name one resource or tag, or write `Bonus`, `Luxury`, `Strategic` or `all`",
                ));
            }
        }
    }
}

fn resources(map: &Map, findings: &mut Findings) {
    for (index, resource) in map.resources.iter().enumerate() {
        let gain = resource.improvement_stats.iter().find(|it| it.number != Scalar::ZERO);
        // An unknown improvement is reported as such.
        if let Some(gain) = gain
            && !map.is_improvable(index)
            && resource.improved_by.is_empty()
        {
            let message =
                format!("nothing improves `{}`, so no tile gets these stats", resource.name);
            let finding = Finding::new(Code::NeverRuns, gain.span, message);
            findings.push(finding.help("name an improvement in its `improvedBy`"));
        }
    }
}

fn improvements(map: &Map, findings: &mut Findings) {
    for (index, improvement) in map.improvements.iter().enumerate() {
        if map.may_pass(&Test::is(Part::Improvement, index)) {
            continue;
        }
        let name = &improvement.name;
        let improves_any = (0..map.resources.len()).any(|it| map.improves(improvement, it));
        let has_yield = improvement.stats.iter().any(|it| it.number != Scalar::ZERO)
            || improvement.uniques.iter().any(uniques::is_improvements_own);
        let finding = |why: &str| {
            Finding::new(Code::NeverRuns, name.span, format!("`{name}` can never be built: {why}"))
        };
        if map.sites[index].needs_resource && !improves_any {
            let finding = finding("it must improve a resource, and no resource lists it");
            findings.push(finding.help("add it to a resource's `improvedBy`"));
        } else if has_yield && improvement.built_on.is_empty() && !improves_any {
            let finding = finding("it lists no terrain, and no resource lists it");
            findings.push(finding.help("give it a `terrainsCanBeBuiltOn`"));
        } else if has_yield {
            findings.push(finding("no legal tile suits it").help(
                "check its `terrainsCanBeBuiltOn`, and where the resources that it improves are found",
            ));
        }
    }
}

//! Mistakes that the game loads without a word, and that then lose a yield.

mod uniques;
pub mod words;

use super::tiles::{Map, Part, Test};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::unciv::files::filter;
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::forms;
use crate::formats::unciv::import::model::{Object, Resource, Table};
use crate::number::Scalar;
use crate::objects::Text;

pub fn check(map: &Map, findings: &mut Findings) {
    filters(map, findings);
    resources(map, findings);
    improvements(map, findings);
    uniques::check(map, findings);
}

/// `what` is a noun.
pub fn unknown<'a>(name: &Text, what: &str, known: impl IntoIterator<Item = &'a str>) -> Finding {
    Finding::new(Code::GameName, name.span, format!("unknown {what} `{name}`"))
        .suggest(name, known)
        .survivable()
}

pub fn names_of<T>(table: &Table<T>) -> impl Iterator<Item = &str> {
    table.keys().map(String::as_str)
}

/// The filters that say where an improvement may be built, and what it improves.
fn filters(map: &Map, findings: &mut Findings) {
    let rules = map.rules;
    for improvement in rules.improvements.values() {
        let exempt = improvement.with_form(forms::NO_REMOVAL);
        for text in improvement.built_on.iter().chain(exempt.flat_map(|it| &it.parameters)) {
            for word in Filter::parse(text).words() {
                let is_element = matches!(word.as_str(), forms::LAND | forms::WATER);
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

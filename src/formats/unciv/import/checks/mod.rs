//! Mistakes that the game loads without a word, and that then lose a yield.

pub mod words;

use super::tiles::{Map, Part, Test};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::number::Scalar;

/// The uniques by which an improvement yields something.
const OWN_YIELDS: [&str; 4] = ["[]", "[] for each adjacent []", "[] from [] tiles", forms::MINIMUM];

pub fn check(map: &Map, findings: &mut Findings) {
    resources(map, findings);
    improvements(map, findings);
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
            || improvement.uniques.iter().any(|it: &Unique| OWN_YIELDS.contains(&it.form.as_str()));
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

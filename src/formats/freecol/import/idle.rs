//! Finds the modifiers for a good that their terrains don't give, and says so in the game's terms.

use rustc_hash::FxHashSet;

use super::productions::{Figures, Variant};
use super::vocabulary::{Named, Vocabulary};
use crate::diagnostic::{Code, Finding, Findings, quoted_list};
use crate::formats::freecol::import::model::{Modifier, ModifierType};
use crate::source::Span;

/// The places of the modifiers that can change no worked tile, which need no second finding.
pub fn modifiers(
    vocabulary: &Vocabulary,
    figures: &Figures,
    findings: &mut Findings,
) -> FxHashSet<Span> {
    let Vocabulary { terrains, resources, improvements, workers, .. } = vocabulary;
    let mut search = Search { vocabulary, figures, findings, idle: FxHashSet::default() };
    let places = |is_there: &dyn Fn(&Named) -> bool| -> Vec<usize> {
        (0..terrains.len()).filter(|place| is_there(&terrains[*place])).collect()
    };
    for resource in resources {
        let homes = places(&|terrain| vocabulary.holds(terrain, resource));
        if homes.is_empty() {
            search.homeless(resource);
            continue;
        }
        for (modifier, good) in vocabulary.modifiers(resource.ty) {
            // What a resource adds can make something of a base of 0.
            let mut all = resource.ty.modifiers_of(&modifier.id.text);
            let least = if all.any(|one| one.ty == ModifierType::Additive) { 0 } else { 1 };
            search.test(modifier, good, &homes, least, Owner::Resource);
        }
    }
    for improvement in improvements {
        let homes = places(&|terrain| improvement.can_be_on(terrain));
        for (modifier, good) in vocabulary.modifiers(improvement.ty) {
            search.test(modifier, good, &homes, 0, Owner::Improvement);
        }
    }
    for (modifier, good) in workers.iter().flat_map(|worker| vocabulary.modifiers(worker.ty)) {
        if !modifier.scopes.is_empty() {
            let homes = places(&|terrain| modifier.applies_to(Some(terrain.ty)));
            search.test(modifier, good, &homes, 0, Owner::Worker);
        }
    }
    search.idle
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Resource,
    Improvement,
    Worker,
}

struct Search<'a> {
    vocabulary: &'a Vocabulary<'a>,
    figures: &'a Figures,
    findings: &'a mut Findings,
    idle: FxHashSet<Span>,
}

impl Search<'_> {
    /// In a file with productions of the old form, that finding is the one to act on.
    fn report(&mut self, finding: Finding) {
        let mut outdated = self.vocabulary.specification.old_productions.iter();
        if outdated.all(|old| old.example.file != finding.span.file) {
            self.findings.push(finding);
        }
    }

    fn homeless(&mut self, resource: &Named) {
        for (modifier, _) in self.vocabulary.modifiers(resource.ty) {
            let id = &resource.ty.id;
            let message = format!("this never applies, as no tile type can have `{id}`");
            let help = format!("add `<resource type=\"{id}\"/>` to a `tile-type`");
            self.report(Finding::new(Code::NeverRuns, modifier.span, message).help(help));
            self.idle.insert(modifier.span);
        }
    }

    /// `homes` are the places of the terrains where it could apply, given a base of `least`.
    fn test(
        &mut self,
        modifier: &Modifier,
        good: &Named,
        homes: &[usize],
        least: i64,
        owner: Owner,
    ) {
        let Some(column) = self.vocabulary.place_of_good(&modifier.id.text) else { return };
        let gives = |variants: &[Variant]| {
            let rows = variants.iter().flat_map(|one| homes.iter().map(|home| &one.bases[*home]));
            rows.filter_map(|bases| bases[column]).any(|(base, _)| base >= least)
        };
        if homes.is_empty() || gives(&self.figures.worked) {
            return;
        }
        self.idle.insert(modifier.span);
        if owner != Owner::Worker && modifier.applies_to(None) && gives(&self.figures.center) {
            return;
        }
        let names: Vec<_> =
            homes.iter().map(|home| &self.vocabulary.terrains[*home].member).collect();
        let (verb, count) = if names.len() == 1 { ("has", "the one") } else { ("have", "every") };
        let (names, good) = (quoted_list(&names, "and"), &good.member);
        let which = match owner {
            Owner::Resource => "where this resource can be",
            Owner::Improvement => "where this improvement can be",
            Owner::Worker => "in its scope",
        };
        let finding = Finding::new(
            Code::NeverRuns,
            modifier.span,
            format!("this never applies, as {names} {verb} no {good}"),
        );
        self.report(finding.note(format!("that is {count} tile type {which}")).help(format!(
            "give the `tile-type` some: `<production><output goods-type=\"{}\" \
             value=\"1\"/></production>`",
            modifier.id
        )));
    }
}

//! Finds the one line behind many uses of a name that nothing has.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Object, Objects, Text};
use crate::diagnostic::{Code, Finding, Severity, counted, quoted_list};
use crate::source::{FileId, Span};

/// The uses that are shown with their lines.
const SHOWN: usize = 3;

/// Moves the findings about an unknown name to a misspelt declaration, or to a mod's removal.
pub fn trace_names(findings: Vec<Finding>, objects: &Objects) -> Vec<Finding> {
    let (mut traced, mut uses) = (Vec::new(), IndexMap::<String, Vec<Finding>>::new());
    for finding in findings {
        match &finding.unknown_name {
            Some(name) => uses.entry(name.written.clone()).or_default().push(finding),
            None => traced.push(finding),
        }
    }
    if uses.is_empty() {
        return traced;
    }
    let tracer = Tracer::new(objects);
    let mut by_removal: IndexMap<Span, Vec<Finding>> = IndexMap::new();
    for (name, places) in uses {
        let Some(removal) = objects.removed.get(&name) else {
            traced.extend(tracer.at_declaration(&name, places));
            continue;
        };
        for place in places {
            if tracer.layer_of(&place) < removal.layer {
                by_removal.entry(removal.span).or_default().push(place);
            } else {
                let place = place.without_fix().also(removal.span, "it is removed here");
                traced.push(place.help("keep it, or name another"));
            }
        }
    }
    traced.extend(by_removal.into_iter().filter_map(|(span, places)| at_removal(span, places)));
    traced
}

fn with_uses(finding: Finding, places: &[Finding]) -> Finding {
    let finding =
        places.iter().take(SHOWN).fold(finding, |all, one| all.also(one.span, "it is named here"));
    match places.len().saturating_sub(SHOWN) {
        0 => finding,
        more => finding.note(format!("it is named in {}", counted(more, "more place"))),
    }
}

/// One finding with the gravest consequence of several.
fn gravest(places: &[Finding], span: Span, message: String) -> Option<Finding> {
    let worst = places.iter().max_by_key(|one| (one.is_fatal(), one.is_refusal, one.severity))?;
    let mut finding =
        worst.notes.iter().fold(Finding::new(worst.code, span, message), Finding::note);
    if worst.is_refusal {
        finding = finding.refusal();
    }
    Some(if worst.is_survivable { finding.survivable() } else { finding })
}

fn at_removal(span: Span, mut places: Vec<Finding>) -> Option<Finding> {
    // A base's bonus for something that is gone does no harm.
    places.retain(|one| one.severity == Severity::Error);
    let is_refused = places.iter().any(|one| one.is_refusal);
    places.retain(|one| one.is_refusal == is_refused);
    let mut names: Vec<&str> =
        places.iter().filter_map(|one| Some(one.unknown_name.as_ref()?.written.as_str())).collect();
    names.dedup();
    let message =
        format!("this removes {}, which the base still names", quoted_list(&names, "and"));
    let finding = gravest(&places, span, message)?.about(span, "removed");
    let finding = if is_refused { finding } else { finding.with_code(Code::GameQuirk) };
    Some(
        with_uses(finding, &places)
            .help("remove those objects too, or define them again without it"),
    )
}

struct Tracer<'a> {
    objects: &'a Objects,
    layers: FxHashMap<FileId, usize>,
    /// How often each word is in the files' texts.
    counts: FxHashMap<&'a str, usize>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

impl<'a> Tracer<'a> {
    fn new(objects: &'a Objects) -> Self {
        let (mut counts, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let mut count = |text: &'a Text| {
            // An object that is written inside another is met twice.
            if seen.insert(text.span) {
                words(text).for_each(|word| *counts.entry(word).or_default() += 1);
            }
        };
        for object in objects.iter() {
            object.each_text(&mut count);
            object.name.iter().filter(|_| object.fields.is_empty()).for_each(&mut count);
        }
        let layers = objects.iter().map(|object| (object.span.file, object.layer)).collect();
        Tracer { objects, layers, counts }
    }

    fn layer_of(&self, finding: &Finding) -> usize {
        self.layers.get(&finding.span.file).copied().unwrap_or_default()
    }

    /// How often the rarest word is used by which one name differs from another.
    fn support(&self, name: &str, other: &str) -> Option<usize> {
        let own = words(name).filter(|word| words(other).all(|it| it != *word));
        own.map(|word| self.counts.get(word).copied().unwrap_or_default()).min()
    }

    /// The nearest name's declaration, if nothing else has its spelling and a user can mend it.
    fn suspect(&self, written: &str, places: &[Finding]) -> Option<&'a Object> {
        let nearest = places.iter().find_map(|one| one.unknown_name.as_ref()?.nearest.as_ref())?;
        let declared = self.objects.iter().find(|object| object.title() == nearest)?;
        let is_later = places.iter().all(|one| self.layer_of(one) <= declared.layer);
        (is_later && self.support(nearest, written) == Some(1)).then_some(declared)
    }

    fn at_declaration(&self, written: &str, places: Vec<Finding>) -> Vec<Finding> {
        let Some(declared) = self.suspect(written, &places) else { return places };
        let (span, name) = (declared.place(), declared.title());
        if self.support(written, name).unwrap_or(places.len()) < 2 {
            return places.into_iter().map(|one| one.also(span, "or this is misspelt")).collect();
        }
        let noun = &self.objects.schema.kind(declared.kind).noun;
        let message = format!("this {noun} is called `{name}`, but is named as `{written}`");
        let Some(finding) = gravest(&places, span, message) else { return places };
        let is_quoted = self.objects.schema.loader.quotes_names;
        let finding = finding.help(format!("call it `{written}`, or change those places"));
        let finding = with_uses(finding.fix(span, written), &places);
        vec![if is_quoted { finding.with_quoted_fix() } else { finding }]
    }
}

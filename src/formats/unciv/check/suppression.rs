//! `Suppress warning […]`, which quotes a warning that its author accepts.
//!
//! It quotes the game's message, and ours is in other words. So it is taken to mean a finding if
//! each of its words could be in the game's message for that finding.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexicon::{Holder, Lexicon};
use crate::diagnostic::Finding;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::wordings::{Parameter, WORDINGS};
use crate::objects::{Object, Text};
use crate::source::Span;

const FORM: &str = "Suppress warning []";

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

fn quotes(uniques: &[Unique]) -> impl Iterator<Item = &Text> {
    uniques.iter().filter(|it| it.form == FORM).flat_map(|it| &it.parameters)
}

/// From an object's brace to the end of its last field.
fn extent(object: &Object) -> Span {
    object.fields.last().map_or(object.span, |last| object.span.to(last.value.span))
}

struct Subject<'a> {
    object: Option<&'a Object>,
    unique: Option<(&'a Holder, &'a Unique)>,
}

pub fn apply(
    mut findings: Vec<Finding>,
    lexicon: &Lexicon,
    topics: &FxHashMap<Span, &'static str>,
) -> Vec<Finding> {
    let uniques = || {
        lexicon.holders.iter().flat_map(|holder| holder.uniques.iter().map(move |it| (holder, it)))
    };
    if !uniques().any(|(_, it)| it.form == FORM || it.has_modifier(FORM)) {
        return findings;
    }
    let mods = lexicon.objects.of("mod_options");
    let everywhere: Vec<&Text> = mods.iter().flat_map(|it| quotes(lexicon.uniques(it))).collect();
    findings.retain(|finding| {
        let holders = lexicon.objects.iter().filter(|it| extent(it).contains(finding.span));
        let subject = Subject {
            object: holders.min_by_key(|it| extent(it).range().len()),
            unique: uniques().find(|(_, it)| it.text.span.contains(finding.span)),
        };
        let on_object = subject.object.into_iter().filter(|it| it.kind != "mod_options");
        let mut nearby: Vec<&Text> = on_object.flat_map(|it| quotes(lexicon.uniques(it))).collect();
        if let Some((holder, unique)) = subject.unique {
            nearby.extend(quotes(&unique.modifiers).chain(quotes(&holder.uniques)));
        }
        let by_name = finding.unknown_name.as_ref().map(|_| "reference");
        let topic = topics.get(&finding.span).copied().or(by_name);
        let is_meant = |quote: &Text| is_quoted(quote, finding, topic, &subject, lexicon);
        // In the options, a quote without stars is a whole message, and so names its object.
        let is_whole = |quote: &Text| {
            let quoted: FxHashSet<String> = words(quote).collect();
            subject.object.is_none_or(|it| words(it.title()).all(|word| quoted.contains(&word)))
        };
        let is_suppressed = nearby.into_iter().any(is_meant)
            || everywhere
                .iter()
                .any(|quote| is_meant(quote) && (quote.starts_with('*') || is_whole(quote)));
        finding.is_refusal || finding.is_fatal() || !is_suppressed
    });
    findings
}

fn is_quoted(
    quote: &str,
    finding: &Finding,
    topic: Option<&str>,
    subject: &Subject,
    lexicon: &Lexicon,
) -> bool {
    let quote = quote.trim_matches('*').to_lowercase();
    if !quote.is_empty() && finding.message.to_lowercase().contains(&quote) {
        return true;
    }
    let Some(own) = topic.and_then(|topic| WORDINGS.message_words.get(topic)) else { return false };
    let mut texts: Vec<&str> = vec![own, &WORDINGS.message_words["any"]];
    // The game's message names the same objects as ours, and may suggest the same.
    texts.push(&finding.message);
    texts.extend(finding.fix.iter().map(|fix| fix.replacement.as_str()));
    texts.extend(subject.object.iter().flat_map(|it| [it.title(), it.kind]));
    texts.extend(subject.unique.iter().flat_map(|(holder, it)| [holder.target, it.text.as_str()]));
    texts.extend(lexicon.objects.of("mod_options").iter().map(Object::title));
    texts.extend(
        Parameter::type_names().filter(|_| topic == Some("parameter")).map(|it| -> &str { it }),
    );
    let known: FxHashSet<String> = texts.into_iter().flat_map(words).collect();
    words(&quote).next().is_some() && words(&quote).all(|word| known.contains(&word))
}

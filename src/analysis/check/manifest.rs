//! The names in a manifest, which can only be checked against the compiled ruleset.

use crate::analysis::words::{add_phrase, find_definition};
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::error::Error;
use crate::load::{Details, Loaded, Stack};
use crate::model::{DEFAULT_RULE, Program, Settings};
use crate::source::Name;

/// Refuses a ruleset whose own manifests name what it lacks.
pub fn require_usable(loaded: &Loaded) -> Result<(), Error> {
    let stack = &loaded.stack;
    let own = (0..stack.details.len()).filter(|layer| stack.details[*layer].is_own);
    let mistakes: Vec<Finding> =
        own.flat_map(|layer| own_mistakes(stack, layer, &loaded.program)).collect();
    if mistakes.is_empty() {
        Ok(())
    } else {
        Err(Error::Invalid(Diagnostic::all(&mistakes, loaded.sources())))
    }
}

/// An engine's manifest is not the user's, and its words may not apply.
pub fn own_mistakes(stack: &Stack, layer: usize, program: &Program) -> Vec<Finding> {
    let engines = stack.details[layer].imported.as_ref().and_then(|imported| imported.manifest);
    let mut mistakes = check(program, &stack.details[..=layer]);
    mistakes.retain(|mistake| Some(mistake.span.file) != engines);
    mistakes
}

/// Checks the last of `layers`.
pub fn check(program: &Program, layers: &[Details]) -> Vec<Finding> {
    let Some(Details { manifest, .. }) = layers.last() else { return Vec::new() };
    let vocabulary = &manifest.vocabulary;
    let mut findings: Vec<Finding> = vocabulary
        .words
        .values()
        .filter_map(|phrase| add_phrase(&mut Settings::new(program), program, phrase).err())
        .collect();

    let words = || {
        layers
            .iter()
            .flat_map(|details| details.manifest.vocabulary.words.keys())
            .map(String::as_str)
    };
    for tile in vocabulary.tiles.iter().filter(|tile| words().all(|word| word != tile.text)) {
        let finding = Finding::new(
            Code::BadManifest,
            tile.span,
            format!("the tile `{tile}` is not in `[compare.words]`"),
        );
        findings
            .push(finding.suggest(&tile.text, words()).or_help("add it there, with its settings"));
    }
    let goods = program
        .definition_named(DEFAULT_RULE)
        .and_then(|rule| program[program[rule].per()?].ty.kind());
    for good in
        vocabulary.goods.values().flatten().filter(|good| {
            goods.is_none_or(|kind| program.member_named(kind, &good.text).is_none())
        })
    {
        let finding = Finding::new(
            Code::BadManifest,
            good.span,
            format!("`{DEFAULT_RULE}` is not laid out by `{good}`"),
        );
        findings.push(finding.suggest_or_list(
            &good.text,
            "choose from",
            goods.into_iter().flat_map(|kind| program[kind].member_names()),
        ));
    }
    findings.extend(super::page::check(program, &manifest.page));

    let inputs = manifest.best.by.iter().chain(&manifest.best.vary);
    let unknown = inputs.filter(|name| program.input_named(&name.text).is_none());
    findings.extend(unknown.map(|name| program.unknown_input(name)));

    findings.extend(
        manifest.best.without.iter().filter_map(|name| find_definition(program, name).err()),
    );
    let rules = manifest.goods_add_up.values();
    findings.extend(rules.filter_map(|(rule, _)| find_definition(program, rule).err()));
    for (rule, reason) in &vocabulary.lacks {
        let rule = Name { text: rule.clone(), span: reason.span };
        findings.extend(find_definition(program, &rule).err());
    }
    for ((word, rule), other) in &vocabulary.instead {
        let rule = Name { text: rule.clone(), span: other.span };
        findings.extend(
            [&rule, other].into_iter().filter_map(|name| find_definition(program, name).err()),
        );
        if words().all(|known| known != word) {
            let message = format!("the word `{word}` is not in `[compare.words]`");
            let finding = Finding::new(Code::BadManifest, other.span, message);
            findings
                .push(finding.suggest(word, words()).or_help("add it there, with its settings"));
        }
    }

    // The spans include the TOML quotes, so a bare replacement would break the file.
    findings.into_iter().map(Finding::without_fix).collect()
}

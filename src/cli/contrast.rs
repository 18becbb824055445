//! The commands that put rulesets side by side: `diff` and `compare`.

use std::path::Path;

use super::Outcome;
use super::arguments::{Compare, CompareFormat, Diff, Format};
use super::output::{Failure, Verdict, print, print_report};
use super::subject::{COMMAND_LINE, Question, names_ruleset};
use crate::analysis::check::manifest::require_usable;
use crate::analysis::compare;
use crate::analysis::diff::{self, Side};
use crate::analysis::words::{Words, add_word};
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::error::Error;
use crate::files::DISK;
use crate::load::{Loaded, Origin};
use crate::model::{DEFAULT_RULE, Program, Settings};
use crate::report;
use crate::source::Name;

pub fn diff(arguments: &Diff) -> Outcome {
    let Diff { words, stacking, .. } = arguments;
    let first = Origin::named(Path::new(&words[0]), DISK)?;
    let has_second = words.get(1).is_some_and(|word| names_ruleset(word));
    let second =
        if has_second { Origin::named(Path::new(&words[1]), DISK)? } else { first.clone() };
    let question = Question::about(stacking.load(&second)?, &words[1 + usize::from(has_second)..]);
    let new = &question.loaded;
    let (old, old_name) = if has_second || !stacking.mods.is_empty() {
        let old = stacking.without_mods().load(&first)?;
        let name = old.name();
        (old.program, name)
    } else {
        let missing = || {
            words.get(1).and_then(|word| Origin::named(Path::new(word), DISK).err()).map_or_else(
                || Failure::usage("name a second ruleset, or stack a mod with --mod"),
                Failure::from,
            )
        };
        let base = new.base().ok_or_else(missing)?;
        let name = base.name();
        (base.program, name)
    };
    let mut names = [old_name, new.name()];
    if names[0] == names[1] && has_second {
        names = [first.argument(DISK), second.argument(DISK)];
    }
    let settings = narrowing(&question.words, [&old, &new.program])?;
    if let Some(rule) = &arguments.rule {
        question.rule(Some(rule))?;
        old.definition_named(rule).ok_or_else(|| {
            Failure::usage(format!("`{}` has no rule or let called `{rule}`", names[0]))
        })?;
    }
    let sides = [
        Side { program: &old, name: &names[0], settings: &settings[0] },
        Side { program: &new.program, name: &names[1], settings: &settings[1] },
    ];
    let Some(comparison) = diff::diff(sides, arguments.rule.as_deref()) else {
        return Err(Failure::usage(format!(
            "`{}` and `{}` have no rule with inputs in common; to put different games side by side, use `yieldc compare`",
            names[0], names[1]
        )));
    };
    if comparison.is_identical() && comparison.situations == num_bigint::BigUint::ZERO {
        return Err(Error::Invalid(vec![nothing_legal(&question)]).into());
    }
    print_report(&report::diff::report(&comparison, arguments.all), arguments.format)?;
    Ok(Verdict::from(
        comparison.is_complete() && (comparison.is_identical() || !arguments.exit_code),
    ))
}

fn nothing_legal(question: &Question) -> crate::diagnostic::Diagnostic {
    let finding = Finding::new(
        Code::ImpossibleSituation,
        question.words.whole,
        "no situation with these settings is legal, so there is nothing to compare",
    );
    crate::diagnostic::Diagnostic::new(
        &finding.help("`yieldc eval` with the same settings gives the reason"),
        &question.words.sources,
    )
}

/// The settings for each side. One for an input that only one side has applies to that side.
fn narrowing(words: &Words, programs: [&Program; 2]) -> Result<[Settings; 2], Error> {
    let mut settings = programs.map(Settings::new);
    let mut mistakes = Vec::new();
    for word in &words.words {
        let results = [0, 1].map(|side| add_word(&mut settings[side], programs[side], word));
        let is_shared = |side: usize| {
            let set = programs[side].input_ids().filter(|input| {
                settings[side].place_of(*input).is_some_and(|place| word.span.contains(place))
            });
            // A set's new member can be switched on for one side alone, like a new flag.
            set.filter(|input| {
                side == 0 || !matches!(programs[side][*input].ty, crate::model::InputType::Set(_))
            })
            .any(|input| programs[1 - side].input_named(&programs[side][input].name.text).is_some())
        };
        mistakes.extend(match results {
            [Err(_), Err(mistake)] => Some(mistake),
            [Err(mistake), Ok(())] => is_shared(1).then(|| {
                mistake
                    .note("only the new ruleset has it, and a setting must mean something in both")
            }),
            [Ok(()), Err(mistake)] => is_shared(0).then(|| {
                mistake
                    .note("only the old ruleset has it, and a setting must mean something in both")
            }),
            [Ok(()), Ok(())] => None,
        });
    }
    if mistakes.is_empty() { Ok(settings) } else { Err(words.error(&mistakes)) }
}

pub fn compare(arguments: &Compare) -> Outcome {
    let plain = arguments.stacking.without_mods();
    let load = |(index, path): (usize, &std::path::PathBuf)| {
        let stacking =
            if index + 1 == arguments.rulesets.len() { &arguments.stacking } else { &plain };
        require_usable(stacking.load(&Origin::named(path, DISK)?)?).map_err(Failure::from)
    };
    let games: Vec<Loaded> =
        arguments.rulesets.iter().enumerate().map(load).collect::<Result<_, _>>()?;
    if let Some(mute) = games.iter().find(|game| game.manifest.vocabulary.words.is_empty()) {
        return Err(Failure::usage(format!(
            "`{}` has no words to compare by; give its ruleset.toml `[compare.words]` and `[compare.goods]`",
            mute.name()
        )));
    }
    let rule = arguments.rule.as_deref().unwrap_or(DEFAULT_RULE);
    let flags =
        [("--rule", Vec::from_iter(arguments.rule.clone())), ("--with", arguments.with.clone())];
    let line = flags
        .into_iter()
        .filter(|(_, values)| !values.is_empty())
        .flat_map(|(flag, values)| std::iter::once(flag.to_owned()).chain(values));
    let words = Words::new(games[0].sources(), COMMAND_LINE, &line.collect::<Vec<_>>());
    let (rule_words, with_words) = words.words.split_at(words.words.len() - arguments.with.len());
    let known = compare::words(&games);
    let unknown = |name: &Name, noun: &str| {
        Finding::new(
            Code::UnknownName,
            name.span,
            format!("none of the rulesets has the {noun} `{name}`"),
        )
    };
    let tiles = compare::tiles(&games);
    let offered = || known.iter().copied().filter(|word| !tiles.contains(word));
    let strangers = with_words.iter().filter(|word| !known.contains(word.text.as_str()));
    let mut mistakes: Vec<Finding> = strangers
        .map(|word| unknown(word, "word").suggest_or_list(&word.text, "the words are", offered()))
        .collect();
    let is_listed_tile =
        |word: &&Name| tiles.len() < known.len() && tiles.contains(word.text.as_str());
    mistakes.extend(with_words.iter().filter(is_listed_tile).map(|word| {
        Finding::new(
            Code::BadSetting,
            word.span,
            format!("`{word}` is a tile, and has a row of its own"),
        )
        .help(format!("`--with` takes {}", quoted_list(&offered().collect::<Vec<_>>(), "or")))
    }));
    if games.iter().all(|game| game.program.definition_named(rule).is_none()) {
        let default = Name { text: rule.to_owned(), span: words.whole };
        mistakes.push(
            unknown(rule_words.get(1).unwrap_or(&default), "rule")
                .suggest(rule, games.iter().flat_map(|game| game.program.askable_names()))
                .or_help("`yieldc show RULESET` lists the rules"),
        );
    }
    if !mistakes.is_empty() {
        return Err(words.error(&mistakes).into());
    }
    let with: Vec<&str> = arguments.with.iter().map(String::as_str).collect();
    let format = match arguments.format {
        CompareFormat::Html => return print(&report::html::comparison(&games, rule, &with)),
        CompareFormat::Text => Format::Text,
        CompareFormat::Json => Format::Json,
        CompareFormat::Csv => Format::Csv,
        CompareFormat::Markdown => Format::Markdown,
    };
    print_report(
        &report::compare::report(
            &compare::compare(&games, rule, &with),
            rule,
            &with,
            arguments.settings,
        ),
        format,
    )
}

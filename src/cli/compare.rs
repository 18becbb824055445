//! `compare`.

use super::Outcome;
use super::arguments::{Compare, CompareFormat, Format};
use super::output::{Failure, print, print_report};
use super::subject::COMMAND_LINE;
use crate::analysis::check::manifest::require_usable;
use crate::analysis::compare;
use crate::analysis::departures::departures;
use crate::analysis::words::Words;
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::files::DISK;
use crate::load::{Loaded, Origin};
use crate::model::DEFAULT_RULE;
use crate::report;
use crate::source::Name;

pub fn compare(arguments: &Compare) -> Outcome {
    let plain = arguments.stacking.without_mods();
    let load = |(index, path): (usize, &std::path::PathBuf)| {
        let stacking =
            if index + 1 == arguments.rulesets.len() { &arguments.stacking } else { &plain };
        let loaded = stacking.load(&Origin::named(path, DISK)?)?;
        require_usable(&loaded)?;
        Ok::<_, Failure>(loaded)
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
    let unknown_words = with_words.iter().filter(|word| !known.contains(word.text.as_str()));
    let mut mistakes: Vec<Finding> = unknown_words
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
        CompareFormat::Html => {
            return print(&report::html::comparison(&games, rule, &with, arguments.gain));
        }
        CompareFormat::Text => Format::Text,
        CompareFormat::Json => Format::Json,
        CompareFormat::Csv => Format::Csv,
        CompareFormat::Markdown => Format::Markdown,
    };
    print_report(
        &report::compare::report(
            &if arguments.gain {
                compare::gain(&games, rule, &with)
            } else {
                compare::compare(&games, rule, &with)
            },
            &games.iter().filter_map(|game| departures(game, rule)).collect::<Vec<_>>(),
            rule,
            &with,
            arguments.settings,
        ),
        format,
    )
}

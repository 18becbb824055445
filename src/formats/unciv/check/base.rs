//! An extension that is checked on the wrong base.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::lexicon::Lexicon;
use crate::diagnostic::{Advice, Code, Finding, counted, short_list};
use crate::files::Reader;
use crate::formats::Read;
use crate::formats::unciv::files::{folders, merge};
use crate::formats::unciv::import::model::is_matched;
use crate::objects::{Objects, Text};
use crate::source::FileId;

/// Fewer unknown names than this are slips. So many are not, however large the mod.
const FEWEST: usize = 3;
const MANY: usize = 15;
/// The names that are shown with their lines, and those that are listed.
const SHOWN: usize = 3;
const LISTED: usize = 20;

/// Puts one finding in place of all the unknown names, if the base is what explains them.
pub fn gather_if_wrong(
    findings: Vec<Finding>,
    read: &Read,
    lexicon: &Lexicon,
    reader: &Reader,
) -> Vec<Finding> {
    let objects = read.objects;
    let own: FxHashSet<FileId> =
        objects.iter().filter(|it| it.layer > 0).map(|it| it.span.file).collect();
    let name_in = |finding: &Finding| {
        let name = finding.unknown_name.as_ref().filter(|_| own.contains(&finding.span.file))?;
        (!objects.removed.contains_key(&name.written)).then(|| name.clone())
    };
    let mut unknown = IndexMap::new();
    for (finding, name) in findings.iter().filter_map(|it| Some((it, name_in(it)?))) {
        unknown.entry(name.written).or_insert((finding, name.nearest.is_none()));
    }
    let foreign = unknown.values().filter(|(_, is_foreign)| *is_foreign).count();
    if foreign < FEWEST || foreign * 2 <= unknown.len() {
        return findings;
    }
    let better = better_base(&unknown.keys().map(String::as_str).collect::<Vec<_>>(), read, reader);
    let is_wrong = foreign >= MANY
        || foreign * 2 >= borrowed_names(lexicon)
        || (better.is_some() && foreign >= 2 * FEWEST);
    if !is_wrong {
        return findings;
    }
    let (gathered, mut rest): (Vec<Finding>, Vec<Finding>) =
        findings.iter().cloned().partition(|it| name_in(it).is_some());
    let base = objects.only("mod_options").map_or("", |it| it.title());
    let message = format!(
        "this mod seems to be for another base: it uses {} that `{base}` lacks",
        counted(unknown.len(), "name")
    );
    let mut finding =
        Finding::new(Code::GameName, unknown[0].0.span, message).label("such as this");
    for (other, _) in unknown.values().skip(1).take(SHOWN - 1) {
        finding = finding.also(other.span, "and this");
    }
    let listed = |(name, (at, _)): (&String, &(&Finding, bool))| {
        let file = reader.sources.file(at.span.file);
        let short = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("`{name}` ({short}:{})", file.line_index(at.span.range().start) + 1)
    };
    let others: Vec<String> = unknown.iter().skip(SHOWN).map(listed).collect();
    if !others.is_empty() {
        finding = finding.note(format!("the others are {}", short_list(&others, LISTED, "and")));
    }
    if gathered.iter().any(|it| it.is_refusal) {
        finding = finding.note("the game won't start with the two together").refusal();
    }
    let help = match better {
        Some(name) => format!(
            "`{name}` has them; add `Mod requires [{}]` to the `uniques` in `ModOptions.json`",
            name.replace('-', " ")
        ),
        None => String::from(Advice {
            command_line: "name its base and the mods that it needs, as in `BASE --mod \
                           OTHER --mod MOD`",
            playground: "supply its base and the mods that it needs",
        }),
    };
    rest.push(finding.help(help).survivable().standing_for(&gathered));
    rest
}

/// How many of the base's names the extensions use.
fn borrowed_names(lexicon: &Lexicon) -> usize {
    let mut used: FxHashSet<&str> = FxHashSet::default();
    for object in lexicon.objects.iter().filter(|it| it.layer > 0) {
        object.each_text(&mut |text: &Text| used.extend(text.split(['[', ']', '{', '}'])));
    }
    lexicon
        .objects
        .iter()
        .filter(|it| (it.layer == 0 || it.overrides) && used.contains(it.title()))
        .count()
}

/// A ruleset on the data path that has nearly all of these names.
fn better_base(names: &[&str], read: &Read, reader: &Reader) -> Option<String> {
    let environment = &reader.environment;
    let count = |objects: &Objects| {
        let declared: FxHashSet<&str> = objects.iter().map(|it| it.title()).collect();
        names.iter().filter(|name| declared.contains(*name)).count()
    };
    let shelved = environment.data_path.iter().flat_map(|root| folders::shelved(root, environment));
    let scored = shelved.filter(|it| it.is_base).filter_map(|base| {
        let objects = merge::read(
            &base.path,
            &[],
            read.whole,
            is_matched,
            &mut Reader::new(environment.clone()),
        );
        Some((count(&objects.ok()?), base.name))
    });
    let (found, name) = scored.max_by_key(|(found, _)| *found)?;
    (found * 4 >= names.len() * 3).then_some(name)
}

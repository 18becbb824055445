//! Source that says some of a folder's figures again, under the built-in's names.

use std::collections::BTreeMap;

use super::stages::{increases, last_addition};
use crate::formats::freeciv::emit::order::stages_of;
use crate::formats::freeciv::emit::requirements::Named;
use crate::formats::freeciv::emit::shapes::Shape;
use crate::formats::job::{Cell, Placed, Rules};
use crate::layering::Layer;
use crate::model::{DEFAULT_RULE, ExprId, Operator, Program, Scalar, Stage};
use crate::source::{Sources, comment_start};
use crate::syntax::ast::{Declaration, Definition};
use crate::syntax::spelled;

/// The words that need the governments' columns, or the stages that read them.
const OF_GOVERNMENTS: &str = "\
    Government government free_trade celebrating colossus building_bonus penalty productive spoiled";

/// The threshold of a `harsh` government's penalty.
const HARSH_LIMIT: i64 = 2;

/// A cell of `Terrain`.
pub fn cell<'p>(
    game: &'p Program,
    grid: Option<&str>,
    column: &str,
    terrain: &str,
) -> Option<Cell<'p>> {
    let kind = game.kind_named("Terrain")?;
    let mut columns = game[kind].columns.iter();
    let column = columns.find(|it| it.grid.as_deref() == grid && it.name.text == column)?;
    Some(Cell::of(game, column, game.member_named(kind, terrain)? as usize))
}

fn members<'p>(game: &'p Program, kind: &str) -> Vec<&'p str> {
    game.kind_named(kind).map(|kind| game[kind].member_names().collect()).unwrap_or_default()
}

/// The words of the mods' code, without their tests or the rules that they patch.
fn words<'s>(mods: &[Layer], sources: &'s Sources) -> Vec<&'s str> {
    let files = mods.iter().flat_map(|layer| &layer.files);
    let mut words = Vec::new();
    for line in files.flat_map(|file| sources.file(*file).text.lines()) {
        let code = &line[..comment_start(line).unwrap_or(line.len())];
        let own =
            code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
        match &own.collect::<Vec<_>>()[..] {
            ["expect" | "always", ..] => {}
            ["patch" | "rule", "building_percent", rest @ ..]
            | ["replace", "rule", _, rest @ ..]
            | rest => words.extend(rest),
        }
    }
    words
}

/// It holds only what the mods speak of.
pub fn text(game: Rules, mods: &[Layer], sources: &Sources) -> String {
    let (program, words) = (game.program, words(mods, sources));
    let is_replaced = |name: &str| {
        mods.iter().flat_map(|layer| &layer.declarations).any(|declaration| {
            matches!(declaration, Declaration::Replace(Definition::Let(it)) if it.name.text == name)
        })
    };
    let any_of = |names: [&str; 2]| {
        let own = names.into_iter().filter(|name| members(program, "Extra").contains(name));
        let tests: Vec<String> = own.map(|name| format!("{name} in extras")).collect();
        if tests.is_empty() { "no".to_owned() } else { format!("({})", tests.join(" or ")) }
    };
    let (irrigable, mined) = ("terrain.irrigation_food > 0", any_of(["mine", "oil_well"]));
    let lets = [
        ("irrigable", irrigable.to_owned()),
        ("watered_center", format!("city_center and {irrigable} and not {mined}")),
        ("mined", mined),
        ("has_road", any_of(["road", ""])),
        ("has_rails", any_of(["railroad", ""])),
        (
            "building_percent",
            stages_of(program, "bonus_percent").first().map_or("0", |_| "bonus_percent").to_owned(),
        ),
    ];
    let mut text = String::new();
    // The folder's own rules would not read a replaced one.
    for (name, value) in lets.iter().filter(|(name, _)| words.contains(name) && !is_replaced(name))
    {
        text += &format!("let {name} = {value}\n");
    }
    if words.contains(&"road_trade") {
        text += &road_trade(program);
    }
    if words.contains(&"spoilage")
        && ["pollution", "fallout"].iter().all(|it| members(program, "Extra").contains(it))
    {
        text += "let spoilage = if pollution and fallout then 3 / 4 else 1 / 2\n";
        if is_replaced("spoilage") {
            text += &spoiling(program);
        }
    }
    if OF_GOVERNMENTS.split(' ').any(|word| words.contains(&word)) {
        text += &governments(game);
    }
    text
}

fn road_trade(game: &Program) -> String {
    let row = |terrain: &str| {
        let Some(Cell::Number(percent)) = cell(game, Some("roads"), "trade", terrain) else {
            return String::new();
        };
        let share = Operator::Divide.apply(percent, Scalar::whole(100), ExprId(0));
        format!("  {} {share}\n", spelled(terrain))
    };
    let rows: String = members(game, "Terrain").into_iter().map(row).collect();
    format!("columns Terrain {{\n  name road_trade\n{rows}}}\n")
}

fn removals(stages: &[&Stage]) -> String {
    stages.iter().map(|stage| format!("  remove {}\n", spelled(&stage.name.text))).collect()
}

/// Puts `spoilage` in the place of the effects of pollution and fallout.
fn spoiling(game: &Program) -> String {
    let mut stages = stages_of(game, "loss_percent");
    stages.retain(|stage| {
        let slots = game.slots_read(stage.guard.as_slice());
        slots.into_iter().any(|slot| matches!(game.set_member(slot), Some("pollution" | "fallout")))
    });
    let stage = "spoiling: +(100 * spoilage) when pollution or fallout";
    format!("patch loss_percent {{\n{}  add {{ {stage} }}\n}}\n", removals(&stages))
}

/// The one government of a stage that has a fixed amount, with the rest of its tests as settings.
fn governed(game: Rules, stage: &Stage) -> Option<(String, Vec<String>, i64)> {
    let placed = Placed { stage, within: Vec::new(), follows: None };
    let [case] = &Shape::of(game.program, &placed).ok()?.cases[..] else { return None };
    let tests = case.tests.iter().map(|test| Named::new(game, test));
    let (own, rest): (Vec<Named>, Vec<Named>) = tests.partition(|test| test.input == "government");
    let [government] = own.first()?.members[..] else { return None };
    let setting = |test: &Named| match (&test.members[..], test.is_present()) {
        ([], is_present) => format!("{}={is_present}", test.input),
        (members, _) => members.join("+"),
    };
    Some((government.to_owned(), rest.iter().map(setting).collect(), case.amount.as_whole()?))
}

/// The built-in's columns, in the place of the effects that ask for nothing but a government.
fn governments(game: Rules) -> String {
    #[derive(Default)]
    struct Row {
        trade: i64,
        festive_trade: i64,
        is_harsh: bool,
    }
    let program = game.program;
    let mut rows: BTreeMap<String, Row> = BTreeMap::new();
    let all = increases(program);
    let mut bonuses = all.clone();
    bonuses.retain(|stage| {
        let Some((government, tests, amount)) = governed(game, stage) else { return false };
        match tests.join(" ").as_str() {
            "trade" => rows.entry(government).or_default().trade += amount,
            "celebrating=true trade" => rows.entry(government).or_default().festive_trade += amount,
            _ => return false,
        }
        true
    });
    let mut penalties = stages_of(program, "penalty_limit");
    let has_penalty = !penalties.is_empty();
    let mut condition = "government.harsh";
    penalties.retain(|stage| {
        let Some((government, tests, HARSH_LIMIT)) = governed(game, stage) else { return false };
        match tests.join(" ").as_str() {
            "" => {}
            "celebrating=false" => condition = "government.harsh and not celebrating",
            _ => return false,
        }
        !std::mem::replace(&mut rows.entry(government).or_default().is_harsh, true)
    });
    let mut text = "columns Government {\n  name trade festive_trade harsh\n".to_owned();
    for name in members(program, "Government") {
        let Row { trade, festive_trade, is_harsh } = rows.remove(name).unwrap_or_default();
        let harsh = if is_harsh { "yes" } else { "no" };
        text += &format!("  {} {trade} {festive_trade} {harsh}\n", spelled(name));
    }
    let stages = "celebrating +government.festive_trade trade\nfree_trade: +government.trade trade";
    let anchor = spelled(&last_addition(program));
    let insertion = match all.first() {
        Some(first) => format!("before {} {{\n{stages}\n}}", spelled(&first.name.text)),
        None => format!("after {anchor} {{\nproductive: when value > 0 {{\n{stages}\n}}\n}}"),
    };
    text += &format!("}}\npatch {DEFAULT_RULE} {{\n{insertion}\n{}}}\n", removals(&bonuses));
    text + &if has_penalty {
        let stage = format!("harshness: +{HARSH_LIMIT} when {condition}");
        format!("patch penalty_limit {{\n{}  add {{ {stage} }}\n}}\n", removals(&penalties))
    } else {
        let stage = format!(
            "penalty: -1 when government.harsh and value > {HARSH_LIMIT} and not celebrating"
        );
        let last = all.iter().rfind(|stage| bonuses.iter().all(|it| it.span != stage.span));
        let last = last.map_or("free_trade", |stage| &stage.name.text);
        format!("patch {DEFAULT_RULE} {{ after {} {{ {stage} }} }}\n", spelled(last))
    }
}

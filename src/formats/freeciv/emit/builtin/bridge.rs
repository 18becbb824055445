//! Source that says some of a folder's figures again, under the built-in's names.

use std::collections::BTreeMap;

use super::stages::{increases, last_addition};
use crate::formats::emit::{Content, Placed, Test, test_of};
use crate::formats::freeciv::emit::shapes::Shape;
use crate::layering::{Layer, Mentions};
use crate::model::{DEFAULT_RULE, Program, Scalar, Stage};
use crate::syntax::ast::{Declaration, Definition};
use crate::syntax::spelled;

/// The words that need the governments' columns, or the stages that read them.
const OF_GOVERNMENTS: &str = "\
    Government government free_trade celebrating colossus building_bonus penalty productive spoiled";

/// The threshold of a `harsh` government's penalty.
const HARSH_LIMIT: i64 = 2;

fn members<'p>(game: &'p Program, kind: &str) -> Vec<&'p str> {
    game.kind_named(kind).map(|kind| game[kind].member_names().collect()).unwrap_or_default()
}

pub fn has_governments(mods: &[Layer]) -> bool {
    let mentions = Mentions::of(mods);
    OF_GOVERNMENTS.split(' ').any(|word| mentions.has(word))
}

/// It holds only what the mods mention.
pub fn text(program: &Program, mods: &[Layer]) -> String {
    let mentions = Mentions::of(mods);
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
            program.stages_of("bonus_percent").first().map_or("0", |_| "bonus_percent").to_owned(),
        ),
    ];
    let mut text = String::new();
    // The folder's own rules would not read a replaced one.
    for (name, value) in lets.iter().filter(|(name, _)| mentions.has(name) && !is_replaced(name)) {
        text += &format!("let {name} = {value}\n");
    }
    if mentions.has("road_trade") {
        text += &road_trade(program);
    }
    if mentions.has("spoilage")
        && ["pollution", "fallout"].iter().all(|it| members(program, "Extra").contains(it))
    {
        text += "let spoilage = if pollution and fallout then 3 / 4 else 1 / 2\n";
        if is_replaced("spoilage") {
            text += &spoiling(program);
        }
    }
    if has_governments(mods) {
        text += &governments(program);
    }
    text
}

fn road_trade(game: &Program) -> String {
    let row = |terrain: &str| {
        let Some(Content::Number(percent)) = Content::at(game, "Terrain", terrain, "roads.trade")
        else {
            return String::new();
        };
        let share = percent.divided_by(Scalar::whole(100));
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
    let mut stages = game.stages_of("loss_percent");
    stages.retain(|stage| {
        let slots = game.slots_read(stage.guard.as_slice());
        slots.into_iter().any(|slot| matches!(game.set_member(slot), Some("pollution" | "fallout")))
    });
    let stage = "spoiling: +(100 * spoilage) when pollution or fallout";
    format!("patch loss_percent {{\n{}  add {{ {stage} }}\n}}\n", removals(&stages))
}

/// A stage that has a fixed amount under one government, and tests little else.
struct Governed<'a> {
    government: &'a str,
    /// Empty for all.
    goods: Vec<&'a str>,
    celebrating: Option<bool>,
    amount: i64,
}

fn governed<'a>(game: &'a Program, stage: &Stage) -> Option<Governed<'a>> {
    let [case] = &Shape::of(game, &Placed::alone(stage)).ok()?.cases[..] else { return None };
    let (tests, known) = (&case.tests, ["government", "good", "celebrating"]);
    let [government] = test_of(tests, "government")?.members[..] else { return None };
    tests.iter().all(|test| known.contains(&test.input)).then_some(Governed {
        government,
        goods: test_of(tests, "good").map(|test| test.members.clone()).unwrap_or_default(),
        celebrating: test_of(tests, "celebrating").map(Test::is_present),
        amount: case.amount.as_whole()?,
    })
}

/// The built-in's columns, in the place of the effects that ask for nothing but a government.
fn governments(program: &Program) -> String {
    #[derive(Default)]
    struct Row {
        trade: i64,
        festive_trade: i64,
        is_harsh: bool,
    }
    let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
    let all = increases(program);
    let mut bonuses = all.clone();
    bonuses.retain(|stage| {
        let Some(Governed { government, goods, celebrating, amount }) = governed(program, stage)
        else {
            return false;
        };
        match (&goods[..], celebrating) {
            (["trade"], None) => rows.entry(government).or_default().trade += amount,
            (["trade"], Some(true)) => rows.entry(government).or_default().festive_trade += amount,
            _ => return false,
        }
        true
    });
    let mut penalties = program.stages_of("penalty_limit");
    let has_penalty = !penalties.is_empty();
    let mut condition = "government.harsh";
    penalties.retain(|stage| {
        let Some(Governed { government, goods, celebrating, amount: HARSH_LIMIT }) =
            governed(program, stage)
        else {
            return false;
        };
        match (&goods[..], celebrating) {
            ([], None) => {}
            ([], Some(false)) => condition = "government.harsh and not celebrating",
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

//! The engine's steps, and where a stage stands among them.

use crate::formats::emit::{Job, Placed};
use crate::formats::freeciv::import::CENTER_FLOOR;
use crate::formats::freeciv::import::model::{Effect, EffectType, Ruleset};
use crate::model::{DEFAULT_RULE, Program, Stage};

/// The engine's own steps that come before its effects.
const EARLY_STEPS: [&str; 6] =
    ["terrain_output", "resource_output", "mining", "watering", "roads", "road_bonus"];
const BUILTIN_ADDITION: &str = "king_richards_crusade";

/// The parts of `yield`, in order. Within one, the order of stages that add makes no difference.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    Tile,
    RoadBonus,
    Additions,
    Increases,
    Percentages,
    Minimums,
}

/// Where a stage of `yield` stands.
pub struct Order {
    /// That of the game's stage before it.
    pub follows: Phase,
    /// The same among the stages that the mod leaves. Neighbours that it replaces have no order.
    pub follows_kept: Phase,
    /// The game's stage after which an addition counts as the engine's do.
    pub last_addition: String,
    /// Whether it is there, or among the increases that come next.
    pub suits_increase: bool,
    /// What the mod's author knows `bonus_percent` as.
    pub bonus_percent: &'static str,
}

/// The effect that one of the game's stages was read from.
pub fn effect_behind<'a>(
    game: &Program,
    rule: &str,
    stage: &Stage,
    ruleset: &'a Ruleset<'a>,
) -> Option<&'a Effect<'a>> {
    let owner = &game.bindings.stage(rule, &stage.name.text)?.owner;
    let is_it =
        |effect: &&Effect| (effect.section.kind, &effect.section.tag) == (owner.kind, &owner.tag);
    ruleset.effects.iter().find(is_it)
}

/// Whether a stage of `yield` is one of the ruleset's minimums for a city's own tile.
pub fn is_center_minimum(game: &Program, stage: &Stage) -> bool {
    game.bindings
        .stage(DEFAULT_RULE, &stage.name.text)
        .is_some_and(|it| it.owner.kind == "civstyle")
}

/// The stage of `yield` after which an addition counts as the engine's do. `game` may be the built-in.
pub fn last_addition(game: &Program) -> &str {
    let is_addition = |stage: &&Stage| match game.bindings.stage(DEFAULT_RULE, &stage.name.text) {
        Some(bound) if bound.owner.kind == "effect" => {
            bound.owner.text("type").is_some_and(|ty| ty.is(EffectType::Add.name()))
        }
        Some(bound) => bound.owner.kind != "civstyle",
        None => EARLY_STEPS.contains(&stage.name.text.as_str()),
    };
    let last = game.stages_of(DEFAULT_RULE).into_iter().rfind(is_addition);
    last.filter(|_| game.bindings.objects.is_some())
        .map_or(BUILTIN_ADDITION, |stage| &stage.name.text)
}

impl Order {
    pub fn around(job: &Job, placed: &Placed, ruleset: &Ruleset) -> Order {
        let (mut phase, mut follows, last_addition) =
            (Phase::Tile, Phase::Tile, last_addition(job.onto));
        let (kept, mut last_kept, mut follows_kept) =
            (job.wanted.stages_of(DEFAULT_RULE), Phase::Tile, Phase::Tile);
        for stage in job.onto.stages_of(DEFAULT_RULE) {
            let name = stage.name.text.as_str();
            let effect = effect_behind(job.onto, DEFAULT_RULE, stage, ruleset);
            phase = match (name, effect.map(|effect| effect.ty)) {
                (_, Some(EffectType::Add)) => Phase::Additions,
                (_, Some(_)) => Phase::Increases,
                ("road_bonus", _) => Phase::RoadBonus,
                ("percent_bonus" | "penalty" | "loss", _) => Phase::Percentages,
                _ if name == CENTER_FLOOR || is_center_minimum(job.onto, stage) => Phase::Minimums,
                _ => phase,
            };
            if kept.iter().any(|other| other.name.text == name) {
                last_kept = phase;
            }
            if placed.follows == Some(name) {
                (follows, follows_kept) = (phase, last_kept);
            }
        }
        let suits_increase = follows == Phase::Increases || placed.follows == Some(last_addition);
        let (last_addition, bonus_percent) = if job.is_of_builtin {
            (BUILTIN_ADDITION, "building_percent")
        } else {
            (last_addition, "bonus_percent")
        };
        Order {
            follows,
            follows_kept,
            last_addition: last_addition.to_owned(),
            suits_increase,
            bonus_percent,
        }
    }
}

//! The engine's steps, and where a stage stands among them.

use super::builtin::is_adapted;
use crate::formats::freeciv::import::model::{Effect, EffectType, Ruleset};
use crate::formats::job::{Job, Placed, Rules};
use crate::model::{DEFAULT_RULE, Program, Stage, Step};

/// What the stages of a helper rule are in the files.
#[derive(Clone, Copy)]
pub enum Terms {
    Effects(EffectType),
    /// A road's key for a good, which ends like this.
    RoadKeys(&'static str),
    DefenceKeys,
}

/// A step of a rule that reads the total of a helper.
pub struct Total {
    pub rule: &'static str,
    pub step: &'static str,
    pub helper: &'static str,
    pub terms: Terms,
}

const fn total(
    rule: &'static str,
    step: &'static str,
    helper: &'static str,
    terms: Terms,
) -> Total {
    Total { rule, step, helper, terms }
}

pub const TOTALS: [Total; 10] = [
    total("yield", "mining", "mining_percent", Terms::Effects(EffectType::Mining)),
    total("yield", "watering", "irrigation_percent", Terms::Effects(EffectType::Irrigation)),
    total("yield", "roads", "road_increment", Terms::RoadKeys("incr")),
    total("yield", "road_bonus", "road_percent", Terms::RoadKeys("bonus")),
    total("yield", "percent_bonus", "bonus_percent", Terms::Effects(EffectType::Percent)),
    total("yield", "penalty", "penalty_limit", Terms::Effects(EffectType::Penalty)),
    total("yield", "loss", "loss_percent", Terms::Effects(EffectType::Punish)),
    total("defence", "defences", "defend_percent", Terms::Effects(EffectType::Defend)),
    total("defence", "works", "extras_defence", Terms::DefenceKeys),
    total("defence", "fortifying", "fortify_percent", Terms::Effects(EffectType::Fortify)),
];

/// The steps that nothing in a ruleset's files stands for.
pub const ENGINES_OWN: [&str; 14] = [
    "terrain_output",
    "resource_output",
    "center_floor",
    "flat_rate",
    "transfer",
    "slow_invasion",
    "ground",
    "light",
    "long_diagonal",
    "tenths",
    "cover",
    "stranded",
    "dug_in",
    "multiple",
];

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

pub fn stages_of<'p>(game: &'p Program, rule: &str) -> Vec<&'p Stage> {
    let rule = game.definition_named(rule).and_then(|rule| game[rule].rule());
    rule.map(|rule| Step::stages(&rule.steps)).unwrap_or_default()
}

/// The effect that one of the game's stages was read from.
pub fn effect_behind<'a>(
    onto: Rules,
    stage: &Stage,
    ruleset: &'a Ruleset<'a>,
) -> Option<&'a Effect<'a>> {
    let heading = onto.sources.text(onto.sources.origin(stage.span));
    let name = heading.strip_prefix('[')?.strip_suffix(']')?;
    let is_step = TOTALS.iter().any(|total| total.step == stage.name.text);
    ruleset.effects.iter().find(|effect| effect.section.tag == name && !is_step)
}

impl Order {
    pub fn around(job: &Job, placed: &Placed, ruleset: &Ruleset) -> Order {
        let (onto, program) = (job.onto, job.onto.program);
        let (mut phase, mut follows, mut last_addition) = (Phase::Tile, Phase::Tile, "");
        let (kept, mut last_kept, mut follows_kept) =
            (stages_of(job.wanted.program, DEFAULT_RULE), Phase::Tile, Phase::Tile);
        for stage in stages_of(program, DEFAULT_RULE) {
            let name = stage.name.text.as_str();
            phase = match (name, effect_behind(onto, stage, ruleset).map(|effect| effect.ty)) {
                (_, Some(EffectType::Add)) => Phase::Additions,
                (_, Some(_)) => Phase::Increases,
                ("road_bonus", _) => Phase::RoadBonus,
                ("percent_bonus" | "penalty" | "loss", _) => Phase::Percentages,
                _ if name.starts_with("center_") => Phase::Minimums,
                _ => phase,
            };
            if phase <= Phase::Additions {
                last_addition = name;
            }
            if kept.iter().any(|other| other.name.text == name) {
                last_kept = phase;
            }
            if placed.follows == Some(name) {
                (follows, follows_kept) = (phase, last_kept);
            }
        }
        let suits_increase = follows == Phase::Increases || placed.follows == Some(last_addition);
        let (last_addition, bonus_percent) = if is_adapted(job.wanted.sources) {
            ("king_richards_crusade", "building_percent")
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

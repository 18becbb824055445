//! The steps of the engine that read the total of a helper rule.

use super::model::{EffectType, ROAD_INCREMENT, ROAD_PERCENT};

/// What the stages of a helper rule are in the files.
#[derive(Clone, Copy, PartialEq)]
pub enum Terms {
    Effects(EffectType),
    /// A road's key for each good, where `*` stands for the good.
    RoadKeys(&'static str),
    DefenceKeys,
}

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

/// In the order in which they are read, which is that of the inputs that they make.
pub const TOTALS: [Total; 10] = [
    total("yield", "mining", "mining_percent", Terms::Effects(EffectType::Mining)),
    total("yield", "watering", "irrigation_percent", Terms::Effects(EffectType::Irrigation)),
    total("yield", "percent_bonus", "bonus_percent", Terms::Effects(EffectType::Percent)),
    total("yield", "penalty", "penalty_limit", Terms::Effects(EffectType::Penalty)),
    total("yield", "loss", "loss_percent", Terms::Effects(EffectType::Punish)),
    total("yield", "roads", "road_increment", Terms::RoadKeys(ROAD_INCREMENT)),
    total("yield", "road_bonus", "road_percent", Terms::RoadKeys(ROAD_PERCENT)),
    total("defence", "defences", "defend_percent", Terms::Effects(EffectType::Defend)),
    total("defence", "works", "extras_defence", Terms::DefenceKeys),
    total("defence", "fortifying", "fortify_percent", Terms::Effects(EffectType::Fortify)),
];

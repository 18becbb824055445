//! The game's stages as the modifiers that they were read from, and the index for a new one.

use super::Builder;
use super::bases::Outputs;
use super::effect::{Effect, Step};
use super::owners::Owner;
use crate::formats::freecol::import::model::{Family, GameType, Modifier, ModifierType};
use crate::formats::freecol::import::modifiers::{COLONY_BONUS, OTHER_BONUS, RESOURCE_BONUS};
use crate::formats::freecol::import::productions::Square;
use crate::model::Stage;

/// The indexes that are tried. The game does not save a negative one.
const INDEXES: std::ops::RangeInclusive<i64> = 0..=200;

/// Where the shipped rules have each kind of owner's modifiers.
pub fn usual_index(family: Family) -> i64 {
    match family {
        Family::Resource => RESOURCE_BONUS.index,
        Family::Unit => 30,
        Family::Father => 40,
        Family::Improvement => 50,
        _ => 80,
    }
}

/// A step that is in a rule already.
pub struct Neighbour {
    /// The number of the game's own stages before it.
    pub place: usize,
    /// The ids of its goods and its owner. The engine's own steps have neither.
    pub ids: Option<(String, String)>,
    pub step: Step,
}

/// One of the two rules that modifiers are in.
pub struct Rule<'a> {
    pub square: Square,
    pub stages: Vec<&'a Stage>,
    pub neighbours: Vec<Neighbour>,
    pub figures: Vec<&'a [Outputs]>,
}

impl<'a> Builder<'a> {
    /// The modifier that one of the game's stages was read from.
    pub(super) fn behind(
        &self,
        square: Square,
        stage: &Stage,
    ) -> Option<(&'a GameType, &'a Modifier)> {
        let binding = self.job.onto.bindings.stage(square.rule(), &stage.name.text)?;
        let owner = self.vocabulary.specification.types.get(binding.owner.name.as_deref()?)?;
        Some((owner, owner.contents.modifiers.iter().find(|it| it.span == binding.part)?))
    }

    pub(super) fn neighbours(&self, square: Square, stages: &[&Stage]) -> Vec<Neighbour> {
        let neighbour = |(place, stage): (usize, &&Stage)| {
            let (ids, step) = match (self.behind(square, stage), stage.name.text.as_str()) {
                (Some((ty, modifier)), _) => (
                    Some((modifier.id.text.clone(), ty.id.text.clone())),
                    Effect::of(modifier).step,
                ),
                (None, "government") => (None, Step::adding(COLONY_BONUS.index, 1.0)),
                (None, OTHER_BONUS) => (None, Step::adding(RESOURCE_BONUS.index, 1.0)),
                (None, _) => return None,
            };
            Some(Neighbour { place, ids, step })
        };
        stages.iter().enumerate().filter_map(neighbour).collect()
    }

    /// The index nearest to `preferred` at which a step keeps its order with all that it must.
    pub(super) fn index(
        &self,
        rule: &Rule,
        place: usize,
        (good, owner): (&str, &Owner),
        step: Step,
        preferred: i64,
    ) -> Option<i64> {
        let types = &self.vocabulary.specification.types;
        let is_alone = matches!(owner.family, Family::Unit | Family::Resource | Family::Nation);
        let meets = |(other_good, other): &(String, String)| {
            let is_rival = types.get(other).is_some_and(|other| other.family == owner.family);
            other_good == good && (*other == owner.id || !(is_alone && is_rival))
        };
        let adds = |step: Step| step.ty == ModifierType::Additive;
        let bounds = rule.neighbours.iter().filter(|other| adds(other.step) != adds(step));
        let bounds: Vec<&Neighbour> =
            bounds.filter(|it| it.ids.as_ref().is_none_or(meets)).collect();
        let fits = |index: &i64| {
            bounds.iter().all(|it| (it.step.order() < (*index, step.ty)) == (it.place < place))
        };
        INDEXES.filter(fits).min_by_key(|index| index.abs_diff(preferred))
    }
}

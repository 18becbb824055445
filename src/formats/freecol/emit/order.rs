//! The game's stages as the modifiers that they were read from, and the index for a new one.

use super::Builder;
use super::bases::Outputs;
use super::effect::{Effect, Step};
use super::owners::{Owner, Square};
use crate::formats::freecol::import::model::{Family, GameType, Modifier, ModifierType};
use crate::formats::freecol::import::modifiers::{COLONY_BONUS, RESOURCE_BONUS};
use crate::formats::freecol::import::vocabulary::name_of;
use crate::model::{self, Stage};
use crate::source::{Sources, Span};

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

fn same_place(one: (&Sources, Span), other: (&Sources, Span)) -> bool {
    one.1.range() == other.1.range()
        && one.0.file(one.1.file).name == other.0.file(other.1.file).name
}

impl<'a> Builder<'a> {
    pub(super) fn stages_of(&self, rule: &str) -> Vec<&'a Stage> {
        let program = self.job.onto.program;
        let rule = program.definition_named(rule).and_then(|id| program[id].rule());
        rule.map_or(Vec::new(), |rule| model::Step::stages(&rule.steps))
    }

    /// The modifier that one of the game's stages was read from.
    pub(super) fn behind(&self, stage: &Stage) -> Option<(&'a GameType, &'a Modifier)> {
        let sources = self.job.onto.sources;
        let origin = (sources, sources.origin(stage.span));
        let types = self.vocabulary.specification.types.values();
        let all = types.flat_map(|ty| ty.contents.modifiers.iter().map(move |one| (ty, one)));
        // Heirs share a modifier's place, but each has a stage under its own name.
        all.filter(|(_, one)| same_place(origin, (self.sources, one.span))).max_by_key(|(ty, _)| {
            let name = name_of(&ty.id.text);
            if stage.name.text.starts_with(&name) { name.len() } else { 0 }
        })
    }

    pub(super) fn neighbours(&self, stages: &[&Stage]) -> Vec<Neighbour> {
        let neighbour = |(place, stage): (usize, &&Stage)| {
            let (ids, step) = match (self.behind(stage), stage.name.text.as_str()) {
                (Some((ty, modifier)), _) => (
                    Some((modifier.id.text.clone(), ty.id.text.clone())),
                    Effect::of(modifier).step,
                ),
                (None, "government") => (None, Step::adding(COLONY_BONUS.index, 1.0)),
                (None, "other_bonus") => (None, Step::adding(RESOURCE_BONUS.index, 1.0)),
                (None, _) => return None,
            };
            Some(Neighbour { place, ids, step })
        };
        stages.iter().enumerate().filter_map(neighbour).collect()
    }

    /// The index nearest to `wish` at which a step keeps its order with all that it must.
    pub(super) fn index(
        &self,
        rule: &Rule,
        place: usize,
        (good, owner): (&str, &Owner),
        step: Step,
        wish: i64,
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
        INDEXES.filter(fits).min_by_key(|index| index.abs_diff(wish))
    }
}

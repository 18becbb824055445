//! Takes away the modifier behind a stage that a mod removes or replaces.

use super::Builder;
use super::effect::{Effect, Step, Subjects, center_scopes};
use super::order::Rule;
use crate::formats::emit::{Placed, StageChange};
use crate::formats::freecol::import::model::{Family, ModifierType};
use crate::formats::freecol::import::productions::Square;

impl Builder<'_> {
    /// Whether the mod also changes a stage of this name in another rule.
    pub(super) fn also_changes(&self, rule: &str, label: &str) -> bool {
        let mut changes = self.job.changes.stages.iter().filter(|change| change.rule == rule);
        changes.any(|change| change.old.as_ref().is_some_and(|old| old.stage.name.text == label))
    }

    /// The helper rule that the engine also puts an owner's multipliers for a good in.
    pub(super) fn factor_of(&self, owner: &str, good: &str) -> Option<&'static str> {
        let Some(ty) = self.vocabulary.specification.types.get(owner) else {
            return Some("resource_factor");
        };
        let is_craft = ty.attribute("expert-production").is_some_and(|it| it.text == good);
        match ty.family {
            Family::Resource => Some("resource_factor"),
            _ => is_craft.then_some("specialist_factor"),
        }
    }

    /// Gives the index that the stage had.
    pub(super) fn remove(
        &mut self,
        old: &Placed,
        change: &StageChange,
        rule: &mut Rule,
    ) -> Option<i64> {
        let label = old.stage.name.text.as_str();
        let Some((ty, modifier)) = self.behind(rule.square, old.stage) else {
            self.caveats.add(
                change.span,
                &format!("a change to the stage `{label}`"),
                "this step is the engine's own, and not in the game's files",
                "leave it as it is, and add a stage before or after it",
            );
            return None;
        };
        let (old, owner, good) = (Effect::of(modifier), &ty.id.text, &modifier.id.text);
        let factor =
            self.factor_of(owner, good).filter(|_| old.step.ty == ModifierType::Multiplicative);
        // Where the mod leaves what else a multiplier does, it stays and is undone.
        let stays = factor.is_some_and(|factor| !self.also_changes(factor, label));
        let (other_square, other_rule) = (rule.square.other(), rule.square.other().rule());
        let is_shared = self.job.onto.stages_of(other_rule).iter().any(|other| {
            self.behind(other_square, other).is_some_and(|(_, other)| other.span == modifier.span)
        });
        let is_kept_there = is_shared && !self.also_changes(other_rule, label);
        let workers = self.vocabulary.workers.iter().map(|worker| worker.ty);
        let (accepted, refused) = workers.partition(|worker| modifier.applies_to(Some(worker)));
        let worked_scopes = Subjects { accepted, refused }.worked_scopes();
        let effects = self.patch.modifiers(owner, good);
        match (rule.square, ty.family) {
            (Square::Worked, _) if stays && old.step.value != 0.0 => {
                let step = Step::scaling(old.step.index, 1.0 / f64::from(old.step.value));
                let scopes = if ty.family == Family::Resource { worked_scopes } else { old.scopes };
                effects.push(Effect { step, scopes });
            }
            (Square::Center, Family::Resource) if !is_kept_there => {
                // The other rule's change has taken it away, or has undone it for workers only.
                if effects.contains(&old) {
                    effects.retain(|effect| *effect != old);
                    effects.push(Effect { step: old.step, scopes: worked_scopes });
                }
            }
            (square, Family::Resource) if is_kept_there => {
                effects.retain(|effect| *effect != old);
                let scopes = if square == Square::Worked { center_scopes() } else { worked_scopes };
                effects.push(Effect { step: old.step, scopes });
            }
            (Square::Center, _) => {}
            (Square::Worked, _) => effects.retain(|effect| *effect != old),
        }
        if ty.family == Family::Improvement && is_kept_there {
            self.caveats.add(
                change.span,
                "this change on one kind of tile alone",
                "an improvement's modifier counts both on worked tiles and on the colony's",
                &format!("make the same change to `{label}` in `{other_rule}`"),
            );
        }
        let place = rule.stages.iter().position(|stage| stage.name.text == label);
        rule.neighbours.retain(|other| other.ids.is_none() || Some(other.place) != place);
        Some(modifier.index)
    }
}

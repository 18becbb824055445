//! A mod's stages, as modifiers at indexes that keep their order.

use super::Builder;
use super::bases::Bases;
use super::effect::{Effect, Step, Subjects, center_scopes};
use super::order::{Neighbour, Rule, usual_index};
use super::owners::{Owner, OwnerSearch};
use crate::formats::emit::{Cases, Obstacle, Place, Placed, Rewording, cannot_express};
use crate::formats::freecol::FORMAT;
use crate::formats::freecol::import::model::{Family, ModifierType};
use crate::formats::freecol::import::productions::Square;
use crate::formats::freecol::import::vocabulary::Named;
use crate::model::{Operation, Operator, Scalar};
use crate::source::Span;

/// A modifier for one good.
struct Planned<'a> {
    owner: Owner<'a>,
    step: Step,
}

pub fn usual_place() -> Place {
    Place::Before("government".to_owned())
}

/// The amount as a step, if the operation is one that a modifier has.
fn step_of(operation: Operation, amount: Scalar) -> Option<Step> {
    let amount = amount.to_f64();
    let step = |ty, value: f64| Some(Step { index: 0, ty, value: value as f32 });
    let adding =
        if operation.is_percent { ModifierType::Percentage } else { ModifierType::Additive };
    match operation.operator {
        Operator::Add => step(adding, amount),
        Operator::Subtract => step(adding, -amount),
        Operator::Multiply => step(ModifierType::Multiplicative, amount),
        Operator::Divide if amount != 0.0 => step(ModifierType::Multiplicative, 1.0 / amount),
        _ => None,
    }
}

impl<'a> Builder<'a> {
    pub(super) fn stages(&mut self) {
        let changes = &self.job.changes.stages;
        let bases = Bases::all(self.job.wanted, self.vocabulary);
        let squares = [Square::Worked, Square::Center];
        for (name, square) in squares.map(|square| (square.rule(), square)) {
            let figures = bases.iter().map(|bases| match square {
                Square::Worked => &bases.worked[..],
                Square::Center => &bases.center[..],
            });
            let stages = self.job.onto.stages_of(name);
            let neighbours = self.neighbours(square, &stages);
            let mut rule = Rule { square, stages, neighbours, figures: figures.collect() };
            for change in changes.iter().filter(|change| change.rule == name) {
                let old_index =
                    change.old.as_ref().and_then(|old| self.remove(old, change, &mut rule));
                if let Some(new) = &change.new {
                    self.add(new, old_index, &mut rule);
                }
            }
        }
        for change in changes.iter().filter(|it| !squares.map(Square::rule).contains(&it.rule)) {
            self.caveats.add(
                change.span,
                &format!("a change to the stages of `{}`", change.rule),
                "only the stages of `yield` and `center_yield` become modifiers",
                "patch the cells that the rule reads, such as `move`, `defence` or `timber` in `Terrain`",
            );
        }
    }

    fn cases(&mut self, new: &Placed) -> Option<Cases<'a>> {
        let (program, place) = (self.job.wanted, new.stage.span);
        // The engine's own condition holds for every modifier.
        let own = Placed { within: new.within[new.games_clauses..].to_vec(), ..new.clone() };
        let cases = Cases::of(program, new.stage.operation, own.clauses(program, &[]));
        let (what, why, instead) = match cases {
            Ok(cases) if step_of(cases.operation, Scalar::ONE).is_some() => {
                if !cases.on_value.is_empty() {
                    self.caveats.add_loosened(
                        place,
                        "a condition on `value`",
                        "a modifier can't see the running value",
                        "leave the condition out; a modifier counts only if the terrain gives the good",
                    );
                }
                return Some(cases);
            }
            Ok(_) | Err(Obstacle::NoFixedAmount) => (
                "this kind of stage",
                "a modifier adds a fixed amount or percentage, or multiplies; it can't set, limit or round",
                "write `+2`, `+50%` or `x2`",
            ),
            Err(Obstacle::TooManyCases) => (
                "so many different amounts",
                "each amount and condition needs a modifier of its own",
                "let the stage depend on fewer things",
            ),
        };
        self.caveats.add(place, what, why, instead);
        None
    }

    fn add(&mut self, new: &Placed, old_index: Option<i64>, rule: &mut Rule) {
        let Some(cases) = self.cases(new) else { return };
        let position = |name| rule.stages.iter().position(|stage| Some(&*stage.name.text) == name);
        let place = position(new.follows).map_or(0, |follows| follows + 1);
        for (number, good) in self.vocabulary.goods.iter().enumerate() {
            let (mut planned, mut reasons) = (Vec::<Planned>::new(), Vec::new());
            let mut fertile = Vec::new();
            for case in &cases.cases {
                let (square, figures) = (rule.square, &rule.figures[..]);
                let search = OwnerSearch { builder: self, case, square, good: number, figures };
                let Some(step) = step_of(cases.operation, case.amount) else { continue };
                if search.admits("good", good.member.as_str()) {
                    fertile = search.fertile();
                    search
                        .owners(&mut reasons)
                        .into_iter()
                        .for_each(|it| join(&mut planned, it, step));
                }
            }
            for reason in reasons {
                self.caveats.loosened.extend(reason.is_loosened.then_some(new.stage.span));
                self.caveats.add(new.stage.span, &reason.what, reason.why, reason.instead);
            }
            let mut added = Vec::new();
            for Planned { owner, mut step } in planned {
                let good = &good.ty.id.text;
                let factor = self.factor_of(&owner.id, good);
                let label = &new.stage.name.text;
                if step.ty == ModifierType::Multiplicative
                    && rule.square == Square::Worked
                    && factor.is_some_and(|factor| !self.also_changes(factor, label))
                {
                    step = Step::scaling(0, step.value.into());
                }
                let preferred = old_index.unwrap_or(usual_index(owner.family));
                step.index = self.index(rule, place, (good, &owner), step, preferred).unwrap_or_else(|| {
                    self.misplaced(new, rule.square, "the engine orders modifiers by index, and no index lies between its neighbours'");
                    preferred
                });
                self.write(&owner, good, step, rule.square, &fertile);
                self.check_chance(&owner, good, new.stage.span);
                added.push(Neighbour { place, ids: Some((good.clone(), owner.id)), step });
            }
            // Among the steps at one place, these follow those that were added before.
            rule.neighbours
                .extend(added.into_iter().map(|it| Neighbour { place: place.max(1) - 1, ..it }));
        }
        if new.games_clauses == 0 {
            let why = "modifiers count only where the terrain gives the good, and come before the \
                       rounding and the need for docks";
            return self.misplaced(new, rule.square, why);
        }
        self.caveats.add(
            new.stage.span,
            "this stage exactly",
            "the game works in 32-bit floats, and a resource's own modifiers decide whether a \
             figure of 0 counts at all",
            "use a whole amount, on terrain that gives the good",
        );
    }

    fn misplaced(&mut self, new: &Placed, square: Square, why: &str) {
        let (line, what) = (new.stage.span, "a stage at this place");
        match square {
            Square::Worked => {
                self.caveats.add_reworded(line, what, why, Rewording::Move(usual_place()))
            }
            Square::Center => self.caveats.add(
                line,
                what,
                why,
                "put it beside a stage of a resource or an improvement",
            ),
        }
    }

    /// The proof takes the first of an improvement's modifiers for a good, but the game may not.
    fn check_chance(&mut self, owner: &Owner, good: &str, place: Span) {
        if owner.family == Family::Improvement && self.patch.modifiers(&owner.id, good).len() > 1 {
            self.side_effects.push(cannot_express(
                FORMAT.title,
                place,
                "this stage for certain",
                &format!(
                    "`{}` has several modifiers for `{good}`, and the engine picks one by chance",
                    owner.id
                ),
                "leave just one of them in the files that the mod is built onto",
            ));
        }
    }

    fn write(&mut self, owner: &Owner, good: &str, step: Step, square: Square, fertile: &[&Named]) {
        let all = match owner.family {
            Family::Unit => fertile.to_vec(),
            _ => self.vocabulary.workers.iter().collect(),
        };
        let mut subjects = Subjects::default();
        for one in all {
            let is_accepted = owner.subjects.iter().any(|subject| subject.member == one.member);
            if is_accepted { &mut subjects.accepted } else { &mut subjects.refused }.push(one.ty);
        }
        let scopes = match (owner.family, square) {
            (Family::Unit, _) => subjects.tile_scopes(),
            (Family::Resource, Square::Worked) => subjects.worked_scopes(),
            (Family::Resource, Square::Center) => center_scopes(),
            (Family::Improvement, _) => Vec::new(),
            _ => subjects.worker_scopes(),
        };
        let (new, effects) = (Effect { step, scopes }, self.patch.modifiers(&owner.id, good));
        let for_workers = Effect { step, scopes: Subjects::default().worked_scopes() };
        if square == Square::Center
            && let Some(twin) = effects.iter_mut().find(|effect| **effect == for_workers)
        {
            return twin.scopes.clear();
        }
        // The engine counts a repeated modifier once, and only one of an improvement's.
        let joins = |old: &&mut Effect| {
            let is_twin = old.step.index == step.index && old.scopes == new.scopes;
            old.step.ty == step.ty && (is_twin || owner.family == Family::Improvement)
        };
        let is_full = owner.family == Family::Improvement && !effects.is_empty();
        match effects.iter_mut().find(joins) {
            Some(old) if step.ty == ModifierType::Percentage => {
                old.step.value = step.apply(old.step.value + 100.0) - 100.0;
            }
            Some(old) => old.step.value = step.apply(old.step.value),
            None if is_full => {}
            None => effects.push(new),
        }
        effects.retain(|effect| !effect.step.is_idle());
    }
}

/// No situation is in two cases, so one modifier serves all that have the same owner and amount.
fn join<'a>(planned: &mut Vec<Planned<'a>>, owner: Owner<'a>, step: Step) {
    let has_one = |other: &&mut Planned| {
        other.owner.id == owner.id && (other.step == step || owner.family == Family::Improvement)
    };
    match planned.iter_mut().find(has_one) {
        Some(other) => other.owner.subjects.extend(owner.subjects),
        None => planned.push(Planned { owner, step }),
    }
}

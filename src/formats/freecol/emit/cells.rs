//! A mod's new members, cells and lets.

use super::Builder;
use super::bases::Bases;
use super::effect::{Effect, Step};
use super::element::Element;
use crate::formats::emit::{CellChange, Content, Unit};
use crate::formats::freecol::files::options::DIFFICULTIES;
use crate::formats::freecol::import::combat::{self, main_cover};
use crate::formats::freecol::import::model::{DEFENCE, Family, GameType, Modifier};
use crate::formats::freecol::import::modifiers::{RESOURCE_BONUS, plain_bonus};
use crate::formats::freecol::import::movement::{MOVEMENT_COST, PATHS, STEPS_IN_A_MOVE};
use crate::formats::freecol::import::tables::LIMITS;
use crate::formats::freecol::import::vocabulary::Named;
use crate::formats::freecol::import::work::{CLEARING, LUMBER};
use crate::interpreter::Machine;
use crate::model::Scalar;
use crate::source::Span;

pub fn named<'a>(all: &'a [Named<'a>], name: &str) -> Option<&'a Named<'a>> {
    all.iter().find(|one| one.member.as_str() == name)
}

impl<'a> Builder<'a> {
    pub(super) fn cells(&mut self) {
        let (job, vocabulary) = (self.job, self.vocabulary);
        let [old, new] = [job.onto, job.wanted].map(|side| Bases::all(side, vocabulary));
        for (terrain, (old, new)) in vocabulary.terrains.iter().zip(old.iter().zip(&new)) {
            new.write(old, terrain, vocabulary, &mut self.patch);
        }
        job.changes.cells.iter().filter(|it| !job.changes.is_new(it)).for_each(|it| self.cell(it));
        job.changes.values.iter().for_each(|(name, span)| self.value(name, *span));
    }

    pub(super) fn cell(&mut self, change: &CellChange) {
        let vocabulary = self.vocabulary;
        match (change.table, &change.new) {
            ("Terrain", _) => {
                if let Some(terrain) = named(&vocabulary.terrains, change.member) {
                    self.terrain_cell(terrain, change);
                }
            }
            ("Resource", Content::Number(amount)) => self.resource_cell(change, *amount),
            ("Difficulty", Content::Number(limit)) => {
                let level = DIFFICULTIES.iter().find(|(_, name)| *name == change.member);
                let option = LIMITS.iter().find(|(_, column, _)| *column == change.column);
                if let Some(((level, _), (option, ..))) = level.zip(option) {
                    let limit = self.whole(*limit, change.span);
                    self.patch.set_limit(level, option, limit);
                }
            }
            ("Settlement", Content::Number(share)) if change.column == "walls" => {
                let bound = self.job.onto.bindings.member(change.table, change.member);
                let id = bound.and_then(|building| building.name.as_deref());
                match id.and_then(|id| vocabulary.specification.get(Family::Building, id)) {
                    Some(building) => self.cover(building, *share),
                    None => self.caveats.add(
                        change.span,
                        &format!("walls for `{}`", change.member),
                        "walls are a building's bonus, and this settlement has no such building",
                        "change the `walls` of a defensive building, such as `stockade`",
                    ),
                }
            }
            _ => self.caveats.add(
                change.span,
                &format!("a change to the column `{}` of `{}`", change.column, change.table),
                "this figure is part of the engine, or of types that a build leaves alone",
                "change `Terrain`, `Resource`, `Difficulty` or a building's `walls`, or add a stage",
            ),
        }
    }

    fn whole(&mut self, figure: Scalar, place: Span) -> i64 {
        self.caveats.nearest(figure, &Unit::ones(), place)
    }

    fn thirds(&mut self, moves: Scalar, place: Span) -> i64 {
        let unit = Unit::new(format!("steps of 1/{STEPS_IN_A_MOVE} of a move"), STEPS_IN_A_MOVE);
        self.caveats.nearest(moves, &unit.within(1..=i32::MAX.into()), place)
    }

    fn terrain_cell(&mut self, terrain: &'a Named<'a>, change: &CellChange) {
        let (mut attribute, stored) = (None, terrain.ty.family.kind().stored_as(change.column));
        match (change.column, &change.old, &change.new) {
            ("move", _, Content::Number(cost)) => {
                attribute = Some(self.thirds(*cost, change.span).to_string());
            }
            ("work", _, Content::Number(turns)) => {
                let turns = self.whole(*turns, change.span);
                attribute = Some(turns.to_string());
            }
            ("defence", _, Content::Number(share)) => self.cover(terrain.ty, *share),
            ("clears_to" | "timber", ..) => self.clearing(terrain, change),
            ("resources", Content::Set(old), Content::Set(new)) => {
                for name in new.iter().filter(|name| !old.contains(name)) {
                    let id = self.resource_id(name);
                    id.iter().for_each(|id| self.patch.list_resource(terrain.ty, id));
                }
                for name in old.iter().filter(|name| !new.contains(name)) {
                    let id = self.resource_id(name);
                    self.patch.edit(&terrain.ty.id.text).lost_resources.extend(id);
                }
            }
            (column, _, Content::Flag(value)) => {
                attribute = Some(value.to_string());
                self.caveats.add(
                    change.span,
                    &format!("a change to `{column}` alone"),
                    "the game's scopes ask for it too, so it also changes what can be built there",
                    "add a terrain that is `like` one of that sort",
                );
            }
            // The goods' figures are in the productions already.
            (_, _, Content::Number(figure)) if figure.signum() < 0 => {
                let why = "the game takes a negative production for 0";
                self.caveats.add(change.span, "a figure below 0", why, "write 0");
            }
            (_, _, Content::Number(figure)) => _ = self.whole(*figure, change.span),
            _ => {}
        }
        self.patch
            .edit(&terrain.ty.id.text)
            .attributes
            .extend(stored.map(|it| it.key.as_str()).zip(attribute));
    }

    /// Gives a modifier another value, or adds `new` if there is none.
    fn set_modifier(&mut self, owner: &str, id: &str, old: Option<&Modifier>, new: Step) {
        let (effects, old) = (self.patch.modifiers(owner, id), old.map(Effect::of));
        match effects.iter_mut().find(|effect| Some(&**effect) == old.as_ref()) {
            Some(effect) => effect.step.value = new.value,
            None => effects.push(Effect::everywhere(new)),
        }
        effects.retain(|effect| !effect.step.is_idle());
    }

    fn cover(&mut self, owner: &GameType, share: Scalar) {
        let step = Step::scaling(combat::USUAL.index, 1.0 + share.to_f64());
        self.set_modifier(&owner.id.text, DEFENCE, main_cover(owner), step);
    }

    fn resource_cell(&mut self, change: &CellChange, amount: Scalar) {
        let Some(good) = named(&self.vocabulary.goods, change.column) else { return };
        let Some(id) = self.resource_id(change.member) else {
            return self.caveats.add(
                change.span,
                "a bonus for having no resource",
                "only a resource that is there can add something",
                "raise the figures of `Terrain`",
            );
        };
        let own = named(&self.vocabulary.resources, change.member);
        if own.is_none() {
            self.patch.modifiers(&id, &good.ty.id.text).clear();
        }
        let old = own.and_then(|resource| plain_bonus(resource.ty, good));
        let step = Step::adding(RESOURCE_BONUS.index, amount.to_f64());
        self.set_modifier(&id, &good.ty.id.text, old, step);
    }

    /// A later `tile-type-change` takes the place of an earlier one from the same terrain.
    fn clearing(&mut self, terrain: &Named, change: &CellChange) {
        let program = self.job.wanted;
        let cell = |column| Content::at(program, "Terrain", terrain.member.as_str(), column);
        let job = self.vocabulary.specification.get(Family::Improvement, CLEARING);
        let target = match cell("clears_to") {
            Some(Content::Member(Some(name))) => named(&self.vocabulary.terrains, name),
            _ => None,
        };
        let (Some(target), true) = (target, job.is_some_and(|job| job.fits(terrain.ty))) else {
            return self.caveats.add(
                change.span,
                "this change to what can be cleared",
                "the game clears every forest and nothing else",
                "change `clears_to` and `timber` only for a forest, and keep a terrain in `clears_to`",
            );
        };
        let mut element =
            Element::new("tile-type-change").with("from", &terrain.ty.id).with("to", &target.ty.id);
        if let Some(Content::Number(timber)) = cell("timber")
            && timber != Scalar::ZERO
        {
            let lumber = Element::new("production").with("goods-type", LUMBER);
            element = element.holding([lumber.with("value", self.whole(timber, change.span))]);
        }
        let children = &mut self.patch.edit(CLEARING).children;
        if !children.contains(&element) {
            children.push(element);
        }
    }

    fn value(&mut self, name: &str, place: Span) {
        let program = self.job.wanted;
        let path = PATHS.iter().find(|(_, known, _)| *known == name);
        let Some(((id, ..), definition)) = path.zip(program.definition_named(name)) else {
            return self.caveats.add(
                place,
                &format!("a change to `{name}`"),
                "the engine works this out in its own way",
                "change the cells that it reads, or add a stage to `yield`",
            );
        };
        if !program[definition].reads.is_empty() {
            let why = "an improvement has one movement cost";
            self.caveats.add(place, "a cost that varies", why, "write one figure, such as 2/3");
        }
        let cost = Machine::plain(program).definition(definition);
        if !cost.is_fault() {
            let thirds = self.thirds(cost, place);
            self.patch.edit(id).attributes.push((MOVEMENT_COST, thirds.to_string()));
        }
    }
}

//! A modifier to be written, and the shortest scopes for it.

use super::element::Element;
use crate::formats::freecol::import::model::MODIFIER_TYPES;
use crate::formats::freecol::import::model::{
    AbilityTest, GameType, Modifier, ModifierType, Scope,
};

/// The methods that sort tile types into classes.
const CLASSES: [&str; 3] = ["isWater", "isForested", "isElevation"];
/// A smaller class is plainer as a list.
const SMALLEST_CLASS: usize = 3;

/// What a modifier does, and when in the engine's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub index: i64,
    pub ty: ModifierType,
    pub value: f32,
}

impl Step {
    pub fn adding(index: i64, value: f64) -> Self {
        Step { index, ty: ModifierType::Additive, value: value as f32 }
    }

    pub fn multiplying(index: i64, factor: f64) -> Self {
        Step { index, ty: ModifierType::Multiplicative, value: factor as f32 }
    }

    /// A percentage, which the engine never copies onto improvements or the colony bonus.
    pub fn scaling(index: i64, factor: f64) -> Self {
        Step { index, ty: ModifierType::Percentage, value: ((factor - 1.0) * 100.0) as f32 }
    }

    pub fn is_idle(self) -> bool {
        self.value == if self.ty == ModifierType::Multiplicative { 1.0 } else { 0.0 }
    }

    pub fn order(self) -> (i64, ModifierType) {
        (self.index, self.ty)
    }

    pub fn apply(self, running: f32) -> f32 {
        match self.ty {
            ModifierType::Additive => running + self.value,
            ModifierType::Multiplicative => running * self.value,
            ModifierType::Percentage => running + running * self.value / 100.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub step: Step,
    pub scopes: Vec<Element>,
}

impl Effect {
    pub fn everywhere(step: Step) -> Self {
        Effect { step, scopes: Vec::new() }
    }

    pub fn of(modifier: &Modifier) -> Self {
        let value = modifier.value.map_or(f32::NAN, |value| value.to_f64() as f32);
        let step = Step { index: modifier.index, ty: modifier.ty, value };
        Effect { step, scopes: modifier.scopes.iter().map(restated).collect() }
    }

    pub fn element(&self, id: &str) -> Element {
        let Step { index, ty, value } = self.step;
        let name = MODIFIER_TYPES.iter().find(|(_, known)| *known == ty).map_or("", |it| it.0);
        let element = Element::new("modifier").with("id", id).with("index", index);
        element.with("type", name).with("value", value).holding(self.scopes.clone())
    }
}

fn restated(scope: &Scope) -> Element {
    let mut element = Element::new("scope");
    if let Some(id) = &scope.type_id {
        element = element.with("type", id);
    }
    if let Some(AbilityTest { id, is_had: value }) = &scope.ability {
        element = element.with("ability-id", id).with("ability-value", value);
    }
    if let Some((name, value)) = &scope.method {
        element = element.with("method-name", name).with("method-value", value);
    }
    if scope.is_negated {
        element = element.with("match-negated", true);
    }
    if scope.matches_null { element } else { element.with("matches-null", false) }
}

fn naming(ty: &GameType) -> Element {
    Element::new("scope").with("type", &ty.id)
}

/// The types that scopes must accept and refuse. Any other may go either way.
#[derive(Clone, Default)]
pub struct Subjects<'a> {
    pub accepted: Vec<&'a GameType>,
    pub refused: Vec<&'a GameType>,
}

impl Subjects<'_> {
    fn listed(&self) -> Vec<Element> {
        match self.refused[..] {
            [] => Vec::new(),
            [only] if self.accepted.len() > 1 => vec![naming(only).with("match-negated", true)],
            _ => self.accepted.iter().map(|ty| naming(ty)).collect(),
        }
    }

    /// For a unit type's modifier, whose subject is the tile type.
    pub fn tile_scopes(&self) -> Vec<Element> {
        if self.refused.len() < 2 {
            return self.listed();
        }
        let (mut left, mut scopes) = (self.accepted.clone(), Vec::new());
        let is_in = |ty: &GameType, (method, value): (&str, &str)| {
            ty.call(method).as_deref() == Some(value)
        };
        let mut classes: Vec<_> =
            CLASSES.iter().flat_map(|it| [(*it, "false"), (*it, "true")]).collect();
        classes.retain(|class| !self.refused.iter().any(|ty| is_in(ty, *class)));
        let size = |class, left: &[&GameType]| left.iter().filter(|ty| is_in(ty, class)).count();
        while let Some(class) = classes.iter().copied().max_by_key(|class| size(*class, &left))
            && size(class, &left) >= SMALLEST_CLASS
        {
            left.retain(|ty| !is_in(ty, class));
            scopes.push(
                Element::new("scope").with("method-name", class.0).with("method-value", class.1),
            );
        }
        scopes.extend(left.into_iter().map(naming));
        scopes
    }

    /// For a father's or a nation's modifier, whose subject is the worker.
    pub fn worker_scopes(&self) -> Vec<Element> {
        self.listed()
    }

    /// For a resource's modifier that must not count on the colony's tile, which has no worker.
    pub fn worked_scopes(&self) -> Vec<Element> {
        let scopes =
            if self.refused.is_empty() { vec![Element::new("scope")] } else { self.listed() };
        scopes.into_iter().map(|scope| scope.with("matches-null", false)).collect()
    }
}

/// For a resource's modifier that counts on the colony's tile alone.
pub fn center_scopes() -> Vec<Element> {
    vec![Element::new("scope").with("match-negated", true)]
}

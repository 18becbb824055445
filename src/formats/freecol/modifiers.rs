//! Fills `yield` and `center_yield`: every modifier as a stage, in the engine's order.

use super::specification::{GameType, Modifier, ModifierType};
use super::vocabulary::{COAST_FISH, Named, RIVER, RIVER_FISH, ROAD, Switch, Vocabulary, members};
use crate::formats::tree::{Expr, Member, Operation, Stage, Tree};
use crate::number::Operator;

/// Where the engine puts the colony's bonus among the modifiers.
const COLONY_BONUS: (i64, ModifierType) = (35, ModifierType::Additive);

#[derive(Clone)]
struct Ordered {
    order: (i64, ModifierType),
    stage: Stage,
}

fn ordered(
    owner: &str,
    modifier: &Modifier,
    good: &Named,
    factors: Vec<Expr>,
    condition: Expr,
) -> Ordered {
    let scale = |amount: Expr, factor| amount.apply(Operator::Multiply, factor);
    let amount = factors.into_iter().fold(modifier.value.into(), scale);
    let operation = match modifier.ty {
        ModifierType::Additive => Operation::Add(amount),
        ModifierType::Multiplicative => Operation::Multiply(amount),
        ModifierType::Percentage => Operation::AddPercent(amount),
    };
    let stage = Stage::new(format!("{owner}_{}", good.member), operation, Some(modifier.span));
    Ordered {
        order: (modifier.index, modifier.ty),
        stage: stage.only(&good.member).when(condition),
    }
}

/// A test that `subject` is one of those that a modifier's scopes accept.
fn in_scope(modifier: &Modifier, subject: &'static str, all: &[Named]) -> Expr {
    let accepted = all.iter().filter(|one| modifier.applies_to(Some(one.ty)));
    let accepted: Vec<&Member> = accepted.map(|one| &one.member).collect();
    Expr::from(subject).one_of(&accepted, &members(all))
}

impl<'a> Vocabulary<'a> {
    /// Each modifier of a type that is for a good, with the good.
    fn modifiers(&self, ty: &'a GameType) -> impl Iterator<Item = (&'a Modifier, &Named<'a>)> {
        ty.modifiers
            .iter()
            .filter_map(|modifier| Some((modifier, self.good(&modifier.goods.text)?)))
    }

    /// The stages of a resource, a father or a nation, whose subject is the worker.
    fn for_worker(&self, owner: &str, ty: &'a GameType, is_there: Expr) -> Vec<Ordered> {
        let stage = |(modifier, good)| {
            let condition =
                Expr::all([is_there.clone(), in_scope(modifier, "colonist", &self.workers)]);
            ordered(owner, modifier, good, Vec::new(), condition)
        };
        let stages = self.modifiers(ty).map(stage);
        stages.filter(|one| one.stage.condition.as_flag() != Some(false)).collect()
    }

    fn of_members(&self, input: &'static str, owners: &[Named<'a>]) -> Vec<Ordered> {
        let stages = |owner: &Named<'a>| {
            self.for_worker(
                owner.member.as_str(),
                owner.ty,
                Expr::from(input).equals(&owner.member),
            )
        };
        owners.iter().flat_map(stages).collect()
    }

    /// The workers' own stages, whose subject is the tile.
    fn of_workers(&self, keep: impl Fn(&Named, &Named) -> bool) -> Vec<Ordered> {
        let mut stages = Vec::new();
        for worker in &self.workers {
            for (modifier, good) in self.modifiers(worker.ty).filter(|(_, good)| keep(worker, good))
            {
                let is_there = Expr::from("colonist").equals(&worker.member);
                let condition =
                    Expr::all([is_there, in_scope(modifier, "terrain", &self.terrains)]);
                if condition.as_flag() != Some(false) {
                    stages.push(ordered(
                        worker.member.as_str(),
                        modifier,
                        good,
                        Vec::new(),
                        condition,
                    ));
                }
            }
        }
        stages
    }

    fn of_unworked_resources(&self) -> Vec<Ordered> {
        let mut stages = Vec::new();
        for owner in &self.resources {
            for (modifier, good) in self.modifiers(owner.ty).filter(|(one, _)| one.applies_to(None))
            {
                let is_there = Expr::from("resource").equals(&owner.member);
                stages.push(ordered(owner.member.as_str(), modifier, good, Vec::new(), is_there));
            }
        }
        stages
    }

    fn of_improvements(&self, is_center: bool) -> Vec<Ordered> {
        let only_natural = self.specification.setting("onlyNaturalImprovements", "medium");
        let only_natural = only_natural.is_none_or(|value| value.text == "true");
        let mut stages: Vec<Ordered> = Vec::new();
        for owner in &self.improvements {
            for (modifier, good) in self.modifiers(owner.ty).filter(|(one, _)| one.applies_to(None))
            {
                let is_natural = owner.ty.is("natural");
                let counts = !is_center
                    || if good.ty.is("is-food") {
                        !is_natural
                    } else {
                        is_natural || !only_natural
                    };
                let mut factors = Vec::from_iter(magnitude(owner));
                factors.extend((!is_center).then(|| "specialist_factor".into()));
                let new = ordered(&owner.word, modifier, good, factors, presence(owner, is_center));
                // Of several modifiers for one good the engine uses one, by chance; this takes the first.
                if counts && stages.iter().all(|other| other.stage.label != new.stage.label) {
                    stages.push(new);
                }
            }
        }
        stages
    }
}

fn magnitude(improvement: &Switch) -> Option<Expr> {
    if improvement.word == RIVER {
        return Some(Expr::from("river").field("size"));
    }
    let size: u8 = improvement.ty.attributes.get("magnitude")?.text.parse().ok()?;
    (size != 1).then(|| i64::from(size).into())
}

fn presence(improvement: &Switch, is_center: bool) -> Expr {
    let water = Expr::from("terrain").field("water");
    match improvement.word.as_str() {
        RIVER => Expr::all(["river".into(), water.negated()]),
        COAST_FISH => Expr::all([water, Expr::from("water_neighbours").apply(Operator::AtMost, 5)]),
        RIVER_FISH => Expr::all([water, "river".into()]),
        // A colony comes with a road.
        ROAD if is_center => Expr::Flag(true),
        _ => Expr::from(&improvement.input),
    }
}

fn in_order(mut stages: Vec<Ordered>) -> impl Iterator<Item = Stage> {
    stages.sort_by_key(|one| one.order);
    stages.into_iter().map(|one| one.stage)
}

pub fn write(vocabulary: &Vocabulary, tree: &mut Tree) {
    let resources = vocabulary.of_members("resource", &vocabulary.resources);
    let unworked = vocabulary.of_unworked_resources();
    let multipliers = |mut stages: Vec<Ordered>| {
        stages.retain(|one| one.order.1 == ModifierType::Multiplicative);
        stages
    };
    let own_craft = vocabulary.of_workers(|worker, good| {
        vocabulary.expertise(worker.ty).is_some_and(|craft| craft.member == good.member)
    });
    for (helper, stages) in [
        ("resource_alone", resources.clone()),
        ("center_resource_alone", unworked.clone()),
        ("resource_factor", multipliers(resources.clone())),
        ("specialist_factor", multipliers(own_craft)),
    ] {
        tree.rule(helper).fill("modifiers", in_order(stages).map(Stage::unlinted));
    }
    let fathers = vocabulary.fathers.iter();
    let fathers =
        fathers.flat_map(|one| vocabulary.for_worker(&one.word, one.ty, (&one.input).into()));
    let worked = [
        resources,
        vocabulary.of_workers(|_, _| true),
        fathers.collect(),
        vocabulary.of_members("nation", &vocabulary.nations),
        vocabulary.of_improvements(false),
    ];
    let mut center = [unworked, vocabulary.of_improvements(true)].concat();
    center.iter_mut().for_each(|one| one.stage.is_linted = false);
    for (rule, stages) in [("yield", worked.concat()), ("center_yield", center)] {
        let (early, late) = stages.into_iter().partition(|one| one.order <= COLONY_BONUS);
        tree.rule(rule).fill("early_modifiers", in_order(early));
        tree.rule(rule).fill("late_modifiers", in_order(late));
    }
}

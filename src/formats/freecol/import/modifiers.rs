//! Fills `yield` and `center_yield`: every modifier as a stage, in the engine's order.

use rustc_hash::FxHashSet;

use super::productions::Square;
use super::vocabulary::{COAST_FISH, Named, RIVER, RIVER_FISH, ROAD, Switch, Vocabulary, members};
use crate::formats::freecol::import::model::{GameType, Modifier, ModifierType};
use crate::formats::tree::{Declaration, Expr, Member, Operation, Stage, Tree};
use crate::number::{Operator, Scalar};
use crate::sorting::Sort;
use crate::source::Span;

/// The engine sorts modifiers by these fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order<'a> {
    pub index: i64,
    pub ty: ModifierType,
    /// Empty where it can't matter.
    pub source: &'a str,
}

pub const COLONY_BONUS: Order =
    Order { index: 35, ty: ModifierType::Additive, source: "model.source.solModifier" };
/// Where the shipped rules have what resources add.
pub const RESOURCE_BONUS: Order = Order { index: 10, ty: ModifierType::Additive, source: "" };

/// The stage for the cells of `Resource` that no modifier stands behind, which a patch may fill.
pub const OTHER_BONUS: &str = "other_bonus";

#[derive(Clone)]
pub struct Ordered<'a> {
    pub order: Order<'a>,
    pub stage: Stage,
}

impl Ordered<'_> {
    /// `amount` makes the stage's operand of the modifier's value.
    pub fn new(label: String, modifier: &Modifier, amount: impl FnOnce(Scalar) -> Expr) -> Self {
        let mut order = Order { index: modifier.index, ty: modifier.ty, source: "" };
        let Some(amount) = modifier.value.map(amount) else {
            order.index = i64::MAX;
            let stage = Stage::new(label, Operation::Set(0.into()), Some(modifier.span));
            return Ordered { order, stage: stage.unlinted() };
        };
        let operation = match modifier.ty {
            ModifierType::Additive => Operation::Add(amount),
            ModifierType::Multiplicative => Operation::Multiply(amount),
            ModifierType::Percentage => Operation::AddPercent(amount),
        };
        Ordered { order, stage: Stage::new(label, operation, Some(modifier.span)) }
    }

    pub fn when(self, condition: Expr) -> Self {
        Ordered { stage: self.stage.when(condition), ..self }
    }
}

pub fn in_order(mut stages: Vec<Ordered>) -> impl Iterator<Item = Stage> {
    stages.order_by_key(|one| one.order);
    stages.into_iter().map(|one| one.stage)
}

/// Fills a rule's two places for modifiers, before and after the steps that it has at `middle`.
pub fn fill_around(tree: &mut Tree, rule: &str, middle: Order, stages: Vec<Ordered>) {
    let (early, late) = stages.into_iter().partition(|one| one.order <= middle);
    tree.rule(rule).fill("early_modifiers", in_order(early));
    tree.rule(rule).fill("late_modifiers", in_order(late));
}

/// The modifier whose value is a resource's cell for a good: the first that adds for everyone.
pub fn plain_bonus<'a>(resource: &'a GameType, good: &Named) -> Option<&'a Modifier> {
    resource.contents.modifiers.iter().find(|modifier| {
        modifier.id.text == good.ty.id.text
            && modifier.ty == ModifierType::Additive
            && modifier.scopes.is_empty()
            && modifier.value.is_some()
    })
}

/// Whether it keeps a small whole number whole, so that a float never has to round.
fn is_whole(modifier: &Modifier) -> bool {
    let unit = if modifier.ty == ModifierType::Percentage { 100 } else { 1 };
    let value = modifier.value.and_then(Scalar::as_whole);
    value.is_some_and(|value| value % unit == 0 && (value / unit).abs() <= 100)
}

/// A test that `subject` is one of those that a modifier's scopes accept.
fn in_scope(modifier: &Modifier, subject: &'static str, all: &[Named]) -> Expr {
    if modifier.scopes.is_empty() {
        return Expr::Flag(true);
    }
    let accepted = all.iter().filter(|one| modifier.applies_to(Some(one.ty)));
    let accepted: Vec<&Member> = accepted.map(|one| &one.member).collect();
    Expr::from(subject).one_of(&accepted, &members(all))
}

fn float(amount: Expr) -> Expr {
    Expr::Call("float32", vec![amount])
}

struct Stages<'a> {
    vocabulary: &'a Vocabulary<'a>,
    /// The modifiers that have been found to change no worked tile.
    idle: &'a FxHashSet<Span>,
    /// The goods whose arithmetic can round, so that the order within an index counts.
    rounded: FxHashSet<&'a Member>,
}

impl<'a> Stages<'a> {
    fn stage(
        &self,
        (word, owner): (&str, &GameType),
        (modifier, good): (&'a Modifier, &Named),
        amount: impl FnOnce(Scalar) -> Expr,
    ) -> Ordered<'a> {
        let mut new = Ordered::new(format!("{word}_{}", good.member), modifier, amount);
        new.stage = new.stage.of(&owner.object);
        if self.rounded.contains(&good.member) {
            new.order.source = &modifier.source;
        }
        new.stage.list = vec![good.member.clone()];
        new.stage.is_linted &= !self.idle.contains(&modifier.span);
        new
    }

    /// The stages of a father or a nation, whose subject is the worker.
    fn of_player(&self, owner: &str, ty: &'a GameType, is_there: &Expr) -> Vec<Ordered<'a>> {
        let stages = self.vocabulary.modifiers(ty).map(|found| {
            let in_scope = in_scope(found.0, "colonist", &self.vocabulary.workers);
            self.stage((owner, ty), found, Expr::from).when(Expr::all([is_there.clone(), in_scope]))
        });
        possible(stages)
    }

    /// `accepts` says when a modifier's scopes let it apply.
    fn of_resources(&self, accepts: impl Fn(&Modifier) -> Expr) -> Vec<Ordered<'a>> {
        let mut stages = Vec::new();
        for resource in &self.vocabulary.resources {
            for (modifier, good) in self.vocabulary.modifiers(resource.ty) {
                let is_cell =
                    plain_bonus(resource.ty, good).is_some_and(|it| it.span == modifier.span);
                let cell = Expr::from("resource").index("good");
                let amount = |value: Scalar| if is_cell { cell } else { value.into() };
                let is_there = Expr::from("resource").equals(&resource.member);
                let stage =
                    self.stage((resource.member.as_str(), resource.ty), (modifier, good), amount);
                stages.push(stage.when(Expr::all([is_there, accepts(modifier)])));
            }
        }
        possible(stages.into_iter())
    }

    /// The workers' own stages, whose subject is the tile.
    fn of_workers(&self, keep: impl Fn(&Named, &Modifier) -> bool) -> Vec<Ordered<'a>> {
        let (vocabulary, mut stages) = (self.vocabulary, Vec::new());
        for worker in &vocabulary.workers {
            for found in vocabulary.modifiers(worker.ty).filter(|(one, _)| keep(worker, one)) {
                let is_there = Expr::from("colonist").equals(&worker.member);
                let in_scope = in_scope(found.0, "terrain", &vocabulary.terrains);
                let stage = self.stage((worker.member.as_str(), worker.ty), found, Expr::from);
                stages.push(stage.when(Expr::all([is_there, in_scope])));
            }
        }
        possible(stages.into_iter())
    }

    /// The specialists' multipliers for their own goods, which also multiply improvements.
    fn of_crafts(&self) -> Vec<Ordered<'a>> {
        self.of_workers(|worker, modifier| {
            let craft = worker.ty.attribute("expert-production");
            modifier.ty == ModifierType::Multiplicative
                && craft.is_some_and(|craft| craft.text == modifier.id.text)
        })
    }

    /// `crafts` is `None` on the colony's tile, which has no worker.
    fn of_improvements(&self, crafts: Option<&[Stage]>) -> Vec<Ordered<'a>> {
        let only_natural =
            self.vocabulary.specification.setting("onlyNaturalImprovements", "medium");
        let only_natural = only_natural.is_none_or(|it| it.text.eq_ignore_ascii_case("true"));
        let mut stages = Vec::new();
        for owner in &self.vocabulary.improvements {
            let is_natural = owner.ty.is("natural");
            let mut done = FxHashSet::default();
            for (modifier, good) in self.vocabulary.modifiers(owner.ty) {
                let counts = match crafts {
                    Some(_) => true,
                    None if good.ty.is("is-food") => !is_natural,
                    None => is_natural || !only_natural,
                };
                // Of several for one good the engine uses one, by chance. This takes the first.
                if counts && modifier.applies_to(None) && done.insert(&good.member) {
                    let amount = |value| self.scaled(value, owner, good, crafts);
                    let stage = self.stage((&owner.word, owner.ty), (modifier, good), amount);
                    stages.push(stage.when(presence(owner, crafts.is_none())));
                }
            }
        }
        stages
    }

    /// An improvement's value, times its magnitude and the specialist's multipliers.
    fn scaled(
        &self,
        value: Scalar,
        owner: &Switch,
        good: &Named,
        crafts: Option<&[Stage]>,
    ) -> Expr {
        let is_rounded = self.rounded.contains(&good.member);
        let times = |amount: Expr, factor: Expr| match amount {
            Expr::Number(Scalar::ONE) => factor,
            Expr::Number(number) if number.as_whole().is_some_and(|it| it.abs() < 1 << 24) => {
                amount.apply(Operator::Multiply, factor)
            }
            _ if is_rounded => float(amount).apply(Operator::Multiply, factor),
            _ => amount.apply(Operator::Multiply, factor),
        };
        let amount = magnitude(owner, crafts.is_none()).into_iter().fold(value.into(), times);
        let Some(crafts) = crafts else { return amount };
        let factors: Vec<Expr> = crafts.iter().filter_map(|it| factor_for(it, good)).collect();
        // The engine rounds after each multiplier, which their product could miss.
        if is_rounded && (2..=4).contains(&factors.len()) {
            return factors.into_iter().fold(amount, times);
        }
        times(amount, "specialist_factor".into())
    }
}

fn factor_for(craft: &Stage, good: &Named) -> Option<Expr> {
    match &craft.operation {
        Operation::Multiply(factor) if craft.list.contains(&good.member) => {
            Some(craft.condition.clone().choose(float(factor.clone()), 1))
        }
        _ => None,
    }
}

fn possible<'a>(stages: impl Iterator<Item = Ordered<'a>>) -> Vec<Ordered<'a>> {
    stages.filter(|one| one.stage.condition.as_flag() != Some(false)).collect()
}

fn magnitude(improvement: &Switch, is_center: bool) -> Option<Expr> {
    if improvement.word == RIVER {
        return Some(Expr::from("river").field("size"));
    }
    let (size, _) = improvement.ty.number("magnitude");
    match size {
        ..=1 => None,
        // The road that a colony comes with is always of magnitude 1.
        _ if is_center && improvement.word == ROAD => Some(Expr::from("road").choose(size, 1)),
        _ => Some(size.into()),
    }
}

fn presence(improvement: &Switch, is_center: bool) -> Expr {
    let water = Expr::from("terrain").field("water");
    match improvement.word.as_str() {
        RIVER => Expr::all(["river".into(), water.negated()]),
        COAST_FISH => Expr::all([water, Expr::from("water_neighbours").apply(Operator::AtMost, 5)]),
        RIVER_FISH => {
            // The river is on land beside the tile.
            let has_shore = Expr::from("water_neighbours").apply(Operator::AtMost, 7);
            Expr::all([water, "river".into(), has_shore])
        }
        // A colony comes with a road.
        ROAD if is_center => Expr::Flag(true),
        _ => Expr::from(&improvement.input),
    }
}

fn patched_bonus(vocabulary: &Vocabulary, tree: &mut Tree) -> Ordered<'static> {
    let has_stage = vocabulary.goods.iter().map(|good| {
        let owners = vocabulary.resources.iter().filter(|one| plain_bonus(one.ty, good).is_some());
        let owners: Vec<Expr> = owners.map(|one| (&one.member).into()).collect();
        let is_owner = match &owners[..] {
            [] => Expr::Flag(false),
            [only] => Expr::from("resource").equals(only.clone()),
            _ => Expr::from("resource").within(Expr::Set(owners)),
        };
        Expr::all([Expr::from("good").equals(&good.member), is_owner])
    });
    let name = tree.names.value(&["has_own_stage"]);
    let comment = "Whether the resource's figure for the good has a stage of its own below.";
    tree.define_with_comment(Declaration::Let(name.clone(), Expr::any(has_stage)), comment);
    let cell = Expr::from("resource").index("good");
    let is_new = [cell.clone().apply(Operator::NotEqual, 0), Expr::from(&name).negated()];
    let stage = Stage::new(OTHER_BONUS, Operation::Add(cell), None).when(Expr::all(is_new));
    Ordered { order: RESOURCE_BONUS, stage: stage.unlinted() }
}

pub fn write(vocabulary: &Vocabulary, idle: &FxHashSet<Span>, tree: &mut Tree) {
    let all = vocabulary.specification.types.values().flat_map(|ty| vocabulary.modifiers(ty));
    let rounded = all.filter(|(one, _)| !is_whole(one)).map(|(_, good)| &good.member).collect();
    let stages = Stages { vocabulary, idle, rounded };
    let patched = patched_bonus(vocabulary, tree);
    let mut resources = stages.of_resources(|one| in_scope(one, "colonist", &vocabulary.workers));
    let mut unworked = stages.of_resources(|one| Expr::Flag(one.applies_to(None)));
    resources.push(patched.clone());
    unworked.push(patched);
    let multipliers = resources.iter().filter(|one| one.order.ty == ModifierType::Multiplicative);
    let crafts: Vec<Stage> = in_order(stages.of_crafts()).collect();
    for (helper, stages) in [
        ("resource_alone", in_order(resources.clone()).collect()),
        ("center_resource_alone", in_order(unworked.clone()).collect()),
        ("resource_factor", in_order(multipliers.cloned().collect()).collect()),
        ("specialist_factor", crafts.clone()),
    ] {
        tree.rule(helper).fill("modifiers", stages.into_iter().map(Stage::unlinted));
    }
    let mut worked = [resources, stages.of_workers(|_, _| true)].concat();
    for father in &vocabulary.fathers {
        worked.extend(stages.of_player(&father.word, father.ty, &(&father.input).into()));
    }
    for nation in &vocabulary.nations {
        let is_there = Expr::from("nation").equals(&nation.member);
        worked.extend(stages.of_player(nation.member.as_str(), nation.ty, &is_there));
    }
    worked.extend(stages.of_improvements(Some(&crafts)));
    fill_around(tree, Square::Worked.rule(), COLONY_BONUS, worked);
    let mut center = [unworked, stages.of_improvements(None)].concat();
    center.iter_mut().for_each(|one| one.stage.is_linted = false);
    fill_around(tree, Square::Center.rule(), COLONY_BONUS, center);
}

//! Fills `defence` and `attack`, and writes the settlements.

use super::modifiers::{Order, Ordered, fill_around};
use super::tables::{grid, our_row};
use super::vocabulary::{Vocabulary, name_of};
use crate::formats::freecol::import::model::{
    DEFENCE, FORTIFIED, Family, GameType, Modifier, ModifierType, Settlement, Specification,
};
use crate::formats::tree::{Cell, CellValue, Column, Declaration, Expr, Row, Tree, Type};
use crate::number::{Operator, Scalar};
use crate::source::Span;

/// Where the shipped rules have all of these modifiers, and where one with no index goes.
pub const USUAL: Order = Order { index: 50, ty: ModifierType::Percentage, source: "" };
/// A percentage that leaves nothing for fortifying to add.
const STRONG: i64 = 150;
const USUAL_NATION: &str = "model.nationType.default";
/// These are settlements even if a mod takes their defence away.
const USUAL_WALLS: [&str; 3] =
    ["model.building.stockade", "model.building.fort", "model.building.fortress"];

/// One thing's defence modifiers.
#[derive(Clone, Default)]
struct Cover<'a> {
    /// The largest percentage at the usual index, which a table's cell holds.
    main: Option<&'a Modifier>,
    others: Vec<&'a Modifier>,
}

impl<'a> Cover<'a> {
    fn of(modifiers: &'a [Modifier]) -> Self {
        let counts = |one: &&Modifier| one.id.text == DEFENCE && one.applies_to(None);
        let mut others: Vec<&Modifier> = modifiers.iter().filter(counts).collect();
        let is_usual = |one: &Modifier| one.ty == USUAL.ty && [0, USUAL.index].contains(&one.index);
        let usual = others.iter().enumerate().filter(|(_, one)| is_usual(one));
        let usual = usual.filter_map(|(place, one)| Some((place, one.value?)));
        let main = usual.max_by(|(_, a), (_, b)| a.compare(b)).map(|(place, _)| place);
        Cover { main: main.map(|place| others.remove(place)), others }
    }

    fn all(&self) -> impl Iterator<Item = &'a Modifier> {
        self.main.into_iter().chain(self.others.iter().copied())
    }

    fn cell(&self) -> Cell {
        let percent = self.main.and_then(|main| main.value).unwrap_or(Scalar::ZERO);
        Cell { value: CellValue::Percent(percent), origin: self.main.map(|main| main.span) }
    }

    /// Whether a modifier that the cell does not hold makes fortifying useless.
    fn is_otherwise_strong(&self) -> bool {
        let percentages = self.others.iter().filter(|one| one.ty == ModifierType::Percentage);
        percentages.filter_map(|one| one.value).any(|it| it.compare(&Scalar::whole(STRONG)).is_ge())
    }

    fn figures(&self) -> Vec<(i64, ModifierType, Option<Scalar>)> {
        self.all().map(|one| (one.index, one.ty, one.value)).collect()
    }
}

/// The modifier that a `defence` or `walls` cell holds.
pub fn main_cover(ty: &GameType) -> Option<&Modifier> {
    Cover::of(&ty.contents.modifiers).main
}

fn stages<'m>(
    label: &str,
    modifiers: impl IntoIterator<Item = &'m Modifier>,
    condition: &Expr,
) -> Vec<Ordered<'static>> {
    let stage = |modifier: &Modifier| {
        let mut new = Ordered::new(label.to_owned(), modifier, Expr::from).when(condition.clone());
        if new.order.index == 0 {
            new.order.index = USUAL.index;
        }
        new
    };
    modifiers.into_iter().map(stage).collect()
}

/// A member of `Settlement`.
struct Site<'a> {
    word: String,
    origin: Option<Span>,
    /// That of its settlement type.
    ground: Cover<'a>,
    /// That of its building.
    walls: Cover<'a>,
    building: Option<&'a GameType>,
    is_colony: bool,
}

/// A nation type uses the first of its settlements that is a capital, and the first that is not.
fn settlement(nation: &GameType, is_capital: bool) -> Option<&Settlement> {
    nation.contents.settlements.iter().find(|one| one.is_capital == is_capital)
}

/// Every colony has such a building from the start.
fn is_automatic(building: &GameType) -> bool {
    building.contents.required_goods.is_empty() && building.upgrades_from().is_none()
}

fn sites<'a>(specification: &'a Specification) -> Vec<Site<'a>> {
    let nations = specification.all(Family::Nation);
    let usual = specification.get(Family::Nation, USUAL_NATION).or(nations.clone().next());
    let colony = usual.and_then(|nation| settlement(nation, false));
    let ground = colony.map(|colony| Cover::of(&colony.modifiers)).unwrap_or_default();
    let site = |word, origin, walls| Site {
        word,
        origin,
        ground: ground.clone(),
        walls,
        building: None,
        is_colony: true,
    };
    let mut sites = vec![site("colony".to_owned(), colony.map(|it| it.id.span), Cover::default())];
    for building in specification.all(Family::Building).filter(|ty| !is_automatic(ty)) {
        let walls = Cover::of(&building.contents.modifiers);
        if walls.all().next().is_some() || USUAL_WALLS.contains(&building.id.text.as_str()) {
            let site = site(name_of(&building.id.text), Some(building.id.span), walls);
            sites.push(Site { building: Some(building), ..site });
        }
    }
    let mut seen = Vec::from_iter(colony.map(|colony| (&colony.id.text, ground.figures())));
    for nation in nations.chain(specification.all(Family::Natives)) {
        for own in [false, true].into_iter().filter_map(|it| settlement(nation, it)) {
            let (id, ground) = (&own.id.text, Cover::of(&own.modifiers));
            if seen.contains(&(id, ground.figures())) {
                continue;
            }
            let mut word = name_of(&id.trim_start_matches("model.settlement.").replace('.', "_"));
            if seen.iter().any(|(other, _)| *other == id) {
                word = format!("{}_{word}", name_of(&nation.id.text));
            }
            seen.push((id, ground.figures()));
            let (origin, is_colony) = (Some(own.id.span), nation.family == Family::Nation);
            sites.push(Site {
                word,
                origin,
                ground,
                walls: Cover::default(),
                building: None,
                is_colony,
            });
        }
    }
    sites
}

pub fn write(vocabulary: &Vocabulary, tree: &mut Tree) {
    let specification = vocabulary.specification;
    let [settlement, fortified, ambush, stronghold] =
        ["settlement", "fortified", "is_ambush", "stronghold"].map(Expr::from);
    let on_land = Expr::from("terrain").field("water").negated();
    let (mut defence, mut attack, mut strong, mut rows) = (vec![], vec![], vec![], vec![]);
    for terrain in &vocabulary.terrains {
        let (cover, label) =
            (Cover::of(&terrain.ty.contents.modifiers), format!("{}_cover", terrain.member));
        let is_here = Expr::from("terrain").equals(&terrain.member);
        if !terrain.ty.is("is-water") {
            let in_open = Expr::all([is_here.clone(), settlement.clone().negated()]);
            defence.extend(stages(&label, cover.others.iter().copied(), &in_open));
            let is_ambush = Expr::all([is_here.clone(), ambush.clone()]);
            attack.extend(stages(&label, cover.others.iter().copied(), &is_ambush));
        }
        strong.extend(cover.is_otherwise_strong().then_some(is_here));
        rows.push(terrain.row(vec![cover.cell()]));
    }
    let columns = ["defence", "walls"].map(|name| Column::Named(name, Type::Number));
    tree.define(Declaration::Columns(grid("Terrain", &columns[..1], rows)));

    let mut rows = vec![our_row("Settlement", "none", vec![Cover::default().cell(); 2])];
    let mut colonies = Vec::new();
    for Site { word, origin, ground, walls, building, is_colony } in sites(specification) {
        let member = tree.names.member("Settlement", &[&word]);
        building.iter().for_each(|building| tree.bind(&member, &building.object));
        let is_here = settlement.clone().equals(&member);
        let others = ground.others.iter().chain(&walls.others).copied();
        defence.extend(stages(&format!("{member}_cover"), others, &is_here));
        strong.extend(walls.is_otherwise_strong().then_some(is_here));
        colonies.extend(is_colony.then(|| Expr::from(&member)));
        rows.push(Row { member, origin, cells: vec![ground.cell(), walls.cell()] });
    }
    tree.define(Declaration::Table(grid("Settlement", &columns, rows)));

    let in_colony = settlement.clone().within(Expr::Set(colonies));
    for building in specification.all(Family::Building).filter(|ty| is_automatic(ty)) {
        let label = format!("{}_cover", name_of(&building.id.text));
        defence.extend(stages(&label, Cover::of(&building.contents.modifiers).all(), &in_colony));
    }
    let digging = specification.general.modifiers.iter().filter(|one| one.id.text == FORTIFIED);
    let mut digging =
        stages("dug_in", digging, &Expr::all([fortified, stronghold.negated(), on_land]));
    // Among its equals it may as well come last, as it is told.
    digging.iter_mut().for_each(|one| one.order.source = FORTIFIED);
    defence.extend(digging);
    if !strong.is_empty() {
        let cells = [Expr::from("terrain").field("defence"), settlement.field("walls")];
        let enough = Expr::from(STRONG).apply(Operator::Divide, 100);
        let by_cells = cells.map(|cell| cell.apply(Operator::AtLeast, enough.clone()));
        tree.define(Declaration::Let(
            "stronghold".into(),
            Expr::any(by_cells.into_iter().chain(strong)),
        ));
    }
    for (rule, stages) in [("defence", defence), ("attack", attack)] {
        fill_around(tree, rule, USUAL, stages);
    }
}

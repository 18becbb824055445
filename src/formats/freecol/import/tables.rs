//! Writes the types, inputs and legal tiles of a FreeCol specification.

use super::modifiers::plain_bonus;
use super::productions::{Figures, Layout};
use super::vocabulary::{COAST_FISH, Named, RIVER_FISH, Vocabulary, members, usual};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::freecol::files::options::DIFFICULTIES;
use crate::formats::freecol::import::model::GameType;
use crate::formats::tree::{
    Cell, Column, Declaration, Expr, Grid, Ident, Input, Member, Row, Tree, Type,
};
use crate::number::Scalar;

/// The options behind the colony bonus: each one's id, its column, and its value in the shipped rules.
pub const LIMITS: [(&str, &str, i64); 4] = [
    ("goodGovernmentLimit", "good_at", 50),
    ("veryGoodGovernmentLimit", "very_good_at", 100),
    ("badGovernmentLimit", "bad_above", 6),
    ("veryBadGovernmentLimit", "very_bad_above", 10),
];

/// The columns that `Terrain` has besides its goods'.
const TERRAIN_COLUMNS: [&str; 9] =
    ["forest", "water", "habitable", "resources", "move", "defence", "work", "clears_to", "timber"];

pub fn grid(kind: &'static str, columns: &[Column], rows: impl IntoIterator<Item = Row>) -> Grid {
    Grid { kind, name: None, columns: columns.to_vec(), rows: rows.into_iter().collect() }
}

/// A row of one of our own members.
pub fn our_row(kind: &'static str, name: &'static str, cells: Vec<Cell>) -> Row {
    Row { member: Member::ours(kind, name), origin: None, cells }
}

fn with_none(kind: &'static str, named: &[Named]) -> Declaration {
    let members = members(named).into_iter().cloned();
    Declaration::Enum(kind, std::iter::once(Member::ours(kind, "none")).chain(members).collect())
}

pub fn write(vocabulary: &Vocabulary, figures: &Figures, tree: &mut Tree, findings: &mut Findings) {
    goods_and_workers(vocabulary, tree);
    resources(vocabulary, tree);
    difficulties(vocabulary, tree);
    let traits = terrain_traits(vocabulary);
    // A good called `water` can't have a column beside the flag of that name.
    if vocabulary.goods.iter().any(|good| TERRAIN_COLUMNS.contains(&good.member.as_str())) {
        tree.remove("Terrain as ");
        tree.define(Declaration::Table(traits));
        figures.write(vocabulary, Layout::InGrid, tree);
    } else {
        tree.define(Declaration::Columns(traits));
        figures.write(vocabulary, Layout::InTable, tree);
    }
    inputs(vocabulary, tree, findings);
    nevers(vocabulary, tree);
}

fn goods_and_workers(vocabulary: &Vocabulary, tree: &mut Tree) {
    let Vocabulary { goods, workers, .. } = vocabulary;
    let expertise = |worker: &Named| vocabulary.expertise(worker.ty).map(|good| &good.member);
    let specialists = goods.iter().map(|good| {
        // Of several, the engine takes the last for the expert.
        let expert = workers.iter().rfind(|worker| expertise(worker) == Some(&good.member));
        let expert = expert.map_or_else(|| vocabulary.usual_worker(), |one| &one.member);
        good.row(vec![Cell::members([expert])])
    });
    let columns = [Column::Named("specialist", Type::Member("Worker"))];
    tree.define(Declaration::Table(grid("Good", &columns, specialists)));
    let crafts = workers.iter().map(|worker| worker.row(vec![Cell::members(expertise(worker))]));
    let expert = our_row("Worker", "expert", vec![Cell::members([])]);
    let columns = [Column::Named("expertise", Type::Optional("Good"))];
    tree.define(Declaration::Table(grid("Worker", &columns, crafts.chain([expert]))));
}

fn resources(vocabulary: &Vocabulary, tree: &mut Tree) {
    let Vocabulary { goods, resources, .. } = vocabulary;
    tree.define(with_none("Resource", resources));
    let cell = |resource: &Named, good: &Named| match plain_bonus(resource.ty, good) {
        Some(modifier) => Cell::number(modifier.value.unwrap_or(Scalar::ZERO)).at(modifier.span),
        None => Cell::number(Scalar::ZERO),
    };
    let none = our_row("Resource", "none", vec![Cell::number(Scalar::ZERO); goods.len()]);
    let rows = resources.iter().map(|one| one.row(goods.iter().map(|it| cell(one, it)).collect()));
    let columns: Vec<Column> = members(goods).into_iter().cloned().map(Column::Of).collect();
    tree.define(Declaration::Columns(grid("Resource", &columns, [none].into_iter().chain(rows))));
}

fn difficulties(vocabulary: &Vocabulary, tree: &mut Tree) {
    let rows = DIFFICULTIES.map(|(id, name)| {
        let limit = |(option, _, usual): (&str, &str, i64)| {
            let written = vocabulary.specification.setting(option, id);
            match written.and_then(|value| Some((value.text.parse().ok()?, value.span))) {
                None => Cell::number(Scalar::whole(usual)),
                figure => Cell::written(figure),
            }
        };
        our_row("Difficulty", name, LIMITS.map(limit).to_vec())
    });
    let columns = LIMITS.map(|(_, column, _)| Column::Named(column, Type::Number));
    tree.define(Declaration::Table(grid("Difficulty", &columns, rows)));
}

fn terrain_traits(vocabulary: &Vocabulary) -> Grid {
    let rows = vocabulary.terrains.iter().map(|terrain| {
        let listed = vocabulary.resources.iter().filter(|resource| terrain.lists(resource));
        let is = |column| terrain.ty.is(terrain.ty.key_of(column));
        let flags = [is("forest"), is("water"), terrain.ty.can_settle()];
        let resources = Cell::members(listed.map(|resource| &resource.member));
        terrain.row(flags.map(Cell::flag).into_iter().chain([resources]).collect())
    });
    let mut columns =
        ["forest", "water", "habitable"].map(|name| Column::Named(name, Type::Flag)).to_vec();
    columns.push(Column::Named("resources", Type::Set("Resource")));
    grid("Terrain", &columns, rows)
}

fn inputs(vocabulary: &Vocabulary, tree: &mut Tree, findings: &mut Findings) {
    let plains = usual(&vocabulary.terrains, "plains");
    tree.define(Declaration::Input(Input::member("terrain", plains)));
    tree.define(Declaration::Input(Input::member("worker", vocabulary.usual_worker())));
    let mut note = |ty: &GameType, input: &Ident| {
        let changes_yields = vocabulary.modifiers(ty).next().is_some();
        let why = if changes_yields { "changes yields" } else { "is needed for other work" };
        let message = format!("`{}` {why}, so it is set with the input `{input}`", ty.id);
        findings.push(
            Finding::new(Code::ExtraInput, ty.id.span, message).help("set it like any other"),
        );
    };
    let switches = vocabulary.improvements.iter().chain(&vocabulary.fathers);
    for switch in switches.filter(|switch| !switch.is_usual) {
        note(switch.ty, &switch.input);
        let input = Input::new(switch.input.clone(), Type::Flag);
        tree.define(Declaration::Input(Input { origin: Some(switch.ty.id.span), ..input }));
    }
    if let Some(first) = vocabulary.nations.first() {
        note(first.ty, &"nation".into());
        tree.define(with_none("Nation", &vocabulary.nations));
    } else {
        tree.remove("nation");
        tree.remove("Nation");
    }
}

fn nevers(vocabulary: &Vocabulary, tree: &mut Tree) {
    let Vocabulary { improvements, terrains, .. } = vocabulary;
    // The fish bonuses have no inputs of their own.
    for improvement in
        improvements.iter().filter(|it| ![COAST_FISH, RIVER_FISH].contains(&&*it.word))
    {
        let barred = terrains.iter().filter(|terrain| !improvement.can_be_on(terrain));
        let barred: Vec<&Member> = barred.map(|terrain| &terrain.member).collect();
        let barred = Expr::from("terrain").one_of(&barred, &members(terrains));
        tree.never(
            Expr::all([Expr::from(&improvement.input), barred]),
            format!("the scopes of {} rule this terrain out", improvement.ty.id),
            Some(improvement.ty.id.span),
        );
    }
}

//! Writes the types, inputs and legal tiles of a FreeCol specification.

use super::specification::{GameType, Production};
use super::vocabulary::{
    COAST_FISH, DIFFICULTIES, Named, RIVER, RIVER_FISH, Vocabulary, members, usual,
};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::tree::{
    Cell, Column, Declaration, Expr, Grid, Ident, Input, Member, Row, Tree, Type,
};
use crate::number::Scalar;
use crate::source::Span;

/// The options behind the colony bonus: each one's id, its column, and its value in the shipped rules.
const LIMITS: [(&str, &str, i64); 4] = [
    ("goodGovernmentLimit", "good_at", 50),
    ("veryGoodGovernmentLimit", "very_good_at", 100),
    ("badGovernmentLimit", "bad_above", 6),
    ("veryBadGovernmentLimit", "very_bad_above", 10),
];

fn table(
    kind: &'static str,
    columns: Vec<Column>,
    rows: impl IntoIterator<Item = Row>,
) -> Declaration {
    Declaration::Table(Grid { kind, name: None, columns, rows: rows.into_iter().collect() })
}

fn with_none(kind: &'static str, named: &[Named]) -> Declaration {
    let members = members(named).into_iter().cloned();
    Declaration::Enum(kind, std::iter::once(Member::ours(kind, "none")).chain(members).collect())
}

pub fn write(vocabulary: &Vocabulary, tree: &mut Tree, findings: &mut Findings) {
    let Vocabulary { goods, terrains, workers, .. } = vocabulary;
    let expertise = |worker: &Named| vocabulary.expertise(worker.ty).map(|good| &good.member);
    let specialists = goods.iter().map(|good| {
        let expert = workers.iter().find(|worker| expertise(worker) == Some(&good.member));
        row(
            good,
            vec![Cell::members([expert.map_or(vocabulary.usual_worker(), |one| &one.member)])],
        )
    });
    tree.define(table(
        "Good",
        vec![Column::Named("specialist", Type::Member("Worker"))],
        specialists,
    ));
    let expert = Row {
        member: Member::ours("Worker", "expert"),
        origin: None,
        cells: vec![Cell::members([])],
    };
    let crafts = workers.iter().map(|worker| row(worker, vec![Cell::members(expertise(worker))]));
    let columns = vec![Column::Named("expertise", Type::Optional("Good"))];
    tree.define(table("Worker", columns, crafts.chain([expert])));
    tree.define(with_none("Resource", &vocabulary.resources));
    let limits = DIFFICULTIES.map(|(id, name)| {
        let limit = |(option, _, usual): (&str, &str, i64)| {
            let written = vocabulary.specification.setting(option, id);
            match written.and_then(|value| Some((value.text.parse::<i32>().ok()?, value.span))) {
                Some((limit, origin)) => Cell::written(Some((limit.into(), origin))),
                None => Cell::number(Scalar::whole(usual)),
            }
        };
        Row {
            member: Member::ours("Difficulty", name),
            origin: None,
            cells: LIMITS.map(limit).to_vec(),
        }
    });
    let columns = LIMITS.map(|(_, column, _)| Column::Named(column, Type::Number));
    tree.define(table("Difficulty", columns.to_vec(), limits));
    let traits = terrains.iter().map(|terrain| {
        let listed = vocabulary.resources.iter().filter(|resource| {
            terrain.ty.resources.iter().any(|id| id.text == resource.ty.id.text)
        });
        let flags =
            [terrain.ty.is("is-forest"), terrain.ty.is("is-water"), terrain.ty.can_settle()];
        let resources = Cell::members(listed.map(|resource| &resource.member));
        row(terrain, flags.map(Cell::flag).into_iter().chain([resources]).collect())
    });
    let mut columns =
        ["forest", "water", "habitable"].map(|name| Column::Named(name, Type::Flag)).to_vec();
    columns.push(Column::Named("resources", Type::Set("Resource")));
    tree.define(table("Terrain", columns, traits));
    productions(vocabulary, false, tree);
    productions(vocabulary, true, tree);
    inputs(vocabulary, tree, findings);
    nevers(vocabulary, tree);
}

fn row(named: &Named, cells: Vec<Cell>) -> Row {
    Row { member: named.member.clone(), origin: Some(named.ty.id.span), cells }
}

/// A tile's base for each good that it lists.
type Bases = Vec<Option<(i64, Span)>>;

fn bases(
    vocabulary: &Vocabulary,
    tile: &GameType,
    is_unattended: bool,
    level: Option<&str>,
) -> Bases {
    let candidates = tile.candidates(is_unattended, level);
    let largest =
        |production: &&&Production| production.outputs.iter().map(|(_, amount)| *amount).max();
    // The colony tile uses one production alone: that with the largest output, the first on a tie.
    let used = candidates.iter().rev().max_by_key(largest).filter(|_| is_unattended);
    let base = |good: &Named| {
        let is_good = |(id, _): &&(crate::source::Name, i64)| id.text == good.ty.id.text;
        let (id, amount) = candidates
            .iter()
            .flat_map(|production| &production.outputs)
            .filter(is_good)
            .max_by_key(|(_, amount)| *amount)?;
        let appears =
            used.is_none_or(|production| production.outputs.iter().any(|output| is_good(&output)));
        appears.then_some((if good.ty.is("is-farmed") { (*amount).max(0) } else { 0 }, id.span))
    };
    vocabulary.goods.iter().map(base).collect()
}

/// Writes a grid for each set of difficulties that share their figures, and the lets that read them.
fn productions(vocabulary: &Vocabulary, is_unattended: bool, tree: &mut Tree) {
    let all = DIFFICULTIES.map(|(_, name)| Member::ours("Difficulty", name));
    let mut grids: Vec<(Vec<&Member>, Vec<Bases>)> = Vec::new();
    for ((id, _), name) in DIFFICULTIES.into_iter().zip(&all) {
        let level =
            vocabulary.specification.setting("tileProduction", id).map(|level| level.text.as_str());
        let figures = vocabulary
            .terrains
            .iter()
            .map(|terrain| bases(vocabulary, terrain.ty, is_unattended, level))
            .collect();
        match grids.iter_mut().find(|(_, other)| *other == figures) {
            Some((difficulties, _)) => difficulties.push(name),
            None => grids.push((vec![name], figures)),
        }
    }
    grids.sort_by_key(|(difficulties, _)| difficulties.len());
    let (stem, lets) = if is_unattended {
        ("center", ["center_soil", "center_listed"])
    } else {
        ("worked", ["soil", "listed"])
    };
    let mut columns: Vec<Column> =
        members(&vocabulary.goods).into_iter().cloned().map(Column::Of).collect();
    columns.push(Column::Named("listed", Type::Set("Good")));
    let mut choices = Vec::new();
    for (index, (difficulties, figures)) in grids.iter().enumerate() {
        let is_last = index + 1 == grids.len();
        let name = if is_last { stem.to_owned() } else { format!("{stem}_{}", difficulties[0]) };
        let rows = vocabulary.terrains.iter().zip(figures).map(|(terrain, bases)| {
            let listed = vocabulary.goods.iter().zip(bases).filter(|(_, base)| base.is_some());
            let listed = Cell::members(listed.map(|(good, _)| &good.member));
            row(terrain, bases.iter().map(|base| Cell::written(*base)).chain([listed]).collect())
        });
        let test = if is_last {
            Expr::Flag(true)
        } else {
            Expr::from("difficulty").one_of(difficulties, &all.each_ref())
        };
        choices.push((test, Expr::from("terrain").field(&name)));
        let (name, columns) = (Some(name), columns.clone());
        tree.define(Declaration::Columns(Grid {
            kind: "Terrain",
            name,
            columns,
            rows: rows.collect(),
        }));
    }
    let by_difficulty = |read: fn(Expr) -> Expr| {
        let choose = |rest, (test, grid): (Expr, Expr)| test.choose(read(grid), rest);
        choices.iter().cloned().rev().fold(Expr::Flag(false), choose)
    };
    tree.define(Declaration::Let(lets[0].into(), by_difficulty(|grid| grid.index("good"))));
    let listed = by_difficulty(|grid| Expr::from("good").within(grid.field("listed")));
    tree.define(Declaration::Let(lets[1].into(), listed));
}

fn inputs(vocabulary: &Vocabulary, tree: &mut Tree, findings: &mut Findings) {
    tree.define(Declaration::Input(Input::member(
        "terrain",
        usual(&vocabulary.terrains, "plains"),
    )));
    tree.define(Declaration::Input(Input::member("worker", vocabulary.usual_worker())));
    let mut note = |ty: &GameType, input: &Ident| {
        let message = format!("`{}` changes yields, so it is set with the input `{input}`", ty.id);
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
    for improvement in &vocabulary.improvements {
        // The map generator places the fish bonuses on any water, whatever their scopes say.
        if [COAST_FISH, RIVER_FISH].contains(&improvement.word.as_str()) {
            continue;
        }
        let refuses = |terrain: &&Named| {
            let is_mouth = improvement.word == RIVER && terrain.ty.is("is-water");
            !is_mouth && !improvement.ty.scopes.iter().all(|scope| scope.accepts(Some(terrain.ty)))
        };
        let barred: Vec<&Member> =
            vocabulary.terrains.iter().filter(refuses).map(|terrain| &terrain.member).collect();
        let barred = Expr::from("terrain").one_of(&barred, &members(&vocabulary.terrains));
        tree.never(
            Expr::all([Expr::from(&improvement.input), barred]),
            format!("the scopes of {} rule this terrain out", improvement.ty.id),
            Some(improvement.ty.id.span),
        );
    }
}

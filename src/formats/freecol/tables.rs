//! Writes the types, inputs and legal tiles of a FreeCol specification.

use super::specification::{GameType, Production};
use super::vocabulary::{
    COAST_FISH, DIFFICULTIES, Member, RIVER, RIVER_FISH, ROAD, Vocabulary, input_name, names,
};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::writer::{Piece, Writer, one_of};
use crate::source::Span;
use crate::syntax::spelled;

/// The options behind the colony bonus: each one's id, its column, and its value in the shipped rules.
const LIMITS: [(&str, &str, &str); 4] = [
    ("goodGovernmentLimit", "good_at", "50"),
    ("veryGoodGovernmentLimit", "very_good_at", "100"),
    ("badGovernmentLimit", "bad_above", "6"),
    ("veryBadGovernmentLimit", "very_bad_above", "10"),
];

const USUAL_INPUTS: &str = "\
input resource: Resource = none
input river: River = none
input road: flag
input plowed: flag
input good: Good
input water_neighbours: 0..8 = 5
input docks: flag = yes
input hudson: flag
input population: 1..32 = 1
input rebels: 0..100 = 0
input difficulty: Difficulty = conquistador";

pub fn write(vocabulary: &Vocabulary, writer: &mut Writer, findings: &mut Findings) {
    let Vocabulary { goods, terrains, workers, .. } = vocabulary;
    writer.line(
        "# The tile yields of a FreeCol rule set. Its units, combat and the rest are not here.\n",
    );
    let expert_in = |good: &Member| {
        workers.iter().find(|worker| {
            vocabulary.expertise(worker.ty).is_some_and(|other| other.name == good.name)
        })
    };
    let experts = goods.iter().map(|good| {
        row(
            good,
            vec![Piece::plain(spelled(
                expert_in(good).map_or(vocabulary.usual_worker(), |worker| &worker.name),
            ))],
        )
    });
    writer.grid("table Good", "specialist:Worker", experts);
    writer.line("# `expert` stands for the specialist in the good being made.");
    let expertise = workers.iter().map(|worker| {
        row(
            worker,
            vec![Piece::set(vocabulary.expertise(worker.ty).map(|good| good.name.as_str()))],
        )
    });
    writer.grid(
        "table Worker",
        "expertise:Good?",
        expertise.chain([("expert", None, vec![Piece::plain("-")])]),
    );
    writer.members("Resource", &[vec!["none"], names(&vocabulary.resources)].concat());
    writer.grid(
        "table River",
        "size",
        [("none", "-"), ("minor", "1"), ("major", "2")]
            .map(|(name, size)| (name, None, vec![Piece::plain(size)])),
    );
    let limits = DIFFICULTIES.map(|(id, name)| {
        let limit = |(option, _, usual): (&str, &str, &str)| match vocabulary
            .specification
            .setting(option, id)
            .filter(|value| value.text.parse::<i32>().is_ok())
        {
            Some(value) => Piece::at(&value.text, value.span),
            None => Piece::plain(usual),
        };
        (name, None, LIMITS.map(limit).to_vec())
    });
    writer.grid("table Difficulty", &LIMITS.map(|(_, column, _)| column).join(" "), limits);
    let traits = terrains.iter().map(|terrain| {
        let listed = vocabulary.resources.iter().filter(|resource| {
            terrain.ty.resources.iter().any(|id| id.text == resource.ty.id.text)
        });
        let flags =
            [terrain.ty.is("is-forest"), terrain.ty.is("is-water"), terrain.ty.can_settle()]
                .map(Piece::flag);
        row(
            terrain,
            flags
                .into_iter()
                .chain([Piece::set(listed.map(|resource| resource.name.as_str()))])
                .collect(),
        )
    });
    writer.grid("table Terrain", "forest water habitable resources:set of Resource", traits);
    let lets = [productions(vocabulary, false, writer), productions(vocabulary, true, writer)];
    inputs(vocabulary, writer, findings);
    nevers(vocabulary, writer);
    lets.iter().for_each(|text| writer.line(text));
}

fn row<'a>(member: &'a Member, cells: Vec<Piece>) -> (&'a str, Option<Span>, Vec<Piece>) {
    (&member.name, Some(member.ty.id.span), cells)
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
    let base = |good: &Member| {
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

/// Writes a grid for each set of difficulties that share their figures, and gives the lets that read them.
fn productions(vocabulary: &Vocabulary, is_unattended: bool, writer: &mut Writer) -> String {
    let mut grids: Vec<(Vec<&str>, Vec<Bases>)> = Vec::new();
    for (id, name) in DIFFICULTIES {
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
    let (stem, prefix) = if is_unattended { ("center", "center_") } else { ("worked", "") };
    let header = format!(
        "{} listed:set of Good",
        names(&vocabulary.goods).into_iter().map(spelled).collect::<Vec<_>>().join(" ")
    );
    let (mut soil, mut listed) = (String::new(), String::new());
    for (index, (difficulties, figures)) in grids.iter().enumerate() {
        let is_last = index + 1 == grids.len();
        let grid = if is_last { stem.to_owned() } else { format!("{stem}_{}", difficulties[0]) };
        let rows = vocabulary.terrains.iter().zip(figures).map(|(terrain, bases)| {
            let goods = vocabulary
                .goods
                .iter()
                .zip(bases)
                .filter(|(_, base)| base.is_some())
                .map(|(good, _)| good.name.as_str());
            row(
                terrain,
                bases.iter().map(|base| Piece::cell(*base)).chain([Piece::set(goods)]).collect(),
            )
        });
        writer.grid(&format!("columns Terrain as {grid}"), &header, rows);
        let test = one_of("difficulty", difficulties, &DIFFICULTIES.map(|(_, name)| name))
            .filter(|_| !is_last);
        let (head, tail) =
            test.map_or((String::new(), ""), |test| (format!("if {test} then "), "\nelse "));
        soil += &format!("{head}terrain.{grid}[good]{tail}");
        listed += &format!("{head}good in terrain.{grid}.listed{tail}");
    }
    format!("let {prefix}soil = {soil}\nlet {prefix}listed = {listed}")
}

fn inputs(vocabulary: &Vocabulary, writer: &mut Writer, findings: &mut Findings) {
    let terrains = names(&vocabulary.terrains);
    if !vocabulary.nations.is_empty() {
        writer.members("Nation", &[vec!["none"], names(&vocabulary.nations)].concat());
    }
    writer.line(&format!(
        "input terrain: Terrain = {}",
        spelled(if terrains.contains(&"plains") { "plains" } else { terrains[0] })
    ));
    writer.line(USUAL_INPUTS);
    writer.line(&format!("input worker: Worker = {}", spelled(vocabulary.usual_worker())));
    let mut new_input = |declaration: String, member: &Member, name: &str| {
        writer.pieces(&[Piece::plain(declaration)], Some(member.ty.id.span));
        findings.push(
            Finding::new(
                Code::ExtraInput,
                member.ty.id.span,
                format!("`{}` changes yields, so it is set with the input `{name}`", member.ty.id),
            )
            .help("set it like any other"),
        );
    };
    let usual = [RIVER, ROAD, "plowed", "hudson", COAST_FISH, RIVER_FISH];
    for member in vocabulary
        .improvements
        .iter()
        .chain(&vocabulary.fathers)
        .filter(|member| !usual.contains(&member.name.as_str()))
    {
        new_input(format!("input {}: flag", input_name(member)), member, &input_name(member));
    }
    if let Some(first) = vocabulary.nations.first() {
        new_input("input nation: Nation = none, secondary".to_owned(), first, "nation");
    }
    writer.line("");
}

fn nevers(vocabulary: &Vocabulary, writer: &mut Writer) {
    writer.never(
        "resource and resource not in terrain.resources",
        "a terrain has only the resources that it lists",
        None,
    );
    let all = names(&vocabulary.terrains);
    // The map generator places the fish bonuses on any water, whatever their scopes say.
    for improvement in vocabulary
        .improvements
        .iter()
        .filter(|member| ![COAST_FISH, RIVER_FISH].contains(&member.name.as_str()))
    {
        let is_mouth = |terrain: &Member| improvement.name == RIVER && terrain.ty.is("is-water");
        let refuses = |terrain: &&Member| {
            !is_mouth(terrain)
                && !improvement.ty.scopes.iter().all(|scope| scope.accepts(Some(terrain.ty)))
        };
        let barred: Vec<&str> = vocabulary
            .terrains
            .iter()
            .filter(refuses)
            .map(|terrain| terrain.name.as_str())
            .collect();
        if !barred.is_empty() {
            let condition = format!(
                "{} and {}",
                input_name(improvement),
                one_of("terrain", &barred, &all).unwrap_or("yes".to_owned())
            );
            writer.never(
                &condition,
                &format!("the scopes of {} rule this terrain out", improvement.ty.id),
                Some(improvement.ty.id.span),
            );
        }
    }
    writer.line("");
}

//! Makes the tile rules of a database. Where a declaration of the engine's names one of the game's
//! own rows, it is written again from the tables.

mod bonuses;
mod empire;
pub mod ground;
mod improvements;
pub mod jobs;
mod members;
mod movement;
mod resources;
mod stages;
mod terrain;
mod timber;
mod work;

use self::members::{Entry, Members};
use super::effects::{AMOUNT, GOOD, Part};
use super::rows::{Database, Row, member_name};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::tree::{
    self, Cell, CellValue, Column, Engine, Expr, Grid, Member, Tree, engine,
};
use crate::model::Bindings;
use crate::number::{Operator, Scalar};
use crate::objects::{Figure, Objects};
use crate::source::Span;

pub use self::members::{FALLOUT, HILL, LAKE, MOUNTAINS, SEA};
pub use self::movement::GEARS;
pub use self::resources::{HARVESTS, PAIRS};
pub use self::stages::SOURCE_AMOUNT;

const ENGINE: Engine = Engine {
    // These would point at the engine's text, which a mod of the game's files can't change.
    manifest: concat!(
        engine!("civ5", "ruleset.toml"),
        "\n[lints]\nunused = \"allow\"\nnot_generated = \"allow\"\nrules_out = \"allow\"\n"
    ),
    ..engine!(
        "civ5": "terrain" "resources" "improvements" "empire" "production" "movement" "combat" "work" "ordinary",
        "The tile rules of a Civilization V database."
    )
};

/// The tables without a row of which the game can't start.
const NEEDED: [&str; 4] = ["Yields", "Terrains", "Eras", "GameSpeeds"];

struct Importer<'a> {
    database: Database<'a>,
    tree: Tree,
    members: Members<'a>,
}

pub fn tree(
    objects: &Objects,
    wanted: &[[String; 2]],
    whole: Span,
    findings: &mut Findings,
) -> Tree {
    let database = Database { objects };
    let lacking = NEEDED
        .into_iter()
        .find(|table| database.key(table).is_none() || database.rows(table).next().is_none());
    if let Some(table) = lacking {
        let removal = objects.removed.values().map(|it| it.span).max();
        let finding = Finding::new(
            Code::GameValue,
            removal.unwrap_or(whole),
            format!("`{table}` has no rows"),
        );
        findings.push(finding.note("the game can't start without them"));
        return Tree::empty();
    }
    let mut tree = Tree::new(&ENGINE);
    let members = Members::new(database, &mut tree);
    let mut importer = Importer { database, tree, members };
    importer.goods();
    importer.improvements();
    importer.resources();
    importer.effects();
    importer.bonuses();
    importer.movement();
    importer.combat();
    importer.work();
    for (part, row) in rows_on_demand(database) {
        if wanted.iter().any(|[kind, name]| kind == part.kind() && *name == member_name(row.name()))
        {
            importer.members.take(part.table(), row.name(), &mut importer.tree);
        }
    }
    importer.empire();
    importer.tree
}

/// The rows that are members only once something needs them.
fn rows_on_demand(database: Database<'_>) -> impl Iterator<Item = (Part, Row<'_>)> {
    let parts =
        [Part::Tech, Part::Policy, Part::Building, Part::Belief, Part::Resolution, Part::Trait];
    parts.into_iter().flat_map(move |part| database.rows(part.table()).map(move |row| (part, row)))
}

pub fn unlisted_members(bindings: &Bindings) -> Vec<[String; 2]> {
    let Some(objects) = &bindings.objects else { return Vec::new() };
    let unlisted = rows_on_demand(Database { objects }).filter(|(part, row)| {
        bindings.member_for(part.kind(), |it| it.title() == row.name()).is_none()
    });
    unlisted.map(|(part, row)| [part.kind().to_owned(), member_name(row.name())]).collect()
}

/// A sum, which is 0 if it has no parts.
fn total(parts: impl IntoIterator<Item = Expr>) -> Expr {
    parts.into_iter().reduce(|sum, part| sum.apply(Operator::Add, part)).unwrap_or(0.into())
}

fn hundredths(number: i64) -> Scalar {
    Scalar::whole(number).divided_by(Scalar::whole(100))
}

fn percent((number, origin): (i64, Option<Span>)) -> Cell {
    Cell { value: CellValue::Percent(Scalar::whole(number)), origin }
}

fn empty() -> Cell {
    Cell::written(None)
}

fn figure(row: Row, column: &str) -> Figure {
    Some((row.number(column), row.place(column)))
}

fn flag(row: Row, column: &str) -> Cell {
    Cell::flag(row.is(column)).at(row.place(column))
}

fn set_of(members: &[Member]) -> Expr {
    Expr::Set(members.iter().map(Expr::from).collect())
}

/// `cells` gives a row's, or `None` for one whose cells are all empty.
fn grid<'a>(
    entries: &[Entry<'a>],
    columns: Vec<Column>,
    mut cells: impl FnMut(&Entry<'a>) -> Option<Vec<Cell>>,
) -> Grid {
    let row = |entry: &Entry<'a>| tree::Row {
        member: entry.member.clone(),
        origin: entry.row.map(|row| row.object.span),
        cells: cells(entry).unwrap_or_else(|| vec![empty(); columns.len()]),
    };
    Grid {
        kind: entries[0].member.kind,
        name: None,
        rows: entries.iter().map(row).collect(),
        columns,
    }
}

impl<'a> Importer<'a> {
    /// A column for each good, and then some more.
    fn columns_of_goods(&self, more: &[Column]) -> Vec<Column> {
        let goods = self.members.of(Part::Good).into_iter().map(|good| Column::Of(good.member));
        goods.chain(more.iter().cloned()).collect()
    }

    /// For each good, the last of some rows that has it.
    fn yields(&self, rows: impl Iterator<Item = Row<'a>>) -> Vec<Figure> {
        let rows: Vec<Row> = rows.collect();
        let of = |good: Entry| {
            figure(*rows.iter().rfind(|row| row.text(GOOD) == Some(good.name()))?, AMOUNT)
        };
        self.members.of(Part::Good).into_iter().map(of).collect()
    }

    /// The member for the row that a cell names.
    fn named_in(&mut self, row: Row<'a>, column: &str, part: Part) -> Option<Member> {
        self.members.take(part.table(), row.text(column)?, &mut self.tree)
    }

    fn cell_naming(&mut self, row: Row<'a>, column: &str, part: Part) -> Cell {
        Cell::members(&self.named_in(row, column, part)).at(row.place(column))
    }

    /// Whether the hex, its city or its owner has the row with this name. `None` if there is no such row.
    fn has(&mut self, part: Part, name: &str) -> Option<Expr> {
        let member = self.members.take(part.table(), name, &mut self.tree)?;
        Some(match part {
            Part::Terrain if name == SEA => {
                Expr::from(part.input()).within(set_of(&[member, Member::ours(part.kind(), LAKE)]))
            }
            _ => has(part, &member),
        })
    }

    /// Each civilization whose leader has a trait.
    fn civilizations_with(&mut self, name: &str) -> Vec<Member> {
        let has_it =
            |civilization: &Row| self.database.traits_of(civilization.name()).contains(&name);
        let all: Vec<Row> = self.database.rows(Part::Trait.table()).filter(has_it).collect();
        all.iter()
            .filter_map(|it| self.members.take(Part::Trait.table(), it.name(), &mut self.tree))
            .collect()
    }

    /// Each row of a part's table that has a figure in a column, with the condition that it is had.
    fn holders(&mut self, part: Part, column: &str) -> Vec<(Member, Expr, Row<'a>)> {
        let mut all = Vec::new();
        let table = if part == Part::Trait { "Traits" } else { part.table() };
        for row in self.database.rows(table).filter(|row| row.is(column)) {
            let members = match part {
                Part::Trait => self.civilizations_with(row.name()),
                _ => Vec::from_iter(self.members.take(table, row.name(), &mut self.tree)),
            };
            all.extend(members.into_iter().map(|member| (member.clone(), has(part, &member), row)));
        }
        all
    }
}

fn has(part: Part, member: &Member) -> Expr {
    if part.is_set() {
        Expr::from(member).within(part.input())
    } else {
        Expr::from(part.input()).equals(member)
    }
}

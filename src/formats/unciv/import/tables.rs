//! The tables of terrains, features, resources, improvements and the rest.

use super::Writer;
use super::layers::NULLIFIES;
use super::members::{Named, ROAD_MEMBERS};
use crate::formats::tree::{Cell, Column, Declaration, Grid, Input, Member, Row, Type};
use crate::formats::unciv::files::SCHEMA;
use crate::formats::unciv::files::stats::{Amount, GOLD, STATS, Stat};
use crate::formats::unciv::import::model::{Object, TerrainType};
use crate::formats::unciv::import::tiles::{GREAT, Layers, Part, RIVER};
use crate::number::Scalar;

const TERRAINS: Column = Column::Named("terrains", Type::Set("Terrain"));
const FEATURES: Column = Column::Named("features", Type::Set("Feature"));
const TAGS: Column = Column::Named("tags", Type::Set("Tag"));

fn flags<const N: usize>(names: [&'static str; N]) -> [Column; N] {
    names.map(|name| Column::Named(name, Type::Flag))
}

/// A table that starts with a column for each good.
fn grid(kind: &'static str, more: impl IntoIterator<Item = Column>) -> Grid {
    let goods = STATS.map(|stat| Column::Of(stat.good()));
    Grid { kind, name: None, columns: goods.into_iter().chain(more).collect(), rows: Vec::new() }
}

fn empty_row(member: Member, grid: &Grid) -> Row {
    let empty = |column: &Column| match column {
        Column::Named(_, Type::Flag) => Cell::flag(false),
        Column::Named(_, Type::Number) | Column::Of(_) => Cell::number(Scalar::ZERO),
        Column::Named(..) => Cell::members([]),
    };
    Row { member, origin: None, cells: grid.columns.iter().map(empty).collect() }
}

fn with_none(mut grid: Grid) -> Grid {
    grid.rows.push(empty_row(Member::ours(grid.kind, "none"), &grid));
    grid
}

fn row<T>(
    member: &Member,
    object: &Object<T>,
    stats: &[Amount],
    more: impl IntoIterator<Item = Cell>,
) -> Row {
    let figure = |stat: Stat| match stats.iter().find(|amount| amount.stat == stat) {
        Some(amount) => Cell::number(amount.number).at(amount.span),
        None => Cell::number(Scalar::ZERO),
    };
    let cells = STATS.map(figure).into_iter().chain(more).collect();
    Row { member: member.clone(), origin: Some(object.name.span), cells }
}

pub(super) fn cells_of<T>(member: &Member, object: &Object<T>, cells: impl Into<Vec<Cell>>) -> Row {
    Row { member: member.clone(), origin: Some(object.name.span), cells: cells.into() }
}

/// A cell that stands for one of an object's fields, which is named by its column or by its key.
pub(super) fn field<T>(object: &Object<T>, name: &str, cell: Cell) -> Cell {
    let key = SCHEMA.kind(object.fields.kind).stored_as(name).map_or(name, |it| &it.key);
    Cell { origin: object.fields.field(key).map(|field| field.value.span), ..cell }
}

/// A type can't be empty.
pub(super) fn or_none(kind: &'static str, members: &Named) -> Vec<Member> {
    if members.is_empty() {
        vec![Member::ours(kind, "none")]
    } else {
        members.values().cloned().collect()
    }
}

impl Writer<'_> {
    pub(super) fn write_tables(&mut self) {
        self.tag(GREAT);
        let members = &self.members;
        let nations = std::iter::once(Member::ours("Nation", "none"))
            .chain(members.nations.values().cloned());
        let is_usual = |member: &&Member| member.as_str() == "plains";
        let land = self
            .map
            .terrains
            .iter()
            .position(|it| it.kind == TerrainType::Land && !it.is_impassable);
        let terrain =
            members.terrains.iter().find(is_usual).unwrap_or(&members.terrains[land.unwrap_or(0)]);
        let era =
            Input { is_secondary: true, ..Input::member("era", &or_none("Era", &members.eras)[0]) };
        let (resources, improved) = self.resources();
        let declarations = [
            Declaration::Enum("Tag", self.tags.values().cloned().collect()),
            Declaration::Table(self.terrains()),
            Declaration::Table(self.features()),
            Declaration::Table(self.river()),
            Declaration::Table(resources),
            Declaration::Columns(improved),
            Declaration::Table(self.improvements()),
            Declaration::Table(self.roads()),
            Declaration::Table(self.eras()),
            Declaration::Enum("Nation", nations.collect()),
            Declaration::Enum("Tech", or_none("Tech", &members.techs)),
            Declaration::Enum("Policy", or_none("Policy", &members.policies)),
            Declaration::Enum("Building", or_none("Building", &members.buildings)),
            Declaration::Enum("Belief", or_none("Belief", &members.beliefs)),
            Declaration::Input(Input::member("terrain", terrain)),
            Declaration::Input(Input {
                is_secondary: true,
                ..Input::member("from_terrain", terrain)
            }),
            Declaration::Input(era),
        ];
        declarations.into_iter().for_each(|declaration| self.tree.define(declaration));
    }

    /// More columns for a table. `none` gets a blank row if the table lists it.
    pub(super) fn more_columns(
        &mut self,
        kind: &'static str,
        columns: &[(&'static str, Type)],
        rows: Vec<Row>,
    ) {
        let columns = columns.iter().map(|(name, ty)| Column::Named(name, *ty)).collect();
        let mut grid = Grid { kind, name: None, columns, rows: Vec::new() };
        if rows.is_empty() || kind == "Improvement" {
            grid = with_none(grid);
        }
        grid.rows.extend(rows);
        self.tree.define(Declaration::Columns(grid));
    }

    fn tags_of<T>(&self, object: &Object<T>) -> Cell {
        let tags =
            self.tags.iter().filter(|(tag, _)| object.always_has(tag)).map(|(_, member)| member);
        field(object, "uniques", Cell::members(tags))
    }

    fn layer_cells<T>(&self, object: &Object<T>, layers: &Layers) -> [Cell; 2] {
        [(Part::Terrain, &layers.terrains), (Part::Feature, &layers.features)].map(
            |(part, places)| {
                field(object, "terrains", Cell::members(self.members.at(part, places)))
            },
        )
    }

    fn terrains(&self) -> Grid {
        let mut grid = grid(
            "Terrain",
            flags(["water", "impassable", "unbuildable"]).into_iter().chain([TAGS]),
        );
        for (terrain, member) in self.map.terrains.iter().zip(&self.members.terrains) {
            let cells = [
                field(terrain, "type", Cell::flag(terrain.kind == TerrainType::Water)),
                field(terrain, "impassable", Cell::flag(terrain.is_impassable)),
                field(terrain, "unbuildable", Cell::flag(terrain.is_unbuildable)),
                self.tags_of(terrain),
            ];
            grid.rows.push(row(member, terrain, &terrain.stats, cells));
        }
        grid
    }

    fn features(&self) -> Grid {
        let (map, level) = (self.map, Column::Named("level", Type::Number));
        let flags =
            flags(["overrides", "nullifies", "wonder", "impassable", "unbuildable", "removable"]);
        let mut grid = grid("Feature", [level].into_iter().chain(flags).chain([TERRAINS]));
        for (place, (feature, member)) in
            map.features.iter().zip(&self.members.features).enumerate()
        {
            let terrains = self.members.at(Part::Terrain, &map.stacking.terrains[place]);
            let cells = [
                field(
                    feature,
                    "terrains",
                    Cell::number(Scalar::whole(map.stacking.levels[place] as i64)),
                ),
                field(feature, "overrides", Cell::flag(feature.overrides)),
                field(feature, "uniques", Cell::flag(feature.always_has(NULLIFIES))),
                field(feature, "type", Cell::flag(feature.kind == TerrainType::Wonder)),
                field(feature, "impassable", Cell::flag(feature.is_impassable)),
                field(feature, "unbuildable", Cell::flag(feature.is_unbuildable)),
                Cell::flag(map.is_removable(place)),
                field(feature, "terrains", Cell::members(terrains)),
            ];
            grid.rows.push(row(member, feature, &feature.stats, cells));
        }
        if grid.rows.is_empty() { with_none(grid) } else { grid }
    }

    /// Without a terrain for it, a river gives 1 gold.
    fn river(&self) -> Grid {
        let (mut grid, bank) = (grid("River", []), Member::ours("River", "bank"));
        grid.rows.push(match self.rules.terrains.get(RIVER) {
            Some(river) => row(&bank, river, &river.stats, []),
            None => {
                let cells = STATS.map(|stat| Cell::number(Scalar::whole((stat == GOLD).into())));
                Row { member: bank, origin: None, cells: cells.into() }
            }
        });
        grid
    }

    fn resources(&self) -> (Grid, Grid) {
        let columns = [
            Column::Named("type", Type::Optional("ResourceType")),
            Column::Named("revealed_by", Type::Optional("Tech")),
            TERRAINS,
            FEATURES,
            Column::Named("improved_by", Type::Set("Improvement")),
            TAGS,
        ];
        let mut resources = with_none(grid("Resource", columns));
        let mut improved =
            with_none(Grid { name: Some("improved".to_owned()), ..grid("Resource", []) });
        let (map, members) = (self.map, &self.members);
        for (place, (resource, member)) in map.resources.iter().zip(&members.resources).enumerate()
        {
            let tech = resource.revealed_by.as_deref().and_then(|name| members.techs.get(name));
            let improvements = map.improvements.iter().zip(&members.improvements);
            let improvers =
                improvements.filter(|(it, _)| map.improves(it, place)).map(|(_, member)| member);
            let improvers_key =
                if resource.fields.has("improvement") { "improvement" } else { "improved_by" };
            let [terrains, features] = self.layer_cells(resource, &map.habitats[place]);
            let cells = [
                field(
                    resource,
                    "type",
                    Cell::members([&Member::ours("ResourceType", resource.kind.member)]),
                ),
                field(resource, "revealed_by", Cell::members(tech)),
                terrains,
                features,
                field(resource, improvers_key, Cell::members(improvers)),
                self.tags_of(resource),
            ];
            resources.rows.push(row(member, resource, &resource.stats, cells));
            improved.rows.push(row(member, resource, &resource.improvement_stats, []));
        }
        (resources, improved)
    }

    fn improvements(&self) -> Grid {
        let flags = flags(["any_land", "any_water", "by_fresh_water", "needs_resource"]);
        let mut grid = with_none(grid(
            "Improvement",
            [TERRAINS, FEATURES].into_iter().chain(flags).chain([TAGS]),
        ));
        for (place, (improvement, site)) in
            self.map.improvements.iter().zip(&self.map.sites).enumerate()
        {
            let cells = self.layer_cells(improvement, &site.top_layers).into_iter().chain([
                field(improvement, "terrains", Cell::flag(site.any_land)),
                field(improvement, "terrains", Cell::flag(site.any_water)),
                field(improvement, "uniques", Cell::flag(site.by_fresh_water)),
                field(improvement, "uniques", Cell::flag(site.needs_resource)),
                self.tags_of(improvement),
            ]);
            grid.rows.push(row(
                &self.members.improvements[place],
                improvement,
                &improvement.stats,
                cells,
            ));
        }
        grid
    }

    /// A tile can have either road even if the ruleset says nothing of it.
    fn roads(&self) -> Grid {
        let mut grid = with_none(grid("Road", [TAGS]));
        for member in ROAD_MEMBERS.map(|name| Member::ours("Road", name)) {
            let road =
                self.members.roads.iter().position(|it| *it == member).map(|it| self.map.roads[it]);
            grid.rows.push(match road {
                Some(road) => row(&member, road, &road.stats, [self.tags_of(road)]),
                None => empty_row(member, &grid),
            });
        }
        grid
    }

    fn eras(&self) -> Grid {
        let columns = vec![Column::Named("number", Type::Number)];
        let rows =
            self.rules.eras.values().zip(self.members.eras.values()).map(|(era, member)| Row {
                member: member.clone(),
                origin: Some(era.name.span),
                cells: vec![Cell::number(Scalar::whole(era.number as i64))],
            });
        let grid = Grid { kind: "Era", name: None, columns, rows: rows.collect() };
        if grid.rows.is_empty() { with_none(grid) } else { grid }
    }
}

//! The types and inputs that describe a tile and its city.

use super::Writer;
use crate::formats::freeciv::import::model::{Entity, Figures, GOODS, Ruleset, Terrain};
use crate::formats::tree::{Cell, Column, Declaration, Grid, Input, Member, Row, Type};

fn cells(figures: &Figures) -> Vec<Cell> {
    figures.iter().map(|figure| Cell::written(*figure)).collect()
}

pub fn goods() -> [Member; GOODS.len()] {
    GOODS.map(|good| Member::ours("Good", good))
}

pub fn row(entity: &Entity, cells: Vec<Cell>) -> Row {
    Row { member: entity.member.clone(), origin: Some(entity.section.span), cells }
}

/// The built-in ruleset's default, where this one has it.
fn usual<'e, T>(all: &'e [T], member: impl Fn(&T) -> &Member, preferred: &str) -> &'e T {
    let is_playable = |one: &&T| !["inaccessible", "anarchy"].contains(&member(one).as_str());
    let found = all.iter().find(|one| member(one).as_str() == preferred);
    found.or_else(|| all.iter().find(is_playable)).unwrap_or(&all[0])
}

pub fn usual_terrain<'r, 'a>(ruleset: &'r Ruleset<'a>) -> &'r Terrain<'a> {
    usual(&ruleset.terrains, |terrain| &terrain.entity.member, "plains")
}

impl Writer<'_> {
    pub(super) fn tables(&mut self) {
        let ruleset = self.ruleset;
        self.terrain_table();
        let columns = goods().map(Column::Of).to_vec();
        let roads = ruleset.terrains.iter().map(|it| row(&it.entity, cells(&it.road_percent)));
        let (name, rows) = (Some("roads".to_owned()), roads.collect());
        self.tree.define(Declaration::Columns(Grid { kind: "Terrain", name, columns, rows }));
        self.resource_table();

        let governments = ruleset.governments.iter().map(|entity| entity.member.clone());
        self.tree.define(Declaration::Enum("Government", governments.collect()));
        let extras = ruleset.extras.iter().map(|extra| &extra.entity);
        self.set_input("extras", "Extra", extras.filter(|entity| !entity.is_resource()));
        self.set_input("buildings", "Building", ruleset.buildings.iter().map(|it| &it.entity));
        self.set_input("techs", "Tech", ruleset.techs.iter().map(|tech| &tech.entity));
        let terrain = &usual_terrain(ruleset).entity.member;
        self.tree.define(Declaration::Input(Input::member("terrain", terrain)));
        let government = &usual(&ruleset.governments, |it| &it.member, "monarchy").member;
        self.tree.define(Declaration::Input(Input::member("government", government)));
    }

    fn set_input<'e>(
        &mut self,
        input: &str,
        kind: &'static str,
        entities: impl Iterator<Item = &'e Entity<'e>>,
    ) {
        let members: Vec<Member> = entities.map(|entity| entity.member.clone()).collect();
        if members.is_empty() {
            self.tree.remove(input);
            self.tree.remove(kind);
        } else {
            self.tree.define(Declaration::Enum(kind, members));
        }
    }

    pub(super) fn has_extras(&self) -> bool {
        self.ruleset.extras.iter().any(|extra| !extra.entity.is_resource())
    }

    fn terrain_table(&mut self) {
        let ruleset = self.ruleset;
        let mut columns = goods().map(Column::Of).to_vec();
        columns.extend([
            Column::Named("water", Type::Flag),
            Column::Named("irrigation_food", Type::Number),
            Column::Named("mine_shield", Type::Number),
            Column::Named("resources", Type::Set("Resource")),
            Column::Named("acts_as", Type::Optional("Terrain")),
        ]);
        let has_strays = self.has_strays();
        if has_strays {
            columns.push(Column::Named("strays", Type::Set("Resource")));
        }
        let terrain_row = |terrain: &Terrain| {
            let member = |extra: usize| &ruleset.extras[extra].entity.member;
            let listed = terrain.resources.iter().map(|(extra, _)| member(*extra));
            let strays = || self.strays(terrain).map(member);
            let resources = listed.filter(|member| member.kind == "Resource").chain(strays());
            let resources: indexmap::IndexSet<&Member> = resources.collect();
            let mut cells = cells(&terrain.output);
            cells.extend([
                Cell::flag(terrain.is_water),
                Cell::written(terrain.irrigation_food),
                Cell::written(terrain.mine_shield),
                Cell::members(resources).at(terrain.entity.section.place_of("resources")),
                Cell::members([&terrain.entity.member]),
            ]);
            if has_strays {
                cells.push(Cell::members(strays()));
            }
            row(&terrain.entity, cells)
        };
        let rows = ruleset.terrains.iter().map(terrain_row).collect();
        self.tree.define(Declaration::Table(Grid { kind: "Terrain", name: None, columns, rows }));
    }

    fn resource_table(&mut self) {
        let nothing = || cells(&Figures::default());
        let none = Member::ours("Resource", "none");
        let mut rows = vec![Row { member: none, origin: None, cells: nothing() }];
        for extra in self.ruleset.extras.iter().filter(|extra| extra.entity.is_resource()) {
            rows.push(match &extra.resource {
                Some(resource) => Row {
                    origin: Some(resource.section.span),
                    ..row(&extra.entity, cells(&resource.output))
                },
                None => row(&extra.entity, nothing()),
            });
        }
        let columns = goods().map(Column::Of).to_vec();
        self.tree.define(Declaration::Table(Grid { kind: "Resource", name: None, columns, rows }));
    }
}

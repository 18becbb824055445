//! Writes a Freeciv ruleset's types and inputs, and the tiles that it rules out.

use super::requirements::Subject;
use super::rules::Writer;
use super::things::{Figures, GOODS, Thing, Things};
use crate::formats::tree::{
    Cell, Column, Declaration, Expr, Grid, Input, Member, Names, Row, Type,
};

/// The member for each of the things, in their order.
pub struct Members {
    pub goods: [Member; 6],
    pub terrains: Vec<Member>,
    pub extras: Vec<Member>,
    pub governments: Vec<Member>,
    pub buildings: Vec<Member>,
    pub techs: Vec<Member>,
}

impl Members {
    pub fn new(things: &Things, names: &mut Names) -> Self {
        let extras = things.extras.iter().zip(&things.extra_details).map(|(thing, extra)| {
            names
                .member(if extra.resource.is_some() { "Resource" } else { "Extra" }, &[&thing.name])
        });
        let extras = extras.collect();
        let goods = GOODS.map(|good| names.keep(Member::ours("Good", good)));
        let mut of = |kind: &'static str, things: &[Thing]| {
            things.iter().map(|thing| names.member(kind, &[&thing.name])).collect()
        };
        Members {
            goods,
            extras,
            terrains: of("Terrain", &things.terrains),
            governments: of("Government", &things.governments),
            buildings: of("Building", &things.buildings),
            techs: of("Tech", &things.techs),
        }
    }
}

fn cells(figures: &Figures) -> Vec<Cell> {
    figures.iter().map(|figure| Cell::written(*figure)).collect()
}

/// The built-in ruleset's default, where this one has it.
fn usual<'a>(members: &'a [Member], wish: &str) -> &'a Member {
    let is_playable = |member: &&Member| !["inaccessible", "anarchy"].contains(&member.as_str());
    let wished = members.iter().find(|member| member.as_str() == wish);
    wished.or_else(|| members.iter().find(is_playable)).unwrap_or(&members[0])
}

impl Writer<'_> {
    pub fn tables(&mut self) {
        let Writer { things, members, tree, .. } = self;
        let goods = members.goods.clone().map(Column::Of).to_vec();
        let (mut figures, mut roads) = (Vec::new(), Vec::new());
        for (index, terrain) in things.terrain_details.iter().enumerate() {
            let origin = Some(things.terrains[index].section.span);
            let row = |cells| Row { member: members.terrains[index].clone(), origin, cells };
            let more = vec![
                Cell::flag(terrain.is_water),
                Cell::written(terrain.irrigation),
                Cell::written(terrain.mining),
                Cell::members(terrain.resources.iter().map(|extra| &members.extras[*extra])),
            ];
            figures.push(row([cells(&terrain.output), more].concat()));
            roads.push(row(cells(&terrain.road_percent)));
        }
        let more = [
            Column::Named("water", Type::Flag),
            Column::Named("irrigation_food", Type::Number),
            Column::Named("mine_shield", Type::Number),
            Column::Named("resources", Type::Set("Resource")),
        ];
        let columns = [&goods[..], &more].concat();
        tree.define(Declaration::Table(Grid {
            kind: "Terrain",
            name: None,
            columns,
            rows: figures,
        }));
        let (name, columns) = (Some("roads".to_owned()), goods.clone());
        tree.define(Declaration::Columns(Grid { kind: "Terrain", name, columns, rows: roads }));

        let none = Member::ours("Resource", "none");
        let mut rows = vec![Row { member: none, origin: None, cells: cells(&Figures::default()) }];
        let mut extras = Vec::new();
        for (index, extra) in things.extra_details.iter().enumerate() {
            let (member, origin) =
                (members.extras[index].clone(), things.extras[index].section.span);
            match &extra.resource {
                Some(figures) => {
                    rows.push(Row { member, origin: Some(origin), cells: cells(figures) })
                }
                None => extras.push(member),
            }
        }
        tree.define(Declaration::Table(Grid {
            kind: "Resource",
            name: None,
            columns: goods,
            rows,
        }));
        tree.define(Declaration::Enum("Government", members.governments.clone()));
        for (input, kind, members) in [
            ("extras", "Extra", extras),
            ("buildings", "Building", members.buildings.clone()),
            ("techs", "Tech", members.techs.clone()),
        ] {
            if members.is_empty() {
                tree.remove(input);
                tree.remove(kind);
            } else {
                tree.define(Declaration::Enum(kind, members));
            }
        }
        tree.define(Declaration::Input(Input::member(
            "terrain",
            usual(&members.terrains, "plains"),
        )));
        let government = usual(&members.governments, "monarchy");
        tree.define(Declaration::Input(Input::member("government", government)));
    }

    pub fn nevers(&mut self) {
        let things = self.things;
        if let Some(first) = things.terrains.iter().find(|terrain| terrain.has_flag("NoCities")) {
            let barred = self.terrains(|terrain| things.terrains[terrain].has_flag("NoCities"));
            let origin = first.section.entries.get("flags").map(|flags| flags.key);
            self.tree.never(
                Expr::all(["city_center".into(), barred]),
                "no city stands on a terrain with the NoCities flag",
                origin,
            );
        }
        for (index, (thing, extra)) in things.extras.iter().zip(&things.extra_details).enumerate() {
            let (present, title) = (self.extra(index), &thing.title);
            if extra.resource.is_none() {
                self.nativity(index, &present);
            }
            for (other, origin) in &extra.conflicts {
                let is_said = *other < index
                    && things.extra_details[*other]
                        .conflicts
                        .iter()
                        .any(|(back, _)| *back == index);
                if *other != index && !is_said {
                    let reason =
                        format!("{title} and {} can't share a tile", things.extras[*other].title);
                    let both = Expr::all([present.clone(), self.extra(*other)]);
                    self.tree.never(both, &reason, Some(*origin));
                }
            }
        }
    }

    /// Where an extra can't be. What it takes to build one, such as a tech, is not enforced.
    fn nativity(&mut self, index: usize, present: &Expr) {
        let things = self.things;
        let (thing, extra) = (&things.extras[index], &things.extra_details[index]);
        let local = extra.requirements.iter().filter(|requirement| requirement.is_local);
        let is_foreign = |terrain: usize| {
            let details = &things.terrain_details[terrain];
            let can = |job: &str| details.alterations.contains(&job);
            let suits_cause = |cause: &String| match cause.as_str() {
                "irrigation" => can("CanIrrigate"),
                "mine" => can("CanMine"),
                "base" => can("CanBase"),
                "road" if thing.has_flag("River") => {
                    things.terrains[terrain].has_flag("CanHaveRiver")
                }
                "road" => can("CanRoad"),
                _ => true,
            };
            let is_met = |requirement: &super::requirements::Requirement| match &requirement.subject
            {
                Subject::Terrains(terrains) => terrains.contains(&terrain) == requirement.present,
                Subject::Water(is_water) => (*is_water == details.is_water) == requirement.present,
                Subject::Alteration(job) => can(job) == requirement.present,
                _ => true,
            };
            !(extra.causes.iter().all(suits_cause) && local.clone().all(is_met))
        };
        if (0..things.terrains.len()).any(is_foreign) {
            let condition = Expr::all([present.clone(), self.terrains(is_foreign)]);
            self.tree.never(
                condition,
                format!("this terrain can't hold {}", thing.title),
                Some(thing.section.span),
            );
        }
        for requirement in local {
            // An extra that must be absent may still be built afterwards, so only needed ones count.
            let reason = match (&requirement.subject, requirement.present) {
                (Subject::Extras(_), true) => format!("{} needs {}", thing.title, requirement.name),
                (Subject::Center, true) => format!("{} is only on a city's own tile", thing.title),
                (Subject::Center, false) => {
                    format!("{} is never on a city's own tile", thing.title)
                }
                _ => continue,
            };
            let unmet = self.condition(requirement, &[]).negated();
            self.tree.never(Expr::all([present.clone(), unmet]), &reason, Some(requirement.span));
        }
    }
}

//! Writes a Freeciv ruleset's types and inputs, and the tiles that it rules out.

use super::conditions::negated;
use super::requirements::Subject;
use super::rules::Rules;
use super::things::{Figures, GOODS, Thing, Things};
use crate::formats::writer::{Piece, Writer};
use crate::syntax::spelled;

fn cells(figures: &Figures) -> Vec<Piece> {
    figures.iter().map(|figure| Piece::cell(*figure)).collect()
}

pub fn tables(things: &Things, writer: &mut Writer) {
    fn names<'a>(things: &'a [Thing]) -> Vec<&'a str> {
        things.iter().map(|thing| thing.name.as_str()).collect()
    }
    let goods = GOODS.join(" ");
    let terrains = || {
        things
            .terrains
            .iter()
            .zip(&things.terrain_details)
            .map(|(thing, details)| (thing.name.as_str(), Some(thing.section.span), details))
    };
    writer.members("Good", &GOODS);
    let figures = terrains().map(|(name, origin, terrain)| {
        let more = [
            Piece::flag(terrain.is_water),
            Piece::cell(terrain.irrigation),
            Piece::cell(terrain.mining),
            Piece::set(terrain.resources.iter().map(|extra| things.extras[*extra].name.as_str())),
        ];
        (name, origin, cells(&terrain.output).into_iter().chain(more).collect())
    });
    writer.grid(
        "table Terrain",
        &format!(
            "{goods} water irrigation_food:number mine_shield:number resources:set of Resource"
        ),
        figures,
    );
    writer.line("# The percentage of the roads' increments that each terrain gets.");
    writer.grid(
        "columns Terrain as roads",
        &goods,
        terrains().map(|(name, origin, terrain)| (name, origin, cells(&terrain.road_percent))),
    );

    let extras = || things.extras.iter().zip(&things.extra_details);
    let resources = extras().filter_map(|(thing, extra)| {
        Some((thing.name.as_str(), Some(thing.section.span), cells(&extra.resource?)))
    });
    writer.grid(
        "table Resource",
        &goods,
        std::iter::once(("none", None, cells(&Figures::default()))).chain(resources),
    );
    let others: Vec<&str> = extras()
        .filter(|(_, extra)| extra.resource.is_none())
        .map(|(thing, _)| thing.name.as_str())
        .collect();
    let governments = names(&things.governments);
    writer.members("Government", &governments);
    let sets = [
        ("extras", "Extra", others, ""),
        ("buildings", "Building", names(&things.buildings), ", secondary"),
        ("techs", "Tech", names(&things.techs), ", secondary"),
    ];
    let sets = sets.iter().filter(|(_, _, members, _)| !members.is_empty());
    sets.clone().for_each(|(_, kind, members, _)| writer.members(kind, members));

    // The defaults are the built-in ruleset's where this one has them.
    let usual = |names: &[&str], wish: &str| {
        let fallback = names
            .iter()
            .find(|name| !["inaccessible", "anarchy"].contains(name))
            .unwrap_or(&names[0]);
        spelled(if names.contains(&wish) { wish } else { fallback })
    };
    writer.line(&format!(
        "input terrain: Terrain = {}\ninput resource: Resource = none",
        usual(&names(&things.terrains), "plains")
    ));
    writer.line(&format!("input government: Government = {}", usual(&governments, "monarchy")));
    sets.for_each(|(input, kind, _, rank)| {
        writer.line(&format!("input {input}: set of {kind}{rank}"))
    });
    writer.line("input city_center: flag\ninput celebrating: flag\ninput good: Good");
}

impl Rules<'_> {
    pub fn nevers(&mut self) {
        let things = self.things;
        self.writer.never(
            "resource and resource not in terrain.resources",
            "a terrain has only the resources that it lists",
            None,
        );
        if let Some(first) = things.terrains.iter().find(|terrain| terrain.has_flag("NoCities")) {
            let barred =
                self.conditions.terrains(|terrain| things.terrains[terrain].has_flag("NoCities"));
            let origin = first.section.entries.get("flags").map(|flags| flags.key);
            self.writer.never(
                &format!("city_center and {barred}"),
                "no city stands on a terrain with the NoCities flag",
                origin,
            );
        }
        for (index, (thing, extra)) in things.extras.iter().zip(&things.extra_details).enumerate() {
            let (present, title) = (self.conditions.extra(index), &thing.title);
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
                    self.writer.never(
                        &format!("{present} and {}", self.conditions.extra(*other)),
                        &reason,
                        Some(*origin),
                    );
                }
            }
        }
        self.writer.line("");
    }

    /// Where an extra can't be. What it takes to build one, such as a tech, is not enforced.
    fn nativity(&mut self, index: usize, present: &str) {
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
            let condition = format!("{present} and {}", self.conditions.terrains(is_foreign));
            self.writer.never(
                &condition,
                &format!("this terrain can't hold {}", thing.title),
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
            let unmet = negated(&self.conditions.condition(requirement, &[]));
            self.writer.never(&format!("{present} and {unmet}"), &reason, Some(requirement.span));
        }
    }
}

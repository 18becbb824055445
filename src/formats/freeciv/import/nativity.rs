//! Where each extra can be, and so the tiles that a ruleset rules out.

use super::Writer;
use crate::formats::freeciv::import::model::{
    Activity, Extra, FlagOwner, Range, Requirement, Subject, Terrain,
};
use crate::formats::tree::Expr;

/// The rows that are about the tile itself.
pub fn on_tile(rows: &[Requirement]) -> impl Iterator<Item = &Requirement> {
    rows.iter().filter(|row| row.range == Range::Tile)
}

impl Writer<'_> {
    /// Whether a terrain is what a requirement names, if it is about terrain.
    pub(super) fn terrain_is(&self, terrain: &Terrain, row: &Requirement) -> Option<bool> {
        match row.subject {
            Subject::Terrain(named) => {
                Some(self.ruleset.terrains[named].entity.member == terrain.entity.member)
            }
            Subject::Water(is_water) => Some(terrain.is_water == is_water),
            Subject::TerrainFlag => Some(terrain.flags.has(&row.name)),
            Subject::Alteration => Some(terrain.allows(&row.name)),
            _ => None,
        }
    }

    pub(super) fn terrain_meets(&self, terrain: &Terrain, rows: &[Requirement]) -> bool {
        on_tile(rows).all(|row| self.terrain_is(terrain, row).is_none_or(|is| is == row.present))
    }

    /// What it takes to build the extra, such as a tech, is not enforced.
    pub(super) fn can_hold(&self, terrain: &Terrain, extra: &Extra) -> bool {
        let suits = |job: Activity| match job {
            Activity::Road if extra.has_flag(FlagOwner::Road, "River") => {
                terrain.flags.has("CanHaveRiver")
            }
            _ => terrain.work(job).is_some_and(|work| work.is_native),
        };
        extra.jobs().all(suits) && self.terrain_meets(terrain, &extra.requirements)
    }

    /// Whether building one extra removes another. Bases that claim land all conflict.
    pub(super) fn are_rivals(&self, one: usize, other: usize) -> bool {
        let extras = &self.ruleset.extras;
        let names = |one: usize, other| extras[one].conflicts.iter().any(|(it, _)| *it == other);
        let both_claim = extras[one].claims_land() && extras[other].claims_land();
        one != other && (names(one, other) || names(other, one) || both_claim)
    }

    /// The resources that another cause can put on a terrain that does not list them.
    pub(super) fn strays(&self, terrain: &Terrain) -> impl Iterator<Item = usize> {
        let extras = self.ruleset.extras.iter().enumerate();
        let can_stray = move |(index, extra): &(usize, &Extra)| {
            let brings_it = |cause: &str| {
                !cause.eq_ignore_ascii_case("Appear")
                    || self.terrain_meets(terrain, &extra.appearance)
            };
            extra.entity.is_resource()
                && extra.other_causes().any(brings_it)
                && !terrain.lists(*index)
                && self.can_hold(terrain, extra)
        };
        extras.filter(can_stray).map(|(index, _)| index)
    }

    pub(super) fn has_strays(&self) -> bool {
        self.ruleset.terrains.iter().any(|terrain| self.strays(terrain).next().is_some())
    }

    pub(super) fn nevers(&mut self) {
        let ruleset = self.ruleset;
        let bars_cities = |terrain: &Terrain| terrain.flags.has("NoCities");
        if let Some(first) = ruleset.terrains.iter().find(|terrain| bars_cities(terrain)) {
            self.tree.never(
                Expr::all(["city_center".into(), self.terrains(bars_cities)]),
                "no city stands on a terrain with the NoCities flag",
                Some(first.entity.section.place_of("flags")),
            );
        }
        for (index, extra) in ruleset.extras.iter().enumerate() {
            if !extra.entity.is_resource() {
                self.misplacements(index, extra);
            }
            for (other_index, origin) in &extra.conflicts {
                let other = &ruleset.extras[*other_index];
                let is_mutual = other.conflicts.iter().any(|(back, _)| *back == index);
                if *other_index > index || (*other_index < index && !is_mutual) {
                    let (one, other) = (extra.entity.title, other.entity.title);
                    let both = Expr::all([self.extra(index), self.extra(*other_index)]);
                    self.tree.never(
                        both,
                        format!("{one} and {other} can't share a tile"),
                        Some(*origin),
                    );
                }
            }
        }
    }

    fn misplacements(&mut self, index: usize, extra: &Extra) {
        let (present, title) = (self.extra(index), extra.entity.title);
        let foreign = self.terrains(|terrain| !self.can_hold(terrain, extra));
        self.tree.never(
            Expr::all([present.clone(), foreign]),
            format!("this terrain can't hold {title}"),
            Some(extra.entity.section.span),
        );
        for row in on_tile(&extra.requirements) {
            // An extra that must be absent may still be built afterwards, so only needed ones count.
            let (unmet, reason) = match (row.subject, row.present) {
                (Subject::Extra(needed), true) if !self.are_rivals(index, needed) => {
                    (self.extra(needed).negated(), format!("{title} needs {}", row.name))
                }
                (Subject::Center, true) => (
                    Expr::from("city_center").negated(),
                    format!("{title} is only on a city's own tile"),
                ),
                (Subject::Center, false) => {
                    ("city_center".into(), format!("{title} is never on a city's own tile"))
                }
                _ => continue,
            };
            self.tree.never(Expr::all([present.clone(), unmet]), reason, Some(row.span));
        }
    }
}

//! Where each extra can be, and so the tiles that a ruleset rules out.

use super::Writer;
use crate::formats::freeciv::import::model::{
    Activity, Extra, FlagOwner, Range, Requirement, Subject, Terrain,
};
use crate::formats::tree::{Expr, Member};
use crate::number::Operator;
use crate::objects::number;

/// The rows that are about the tile itself.
pub fn on_tile(rows: &[Requirement]) -> impl Iterator<Item = &Requirement> {
    rows.iter().filter(|row| row.range == Range::Tile)
}

/// The job that a row wants the terrain to take.
pub fn job_asked(row: &Requirement) -> Option<Activity> {
    Activity::of_alteration(&row.name).filter(|_| row.subject == Subject::Alteration && row.present)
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

    /// Whether a terrain, given as an expression, holds the extras that a job builds. It reads the
    /// job's time, so that a mod which changes that changes what the terrain holds.
    pub(super) fn takes_job(&self, terrain: &Expr, job: Activity) -> Expr {
        let is_untimed =
            |it: &&Terrain| it.work(job).is_some_and(|it| it.is_native && number(it.time) <= 0);
        let all: Vec<&Member> = self.ruleset.terrains.iter().map(|it| &it.entity.member).collect();
        let untimed: Vec<&Member> =
            self.ruleset.terrains.iter().filter(is_untimed).map(|it| &it.entity.member).collect();
        Expr::any([
            terrain.clone().field(job.turns()).apply(Operator::Greater, 0),
            terrain.clone().field("acts_as").one_of(&untimed, &all),
        ])
    }

    /// The same as [`Writer::terrain_meets`], of the tile's own terrain.
    pub(super) fn own_terrain_meets(&self, rows: &[Requirement]) -> Expr {
        let jobs =
            on_tile(rows).filter_map(job_asked).map(|job| self.takes_job(&"terrain".into(), job));
        Expr::all(jobs.chain([self.terrains(|terrain| self.meets_but_for_jobs(terrain, rows))]))
    }

    pub(super) fn meets_but_for_jobs(&self, terrain: &Terrain, rows: &[Requirement]) -> bool {
        let mut others = on_tile(rows).filter(|row| job_asked(row).is_none());
        others.all(|row| self.terrain_is(terrain, row).is_none_or(|is| is == row.present))
    }

    /// The jobs that a terrain must take to hold an extra.
    pub(super) fn jobs_needed(extra: &Extra) -> impl Iterator<Item = Activity> {
        let is_river = extra.has_flag(FlagOwner::Road, "River");
        let own = extra.jobs().filter(move |job| !(is_river && *job == Activity::Road));
        own.chain(on_tile(&extra.requirements).filter_map(job_asked))
    }

    /// What it takes to build the extra, such as a tech, is not enforced.
    pub(super) fn can_hold_but_for_jobs(&self, terrain: &Terrain, extra: &Extra) -> bool {
        let is_river = extra.has_flag(FlagOwner::Road, "River")
            && extra.jobs().any(|job| job == Activity::Road);
        (!is_river || terrain.flags.has("CanHaveRiver"))
            && self.meets_but_for_jobs(terrain, &extra.requirements)
    }

    fn can_hold(&self, terrain: &Terrain, extra: &Extra) -> bool {
        Self::jobs_needed(extra).all(|job| terrain.work(job).is_some_and(|work| work.is_native))
            && self.can_hold_but_for_jobs(terrain, extra)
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
        let mut foreign =
            vec![self.terrains(|terrain| !self.can_hold_but_for_jobs(terrain, extra))];
        foreign.extend(
            Self::jobs_needed(extra).map(|job| self.takes_job(&"terrain".into(), job).negated()),
        );
        foreign.dedup();
        let foreign = Expr::any(foreign);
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

//! Whether a ruleset allows a job on a tile. Only what is about the tile itself is enforced.

use super::nativity::job_asked;
use super::{Writer, sum};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::{
    Activity, EffectType, Range, Requirement, Subject, Terrain,
};
use crate::formats::tree::Expr;
use crate::number::Operator;

impl Writer<'_> {
    /// Whether the tile leaves a row able to hold.
    pub(super) fn may_hold(&self, row: &Requirement) -> Expr {
        let here = match row.subject {
            Subject::Terrain(_) => Some(self.terrains(|it| self.terrain_is(it, row) == Some(true))),
            _ => self.tile_has(row),
        };
        match here {
            Some(here) if row.range == Range::Tile => here.unless_negated(row.present),
            Some(here) if row.range > Range::Tile && !row.present => here.negated(),
            _ => Expr::Flag(match row.subject {
                Subject::Always => row.present,
                other => other != Subject::Unmeetable,
            }),
        }
    }

    fn may_all_hold(&self, rows: &[Requirement]) -> Expr {
        Expr::all(rows.iter().map(|row| self.may_hold(row)))
    }

    /// Whether any of the lists may hold. The terrains that one suits whatever else is there are
    /// named together, and lists that add nothing to that are left out.
    fn may_any_hold<'r>(&self, lists: impl Iterator<Item = &'r [Requirement]>) -> Expr {
        let is_about_terrain = |row: &Requirement| {
            job_asked(row).is_none() && self.terrain_is(&self.ruleset.terrains[0], row).is_some()
        };
        let is_plain = |rows: &&[Requirement]| {
            let is_moot = |row: &Requirement| self.may_hold(row).as_flag() == Some(true);
            rows.iter()
                .all(|row| (row.range == Range::Tile && is_about_terrain(row)) || is_moot(row))
        };
        let (plain, others): (Vec<_>, Vec<_>) = lists.partition(is_plain);
        let is_suited =
            |terrain: &&Terrain| plain.iter().any(|rows| self.terrain_meets(terrain, rows));
        let rest: Vec<&Terrain> =
            self.ruleset.terrains.iter().filter(|it| !is_suited(it)).collect();
        let mut ways = vec![self.terrains(|terrain| is_suited(&terrain))];
        for rows in others {
            if rest.iter().any(|terrain| self.meets_but_for_jobs(terrain, rows)) {
                ways.push(self.may_all_hold(rows));
            }
        }
        ways.dedup();
        Expr::any(ways)
    }

    /// Whether the ruleset's effects, or from the forks on its action enablers, allow a job.
    pub(super) fn is_allowed(&self, job: Activity) -> Expr {
        let effects: Vec<_> = self.effects_of(EffectType::Allows(job)).collect();
        let dialect = self.ruleset.dialect;
        if dialect > Dialect::V30 && effects.is_empty() {
            let Some(enablers) = &self.ruleset.enablers else { return Expr::Flag(true) };
            let enablers = enablers.iter().filter(|enabler| enabler.job == job);
            return self.may_any_hold(enablers.map(|enabler| &enabler.requirements[..]));
        }
        if matches!(job, Activity::Road | Activity::Base) {
            return Expr::Flag(true);
        }
        // An effect that takes away counts only where the tile alone makes it apply.
        let is_certain =
            |row: &Requirement| row.range == Range::Tile && self.tile_has(row).is_some();
        let counted = effects.iter().filter(|effect| {
            effect.value > 0 || (effect.value < 0 && effect.requirements.iter().all(is_certain))
        });
        if counted.clone().all(|effect| effect.value > 0) {
            return self.may_any_hold(counted.map(|effect| &effect.requirements[..]));
        }
        let total = sum(counted.map(|it| self.may_all_hold(&it.requirements).choose(it.value, 0)));
        total.map_or(Expr::Flag(false), |total| total.apply(Operator::Greater, 0))
    }
}

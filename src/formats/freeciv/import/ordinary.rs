//! Which tiles a game has: what the map generator makes, and what a player can build.

use super::Writer;
use super::model::{Activity, EffectType, Extra, Range, Requirement, Subject};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::tree::{Declaration, Expr, Ident, Never};
use crate::number::Operator;
use crate::objects::number;
use crate::source::Span;

/// The flag of the units that work, by the name that each version has for it.
const WORKERS: [&str; 2] = ["Settlers", "Workers"];

impl Writer<'_> {
    pub(super) fn ordinary(&mut self) {
        let ruleset = self.ruleset;
        let results: Vec<usize> = (ruleset.terrains.iter())
            .flat_map(|it| [it.cultivate, it.plant, it.transform])
            .filter_map(|change| Some(change?.result))
            .collect();
        for (index, terrain) in ruleset.terrains.iter().enumerate() {
            let (is_it, origin) = (
                Expr::from("terrain").equals(&terrain.entity.member),
                Some(terrain.entity.section.span),
            );
            if terrain.flags.has("NotGenerated") && !results.contains(&index) {
                self.tree.unusual(
                    is_it.clone(),
                    format!("{} has the flag NotGenerated", terrain.entity.title),
                    origin,
                );
            }
            let strays: Vec<Expr> = self.strays(terrain).map(|extra| self.extra(extra)).collect();
            let reason = "the map generator puts a resource only on a terrain that lists it";
            self.tree.unusual(Expr::all([is_it, Expr::any(strays)]), reason, origin);
        }
        for (index, extra) in
            ruleset.extras.iter().enumerate().filter(|(_, it)| !it.entity.is_resource())
        {
            self.standing_extra(index, extra);
        }
    }

    fn standing_extra(&mut self, index: usize, extra: &Extra) {
        let (title, origin) = (extra.entity.title, Some(extra.entity.section.span));
        if extra.has_flag(super::model::FlagOwner::Road, "River") {
            return;
        }
        let Some(job) = extra.jobs().next().filter(|_| extra.is_buildable) else {
            return self.tree.unusual(
                self.extra(index),
                format!("no worker builds {title}"),
                origin,
            );
        };
        let has_time = Expr::all(
            extra
                .jobs()
                .map(|job| Expr::from("terrain").field(job.turns()).apply(Operator::Greater, 0)),
        );
        let allowed = self.lists_allowing(job).map_or(Expr::Flag(true), |lists| {
            Expr::any(
                lists
                    .into_iter()
                    .map(|rows| Expr::all([self.own_terrain_meets(rows), self.has_techs(rows)]))
                    .collect::<Vec<_>>(),
            )
        });
        let mut buildable = Expr::all([has_time, self.has_techs(&extra.requirements), allowed]);
        if ["AlwaysOnCityCenter", "AutoOnCityCenter"].iter().any(|flag| extra.flags.has(flag)) {
            buildable = Expr::any([
                buildable,
                Expr::all(["city_center".into(), self.has_techs(&extra.requirements)]),
            ]);
        }
        let test = Expr::all([self.extra(index), buildable.negated()]);
        self.tree.unusual(test, format!("{title} can't be built here, or needs a tech"), origin);
    }

    /// The lists of requirements of which a job needs one. `None` if it needs nothing.
    fn lists_allowing(&self, job: Activity) -> Option<Vec<&[Requirement]>> {
        let effects: Vec<_> = self.effects_of(EffectType::Allows(job)).collect();
        if self.ruleset.dialect > Dialect::V30 && effects.is_empty() {
            let enablers = self.ruleset.enablers.as_ref()?.iter().filter(|it| it.job == job);
            return Some(enablers.map(|enabler| &enabler.requirements[..]).collect());
        }
        let allowing = effects.into_iter().filter(|effect| effect.value > 0);
        (!matches!(job, Activity::Road | Activity::Base))
            .then(|| allowing.map(|it| &it.requirements[..]).collect())
    }

    fn has_techs(&self, rows: &[Requirement]) -> Expr {
        let known = |row: &Requirement| match row.subject {
            Subject::Tech(tech) if row.present && row.range == Range::Player => {
                Some(Expr::from(&self.ruleset.techs[tech].entity.member).within("techs"))
            }
            _ => None,
        };
        Expr::all(rows.iter().filter_map(known))
    }

    /// Whether the unit is one that a list asks for.
    fn suits_unit(&self, rows: &[Requirement]) -> Expr {
        let units = &self.ruleset.units;
        let suits = |index: &usize| {
            let (unit, class) = (&units[*index], &self.ruleset.classes[units[*index].class]);
            let meets = |row: &Requirement| match row.subject {
                Subject::Unit(named) => (named == *index) == row.present,
                Subject::UnitFlag => unit.flags.has(&row.name) == row.present,
                Subject::Class(named) => (named == unit.class) == row.present,
                Subject::ClassFlag => class.flags.has(&row.name) == row.present,
                _ => true,
            };
            WORKERS.iter().any(|flag| unit.flags.has(flag))
                && number(unit.moves) > 0
                && rows.iter().all(meets)
        };
        let all: Vec<_> = units.iter().map(|unit| &unit.entity.member).collect();
        let chosen: Vec<_> = (0..units.len()).filter(suits).map(|index| all[index]).collect();
        if chosen.is_empty() { Expr::Flag(true) } else { Expr::from("unit").one_of(&chosen, &all) }
    }

    /// What an action asks of its unit and of the player's techs. `own` are an extra's requirements.
    pub(super) fn ordinary_job(
        &mut self,
        action: &Ident,
        job: Activity,
        own: &[Requirement],
        origin: Option<Span>,
    ) {
        let way = |rows: &[Requirement]| {
            let both = [rows, own].concat();
            Expr::all([self.own_terrain_meets(rows), self.has_techs(&both), self.suits_unit(&both)])
        };
        let mut ways: Vec<Expr> =
            self.lists_allowing(job).unwrap_or(vec![&[]]).into_iter().map(way).collect();
        ways.dedup();
        let (condition, reason) =
            (Expr::any(ways).negated(), format!("{} needs a tech or another unit", job.doing()));
        if condition.as_flag().is_none() {
            self.tree.define(Declaration::Unusual(
                Never { condition, reason, origin },
                Some(action.clone()),
            ));
        }
    }
}

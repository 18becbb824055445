//! Lists of requirements that the server loads, and that can never hold.

use super::tables::TABLES;
use super::{Check, has_word, techs};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::import::model::{
    Bound, Range, Requirement, Subject, Target, read_type,
};
use crate::objects::Object;
use crate::source::Span;

/// Each list in which all the rows must hold, with what never happens if they can't.
const LISTS: [(&str, &str, &str); 8] = [
    ("effect", "reqs", "this effect never applies"),
    ("enabler", "actor_reqs", "this enabler never applies"),
    ("enabler", "target_reqs", "this enabler never applies"),
    ("disaster", "reqs", "this disaster never strikes"),
    ("specialist", "reqs", "no citizen can become this"),
    ("trade_good", "reqs", "no city can trade this"),
    ("city_style", "reqs", "no city is drawn in this style"),
    ("music_style", "reqs", "this music never plays"),
];

/// Why a list never holds.
pub struct Obstacle {
    pub span: Span,
    pub why: String,
    pub other: Option<Span>,
}

fn noun(target: Target) -> &'static str {
    match target {
        Target::Nothing | Target::Player => "player",
        Target::Tile => "tile",
        Target::City => "city",
        Target::OtherPlayer => "other player",
        Target::UnitType | Target::Unit => "unit",
        Target::Building => "building",
        Target::Extra => "extra",
        Target::Output => "kind of output",
        Target::Action => "action",
        Target::Specialist => "specialist",
    }
}

impl Check<'_> {
    pub(super) fn idle_lists(&mut self) {
        for (kind, key, message) in LISTS {
            for object in self.objects.of(kind) {
                // The proofs over tiles say it of these.
                if kind == "effect"
                    && object
                        .text("type")
                        .is_none_or(|ty| read_type(ty).is_some_and(|it| it.is_output()))
                {
                    continue;
                }
                let rows = self.list(object, key);
                let unseen = (kind == "effect").then(|| self.out_of_view(object, rows)).flatten();
                let Some(Obstacle { span, why, other }) = unseen.or_else(|| self.obstacle(rows))
                else {
                    continue;
                };
                let finding = Finding::new(Code::NeverRuns, span, message).label(why);
                let finding = other
                    .into_iter()
                    .fold(finding, |it, other| it.also(other, "together with this"));
                self.log.warns(finding.help("correct this row, or remove it"));
            }
        }
    }

    fn out_of_view(&self, effect: &Object, rows: &[Requirement]) -> Option<Obstacle> {
        let ty = effect.text("type").filter(|_| self.is_known())?;
        let view = TABLES.views.iter().find(|view| view.types.iter().any(|it| ty.is(it)))?;
        let row = rows.iter().find(|row| match row.target() {
            Target::Nothing | Target::Extra => false,
            // Without one of these the row is not met, so its opposite is.
            Target::Output | Target::Action | Target::Specialist if !row.present => false,
            target => !view.sees.contains(&target) && !matches!(row.subject, Subject::Unchecked),
        })?;
        let why = format!("the server adds up `{ty}` with no {} in view", noun(row.target()));
        Some(Obstacle { span: row.span, why, other: None })
    }

    pub(super) fn obstacle(&self, rows: &[Requirement]) -> Option<Obstacle> {
        let alone = rows.iter().find_map(|row| {
            Some(Obstacle { span: row.span, why: self.never_met(row)?, other: None })
        });
        alone.or_else(|| {
            rows.iter().enumerate().find_map(|(place, row)| {
                let other = rows[..place]
                    .iter()
                    .find(|it| self.excludes(row, it) || self.excludes(it, row))?;
                Some(Obstacle {
                    span: row.span,
                    why: "this can't hold".to_owned(),
                    other: Some(other.span),
                })
            })
        })
    }

    fn never_met(&self, row: &Requirement) -> Option<String> {
        let is_removed = |name: &str| {
            self.objects
                .named("tech", name)
                .is_some_and(|it| techs::is_removed(it) && !it.is_damaged)
        };
        match row.subject {
            Subject::Always if !row.present && row.kind.name == "Tech" => {
                Some("every player has the tech `None`".to_owned())
            }
            Subject::Tech(_) if row.present && is_removed(&row.name) => {
                Some(format!("`{}` is taken out of this ruleset", row.name))
            }
            _ => None,
        }
    }

    /// Whether `one` being met leaves `other` unmet, in a way that the server may not see.
    fn excludes(&self, one: &Requirement, other: &Requirement) -> bool {
        if !one.present || one.survives {
            return false;
        }
        let named = |kind: &str, row: &Requirement| self.objects.named(kind, &row.name);
        let has =
            |object: Option<&Object>, key: &str| object.map(|it| has_word(it, key, &other.name));
        let class =
            || named("unit_type", one).and_then(|unit| self.named_by(unit, "class", "unit_class"));
        let is_single = one.range == other.range && matches!(one.range, Range::Local | Range::Tile);
        let holds = match (one.subject, other.subject) {
            (Subject::Threshold(_, bound, met), Subject::Threshold(_, _, asked)) => {
                let is_same = one.kind.name == other.kind.name && one.range == other.range;
                (is_same && if bound == Bound::AtLeast { met >= asked } else { met <= asked })
                    .then_some(true)
            }
            (Subject::Terrain(a), Subject::Terrain(b))
            | (Subject::Unit(a), Subject::Unit(b))
            | (Subject::Class(a), Subject::Class(b))
                if is_single =>
            {
                Some(a == b)
            }
            (Subject::Government(a), Subject::Government(b)) => Some(a == b),
            (Subject::Terrain(_), Subject::TerrainFlag) if is_single => {
                has(named("terrain", one), "flags")
            }
            (Subject::Terrain(_), Subject::Water(_)) if is_single => {
                has(named("terrain", one), "class")
            }
            (Subject::Water(a), Subject::Water(b)) if is_single => Some(a == b),
            (Subject::Unit(_), Subject::UnitFlag) if is_single => {
                has(named("unit_type", one), "flags")
            }
            (Subject::Unit(_), Subject::Class(_)) if is_single => {
                has(named("unit_type", one), "class")
            }
            (Subject::Unit(_), Subject::ClassFlag) if is_single => has(class(), "flags"),
            (Subject::Class(_), Subject::ClassFlag) if is_single => {
                has(named("unit_class", one), "flags")
            }
            _ if one.kind.name == other.kind.name
                && one.is_named(&other.name)
                && one.subject != Subject::Unchecked =>
            {
                let is_within = other.range.inner().contains(&one.range)
                    && other.range != Range::City
                    && other.range != Range::Traderoute;
                let is_wider = matches!(one.subject, Subject::Building(_))
                    && one.range == Range::City
                    && other.range > Range::City;
                (one.range == other.range || is_within || is_wider).then_some(true)
            }
            _ => None,
        };
        holds.is_some_and(|holds| holds != other.present)
    }
}

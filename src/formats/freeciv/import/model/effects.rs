//! The `[effect_…]` sections. All are checked, and those that bear on our rules are kept.

use super::lists::Logic;
use super::{Activity, Loader, Requirement, Subject};
use crate::diagnostic::{Code, Finding, closest};
use crate::formats::freeciv::files::dialect::{Dialect, FREECIV21_ONLY, WEB_ONLY};
use crate::objects::{Object, Outcome, Text, is_slip};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectType {
    Mining,
    Irrigation,
    Add,
    Celebrate,
    Increase,
    Percent,
    Penalty,
    Punish,
    Defend,
    Fortify,
    Allows(Activity),
    WorkTime,
}

const READ_TYPES: [(&str, EffectType); 16] = [
    ("Mining_Pct", EffectType::Mining),
    ("Irrigation_Pct", EffectType::Irrigation),
    ("Output_Add_Tile", EffectType::Add),
    ("Output_Inc_Tile_Celebrate", EffectType::Celebrate),
    ("Output_Inc_Tile", EffectType::Increase),
    ("Output_Per_Tile", EffectType::Percent),
    ("Output_Penalty_Tile", EffectType::Penalty),
    ("Output_Tile_Punish_Pct", EffectType::Punish),
    ("Defend_Bonus", EffectType::Defend),
    ("Fortify_Defense_Bonus", EffectType::Fortify),
    ("Irrig_Possible", EffectType::Allows(Activity::Irrigate)),
    ("Mining_Possible", EffectType::Allows(Activity::Mine)),
    ("Irrig_TF_Possible", EffectType::Allows(Activity::Cultivate)),
    ("Mining_TF_Possible", EffectType::Allows(Activity::Plant)),
    ("Transform_Possible", EffectType::Allows(Activity::Transform)),
    ("Activity_Time", EffectType::WorkTime),
];

/// The types that are only on or off. Something must be able to turn each on.
const SWITCHES: &str = "\
    Any_Government Capital_City Enable_Nuke Enable_Space Fanatics Gov_Center Happiness_To_Gold \
    Has_Senate Have_Contacts Have_Embassies Inspire_Partisans Irrig_Possible Irrig_TF_Possible \
    Mining_Possible Mining_TF_Possible No_Anarchy No_Diplomacy No_Unhappy Not_Tech_Source \
    Nuke_Proof Rapture_Grow Reveal_Cities Reveal_Map SS_Component SS_Structural Size_Unlimit \
    Transform_Possible Victory";

pub struct Effect<'a> {
    pub section: &'a Object,
    pub ty: EffectType,
    pub value: i64,
    pub multiplier: Option<usize>,
    pub requirements: Vec<Requirement>,
    /// Its requirements can't all hold, for a reason that is reported.
    pub is_reported: bool,
}

/// What the server's checks on all the effects of a type need of each.
struct Tally<'a> {
    ty: &'a Text,
    value: i64,
    is_unconditional: bool,
    span: Span,
}

impl EffectType {
    /// As the files spell it.
    pub fn name(self) -> &'static str {
        READ_TYPES.iter().find(|(_, ty)| *ty == self).map_or("", |(name, _)| name)
    }

    pub fn is_about_work(self) -> bool {
        matches!(self, EffectType::Allows(_) | EffectType::WorkTime)
    }

    /// Whether it is a step in working out a tile's output.
    pub fn is_output(self) -> bool {
        use EffectType::{Allows, Defend, Fortify, WorkTime};
        !matches!(self, Defend | Fortify | Allows(_) | WorkTime)
    }
}

pub fn read_type(name: &str) -> Option<EffectType> {
    READ_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, ty)| *ty)
}

impl<'a> Loader<'a, '_> {
    pub(super) fn effects(&mut self) -> Vec<Effect<'a>> {
        let (mut effects, mut tallies) = (Vec::new(), Vec::new());
        for section in self.objects.of("effect") {
            effects.extend(self.effect(section, &mut tallies));
        }
        if !self.dialect.is_open() {
            self.check_totals(&tallies, self.objects.starts["effects"]);
        }
        effects
    }

    fn effect(&mut self, section: &'a Object, tallies: &mut Vec<Tally<'a>>) -> Option<Effect<'a>> {
        let is_old = self.dialect == Dialect::V26;
        let name = section.text(if is_old && !section.has("type") { "name" } else { "type" });
        let ty = name.filter(|name| self.is_effect_type(name)).and_then(|name| read_type(name));
        let outcome =
            if ty.is_some_and(EffectType::is_output) { Outcome::Lost } else { Outcome::Refused };
        let value = section.integer("value").map_or(1, |(value, _)| value);
        let multiplier = section.text("multiplier").map(|it| self.catalog.multipliers.position(it));
        if multiplier == Some(None) {
            self.log.escalate(section, "multiplier", outcome);
        }
        let mut list = self.list(section, "reqs", outcome);
        if is_old {
            let negated = self.list(section, "nreqs", outcome);
            list.has_gap |= negated.has_gap;
            let flipped = |row: Requirement| Requirement { present: !row.present, ..row };
            list.rows.extend(negated.rows.into_iter().map(flipped));
        }
        let is_reported = !self.check_list(&list.rows, Logic::All)
            || list.rows.iter().any(|row| row.subject == Subject::Unmeetable);
        let is_unconditional = list.rows.is_empty() && !list.has_gap;
        tallies.extend(name.map(|ty| Tally { ty, value, is_unconditional, span: section.span }));
        // With a requirement missing it would be another effect, whose lints would mislead.
        if list.has_gap || multiplier == Some(None) {
            return None;
        }
        let multiplier = multiplier.flatten();
        Some(Effect { section, ty: ty?, value, multiplier, requirements: list.rows, is_reported })
    }

    fn is_effect_type(&mut self, name: &Text) -> bool {
        let types = self.objects.vocabulary("effect_type");
        if types.has(name) {
            return true;
        }
        let is_own = |list: &str| list.split('|').any(|word| name.is(word));
        if self.dialect.is_open() && !READ_TYPES.iter().any(|(read, _)| is_slip(name, read)) {
            let lowered = name.text.to_ascii_lowercase();
            let is_known = is_own(FREECIV21_ONLY) || is_own(WEB_ONLY);
            if !is_known && lowered.contains("output") && lowered.contains("tile") {
                let message = format!("yieldc does not know the effect type `{name}`");
                self.log.loads(
                    Finding::new(Code::GameQuirk, name.span, message)
                        .note("if the server has it, tiles may make other amounts than yieldc says")
                        .help("check its spelling"),
                );
            }
            return false;
        }
        let meant = (!self.log.is_full()).then(|| closest(name, types.names()));
        let is_vital = meant.flatten().and_then(read_type).is_some_and(EffectType::is_output);
        let finding = types.unknown(name, self.log);
        self.log.add(finding, if is_vital { Outcome::Lost } else { Outcome::Refused });
        false
    }

    fn check_totals(&mut self, tallies: &[Tally], start: Span) {
        for switch in SWITCHES.split(' ') {
            let effects = || tallies.iter().filter(|tally| tally.ty.is(switch));
            let total = |counts: fn(i64) -> bool| -> i64 {
                let counted =
                    effects().filter(|tally| counts(tally.value) || tally.is_unconditional);
                counted.map(|tally| tally.value).sum()
            };
            if let Some(first) = effects().find(|tally| tally.value < 0)
                && total(|value| value < 0) < 0
                && total(|value| value > 0) == 0
            {
                let message = format!("this turns `{switch}` off, but no effect turns it on");
                let finding = Finding::new(Code::GameValue, first.span, message);
                self.log.refused(finding.help("write a value above 0, or remove the effect"));
            }
        }
        for (needed, since) in
            [("City_Vision_Radius_Sq", Dialect::V31), ("Max_Rates", Dialect::V32)]
        {
            if self.dialect >= since && !tallies.iter().any(|tally| tally.ty.is(needed)) {
                let message = format!("this ruleset has no `{needed}` effect");
                let finding = Finding::new(Code::GameValue, start, message);
                self.log.refused(finding.help("add one, with no requirements"));
            }
        }
    }
}

//! Reads one requirement, and checks its kind, name and range.

use super::kinds::{self, Bound, EVERY_RANGE, KINDS, Kind, Quantity, Range, Target, Topic};
use super::vocabulary::{Vocabulary, is_slip, unknown};
use super::{GOODS, Loader};
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::log::Outcome;
use crate::formats::freeciv::files::syntax::{Datum, Keys, Text};
use crate::formats::freeciv::files::words;
use crate::source::Span;

pub const COLUMNS: [&str; 6] = ["type", "name", "range", "present", "survives", "quiet"];

/// What a requirement is about. Where that is a word, it is the requirement's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Always,
    /// A word that the server lets through but does not know. It is not met even when negated.
    Unmeetable,
    Good(&'static str),
    Terrain(usize),
    Water(bool),
    TerrainFlag,
    Alteration,
    Extra(usize),
    ExtraFlag(FlagOwner),
    Center,
    Claimed,
    Celebrating,
    Tech(usize),
    TechFlag,
    Government(usize),
    Building(usize),
    Site(usize),
    Unit(usize),
    UnitFlag,
    Class(usize),
    ClassFlag,
    Activity,
    Threshold(&'static Quantity, Bound, i64),
    /// Something that no input of the engine's stands for.
    Other,
    /// The same, with a name that could not be checked.
    Unchecked,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlagOwner {
    Extra,
    Road,
    Base,
}

#[derive(Clone)]
pub struct Requirement {
    pub(super) kind: &'static Kind,
    /// The kind's name, or for one that we don't know, what is written.
    pub kind_name: String,
    pub name: String,
    pub subject: Subject,
    pub range: Range,
    pub present: bool,
    pub survives: bool,
    pub span: Span,
    pub range_span: Span,
}

impl Requirement {
    pub fn target(&self) -> Target {
        match self.range {
            _ if self.subject == Subject::Always => Target::Nothing,
            Range::Local => self.kind.target,
            Range::Tile | Range::CAdjacent | Range::Adjacent => Target::Tile,
            Range::City | Range::Traderoute | Range::Continent => Target::City,
            Range::Player | Range::Team | Range::Alliance => Target::Player,
            Range::World => Target::Nothing,
        }
    }

    /// Whether its kind has no range but the world.
    pub fn is_global(&self) -> bool {
        self.kind.ranges == [Range::World]
    }

    /// The ranges of its kind that lie within its own.
    pub fn inner_ranges(&self) -> impl Iterator<Item = Range> + use<> {
        let allowed = self.kind.ranges;
        self.range.inner().iter().copied().filter(move |range| allowed.contains(range))
    }

    pub fn is_named(&self, word: &str) -> bool {
        self.name.eq_ignore_ascii_case(word)
    }
}

/// C's `atoi`: the number that a text starts with, or else 0.
fn leading_number(text: &str) -> i64 {
    let text = text.trim_start();
    let end = text
        .char_indices()
        .find(|(at, c)| !(c.is_ascii_digit() || (*at == 0 && "+-".contains(*c))));
    let number: i64 = text[..end.map_or(text.len(), |(at, _)| at)].parse().unwrap_or(0);
    i64::from(number as i32)
}

impl Loader<'_, '_> {
    /// `outcome` is what comes of a row whose meaning can't be told.
    pub(super) fn requirement(&mut self, row: &Keys, outcome: Outcome) -> Option<Requirement> {
        let written_kind = row.text("type", self.log)?;
        let name = self.requirement_name(row, outcome);
        let written_range = row.required_text("range", outcome, self.log);
        let present = row.boolean("present", self.log).unwrap_or(true);
        let survives = row.boolean("survives", self.log).unwrap_or(false);
        row.boolean("quiet", self.log);
        let kind = self.kind(written_kind, outcome)?;
        let (name, name_span) = name?;
        let name = Text { text: &name, span: name_span };
        let subject = self.subject(kind.topic, name, outcome);
        let written_range = written_range?;
        let range = self.range(kind, written_range, outcome)?;
        let spans = [written_kind.span, name_span, written_range.span];
        let requirement = Requirement {
            kind,
            kind_name: if kind.name.is_empty() { written_kind.text } else { kind.name }.to_owned(),
            name: name.unqualified().text.to_owned(),
            subject: subject?,
            range,
            present,
            survives,
            span: spans.iter().min()?.to(*spans.iter().max()?),
            range_span: written_range.span,
        };
        if survives {
            self.check_survival(&requirement, row);
        }
        Some(requirement)
    }

    fn requirement_name(&mut self, row: &Keys, outcome: Outcome) -> Option<(String, Span)> {
        let Some(value) = row.value("name", self.log) else {
            row.lacks("name", "\"…\"", outcome, self.log);
            return None;
        };
        let name = match &value.datum {
            Datum::Text(text) => text.clone(),
            Datum::Integer(number) => number.to_string(),
            Datum::Boolean(on) => u8::from(*on).to_string(),
            Datum::Decimal => {
                let message = "a requirement's name can't be a decimal";
                let finding = Finding::new(Code::GameValue, value.span, message);
                self.log.add(finding.help("write a whole number"), outcome);
                return None;
            }
        };
        Some((name, value.span))
    }

    fn kind(&mut self, written: Text, outcome: Outcome) -> Option<&'static Kind> {
        let dialect = self.dialect;
        let kinds = || KINDS.iter().filter(move |kind| kind.is_in(dialect));
        let named = KINDS.iter().find(|kind| written.is(kind.name));
        let finding = match named {
            Some(kind) if kind.is_in(dialect) => return named,
            Some(kind) if matches!(kind.topic, Topic::Resource) => {
                let message = "since Freeciv 3.0 a resource is required as an `Extra`";
                let finding = Finding::new(Code::GameName, written.span, message);
                let finding = finding.help("write `\"Extra\"`");
                self.log.refused(finding.certain_fix(written.span, "\"Extra\""));
                return named;
            }
            Some(kind) => {
                let message = format!("{} has no requirement type `{written}`", dialect.title());
                let (first, last) = (kind.dialects.start().title(), kind.dialects.end().title());
                Finding::new(Code::GameName, written.span, message).help(
                    match dialect < *kind.dialects.start() {
                        true => format!("remove the row; the type came with {first}"),
                        false => format!("remove the row; {last} was the last to have the type"),
                    },
                )
            }
            None if dialect.is_open() && !kinds().any(|kind| is_slip(written.text, kind.name)) => {
                return Some(&kinds::UNKNOWN);
            }
            None => unknown("requirement type", written, kinds().map(|kind| kind.name), self.log),
        };
        self.log.add(finding, outcome);
        None
    }

    fn range(&mut self, kind: &Kind, written: Text, outcome: Outcome) -> Option<Range> {
        let dialect = self.dialect;
        let named = || EVERY_RANGE.iter().copied().filter(|range| written.is(range.word(dialect)));
        if let Some(range) = named().find(|range| kind.allows(*range, dialect)) {
            return Some(range);
        }
        if matches!(kind.topic, Topic::Unchecked) {
            return Some(Range::Tile);
        }
        let mut allowed: Vec<&str> = kind.ranges.iter().map(|range| range.word(dialect)).collect();
        allowed.dedup();
        if let Some(range) = named().next_back() {
            if dialect.is_open() && outcome != Outcome::Lost {
                return Some(range);
            }
            let message = format!("`{}` can't be required at the range `{written}`", kind.name);
            let finding = Finding::new(Code::GameValue, written.span, message);
            self.log.add(finding.help(format!("use {}", quoted_list(&allowed, "or"))), outcome);
            return None;
        }
        let finding = unknown("range", written, allowed.iter().copied(), self.log);
        let default = kind.ranges[0];
        if dialect >= Dialect::V31 {
            self.log.add(finding, outcome);
            return None;
        }
        let note = format!("the server uses `{}` in its place", default.word(dialect));
        let is_meant = written.is("Tile") && default == Range::Tile;
        let is_suggested =
            finding.fix.as_ref().is_some_and(|fix| fix.replacement.trim_matches('"') == allowed[0]);
        if is_meant || is_suggested {
            let word = if is_meant { "Tile" } else { written.text };
            let message = format!("{} has no range `{word}`", dialect.title());
            let finding = Finding::new(Code::GameQuirk, written.span, message).note(note);
            let meant = format!("\"{}\"", allowed[0]);
            let finding = finding.help(format!("write `{meant}`")).fix(written.span, meant);
            self.log.loads(finding.certain_if(is_meant));
        } else {
            self.log.loads(finding.note(note));
        }
        Some(default)
    }

    fn check_survival(&mut self, requirement: &Requirement, row: &Keys) {
        let help = match requirement.kind.topic {
            Topic::Nothing | Topic::Unchecked => return,
            Topic::Building | Topic::Site if requirement.range >= Range::Player => return,
            Topic::Building | Topic::Site => "a building survives only at `Player` range or wider",
            _ if !["Tech", "Nation"].contains(&requirement.kind.name) => {
                "only a building, a tech or a nation can survive"
            }
            _ if requirement.range == Range::World => return,
            _ => "it survives only at `World` range",
        };
        let span = row.entry("survives").map_or(row.span, |entry| entry.values[0].span);
        let finding = Finding::new(Code::GameValue, span, "this requirement can't have `survives`");
        self.log.refused(finding.note(help).help("write FALSE here").fix(span, "FALSE"));
    }

    /// `subject`, if the name is right.
    fn among(
        &mut self,
        known: &Vocabulary,
        name: Text,
        subject: Subject,
        outcome: Outcome,
    ) -> Option<Subject> {
        let subject = if known.is_known() { subject } else { Subject::Unchecked };
        known.admits(name.unqualified(), outcome, self.log).then_some(subject)
    }

    fn subject(&mut self, topic: Topic, name: Text, outcome: Outcome) -> Option<Subject> {
        let (catalog, log) = (self.catalog, &mut *self.log);
        let flag = Subject::ExtraFlag;
        Some(match topic {
            Topic::Nothing => Subject::Always,
            Topic::Tech if name.is("None") => Subject::Always,
            Topic::Output => match GOODS.into_iter().find(|good| name.is(good)) {
                Some(good) => Subject::Good(good),
                None => {
                    log.add(unknown("output type", name, GOODS.into_iter(), log), outcome);
                    return None;
                }
            },
            Topic::Terrain => Subject::Terrain(catalog.terrains.find(name, outcome, log)?),
            Topic::Extra => Subject::Extra(catalog.extras.find(name, outcome, log)?),
            Topic::Resource => Subject::Extra(catalog.resource(name, outcome, log)?),
            Topic::Tech => Subject::Tech(catalog.techs.find(name, outcome, log)?),
            Topic::Government => Subject::Government(catalog.governments.find(name, outcome, log)?),
            Topic::Building => Subject::Building(catalog.buildings.find(name, outcome, log)?),
            Topic::Site => Subject::Site(catalog.buildings.find(name, outcome, log)?),
            Topic::UnitType | Topic::UnitClass | Topic::UnitFlag | Topic::ClassFlag
                if !catalog.has_units() =>
            {
                Subject::Unchecked
            }
            Topic::UnitType => Subject::Unit(catalog.units.find(name, outcome, log)?),
            Topic::UnitClass => Subject::Class(catalog.classes.find(name, outcome, log)?),
            Topic::UnitFlag => self.among(&catalog.unit_flags, name, Subject::UnitFlag, outcome)?,
            Topic::ClassFlag => {
                self.among(&catalog.class_flags, name, Subject::ClassFlag, outcome)?
            }
            Topic::TechFlag => self.among(&catalog.tech_flags, name, Subject::TechFlag, outcome)?,
            Topic::TerrainFlag => {
                self.among(&catalog.terrain_flags, name, Subject::TerrainFlag, outcome)?
            }
            Topic::ExtraFlag => {
                self.among(&catalog.extra_flags, name, flag(FlagOwner::Extra), outcome)?
            }
            Topic::BuildingFlag => {
                self.among(&catalog.building_flags, name, Subject::Other, outcome)?
            }
            Topic::Listed(listing) => {
                let known = catalog.listing(listing, name.unqualified());
                self.among(&known, name, Subject::Other, outcome)?
            }
            Topic::Threshold(quantity, bound) => {
                Subject::Threshold(quantity, bound, self.threshold(quantity, name, outcome)?)
            }
            Topic::Unchecked => Subject::Unchecked,
            _ => self.word_subject(topic, name, outcome)?,
        })
    }

    /// The subject of a requirement whose name is one of the engine's own words.
    fn word_subject(&mut self, topic: Topic, name: Text, outcome: Outcome) -> Option<Subject> {
        let name = name.unqualified();
        let (words, subject) = match topic {
            Topic::TerrainClass => (&words::TERRAIN_CLASSES, Subject::Water(name.is("Oceanic"))),
            Topic::Alteration => (&words::ALTERATIONS, Subject::Alteration),
            Topic::RoadFlag => (&words::ROAD_FLAGS, Subject::ExtraFlag(FlagOwner::Road)),
            // A requirement may name a retired flag, though no base may have it.
            Topic::BaseFlag if words::BASE_FLAGS.releases_with(name.text).is_some() => {
                return Some(Subject::ExtraFlag(FlagOwner::Base));
            }
            Topic::BaseFlag => (&words::BASE_FLAGS, Subject::ExtraFlag(FlagOwner::Base)),
            Topic::CityTile if name.is("Center") => return Some(Subject::Center),
            Topic::CityTile if name.is("Claimed") => return Some(Subject::Claimed),
            Topic::CityTile => (&words::CITY_TILES, Subject::Other),
            Topic::CityStatus if name.is("Celebration") => {
                (&words::CITY_STATUSES, Subject::Celebrating)
            }
            Topic::CityStatus => (&words::CITY_STATUSES, Subject::Other),
            Topic::Activity => (&words::ACTIVITIES, Subject::Activity),
            Topic::Word(words) => (words, Subject::Other),
            _ => return Some(Subject::Unchecked),
        };
        let known = self.words(words);
        let is_let_through = matches!(topic, Topic::CityTile | Topic::CityStatus)
            || words.noun == words::PLAYER_STATES.noun;
        if is_let_through && !self.dialect.is_open() && !known.has(name) {
            let note = "the server loads it, and never counts the requirement as met";
            self.log.loads(known.unknown(name, self.log).note(note));
            return Some(Subject::Unmeetable);
        }
        if !known.admits(name, outcome, self.log) {
            return None;
        }
        let is_known = words.releases_with(name.text).is_some();
        Some(if is_known { subject } else { Subject::Unchecked })
    }

    fn threshold(&mut self, quantity: &Quantity, name: Text, outcome: Outcome) -> Option<i64> {
        let number = leading_number(name.text);
        let is_plain = name.text.trim().parse() == Ok(number);
        let finding = match is_plain {
            true => {
                Finding::new(Code::GameValue, name.span, format!("{number} is out of range here"))
            }
            false => {
                Finding::new(Code::GameValue, name.span, format!("`{name}` is not a whole number"))
            }
        };
        let (low, high) = (quantity.thresholds.start(), quantity.thresholds.end());
        if !quantity.thresholds.contains(&number) {
            let help = match *high == i64::from(i32::MAX) {
                true => format!("write a number that is at least {low}"),
                false => format!("write a number from {low} to {high}"),
            };
            self.log.add(finding.help(help), outcome);
            return None;
        }
        if !is_plain {
            let finding = finding.note(format!("the server reads it as {number}"));
            self.log.loads(finding.help("write it in digits alone"));
        }
        Some(number)
    }
}

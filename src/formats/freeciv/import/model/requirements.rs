//! Reads one requirement, and checks its kind, name and range.

use super::kinds::{Bound, EVERY_RANGE, Kind, Quantity, Range, Target, Topic};
use super::{GOODS, Loader};
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Outcome, Record, Shape, Text, is_slip};
use crate::source::Span;

/// The words that the engine's own inputs stand for.
pub const CENTER: &str = "Center";
pub const CELEBRATION: &str = "Celebration";
pub const FORTIFIED: &str = "Fortified";
pub const LAND: &str = "Land";
pub const OCEANIC: &str = "Oceanic";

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
    pub kind: &'static Kind,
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
        self.kind.ranges() == [Range::World]
    }

    /// The ranges of its kind that lie within its own.
    pub fn inner_ranges(&self) -> impl Iterator<Item = Range> + use<> {
        let allowed = self.kind.ranges();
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
    pub(super) fn requirement(&mut self, row: &Record, outcome: Outcome) -> Option<Requirement> {
        let written_kind = row.text("type")?;
        let (name, written_range) = (self.requirement_name(row, outcome), row.text("range"));
        if written_range.is_none() {
            self.log.escalate(row, "range", outcome);
        }
        let (present, survives) = (row.flag("present").unwrap_or(true), row.is("survives"));
        let kind = self.kind(written_kind, outcome)?;
        let name = name?;
        let subject = self.subject(kind, &name, outcome);
        let written_range = written_range?;
        let range = self.range(kind, written_range, outcome)?;
        let spans = [written_kind.span, name.span, written_range.span];
        let requirement = Requirement {
            kind,
            kind_name: if kind.name.is_empty() { &written_kind.text } else { &kind.name }.clone(),
            name: name.text,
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

    fn requirement_name(&mut self, row: &Record, outcome: Outcome) -> Option<Text> {
        let Some(value) = row.value("name") else {
            self.log.escalate(row, "name", outcome);
            return None;
        };
        let name = match &value.shape {
            Shape::Text(text) => text.text.clone(),
            Shape::Integer(number) => number.to_string(),
            Shape::Flag(on) => u8::from(*on).to_string(),
            _ => {
                let message = "a requirement's name can't be a decimal";
                let finding = Finding::new(Code::GameValue, value.span, message);
                self.log.add(finding.help("write a whole number"), outcome);
                return None;
            }
        };
        Some(Text::new(name, value.span))
    }

    fn kind(&mut self, written: &Text, outcome: Outcome) -> Option<&'static Kind> {
        let dialect = self.dialect;
        let kinds = || Kind::all().filter(move |kind| kind.is_in(dialect));
        let named = Kind::all().find(|kind| written.is(&kind.name));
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
                let (first, last) = kind.dialects();
                Finding::new(Code::GameName, written.span, message).help(if dialect < first {
                    format!("remove the row; the type came with {}", first.title())
                } else {
                    format!("remove the row; {} was the last to have the type", last.title())
                })
            }
            None if dialect.is_open() && !kinds().any(|kind| is_slip(written, &kind.name)) => {
                return Some(Kind::unknown());
            }
            None => self.log.unknown_name("requirement type", written, kinds().map(|it| &*it.name)),
        };
        self.log.add(finding, outcome);
        None
    }

    fn range(&mut self, kind: &Kind, written: &Text, outcome: Outcome) -> Option<Range> {
        let dialect = self.dialect;
        let named = || EVERY_RANGE.iter().copied().filter(|range| written.is(range.word(dialect)));
        if let Some(range) = named().find(|range| kind.allows(*range, dialect)) {
            return Some(range);
        }
        if matches!(kind.topic, Topic::Unchecked) {
            return Some(Range::Tile);
        }
        let mut allowed: Vec<&str> =
            kind.ranges().iter().map(|range| range.word(dialect)).collect();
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
        let finding = self.log.unknown_name("range", written, allowed.iter().copied());
        let default = kind.ranges()[0];
        if dialect >= Dialect::V31 {
            self.log.add(finding, outcome);
            return None;
        }
        let note = format!("the server uses `{}` in its place", default.word(dialect));
        let is_meant = written.is("Tile") && default == Range::Tile;
        let is_suggested =
            finding.fix.as_ref().is_some_and(|fix| fix.replacement.trim_matches('"') == allowed[0]);
        if is_meant || is_suggested {
            let word = if is_meant { "Tile" } else { written.as_str() };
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

    fn check_survival(&mut self, requirement: &Requirement, row: &Record) {
        let help = match requirement.kind.topic {
            Topic::Nothing | Topic::Unchecked => return,
            Topic::Building | Topic::Site if requirement.range >= Range::Player => return,
            Topic::Building | Topic::Site => "a building survives only at `Player` range or wider",
            _ if !["Tech", "Nation"].contains(&&*requirement.kind.name) => {
                "only a building, a tech or a nation can survive"
            }
            _ if requirement.range == Range::World => return,
            _ => "it survives only at `World` range",
        };
        let span = row.value("survives").map_or(row.span, |value| value.span);
        let finding = Finding::new(Code::GameValue, span, "this requirement can't have `survives`");
        self.log.refused(finding.note(help).help("write FALSE here").fix(span, "FALSE"));
    }

    fn subject(&mut self, kind: &Kind, name: &Text, outcome: Outcome) -> Option<Subject> {
        if let Some((quantity, bound)) = kind.threshold() {
            return Some(Subject::Threshold(
                quantity,
                bound,
                self.threshold(quantity, name, outcome)?,
            ));
        }
        let (catalog, log) = (self.catalog, &mut *self.log);
        Some(match kind.topic {
            Topic::Nothing => Subject::Always,
            Topic::Tech if name.is("None") => Subject::Always,
            Topic::Terrain => Subject::Terrain(catalog.terrains.find(name, outcome, log)?),
            Topic::Resource if let Some(place) = catalog.resource(name) => Subject::Extra(place),
            Topic::Extra | Topic::Resource => {
                Subject::Extra(catalog.extras.find(name, outcome, log)?)
            }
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
            Topic::Unchecked => Subject::Unchecked,
            _ => self.word_subject(kind, name, outcome)?,
        })
    }

    /// The subject of a requirement whose name no table of ours has a member for.
    fn word_subject(&mut self, kind: &Kind, name: &Text, outcome: Outcome) -> Option<Subject> {
        let known = self.objects.vocabulary(&kind.of);
        let subject = match kind.topic {
            Topic::Output => {
                GOODS.into_iter().find(|it| name.is(it)).map_or(Subject::Other, Subject::Good)
            }
            Topic::TerrainClass => Subject::Water(name.is(OCEANIC)),
            Topic::TerrainFlag => Subject::TerrainFlag,
            Topic::Alteration => Subject::Alteration,
            Topic::ExtraFlag => Subject::ExtraFlag(FlagOwner::Extra),
            Topic::RoadFlag => Subject::ExtraFlag(FlagOwner::Road),
            // A requirement may name a retired flag, though no base may have it.
            Topic::BaseFlag if known.ever_has(name) => {
                return Some(Subject::ExtraFlag(FlagOwner::Base));
            }
            Topic::CityTile if name.is(CENTER) => Subject::Center,
            Topic::CityTile if name.is("Claimed") => Subject::Claimed,
            Topic::CityStatus if name.is(CELEBRATION) => Subject::Celebrating,
            Topic::TechFlag => Subject::TechFlag,
            Topic::UnitFlag => Subject::UnitFlag,
            Topic::ClassFlag => Subject::ClassFlag,
            Topic::Activity => Subject::Activity,
            _ => Subject::Other,
        };
        if known.admits(name) {
            // A flag that nothing declares is one that nothing has.
            let is_flag = known.is_known() && self.objects.schema.kind(&kind.of).within.is_some();
            // What is in a file of its own is checked once that file is read.
            let is_checked = known.has(name) || is_flag || kind.topic == Topic::Listed;
            return Some(if is_checked { subject } else { Subject::Unchecked });
        }
        let finding = known.unknown(name, self.log);
        let is_let_through =
            matches!(kind.topic, Topic::CityTile | Topic::CityStatus | Topic::PlayerState);
        if is_let_through && !self.dialect.is_open() {
            self.log.loads(
                finding.note("the server loads it, and never counts the requirement as met"),
            );
            return Some(Subject::Unmeetable);
        }
        self.log.add(finding, outcome);
        None
    }

    fn threshold(&mut self, quantity: &Quantity, name: &Text, outcome: Outcome) -> Option<i64> {
        let number = leading_number(name);
        let is_plain = name.text.trim().parse() == Ok(number);
        let finding = match is_plain {
            true => {
                Finding::new(Code::GameValue, name.span, format!("{number} is out of range here"))
            }
            false => {
                Finding::new(Code::GameValue, name.span, format!("`{name}` is not a whole number"))
            }
        };
        let [low, high] = quantity.thresholds();
        if !(low..=high).contains(&number) {
            let help = match high == i64::from(i32::MAX) {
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

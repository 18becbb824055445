//! The inputs that are made for requirements that the engine's own inputs can't settle.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Writer;
use super::conditions::View;
use crate::diagnostic::{Advice, Code, Finding, quoted_list};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::{
    Bound, Multiplier, Quantity, Range, Requirement, Ruleset, Subject,
};
use crate::formats::tree::{Cell, Declaration, Expr, Ident, Input, Type, snake_case};
use crate::model::{self, InputBinding, Query};
use crate::number::{Operator, Scalar};
use crate::objects::Scope;
use crate::sorting::Sort;
use crate::source::Span;

/// No made input reaches further from 0, whatever the thresholds on it.
const FARTHEST: i64 = 1_000_000;

/// The kinds of the queries that no requirement has.
pub const OUTER_TILE: &str = "outer_tile";
pub const CORNER_TILE: &str = "corner_tile";
pub const POLICY: &str = "policy";

pub struct MadeInputs {
    /// By the name that each has unless that is taken.
    made: IndexMap<String, MadeInput>,
    /// What the effects ask about, and what `obsolete_by` rows do, each as a [`topic`].
    of_effects: FxHashSet<String>,
    of_buildings: FxHashSet<String>,
    /// The techs and buildings that matter at a narrower range too.
    told_apart: FxHashSet<String>,
    /// The row with the narrowest range for each tech and building that a yield depends on.
    narrowest: Vec<Requirement>,
}

struct MadeInput {
    input: Input,
    /// What it stands for, as a sentence.
    meaning: String,
    binding: InputBinding,
    query: Option<Query>,
    /// A name in it that nothing at hand declares.
    unchecked: Option<String>,
}

/// What a new input stands for.
struct Meaning {
    sentence: String,
    origin: Span,
    binding: InputBinding,
}

impl Meaning {
    fn new(sentence: impl Into<String>, origin: Span, scope: Scope) -> Self {
        let binding = InputBinding { scope, requirement: None };
        Meaning { sentence: sentence.into(), origin, binding }
    }

    fn standing_for(mut self, requirement: model::Requirement) -> Self {
        self.binding.requirement = Some(requirement);
        self
    }
}

/// A requirement as an input's binding has it. A threshold's has no name.
pub fn bound_requirement(kind: &str, name: &str, range: Range) -> model::Requirement {
    let range = range.word(Dialect::V32).to_owned();
    model::Requirement { range, ..model::Requirement::new(kind, name) }
}

/// Whose surroundings a flag describes.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Tile,
    /// The working city's own tile.
    Center,
    Attacker,
}

/// A row's kind, name and range, in the form of a name. All thresholds on a quantity are one topic.
fn topic(row: &Requirement, range: Range, dialect: Dialect) -> String {
    let name = if matches!(row.subject, Subject::Threshold(..)) { "" } else { &row.name };
    snake_case(&format!("{} {} {name}", range.word(dialect), row.kind_name))
}

/// The set input that a row asks about, with the member.
fn member_of<'r>(row: &Requirement, ruleset: &'r Ruleset) -> Option<[&'r str; 2]> {
    match row.subject {
        Subject::Tech(tech) => Some(["techs", ruleset.techs[tech].entity.member.as_str()]),
        Subject::Building(building) | Subject::Site(building) => {
            Some(["buildings", ruleset.buildings[building].entity.member.as_str()])
        }
        _ => None,
    }
}

fn query(row: &Requirement, range: Range) -> Query {
    Query {
        survives: row.survives,
        ..Query::of(bound_requirement(&row.kind_name, &row.name, range))
    }
}

impl MadeInputs {
    pub fn new(ruleset: &Ruleset, is_for_map: bool) -> Self {
        let topic = |row: &Requirement| topic(row, row.range, ruleset.dialect);
        let effects = ruleset.effects.iter().filter(|effect| !effect.ty.is_about_work());
        let obsolete_by = ruleset.buildings.iter().flat_map(|building| &building.obsolete_by);
        let mut told_apart = FxHashSet::default();
        for rows in effects.clone().map(|effect| &effect.requirements) {
            let is_ruled_out_nearer = |row: &&Requirement| {
                let is_nearer =
                    |other: &Requirement| other.subject == row.subject && other.range < row.range;
                row.present && rows.iter().any(|other| !other.present && is_nearer(other))
            };
            told_apart.extend(rows.iter().filter(is_ruled_out_nearer).map(topic));
        }
        // Only a map asks at which range a tech or a building counts.
        let outputs = effects.clone().filter(|effect| is_for_map && effect.ty.is_output());
        let mut rows: Vec<&Requirement> = outputs.flat_map(|it| &it.requirements).collect();
        let matters =
            |building: usize| rows.iter().any(|row| row.subject == Subject::Building(building));
        let lapsing = ruleset.buildings.iter().enumerate().filter(|(place, _)| matters(*place));
        rows.extend(Vec::from_iter(lapsing.flat_map(|(_, building)| &building.obsolete_by)));
        rows.retain(|row| member_of(row, ruleset).is_some() && row.range != Range::Local);
        rows.order_by_key(|row| row.range);
        let mut narrowest = IndexMap::<_, &Requirement>::new();
        for row in rows {
            let first = *narrowest.entry(member_of(row, ruleset)).or_insert(row);
            let is_wider = first.range.max(Range::City) < row.range;
            told_apart.extend(is_wider.then(|| topic(row)));
        }
        MadeInputs {
            told_apart,
            narrowest: narrowest.into_values().cloned().collect(),
            made: IndexMap::new(),
            of_effects: effects.flat_map(|effect| &effect.requirements).map(topic).collect(),
            of_buildings: obsolete_by.map(topic).collect(),
        }
    }
}

impl Writer<'_> {
    fn made(&mut self, name: &str, ty: Type, meaning: Meaning) -> &mut MadeInput {
        let Meaning { sentence: meaning, origin, binding } = meaning;
        self.inputs.made.entry(name.to_owned()).or_insert_with(|| {
            let input = Input::new(self.tree.names.value(&[name]), ty);
            MadeInput {
                input: Input { origin: Some(origin), ..input },
                meaning,
                binding,
                query: None,
                unchecked: None,
            }
        })
    }

    /// A number whose range is widened, if need be, to hold `values`.
    fn number(
        &mut self,
        name: &str,
        values: RangeInclusive<i64>,
        default: i64,
        meaning: Meaning,
    ) -> Expr {
        let [low, high, default] =
            [*values.start(), *values.end(), default].map(|end| end.clamp(-FARTHEST, FARTHEST));
        let input = &mut self.made(name, Type::Range(default, default), meaning).input;
        if let Type::Range(lowest, highest) = &mut input.ty {
            (*lowest, *highest) = (low.min(*lowest), high.max(*highest));
            input.default.get_or_insert(Cell::number(Scalar::whole(default)));
        }
        Expr::from(&input.name)
    }

    pub(super) fn flag(&mut self, row: &Requirement, range: Range, place: Place) -> Expr {
        let dialect = self.ruleset.dialect;
        let topic = topic(row, range, dialect);
        let is_shared = self.inputs.of_effects.contains(&topic);
        let (name, whose) = match place {
            Place::Center if is_shared || range == Range::Tile => {
                (format!("center_{topic}"), " for the city's own tile")
            }
            Place::Center => (topic, " for the city's own tile"),
            Place::Attacker => (topic.replacen("local", "attacker", 1), " for the attacker"),
            Place::Tile => (topic, ""),
        };
        let (kind, asked, word) = (&row.kind_name, &row.name, range.word(dialect));
        let sentence = format!("The requirement {kind} `{asked}` is met at {word} range{whose}.");
        let meaning = match place {
            Place::Center => Meaning::new(sentence, row.span, Scope::City),
            Place::Tile | Place::Attacker => Meaning::new(sentence, row.span, range.scope())
                .standing_for(bound_requirement(kind, asked, range)),
        };
        let made = self.made(&name, Type::Flag, meaning);
        made.query = Some(Query { of_center: place == Place::Center, ..query(row, range) });
        if row.subject == Subject::Unchecked {
            made.unchecked = Some(asked.clone());
        }
        Expr::from(&made.input.name)
    }

    /// The flag for a row's range, or any for a range within it that the ruleset asks about.
    pub(super) fn flags(&mut self, row: &Requirement, place: Place) -> Expr {
        // Other inputs settle the narrowest of its ranges.
        let settled: &[Range] = match row.subject {
            Subject::Building(_) | Subject::Site(_) | Subject::Celebrating => {
                &[Range::Tile, Range::City]
            }
            Subject::Claimed | Subject::Other | Subject::Unchecked => &[],
            _ if place == Place::Center => &[],
            _ => &[Range::Tile],
        };
        let is_asked = |range: &Range| {
            let topic = topic(row, *range, self.ruleset.dialect);
            let by_effects = place != Place::Center && self.inputs.of_effects.contains(&topic);
            let is_theirs = place == Place::Center || *range >= Range::City;
            let by_buildings = is_theirs && self.inputs.of_buildings.contains(&topic);
            !settled.contains(range) && (by_effects || by_buildings)
        };
        let ranges: Vec<Range> = row.inner_ranges().filter(is_asked).chain([row.range]).collect();
        Expr::any(ranges.into_iter().map(|range| self.flag(row, range, place)))
    }

    /// Those of the tile's own flags within a row's range that effects ask about.
    pub(super) fn flags_of_effects(&mut self, row: &Requirement) -> Expr {
        let is_asked = |range: &Range| {
            *range != Range::Tile
                && self.inputs.of_effects.contains(&topic(row, *range, self.ruleset.dialect))
        };
        let ranges: Vec<Range> = row.inner_ranges().chain([row.range]).filter(is_asked).collect();
        Expr::any(ranges.into_iter().map(|range| self.flag(row, range, Place::Tile)))
    }

    pub(super) fn threshold(
        &mut self,
        row: &Requirement,
        quantity: &Quantity,
        bound: Bound,
        limit: i64,
        view: View,
    ) -> Expr {
        // The defender is on the tile.
        if row.kind.of == "units" && limit == 0 && row.range == Range::Tile && !view.has_city() {
            return Expr::Flag(false);
        }
        let dialect = self.ruleset.dialect;
        let is_asked = |(place, range): &(usize, Range)| {
            *place == 0 || self.inputs.of_effects.contains(&topic(row, *range, dialect))
        };
        let inner = row.inner_ranges().enumerate().filter(is_asked).map(|(_, range)| range);
        let ranges: Vec<Range> = inner.chain([row.range]).collect();
        let operator = if bound == Bound::AtLeast { Operator::AtLeast } else { Operator::AtMost };
        let reached =
            |range| self.quantity(row, quantity, range, bound, limit).apply(operator, limit);
        Expr::any(ranges.into_iter().map(reached))
    }

    fn quantity(
        &mut self,
        row: &Requirement,
        quantity: &Quantity,
        range: Range,
        bound: Bound,
        limit: i64,
    ) -> Expr {
        let noun = row.kind.of.as_str();
        let words = noun.replace('_', " ");
        let whose = range.owner();
        let sentence = match (range, bound) {
            _ if row.is_global() => format!("The {words}."),
            (Range::Local | Range::Tile | Range::City | Range::Player, _) => {
                format!("The {whose}'s {words}.")
            }
            (_, Bound::AtLeast) => format!("The highest figure for {words} at {whose} range."),
            (_, Bound::AtMost) => format!("The lowest figure for {words} at {whose} range."),
        };
        let meaning = Meaning::new(sentence, row.span, range.scope());
        let meaning = meaning.standing_for(bound_requirement(&row.kind_name, "", range));
        let [low, high] = quantity.values;
        let default = if noun == "year" { self.ruleset.parameters.start_year } else { low.max(0) };
        // Each threshold needs a value on either side of it.
        let values = match bound {
            Bound::AtLeast if noun == "year" => low.min(limit - 1)..=high.max(limit),
            Bound::AtLeast => low..=high.max(limit),
            Bound::AtMost => low..=high.max(limit + 1),
        };
        self.number(&row.kind.input_name(range), values, default, meaning)
    }

    /// Whether the worked tile is within a row's range of the city's own. By default it is.
    pub(super) fn is_beside_city(&mut self, row: &Requirement) -> Expr {
        let mut is_not = |name: &str, meaning: &str| {
            let meaning = Meaning::new(meaning, row.span, Scope::Tile);
            let made = self.made(name, Type::Flag, meaning);
            made.query = Some(Query::of(bound_requirement(name, "", Range::Tile)));
            Expr::from(&made.input.name).negated()
        };
        let is_inner = is_not(OUTER_TILE, "The tile is not one of those beside its city.");
        if row.range == Range::Adjacent {
            return is_inner;
        }
        Expr::all([is_inner, is_not(CORNER_TILE, "The tile touches its city only at a corner.")])
    }

    /// Whether the ruleset tells a tech or a building that is near from one that is further off.
    pub(super) fn is_told_apart(&self, row: &Requirement) -> bool {
        self.inputs.told_apart.contains(&topic(row, row.range, self.ruleset.dialect))
    }

    pub(super) fn policy(&mut self, multiplier: &Multiplier) -> Expr {
        let Multiplier { entity, start, stop, default, .. } = multiplier;
        let name = format!("policy_{}", snake_case(entity.title.as_str()));
        let meaning = format!("The setting of the policy `{}`.", entity.title);
        let meaning = Meaning::new(meaning, entity.section.span, Scope::Player);
        let input = self.number(&name, *start..=*stop, *default, meaning);
        let asked = bound_requirement(POLICY, entity.section.title(), Range::Player);
        self.inputs.made[&name].query = Some(Query::of(asked));
        input
    }

    pub(super) fn penalty_switch(&mut self, default: bool, origin: Span) -> Expr {
        let meaning = "The engine itself lifts the penalty while a city celebrates, as freecivx's \
                       does and Freeciv's own does not.";
        let meaning = Meaning::new(meaning, origin, Scope::Game);
        let input = &mut self.made("celebration_lifts_penalty", Type::Flag, meaning).input;
        input.default = default.then(|| Cell::flag(true));
        Expr::from(&input.name)
    }

    /// Declares them, with one note for them all.
    pub(super) fn made_inputs(&mut self, whole: Span) {
        let made: Vec<MadeInput> = std::mem::take(&mut self.inputs.made).into_values().collect();
        // The first may be in a file that many rulesets share, where a note would not be shown.
        let origins = || made.iter().filter_map(|made| made.input.origin);
        let own = origins().find(|origin| origin.file == self.ruleset.effects_start.file);
        let fallback = if self.ruleset.units.is_empty() { Some(whole) } else { origins().next() };
        let mut note = own.or(fallback).and_then(|place| note(&made, place));
        if self.ruleset.units.is_empty() {
            let message = "there are no unit types, so `unit` is a stand-in with one move on land";
            note = Some(match note {
                Some(note) => note.note(message),
                None => Finding::new(Code::ExtraInput, whole, message)
                    .help("for the ruleset's own units, put its `units.ruleset` in the folder"),
            });
        }
        if let Some(note) = note {
            self.log.loads(note);
        }
        for row in &self.inputs.narrowest {
            if let Some([input, member]) = member_of(row, self.ruleset) {
                self.tree.bindings.bind_query(input, member, query(row, row.range));
            }
        }
        for MadeInput { input, meaning, binding, query, .. } in made {
            query
                .into_iter()
                .for_each(|it| self.tree.bindings.bind_query(input.name.as_str(), "", it));
            self.tree.bindings.bind_input(input.name.as_str(), binding);
            let meaning = meaning.replace(char::is_control, " ");
            self.tree.define_with_comment(Declaration::Input(input), &meaning);
        }
    }
}

fn note(made: &[MadeInput], place: Span) -> Option<Finding> {
    let first = &made.iter().find(|made| made.input.origin == Some(place)).or(made.first())?.input;
    let names: Vec<&Ident> = made.iter().map(|made| &made.input.name).collect();
    let example = match first.ty {
        Type::Range(_, high) => format!("{}={}", first.name, high.min(8)),
        _ if first.default.is_some() => format!("{}=no", first.name),
        _ => first.name.to_string(),
    };
    let finding =
        match names.len() {
            1 => Finding::new(
                Code::ExtraInput,
                place,
                format!("a requirement became the input `{}`", first.name),
            )
            .note(made[0].meaning.clone())
            .help(format!("set it like any other: `{example}`")),
            count => {
                let message = format!("the ruleset's requirements became {count} inputs");
                Finding::new(Code::ExtraInput, place, message)
                .label(format!("such as `{}`", first.name))
                .note(format!("they are {}", quoted_list(&names, "and")))
                .help(Advice { command_line: format!(
                    "set them like any other, as in `{example}`; `yieldc show` explains each"
                ), playground: format!("set them like any other, as in `{example}`") })
            }
        };
    let unchecked: Vec<&String> = made.iter().filter_map(|made| made.unchecked.as_ref()).collect();
    if unchecked.is_empty() {
        return Some(finding);
    }
    Some(finding.note(format!(
        "nothing at hand declares {}, so yieldc takes that on trust",
        quoted_list(&unchecked, "or")
    )))
}

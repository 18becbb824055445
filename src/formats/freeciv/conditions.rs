//! Turns requirements into conditions, and makes an input for each that no other can express.

use indexmap::IndexMap;

use super::requirements::{Requirement, Subject};
use super::things::{GOODS, Things};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::snake_case;
use crate::formats::writer::{Piece, one_of};
use crate::source::Span;
use crate::syntax::spelled;

/// The smallest size that the `city_size` input goes up to.
const CITY_SIZES: i64 = 40;

pub struct Conditions<'a> {
    pub things: &'a Things<'a>,
    pub findings: &'a mut Findings,
    /// Each new input's type and default, and the place that called for it.
    pub inputs: IndexMap<String, (String, Span)>,
    largest_city: i64,
}

impl<'a> Conditions<'a> {
    pub fn new(things: &'a Things<'a>, findings: &'a mut Findings) -> Self {
        Conditions { things, findings, inputs: IndexMap::new(), largest_city: CITY_SIZES }
    }

    pub fn new_input(
        &mut self,
        name: &str,
        ty: String,
        what: &str,
        span: Span,
        doubt: Option<String>,
    ) -> String {
        let first = self.inputs.get(name).map(|(_, first)| *first);
        if first.is_none() {
            let finding =
                Finding::new(Code::ExtraInput, span, format!("{what} became the input `{name}`"));
            let example =
                ty.split_once("..").map_or(name.to_owned(), |(low, _)| format!("{name}={low}"));
            let finding = finding.help(format!("set it like any other: `{example}`"));
            self.findings.push(doubt.into_iter().fold(finding, Finding::note));
        }
        self.inputs.insert(name.to_owned(), (ty, first.unwrap_or(span)));
        spelled(name)
    }

    pub fn terrains(&self, chosen: impl Fn(usize) -> bool) -> String {
        let all: Vec<&str> =
            self.things.terrains.iter().map(|terrain| terrain.name.as_str()).collect();
        let chosen: Vec<&str> =
            (0..all.len()).filter(|terrain| chosen(*terrain)).map(|terrain| all[terrain]).collect();
        one_of("terrain", &chosen, &all).unwrap_or("yes".to_owned())
    }

    pub fn extra(&self, extra: usize) -> String {
        let name = spelled(&self.things.extras[extra].name);
        if self.things.extra_details[extra].resource.is_some() {
            format!("resource == {name}")
        } else {
            format!("{name} in extras")
        }
    }

    /// `has_good` is false for the effects that the engine works out with no good in view.
    pub fn all(&mut self, requirements: &[Requirement], has_good: bool) -> Vec<Piece> {
        let condition = |requirement: &Requirement| match requirement.subject {
            Subject::Good(_) if !has_good => {
                Piece::at(if requirement.present { "no" } else { "yes" }, requirement.span)
            }
            _ => Piece::at(self.condition(requirement, &[]), requirement.span),
        };
        requirements.iter().map(condition).collect()
    }

    /// `asking` holds the buildings whose obsolescence is being worked out.
    pub fn condition(&mut self, requirement: &Requirement, asking: &[usize]) -> String {
        let things = self.things;
        let mut ways: Vec<String> = match &requirement.subject {
            Subject::Unmeetable => return "no".to_owned(),
            Subject::Good(good) => vec![format!("good == {}", GOODS[*good])],
            Subject::Terrains(terrains) => {
                vec![self.terrains(|terrain| terrains.contains(&terrain))]
            }
            Subject::Alteration(job) => vec![
                self.terrains(|terrain| things.terrain_details[terrain].alterations.contains(job)),
            ],
            Subject::Water(is_water) => {
                vec![format!("{}terrain.water", if *is_water { "" } else { "not " })]
            }
            Subject::Extras(extras) => extras.iter().map(|extra| self.extra(*extra)).collect(),
            Subject::ExtraFlag => (0..things.extras.len())
                .filter(|extra| things.extras[*extra].has_flag(&requirement.name))
                .map(|extra| self.extra(extra))
                .collect(),
            Subject::Techs(techs) => techs
                .iter()
                .map(|tech| format!("{} in techs", spelled(&things.techs[*tech].name)))
                .collect(),
            Subject::Government(government) => {
                vec![format!("government == {}", spelled(&things.governments[*government].name))]
            }
            Subject::Building(building) => vec![self.building(*building, asking)],
            Subject::Center => vec!["city_center".to_owned()],
            Subject::Celebrating => vec!["celebrating".to_owned()],
            Subject::CitySize(size) => {
                self.largest_city = self.largest_city.max(*size);
                let input = self.new_input(
                    "city_size",
                    format!("1..{} = 1", self.largest_city),
                    "the city's size",
                    requirement.span,
                    None,
                );
                vec![format!("{input} >= {size}")]
            }
            Subject::Other => Vec::new(),
        };
        if !requirement.is_local || requirement.subject == Subject::Other {
            let Requirement { kind, name, range, .. } = requirement;
            let what = format!("the requirement {kind} `{name}` at {range} range");
            ways.push(
                self.new_input(
                    &snake_case(&format!("{range} {kind} {name}")),
                    "flag".to_owned(),
                    &what,
                    requirement.span,
                    requirement
                        .has_unchecked_name()
                        .then(|| format!("yieldc does not check that `{name}` exists")),
                ),
            );
        }
        let holds = match &ways[..] {
            [] => "no".to_owned(),
            [only] => only.clone(),
            _ => format!("({})", ways.join(" or ")),
        };
        if requirement.present { holds } else { negated(&holds) }
    }

    /// An obsolete building counts as absent.
    fn building(&mut self, building: usize, asking: &[usize]) -> String {
        let things = self.things;
        let built = format!("{} in buildings", spelled(&things.buildings[building].name));
        let causes = &things.obsolete_by[building];
        if causes.is_empty() || asking.contains(&building) || asking.len() >= 4 {
            return built;
        }
        let asking = [asking, &[building]].concat();
        let current: Vec<String> =
            causes.iter().map(|cause| negated(&self.condition(cause, &asking))).collect();
        format!("({built} and {})", current.join(" and "))
    }
}

/// The opposite of a single test or of a bracketed condition, as a person would write it.
pub fn negated(condition: &str) -> String {
    let swaps = [(" not in ", " in "), (" in ", " not in "), (" == ", " != "), (" != ", " == ")];
    let swapped = swaps.iter().find(|(from, _)| {
        condition.contains(from) && !condition.starts_with('(') && !condition.starts_with("not ")
    });
    match (swapped, condition.strip_prefix("not ")) {
        (Some((from, to)), _) => condition.replacen(from, to, 1),
        (_, Some(plain)) => plain.to_owned(),
        _ => format!("not {condition}"),
    }
}

//! Turns requirements into conditions, and makes an input for each that no other can express.

use indexmap::IndexMap;

use super::requirements::{Requirement, Subject};
use super::rules::Writer;
use crate::diagnostic::{Code, Finding};
use crate::formats::tree::{Cell, Expr, Input, Member, Type, snake_case};
use crate::number::{Operator, Scalar};
use crate::source::Span;

/// The smallest size that the `city_size` input goes up to.
const CITY_SIZES: i64 = 40;

/// The inputs that requirements call for, by the name wished for each.
pub type MadeInputs = IndexMap<String, Input>;

impl Writer<'_> {
    pub fn made_input(
        &mut self,
        wish: &str,
        ty: Type,
        what: &str,
        span: Span,
        doubt: Option<String>,
    ) -> &mut Input {
        self.inputs.entry(wish.to_owned()).or_insert_with(|| {
            let name = self.tree.names.value(&[wish]);
            let example = match ty {
                Type::Range(low, _) => format!("{name}={low}"),
                _ => name.to_string(),
            };
            let finding =
                Finding::new(Code::ExtraInput, span, format!("{what} became the input `{name}`"))
                    .help(format!("set it like any other: `{example}`"));
            self.findings.push(doubt.into_iter().fold(finding, Finding::note));
            Input { origin: Some(span), ..Input::new(name, ty) }
        })
    }

    pub fn terrains(&self, is_chosen: impl Fn(usize) -> bool) -> Expr {
        let all: Vec<&Member> = self.members.terrains.iter().collect();
        let chosen: Vec<&Member> = (0..all.len())
            .filter(|terrain| is_chosen(*terrain))
            .map(|terrain| all[terrain])
            .collect();
        Expr::from("terrain").one_of(&chosen, &all)
    }

    pub fn extra(&self, extra: usize) -> Expr {
        let member = &self.members.extras[extra];
        if self.things.extra_details[extra].resource.is_some() {
            Expr::from("resource").equals(member)
        } else {
            Expr::from(member).within("extras")
        }
    }

    /// `has_good` is false for the effects that the engine works out with no good in view.
    pub fn all(&mut self, requirements: &[Requirement], has_good: bool) -> Expr {
        Expr::all(requirements.iter().map(|requirement| match requirement.subject {
            Subject::Good(_) if !has_good => Expr::Flag(!requirement.present).at(requirement.span),
            _ => self.condition(requirement, &[]).at(requirement.span),
        }))
    }

    /// `asking` holds the buildings whose obsolescence is being worked out.
    pub fn condition(&mut self, requirement: &Requirement, asking: &[usize]) -> Expr {
        let (things, members) = (self.things, &self.members);
        let local = match &requirement.subject {
            Subject::Unmeetable => return Expr::Flag(false),
            Subject::Good(good) => Expr::from("good").equals(&members.goods[*good]),
            Subject::Terrains(terrains) => self.terrains(|terrain| terrains.contains(&terrain)),
            Subject::Alteration(job) => {
                self.terrains(|terrain| things.terrain_details[terrain].alterations.contains(job))
            }
            Subject::Water(is_water) => {
                Expr::from("terrain").field("water").unless_negated(*is_water)
            }
            Subject::Extras(extras) => Expr::any(extras.iter().map(|extra| self.extra(*extra))),
            Subject::ExtraFlag => Expr::any(
                (0..things.extras.len())
                    .filter(|extra| things.extras[*extra].has_flag(&requirement.name))
                    .map(|extra| self.extra(extra)),
            ),
            Subject::Techs(techs) => Expr::any(
                techs.iter().map(|tech| Expr::from(&members.techs[*tech]).within("techs")),
            ),
            Subject::Government(government) => {
                Expr::from("government").equals(&members.governments[*government])
            }
            Subject::Building(building) => self.building(*building, asking),
            Subject::Center => "city_center".into(),
            Subject::Celebrating => "celebrating".into(),
            Subject::CitySize(size) => self.city_size(*size, requirement.span),
            Subject::Other => Expr::Flag(false),
        };
        let mut ways = vec![local];
        if !requirement.is_local || requirement.subject == Subject::Other {
            let Requirement { kind, name, range, span, .. } = requirement;
            let what = format!("the requirement {kind} `{name}` at {range} range");
            let doubt = requirement
                .has_unchecked_name()
                .then(|| format!("yieldc does not check that `{name}` exists"));
            let wish = snake_case(&format!("{range} {kind} {name}"));
            ways.push(Expr::from(&self.made_input(&wish, Type::Flag, &what, *span, doubt).name));
        }
        Expr::any(ways).unless_negated(requirement.present)
    }

    fn city_size(&mut self, least: i64, span: Span) -> Expr {
        let input =
            self.made_input("city_size", Type::Range(1, CITY_SIZES), "the city's size", span, None);
        if let Type::Range(_, largest) = &mut input.ty {
            *largest = least.max(*largest);
        }
        input.default = Some(Cell::number(Scalar::ONE));
        Expr::from(&input.name).apply(Operator::AtLeast, least)
    }

    /// An obsolete building counts as absent.
    fn building(&mut self, building: usize, asking: &[usize]) -> Expr {
        let built = Expr::from(&self.members.buildings[building]).within("buildings");
        if asking.contains(&building) || asking.len() >= 4 {
            return built;
        }
        let (causes, asking) = (&self.things.obsolete_by[building], [asking, &[building]].concat());
        let current = causes.iter().map(|cause| self.condition(cause, &asking).negated());
        Expr::all(std::iter::once(built).chain(current))
    }
}

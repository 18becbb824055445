//! Filters and conditionals about the city that works the tile, and about its buildings.

use super::filters::total;
use super::inputs::{Count, meaning};
use super::members::chosen;
use super::{Writer, holds_any, placed};
use crate::diagnostic::{Code, Finding};
use crate::formats::tree::Expr;
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::model::{Building, Object, ReligionStage};
use crate::number::Operator;
use crate::objects::{Scope, Text};

/// The words of a city filter that hold for each of one's own cities.
const ANY_CITY: [&str; 7] = [
    forms::IN_THIS_CITY,
    forms::IN_ALL_CITIES,
    "in your cities",
    forms::IN_FOLLOWING_CITIES,
    "Your",
    "All",
    "all",
];
const NO_OWN_CITY: [&str; 5] =
    ["in foreign cities", "in non-enemy foreign cities", "in enemy cities", "Foreign", "Enemy"];

/// Each state of a city, by its long and its short word.
const STATES: [(&str, &str); 7] = [
    ("in capital", "Capital"),
    ("in all non-occupied cities", "Non-occupied"),
    ("in annexed cities", "Annexed"),
    ("in puppeted cities", "Puppeted"),
    ("in resisting cities", "Resisting"),
    ("in cities being razed", "Razing"),
    ("in holy cities", "Holy"),
];

impl<'a> Writer<'a> {
    pub(super) fn city_filter(&mut self, text: &Text) -> Expr {
        Filter::parse(text).fold(&mut |word| self.city_word(word))
    }

    /// A city filter without which its unique does nothing.
    pub(super) fn needed_city_filter(&mut self, text: &Text) -> Expr {
        let faults = self.faults;
        let test = self.city_filter(text);
        if test.as_flag() == Some(false) && self.faults == faults {
            let finding = Finding::new(Code::NeverRuns, text.span, "this unique never applies")
                .label("none of a civilization's own cities matches this")
                .help("a unique changes only the tiles of its own civilization's cities");
            self.report(finding);
        }
        placed(test, text.span)
    }

    fn city_word(&mut self, word: &Text) -> Expr {
        let (span, text) = (word.span, word.as_str());
        if let Some((_, state)) =
            STATES.iter().find(|(long, short)| [*long, *short].contains(&text))
        {
            let description = format!("Whether the city matches {state:?}.");
            let is_usual = matches!(*state, "Capital" | "Non-occupied");
            return self.flag_input(
                meaning(Scope::City, format!("{state} city"), description, span),
                is_usual,
            );
        }
        match text {
            _ if ANY_CITY.contains(&text) => Expr::Flag(true),
            _ if NO_OWN_CITY.contains(&text) => Expr::Flag(false),
            "in all coastal cities" | forms::COASTAL => {
                let description = "Whether the city is coastal, if it stands on another tile.";
                let elsewhere =
                    self.flag_input(meaning(Scope::City, "coastal_city", description, span), false);
                let test = self.engine_flag("city").choose(self.engine_flag("coastal"), elsewhere);
                self.shared(
                    "city_is_coastal",
                    "Whether the city is coastal.".to_owned(),
                    span,
                    test,
                )
            }
            "in all cities with a world wonder" => {
                let wonders =
                    chosen(&self.members.buildings, &self.rules.buildings, Object::is_world_wonder);
                let test = holds_any("buildings", wonders);
                self.shared(
                    "has_world_wonder",
                    "Whether the city has a world wonder.".to_owned(),
                    span,
                    test,
                )
            }
            "in all cities connected to capital" => {
                self.same_as("in cities connected to the capital", span)
            }
            "in all cities with a garrison" | "Garrisoned" => self.same_as("with a garrison", span),
            "in cities following our religion" => self.same_as(text, span),
            "in all cities in which the majority religion is a major religion" => {
                self.religion_reaches(ReligionStage::Founded, span)
            }
            "in all cities in which the majority religion is an enhanced religion" => {
                self.religion_reaches(ReligionStage::Enhanced, span)
            }
            "in City-State cities" => self.civ_word("City-State", span),
            _ => {
                if !self.map.is_civ_word(word) && !self.lexicon.knows(word) {
                    self.spoilt();
                }
                self.civ_word(word, span)
            }
        }
    }

    /// By name, by what it replaces or by a tag. Here the game takes no other filter.
    fn has_building(&mut self, word: &Text) -> Expr {
        let buildings = &self.rules.buildings;
        let is_sure = |it: &Object<Building>| it.is_or_replaces(word) || it.always_has(word);
        let mut tests =
            vec![holds_any("buildings", chosen(&self.members.buildings, buildings, is_sure))];
        for (name, building) in buildings.iter().filter(|(_, it)| it.has_tag(word) && !is_sure(it))
        {
            let is_built = holds_any("buildings", [&self.members.buildings[name]]);
            tests.push(Expr::all([is_built, self.tag_applies(building, word)]));
        }
        if tests[..] != [Expr::Flag(false)] {
            return Expr::any(tests);
        }
        if self.lexicon.knows(word) || self.lexicon.names_other_things(word) {
            let message = format!("`{word}` matches no building here");
            let help = "this conditional takes only a building's name or one of its tags";
            self.report(Finding::new(Code::GameQuirk, word.span, message).help(help));
        } else {
            self.spoilt();
        }
        Expr::Flag(false)
    }

    pub(super) fn about_cities(&mut self, conditional: &Unique) -> Option<Expr> {
        let span = conditional.text.span;
        let elsewhere = |building: &Text, place: &str| {
            let description = format!("Whether {:?} holds {place}.", conditional.text.as_str());
            meaning(Scope::Player, format!("{} {place}", building.as_str()), description, span)
        };
        Some(match conditional.parts() {
            ("in [] cities", [filter]) => self.city_filter(filter),
            ("if [] is constructed" | forms::WITH_BUILDING, [building]) => {
                self.has_building(building)
            }
            ("if [] is not constructed" | forms::WITHOUT_BUILDING, [building]) => {
                self.has_building(building).negated()
            }
            (
                form @ ("if [] is constructed by anybody" | "if [] is not constructed by anybody"),
                [building],
            ) => {
                let description =
                    format!("Whether another civilization has {:?}.", building.as_str());
                let abroad = meaning(
                    Scope::Game,
                    format!("{} abroad", building.as_str()),
                    description,
                    span,
                );
                let anywhere =
                    Expr::any([self.has_building(building), self.flag_input(abroad, false)]);
                anywhere.unless_negated(!form.contains("not"))
            }
            ("if [] is constructed in all [] cities", [building, filter]) => {
                let here =
                    Expr::any([self.city_filter(filter).negated(), self.has_building(building)]);
                Expr::all([here, self.flag_input(elsewhere(building, "in all other cities"), true)])
            }
            ("if [] is constructed in at least [] of [] cities", [building, least, filter]) => {
                let least = self.whole_number(least)?;
                let here = Expr::all([self.city_filter(filter), self.has_building(building)]);
                let (building, filter) = (building.as_str(), filter.as_str());
                let description =
                    format!("How many other cities match {filter:?} and have {building:?}.");
                let others = meaning(
                    Scope::Player,
                    format!("other cities with {building}"),
                    description,
                    span,
                );
                let others = self.count_input(others, Count::FEW);
                self.inputs.widen(&others, least);
                let at_least = |least: i64| others.clone().apply(Operator::AtLeast, least);
                Expr::any([at_least(least), Expr::all([here, at_least(least - 1)])])
            }
            ("in cities with a major religion", _) => {
                self.religion_reaches(ReligionStage::Founded, span)
            }
            ("in cities with an enhanced religion", _) => {
                self.religion_reaches(ReligionStage::Enhanced, span)
            }
            ("in cities with a [] religion", [filter]) => self.religion_filter(filter),
            ("in cities not following a [] religion", [filter]) => {
                self.religion_filter(filter).negated()
            }
            (forms::AT_LEAST_CITIZENS, [least, who]) => {
                self.people(who, Operator::AtLeast, least)?
            }
            ("in cities with [] []", [number, who]) => self.people(who, Operator::Equal, number)?,
            (forms::FEWER_CITIZENS, [bound, who]) => self.people(who, Operator::Less, bound)?,
            ("in cities with between [] and [] []", [least, most, who]) => Expr::all([
                self.people(who, Operator::AtLeast, least)?,
                self.people(who, Operator::AtMost, most)?,
            ]),
            _ => return None,
        })
    }

    /// The city follows the civilization's own religion.
    fn religion_filter(&mut self, filter: &Text) -> Expr {
        match filter.as_str() {
            "any" | "all" | "All" | "your" => {
                self.religion_reaches(ReligionStage::Pantheon, filter.span)
            }
            "major" => self.religion_reaches(ReligionStage::Founded, filter.span),
            "enhanced" => self.religion_reaches(ReligionStage::Enhanced, filter.span),
            word => {
                let description = format!("Whether the city's religion matches {word:?}.");
                self.flag_input(
                    meaning(Scope::City, format!("follows {word}"), description, filter.span),
                    false,
                )
            }
        }
    }

    fn people(&mut self, who: &Text, operator: Operator, bound: &Text) -> Option<Expr> {
        let (bound, span) = (self.whole_number(bound)?, who.span);
        let count = match who.as_str() {
            forms::POPULATION => self.count_input(
                meaning(Scope::City, "population", "The city's population.", span),
                Count::ONE_OR_MORE,
            ),
            "Followers of the Majority Religion" | "Followers of this Religion" => {
                let description =
                    "How many in the city follow its religion, besides its first citizen.";
                let others = self.count_input(
                    meaning(Scope::City, "other_followers", description, span),
                    Count::FEW,
                );
                total([others, self.religion_reaches(ReligionStage::Pantheon, span).choose(1, 0)])
            }
            word => {
                if !matches!(word, "Specialists" | "Unemployed")
                    && !self.rules.specialists.contains_key(word)
                {
                    self.spoilt();
                    return None;
                }
                let description = format!("How many in the city are {word:?}.");
                self.count_input(
                    meaning(Scope::City, format!("{word} in city"), description, span),
                    Count::FEW,
                )
            }
        };
        self.inputs.widen(&count, bound);
        Some(count.apply(operator, bound))
    }
}

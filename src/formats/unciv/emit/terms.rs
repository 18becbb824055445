//! A case's tests, as the words of tile filters and as conditionals.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Builder;
use crate::diagnostic::printable;
use crate::formats::emit::{Bounds, Content, Test};
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::forms::{self, filled};
use crate::formats::unciv::import::model::RESOURCE_TYPES;
use crate::formats::unciv::import::tiles::{RIVER, Sight};
use crate::formats::unciv::import::{Counted, SWITCHES};
use crate::model::{InputType, KindId, Requirement};
use crate::objects::Text;
use crate::sorting::Sort;
use crate::source::Span;

/// One thing that a unique terms for.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A word of a tile filter that no improvement matches by itself.
    Tile(String),
    /// One that an improvement does.
    Work(String),
    Without(String),
    Building(String),
    Belief(String),
    Condition(String),
}

impl Term {
    pub fn conditional(&self) -> String {
        match self {
            Term::Tile(word) | Term::Work(word) => filled(forms::IN_TILES, &[word]),
            Term::Without(word) => filled(forms::IN_TILES_WITHOUT, &[word]),
            Term::Building(title) => filled(forms::WITH_BUILDING, &[title]),
            Term::Belief(title) => filled(forms::AFTER_ADOPTING, &[title]),
            Term::Condition(text) => text.clone(),
        }
    }
}

/// The ways to pass a test, each of which needs a unique of its own. No tile takes two of them.
pub type Ways = Vec<Vec<Term>>;

pub fn tile(word: &str, is_wanted: bool) -> Term {
    if is_wanted { Term::Tile(word.to_owned()) } else { Term::Without(word.to_owned()) }
}

pub fn condition(form: &str, parameters: &[&dyn Display]) -> Term {
    Term::Condition(filled(form, parameters))
}

/// A word that stands for several members.
struct Class<'a> {
    word: String,
    members: Vec<&'a str>,
}

impl<'a> Builder<'a> {
    /// What an input stands for. Each of the engine's own is a kind by itself.
    fn requirement(&self, input: &str) -> Requirement {
        let words = self.map.tile_words();
        let resources = self.program.kind_named("Resource").map(|kind| &self.program[kind]);
        let resources = resources.into_iter().flat_map(|kind| kind.member_names());
        let unmade = (words.map(|word| Counted::Neighbours.input(word)))
            .chain(resources.map(|member| Counted::Stock.input(&self.title("Resource", member))));
        let bound = self.job.onto.bindings.requirement(input, unmade);
        bound.unwrap_or_else(|| Requirement::new(input, ""))
    }

    /// The filter whose neighbours an input counts.
    pub(super) fn neighbour_filter(&self, input: &str) -> Option<String> {
        let Requirement { kind, name, .. } = self.requirement(input);
        (kind == Counted::Neighbours.kind()).then_some(name)
    }

    /// `None` if the game has no way to test that input.
    pub(super) fn ways(&mut self, test: &Test<'a>, line: Span) -> Option<Ways> {
        let (program, is_on) = (self.program, test.is_present());
        let asked = self.requirement(test.input);
        let term = match program[program[test.slot].input].ty {
            InputType::Flag => self.flag(&asked.kind, is_on, line)?,
            InputType::Set(kind) => {
                let title = self.title(&program[kind].name.text, test.element?);
                match (test.input, is_on) {
                    ("features", _) => tile(&title, is_on),
                    ("techs", true) => condition(forms::AFTER_DISCOVERING, &[&title]),
                    ("techs", false) => condition(forms::BEFORE_DISCOVERING, &[&title]),
                    ("beliefs", true) => Term::Belief(title),
                    ("policies", true) => condition(forms::AFTER_ADOPTING, &[&title]),
                    ("policies" | "beliefs", false) => condition(forms::BEFORE_ADOPTING, &[&title]),
                    ("buildings", true) => Term::Building(title),
                    ("buildings", false) => self.lacks_building(&title, line),
                    _ => return None,
                }
            }
            InputType::Range(..) if asked.kind == Counted::Neighbours.kind() => {
                self.warn_of_implied_neighbours(test.input, &asked.name, line);
                let way = |run: RangeInclusive<i32>| {
                    vec![condition(forms::WITH_NEIGHBOURS, &[run.start(), run.end(), &asked.name])]
                };
                return Some(test.runs().map(way).collect());
            }
            InputType::Range(..) => {
                return test.bounds(program).map(|bounds| within(&asked, bounds)).collect();
            }
            InputType::Member { kind, .. } => return self.member_ways(&asked.kind, kind, test),
        };
        Some(vec![vec![term]])
    }

    fn lacks_building(&mut self, title: &str, line: Span) -> Term {
        let mut buildings = self.map.rules.buildings.values();
        if let Some(replacer) = buildings.find(|it| it.replaces.as_deref() == Some(title)) {
            self.caveats.add(
                line,
                &format!("a test that a city lacks just the {}", printable(title, 100)),
                &format!(
                    "a city with the {}, which replaces it, counts as having it",
                    replacer.name
                ),
                "test that it lacks both; to reward either, write a stage for each",
            );
        }
        condition(forms::WITHOUT_BUILDING, &[&title])
    }

    fn flag(&mut self, name: &str, is_on: bool, line: Span) -> Option<Term> {
        Some(match name {
            "river" => tile(RIVER, is_on),
            "coastal" => tile(forms::COASTAL, is_on),
            "worked" | "pillaged" => tile(name, is_on),
            "lakeside" => {
                let why = "it tests only for fresh water, which a river gives too";
                self.caveats.add(line, "`lakeside` alone", why, "test `has_fresh_water`");
                tile(forms::HAS_FRESH_WATER, is_on)
            }
            "city" => {
                let center =
                    self.map.improvements[self.map.city_center()?].name.as_str().to_owned();
                if is_on { Term::Work(center) } else { Term::Without(center) }
            }
            "golden_age" if is_on => condition(forms::IN_GOLDEN_AGE, &[]),
            "golden_age" => condition(forms::NOT_IN_GOLDEN_AGE, &[]),
            "ai_player" if is_on => condition(forms::FOR_CIVILIZATIONS, &[&forms::AI_PLAYER]),
            "ai_player" => condition(forms::FOR_CIVILIZATIONS, &[&forms::HUMAN_PLAYER]),
            _ => {
                let switch = SWITCHES.iter().find(|it| it.name == name && !it.on.contains('['))?;
                Term::Condition(if is_on { switch.on } else { switch.off? }.to_owned())
            }
        })
    }

    /// The game counts the neighbours that `river`, `lakeside` and `coastal` stand for, too.
    fn warn_of_implied_neighbours(&mut self, input: &str, word: &str, line: Span) {
        let filter = Filter::parse(&Text::new(word, line));
        let test = self.map.tile_filter(&filter, Sight::NEIGHBOUR);
        let mut waters = self.map.lake().into_iter().chain(self.map.coast());
        if test.follows_from(&["river", "has_fresh_water"])
            || waters.any(|water| self.map.passes_bare(&test, water))
        {
            self.caveats.add(
                line,
                &format!("a test of `{input}` alone"),
                "a tile's own river, lake or coast gives it such neighbours too",
                "test `river`, `has_fresh_water` or `coastal` instead",
            );
        }
    }

    fn member_ways(&self, input: &str, kind: KindId, test: &Test<'a>) -> Option<Ways> {
        let table = self.program[kind].name.text.as_str();
        let (admitted, refused) = (&test.members, &test.other_members);
        let worded = |form: &str, member: &str| condition(form, &[&self.title(table, member)]);
        let each = |form: &str| admitted.iter().map(|member| vec![worded(form, member)]).collect();
        Some(match input {
            "terrain" | "resource" | "improvement" | "road" => {
                self.tile_ways(table, admitted, refused)
            }
            "nation" if admitted.contains(&"none") => {
                let is_not = |member: &&str| {
                    let filter = format!("non-[{}]", self.title(table, member));
                    condition(forms::FOR_CIVILIZATIONS, &[&filter])
                };
                vec![refused.iter().map(is_not).collect()]
            }
            "nation" => each(forms::FOR_CIVILIZATIONS),
            "speed" => each(forms::ON_SPEED),
            "difficulty" => each(forms::ON_DIFFICULTY),
            "era" => {
                let eras = &self.program[kind].members;
                let era = |form, place: i32| Some(worded(form, &eras.get(place as usize)?.text));
                let way = |run: RangeInclusive<i32>| match run.into_inner() {
                    (first, last) if first == last => Vec::from_iter(era(forms::DURING_ERA, first)),
                    (0, last) => Vec::from_iter(era(forms::BEFORE_ERA, last + 1)),
                    (first, last) => {
                        let bounds =
                            [era(forms::FROM_ERA, first), era(forms::BEFORE_ERA, last + 1)];
                        bounds.into_iter().flatten().collect()
                    }
                };
                test.runs().map(way).collect()
            }
            _ => return None,
        })
    }

    /// The word that every member but `none` matches, if a table has a `none`.
    fn word_for_any(table: &str) -> Option<&'static str> {
        match table {
            "Resource" => Some(forms::ANY_RESOURCE),
            "Improvement" => Some(forms::IMPROVED),
            "Road" => Some(forms::ALL_ROAD),
            _ => None,
        }
    }

    /// Those with most members first.
    fn classes(&self, table: &str, all: &[&'a str]) -> Vec<Class<'a>> {
        let class = |word: &str, has: &dyn Fn(&str) -> bool| Class {
            word: word.to_owned(),
            members: all.iter().copied().filter(|member| has(member)).collect(),
        };
        let mut classes =
            Vec::from_iter(Self::word_for_any(table).map(|word| class(word, &|_| true)));
        match table {
            "Terrain" => classes.extend([(forms::LAND, false), (forms::WATER, true)].map(
                |(word, is_water)| {
                    class(word, &|member| self.is_set(table, member, "water") == is_water)
                },
            )),
            "Resource" => classes.extend(RESOURCE_TYPES.map(|kind| {
                let cell = Some(Content::Member(Some(kind.member)));
                class(&format!("{} resource", kind.title), &|it| {
                    self.cell(table, it, "type") == cell
                })
            })),
            "Improvement" => {
                let (rules, tags) = (self.map.rules, self.program.kind_named("Tag"));
                for tag in tags.into_iter().flat_map(|kind| self.program[kind].member_names()) {
                    let word = self.title("Tag", tag);
                    if !rules.terrains.values().any(|it| it.has_tag(&word))
                        && !rules.resources.values().any(|it| it.has_tag(&word))
                        && !self.map.roads.iter().any(|it| it.has_tag(&word))
                    {
                        classes.push(class(&word, &|it| {
                            self.listed(table, it, "tags").contains(&tag)
                        }));
                    }
                }
            }
            _ => {}
        }
        classes.retain(|class| class.members.len() > 1);
        classes.order_by_key(|class| std::cmp::Reverse(class.members.len()));
        classes
    }

    /// Few words that match just these members, and none of them twice.
    fn cover(&self, table: &str, classes: &[Class], members: &[&str]) -> Vec<String> {
        let (mut left, mut words) = (members.to_vec(), Vec::new());
        left.retain(|member| *member != "none");
        for class in classes {
            if class.members.iter().all(|member| left.contains(member)) {
                left.retain(|member| !class.members.contains(member));
                words.push(class.word.clone());
            }
        }
        words.extend(left.iter().map(|member| self.title(table, member)));
        words
    }

    fn tile_ways(&self, table: &str, admitted: &[&'a str], refused: &[&'a str]) -> Ways {
        let all: Vec<&str> =
            admitted.iter().chain(refused).copied().filter(|it| *it != "none").collect();
        let classes = self.classes(table, &all);
        let (wanted, unwanted) =
            (self.cover(table, &classes, admitted), self.cover(table, &classes, refused));
        let mut lacks: Vec<Term> = unwanted.into_iter().map(Term::Without).collect();
        if admitted.contains(&"none") {
            let is_bare = lacks == [tile(forms::IMPROVED, false)];
            return vec![if is_bare { vec![tile(forms::UNIMPROVED, true)] } else { lacks }];
        }
        if wanted.len() > lacks.len() + 1 {
            lacks.extend(Self::word_for_any(table).map(|word| tile(word, true)));
            return vec![lacks];
        }
        let way = |word: String| {
            if table != "Improvement" || word == forms::IMPROVED {
                return vec![Term::Tile(word)];
            }
            // An improvement's name also matches those that replace it.
            let replacers =
                self.map.improvements.iter().filter(|it| it.replaces.as_deref() == Some(&word));
            let replacers: Vec<Term> = replacers.map(|it| tile(&it.name, false)).collect();
            std::iter::once(Term::Work(word)).chain(replacers).collect()
        };
        wanted.into_iter().map(way).collect()
    }
}

/// That a number is within bounds. `None` if no conditional tests it.
fn within(asked: &Requirement, Bounds { least, most }: Bounds) -> Option<Vec<Term>> {
    let (from, until, subject, is_strict) = match asked.kind.as_str() {
        "turn" => (forms::AFTER_TURN, forms::BEFORE_TURN, "", false),
        "population" => (forms::AT_LEAST_CITIZENS, forms::FEWER_CITIZENS, forms::POPULATION, false),
        kind if kind == Counted::Stock.kind() => {
            (forms::WHEN_ABOVE, forms::WHEN_BELOW, asked.name.as_str(), true)
        }
        _ => return None,
    };
    let from = least.map(|least| condition(from, &[&(least - i32::from(is_strict)), &subject]));
    let until = most.map(|most| condition(until, &[&(most + 1), &subject]));
    Some(from.into_iter().chain(until).collect())
}

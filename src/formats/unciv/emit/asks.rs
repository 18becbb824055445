//! A case's tests, as the words of tile filters and as conditionals.

use std::ops::RangeInclusive;

use super::Builder;
use crate::diagnostic::printable;
use crate::formats::job::{Cell, Test};
use crate::formats::tree::snake_case;
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::import::SWITCHES;
use crate::formats::unciv::import::model::RESOURCE_TYPES;
use crate::formats::unciv::import::tiles::{RIVER, Sight};
use crate::model::{Input, InputType, KindId};
use crate::objects::Text;
use crate::source::Span;

/// One thing that a unique asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    /// A word of a tile filter that no improvement matches by itself.
    Tile(String),
    /// One that an improvement does.
    Work(String),
    Without(String),
    Building(String),
    Belief(String),
    Condition(String),
}

impl Ask {
    pub fn conditional(&self) -> String {
        match self {
            Ask::Tile(word) | Ask::Work(word) => format!("in [{word}] tiles"),
            Ask::Without(word) => format!("in tiles without [{word}]"),
            Ask::Building(title) => format!("in cities with a [{title}]"),
            Ask::Belief(title) => format!("after adopting [{title}]"),
            Ask::Condition(text) => text.clone(),
        }
    }
}

/// The ways to pass a test, each of which needs a unique of its own. No tile takes two of them.
pub type Ways = Vec<Vec<Ask>>;

pub fn tile(word: &str, is_wanted: bool) -> Ask {
    if is_wanted { Ask::Tile(word.to_owned()) } else { Ask::Without(word.to_owned()) }
}

fn either(is_on: bool, on: &str, off: &str) -> Ask {
    Ask::Condition(if is_on { on } else { off }.to_owned())
}

fn runs(values: &[i32]) -> impl Iterator<Item = RangeInclusive<i32>> {
    values.chunk_by(|one, next| one + 1 == *next).map(|run| run[0]..=run[run.len() - 1])
}

/// A word that stands for several members.
struct Class<'a> {
    word: String,
    members: Vec<&'a str>,
}

impl<'a> Builder<'a> {
    pub(super) fn member_names(&self, kind: KindId, values: &[i32]) -> Vec<&'a str> {
        values.iter().map(|value| self.program[kind].member_name(*value as usize)).collect()
    }

    /// `None` if the game has no way to test that input.
    pub(super) fn ways(&mut self, test: &Test, line: Span) -> Option<Ways> {
        let program = self.program;
        let input = &program[program[test.slot].input];
        let (name, is_on) = (input.name.text.as_str(), test.admitted == [1]);
        let ask = match input.ty {
            InputType::Flag => self.flag(name, is_on, line)?,
            InputType::Set(kind) => {
                let title =
                    self.titles.of(&program[kind].name.text, program.set_member(test.slot)?);
                let when = |what: &str| {
                    either(
                        is_on,
                        &format!("after {what} [{title}]"),
                        &format!("before {what} [{title}]"),
                    )
                };
                match name {
                    "features" => tile(&title, is_on),
                    "techs" => when("discovering"),
                    "beliefs" if is_on => Ask::Belief(title),
                    "policies" | "beliefs" => when("adopting"),
                    "buildings" if is_on => Ask::Building(title),
                    "buildings" => self.lacks_building(&title, line),
                    _ => return None,
                }
            }
            InputType::Range(least, most) => {
                self.doubt_implied_neighbours(input, line);
                let way = |run| self.count(input, run, least..=most);
                return runs(&test.admitted).map(way).collect();
            }
            InputType::Member { kind, .. } => return self.member_ways(name, kind, test),
        };
        Some(vec![vec![ask]])
    }

    fn lacks_building(&mut self, title: &str, line: Span) -> Ask {
        let mut buildings = self.map.rules.buildings.values();
        if let Some(heir) = buildings.find(|it| it.replaces.as_deref() == Some(title)) {
            self.refuse(
                line,
                &format!("a test that a city lacks just the {}", printable(title, 100)),
                &format!("a city with the {}, which replaces it, counts as having it", heir.name),
                "test that it lacks both; to reward either, write a stage for each",
            );
        }
        Ask::Condition(format!("in cities without a [{title}]"))
    }

    fn flag(&mut self, name: &str, is_on: bool, line: Span) -> Option<Ask> {
        Some(match name {
            "river" => tile(RIVER, is_on),
            "coastal" => tile("Coastal", is_on),
            "worked" | "pillaged" => tile(name, is_on),
            "lakeside" => {
                let why = "it tests only for fresh water, which a river gives too";
                self.refuse(line, "`lakeside` alone", why, "test `has_fresh_water`");
                tile("Fresh Water", is_on)
            }
            "city" => {
                let center =
                    self.map.improvements[self.map.city_center()?].name.as_str().to_owned();
                if is_on { Ask::Work(center) } else { Ask::Without(center) }
            }
            "golden_age" => either(is_on, "during a Golden Age", "when not in a Golden Age"),
            "ai_player" => {
                either(is_on, "for [AI player] Civilizations", "for [Human player] Civilizations")
            }
            _ => {
                let switch = SWITCHES.iter().find(|it| it.name == name && !it.on.contains('['))?;
                Ask::Condition(if is_on { switch.on } else { switch.off? }.to_owned())
            }
        })
    }

    /// The game counts the neighbours that `river`, `lakeside` and `coastal` stand for, too.
    fn doubt_implied_neighbours(&mut self, input: &Input, line: Span) {
        let Some(word) = self.neighbour_filter(input) else { return };
        let filter = Filter::parse(&Text::new(&word, line));
        let test = self.map.tile_filter(&filter, Sight::NEIGHBOUR);
        let mut waters = self.map.lake().into_iter().chain(self.map.coast());
        if test.follows_from(&["river", "has_fresh_water"])
            || waters.any(|water| self.map.passes_bare(&test, water))
        {
            self.refuse(
                line,
                &format!("a test of `{}` alone", input.name),
                "a tile's own river, lake or coast gives it such neighbours too",
                "test `river`, `has_fresh_water` or `coastal` instead",
            );
        }
    }

    /// The filter whose neighbours an input counts.
    pub(super) fn neighbour_filter(&self, input: &Input) -> Option<String> {
        let name = input.name.text.strip_prefix("adjacent_")?;
        let sources = self.job.wanted.sources;
        let origin = sources.origin(input.name.span);
        if origin != input.name.span {
            return Some(sources.text(origin).to_owned());
        }
        let new = self.job.changes.members.iter().map(|it| self.titles.of(it.table, it.name));
        self.map.tile_words().map(str::to_owned).chain(new).find(|word| snake_case(word) == name)
    }

    /// That a number is within `run`, of all that it can be.
    fn count(
        &self,
        input: &Input,
        run: RangeInclusive<i32>,
        all: RangeInclusive<i32>,
    ) -> Option<Vec<Ask>> {
        let (name, (least, most)) = (input.name.text.as_str(), run.into_inner());
        let (from, until) = match name {
            "turn" => (
                format!("after turn number [{least}]"),
                format!("before turn number [{}]", most + 1),
            ),
            "population" => (
                format!("in cities with at least [{least}] [Population]"),
                format!("in cities with less than [{}] [Population]", most + 1),
            ),
            _ if name.starts_with("adjacent_") => {
                let filter = self.neighbour_filter(input)?;
                let text = format!("with [{least}] to [{most}] neighboring [{filter}] tiles");
                return Some(vec![Ask::Condition(text)]);
            }
            _ => {
                let resource = name.strip_suffix("_stock")?;
                self.program.member_named(self.program.kind_named("Resource")?, resource)?;
                let title = self.titles.of("Resource", resource);
                (
                    format!("when above [{}] [{title}]", least - 1),
                    format!("when below [{}] [{title}]", most + 1),
                )
            }
        };
        let bounds = [(least > *all.start()).then_some(from), (most < *all.end()).then_some(until)];
        Some(bounds.into_iter().flatten().map(Ask::Condition).collect())
    }

    fn member_ways(&self, input: &str, kind: KindId, test: &Test) -> Option<Ways> {
        let table = self.program[kind].name.text.as_str();
        let (admitted, refused) =
            (self.member_names(kind, &test.admitted), self.member_names(kind, &test.refused));
        let worded = |form: &str, member: &str| {
            Ask::Condition(form.replacen("{}", &self.titles.of(table, member), 1))
        };
        let each = |form: &str| admitted.iter().map(|member| vec![worded(form, member)]).collect();
        Some(match input {
            "terrain" | "resource" | "improvement" | "road" => {
                self.tile_ways(table, &admitted, &refused)
            }
            "nation" if admitted.contains(&"none") => {
                vec![refused.iter().map(|it| worded("for [non-[{}]] Civilizations", it)).collect()]
            }
            "nation" => each("for [{}] Civilizations"),
            "speed" => each("on [{}] game speed"),
            "difficulty" => each("on [{}] difficulty"),
            "era" => {
                let eras = &self.program[kind].members;
                let era = |form, place: i32| Some(worded(form, &eras.get(place as usize)?.text));
                let way = |run: RangeInclusive<i32>| match run.into_inner() {
                    (first, last) if first == last => Vec::from_iter(era("during the [{}]", first)),
                    (0, last) => Vec::from_iter(era("before the [{}]", last + 1)),
                    (first, last) => {
                        let bounds = [
                            era("starting from the [{}]", first),
                            era("before the [{}]", last + 1),
                        ];
                        bounds.into_iter().flatten().collect()
                    }
                };
                runs(&test.admitted).map(way).collect()
            }
            _ => return None,
        })
    }

    /// The word that every member but `none` matches, if a table has a `none`.
    fn word_for_any(table: &str) -> Option<&'static str> {
        match table {
            "Resource" => Some("resource"),
            "Improvement" => Some("improved"),
            "Road" => Some("All Road"),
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
            "Terrain" => {
                classes.extend([("Land", false), ("Water", true)].map(|(word, is_water)| {
                    class(word, &|member| self.is_set(table, member, "water") == is_water)
                }))
            }
            "Resource" => classes.extend(RESOURCE_TYPES.map(|kind| {
                let cell = Some(Cell::Member(Some(kind.member)));
                class(&format!("{} resource", kind.title), &|it| {
                    self.cell(table, it, "type") == cell
                })
            })),
            "Improvement" => {
                let (rules, tags) = (self.map.rules, self.program.kind_named("Tag"));
                for tag in tags.into_iter().flat_map(|kind| self.program[kind].member_names()) {
                    let word = self.titles.of("Tag", tag);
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
        classes.sort_by_key(|class| std::cmp::Reverse(class.members.len()));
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
        words.extend(left.iter().map(|member| self.titles.of(table, member)));
        words
    }

    fn tile_ways(&self, table: &str, admitted: &[&'a str], refused: &[&'a str]) -> Ways {
        let all: Vec<&str> =
            admitted.iter().chain(refused).copied().filter(|it| *it != "none").collect();
        let classes = self.classes(table, &all);
        let (wanted, unwanted) =
            (self.cover(table, &classes, admitted), self.cover(table, &classes, refused));
        let mut lacks: Vec<Ask> = unwanted.into_iter().map(Ask::Without).collect();
        if admitted.contains(&"none") {
            let is_bare = lacks == [tile("improved", false)];
            return vec![if is_bare { vec![tile("unimproved", true)] } else { lacks }];
        }
        if wanted.len() > lacks.len() + 1 {
            lacks.extend(Self::word_for_any(table).map(|word| tile(word, true)));
            return vec![lacks];
        }
        let way = |word: String| {
            if table != "Improvement" || word == "improved" {
                return vec![Ask::Tile(word)];
            }
            // An improvement's name also matches those that replace it.
            let heirs =
                self.map.improvements.iter().filter(|it| it.replaces.as_deref() == Some(&word));
            let heirs: Vec<Ask> = heirs.map(|it| tile(&it.name, false)).collect();
            std::iter::once(Ask::Work(word)).chain(heirs).collect()
        };
        wanted.into_iter().map(way).collect()
    }
}

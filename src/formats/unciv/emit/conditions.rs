//! A stage's whole condition, as what each of its uniques asks for.

use super::Builder;
use super::asks::{Ask, Ways, tile};
use crate::formats::job::{Cases, Cell, Obstacle, Placed, Requirement, Rules, Test};
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::import::model::TerrainType;
use crate::formats::unciv::import::tiles::{self, Sight};
use crate::limits;
use crate::model::{Node, Stage};
use crate::objects::Text;
use crate::source::Span;

/// The conditions that the game has a word or a place for. Taken apart, each would be many tests.
#[derive(Default)]
pub struct Lets {
    is_visible: bool,
    words: Vec<Ask>,
    pub is_not_nullified: bool,
    pub terrain_counts: bool,
}

impl Lets {
    /// Takes in a requirement if it is one of them.
    fn take(&mut self, rules: Rules, rule: &str, requirement: Requirement) -> bool {
        let program = rules.program;
        let (mut expr, mut holds) =
            (requirement.expr(), matches!(requirement, Requirement::Holds(_)));
        if let Node::Not(inner) = program[expr] {
            (expr, holds) = (inner, !holds);
        }
        let text = match program[expr] {
            Node::Read(read) => program[read].name.text.as_str(),
            Node::Lookup { .. } => rules.sources.text(program.node_spans[expr.index()]),
            _ => return false,
        };
        match (text, holds, rule) {
            ("resource_is_visible", true, _) => self.is_visible = true,
            ("has_fresh_water", ..) => self.words.push(tile("Fresh Water", holds)),
            ("top_feature.wonder", ..) => self.words.push(tile("Natural Wonder", holds)),
            ("is_nullified", false, "improvement_yield" | "road_yield" | "minimum_yield") => {
                self.is_not_nullified = true;
            }
            ("terrain_counts", true, "yield") => self.terrain_counts = true,
            _ => return false,
        }
        true
    }
}

pub fn cases_of(rules: Rules, rule: &str, placed: &Placed) -> (Result<Cases, Obstacle>, Lets) {
    let program = rules.program;
    let own = placed.stage.conditions.iter().map(|condition| Requirement::Holds(condition.expr));
    let parts = |requirement: Requirement| match requirement {
        Requirement::Holds(expr) => {
            program.conjuncts(expr).into_iter().map(Requirement::Holds).collect()
        }
        Requirement::Fails(_) => vec![requirement],
    };
    let mut within: Vec<Requirement> =
        placed.within.iter().copied().chain(own).flat_map(parts).collect();
    let mut lets = Lets::default();
    within.retain(|requirement| !lets.take(rules, rule, *requirement));
    let stage = &Stage { conditions: Vec::new(), ..placed.stage.clone() };
    (Cases::of(program, &Placed { stage, within, ..placed.clone() }), lets)
}

impl Builder<'_> {
    /// The ways to pass all the tests, and the lets that were kept apart from them.
    pub(super) fn all_ways(&mut self, tests: Vec<Test>, lets: &Lets, line: Span) -> Option<Ways> {
        let mut all: Ways = vec![lets.words.clone()];
        let mut lacks_resource = lets.is_visible;
        for mut test in tests {
            let input = &self.program[self.program[test.slot].input].name.text;
            if input == "resource" {
                self.see_resources(&mut test, lets, line);
                lacks_resource = false;
            }
            let Some(ways) = self.ways(&test, line) else {
                let why = "no conditional of a unique is known to test that";
                let instead = "test the tile, its neighbours, or the civilization's era, nation, \
                               techs, policies, buildings or beliefs";
                self.refuse(line, &format!("this test of `{input}`"), why, instead);
                return None;
            };
            if all.len() * ways.len() > limits::CASES {
                self.refuse_as_too_many(line);
                return None;
            }
            all = all
                .iter()
                .flat_map(|asks| ways.iter().map(|more| [&asks[..], more].concat()))
                .collect();
        }
        if lacks_resource {
            all.iter_mut().for_each(|asks| asks.push(Ask::Tile("resource".to_owned())));
        }
        Some(all.into_iter().filter_map(|asks| self.tidied(asks, line)).collect())
    }

    /// A filter sees a resource only once it is revealed.
    fn see_resources(&mut self, test: &mut Test, lets: &Lets, line: Span) {
        let Some(kind) = self.program.kind_named("Resource") else { return };
        let none = self.program[kind].none as i32;
        if lets.is_visible {
            test.refused.extend(test.admitted.extract_if(.., |value| *value == none));
            return;
        }
        let named = if test.admitted.contains(&none) { &test.refused } else { &test.admitted };
        let is_hidden =
            |it: &&str| self.cell("Resource", it, "revealed_by") != Some(Cell::Member(None));
        if let Some(hidden) = self.member_names(kind, named).into_iter().find(is_hidden) {
            let why = "a unique sees a resource only after the tech that reveals it";
            let instead = "test it together with `resource_is_visible`";
            self.refuse(line, &format!("a test of `{hidden}` while it is hidden"), why, instead);
        }
    }

    /// Without what goes without saying, or `None` if no tile is all of this.
    fn tidied(&self, mut asks: Vec<Ask>, place: Span) -> Option<Vec<Ask>> {
        // The map is the game's own, so it holds only while the mod changes nothing but figures.
        let changes = &self.job.changes;
        if !changes.members.is_empty()
            || changes.cells.iter().any(|it| !matches!(it.new, Cell::Number(_)))
        {
            return Some(asks);
        }
        for (kind, word) in
            [(TerrainType::Feature, "Terrain Feature"), (TerrainType::Wonder, "Natural Wonder")]
        {
            let features = self.map.features.iter().filter(|it| it.kind == kind);
            let lacks: Vec<Ask> =
                features.map(|it| Ask::Without(it.name.as_str().to_owned())).collect();
            if lacks.len() > 1 && lacks.iter().all(|lack| asks.contains(lack)) {
                asks.retain(|ask| !lacks.contains(ask));
                asks.push(Ask::Without(word.to_owned()));
            }
        }
        let test =
            |word: &str| self.map.tile_filter(&Filter::Word(Text::new(word, place)), Sight::OWN);
        let wanted = tiles::Test::all(asks.iter().filter_map(|ask| match ask {
            Ask::Tile(word) | Ask::Work(word) => Some(test(word)),
            _ => None,
        }));
        asks.retain(|ask| match ask {
            Ask::Without(word) => {
                self.map.may_pass(&tiles::Test::all([wanted.clone(), test(word)]))
            }
            _ => true,
        });
        self.map.may_pass(&wanted).then_some(asks)
    }
}

//! A stage's whole condition, as what each of its uniques terms for.

use std::sync::Arc;

use super::Builder;
use super::terms::{Term, Ways, tile};
use crate::formats::emit::{
    Cases, Clause, Content, Obstacle, Placed, Test, conjunction, through_lets,
};
use crate::formats::unciv::files::filter::Filter;
use crate::formats::unciv::files::forms;
use crate::formats::unciv::import::model::TerrainType;
use crate::formats::unciv::import::tiles::{self, Sight};
use crate::model::{ExprId, Node, Program};
use crate::objects::Text;
use crate::source::Span;

const IS_VISIBLE: &str = "resource_is_visible";
const HAS_FRESH_WATER: &str = "has_fresh_water";
const IS_NULLIFIED: &str = "is_nullified";
const TERRAIN_COUNTS: &str = "terrain_counts";
const TOP_FEATURE: &str = "top_feature";
/// The engine's lets that are not opened.
const KEPT: [&str; 5] = [IS_VISIBLE, HAS_FRESH_WATER, IS_NULLIFIED, TERRAIN_COUNTS, TOP_FEATURE];

/// The conditions that the game has a word or a place for. Taken apart, each would be many tests.
#[derive(Default)]
pub struct KnownConditions {
    is_visible: bool,
    pub words: Vec<Term>,
    pub is_not_nullified: bool,
    pub terrain_counts: bool,
}

fn let_read(program: &Program, expr: ExprId) -> Option<&str> {
    match program[through_lets(program, expr, &KEPT)] {
        Node::Read(read) => Some(&program[read].name.text),
        _ => None,
    }
}

/// Whether an expression is `top_feature.wonder`.
fn is_wonder(program: &Program, expr: ExprId) -> bool {
    let Node::Lookup { cells, row } = &program[expr] else { return false };
    let columns = program.kind_named("Feature").into_iter().flat_map(|it| &program[it].columns);
    let mut wonder = columns.filter(|it| it.name.text == "wonder").flat_map(|it| &it.shared);
    let_read(program, *row) == Some(TOP_FEATURE) && wonder.any(|it| Arc::ptr_eq(it, cells))
}

impl KnownConditions {
    /// Takes in a clause if it is one of them.
    fn take(&mut self, program: &Program, rule: &str, Clause { expr, holds }: Clause) -> bool {
        match (let_read(program, expr), holds, rule) {
            (Some(IS_VISIBLE), true, _) => self.is_visible = true,
            (Some(HAS_FRESH_WATER), ..) => self.words.push(tile(forms::HAS_FRESH_WATER, holds)),
            (Some(IS_NULLIFIED), false, "improvement_yield" | "road_yield" | "minimum_yield") => {
                self.is_not_nullified = true;
            }
            (Some(TERRAIN_COUNTS), true, "yield") => self.terrain_counts = true,
            _ if is_wonder(program, expr) => self.words.push(tile(forms::NATURAL_WONDER, holds)),
            _ => return false,
        }
        true
    }
}

pub fn cases_of<'a>(
    program: &'a Program,
    rule: &str,
    placed: &Placed,
) -> (Result<Cases<'a>, Obstacle>, KnownConditions) {
    let (mut clauses, mut known) = (placed.clauses(program, &KEPT), KnownConditions::default());
    clauses.retain(|clause| !known.take(program, rule, *clause));
    (Cases::of(program, placed.stage.operation, clauses), known)
}

impl<'a> Builder<'a> {
    /// The ways to pass all the tests, and the known conditions that were kept apart from them.
    pub(super) fn all_ways(
        &mut self,
        tests: Vec<Test<'a>>,
        known: &KnownConditions,
        line: Span,
    ) -> Option<Ways> {
        let mut all: Ways = vec![known.words.clone()];
        let mut lacks_resource = known.is_visible;
        for mut test in tests {
            if test.input == "resource" {
                test = self.as_seen(test, known, line);
                lacks_resource = false;
            }
            let Some(ways) = self.ways(&test, line) else {
                let why = "no conditional of a unique is known to test that";
                let instead = "test the tile, its neighbours, or the civilization's era, nation, \
                               techs, policies, buildings or beliefs";
                self.caveats.add(line, &format!("this test of `{}`", test.input), why, instead);
                return None;
            };
            let Some(joined) = conjunction(&all, &ways) else {
                self.refuse_as_too_many(line);
                return None;
            };
            all = joined;
        }
        if lacks_resource {
            all.iter_mut().for_each(|terms| terms.push(tile(forms::ANY_RESOURCE, true)));
        }
        Some(all.into_iter().filter_map(|terms| self.tidied(terms, line)).collect())
    }

    /// A filter sees a resource only once it is revealed.
    fn as_seen(&mut self, test: Test<'a>, known: &KnownConditions, line: Span) -> Test<'a> {
        if known.is_visible {
            let seen: Vec<&str> = test.members.iter().copied().filter(|it| *it != "none").collect();
            return Test::for_members(self.program, test.input, &seen).unwrap_or(test);
        }
        let named = if test.admits("none") { &test.other_members } else { &test.members };
        let is_hidden =
            |it: &&&str| self.cell("Resource", it, "revealed_by") != Some(Content::Member(None));
        if let Some(hidden) = named.iter().find(is_hidden) {
            let why = "a unique sees a resource only after the tech that reveals it";
            let instead = format!("test it together with `{IS_VISIBLE}`");
            let what = format!("a test of `{hidden}` while it is hidden");
            self.caveats.add(line, &what, why, &instead);
        }
        test
    }

    /// Without what goes without saying, or `None` if no tile is all of this.
    fn tidied(&self, mut terms: Vec<Term>, place: Span) -> Option<Vec<Term>> {
        // The map is the game's own, so it holds only while the mod changes nothing but figures.
        let changes = &self.job.changes;
        if !changes.members.is_empty()
            || changes.cells.iter().any(|it| !matches!(it.new, Content::Number(_)))
        {
            return Some(terms);
        }
        for (kind, word) in [
            (TerrainType::Feature, forms::TERRAIN_FEATURE),
            (TerrainType::Wonder, forms::NATURAL_WONDER),
        ] {
            let features = self.map.features.iter().filter(|it| it.kind == kind);
            let lacks: Vec<Term> =
                features.map(|it| Term::Without(it.name.as_str().to_owned())).collect();
            if lacks.len() > 1 && lacks.iter().all(|lack| terms.contains(lack)) {
                terms.retain(|term| !lacks.contains(term));
                terms.push(Term::Without(word.to_owned()));
            }
        }
        let test =
            |word: &str| self.map.tile_filter(&Filter::Word(Text::new(word, place)), Sight::OWN);
        let wanted = tiles::Test::all(terms.iter().filter_map(|term| match term {
            Term::Tile(word) | Term::Work(word) => Some(test(word)),
            _ => None,
        }));
        terms.retain(|term| match term {
            Term::Without(word) => {
                self.map.may_pass(&tiles::Test::all([wanted.clone(), test(word)]))
            }
            _ => true,
        });
        self.map.may_pass(&wanted).then_some(terms)
    }
}

//! Which rules and inputs a page is laid out by: the manifest's choices, or else likely ones.

use super::{Setting, page_start};
use crate::analysis::words::settle_unread;
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputType, InputValue, Program, Role, Scalar, Situation};
use crate::source::Name;

/// The rules that join the main one in the chart, where the manifest names none.
const MOST_COLUMNS: usize = 4;

pub struct Outline {
    /// The main rule, for each good. Empty if there is no rule.
    pub goods: Vec<Column>,
    /// The input whose values are the rows of the chart.
    pub tile: Option<InputId>,
    /// The inputs for what lies on a tile, such as a forest or a resource. Each gets its own table.
    pub features: Vec<InputId>,
    /// The inputs whose members stand for work.
    pub improvements: Vec<InputId>,
    /// The chart's further columns.
    pub columns: Vec<Column>,
    /// The rules that get tables of their own.
    pub others: Vec<DefId>,
    pub start: Situation,
}

/// A rule, for one value of the input that it is laid out by.
#[derive(Clone)]
pub struct Column {
    pub rule: DefId,
    pub good: Option<(InputId, InputValue)>,
}

impl Column {
    pub fn all_of(program: &Program, rule: DefId) -> Vec<Column> {
        let Some(per) = program.layout_input(rule) else {
            return vec![Column { rule, good: None }];
        };
        let goods = program.choices(per).take(super::PAGE_COLUMNS);
        goods.map(|good| Column { rule, good: Some((per, good)) }).collect()
    }

    pub fn settings(&self, program: &Program) -> Vec<Setting> {
        self.good.as_ref().map_or(Vec::new(), |(per, good)| Setting::all_of(program, *per, good))
    }

    /// The situation of its cell in a row.
    pub fn situation(&self, program: &Program, row: &Situation) -> Situation {
        match &self.good {
            Some((per, good)) => row.with(program, *per, good),
            None => row.clone(),
        }
    }

    pub fn value(&self, machine: &mut Machine<Plain>, row: &Situation) -> Scalar {
        machine.evaluate(self.rule, &self.situation(machine.program, row))
    }
}

fn inputs_named(program: &Program, names: &[Name]) -> Vec<InputId> {
    names.iter().filter_map(|name| program.input_named(&name.text)).collect()
}

/// The first table or enum that a rule reads, and then each table that has figures for its goods.
fn likely_rows(program: &Program, rule: DefId) -> Vec<InputId> {
    let per = program.layout_input(rule);
    let read: Vec<InputId> =
        program[rule].reads.iter().copied().filter(|input| Some(*input) != per).collect();
    let has_figures = |input: &&InputId| {
        let goods = per.and_then(|per| program[per].ty.kind());
        let Some((kind, goods)) = program[**input].ty.kind().zip(goods) else { return false };
        let mut columns = program[kind].columns.iter();
        !program[**input].secondary
            && columns.any(|column| program.member_named(goods, &column.name.text).is_some())
    };
    let is_member = |input: &&InputId| matches!(program[**input].ty, InputType::Member { .. });
    let tile = read.iter().filter(is_member).find(has_figures);
    let tile = tile.or(read.iter().find(is_member)).or(read.first());
    let features = read.iter().filter(has_figures).filter(|input| Some(*input) != tile);
    tile.into_iter().chain(features).copied().collect()
}

impl Outline {
    pub fn of(loaded: &Loaded) -> Self {
        let (program, page) = (&loaded.program, &loaded.manifest.page);
        let mut others = program.results();
        others.retain(|id| program[*id].role == Role::Rule);
        let main = if others.is_empty() { None } else { Some(others.remove(0)) };
        let per = main.and_then(|main| program.layout_input(main));

        let mut rows = inputs_named(program, &page.rows);
        rows.retain(|input| Some(*input) != per);
        if let (true, Some(main)) = (rows.is_empty(), main) {
            rows = likely_rows(program, main);
        }
        let tile = rows.first().copied();

        let named = page.columns.iter().filter_map(|name| program.definition_named(&name.text));
        let mut columns: Vec<DefId> = named.filter(|rule| Some(*rule) != main).collect();
        if page.columns.is_empty() {
            let is_of_tile = |rule: &DefId| {
                program.layout_input(*rule).is_none()
                    && tile.is_none_or(|tile| program[*rule].reads.contains(&tile))
            };
            columns = others.iter().copied().filter(is_of_tile).take(MOST_COLUMNS).collect();
        }
        others.retain(|rule| !columns.contains(rule));

        let mut start = program.defaults();
        settle_unread(program, &mut start, |_| false);
        page_start(loaded).iter().for_each(|setting| setting.apply(&mut start));
        Outline {
            goods: main.map_or(Vec::new(), |main| Column::all_of(program, main)),
            tile,
            features: rows.into_iter().skip(1).collect(),
            improvements: inputs_named(program, &page.improvements),
            columns: columns.into_iter().flat_map(|rule| Column::all_of(program, rule)).collect(),
            others,
            start,
        }
    }

    pub fn main(&self) -> Option<DefId> {
        Some(self.goods.first()?.rule)
    }

    /// The input that the main rule is laid out by.
    pub fn per(&self) -> Option<InputId> {
        Some(self.goods.first()?.good.as_ref()?.0)
    }

    /// The chart's columns of figures: the goods, and then the further ones.
    pub(super) fn chart_columns(&self) -> Vec<Column> {
        [&self.goods[..], &self.columns].concat()
    }

    /// Every rule that has figures on the page, in the order in which they come.
    pub fn rules(&self) -> Vec<DefId> {
        let charted = self.goods.iter().chain(&self.columns).map(|column| column.rule);
        let mut rules: Vec<DefId> = charted.chain(self.others.iter().copied()).collect();
        rules.dedup();
        rules
    }

    /// Whether an input says what the tile is, or what lies on it.
    pub fn is_of_tile(&self, input: InputId) -> bool {
        self.tile == Some(input) || self.features.contains(&input)
    }
}

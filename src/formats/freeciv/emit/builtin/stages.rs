//! The folder's stages that each of the built-in's stands for.

use std::sync::Arc;

use crate::formats::freeciv::emit::order::is_center_minimum;
use crate::formats::freeciv::import::CENTER_FLOOR;
use crate::model::{DEFAULT_RULE, Operator, Program, Stage, Step};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Declaration, Definition, Edit, Expr, ExprKind, RuleLine};

/// The built-in's stages that are one of the folder's, in rules where the folder's says more of
/// which units it is for.
const FOR_SOME_UNITS: [(&str, &str, &str); 6] = [
    ("extras_defence", "river", "river_defence"),
    ("extras_defence", "fortress", "fortress_defence"),
    ("move_cost", "by_road", "by_road"),
    ("move_cost", "by_river", "by_river"),
    ("move_cost", "by_rail", "by_railroad"),
    ("move_cost", "base", "flat_rate"),
];

/// One of the built-in's stages.
struct Known {
    rule: &'static str,
    name: &'static str,
    /// In the folder's order. It may have none.
    own: Vec<String>,
    /// What a replacement must ask for besides its own condition.
    condition: Option<Expr>,
}

pub struct Names {
    /// In the built-in's order.
    known: Vec<Known>,
    last_addition: String,
}

/// The stages of `yield` that are only for a tile that makes something.
pub fn increases(game: &Program) -> Vec<&Stage> {
    let rule = game.definition_named(DEFAULT_RULE).and_then(|rule| game[rule].rule());
    let mut steps = rule.into_iter().flat_map(|rule| &rule.steps);
    let group = steps.find(|step| matches!(step, Step::Group(_)));
    group.map(|group| Step::stages(std::slice::from_ref(group))).unwrap_or_default()
}

pub fn last_addition(game: &Program) -> String {
    let first_increase = increases(game).first().map(|stage| stage.span);
    let is_addition = |stage: &&Stage| {
        let name = &stage.name.text;
        Some(stage.span) != first_increase
            && name != "loss"
            && name != CENTER_FLOOR
            && !is_center_minimum(game, stage)
    };
    let last = game.stages_of(DEFAULT_RULE).into_iter().take_while(is_addition).last();
    last.map(|stage| stage.name.text.clone()).unwrap_or_default()
}

fn lines_of<'d>(base: &'d mut [Declaration], name: &str) -> &'d mut [RuleLine] {
    let rule = base.iter_mut().find_map(|declaration| match declaration {
        Declaration::Define(Definition::Rule(rule)) if rule.name.text == name => Some(rule),
        _ => None,
    });
    rule.map_or(&mut [], |rule| &mut rule.steps)
}

/// Whether a stage's condition asks about an input, or about a member of a set.
fn reads(game: &Program, stage: &Stage, name: &str) -> bool {
    let slots = game.slots_read(stage.guard.as_slice());
    slots
        .into_iter()
        .any(|slot| game.set_member(slot).unwrap_or(&game[game[slot].input].name.text) == name)
}

impl Names {
    /// It also gives the folder's group the built-in's label.
    pub fn new(game: &Program, base: &mut [Declaration], has_governments: bool) -> Self {
        for line in lines_of(base, DEFAULT_RULE) {
            if let RuleLine::Group { label, branches } = line {
                *label = Some(Name { text: "productive".to_owned(), span: branches[0].head });
            }
        }
        let chosen = |rule: &'static str, name, is_it: &dyn Fn(&Stage) -> bool| {
            let stages = game.stages_of(rule).into_iter().filter(|stage| is_it(stage));
            Known {
                rule,
                name,
                own: stages.map(|it| it.name.text.clone()).collect(),
                condition: None,
            }
        };
        let step = |name, own: &str| chosen(DEFAULT_RULE, name, &|stage| stage.name.text == own);
        let building = |name| chosen(DEFAULT_RULE, name, &|stage| reads(game, stage, name));
        let is_rivers = |stage: &Stage| {
            let owner = game.bindings.stage(DEFAULT_RULE, &stage.name.text).map(|it| &it.owner);
            let extra = owner.and_then(|owner| {
                game.bindings.member_for("Extra", |it| Arc::ptr_eq(&it.record, &owner.record))
            });
            extra == Some("river")
        };
        let bridged = |name: &'static str| {
            let own = if has_governments { vec![name.to_owned()] } else { Vec::new() };
            Known { rule: DEFAULT_RULE, name, own, condition: None }
        };
        let market = |name, is_center| {
            chosen("bonus_percent", name, &|stage| {
                reads(game, stage, "supermarket") && reads(game, stage, "city_center") == is_center
            })
        };
        let mut known = vec![
            step("ground", "terrain_output"),
            step("special", "resource_output"),
            step("mining", "mining"),
            step("watering", "watering"),
            chosen(DEFAULT_RULE, "river", &is_rivers),
            step("road", "roads"),
            step("rails", "road_bonus"),
            building("harbour"),
            building("offshore_platform"),
            building("king_richards_crusade"),
            bridged("celebrating"),
            bridged("free_trade"),
            building("colossus"),
            step("building_bonus", "percent_bonus"),
            bridged("penalty"),
            bridged("productive"),
            step("spoiled", "loss"),
            chosen(DEFAULT_RULE, "city_center", &|stage| is_center_minimum(game, stage)),
            chosen("bonus_percent", "super_highways", &|it| reads(game, it, "super_highways")),
            market("supermarket", false),
            market("center_market", true),
        ];
        for (rule, name, own) in FOR_SOME_UNITS {
            let mut condition = None;
            RuleLine::walk(lines_of(base, rule), &mut |line| match line {
                RuleLine::Stage(stage) if line.name().is_some_and(|name| name.text == own) => {
                    condition.clone_from(&stage.condition);
                }
                _ => {}
            });
            known.push(Known { condition, ..chosen(rule, name, &|stage| stage.name.text == own) });
        }
        Names { known, last_addition: last_addition(game) }
    }

    pub fn adapt(&mut self, rule: &str, edits: &mut Vec<Edit>) {
        for mut edit in std::mem::take(edits) {
            if let Edit::Add(lines)
            | Edit::Before(_, lines)
            | Edit::After(_, lines)
            | Edit::Replace(_, lines) = &mut edit
                && rule == DEFAULT_RULE
            {
                each_stage(lines, &mut keep_to_three_goods);
            }
            edits.extend(self.adapted(rule, edit.clone()));
            match &edit {
                Edit::Replace(target, lines) => self.note_successors(rule, target, lines),
                Edit::Remove(target) => self.note_successors(rule, target, &[]),
                _ => {}
            }
        }
    }

    /// From here on, a name stands for the lines that took its place.
    fn note_successors(&mut self, rule: &str, target: &Name, lines: &[RuleLine]) {
        let is_it = |it: &Known| it.rule == rule && it.name == target.text;
        let Some(place) = self.known.iter().position(is_it) else { return };
        let mut successors: Vec<String> = Vec::new();
        RuleLine::walk(lines, &mut |line| successors.extend(line.name().map(|it| it.text.clone())));
        if successors.contains(&target.text) {
            successors = vec![target.text.clone()];
        }
        if std::mem::replace(&mut self.known[place].own, successors).contains(&self.last_addition) {
            let last = self.known[..=place].iter().rev().find_map(|it| it.own.last());
            self.last_addition = last.cloned().unwrap_or_default();
        }
    }

    fn adapted(&self, rule: &str, edit: Edit) -> Vec<Edit> {
        let (Edit::Before(target, _)
        | Edit::After(target, _)
        | Edit::Replace(target, _)
        | Edit::Remove(target)) = &edit
        else {
            return vec![edit];
        };
        let Some(place) =
            self.known.iter().position(|it| it.rule == rule && it.name == target.text)
        else {
            return vec![edit];
        };
        let (known, span) = (&self.known[place], target.span);
        let name = |text: &String| Name { text: text.clone(), span };
        // Where the folder has no such stage, new ones follow the one before it.
        let mut earlier = self.known[..=place].iter().rev().filter(|it| it.rule == rule);
        let last = earlier.find_map(|it| it.own.last());
        let is_last_addition = known.name == "king_richards_crusade";
        match (edit, &known.own[..]) {
            (Edit::Before(_, lines), [first, ..]) => vec![Edit::Before(name(first), lines)],
            (Edit::After(_, lines), _) if is_last_addition && last != Some(&self.last_addition) => {
                vec![Edit::After(name(&self.last_addition), lines)]
            }
            (Edit::Before(_, lines) | Edit::After(_, lines), _) => {
                vec![last.map_or(Edit::Add(lines.clone()), |last| Edit::After(name(last), lines))]
            }
            (Edit::Remove(_), own @ [_, ..]) => {
                own.iter().map(|it| Edit::Remove(name(it))).collect()
            }
            (Edit::Replace(_, mut lines), [first, rest @ ..]) => {
                if let Some(condition) = &known.condition {
                    each_stage(&mut lines, &mut |stage| require(stage, condition.clone()));
                }
                let removals = rest.iter().map(|it| Edit::Remove(name(it)));
                removals.chain([Edit::Replace(name(first), lines)]).collect()
            }
            (edit, _) => vec![edit],
        }
    }
}

fn each_stage(lines: &mut [RuleLine], visit: &mut impl FnMut(&mut ast::Stage)) {
    for line in lines {
        match line {
            RuleLine::Stage(stage) => visit(stage),
            RuleLine::Group { branches, .. } => {
                branches.iter_mut().for_each(|branch| each_stage(&mut branch.steps, visit));
            }
            RuleLine::Never(_) | RuleLine::Bad(_) => {}
        }
    }
}

fn require(stage: &mut ast::Stage, condition: Expr) {
    stage.condition = Some(match stage.condition.take() {
        Some(own) => {
            Expr { span: own.span, kind: ExprKind::And(Box::new(own), Box::new(condition)) }
        }
        None => condition,
    });
}

/// The built-in has only three goods, so a stage for all of them must not make gold or science.
fn keep_to_three_goods(stage: &mut ast::Stage) {
    let scales = |it: &ast::Operation| it.percent || it.operator == Operator::Multiply;
    let reads_value = stage.expressions().any(|expr| expr.mentions("value"));
    if stage.operation.as_ref().is_some_and(scales) || reads_value {
        return;
    }
    let span: Span = stage.span;
    let expr = |kind| Expr { kind, span };
    let name = |text: &str| expr(ExprKind::Name(Name { text: text.to_owned(), span }));
    let goods = expr(ExprKind::Set(["food", "shield", "trade"].map(name).into()));
    require(stage, expr(ExprKind::In(Box::new(name("good")), Box::new(goods))));
}

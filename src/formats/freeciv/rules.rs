//! Fills a Freeciv ruleset's effects and roads into the engine's order of operations.

use super::conditions::MadeInputs;
use super::requirements::Subject;
use super::things::{Effect, EffectType, RoadFigure, Thing, Things};
use super::tiles::Members;
use super::{ENGINE, Version};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::tree::{
    Cell, Declaration, Expr, Input, Operation, Stage, Tree, Type, snake_case,
};
use crate::number::{Operator, Scalar};
use crate::source::Span;

pub struct Writer<'a> {
    pub things: &'a Things<'a>,
    pub members: Members,
    pub tree: Tree,
    pub inputs: MadeInputs,
    pub findings: &'a mut Findings,
}

pub fn tree(things: &Things, findings: &mut Findings) -> Tree {
    let mut tree = Tree::new(&ENGINE);
    let members = Members::new(things, &mut tree.names);
    let mut writer = Writer { things, members, tree, inputs: MadeInputs::new(), findings };
    writer.tables();
    writer.nevers();
    writer.yield_rule();
    let Writer { mut tree, inputs, .. } = writer;
    inputs.into_values().for_each(|input| tree.define(Declaration::Input(input)));
    tree
}

impl Writer<'_> {
    fn effects(&mut self, ty: EffectType) -> Vec<Stage> {
        let effects = self.things.effects.iter().filter(|effect| effect.ty == ty);
        effects.map(|effect| self.effect(effect)).collect()
    }

    fn effect(&mut self, effect: &Effect) -> Stage {
        let has_good = !matches!(effect.ty, EffectType::Mining | EffectType::Irrigation);
        let condition = self.all(&effect.requirements, has_good);
        let blind = effect.requirements.iter().find(|requirement| {
            !has_good && requirement.present && matches!(requirement.subject, Subject::Good(_))
        });
        if let Some(requirement) = blind {
            let finding = Finding::new(
                Code::GameQuirk,
                requirement.span,
                "this effect never applies: its type is worked out with no output type in view",
            );
            self.findings.push(finding.help("remove this requirement"));
        }
        let is_reported = blind.is_some()
            || effect.requirements.iter().any(|requirement| {
                requirement.subject == Subject::Unmeetable && requirement.kind == "Extra"
            });
        let amount = match effect.multiplier {
            Some(multiplier) => self.scaled(effect.value, multiplier),
            None => effect.value.into(),
        };
        let (label, origin) = (snake_case(&effect.section.name), Some(effect.section.span));
        let stage = Stage::new(label, Operation::Add(amount), origin).when(condition);
        Stage { is_linted: !is_reported, ..stage }
    }

    /// An effect's value under a policy slider, which becomes an input.
    fn scaled(&mut self, value: i64, multiplier: usize) -> Expr {
        let Thing { name, title, section, .. } = &self.things.multipliers[multiplier];
        let [start, stop, default, offset] =
            ["start", "stop", "default", "offset"].map(|key| section.number(key, self.findings));
        let factor = section.integer("factor", self.findings).map_or(100, |(factor, _)| factor);
        let (wish, what) = (format!("policy_{name}"), format!("the policy `{title}`"));
        let input = self.made_input(&wish, Type::Range(start, stop), &what, section.span, None);
        input.default = Some(Cell::number(Scalar::whole(default)));
        let scaled = Expr::from(value)
            .apply(Operator::Multiply, Expr::from(&input.name).apply(Operator::Add, offset))
            .apply(Operator::Multiply, factor)
            .apply(Operator::Divide, 100);
        Expr::Call("round_toward_zero", vec![scaled])
    }

    fn road_stages(&self, sort: RoadFigure) -> Vec<Stage> {
        let suffix = match sort {
            RoadFigure::Constant => "",
            RoadFigure::Increment => "_increment",
            RoadFigure::Percent => "_percent",
        };
        let mut stages = Vec::new();
        for (index, extra) in self.things.extra_details.iter().enumerate() {
            let Some(road) = &extra.road else { continue };
            for (good, figure) in self.members.goods.iter().zip(road[sort as usize]) {
                let Some((amount, origin)) = figure.filter(|(amount, _)| *amount != 0) else {
                    continue;
                };
                let label = format!("{}_{good}{suffix}", self.things.extras[index].name);
                let stage = Stage::new(label, Operation::Add(amount.into()), Some(origin));
                stages.push(stage.only(good).when(self.extra(index)));
            }
        }
        stages
    }

    /// Fills a helper rule, and keeps the step of `yield` that reads it. With no stages, both go.
    fn total(&mut self, rule: &str, step: &str, stages: Vec<Stage>) {
        self.tree.rule("yield").keep_for(step, stages.first().and_then(|stage| stage.origin));
        if stages.is_empty() {
            self.tree.remove(rule);
        } else {
            self.tree.rule(rule).fill("effects", stages);
        }
    }

    fn yield_rule(&mut self) {
        let things = self.things;
        let first_terrain = Some(things.terrains[0].section.span);
        self.tree.rule("yield").keep_for("terrain_output", first_terrain);
        self.tree.rule("yield").keep_for("resource_output", first_terrain);
        self.granularity_and_penalty();
        for (rule, step, ty) in [
            ("mining_percent", "mining", EffectType::Mining),
            ("irrigation_percent", "watering", EffectType::Irrigation),
            ("bonus_percent", "percent_bonus", EffectType::Percent),
            ("penalty_limit", "penalty", EffectType::Penalty),
            ("loss_percent", "loss", EffectType::Punish),
        ] {
            let stages = self.effects(ty);
            self.total(rule, step, stages);
        }
        self.total("road_increment", "roads", self.road_stages(RoadFigure::Increment));
        self.total("road_percent", "road_bonus", self.road_stages(RoadFigure::Percent));
        let additions = self.effects(EffectType::Add);
        let celebrations = self.effects(EffectType::Celebrate).into_iter();
        let celebrations = celebrations.map(|stage| stage.when("celebrating".into())).collect();
        let increases = self.effects(EffectType::Increase);
        let mut constants = self.road_stages(RoadFigure::Constant);
        constants.extend(self.unread_output());
        for (place, stages) in [
            ("road_constants", constants),
            ("output_add_tile", additions),
            ("output_inc_tile_celebrate", celebrations),
            ("output_inc_tile", increases),
            ("center_minimums", self.center_minimums()),
        ] {
            self.tree.rule("yield").fill(place, stages);
        }
    }

    fn granularity_and_penalty(&mut self) {
        let has_penalty = self.things.effects.iter().any(|effect| effect.ty == EffectType::Penalty);
        let has_increase = self
            .things
            .effects
            .iter()
            .any(|effect| matches!(effect.ty, EffectType::Increase | EffectType::Celebrate));
        match self.things.granularity {
            Some((size, origin)) if has_penalty || has_increase => {
                self.tree
                    .define(Declaration::Let("granularity".into(), Expr::from(size).at(origin)));
            }
            _ => {
                self.tree.rule("yield").ungroup("output_inc_tile");
                if !has_penalty {
                    self.tree.remove("granularity");
                }
            }
        }
        if !has_penalty {
            self.tree.remove("can_be_penalised");
        } else if self.things.format >= Version::V32 {
            self.tree.define(Declaration::Let("can_be_penalised".into(), Expr::Flag(true)));
        }
    }

    /// Stands for the figures that mistakes have hidden, so that no effect seems idle for want of them.
    fn unread_output(&mut self) -> Option<Stage> {
        if !self.findings.has_errors() {
            return None;
        }
        let name = self.tree.names.value(&["unread_output"]);
        let stage = Stage::new("unread", Operation::Add(Expr::from(&name)), None).unlinted();
        let default = Some(Cell::number(Scalar::ZERO));
        self.tree
            .define(Declaration::Input(Input { default, ..Input::new(name, Type::Range(0, 9)) }));
        Some(Stage { list: self.members.goods[..3].to_vec(), ..stage })
    }

    fn center_minimums(&self) -> Vec<Stage> {
        let at_least = |label: String, least: i64, origin: Span| {
            let stage = Stage::new(label, Operation::AtLeast(least.into()), Some(origin));
            stage.when("city_center".into()).unlinted()
        };
        let (mut stages, mut rest) = (Vec::new(), Vec::new());
        for (good, minimum) in self.members.goods.iter().zip(self.things.center_minimum) {
            match minimum {
                None | Some((0, _)) => rest.push(good.clone()),
                Some((least, origin)) => {
                    stages.push(at_least(format!("center_{good}"), least, origin).only(good));
                }
            }
        }
        if !rest.is_empty() {
            let floor =
                at_least("center_floor".to_owned(), 0, self.things.terrains[0].section.span);
            stages.push(Stage { list: rest, ..floor.when(Expr::Running.apply(Operator::Less, 0)) });
        }
        stages
    }
}

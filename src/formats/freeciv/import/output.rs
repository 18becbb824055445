//! The rule `yield`.

use super::Writer;
use super::tables::goods;
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::import::model::{Effect, EffectType, Figures, Road, Subject};
use crate::formats::tree::{Cell, Declaration, Expr, Input, Operation, Stage, Type, snake_case};
use crate::number::{Operator, Scalar};
use crate::source::Span;

/// The step that keeps a city's own tile from making less than nothing.
pub const CENTER_FLOOR: &str = "center_floor";

impl Writer<'_> {
    pub(super) fn yield_rule(&mut self) {
        self.terrain_and_resource();
        self.granularity();
        self.penalty();
        self.totals("yield");
        let additions = self.effects(EffectType::Add);
        let celebrations = self.effects(EffectType::Celebrate).into_iter();
        let celebrations = celebrations.map(|stage| stage.when("celebrating".into())).collect();
        let increases = self.effects(EffectType::Increase);
        let mut constants = self.road_stages("", |road| &road.constant);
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

    fn terrain_and_resource(&mut self) {
        let origin = self.first_terrain();
        self.tree.rule("yield").keep_for("terrain_output", origin);
        if !self.has_strays() {
            return self.tree.rule("yield").keep_for("resource_output", origin);
        }
        // A resource's figures count only on a terrain that lists it.
        let is_listed =
            Expr::from("resource").within(Expr::from("terrain").field("strays")).negated();
        let figure = Operation::Add(Expr::from("resource").index("good"));
        let stage = Stage::new("resource_output", figure, origin).unlinted();
        let stage = stage.when(Expr::all(["resource".into(), is_listed]));
        self.tree.rule("yield").fill("resource_output", [stage]);
    }

    pub(super) fn road_stages(
        &self,
        suffix: &str,
        figures: for<'r> fn(&'r Road) -> &'r Figures,
    ) -> Vec<Stage> {
        let mut stages = Vec::new();
        for (index, extra) in self.ruleset.extras.iter().enumerate() {
            let Some(road) = &extra.road else { continue };
            for (good, figure) in goods().iter().zip(figures(road)) {
                let Some((amount, origin)) = figure.filter(|(amount, _)| *amount != 0) else {
                    continue;
                };
                let name = snake_case(extra.entity.title.as_str());
                let add = Operation::Add(amount.into());
                let stage = Stage::new(format!("{name}_{good}{suffix}"), add, Some(origin));
                stages.push(stage.of(extra.entity.section).only(good).when(self.extra(index)));
            }
        }
        stages
    }

    fn granularity(&mut self) {
        let has = |ty| self.effects_of(ty).next().is_some();
        let has_penalty = has(EffectType::Penalty);
        let has_increase = has(EffectType::Increase) || has(EffectType::Celebrate);
        match self.ruleset.parameters.granularity {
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
    }

    /// Up to 3.1 the engine lifts the penalty for a celebrating city. In 3.2 each effect must say
    /// so itself, and engines that call themselves 3.3 do either.
    fn penalty(&mut self) {
        let penalties: Vec<&Effect> = self.effects_of(EffectType::Penalty).collect();
        let Some(first) = penalties.first() else { return self.tree.remove("can_be_penalised") };
        let spares_celebration = |effect: &&Effect| {
            effect
                .requirements
                .iter()
                .any(|row| row.subject == Subject::Celebrating && !row.present)
        };
        let is_in_force = match self.ruleset.dialect {
            Dialect::Later if !penalties.iter().all(spares_celebration) => {
                let is_left_to_engine = !penalties.iter().any(spares_celebration);
                let lifts = self.penalty_switch(is_left_to_engine, first.section.span);
                Expr::all(["celebrating".into(), lifts]).negated()
            }
            Dialect::V32 | Dialect::Later => Expr::Flag(true),
            _ => return,
        };
        self.tree.define(Declaration::Let("can_be_penalised".into(), is_in_force));
    }

    /// Stands for the figures that mistakes have hidden, so that no effect seems idle for want of them.
    fn unread_output(&mut self) -> Option<Stage> {
        if !self.log.has_lost() {
            return None;
        }
        let name = self.tree.names.value(&["unread_output"]);
        let stage = Stage::new("unread", Operation::Add(Expr::from(&name)), None).unlinted();
        let default = Some(Cell::number(Scalar::ZERO));
        let input = Input { default, ..Input::new(name, Type::Range(0, 9)) };
        self.tree.define(Declaration::Input(input));
        Some(Stage { list: goods()[..3].to_vec(), ..stage })
    }

    fn center_minimums(&self) -> Vec<Stage> {
        let at_least = |label: String, least: i64, origin: Option<Span>| {
            let stage = Stage::new(label, Operation::AtLeast(least.into()), origin);
            stage.when("city_center".into()).unlinted()
        };
        let (mut stages, mut rest) = (Vec::new(), Vec::new());
        for (good, minimum) in goods().into_iter().zip(self.ruleset.parameters.center_minimum) {
            match minimum {
                None | Some((0, _)) => rest.push(good),
                Some((least, origin)) => {
                    let stage = at_least(format!("center_{good}"), least, Some(origin)).only(&good);
                    stages.extend(self.ruleset.objects.only("civstyle").map(|it| stage.of(it)));
                }
            }
        }
        if !rest.is_empty() {
            let floor = at_least(CENTER_FLOOR.to_owned(), 0, self.first_terrain());
            stages.push(Stage { list: rest, ..floor.when(Expr::Running.apply(Operator::Less, 0)) });
        }
        stages
    }
}

//! Writes a Freeciv ruleset's `yield`, in the engine's order of operations.

use super::Format;
use super::conditions::Conditions;
use super::requirements::Subject;
use super::things::{Effect, EffectType, GOODS, Thing, Things};
use super::tiles::tables;
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::snake_case;
use crate::formats::writer::{Piece, Writer};
use crate::source::Span;
use crate::syntax::spelled;

const DECLARED: &str = "terrain resource extras government buildings techs city_center celebrating good yield city_size \
    mining_percent irrigation_percent road_increment road_percent bonus_percent penalty_limit loss_percent";

/// Stands for the figures that mistakes have hidden, so that no effect seems idle for want of them.
const UNREAD: &str = "unread_output";

pub fn write(things: &Things, writer: &mut Writer, findings: &mut Findings) {
    writer.reserve(DECLARED.split(' '));
    writer.line(
        "# The tile yields of a Freeciv ruleset. Its units, combat and the rest are not here.\n",
    );
    tables(things, writer);
    let is_damaged = findings.has_errors();
    let mut rules =
        Rules { things, conditions: Conditions::new(things, findings), writer: writer.fork() };
    if is_damaged {
        rules.writer.line(&format!("input {UNREAD}: 0..9 = 0"));
    }
    rules.nevers();
    rules.yield_rule(is_damaged);
    for (name, (ty, origin)) in &rules.conditions.inputs {
        writer.pieces(&[Piece::plain(format!("input {}: {ty}", spelled(name)))], Some(*origin));
    }
    writer.line("");
    writer.append(rules.writer);
}

pub struct Rules<'a> {
    pub things: &'a Things<'a>,
    pub conditions: Conditions<'a>,
    pub writer: Writer,
}

impl<'a> Rules<'a> {
    fn effects_of(&self, ty: EffectType) -> impl Iterator<Item = &'a Effect<'a>> + use<'a> {
        self.things.effects.iter().filter(move |effect| effect.ty == ty)
    }

    /// A stage for each effect of a type. `also` is a condition on all of them.
    fn effects(&mut self, ty: EffectType, also: Option<&str>) {
        let has_good = !matches!(ty, EffectType::Mining | EffectType::Irrigation);
        for effect in self.effects_of(ty) {
            let mut conditions = self.conditions.all(&effect.requirements, has_good);
            conditions.extend(also.map(Piece::plain));
            let blind = effect.requirements.iter().find(|requirement| {
                !has_good && requirement.present && matches!(requirement.subject, Subject::Good(_))
            });
            if let Some(requirement) = blind {
                let finding = Finding::new(
                    Code::GameQuirk,
                    requirement.span,
                    "this effect never applies: its type is worked out with no output type in view",
                );
                self.conditions.findings.push(finding.help("remove this requirement"));
            }
            if blind.is_some()
                || effect.requirements.iter().any(|requirement| {
                    requirement.subject == Subject::Unmeetable && requirement.kind == "Extra"
                })
            {
                self.writer.excuse();
            }
            let amount = effect.multiplier.map_or_else(
                || format!("{:+}", effect.value),
                |multiplier| self.scaled(effect.value, multiplier),
            );
            self.writer.stage(
                &snake_case(&effect.section.name),
                &amount,
                &conditions,
                Some(effect.section.span),
            );
        }
    }

    /// An effect's value under a policy slider, which becomes an input.
    fn scaled(&mut self, value: i64, multiplier: usize) -> String {
        let Thing { name, title, section, .. } = &self.things.multipliers[multiplier];
        let [start, stop, default, offset] = ["start", "stop", "default", "offset"]
            .map(|key| section.number(key, self.conditions.findings));
        let factor =
            section.integer("factor", self.conditions.findings).map_or(100, |(factor, _)| factor);
        let input = self.conditions.new_input(
            &format!("policy_{name}"),
            format!("{start}..{stop} = {default}"),
            &format!("the policy `{title}`"),
            section.span,
            None,
        );
        format!("+round_toward_zero({value} * ({input} + {offset}) * {factor} / 100)")
    }

    /// A helper rule that totals the effects of a type. Gives the first one's place, if there is one.
    fn total(&mut self, head: &str, ty: EffectType) -> Option<Span> {
        let first = self.effects_of(ty).next()?.section.span;
        self.writer.line(&format!("rule {head}: helper {{"));
        self.effects(ty, None);
        self.writer.line("}\n");
        Some(first)
    }

    /// Each figure of one sort that a road has: its stage's label, operation, condition and place.
    fn road_figures(&self, sort: usize) -> Vec<(String, String, String, Span)> {
        let roads = self
            .things
            .extra_details
            .iter()
            .enumerate()
            .filter_map(|(index, extra)| Some((index, extra.road?[sort])));
        let figures = roads.flat_map(|(index, figures)| {
            let written = GOODS.into_iter().zip(figures).filter_map(|(good, figure)| {
                Some((good, figure.filter(|(amount, _)| *amount != 0)?))
            });
            written.map(move |(good, (amount, origin))| {
                (
                    format!("{}_{good}", self.things.extras[index].name),
                    format!("{amount:+} {good}"),
                    self.conditions.extra(index),
                    origin,
                )
            })
        });
        figures.collect()
    }

    fn road_stages(&mut self, sort: usize, suffix: &str) {
        for (label, operation, condition, origin) in self.road_figures(sort) {
            self.writer.stage(
                &format!("{label}{suffix}"),
                &operation,
                &[Piece::plain(condition)],
                Some(origin),
            );
        }
    }

    fn road_total(&mut self, name: &str, sort: usize, suffix: &str) -> Option<Span> {
        let (.., first) = *self.road_figures(sort).first()?;
        self.writer.line(&format!("rule {name} per good: helper {{"));
        self.road_stages(sort, suffix);
        self.writer.line("}\n");
        Some(first)
    }

    /// One of the engine's own steps, if the ruleset gives it anything to do.
    fn step(&mut self, label: &str, operation: &str, origin: Option<Span>) {
        if origin.is_some() {
            self.writer.excuse();
            self.writer.stage(label, operation, &[], origin);
        }
    }

    fn yield_rule(&mut self, is_damaged: bool) {
        let things = self.things;
        let mining = self.total("mining_percent", EffectType::Mining);
        let irrigation = self.total("irrigation_percent", EffectType::Irrigation);
        let increments = self.road_total("road_increment", 1, "_increment");
        let road_bonus = self.road_total("road_percent", 2, "_percent");
        let percent = self.total("bonus_percent per good", EffectType::Percent);
        let penalty = self.total("penalty_limit per good", EffectType::Penalty);
        let loss = self.total("loss_percent per good", EffectType::Punish);
        let share = |of: &str, percent: &str| format!("round_toward_zero({of} * {percent} / 100)");
        let first_terrain = Some(things.terrains[0].section.span);

        self.writer.line("# What the tile makes in a turn.\nrule yield per good: whole {");
        self.step("terrain_output", "+terrain[good]", first_terrain);
        self.step(
            "unread",
            &format!("+{UNREAD} food, shield, trade"),
            first_terrain.filter(|_| is_damaged),
        );
        self.step("resource_output", "+resource[good] when resource", first_terrain);
        self.step(
            "mining",
            &format!(
                "+{} shield when mining_percent != 0",
                share("terrain.mine_shield", "mining_percent")
            ),
            mining,
        );
        self.step(
            "watering",
            &format!(
                "+{} food when irrigation_percent != 0",
                share("terrain.irrigation_food", "irrigation_percent")
            ),
            irrigation,
        );
        self.road_stages(0, "");
        self.step(
            "roads",
            &format!(
                "+{} when road_increment != 0",
                share("road_increment", "terrain.roads[good]")
            ),
            increments,
        );
        self.step(
            "road_bonus",
            &format!("+{} when road_percent != 0", share("value", "road_percent")),
            road_bonus,
        );
        self.effects(EffectType::Add, None);

        self.writer.excuse();
        self.writer.line("when value > 0 {");
        if let Some((size, origin)) = things.granularity {
            self.writer.pieces(&[Piece::plain(format!("when value >= {size} {{"))], Some(origin));
        }
        self.effects(EffectType::Celebrate, Some("celebrating"));
        self.effects(EffectType::Increase, None);
        if things.granularity.is_some() {
            self.writer.line("}");
        }
        self.step(
            "percent_bonus",
            &format!("+{} when bonus_percent != 0", share("value", "bonus_percent")),
            percent,
        );
        let amount =
            things.granularity.map_or("1".to_owned(), |(size, _)| format!("min(value, {size})"));
        let unless = if things.format < Format::V32 { "not celebrating and " } else { "" };
        self.step(
            "penalty",
            &format!("-{amount} when {unless}penalty_limit > 0 and value > penalty_limit"),
            penalty,
        );
        self.writer.line("}");

        self.step(
            "loss",
            &format!("-{} when loss_percent != 0", share("value", "loss_percent")),
            loss,
        );
        let minimums = GOODS
            .iter()
            .zip(things.center_minimum)
            .filter_map(|(good, minimum)| Some((good, minimum.filter(|(least, _)| *least != 0)?)));
        let mut covered = Vec::new();
        for (good, (least, origin)) in minimums {
            self.step(
                &format!("center_{good}"),
                &format!("at least {least} {good} when city_center"),
                Some(origin),
            );
            covered.push(*good);
        }
        let rest: Vec<&str> = GOODS.into_iter().filter(|good| !covered.contains(good)).collect();
        self.step(
            "center_floor",
            &format!("at least 0 {} when city_center and value < 0", rest.join(", ")),
            first_terrain.filter(|_| !rest.is_empty()),
        );
        self.writer.line("}");
    }
}

//! The rule `defence`.

use super::Writer;
use crate::formats::freeciv::import::model::{BonusType, UnitClass};
use crate::formats::tree::{Expr, Operation, Stage, snake_case};
use crate::objects::number;

impl Writer<'_> {
    pub(super) fn defence(&mut self) {
        let origin = self.first_terrain();
        let is_ever_stranded =
            |class: &UnitClass| class.stranded_percent.filter(|(percent, _)| *percent != 100);
        let stranded = self.ruleset.classes.iter().find_map(is_ever_stranded);
        let dug_in = origin.filter(|_| self.has_fixed_fortifying());
        let rule = self.tree.rule("defence");
        for step in ["tenths", "cover", "multiple"] {
            rule.keep_for(step, origin);
        }
        rule.keep_for("stranded", stranded.map(|(_, origin)| origin));
        rule.keep_for("dug_in", dug_in);

        let mut matchups = self.bonuses(BonusType::Multiplier, "unit", "attacker");
        let scrambles = self.bonuses(BonusType::CityDefence, "unit", "attacker");
        match scrambles.first() {
            // The step that reads one total reads the other too.
            Some(first) if matchups.is_empty() => {
                matchups
                    .push(Stage::new("nothing", Operation::Add(0.into()), first.origin).unlinted());
            }
            Some(_) => {}
            None => self.tree.rule("defence").ungroup("matchup"),
        }
        if scrambles.is_empty() {
            self.tree.remove("city_defence");
        } else {
            self.total("defence", "scramble", "city_defence", scrambles);
        }
        self.total("defence", "matchup", "unit_defence", matchups);
        let weaknesses = self.bonuses(BonusType::Divider, "attacker", "unit");
        self.total("defence", "weakness", "attacker_percent", weaknesses);
        self.totals("defence");
    }

    /// The bonuses of one type that the unit in the input `owner` has against that in `enemy`.
    fn bonuses(&mut self, ty: BonusType, owner: &'static str, enemy: &'static str) -> Vec<Stage> {
        let mut stages = Vec::new();
        for unit in &self.ruleset.units {
            for bonus in unit.bonuses.iter().filter(|bonus| bonus.ty == ty && bonus.percent != 0) {
                let is_enemy = self.unit_has_flag(enemy, bonus.flag);
                let condition =
                    Expr::all([Expr::from(owner).equals(&unit.entity.member), is_enemy]);
                if condition.as_flag() != Some(false) {
                    let label =
                        format!("{}_against_{}", unit.entity.member, snake_case(bonus.flag));
                    let stage =
                        Stage::new(label, Operation::Add(bonus.percent.into()), Some(bonus.span));
                    stages.push(stage.of(unit.entity.section).when(condition).unlinted());
                }
            }
        }
        stages
    }

    /// The server means to multiply by natural defences, but adds them with the rest.
    pub(super) fn works(&self) -> Vec<Stage> {
        let mut stages = Vec::new();
        for (index, extra) in self.ruleset.extras.iter().enumerate() {
            let condition = Expr::all([self.extra(index), self.is_native(&extra.native_to)]);
            if number(extra.defence_bonus) != 0 && condition.as_flag() != Some(false) {
                let add = Operation::Add(number(extra.defence_bonus).into());
                let origin = extra.defence_bonus.map(|(_, origin)| origin);
                let stage = Stage::new(format!("{}_defence", extra.entity.member), add, origin);
                stages.push(stage.of(extra.entity.section).when(condition).unlinted());
            }
        }
        stages
    }
}

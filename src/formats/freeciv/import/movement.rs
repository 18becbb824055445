//! The rule `move_cost`.

use super::{Writer, ratio};
use crate::formats::freeciv::import::model::{Extra, MoveMode, Road};
use crate::formats::tree::{Expr, Operation, Stage};

impl Writer<'_> {
    pub(super) fn move_cost(&mut self) {
        let parameters = &self.ruleset.parameters;
        self.ground_columns();
        self.native_tiles();
        let light_cost = ratio(parameters.light_cost, parameters.move_fragments);
        self.define_let("light_cost", light_cost.into());
        match parameters.long_diagonals {
            Some(_) => self.define_let("move_fragments", parameters.move_fragments.into()),
            None => self.tree.remove("move_fragments"),
        }
        if !parameters.has_slow_invasions {
            self.tree.remove("from_city");
        }
        if !self.has_extras() {
            self.tree.remove("from_extras");
        }
        let extras = self.ruleset.extras.iter().enumerate();
        let roads: Vec<Stage> =
            extras.flat_map(|(index, extra)| self.by_road(index, extra)).collect();
        let mut modes =
            self.ruleset.extras.iter().filter_map(|extra| Some(extra.road.as_ref()?.move_mode));
        if !modes.any(|mode| mode == MoveMode::Relaxed) {
            self.tree.remove("round_corner");
        }
        let origin = self.first_terrain();
        let rule = self.tree.rule("move_cost");
        for step in ["flat_rate", "transfer", "ground", "light"] {
            rule.keep_for(step, origin);
        }
        rule.keep_for("slow_invasion", origin.filter(|_| parameters.has_slow_invasions));
        rule.keep_for("long_diagonal", parameters.long_diagonals);
        rule.fill("by_roads", roads);
    }

    /// Whether the tile being left has an extra. Its resource is not an input.
    fn left_behind(&self, extra: &Extra) -> Expr {
        if extra.entity.is_resource() {
            return Expr::Flag(false);
        }
        Expr::from(&extra.entity.member).within(Expr::from("from_extras"))
    }

    /// An extra with the NativeTile flag opens a tile to the classes that it names.
    fn native_tiles(&mut self) {
        let extras = self.ruleset.extras.iter().enumerate();
        let openers: Vec<_> = extras.filter(|(_, extra)| extra.flags.has("NativeTile")).collect();
        if openers.is_empty() {
            return;
        }
        let lists_class =
            |terrain: Expr| Expr::from("unit").field("class").within(terrain.field("native_to"));
        let mut here = vec![lists_class("terrain".into())];
        let mut behind =
            vec![Expr::from("from_terrain").negated(), lists_class(Expr::from("from_terrain"))];
        for (index, extra) in openers {
            here.push(Expr::all([self.extra(index), self.is_native(&extra.native_to)]));
            behind.push(Expr::all([self.left_behind(extra), self.is_native(&extra.native_to)]));
        }
        self.define_let("on_native_tile", Expr::any(here));
        self.define_let("from_native_tile", Expr::any(behind));
    }

    /// Whether a step may use a road: both tiles have it, or the first has one that it integrates.
    fn is_on_road(&self, index: usize, extra: &Extra, road: &Road) -> Expr {
        let own_classes = self.classes.named(&extra.native_to);
        let mut starts = vec![self.left_behind(extra)];
        for (other, _) in road.integrates.iter().filter(|(other, _)| *other != index) {
            let other = &self.ruleset.extras[*other];
            let classes = self.classes.named(&other.native_to);
            let suits_all = own_classes.iter().all(|class| classes.contains(class));
            let is_native =
                if suits_all { Expr::Flag(true) } else { self.is_native(&other.native_to) };
            starts.push(Expr::all([self.left_behind(other), is_native]));
        }
        let is_open = match road.flags.has("UnrestrictedInfra") {
            true => Expr::Flag(true),
            false => Expr::from("enemy_roads").negated(),
        };
        Expr::all([self.extra(index), Expr::any(starts), self.is_native(&extra.native_to), is_open])
    }

    fn by_road(&self, index: usize, extra: &Extra) -> Vec<Stage> {
        let Some(road) = &extra.road else { return Vec::new() };
        let Some((fragments, origin)) = road.move_cost.filter(|(cost, _)| *cost >= 0) else {
            return Vec::new();
        };
        let is_on_road = self.is_on_road(index, extra, road);
        if is_on_road.as_flag() == Some(false) {
            return Vec::new();
        }
        let stage = |prefix: &str, fragments: i64| {
            let cost = ratio(fragments, self.ruleset.parameters.move_fragments);
            let label = format!("{prefix}_{}", extra.entity.member);
            let stage = Stage::new(label, Operation::AtMost(cost.into()), Some(origin));
            stage.of(extra.entity.section).when(is_on_road.clone()).unlinted()
        };
        let straight = stage("by", fragments).when(Expr::from("diagonal").negated());
        match road.move_mode {
            MoveMode::FastAlways => vec![stage("by", fragments)],
            MoveMode::Cardinal => vec![straight],
            MoveMode::Relaxed => {
                let corner = Expr::all([Expr::from("diagonal"), Expr::from("round_corner")]);
                vec![straight, stage("round", 2 * fragments).when(corner)]
            }
        }
    }
}

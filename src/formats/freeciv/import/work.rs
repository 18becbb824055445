//! The actions. They need what the tile needs. Techs and the kind of unit are left to `unusual`
//! lines, and neighbours are not looked at.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::View;
use super::nativity::on_tile;
use super::tables::row;
use super::{Writer, sum};
use crate::formats::freeciv::import::model::{
    Activity, Change, EffectType, Entity, Extra, ORDERS, Order, Range, Requirement, Subject,
    Target, Terrain,
};
use crate::formats::tree::{Action, Cell, Column, Declaration, Expr, Grid, Ident, Member, Type};
use crate::number::{Operator, Scalar};
use crate::objects::number;
use crate::sorting::ordered;

/// The jobs that build an extra.
const BUILDING: [Activity; 4] =
    [Activity::Irrigate, Activity::Mine, Activity::Road, Activity::Base];

fn cell_of(column: &str) -> Expr {
    Expr::from("terrain").field(column)
}

/// A change that is given no time still takes a turn.
fn change_time(change: Change) -> Cell {
    let turns = Cell::number(Scalar::whole(number(change.time).max(1)));
    turns.at(change.time.map_or(change.result_span, |(_, origin)| origin))
}

impl Writer<'_> {
    pub(super) fn work(&mut self) {
        self.work_columns();
        let ruleset = self.ruleset;
        let buildable =
            |(_, extra): &(usize, &Extra)| extra.is_buildable && !extra.entity.is_resource();
        let extras = ruleset.extras.iter().enumerate().filter(buildable);
        let mut actions: Vec<Action> =
            extras.filter_map(|(index, extra)| self.build(index, extra)).collect();
        let misplaced = self.misplaced_extras();
        let changes: Vec<Action> =
            ORDERS.iter().filter_map(|order| self.change(order, misplaced.as_ref())).collect();
        if changes.is_empty() || !self.has_resources() {
            self.tree.remove("buried");
            self.tree.remove("any_resource");
        }
        actions.extend(changes);
        actions.into_iter().for_each(|action| self.tree.define(Declaration::Action(action)));
    }

    fn has_resources(&self) -> bool {
        self.ruleset.extras.iter().any(|extra| extra.entity.is_resource())
    }

    fn work_columns(&mut self) {
        let mut columns: Vec<Column> =
            BUILDING.iter().map(|job| Column::Named(job.turns(), Type::Number)).collect();
        for Order { job, result, .. } in &ORDERS {
            columns.push(Column::Named(job.turns(), Type::Number));
            columns.push(Column::Named(result, Type::Optional("Terrain")));
        }
        if self.has_extras() {
            columns.push(Column::Named("loses", Type::Set("Extra")));
        }
        let rows = self
            .ruleset
            .terrains
            .iter()
            .map(|terrain| row(&terrain.entity, self.work_cells(terrain)));
        let grid = Grid { kind: "Terrain", name: None, columns, rows: rows.collect() };
        self.tree.define(Declaration::Columns(grid));
    }

    fn work_cells(&self, terrain: &Terrain) -> Vec<Cell> {
        let time = |job: &Activity| Cell::written(terrain.work(*job).and_then(|work| work.time));
        let mut cells: Vec<Cell> = BUILDING.iter().map(time).collect();
        for order in &ORDERS {
            cells.extend(match terrain.change(order.job) {
                Some(change) => {
                    let result = &self.ruleset.terrains[change.result].entity.member;
                    [change_time(change), Cell::members([result]).at(change.result_span)]
                }
                None => [Cell::written(None), Cell::members([])],
            });
        }
        if self.has_extras() {
            let is_lost = |(index, extra): &(usize, &Extra)| match extra.entity.is_resource() {
                true => !terrain.lists(*index),
                false => {
                    extra.flags.has("TerrChangeRemoves")
                        || !self.can_hold_but_for_jobs(terrain, extra)
                }
            };
            let lost = self.ruleset.extras.iter().enumerate().filter(is_lost);
            let lost = self.with_dependents(ordered(lost.map(|(index, _)| index)));
            let members = lost.iter().map(|extra| &self.ruleset.extras[*extra].entity.member);
            cells.push(Cell::members(members.filter(|member| member.kind == "Extra")));
        }
        cells
    }

    /// The extras that a tile loses when its new terrain does not take a job.
    fn held_through(&self, job: Activity) -> Vec<Expr> {
        let extras = &self.ruleset.extras;
        let needs_job = |index: &usize| {
            !extras[*index].entity.is_resource()
                && Self::jobs_needed(&extras[*index]).any(|it| it == job)
        };
        let lost = self.with_dependents(ordered((0..extras.len()).filter(needs_job)));
        lost.into_iter().map(|index| Expr::from(&extras[index].entity.member)).collect()
    }

    /// Some extras, and those that can't stay on a tile without them.
    fn with_dependents(&self, mut lost: BTreeSet<usize>) -> BTreeSet<usize> {
        loop {
            let before = lost.len();
            for (index, extra) in self.ruleset.extras.iter().enumerate() {
                let is_unmet = |row: &Requirement| {
                    row.present
                        && matches!(row.subject, Subject::Extra(needed) if lost.contains(&needed))
                };
                if !extra.entity.is_resource() && on_tile(&extra.requirements).any(is_unmet) {
                    lost.insert(index);
                }
            }
            if lost.len() == before {
                return lost;
            }
        }
    }

    /// The needs that every job has, or `None` if nothing allows it.
    fn general_needs(&self, job: Activity) -> Option<Vec<(Expr, String)>> {
        let mut needs = Vec::new();
        match self.is_allowed(job) {
            Expr::Flag(false) => return None,
            Expr::Flag(true) => {}
            allowed => {
                needs.push((allowed, format!("the ruleset does not allow {} here", job.doing())))
            }
        }
        if self.ruleset.units.iter().any(|unit| number(unit.moves) <= 0) {
            let can_move = Expr::from("unit").field("moves").apply(Operator::Greater, 0);
            needs.push((can_move, "a unit with no moves does no work".to_owned()));
        }
        Some(needs)
    }

    /// From 3.2, a total above 0 of `Activity_Time` effects takes the place of the usual work.
    fn turns(&mut self, job: Activity, target: Option<&Extra>, usual: Expr) -> Expr {
        let mut terms = Vec::new();
        for effect in self.effects_of(EffectType::WorkTime) {
            let rows = effect.requirements.iter().map(|row| {
                let is_there = match (row.subject, row.target(), target) {
                    (Subject::Activity, ..) => row.is_named(job.name()),
                    (Subject::Extra(named), Target::Extra, Some(extra)) => {
                        self.ruleset.extras[named].entity.member == extra.entity.member
                    }
                    (Subject::ExtraFlag(owner), Target::Extra, Some(extra)) => {
                        extra.has_flag(owner, &row.name)
                    }
                    _ => return self.condition(row, View::WorkTime),
                };
                Expr::Flag(is_there == row.present)
            });
            terms.push(Expr::all(rows.collect::<Vec<_>>()).choose(effect.value, 0));
        }
        let work = match sum(terms.into_iter()) {
            Some(total) => total.clone().apply(Operator::Greater, 0).choose(total, usual),
            None => usual,
        };
        Expr::Call(
            "round_up",
            vec![work.apply(Operator::Divide, Expr::from("unit").field("moves"))],
        )
    }

    fn build(&mut self, index: usize, extra: &Extra) -> Option<Action> {
        let title = extra.entity.title;
        let job = extra.jobs().next()?;
        let mut needs =
            vec![(self.extra(index).negated(), format!("the tile has {title} already"))];
        for job in extra.jobs() {
            let has_time = cell_of(job.turns()).apply(Operator::Greater, 0);
            needs.push((has_time, format!("this terrain does not allow {}", job.doing())));
        }
        needs.extend(extra.requirements.iter().filter_map(|row| self.need(row, index)));
        if extra.claims_land() {
            let reason = format!("{title} claims land, so it can't be built in a city");
            needs.push((Expr::from("city_center").negated(), reason));
        }
        needs.extend(self.general_needs(job)?);
        let work = match (number(extra.build_time), extra.time_factor) {
            (0, None | Some((1, _))) => cell_of(job.turns()),
            (0, Some((factor, _))) if factor > 0 => {
                cell_of(job.turns()).apply(Operator::Multiply, factor)
            }
            (time, _) => Expr::from(time.max(1)),
        };
        let name = self.tree.names.rule(&[&format!("build_{}", extra.entity.member)]);
        self.ordinary_job(&name, job, &extra.requirements, Some(extra.entity.section.span));
        Some(Action {
            is_linted: true,
            needs,
            takes: Some(self.turns(job, Some(extra), work)),
            sets: self.after_building(index, extra),
            ..Action::new(name, Some(extra.entity.section.span))
        })
    }

    /// A need for a row that the ruleset's `never` lines don't see to.
    fn need(&self, row: &Requirement, built: usize) -> Option<(Expr, String)> {
        let is_a_never = row.range == Range::Tile
            && match row.subject {
                Subject::Extra(needed) => row.present && !self.are_rivals(built, needed),
                Subject::ExtraFlag(_) => false,
                _ => true,
            };
        let condition = self.may_hold(row);
        if is_a_never || condition.as_flag() == Some(true) {
            return None;
        }
        let verb = if row.present { "needs" } else { "can't be built where there is" };
        let name = match row.subject {
            Subject::Center => "a city".to_owned(),
            Subject::ExtraFlag(_) => format!("an extra with the flag {}", row.name),
            _ => row.name.clone(),
        };
        Some((condition, format!("{} {verb} {name}", self.ruleset.extras[built].entity.title)))
    }

    /// A new extra removes those that it conflicts with.
    fn after_building(&self, index: usize, built: &Extra) -> Vec<(Ident, Expr)> {
        let lost =
            (0..self.ruleset.extras.len()).filter(|other| self.are_rivals(index, *other)).collect();
        let lost = self.with_dependents(lost).into_iter().filter(|other| *other != index);
        let (resources, extras): (Vec<_>, Vec<_>) =
            lost.map(|other| &self.ruleset.extras[other].entity).partition(|it| it.is_resource());
        let set = |entities: Vec<&Entity>| {
            Expr::Set(entities.into_iter().map(|entity| Expr::from(&entity.member)).collect())
        };
        let mut after = Expr::from("extras").apply(Operator::Add, set(vec![&built.entity]));
        if !extras.is_empty() {
            after = after.apply(Operator::Subtract, set(extras));
        }
        let mut sets = vec![("extras".into(), after)];
        if !resources.is_empty() {
            let is_lost = Expr::from("resource").within(set(resources));
            sets.push(("resource".into(), is_lost.choose(no_resource(), "resource")));
        }
        sets
    }

    /// The extras that share the tile with one that they need absent, which was built later. A change
    /// of terrain removes them.
    fn misplaced_extras(&mut self) -> Option<Ident> {
        let ruleset = self.ruleset;
        let changes = |terrain: &Terrain| ORDERS.iter().any(|it| terrain.change(it.job).is_some());
        if !ruleset.terrains.iter().any(changes) {
            return None;
        }
        let mut by_blocker: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
        for (index, extra) in ruleset.extras.iter().enumerate() {
            for row in on_tile(&extra.requirements).filter(|row| !row.present) {
                let Subject::Extra(blocker) = row.subject else { continue };
                let is_resource =
                    extra.entity.is_resource() || ruleset.extras[blocker].entity.is_resource();
                if !is_resource && !self.are_rivals(index, blocker) {
                    by_blocker.entry(blocker).or_default().insert(index);
                }
            }
        }
        let sets = by_blocker.into_iter().map(|(blocker, blocked)| {
            let blocked = self.with_dependents(blocked).into_iter();
            let members = blocked.map(|extra| Expr::from(&ruleset.extras[extra].entity.member));
            self.extra(blocker).choose(Expr::Set(members.collect()), Expr::Set(Vec::new()))
        });
        let all = sum(sets)?;
        Some(self.new_let("misplaced_extras", all))
    }

    fn change(&mut self, order: &Order, misplaced: Option<&Ident>) -> Option<Action> {
        let Order { job, action, result, .. } = *order;
        let first = self.ruleset.terrains.iter().find_map(|terrain| terrain.change(job))?;
        let result = cell_of(result);
        let mut needs =
            vec![(result.clone(), format!("{} does not change this terrain", job.doing()))];
        needs.extend(self.general_needs(job)?);
        let mut sets = vec![("terrain".into(), result.clone())];
        if self.has_extras() {
            let kept =
                Expr::from("extras").apply(Operator::Subtract, result.clone().field("loses"));
            let kept = BUILDING.iter().fold(kept, |kept, job| match self.held_through(*job) {
                lost if lost.is_empty() => kept,
                lost => {
                    let lost = self
                        .takes_job(&result, *job)
                        .choose(Expr::Set(Vec::new()), Expr::Set(lost));
                    kept.apply(Operator::Subtract, lost)
                }
            });
            let kept =
                misplaced.into_iter().fold(kept, |kept, lost| kept.apply(Operator::Subtract, lost));
            sets.push(("extras".into(), kept));
        }
        if self.has_resources() {
            let resource = Expr::from("any_resource");
            let shows = resource.clone().within(result.field("resources"));
            sets.push(("resource".into(), shows.clone().choose(resource.clone(), no_resource())));
            sets.push(("buried".into(), shows.choose(no_resource(), resource)));
        }
        let name = self.tree.names.rule(&[action]);
        self.ordinary_job(&name, job, &[], Some(first.result_span));
        Some(Action {
            is_linted: true,
            needs,
            takes: Some(self.turns(job, None, cell_of(job.turns()))),
            sets,
            ..Action::new(name, Some(first.result_span))
        })
    }
}

fn no_resource() -> Expr {
    Expr::from(&Member::ours("Resource", "none"))
}

//! The stored figures are those that the plain interpreter gives, wherever the controls stand.

use super::{Chart, Row, Setting, Table, chart};
use crate::files::Environment;
use crate::interpreter::Machine;
use crate::load::builtin::builtin_names;
use crate::load::{Loaded, Origin};
use crate::model::{Program, Scalar, Situation};

const ROUNDS: usize = 60;

struct Trial<'a> {
    program: &'a Program,
    chart: &'a Chart,
    positions: Vec<usize>,
}

impl Trial<'_> {
    fn stored(&self, node: super::Node) -> Scalar {
        self.chart.lookup.at(node, |control| self.positions[control])
    }

    fn situation<T>(&self, row: &Row<T>, given: &[Setting]) -> Situation {
        let mut situation = self.chart.outline.start.clone();
        let controls = self.chart.controls.iter().zip(&self.positions);
        let set = controls.flat_map(|(control, position)| control.widget.settings_at(*position));
        let set: Vec<Setting> = set.collect();
        for setting in set.iter().chain(&row.on).chain(&row.subject).chain(&row.given).chain(given)
        {
            setting.apply(&mut situation);
        }
        situation
    }

    /// Gives the number of legal rows.
    fn check<T>(&self, table: &Table<T>) -> usize {
        let (mut machine, mut legal) = (Machine::plain(self.program), 0);
        for row in &table.rows {
            let situation = self.situation(row, &[]);
            let (stored, legality) = (self.stored(row.legality), machine.at(&situation).legality());
            if !stored.is_fault() && stored.signum() < 0 {
                let line = &self.program.unusual[stored.parts().0.unsigned_abs() as usize - 1];
                assert_eq!([legality, machine.expression(line.condition)], [Scalar::ONE; 2]);
            } else {
                assert_eq!(stored, legality);
            }
            if self.stored(row.legality) == Scalar::ONE {
                legal += 1;
                for (column, cell) in table.columns.iter().zip(&row.cells) {
                    assert_eq!(self.stored(cell.now), column.value(&mut machine, &situation));
                }
            }
        }
        legal
    }

    fn check_work(&self) {
        let mut machine = Machine::plain(self.program);
        for row in &self.chart.tables.chart.table.rows {
            for work in row.extra.work.iter().flatten() {
                let (before, effect) = (self.situation(row, &work.given), &work.effect);
                let done = work.job.perform(&mut machine, &before);
                assert_eq!(self.stored(effect.possible), Scalar::flag(done.is_some()));
                let Some(done) = done else { continue };
                assert_eq!(effect.turns.map(|turns| self.stored(turns)), done.turns);
                for (good, gain) in self.chart.outline.goods.iter().zip(&effect.gains) {
                    let after = good.value(&mut machine, &done.after);
                    assert_eq!(self.stored(*gain), after.minus(good.value(&mut machine, &before)));
                }
            }
        }
    }
}

#[test]
fn the_stored_figures_are_the_interpreters() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in builtin_names() {
        let loaded = Loaded::new(&Origin::Builtin(name), &[], &Environment::on_disk(&[])).unwrap();
        let chart = chart(&loaded, None).unwrap();
        assert!(chart.left_out.is_empty(), "{name} lacks a control");
        let mut legal = 0;
        for round in 0..ROUNDS {
            let chance = 0.4 * round as f32 / ROUNDS as f32;
            let position = |control: &super::Control| {
                let is_moved = random.f32() < chance;
                if is_moved { random.usize(..control.widget.positions()) } else { control.start }
            };
            let positions = chart.controls.iter().map(position).collect();
            let trial = Trial { program: &loaded.program, chart: &chart, positions };
            legal += trial.check(&chart.tables.chart.table);
            legal += chart.tables.features.iter().map(|table| trial.check(table)).sum::<usize>();
            legal += chart.tables.others.iter().map(|table| trial.check(table)).sum::<usize>();
            trial.check_work();
        }
        assert!(legal > 5 * ROUNDS, "{name} had only {legal} legal rows");
    }
}

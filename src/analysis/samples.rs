//! Situations to try with the plain interpreter. One that shows something saves a proof.

use crate::diagram::{Diagram, Layout, Point, Store};
use crate::model::{InputType, Program};

/// The chances with which an input leaves its default, in turn.
const CHANCES: [f32; 5] = [0.02, 0.5, 0.1, 0.25, 0.8];

/// Points in two sets, the same on every run: the one nearest the defaults, the one nearest the
/// highest values, and then random ones. There are none if the sets share none.
pub fn samples<'a>(
    store: &'a Store,
    program: &'a Program,
    layout: &'a Layout,
    sets: [Diagram; 2],
) -> impl Iterator<Item = Point> + 'a {
    let (defaults, mut random) = (layout.defaults(program), fastrand::Rng::with_seed(1));
    (0..).map_while(move |round: usize| {
        let value = |(level, default): (&crate::diagram::Level, &Option<u32>)| {
            let size = level.values.size();
            // A rule turns on the kind of tile more than on any one flag.
            let is_member = level.slot.is_some_and(|slot| {
                matches!(program[program[slot].input].ty, InputType::Member { .. })
            });
            let chance = if is_member { 0.7 } else { CHANCES[round % CHANCES.len()] };
            match (round, default) {
                (0, _) => default.unwrap_or(0),
                (1, _) => size - 1,
                (_, Some(default)) if random.f32() > chance => *default,
                _ if size == 2 && *default == Some(0) => 1,
                _ => random.u32(..size),
            }
        };
        let target: Point = layout.levels.iter().zip(&defaults).map(value).collect();
        store.find(sets, &target)
    })
}

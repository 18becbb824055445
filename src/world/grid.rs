//! Where a map's tiles lie, and which are near one another.
//!
//! A file gives each tile a position. Steps and distances are along two axes, which run diagonally
//! through the positions where rows are staggered.

use rustc_hash::FxHashMap;
use serde::Serialize;

/// A tile's number, in the order of its file.
pub type TileId = usize;
pub type Position = [i32; 2];
pub type Step = [i32; 2];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Tiling {
    Square,
    /// Diamonds, in staggered rows.
    Isometric,
    /// Hexes with a corner on top, in staggered rows.
    Hex,
    /// Hexes with a side on top, in staggered rows.
    IsometricHex,
    /// The same hexes, with the axes as their positions.
    AxialHex,
}

enum Layout {
    Rows {
        size: [i32; 2],
        wraps: [bool; 2],
    },
    /// With the step that goes once round the world, if it wraps.
    Listed {
        positions: Vec<Position>,
        tiles: FxHashMap<Position, TileId>,
        period: Option<Step>,
    },
}

pub struct Grid {
    pub tiling: Tiling,
    layout: Layout,
}

impl Tiling {
    /// How many moves a step takes.
    pub fn distance(self, [a, b]: Step) -> i32 {
        let has_shortcut = match self {
            Tiling::Square | Tiling::Isometric => true,
            Tiling::Hex => a.signum() != b.signum(),
            Tiling::IsometricHex | Tiling::AxialHex => a.signum() == b.signum(),
        };
        if has_shortcut { a.abs().max(b.abs()) } else { a.abs() + b.abs() }
    }

    /// The square of a step's length, by which a city's radius is measured.
    pub fn squared(self, [a, b]: Step) -> i32 {
        match self {
            Tiling::Square | Tiling::Isometric => a * a + b * b,
            _ => self.distance([a, b]).pow(2),
        }
    }

    fn steps(most: i32) -> impl Iterator<Item = Step> {
        (-most..=most).flat_map(move |b| (-most..=most).map(move |a| [a, b]))
    }

    /// The steps within a radius, but for the one that goes nowhere.
    pub fn within_radius(self, squared: i32) -> Vec<Step> {
        let all = Tiling::steps(squared.max(0).isqrt());
        all.filter(|step| (1..=squared).contains(&self.squared(*step))).collect()
    }

    /// The steps of one move up to some number of them.
    pub fn within_moves(self, moves: i32) -> Vec<Step> {
        Tiling::steps(moves).filter(|step| (1..=moves).contains(&self.distance(*step))).collect()
    }
}

impl Grid {
    pub fn of_rows(tiling: Tiling, size: [i32; 2], wraps: [bool; 2]) -> Self {
        Grid { tiling, layout: Layout::Rows { size, wraps } }
    }

    /// Fails with a position that is given twice.
    pub fn axial(positions: Vec<Position>, period: Option<Step>) -> Result<Self, Position> {
        let mut tiles = FxHashMap::default();
        for (tile, position) in positions.iter().enumerate() {
            if tiles.insert(*position, tile).is_some() {
                return Err(*position);
            }
        }
        Ok(Grid { tiling: Tiling::AxialHex, layout: Layout::Listed { positions, tiles, period } })
    }

    pub fn tiles(&self) -> std::ops::Range<TileId> {
        match &self.layout {
            Layout::Rows { size: [width, height], .. } => 0..(width * height) as usize,
            Layout::Listed { positions, .. } => 0..positions.len(),
        }
    }

    pub fn position(&self, tile: TileId) -> Position {
        match &self.layout {
            Layout::Rows { size: [width, _], .. } => [tile as i32 % width, tile as i32 / width],
            Layout::Listed { positions, .. } => positions[tile],
        }
    }

    pub fn at(&self, [x, y]: Position) -> Option<TileId> {
        match &self.layout {
            Layout::Rows { size: [width, height], .. } => ((0..*width).contains(&x)
                && (0..*height).contains(&y))
            .then(|| (y * width + x) as usize),
            Layout::Listed { tiles, .. } => tiles.get(&[x, y]).copied(),
        }
    }

    pub fn after(&self, tile: TileId, [a, b]: Step) -> Option<TileId> {
        let [x, y] = self.position(tile);
        match &self.layout {
            Layout::Rows { size, wraps } => {
                let half = |row: i32| (row + 1).div_euclid(2);
                let end = match self.tiling {
                    Tiling::Square => [x + a, y + b],
                    _ => [x + half(y) + a - half(y + a + b), y + a + b],
                };
                self.at(
                    [0, 1].map(|it| if wraps[it] { end[it].rem_euclid(size[it]) } else { end[it] })
                )
            }
            Layout::Listed { period, .. } => {
                let turns = period.iter().flat_map(|[a, b]| [[*a, *b], [-a, -b]]);
                [[0, 0]].into_iter().chain(turns).find_map(|[c, d]| self.at([x + a + c, y + b + d]))
            }
        }
    }

    /// The tiles that some steps lead to.
    pub fn around<'a>(
        &'a self,
        tile: TileId,
        steps: &'a [Step],
    ) -> impl Iterator<Item = TileId> + 'a {
        steps.iter().filter_map(move |step| self.after(tile, *step))
    }
}

#[cfg(test)]
mod tests {
    use super::{Grid, Tiling};

    #[test]
    fn neighbours_are_those_that_the_engine_gave() {
        for (name, grid) in [
            ("iso", Grid::of_rows(Tiling::Isometric, [22, 44], [true, true])),
            ("hex", Grid::of_rows(Tiling::IsometricHex, [30, 40], [true, false])),
        ] {
            let root = env!("CARGO_MANIFEST_DIR");
            let path = format!("{root}/tests/cases/freeciv-neighbours-{name}.csv");
            let (table, steps) =
                (std::fs::read_to_string(path).unwrap(), grid.tiling.within_moves(1));
            assert_eq!(table.lines().count(), grid.tiles().len() + 1);
            for (tile, row) in table.lines().skip(1).enumerate() {
                let listed = row.rsplit(',').next().unwrap().split('+');
                let wanted =
                    std::collections::BTreeSet::from_iter(listed.map(|it| it.parse().unwrap()));
                assert_eq!(wanted, grid.around(tile, &steps).collect(), "{name}: {row}");
            }
        }
    }
}

//! Finds where the ruleset's figures change with rebels and with Tories: the limits of the
//! engine's colony bonus.

use crate::formats::freecol::emit::patch::Patch;
use crate::formats::freecol::emit::setting::Setting;
use crate::formats::freecol::files::options::DIFFICULTIES;
use crate::formats::freecol::import::tables::LIMITS;
use crate::model::{Program, Scalar};

/// A limit that no colony reaches.
const NEVER: i64 = 1000;
/// The most values of an input that are tried.
const MOST_TRIED: usize = 101;

/// One difficulty's limits.
pub struct Level {
    /// The settings of a small colony without rebels.
    usual: Vec<Setting>,
    /// Where the figures change for the first and second time.
    rebels: Vec<Setting>,
    population: Vec<Setting>,
}

impl Level {
    fn find(
        program: &Program,
        difficulty: Option<Setting>,
        figures: &mut impl FnMut(&[Setting]) -> Vec<Scalar>,
    ) -> Level {
        let [rebels, population] = ["rebels", "population"].map(|it| Setting::all(program, it));
        let usual = [difficulty, rebels.first().copied(), population.first().copied()];
        let usual: Vec<Setting> = usual.into_iter().flatten().collect();
        let mut changes = |settings: Vec<Setting>| {
            let mut last = figures(&usual);
            let changes = settings.into_iter().take(MOST_TRIED).filter(|setting| {
                let now = figures(&[&usual[..], &[*setting]].concat());
                std::mem::replace(&mut last, now) != last
            });
            changes.take(2).collect()
        };
        Level { rebels: changes(rebels), population: changes(population), usual }
    }

    /// The settings under which the engine will have a colony bonus, if it ever does.
    pub fn at(&self, bonus: i32) -> Option<Vec<Setting>> {
        let mut settings = self.usual.clone();
        if bonus != 0 {
            let changes = if bonus > 0 { &self.rebels } else { &self.population };
            settings.push(*changes.get(bonus.unsigned_abs() as usize - 1)?);
        }
        Some(settings)
    }
}

pub struct Government {
    /// At the ruleset's own default difficulty.
    pub usual: Level,
    /// In the order of the game's difficulties.
    pub levels: Vec<Level>,
}

impl Government {
    /// `figures` gives those of some tiles under some settings.
    pub fn find(program: &Program, mut figures: impl FnMut(&[Setting]) -> Vec<Scalar>) -> Self {
        let usual = Level::find(program, None, &mut figures);
        let levels = DIFFICULTIES.iter().map(|(_, name)| {
            Level::find(program, Setting::member(program, "difficulty", name), &mut figures)
        });
        Government { usual, levels: levels.collect() }
    }

    pub fn write(&self, patch: &mut Patch) {
        for ((difficulty, _), level) in DIFFICULTIES.iter().zip(&self.levels) {
            let at = |place| level.rebels.get(place).map_or(NEVER, |it: &Setting| it.value.into());
            let above = |place| {
                level.population.get(place).map_or(NEVER, |it: &Setting| i64::from(it.value) - 1)
            };
            for ((option, ..), limit) in LIMITS.iter().zip([at(0), at(1), above(0), above(1)]) {
                patch.set_limit(difficulty, option, limit);
            }
        }
    }
}

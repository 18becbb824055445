//! Saved games and maps, in words and as a picture.

#[cfg(feature = "cli")]
pub mod change;
pub mod picture;
#[cfg(feature = "cli")]
pub mod staffing;
#[cfg(feature = "cli")]
pub mod summary;
#[cfg(feature = "cli")]
mod tables;

use super::with_commas;
use super::words::Wording;
use crate::analysis::chart::Outline;
use crate::analysis::map::{FigureId, Survey};
use crate::diagnostic::{capitalised, counted, list, plural, short_list};
use crate::model::{InputId, InputType, InputValue};
use crate::world::TileId;

/// Of the inputs that are left at their defaults, so many are named.
const MOST_INPUTS: usize = 8;

pub struct Teller<'s, 'a> {
    pub survey: &'s Survey<'a>,
    wording: Wording<'a>,
}

fn many(count: usize, noun: &str) -> String {
    if count == 1 {
        counted(count, noun)
    } else {
        format!("{} {}", with_commas(&count), plural(noun))
    }
}

impl<'s, 'a> Teller<'s, 'a> {
    pub fn new(survey: &'s Survey<'a>) -> Self {
        Teller { survey, wording: Wording::new(survey.loaded, &Outline::of(survey.loaded)) }
    }

    /// As `--at` takes it.
    pub fn place(&self, tile: TileId) -> String {
        let [x, y] = self.survey.world.grid.position(tile);
        format!("{x},{y}")
    }

    /// What a tile is: `Plains with Wheat and Road`.
    pub fn tile(&self, figure: FigureId) -> String {
        let (program, (_, situation)) = (self.survey.program(), self.survey.case(figure, 0));
        let words = |input: &InputId| {
            let members = match (situation.get(program, *input), program[*input].ty) {
                (InputValue::Members(members), _) => members,
                (InputValue::One(member), InputType::Member { kind, .. }) => {
                    Vec::from_iter(Some(member as u32).filter(|it| *it != program[kind].none))
                }
                (InputValue::One(value), _) => {
                    return Vec::from_iter((value != 0).then(|| self.wording.input(*input)));
                }
            };
            let names = program[*input].ty.kind().into_iter().flat_map(|kind| {
                members.iter().map(move |it| program[kind].member_name(*it as usize))
            });
            names.map(|name| self.wording.member(*input, name)).collect()
        };
        let all: Vec<String> =
            self.survey.situations.terms().of_tile.iter().flat_map(words).collect();
        capitalised(&match all.split_first() {
            Some((first, rest)) if !rest.is_empty() => {
                format!("{first} with {}", list(rest, "and"))
            }
            _ => all.concat(),
        })
    }

    /// The file, and what it has.
    pub fn heading(&self) -> String {
        let (world, game) = (self.survey.world, self.survey.file.format.title);
        let (tiles, cities) = (many(world.claims.len(), "tile"), many(world.cities.len(), "city"));
        match world.turn.filter(|_| !world.cities.is_empty()) {
            Some(turn) => format!("a game of {game} at turn {turn}, with {tiles} and {cities}"),
            None => format!("a map for {game}, with {tiles}"),
        }
    }

    /// What the figures leave out.
    pub fn reservations(&self) -> Vec<String> {
        let (survey, program) = (self.survey, self.survey.program());
        let mut all = vec![
            "The figures are from tiles: a city's specialists, waste and taxes are not counted."
                .to_owned(),
        ];
        all.extend(survey.world.reservations.iter().cloned());
        for own in &survey.situations.terms().reservations {
            all.extend(Some(own.clone()).filter(|it| !all.contains(it)));
        }
        let defaults = program.defaults();
        let shown = |input: &InputId| {
            format!("`{}={}`", program[*input].name, program.show_in(&defaults, *input))
        };
        let unsettled = Vec::from_iter(survey.unsettled().iter().map(shown));
        if !unsettled.is_empty() {
            all.push(format!(
                "The file does not say, so it is taken that {}.",
                short_list(&unsettled, MOST_INPUTS, "and")
            ));
        }
        all
    }
}

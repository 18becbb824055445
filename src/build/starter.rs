//! The changes that a new mod starts with. Each can be built for the mod's game.

use crate::formats;
use crate::interpreter::Machine;
use crate::load::{Loaded, Origin};
use crate::model::{DEFAULT_RULE, InputValue, Program, Situation};
use crate::syntax::spelled;

/// The tile that a ruleset's questions are about unless they say otherwise, with the first good
/// that it makes.
pub fn usual_tile(program: &Program) -> Situation {
    let defaults = program.defaults();
    let made = || {
        let (rule, good) = (program.definition_named(DEFAULT_RULE)?, program.input_named("good")?);
        let count = program[program[good].ty.kind()?].members.len();
        let mut tiles =
            (0..count as i32).map(|it| defaults.with(program, good, &InputValue::One(it)));
        tiles.find(|tile| {
            let amount = Machine::plain(program).evaluate(rule, tile);
            !amount.is_fault() && amount.signum() > 0
        })
    };
    made().unwrap_or(defaults)
}

fn usual_cell(program: &Program) -> Option<[String; 2]> {
    let tile = usual_tile(program);
    let [terrain, good] =
        ["terrain", "good"].map(|name| Some(program.show_in(&tile, program.input_named(name)?)));
    let (terrain, good, table) = (terrain?, good?, &program[program.kind_named("Terrain")?]);
    let has_cell =
        table.columns.iter().any(|column| column.grid.is_none() && column.name.text == good);
    has_cell.then(|| [spelled(&terrain), spelled(&good)])
}

/// A `patch` that raises one figure.
pub fn figure(program: &Program) -> Option<String> {
    let [terrain, good] = usual_cell(program)?;
    Some(format!(
        "# A figure: `_+1` adds 1 to it.\npatch Terrain {{\nname {good}\n{terrain} _+1\n}}\n"
    ))
}

/// A `patch` that adds one stage, if the ruleset is a game's that can be built.
pub fn rule(loaded: &Loaded, label: &str) -> Option<String> {
    let bottom = &loaded.stack.details[0];
    let format = match &bottom.origin {
        Origin::Builtin(name) => formats::for_builtin(name)?,
        _ => bottom.imported.as_ref()?.format,
    };
    let (program, back_end) = (&loaded.program, format.back_end);
    let ([terrain, good], place) = (usual_cell(program)?, back_end.place(program, DEFAULT_RULE)?);
    let stage = back_end.example(&terrain, &good);
    Some(format!(
        "# A rule, at a place where the game can have one.\npatch yield {{\n{place} {{\n{label}: {stage}\n}}\n}}\n"
    ))
}

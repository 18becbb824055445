//! Divides a move into more fragments, where a mod's cost is no whole number of the ruleset's.

use num_integer::Integer;

use super::round::Round;
use super::shapes::Shape;
use crate::formats::emit::Job;
use crate::formats::freeciv::amend::integer;
use crate::formats::freeciv::files::SCHEMA;
use crate::formats::freeciv::import::model::MOVE_COST;
use crate::number::Scalar;
use crate::objects::{Object, Value, number};

/// Finer fragments would soon leave no room for a unit's moves in what the network carries.
const MOST_FRAGMENTS: i64 = 12;
/// The effects whose value is in fragments. One this large stands for all of a unit's moves.
const EFFECTS: [&str; 3] = [
    "Illegal_Action_Move_Cost",
    "Action_Success_Actor_Move_Cost",
    "Action_Success_Target_Move_Cost",
];
const ALL_MOVES: i64 = 65535;

/// The least number that the fragments must be multiplied by. 1 if none will do.
fn factor(job: &Job, fragments: i64) -> i64 {
    let stages = job.changes.stages.iter().filter(|change| change.rule == MOVE_COST);
    let shapes = stages.filter_map(|change| Shape::of(job.wanted, change.new.as_ref()?).ok());
    let least = |cost: Scalar| {
        (1..=MOST_FRAGMENTS)
            .find(|by| cost.times(Scalar::whole(fragments * by)).as_whole().is_some())
    };
    let costs = shapes.flat_map(|shape| shape.cases).map(|case| case.amount);
    let factor = costs.filter_map(least).fold(1, |all: i64, one| all.lcm(&one));
    if factor * fragments <= MOST_FRAGMENTS.max(2 * fragments) { factor } else { 1 }
}

/// Every figure that is counted in fragments grows with them, so it means what it did.
pub fn refine(job: &Job, round: &mut Round) {
    let (objects, parameters) = (round.ruleset.objects, &round.ruleset.parameters);
    let factor = factor(job, parameters.move_fragments);
    let Some(section) = objects.only("parameters").filter(|_| factor > 1) else { return };
    let editor = &mut round.editor;
    editor.set(section, "move_fragments", &(parameters.move_fragments * factor).to_string());
    editor.set(section, "igter_cost", &(parameters.light_cost * factor).to_string());
    let scaled = |value: &Value| match number(value.integer()) {
        old @ 1..ALL_MOVES => integer(old * factor, value.span),
        _ => value.clone(),
    };
    let key_of = |section: &Object| match section.kind {
        "road" => MOVE_COST,
        "effect" if section.text("type").is_some_and(|ty| EFFECTS.iter().any(|it| ty.is(it))) => {
            "value"
        }
        _ => "veteran_move_bonus",
    };
    for section in objects.iter() {
        let key = key_of(section);
        let new: Vec<Value> = section.items(key).iter().map(scaled).collect();
        if !new.iter().zip(section.items(key)).all(|(new, old)| new.is_same_as(old)) {
            editor.put(section, key, Some(&Value::list(new, section.span)));
        }
        for field in &section.fields {
            let rows: Vec<Value> =
                field.value.items().iter().map(|row| with_least_moves(row, factor)).collect();
            if rows
                .iter()
                .zip(field.value.items())
                .any(|(new, old)| new.record().is_some() && !new.is_same_as(old))
            {
                editor.put(section, &field.key, Some(&Value::list(rows, section.span)));
            }
        }
    }
}

/// A requirement of one fragment means any at all, and stays so.
fn with_least_moves(row: &Value, factor: i64) -> Value {
    let is_about_moves =
        |it: &&_| crate::objects::Record::text(it, "type").is_some_and(|it| it.is("MinMoveFrags"));
    let record = row.record().map(|it| &**it).filter(is_about_moves);
    let least = record.and_then(|it| it.text("name")?.parse::<i64>().ok()).filter(|it| *it > 1);
    let Some((mut record, least)) = record.cloned().zip(least) else { return row.clone() };
    record.set("name", SCHEMA.word(&(least * factor).to_string(), row.span));
    Value::of_record(record)
}

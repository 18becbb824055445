//! Abilities, modifiers and scopes whose ids mean nothing to the engine or to the rules.

use rustc_hash::FxHashSet;

use super::elements;
use crate::diagnostic::{Code, Finding};
use crate::formats::freecol::files::settings::is_setting;
use crate::objects::{Log, Objects, Record, Text};
use crate::sorting::Sort;

pub fn check(objects: &Objects, log: &mut Log) {
    let all = elements(objects);
    abilities(objects, &all, log);
    modifiers(objects, &all, log);
    scopes(objects, &all, log);
}

fn texts<'r>(all: &[&'r Record], tag: &str, key: &str) -> Vec<&'r Text> {
    all.iter().filter(|it| it.tag == tag).filter_map(|it| it.text(key)).collect()
}

/// The rules may make up an ability, if one type has it and another asks for it.
fn abilities(objects: &Objects, all: &[&Record], log: &mut Log) {
    let given = texts(all, "ability", "id");
    let mut asked = texts(all, "required-ability", "id");
    asked.extend(all.iter().filter_map(|it| it.text("ability-id")));
    let engine = objects.vocabulary("ability_id");
    let cases = [
        (&given, &asked, "neither the engine nor any type asks for it, so it does nothing"),
        (&asked, &given, "nothing has it, so this test always gives the same answer"),
    ];
    for (ids, others, note) in cases {
        let others: FxHashSet<&str> = others.iter().map(|id| id.as_str()).collect();
        let mut own: Vec<&str> = others.iter().copied().filter(|id| !engine.has(id)).collect();
        own.order();
        for id in ids.iter().filter(|id| !engine.has(id) && !others.contains(id.as_str())) {
            let finding = if engine.ever_has(id) {
                engine.unknown(id, log)
            } else {
                log.unknown_name("ability", id, engine.names().chain(own.iter().copied()))
            };
            // One that is near no other may be for another mod to use.
            if finding.fix.is_some() {
                log.loads(finding.note(note));
            } else {
                log.warns(
                    finding.note(note).with_code(Code::GameQuirk).help("correct it, or remove it"),
                );
            }
        }
    }
}

fn modifiers(objects: &Objects, all: &[&Record], log: &mut Log) {
    let (engine, goods) = (objects.vocabulary("modifier_id"), objects.vocabulary("goods"));
    for id in
        texts(all, "modifier", "id").into_iter().filter(|id| !engine.has(id) && !goods.has(id))
    {
        let finding = log.unknown_name("modifier", id, engine.names().chain(goods.names()));
        let finding = if finding.fix.is_some() {
            finding
        } else {
            finding.help("name a goods type, or a modifier that the engine has")
        };
        log.loads(finding.note("the engine never looks for it, so it does nothing"));
    }
}

fn scopes(objects: &Objects, all: &[&Record], log: &mut Log) {
    let settlements = texts(all, "settlement", "id");
    let ids = objects
        .iter()
        .filter(|it| !is_setting(it))
        .filter_map(|it| it.name.as_ref())
        .chain(settlements);
    let ids: Vec<&str> = ids.map(Text::as_str).collect();
    let known: FxHashSet<&str> =
        ids.iter().copied().chain(objects.absent.iter().map(String::as_str)).collect();
    for id in texts(all, "scope", "type").into_iter().filter(|id| !known.contains(id.as_str())) {
        let finding = log.unknown_name("type", id, ids.iter().copied());
        log.loads(
            finding
                .note("the engine never checks the ids in a scope, and nothing matches this one"),
        );
    }
    let gives_building =
        |it: &&&Record| it.text("id").is_some_and(|id| id.text == "model.event.freeBuilding");
    let buildings = objects.vocabulary("building");
    for event in all.iter().filter(gives_building) {
        let finding = match event.text("value") {
            Some(id) if buildings.admits(id) => continue,
            Some(id) => buildings.unknown(id, log),
            None => Finding::new(Code::GameValue, event.span, "this event names no building")
                .help("add `value=\"…\"`"),
        };
        log.loads(finding.note("the engine fails when the founding father joins"));
    }
}

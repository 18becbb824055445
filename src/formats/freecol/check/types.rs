//! What a type must have once all the files are read.

use crate::diagnostic::{Code, Finding};
use crate::objects::{Log, Object, Objects};

/// It stands for an attacker whose flag can't be seen, and has no type.
const UNKNOWN_ENEMY: &str = "model.nation.unknownEnemy";

pub fn check(objects: &Objects, log: &mut Log) {
    let lacks = |object: &Object, key| {
        !object.is_damaged
            && !object.is("abstract")
            && !object.has(key)
            && objects.slip_for(object, key).is_none()
    };
    for nation in objects
        .of("nation")
        .iter()
        .filter(|it| it.title() != UNKNOWN_ENEMY && lacks(it, "nation-type"))
    {
        let finding = Finding::new(
            Code::GameValue,
            nation.span,
            format!("`{}` has no `nation-type`", nation.title()),
        );
        log.refused(
            finding
                .note("FreeCol crashes when it loads a nation that has no type")
                .help("add `nation-type=\"…\"`"),
        );
    }
    for father in objects.of("father").iter().filter(|it| lacks(it, "type")) {
        let finding = Finding::new(
            Code::GameValue,
            father.span,
            format!("`{}` has no `type`", father.title()),
        );
        log.loads(
            finding
                .note("the engine fails when it offers founding fathers")
                .help("add one, such as `type=\"trade\"`"),
        );
    }
    for resource in objects.of("resource") {
        let (least, most) = (resource.integer("minimum-value"), resource.integer("maximum-value"));
        if let (Some((least, span)), Some((most, place))) = (least, most)
            && least > most
        {
            let finding = Finding::new(Code::GameValue, span, "the minimum is above the maximum")
                .also(place, "the maximum");
            log.loads(
                finding
                    .note("the engine fails when it puts the resource on a map")
                    .help("swap them"),
            );
        }
    }
}

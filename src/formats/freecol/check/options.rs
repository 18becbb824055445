//! Options that the rules don't have, and values that they don't allow.

use rustc_hash::FxHashSet;

use super::{elements, inside};
use crate::diagnostic::{Code, Finding};
use crate::formats::freecol::files::elements::{attribute, children};
use crate::formats::freecol::files::kinds::OPTION_GROUP;
use crate::objects::{Log, Object, Objects, Record};

/// The options in a group and in its groups, without their parts.
fn options(group: &Object) -> Vec<&Record> {
    let groups =
        inside(group).into_iter().filter(|it| it.tag == OPTION_GROUP).chain([&*group.record]);
    let members = groups.flat_map(children).map(|child| &**child.record);
    members.filter(|it| it.tag != OPTION_GROUP).collect()
}

pub fn check(objects: &Objects, log: &mut Log) {
    let (of_rules, of_mods): (Vec<_>, Vec<_>) =
        objects.of("option_group").iter().partition(|it| it.layer == 0);
    let [of_rules, of_mods] =
        [of_rules, of_mods].map(|groups| groups.into_iter().flat_map(options).collect::<Vec<_>>());
    let ids: Vec<&str> =
        of_rules.iter().filter_map(|it| it.text("id")).map(|id| id.as_str()).collect();
    let known: FxHashSet<&str> = ids.iter().copied().collect();
    let limits = elements(objects)
        .into_iter()
        .filter(|it| it.text("operand-type").is_some_and(|it| it.is("option")));
    let in_limits: Vec<_> = limits.filter_map(|it| it.text("type")).collect();
    let set_by_mods: Vec<_> =
        of_mods.iter().filter(|it| it.fields.len() > 1).filter_map(|it| it.text("id")).collect();
    for (named, others) in [(&set_by_mods, &in_limits), (&in_limits, &set_by_mods)] {
        for id in named
            .iter()
            .filter(|id| !known.contains(id.as_str()) && others.iter().all(|it| it.text != id.text))
        {
            let finding = log.unknown_name("option", id, ids.iter().copied());
            let note = "the rules have no such option, so this does nothing";
            // The engine adds a few options to rules that lack them.
            if finding.fix.is_some() {
                log.loads(finding.note(note));
            } else {
                log.warns(
                    finding.with_code(Code::GameQuirk).help("check its spelling against the rules"),
                );
            }
        }
    }
    of_rules.iter().chain(&of_mods).for_each(|option| bounds(option, log));
}

fn bounds(option: &Record, log: &mut Log) {
    let number = |keys: &[&str]| {
        attribute(option, keys).and_then(|it| Some((it.parse::<i32>().ok()?, it.span)))
    };
    let Some((value, span)) = number(&["value", "defaultValue"]) else { return };
    let below = number(&["minimumValue"]).filter(|(least, _)| value < *least);
    if let Some((bound, place)) =
        below.or(number(&["maximumValue"]).filter(|(most, _)| value > *most))
    {
        let finding = Finding::new(
            Code::GameQuirk,
            span,
            format!("the engine takes {bound} in place of {value}"),
        );
        log.warns(
            finding.also(place, "it keeps the option within this").help("change one of the two"),
        );
    }
}

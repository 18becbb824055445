//! The members that stand for a ruleset's objects.

use rustc_hash::FxHashSet;

use super::model::GOODS;
use crate::formats::tree::{Member, Names, Tree, snake_case};
use crate::objects::{Object, Text};

/// Names each object once, in the order in which it is asked.
pub fn namer(tree: &mut Tree) -> impl FnMut(&'static str, &Object, &Text) -> Member {
    // A unit gives way to these, so that a bare word on a command line keeps one meaning.
    let mut settings: FxHashSet<String> = GOODS.into_iter().map(str::to_owned).collect();
    for good in GOODS {
        tree.names.keep(Member::ours("Good", good));
    }
    move |table, object, title| {
        let name = snake_case(title);
        let member = match table {
            "Unit" if settings.contains(&name) => {
                tree.names.member(table, &[&format!("{name}_unit")])
            }
            "Unit" | "UnitClass" => tree.names.member(table, &[&name]),
            // No type is made of these, so they take no name from anything else.
            "Policy" => return Names::default().member(table, &[&name]),
            _ => {
                let member = tree.names.member(table, &[&name]);
                settings.insert(member.to_string());
                member
            }
        };
        tree.bind(&member, object);
        member
    }
}

//! Points from a built-in to its later edition, for a name that only that has.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Builtin, builtin_names};
use crate::files::Environment;
use crate::load::{Loaded, Origin};
use crate::model::{Program, Step};
use crate::source::Elsewhere;

impl Builtin {
    /// A later edition is called `NAME_something`. Neither is compiled for this until a name turns
    /// out to be unknown.
    pub(in crate::load) fn later_edition(&self, environment: &Environment) -> Option<Elsewhere> {
        let prefix = format!("{}_", self.name);
        let later = builtin_names().find(|name| name.starts_with(&prefix))?;
        let (editions, environment) = ([self.name, later], environment.clone());
        let only_later = LazyLock::new(move || {
            let [own, later] = editions.map(|name| {
                let loaded = Loaded::new(&Origin::Builtin(name), &[], &environment);
                loaded.map(|loaded| names(&loaded.program)).unwrap_or_default()
            });
            &later - &own
        });
        Some(Elsewhere::new(later, move |name| only_later.contains(name)))
    }
}

/// Every name that a setting or a mod could use.
fn names(program: &Program) -> FxHashSet<String> {
    let mut names = Vec::new();
    for kind in &program.kinds {
        names.push(&kind.name.text);
        names.extend(kind.members.iter().map(|member| &member.text));
        names.extend(kind.columns.iter().map(|column| &column.name.text));
        names.extend(kind.columns.iter().filter_map(|column| column.grid.as_ref()));
    }
    for definition in &program.definitions {
        names.push(&definition.name.text);
        let stages = definition.rule().into_iter().flat_map(|rule| Step::stages(&rule.steps));
        names.extend(stages.map(|stage| &stage.name.text));
    }
    names.extend(program.inputs.iter().map(|input| &input.name.text));
    names.extend(program.actions.iter().map(|action| &action.name.text));
    names.into_iter().cloned().collect()
}

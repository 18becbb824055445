//! A mod may declare a name that its base has, since the base may have gained it later.
//!
//! The mod's own then wins in that mod and in those on top of it. The earlier declaration is renamed
//! `LAYER.name`, and the earlier layers' text goes on meaning it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Merger;
use crate::diagnostic::{Code, Finding};
use crate::model::{KindId, Namespace, Shadow};
use crate::source::Span;
use crate::syntax::ast::{Definition, Name, RuleLine};

/// The warning at a mod's declaration.
pub fn shadowed(name: &Name, earlier: Span, message: String) -> Finding {
    Finding::new(Code::ShadowedName, name.span, message)
        .about(name.span, "")
        .label("this mod's own is used in this mod")
        .also(earlier, "the base goes on using this one")
}

fn rename_key<V>(map: &mut IndexMap<String, V>, name: &str, qualified: &str) -> Option<usize> {
    let index = map.get_index_of(name)?;
    map.replace_index(index, qualified.to_owned()).ok()?;
    Some(index)
}

impl Merger<'_> {
    /// Warns, and gives the earlier declaration's new name, unless both are in one layer.
    fn qualify(&mut self, name: &Name, earlier: Span, noun: &str, change: &str) -> Option<String> {
        let layer = self.merged.layer_of(earlier);
        if layer >= self.current || name.text == "none" {
            return None;
        }
        let base = &self.layers[layer].name;
        let qualified = format!("{base}.{name}");
        self.findings.push(
            shadowed(name, earlier, format!("`{base}` also has {noun} called `{name}`"))
                .note(format!("that one is called `\"{qualified}\"` here, with the quotes"))
                .help(format!("to change that one, use `{change}`; to have both, rename yours")),
        );
        Some(qualified)
    }

    fn record(&mut self, namespace: Namespace, name: &Name, qualified: String) {
        let earlier = self.layers[..self.current].iter();
        let files = earlier.flat_map(|layer| layer.files.iter().copied()).collect();
        self.merged.shadows.push(Shadow { namespace, name: name.text.clone(), qualified, files });
    }

    pub(super) fn shadow_value(&mut self, name: &Name) -> Option<()> {
        let value = self.merged.values.get(&name.text)?;
        let (earlier, (_, keyword)) = (value.introduced, super::value_name(&value.definition)?);
        let noun = super::definitions::with_article(keyword);
        let qualified = self.qualify(name, earlier, &noun, &format!("replace {keyword}"))?;
        let index = rename_key(&mut self.merged.values, &name.text, &qualified)?;
        match &mut self.merged.values[index].definition {
            Definition::Input(input) => input.name.text.clone_from(&qualified),
            Definition::Let(binding) => binding.name.text.clone_from(&qualified),
            Definition::Rule(rule) => rule.name.text.clone_from(&qualified),
            Definition::Never(_) | Definition::Action(_) => {}
        }
        self.record(Namespace::Value, name, qualified);
        Some(())
    }

    pub(super) fn shadow_type(&mut self, name: &Name) -> Option<()> {
        let earlier = self.merged.types.get(&name.text)?.name.span;
        let qualified = self.qualify(name, earlier, "a type", &format!("add {name}"))?;
        let index = rename_key(&mut self.merged.types, &name.text, &qualified)?;
        self.merged.types[index].name.text.clone_from(&qualified);
        self.record(Namespace::Type, name, qualified);
        Some(())
    }

    pub(super) fn shadow_member(&mut self, table: usize, name: &Name) -> Option<()> {
        let declaration = &self.merged.types[table];
        let (earlier, kind) = (*declaration.members.get(&name.text)?, declaration.name.clone());
        let noun = format!("a member of `{kind}`");
        let qualified = self.qualify(name, earlier, &noun, &format!("patch {kind}"))?;
        // Where a grid has a column for each member, the column goes by its member's name.
        let members = &self.merged.types[table].members;
        let mut columns = Vec::new();
        for (index, other) in self.merged.types.values().enumerate() {
            let named =
                other.columns.iter().enumerate().filter(|(_, it)| it.name.text == name.text);
            for (place, column) in named {
                let has_column = |member: &String| {
                    let mut in_grid = other.columns.iter().filter(|it| it.grid == column.grid);
                    member == "none" || in_grid.any(|it| it.name.text == *member)
                };
                let own = self.merged.types[table].own_members;
                columns.extend(members.keys().take(own).all(has_column).then_some((index, place)));
            }
        }
        for (other, column) in columns {
            self.rename_column(other, column, name, qualified.clone());
        }
        rename_key(&mut self.merged.types[table].members, &name.text, &qualified)?;
        self.record(Namespace::Member(KindId(table as u32)), name, qualified);
        Some(())
    }

    pub(super) fn shadow_column(&mut self, table: usize, column: usize, name: &Name) -> Option<()> {
        let declaration = &self.merged.types[table];
        let (earlier, kind) = (declaration.columns[column].name.span, declaration.name.clone());
        let noun = format!("a column of `{kind}`");
        let qualified = self.qualify(name, earlier, &noun, &format!("patch {kind}"))?;
        self.rename_column(table, column, name, qualified);
        Some(())
    }

    fn rename_column(&mut self, table: usize, column: usize, name: &Name, qualified: String) {
        let column = &mut self.merged.types[table].columns[column];
        column.name.text.clone_from(&qualified);
        let namespace = Namespace::Column(KindId(table as u32), column.grid.clone());
        self.record(namespace, name, qualified);
    }

    pub(super) fn shadow_action(&mut self, name: &Name) -> Option<()> {
        let earlier = self.action_named(&name.text)?.name.span;
        let qualified = self.qualify(name, earlier, "an action", "patch action")?;
        if let Some(index) = rename_key(&mut self.merged.actions, &name.text, &qualified) {
            self.merged.actions[index].action.name.text.clone_from(&qualified);
        }
        // The actions that `per` made keep their names, but are no longer this name's.
        rename_key(&mut self.patterns, &name.text, &qualified);
        let made = self.merged.actions.values_mut().filter_map(|action| action.made.as_mut());
        made.filter(|it| it.pattern == name.text).for_each(|it| it.pattern.clone_from(&qualified));
        self.record(Namespace::Action, name, qualified);
        Some(())
    }

    /// No text reads a `never`'s label, so only the label itself changes.
    pub(super) fn shadow_never(&mut self, label: &Name) -> Option<()> {
        let is_named =
            |other: &Option<Name>| other.as_ref().is_some_and(|it| it.text == label.text);
        let index = self.merged.nevers.iter().position(|never| is_named(&never.label))?;
        let earlier = self.merged.nevers[index].label.as_ref()?.span;
        let qualified = self.qualify(label, earlier, "a `never`", &format!("replace {label}:"))?;
        self.merged.nevers[index].label.as_mut()?.text = qualified;
        Some(())
    }

    /// Renames each earlier stage of a rule whose name is now one of this layer's labels.
    pub(super) fn shadow_stages(&mut self, steps: &mut [RuleLine]) {
        let mut labels: FxHashMap<String, Name> = FxHashMap::default();
        RuleLine::walk(steps, &mut |step| {
            let own = step.label().filter(|it| self.merged.layer_of(it.span) == self.current);
            labels.extend(own.map(|label| (label.text.clone(), label.clone())));
        });
        RuleLine::walk_names_mut(steps, &mut |name| {
            if let Some(label) = labels.get(&name.text)
                && let Some(qualified) = self.qualify(label, name.span, "a stage", "replace")
            {
                name.text = qualified;
            }
        });
    }
}

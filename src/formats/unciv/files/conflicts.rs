//! Extensions that define the same object, of which the game keeps only the last.

use indexmap::IndexMap;

use super::folders;
use super::loading::{Folder, GLOBAL_UNIQUES};
use super::merge::Merged;
use crate::diagnostic::{Code, Finding, Findings};
use crate::objects::{Object, Text};

struct Definition {
    extension: String,
    name: Text,
    object: Object,
}

/// The objects that the extensions so far have defined, by kind and name.
#[derive(Default)]
pub struct Conflicts(IndexMap<(&'static str, String), Definition>);

impl Conflicts {
    /// Takes in the extension `winner`, which has just been merged into `merged`.
    pub(super) fn add(
        &mut self,
        winner: &str,
        folder: &Folder,
        merged: &Merged,
        findings: &mut Findings,
    ) {
        let required = folder.options.requires();
        let is_rival = |loser: &str| {
            loser != winner && !required.iter().any(|name| folders::is_called(loser, name))
        };
        let help = |loser: &str| {
            format!(
                "if that is meant, add `Mod requires [{loser}]` to the `uniques` in the \
                 `ModOptions.json` of `{winner}`"
            )
        };
        // A policy goes with its branch, and global uniques add up.
        let is_replaced = |object: &&Object| ![GLOBAL_UNIQUES, "policy"].contains(&object.kind);
        for later in folder.objects.values().flatten().filter(is_replaced) {
            let Some(name) = &later.name else { continue };
            let key = (later.kind, name.text.clone());
            if let Some(lost) = self.0.get(&key)
                && is_rival(&lost.extension)
                && !lost.object.is_same_as(later)
            {
                let loser = &lost.extension;
                let message =
                    format!("`{loser}` and `{winner}` both define `{name}`; `{winner}` wins");
                findings.push(
                    Finding::new(Code::Conflict, name.span, message)
                        .label("this comes later, and the game replaces an object whole")
                        .also(lost.name.span, "all of this one is lost")
                        .help(format!("copy here what should stay of it; {}", help(loser))),
                );
            }
            let (extension, name, object) = (winner.to_owned(), name.clone(), later.clone());
            self.0.insert(key, Definition { extension, name, object });
        }
        let is_removed = |(kind, name): &(&str, String), _: &mut _| !merged.has(kind, name);
        for (_, Definition { extension: loser, name, .. }) in self.0.extract_if(.., is_removed) {
            if is_rival(&loser) {
                let message = format!("`{loser}` defines `{name}`, but `{winner}` removes it");
                findings.push(Finding::new(Code::Conflict, name.span, message).help(help(&loser)));
            }
        }
    }
}

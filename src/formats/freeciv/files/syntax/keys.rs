//! Keys that the server passes over without a word.

use super::{Keys, Section};
use crate::diagnostic::{Code, Finding, closest, quoted_list, slip_for};
use crate::formats::freeciv::files::log::Log;
use crate::source::Span;

/// The keys of one sort of section.
pub struct KnownKeys<'a> {
    /// Those that our rules read, or that the server must have. A slip for one is an error.
    pub read: &'a [&'a str],
    /// The rest, where `*` stands for any ending. `None` if they are not all known.
    pub others: Option<&'a [&'a str]>,
}

fn unknown_key(key: &str, span: Span, meant: &str, is_free: bool) -> Finding {
    let finding = Finding::new(Code::GameName, span, format!("unknown key `{key}`"))
        .note("the server passes over it without a word")
        .suggest(key, [meant])
        .or_help(format!("did you mean `{meant}`?"));
    // A dotted key has more in it than the name, and a key that is there can't be written twice.
    if span.range().len() == key.len() && is_free { finding } else { finding.without_fix() }
}

/// A quick test that every slip of one letter passes, and few other keys do.
fn is_alike(key: &str, known: &str) -> bool {
    let (key, known) = (key.as_bytes(), known.as_bytes());
    let agree =
        |one: Option<&u8>, other: Option<&u8>| one.map(u8::to_ascii_lowercase).as_ref() == other;
    key.len().abs_diff(known.len()) <= 1
        && (agree(key.first(), known.first()) || agree(key.last(), known.last()))
}

impl KnownKeys<'_> {
    fn has(&self, key: &str) -> bool {
        let matches =
            |known: &&str| known.strip_suffix('*').map_or(*known == key, |it| key.starts_with(it));
        self.read.contains(&key) || self.others.unwrap_or_default().iter().any(matches)
    }
}

impl Section {
    /// Looks for a key that is missing under a name that is nearly its own.
    pub fn check_slip_for(&self, key: &str, log: &mut Log) {
        self.check_keys(&KnownKeys { read: &[key], others: None }, log);
    }

    pub fn check_keys(&self, known: &KnownKeys, log: &mut Log) {
        let keys = self.entries.iter().map(|(name, entry)| (name, entry.key));
        let tables = self.tables.iter().map(|(name, table)| (name, table.key));
        for (key, span) in keys.chain(tables) {
            if known.has(key) || log.is_full() {
                continue;
            }
            let meant = match known.others {
                Some(_) => closest(key, known.read.iter().copied()),
                None => {
                    let mut alike = known.read.iter().filter(|read| is_alike(key, read));
                    alike.find_map(|read| slip_for(key, &[read]))
                }
            };
            if key == "nreqs" && known.read.contains(&"reqs") {
                log.loads(negated_list(span));
            } else if let Some(meant) = meant {
                let is_free = self.entry(meant).is_none() && self.table(meant).is_none();
                log.hides(unknown_key(key, span, meant, is_free), self.span, meant);
            } else if let Some(others) = known.others {
                let message = format!("the server ignores the key `{key}` here");
                let names = others.iter().copied().filter(|other| !other.ends_with('*'));
                let finding = Finding::new(Code::GameQuirk, span, message).suggest(key, names);
                log.loads(finding.or_help("remove it"));
            }
        }
    }
}

fn negated_list(span: Span) -> Finding {
    Finding::new(Code::GameName, span, "the server ignores `nreqs`, so these conditions are lost")
        .note("only effects in Freeciv 2.6 and earlier have it")
        .help(
            "move each row into `reqs`, with FALSE in a \"present\" column; renaming the table \
             would turn its meaning round",
        )
}

impl Keys {
    pub fn check_columns(&self, columns: &[&str], log: &mut Log) {
        for (column, entry) in &self.entries {
            if columns.contains(&column.as_str()) || log.is_full() {
                continue;
            }
            let finding =
                Finding::new(Code::GameName, entry.key, format!("unknown column `{column}`"))
                    .note("the server passes over it without a word");
            match closest(column, columns.iter().copied()) {
                Some(meant) => {
                    log.hides(finding.help(format!("did you mean `{meant}`?")), self.span, meant);
                }
                None => {
                    log.loads(
                        finding.help(format!("the columns are {}", quoted_list(columns, "and"))),
                    );
                }
            }
        }
    }
}

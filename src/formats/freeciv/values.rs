//! Typed reads of a section's keys. The server coerces nothing, so neither does this.

use super::sections::{Datum, Section};
use crate::diagnostic::{Code, Finding, Findings, closest, slip_for};
use crate::source::{Name, Span};

impl Section {
    fn single(&self, key: &str, findings: &mut Findings) -> Option<&(Datum, Span)> {
        let values = &self.entries.get(key)?.values;
        if let Some((_, extra)) = values.get(1) {
            let finding = Finding::new(
                Code::GameValue,
                *extra,
                format!("`{key}` takes one value, so the server ignores this one"),
            );
            findings.push(finding.help("remove it; in a table, add its column to the header"));
        }
        values.first().filter(|(datum, _)| !matches!(datum, Datum::Bad))
    }

    pub fn integer(&self, key: &str, findings: &mut Findings) -> Option<(i64, Span)> {
        let (datum, span) = self.single(key, findings)?;
        let (what, help) = match datum {
            Datum::Integer(number) => return Some((*number, *span)),
            Datum::Text(_) => ("text", "write the number without quotes"),
            Datum::Decimal => ("a decimal", "write a whole number"),
            _ => ("TRUE or FALSE", "write a whole number"),
        };
        let finding = Finding::new(
            Code::GameValue,
            *span,
            format!("`{key}` must be a whole number, but this is {what}"),
        );
        findings.push(finding.note("the server silently uses the default instead").help(help));
        None
    }

    pub fn number(&self, key: &str, findings: &mut Findings) -> i64 {
        self.integer(key, findings).map_or(0, |(number, _)| number)
    }

    pub fn boolean(&self, key: &str, findings: &mut Findings) -> Option<bool> {
        let (datum, span) = self.single(key, findings)?;
        if let Datum::Boolean(value) = datum {
            return Some(*value);
        }
        findings.push(
            Finding::new(Code::GameValue, *span, format!("`{key}` must be TRUE or FALSE"))
                .help("write one of them, without quotes"),
        );
        None
    }

    pub fn text(&self, key: &str, findings: &mut Findings) -> Option<Name> {
        let value = self.single(key, findings)?;
        as_text(key, value, findings)
    }

    /// Like `text`, but its absence is a mistake.
    pub fn required(&self, key: &str, findings: &mut Findings) -> Option<Name> {
        if !self.entries.contains_key(key) && !self.is_damaged {
            let slip = self.entries.iter().find(|(other, _)| closest(other, [key]).is_some());
            findings.push(match slip {
                Some((other, entry)) => unknown_key(other, entry.key).suggest(other, [key]),
                None => Finding::new(
                    Code::GameValue,
                    self.span,
                    format!("`[{}]` has no `{key}`", self.name),
                )
                .help(format!("add `{key} = \"…\"`")),
            });
        }
        self.text(key, findings)
    }

    pub fn texts(&self, key: &str, findings: &mut Findings) -> Vec<Name> {
        let values = self.entries.get(key).into_iter().flat_map(|entry| &entry.values);
        values
            .filter_map(|value| as_text(key, value, findings))
            .filter(|name| !name.text.is_empty())
            .collect()
    }

    /// What other sections call this one's thing.
    pub fn rule_name(&self, findings: &mut Findings) -> Option<Name> {
        let mut name =
            self.text("rule_name", findings).or_else(|| self.required("name", findings))?;
        if let Some((_, bare)) = name.text.strip_prefix('?').and_then(|rest| rest.split_once(':')) {
            name.text = bare.to_owned();
        }
        Some(name)
    }

    /// For a section with many keys that are not known here: reports those a letter off one of `keys`.
    pub fn check_slips(&self, keys: &[&str], findings: &mut Findings) {
        let mut seen = Vec::new();
        for (key, entry) in &self.entries {
            let stem = stem(key);
            if let Some(meant) = slip_for(stem, keys).filter(|_| !seen.contains(&stem)) {
                findings.push(
                    unknown_key(stem, entry.statement).help(format!("did you mean `{meant}`?")),
                );
                seen.push(stem);
            }
        }
    }

    /// Reports keys that the server would pass over: as errors where they look like one of `yields`.
    pub fn check_keys(&self, yields: &[String], others: &[&str], findings: &mut Findings) {
        for (key, entry) in &self.entries {
            let stem = stem(key);
            let is_other = |known: &&str| {
                known.strip_suffix('*').map_or(*known == stem, |prefix| stem.starts_with(prefix))
            };
            if yields.iter().any(|known| known == stem) || others.iter().any(is_other) {
                continue;
            }
            let span = entry.statement;
            findings.push(match closest(stem, yields.iter().map(String::as_str)) {
                Some(meant) if stem == key => unknown_key(stem, span).suggest(stem, [meant]),
                Some(meant) => unknown_key(stem, span).help(format!("did you mean `{meant}`?")),
                None => Finding::new(
                    Code::GameQuirk,
                    span,
                    format!("the server ignores the key `{stem}` here"),
                )
                .suggest(stem, others.iter().copied())
                .or_help("remove it"),
            });
        }
    }
}

/// A key, or for a cell such as `reqs0.type` its table's key.
fn stem(key: &str) -> &str {
    key.split_once('.')
        .map_or(key, |(table, _)| table.trim_end_matches(|c: char| c.is_ascii_digit()))
}

pub fn unknown_key(key: &str, span: Span) -> Finding {
    Finding::new(Code::GameName, span, format!("unknown key `{key}`"))
        .note("the server passes over it without a word")
}

fn as_text(key: &str, (datum, span): &(Datum, Span), findings: &mut Findings) -> Option<Name> {
    match datum {
        Datum::Text(text) => return Some(Name { text: text.clone(), span: *span }),
        Datum::Bad => {}
        _ => findings.push(
            Finding::new(Code::GameValue, *span, format!("`{key}` must be text"))
                .help("put it in double quotes"),
        ),
    }
    None
}

/// The place of `name` among `known`, whatever its letter case, or `None` after reporting it.
pub fn position<'a>(
    name: &Name,
    noun: &str,
    known: impl Iterator<Item = &'a str> + Clone,
    findings: &mut Findings,
) -> Option<usize> {
    let found = known.clone().position(|other| other.eq_ignore_ascii_case(&name.text));
    if found.is_none() {
        let finding = Finding::new(Code::GameName, name.span, format!("unknown {noun} `{name}`"))
            .suggest_or_list(&name.text, "choose from", known);
        findings.push(match finding.fix.clone() {
            Some((span, meant)) => finding.fix(span, format!("\"{meant}\"")),
            None => finding,
        });
    }
    found
}

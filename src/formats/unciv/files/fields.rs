//! Reads an object's fields as the types that the game needs, and finds the keys that it drops.

use super::json::{Fields, Shape, Value};
use super::stats::{self, Amount, STATS};
use super::text::Text;
use crate::diagnostic::{Code, Finding, Findings, closest};
use crate::number::Scalar;
use crate::source::Span;

pub struct FieldReader<'a, 'f> {
    pub fields: &'a Fields,
    /// The object's opening brace.
    pub start: Span,
    pub findings: &'f mut Findings,
    /// The keys that have been asked for.
    asked: Vec<&'static str>,
}

/// The keys that the game knows, besides those that are asked for.
#[derive(Clone, Copy)]
pub enum OtherKeys {
    Listed(&'static [&'static str]),
    /// So only a near miss of a key that is asked for is surely a mistake.
    Unknown,
}

fn refused(value: &Value, wanted: &str) -> Finding {
    let finding =
        Finding::new(Code::GameValue, value.span, format!("the game needs {wanted} here"))
            .note("it refuses the whole mod for this");
    match &value.shape {
        Shape::Scalar(text) if text.starts_with('#') => {
            finding.help("the game's comments start with `//`, not `#`")
        }
        _ => finding,
    }
}

pub fn list<'v>(value: &'v Value, findings: &mut Findings) -> &'v [Value] {
    if let Shape::List(items) = &value.shape {
        return items;
    }
    findings.push(refused(value, "a list").or_help("put it in square brackets: `[ … ]`"));
    &[]
}

fn is_near_miss(written: &str, key: &str) -> bool {
    let slips = if key.len() < 10 { 1 } else { 2 };
    written.len() <= key.len() + slips
        && strsim::osa_distance(&written.to_lowercase(), &key.to_lowercase()) <= slips
}

impl<'a, 'f> FieldReader<'a, 'f> {
    pub fn new(value: &'a Value, findings: &'f mut Findings) -> Option<Self> {
        let Shape::Object(fields) = &value.shape else {
            findings.push(refused(value, "an object").or_help("write `{\"key\": value, …}`"));
            return None;
        };
        let start = value.span.range().start;
        let start = Span::new(value.span.file, start..start + 1);
        Some(FieldReader { fields, start, findings, asked: Vec::new() })
    }

    pub fn value(&mut self, key: &'static str) -> Option<&'a Value> {
        self.asked.push(key);
        self.fields.get(key)
    }

    fn scalar(&mut self, value: &'a Value, wanted: &str) -> Option<&'a Text> {
        if let Shape::Scalar(text) = &value.shape {
            return Some(text);
        }
        self.findings.push(refused(value, wanted));
        None
    }

    /// A name, which may be `null`.
    pub fn word(&mut self, key: &'static str) -> Option<Text> {
        let value = self.value(key).filter(|value| !matches!(value.shape, Shape::Null))?;
        self.scalar(value, "one name").cloned()
    }

    pub fn required_word(&mut self, key: &'static str) -> Option<Text> {
        if self.fields.get(key).is_none_or(|value| matches!(value.shape, Shape::Null)) {
            let message = format!("this has no `{key}`, which the game needs");
            self.findings.push(Finding::new(Code::GameValue, self.start, message));
        }
        self.word(key)
    }

    pub fn list(&mut self, key: &'static str) -> &'a [Value] {
        self.value(key).map_or(&[], |value| list(value, self.findings))
    }

    pub fn words(&mut self, key: &'static str) -> Vec<Text> {
        self.list(key).iter().filter_map(|item| self.scalar(item, "a string").cloned()).collect()
    }

    pub fn flag(&mut self, key: &'static str) -> bool {
        let Some(text) = self.value(key).and_then(|value| self.scalar(value, "`true` or `false`"))
        else {
            return false;
        };
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        if !is("true") && !is("false") {
            let message = format!("the game reads `{text}` as false");
            let finding = Finding::new(Code::GameQuirk, text.span, message);
            self.findings.push(finding.help("write `true` or `false`"));
        }
        is("true")
    }

    pub fn number(&mut self, key: &'static str) -> Option<(Scalar, Span)> {
        let value = self.value(key)?;
        let number = stats::float(self.scalar(value, "a number")?);
        if number.is_none() {
            let help = "write one such as `2` or `-0.5`, and a comma before the next key";
            self.findings.push(refused(value, "a number").help(help));
        }
        Some((number?, value.span))
    }

    pub fn stats(&mut self) -> Vec<Amount> {
        let amount = |stat: stats::Stat| {
            self.number(stat.key).map(|(number, span)| Amount { stat, number, span })
        };
        STATS.into_iter().filter_map(amount).collect()
    }

    /// One of a few words, in just the right case.
    pub fn choice<T: Copy>(&mut self, text: &Text, choices: &[(&str, T)]) -> Option<T> {
        let chosen = choices.iter().find(|(word, _)| *word == text.as_str());
        if chosen.is_none() {
            let words = choices.iter().map(|(word, _)| *word);
            self.findings.push(
                Finding::new(Code::GameValue, text.span, format!("there is no type `{text}`"))
                    .note("the game refuses the whole mod for this")
                    .suggest_or_list(text, "the types are", words),
            );
        }
        chosen.map(|(_, value)| *value)
    }

    /// Reports the keys that the game drops.
    pub fn finish(self, others: OtherKeys) {
        for (index, (key, value)) in self.fields.0.iter().enumerate() {
            if !self.asked.contains(&key.as_str()) {
                let finding = unknown_key(key, &self.asked, others);
                self.findings.extend(finding.map(|it| without_repeated_key(it, self.fields)));
                continue;
            }
            let mut later = self.fields.0[index + 1..].iter();
            if let Some((again, _)) = later.find(|(other, _)| other.as_str() == key.as_str()) {
                let message = format!("`{key}` is written twice, and only the last counts");
                let finding = Finding::new(Code::GameQuirk, again.span, message)
                    .also(value.span, "the game drops this")
                    .help("join them, or remove one");
                self.findings.push(finding);
            }
        }
    }
}

/// A fix that writes a key a second time would have the game drop one of the two values.
fn without_repeated_key(finding: Finding, fields: &Fields) -> Finding {
    let is_taken = finding.fix.as_ref().is_some_and(|fix| fields.get(&fix.replacement).is_some());
    if is_taken { finding.without_fix() } else { finding }
}

fn unknown_key(key: &Text, asked: &[&str], others: OtherKeys) -> Option<Finding> {
    let dropped = |code: Code| {
        Finding::new(code, key.span, format!("the game has no key `{key}`, and drops it"))
    };
    let slip = |meant: &str| {
        let finding = dropped(Code::GameName).survivable();
        finding
            .help(format!("did you mean `{meant}`?"))
            .fix(key.span, meant)
            .certain_if(key.eq_ignore_ascii_case(meant))
    };
    let OtherKeys::Listed(others) = others else {
        return asked.iter().find(|meant| is_near_miss(key, meant)).map(|meant| slip(meant));
    };
    let is_remark = !key.starts_with(char::is_alphabetic) || key.to_lowercase().contains("comment");
    if others.contains(&key.as_str()) {
        return None;
    }
    match closest(key, asked.iter().chain(others).copied()) {
        Some(meant) if asked.contains(&meant) => Some(slip(meant)),
        _ if is_remark => None,
        _ => {
            Some(dropped(Code::GameQuirk).suggest(key, others.iter().copied()).or_help("remove it"))
        }
    }
}

//! The mistakes in a game's files, each with what comes of it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{Record, Schema, Text};
use crate::diagnostic::{Code, Finding, Findings, Repetition, Severity};
use crate::sorting::Sort;
use crate::source::{FileId, Span};

/// Looking for a near name is slow, so later mistakes get no suggestion.
const MOST_SUGGESTIONS: usize = 1000;
/// Past this many mistakes, further causes are left out.
const MOST_SLIPS: usize = 5000;
/// Of more names than this, a list of the first few would not help.
const LISTED_NAMES: usize = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The game loads the files, and loses nothing that was surely meant.
    Warning,
    /// The game loads the files, and we compute what it computes.
    #[default]
    Loads,
    /// The game refuses the files, but their tiles' output is plain all the same.
    Refused,
    /// The game refuses the files, and there is no telling what their tiles would make.
    Lost,
}

struct Slip {
    finding: Finding,
    outcome: Outcome,
}

pub struct Log {
    schema: &'static Schema,
    slips: Vec<Slip>,
    /// By record and key: the mistake that leaves the game without a value for that key.
    reasons: FxHashMap<(Span, String), usize>,
    /// The files from outside the ruleset's folder, each with the line that includes it.
    borrowed: FxHashMap<FileId, Span>,
}

impl Log {
    pub fn new(schema: &'static Schema) -> Self {
        let (slips, reasons, borrowed) = Default::default();
        Log { schema, slips, reasons, borrowed }
    }

    pub fn add(&mut self, finding: Finding, outcome: Outcome) {
        self.slips.push(Slip { finding, outcome });
    }

    pub fn loads(&mut self, finding: Finding) {
        self.add(finding, Outcome::Loads);
    }

    pub fn warns(&mut self, finding: Finding) {
        self.add(finding, Outcome::Warning);
    }

    pub fn refused(&mut self, finding: Finding) {
        self.add(finding, Outcome::Refused);
    }

    /// Adds a mistake that leaves the record at `owner` without a usable value for a key.
    pub fn add_for_key(&mut self, finding: Finding, outcome: Outcome, owner: Span, key: &str) {
        self.reasons.insert((owner, key.to_owned()), self.slips.len());
        self.add(finding, outcome);
    }

    /// Makes the mistake that spoilt a key at least this grave. False if there is no such mistake.
    pub fn escalate(&mut self, record: &Record, key: &str, outcome: Outcome) -> bool {
        let Some(&index) = self.reasons.get(&(record.span, key.to_owned())) else { return false };
        let slip = &mut self.slips[index];
        slip.outcome = slip.outcome.max(outcome);
        true
    }

    pub fn unknown_name<'n>(
        &self,
        noun: &str,
        name: &Text,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Finding {
        if name.is_empty() {
            return Finding::new(Code::GameName, name.span, format!("no {noun} has an empty name"))
                .help("remove it; for an empty list, leave the key out");
        }
        let finding = Finding::new(Code::GameName, name.span, format!("unknown {noun} `{name}`"));
        if self.slips.len() >= MOST_SUGGESTIONS {
            return finding.lacking(name);
        }
        let known: Vec<&str> = known.into_iter().collect();
        let finding = if known.len() > LISTED_NAMES {
            finding.suggest(name, known)
        } else {
            finding.suggest_or_list(name, "choose from", known)
        };
        let finding = finding.lacking(name);
        let is_quoted = self.schema.loader.quotes_names;
        if is_quoted { finding.with_quoted_fix() } else { finding }
            .or_help(format!("declare the {noun}, or remove this"))
    }

    pub fn borrowed(&mut self, file: FileId, include: Span) {
        self.borrowed.insert(file, include);
    }

    /// Takes out the mistakes that a caller will report in its own way.
    pub fn take_if(&mut self, is_taken: impl Fn(&Finding) -> bool) -> Vec<Finding> {
        debug_assert!(self.reasons.is_empty(), "the slips that keys point to would move");
        let is_taken = |slip: &mut Slip| slip.outcome < Outcome::Refused && is_taken(&slip.finding);
        self.slips.extract_if(.., is_taken).map(|slip| slip.finding).collect()
    }

    pub fn is_borrowed(&self, file: FileId) -> bool {
        self.borrowed.contains_key(&file)
    }

    pub fn has_refusal(&self) -> bool {
        self.slips.iter().any(|slip| slip.outcome >= Outcome::Refused)
    }

    /// Only a ruleset's own findings are shown, so an error in a borrowed file moves to its include.
    fn at_own_line(&self, finding: Finding) -> Finding {
        let mut place = finding.span;
        for _ in 0..self.borrowed.len() {
            place = self.borrowed.get(&place.file).copied().unwrap_or(place);
        }
        if place == finding.span || !finding.is_survivable {
            return finding;
        }
        finding.blame(place, "it is in a file that this includes")
    }

    pub fn is_full(&self) -> bool {
        self.slips.len() >= MOST_SLIPS
    }

    pub fn has_finding_at(&self, span: Span) -> bool {
        self.slips.iter().any(|slip| slip.finding.span == span)
    }

    pub fn has_refusal_at(&self, span: Span) -> bool {
        self.slips.iter().any(|slip| slip.finding.span == span && slip.outcome > Outcome::Loads)
    }

    pub fn has_lost(&self) -> bool {
        self.slips.iter().any(|slip| slip.outcome == Outcome::Lost)
    }

    pub fn finish(self, findings: &mut Findings) {
        let mut causes: IndexMap<_, Vec<&Slip>> = IndexMap::new();
        for slip in &self.slips {
            let cause = (slip.finding.code, &slip.finding.message, &slip.finding.help);
            causes.entry(cause).or_default().push(slip);
        }
        for (index, mut slips) in causes.into_values().enumerate() {
            slips.order_by_key(|slip| (slip.finding.span, std::cmp::Reverse(slip.outcome)));
            slips.dedup_by_key(|slip| slip.finding.span);
            let worst = slips.iter().map(|slip| slip.outcome).max().unwrap_or(Outcome::Loads);
            if index >= MOST_SLIPS && worst != Outcome::Lost {
                continue;
            }
            for (place, slip) in slips.iter().enumerate() {
                let repetition = if place == 0 { Repetition::First } else { Repetition::Later };
                let finding = self.judged(slip.finding.clone(), worst).repeated(repetition);
                let finding = if self.is_full() { finding.stopping_checks() } else { finding };
                findings.push(self.at_own_line(finding));
            }
        }
    }

    fn judged(&self, finding: Finding, outcome: Outcome) -> Finding {
        let loader = &self.schema.loader;
        let refusal = |finding: Finding, note: &Option<String>| {
            // A lint's code could be allowed, and a refusal must not be.
            let is_lint = finding.code.severity() != Severity::Error;
            let finding = if is_lint { finding.with_code(Code::GameValue) } else { finding };
            note.iter().fold(finding, Finding::note).refusal()
        };
        match outcome {
            Outcome::Lost => refusal(finding, &loader.lost),
            Outcome::Refused => refusal(finding, &loader.refused).survivable(),
            _ if finding.severity == Severity::Error => finding.survivable(),
            _ => finding,
        }
    }
}

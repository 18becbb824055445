//! The slips in a ruleset's files, each with what comes of it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Finding, Findings, Repetition, Severity};
use crate::source::{FileId, Span};

/// Past this many, slips get no suggestions, and further causes are left out.
const MOST_SLIPS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The server loads the ruleset, and we compute what it computes.
    Loads,
    /// The server refuses the ruleset, but its tiles' output is plain all the same.
    Refused,
    /// The server refuses the ruleset, and there is no telling what its tiles would make.
    Lost,
}

struct Slip {
    finding: Finding,
    outcome: Outcome,
}

#[derive(Default)]
pub struct Log {
    slips: Vec<Slip>,
    /// By section or row, and key: the slip that is why the server does not find that key.
    reasons: FxHashMap<(Span, String), usize>,
    /// The files from outside the ruleset's folder, each with the line that includes it.
    borrowed: FxHashMap<FileId, Span>,
}

impl Log {
    pub fn add(&mut self, finding: Finding, outcome: Outcome) {
        self.slips.push(Slip { finding, outcome });
    }

    pub fn loads(&mut self, finding: Finding) {
        self.add(finding, Outcome::Loads);
    }

    pub fn refused(&mut self, finding: Finding) {
        self.add(finding, Outcome::Refused);
    }

    /// Adds a slip that leaves a section or row without a key.
    pub fn hides(&mut self, finding: Finding, owner: Span, key: &str) {
        self.reasons.insert((owner, key.to_owned()), self.slips.len());
        self.loads(finding);
    }

    /// Lays a missing key at the door of the slip that hid it, if there is one.
    pub fn blame(&mut self, owner: Span, key: &str, outcome: Outcome) -> bool {
        let Some(&index) = self.reasons.get(&(owner, key.to_owned())) else { return false };
        let slip = &mut self.slips[index];
        slip.outcome = slip.outcome.max(outcome);
        true
    }

    pub fn borrowed(&mut self, file: FileId, include: Span) {
        self.borrowed.insert(file, include);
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

    pub fn has_refusal_at(&self, span: Span) -> bool {
        self.slips.iter().any(|slip| slip.finding.span == span && slip.outcome != Outcome::Loads)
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
            slips.sort_by_key(|slip| (slip.finding.span, std::cmp::Reverse(slip.outcome)));
            slips.dedup_by_key(|slip| slip.finding.span);
            let worst = slips.iter().map(|slip| slip.outcome).max().unwrap_or(Outcome::Loads);
            if index >= MOST_SLIPS && worst != Outcome::Lost {
                continue;
            }
            for (place, slip) in slips.iter().enumerate() {
                let repetition = if place == 0 { Repetition::First } else { Repetition::Later };
                let finding = judged(slip.finding.clone(), worst).repeated(repetition);
                let finding = if self.is_full() { finding.stopping_checks() } else { finding };
                findings.push(self.at_own_line(finding));
            }
        }
    }
}

fn judged(finding: Finding, outcome: Outcome) -> Finding {
    const REFUSAL: &str = "the server refuses to load the ruleset";
    match outcome {
        Outcome::Loads if finding.severity != Severity::Error => finding,
        Outcome::Loads => finding.survivable(),
        Outcome::Refused => judged(finding, Outcome::Lost).survivable(),
        Outcome::Lost => finding.note(REFUSAL).with_severity(Severity::Error).refusal(),
    }
}

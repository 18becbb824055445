//! The parts of a condition, and how they join into one phrase.

use super::phrase::{Phrase, phrase};
use crate::sorting::Sort;

/// One part of a condition, all of whose parts must hold.
#[derive(Clone, PartialEq)]
pub enum Clause {
    /// One of the options is so, or else none is.
    Test {
        topic: Topic,
        options: Vec<Phrase>,
        holds: bool,
    },
    AnyOf(Vec<Vec<Clause>>),
}

#[derive(Clone, PartialEq)]
pub enum Topic {
    /// Kinds of tile.
    On,
    /// Things that are there or not.
    With,
    /// What a subject may be.
    Is(Phrase),
    /// Whole statements.
    If,
}

pub fn test(topic: Topic, option: Phrase, holds: bool) -> Vec<Clause> {
    vec![Clause::Test { topic, options: vec![option], holds }]
}

pub fn any_of(alternatives: impl IntoIterator<Item = Vec<Clause>>) -> Vec<Clause> {
    let mut flat: Vec<Vec<Clause>> = Vec::new();
    for alternative in alternatives {
        match &alternative[..] {
            [Clause::AnyOf(inner)] => flat.extend(inner.iter().cloned()),
            _ => flat.push(alternative),
        }
    }
    let mut merged: Vec<Vec<Clause>> = Vec::new();
    for alternative in flat {
        if let [Clause::Test { topic, options, holds: true }] = &alternative[..]
            && let Some([Clause::Test { topic: last, options: earlier, holds: true }]) =
                merged.last_mut().map(Vec::as_mut_slice)
            && last == topic
        {
            earlier.extend(options.iter().cloned());
        } else {
            merged.push(alternative);
        }
    }
    if merged.len() == 1 { merged.remove(0) } else { vec![Clause::AnyOf(merged)] }
}

/// Like [`any_of`], but denials of whole statements become one: `unless a and b`.
pub fn not_all(denials: [Vec<Clause>; 2]) -> Vec<Clause> {
    let statement = |denial: &Vec<Clause>| match &denial[..] {
        [Clause::Test { topic: Topic::If, options, holds: false }] if options.len() == 1 => {
            Some(options[0].clone())
        }
        _ => None,
    };
    match denials.iter().map(statement).collect() {
        Some(statements) => test(Topic::If, Phrase::list(statements, "and"), false),
        None => any_of(denials),
    }
}

impl Clause {
    fn implies(&self, other: &Clause) -> bool {
        match (self, other) {
            (
                Clause::Test { topic, options, holds: true },
                Clause::Test { topic: same, options: wider, holds: true },
            ) => topic == same && options.iter().all(|option| wider.contains(option)),
            (_, Clause::AnyOf(alternatives)) if self != other => {
                alternatives.iter().any(|all| all.iter().all(|part| self.implies(part)))
            }
            _ => self == other,
        }
    }

    /// Takes in a denial of the same topic, as in `without a or b`.
    fn absorbs(&mut self, other: &Clause) -> bool {
        match (self, other) {
            (
                Clause::Test { topic, options, holds: false },
                Clause::Test { topic: same, options: more, holds: false },
            ) if topic == same => {
                let new: Vec<&Phrase> = more.iter().filter(|one| !options.contains(one)).collect();
                options.extend(new.into_iter().cloned());
                true
            }
            _ => false,
        }
    }
}

/// Without what is said twice.
fn tidied(clauses: Vec<Clause>) -> Vec<Clause> {
    let mut kept: Vec<Clause> = Vec::new();
    for clause in clauses {
        if !kept.iter_mut().any(|earlier| earlier.implies(&clause) || earlier.absorbs(&clause)) {
            kept.retain(|earlier| !clause.implies(earlier));
            kept.push(clause);
        }
    }
    kept
}

/// The word that leads a clause. Clauses are said in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    On,
    NotOn,
    With,
    Without,
    If,
    Unless,
    Either,
}

struct Said {
    lead: Lead,
    words: Phrase,
    /// Whether it has an `or`, which an `and` beside it would muddle.
    is_choice: bool,
}

fn alternative(clauses: Vec<Clause>) -> Phrase {
    match &clauses[..] {
        [Clause::Test { topic: Topic::If, options, holds: false }] => {
            phrase!["if it is not so that ", Phrase::list(options.clone(), "or")]
        }
        [Clause::Test { options, holds, .. }] if *holds || options.len() == 1 => say(clauses),
        _ => phrase!["(", say(clauses), ")"],
    }
}

fn said(clause: Clause) -> Said {
    let (topic, options, holds) = match clause {
        Clause::Test { topic, options, holds } => (topic, options, holds),
        Clause::AnyOf(alternatives) => {
            let words = Phrase::joined(alternatives.into_iter().map(alternative), " or ");
            return Said { lead: Lead::Either, words, is_choice: true };
        }
    };
    let (is_choice, words) = (options.len() > 1, Phrase::list(options, "or"));
    let (lead, words) = match (topic, holds) {
        (Topic::On, true) => (Lead::On, words),
        (Topic::On, false) => (Lead::NotOn, words),
        (Topic::With, true) => (Lead::With, words),
        (Topic::With, false) => (Lead::Without, words),
        (Topic::Is(subject), true) => (Lead::If, phrase![subject, " is ", words]),
        (Topic::Is(subject), false) => (Lead::If, phrase![subject, " is not ", words]),
        (Topic::If, true) => (Lead::If, words),
        (Topic::If, false) => (Lead::Unless, words),
    };
    Said { lead, words, is_choice }
}

/// Empty for no clauses.
pub fn say(clauses: Vec<Clause>) -> Phrase {
    let mut all: Vec<Said> = tidied(clauses).into_iter().map(said).collect();
    all.order_by_key(|one| (one.lead, one.is_choice));
    let (mut whole, mut last) = (Phrase::default(), None);
    for run in all.chunk_by(|one, next| one.lead == next.lead && !next.is_choice) {
        let lead = run[0].lead;
        let joint = match last.replace(lead) {
            None => "",
            Some(_) if lead == Lead::Either => ", and ",
            Some(last) if last == lead => " and ",
            Some(_) => ", ",
        };
        let lead = match lead {
            Lead::On => "on ",
            Lead::NotOn => "anywhere but on ",
            Lead::With => "with ",
            Lead::Without => "without ",
            Lead::If => "if ",
            Lead::Unless => "unless ",
            Lead::Either if all.len() == 1 => "",
            Lead::Either => "either ",
        };
        let words = Phrase::list(run.iter().map(|one| one.words.clone()).collect(), "and");
        whole = phrase![whole, joint, lead, words];
    }
    whole
}

//! The sections that put the rules in words: their stages, what can't occur, and the terms.

use askama::Template;
use indexmap::IndexSet;

use crate::analysis::chart::{Outline, Setting};
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputType, NeverId, Role};
use crate::report::words::{self, Phrase, Term, Wording, capitalised, prose};
use crate::sorting::Sort;

/// A let that has a comment is only spelt out if that takes at most this many letters.
const LONGEST_MEANING: usize = 200;

#[derive(Template)]
#[template(path = "rules.html")]
pub struct Rules {
    pub rules: Vec<Rule>,
    limits: Vec<Limit>,
    pub terms: Vec<Entry>,
}

pub struct Rule {
    id: String,
    title: String,
    about: String,
    /// Whether it only feeds the rule above it.
    is_part: bool,
    steps: Steps,
}

#[derive(Template)]
#[template(path = "steps.html")]
struct Steps {
    lines: Vec<Line>,
}

struct Line {
    sentence: Sentence,
    name: String,
    note: String,
    /// The mod that wrote it.
    layer: String,
    inner: Steps,
}

#[derive(Template)]
#[template(path = "sentence.html")]
struct Sentence {
    pieces: Vec<Piece>,
}

struct Piece {
    text: String,
    /// The id of the term that it links to, if any.
    link: String,
}

struct Limit {
    reason: String,
    place: String,
}

pub struct Entry {
    id: String,
    title: String,
    about: String,
    /// What a let is, or an input's default.
    meaning: Option<Sentence>,
    lead: &'static str,
}

fn anchor(term: Term) -> String {
    match term {
        Term::Input(input) => format!("input-{}", input.0),
        Term::Definition(definition) => format!("rule-{}", definition.0),
    }
}

struct Writer<'a> {
    loaded: &'a Loaded,
    wording: &'a Wording<'a>,
    /// The terms that the sentences so far have used.
    used: IndexSet<Term>,
}

impl Rules {
    pub fn of(loaded: &Loaded, outline: &Outline, wording: &Wording) -> Self {
        let program = &loaded.program;
        let mut writer = Writer { loaded, wording, used: IndexSet::new() };
        let results = outline.rules();
        let mut order: IndexSet<DefId> = IndexSet::new();
        for result in &results {
            order.insert(*result);
            let roots = program.roots(&program[*result].body);
            let read = program.definitions_read(&roots, |id| !results.contains(&id));
            order.extend(read.into_iter().filter(|id| !results.contains(id)));
        }
        order.extend(program.definition_ids());
        order.retain(|id| program[*id].role == Role::Rule);
        let rules = order.iter().map(|id| writer.rule(*id, !results.contains(id))).collect();

        let shown = if results.is_empty() { program.results() } else { results };
        let lets = shown.into_iter().filter(|id| program[*id].role == Role::Let);
        writer.used.extend(lets.map(Term::Definition));
        let mut terms = Vec::new();
        let mut next = 0;
        while let Some(term) = writer.used.get_index(next).copied() {
            terms.extend(writer.entry(term));
            next += 1;
        }
        terms.order_by_key(|entry| entry.title.to_lowercase());
        let limit = |never: &NeverId| Limit {
            reason: capitalised(&prose(&program[*never].reason)),
            place: wording.ruled_out(*never).to_string(),
        };
        let mut limits: Vec<Limit> = program.global_nevers.iter().map(limit).collect();
        for limit in limits.iter_mut().filter(|limit| limit.place.len() > LONGEST_MEANING) {
            limit.place.clear();
        }
        Rules { rules, limits, terms }
    }
}

impl Writer<'_> {
    fn is_explained(&self, term: Term) -> bool {
        match term {
            Term::Input(input) => {
                !self.wording.about(self.loaded.program[input].name.span).is_empty()
            }
            Term::Definition(_) => true,
        }
    }

    fn sentence(&mut self, phrase: Phrase) -> Sentence {
        let mut pieces = Vec::new();
        for piece in phrase.0 {
            let term = piece.term.filter(|term| self.is_explained(*term));
            self.used.extend(term);
            pieces.push(Piece { text: piece.text, link: term.map(anchor).unwrap_or_default() });
        }
        Sentence { pieces }
    }

    fn steps(&mut self, lines: Vec<words::Line>) -> Steps {
        let stack = &self.loaded.stack;
        let line = |line: words::Line| Line {
            sentence: self.sentence(line.sentence),
            name: line.name.unwrap_or_default(),
            note: line.note,
            layer: match stack.layer_of(line.span) {
                0 => String::new(),
                layer => stack.layers[layer].name.clone(),
            },
            inner: self.steps(line.inner),
        };
        Steps { lines: lines.into_iter().map(line).collect() }
    }

    fn rule(&mut self, id: DefId, is_part: bool) -> Rule {
        Rule {
            id: anchor(Term::Definition(id)),
            title: capitalised(&self.wording.rule(id)),
            about: self.wording.about(self.loaded.program[id].name.span),
            is_part,
            steps: self.steps(self.wording.lines(id)),
        }
    }

    /// `None` for a rule, which has its steps instead.
    fn entry(&mut self, term: Term) -> Option<Entry> {
        let (program, wording) = (&self.loaded.program, self.wording);
        let (name, lead, meaning) = match term {
            Term::Input(input) => {
                (&program[input].name, "By default it is", self.default_of(input))
            }
            Term::Definition(id) if program[id].role == Role::Rule => return None,
            Term::Definition(id) => (&program[id].name, "It is", wording.meaning(id)),
        };
        let about = wording.about(name.span);
        let is_wanted =
            |words: &Phrase| about.is_empty() || words.to_string().len() <= LONGEST_MEANING;
        let meaning = meaning.filter(is_wanted).map(|words| self.sentence(words));
        let title = capitalised(&wording.name(&name.text));
        Some(Entry { id: anchor(term), title, about, meaning, lead })
    }

    /// Said only where it is not the obvious one.
    fn default_of(&self, input: InputId) -> Option<Phrase> {
        let program = &self.loaded.program;
        if !program[input].has_default || matches!(program[input].ty, InputType::Set(_)) {
            return None;
        }
        let slot = program[input].slot();
        match self.wording.option(Setting { slot, value: program[slot].default }).as_str() {
            "no" | "none" => None,
            "yes" => Some("so".into()),
            default => Some(default.into()),
        }
    }
}

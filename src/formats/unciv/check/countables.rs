//! What a unique can count.

use pest::Parser;

use super::lexicon::Lexicon;
use super::parameters::Fault;
use super::{Mistake, escaped, spelling};
use crate::diagnostic::{Code, Finding};
use crate::formats::unciv::files::json::{Grammar, Rule};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::wordings::{Parameter, WORDINGS};
use crate::limits;
use crate::objects::{Outcome, Text};

/// A longer formula is not looked into, since its parser recurses.
const FORMULA_BYTES: usize = 2000;
const CONSTANTS: [&str; 3] = ["pi", "π", "e"];
/// The slot whose words can be counted as they stand.
pub const STOCKS: &str = "stat/resource";

impl Lexicon<'_> {
    pub fn countable_faults(&self, text: &Text, depth: usize) -> Vec<Fault> {
        let is_stock = || Parameter::of_slot(STOCKS).iter().any(|ty| self.accepts(ty, text));
        if text.parse::<i32>().is_ok() || is_stock() {
            return Vec::new();
        }
        if text.len() > FORMULA_BYTES || depth > limits::NESTING {
            let finding = Finding::over_limit(text.span, "this formula is too long", FORMULA_BYTES);
            return vec![Fault::Other(Mistake(finding.stopping_checks(), Outcome::Loads))];
        }
        let countable = Unique::parse(text.clone());
        if let Some(template) = WORDINGS.countables.iter().find(|it| it.form == countable.form) {
            return self.faults(template, &countable);
        }
        let terms = Grammar::parse(Rule::formula, text).ok().map(|pairs| terms(pairs, text));
        match terms {
            Some(terms) if terms.iter().all(|term| term.len() < text.len()) => {
                terms.iter().flat_map(|term| self.countable_faults(term, depth + 1)).collect()
            }
            _ => vec![Fault::Other(self.unknown_countable(&countable))],
        }
    }

    fn unknown_countable(&self, countable: &Unique) -> Mistake {
        let text = &countable.text;
        if let Some(today) = WORDINGS.old_countables.get(&countable.form) {
            let finding =
                Finding::new(Code::OldWording, text.span, "the game has replaced this countable")
                    .help(format!("write `{today}`"));
            return Mistake(finding.certain_fix(text.span, today), Outcome::Warning);
        }
        let finding =
            Finding::new(Code::GameName, text.span, format!("unknown countable `{text}`"))
                .note("the game warns the player of it, and counts nothing");
        let stocks: Vec<_> =
            Parameter::of_slot(STOCKS).into_iter().flat_map(|ty| self.words(ty)).collect();
        let bare = WORDINGS.countables.iter().filter(|it| it.slots.is_empty());
        let finding = match spelling::mend(self, countable, WORDINGS.countables.iter()) {
            Some(mended) => finding
                .help(format!("did you mean `{}`?", mended.text))
                .fix(text.span, escaped(&mended.text))
                .certain_if(mended.is_certain),
            None => {
                let known = stocks.iter().map(|it| &**it).chain(bare.map(|it| it.text.as_str()));
                finding.suggest(text, known).lacking(text)
            }
        };
        let help = "count a stat, a resource, or the like of `Cities` and `[Military] Units`; in a \
                    formula, put each in square brackets";
        Mistake(finding.or_help(help), Outcome::Loads)
    }
}

/// The countables in a formula.
fn terms(pairs: pest::iterators::Pairs<Rule>, text: &Text) -> Vec<Text> {
    let term = |pair: pest::iterators::Pair<Rule>| {
        let (start, end) = (pair.as_span().start(), pair.as_span().end());
        match pair.as_rule() {
            Rule::parameter => Some(text.part(start + 1..end - 1)),
            Rule::identifier if !CONSTANTS.contains(&pair.as_str()) => Some(text.part(start..end)),
            _ => None,
        }
    };
    pairs.flatten().filter_map(term).collect()
}

//! `diff` tries only the values that both sides have, so a mod's inputs must be the game's.

use super::proof::Gap;
use super::{Draft, is_mods};
use crate::analysis::diff::{Comparison, InputChange, NEW, OLD};
use crate::formats::emit::Task;
use crate::model::{InputId, InputType};
use crate::sorting::Sort;

/// How an input of the source differs from the game's.
pub enum InputGap {
    /// It has numbers that the game's, which runs over these, lacks.
    Wider(i32, i32),
    /// It lacks some of these numbers.
    Narrower(i32, i32),
    /// It lacks these members.
    Members(Vec<String>),
    Type,
    Default,
    /// Rules test it, but the build does not, since no value that is declared makes a difference.
    Untested,
}

impl Draft {
    /// `has_same_results` is whether nothing else differs.
    pub(super) fn input_gaps(&self, comparison: &Comparison, has_same_results: bool) -> Vec<Gap> {
        // A port has inputs of its own throughout, which matter only if it could pass for exact.
        if self.task == Task::Port && !has_same_results {
            return Vec::new();
        }
        let source = &self.wanted.program;
        let is_read = |input: InputId| {
            comparison.rules.iter().any(|rule| source[rule.pair[OLD]].reads.contains(&input))
        };
        let mut gaps = Vec::new();
        for change in &comparison.inputs {
            let Some((input, gap)) = self.input_gap(change) else { continue };
            if matches!(gap, InputGap::Untested) && !(has_same_results && is_read(input)) {
                continue;
            }
            let name = &source[input].name;
            let is_authors = self.task == Task::Port || is_mods(&self.wanted, name.span);
            let line = is_authors.then_some(name.span).or(self.line_changing(&name.text));
            gaps.extend(line.map(|span| Gap::Input { name: name.text.clone(), span, gap }));
        }
        // A line is shown with its first gap, and a new range often brings a new default.
        gaps.order_by_key(|gap| matches!(gap, Gap::Input { gap: InputGap::Default, .. }));
        gaps
    }

    /// With the source's input that it is about.
    fn input_gap(&self, change: &InputChange) -> Option<(InputId, InputGap)> {
        let (source, build) = (&self.wanted.program, &self.read_back.program);
        match change {
            InputChange::Range(pair) => {
                let (wanted, built) =
                    (source[source[pair[OLD]].slot()], build[build[pair[NEW]].slot()]);
                let is_wider = wanted.low < built.low || wanted.high > built.high;
                let gap = if is_wider { InputGap::Wider } else { InputGap::Narrower };
                Some((pair[OLD], gap(built.low, built.high)))
            }
            InputChange::Members { side: NEW, input, members } => {
                let names = members.iter().map(|member| member.name.clone()).collect();
                Some((source.input_named(&build[*input].name.text)?, InputGap::Members(names)))
            }
            InputChange::Type(pair) => Some((pair[OLD], InputGap::Type)),
            // An input that the base lacks has whatever default the reader gives it.
            InputChange::Default(pair) => {
                self.base().program.input_named(&source[pair[OLD]].name.text)?;
                Some((pair[OLD], InputGap::Default))
            }
            InputChange::Lone { side: OLD, input } if source[*input].ty != InputType::Flag => {
                Some((*input, InputGap::Untested))
            }
            InputChange::Members { .. } | InputChange::Lone { .. } => None,
        }
    }
}

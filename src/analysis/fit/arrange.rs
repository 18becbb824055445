//! A rule with some of its stages in other places.
//!
//! A stage takes the conditions of its groups along. Where that splits a group, each part tests the
//! group's condition anew. The rule's own order comes back as it was.

use crate::model::{Branch, Rule, Step};
use crate::source::{Sources, Span};

/// A stage or a `never`, with the branches that lead to it.
#[derive(Clone)]
pub struct Leaf<'a> {
    pub step: &'a Step,
    pub path: Vec<(&'a [Branch], usize)>,
}

pub struct Arranger<'a> {
    pub leaves: Vec<Leaf<'a>>,
    /// The places among the leaves of the stages that move, in the rule's own order.
    pub places: Vec<usize>,
}

impl<'a> Arranger<'a> {
    pub fn new(rule: &'a Rule, moving: &[Span]) -> Self {
        let mut leaves = Vec::new();
        Step::walk_leaves(&rule.steps, &mut Vec::new(), &mut |step, path| {
            leaves.push(Leaf { step, path: path.to_vec() })
        });
        let moves = |place: &usize| matches!(leaves[*place].step, Step::Stage(stage) if moving.contains(&stage.span));
        Arranger { places: (0..leaves.len()).filter(moves).collect(), leaves }
    }

    /// `order` says which of the moving stages stands in each of their places.
    pub fn steps(&self, order: &[usize]) -> Vec<Step> {
        let mut leaves: Vec<&Leaf> = self.leaves.iter().collect();
        self.places
            .iter()
            .zip(order)
            .for_each(|(place, stage)| leaves[*place] = &self.leaves[self.places[*stage]]);
        regroup(&leaves, 0)
    }

    pub fn stage(&self, index: usize) -> Option<&'a crate::model::Stage> {
        if let Step::Stage(stage) = self.leaves[self.places[index]].step {
            Some(stage)
        } else {
            None
        }
    }

    /// Whether each stage lands among the same groups as it left.
    pub fn keeps_groups(&self, order: &[usize]) -> bool {
        let heads = |index: usize| {
            self.leaves[self.places[index]].path.iter().map(|(group, branch)| group[*branch].head)
        };
        order.iter().enumerate().all(|(place, stage)| heads(place).eq(heads(*stage)))
    }
}

fn regroup(leaves: &[&Leaf], depth: usize) -> Vec<Step> {
    let follows = |one: &&Leaf, next: &&Leaf| match (one.path.get(depth), next.path.get(depth)) {
        (Some((group, branch)), Some((same, later))) => {
            std::ptr::eq(*group, *same) && branch <= later
        }
        _ => false,
    };
    let step = |run: &[&Leaf]| {
        let Some((group, last)) = run.last().and_then(|leaf| leaf.path.get(depth)) else {
            return run[0].step.clone();
        };
        let branch = |(index, branch): (usize, &Branch)| {
            let inside = &run[run.partition_point(|leaf| leaf.path[depth].1 < index)
                ..run.partition_point(|leaf| leaf.path[depth].1 <= index)];
            Branch { steps: regroup(inside, depth + 1), ..*branch }
        };
        Step::Group(group[..=*last].iter().enumerate().map(branch).collect())
    };
    leaves.chunk_by(follows).map(step).collect()
}

/// Steps as source text, not yet indented. `last` is kept only on a stage that still is, and the
/// label of a group that was split only on its first part. `labels` are those written so far.
pub fn source(
    program: &crate::model::Program,
    sources: &Sources,
    steps: &[Step],
    is_end: bool,
    labels: &mut Vec<Span>,
) -> String {
    let line = |(index, step): (usize, &Step)| match step {
        Step::Stage(stage) => format!(
            "{}{}\n",
            sources.text(stage.span),
            if stage.last && is_end && index + 1 == steps.len() { " last" } else { "" }
        ),
        Step::Never(never) => format!("{}\n", sources.text(program[*never].span)),
        Step::Group(branches) => {
            let label = branches[0].label.filter(|label| !labels.contains(label));
            labels.extend(label);
            let label = label.map_or(String::new(), |label| format!("{}: ", sources.text(label)));
            let mut block = |steps: &[Step]| {
                format!("{{\n{}}}", source(program, sources, steps, false, labels))
            };
            // A group of which only the `else` is left reads better as its opposite.
            if let [
                Branch { condition: Some(condition), steps: first, .. },
                Branch { condition: None, steps: rest, .. },
            ] = &branches[..]
                && first.is_empty()
            {
                return format!(
                    "{label}when not ({}) {}\n",
                    sources.text(condition.span),
                    block(rest)
                );
            }
            let branch = |branch: &Branch| match branch.condition {
                Some(condition) => {
                    format!("when {} {}", sources.text(condition.span), block(&branch.steps))
                }
                None => block(&branch.steps),
            };
            format!("{label}{}\n", branches.iter().map(branch).collect::<Vec<_>>().join(" else "))
        }
    };
    steps.iter().enumerate().map(line).collect()
}

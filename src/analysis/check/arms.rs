//! The arms of `if`s and `match`es that are reached but never taken.

use std::ops::ControlFlow;

use indexmap::IndexMap;

use super::examiner::{Examiner, Found};
use crate::analysis::samples::samples;
use crate::diagnostic::{Code, Finding};
use crate::diagram::{Diagram, Provers};
use crate::interpreter::{Event, Machine};
use crate::model::{DefId, Node, Scalar};
use crate::source::Span;

/// Situations that are tried before a proof.
const TRIES: usize = 40;

impl Examiner<'_> {
    /// The definition's arms that the user could do something about.
    fn watched_arms(&self, id: DefId) -> Vec<Span> {
        let (program, mut arms) = (self.program, Vec::new());
        program.visit(&program.roots(&program[id].body), |node| {
            if let Node::If { arms: Some(index), .. } = node {
                arms.extend(program.arms[*index as usize].into_iter().flatten());
            }
            !matches!(node, Node::Read(_))
        });
        // In a base, an arm that a mod's figures leave idle does no harm.
        arms.retain(|span| self.stack.layer_of(*span) == self.layer && self.is_linted(*span));
        arms
    }

    pub(super) fn dead_arms(&mut self, id: DefId) -> Found {
        // Each arm that is not yet known to be taken, and whether it is known to be reached.
        let mut unsettled: IndexMap<Span, bool> =
            self.watched_arms(id).into_iter().map(|span| (span, false)).collect();
        let (legal, mut machine) = (self.legal?, Machine::plain(self.program));
        for point in samples(self.proofs.store(), self.program, self.layout, [legal; 2]).take(TRIES)
        {
            if unsettled.is_empty() {
                return Ok(Vec::new());
            }
            for event in machine.at(&self.layout.situation(&point)).trace(id, Scalar::ONE).1 {
                if let Event::Branch { span, taken: Scalar::ONE, .. } = event {
                    unsettled.shift_remove(&span);
                }
            }
        }
        let trace = |provers: &mut Provers, part| provers.prover().trace(id, part).1;
        self.proofs.in_parts(&[legal], trace, |events| {
            for event in events {
                let Event::Branch { span, reached, taken, .. } = event else { continue };
                if taken != Diagram::NO {
                    unsettled.shift_remove(&span);
                } else if reached != Diagram::NO {
                    unsettled.entry(span).and_modify(|is_reached| *is_reached = true);
                }
            }
            if unsettled.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        unsettled.retain(|_, is_reached| *is_reached);
        let dead = unsettled.into_keys().flat_map(|span| {
            let chain = self.chained_arms(span);
            if chain.is_empty() { vec![span] } else { chain }
        });
        let finding = |span| {
            Finding::new(Code::NeverRuns, span, "this branch can never run")
                .label("no legal situation gets here")
                .help("check the order of the conditions, or remove it")
        };
        Ok(dead.map(finding).collect())
    }

    /// If an `else` is itself an `if`, the arms of that chain.
    fn chained_arms(&self, span: Span) -> Vec<Span> {
        let mut nodes = self.program.nodes.iter().zip(&self.program.node_spans);
        let arms = nodes.find_map(|(node, at)| match node {
            Node::If { arms: Some(arms), .. } if *at == span => {
                Some(self.program.arms[*arms as usize])
            }
            _ => None,
        });
        match arms {
            Some([Some(then), Some(otherwise)]) => {
                std::iter::once(then).chain(self.chained_arms(otherwise)).collect()
            }
            _ => Vec::new(),
        }
    }
}

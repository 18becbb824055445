//! Finds the objects that no game can get, and the first cause of each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Object;
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::source::Span;

/// One thing that a player must have in order to get an object.
pub struct Need<'a> {
    span: Span,
    /// Any one of them is enough.
    pub choices: Vec<&'a Object>,
    /// Why it is never met, and what to do, if there are no choices.
    obstacle: Option<(String, &'static str)>,
    /// Whether a circle of such needs is reported elsewhere.
    pub is_checked_for_cycles: bool,
}

impl<'a> Need<'a> {
    pub fn any_of(span: Span, choices: Vec<&'a Object>) -> Self {
        Need { span, choices, obstacle: None, is_checked_for_cycles: false }
    }

    pub fn never(span: Span, why: impl Into<String>, help: &'static str) -> Self {
        Need { obstacle: Some((why.into(), help)), ..Need::any_of(span, Vec::new()) }
    }
}

struct Node<'a> {
    object: &'a Object,
    /// What a player does to get it, such as "built".
    verb: &'static str,
    needs: Vec<Need<'a>>,
}

/// An object that is not added counts as one that can be had.
#[derive(Default)]
pub struct Reach<'a> {
    nodes: Vec<Node<'a>>,
    /// The nodes that are not known to be within reach, by their objects' places.
    open: FxHashMap<Span, usize>,
    /// The nodes that have each object among their choices.
    users: FxHashMap<Span, Vec<usize>>,
}

impl<'a> Reach<'a> {
    pub fn add(&mut self, object: &'a Object, verb: &'static str, needs: Vec<Need<'a>>) {
        for choice in needs.iter().flat_map(|need| &need.choices) {
            self.users.entry(choice.span).or_default().push(self.nodes.len());
        }
        self.open.insert(object.span, self.nodes.len());
        self.nodes.push(Node { object, verb, needs });
    }

    fn is_open(&self, node: usize) -> bool {
        self.open.contains_key(&self.nodes[node].object.span)
    }

    fn unmet(&self, node: usize) -> impl Iterator<Item = &Need<'a>> {
        let is_unmet =
            |need: &&Need| need.choices.iter().all(|it| self.open.contains_key(&it.span));
        self.nodes[node].needs.iter().filter(is_unmet)
    }

    /// Takes a node to be within reach, and gives the others that then are.
    fn grant(&mut self, node: usize) -> Vec<&'a str> {
        let (mut ready, mut freed) = (vec![node], Vec::new());
        while let Some(next) = ready.pop() {
            let object = self.nodes[next].object;
            if self.open.remove(&object.span).is_none() {
                continue;
            }
            freed.extend((next != node).then_some(object.title()));
            let users = self.users.get(&object.span).into_iter().flatten();
            ready.extend(users.filter(|user| self.unmet(**user).next().is_none()));
        }
        freed
    }

    pub fn findings(mut self) -> Vec<Finding> {
        let (all, mut findings) = (0..self.nodes.len(), Vec::new());
        for node in all.clone() {
            if self.unmet(node).next().is_none() {
                self.grant(node);
            }
        }
        for node in all.clone() {
            let own = self.unmet(node).find_map(|need| Some((need.span, need.obstacle.clone()?)));
            if let Some((span, (why, help))) = own.filter(|_| self.is_open(node)) {
                findings.push(self.finding(node, span, &why).help(help));
            }
        }
        // All that is left waits for a circle.
        for start in all {
            while self.is_open(start) {
                let Some((node, need)) = self.on_circle(start) else { break };
                let (span, next) = (need.span, need.choices[0]);
                if need.is_checked_for_cycles {
                    self.grant(node);
                    continue;
                }
                let why = match next.span == self.nodes[node].object.span {
                    true => "it needs itself".to_owned(),
                    false => format!("it needs `{}`, which needs it in turn", next.title()),
                };
                findings.push(
                    self.finding(node, span, &why).help("remove or change one of the two needs"),
                );
            }
        }
        findings
    }

    /// A node of the circle that one waits for, and its need. One that no other check sees is first.
    fn on_circle(&self, start: usize) -> Option<(usize, &Need<'a>)> {
        let step = |node: usize| {
            let need = self.unmet(node).next()?;
            Some((need, *self.open.get(&need.choices.first()?.span)?))
        };
        let (mut node, mut seen) = (start, FxHashSet::default());
        while seen.insert(node) {
            node = step(node)?.1;
        }
        let circle = std::iter::successors(Some(node), |at| {
            step(*at).map(|it| it.1).filter(|it| *it != node)
        });
        let needs = circle.filter_map(|at| Some((at, step(at)?.0)));
        needs.min_by_key(|(_, need)| need.is_checked_for_cycles)
    }

    fn finding(&mut self, node: usize, span: Span, why: &str) -> Finding {
        let Node { object, verb, .. } = self.nodes[node];
        let message = format!("`{}` can never be {verb}: {why}", object.title());
        let finding = Finding::new(Code::Unreachable, span, message);
        match &self.grant(node)[..] {
            [] => finding,
            freed => finding.note(format!("so no game has {} either", quoted_list(freed, "or"))),
        }
    }
}

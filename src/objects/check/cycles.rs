//! Objects that name one another in a circle.

use super::{Checker, finding};
use crate::diagnostic::{Code, short_list};
use crate::objects::schema::Cycle;
use crate::objects::{Graph, Kind, Objects, Value};
use crate::sorting::Sort;

/// The cycles that are reported for one kind, and the places that are shown of each.
const CYCLES: usize = 10;
const SHOWN: usize = 4;

impl Objects {
    /// How the objects of a kind name one another under some keys.
    pub fn graph(&self, kind: &str, keys: &[&str]) -> Graph {
        let mut graph = Graph::new(self.of(kind).len());
        for (from, object) in self.of(kind).iter().enumerate() {
            for name in keys.iter().flat_map(|key| object.items(key)).filter_map(Value::text) {
                self.position(kind, name).into_iter().for_each(|to| graph.add(from, to, name.span));
            }
        }
        graph
    }
}

impl Checker<'_> {
    pub(super) fn cycles(&mut self, kind: &'static Kind) {
        let properties = kind.properties(self.version());
        let mut keyed: Vec<(&Cycle, &str)> =
            properties.filter_map(|it| Some((it.cycle.as_ref()?, it.key.as_str()))).collect();
        keyed.order_by_key(|(cycle, _)| &cycle.verb);
        for together in keyed.chunk_by(|(one, _), (other, _)| one.verb == other.verb) {
            let keys: Vec<&str> = together.iter().map(|(_, key)| *key).collect();
            let graph = self.objects.graph(&kind.name, &keys);
            self.break_cycles(kind, graph, together[0].0);
        }
    }

    /// Reports the cycles of a graph of a kind's objects.
    pub fn break_cycles(&mut self, kind: &Kind, mut graph: Graph, cycle: &Cycle) {
        let (all, verb) = (self.objects.of(&kind.name), &cycle.verb);
        for edges in std::iter::from_fn(|| graph.break_cycle()).take(CYCLES) {
            let name = |place: usize| format!("`{}`", all[place].title());
            let others: Vec<String> = edges[1..].iter().map(|edge| name(edge.from)).collect();
            let through = if others.is_empty() { "" } else { ", through " };
            let (first, others) = (name(edges[0].from), short_list(&others, 8, "and"));
            let message = format!("{first} {verb} itself{through}{others}");
            let mut found = finding(Code::GameValue, cycle.outcome, edges[0].span, message);
            for edge in edges[1..].iter().take(SHOWN) {
                found = found.also(edge.span, format!("{} {verb} this", name(edge.from)));
            }
            let help =
                if edges.len() == 1 { "name another" } else { "remove or change one of them" };
            self.log.add(
                cycle.note.iter().fold(found, |it, note| it.note(note)).help(help),
                cycle.outcome,
            );
        }
    }
}

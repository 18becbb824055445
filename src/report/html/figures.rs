//! The figures that a page stores, as a graph which its script follows by the controls' positions.

use indexmap::IndexSet;
use serde::Serialize;

use crate::model::Scalar;

/// The shade of the largest figure where the controls start, and the darkest in the style sheet.
const USUAL_SHADE: f64 = 5.0;
const DARKEST_SHADE: f64 = 8.0;
/// Where all figures are small, bonuses soon double them, so the shades leave room for that.
const SMALLEST_SCALE: f64 = 4.0;

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Leaf {
    pub text: String,
    pub tone: String,
    /// Why there is no figure.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Stored {
    Leaf(Leaf),
    /// A control, then nodes with the position between each two at which the later takes over.
    Fork(Vec<usize>),
}

/// A place on the page that the script keeps up to date, and what it shows at first.
#[derive(Clone)]
pub struct Live {
    pub node: usize,
    pub shown: Leaf,
    pub is_fixed: bool,
}

pub struct Figures {
    /// Each control's first position.
    starts: Vec<usize>,
    nodes: IndexSet<Stored>,
}

impl Leaf {
    pub fn text(text: String) -> Self {
        Leaf { text, ..Leaf::default() }
    }

    pub fn missing(reason: String) -> Self {
        Leaf { text: "n/a".to_owned(), tone: "none".to_owned(), reason }
    }

    /// A figure that is shaded by its share of the `largest`, if there is one.
    pub fn figure(text: String, size: Scalar, largest: Option<f64>) -> Self {
        let tone = match largest {
            _ if size == Scalar::ZERO => "zero".to_owned(),
            _ if size.signum() < 0 => "loss".to_owned(),
            Some(largest) => {
                let shade = (size.to_f64() / largest.max(SMALLEST_SCALE) * USUAL_SHADE)
                    .ceil()
                    .clamp(1.0, DARKEST_SHADE);
                format!("h{shade}")
            }
            None => String::new(),
        };
        Leaf { text, tone, reason: String::new() }
    }

    pub fn is_missing(&self) -> bool {
        self.tone == "none"
    }

    pub fn is_blank(&self) -> bool {
        self.is_missing() || self.tone == "zero"
    }
}

impl Figures {
    pub fn new(starts: Vec<usize>) -> Self {
        Figures { starts, nodes: IndexSet::new() }
    }

    pub fn leaf(&mut self, leaf: Leaf) -> usize {
        self.nodes.insert_full(Stored::Leaf(leaf)).0
    }

    /// Each run is the position at which it ends, and its node.
    pub fn fork(&mut self, control: usize, runs: &[(usize, usize)]) -> usize {
        let mut fork = vec![control];
        for alike in runs.chunk_by(|one, next| one.1 == next.1) {
            let (end, node) = alike[alike.len() - 1];
            fork.extend([node, end]);
        }
        fork.pop();
        match fork[..] {
            [_, only] => only,
            _ => self.nodes.insert_full(Stored::Fork(fork)).0,
        }
    }

    pub fn live(&self, node: usize) -> Live {
        let mut at = node;
        loop {
            match &self.nodes[at] {
                Stored::Leaf(leaf) => {
                    return Live { node, shown: leaf.clone(), is_fixed: at == node };
                }
                Stored::Fork(fork) => {
                    let start = self.starts[fork[0]];
                    let mut runs = fork[1..].chunks(2);
                    let run = runs.find(|run| run.get(1).is_none_or(|end| start < *end));
                    at = run.map_or(fork[1], |run| run[0]);
                }
            }
        }
    }

    pub fn is_always_missing(&self, node: usize) -> bool {
        match &self.nodes[node] {
            Stored::Leaf(leaf) => leaf.is_missing(),
            Stored::Fork(fork) => {
                fork[1..].iter().step_by(2).all(|next| self.is_always_missing(*next))
            }
        }
    }

    pub fn json(&self) -> String {
        // Inside a script element, only a `<` can end the data early.
        serde_json::to_string(&self.nodes).unwrap_or_default().replace('<', "\\u003c")
    }
}

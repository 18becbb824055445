//! Pairs the lines of two versions of a rule, keeping their order.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Branch, Stage, Step};
use crate::source::Sources;
use crate::syntax::Fingerprint;

pub enum Aligned<'a> {
    Stages([&'a Stage; 2]),
    /// Two groups with as many branches as each other.
    Groups([&'a [Branch]; 2]),
    /// The lines between two pairs that have no partner in order: the old ones, and the new.
    Gap([Vec<&'a Step>; 2]),
}

/// The longest run of pairs whose old places rise.
fn in_order(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let (mut ends, mut before): (Vec<usize>, Vec<Option<usize>>) = (Vec::new(), Vec::new());
    for (index, (old, _)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|end| pairs[*end].0 < *old);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() { ends.push(index) } else { ends[length] = index }
    }
    let mut run: Vec<_> = std::iter::successors(ends.last().copied(), |index| before[*index])
        .map(|index| pairs[index])
        .collect();
    run.reverse();
    run
}

/// A stage's partner has its name or else says the same, and a group's shares a stage with it.
pub fn align<'a>([old, new]: [&'a [Step]; 2], sources: [&Sources; 2]) -> Vec<Aligned<'a>> {
    let names = |step: &'a Step| {
        Step::stages(std::slice::from_ref(step)).into_iter().map(|stage| stage.name.text.as_str())
    };
    let places: FxHashMap<&str, usize> = old
        .iter()
        .enumerate()
        .flat_map(|(place, step)| names(step).map(move |name| (name, place)))
        .collect();
    let fits = |pair: (&Step, &Step)| match pair {
        (Step::Stage(_), Step::Stage(_)) => true,
        (Step::Group(old), Step::Group(new)) => old.len() == new.len(),
        _ => false,
    };
    let new_names: FxHashSet<&str> = new.iter().flat_map(names).collect();
    let unnamed = old.iter().enumerate().filter_map(|(place, step)| match step {
        Step::Stage(stage) if !new_names.contains(stage.name.text.as_str()) => {
            Some((stage.fingerprint, place))
        }
        _ => None,
    });
    let unnamed: FxHashMap<Fingerprint, usize> = unnamed.collect();
    let partner = |(place, step): (usize, &'a Step)| {
        let mut candidates = names(step).filter_map(|name| places.get(name).copied());
        let relabelled = || match step {
            Step::Stage(stage) => unnamed.get(&stage.fingerprint).copied(),
            _ => None,
        };
        Some((candidates.find(|other| fits((&old[*other], step))).or_else(relabelled)?, place))
    };
    let pairs: Vec<(usize, usize)> = new.iter().enumerate().filter_map(partner).collect();
    // Where two stages have changed places, the one that a mod did not write has stayed.
    let has_stayed = |(before, after): &(usize, usize)| match (&old[*before], &new[*after]) {
        (Step::Stage(before), Step::Stage(after)) => {
            sources[0].file(before.span.file).name == sources[1].file(after.span.file).name
        }
        _ => true,
    };
    let stayed = in_order(&pairs.iter().copied().filter(has_stayed).collect::<Vec<_>>());
    let crosses_none = |(before, after): &(usize, usize)| {
        let next = stayed.partition_point(|(_, other)| other < after);
        let is_after = next == 0 || stayed[next - 1].0 < *before;
        stayed.get(next).is_none_or(|pair| *pair == (*before, *after) || *before < pair.0)
            && is_after
    };
    let kept = in_order(&pairs.iter().copied().filter(crosses_none).collect::<Vec<_>>());
    let (mut aligned, mut next) = (Vec::new(), (0, 0));
    for (before, after) in kept.into_iter().chain([(old.len(), new.len())]) {
        if (before, after) != next {
            aligned.push(Aligned::Gap([
                old[next.0..before].iter().collect(),
                new[next.1..after].iter().collect(),
            ]));
        }
        aligned.extend(match (old.get(before), new.get(after)) {
            (Some(Step::Stage(old)), Some(Step::Stage(new))) => Some(Aligned::Stages([old, new])),
            (Some(Step::Group(old)), Some(Step::Group(new))) => Some(Aligned::Groups([old, new])),
            _ => None,
        });
        next = (before + 1, after + 1);
    }
    aligned
}

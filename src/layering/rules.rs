//! Applies `patch RULE { … }`.

use super::{Merger, Place};
use crate::diagnostic::Finding;
use crate::source::Span;
use crate::syntax::ast::{Definition, Edit, Name, RuleLine};

impl Merger<'_> {
    pub(super) fn patch_rule(&mut self, name: &Name, edits: &[Edit]) {
        let Some(Definition::Rule(rule)) = self.value_to_change(name, "rule") else { return };
        let mut steps = std::mem::take(&mut rule.steps);
        for edit in edits {
            if self.findings.is_full() {
                break;
            }
            self.edit(name, &mut steps, edit);
        }
        self.shadow_stages(&mut steps);
        if let Some(Definition::Rule(rule)) = self.value_to_change(name, "rule") {
            rule.steps = steps;
        }
    }

    fn edit(&mut self, rule: &Name, steps: &mut Vec<RuleLine>, edit: &Edit) {
        let mut taken = |new: &[RuleLine]| -> Vec<RuleLine> {
            let is_taken =
                |step: &&RuleLine| place_of(step).is_none_or(|span| self.takes(span, &rule.text));
            new.iter().filter(is_taken).cloned().collect()
        };
        let (target, mut new) = match edit {
            Edit::Add(new) => {
                let end = steps.len()
                    - usize::from(steps.last().is_some_and(|step| last_mark(step).is_some()));
                steps.splice(end..end, taken(new));
                return;
            }
            Edit::Before(target, new) | Edit::After(target, new) => (target, taken(new)),
            Edit::Replace(target, _) | Edit::Remove(target)
                if !self.takes_for(target.span, &rule.text, Some(&target.text)) =>
            {
                return;
            }
            Edit::Replace(target, new) => (target, new.clone()),
            Edit::Remove(target) => (target, Vec::new()),
        };
        // A base's stage is preferred, so that two replacements can swap stages.
        let mut named: Vec<Span> = Vec::new();
        RuleLine::walk(steps, &mut |step| {
            named.extend(step.name().filter(|name| name.text == target.text).map(|name| name.span))
        });
        let found = named.into_iter().min_by_key(|span| self.merged.layer_of(*span));
        let Some((list, index)) = found.and_then(|span| find(steps, span)) else {
            let finding = self.missing_stage(rule, steps, target);
            self.findings.extend(finding);
            return keep_for_checking(steps, &new);
        };
        let range = match edit {
            Edit::Before(..) => index..index,
            Edit::After(..) => index + 1..index + 1,
            _ => index..index + 1,
        };
        if let (Some(mark), Some(RuleLine::Stage(successor))) =
            (list[range.clone()].first().and_then(last_mark), new.last_mut())
        {
            successor.last.get_or_insert(mark);
        }
        let old: Vec<RuleLine> = list.splice(range, new).collect();
        self.overwrite(rule, target, &old);
    }

    /// Records that steps are gone, and warns where another mod had written them.
    fn overwrite(&mut self, rule: &Name, target: &Name, old: &[RuleLine]) {
        let mut gone: Vec<Name> = Vec::new();
        RuleLine::walk(old, &mut |step| gone.extend(step.name().cloned()));
        for name in gone {
            let place = Place::Stage { rule: rule.text.clone(), stage: name.text.clone() };
            let what = format!("the stage `{name}`");
            if name.text == target.text
                && self.merged.layer_of(name.span) == self.current
                && self.written.contains_key(&place)
            {
                self.write(place.clone(), target.span, &what);
            } else {
                self.written.insert(place.clone(), target.span);
                self.conflict(target.span, name.span, &what);
            }
            self.removed.insert(place, target.span);
        }
    }

    /// Records that a whole rule's steps are gone, and warns if another mod had changed them.
    pub(super) fn overwrite_stages(&mut self, rule: &Name, old: &[RuleLine]) {
        RuleLine::walk(old, &mut |step| {
            let place =
                |name: &Name| Place::Stage { rule: rule.text.clone(), stage: name.text.clone() };
            self.removed.extend(step.name().map(|name| (place(name), rule.span)));
        });
        let changes = self.merged.changes.iter().filter(|change| change.target == rule.text);
        let by_others = changes.filter(|change| {
            !self.layers[self.current].ancestors.contains(&self.merged.layer_of(change.span))
        });
        if let Some(earlier) =
            by_others.map(|change| change.span).find(|span| self.merged.layer_of(*span) != 0)
        {
            self.conflict(rule.span, earlier, &format!("`{rule}`"));
        }
    }

    fn missing_stage(&self, rule: &Name, steps: &[RuleLine], target: &Name) -> Option<Finding> {
        let place = Place::Stage { rule: rule.text.clone(), stage: target.text.clone() };
        let mut names: Vec<&str> = Vec::new();
        RuleLine::walk(steps, &mut |step| names.extend(step.name().map(|name| name.text.as_str())));
        self.was_removed(&place, target).or_else(|| {
            self.unknown_target(target, &format!("stage of `{rule}`"), names.into_iter())
        })
    }
}

/// Keeps the stages of an edit that has no place, so that their own mistakes are found in the same run.
fn keep_for_checking(steps: &mut Vec<RuleLine>, new: &[RuleLine]) {
    let mut taken = Vec::new();
    RuleLine::walk(steps, &mut |step| taken.extend(step.name().map(|name| name.text.clone())));
    let is_harmless = |step: &&RuleLine| {
        last_mark(step).is_none() && step.name().is_none_or(|name| !taken.contains(&name.text))
    };
    steps.splice(0..0, new.iter().filter(is_harmless).cloned());
}

fn last_mark(step: &RuleLine) -> Option<Span> {
    match step {
        RuleLine::Stage(stage) => stage.last,
        RuleLine::Group { branches, .. } => last_mark(branches.last()?.steps.last()?),
        _ => None,
    }
}

/// The list that holds the step whose name is written at `name`, and its place there.
fn find(steps: &mut Vec<RuleLine>, name: Span) -> Option<(&mut Vec<RuleLine>, usize)> {
    if let Some(index) =
        steps.iter().position(|step| step.name().is_some_and(|other| other.span == name))
    {
        return Some((steps, index));
    }
    steps.iter_mut().find_map(|step| match step {
        RuleLine::Group { branches, .. } => {
            branches.iter_mut().find_map(|branch| find(&mut branch.steps, name))
        }
        _ => None,
    })
}

fn place_of(step: &RuleLine) -> Option<Span> {
    match step {
        RuleLine::Stage(stage) => Some(stage.span),
        RuleLine::Group { branches, .. } => Some(branches.first()?.head),
        RuleLine::Never(never) => Some(never.span),
        RuleLine::Bad(_) => None,
    }
}

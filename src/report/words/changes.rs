//! What a mod changes, a line for each edit.

use super::{Wording, capitalised};
use crate::analysis::chart::Setting;
use crate::analysis::diff::{
    Cause, Comparison, Edit, Effect, Example, Legality, NEW, OLD, StageEdit, What, prerequisites,
};
use crate::diagnostic::short_list;
use crate::model::{DEFAULT_RULE, DefId, InputType, Step, Type};
use crate::report::diff::group_sentence;
use crate::report::notes::{Line, Notes};

/// The names in one list, and the groups and exceptions of one rule.
const MOST_NAMES: usize = 8;
const MOST_GROUPS: usize = 6;
const MOST_EXCEPTIONS: usize = 2;

pub struct Change {
    pub headline: String,
    /// An example, or how far the change can go. It may be empty.
    pub detail: String,
}

struct Teller<'a> {
    comparison: &'a Comparison<'a>,
    wordings: [&'a Wording<'a>; 2],
}

fn plain(text: String) -> Change {
    Change { headline: format!("{}.", capitalised(&text.replace('_', " "))), detail: String::new() }
}

/// `wordings` are the base's and the mod's. It is empty only if the two are proved the same.
pub fn changes<'a>(comparison: &'a Comparison<'a>, wordings: [&'a Wording<'a>; 2]) -> Vec<Change> {
    let Some(files) = comparison.files.as_ref().filter(|it| !it.is_empty()) else {
        return tile_changes(comparison, wordings);
    };
    let Notes { sections, remarks } = Notes::new(comparison, files, false);
    let change = |kind: &str, Line { subject, edits, examples }| {
        let edits = Some(capitalised(&edits) + ".").filter(|_| !edits.is_empty());
        let detail = edits.into_iter().chain(examples).collect::<Vec<_>>().join(" ");
        Change {
            headline: if subject.is_empty() {
                format!("{kind}:")
            } else {
                format!("{kind}, {subject}:")
            },
            detail,
        }
    };
    let lines = sections
        .into_iter()
        .flat_map(|(kind, lines)| lines.into_iter().map(move |line| change(&kind, line)));
    let mut changes: Vec<Change> = lines.collect();
    if files.edits.objects.is_empty() || !files.tells_all() {
        changes.extend(tile_changes(comparison, wordings));
    }
    changes.extend(remarks.into_iter().map(|headline| Change { headline, detail: String::new() }));
    changes
}

/// `Prairie makes 4 food, not 3, with road.`
pub fn example_sentence<'a>(
    comparison: &'a Comparison<'a>,
    wordings: [&'a Wording<'a>; 2],
    pair: [DefId; 2],
    example: &Example,
) -> String {
    Teller { comparison, wordings }.example(pair, example)
}

fn tile_changes<'a>(comparison: &'a Comparison<'a>, wordings: [&'a Wording<'a>; 2]) -> Vec<Change> {
    let teller = Teller { comparison, wordings };
    let causes = comparison.causes.as_deref().unwrap_or_default();
    let mut changes: Vec<Change> = causes.iter().filter_map(|cause| teller.cause(cause)).collect();
    let effects = || causes.iter().flat_map(|cause| &cause.effects);
    for rule in &comparison.rules {
        let name = wordings[NEW].rule(rule.pair[NEW]);
        if effects().all(|effect| effect.pair != rule.pair) {
            let groups = rule.changed.groups.iter().take(MOST_GROUPS);
            let sentence = |one| group_sentence(comparison, Some(rule.pair), one, MOST_EXCEPTIONS);
            changes.extend(rule.simplest.iter().map(|example| Change {
                headline: teller.example(rule.pair, example),
                detail: groups.clone().map(|one| plain(sentence(one)).headline + " ").collect(),
            }));
        }
        changes.extend(teller.legality(&rule.legality, &format!(" for {name}")));
    }
    changes.extend(teller.legality(&comparison.legality, ""));
    let gone = [comparison.removed(false), comparison.removed(true)].concat();
    let lists = [
        ("new: ", comparison.only_on(NEW, MOST_NAMES)),
        ("gone: ", [comparison.only_on(OLD, MOST_NAMES), gone].concat()),
        ("the default ", comparison.changed_defaults()),
        ("", [comparison.changed_inputs(), comparison.changed_types()].concat()),
        ("too large to compare: ", comparison.unproved_names()),
        ("not compared: ", comparison.faults()),
    ];
    for (lead, lines) in lists {
        changes.extend(lines.into_iter().map(|line| plain(format!("{lead}{line}"))));
    }
    changes
}

impl Teller<'_> {
    fn cause(&self, cause: &Cause) -> Option<Change> {
        let (effect, others) = cause.effects.split_first()?;
        let example = self.example(effect.pair, &effect.example);
        let mut details = Vec::new();
        let headline = match self.edit(&cause.edit) {
            Some(edit) => {
                details.push(example);
                edit
            }
            None => example,
        };
        details.extend(self.range(effect));
        if effect.is_shared {
            details.push("Other changes apply there too.".to_owned());
        }
        if !others.is_empty() {
            let name = |other: &Effect| self.wordings[NEW].rule(other.pair[NEW]);
            let names: Vec<String> = others.iter().map(name).collect();
            details.push(format!("Also changed: {}.", short_list(&names, 3, "and")));
        }
        Some(Change { headline, detail: details.join(" ") })
    }

    /// `None` where an example says it better.
    fn edit(&self, edit: &Edit) -> Option<String> {
        let wording = self.wordings[edit.side];
        let program = wording.program;
        match &edit.what {
            What::Stage(_, how) => {
                let (rule, stage) = program.definition_ids().find_map(|id| {
                    let stages = Step::stages(&program[id].rule()?.steps);
                    Some((id, stages.into_iter().find(|stage| stage.span == edit.span)?))
                })?;
                let lead = match how {
                    StageEdit::Added => "New step",
                    StageEdit::Removed => "Step removed",
                    StageEdit::Changed => "Step changed",
                    StageEdit::Moved => "Step moved",
                };
                let place = match program[rule].name.text.as_str() {
                    DEFAULT_RULE => String::new(),
                    _ => format!(" in {}", wording.rule(rule)),
                };
                Some(format!("{lead}{place}: {}.", wording.stage(rule, stage)))
            }
            What::Definition(name) => {
                let meaning = wording.meaning(program.definition_named(name)?)?;
                Some(format!("{} is now {meaning}.", capitalised(&wording.name(name))))
            }
            What::Cell(_) | What::Member(_) | What::Condition => None,
        }
    }

    fn example(&self, pair: [DefId; 2], example: &Example) -> String {
        let (wording, rule) = (self.wordings[NEW], pair[NEW]);
        let (program, situation) = (wording.program, &example.situation);
        let per = program.layout_input(rule);
        let tile = wording.tile.filter(|tile| {
            program[rule].reads.contains(tile)
                && matches!(program[*tile].ty, InputType::Member { .. })
        });
        let mut settings = Setting::between(&program.defaults(), situation);
        settings.retain(|setting| ![per, tile].contains(&Some(program[setting.slot].input)));
        // A tech stands for those that it needs.
        let implied: Vec<_> =
            settings.iter().flat_map(|it| prerequisites(program, it.slot)).collect();
        settings.retain(|setting| !implied.contains(&setting.slot));
        let named = |input| wording.name(&program.show_in(situation, input));
        let new = wording.figure(rule, example.new);
        let old = self.wordings[OLD].figure(pair[OLD], example.old);
        let fact = match (tile.map(named), per.map(named)) {
            (Some(tile), Some(good)) if program[rule].name.text == DEFAULT_RULE => {
                format!("{tile} makes {new} {good}, not {old}")
            }
            (tile, good) => {
                let of = good.map_or(String::new(), |good| format!(" of {good}"));
                let on = tile.map_or(String::new(), |tile| format!(" on {tile}"));
                format!("{}{of}{on} is {new}, not {old}", wording.rule(rule))
            }
        };
        let mut parts = vec![fact, wording.settings(&settings)];
        let before = self.comparison.conditions(&example.old_settings).join(", ").replace('_', " ");
        if !before.is_empty() {
            parts.push(format!("where it had {before}"));
        }
        parts.retain(|part| !part.is_empty());
        format!("{}.", capitalised(&parts.join(", ")))
    }

    fn range(&self, effect: &Effect) -> Option<String> {
        let (wording, rule) = (self.wordings[NEW], effect.pair[NEW]);
        let (least, greatest) = effect.range?;
        if least == greatest || wording.program[rule].ty != Type::Number {
            return None;
        }
        let [least, greatest] = [least, greatest].map(|end| wording.notation(rule).change(end));
        Some(format!("With other bonuses the change runs from {least} to {greatest}."))
    }

    fn legality(&self, legality: &Legality, scope: &str) -> Vec<Change> {
        let mut changes = Vec::new();
        for (summary, state) in
            [(&legality.now_legal, "now possible"), (&legality.now_illegal, "no longer possible")]
        {
            let sentence = |group| group_sentence(self.comparison, None, group, 0);
            let mut groups: Vec<String> =
                summary.groups.iter().take(MOST_GROUPS).map(sentence).collect();
            if groups.is_empty() || summary.groups.len() > MOST_GROUPS {
                groups.push("some rarer situations".to_owned());
            }
            if !summary.is_empty() {
                changes.push(plain(format!("{state}{scope}: {}", groups.join("; "))));
            }
        }
        changes
    }
}

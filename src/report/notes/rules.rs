//! The notes on `.yield` source: its tables, rules, jobs and inputs.

use indexmap::{IndexMap, IndexSet};

use super::Sections;
use super::examples::Teller;
use super::lines::{Fate, Item};
use crate::analysis::cells::{CellId, changed_cells};
use crate::analysis::chart::Setting;
use crate::analysis::diff::{
    Cause, Edit, InputChange, Legality, LoneMember, NEW, OLD, RuleComparison, StageEdit, What,
};
use crate::diagnostic::{Advice, capitalised, short_list};
use crate::model::{CellValue, DEFAULT_RULE, KindId, Scalar, Step, Type};
use crate::report::words::{numbers, plural, prose};
use crate::source::Span;

pub const RULES: &str = "Rules";
const WORK: &str = "Work";
const INPUTS: &str = "Settings";
const TILES: &str = "On tiles";
/// The groups of one rule that are shown without `--all`.
const MOST_GROUPS: usize = 6;

struct Writer<'a, 's> {
    teller: &'s Teller<'a>,
    sections: &'s mut Sections,
}

pub fn add_edits(sections: &mut Sections, teller: &Teller) {
    let (comparison, mut writer) = (teller.comparison, Writer { teller, sections });
    writer.members();
    writer.cells();
    comparison.causes.iter().flatten().for_each(|cause| writer.cause(cause));
    writer.results();
    comparison.rules.iter().for_each(|rule| writer.rest_of(rule));
    writer.legality(&comparison.legality, "");
    comparison.inputs.iter().for_each(|change| writer.input(change));
    for (side, lead) in [(NEW, "Now ruled out in play"), (OLD, "No longer ruled out in play")] {
        for line in comparison.unusual[side].iter().filter(|line| !is_told(teller, side, line.span))
        {
            writer.say(TILES, format!("{lead}: {}", prose(&line.reason)), Vec::new());
        }
    }
}

/// Whether a line was read from a game's files, whose own notes then tell of it.
fn is_told(teller: &Teller, side: usize, span: Span) -> bool {
    let stack = &teller.comparison.loaded[side].stack;
    teller.comparison.files.as_ref().is_some_and(|files| !files.edits.objects.is_empty())
        && stack.is_imported(span)
}

impl Writer<'_, '_> {
    fn add(&mut self, heading: &str, item: Item) {
        self.sections.entry(heading.to_owned()).or_default().push(item);
    }

    fn say(&mut self, heading: &str, phrase: String, examples: Vec<String>) {
        self.add(heading, Item { phrases: vec![phrase], examples, ..Item::default() });
    }

    /// After the first input of that type, since that is the word which players know.
    fn heading(&self, side: usize, kind: KindId) -> String {
        let program = self.teller.comparison.sides[side].program;
        let input = program.inputs.iter().find(|input| input.ty.kind() == Some(kind));
        let name = input.map_or(&program[kind].name.text, |input| &input.name.text);
        capitalised(&plural(&self.teller.wording(side).name(name)))
    }

    fn column(&self, side: usize, cell: CellId) -> String {
        let (wording, column) =
            (self.teller.wording(side), cell.column(self.teller.comparison.sides[side].program));
        let names = column.grid.iter().chain([&column.name.text]).map(|name| wording.name(name));
        Vec::from_iter(names).join(" ")
    }

    /// `None` for a cell that holds nothing.
    fn cell(&self, side: usize, cell: CellId) -> Option<String> {
        let (wording, program) =
            (self.teller.wording(side), self.teller.comparison.sides[side].program);
        let column = cell.column(program);
        match (&column.cells[cell.member as usize], column.ty?) {
            (CellValue::One(value), Type::Number) => {
                (*value != Scalar::ZERO).then(|| numbers::number(*value))
            }
            (CellValue::One(value), Type::Flag) => {
                (*value != Scalar::ZERO).then(|| "yes".to_owned())
            }
            (CellValue::One(value), Type::Member { kind, .. }) => (value.index()
                != program[kind].none as usize)
                .then(|| wording.name(program[kind].member_name(value.index()))),
            (CellValue::Set(members), Type::Set(kind)) if !members.is_empty() => {
                let names: Vec<String> = members
                    .iter()
                    .map(|it| wording.name(program[kind].member_name(*it as usize)))
                    .collect();
                Some(short_list(&names, self.teller.most, "and"))
            }
            _ => None,
        }
    }

    fn members(&mut self) {
        let (teller, mut listed) = (self.teller, IndexSet::new());
        for change in &teller.comparison.inputs {
            let InputChange::Members { side, input, members } = change else { continue };
            let program = teller.comparison.sides[*side].program;
            let Some(kind) = program[*input].ty.kind() else { continue };
            // Several inputs may be of one type, such as a tile's terrain and its neighbour's.
            for member in members.iter().filter(|it| listed.insert((*side, kind, &it.name))) {
                self.member(*side, kind, member);
            }
        }
    }

    fn member(&mut self, side: usize, kind: KindId, lone: &LoneMember) {
        let (teller, program) = (self.teller, self.teller.comparison.sides[side].program);
        let Some(member) = program.member_named(kind, &lone.name) else { return };
        // The other side's rules may just not list an object that its game has too.
        let theirs = teller.comparison.sides[1 - side].program.bindings.objects.as_ref();
        let object = program.bindings.member(&program[kind].name.text, &lone.name);
        let is_in_both = theirs.zip(object).is_some_and(|(theirs, object)| {
            theirs
                .of(object.kind)
                .iter()
                .any(|it| it.name.is_some() && it.title() == object.title())
        });
        if is_in_both || is_told(teller, side, program[kind].members[member as usize].span) {
            return;
        }
        let said = |column: usize| {
            let cell = CellId { kind, column, member };
            let (name, value) = (self.column(side, cell), self.cell(side, cell)?);
            Some(if cell.column(program).ty == Some(Type::Flag) {
                name
            } else {
                format!("{name} {value}")
            })
        };
        let mut item = Item {
            title: capitalised(&teller.wording(side).name(&lone.name)),
            fate: if side == NEW { Fate::New } else { Fate::Removed },
            phrases: (0..program[kind].columns.len()).filter_map(said).collect(),
            examples: teller.member(lone),
            ..Item::default()
        };
        // A member that is a game's object too has a line already, for its other fields.
        let is_same = |other: &mut Item| {
            other.fate == item.fate && other.title.eq_ignore_ascii_case(&item.title)
        };
        let told = self
            .sections
            .values_mut()
            .filter(|_| object.is_some())
            .find_map(|all| all.extract_if(.., is_same).next());
        if let Some(told) = told {
            item.phrases.extend(told.phrases);
            if item.examples.is_empty() {
                item.examples = told.examples;
            }
        }
        self.sections.retain(|_, items| !items.is_empty());
        self.add(&self.heading(side, kind), item);
    }

    fn cells(&mut self) {
        let (teller, comparison) = (self.teller, self.teller.comparison);
        let programs = comparison.sides.map(|side| side.program);
        let mut rows = IndexMap::<(KindId, u32), Item>::new();
        for cells @ [_, cell] in changed_cells(programs) {
            let cause =
                comparison.causes.iter().flatten().find(|it| it.edit.what == What::Cell(cells));
            let examples = cause.map_or(Vec::new(), |cause| self.examples(cause));
            let span = cell.column(programs[NEW]).spans[cell.member as usize];
            if span.is_some_and(|span| is_told(teller, NEW, span))
                || (!comparison.is_whole && cause.is_none_or(|it| it.effects.is_empty()))
            {
                continue;
            }
            let nothing = match cell.column(programs[NEW]).ty {
                Some(Type::Number) => "0",
                Some(Type::Flag) => "no",
                _ => "none",
            };
            let [old, new] =
                [OLD, NEW].map(|side| self.cell(side, cells[side]).unwrap_or(nothing.to_owned()));
            let row = rows.entry((cell.kind, cell.member)).or_default();
            let phrase = format!("{} {old} → {new}", self.column(NEW, cell));
            row.shown.extend(examples.iter().map(|it| (it.clone(), phrase.clone())));
            row.phrases.push(phrase);
            row.examples.extend(examples);
        }
        rows.sort_by_cached_key(|(kind, member), _| (kind.0, *member));
        for ((kind, member), row) in rows {
            let title = capitalised(
                &teller.wording(NEW).name(programs[NEW][kind].member_name(member as usize)),
            );
            self.add(&self.heading(NEW, kind), Item { title, ..row });
        }
    }

    /// The first effect, and the other results that change with it.
    fn examples(&self, cause: &Cause) -> Vec<String> {
        let Some((first, others)) = cause.effects.split_first() else { return Vec::new() };
        let mut text = self.teller.effect(first);
        if !first.is_ordinary {
            text += " No map has such a tile.";
        }
        let mut names: IndexSet<String> =
            others.iter().map(|it| self.teller.result(it.pair)).collect();
        names.shift_remove(&self.teller.result(first.pair));
        if !names.is_empty() {
            text += &format!(" It also changes {}.", short_list(&Vec::from_iter(names), 3, "and"));
        }
        vec![text]
    }

    fn cause(&mut self, cause: &Cause) {
        let (teller, Edit { what, side, span }) = (self.teller, &cause.edit);
        let (wording, program) = (teller.wording(*side), teller.comparison.sides[*side].program);
        let mut examples = self.examples(cause);
        let is_idle = examples.is_empty();
        if is_told(teller, *side, *span)
            || (is_idle && !(teller.comparison.is_whole && matches!(what, What::Stage(..))))
        {
            return;
        }
        match what {
            What::Stage(name, how) => {
                let found = program.definition_ids().find_map(|id| {
                    let stages = Step::stages(&program[id].rule()?.steps);
                    Some((id, stages.into_iter().find(|stage| stage.span == *span)?))
                });
                let lead = match how {
                    StageEdit::Added => "New step",
                    StageEdit::Removed => "Step removed",
                    StageEdit::Changed => "Step changed",
                    StageEdit::Moved => "Step moved",
                };
                let phrase = match found {
                    Some((rule, stage)) if program[rule].name.text == DEFAULT_RULE => {
                        format!("{lead}: {}", wording.stage(rule, stage))
                    }
                    Some((rule, stage)) => {
                        format!("{lead} in {}: {}", wording.rule(rule), wording.stage(rule, stage))
                    }
                    None => format!("{lead}: {}", wording.name(name)),
                };
                examples.extend(
                    (is_idle && cause.is_measured)
                        .then(|| "No effect of its own was found.".to_owned()),
                );
                self.say(RULES, phrase, examples);
            }
            What::Definition(name) => match program
                .definition_named(name)
                .and_then(|id| wording.meaning(id))
            {
                Some(meaning) => {
                    self.say(RULES, format!("{} is now {meaning}", wording.name(name)), examples)
                }
                None => {
                    let is_job = program.action_around(cause.effects[0].pair[*side]).is_some();
                    let examples = cause.effects.iter().map(|effect| teller.effect(effect));
                    let examples = Vec::from_iter(IndexSet::<String>::from_iter(examples));
                    self.say(
                        if is_job { WORK } else { RULES },
                        format!("{} is changed", wording.name(name)),
                        examples,
                    );
                }
            },
            What::Condition => {
                self.say(RULES, "a group of steps has another condition".to_owned(), examples)
            }
            What::Member(slot) if *side == NEW => {
                let title = capitalised(&wording.option(Setting { slot: *slot, value: 1 }));
                let mut items = self.sections.values_mut().flatten();
                if let Some(item) = items.find(|item| item.fate == Fate::New && item.title == title)
                {
                    item.examples.extend(examples.into_iter().filter(|_| {
                        program[program[*slot].input].secondary || item.phrases.is_empty()
                    }));
                }
            }
            What::Cell(_) | What::Member(_) => {}
        }
    }

    /// The rules and jobs that are new, gone or of another type.
    fn results(&mut self) {
        let (teller, comparison) = (self.teller, self.teller.comparison);
        for (side, fate) in [(NEW, Fate::New), (OLD, Fate::Removed)] {
            let (wording, program) = (teller.wording(side), comparison.sides[side].program);
            for lone in &comparison.lone[side] {
                let action = program
                    .actions
                    .iter()
                    .find(|it| it.name.text == lone.name)
                    .map(|it| it.name.span);
                let span =
                    action.or(program.definition_named(&lone.name).map(|id| program[id].name.span));
                // An action that is made for each member of a type comes and goes with its member.
                let stack = &comparison.loaded[side].stack;
                let is_bases = |span| {
                    side == NEW
                        && stack.layers.len() > 1
                        && stack.layer_of(span) == 0
                        && comparison.causes.is_some()
                };
                if span.is_some_and(|span| is_told(teller, side, span) || is_bases(span)) {
                    continue;
                }
                let about = span.map(|span| wording.about(span)).filter(|about| !about.is_empty());
                let item = Item {
                    title: capitalised(&wording.name(&lone.name)),
                    fate,
                    phrases: Vec::from_iter(about),
                    ..Item::default()
                };
                self.add(if lone.is_action { WORK } else { RULES }, item);
            }
        }
        for pair in &comparison.retyped {
            let [old, new] = [OLD, NEW].map(|side| {
                let program = comparison.sides[side].program;
                program.type_name(program[pair[side]].ty)
            });
            self.say(RULES, format!("{}: {old} → {new}", teller.result(*pair)), Vec::new());
        }
    }

    /// What no edit accounts for.
    fn rest_of(&mut self, rule: &RuleComparison) {
        let (teller, name) = (self.teller, self.teller.result(rule.pair));
        let mut effects =
            teller.comparison.causes.iter().flatten().flat_map(|cause| &cause.effects);
        if !rule.changed.is_empty() && effects.all(|effect| effect.pair != rule.pair) {
            let most = if teller.most > super::MOST_NAMES { usize::MAX } else { MOST_GROUPS };
            let groups = rule
                .changed
                .groups
                .iter()
                .filter_map(|group| Some(&group.change.as_ref()?.example));
            let examples =
                rule.simplest.iter().chain(groups).map(|it| teller.example(rule.pair, it));
            let examples = IndexSet::<String>::from_iter(examples);
            let more = (examples.len() > most).then(|| {
                String::from(Advice {
                    command_line: format!("{name} changes elsewhere too; --all shows where"),
                    playground: format!("{name} changes elsewhere too"),
                })
            });
            let phrases = examples.into_iter().take(most).chain(more).collect();
            self.add(TILES, Item { phrases, ..Item::default() });
        }
        self.legality(&rule.legality, &format!(" for {name}"));
    }

    fn legality(&mut self, legality: &Legality, scope: &str) {
        let states =
            [(&legality.now_legal, "now possible"), (&legality.now_illegal, "no longer possible")];
        for (summary, state) in states.into_iter().filter(|(summary, _)| !summary.is_empty()) {
            let groups = summary.groups.iter().take(MOST_GROUPS);
            let mut groups: Vec<String> = groups.map(|group| self.teller.group(group)).collect();
            if groups.is_empty() || summary.groups.len() > MOST_GROUPS {
                groups.push("some rarer tiles".to_owned());
            }
            self.say(TILES, format!("{state}{scope}: {}", groups.join("; ")), Vec::new());
        }
    }

    fn input(&mut self, change: &InputChange) {
        let (teller, programs) =
            (self.teller, self.teller.comparison.sides.map(|side| side.program));
        let (side, input, fate, phrase) = match *change {
            InputChange::Members { .. } => return,
            InputChange::Lone { side: OLD, input } => (OLD, input, Fate::Removed, String::new()),
            InputChange::Lone { side, input } => (
                side,
                input,
                Fate::New,
                teller.wording(side).about(programs[side][input].name.span),
            ),
            InputChange::Default(pair) => {
                let [old, new] = [OLD, NEW].map(|side| match programs[side] {
                    program if program[pair[side]].has_default => {
                        teller.wording(side).name(&program.show_in(&program.defaults(), pair[side]))
                    }
                    _ => "none".to_owned(),
                });
                (NEW, pair[NEW], Fate::Changed, format!("default {old} → {new}"))
            }
            InputChange::Range(pair) | InputChange::Type(pair) => {
                let [old, new] = [OLD, NEW].map(|side| programs[side].input_type_name(pair[side]));
                (NEW, pair[NEW], Fate::Changed, format!("{old} → {new}"))
            }
        };
        if !is_told(teller, side, programs[side][input].name.span) {
            let phrases = Vec::from_iter((!phrase.is_empty()).then_some(phrase));
            let title = capitalised(&teller.wording(side).input(input));
            self.add(INPUTS, Item { title, fate, phrases, ..Item::default() });
        }
    }
}

//! Reads settings that may leave an input several values.

use super::Narrowing;
use crate::analysis::words::{Words, add_word};
use crate::diagnostic::{Code, Finding};
use crate::diagram::Values;
use crate::error::Error;
use crate::model::{
    CellValue, Column, InputId, InputType, InputValue, Program, Scalar, Settings, SlotId, Type,
};
use crate::sorting::Sort;
use crate::source::{Name, Span};

/// The most numbers that a setting may list in separate runs.
const MOST_LISTED: usize = 1_000_000;

/// What some words say, and how many they are.
struct Phrase {
    slots: Vec<(SlotId, Values)>,
    length: usize,
}

fn one(slot: SlotId, values: Values, length: usize) -> Option<Phrase> {
    (values.size() > 0).then(|| Phrase { slots: vec![(slot, values)], length })
}

/// A setting as `eval` takes it. A set's bare member says nothing of the other members.
fn setting(program: &Program, word: &Name) -> Result<Phrase, Finding> {
    let mut settings = Settings::new(program);
    add_word(&mut settings, program, word)?;
    let mut slots = Vec::new();
    for input in program.input_ids().filter(|input| settings.is_given(*input)) {
        let is_member_alone =
            matches!(program[input].ty, InputType::Set(_)) && !word.text.contains('=');
        for slot in program[input].slot_ids() {
            let value = settings.situation.0[slot.index()];
            if value == 1 || !is_member_alone {
                slots.push((slot, Values::List(vec![value])));
            }
        }
    }
    Ok(Phrase { slots, length: 1 })
}

/// `a/b`, `a,b`, `3` or `1..5/9`, as values of an input.
fn listed(program: &Program, input: InputId, text: &str) -> Option<Values> {
    let slot = &program[program[input].slot()];
    let items = text.split(['/', ',']);
    if let InputType::Range(..) = program[input].ty {
        let run = |item: &str| {
            let (low, high) = item.split_once("..").unwrap_or((item, item));
            let (low, high): (i32, i32) = (low.parse().ok()?, high.parse().ok()?);
            (slot.low <= low && low <= high && high <= slot.high).then_some((low, high))
        };
        let runs: Vec<(i32, i32)> = items.map(run).collect::<Option<_>>()?;
        if let [(low, high)] = runs[..] {
            return Some(Values::Range { low, size: high.abs_diff(low) + 1 });
        }
        let mut all: Vec<i32> =
            runs.into_iter().flat_map(|(low, high)| low..=high).take(MOST_LISTED).collect();
        let is_whole = all.len() < MOST_LISTED;
        all.order();
        all.dedup();
        return is_whole.then_some(Values::List(all));
    }
    let names: Vec<&str> = items.collect();
    let shown = |value: i32| program.show_input(input, &InputValue::One(value));
    let values: Vec<i32> =
        (slot.low..=slot.high).filter(|value| names.contains(&shown(*value).as_str())).collect();
    (values.len() == names.len()).then_some(Values::List(values))
}

fn values_where(program: &Program, input: InputId, keep: impl Fn(i32) -> bool) -> Values {
    let slot = &program[program[input].slot()];
    Values::List((slot.low..=slot.high).filter(|value| keep(*value)).collect())
}

/// The members whose cell in a column of this type is, or is not, blank.
fn by_cell(
    program: &Program,
    input: InputId,
    (column, ty): (&str, Type),
    is_blank: bool,
) -> Option<Values> {
    let InputType::Member { kind, .. } = program[input].ty else { return None };
    let column: &Column =
        program[kind].columns.iter().find(|one| one.name.text == column && one.ty == Some(ty))?;
    let blank = CellValue::One(Scalar::ZERO);
    Some(values_where(program, input, |member| {
        (column.cells[member as usize] == blank) == is_blank
    }))
}

/// The slot of a set's member, in the named set or in the only one that has it.
fn set_slot(program: &Program, member: &str, set: Option<&str>) -> Option<SlotId> {
    let (input, member) = match set {
        Some(set) => {
            let input = program.input_named(set)?;
            (input, program.member_named(program[input].ty.kind()?, member)?)
        }
        None => <[_; 1]>::try_from(program.inputs_with_member(member)).ok()?[0],
    };
    matches!(program[input].ty, InputType::Set(_))
        .then(|| SlotId(program[input].slots.start + member))
}

/// The forms that `describe_values` writes, and lists after an `=`.
fn phrase(program: &Program, words: &[&str]) -> Option<Phrase> {
    let plain = |name: &str| {
        program.input_named(name).filter(|id| !matches!(program[*id].ty, InputType::Set(_)))
    };
    let of = |name: &str, length, values: &dyn Fn(InputId) -> Option<Values>| {
        one(program[plain(name)?].slot(), values(plain(name)?)?, length)
    };
    let nothing = |input: InputId| match program[input].ty {
        InputType::Flag => Some(0),
        InputType::Member { kind, .. } => Some(program[kind].none as i32),
        InputType::Range(..) | InputType::Set(_) => None,
    };
    let [off, on] = [0, 1].map(|value| Values::List(vec![value]));
    let longer = match *words {
        ["no", member, "in", set, ..] => one(set_slot(program, member, Some(set))?, off.clone(), 4),
        [member, "in", set, ..] => one(set_slot(program, member, Some(set))?, on, 3),
        [name, "not", list, ..] => of(name, 3, &|input| {
            let others =
                listed(program, input, list).filter(|_| program[input].ty.kind().is_some())?;
            Some(values_where(program, input, |value| others.index_of(value).is_none()))
        }),
        [name, word @ ("with" | "without"), column, ..] => {
            of(name, 3, &|input| by_cell(program, input, (column, Type::Number), word == "without"))
        }
        [word @ ("no" | "any"), name, ..] => of(name, 2, &|input| {
            let nothing = nothing(input)?;
            Some(values_where(program, input, |value| (value == nothing) == (word == "no")))
        })
        .or_else(|| one(set_slot(program, name, None).filter(|_| word == "no")?, off, 2)),
        [first, second, ..] => {
            let column = first.trim_start_matches("non-");
            let is_range = |input: &InputId| matches!(program[*input].ty, InputType::Range(..));
            of(second, 2, &|input| by_cell(program, input, (column, Type::Flag), column != first))
                .or_else(|| {
                    of(first, 2, &|input| {
                        listed(program, input, second).filter(|_| is_range(&input))
                    })
                })
        }
        _ => None,
    };
    longer.or_else(|| {
        if let Some((name, list)) = words[0].split_once('=') {
            return of(name, 1, &|input| listed(program, input, list));
        }
        let [(input, _)] = program.inputs_with_member(words[0].split_once('/')?.0)[..] else {
            return None;
        };
        of(&program[input].name.text, 1, &|input| listed(program, input, words[0]))
    })
}

/// The words inside each argument, without the commas between phrases. A name with a space stays whole.
fn pieces(arguments: &[Name], programs: &[&Program]) -> Vec<Name> {
    let mut pieces = Vec::new();
    for argument in arguments {
        if programs.iter().any(|program| setting(program, argument).is_ok()) {
            pieces.push(argument.clone());
            continue;
        }
        let mut start = argument.span.range().start;
        for word in argument.text.split(' ') {
            let text = word.trim_end_matches(',');
            let span = Span::new(argument.span.file, start..start + text.len());
            pieces.extend((!text.is_empty()).then(|| Name { text: text.to_owned(), span }));
            start += word.len() + 1;
        }
    }
    pieces
}

fn first_phrase(program: &Program, words: &[Name]) -> Result<Phrase, Finding> {
    let texts: Vec<&str> = words.iter().take(4).map(|word| word.text.as_str()).collect();
    // `plains terrain not hills` starts with a setting, though `plains terrain` might be a phrase.
    let is_followed = matches!(texts.get(2), Some(&("not" | "with" | "without")));
    match (phrase(program, &texts), setting(program, &words[0])) {
        (Some(longer), Ok(_)) if longer.length > 1 && !(is_followed && longer.length == 2) => {
            Ok(longer)
        }
        (Some(found), Err(_)) | (_, Ok(found)) => Ok(found),
        (None, Err(mistake)) => Err(mistake),
    }
}

/// What the words leave to each of one ruleset, or of an old and a new one. A word for an input
/// that only one has applies to that one.
pub fn narrow<const N: usize>(
    words: &Words,
    programs: [&Program; N],
) -> Result<[Narrowing; N], Error> {
    let mut narrowings = programs.map(|_| Narrowing::default());
    let mut places: Vec<(usize, SlotId, Span)> = Vec::new();
    let (pieces, mut mistakes) = (pieces(&words.words, &programs), Vec::new());
    let mut rest = &pieces[..];
    while let Some(first) = rest.first() {
        let read = programs.map(|program| first_phrase(program, rest));
        let Some((leader, found)) =
            read.iter().enumerate().rev().find_map(|(side, one)| Some((side, one.as_ref().ok()?)))
        else {
            mistakes.extend(read.into_iter().next_back().and_then(Result::err));
            rest = &rest[1..];
            continue;
        };
        let (length, span) = (found.length, first.span.to(rest[found.length - 1].span));
        let lacking =
            read.iter().enumerate().find_map(|(side, one)| Some((side, one.as_ref().err()?)));
        if let Some((side, mistake)) = lacking
            && let [(slot, values)] = &found.slots[..]
            && lacks_all(programs[side], programs[leader], *slot, values)
        {
            let has = if leader == 0 { "old" } else { "new" };
            let note =
                format!("only the {has} ruleset has it, and a setting must mean something in both");
            mistakes.push(mistake.clone().note(note));
        }
        for (side, phrase) in read.into_iter().enumerate() {
            let slots = phrase
                .into_iter()
                .filter(|phrase| phrase.length == length)
                .flat_map(|phrase| phrase.slots);
            for (slot, values) in slots {
                let earlier = places.iter().find(|(other, set, _)| (*other, *set) == (side, slot));
                if let Some((.., earlier)) = earlier.filter(|_| side == leader) {
                    let name = &programs[side][programs[side][slot].input].name;
                    let twice =
                        Finding::new(Code::BadSetting, span, format!("`{name}` is set twice"));
                    mistakes.push(
                        twice
                            .label("and again here")
                            .also(*earlier, "first here")
                            .help("keep one of them"),
                    );
                    break;
                }
                places.push((side, slot, span));
                narrowings[side].0.insert(slot, values);
            }
        }
        rest = &rest[length..];
    }
    if mistakes.is_empty() { Ok(narrowings) } else { Err(words.error(&mistakes)) }
}

/// Whether a ruleset has the input of another's slot, but none of these values for it.
fn lacks_all(program: &Program, other: &Program, slot: SlotId, values: &Values) -> bool {
    let input = other[slot].input;
    let twin = program.input_named(&other[input].name.text);
    let Some(twin) = twin.filter(|_| other.set_member(slot).is_none()) else { return false };
    let shown = |index| other.show_input(input, &InputValue::One(values.get(index)));
    (0..values.size()).take(MOST_LISTED).all(|index| listed(program, twin, &shown(index)).is_none())
}

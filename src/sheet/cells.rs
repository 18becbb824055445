//! What a cell's text means. Anything with two readings is refused.

use std::borrow::Cow;

use super::Complaint;
use crate::diagnostic::{closest, quoted_list};
use crate::model::{InputId, InputType, InputValue, KindId, Program, Scalar, Type};

const YES: [&str; 6] = ["yes", "y", "true", "t", "on", "1"];
const NO: [&str; 8] = ["no", "n", "false", "f", "off", "0", "not", "-"];

/// UTF-8, or else what Windows programs write.
pub fn decoded(cell: &[u8]) -> Cow<'_, str> {
    str::from_utf8(cell).map_or_else(
        |_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(cell).0,
        Cow::Borrowed,
    )
}

/// A cell without its padding, or the marks that keep a spreadsheet from reading it as a formula.
pub fn text(cell: &[u8]) -> String {
    let text = decoded(cell).replace(['\u{200b}', '\u{feff}'], "").replace(['−', '–'], "-");
    let text = text.trim();
    let quoted = text
        .strip_prefix('=')
        .unwrap_or(text)
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    quoted.or(text.strip_prefix('\'')).unwrap_or(text).trim().to_owned()
}

/// The names that `written` is, exactly or else apart from letter case, spaces and punctuation.
pub fn matching<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Vec<(usize, &'a str)> {
    let names: Vec<(usize, &str)> = names.enumerate().collect();
    if let Some(exact) = names.iter().find(|(_, name)| *name == written) {
        return vec![*exact];
    }
    let fold = |name: &str| {
        name.chars()
            .filter(|c| !c.is_whitespace() && !"_-'’".contains(*c))
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let target = fold(written);
    names.into_iter().filter(|(_, name)| fold(name) == target).collect()
}

fn flag(text: &str, delimiter: u8) -> Option<bool> {
    let word =
        number(text, delimiter).map_or_else(|_| text.to_lowercase(), |number| number.to_string());
    if YES.contains(&word.as_str()) {
        Some(true)
    } else if NO.contains(&word.as_str()) {
        Some(false)
    } else {
        None
    }
}

fn number(text: &str, delimiter: u8) -> Result<Scalar, Complaint> {
    let complaint = |message: String, help: &str| Complaint { message, help: help.to_owned() };
    let may_group = |mark: char| {
        text.trim_start_matches(['+', '-']).split_once(mark).is_some_and(|(before, after)| {
            let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
            (1..=3).contains(&before.len())
                && !before.starts_with('0')
                && after.len() == 3
                && is_digits(before)
                && is_digits(after)
        })
    };
    if may_group(',') || (may_group('.') && delimiter == b';') {
        return Err(complaint(
            format!("`{text}` could have a decimal mark or a thousands mark"),
            "write it without a thousands mark, or as a fraction",
        ));
    }
    let mut digits = text.replace(',', ".");
    // A spreadsheet's scientific format, as in `1.40E+01`.
    if digits.contains(['e', 'E'])
        && let Ok(number) = digits.parse::<f64>()
    {
        digits = number.to_string();
    }
    match Scalar::parse(&digits) {
        Some(number) if !text.ends_with('%') => Ok(number),
        _ => Err(complaint(
            format!("`{text}` is not a number"),
            "write digits, as in `14`, `1.5` or `1/3`",
        )),
    }
}

fn member(program: &Program, kind: KindId, text: &str, owner: &str) -> Result<u32, Complaint> {
    let names = || program[kind].member_names();
    match &matching(text, names())[..] {
        [(member, _)] => Ok(*member as u32),
        [] => {
            let all =
                || format!("choose from {}", quoted_list(&names().collect::<Vec<_>>(), "and"));
            Err(Complaint {
                message: format!("`{owner}` has no value `{text}`"),
                help: closest(text, names())
                    .map_or_else(all, |name| format!("did you mean `{name}`?")),
            })
        }
        several => {
            let names: Vec<&str> = several.iter().map(|(_, name)| *name).collect();
            Err(Complaint {
                message: format!("`{text}` could be more than one value of `{owner}`"),
                help: format!("write {}", quoted_list(&names, "or")),
            })
        }
    }
}

/// A value of a type. For a member, `no` and the like mean `none`.
pub fn value(
    program: &Program,
    ty: Type,
    text: &str,
    owner: &str,
    delimiter: u8,
) -> Result<Scalar, Complaint> {
    match ty {
        Type::Flag => flag(text, delimiter).map(Scalar::flag).ok_or_else(|| Complaint {
            message: format!("`{owner}` can't be `{text}`"),
            help: "write `yes` or `no`".to_owned(),
        }),
        Type::Member { kind, optional } => {
            let is_none = (optional || program[kind].lists_none())
                && (text.eq_ignore_ascii_case("none") || flag(text, delimiter) == Some(false));
            let found = member(program, kind, text, owner)
                .or_else(|complaint| if is_none { Ok(program[kind].none) } else { Err(complaint) });
            found.map(|member| Scalar::whole(member.into()))
        }
        _ => number(text, delimiter),
    }
}

pub fn input_value(
    program: &Program,
    input: InputId,
    cell: &[u8],
    delimiter: u8,
) -> Result<InputValue, Complaint> {
    let (text, name, ty) = (text(cell), &program[input].name.text, program[input].ty);
    let refusal = |message: String| Complaint {
        message,
        help: format!("it takes {}", program.choices_phrase(input)),
    };
    if text.is_empty() {
        // An empty cell could mean nothing there, or the default. It is read only where those agree.
        let default = program.defaults().get(program, input);
        let is_nothing = ["no", "none"].contains(&program.show_input(input, &default).as_str())
            && program[input].has_default;
        return if is_nothing {
            Ok(default)
        } else {
            Err(refusal(format!("the cell for `{name}` is empty")))
        };
    }
    if let InputType::Set(kind) = ty {
        let is_none = text.eq_ignore_ascii_case("none") || flag(&text, delimiter) == Some(false);
        let members = text
            .split(['+', ','])
            .map(|one| member(program, kind, one.trim(), name))
            .collect::<Result<_, _>>();
        return members
            .or_else(|complaint| if is_none { Ok(Vec::new()) } else { Err(complaint) })
            .map(InputValue::Members);
    }
    let slot = &program[program[input].slot()];
    let whole = value(program, ty.value_type(), &text, name, delimiter)?
        .as_whole()
        .and_then(|whole| i32::try_from(whole).ok());
    whole
        .filter(|whole| (slot.low..=slot.high).contains(whole))
        .map(InputValue::One)
        .ok_or_else(|| refusal(format!("`{name}` can't be {text}")))
}

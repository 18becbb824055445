//! `--weights`.

use super::output::Failure;
use super::subject::Question;
use crate::analysis::best::Weights;
use crate::diagnostic::{Code, Finding};
use crate::model::{DefId, Scalar};
use crate::source::Name;

/// `None` if the flag is not given.
pub fn weights(
    question: &Question,
    rule: DefId,
    words: &[String],
) -> Result<Option<Weights>, Failure> {
    if words.is_empty() {
        return Ok(None);
    }
    let (program, words) = (&question.loaded.program, question.flag_words("--weights", words));
    let kind = program.layout_input(rule).and_then(|per| program[per].ty.kind());
    let Some((equal, kind)) = Weights::equal(&question.loaded, rule).zip(kind) else {
        return Err(Failure::usage(format!(
            "`{}` is not laid out by goods, so there is nothing to weigh",
            program[rule].name
        )));
    };
    let mut goods: Vec<(i32, Scalar)> = Vec::new();
    for Name { text, span } in &words.words {
        let mistake = |code, message: String| Finding::new(code, *span, message);
        let (name, weight) = text.split_once('=').unwrap_or((text, "1"));
        let finding = match (program.member_named(kind, name), Scalar::parse(weight)) {
            (None, _) => mistake(Code::UnknownName, format!("no good is called `{name}`"))
                .suggest_or_list(name, "choose from", program[kind].member_names())
                .without_fix(),
            (_, None) => mistake(Code::BadSetting, format!("`{weight}` is not a number"))
                .help(format!("write `{name}=2` or `{name}=0.5`")),
            (Some(good), _) if goods.iter().any(|(other, _)| *other == good as i32) => {
                mistake(Code::BadSetting, format!("`{name}` has a weight already"))
                    .help("remove one of the two")
            }
            (Some(good), Some(weight)) => {
                goods.push((good as i32, weight));
                continue;
            }
        };
        return Err(words.error([&finding]).into());
    }
    Ok(Some(Weights { goods, ..equal }))
}

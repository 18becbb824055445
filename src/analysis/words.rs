//! Settings that come as plain words: from a command line, a manifest or a program.

use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::error::Error;
use crate::interpreter::Machine;
use crate::model::{DefId, InputId, Program, Settings, Situation, parse_word};
use crate::source::{File, Name, Sources, Span};
use crate::syntax;

/// Words with a source of their own, so that a mistake among them can be underlined.
pub struct Words {
    pub sources: Sources,
    pub words: Vec<Name>,
    pub whole: Span,
}

impl Words {
    /// `title` stands where a file's name would.
    pub fn new(sources: &Sources, title: &str, words: &[impl AsRef<str>]) -> Self {
        let mut sources = sources.clone();
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        let text = words.join(" ");
        let length = text.len();
        let file = sources.add(File::new(title, None, text));
        let mut next = 0;
        let name = |word: &&str| {
            let start = std::mem::replace(&mut next, 0);
            next = start + word.len() + 1;
            Name { text: (*word).to_owned(), span: Span::new(file, start..start + word.len()) }
        };
        Words {
            words: words.iter().map(name).collect(),
            sources,
            whole: Span::new(file, 0..length),
        }
    }

    pub fn error<'a>(&self, findings: impl IntoIterator<Item = &'a Finding>) -> Error {
        Error::Settings(Diagnostic::all(findings, &self.sources))
    }

    /// All the words as settings, or every mistake among them.
    pub fn settings(&self, program: &Program) -> Result<Settings, Error> {
        let mut settings = Settings::new(program);
        let mistakes: Vec<Finding> = self
            .words
            .iter()
            .filter_map(|word| add_word(&mut settings, program, word).err())
            .collect();
        if mistakes.is_empty() { Ok(settings) } else { Err(self.error(&mistakes)) }
    }
}

pub fn add_word(settings: &mut Settings, program: &Program, word: &Name) -> Result<(), Finding> {
    let added = parse_word(&word.text, word.span)
        .iter()
        .try_for_each(|setting| settings.add(program, setting));
    let is_exact = word.span.range().len() == word.text.len();
    added.map_err(|finding| {
        syntax::stray_character(word.span.file, word.span.range().start, &word.text)
            .filter(|_| is_exact)
            .unwrap_or(finding)
    })
}

/// Adds the settings of a manifest's text, which are separated by spaces.
pub fn add_phrase(
    settings: &mut Settings,
    program: &Program,
    phrase: &Name,
) -> Result<(), Finding> {
    let word = |text: &str| Name { text: text.to_owned(), span: phrase.span };
    phrase.text.split_whitespace().try_for_each(|text| add_word(settings, program, &word(text)))
}

pub fn find_definition(program: &Program, name: &Name) -> Result<DefId, Finding> {
    program.definition_named(&name.text).ok_or_else(|| {
        let rules = program.results().into_iter().filter(|id| program[*id].rule().is_some());
        Finding::new(Code::UnknownName, name.span, format!("no rule or let is called `{name}`"))
            .suggest(&name.text, program.askable_names())
            .or_help(format!(
                "choose one with `--rule`; the rules are {}",
                crate::diagnostic::quoted_list(
                    &rules.map(|id| &program[id].name).collect::<Vec<_>>(),
                    "and"
                )
            ))
    })
}

/// Gives the inputs that have no default, and that the question does not read, values which no
/// `never` objects to. Nobody chose those values, so they must not cause a refusal.
pub fn settle_unread(
    program: &Program,
    situation: &mut Situation,
    is_chosen: impl Fn(InputId) -> bool,
) {
    let read_by_nevers = program.inputs_read(&program.global_never_conditions());
    for input in read_by_nevers
        .into_iter()
        .filter(|input| !program[*input].has_default && !is_chosen(*input))
    {
        let mut machine = Machine::plain(program);
        let mut candidates =
            program.choices(input).map(|value| situation.with(program, input, &value));
        if let Some(legal) =
            candidates.find(|candidate| !machine.at(candidate).legality().is_fault())
        {
            *situation = legal;
        }
    }
}

//! Situations, and the settings that describe them in files, manifests and on the command line.

use super::{DefId, InputId, InputType, Program, Scalar, SlotId};
use crate::diagnostic::{Advice, Code, Finding, quoted_list};
use crate::source::Span;
use crate::syntax::ast::{Cell, CellKind, Name, Setting};

/// A number for every slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Situation(pub Vec<i32>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputValue {
    One(i32),
    Members(Vec<u32>),
}

impl Situation {
    pub fn set(&mut self, program: &Program, input: InputId, value: &InputValue) {
        let slots = &program[input].slots;
        let slots = &mut self.0[slots.start as usize..slots.end as usize];
        match value {
            InputValue::One(value) => slots[0] = *value,
            InputValue::Members(members) => {
                slots.fill(0);
                members.iter().for_each(|member| slots[*member as usize] = 1);
            }
        }
    }

    pub fn with(&self, program: &Program, input: InputId, value: &InputValue) -> Situation {
        let mut changed = self.clone();
        changed.set(program, input, value);
        changed
    }

    pub fn get(&self, program: &Program, input: InputId) -> InputValue {
        let input = &program[input];
        match input.ty {
            InputType::Set(_) => {
                let on = input.slot_ids().filter(|slot| self.0[slot.index()] != 0);
                InputValue::Members(on.map(|slot| slot.0 - input.slots.start).collect())
            }
            _ => InputValue::One(self.0[input.slot().index()]),
        }
    }
}

fn split_outside_quotes(text: &str, separator: char) -> Vec<&str> {
    let mut in_quotes = false;
    let is_separator = |c: char| {
        in_quotes ^= c == '"';
        c == separator && !in_quotes
    };
    text.split(is_separator).collect()
}

/// Splits a word such as `river=minor` or `road+river` that is not in a `.yield` file.
pub fn parse_word(text: &str, span: Span) -> Vec<Setting> {
    let part = |piece: &str| {
        let start = span.range().start + (piece.as_ptr() as usize - text.as_ptr() as usize);
        let exact = span.range().len() == text.len();
        if exact { Span::new(span.file, start..start + piece.len()) } else { span }
    };
    let name = |piece: &str| Name { text: piece.trim_matches('"').to_owned(), span: part(piece) };
    match split_outside_quotes(text, '=')[..] {
        [] | [_] => split_outside_quotes(text, '+')
            .into_iter()
            .map(|piece| Setting { name: name(piece), value: None })
            .collect(),
        [input, ..] => {
            let value = &text[input.len() + 1..];
            let kind = Scalar::parse(value).map_or_else(
                || {
                    CellKind::Names(
                        split_outside_quotes(value, '+').into_iter().map(name).collect(),
                    )
                },
                CellKind::Number,
            );
            vec![Setting { name: name(input), value: Some(Cell { kind, span: part(value) }) }]
        }
    }
}

/// A situation, and which of its inputs were given.
#[derive(Clone, Debug)]
pub struct Settings {
    pub situation: Situation,
    /// By input.
    given: Vec<Option<Given>>,
}

#[derive(Clone, Copy, Debug)]
struct Given {
    span: Span,
    /// Whether it is a set given by bare names, which more may join.
    joins: bool,
}

impl Settings {
    pub fn new(program: &Program) -> Self {
        Settings { situation: program.defaults(), given: vec![None; program.inputs.len()] }
    }

    pub fn is_given(&self, input: InputId) -> bool {
        self.given[input.index()].is_some()
    }

    pub fn add(&mut self, program: &Program, setting: &Setting) -> Result<(), Finding> {
        let (input, mut value) = program.resolve(setting)?;
        let span = setting
            .value
            .as_ref()
            .map_or(setting.name.span, |cell| setting.name.span.to(cell.span));
        let joins = setting.value.is_none() && matches!(value, InputValue::Members(_));
        if let Some(earlier) = self.given[input.index()] {
            let name = &program[input].name;
            match (&mut value, self.situation.get(program, input)) {
                (InputValue::Members(new), InputValue::Members(old)) if joins && earlier.joins => {
                    new.extend(old)
                }
                (value, _) => {
                    let help = match value {
                        InputValue::Members(_) => {
                            format!("join the members in one setting: `{name}=a+b`")
                        }
                        InputValue::One(_) => "keep one of them".to_owned(),
                    };
                    let finding =
                        Finding::new(Code::BadSetting, span, format!("`{name}` is set twice"));
                    return Err(finding
                        .label("and again here")
                        .also(earlier.span, "first here")
                        .help(help));
                }
            }
        }
        self.situation.set(program, input, &value);
        self.given[input.index()] = Some(Given { span, joins });
        Ok(())
    }

    /// Lays these settings over a situation. A set gains members, and loses none.
    pub fn lay_over(&self, program: &Program, situation: &mut Situation) {
        for input in program.input_ids().filter(|input| self.is_given(*input)) {
            let is_set = matches!(program[input].ty, InputType::Set(_));
            for slot in program[input].slot_ids().map(SlotId::index) {
                situation.0[slot] = if is_set {
                    situation.0[slot] | self.situation.0[slot]
                } else {
                    self.situation.0[slot]
                };
            }
        }
    }

    /// Those of `reads` that have no default and were not given.
    pub fn missing(&self, program: &Program, reads: &[InputId]) -> Vec<InputId> {
        reads
            .iter()
            .copied()
            .filter(|input| !program[*input].has_default && !self.is_given(*input))
            .collect()
    }
}

impl Program {
    pub fn defaults(&self) -> Situation {
        Situation(self.slots.iter().map(|slot| slot.default).collect())
    }

    /// The input that a definition's results are laid out by.
    pub fn layout_input(&self, definition: DefId) -> Option<InputId> {
        let definition = &self[definition];
        definition
            .per()
            .or_else(|| definition.reads.iter().copied().find(|input| !self[*input].has_default))
    }

    pub fn missing_setting(&self, input: InputId, span: Span) -> Finding {
        let name = &self[input].name;
        let example = self.show_input(input, &InputValue::One(self[self[input].slot()].low));
        Finding::new(
            Code::BadSetting,
            span,
            format!("`{name}` has no default, and is not set here"),
        )
        .help(format!("add a setting such as `{name}={example}`"))
    }

    pub fn resolve(&self, setting: &Setting) -> Result<(InputId, InputValue), Finding> {
        let name = &setting.name;
        match (&setting.value, self.input_named(&name.text)) {
            (Some(cell), Some(input)) => Ok((input, self.input_value(input, cell)?)),
            (Some(_), None) => Err(self.unknown_input(name)),
            (None, input) => self.resolve_bare(name, input),
        }
    }

    pub fn unknown_input(&self, name: &Name) -> Finding {
        let finding =
            Finding::new(Code::UnknownName, name.span, format!("no input is called `{name}`"));
        match self.inputs_with_member(&name.text).first() {
            Some((input, _)) => {
                finding.help(format!("`{name}` is a value of the input `{}`", self[*input].name))
            }
            None => finding.suggest_or_list(
                &name.text,
                "the inputs are",
                self.inputs.iter().map(|i| i.name.text.as_str()),
            ),
        }
    }

    fn resolve_bare(
        &self,
        name: &Name,
        input: Option<InputId>,
    ) -> Result<(InputId, InputValue), Finding> {
        let mut meanings: Vec<(InputId, InputValue)> = self
            .inputs_with_member(&name.text)
            .into_iter()
            .map(|(input, member)| (input, self.member_value(input, member)))
            .collect();
        meanings.extend(
            input
                .filter(|input| self[*input].ty == InputType::Flag)
                .map(|flag| (flag, InputValue::One(1))),
        );
        if meanings.is_empty() && input.is_none() {
            let inputs = self.inputs_with_any(&self.members_called(&name.text), |_| true);
            meanings.extend(inputs.into_iter().map(|(it, one)| (it, self.member_value(it, one))));
        }
        if meanings.len() > 1 {
            let spellings: Vec<String> =
                meanings.iter().map(|(input, value)| self.spell_out(*input, value)).collect();
            let finding = Finding::new(
                Code::AmbiguousName,
                name.span,
                format!("`{name}` could set more than one input"),
            );
            return Err(finding.help(format!("write {}", quoted_list(&spellings, "or"))));
        }
        meanings.pop().ok_or_else(|| match input {
            Some(input) => {
                Finding::new(Code::BadSetting, name.span, format!("`{name}` needs a value"))
                    .help(format!("write `{name}=VALUE`; it takes {}", self.choices_phrase(input)))
            }
            None => Finding::new(
                Code::UnknownName,
                name.span,
                format!("no flag or member is called `{name}`"),
            )
            .suggest(&name.text, self.setting_words())
            .or_help(Advice {
                command_line: "`yieldc show RULESET` lists what can be set",
                playground: "Ctrl+Space lists what can be set",
            }),
        })
    }

    /// The members that the game's own files call this.
    fn members_called(&self, name: &str) -> Vec<(super::KindId, u32)> {
        let found = self.bindings.members_called(name).filter_map(|(table, member)| {
            let kind = self.kind_named(table)?;
            Some((kind, self.member_named(kind, member)?))
        });
        found.collect()
    }

    /// Every input's name, and every member that may stand alone.
    pub fn setting_words(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().flat_map(|input| {
            let members = input.ty.kind().into_iter().flat_map(|kind| self[kind].member_names());
            std::iter::once(input.name.text.as_str()).chain(members)
        })
    }

    pub fn member_value(&self, input: InputId, member: u32) -> InputValue {
        match self[input].ty {
            InputType::Set(_) => InputValue::Members(vec![member]),
            _ => InputValue::One(member as i32),
        }
    }

    /// The values to lay an input out by. For a set: none, then each member alone.
    pub fn choices(&self, input: InputId) -> Box<dyn Iterator<Item = InputValue>> {
        let Some(slot) = self.slots.get(self[input].slot().index()) else {
            return Box::new(std::iter::empty());
        };
        match self[input].ty {
            InputType::Set(_) => {
                let singles = (0..self[input].slots.len() as u32).map(|member| vec![member]);
                Box::new(std::iter::once(Vec::new()).chain(singles).map(InputValue::Members))
            }
            _ => Box::new((slot.low..=slot.high).map(InputValue::One)),
        }
    }

    pub fn choices_phrase(&self, input: InputId) -> String {
        let members = |kind| quoted_list(&self[kind as super::KindId].members, "or");
        match self[input].ty {
            InputType::Flag => "`yes` or `no`".to_owned(),
            InputType::Range(low, high) => format!("a whole number from {low} to {high}"),
            InputType::Member { kind, .. } => members(kind),
            InputType::Set(kind) => format!("`none`, or members joined by `+`: {}", members(kind)),
        }
    }

    pub fn input_value(&self, input: InputId, cell: &Cell) -> Result<InputValue, Finding> {
        let name = &self[input].name;
        let wrong = |code: Code, span: Span, message: String| {
            Finding::new(code, span, message)
                .help(format!("`{name}` takes {}", self.choices_phrase(input)))
        };
        let member = |kind, written: &Name| {
            let present = self.shadows.resolve(&super::Namespace::Member(kind), written);
            let by_games_name = || {
                let called = self.members_called(&written.text);
                called.into_iter().find(|(own, _)| *own == kind).map(|(_, member)| member)
            };
            self.member_named(kind, present).or_else(by_games_name).ok_or_else(|| {
                let owners = self.inputs_with_member(&written.text);
                let elsewhere = if written.text == "none" { None } else { owners.first().copied() };
                let code = if elsewhere.is_some() { Code::WrongMember } else { Code::UnknownName };
                let finding =
                    wrong(code, written.span, format!("`{name}` has no value `{written}`"));
                match elsewhere {
                    Some((other, _)) => {
                        finding.note(format!("`{written}` is a value of `{}`", self[other].name))
                    }
                    None => finding.suggest(&written.text, self[kind].member_names()),
                }
            })
        };
        let names = if let CellKind::Names(names) = &cell.kind { names.as_slice() } else { &[] };
        match (self[input].ty, &cell.kind, names) {
            (InputType::Flag, _, [word]) if word.text == "yes" || word.text == "no" => {
                Ok(InputValue::One((word.text == "yes").into()))
            }
            (InputType::Range(low, high), CellKind::Number(number), _) => number
                .as_whole()
                .and_then(|number| i32::try_from(number).ok())
                .filter(|number| (low..=high).contains(number))
                .map(InputValue::One)
                .ok_or_else(|| {
                    wrong(Code::BadSetting, cell.span, format!("`{name}` can't be {number}"))
                }),
            (InputType::Member { kind, optional: true }, _, [word]) if word.text == "none" => {
                Ok(InputValue::One(self[kind].none as i32))
            }
            (InputType::Member { kind, .. }, _, [word]) => {
                Ok(InputValue::One(member(kind, word)? as i32))
            }
            (InputType::Member { kind, .. }, CellKind::Number(number), _) => Ok(InputValue::One(
                member(kind, &Name { text: number.to_string(), span: cell.span })? as i32,
            )),
            (InputType::Set(_), _, [word]) if word.text == "none" => {
                Ok(InputValue::Members(Vec::new()))
            }
            (InputType::Set(kind), _, [_, ..]) => names
                .iter()
                .map(|word| member(kind, word))
                .collect::<Result<_, _>>()
                .map(InputValue::Members),
            _ => {
                Err(wrong(Code::BadSetting, cell.span, format!("this is not a value for `{name}`")))
            }
        }
    }
}

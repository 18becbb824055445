//! A ruleset's names, figures and stages as a player would say them. Nothing here is markup.

mod amounts;
mod clauses;
mod conditions;
pub mod numbers;
mod phrase;
mod stages;
mod written;

use rustc_hash::FxHashMap;

pub use phrase::{Phrase, Term};
pub use stages::Line;

use self::numbers::Notation;
use crate::analysis::chart::{Column, Outline, Setting, Subject, TileJob};
use crate::analysis::ordinary::is_set_by_work;
pub use crate::diagnostic::capitalised;
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputType, KindId, Program, Scalar, Symbol, Type};
use crate::source::{Name, Span};

pub struct Wording<'a> {
    loaded: &'a Loaded,
    program: &'a Program,
    /// The input whose members one is "on".
    pub tile: Option<InputId>,
    /// The inputs that say who may do some work, such as a nation.
    owners: Vec<InputId>,
    goods: Option<KindId>,
    /// What each name in the source stands for.
    symbols: FxHashMap<Span, Vec<Symbol>>,
    written: written::Written<'a>,
}

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if noun.ends_with('s') || !noun.ends_with(|last: char| last.is_ascii_lowercase()) => {
            noun.to_owned()
        }
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ => format!("{noun}s"),
    }
}

/// A description or a reason, with the names that it quotes as plain words.
pub fn prose(text: &str) -> String {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { part.replace('_', " ") } else { part.to_owned() }
    };
    text.split('`').enumerate().map(part).collect()
}

impl<'a> Wording<'a> {
    pub fn new(loaded: &'a Loaded, outline: &Outline) -> Self {
        let mut symbols: FxHashMap<Span, Vec<Symbol>> = FxHashMap::default();
        for (span, symbol) in &loaded.program.references {
            symbols.entry(*span).or_default().push(*symbol);
        }
        let written = written::Written::of(loaded);
        let program = &loaded.program;
        let lines: Vec<_> = program.unusual.iter().map(|line| line.condition).collect();
        let mut owners = program.inputs_read(&lines);
        owners.retain(|input| !outline.is_of_tile(*input) && !is_set_by_work(program, *input));
        let goods = outline.per().and_then(|per| program[per].ty.kind());
        Wording { loaded, program, tile: outline.tile, owners, goods, symbols, written }
    }

    /// A name's label in the manifest, the game's own name for it, or else the name with spaces.
    pub fn name(&self, name: &str) -> String {
        if let Some(label) = self.loaded.manifest.page.labels.get(name) {
            return label.text.clone();
        }
        let program = self.program;
        let is_good = self.goods.is_some_and(|kind| program.member_named(kind, name).is_some());
        let is_only_a_member = || {
            !is_good
                && program.input_named(name).is_none()
                && program.definition_named(name).is_none()
        };
        match program.bindings.title(name) {
            Some(title) if is_only_a_member() => title.to_owned(),
            _ => name.replace(['_', '.'], " "),
        }
    }

    /// The same for a member whose type is known, and which may share its name with a good or an input.
    pub fn member(&self, input: InputId, name: &str) -> String {
        let kind = self.program[input]
            .ty
            .kind()
            .filter(|_| !self.loaded.manifest.page.labels.contains_key(name));
        let title = kind
            .and_then(|kind| self.program.bindings.title_in(&self.program[kind].name.text, name));
        title.map_or_else(|| self.name(name), str::to_owned)
    }

    /// The comment that belongs to a declaration or a stage.
    pub fn about(&self, span: Span) -> String {
        prose(&self.loaded.sources().description(span))
    }

    pub fn input(&self, input: InputId) -> String {
        self.name(&self.program[input].name.text)
    }

    pub fn rule(&self, rule: DefId) -> String {
        self.name(&self.program[rule].name.text)
    }

    pub fn job(&self, job: TileJob) -> String {
        self.name(&job.name(self.program))
    }

    pub fn about_job(&self, job: TileJob) -> String {
        match job {
            TileJob::Action(action) => self.about(self.program.actions[action].name.span),
            TileJob::Set(_) => String::new(),
        }
    }

    /// The member or the number that a setting picks.
    pub fn option(&self, setting: Setting) -> String {
        let name = setting.name(self.program);
        match self.program[self.program[setting.slot].input].ty {
            InputType::Member { .. } | InputType::Set(_) => {
                self.member(self.program[setting.slot].input, &name)
            }
            InputType::Flag | InputType::Range(..) => name,
        }
    }

    /// Its good, or else its rule.
    pub fn column(&self, column: &Column) -> String {
        match &column.good {
            Some((per, good)) => self.name(&self.program.show_input(*per, good)),
            None => self.rule(column.rule),
        }
    }

    pub fn control(&self, subject: &Subject) -> String {
        self.name(&subject.name(self.program))
    }

    pub fn about_control(&self, subject: &Subject) -> String {
        match subject {
            Subject::Input(input) => self.about(self.program[*input].name.span),
            Subject::Member(_) | Subject::Settings(..) => String::new(),
        }
    }

    pub fn notation(&self, rule: DefId) -> Notation {
        let page = &self.loaded.manifest.page;
        let is_in =
            |names: &[Name]| names.iter().any(|one| one.text == self.program[rule].name.text);
        if is_in(&page.bonuses) {
            Notation::Bonus
        } else if is_in(&page.percentages) {
            Notation::Percentage
        } else {
            Notation::Plain
        }
    }

    /// A value of a rule or a let: `⅓`, `+50%`, `yes` or `mixed forest`.
    pub fn figure(&self, rule: DefId, value: Scalar) -> String {
        match self.program[rule].ty {
            _ if value.is_fault() => "n/a".to_owned(),
            Type::Number => self.notation(rule).figure(value),
            ty => self.name(&self.program.show(ty, value)),
        }
    }

    fn has_label(&self, name: &Name) -> bool {
        self.loaded.manifest.page.labels.contains_key(&name.text)
    }

    fn symbols_of(&self, name: &Name) -> impl Iterator<Item = Symbol> {
        self.symbols.get(&name.span).into_iter().flatten().copied()
    }

    fn input_at(&self, name: &Name) -> Option<InputId> {
        self.symbols_of(name)
            .find_map(|symbol| if let Symbol::Input(input) = symbol { Some(input) } else { None })
    }

    fn definition_at(&self, name: &Name) -> Option<DefId> {
        self.symbols_of(name)
            .find_map(|symbol| if let Symbol::Definition(id) = symbol { Some(id) } else { None })
    }

    fn is_member(&self, name: &Name) -> bool {
        self.symbols_of(name).any(|symbol| matches!(symbol, Symbol::Member(..)))
    }
}

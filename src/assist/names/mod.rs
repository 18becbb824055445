//! Every name that is written in a ruleset, and what it stands for.
//!
//! A thing is known by its scope and name, which stay the same whichever layers are compiled.

mod declarations;
mod expressions;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::layering::value_name;
use crate::load::Loaded;
use crate::model::{KindId, Program, Symbol};
use crate::source::{FileId, Name, Span};
use crate::syntax::ast::{Declaration, Definition};

/// A set of names that must all differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Types,
    /// Inputs, lets and rules.
    Values,
    Actions,
    Nevers,
    Members {
        kind: String,
    },
    Grids {
        table: String,
    },
    Columns {
        table: String,
        grid: Option<String>,
    },
    Stages {
        rule: String,
    },
    Needs {
        action: String,
    },
    /// The name that a `sum`, a `best` or a `per` gives at this place.
    Binder(Span),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thing {
    pub scope: Scope,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Declares,
    Refers,
    /// A word of the language that also names its stage, such as `base`.
    Keyword,
}

#[derive(Debug)]
pub struct Mention {
    pub word: Name,
    /// The thing's name within the word's text. In `sow_wheat`, an action and a member share a word.
    pub part: Range<usize>,
    pub thing: Thing,
    pub usage: Usage,
}

#[derive(Default)]
pub struct Names {
    /// Where a word stands for two things, as a stage's subject does, the stage comes second.
    pub mentions: Vec<Mention>,
    /// Words that could stand for several things, in text that the checker did not reach.
    pub unclear: Vec<Name>,
    /// Columns that are found by a member's name, each with that member.
    namesakes: Vec<(Thing, Thing)>,
}

impl Names {
    /// Goes by the whole stack's program, and so guesses at the text that mods have replaced.
    pub fn quick(loaded: &Loaded) -> Self {
        let mut reader = Reader::new(loaded, &loaded.program);
        (0..loaded.stack.layers.len()).for_each(|layer| reader.layer(layer));
        reader.names
    }

    /// Reads each layer as it stands before later ones change it.
    pub fn exact(loaded: &Loaded) -> Self {
        let (stack, mut names) = (&loaded.stack, Names::default());
        for layer in 0..stack.layers.len() {
            let is_below = layer + 1 < stack.layers.len() && !stack.is_broken;
            let lower = is_below.then(|| stack.compile(layer + 1).program);
            let mut reader = Reader::new(loaded, lower.as_ref().unwrap_or(&loaded.program));
            reader.names = names;
            reader.layer(layer);
            reader.find_namesakes();
            names = reader.names;
        }
        names
    }

    /// The mention that the cursor is in, or else just after.
    pub fn at(&self, file: FileId, offset: usize) -> Option<&Mention> {
        let cursor = Span::new(file, offset..offset);
        let here = self.mentions.iter().filter(|mention| mention.word.span.contains(cursor));
        here.min_by_key(|mention| {
            let (word, part) = (mention.word.span.range(), mention.part_span().range());
            (offset == word.end, !(part.start..=part.end).contains(&offset))
        })
    }

    /// The mentions of some things, and of all others that must keep the same name as they do.
    pub fn bound_to<'a>(&'a self, things: impl Iterator<Item = &'a Thing>) -> Vec<&'a Mention> {
        let mut things: FxHashSet<&Thing> = things.collect();
        loop {
            let count = things.len();
            let found: Vec<&Mention> =
                self.mentions.iter().filter(|mention| things.contains(&mention.thing)).collect();
            let places: FxHashSet<Span> = found.iter().map(|mention| mention.part_span()).collect();
            let sharing = self.mentions.iter().filter(|other| places.contains(&other.part_span()));
            things.extend(sharing.map(|other| &other.thing));
            for (column, member) in &self.namesakes {
                if things.contains(column) || things.contains(member) {
                    things.extend([column, member]);
                }
            }
            if things.len() == count {
                return found;
            }
        }
    }

    pub fn declarations<'a>(&'a self, thing: &'a Thing) -> impl Iterator<Item = &'a Mention> {
        self.mentions.iter().filter(move |one| one.thing == *thing && one.usage != Usage::Refers)
    }

    /// For each mention, the first mention of the same thing. A sound renaming leaves it as it was.
    pub fn pattern(&self) -> Vec<usize> {
        let mut firsts: FxHashMap<&Thing, usize> = FxHashMap::default();
        let mentions = self.mentions.iter().enumerate();
        mentions.map(|(index, mention)| *firsts.entry(&mention.thing).or_insert(index)).collect()
    }
}

impl Mention {
    /// Where the thing's name is written, without any quotes.
    pub fn part_span(&self) -> Span {
        let word = self.word.span.range();
        let start = word.start + usize::from(word.len() == self.word.text.len() + 2);
        Span::new(self.word.span.file, start + self.part.start..start + self.part.end)
    }
}

impl Thing {
    pub fn of(program: &Program, symbol: Symbol) -> Self {
        let scope = match symbol {
            Symbol::Kind(_) => Scope::Types,
            Symbol::Member(kind, _) => Scope::Members { kind: program[kind].name.text.clone() },
            Symbol::Column(kind, column) => Scope::Columns {
                table: program[kind].name.text.clone(),
                grid: program[kind].columns[column].grid.clone(),
            },
            Symbol::Input(_) | Symbol::Definition(_) => Scope::Values,
        };
        Thing { scope, name: program.declaration_of(symbol).text.clone() }
    }
}

/// Everything of this name that the program holds.
pub fn symbols_named(program: &Program, name: &str) -> Vec<Symbol> {
    let mut symbols = Vec::from_iter(program.input_named(name).map(Symbol::Input));
    let definition = program.definition_ids().find(|id| program[*id].name.text == name);
    symbols.extend(definition.map(Symbol::Definition));
    symbols.extend(program.kind_named(name).map(Symbol::Kind));
    let members = program.members.get(name).into_iter().flatten();
    symbols.extend(members.map(|(kind, member)| Symbol::Member(*kind, *member)));
    for (id, kind) in (0..).map(KindId).zip(&program.kinds) {
        let columns = (0..kind.columns.len()).filter(|at| kind.columns[*at].name.text == name);
        symbols.extend(columns.map(|column| Symbol::Column(id, column)));
    }
    symbols
}

/// Walks the layers' trees.
struct Reader<'a> {
    loaded: &'a Loaded,
    program: &'a Program,
    /// What the checker resolved at each place.
    resolved: FxHashMap<Span, Vec<Symbol>>,
    /// What the layer in hand can see, even if it has mistakes and so is not in the program.
    values: FxHashSet<&'a str>,
    actions: FxHashSet<&'a str>,
    /// Each action that has `per`, and its type.
    families: Vec<(&'a str, &'a str)>,
    binders: Vec<&'a Name>,
    names: Names,
}

impl<'a> Reader<'a> {
    fn new(loaded: &'a Loaded, program: &'a Program) -> Self {
        let mut resolved: FxHashMap<Span, Vec<Symbol>> = FxHashMap::default();
        for (span, symbol) in &program.references {
            let symbols = resolved.entry(*span).or_default();
            if !symbols.contains(symbol) {
                symbols.push(*symbol);
            }
        }
        Reader {
            loaded,
            program,
            resolved,
            values: FxHashSet::default(),
            actions: FxHashSet::default(),
            families: Vec::new(),
            binders: Vec::new(),
            names: Names::default(),
        }
    }

    fn layer(&mut self, layer: usize) {
        let stack = &self.loaded.stack;
        self.families.clear();
        for declaration in stack.layers[..=layer].iter().flat_map(|layer| &layer.declarations) {
            match declaration {
                Declaration::Define(Definition::Action(action))
                | Declaration::Replace(Definition::Action(action)) => {
                    self.actions.insert(&action.name.text);
                    if let Some(per) = &action.per {
                        self.families.push((&action.name.text, &per.table.text));
                    }
                }
                Declaration::Define(definition) => {
                    self.values.extend(value_name(definition).map(|(name, _)| name.text.as_str()))
                }
                _ => {}
            }
        }
        stack.layers[layer].declarations.iter().for_each(|one| self.declaration(one));
        self.manifest(&stack.details[layer].manifest);
    }

    fn note(&mut self, word: &Name, scope: Scope, usage: Usage) {
        self.note_part(word, 0..word.text.len(), scope, usage);
    }

    fn note_part(&mut self, word: &Name, part: Range<usize>, scope: Scope, usage: Usage) {
        let thing = Thing { scope, name: word.text[part.clone()].to_owned() };
        self.names.mentions.push(Mention { word: word.clone(), part, thing, usage });
    }

    /// `t[good]` finds its columns by the members' names, and a member that a mod adds may bring one.
    fn find_namesakes(&mut self) {
        let program = self.program;
        let picked = self.resolved.iter().filter(|(span, _)| span.range().is_empty());
        for (_, columns) in picked {
            let name = |column: &Symbol| program.declaration_of(*column).text.as_str();
            let names: FxHashSet<&str> = columns.iter().map(name).collect();
            for kind in &program.kinds {
                if kind.member_names().filter(|name| *name != "none").collect::<FxHashSet<_>>()
                    == names
                {
                    self.names.namesakes.extend(columns.iter().map(|column| {
                        let scope = Scope::Members { kind: kind.name.text.clone() };
                        (
                            Thing::of(program, *column),
                            Thing { scope, name: name(column).to_owned() },
                        )
                    }));
                }
            }
        }
        for (table, kind) in (0..).map(KindId).zip(&program.kinds) {
            for (index, column) in kind.columns.iter().enumerate() {
                for (owner, member) in program.members.get(&column.name.text).into_iter().flatten()
                {
                    if program[*owner].members[*member as usize].span == column.name.span {
                        let pair = [Symbol::Column(table, index), Symbol::Member(*owner, *member)];
                        self.names.namesakes.push(pair.map(|one| Thing::of(program, one)).into());
                    }
                }
            }
        }
    }
}

//! Conditions as a player would say them: `on desert, with river and irrigation, without oasis`.

use super::Wording;
use super::clauses::{Clause, Topic, any_of, not_all, say, test};
use super::phrase::{Phrase, Term, phrase};
use crate::analysis::chart::Setting;
use crate::model::{CellValue, InputId, InputType, Operator, Scalar, Symbol, Type};
use crate::objects::Scope;
use crate::syntax::ast::{Expr, ExprKind, Name};

/// A let's description words it if it starts so, and its first sentence is no longer than this.
const QUESTION: &str = "Whether ";
const LONGEST_QUESTION: usize = 72;
const PREPOSITIONS: [&str; 7] = ["at", "beside", "from", "in", "near", "on", "round"];

fn is_brief(question: &str) -> bool {
    question.len() <= LONGEST_QUESTION && !question.contains(',')
}

/// `a river`, or `any extras`.
fn some(term: Phrase, is_set: bool) -> Phrase {
    let article = match term.to_string().chars().next() {
        _ if is_set => "any ",
        Some('a' | 'e' | 'i' | 'o') => "an ",
        _ => "a ",
    };
    phrase![article, term]
}

/// Whether a name starts with a verb, as `ignores terrain` does.
fn starts_with_verb(words: &str) -> bool {
    let first = words.split(' ').next().unwrap_or_default();
    first == "can" || (first.ends_with('s') && !first.ends_with("ss") && !first.ends_with("us"))
}

fn is_participle(word: &str) -> bool {
    word.len() > 4 && (word.ends_with("ed") || word.ends_with("ing"))
}

fn starts_with_any(words: &str, starts: &[&str]) -> bool {
    words.split_once(' ').is_some_and(|(first, _)| starts.contains(&first))
}

impl Wording<'_> {
    pub(super) fn condition(&self, expr: &Expr) -> Phrase {
        say(self.clauses(expr, true))
    }

    /// `on hills, with road and engineers`. Empty for no settings.
    pub fn settings(&self, settings: &[Setting]) -> String {
        say(settings.iter().flat_map(|setting| self.setting(*setting)).collect()).to_string()
    }

    /// `with a river or a lake beside it`.
    pub fn any_setting(&self, settings: &[Setting]) -> String {
        say(any_of(settings.iter().map(|setting| self.setting(*setting)))).to_string()
    }

    fn setting(&self, setting: Setting) -> Vec<Clause> {
        let (program, holds) = (self.program, setting.value != 0);
        let input = program[setting.slot].input;
        let term = Phrase::term(self.input(input), Term::Input(input));
        let scope = program.bindings.scope(&program[input].name.text);
        match program[input].ty {
            InputType::Flag => flag(term, holds),
            InputType::Range(..) => {
                test(Topic::With, phrase![term, " ", self.option(setting)], true)
            }
            InputType::Set(_) => self.member_test(input, &setting.name(program), holds),
            // A nation or an attacker is not something that the tile comes with.
            InputType::Member { .. }
                if scope.is_some_and(|it| it != Scope::Tile) || self.owners.contains(&input) =>
            {
                test(Topic::Is(phrase!["the ", term]), self.option(setting).into(), true)
            }
            InputType::Member { .. } => {
                let mut clauses = self.member_test(input, &setting.name(program), true);
                if let [Clause::Test { topic: topic @ Topic::Is(_), .. }] = &mut clauses[..] {
                    *topic = Topic::With;
                }
                clauses
            }
        }
    }

    /// The clauses for a condition that `holds`, or that does not.
    pub(super) fn clauses(&self, expr: &Expr, holds: bool) -> Vec<Clause> {
        let both = |left, right| [self.clauses(left, holds), self.clauses(right, holds)];
        match &expr.kind {
            ExprKind::Not(inner) => self.clauses(inner, !holds),
            ExprKind::And(left, right) if holds => both(left, right).concat(),
            ExprKind::Or(left, right) if !holds => both(left, right).concat(),
            ExprKind::And(left, right) => not_all(both(left, right)),
            ExprKind::Or(left, right) => any_of(both(left, right)),
            ExprKind::Name(name) => self.named(name, holds),
            ExprKind::Binary(Operator::Equal, left, right) => self.equal(left, right, holds),
            ExprKind::Binary(Operator::NotEqual, left, right) => self.equal(left, right, !holds),
            ExprKind::Binary(operator, left, right) if operator.is_comparison() => {
                let relation = match (operator, holds) {
                    (Operator::Less, true) | (Operator::AtLeast, false) => " is below ",
                    (Operator::AtMost, true) | (Operator::Greater, false) => " is at most ",
                    (Operator::Greater, true) | (Operator::AtMost, false) => " is above ",
                    _ => " is at least ",
                };
                test(Topic::If, phrase![self.side(left), relation, self.side(right)], true)
            }
            ExprKind::In(item, set) => self.within(item, set, holds),
            ExprKind::Field(owner, field) => self.property(expr, owner, field, holds),
            ExprKind::If { condition, then, otherwise } => any_of([
                [self.clauses(condition, true), self.clauses(then, holds)].concat(),
                [self.clauses(condition, false), self.clauses(otherwise, holds)].concat(),
            ]),
            _ => test(Topic::Is(self.side(expr)), "no or none".into(), !holds),
        }
    }

    fn member_test(&self, input: InputId, member: &str, holds: bool) -> Vec<Clause> {
        let (program, name) = (self.program, self.member(input, member));
        let Some(kind) = program[input].ty.kind() else { return Vec::new() };
        let own = Phrase::term(self.input(input), Term::Input(input));
        let is_set = matches!(program[input].ty, InputType::Set(_));
        if member == "none" {
            return test(Topic::With, some(own, is_set), !holds);
        }
        if self.tile == Some(input) {
            return test(Topic::On, name.into(), holds);
        }
        if !is_set && !program[kind].lists_none() {
            return test(Topic::Is(phrase!["the ", own]), name.into(), holds);
        }
        let meanings = program.inputs_with_member(member);
        // A game's own name for it needs no noun.
        let is_shared = (meanings.len() > 1 || meanings.iter().all(|(other, _)| *other != input))
            && (program.bindings.title(member).is_none() || program[input].secondary && !is_set);
        // The members of so small a type are often adjectives, which need their noun.
        let is_vague =
            !is_set && program[kind].members.len() <= 3 && program.bindings.title(member).is_none();
        let option = if (is_shared || is_vague) && !name.contains(&own.to_string()) {
            phrase![name, " (", own, ")"]
        } else {
            name.into()
        };
        test(Topic::With, option, holds)
    }

    fn named(&self, name: &Name, holds: bool) -> Vec<Clause> {
        let (input, definition) = (self.input_at(name), self.definition_at(name));
        let Some(term) = self.term(name) else {
            return match (input, name.text.as_str()) {
                (Some(input), member) => self.member_test(input, member, holds),
                (None, word) if word == "yes" || word == "no" => {
                    let is_always = (word == "yes") == holds;
                    test(Topic::If, if is_always { "always" } else { "never" }.into(), true)
                }
                (None, _) => test(Topic::Is("it".into()), "none".into(), !holds),
            };
        };
        match (definition, input) {
            (Some(id), _) if self.program[id].ty == Type::Flag => {
                let about = self.about(self.program[id].name.span);
                let question = about.strip_prefix(QUESTION).and_then(|rest| rest.split('.').next());
                match question {
                    Some(words) if is_brief(words) && !self.has_label(name) => {
                        test(Topic::If, Phrase::term(words.to_owned(), Term::Definition(id)), holds)
                    }
                    _ => flag(term, holds),
                }
            }
            (None, Some(input)) if self.program[input].ty == InputType::Flag => flag(term, holds),
            _ => {
                let ty = definition.map(|id| self.program[id].ty);
                let ty = ty.or(input.map(|input| self.program[input].ty.value_type()));
                test(Topic::With, some(term, matches!(ty, Some(Type::Set(_)))), holds)
            }
        }
    }

    /// The input that an expression names, if it is no member's name too.
    fn as_input(&self, expr: &Expr) -> Option<InputId> {
        let name = expr.as_name()?;
        if self.is_member(name) { None } else { self.input_at(name) }
    }

    fn as_member<'e>(&self, expr: &'e Expr, input: InputId) -> Option<&'e str> {
        let (name, kind) = (expr.as_name()?, self.program[input].ty.kind()?);
        self.program.member_named(kind, &name.text).map(|_| name.text.as_str())
    }

    /// The owner of a cell that names the owner itself, unless a mod has said otherwise.
    fn itself<'e>(&self, expr: &'e Expr) -> &'e Expr {
        let ExprKind::Field(owner, field) = &expr.kind else { return expr };
        let is_identity = |symbol| {
            let Symbol::Column(kind, column) = symbol else { return false };
            let (table, layer_of) = (&self.program[kind], |span| self.loaded.stack.layer_of(span));
            let mut cells = table.members.iter().zip(&table.columns[column].cells).enumerate();
            matches!(table.columns[column].ty, Some(Type::Member { kind: of, .. }) if of == kind)
                && cells.all(|(at, (name, cell))| {
                    layer_of(name.span) > 0 || *cell == CellValue::One(Scalar::whole(at as i64))
                })
        };
        if self.symbols_of(field).any(is_identity) { owner } else { expr }
    }

    fn equal(&self, left: &Expr, right: &Expr, holds: bool) -> Vec<Clause> {
        let left = self.itself(left);
        let word = right.as_name().map_or("", |name| name.text.as_str());
        let member =
            self.as_input(left).and_then(|input| Some((input, self.as_member(right, input)?)));
        match (word, member) {
            ("yes", _) => self.clauses(left, holds),
            ("no", _) => self.clauses(left, !holds),
            ("none", _) if left.as_name().is_some() => self.clauses(left, !holds),
            (_, Some((input, member))) => self.member_test(input, member, holds),
            _ => test(Topic::Is(self.side(left)), self.side(right), holds),
        }
    }

    fn within(&self, item: &Expr, set: &Expr, holds: bool) -> Vec<Clause> {
        if let Some(input) = self.as_input(set)
            && let Some(member) = self.as_member(item, input)
        {
            return self.member_test(input, member, holds);
        }
        match &set.kind {
            ExprKind::Set(options) if !options.is_empty() => {
                let tests = options.iter().map(|option| self.equal(item, option, holds));
                if holds { any_of(tests) } else { tests.flatten().collect() }
            }
            ExprKind::Range(..) => test(Topic::Is(self.side(item)), self.amount(set), holds),
            _ => test(Topic::Is(self.side(item)), phrase!["among ", self.operand(set)], holds),
        }
    }

    /// A cell as a condition: `the terrain is water`, `the unit ignores terrain`.
    fn property(&self, cell: &Expr, owner: &Expr, field: &Name, holds: bool) -> Vec<Clause> {
        let is_flag = self.symbols_of(field).any(|symbol| {
            matches!(symbol, Symbol::Column(kind, column)
                if self.program[kind].columns[column].ty == Some(Type::Flag))
        });
        if !is_flag && field.text != "available" {
            return test(Topic::Is(self.amount(cell)), "none".into(), !holds);
        }
        let (subject, words) = (self.operand(owner), self.name(&field.text));
        if starts_with_verb(&words) {
            test(Topic::If, phrase![subject, " ", words], holds)
        } else if words.contains(' ') && !starts_with_any(&words, &PREPOSITIONS) {
            test(Topic::If, phrase![subject, " has ", words], holds)
        } else {
            test(Topic::Is(subject), words.into(), holds)
        }
    }
}

/// A flag by its name alone, whose form tells how to say it.
fn flag(term: Phrase, holds: bool) -> Vec<Clause> {
    let words = term.to_string();
    let is_one_word = !words.contains(' ');
    if starts_with_any(&words, &["the", "it", "there"]) {
        test(Topic::If, term, holds)
    } else if words.split(' ').skip(1).any(|word| ["is", "has", "counts"].contains(&word)) {
        test(Topic::If, phrase!["the ", term], holds)
    } else if !is_one_word && starts_with_verb(&words) {
        test(Topic::If, phrase!["it ", term], holds)
    } else if starts_with_any(&words, &PREPOSITIONS) || (is_one_word && is_participle(&words)) {
        test(Topic::If, if holds { term } else { phrase!["not ", term] }, true)
    } else {
        test(Topic::With, term, holds)
    }
}

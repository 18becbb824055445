//! Turns a mod's cell into the value of a field.

use super::grids::Reviser;
use crate::diagnostic::{Code, Finding, with_article};
use crate::formats::tree::snake_case;
use crate::layering::signed_cell;
use crate::number::Scalar;
use crate::objects::edits::plain;
use crate::objects::{Column, Literal, Property, Record, Text, Type, Value, column_name};
use crate::source::Span;
use crate::syntax::ast::{Cell, CellKind, Name, Relative};

pub fn is_quoted(name: &Name) -> bool {
    name.span.range().len() > name.text.len()
}

/// Its words, at their place inside any quotes.
pub fn text_of(name: &Name) -> Text {
    let (range, quote) = (name.span.range(), usize::from(is_quoted(name)));
    Text::new(&name.text, Span::new(name.span.file, range.start + quote..range.end - quote))
}

/// The field that a cell is for.
#[derive(Clone, Copy)]
struct Target<'a> {
    property: &'static Property,
    key: &'a str,
    span: Span,
}

impl Target<'_> {
    fn mismatch(self) -> Finding {
        let (what, example) = match self.property.ty {
            Type::Integer | Type::Number if self.property.is_list => {
                ("a list of numbers", "write them in one pair of quotes, as in `\"1, 2, 3\"`")
            }
            Type::Integer => ("a whole number", "write one such as `2`, or `_+1` to add to it"),
            Type::Number => ("a number", "write one such as `0.5`, or `_+1` to add to it"),
            Type::Flag => ("`yes` or `no`", "write one of those"),
            Type::Name if self.property.is_list => ("names", "join them with `+`"),
            Type::Name => ("one name", "write a member, or `-` for none"),
            _ if self.property.is_list => ("texts", "put each in quotes, and join them with `+`"),
            _ => ("one text", "put it in quotes"),
        };
        let message = format!("`{}` holds {what}", column_name(self.key));
        Finding::new(Code::TypeMismatch, self.span, message).help(example)
    }
}

impl Reviser<'_> {
    /// Writes a cell in a record, or in a record inside it.
    pub(super) fn write(
        &self,
        record: &mut Record,
        column: &Column,
        cell: &Cell,
    ) -> Result<(), Finding> {
        let (schema, span) = (self.amended.objects.schema, cell.span);
        let [outer, inner @ ..] = &column.keys[..] else { return Ok(()) };
        if inner.is_empty() {
            return self.write_field(
                record,
                Target { property: column.property, key: outer, span },
                cell,
            );
        }
        let mut existing = schema.items(record, outer);
        if existing.len() > 1 {
            let name = column_name(outer);
            return Err(Finding::new(
                Code::BadPatch,
                span,
                format!("this member has several of `{name}`"),
            )
            .help(format!("write them as rows, with `as {name}` after the table's name")));
        }
        let blank = || Record::new(if schema.loader.has_elements { outer } else { "" }, span);
        let old = existing.pop().and_then(|value| value.record().cloned());
        let mut nested = old.map_or_else(blank, |old| Record::clone(&old));
        let mut keys = inner.to_vec();
        if let (true, [entry]) = (column.property.is_map, &mut keys[..]) {
            *entry = self.game_name(column.property, &Name { text: entry.clone(), span })?;
        }
        self.write(&mut nested, &Column { keys, property: column.property }, cell)?;
        record.set(outer, Value::of_record(nested));
        Ok(())
    }

    fn write_field(&self, record: &mut Record, target: Target, cell: &Cell) -> Result<(), Finding> {
        let (schema, Target { property, key, span }) = (self.amended.objects.schema, target);
        // The game may read an old spelling of the key first.
        let is_spelling = |other: &str| other != key && column_name(other) == column_name(key);
        let respelt = record.fields.extract_if(.., |field| is_spelling(&field.key)).last();
        respelt.into_iter().for_each(|field| record.set(key, field.value));
        let is_number = matches!(property.ty, Type::Integer | Type::Number) && !property.is_list;
        let zero = schema.loader.missing_numbers_are_zero.then_some(0.0);
        let default = property.default_number();
        // A negative default only marks a number as unset.
        let is_mark = |it: f64| Some(it) == default && (property.is_derived || it < 0.0);
        let known = record.number(key).or(default).or(zero).filter(|it| !is_mark(*it));
        let old = known.unwrap_or(0.0);
        let items = match &cell.kind {
            CellKind::Keep | CellKind::Bad => return Ok(()),
            CellKind::Blank if is_number => vec![self.number(target, 0.0)?],
            CellKind::Blank if property.ty == Type::Flag => {
                vec![schema.value(&Literal::Flag(false), span)]
            }
            CellKind::Blank => {
                let none = self.game_name(property, &Name { text: "none".to_owned(), span }).ok();
                let needed = none.filter(|_| !property.is_list);
                Vec::from_iter(needed.map(|word| schema.word(&word, span)))
            }
            CellKind::Signed(number, written) if old != 0.0 || written.starts_with('+') => {
                let (held, what) = (Scalar::whole(old as i64), format!("`{}`", column_name(key)));
                self.number(target, number.to_f64())?;
                return Err(signed_cell(span, written, held, &what));
            }
            CellKind::Number(number) | CellKind::Signed(number, _) => {
                vec![self.number(target, number.to_f64())?]
            }
            CellKind::Relative(Relative::Number(_)) if is_number && known.is_none() => {
                let message =
                    format!("this member has no `{}` of its own to change", column_name(key));
                return Err(Finding::new(Code::BadPatch, span, message)
                    .note("the game supplies one")
                    .help("write the number that it is to have"));
            }
            CellKind::Relative(Relative::Number(step)) if is_number => {
                // The sum of two short decimals is a short decimal.
                vec![self.number(target, ((old + step.to_f64()) * 1e9).round() / 1e9)?]
            }
            CellKind::Names(names) => self.items(target, names)?,
            CellKind::Relative(Relative::Members { added, removed }) if property.is_list => {
                self.joined(target, schema.items(record, key), added, removed)?
            }
            CellKind::Relative(_) => return Err(target.mismatch()),
        };
        match <[Value; 1]>::try_from(items) {
            Ok([only]) if !property.is_list => record.set(key, only),
            Ok(only) => schema.set_items(record, key, only.into(), span),
            Err(items) if items.is_empty() || property.is_list || property.ty == Type::Any => {
                schema.set_items(record, key, items, span);
            }
            Err(_) => return Err(target.mismatch()),
        }
        Ok(())
    }

    fn number(&self, target: Target, number: f64) -> Result<Value, Finding> {
        let schema = self.amended.objects.schema;
        let is_whole = number.fract() == 0.0 && number.abs() <= f64::from(i32::MAX);
        match target.property.ty {
            Type::Integer | Type::Scalar if is_whole => {}
            Type::Number | Type::Any if is_whole || !schema.loader.has_types => {}
            _ => return Err(target.mismatch()),
        }
        Ok(schema.value(&Literal::Number(number), target.span))
    }

    fn items(&self, target: Target, names: &[Name]) -> Result<Vec<Value>, Finding> {
        let (schema, property) = (self.amended.objects.schema, target.property);
        let mut items = Vec::new();
        for name in names {
            let flag = ["no", "yes"].iter().position(|word| *word == name.text && !is_quoted(name));
            match (property.ty, flag) {
                (Type::Flag | Type::Any | Type::Scalar, Some(flag)) => {
                    items.push(schema.value(&Literal::Flag(flag == 1), name.span));
                }
                (Type::Integer | Type::Number, _) if property.is_list => {
                    for part in name.text.split(',') {
                        let number = part.trim().parse().map_err(|_| target.mismatch())?;
                        items.push(self.number(target, number)?);
                    }
                }
                (Type::Flag | Type::Integer | Type::Number | Type::Record, _) => {
                    return Err(target.mismatch());
                }
                (Type::Scalar, _) if let Some(title) = self.title_of(name) => {
                    items.push(schema.word(title, name.span));
                }
                _ if is_quoted(name) || property.of.is_empty() => {
                    items.push(schema.text(text_of(name), name.span));
                }
                _ if name.text == "none" && self.game_name(property, name).is_err() => {}
                _ => items.push(schema.word(&self.game_name(property, name)?, name.span)),
            }
        }
        Ok(items)
    }

    /// What the game calls a member of any table, for a field that can name several kinds.
    fn title_of(&self, name: &Name) -> Option<&str> {
        let mut titles = self.amended.objects.iter().map(|it| it.title());
        titles.find(|title| !is_quoted(name) && snake_case(title) == name.text)
    }

    /// What the game calls a member.
    fn game_name(&self, property: &Property, name: &Name) -> Result<String, Finding> {
        let objects = &self.amended.objects;
        let choices = self.tables.choices(objects, property);
        let is_it = |(member, title): &&(String, String)| [member, title].contains(&&name.text);
        if let Some((_, title)) = choices.iter().find(is_it) {
            return Ok(title.clone());
        }
        if let Some(why) = self.taken.unmade.get(&name.text) {
            return Err(why.clone());
        }
        let noun = property.of.first().map_or("name", |kind| &objects.schema.kind(kind).noun);
        let finding =
            Finding::new(Code::UnknownName, name.span, format!("unknown {noun} `{name}`"));
        let members = choices.iter().map(|(member, _)| member.as_str());
        Err(finding.suggest_or_list(&name.text, "choose from", members).or_help(format!(
            "name {}, or write the game's own word in quotes",
            with_article(noun)
        )))
    }

    fn joined(
        &self,
        target: Target,
        mut items: Vec<Value>,
        added: &[Name],
        removed: &[Name],
    ) -> Result<Vec<Value>, Finding> {
        let schema = self.amended.objects.schema;
        let is_same =
            |one: &Value, other: &Value| schema.folded(&plain(one)) == schema.folded(&plain(other));
        for gone in self.items(target, removed)? {
            let Some(place) = items.iter().position(|item| is_same(item, &gone)) else {
                let held: Vec<String> = items.iter().map(plain).collect();
                let message = format!("this cell has no `{}` to take away", plain(&gone));
                return Err(Finding::new(Code::BadPatch, gone.span, message)
                    .suggest_or_list(&plain(&gone), "it holds", held.iter().map(String::as_str))
                    .without_fix()
                    .or_help("the cell is empty"));
            };
            items.remove(place);
        }
        for new in self.items(target, added)? {
            if !items.iter().any(|item| is_same(item, &new)) {
                items.push(new);
            }
        }
        Ok(items)
    }
}

//! What a mod's new member still needs, where its base then goes wrong.

use crate::diagnostic::{Code, Finding, quoted_list};
use crate::model::{Column, KindId, Program, Symbol, Type};
use crate::source::{Name, Span};
use crate::syntax::spelled;

struct NewMember<'p> {
    kind: KindId,
    index: usize,
    name: &'p Name,
}

/// Splits a base's new findings into those that are now told in terms of a member, and the rest.
pub fn explain(
    findings: Vec<Finding>,
    program: &Program,
    is_new: impl Fn(Span) -> bool,
) -> (Vec<Finding>, Vec<Finding>) {
    let mut members = Vec::new();
    for (kind, declared) in (0..).map(KindId).zip(&program.kinds) {
        let new = declared.members.iter().enumerate().filter(|(_, name)| is_new(name.span));
        members.extend(new.map(|(index, name)| NewMember { kind, index, name }));
    }
    let (mut explained, mut rest): (Vec<Finding>, Vec<Finding>) = (Vec::new(), Vec::new());
    for finding in findings {
        let involved = members.iter().filter(|member| finding.witness.contains(&member.name.span));
        let told: Vec<Finding> = involved
            .filter_map(|member| match finding.code {
                Code::DivisionByZero => with_blank_cell(&finding, program, member),
                Code::RulesOut => with_no_place(&finding, program, member),
                _ => None,
            })
            .collect();
        if told.is_empty() {
            rest.push(finding);
        }
        for one in told {
            if explained.iter().all(|other| other.key() != one.key()) {
                explained.push(one);
            }
        }
    }
    (explained, rest)
}

fn columns_under(program: &Program, place: Span) -> impl Iterator<Item = (KindId, &Column)> {
    program.symbols_under(place).into_iter().filter_map(|symbol| match symbol {
        Symbol::Column(kind, column) => Some((kind, &program[kind].columns[column])),
        _ => None,
    })
}

impl NewMember<'_> {
    fn leaves_blank(&self, (kind, column): &(KindId, &Column)) -> bool {
        *kind == self.kind && column.spans.get(self.index).is_none_or(Option::is_none)
    }
}

/// A member of a table to use in an example: its input's default, or else the first that is something.
fn usual_member(program: &Program, kind: KindId) -> String {
    let input = program.input_ids().find(|input| program[*input].ty.kind() == Some(kind));
    let default = input.map(|input| program.show_in(&program.defaults(), input));
    let mut names = default.as_deref().into_iter().chain(program[kind].member_names());
    spelled(names.find(|name| *name != "none").unwrap_or("MEMBER"))
}

fn with_blank_cell(finding: &Finding, program: &Program, member: &NewMember) -> Option<Finding> {
    let blank = columns_under(program, finding.span).filter(|column| member.leaves_blank(column));
    let numbers = blank.filter(|(_, column)| column.ty == Some(Type::Number));
    let names: Vec<&Name> = numbers.map(|(_, column)| &column.name).collect();
    let (name, first) = (member.name, names.first()?);
    let message =
        format!("`{name}` has no {}, which causes a division by zero", quoted_list(&names, "or"));
    let help = format!(
        "copy the other cells from a similar member: add a `like` column, with `{}` for one; or add a \
         `{first}` column",
        usual_member(program, member.kind)
    );
    let moved = finding.clone().blame(name.span, "the cells that its row leaves out are 0");
    Some(moved.with_message(message).help(help))
}

fn with_no_place(finding: &Finding, program: &Program, member: &NewMember) -> Option<Finding> {
    let name = member.name;
    let advise = |(kind, column): (KindId, &Column)| {
        let (table, heading) = (&program[kind].name, &column.name);
        if member.leaves_blank(&(kind, column)) {
            return Some(format!(
                "give its row a `{heading}` cell, or copy one with a `like` column"
            ));
        }
        let cell = match column.ty? {
            Type::Set(of) if of == member.kind => format!("_+{}", spelled(&name.text)),
            Type::Member { kind: of, .. } if of == member.kind => spelled(&name.text),
            _ => return None,
        };
        let grid = column.grid.as_ref().map_or(String::new(), |grid| format!(" as {grid}"));
        let row = usual_member(program, kind);
        Some(format!(
            "put it on a member of `{table}`, as in:\npatch {table}{grid} {{\n  name {heading}\n  {row} {cell}\n}}"
        ))
    };
    let help = columns_under(program, finding.span).find_map(advise)?;
    let moved =
        finding.clone().label("this rules it out").blame(name.span, "nothing says where it can be");
    Some(moved.with_message(format!("`{name}` can't be anywhere")).help(help))
}

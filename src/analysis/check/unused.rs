//! Declarations that nothing uses.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Advice, Code, Finding};
use crate::model::{KindId, Program, Role, Symbol};
use crate::source::Span;

pub fn declarations(program: &Program, is_own: impl Fn(Span) -> bool) -> Vec<Finding> {
    let mut used: FxHashSet<Symbol> = FxHashSet::default();
    for (_, symbol) in &program.references {
        used.insert(*symbol);
        if let Symbol::Member(kind, _) | Symbol::Column(kind, _) = symbol {
            used.insert(Symbol::Kind(*kind));
        }
    }
    let kinds = (0..program.kinds.len() as u32).map(KindId);
    let lets = program.definition_ids().filter(|id| program[*id].role == Role::Let);
    let declared = kinds
        .clone()
        .map(|kind| {
            (
                Symbol::Kind(kind),
                "type",
                "give an input or a column this type, or remove it".to_owned(),
            )
        })
        .chain(program.input_ids().map(|input| {
            (Symbol::Input(input), "input", "read it in a stage, or remove it".to_owned())
        }))
        .chain(lets.map(|id| {
            (
                Symbol::Definition(id),
                "let",
                String::from(Advice {
                    command_line: "read it or remove it; if it is there for `--rule`, test it with \
                                   an `expect`",
                    playground: "read it or remove it; if it is there for the table, test it with \
                                 an `expect`",
                }),
            )
        }));
    let mut findings: Vec<Finding> = declared
        .filter(|(symbol, ..)| !used.contains(symbol))
        .map(|(symbol, noun, help)| {
            let name = program.declaration_of(symbol);
            Finding::new(Code::Unused, name.span, format!("nothing uses the {noun} `{name}`"))
                .help(help)
        })
        .collect();

    for kind in kinds {
        let columns = &program[kind].columns;
        let mut grids: Vec<Span> = columns.iter().filter_map(|column| column.declaration).collect();
        grids.dedup();
        let is_read = |grid: &Span| {
            (0..columns.len()).any(|column| {
                columns[column].declaration == Some(*grid)
                    && used.contains(&Symbol::Column(kind, column))
            })
        };
        let unread = grids.into_iter().filter(|grid| !is_read(grid));
        findings.extend(unread.map(|grid| {
            Finding::new(Code::Unused, grid, "nothing reads any of these columns")
                .help("read one in a stage, or remove them")
        }));
    }
    findings.retain(|finding| is_own(finding.span));
    findings
}

//! Cells that change from what they hold, such as `_+1`, and those that only look as if they do.

use crate::diagnostic::{Code, Finding};
use crate::number::Scalar;
use crate::source::Span;
use crate::syntax::ast::{Cell, CellKind, Name, Relative};

/// The cell that a relative one leaves. `old` is `None` for an empty one.
pub(super) fn resolve(old: Option<&Cell>, change: &Relative, span: Span) -> Result<Cell, Finding> {
    let mismatch = |message: &str, help: &str| {
        let finding = Finding::new(Code::TypeMismatch, span, message).help(help);
        Err(match old {
            Some(old) => finding.also(old.span, "what it holds"),
            None => finding,
        })
    };
    let kind = match (old.map_or(&CellKind::Blank, |old| &old.kind), change) {
        (CellKind::Blank, Relative::Number(step)) => CellKind::Number(*step),
        (CellKind::Number(number), Relative::Number(step)) => {
            let sum = number.plus(*step);
            if sum.is_fault() {
                let finding = Finding::new(Code::Overflow, span, "this sum is too large to hold");
                return Err(finding.help("use smaller numbers, or simpler fractions"));
            }
            CellKind::Number(sum)
        }
        (CellKind::Blank, Relative::Members { added, removed }) => joined(&[], added, removed)?,
        (CellKind::Names(names), Relative::Members { added, removed }) => {
            joined(names, added, removed)?
        }
        (CellKind::Names(_), Relative::Number(_)) => {
            return mismatch("this cell holds no number to add to", "write the cell's new value");
        }
        (CellKind::Number(_), Relative::Members { .. }) => {
            return mismatch("this cell holds a number, not members", "add a number, as in `_+1`");
        }
        _ => CellKind::Bad,
    };
    Ok(Cell { kind, span })
}

fn joined(old: &[Name], added: &[Name], removed: &[Name]) -> Result<CellKind, Finding> {
    let mut names: Vec<Name> = old.iter().filter(|name| name.text != "none").cloned().collect();
    for gone in removed {
        let Some(place) = names.iter().position(|name| name.text == gone.text) else {
            let message = format!("this cell has no `{gone}` to take away");
            let held = names.iter().map(|name| name.text.as_str());
            return Err(Finding::new(Code::BadPatch, gone.span, message)
                .suggest_or_list(&gone.text, "it holds", held)
                .or_help("the cell is empty"));
        };
        names.remove(place);
    }
    for new in added {
        if names.iter().all(|name| name.text != new.text) {
            names.push(new.clone());
        }
    }
    Ok(if names.is_empty() { CellKind::Blank } else { CellKind::Names(names) })
}

pub(super) fn number_in(cell: Option<&Cell>) -> Scalar {
    match cell.map(|cell| &cell.kind) {
        Some(CellKind::Number(number)) => *number,
        _ => Scalar::ZERO,
    }
}

/// The error for a cell such as `+1`, which could set a number or change one. Its fix is the change.
pub fn signed_cell(span: Span, written: &str, old: Scalar, what: &str) -> Finding {
    let size = &written[1..];
    let deed =
        if written.starts_with('+') { format!("add {size}") } else { format!("take {size} away") };
    let (number, outright) = (written.trim_start_matches('+'), outright(written));
    Finding::new(Code::SignedCell, span, format!("`{written}` could change {what}, or set it"))
        .label(format!("the cell holds {old}"))
        .help(format!("to {deed}, write `_{written}`; to set it to {number}, write `{outright}`"))
        .fix(span, format!("_{written}"))
}

/// The cell that sets a number, given that number with or without a sign.
pub fn outright(number: &str) -> String {
    if number.starts_with('-') {
        format!("={number}")
    } else {
        number.trim_start_matches('+').to_owned()
    }
}

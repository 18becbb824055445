//! Changes to the module that make it compress better, and do not change what it does.

use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, FunctionKind, Module};

/// How the names end of the standard library's functions that only start a panic.
const PANICS: [&str; 7] = [
    "::panicking::panic",
    "::panicking::panic_fmt",
    "::panicking::panic_bounds_check",
    "::unwrap_failed",
    "::option::expect_failed",
    "::slice::index::slice_index_fail",
    "::str::slice_error_fail",
];

fn without_hash(name: &str) -> &str {
    let parts = name.rsplit_once("::h");
    parts.filter(|(_, hash)| u64::from_str_radix(hash, 16).is_ok()).map_or(name, |(path, _)| path)
}

/// In a browser a panic only traps, and its message goes nowhere. Once these trap at once,
/// `wasm-opt` can drop the message and the place from every call of them.
pub fn trap_on_panics(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let path = without_hash(function.name.as_deref().unwrap_or_default());
        if (path.starts_with("core[") || path.starts_with("core::"))
            && PANICS.iter().any(|ending| path.ends_with(ending))
            && let FunctionKind::Local(local) = &mut function.kind
        {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

/// Blanks the file, line and column of each panic. They go nowhere either, and the files' names
/// have the home folder of whoever built the module.
pub fn erase_panic_places(module: &mut Module) {
    for id in Vec::from_iter(module.data.iter().map(|segment| segment.id())) {
        let segment = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = segment.kind
        else {
            continue;
        };
        let bytes = &mut segment.value;
        let place_at = |at: usize| {
            let words = bytes.get(at..at + 16)?.as_chunks().0;
            let [address, length, line, column] =
                [0, 1, 2, 3].map(|word| u32::from_le_bytes(words[word]) as usize);
            let from = address.checked_sub(start as usize)?;
            // The name is followed by a zero, as no other text is.
            let is_file = bytes.get(from..=from + length)?.ends_with(b".rs\0");
            (is_file && length < 1000 && line > 0 && column > 0)
                .then_some([at..at + 16, from..from + length])
        };
        let places = Vec::from_iter((0..bytes.len()).step_by(4).filter_map(place_at).flatten());
        places.into_iter().for_each(|range| bytes[range].fill(0));
    }
}

/// `wasm-opt` sorts the functions by name. With its size in place of its hash, each copy of a generic
/// function comes next to those that are most like it.
pub fn name_by_size(module: &mut Module) {
    for (place, function) in module.funcs.iter_mut().enumerate() {
        if let (Some(name), FunctionKind::Local(local)) = (&mut function.name, &function.kind) {
            *name = format!("{} {:08} {place}", without_hash(name), local.size());
        }
    }
}

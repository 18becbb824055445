//! Files as people save them, and files past the limits.

use crate::common::{Folder, root};

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn saved_variants_read_like_the_clean_file() {
    let clean = format!(
        "# Vergers, été\n{}",
        std::fs::read_to_string(root("tests/samples/orchard.yield")).unwrap()
    );
    let folder = Folder::new();
    let table = |bytes: &[u8]| {
        folder.write("été/o.yield", bytes).run("table été/o.yield --rows plot,picker").exits(0).out
    };
    let latin: Vec<u8> = clean.chars().map(|c| c as u8).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace("  ", "\t"),
        clean.trim_end().to_owned(),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(&clean), latin])
        .for_each(|bytes| assert_eq!(table(&bytes), table(clean.as_bytes())));
}

#[test]
fn input_past_a_limit_gets_one_short_refusal() {
    let chain = |order: &mut dyn Iterator<Item = usize>| {
        format!(
            "input n: 0..1 = 0\nlet a0 = n\n{}rule yield {{ a50000 }}",
            order.map(|n| format!("let a{n} = a{} + 1\n", n - 1)).collect::<String>()
        )
    };
    let doubling: String = (1..60)
        .map(|n| format!("let a{n} = (a{0} with n = 0) + (a{0} with n = 1)\n", n - 1))
        .collect();
    let inputs = [
        format!("let a = {}1{}", "(".repeat(200_000), ")".repeat(200_000)),
        format!("let a = 1{}", " + 1".repeat(200_000)),
        format!("let a = {}yes", "not ".repeat(200_000)),
        format!("let a = {}1", "if yes then 1 else ".repeat(50_000)),
        format!("rule yield {{\n{}", "when yes {\n".repeat(50_000)),
        format!("let a = {}", "9".repeat(400)),
        format!("input n: 0..1 = 0\nlet a0 = n\n{doubling}"),
        chain(&mut (1..=50_000)),
        chain(&mut (1..=50_000).rev()),
        "#".repeat(9 << 20),
    ];
    for text in inputs {
        let run = Folder::new()
            .write("big.yield", &text)
            .run("check big.yield")
            .exits(1)
            .says("over_limit");
        assert!(run.err.len() < 2000, "{}: {}", &text[..40], run.err);
    }
    Folder::new()
        .write("a.yield", (0..=255).cycle().take(9999).collect::<Vec<u8>>())
        .run("check a.yield")
        .exits(1)
        .says("not text");
}

#[test]
fn a_ruleset_that_blows_up_is_not_proved_but_still_evaluates() {
    let inputs: String = (0..8).map(|n| format!("input n{n}: 1..200 = 1\n")).collect();
    let folder = Folder::new();
    folder.write("big.yield", format!("{inputs}rule yield {{ base +(n0 * n1 + n2 * n3 * n4 + n5 * n6 * n7) }}\nalways yield > 0\nalways n0 > 0"));
    assert_eq!(
        folder.run("check big.yield --format json").exits(1).findings(),
        ["lint_skipped:9", "not_proved:10"]
    );
    folder.run("diff big.yield big.yield").exits(1).says("Not proved");
    assert_eq!(folder.run("eval big.yield n0=7").out, "9\n");
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_quietly() {
    assert_eq!(
        Folder::new()
            .shell("yieldc table --rows terrain,rebels,worker | head -n 1 | cut -c 1-7")
            .out,
        "terrain\n"
    );
}

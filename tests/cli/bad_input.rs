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
    let ruleset = |sum: &str| {
        format!("{inputs}rule yield {{ base +({sum}); }}\nalways yield > 0\nalways n0 > 0")
            .replace(';', "\nidle: +0")
    };
    folder.write("big.yield", ruleset("n0 * n1 + n2 * n3 * n4 + n5 * n6 * n7"));
    folder.write("reworded.yield", ruleset("n5 * n6 * n7 + n4 * n2 * n3 + n0 * n1"));
    assert_eq!(
        folder.run("check big.yield --format json").exits(1).findings(),
        ["lint_skipped:9", "not_proved:11"]
    );
    folder.run("diff big.yield reworded.yield").exits(1).says("Not proved");
    folder.run("diff big.yield big.yield --exit-code").exits(0);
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

#[test]
fn doc_replaces_only_a_page_and_nothing_replaces_a_read_only_file() {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    folder.write("other.yield", "extends   col1").write("tiny/units.ruleset", "[unit_a]\n");
    for path in ["other.yield", "tiny/units.ruleset", "tiny/terrain.ruleset"] {
        let before = folder.read(path);
        folder.run(&format!("doc tiny --out {path}")).exits(2).says("name another file");
        assert_eq!(folder.read(path), before);
    }
    folder.run("doc tiny --out page.html").exits(0);
    folder.run("doc col1 --out page.html").exits(0);
    for (path, command) in
        [("page.html", "doc tiny --out page.html"), ("other.yield", "fmt other.yield")]
    {
        let (before, mut permissions) =
            (folder.read(path), folder.path(path).metadata().unwrap().permissions());
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(path), permissions).unwrap();
        folder.run(command).exits(2).says("it is read-only");
        assert_eq!(folder.read(path), before);
    }
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_refused_at_once() {
    let folder = Folder::new();
    folder.write("m/ruleset.toml", "").shell("mkfifo p.yield m/p.yield").exits(0);
    for command in ["check p.yield", "check m", "fmt m", "eval col1 --mod p.yield"] {
        folder.run(command).exits(2).says("it is a pipe or a device");
    }
    folder.shell("echo 'rule yield { base +3 }' | yieldc eval /dev/stdin").exits(0).says("3");
}

#[cfg(unix)]
#[test]
fn a_suggested_command_works_whatever_the_names() {
    let suggested = |text: &str, from: &str, to: &str| {
        format!("yieldc {}", text.split(from).nth(1).unwrap().split(to).next().unwrap())
    };
    for name in ["-x", "a+b", "it's", "a=b c"] {
        let folder = Folder::new();
        let text = format!(
            "enum T {{ a \"{name}\" }}\ninput t: T = a\ninput \"{name}!\": flag\nrule yield {{ s: +7 when t != a and \"{name}!\" }}\nalways yield == 0"
        );
        let file = shlex::try_quote(&format!("./{name}.yield")).unwrap().into_owned();
        let found =
            folder.write(&format!("{name}.yield"), text).run(&format!("check {file}")).exits(1).err;
        assert_eq!(folder.shell(&suggested(&found, "run: yieldc ", "\n")).out, "7\n", "{found}");
        folder.run(&format!("new child --extends {file}")).exits(0);
        folder.run("check child").exits(0);
    }
    for name in ["./-x", "a+b", "\"it's\"", "'say \"hi\"'"] {
        let folder = Folder::new();
        let made = folder.run(&format!("new {name}")).exits(0).out;
        folder.shell(&suggested(&made, "Try `yieldc ", "`")).exits(0).says(": ok");
    }
    let folder = Folder::new();
    folder
        .write("a\"b.yield", "rule yield { base +1 }")
        .run("new m --extends 'a\"b.yield'")
        .exits(2)
        .says("rename");
    assert!(!folder.path("m").exists());
}

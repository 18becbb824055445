//! The docs' examples, the bad examples' messages, and the frozen outputs.

use crate::common::{Folder, assert_page, root};

fn files(folder: &str, extension: &str) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(root(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|other| other == extension)).collect();
    assert!(!files.is_empty());
    files
}

#[test]
fn the_docs_examples_are_true() {
    files("docs", "md")
        .into_iter()
        .chain(files("docs/reference", "md"))
        .for_each(|page| assert_page(&page, "console", ""));
}

/// Its `cargo run --` is the binary under test.
#[test]
fn the_readmes_examples_are_true() {
    let tests = root("tests");
    let prelude =
        format!(r#"ln -sfn '{}' tests; cargo() {{ shift 2; yieldc "$@"; }}; "#, tests.display());
    assert_page(&root("README.md"), "console", &prelude);
}

/// A `.yield` example is checked. An `.args` example is a command line.
#[test]
fn bad_examples_have_their_messages() {
    let folder = Folder::new().with("tests/bad", ".").with("tests/fixtures", "fixtures");
    for path in files("tests/bad", "yield").into_iter().chain(files("tests/bad", "args")) {
        let (name, source) =
            (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let run = folder.run(&if path.extension().unwrap() == "args" {
            source.clone()
        } else {
            format!("check {name}.yield")
        });
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, format!("{source}---- exit {}\n{}{}", run.code, run.err, run.out));
        });
    }
}

//! `eval --batch`, `table --blank` and `verify`.

use crate::bad_input::utf16;
use crate::common::{Folder, root};

const CLEAN: &str = "terrain,road,worker,good,yield\nconifer_forest,yes,expert,lumber,14\nplains,no,convert,food,6\n";

#[test]
fn sheets_as_people_save_them_agree() {
    let typed = "My notes;;\n;;\n Terrain ;ROAD;Worker;Good;Yield;Note;\n\nConifer Forest;TRUE; Expert;lumber;14,0;\"a; b\";\n;;;;;;\nplains;not;convert;Food;6.0\n";
    let texts = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{}", CLEAN.trim_end()),
        CLEAN.replace("yes", "1"),
        CLEAN.replace("14", "1.40E+01"),
        typed.to_owned(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(CLEAN)]) {
        Folder::new().write("s.csv", bytes).run("verify s.csv").exits(0).says("all 2 rows");
    }
}

#[test]
fn what_is_ambiguous_or_unknown_is_refused_with_its_place() {
    let verify = |old: &str, new: &str| {
        Folder::new()
            .write("s.csv", CLEAN.replace(old, new).replace('\n', "\r\n\r\n"))
            .run("verify col1 s.csv")
            .exits(1)
    };
    verify("14", "\"1,400\"").says("row 3, column 5").says("thousands");
    verify("road", "plowd").says("row 1, column 2").says("did you mean `plowed`?");
    verify("convert", "").says("row 5, column 3").says("is empty");
    verify("plains,no", "ocean,yes").says("row 5").says("water has no roads");
}

#[test]
fn a_batch_keeps_its_good_rows_and_its_text() {
    let sheet = "terrain,good,note\nplains,food,=1+1\nplians,food,\nhills,ore,\n";
    let run = Folder::new()
        .write("s.csv", sheet)
        .run("eval --batch s.csv")
        .exits(1)
        .says("row 3, column 1");
    assert_eq!(
        run.out,
        "terrain,good,note,yield\nplains,food,'=1+1,5\nplians,food,,\nhills,ore,,4\n"
    );
}

#[test]
fn a_batch_quotes_what_needs_it_and_leaves_negative_numbers_alone() {
    let folder = Folder::new();
    folder.write("r.yield", "input n: -3..3 = 0\nrule yield { half: +(n / 2) }");
    folder.write("s.csv", "n;note\n-2;a, b\n-1;\"say \"\"é\"\"\"\n2;@me\n3\n");
    let expected = "n,note,yield\n-2,\"a, b\",-1\n-1,\"say \"\"é\"\"\",-1/2\n2,'@me,1\n3,,3/2\n";
    assert_eq!(folder.run("eval r.yield --batch s.csv").exits(0).out, expected);
}

#[test]
fn a_long_batch_gives_the_same_answers_on_the_fast_path() {
    for (table, ruleset) in [("col1-yield", "col1"), ("freeciv-yield", "freeciv")] {
        let text = std::fs::read_to_string(root(&format!("tests/cases/{table}.csv")))
            .unwrap()
            .replace("\r\n", "\n");
        let (header, rows) = text.split_once('\n').unwrap();
        let long = format!("{header}\n{}", rows.repeat(120));
        assert!(
            Folder::new()
                .write("s.csv", &long)
                .run(&format!("eval {ruleset} --batch s.csv"))
                .exits(0)
                .out
                == long
        );
    }
}

#[test]
fn a_blank_sheet_comes_back_through_verify() {
    let folder = Folder::new();
    let blank = folder.run("table col1 conifer_forest lumber --rows resource,road,river,plowed --cols worker worker=free_colonist,convert,expert --blank").exits(0).out;
    assert_eq!(blank.lines().count(), 1 + 2 * 2 * 3 * 3);
    folder.write("s.csv", &blank).run("verify s.csv").exits(1).says("no observations");
    folder
        .edit("s.csv", "free_colonist,\n", "free_colonist,6\n")
        .run("verify s.csv")
        .exits(0)
        .says("35 blank");
    folder
        .write("s.csv", folder.run("eval --batch s.csv").out)
        .run("verify s.csv")
        .exits(0)
        .says("all 36 rows");
}

#[test]
fn the_remakes_differences_fall_into_three_causes() {
    let json = Folder::new()
        .with("tests/cases/revolution-now-yield.csv", "s.csv")
        .run("verify col1 s.csv --format json")
        .exits(1)
        .json();
    assert_eq!((&json["differing"], &json["observations"]), (&35.into(), &300.into()));
    let causes: Vec<String> = json["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| group["conditions"].to_string())
        .collect();
    let expected = [["convert", "soil is 0"], ["river=major", "improved"], ["expert", "lumber"]];
    assert!(
        causes.len() == 3
            && causes
                .iter()
                .zip(expected)
                .all(|(cause, words)| words.iter().all(|word| cause.contains(word))),
        "{causes:?}"
    );
}

#[test]
fn an_open_quote_can_not_hide_rows() {
    let sheet = |first: &str, last: &str| {
        format!(
            "terrain,good,yield,note\nplains,food,5,{first}\nhills,ore,99,\nhills,food,2,{last}\n"
        )
    };
    for text in [sheet("\"oops", ""), sheet("\"oops", "\"again")] {
        let folder = Folder::new();
        folder
            .write("s.csv", text)
            .run("verify s.csv")
            .exits(1)
            .says("row 2, column 4: this cell's quote");
        folder.run("eval --batch s.csv").exits(1).says("quote is not closed");
    }
    let long_note =
        "terrain,good,yield,note\nplains,food,5,\"seen twice,\nonce, in 1600, at noon\"\n";
    Folder::new().write("s.csv", long_note).run("verify s.csv").exits(0);
}

/// The limit is far above what it needs, and far below what wording every mismatch at once takes.
#[cfg(target_os = "linux")]
#[test]
fn a_sheet_that_differs_in_every_row_is_not_held_as_text() {
    let cases = std::fs::read_to_string(crate::common::root("tests/cases/col1-yield.csv")).unwrap();
    let (header, rows) = cases.split_once('\n').unwrap();
    let wrong = |row: &str| format!("{},999\n", row.rsplit_once(',').unwrap().0);
    let rows: String = rows.lines().cycle().take(30_000).map(wrong).collect();
    Folder::new()
        .write("s.csv", format!("{header}\n{rows}"))
        .shell("ulimit -d 400000 && yieldc verify col1 s.csv")
        .exits(1)
        .says("30000 of 30000 rows differ");
}

//! `best`, `show RULESET TABLE` and `compare --gain`.

use crate::common::{Folder, run};

#[test]
fn the_extreme_is_what_eval_gives_there_and_no_row_of_a_table_beats_it() {
    let json = run("best col1 furs --format json").exits(0).json();
    let words: Vec<&str> = json["results"][0]["settings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|word| word.as_str().unwrap())
        .collect();
    let most = json["results"][0]["value"].as_i64().unwrap();
    assert_eq!(run(&format!("eval col1 {}", words.join(" "))).out, format!("{most}\n"));
    let table =
        run("table col1 furs rebels=0,50,100 --rows terrain,resource,river,road,worker,hudson,rebels --format csv")
            .exits(0)
            .out;
    let figures = table.lines().filter_map(|line| line.rsplit(',').next()?.parse::<i64>().ok());
    assert_eq!(figures.max(), Some(most));
}

#[test]
fn rows_are_ranked_and_vary_frees_only_its_inputs() {
    let ranked = run("best col1 food --rows terrain --vary plowed --format csv").exits(0).out;
    assert_eq!(
        ranked.lines().take(2).collect::<Vec<_>>(),
        ["terrain,yield,at", "plains,6,plowed food"]
    );
    assert_eq!(
        run("best col1 plains food --vary population --least").out,
        "1\nat population=32 food\n"
    );
    assert!(
        run("best col1 --rule move_cost hills/mountains no road").exits(0).out.starts_with("3\n")
    );
    run("best col1 mixed_forest plowed").exits(1).says("no situation with these settings is legal");
    run("best col1 --rule secondary_good").exits(2);
    run("best col1 --vary raod").exits(2).says("did you mean `road`?");
}

#[test]
fn a_shown_table_is_a_patch_that_changes_nothing() {
    for (ruleset, table) in
        [("col1", "Terrain"), ("col1", "Resource"), ("freeciv", "Terrain"), ("civ5", "Resource")]
    {
        let cells = run(&format!("show {ruleset} {table}")).exits(0).out;
        Folder::new()
            .write("m.yield", format!("extends {ruleset}\n{cells}"))
            .run("diff m.yield --exit-code")
            .exits(0);
    }
    assert_eq!(
        run("show col1 Terrain --format json").json()["grids"][0]["rows"]["conifer_forest"]["lumber"],
        3
    );
    run("show col1 terrain").exits(2).says("did you mean `Terrain`?");
}

#[test]
fn a_gain_is_the_total_less_the_bare_tile() {
    let cells = |flags: &str| {
        run(&format!("compare col1 freeciv civ5 {flags} --format json")).exits(0).json()["cells"]
            .clone()
    };
    let (bare, total, gain) = (cells(""), cells("--with river"), cells("--with river --gain"));
    let figure = |cells: &serde_json::Value, index: usize| cells[index]["value"].as_i64();
    for index in 0..gain.as_array().unwrap().len() {
        assert_eq!(
            figure(&gain, index),
            figure(&total, index).zip(figure(&bare, index)).map(|(all, bare)| all - bare)
        );
    }
    run("compare col1 freeciv --with river --gain").says("+1");
}

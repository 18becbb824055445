//! `fit`.

use crate::common::Folder;

#[test]
fn two_observations_put_the_expert_before_the_road() {
    let folder = Folder::new().with("examples/wrong-order", "guess");
    let fitted = folder
        .run("fit guess guess/observed.csv --reorder road,expert")
        .exits(0)
        .says("2 of 2: expert, road")
        .out;
    folder.write("fitted.yield", fitted).run("check fitted.yield --deny-warnings").exits(0);
    folder.run("verify fitted.yield guess/observed.csv").exits(0);
    folder
        .run("fit guess guess/observed.csv --reorder road,river,expert")
        .exits(0)
        .says("try next in the game: river expert");
    folder
        .edit("guess/observed.csv", "14", "15")
        .run("fit guess guess/observed.csv --reorder road,expert")
        .exits(1)
        .says("row 3: observed 15");
    folder.run("fit guess guess/observed.csv --reorder a,b,c,d,e,f,g,h,i,j").exits(2).says("limit");
}

#[test]
fn a_stage_takes_its_groups_conditions_along() {
    let folder = Folder::new();
    folder.write("s.csv", "terrain,road,worker,good,yield\nconifer_forest,yes,expert,lumber,20\nplains,no,expert,food,7\n");
    folder
        .write("fitted.yield", folder.run("fit s.csv --reorder expert,road").exits(0).out)
        .run("check fitted.yield")
        .exits(0);
    folder.run("verify fitted.yield s.csv").exits(0);
    assert_eq!(folder.read("fitted.yield").matches("fertile: when").count(), 1);
}

#[test]
fn a_shuffled_rule_is_put_back_in_an_equivalent_order() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..12 {
        let mut stage = |n: usize| {
            let operation = random
                .choice(["+1", "+3", "x2", "-2", "at least 2", "at most 7", "+50% round down"])
                .unwrap();
            format!(
                "s{n}: {operation} when {}\n",
                random.choice(["a", "b", "not c", "n > 1", "value > 2", "a or c"]).unwrap()
            )
        };
        let mut stages: Vec<String> = (0..5).map(&mut stage).collect();
        let text = |stages: &[String]| {
            format!(
                "input a: flag\ninput b: flag\ninput c: flag\ninput n: 0..3 = 0\nrule yield {{\nn\n{}}}\n",
                stages.concat()
            )
        };
        let folder = Folder::new();
        folder.write("true.yield", text(&stages));
        random.shuffle(&mut stages);
        folder.write("shuffled.yield", text(&stages)).write(
            "s.csv",
            folder.run("table true.yield --rows a,b,c,n --format csv").exits(0).out,
        );
        folder.write(
            "fitted.yield",
            folder
                .run("fit shuffled.yield s.csv --reorder s0,s1,s2,s3,s4")
                .exits(0)
                .says("One rule fits")
                .out,
        );
        folder.run("diff true.yield fitted.yield --exit-code").exits(0);
    }
}

#[test]
fn the_winner_builds_on_the_whole_stack() {
    let folder = Folder::new().with("tests/fixtures", ".");
    folder.write("a.yield", "input saw: flag\npatch yield { add { saw +1 lumber } }");
    folder.write("b.yield", "extends col1\npatch yield { add { twice: x2 lumber } }");
    folder.write("s.csv", "terrain,good,saw,yield\nconifer_forest,lumber,y,13\n");
    let fitted =
        folder.run("fit col1 s.csv --mod a.yield --mod b.yield --reorder saw,twice").exits(0).out;
    folder
        .write("f.yield", fitted)
        .run("check f.yield --deny-warnings")
        .exits(0)
        .says("1 test passed");

    folder.write("g.yield", "# allow(empty_mod)\nextends \"rules/small\" with \"mods/richer\"\nexpect yield == 1 at food");
    folder.run("check g.yield --deny-warnings").exits(0);
}

//! Mods that `build` writes, loaded in FreeCol's own engine.

use yieldc::Loader;

use crate::common::Folder;
use crate::freecol_engine::{Answer, MORALE, TILES, Trial};
use crate::games;

const LAND: &str = "terrain=tundra|desert|plains|prairie|grassland|savannah|marsh|swamp|\
    boreal_forest|scrub_forest|mixed_forest|broadleaf_forest|conifer_forest|tropical_forest|\
    wetland_forest|rain_forest|hills|mountains|arctic";
/// All but the depleted mine.
const RESOURCES: &str = "resource=none|wheat|oasis|game|beaver|prime_timber|minerals|ore_deposit|\
    silver_deposit|fishery|prime_sugar|prime_tobacco|prime_cotton";
/// Col1's morale from -2 to +2, at its usual difficulty.
const MORALES: [(u32, u32); 5] = [(16, 0), (8, 0), (1, 0), (1, 50), (1, 100)];

fn classic() -> String {
    format!("{}/freecol/rules/classic", games())
}

/// A ruleset like Col1, beside the engine with its port loaded.
struct Port {
    folder: Folder,
    source: String,
    report: String,
    trial: Trial,
}

impl Port {
    fn new(folder: Folder, source: String) -> Port {
        let command = format!("build {source} --onto {} --approximate --out out", classic());
        let report = folder.run(&command).exits(0).out.clone();
        let mod_path = folder.path("out").display().to_string();
        let trial = Trial { ruleset: Loader::new(&source).load().unwrap(), mod_path };
        Port { folder, source, report, trial }
    }

    /// Every tile that the source allows, at each morale.
    fn worked(&self) -> Vec<Answer> {
        let morales = MORALES.map(|(population, rebels)| format!("{population},{rebels}"));
        let rest = format!("hudson worker good population,rebels={}", morales.join("|"));
        let water = "terrain=ocean|sea_lane resource=none|fishery river water_neighbours";
        let mut answers = self.trial.ask("yield", &format!("{water} {rest}"));
        answers.extend(
            self.trial.ask("yield", &format!("{LAND} {RESOURCES} river road plowed {rest}")),
        );
        answers
    }

    /// The number of situations in which yieldc says that the build differs from its source.
    fn said(&self, rule: &str, settings: &str) -> usize {
        let command = format!("diff {} out --rule {rule} {settings} --format json", self.source);
        let json = self.folder.run(&format!("{command} --data-path {}/freecol", games())).json();
        json["rules"][0]["changed"]["count"].as_str().unwrap().parse().unwrap()
    }

    /// Gives the engine's mistakes at each morale, after holding yieldc's account of them to it.
    fn score(&self) -> Vec<usize> {
        let answers = self.worked();
        let read_back = Trial::new(self.trial.mod_path.clone()).ruleset;
        let rule = read_back.rule("yield").unwrap();
        let mut evaluator = rule.evaluator();
        let score = |(population, rebels): (u32, u32)| {
            let morale = format!("population={population} rebels={rebels}");
            let answers =
                Vec::from_iter(answers.iter().filter(|it| it.settings.ends_with(&morale)));
            assert_eq!(answers.len(), 36_450);
            let mut on_shared_tiles = 0;
            for Answer { settings, ours, theirs } in
                answers.iter().filter(|it| it.ours != it.theirs)
            {
                let situation = read_back.situation(settings).unwrap();
                let Ok(value) = evaluator.evaluate(&situation) else { continue };
                assert_eq!(
                    value.as_number().unwrap().to_f64(),
                    *theirs,
                    "not {ours} at {settings}"
                );
                // On land the engine was asked about one of the 9 numbers of water neighbours.
                on_shared_tiles += if settings.contains("water_neighbours") { 1 } else { 9 };
            }
            let said = self.said("yield", &format!("{morale} conquistador docks ai=no"));
            assert_eq!(said, on_shared_tiles, "{morale}");
            answers.iter().filter(|answer| answer.ours != answer.theirs).count()
        };
        MORALES.into_iter().map(score).collect()
    }
}

#[test]
fn col1_in_the_engine_differs_only_in_what_build_says() {
    let port = Port::new(Folder::new(), "col1".to_owned());
    let scores = port.score();
    let axes = format!("difficulty {LAND} {RESOURCES} river plowed good rebels=0|50|100");
    let squares = port.trial.ask("center_yield", &axes);
    let wrong = squares.iter().filter(|answer| answer.ours != answer.theirs).count();
    println!("at morale -2 to +2: {scores:?}; on the colony square: {wrong}");
    assert!(scores[0] <= 2122 && scores[1..] == [300; 4], "{scores:?}");
    assert!(squares.len() == 21_060 && wrong <= 153, "{wrong} of {}", squares.len());
    // At neutral morale the 300 are the same at each of the 5 difficulties.
    assert!(port.report.contains("\nyield changes in 1,500 of "), "{}", port.report);
    let neutral = squares.iter().filter(|it| it.settings.ends_with("=0") && it.ours != it.theirs);
    let is_shared =
        |it: &&Answer| !(it.settings.contains("arctic") && it.settings.contains("plowed=yes"));
    let line = format!("\ncenter_yield changes in {} of ", neutral.filter(is_shared).count());
    assert!(port.report.contains(&line), "{line}\n{}", port.report);

    // The account is of the files as they are read back, so it holds wherever the reader does.
    let built = Trial::new(port.trial.mod_path.clone());
    let workers = "worker=free_colonist|expert|convert|expert_farmer|veteran_soldier";
    built.assert_agrees("yield", &format!("{TILES} hudson {workers} good {MORALE}"));
    built.assert_agrees("center_yield", &format!("difficulty {TILES} good rebels=0|50|100"));
    built.assert_agrees("yield", "difficulty docks population rebels good=food|fish");
}

#[test]
fn a_mod_of_col1_comes_as_near() {
    let folder = Folder::new();
    folder.write(
        "m.yield",
        "extends col1\n\
         patch Terrain {\n name food cotton silver\n prairie 1 2 0\n hills 2 0 1\n tundra 0 1 1\n}\n\
         patch Resource {\n name food furs\n game 1 4\n}\n\
         patch yield {\n replace convert { convert +2 crops, ore }\n}\n",
    );
    let source = folder.path("m.yield").display().to_string();
    assert_eq!(Port::new(folder, source).score()[1..], [300; 4]);
}

#[test]
fn a_mod_of_classic_plays_as_it_is_written() {
    let folder = Folder::new();
    let changes = "
        add Resource {
          name      furs
          reindeer  3
        }
        patch Terrain {
          name    sugar  food  move  defence  work  resources
          tundra  2      1     2     25%      6     reindeer
        }
        patch Resource {
          name  furs
          game  4
        }
        patch Difficulty {
          name          bad_above
          conquistador  8
        }
        replace let road_move = 2 / 3
        patch yield {
          before government { deep_mines: +1 ore when hills or mountains }
          after government { pelts: x3 furs when beaver and is_specialist }
          after road_ore { carts: +specialist_factor cotton when road }
          remove wheat_food
        }";
    folder.write("m.yield", format!("extends \"{}\"\n{changes}\n", classic()));
    folder.run("build m.yield --out out").exits(0);
    let ruleset = Loader::new(folder.path("m.yield").display().to_string()).load().unwrap();
    let trial = Trial { ruleset, mod_path: folder.path("out").display().to_string() };
    let workers = "worker=free_colonist|expert|convert|expert_farmer";
    trial.assert_agrees("yield", &format!("{TILES} hudson=yes {workers} good {MORALE}"));
    trial.assert_agrees("center_yield", &format!("{TILES} good rebels=0|50"));
    trial.assert_agrees("move_cost", "terrain=tundra|plains|hills road from_road");
    trial.assert_agrees("defence", "terrain=tundra|plains|hills fortified");
    trial.assert_agrees("plow.turns", "terrain hardy");
}

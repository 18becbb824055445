//! yieldc beside FreeCol's own engine, which `Ask.java` puts the same questions to.
//!
//! It needs a JDK, and the game's jar in `YIELDC_GAMES/../java`, where Debian has it.

use std::fs::File;

use yieldc::{Loader, Ruleset, Setting};

use crate::common::{Folder, root};
use crate::games;

/// Inputs that vary together: their names, and each choice of values, with commas between.
struct Axis {
    names: String,
    choices: Vec<String>,
}

pub struct Answer {
    pub settings: String,
    pub ours: f64,
    pub theirs: f64,
}

pub struct Trial {
    /// What gives yieldc's answers.
    pub ruleset: Ruleset,
    /// The mod that the engine loads on `classic`.
    pub mod_path: String,
}

impl Trial {
    pub fn new(mod_path: String) -> Self {
        let loader = Loader::new(format!("{}/freecol/rules/classic", games())).with_mod(&mod_path);
        Trial { ruleset: loader.load().unwrap(), mod_path }
    }

    /// An axis is an input's name, for all its values, or else `a,b=1,2|3,4`.
    fn axis(&self, word: &str) -> Axis {
        match word.split_once('=') {
            Some((names, choices)) => {
                Axis { names: names.into(), choices: choices.split('|').map(Into::into).collect() }
            }
            None => Axis {
                names: word.into(),
                choices: self.ruleset.input(word).unwrap().values().collect(),
            },
        }
    }

    /// Each legal situation along the axes, as a row, with yieldc's answer.
    fn answers(&self, rule: &str, axes: &[Axis]) -> Vec<(String, f64)> {
        let settings = |axis: &Axis, choice: &String| -> Vec<Setting> {
            let pairs = axis.names.split(',').zip(choice.split(','));
            pairs
                .map(|(name, value)| self.ruleset.setting(&format!("{name}={value}")).unwrap())
                .collect()
        };
        let settings: Vec<Vec<Vec<Setting>>> = axes
            .iter()
            .map(|axis| axis.choices.iter().map(|it| settings(axis, it)).collect())
            .collect();
        let (rule, mut situation) =
            (self.ruleset.rule(rule).unwrap(), self.ruleset.situation("").unwrap());
        let (mut evaluator, mut answers, mut at) =
            (rule.evaluator(), Vec::new(), vec![0; axes.len()]);
        loop {
            for (choices, choice) in settings.iter().zip(&at) {
                choices[*choice].iter().for_each(|setting| situation.set(setting).unwrap());
            }
            match evaluator.evaluate(&situation) {
                Ok(value) => {
                    let cells = axes.iter().zip(&at).map(|(axis, choice)| &*axis.choices[*choice]);
                    answers.push((
                        Vec::from_iter(cells).join(","),
                        value.as_number().unwrap().to_f64(),
                    ));
                }
                Err(reason) => {
                    assert!(matches!(reason, yieldc::NoValue::Impossible(_)), "{reason}")
                }
            }
            let Some(turning) = (0..at.len()).rfind(|it| at[*it] + 1 < axes[*it].choices.len())
            else {
                return answers;
            };
            at[turning] += 1;
            at[turning + 1..].fill(0);
        }
    }

    /// The last axis turns fastest, so those that need a new tile should be first.
    pub fn ask(&self, rule: &str, axes: &str) -> Vec<Answer> {
        let axes: Vec<Axis> = axes.split_whitespace().map(|word| self.axis(word)).collect();
        let (ours, folder) = (self.answers(rule, &axes), Folder::new());
        let head = Vec::from_iter(axes.iter().map(|axis| &*axis.names)).join(",");
        let rows = [&head].into_iter().chain(ours.iter().map(|(row, _)| row));
        folder.write("rows.csv", rows.flat_map(|row| [row, "\n"]).collect::<String>());
        let mut java = folder.command("java");
        java.args(["-XX:+UseSerialGC", "-cp", &format!("{}/../java/FreeCol.jar", games())]);
        java.arg(root("tests/games/Ask.java"));
        java.args([rule, &format!("{}/freecol", games()), "classic", &self.mod_path]);
        // The engine looks for its experts again only if some mod loads whole, as this one does.
        java.arg(format!("{}/freecol/mods/classic_ui", games()));
        let output = java.stdin(File::open(folder.path("rows.csv")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let theirs = String::from_utf8(output.stdout).unwrap();
        assert!(!ours.is_empty() && theirs.lines().count() == ours.len());
        let answer = |((row, ours), theirs): ((String, f64), &str)| {
            let words =
                head.split(',').zip(row.split(',')).map(|(name, it)| format!("{name}={it}"));
            Answer {
                settings: Vec::from_iter(words).join(" "),
                ours,
                theirs: theirs.parse().unwrap(),
            }
        };
        ours.into_iter().zip(theirs.lines()).map(answer).collect()
    }

    /// Gives the number of situations.
    pub fn assert_agrees(&self, rule: &str, axes: &str) -> usize {
        let answers = self.ask(rule, axes);
        for Answer { settings, ours, theirs } in &answers {
            // The engine's defence is a float, where ours is an exact multiplier.
            let gap = (theirs - ours).abs();
            assert!(gap < 1e-5, "{rule} is {ours}, but {theirs} in the engine, at {settings}");
        }
        answers.len()
    }
}

pub const TILES: &str = "terrain resource river road plowed";
/// At the usual difficulty these give each colony bonus from -2 to +2, with or without a mod.
pub const MORALE: &str = "population,rebels=32,0|9,0|1,0|1,50|1,100";

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn col1_by_hand_agrees_on_every_legal_tile() {
    let extra = std::env::var("YIELDC_EXTRA").unwrap();
    let trial = Trial::new(format!("{extra}/samples/freecol-col1-by-hand"));
    let water = "terrain=ocean|lake|sea_lane|great_river resource river";
    let situations = [
        trial.assert_agrees("yield", &format!("{TILES} hudson worker good {MORALE}")),
        trial.assert_agrees(
            "yield",
            &format!("{water} water_neighbours=6|8 docks worker good {MORALE}"),
        ),
        trial.assert_agrees("center_yield", &format!("difficulty {TILES} good {MORALE}")),
        trial.assert_agrees("yield", "difficulty population rebels good=food"),
    ];
    println!("{} situations", situations.iter().sum::<usize>());
}

#[test]
fn a_mod_full_of_quirks_agrees_in_every_rule() {
    let trial = Trial::new(root("tests/games/quirks").display().to_string());
    let workers = "worker=free_colonist|expert|convert|expert_lumber_jack|woodwright";
    trial.assert_agrees("yield", &format!("{TILES} hudson=yes {workers} good {MORALE}"));
    trial.assert_agrees(
        "center_yield",
        &format!("difficulty=discoverer|viceroy {TILES} good {MORALE}"),
    );
    let land = "terrain=plains|marsh|hills|mountains|tundra|rain_forest";
    let steps = "settlement=none|colony from_road from_river diagonal";
    trial.assert_agrees("move_cost", &format!("{land} road river {steps}"));
    let sites = "settlement=none|colony|stockade|fort";
    trial.assert_agrees("defence", &format!("{land} {sites} fortified"));
    // Beside a defensive town hall, fortifying in a fortress depends on the order of a hash table.
    trial.assert_agrees("defence", &format!("{land} settlement=fortress"));
    let check = format!("check {}/freecol/rules/classic --mod {}", games(), trial.mod_path);
    Folder::new().run(&check).says("may take `model.building.townHall` for a colony's walls");
    for job in ["clear", "plow", "build_road"] {
        trial.assert_agrees(&format!("{job}.turns"), "terrain hardy");
    }
}

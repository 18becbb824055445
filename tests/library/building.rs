//! `Loader::build`, and that how a mod is written does not change what is built.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fastrand::Rng;
use yieldc::{Build, BuildOptions, Loader};

fn fixture(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

fn build(base: &str, text: &str, options: &BuildOptions) -> Build {
    let loader = Loader::new(fixture(base)).with_mod_source("m", text);
    loader.build(options).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

#[test]
fn a_build_has_files_only_if_it_is_proved_or_may_be_approximate() {
    let options = BuildOptions::new("out");
    let exact = build("unciv/isles", "patch Terrain {\nname food\nplains 4\n}", &options);
    assert!(exact.is_proved && exact.obstacles.is_empty());
    let terrains = &exact.files.unwrap()[&PathBuf::from("jsons/Terrains.json")];
    assert!(String::from_utf8_lossy(terrains).contains("\"food\": 4"));
    assert!(exact.report.text.contains("proved identical"));

    let capped = "patch yield { add { cap: at most 1 } }";
    let refused = build("unciv/isles", capped, &options);
    assert!(!refused.is_proved && refused.files.is_none());
    assert_eq!(refused.obstacles[0].code(), "cannot_build");
    let nearest = build("unciv/isles", capped, &options.approximate());
    assert!(!nearest.is_proved && nearest.files.is_some());
}

struct Game {
    base: &'static str,
    /// A cell to patch, as its column and its row.
    cell: [&'static str; 2],
    /// Where stages go in `yield`.
    place: &'static str,
    /// Each as its operator, its amount and what follows that.
    operations: &'static [[&'static str; 3]],
    conditions: &'static [&'static str],
}

const GAMES: [Game; 4] = [
    Game {
        base: "tiny",
        cell: ["food", "meadow"],
        place: "after resource_output",
        operations: &[["+", "2", " food"], ["-", "1", ""], ["+", "50", "% round down trade"]],
        conditions: &[
            "terrain.water",
            "road in extras",
            "government == council",
            "resource == bees",
            "city_center or radio in techs",
            "value > 0",
        ],
    },
    Game {
        base: "rules/isles",
        cell: ["food", "lea"],
        place: "after government",
        operations: &[["+", "2", " food"], ["x ", "2", " lumber"], ["+", "50", "%"]],
        conditions: &[
            "terrain == lea",
            "colonist == sawyer",
            "resource == berries",
            "terrain.forest",
        ],
    },
    Game {
        base: "unciv/isles",
        cell: ["food", "plains"],
        place: "before from_improvement",
        operations: &[["+", "1", " gold"], ["-", "2", " food, faith"]],
        conditions: &[
            "top_feature.wonder",
            "has_fresh_water",
            "resource_is_visible",
            "terrain_counts",
            "era == noon",
            "canals in techs or golden_age",
        ],
    },
    Game {
        base: "names/NAMES.TXT",
        cell: ["food", "tundra"],
        place: "after expert",
        operations: &[["+", "1", " food"]],
        conditions: &["road", "terrain == plains"],
    },
];

/// Writes one mod. With a generator, it adds what must not matter.
struct Writer {
    noise: Option<Rng>,
    lets: Vec<String>,
}

impl Writer {
    fn maybe(&mut self) -> bool {
        self.noise.as_mut().is_some_and(Rng::bool)
    }

    /// Its words are ones that back ends look for.
    fn comment(&mut self) -> &'static str {
        if self.maybe() { " # value [government] center_ top_feature.wonder\n" } else { "" }
    }

    fn disguised(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        if self.maybe() {
            text = text.replace("top_feature.", "(top_feature).").replace("terrain.", "(terrain).");
        }
        // A let can't read `value`.
        while !text.contains("value >") && self.maybe() {
            self.lets.push(format!("let part_{} = {text}\n", self.lets.len()));
            text = format!("part_{}", self.lets.len() - 1);
        }
        if self.maybe() || text.contains(" or ") {
            format!("({text}{})", self.comment())
        } else {
            text
        }
    }

    fn stage(&mut self, game: &Game, random: &mut Rng) -> String {
        let [operator, amount, rest] = random.choice(game.operations).unwrap();
        let count = random.usize(1..=3);
        let mut parts = Vec::new();
        for condition in random.choose_multiple(game.conditions, count) {
            let part = self.disguised(condition);
            let is_negated = random.u8(..4) == 0;
            parts.push(if is_negated { self.disguised(&format!("not ({part})")) } else { part });
        }
        if parts.len() > 1 && !parts.iter().any(|part| part.contains("value >")) {
            let last_two = parts.split_off(parts.len() - 2).join(" and ");
            parts.push(self.disguised(&last_two));
        }
        format!("{operator}{}{rest} when {}", self.disguised(amount), parts.join(" and "))
    }

    fn text(mut self, game: &Game, seed: u64) -> String {
        let random = &mut Rng::with_seed(seed);
        let label = if self.noise.is_some() { "renamed" } else { "original" };
        let stage = |number| format!("{label}_{number}: {}\n", self.stage(game, random));
        let stages: String = (0..2).map(stage).collect();
        let ([column, row], place, comment) = (game.cell, game.place, self.comment());
        format!(
            "{comment}patch Terrain {{\nname {column}\n{row} 5{comment}\n}}\n{}\
             patch yield {{ {place} {{\n{stages}}} }}\n",
            self.lets.concat()
        )
    }
}

#[test]
fn comments_labels_brackets_and_lets_change_no_built_file() {
    let options = BuildOptions::new("out").approximate();
    for game in &GAMES {
        for seed in 0..if game.base.starts_with("names") { 1 } else { 12 } {
            let [plain, noisy] = [None, Some(Rng::with_seed(seed))]
                .map(|noise| Writer { noise, lets: Vec::new() }.text(game, seed));
            let [first, second] = [&plain, &noisy].map(|text| {
                let built = build(game.base, text, &options);
                let file = |(path, bytes): (PathBuf, Vec<u8>)| {
                    (path, String::from_utf8_lossy(&bytes).replace("renamed_", "original_"))
                };
                let files = built.files.unwrap_or_else(|| panic!("{text}\n{:#?}", built.obstacles));
                (built.is_proved, files.into_iter().map(file).collect::<BTreeMap<_, _>>())
            });
            assert!(first == second, "{plain}\n{noisy}\n{first:#?}\n{second:#?}");
        }
    }
}

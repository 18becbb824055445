//! Completion, hover and go to definition in the games' own files.

use fastrand::Rng;
use serde_json::{Value, json};

use super::Editor;
use crate::common::Folder;

struct Session {
    editor: Editor,
    file: &'static str,
    version: usize,
}

impl Session {
    fn new(fixture: &str, file: &'static str) -> Self {
        let mut editor =
            Editor::start(Folder::new().with(&format!("tests/fixtures/{fixture}"), "rules/tiny"));
        editor.open(file);
        Session { editor, file, version: 1 }
    }

    /// Asks at the `|` in a file's new text.
    fn ask(&mut self, feature: &str, marked: &str) -> Value {
        let (before, after) = marked.split_once('|').unwrap();
        self.version += 1;
        self.editor.send(self.editor.change(self.file, self.version, &format!("{before}{after}")));
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        let params =
            json!({ "textDocument": { "uri": self.editor.uri(self.file) }, "position": position });
        self.editor.request(&format!("textDocument/{feature}"), params)
    }

    fn edited(&self, old: &str, new: &str) -> String {
        let text = self.editor.folder.read(self.file);
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    }

    #[track_caller]
    fn offers(&mut self, old: &str, new: &str, wanted: &str, unwanted: &str) {
        let items = self.ask("completion", &self.edited(old, new));
        let labels: Vec<&str> =
            items.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap()).collect();
        assert!(labels.contains(&wanted) && !labels.contains(&unwanted), "at {new}: {labels:?}");
    }

    #[track_caller]
    fn explains(&mut self, marked: &str, words: &str) {
        let hover = self.ask("hover", &self.edited(&marked.replace('|', ""), marked));
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|it| it.contains(words)),
            "at {marked}: {hover}"
        );
    }

    #[track_caller]
    fn leads(&mut self, marked: &str, file: &str) {
        let place = self.ask("definition", &self.edited(&marked.replace('|', ""), marked));
        assert!(place["uri"].as_str().is_some_and(|it| it.ends_with(file)), "at {marked}: {place}");
    }

    /// A request that fails is caught by the editor's own assertion.
    fn answers_anywhere(mut self) {
        let (text, mut random) = (self.editor.folder.read(self.file), Rng::with_seed(7));
        for _ in 0..150 {
            let (at, end) = (random.usize(..=text.len()), random.usize(..=text.len()));
            let typed = random.choice(["", "\"", "é", "[", "<", "{", "\\", "\n", "/*"]).unwrap();
            let rest = &text[at..end.max(at)];
            assert!(self.ask("completion", &format!("{}{typed}|{rest}", &text[..at])).is_array());
        }
        self.editor.leave();
    }
}

#[test]
fn unciv() {
    let mut session = Session::new("unciv/isles", "rules/tiny/jsons/Buildings.json");
    session.explains("\"co|st\"", "a whole number");
    session.explains("from [Bar|ley]", "This is a resource");
    session.explains("[+1 Happiness] from ev|ery", "[stats] from every");
    session.leads("from [Bar|ley]", "TileResources.json");
    let cost = "\"cost\": 40,";
    session.offers(cost, "\"requiredTech\": \"|\",", "Canals", "Barley");
    session.offers(cost, "\"requ|", "requiredTech", "unitType");
    session.offers(cost, "// {\nisWonder: |,", "true", "Canals");
    let unique = "[+1 Happiness] from every [Maltings]";
    session.offers(unique, "Free |", "Free [unit] appears", "Founds a new city");
    session.offers(unique, "Free [|] appears", "Warrior", "Canals");
    session.offers(unique, "Unbuildable <|", "when at war", "Unbuildable");
    session.offers(unique, "Unbuildable <after discovering [|]>", "Canals", "Warrior");
    let items = session.ask("completion", "[{\"uniques\": [\"Free [War|r] appears\"]}]");
    let range = &items[0]["textEdit"]["range"];
    assert_eq!([&range["start"]["character"], &range["end"]["character"]], [21, 25]);
    session.answers_anywhere();
}

#[test]
fn freeciv() {
    let mut session = Session::new("tiny", "rules/tiny/buildings.ruleset");
    session.explains("build_c|ost", "a whole number");
    session.leads("\"Tech\", \"Ra|dio\"", "techs.ruleset");
    session.offers("upkeep = 0", "up|", "upkeep", "firepower");
    session.offers("\"GreatWonder\"", "\"|\"", "SmallWonder", "Radio");
    let row = "\"Tech\", \"Radio\", \"World\"";
    session.offers(row, "\"|", "Gov", "Radio");
    session.offers(row, "\"Tech\", \"Radio\", \"World\" ; \"\n\"Gov\", \"|\"", "Council", "Radio");
    session.offers(row, "\"Nation\", \"|\", \"Player\"", "Islander", "Radio");
    session.offers(row, "\"Tech\", \"Radio\", \"|\"", "Player", "Adjacent");
    session.answers_anywhere();
}

#[test]
fn a_file_that_no_tile_needs_has_its_findings_too() {
    let mut session = Session::new("tiny", "rules/tiny/nations.ruleset");
    session.leads("style = \"Pl|ain\"", "styles.ruleset");
    session.ask("hover", &session.edited("style = \"Plain\"", "style = \"Plaiin|\""));
    assert_eq!(session.editor.findings(session.file), ["game_name:16"]);
    session.editor.leave();
}

#[test]
fn freecol() {
    let mut session = Session::new("rules/isles", "rules/tiny/specification.xml");
    session.explains("is-far|med=", "true or false");
    session.leads("goods-type=\"model.goods.gr|ain\"", "specification.xml");
    let section = "<unit-types>";
    session.offers(section, "<unit-types><|", "unit-type", "tile-type");
    session.offers(section, "<unit-types><unit-type id=\"a\" of|", "offence", "modifier");
    session.offers(
        section,
        "<unit-types><!-- <a> --><unit-type id=\"a\"><|",
        "modifier",
        "offence",
    );
    let modifier = "<unit-types><unit-type id=\"a\"><modifier type=\"|\"/></unit-type>";
    session.offers(section, modifier, "additive", "true");
    let ability = "<unit-types><unit-type id=\"a\"><ability id=\"model.|\"/></unit-type>";
    session.offers(section, ability, "model.ability.person", "model.goods.grain");
    session.answers_anywhere();
}

//! Reads `ruleset.toml`. Each key is read on its own, so one run finds every mistake.

mod page;

use std::hash::Hash;

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::page::Page;
use crate::diagnostic::{Code, Finding, Findings, Severity};
use crate::source::{FileId, Name, Span};
use crate::syntax::stray_character;

pub const FILE_NAME: &str = "ruleset.toml";
/// The version of the language that this program reads.
pub const LANGUAGE: i64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    pub description: Option<String>,
    /// The severity to give each lint, or `None` to hide it.
    pub lints: IndexMap<Code, Option<Severity>>,
    pub vocabulary: Vocabulary,
    pub page: Page,
    pub best: Best,
    /// By rule, whether a tile gives all of its goods at once, and not just the one that is chosen.
    pub goods_add_up: IndexMap<String, (Name, bool)>,
    /// Shown wherever the actions are, such as where their times come from.
    pub work_note: Option<String>,
    /// The settings of language 1 that no longer do anything. `check --fix` removes them.
    pub retired: Vec<Span>,
}

/// How the best buildable tiles are laid out.
#[derive(Clone, Debug, Default)]
pub struct Best {
    /// The input for a game's progress, such as its era.
    pub by: Option<Name>,
    /// What a player may choose for a tile. With none, it is what the actions set.
    pub vary: Vec<Name>,
    /// A let that holds of the tiles to leave out, such as those that take a great person.
    pub without: Option<Name>,
}

/// What the words that `compare` shares between games mean in one of them.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// The words that name tiles.
    pub tiles: Vec<Name>,
    pub goods: IndexMap<String, Vec<Name>>,
    /// Each word's settings, separated by spaces.
    pub words: IndexMap<String, Name>,
    pub note: Option<String>,
    /// The rules that are too incomplete to stand beside other games', each with the reason.
    pub lacks: IndexMap<String, Name>,
    /// By word and rule, the rule that answers in its place.
    pub instead: IndexMap<(String, String), Name>,
}

impl Manifest {
    /// Takes from an engine's manifest all that this one, in a game's folder, leaves unsaid.
    pub fn rest_on(&mut self, engine: Manifest) {
        self.inherit(&engine);
        self.description = self.description.take().or(engine.description);
        for (lint, level) in engine.lints {
            self.lints.entry(lint).or_insert(level);
        }
    }

    /// Takes from a base's manifest what this one leaves unsaid.
    pub fn inherit(&mut self, base: &Manifest) {
        let (own, base_words) = (&mut self.vocabulary, &base.vocabulary);
        let new_tiles = own
            .tiles
            .iter()
            .filter(|tile| base_words.tiles.iter().all(|other| other.text != tile.text));
        own.tiles = base_words.tiles.iter().chain(new_tiles).cloned().collect();
        inherit_entries(&mut own.goods, &base_words.goods);
        inherit_entries(&mut own.words, &base_words.words);
        inherit_entries(&mut own.lacks, &base_words.lacks);
        inherit_entries(&mut own.instead, &base_words.instead);
        own.note = own.note.take().or_else(|| base_words.note.clone());
        self.work_note = self.work_note.take().or_else(|| base.work_note.clone());
        self.page.inherit(&base.page);
        self.best.by = self.best.by.take().or_else(|| base.best.by.clone());
        self.best.without = self.best.without.take().or_else(|| base.best.without.clone());
        self.best.vary.extend_from_slice(&base.best.vary);
        inherit_entries(&mut self.goods_add_up, &base.goods_add_up);
    }

    pub fn adds_up(&self, rule: &str) -> bool {
        self.goods_add_up.get(rule).is_none_or(|(_, adds_up)| *adds_up)
    }
}

fn inherit_entries<K: Clone + Eq + Hash, V: Clone>(
    own: &mut IndexMap<K, V>,
    base: &IndexMap<K, V>,
) {
    *own = base.clone().into_iter().chain(std::mem::take(own)).collect();
}

type Value<'a> = Spanned<DeValue<'a>>;

struct Reading<'a> {
    file: FileId,
    findings: &'a mut Findings,
}

pub fn parse(file: FileId, text: &str, findings: &mut Findings) -> Manifest {
    let (table, errors) = DeTable::parse_recoverable(text);
    let mut bad_lines = Vec::new();
    for error in &errors {
        let range = error.span().unwrap_or(0..0);
        let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        let start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
        if !bad_lines.contains(&start) {
            bad_lines.push(start);
            let line = text[start..].lines().next().unwrap_or_default();
            let plain = || {
                Finding::new(Code::BadManifest, Span::new(file, range), error.message())
                    .help("this file is TOML: `key = \"text\"`, under `[section]` headings")
            };
            findings.push(
                stray_character(file, start, line.split('#').next().unwrap_or_default())
                    .unwrap_or_else(plain),
            );
        }
    }
    let mut manifest = Manifest::default();
    let mut later = Findings::default();
    Reading { file, findings: &mut later }.top_level(table.into_inner(), &mut manifest);
    let on_bad_line = |finding: &Finding| {
        bad_lines.contains(&text[..finding.span.range().start].rfind('\n').map_or(0, |end| end + 1))
    };
    findings.extend(later.into_iter().filter(|finding| !on_bad_line(finding)));
    manifest
}

impl Reading<'_> {
    fn top_level(&mut self, table: DeTable, manifest: &mut Manifest) {
        for (key, value) in self.entries(table) {
            match key.text.as_str() {
                "name" => manifest.name = self.text(&key, value).map(|name| name.text),
                "version" => manifest.version = self.text(&key, value).map(|name| name.text),
                "description" => {
                    manifest.description = self.text(&key, value).map(|name| name.text)
                }
                "language" => self.language(&key, value),
                "added_names" => manifest.retired.push(self.setting(&key, &value)),
                "lints" => self.lints(&key, value, manifest),
                "compare" => self.vocabulary(&key, value, &mut manifest.vocabulary),
                "doc" => self.page(&key, value, &mut manifest.page),
                "goods_add_up" => self.goods_add_up(&key, value, manifest),
                "plan" => self.plan(&key, value, manifest),
                "best" => self.best(&key, value, &mut manifest.best),
                "extends" => {
                    let finding = Finding::new(
                        Code::BadManifest,
                        key.span,
                        "`extends` does not belong in the manifest",
                    );
                    self.findings
                        .push(finding.help("write `extends NAME` in one of the `.yield` files"));
                }
                _ => self.unknown(
                    &key,
                    "key",
                    [
                        "name",
                        "version",
                        "description",
                        "language",
                        "lints",
                        "compare",
                        "doc",
                        "goods_add_up",
                        "plan",
                        "best",
                    ],
                ),
            }
        }
    }

    fn language(&mut self, key: &Name, value: Value) {
        let span = Span::new(self.file, value.span());
        if let Some(other) = self
            .read::<i64>(key, value, "a number: `language = 1`")
            .filter(|language| *language != LANGUAGE)
        {
            let finding = Finding::new(
                Code::BadManifest,
                span,
                format!("this yieldc reads language {LANGUAGE}, not {other}"),
            );
            self.findings.push(
                finding.help(format!("write `language = {LANGUAGE}`, or install a newer yieldc")),
            );
        }
    }

    fn lints(&mut self, key: &Name, value: Value, manifest: &mut Manifest) {
        for (lint, level) in self.section(key, value) {
            if lint.text == Code::SignedCell.name() {
                manifest.retired.push(self.setting(&lint, &level));
            }
            let level = self.text(&lint, level).and_then(|level| match level.text.as_str() {
                "allow" => Some(None),
                "warn" => Some(Some(Severity::Warning)),
                "deny" => Some(Some(Severity::Error)),
                _ => {
                    self.unknown(&level, "level", ["allow", "warn", "deny"]);
                    None
                }
            });
            match Code::lint_named(&lint.text) {
                Some(code) => manifest.lints.extend(level.map(|level| (code, level))),
                None => self.unknown(&lint, "lint", Code::lints().map(Code::name)),
            }
        }
    }

    fn vocabulary(&mut self, key: &Name, value: Value, vocabulary: &mut Vocabulary) {
        for (key, value) in self.section(key, value) {
            match key.text.as_str() {
                "tiles" => vocabulary.tiles = self.texts(&key, value),
                "note" => vocabulary.note = self.text(&key, value).map(|note| note.text),
                "goods" => {
                    for (good, members) in self.section(&key, value) {
                        vocabulary.goods.insert(good.text.clone(), self.texts(&good, members));
                    }
                }
                "words" => {
                    for (word, settings) in self.section(&key, value) {
                        vocabulary.words.extend(
                            self.text(&word, settings).map(|settings| (word.text, settings)),
                        );
                    }
                }
                "lacks" => {
                    for (rule, reason) in self.section(&key, value) {
                        let reason = self.text(&rule, reason);
                        vocabulary.lacks.extend(reason.map(|reason| (rule.text, reason)));
                    }
                }
                "instead" => {
                    for (word, rules) in self.section(&key, value) {
                        for (rule, other) in self.section(&word, rules) {
                            let key = (word.text.clone(), rule.text.clone());
                            vocabulary
                                .instead
                                .extend(self.text(&rule, other).map(|other| (key, other)));
                        }
                    }
                }
                _ => self.unknown(
                    &key,
                    "key",
                    ["tiles", "note", "goods", "words", "lacks", "instead"],
                ),
            }
        }
    }

    fn goods_add_up(&mut self, key: &Name, value: Value, manifest: &mut Manifest) {
        for (rule, value) in self.section(key, value) {
            if let Some(adds_up) = self.read(&rule, value, "`true` or `false`") {
                manifest.goods_add_up.insert(rule.text.clone(), (rule, adds_up));
            }
        }
    }

    fn plan(&mut self, key: &Name, value: Value, manifest: &mut Manifest) {
        for (key, value) in self.section(key, value) {
            match key.text.as_str() {
                "note" => manifest.work_note = self.text(&key, value).map(|note| note.text),
                _ => self.unknown(&key, "key", ["note"]),
            }
        }
    }

    fn best(&mut self, key: &Name, value: Value, best: &mut Best) {
        for (key, value) in self.section(key, value) {
            match key.text.as_str() {
                "by" => best.by = self.text(&key, value),
                "vary" => best.vary = self.texts(&key, value),
                "without" => best.without = self.text(&key, value),
                _ => self.unknown(&key, "key", ["by", "vary", "without"]),
            }
        }
    }

    fn setting(&self, key: &Name, value: &Value) -> Span {
        key.span.to(Span::new(self.file, value.span()))
    }

    fn entries<'t>(&self, table: DeTable<'t>) -> Vec<(Name, Value<'t>)> {
        table
            .into_iter()
            .map(|(key, value)| {
                (
                    Name {
                        span: Span::new(self.file, key.span()),
                        text: key.into_inner().into_owned(),
                    },
                    value,
                )
            })
            .collect()
    }

    fn section<'t>(&mut self, key: &Name, value: Value<'t>) -> Vec<(Name, Value<'t>)> {
        if let DeValue::Table(table) = value.into_inner() {
            return self.entries(table);
        }
        let finding =
            Finding::new(Code::BadManifest, key.span, format!("`{key}` must be a section"));
        self.findings.push(
            finding
                .help("put its name in square brackets on a line of its own, with its keys below"),
        );
        Vec::new()
    }

    fn read<T: DeserializeOwned>(&mut self, key: &Name, value: Value, wanted: &str) -> Option<T> {
        let wrong = Finding::new(
            Code::BadManifest,
            Span::new(self.file, value.span()),
            format!("this is not a value for `{key}`"),
        );
        self.findings.accept(
            T::deserialize(value.into_deserializer())
                .map_err(|_| wrong.help(format!("write {wanted}"))),
        )
    }

    fn text(&mut self, key: &Name, value: Value) -> Option<Name> {
        let span = Span::new(self.file, value.span());
        Some(Name { text: self.read(key, value, "text in double quotes")?, span })
    }

    /// A list of texts, or one text alone.
    fn texts(&mut self, key: &Name, value: Value) -> Vec<Name> {
        let items =
            value.get_ref().as_array().map_or_else(|| vec![value.clone()], |items| items.to_vec());
        items.into_iter().filter_map(|item| self.text(key, item)).collect()
    }

    fn unknown<'k>(&mut self, name: &Name, noun: &str, known: impl IntoIterator<Item = &'k str>) {
        let finding =
            Finding::new(Code::BadManifest, name.span, format!("unknown {noun} `{name}`"));
        let finding = finding.suggest_or_list(&name.text, "choose from", known);
        self.findings.push(if noun == "level" { finding.with_quoted_fix() } else { finding });
    }
}

//! The versions and forks of the ruleset format, and how each is told.

use super::SCHEMA;
use super::syntax::SectionFile;
use crate::diagnostic::{Code, Finding, closest};
use crate::objects::{Log, Text, Version, number};

/// In the order of the schema's versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub enum Dialect {
    V26,
    V30,
    Freeciv21,
    Web,
    V31,
    V32,
    /// 3.3, and the development formats since 3.1.
    Later,
}

/// The option that both forks kept from the time when they left.
const FORKS: &str = "+Freeciv-ruleset-Devel-2017.Jan.02";

const FORMATS: [(&str, Dialect); 10] = [
    ("+Freeciv-2.6-ruleset", Dialect::V26),
    ("+Freeciv-3.0-ruleset", Dialect::V30),
    ("+Freeciv-3.1-ruleset", Dialect::V31),
    ("+Freeciv-3.2-ruleset", Dialect::V32),
    ("+Freeciv-3.3-ruleset", Dialect::Later),
    ("+Freeciv-3.4-ruleset", Dialect::Later),
    ("+Freeciv-ruleset-3.2-Devel-2022.Feb.02", Dialect::Later),
    ("+Freeciv-ruleset-3.3-Devel-2023.Feb.24", Dialect::Later),
    ("+Freeciv-ruleset-3.4-Devel-2025.Jan.17", Dialect::Later),
    (FORKS, Dialect::Freeciv21),
];

/// The options and effect types that tell one fork from the other.
pub const FREECIV21_ONLY: &str = "\
    Bombard_Limit_Pct|Growth_Surplus_Pct|HP_Regen_Min|Nation_Intelligence|Nuke_Improvement_Pct|\
    Nuke_Infrastructure_Pct|Per_Citizen_Unhappy_Pct|Pollu_Trade_Pct|Trade_Revenue_Exponent|\
    Unit_Reachable|Vision_Layer|Wonder_Visible";
pub const WEB_ONLY: &str = "\
    Building_Build_Cost_Pm|Coinage_Bonus_Pm|Gulag|Improvement_Sale_Pct|Peaceful_Field_Unit_Bonus|\
    Stack_Escape_Pct|Unit_Work_Frag_Bonus|Unit_Work_Pct";

const KNOWN_FORMATS: &str = "yieldc reads Freeciv 2.6 to 3.4, Freeciv21 and Freeciv-web";

impl Dialect {
    pub fn version(self) -> Version {
        Version(self as usize)
    }

    pub fn of_version(version: Version) -> Dialect {
        use Dialect::{Freeciv21, Later, V26, V30, V31, V32, Web};
        [V26, V30, Freeciv21, Web, V31, V32, Later][version.0]
    }

    pub fn title(self) -> &'static str {
        &SCHEMA.release(self.version()).title
    }

    /// Whether its engine is still changing, so that a word that we don't know may be right.
    pub fn is_open(self) -> bool {
        SCHEMA.release(self.version()).is_open
    }

    /// The rows that one list of requirements may have.
    pub fn most_requirements(self) -> usize {
        match self {
            Dialect::V26 | Dialect::V30 | Dialect::Freeciv21 => 20,
            Dialect::V31 | Dialect::V32 | Dialect::Later => 40,
            Dialect::Web => 100,
        }
    }
}

fn options(file: &SectionFile) -> Option<&Text> {
    file.section("datafile")?.text("options")
}

fn option_words(options: &Text) -> impl Iterator<Item = &str> {
    options.text.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty())
}

/// An option without its `+`, or the date that moves with each change to a development format.
fn stem(option: &str) -> &str {
    let word = option.trim_start_matches('+');
    match word.split_once("-Devel-") {
        Some((version, _)) if version.contains('.') => version,
        _ => word,
    }
}

fn named_by(word: &str) -> Option<Dialect> {
    let known = FORMATS.iter().find(|(known, _)| stem(known).eq_ignore_ascii_case(stem(word)));
    known.map(|(_, dialect)| *dialect)
}

fn format_of(options: &Text) -> Option<Dialect> {
    option_words(options).find_map(named_by)
}

/// The format that a file names. The two forks count as one.
pub fn of_file(file: &SectionFile) -> Option<Dialect> {
    format_of(options(file)?)
}

/// The dialect of the first file that names a known one. It is an error if some name a format, and
/// none a known one.
pub fn detect(files: &[&SectionFile]) -> Result<Dialect, Finding> {
    let named: Vec<&Text> = files.iter().copied().filter_map(options).collect();
    match (named.iter().copied().find_map(format_of), named.first()) {
        (Some(Dialect::Freeciv21), _) => Ok(fork(files, &named)),
        (Some(dialect), _) => Ok(dialect),
        (None, Some(options)) => Err(unknown_format(options)),
        (None, None) => Ok(Dialect::V30),
    }
}

/// The forks share their option, so each is known by the words and keys that only it has.
fn fork(files: &[&SectionFile], named: &[&Text]) -> Dialect {
    let sections = || files.iter().flat_map(|file| &file.sections);
    let options = || named.iter().flat_map(|options| option_words(options));
    let uses = |list: &str| {
        let types = sections().filter_map(|section| Some(section.text("type")?.as_str()));
        let mut used = options().map(|word| word.trim_start_matches('+')).chain(types);
        used.any(|word| list.split('|').any(|own| own.eq_ignore_ascii_case(word)))
    };
    let has_placing = sections().any(|section| section.has("placing_time"));
    if uses(FREECIV21_ONLY) {
        Dialect::Freeciv21
    } else if uses(WEB_ONLY) || (uses("web-compatible") && !has_placing) {
        Dialect::Web
    } else {
        Dialect::Freeciv21
    }
}

fn unknown_format(options: &Text) -> Finding {
    let word = option_words(options).next().unwrap_or_default();
    let error = |message: String| Finding::new(Code::GameValue, options.span, message);
    let version = word.split(['+', '-']).find_map(|part| {
        let (major, minor) = part.split_once('.')?;
        Some((major.parse::<u32>().ok()?, minor.parse::<u32>().ok()?))
    });
    let finding = match version {
        Some((major, minor)) if (major, minor) < (2, 6) => {
            error(format!("this ruleset is for Freeciv {major}.{minor}, which is too old to read"))
                .help(
                    "update it to 2.6 by hand, one version at a time; `freeciv-ruleup` reads \
                     nothing older",
                )
        }
        Some((major, minor)) if (major, minor) > (3, 4) => {
            error(format!("this ruleset is for Freeciv {major}.{minor}, which is too new to read"))
                .help(
                    "update yieldc, or to read it by 3.3's rules, write `+Freeciv-3.3-ruleset` in \
                     a copy",
                )
        }
        None if word.contains("Devel") && closest(word, [FORKS]).is_none() => {
            error(format!("`{word}` is a development format from before Freeciv 3.0")).help(
                "finish updating it to the release that followed, and write that one's option: \
                 `+Freeciv-2.6-ruleset` or `+Freeciv-3.0-ruleset`",
            )
        }
        _ => {
            let meant = closest(word, FORMATS.map(|(known, _)| known));
            error(format!("unknown ruleset format `{word}`")).help(match meant {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => {
                    "write the option of its version, such as `+Freeciv-3.2-ruleset`".to_owned()
                }
            })
        }
    };
    finding.note(KNOWN_FORMATS)
}

/// Holds a file's `[datafile]` to the dialect.
pub fn check_heading(file: &SectionFile, dialect: Dialect, log: &mut Log) {
    let Some(datafile) = file.section("datafile") else {
        let option = FORMATS.iter().find(|(_, other)| *other == dialect).map_or(FORKS, |it| it.0);
        return log.refused(
            Finding::new(Code::GameValue, file.start, "this file has no `[datafile]` section")
                .help(format!("start it with `[datafile]` and `options = \"{option}\"`")),
        );
    };
    let Some(options) = datafile.text("options") else { return };
    let error = |message: String| Finding::new(Code::GameValue, options.span, message);
    let format = if dialect == Dialect::Web { Dialect::Freeciv21 } else { dialect };
    match format_of(options) {
        None => return log.refused(unknown_format(options)),
        Some(other) if other != format => {
            let (this, rest) = (other.title(), dialect.title());
            let finding = error(format!("this file is for {this}, but the ruleset is for {rest}"));
            return log.refused(finding.help("use one format for all the files"));
        }
        Some(_) if dialect.is_open() || dialect == Dialect::V26 => return,
        Some(_) => {}
    }
    for word in option_words(options).filter(|word| word.starts_with('+')) {
        if !FORMATS.contains(&(word, dialect)) && word != "+web-compatible" {
            let finding = error(format!("{} has no option `{word}`", dialect.title()));
            log.refused(finding.help("remove it, or its `+`, which makes it a must"));
        }
    }
}

/// Whether a file is from before 3.0 turned some of the engine's flags into rulesets' own.
pub fn has_old_flags(file: &SectionFile, dialect: Dialect) -> bool {
    let datafile = file.section("datafile");
    let version = datafile.and_then(|section| section.integer("format_version"));
    dialect <= Dialect::V30 && number(version) < 10
}

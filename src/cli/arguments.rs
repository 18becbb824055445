//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// A modding compiler for the terrain rules of 4X games.
///
/// RULESET is a built-in's name (see `yieldc show`), a .yield file, or a folder: one of ours, or
/// the files of Freeciv, FreeCol, Unciv, Civilization V or Colonization.
/// A SETTING is `input=value`, or a bare flag or member.
#[derive(Parser)]
#[command(
    name = "yieldc",
    version,
    after_help = "Example:\n  yieldc eval plains plowed river=minor expert food --explain\n\n\
    Exit codes: 0 fine; 1 the input has a fault, or things disagree; 2 bad usage or an unreadable path."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Work out one situation, or every row of a sheet
    #[command(
        override_usage = "yieldc eval [RULESET] [SETTING]... [OPTIONS]",
        after_help = "Examples:\n  yieldc eval col1 mixed_forest beaver road expert furs --explain\n  yieldc eval freeciv --batch tiles.csv"
    )]
    Eval(Eval),
    /// Lay a rule's values out as a grid
    #[command(
        override_usage = "yieldc table [RULESET] [SETTING]... --rows <INPUT,...> [OPTIONS]",
        after_help = "Example:\n  yieldc table col1 --rows terrain --cols good"
    )]
    Table(Table),
    /// Find the most, or the least, that a rule gives, and where
    #[command(
        override_usage = "yieldc best [RULESET] [SETTING]... [OPTIONS]",
        after_help = "Examples:\n  yieldc best col1 furs\n  yieldc best col1 food --rows terrain --vary plowed,river"
    )]
    Best(Best),
    /// List the built-ins, a ruleset's inputs and rules, a rule's stages, or a table's cells
    #[command(
        after_help = "Examples:\n  yieldc show col1 --rule yield\n  yieldc show col1 Terrain"
    )]
    Show(Show),
    /// Find mistakes, run the tests and prove the claims
    #[command(after_help = "Example:\n  yieldc check my-mod --deny-warnings")]
    Check(Check),
    /// Write release notes: what was edited, and what that does on tiles
    #[command(
        override_usage = "yieldc diff <OLD> [NEW] [SETTING]... [OPTIONS]",
        after_help = "With one ruleset, compares a mod with its base, or the ruleset with itself under --mod.\n\nExample:\n  yieldc diff col1 my-mod prairie"
    )]
    Diff(Diff),
    /// Put different games side by side
    #[command(after_help = "Example:\n  yieldc compare col1 freeciv civ5 --with river,farmed")]
    Compare(Compare),
    /// List what work on a tile costs and gains
    #[command(
        override_usage = "yieldc plan [RULESET] [SETTING]... [OPTIONS]",
        after_help = "Example:\n  yieldc plan col1 mixed_forest food"
    )]
    Plan(Plan),
    /// Total a saved game or a map, rank its sites, or draw it
    #[command(
        override_usage = "yieldc map <FILE> [RULESET] [SETTING]... [OPTIONS]",
        after_help = "Examples:\n  yieldc map game.sav.xz --weights food=2,shield=1\n  \
        yieldc map america.fsm col1 --at 12,30 --workers expert=2,4 --need food=12\n  \
        yieldc map game.sav.xz my-mod --out map.html"
    )]
    Map(Map),
    /// Compare values seen in a game with a ruleset
    #[command(
        override_usage = "yieldc verify [RULESET] <FILE> [SETTING]... [OPTIONS]",
        after_help = "Example:\n  yieldc verify col1 observed.csv"
    )]
    Verify(Verify),
    /// Find the order of stages that explains what was seen
    #[command(
        override_usage = "yieldc fit [RULESET] <FILE> [SETTING]... --reorder <STAGE,...> [OPTIONS]",
        after_help = "Example:\n  yieldc fit col1 observed.csv --reorder expert,road,river > fitted.yield"
    )]
    Fit(Fit),
    /// Write a game's own folder out as .yield source
    #[command(
        after_help = "Example:\n  yieldc import /usr/share/games/freeciv/classic --out classic"
    )]
    Import(Import),
    /// Compile a mod into files that its game loads
    #[command(after_help = "Examples:\n  yieldc build my-mod --out built\n  \
        yieldc build my-col1-mod --onto COLONIZE/NAMES.TXT --out built\n  \
        yieldc build col1 --onto freecol/data/rules/classic --approximate --out built")]
    Build(Build),
    /// Start a mod, or a game
    #[command(
        after_help = "Examples:\n  yieldc new my-mod --extends freeciv\n  yieldc new my-game --game"
    )]
    New(New),
    /// Put .yield files in the one style
    #[command(after_help = "Example:\n  yieldc fmt my-mod --check")]
    Fmt(Fmt),
    /// Write a ruleset's reference page for players
    #[command(after_help = "Example:\n  yieldc doc my-mod --out my-mod.html")]
    Doc(Doc),
    /// Serve an editor over standard input and output
    #[command(after_help = "Example:\n  yieldc lsp")]
    Lsp {
        /// Accepted because some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  yieldc completions bash > ~/.local/share/bash-completion/completions/yieldc"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Default)]
pub struct Stacking {
    /// Stack a mod on the ruleset; may be repeated
    #[arg(long = "mod", value_name = "PATH")]
    pub mods: Vec<PathBuf>,
    /// Also look here for a game's shared files; may be repeated
    #[arg(long, value_name = "DIR")]
    pub data_path: Vec<PathBuf>,
    #[arg(skip)]
    pub is_for_map: bool,
}

/// A ruleset, which may be left out, and what follows it.
#[derive(Args)]
pub struct Subject {
    /// The ruleset (col1 if left out), then settings such as `plains` or `river=minor`
    #[arg(value_name = "RULESET|SETTING")]
    pub words: Vec<String>,
    /// The rule or let to ask for [default: yield]
    #[arg(long)]
    pub rule: Option<String>,
    #[command(flatten)]
    pub stacking: Stacking,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
}

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    pub subject: Subject,
    /// Show each stage that led to the value
    #[arg(long)]
    pub explain: bool,
    /// Also show the stages that did not apply, and why
    #[arg(long)]
    pub why_not: bool,
    /// Read situations from a CSV file (`-` is standard input) and write them out with the value
    #[arg(long, value_name = "FILE", conflicts_with_all = ["explain", "why_not"])]
    pub batch: Option<PathBuf>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct Table {
    #[command(flatten)]
    pub subject: Subject,
    /// The inputs down the side; a setting such as `worker=convert,expert` picks their values
    #[arg(long, value_name = "INPUT,...", value_delimiter = ',', required = true)]
    pub rows: Vec<String>,
    /// The input across the top [default: the one that the rule is `per`]
    #[arg(long, value_name = "INPUT")]
    pub cols: Option<String>,
    /// Write a CSV sheet to fill in, which `verify` reads back
    #[arg(long)]
    pub blank: bool,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct Best {
    #[command(flatten)]
    pub subject: Subject,
    /// Find the least instead
    #[arg(long)]
    pub least: bool,
    /// Rank this input's values
    #[arg(long, value_name = "INPUT")]
    pub rows: Option<String>,
    /// Leave only these inputs open; the others keep their settings or defaults
    #[arg(long, value_name = "INPUT,...", value_delimiter = ',')]
    pub vary: Vec<String>,
    /// Count each good so many times, as in food=2,gold=0.5; a good that is left out counts 0
    #[arg(long, value_name = "GOOD=N,...", value_delimiter = ',')]
    pub weights: Vec<String>,
    /// Lay out each row's best buildable tile by this input, such as the era, beside a mod's base
    #[arg(long, value_name = "INPUT", conflicts_with_all = ["least", "all"])]
    pub by: Option<String>,
    /// Search every legal tile, even those that no game has
    #[arg(long)]
    pub all: bool,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct Show {
    /// Leave it out to list the built-ins
    pub ruleset: Option<PathBuf>,
    /// Show this table's cells, as a mod would patch them
    #[arg(conflicts_with = "rule")]
    pub table: Option<String>,
    /// Show this rule's stages in their final order
    #[arg(long)]
    pub rule: Option<String>,
    #[command(flatten)]
    pub stacking: Stacking,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
}

#[derive(Args)]
pub struct Check {
    /// Each is checked by itself, with any --mod on it
    #[arg(value_name = "RULESET", required = true)]
    pub rulesets: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Report only the findings that are new since the branch left this git revision
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    /// First apply the fixes that are certain, such as letter case
    #[arg(long)]
    pub fix: bool,
    /// With --fix, also apply guesses, such as the nearest name
    #[arg(long, requires = "fix")]
    pub unsafe_fixes: bool,
    #[command(flatten)]
    pub stacking: Stacking,
    /// How to write the diagnostics; all but text go to standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: CheckFormat,
}

#[derive(Args)]
pub struct Diff {
    /// The old ruleset, the new one, then settings that narrow the comparison
    #[arg(value_name = "RULESET|SETTING", required = true)]
    pub words: Vec<String>,
    /// Compare only this rule or let
    #[arg(long)]
    pub rule: Option<String>,
    /// Show every change
    #[arg(long)]
    pub all: bool,
    /// Exit with 1 if they differ in any way
    #[arg(long)]
    pub exit_code: bool,
    /// Compare one ruleset with itself as it was where the branch left this git revision
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    /// Say what the change does to this saved game or map
    #[arg(long, value_name = "FILE", conflicts_with = "rule")]
    pub map: Option<PathBuf>,
    /// With --map, how many workers each site has [default: 6]
    #[arg(long, value_name = "N", requires = "map")]
    pub workers: Option<u8>,
    #[command(flatten)]
    pub siting: Siting,
    #[command(flatten)]
    pub stacking: Stacking,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// How a map's sites are judged.
#[derive(Args)]
pub struct Siting {
    /// On a map, count each good so many times, as in food=2,gold=0.5; a good that is left out counts 0
    #[arg(long, value_name = "GOOD=N,...", value_delimiter = ',', requires = "map")]
    pub weights: Vec<String>,
    /// On a map, judge the sites for this player [default: each for its land's owner]
    #[arg(long, value_name = "NAME", requires = "map")]
    pub player: Option<String>,
}

#[derive(Args)]
pub struct Map {
    /// A saved game or a map of Freeciv, Unciv or FreeCol
    #[arg(id = "map", value_name = "FILE")]
    pub file: PathBuf,
    /// The ruleset (the file's own if left out), then settings that hold on every tile
    #[arg(value_name = "RULESET|SETTING")]
    pub words: Vec<String>,
    /// Find the best way to work the city or the site here
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    pub at: Option<String>,
    /// How many workers a site has; with --at, also by type, as in expert=2,4 [default: 6]
    #[arg(long, value_name = "[TYPE=]N,...", value_delimiter = ',')]
    pub workers: Vec<String>,
    /// With --at, make at least so much of a good, as in food=12
    #[arg(long, value_name = "GOOD=N,...", value_delimiter = ',', requires = "at")]
    pub need: Vec<String>,
    #[command(flatten)]
    pub siting: Siting,
    /// List every player and city, and more sites
    #[arg(long, conflicts_with = "at")]
    pub all: bool,
    /// Draw the map on a page
    #[arg(long, value_name = "PAGE.html", conflicts_with_all = ["at", "all", "format"])]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub stacking: Stacking,
    /// How to write the result; csv gives every tile
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum CompareFormat {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

#[derive(Args)]
pub struct Compare {
    /// The columns; any --mod goes on the last
    #[arg(value_name = "RULESET", required = true)]
    pub rulesets: Vec<PathBuf>,
    /// Shared words to add to every tile, such as `river`
    #[arg(long, value_name = "WORD,...", value_delimiter = ',')]
    pub with: Vec<String>,
    /// The rule or let to compare [default: yield]
    #[arg(long)]
    pub rule: Option<String>,
    /// Show what those words add, not the totals
    #[arg(long, requires = "with")]
    pub gain: bool,
    /// Also list the settings that each cell stands for
    #[arg(long)]
    pub settings: bool,
    #[command(flatten)]
    pub stacking: Stacking,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: CompareFormat,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum PlanFormat {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
    Mermaid,
    Dot,
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    pub subject: Subject,
    /// Count each good so many times, as in food=2,gold=0.5; a good that is left out counts 0
    #[arg(long, value_name = "GOOD=N,...", value_delimiter = ',')]
    pub weights: Vec<String>,
    /// Show every state
    #[arg(long)]
    pub all: bool,
    /// How to write the result; mermaid and dot draw the terrain changes
    #[arg(long, value_enum, default_value_t)]
    pub format: PlanFormat,
}

/// A ruleset, which may be left out, and a sheet of observations.
#[derive(Args)]
pub struct Evidence {
    /// The ruleset (col1 if left out), the CSV file (`-` is standard input), then settings for every row
    #[arg(value_name = "RULESET|FILE|SETTING", required = true)]
    pub words: Vec<String>,
    /// Use only this rule's column
    #[arg(long)]
    pub rule: Option<String>,
    #[command(flatten)]
    pub stacking: Stacking,
}

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    pub evidence: Evidence,
    /// Show every mismatch
    #[arg(long)]
    pub all: bool,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum PlainFormat {
    #[default]
    Text,
    Json,
}

#[derive(Args)]
pub struct Fit {
    #[command(flatten)]
    pub evidence: Evidence,
    /// The stages whose order is in doubt
    #[arg(long, value_name = "STAGE,...", value_delimiter = ',', required = true)]
    pub reorder: Vec<String>,
    /// How to write the result; the text is a mod
    #[arg(long, value_enum, default_value_t)]
    pub format: PlainFormat,
}

#[derive(Args)]
pub struct Build {
    /// A mod, or the ruleset that --mod goes on
    pub ruleset: PathBuf,
    /// The folder to make; it must be new, empty, or an earlier build
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The game's own files to apply the mod to [default: those that it extends]
    #[arg(long, value_name = "GAME_FILES")]
    pub onto: Option<PathBuf>,
    /// If the game can't express it all, write the nearest thing and say what differs
    #[arg(long)]
    pub approximate: bool,
    #[command(flatten)]
    pub stacking: Stacking,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: PlainFormat,
}

#[derive(Args)]
pub struct Import {
    /// A game's own folder or file
    pub ruleset: PathBuf,
    /// The folder to make; it must be new or empty
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub stacking: Stacking,
}

#[derive(Args)]
pub struct New {
    /// The folder to make, or a name ending in .yield for a single file
    pub name: PathBuf,
    /// The ruleset that it changes [default: col1]
    #[arg(long, value_name = "RULESET")]
    pub extends: Option<PathBuf>,
    /// Start a whole game, with no base
    #[arg(long, conflicts_with_all = ["extends", "data_path"])]
    pub game: bool,
    /// Also look here for a game's shared files; may be repeated
    #[arg(long, value_name = "DIR")]
    pub data_path: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Fmt {
    /// Files, or folders to search for .yield files
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct Doc {
    /// The ruleset or mod to describe
    pub ruleset: PathBuf,
    /// The page to write; standard output if left out
    #[arg(long, value_name = "FILE.html")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub stacking: Stacking,
}

//! The terrain rows of a `NAMES.TXT`, with the place of every figure.
//!
//! The game knows a row by its position and checks nothing, so a stray or missing line shifts
//! every later terrain. Each such slip is an error here.

use crate::diagnostic::{Code, Finding, Findings, closest, counted};
use crate::source::{File, FileId, Span};

/// The characters of a line that the game reads.
pub const LINE_LENGTH: usize = 79;

pub struct Section {
    pub heading: &'static str,
    /// `col1`'s names for its rows, in order.
    pub terrains: &'static [&'static str],
}

pub const SECTIONS: [Section; 3] = [
    Section {
        heading: "@UNFORESTED",
        terrains: &[
            "tundra",
            "desert",
            "plains",
            "prairie",
            "grassland",
            "savannah",
            "marsh",
            "swamp",
        ],
    },
    Section {
        heading: "@FORESTED",
        terrains: &[
            "boreal_forest",
            "scrub_forest",
            "mixed_forest",
            "broadleaf_forest",
            "conifer_forest",
            "tropical_forest",
            "wetland_forest",
            "rain_forest",
        ],
    },
    Section { heading: "@OTHER", terrains: &["arctic", "ocean", "sea_lane", "mountains", "hills"] },
];

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// In whole moves.
    Move,
    /// In steps of 25%.
    Defence,
    /// The turns that a road takes.
    Work,
    /// What the computer player thinks of the site.
    Worth,
    Yield(&'static str),
}

/// A row's figures, which follow its name.
pub const FIGURES: [Meaning; 13] = [
    Meaning::Move,
    Meaning::Defence,
    Meaning::Work,
    Meaning::Worth,
    Meaning::Yield("food"),
    Meaning::Yield("sugar"),
    Meaning::Yield("tobacco"),
    Meaning::Yield("cotton"),
    Meaning::Yield("furs"),
    Meaning::Yield("lumber"),
    Meaning::Yield("ore"),
    Meaning::Yield("silver"),
    Meaning::Yield("fish"),
];

impl Meaning {
    /// Its column of `col1`'s `Terrain`.
    pub fn column(self) -> Option<&'static str> {
        match self {
            Meaning::Move => Some("move"),
            Meaning::Defence => Some("defence"),
            Meaning::Work => Some("work"),
            Meaning::Worth => None,
            Meaning::Yield(good) => Some(good),
        }
    }

    fn word(self) -> &'static str {
        self.column().unwrap_or("worth")
    }
}

pub struct Figure {
    pub meaning: Meaning,
    pub value: u8,
    /// Without the spaces around it.
    pub span: Span,
}

pub struct Terrain {
    pub name: &'static str,
    pub line: Span,
    /// Those that could be read.
    pub figures: Vec<Figure>,
}

impl Terrain {
    pub fn figure(&self, meaning: Meaning) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.meaning == meaning)
    }
}

pub struct NamesTxt {
    pub terrains: Vec<Terrain>,
}

/// Part of a line, without the spaces around it.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    span: Span,
}

impl<'a> Piece<'a> {
    fn new(file: FileId, start: usize, text: &'a str) -> Self {
        // DOS editors end a file with Ctrl-Z.
        let is_space = |c: char| c.is_whitespace() || c == '\u{1a}';
        let start = start + text.len() - text.trim_start_matches(is_space).len();
        let text = text.trim_matches(is_space);
        Piece { text, span: Span::new(file, start..start + text.len()) }
    }

    fn split(self, separator: char) -> Vec<Piece<'a>> {
        let mut start = self.span.range().start;
        let piece = |text: &'a str| {
            let piece = Piece::new(self.span.file, start, text);
            start += text.len() + 1;
            piece
        };
        self.text.split(separator).map(piece).collect()
    }

    fn is_row(&self) -> bool {
        !self.text.is_empty() && !self.text.starts_with(';')
    }

    fn is_heading(&self) -> bool {
        self.text.starts_with('@')
    }
}

impl NamesTxt {
    pub fn parse(id: FileId, file: &File, findings: &mut Findings) -> Self {
        let lines = Piece::new(id, 0, &file.text).split('\n');
        let mut terrains = Vec::new();
        for section in &SECTIONS {
            let Some(start) = find(section, &lines, findings) else { continue };
            let rows = rows(section, lines[start], &lines[start + 1..], findings);
            for (name, row) in section.terrains.iter().zip(rows) {
                terrains.push(terrain(name, row, file, findings));
            }
        }
        NamesTxt { terrains }
    }
}

/// The line of a section's heading.
fn find(section: &Section, lines: &[Piece], findings: &mut Findings) -> Option<usize> {
    let heading = section.heading;
    let mut found = (0..lines.len()).filter(|line| lines[*line].text.eq_ignore_ascii_case(heading));
    let Some(first) = found.next() else {
        let is_known = |line: &&Piece| SECTIONS.iter().any(|known| known.heading == line.text);
        let others = || lines.iter().filter(|line| line.is_heading() && !is_known(line));
        let near =
            closest(heading, others().map(|line| line.text).filter(|it| *it != "@OTHER_NAMES"));
        let message = format!("this file has no section `{heading}`");
        findings.push(match others().find(|line| Some(line.text) == near) {
            Some(slip) => {
                Finding::new(Code::GameName, slip.span, message).suggest(slip.text, [heading])
            }
            None => Finding::new(Code::GameValue, Span::new(lines[0].span.file, 0..0), message)
                .help(
                    "the game needs all of its terrain; start from a whole copy of its NAMES.TXT",
                ),
        });
        return None;
    };
    if let Some(second) = found.next() {
        let message = format!("`{heading}` is here twice, and only the first is read");
        let finding = Finding::new(Code::GameQuirk, lines[second].span, message);
        findings.push(finding.also(lines[first].span, "the first").help("keep one of them"));
    }
    Some(first)
}

/// A section's rows, or none if their number leaves in doubt which terrain each is.
fn rows<'a>(
    section: &Section,
    heading: Piece,
    after: &[Piece<'a>],
    findings: &mut Findings,
) -> Vec<Piece<'a>> {
    let (mut rows, wanted) = (Vec::new(), section.terrains.len());
    let mut stray = None;
    for line in after.iter().take_while(|line| !line.is_heading()) {
        if line.is_row() {
            rows.push(*line);
        } else if let Some(terrain) = section.terrains.get(rows.len()) {
            stray = stray.or(Some((line, terrain)));
        }
    }
    let order = format!("its rows are {}", crate::diagnostic::list(section.terrains, "and"));
    if rows.len() < wanted {
        let count = counted(rows.len(), "row");
        let message = format!("`{}` has {count}, but the game reads {wanted}", section.heading);
        let finding = Finding::new(Code::GameValue, heading.span, message).note(order);
        findings.push(finding.help("put the missing ones back; a row is known by its position"));
        return Vec::new();
    }
    if let Some((line, terrain)) = stray {
        let what = if line.text.is_empty() { "blank line" } else { "comment" };
        let message = format!("the game takes this {what} for the row of `{terrain}`");
        let finding = Finding::new(Code::GameSyntax, line.span, message);
        findings.push(finding.help(format!("remove it, or move it above `{}`", section.heading)));
    }
    if let Some(extra) = rows.get(wanted) {
        let message = format!("the game reads {wanted} rows of `{}`, and no more", section.heading);
        let finding = Finding::new(Code::GameQuirk, extra.span, message).note(order);
        findings.push(finding.help("a terrain can't be added; change one of those rows instead"));
    }
    rows
}

fn terrain(name: &'static str, row: Piece, file: &File, findings: &mut Findings) -> Terrain {
    let mut terrain = Terrain { name, line: row.span, figures: Vec::new() };
    if file.line(file.line_index(row.span.range().start)).trim_end().chars().count() > LINE_LENGTH {
        let message =
            format!("this line is longer than the {LINE_LENGTH} characters that the game reads");
        let finding = Finding::new(Code::GameSyntax, row.span, message);
        findings.push(finding.help("remove some spaces, or shorten the name"));
    }
    let mut fields = row.split(',').split_off(1);
    // A comment may end the row, and a comma too.
    if let Some(end) = fields.iter().position(|field| field.text.contains(';')) {
        fields.truncate(end + 1);
        fields[end] = fields[end].split(';')[0];
    }
    fields.pop_if(|last| last.text.is_empty());
    if fields.len() != FIGURES.len() {
        let (count, wanted) = (counted(fields.len(), "figure"), FIGURES.len());
        let message = format!("the row of `{name}` has {count} after its name, not {wanted}");
        let words = crate::diagnostic::list(&FIGURES.map(Meaning::word), "and");
        let finding = match fields.get(wanted) {
            Some(extra) if number(fields[0].text).is_some() => {
                Finding::new(Code::GameQuirk, extra.span, message).label("the game ignores this")
            }
            _ => Finding::new(Code::GameValue, row.span, message),
        };
        let is_fatal = finding.is_fatal();
        findings.push(finding.help(format!("write {words}, with a comma before each")));
        if is_fatal {
            return terrain;
        }
    }
    for (meaning, field) in FIGURES.into_iter().zip(fields) {
        let Some(value) = number(field.text) else {
            let (word, text) = (meaning.word(), field.text);
            let message = match text {
                "" => format!("the {word} of `{name}` is missing"),
                _ => format!("the {word} of `{name}` can't be `{text}`"),
            };
            let finding = Finding::new(Code::GameValue, field.span, message);
            findings
                .push(finding.help("write a whole number from 0 to 255; the game keeps one byte"));
            continue;
        };
        terrain.figures.push(Figure { meaning, value, span: field.span });
    }
    terrain
}

/// Decimal, unless it starts with `0x` or `0b`. `0d` is decimal too.
fn number(text: &str) -> Option<u8> {
    let (radix, digits) = match text.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some("0x") => (16, &text[2..]),
        Some("0b") => (2, &text[2..]),
        Some("0d") => (10, &text[2..]),
        _ => (10, text),
    };
    u8::from_str_radix(digits, radix).ok()
}

//! Reads a section file and its includes.

mod entries;
mod sections;

use std::path::{Path, PathBuf};

use pest::Parser as _;

use self::entries::{CellPlace, Written};
use self::grammar::{Grammar, Rule};
use self::sections::{Keys, Map, Section};
use super::{SectionFile, mistakes};
use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::files::{Reader, unreadable};
use crate::formats::freeciv::files::data_path::Missing;
use crate::limits;
use crate::objects::{Log, Outcome, Shape, Value};
use crate::sorting::Sort;
use crate::source::{Encoding, FileId, ObjectPlace, Sources, Span};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/freeciv.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Freeciv's own reader, which knows only bytes.
    Bytes,
    /// Freeciv21's, which takes a byte order mark, any letter in a name, and an unended last line.
    Unicode,
}

pub struct Parser<'a> {
    pub reader: &'a mut Reader,
    pub log: &'a mut Log,
    /// Finds a file that another names.
    pub find: &'a dyn Fn(&str) -> Result<PathBuf, Missing>,
    /// Whether to pass over an include, given the file that has it.
    pub skips: &'a dyn Fn(&Path, &str) -> bool,
    pub strictness: Strictness,
    /// What comes of a line that can't be read.
    pub damage: Outcome,
    pub most_includes: usize,
    /// Set on meeting something that depends on the strictness.
    pub has_met_strictness: bool,
}

/// One file being read, with its includes.
struct Reading<'a, 'p> {
    parser: &'p mut Parser<'a>,
    sections: Map<Section>,
    current: Current,
    open_files: Vec<PathBuf>,
    includes: usize,
}

#[derive(Clone, Copy)]
enum Current {
    BeforeSections,
    Section(usize),
    /// One whose keys the server drops.
    Dropped,
}

/// A table in braces, being read.
struct OpenTable {
    name: String,
    key: Span,
    header: Header,
    rows: usize,
}

enum Header {
    Awaited,
    Columns(Vec<(String, Span)>),
    /// The rows are passed over.
    Broken,
}

impl Parser<'_> {
    pub fn read(&mut self, path: &Path) -> Result<SectionFile, Error> {
        let mut reading = Reading {
            parser: self,
            sections: Map::default(),
            current: Current::BeforeSections,
            open_files: Vec::new(),
            includes: 0,
        };
        let start = Span::new(reading.file(path, None)?, 0..0);
        let sections = reading.sections.into_iter().map(|(name, it)| it.into_record(name).into());
        let file = SectionFile { start, sections: sections.collect() };
        mark_sections(&file, &self.reader.sources);
        Ok(file)
    }
}

/// A section runs up to the next heading in its own file.
fn mark_sections(file: &SectionFile, sources: &Sources) {
    let mut headings: Vec<Span> = file.sections.iter().map(|section| section.span).collect();
    headings.order();
    for in_file in headings.chunk_by(|one, next| one.file == next.file) {
        let ends = in_file[1..].iter().map(|next| next.range().start).chain([usize::MAX]);
        let place = |(heading, end): (&Span, usize)| ObjectPlace {
            whole: heading.range().start..end,
            name: heading.range(),
        };
        sources.file(in_file[0].file).set_objects(in_file.iter().zip(ends).map(place).collect());
    }
}

fn span_of(file: FileId, pair: &Pair) -> Span {
    let start = pair.as_span().start() + pair.as_str().len() - pair.as_str().trim_start().len();
    Span::new(file, start..start + pair.as_str().trim().len())
}

fn inside(quoted: &str) -> &str {
    &quoted[1..quoted.len() - 1]
}

impl Reading<'_, '_> {
    fn section(&mut self) -> Option<&mut Section> {
        let Current::Section(index) = self.current else { return None };
        Some(&mut self.sections[index])
    }

    fn damaged(&mut self, finding: Finding) {
        self.parser.log.add(finding, self.parser.damage);
        if let Some(section) = self.section() {
            section.keys.is_damaged = true;
        }
    }

    fn is_strict(&mut self) -> bool {
        self.parser.has_met_strictness = true;
        self.parser.strictness == Strictness::Bytes
    }

    fn file(&mut self, path: &Path, mut table: Option<&mut OpenTable>) -> Result<FileId, Error> {
        let disk = self.parser.reader.files();
        let bytes = disk.read(path).map_err(|source| unreadable(path, source))?;
        let id = self.parser.reader.add_bytes(path, &bytes);
        if Encoding::of(&bytes).is_marked() && self.is_strict() {
            self.parser.log.refused(mistakes::byte_order_mark(Span::new(id, 0..0)));
        }
        let file = self.parser.reader.sources.file(id).clone();
        let text = &format!("{}\n", self.without_lost_line(id, &file.text));
        let start = if table.is_some() { Rule::rows } else { Rule::file };
        self.open_files.push(file.path.clone().unwrap_or_default());
        let mut is_after_bad_line = false;
        for line in Grammar::parse(start, text).into_iter().flatten().flat_map(Pair::into_inner) {
            let rule = line.as_rule();
            match (rule, table.as_deref_mut()) {
                (Rule::blank, _) => continue,
                (_, Some(table)) => self.table_line(id, &line, table)?,
                (Rule::section, _) => self.heading(inside(line.as_str()), span_of(id, &line)),
                (Rule::entry, _) => self.entry(id, line)?,
                (Rule::include, _) => self.include(id, &line, None)?,
                (Rule::junk, _) => self.unreadable(id, &line),
                // The keys below a broken heading still belong to it, not to the section above.
                (Rule::bad_line, _) if let Some(rest) = line.as_str().trim().strip_prefix('[') => {
                    let name = rest.split([']', ';', '#']).next().unwrap_or(rest).trim();
                    self.open_section(name, span_of(id, &line));
                    self.unreadable(id, &line);
                }
                // The lines after a broken one are usually the rest of the same value.
                (Rule::bad_line, _) if is_after_bad_line && !line.as_str().contains('=') => {}
                (Rule::bad_line, _) => self.unreadable(id, &line),
                _ => {}
            }
            is_after_bad_line = rule == Rule::bad_line;
        }
        self.open_files.pop();
        Ok(id)
    }

    fn without_lost_line<'t>(&mut self, file: FileId, text: &'t str) -> &'t str {
        let start = text.rfind('\n').map_or(0, |end| end + 1);
        let last = text[start..].trim();
        if last.is_empty() || last.starts_with([';', '#']) || !self.is_strict() {
            return text;
        }
        let span = Span::new(file, start..text.len());
        let is_whole_entry = Grammar::parse(Rule::next_entry, last).is_ok();
        if is_whole_entry || last.starts_with('*') {
            self.parser.log.loads(mistakes::lost_line(span));
            return &text[..start];
        }
        // The last row of an included table leaves nothing open.
        if self.open_files.is_empty() || last.starts_with('}') || !last.starts_with('"') {
            self.parser.log.refused(mistakes::lost_ending(span));
            return text;
        }
        self.parser.log.loads(mistakes::lost_line(span));
        &text[..start]
    }

    fn unreadable(&mut self, file: FileId, text: &Pair) {
        self.damaged(mistakes::unreadable(span_of(file, text), text.as_str().trim()));
    }

    fn heading(&mut self, name: &str, span: Span) {
        if !mistakes::is_name(name) && (name.is_ascii() || self.is_strict()) {
            self.current = Current::Dropped;
            return self.parser.log.loads(mistakes::bad_name(span, name, "section"));
        }
        self.open_section(name, span);
    }

    fn open_section(&mut self, name: &str, span: Span) {
        let entry = self.sections.entry(name.to_owned());
        self.current = Current::Section(entry.index());
        entry.or_insert_with(|| Section { keys: Keys::new(span), tables: Map::default() });
    }

    /// `None` after reporting that the file is missing.
    fn find(&mut self, name: &str, span: Span) -> Option<PathBuf> {
        let missing = match (self.parser.find)(name) {
            Ok(path) => return Some(path),
            Err(missing) => missing,
        };
        let outcome = match missing {
            Missing::Nowhere => Outcome::Refused,
            Missing::NoData | Missing::OtherVersion { .. } => Outcome::Loads,
        };
        self.parser.log.add(mistakes::missing_file(span, name, &missing), outcome);
        None
    }

    fn include(
        &mut self,
        file: FileId,
        line: &Pair,
        table: Option<&mut OpenTable>,
    ) -> Result<(), Error> {
        let (name, span) = (inside(line.clone().into_inner().as_str()), span_of(file, line));
        if self.open_files.last().is_some_and(|open| (self.parser.skips)(open, name)) {
            return Ok(());
        }
        let Some(path) = self.find(name, span) else { return Ok(()) };
        let canonical = self.parser.reader.files().canonical(&path);
        self.includes += 1;
        if self.includes > self.parser.most_includes {
            let what = "too many files are included";
            self.parser.reader.findings.push(Finding::over_limit(span, what, limits::INCLUDES));
        } else if self.open_files.contains(&canonical) {
            self.parser.log.refused(
                Finding::new(Code::GameFile, span, format!("`{name}` includes itself"))
                    .help("remove one of the includes in the circle"),
            );
        } else {
            let included = self.file(&path, table)?;
            let own_folder = self.open_files[0].parent();
            let is_own = own_folder.is_some_and(|folder| canonical.starts_with(folder));
            if !is_own {
                self.parser.log.borrowed(included, span);
            }
        }
        Ok(())
    }

    fn entry(&mut self, file: FileId, entry: Pair) -> Result<(), Error> {
        let mut parts = entry.into_inner();
        let Some(key) = parts.next() else { return Ok(()) };
        let (name, key) = (key.as_str(), span_of(file, &key));
        for part in parts {
            match part.as_rule() {
                Rule::after_key => {
                    self.parser.log.loads(mistakes::words_after_key(span_of(file, &part), name));
                }
                Rule::junk => self.unreadable(file, &part),
                Rule::values => {
                    let values = self.values(file, &part);
                    if self.takes_key(name, key) {
                        self.set_key(name, key, values);
                    }
                }
                Rule::table => self.table(file, part, name, key)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn takes_key(&mut self, name: &str, key: Span) -> bool {
        let finding = match self.current {
            Current::Dropped => return false,
            Current::BeforeSections => {
                Finding::new(Code::GameSyntax, key, "this key is in no section")
                    .note("the server drops it and loads on")
                    .help("put it under a `[section]` heading")
            }
            Current::Section(_) if mistakes::is_name(name) => return true,
            Current::Section(_) => mistakes::bad_name(key, name, "key"),
        };
        let meant: String = name.chars().filter(char::is_ascii_graphic).collect();
        let owner = self.section().map_or(key, |section| section.keys.span);
        self.parser.log.add_for_key(finding, Outcome::Loads, owner, &meant);
        false
    }

    fn table(&mut self, file: FileId, body: Pair, name: &str, key: Span) -> Result<(), Error> {
        let header = if self.takes_key(name, key) { Header::Awaited } else { Header::Broken };
        let mut table = OpenTable { name: name.to_owned(), key, header, rows: 0 };
        let mut previous = Rule::table;
        let mut is_closed = false;
        for line in body.into_inner() {
            let span = span_of(file, &line);
            is_closed |= line.as_rule() == Rule::table_end;
            match (line.as_rule(), &table.header) {
                (Rule::table_end, Header::Awaited) => self.parser.log.refused(
                    Finding::new(Code::GameSyntax, span, "this table has no header")
                        .help("remove the table, or name its columns after the `{`"),
                ),
                (Rule::table_end, _) if previous == Rule::values => self.parser.log.refused(
                    Finding::new(Code::GameSyntax, span, "this `}` must start a line of its own")
                        .help("press Enter before it"),
                ),
                _ => self.table_line(file, &line, &mut table)?,
            }
            previous = line.as_rule();
        }
        if !is_closed {
            self.parser.log.refused(
                Finding::new(Code::GameSyntax, key, "this table is never closed")
                    .help("end it with `}` on a line of its own"),
            );
        }
        Ok(())
    }

    fn table_line(
        &mut self,
        file: FileId,
        line: &Pair,
        table: &mut OpenTable,
    ) -> Result<(), Error> {
        match (line.as_rule(), &table.header) {
            (Rule::include, _) => self.include(file, line, Some(table))?,
            (Rule::bad_line | Rule::junk, header) => {
                if matches!(header, Header::Awaited) {
                    table.header = Header::Broken;
                }
                self.unreadable(file, line);
                // The rest of its cells are in the junk.
                let rows = self.section().and_then(|section| section.tables.get_mut(&table.name));
                if let Some(row) = rows.and_then(|table| table.rows.values_mut().next_back()) {
                    row.is_damaged = true;
                }
            }
            (Rule::values, Header::Awaited) => table.header = self.header(file, line),
            (Rule::values, Header::Columns(columns)) => {
                let row = CellPlace { table: &table.name, key: table.key, row: table.rows };
                let mut cells = self.values(file, line).into_iter();
                for (index, (column, heading)) in columns.iter().enumerate() {
                    // Surplus cells make a list of the last one.
                    let count = if index + 1 == columns.len() { usize::MAX } else { 1 };
                    let values: Vec<Written> = cells.by_ref().take(count).collect();
                    if values.is_empty() {
                        break;
                    }
                    self.set_cell(row, span_of(file, line), column, *heading, values);
                }
                table.rows += 1;
            }
            _ => {}
        }
        Ok(())
    }

    fn header(&mut self, file: FileId, line: &Pair) -> Header {
        let mut columns = Vec::new();
        for written in self.values(file, line) {
            match written {
                Ok(Value { shape: Shape::Text(name), span }) => columns.push((name.text, span)),
                other => {
                    let span = other.map_or_else(|finding| finding.span, |value| value.span);
                    self.damaged(
                        Finding::new(Code::GameSyntax, span, "a column's name must be text")
                            .help("start the table with its columns' names, in double quotes"),
                    );
                    return Header::Broken;
                }
            }
        }
        Header::Columns(columns)
    }
}

//! Reads Freeciv's section files, with their includes.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use pest::Parser;

use self::grammar::{Grammar, Rule};
use crate::diagnostic::{Code, Finding, printable};
use crate::error::Error;
use crate::files::Reader;
use crate::limits;
use crate::source::{FileId, Span};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/freeciv.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

#[derive(Clone, Debug)]
pub enum Datum {
    Integer(i64),
    Decimal,
    Boolean(bool),
    Text(String),
    /// Already reported.
    Bad,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// Its key, or for a table's cell the column's heading.
    pub key: Span,
    /// The key before the `=`, which for a cell is its table's.
    pub statement: Span,
    pub values: Vec<(Datum, Span)>,
}

#[derive(Debug)]
pub struct Section {
    pub name: String,
    pub span: Span,
    pub entries: IndexMap<String, Entry>,
    /// A line could not be read, so any key may have been meant.
    pub is_damaged: bool,
}

pub struct SectionReader<'a> {
    reader: &'a mut Reader,
    /// Finds a file that another names.
    find: &'a dyn Fn(&str) -> Option<PathBuf>,
    sections: IndexMap<String, Section>,
    current: Option<usize>,
    open_files: Vec<PathBuf>,
    files_read: usize,
}

/// A table being read.
struct Table {
    key: String,
    span: Span,
    columns: Option<Vec<(String, Span)>>,
    rows: usize,
    is_damaged: bool,
}

pub fn read(
    path: &Path,
    find: &dyn Fn(&str) -> Option<PathBuf>,
    reader: &mut Reader,
) -> Result<Vec<Section>, Error> {
    let mut state = SectionReader {
        reader,
        find,
        sections: IndexMap::new(),
        current: None,
        open_files: Vec::new(),
        files_read: 0,
    };
    state.file(path, None)?;
    Ok(state.sections.into_values().collect())
}

fn span_of(file: FileId, pair: &Pair) -> Span {
    let start = pair.as_span().start() + pair.as_str().len() - pair.as_str().trim_start().len();
    Span::new(file, start..start + pair.as_str().trim().len())
}

fn unescaped(quoted: &str) -> String {
    let mut text = String::new();
    let mut characters = quoted[1..quoted.len() - 1].chars();
    while let Some(c) = characters.next() {
        match (c == '\\').then(|| characters.next()).flatten() {
            Some('n') => text.push('\n'),
            Some('\n') => {}
            escaped => text.push(escaped.unwrap_or(c)),
        }
    }
    text
}

impl SectionReader<'_> {
    fn report(&mut self, finding: Finding) {
        self.reader.findings.push(finding);
    }

    fn damage(&mut self) {
        if let Some(current) = self.current {
            self.sections[current].is_damaged = true;
        }
    }

    fn file(&mut self, path: &Path, mut table: Option<&mut Table>) -> Result<(), Error> {
        let id = self.reader.read(path)?;
        let file = self.reader.sources.file(id).clone();
        let text = &format!("{}\n", self.without_lost_line(id, &file.text));
        let start = if table.is_some() { Rule::rows } else { Rule::file };
        let lines = Grammar::parse(start, text).into_iter().flatten().flat_map(Pair::into_inner);
        self.open_files.push(self.reader.files().canonical(path));
        let mut bad_until = 0;
        for line in lines {
            match (line.as_rule(), table.as_deref_mut()) {
                (_, Some(table)) => self.table_line(id, &line, table)?,
                (Rule::section, _) => {
                    self.section(line.clone().into_inner().as_str(), span_of(id, &line))
                }
                // The keys below a broken heading still belong to it, not to the section above.
                (Rule::bad_line, _) if let Some(rest) = line.as_str().trim().strip_prefix('[') => {
                    self.section(
                        rest.split([']', ';', '#']).next().unwrap_or(rest).trim(),
                        span_of(id, &line),
                    );
                    self.bad_line(id, &line);
                }
                (Rule::entry | Rule::open_entry, _) => self.entry(id, line)?,
                (Rule::include, _) => self.include(id, &line, None)?,
                (Rule::bad_line, _) => {
                    // The lines after a broken one are usually the rest of the same value.
                    if bad_until == 0
                        || !text[bad_until..line.as_span().start()].trim().is_empty()
                        || line.as_str().contains('=')
                    {
                        self.bad_line(id, &line);
                    }
                    bad_until = line.as_span().end();
                }
                _ => {}
            }
        }
        self.open_files.pop();
        Ok(())
    }

    /// The server loses a last line that has no line end.
    fn without_lost_line<'t>(&mut self, file: FileId, text: &'t str) -> &'t str {
        let start = text.rfind('\n').map_or(0, |end| end + 1);
        let last = text[start..].trim();
        if last.is_empty() || last.starts_with([';', '#']) {
            return text;
        }
        let finding = Finding::new(
            Code::GameQuirk,
            Span::new(file, start..text.len()),
            "the server loses a last line that has no line end",
        );
        self.report(finding.help("press Enter after it"));
        if last.contains('=') { &text[..start] } else { text }
    }

    fn bad_line(&mut self, file: FileId, line: &Pair) {
        let (span, text) = (span_of(file, line), line.as_str().trim());
        let error = |message: &str| Finding::new(Code::GameSyntax, span, message);
        let finding = if let Some(stray) = crate::syntax::stray_character(
            file,
            span.range().start,
            text.split([';', '#']).next().unwrap_or_default(),
        ) {
            stray
        } else if text.replace("\\\"", "").matches('"').count() % 2 == 1 {
            error("a quote is missing on this line").help("put a `\"` at both ends of each text")
        } else if text.starts_with(['[', '*']) {
            error("this section heading or include can't be read")
                .help("write `[name]` or `*include \"path\"` alone, at the very start of the line")
        } else if text.ends_with(['=', ',']) {
            error("a value is missing at the end of this line")
                .help("add the value, or remove the comma")
        } else {
            error("this line can't be read")
                .help("write `key = value`, with commas between values and text in double quotes")
        };
        self.report(finding);
        self.damage();
    }

    fn section(&mut self, name: &str, span: Span) {
        let entry = self.sections.entry(name.to_owned());
        self.current = Some(entry.index());
        entry.or_insert(Section {
            name: name.to_owned(),
            span,
            entries: IndexMap::new(),
            is_damaged: false,
        });
    }

    fn include(
        &mut self,
        file: FileId,
        line: &Pair,
        table: Option<&mut Table>,
    ) -> Result<(), Error> {
        let (name, span) = (unescaped(line.clone().into_inner().as_str()), span_of(file, line));
        self.files_read += 1;
        let finding = match (self.find)(&name) {
            _ if self.files_read > limits::INCLUDES => {
                Finding::over_limit(span, "too many files are included", limits::INCLUDES)
            }
            Some(path) if self.open_files.contains(&self.reader.files().canonical(&path)) => {
                Finding::new(Code::GameFile, span, format!("`{name}` includes itself"))
                    .help("remove one of the includes in the circle")
            }
            Some(path) => return self.file(&path, table),
            None => Finding::new(Code::GameFile, span, format!("`{name}` was not found"))
                .note(
                    "includes are looked up from the folder that holds the rulesets, not from \
                     this file",
                )
                .help(super::DATA_PATH_HELP),
        };
        self.report(finding);
        Ok(())
    }

    fn entry(&mut self, file: FileId, entry: Pair) -> Result<(), Error> {
        let mut parts = entry.into_inner();
        let (Some(key), Some(value)) = (parts.next(), parts.next()) else { return Ok(()) };
        let span = span_of(file, &key);
        if value.as_rule() == Rule::values {
            let values = self.values(file, &value);
            self.set(key.as_str(), Entry { key: span, statement: span, values }, span);
            return Ok(());
        }
        let mut table =
            Table { key: key.as_str().to_owned(), span, columns: None, rows: 0, is_damaged: false };
        if value.as_rule() == Rule::open_table {
            let finding = Finding::new(Code::GameSyntax, span, "this table is never closed");
            self.report(finding.help("end it with `}` on a line of its own"));
        }
        for line in value.into_inner() {
            self.table_line(file, &line, &mut table)?;
        }
        Ok(())
    }

    fn table_line(&mut self, file: FileId, line: &Pair, table: &mut Table) -> Result<(), Error> {
        match (line.as_rule(), &table.columns) {
            (Rule::include, _) => self.include(file, line, Some(table))?,
            (Rule::bad_line, columns) => {
                table.is_damaged |= columns.is_none();
                self.bad_line(file, line);
            }
            (Rule::values, _) if table.is_damaged => {}
            (Rule::values, None) => {
                let heading = |(datum, span): (Datum, Span)| {
                    if let Datum::Text(text) = datum { Some((text, span)) } else { None }
                };
                table.columns = self.values(file, line).into_iter().map(heading).collect();
                table.is_damaged = table.columns.is_none();
                if table.is_damaged {
                    self.damage();
                }
            }
            (Rule::values, Some(columns)) => {
                let mut cells = self.values(file, line).into_iter();
                for (index, (column, key)) in columns.iter().enumerate() {
                    let values: Vec<_> = cells
                        .by_ref()
                        .take(if index + 1 == columns.len() { usize::MAX } else { 1 })
                        .collect();
                    if let Some((_, place)) = values.first().cloned() {
                        self.set(
                            &format!("{}{}.{column}", table.key, table.rows),
                            Entry { key: *key, statement: table.span, values },
                            place,
                        );
                    }
                }
                table.rows += 1;
            }
            _ => {}
        }
        Ok(())
    }

    fn values(&mut self, file: FileId, values: &Pair) -> Vec<(Datum, Span)> {
        let datum = |value: Pair| {
            let (text, span) = (value.as_str(), span_of(file, &value));
            let datum = match value.as_rule() {
                Rule::string => Datum::Text(unescaped(text)),
                Rule::raw_string => Datum::Text(text.trim_matches('$').replace("\\\n", "")),
                // Only descriptions are loaded from files, and no yield depends on them.
                Rule::file_string => Datum::Text(text.to_owned()),
                Rule::boolean => Datum::Boolean(text.eq_ignore_ascii_case("true")),
                Rule::decimal => Datum::Decimal,
                Rule::integer => text
                    .parse::<i32>()
                    .map(|number| Datum::Integer(number.into()))
                    .unwrap_or_else(|_| {
                        let finding = Finding::new(
                            Code::GameValue,
                            span,
                            "this number is too large for the server",
                        );
                        self.report(finding.help(format!("write one within ±{}", i32::MAX)));
                        Datum::Bad
                    }),
                _ => {
                    let quoted = format!("\"{}\"", printable(text.trim_matches('\''), 60));
                    let plain = Finding::new(
                        Code::GameSyntax,
                        span,
                        format!("`{}` is not in double quotes", printable(text, 60)),
                    );
                    let plain = plain
                        .note("the server drops the entry and loads on")
                        .help(format!("write `{quoted}`"))
                        .fix(span, quoted);
                    self.report(
                        crate::syntax::stray_character(file, span.range().start, text)
                            .unwrap_or(plain),
                    );
                    Datum::Bad
                }
            };
            (datum, span)
        };
        values.clone().into_inner().map(datum).collect()
    }

    fn set(&mut self, key: &str, mut entry: Entry, place: Span) {
        let Some(section) = self.current.map(|current| &mut self.sections[current]) else {
            return self.report(
                Finding::new(Code::GameSyntax, place, "this key is in no section")
                    .help("put it under a `[section]` heading"),
            );
        };
        // `key,2` sets the third item of a list.
        let (name, position) = key
            .rsplit_once(',')
            .and_then(|(name, position)| Some((name, position.parse().ok()?)))
            .unwrap_or((key, 0));
        match section.entries.get_mut(name) {
            Some(list) if position >= list.values.len() => list.values.append(&mut entry.values),
            Some(first) => {
                let finding = Finding::new(
                    Code::GameSyntax,
                    place,
                    format!("`{key}` is set twice in `[{}]`", section.name),
                );
                // A repeated table is one mistake, not one for each cell.
                let is_new = !(section.is_damaged && key.contains('.'));
                section.is_damaged |= key.contains('.');
                let finding =
                    finding.also(first.values[0].1, "first set here").help("keep one of them");
                self.reader.findings.extend(is_new.then_some(finding));
            }
            None => drop(section.entries.insert(name.to_owned(), entry)),
        }
    }
}

//! Paragraphs and tables that can be written as text, Markdown or CSV.

use comfy_table::{CellAlignment, presets};

use super::escape;
use crate::diagnostic::printable;
use crate::model::Scalar;
#[cfg(feature = "cli")]
use crate::sheet::formulas::csv_text;

#[derive(Clone, Default)]
pub struct Table {
    /// A heading may have two lines. A table with no header has none.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

enum Block {
    Heading(String),
    Text(String),
    /// Lines that belong to the text before them.
    List(Vec<String>),
    /// Lines that belong to the heading before them, each with lines of its own.
    Outline(Vec<(String, Vec<String>)>),
    Table(Table),
}

#[derive(Default)]
pub struct Document(Vec<Block>);

impl Table {
    pub fn new<T: ToString>(header: impl IntoIterator<Item = T>) -> Self {
        Table {
            header: header.into_iter().map(|heading| heading.to_string()).collect(),
            rows: Vec::new(),
        }
    }

    fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self
            .rows
            .iter()
            .filter_map(|row| row.get(column))
            .filter(|cell| !["", "n/a", "?"].contains(&cell.as_str()))
            .peekable();
        (cells.peek().is_some() || column > 0)
            && cells.all(|cell| Scalar::parse(&cell.replace(',', "")).is_some())
    }

    fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING);
        let clean = |row: &[String]| {
            row.iter().map(|cell| printable(cell, 2000).replace('\t', " ")).collect::<Vec<_>>()
        };
        table.add_rows(
            std::iter::once(&self.header)
                .chain(&self.rows)
                .filter(|row| !row.is_empty())
                .map(|row| clean(row)),
        );
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            column.set_cell_alignment(if self.is_numeric(index) {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        format!("{}\n", table.trim_fmt())
    }

    fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let escaped =
            |row: &[String]| line(row.iter().map(|cell| escape::markdown(cell.trim())).collect());
        let width = self.rows.first().map_or(self.header.len(), Vec::len);
        let header =
            if self.header.is_empty() { vec![String::new(); width] } else { self.header.clone() };
        let rule = line(
            (0..width)
                .map(|column| if self.is_numeric(column) { "---:" } else { "---" }.to_owned())
                .collect(),
        );
        [escaped(&header), rule]
            .into_iter()
            .chain(self.rows.iter().map(|row| escaped(row)))
            .collect()
    }

    #[cfg(feature = "cli")]
    pub fn csv(&self) -> String {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in std::iter::once(&self.header).chain(&self.rows).filter(|row| !row.is_empty()) {
            // Writing to memory can't fail.
            let _ = writer.write_record(
                row.iter().map(|cell| csv_text(&cell.trim().replace('\n', " ")).into_owned()),
            );
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }
}

/// `marks` start a line and an inner line.
fn outlined(
    items: &[(String, Vec<String>)],
    marks: [&str; 2],
    escape: impl Fn(&str) -> String,
) -> String {
    let lines = items.iter().flat_map(|(line, inner)| {
        std::iter::once((marks[0], line)).chain(inner.iter().map(move |it| (marks[1], it)))
    });
    lines.map(|(mark, line)| format!("{mark}{}\n", escape(line))).collect()
}

impl Document {
    pub fn heading(&mut self, text: impl Into<String>) {
        self.0.push(Block::Heading(text.into()));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.0.push(Block::Text(text.into()));
    }

    /// A line of text with items under it, or nothing if there are no items.
    pub fn list(&mut self, lead: impl Into<String>, items: impl IntoIterator<Item = String>) {
        let items: Vec<String> = items.into_iter().collect();
        if !items.is_empty() {
            self.0.extend([Block::Text(lead.into()), Block::List(items)]);
        }
    }

    pub fn outline(&mut self, items: Vec<(String, Vec<String>)>) {
        self.0.push(Block::Outline(items));
    }

    pub fn table(&mut self, table: Table) {
        self.0.push(Block::Table(table));
    }

    pub fn append(&mut self, more: Document) {
        self.0.extend(more.0);
    }

    pub fn first_table(&self) -> Option<&Table> {
        self.0
            .iter()
            .find_map(|block| if let Block::Table(table) = block { Some(table) } else { None })
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        let mut is_after_heading = false;
        for block in &self.0 {
            if !text.is_empty() && !is_after_heading && !matches!(block, Block::List(_)) {
                text.push('\n');
            }
            is_after_heading = matches!(block, Block::Heading(_));
            text += &match block {
                Block::Heading(line) | Block::Text(line) => {
                    format!("{}\n", printable(line, usize::MAX))
                }
                Block::List(items) => items
                    .iter()
                    .map(|item| format!("  {}\n", printable(item, usize::MAX)))
                    .collect(),
                Block::Outline(items) => {
                    outlined(items, ["  ", "    "], |line| printable(line, usize::MAX))
                }
                Block::Table(table) => table.text(),
            };
        }
        text
    }

    pub fn to_markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(line) => format!("### {}\n", escape::markdown(line)),
            Block::Text(line) => format!("{}\n", escape::markdown(line)),
            Block::List(items) => {
                items.iter().map(|item| format!("- {}\n", escape::markdown(item))).collect()
            }
            Block::Outline(items) => outlined(items, ["- ", "  - "], escape::markdown),
            Block::Table(table) => table.markdown(),
        };
        self.0.iter().map(block).collect::<Vec<_>>().join("\n")
    }
}

//! A table whose figures follow the controls.

use askama::Template;

use super::figures::Live;

#[derive(Default, Template)]
#[template(path = "table.html")]
pub struct Table {
    /// For screen readers.
    pub name: String,
    pub corner: String,
    /// Headings over several columns each.
    pub bands: Vec<Band>,
    pub heads: Vec<Head>,
    pub rows: Vec<Row>,
}

pub struct Band {
    pub title: String,
    pub width: usize,
}

#[derive(Default)]
pub struct Head {
    pub title: String,
    pub note: String,
    pub tip: String,
    /// Whether it is hidden while it has only zeros.
    pub can_hide: bool,
    pub is_hidden: bool,
    /// Whether a line parts it from the column before.
    pub is_apart: bool,
    pub is_text: bool,
}

#[derive(Default)]
pub struct Row {
    pub title: String,
    pub note: String,
    pub is_new: bool,
    /// Missing where the row can't occur.
    pub legality: Option<Live>,
    pub cells: Vec<TableCell>,
}

pub enum TableCell {
    Figure { now: Live, was: Option<Live> },
    Notes(Vec<Note>),
    Folded { summary: String, text: String },
}

/// A line of text in a cell.
#[derive(Default)]
pub struct Note {
    pub name: String,
    pub text: String,
    /// Missing where the line does not apply.
    pub gate: Option<Live>,
    pub parts: Vec<Live>,
    pub aside: String,
}

impl Head {
    pub fn text(title: &str) -> Self {
        Head { title: title.to_owned(), is_text: true, is_apart: true, ..Head::default() }
    }
}

impl Row {
    fn refusal(&self) -> Option<&str> {
        let shown = &self.legality.as_ref()?.shown;
        if shown.is_missing() { Some(&shown.reason) } else { None }
    }
}

impl TableCell {
    pub fn text(text: String) -> Self {
        TableCell::Notes(vec![Note { text, ..Note::default() }])
    }

    /// Its figure in the base, if that is another at first.
    fn former(&self) -> Option<&str> {
        match self {
            TableCell::Figure { now, was: Some(was) } if was.shown.text != now.shown.text => {
                Some(&was.shown.text)
            }
            _ => None,
        }
    }

    fn is_blank(&self) -> bool {
        match self {
            TableCell::Figure { now, .. } => now.shown.is_blank() && self.former().is_none(),
            TableCell::Notes(notes) => notes.is_empty(),
            TableCell::Folded { .. } => false,
        }
    }

    fn is_fixed(&self) -> bool {
        match self {
            TableCell::Figure { now, was } => now.is_fixed && was.is_none(),
            TableCell::Notes(_) | TableCell::Folded { .. } => true,
        }
    }
}

impl Table {
    pub fn remove_column(&mut self, column: usize) {
        let head = self.heads.remove(column);
        for row in &mut self.rows {
            row.cells.remove(column);
        }
        if let Some(next) = self.heads.get_mut(column) {
            next.is_apart |= head.is_apart;
        }
    }

    /// Drops the columns that never have anything to show, and hides those that have nothing yet.
    /// A table that is all blank keeps its first.
    pub fn without_blank_columns(mut self) -> Self {
        for column in (0..self.heads.len()).rev() {
            let cells = || self.rows.iter().map(|row| &row.cells[column]);
            let is_last = column == 0 && self.heads.iter().skip(1).all(|head| head.is_hidden);
            if is_last || !cells().all(TableCell::is_blank) {
                self.heads[column].can_hide = !is_last && !self.heads[column].is_text;
            } else if cells().all(TableCell::is_fixed) {
                self.remove_column(column);
            } else {
                (self.heads[column].can_hide, self.heads[column].is_hidden) = (true, true);
            }
        }
        self
    }
}

//! The figures that the game ships with, taken from `col1`'s own source.

use crate::diagnostic::Findings;
use crate::number::Scalar;
use crate::source::{File, Sources};
use crate::syntax::{self, ast};

const SOURCES: [&str; 4] = [
    include_str!("../../../../rulesets/col1/terrain.yield"),
    include_str!("../../../../rulesets/col1/movement.yield"),
    include_str!("../../../../rulesets/col1/combat.yield"),
    include_str!("../../../../rulesets/col1/pioneers.yield"),
];

pub struct Figures {
    grids: Vec<ast::Grid>,
}

impl Figures {
    pub fn read() -> Self {
        let (mut sources, mut grids) = (Sources::default(), Vec::new());
        for text in SOURCES {
            let file = sources.add(File::new("", None, text.replace("\r\n", "\n")));
            let text = &sources.file(file).text;
            for declaration in syntax::parse(file, text, &mut Findings::default()) {
                if let ast::Declaration::Table(grid) | ast::Declaration::Columns(grid) = declaration
                    && grid.table.text == "Terrain"
                {
                    grids.push(grid);
                }
            }
        }
        Figures { grids }
    }

    fn cell(&self, terrain: &str, column: &str) -> Option<&ast::CellKind> {
        self.grids.iter().find_map(|grid| {
            let place = grid.header.as_ref()?.iter().position(|one| one.name.text == column)?;
            let row = |name: &str| grid.rows.iter().find(|row| row.member.text == name);
            Some(&row(terrain).or(row("else"))?.cells.as_ref()?.get(place)?.kind)
        })
    }

    pub fn number(&self, terrain: &str, column: &str) -> Scalar {
        match self.cell(terrain, column) {
            Some(ast::CellKind::Number(number)) => *number,
            _ => Scalar::ZERO,
        }
    }

    pub fn is_water(&self, terrain: &str) -> bool {
        matches!(self.cell(terrain, "water"), Some(ast::CellKind::Names(it)) if it[0].text == "yes")
    }
}

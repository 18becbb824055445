//! What the bare terrain gives at each difficulty, and the grids and lets that say so.

use super::vocabulary::{Vocabulary, members};
use crate::formats::freecol::files::options::DIFFICULTIES;
use crate::formats::freecol::import::model::{GameType, Production};
use crate::formats::tree::{Cell, Column, Declaration, Expr, Grid, Member, Tree, Type};
use crate::number::Operator;
use crate::sorting::Sort;
use crate::source::Span;

/// The grid of a worker's figures that most difficulties share.
const WORKED: &str = "worked";

/// A terrain's base for each good that it lists, in the order of the goods.
type Bases = Vec<Option<(i64, Span)>>;

/// The figures that some difficulties share.
pub struct Variant {
    difficulties: Vec<Member>,
    /// In the order of the terrains.
    pub bases: Vec<Bases>,
}

/// In each list, the variant of the most difficulties is last.
pub struct Figures {
    pub worked: Vec<Variant>,
    pub center: Vec<Variant>,
}

/// A tile that a colonist works, or the colony's own.
#[derive(Clone, Copy, PartialEq)]
pub enum Square {
    Worked,
    Center,
}

impl Square {
    pub fn rule(self) -> &'static str {
        if self == Square::Worked { "yield" } else { "center_yield" }
    }

    pub fn other(self) -> Square {
        if self == Square::Worked { Square::Center } else { Square::Worked }
    }

    /// The lets for a terrain's figure, and for whether it lists the good.
    pub fn lets(self) -> [&'static str; 2] {
        if self == Square::Worked { ["soil", "listed"] } else { ["center_soil", "center_listed"] }
    }
}

/// Where the usual worked figures are.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// In the columns of `Terrain` itself.
    InTable,
    InGrid,
}

fn bases(vocabulary: &Vocabulary, tile: &GameType, square: Square, level: Option<&str>) -> Bases {
    let candidates = tile.candidates(square == Square::Center, level);
    let mut bases: Bases = vec![None; vocabulary.goods.len()];
    for output in candidates.iter().flat_map(|production| &production.outputs) {
        if let Some(good) = vocabulary.place_of_good(&output.goods.text)
            && bases[good].is_none_or(|(largest, _)| output.value >= largest)
        {
            bases[good] = Some((output.value, output.goods.span));
        }
    }
    // The colony tile uses one production alone: that with the largest output, the first on a tie.
    let largest = |one: &&&Production| one.outputs.iter().map(|output| output.value).max();
    let used = candidates.iter().rev().max_by_key(largest).map_or(&[][..], |one| &one.outputs);
    for (good, base) in vocabulary.goods.iter().zip(&mut bases) {
        let Some((amount, _)) = base else { continue };
        *amount = if good.ty.is("is-farmed") { (*amount).max(0) } else { 0 };
        if square == Square::Center && used.iter().all(|one| one.goods.text != good.ty.id.text) {
            *base = None;
        }
    }
    bases
}

fn variants(vocabulary: &Vocabulary, square: Square) -> Vec<Variant> {
    let mut variants: Vec<Variant> = Vec::new();
    for (id, name) in DIFFICULTIES {
        let level = vocabulary.specification.setting("tileProduction", id);
        let (level, terrains) = (level.map(|level| level.text.as_str()), &vocabulary.terrains);
        let bases = terrains.iter().map(|one| bases(vocabulary, one.ty, square, level)).collect();
        let difficulty = Member::ours("Difficulty", name);
        match variants.iter_mut().find(|other| other.bases == bases) {
            Some(same) => same.difficulties.push(difficulty),
            None => variants.push(Variant { difficulties: vec![difficulty], bases }),
        }
    }
    variants.order_by_key(|variant| variant.difficulties.len());
    variants
}

impl Variant {
    fn grid(&self, name: String, vocabulary: &Vocabulary) -> Grid {
        let goods = members(&vocabulary.goods).into_iter().cloned().map(Column::Of);
        let rows = vocabulary.terrains.iter().zip(&self.bases).map(|(terrain, bases)| {
            let listed = vocabulary.goods.iter().zip(bases).filter(|(_, base)| base.is_some());
            let listed = Cell::members(listed.map(|(good, _)| &good.member));
            terrain.row(bases.iter().map(|base| Cell::written(*base)).chain([listed]).collect())
        });
        Grid {
            kind: "Terrain",
            name: Some(name),
            columns: goods.chain([Column::Named("listed", Type::Set("Good"))]).collect(),
            rows: rows.collect(),
        }
    }
}

impl Figures {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        Figures {
            worked: variants(vocabulary, Square::Worked),
            center: variants(vocabulary, Square::Center),
        }
    }

    pub fn write(&self, vocabulary: &Vocabulary, layout: Layout, tree: &mut Tree) {
        write(vocabulary, &self.worked, WORKED, layout, Square::Worked.lets(), tree);
        write(vocabulary, &self.center, "center", Layout::InGrid, Square::Center.lets(), tree);
    }
}

/// Writes a grid for each variant, and the lets that read them.
fn write(
    vocabulary: &Vocabulary,
    variants: &[Variant],
    stem: &str,
    layout: Layout,
    [soil_let, listed_let]: [&'static str; 2],
    tree: &mut Tree,
) {
    let Some((usual, others)) = variants.split_last() else { return };
    let soil_in = |grid: &Expr| grid.clone().index("good");
    let listed_in = |grid: &Expr| Expr::from("good").within(grid.clone().field("listed"));
    let (grid, terrain) = (usual.grid(stem.to_owned(), vocabulary), Expr::from("terrain"));
    let (mut soil, mut listed) = if layout == Layout::InTable {
        tree.define(Declaration::Table(grid));
        // A patch can give a terrain a good by its figure alone.
        let has_figure = soil_in(&terrain).apply(Operator::Greater, 0);
        (soil_in(&terrain), Expr::any([has_figure, listed_in(&terrain)]))
    } else {
        let comment = if stem == WORKED { "" } else { "What the colony's own tile gives." };
        tree.define_with_comment(Declaration::Columns(grid), comment);
        let grid = terrain.clone().field(stem);
        (soil_in(&grid), listed_in(&grid))
    };
    let all = DIFFICULTIES.map(|(_, name)| Member::ours("Difficulty", name));
    let name_of = |variant: &Variant| format!("{stem}_{}", variant.difficulties[0]);
    for variant in others {
        tree.define(Declaration::Columns(variant.grid(name_of(variant), vocabulary)));
    }
    for variant in others.iter().rev() {
        let chosen = Vec::from_iter(&variant.difficulties);
        let test = Expr::from("difficulty").one_of(&chosen, &all.each_ref());
        let grid = terrain.clone().field(&name_of(variant));
        soil = test.clone().choose(soil_in(&grid), soil);
        listed = test.choose(listed_in(&grid), listed);
    }
    tree.define(Declaration::Let(soil_let.into(), soil));
    tree.define(Declaration::Let(listed_let.into(), listed));
}

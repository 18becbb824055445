//! What a bare terrain gives at each difficulty, and the productions that say so.

use super::element::Element;
use super::patch::Patch;
use super::setting::Setting;
use crate::formats::freecol::files::options::DIFFICULTIES;
use crate::formats::freecol::import::productions::Square;
use crate::formats::freecol::import::vocabulary::{Named, Vocabulary};
use crate::interpreter::Machine;
use crate::model::{Program, Scalar};

/// A figure for each good that is listed, in the vocabulary's order.
pub type Outputs = Vec<Option<i64>>;

/// Each list is in the order of the difficulties.
#[derive(Clone, PartialEq)]
pub struct Bases {
    pub worked: Vec<Outputs>,
    pub center: Vec<Outputs>,
}

impl Bases {
    /// Those of each terrain, in a program that was read from FreeCol's files.
    pub fn all(program: &Program, vocabulary: &Vocabulary) -> Vec<Bases> {
        let mut machine = Machine::plain(program);
        let mut outputs = |terrain: &Named, difficulty: &str, lets: [&str; 2]| -> Outputs {
            let figure = |good: &Named| {
                let mut situation = program.defaults();
                Setting::member(program, "terrain", terrain.member.as_str())?.put(&mut situation);
                Setting::member(program, "difficulty", difficulty)?.put(&mut situation);
                Setting::member(program, "good", good.member.as_str())?.put(&mut situation);
                let machine = machine.at(&situation);
                let soil = machine.definition(program.definition_named(lets[0])?);
                let is_listed = machine.definition(program.definition_named(lets[1])?);
                (is_listed == Scalar::ONE && !soil.is_fault()).then(|| soil.to_f64() as i64)
            };
            vocabulary.goods.iter().map(figure).collect()
        };
        let bases = vocabulary.terrains.iter().map(|terrain| {
            let mut levels =
                |lets| DIFFICULTIES.iter().map(|(_, name)| outputs(terrain, name, lets)).collect();
            Bases { worked: levels(Square::Worked.lets()), center: levels(Square::Center.lets()) }
        });
        bases.collect()
    }

    /// The goods that a worker gains at every difficulty, if nothing else has changed.
    fn gained_since(&self, old: &Bases, terrain: &Named) -> Option<Outputs> {
        let mut productions = terrain.ty.contents.productions.iter();
        let (before, after) = (old.worked.first()?, self.worked.first()?);
        let pairs = before.iter().zip(after);
        let only_gains = self.center == old.center
            && productions.all(|one| one.is_unattended || one.level.is_none())
            && self.worked.iter().all(|outputs| outputs == after)
            && pairs.clone().all(|(before, after)| before.is_none() || before == after);
        only_gains.then(|| {
            pairs.map(|(before, after)| if before.is_none() { *after } else { None }).collect()
        })
    }

    /// A mod can add a production, but can take one away only with all the others.
    pub fn write(&self, old: &Bases, terrain: &Named, vocabulary: &Vocabulary, patch: &mut Patch) {
        if self == old {
            return;
        }
        let outputs = |figures: &Outputs| -> Vec<Element> {
            let listed = vocabulary.goods.iter().zip(figures).filter_map(|(good, figure)| {
                let output = Element::new("output").with("goods-type", &good.ty.id);
                Some(output.with("value", (*figure)?.max(0)))
            });
            listed.collect()
        };
        let production = |level: Option<&str>| match level {
            Some(level) => Element::new("production").with("production-level", level),
            None => Element::new("production"),
        };
        let edit = patch.edit(&terrain.ty.id.text);
        if let Some(gained) = self.gained_since(old, terrain) {
            let outputs = outputs(&gained).into_iter();
            return edit.children.extend(outputs.map(|output| production(None).holding([output])));
        }
        edit.loses_productions = true;
        let elements = &mut edit.children;
        for (level, figures) in by_level(&self.center, vocabulary) {
            let element = production(level).with("unattended", true).holding(outputs(figures));
            if level.is_some() || !element.is_empty() {
                elements.push(element);
            }
        }
        for (level, figures) in by_level(&self.worked, vocabulary) {
            let outputs = outputs(figures);
            // An empty production hides those that have no level.
            if level.is_some() && outputs.is_empty() {
                elements.push(production(level));
            }
            elements.extend(outputs.into_iter().map(|output| production(level).holding([output])));
        }
    }
}

/// The commonest figures with no level, and each of the others with its own.
fn by_level<'a>(
    figures: &'a [Outputs],
    vocabulary: &Vocabulary<'a>,
) -> Vec<(Option<&'a str>, &'a Outputs)> {
    let options = vocabulary.specification;
    let levels = DIFFICULTIES.map(|(id, _)| Some(&*options.setting("tileProduction", id)?.text));
    let sharing = |one: &&Outputs| figures.iter().filter(|other| other == one).count();
    let Some(usual) = figures.iter().max_by_key(sharing) else { return Vec::new() };
    let mut written = vec![(None, usual)];
    for (level, own) in levels.into_iter().zip(figures) {
        if own != usual && written.iter().all(|(other, _)| *other != level) {
            written.push((level, own));
        }
    }
    written
}

//! Fills a specification's types into the engine's order of operations.

pub mod checks;
pub mod combat;
pub mod idle;
pub mod model;
pub mod modifiers;
pub mod movement;
pub mod naming;
pub mod productions;
pub mod tables;
pub mod vocabulary;
pub mod work;

use self::model::Specification;
use self::productions::Figures;
use self::vocabulary::Vocabulary;
use crate::diagnostic::Findings;
use crate::formats::tree::{Engine, Tree, engine};
use crate::source::Span;

const ENGINE: Engine = engine!(
    "freecol": "yield" "movement" "combat" "work",
    "A FreeCol rule set's tile yields, movement, defence and work. The rest of it is not here."
);

pub fn tree(specification: &Specification, whole: Span, findings: &mut Findings) -> Tree {
    let mut tree = Tree::new(&ENGINE);
    tree.assumed_version =
        Some(specification.objects.schema.release(specification.objects.version).title.as_str());
    naming::keep_ours(&mut tree);
    let vocabulary = Vocabulary::new(specification, whole, &mut tree);
    let Some(vocabulary) = findings.accept(vocabulary) else { return Tree::empty() };
    let figures = Figures::new(&vocabulary);
    tables::write(&vocabulary, &figures, &mut tree, findings);
    modifiers::write(&vocabulary, &idle::modifiers(&vocabulary, &figures, findings), &mut tree);
    // Each replaces the first example of `columns Terrain` that is left, so the order counts.
    movement::write(&vocabulary, &mut tree);
    combat::write(&vocabulary, &mut tree);
    work::write(&vocabulary, &mut tree);
    tree
}

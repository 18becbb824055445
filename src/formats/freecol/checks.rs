//! The mistakes in a merged specification that the engine swallows.

use super::specification::{Family, GameType, Modifier, Scope, Specification};
use super::vocabulary::STORED_FOOD;
use crate::diagnostic::{Code, Finding, Findings, counted};
use crate::source::Name;

pub fn check(specification: &Specification, findings: &mut Findings) {
    let mut checks = Checks { specification, findings };
    for ((family, _), ty) in &specification.types {
        let outputs = ty
            .productions
            .iter()
            .flat_map(|production| &production.outputs)
            .map(|(goods, _)| goods);
        outputs
            .chain(ty.attributes.get("expert-production"))
            .for_each(|goods| checks.exists(goods, Family::Goods, "goods"));
        ty.resources
            .iter()
            .for_each(|resource| checks.exists(resource, Family::Resource, "resource"));
        ty.modifiers.iter().for_each(|modifier| checks.modifier(modifier, *family));
        if *family == Family::Improvement {
            ty.scopes.iter().for_each(|scope| checks.scope(scope, Family::Tile));
        }
    }
    let is_worked = |tile: &GameType| {
        tile.productions
            .iter()
            .any(|production| !production.is_unattended && !production.outputs.is_empty())
    };
    let idle = specification
        .all(Family::Tile)
        .filter(|tile| {
            !is_worked(tile) && tile.productions.iter().any(|production| !production.is_unattended)
        })
        .count();
    for (first, count) in &specification.old_productions {
        let outcome = match idle {
            0 => String::new(),
            _ => format!(", so worked tiles of {} yield 0", counted(idle, "type")),
        };
        let finding = Finding::new(
            Code::GameQuirk,
            *first,
            format!("this file has {} in an old form{outcome}", counted(count, "production")),
        )
        .note(
            "the engine reads `production` with `goods-type` on the element itself as having no \
             output",
        )
        .note(
            "`primary-production` and `secondary-production` become separate productions, of \
             which the colony tile uses only one",
        )
        .help(
            "write `<production><output goods-type=\"…\" value=\"…\"/></production>`, with \
             `unattended=\"true\"` for the colony tile",
        );
        findings.push(finding);
    }
}

struct Checks<'a> {
    specification: &'a Specification,
    findings: &'a mut Findings,
}

impl Checks<'_> {
    fn suggest(&self, finding: Finding, id: &Name, family: Family) -> Finding {
        finding
            .suggest(&id.text, self.specification.all(family).map(|ty| ty.id.text.as_str()))
            .or_help("check its spelling, or declare it")
    }

    fn exists(&mut self, id: &Name, family: Family, noun: &str) {
        if self.specification.get(family, &id.text).is_none()
            && !self.specification.deleted.contains(&id.text)
        {
            let finding = Finding::new(Code::GameName, id.span, format!("unknown {noun} `{id}`"))
                .note("the engine accepts it without a word, and it does nothing");
            self.findings.push(self.suggest(finding, id, family));
        }
    }

    fn modifier(&mut self, modifier: &Modifier, owner: Family) {
        let id = &modifier.goods;
        if id.text.starts_with("model.ability.") {
            let finding = Finding::new(
                Code::GameQuirk,
                id.span,
                format!("`{id}` is not a modifier's id, so this does nothing"),
            );
            return self.findings.push(finding.help("a yield modifier's id is that of its goods"));
        }
        self.exists(id, Family::Goods, "goods");
        let specification = self.specification;
        let outputs = specification
            .all(Family::Tile)
            .flat_map(|tile| &tile.productions)
            .flat_map(|production| &production.outputs);
        let is_from_tiles = outputs.into_iter().any(|(goods, _)| goods.text == modifier.goods.text);
        let quirk = |span, message: &str, help: &str| {
            Finding::new(Code::GameQuirk, span, message).help(help)
        };
        if modifier.goods.text == STORED_FOOD && !is_from_tiles {
            self.findings.push(quirk(
                modifier.goods.span,
                "this changes no tile: `model.goods.food` does not stand for grain or fish",
                "write `model.goods.grain` or `model.goods.fish`",
            ));
        }
        match owner {
            _ if !is_from_tiles => {}
            Family::Tile | Family::Goods => self.findings.push(quirk(
                modifier.span,
                "the engine never consults a yield modifier here",
                "change the tile's `production`, or put it on a resource or an improvement",
            )),
            Family::Improvement => self.findings.extend(modifier.scopes.first().map(|scope| {
                match modifier.applies_to(None) {
                    true => quirk(
                        scope.span,
                        "this scope is ignored: an improvement's modifier has no subject",
                        "remove it; the modifier applies to every worker and tile",
                    ),
                    false => quirk(
                        scope.span,
                        "this scope never matches: an improvement's modifier has no subject",
                        "remove the scope, or move the modifier to the unit type",
                    ),
                }
            })),
            Family::Unit => {
                modifier.scopes.iter().for_each(|scope| self.scope(scope, Family::Tile))
            }
            _ => modifier.scopes.iter().for_each(|scope| self.scope(scope, Family::Unit)),
        }
    }

    fn scope(&mut self, scope: &Scope, subjects: Family) {
        let specification = self.specification;
        let is_unknown = |id: &&Name| !specification.known_ids.contains(&id.text);
        let noun = if subjects == Family::Tile { "tile type" } else { "unit type" };
        let quirk = |span, message: String| Finding::new(Code::GameQuirk, span, message);
        let finding = if let Some(id) = scope.type_id.as_ref().filter(is_unknown) {
            self.suggest(
                Finding::new(Code::GameName, id.span, format!("unknown {noun} `{id}`"))
                    .note("the engine never checks the ids in a scope"),
                id,
                subjects,
            )
        } else if let Some(id) = scope.ability.as_ref().map(|(id, _)| id).filter(is_unknown) {
            quirk(id.span, format!("nothing has the ability `{id}`"))
                .suggest(&id.text, specification.known_ids.iter().map(String::as_str))
                .or_help("check its spelling")
        } else if let Some((method, _)) = scope.method.as_ref().filter(|(method, _)| {
            specification.all(subjects).all(|ty| ty.call(&method.text).is_none())
        }) {
            quirk(
                method.span,
                format!(
                    "yieldc does not know the method `{method}`, and takes this scope as not \
                     holding"
                ),
            )
            .suggest(
                &method.text,
                ["isWater", "isForested", "isElevation", "canSettle", "isPerson", "getSkill"],
            )
            .or_help("test a `type` or an `ability-id` instead")
        } else if specification.all(subjects).all(|subject| !scope.accepts(Some(subject))) {
            let label = match subjects == Family::Unit && scope.matches_null {
                true => "it fits no worker, but passes on the colony's own tile, which has none",
                false => "nothing that it is tested against fits",
            };
            quirk(scope.span, format!("this scope never matches a {noun}"))
                .label(label)
                .help(format!("name a {noun}, or an ability that one has"))
        } else {
            return;
        };
        self.findings.push(finding);
    }
}

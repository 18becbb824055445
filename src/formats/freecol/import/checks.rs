//! The mistakes in a merged specification that the engine swallows.

use rustc_hash::FxHashSet;

use super::model::{AbilityTest, DEFENCE, Family, GameType, Modifier, Scope, Specification};
use super::vocabulary::STORED_FOOD;
use crate::diagnostic::{Code, Finding, Findings, counted};
use crate::limits;
use crate::objects::Text;
use crate::sorting::Sort;

pub fn check(specification: &Specification, findings: &mut Findings) {
    let made_by = |family: Family| {
        let productions = specification.all(family).flat_map(|ty| &ty.contents.productions);
        let outputs = productions.flat_map(|production| &production.outputs);
        outputs.map(|output| output.goods.text.as_str()).collect()
    };
    let (from_tiles, in_buildings) = (made_by(Family::Tile), made_by(Family::Building));
    let mut checks = Checks { specification, from_tiles, in_buildings, findings };
    specification.types.values().for_each(|ty| checks.game_type(ty));
    specification
        .general
        .modifiers
        .iter()
        .for_each(|modifier| checks.unconsulted(modifier, "here"));
    checks.old_productions();
    checks.rival_walls();
}

struct Checks<'a> {
    specification: &'a Specification<'a>,
    /// The goods that some tile type lists.
    from_tiles: FxHashSet<&'a str>,
    in_buildings: FxHashSet<&'a str>,
    findings: &'a mut Findings,
}

impl Checks<'_> {
    fn game_type(&mut self, ty: &GameType) {
        let contents = &ty.contents;
        let for_goods = |modifier: &&Modifier| !modifier.id.text.starts_with("model.modifier.");
        contents.modifiers.iter().filter(for_goods).for_each(|one| self.modifier(one, ty.family));
        if ty.family == Family::Improvement {
            contents.scopes.iter().for_each(|scope| self.scope(scope, Family::Tile));
            self.rival_modifiers(ty);
        }
    }

    fn rival_modifiers(&mut self, improvement: &GameType) {
        let mut earlier: Vec<&Modifier> = Vec::new();
        for modifier in improvement.contents.modifiers.iter().filter(|it| it.applies_to(None)) {
            let good = modifier.id.text.as_str();
            if let Some(first) = earlier.iter().find(|it| it.id.text == good)
                && self.from_tiles.contains(good)
            {
                let message = format!("`{}` has two modifiers for `{good}`", improvement.id);
                self.findings.push(
                    Finding::new(Code::Conflict, modifier.span, message)
                        .label("the engine uses only one of them, picked by chance")
                        .also(first.span, "yieldc takes this one")
                        .help(format!(
                            "keep one; to replace the earlier, put `<modifier id=\"{good}\" \
                             delete=\"true\"/>` before this"
                        )),
                );
            }
            earlier.push(modifier);
        }
    }

    /// A colony can hold two defensive buildings if neither is an upgrade of the other.
    fn rival_walls(&mut self) {
        let defence = |ty: &GameType| ty.modifiers_of(DEFENCE).next().map(|modifier| modifier.span);
        let is_upgrade = |ty: &GameType| {
            let earlier = ty
                .upgrades_from()
                .and_then(|id| self.specification.get(Family::Building, &id.text));
            earlier.and_then(defence).is_some()
        };
        let buildings = self.specification.all(Family::Building).filter(|ty| !is_upgrade(ty));
        let mut firsts: Vec<_> = buildings.filter_map(|ty| Some((&ty.id, defence(ty)?))).collect();
        firsts.order_by_key(|(id, _)| id.text != "model.building.stockade");
        let Some(((walls, _), rivals)) = firsts.split_first() else { return };
        for (id, place) in rivals {
            let message = format!("the engine may take `{id}` for a colony's walls");
            let finding = Finding::new(Code::GameQuirk, *place, message)
                .note(
                    "every defensive building counts, but only one, in no set order, decides \
                     whether fortifying still adds anything; yieldc lets the `settlement` decide",
                )
                .help(format!("move the modifier to `{walls}`, or to an upgrade of it"));
            self.findings.push(finding);
        }
    }

    fn old_productions(&mut self) {
        let is_idle = |tile: &&GameType| {
            let worked = || tile.contents.productions.iter().filter(|one| !one.is_unattended);
            worked().next().is_some() && worked().all(|production| production.outputs.is_empty())
        };
        let outcome = match self.specification.all(Family::Tile).filter(is_idle).count() {
            0 => String::new(),
            idle => format!(", so worked tiles of {} yield 0", counted(idle, "type")),
        };
        for old in &self.specification.old_productions {
            let count = counted(old.places.len(), "production");
            let message = format!("this file has {count} in an old form{outcome}");
            // A tile that is left with no output has surely lost what was meant.
            let finding = if outcome.is_empty() {
                Finding::new(Code::GameQuirk, old.example, message)
            } else {
                Finding::new(Code::GameValue, old.example, message).survivable()
            };
            let finding = finding
                .note(
                    "the engine reads `production` with `goods-type` on the element itself as \
                     having no output",
                )
                .note(
                    "`primary-production` and `secondary-production` become separate productions, \
                     of which the colony tile uses only one",
                )
                .help(
                    "write `<production><output goods-type=\"…\" value=\"…\"/></production>`, with \
                     `unattended=\"true\"` for the colony tile",
                );
            let finding = old.places.iter().fold(finding, |all, one| all.about(*one, "old form"));
            self.findings.push(finding);
        }
    }

    /// Looking for a near name is slow, and no more findings than this are shown.
    fn suggest<'n>(
        &self,
        finding: Finding,
        id: &Text,
        ids: impl Iterator<Item = &'n str>,
    ) -> Finding {
        if self.findings.iter().len() > 2 * limits::DIAGNOSTICS {
            return finding;
        }
        finding.suggest(&id.text, ids)
    }

    fn unknown(&self, id: &Text, family: Family, note: &str) -> Finding {
        let noun = &family.kind().noun;
        let finding = Finding::new(Code::GameName, id.span, format!("unknown {noun} `{id}`"));
        let ids = self.specification.all(family).map(|ty| ty.id.text.as_str());
        let finding = self.suggest(finding.note(note).survivable(), id, ids);
        finding.or_help("check its spelling, or declare it")
    }

    fn exists(&mut self, id: &Text, family: Family) {
        if !self.specification.objects.vocabulary(&family.kind().name).admits(id) {
            let note = "the engine accepts it without a word, and it does nothing";
            self.findings.push(self.unknown(id, family, note));
        }
    }

    fn unconsulted(&mut self, modifier: &Modifier, place: &str) {
        if self.from_tiles.contains(modifier.id.text.as_str()) {
            let message = format!("the engine never consults a yield modifier {place}");
            self.findings.push(Finding::new(Code::GameQuirk, modifier.span, message).help(
                "change the tile's `production`, or put it on a resource, an improvement, a unit \
                 type or a founding father",
            ));
        }
    }

    fn modifier(&mut self, modifier: &Modifier, owner: Family) {
        let (id, quirk) = (&modifier.id, |span, message: &str, help: &str| {
            Finding::new(Code::GameQuirk, span, message).help(help)
        });
        match owner {
            // It still counts for what the building itself makes.
            Family::Building if self.in_buildings.contains(id.text.as_str()) => return,
            Family::Building => return self.unconsulted(modifier, "on a building"),
            Family::Role => return self.unconsulted(modifier, "on a role"),
            Family::Natives | Family::Country | Family::Disaster => return,
            Family::Event | Family::UnitChange => return,
            _ => {}
        }
        if id.text.starts_with("model.ability.") {
            return self.findings.push(quirk(
                id.span,
                &format!("`{id}` is not a modifier's id, so this does nothing"),
                "a yield modifier's id is that of its goods",
            ));
        }
        self.exists(id, Family::Goods);
        if !self.from_tiles.contains(id.text.as_str()) {
            if id.text == STORED_FOOD {
                self.findings.push(quirk(
                    id.span,
                    "this changes no tile: `model.goods.food` does not stand for grain or fish",
                    "write `model.goods.grain` or `model.goods.fish`",
                ));
            }
            return;
        }
        match (owner, modifier.scopes.first()) {
            (Family::Tile | Family::Goods, _) => self.unconsulted(modifier, "here"),
            (Family::Improvement, Some(scope)) if modifier.applies_to(None) => {
                self.findings.push(quirk(
                    scope.span,
                    "this scope is ignored: an improvement's modifier has no subject",
                    "remove it; the modifier applies to every worker and tile",
                ));
            }
            (Family::Improvement, Some(scope)) => self.findings.push(quirk(
                scope.span,
                "this scope never matches: an improvement's modifier has no subject",
                "remove the scope, or move the modifier to the unit type",
            )),
            (Family::Unit, _) => modifier.scopes.iter().for_each(|it| self.scope(it, Family::Tile)),
            _ => {
                let is_meant =
                    |scope: &Scope| owner == Family::Resource && scope.is_for_no_worker();
                let scopes = modifier.scopes.iter().filter(|scope| !is_meant(scope));
                scopes.for_each(|scope| self.scope(scope, Family::Unit));
            }
        }
    }

    fn scope(&mut self, scope: &Scope, family: Family) {
        let (specification, noun) = (self.specification, family.noun());
        let is_unknown = |id: &Text| !specification.knows(id);
        let subjects = || specification.all(family);
        let quirk = |span, message: String| Finding::new(Code::GameQuirk, span, message);
        let finding = if let Some(id) = &scope.type_id
            && is_unknown(id)
        {
            self.unknown(id, family, "the engine never checks the ids in a scope")
        } else if let Some(AbilityTest { id, .. }) = &scope.ability
            && is_unknown(id)
        {
            let finding = quirk(id.span, format!("nothing has the ability `{id}`"));
            self.suggest(finding, id, specification.objects.absent.iter().map(String::as_str))
                .or_help("check its spelling")
        } else if let Some((method, _)) = &scope.method
            && subjects().take(1).all(|ty| ty.call(&method.text).is_none())
        {
            let known =
                ["isWater", "isForested", "isElevation", "canSettle", "isPerson", "getSkill"];
            let message = format!(
                "yieldc does not know the method `{method}`, and takes this scope as not holding"
            );
            quirk(method.span, message)
                .suggest(&method.text, known)
                .or_help("test a `type` or an `ability-id` instead")
        } else if subjects().all(|subject| !scope.accepts(Some(subject))) {
            let label = if family == Family::Unit && scope.matches_null {
                "it fits no worker, but passes on the colony's own tile, which has none"
            } else {
                "nothing that it is tested against fits"
            };
            quirk(scope.span, format!("this scope never matches {noun}"))
                .label(label)
                .help(format!("name {noun}, or an ability that one has"))
        } else {
            return;
        };
        self.findings.push(finding);
    }
}

//! Reads what is inside a type: its modifiers, scopes, productions and the like.

use roxmltree::Node;

use super::merge::Merge;
use super::specification::{
    AbilityTest, Amount, Change, Contents, DEFENCE, DELIVERY, FORTIFIED, Family, GameType,
    Modifier, ModifierType, OldProductions, Production, Scope, Settlement,
};
use super::xml::elements;
use crate::diagnostic::{Code, Finding, slip_for};

pub const MODIFIER_TYPES: [(&str, ModifierType); 3] = [
    ("additive", ModifierType::Additive),
    ("multiplicative", ModifierType::Multiplicative),
    ("percentage", ModifierType::Percentage),
];
const LEVELS: [&str; 5] = ["veryHigh", "high", "medium", "low", "veryLow"];

const MODIFIER_ATTRIBUTES: &[&str] = &[
    "id",
    "index",
    "type",
    "value",
    "delete",
    "source",
    "increment",
    "increment-type",
    "incrementType",
    "firstTurn",
    "lastTurn",
    "duration",
    "temporary",
];
const SCOPE_ATTRIBUTES: &[&str] = &[
    "id",
    "type",
    "ability-id",
    "ability-value",
    "method-name",
    "method-value",
    "match-negated",
    "matches-null",
    "methodName",
    "methodValue",
    "matchNegated",
    "matchesNull",
];
const PRODUCTION_ATTRIBUTES: &[&str] = &[
    "unattended",
    "production-level",
    "productionLevel",
    "tile-production",
    "delete",
    "goods-type",
    "value",
];

impl Merge<'_> {
    pub(super) fn child(&mut self, child: Node, ty: &mut GameType) {
        let (id, contents) = (child.attribute("id").unwrap_or_default(), &mut ty.contents);
        let deletes = self.markup.flag(child, &["delete"], false);
        match child.tag_name().name() {
            "ability" if deletes => _ = contents.abilities.shift_remove(id),
            "ability" => {
                // A scope asks about the abilities that hold with no subject.
                let mut scopes = elements(child).peekable();
                let names = ["matchesNull", "matches-null"];
                if scopes.peek().is_none() || scopes.any(|it| self.markup.flag(it, &names, true)) {
                    contents.add_ability(id, self.markup.flag(child, &["value"], true));
                }
            }
            "modifier" => self.add_modifier(child, &ty.id.text, contents),
            "scope" => contents.scopes.push(self.scope(child)),
            "resource" => contents.resources.extend(self.markup.required(child, "type")),
            "production" if deletes => contents.productions.clear(),
            "production" if ty.family == Family::Tile => {
                contents.productions.push(self.production(child));
            }
            "production" => {
                let outputs =
                    elements(child).filter_map(|output| self.amount(output, "goods-type"));
                let outputs = outputs.collect();
                contents.productions.push(Production {
                    is_unattended: false,
                    level: None,
                    outputs,
                });
            }
            "primary-production" | "secondary-production" => {
                let outputs = Vec::from_iter(self.amount(child, "goods-type"));
                contents.productions.push(Production { is_unattended: true, level: None, outputs });
                self.old_production(child);
            }
            "tile-type-change" | "change" => {
                let change = self.change(child);
                contents.changes.extend(change.map(|change| (change.from.text.clone(), change)));
            }
            "worker" => contents.workers.push(id.to_owned()),
            "required-goods" => contents.required_goods.extend(self.amount(child, "id")),
            "settlement" => contents.settlements.extend(self.settlement(child)),
            _ => {}
        }
    }

    fn add_modifier(&mut self, element: Node, owner: &str, contents: &mut Contents) {
        if self.markup.flag(element, &["delete"], false) {
            let id = element.attribute("id");
            contents.modifiers.retain(|modifier| Some(&*modifier.id.text) != id);
        } else if let Some(modifier) = self.modifier(element, owner) {
            contents.add_modifier(modifier);
        }
    }

    fn old_production(&mut self, element: Node) {
        let (example, is_worked) = (self.markup.tag(element), element.has_tag_name("production"));
        let all = &mut self.specification.old_productions;
        match all.last_mut() {
            Some(old) if old.example.file == example.file => {
                if is_worked && !old.is_worked {
                    (old.example, old.is_worked) = (example, is_worked);
                }
                old.places.push(example);
            }
            _ => all.push(OldProductions { example, is_worked, places: vec![example] }),
        }
    }

    fn production(&mut self, element: Node) -> Production {
        self.markup.check_attributes(element, PRODUCTION_ATTRIBUTES);
        if element.has_attribute("goods-type") {
            self.old_production(element);
        }
        let level = self.markup.attribute(element, &["production-level", "productionLevel"]);
        if let Some(level) = &level
            && !LEVELS.contains(&level.text.as_str())
        {
            let message = format!("no difficulty has the production level `{level}`");
            let finding = Finding::new(Code::GameQuirk, level.span, message);
            self.markup.findings.push(finding.suggest_or_list(
                &level.text,
                "the levels are",
                LEVELS,
            ));
        }
        let outputs = elements(element).filter(|child| child.has_tag_name("output"));
        Production {
            outputs: outputs.filter_map(|output| self.amount(output, "goods-type")).collect(),
            is_unattended: self.markup.flag(element, &["unattended"], false),
            level: level.map(|level| level.text),
        }
    }

    /// `goods` is the attribute that names them.
    fn amount(&mut self, element: Node, goods: &str) -> Option<Amount> {
        let goods = self.markup.required(element, goods);
        let value = self.markup.required(element, "value");
        let value = value.and_then(|value| self.markup.whole_number(&value));
        Some(Amount { goods: goods?, value: value.unwrap_or(0) })
    }

    fn change(&mut self, element: Node) -> Option<Change> {
        let (from, to) =
            (self.markup.required(element, "from"), self.markup.required(element, "to"));
        let delivery = elements(element).last().and_then(|last| self.amount(last, "goods-type"));
        Some(Change { from: from?, to: to?, delivery })
    }

    fn settlement(&mut self, element: Node) -> Option<Settlement> {
        let (id, mut contents) = (self.markup.required(element, "id")?, Contents::default());
        for modifier in elements(element).filter(|child| child.has_tag_name("modifier")) {
            self.add_modifier(modifier, &id.text, &mut contents);
        }
        let is_capital = self.markup.flag(element, &["capital"], false);
        Some(Settlement { id, is_capital, modifiers: contents.modifiers })
    }

    /// `None` for one that can't bear on a tile, or that can't be used.
    pub(super) fn modifier(&mut self, element: Node, owner: &str) -> Option<Modifier> {
        let id = self.markup.required(element, "id")?;
        let (is_engines, known) = (id.text.starts_with("model.modifier."), [DEFENCE, FORTIFIED]);
        if is_engines && !known.contains(&&*id.text) && id.text != DELIVERY {
            if let Some(meant) = slip_for(&id.text, &known) {
                let message = format!("the engine never asks for the modifier `{id}`");
                self.markup.quirk(id.span, message, &format!("did you mean `{meant}`?"));
            }
            return None;
        }
        self.markup.check_attributes(element, MODIFIER_ATTRIBUTES);
        let is_on_building = element.parent().is_some_and(|it| it.has_tag_name("building-type"));
        let ty = self.modifier_type(element).map_err(Finding::refusal).map_err(|finding| {
            if is_engines || is_on_building { finding.survivable() } else { finding }
        });
        let ty = self.markup.findings.accept(ty);
        let value = self.markup.required(element, "value");
        let value = value.and_then(|value| self.markup.decimal(&value));
        if let Some(timed) = self.markup.attribute(element, &["firstTurn", "lastTurn", "increment"])
        {
            self.markup.quirk(
                timed.span,
                "yieldc has no turns, so this modifier is taken as always in force at its first \
                 value",
                "allow this warning if that is close enough",
            );
        }
        let index = self.markup.attribute(element, &["index"]);
        let source = element.attribute("source").filter(|source| {
            source.starts_with("model.source.") || self.specification.kinds.contains_key(*source)
        });
        Some(Modifier {
            id,
            source: source.unwrap_or(owner).to_owned(),
            index: index.and_then(|index| self.markup.whole_number(&index)).unwrap_or(0),
            scopes: elements(element).map(|scope| self.scope(scope)).collect(),
            ty: ty?,
            value,
            span: self.markup.tag(element),
        })
    }

    fn modifier_type(&self, element: Node) -> Result<ModifierType, Finding> {
        let note = "the engine fails when it first uses the modifier";
        let Some(ty) = self.markup.attribute(element, &["type"]) else {
            return Err(self.markup.missing(element, "type").note(note));
        };
        match MODIFIER_TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&ty.text)) {
            Some((_, known)) => Ok(*known),
            None => {
                Err(Finding::new(Code::GameValue, ty.span, format!("unknown modifier type `{ty}`"))
                    .note(note)
                    .suggest_or_list(&ty.text, "the types are", MODIFIER_TYPES.map(|it| it.0)))
            }
        }
    }

    /// Where an attribute has two spellings, the engine prefers the old one.
    fn scope(&mut self, element: Node) -> Scope {
        self.markup.check_attributes(element, SCOPE_ATTRIBUTES);
        let markup = &self.markup;
        let wanted = markup.attribute(element, &["methodValue", "method-value"]);
        let wanted = wanted.map(|value| value.text).unwrap_or_default();
        let ability = markup.attribute(element, &["ability-id"]);
        let method = markup.attribute(element, &["methodName", "method-name"]);
        Scope {
            type_id: markup.attribute(element, &["type"]),
            ability: ability.map(|id| AbilityTest {
                id,
                is_had: markup.flag(element, &["ability-value"], true),
            }),
            method: method.map(|name| (name, wanted)),
            is_negated: markup.flag(element, &["matchNegated", "match-negated"], false),
            matches_null: markup.flag(element, &["matchesNull", "matches-null"], true),
            span: markup.tag(element),
        }
    }
}

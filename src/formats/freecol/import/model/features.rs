//! Reads what is inside a type: its modifiers, scopes, productions and the like.

use indexmap::IndexMap;

use super::{
    AbilityTest, Amount, Change, Contents, DEFENCE, DELIVERY, FORTIFIED, Family, Modifier,
    ModifierType, OldProductions, Production, Scope, Settlement,
};
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::freecol::files::elements::{attribute, children, flag, id};
use crate::number::Scalar;
use crate::objects::{Log, Object, Objects, Outcome, Record, Text, java_float, number};
use crate::source::FileId;

pub const MODIFIER_TYPES: [(&str, ModifierType); 3] = [
    ("additive", ModifierType::Additive),
    ("multiplicative", ModifierType::Multiplicative),
    ("percentage", ModifierType::Percentage),
];

pub struct Reading<'a> {
    pub objects: &'a Objects,
    pub findings: &'a mut Findings,
    pub log: &'a mut Log,
    pub old_productions: IndexMap<FileId, OldProductions>,
}

/// `goods` is the attribute that names them.
fn amount(element: &Record, goods: &str) -> Option<Amount> {
    Some(Amount { goods: element.text(goods)?.clone(), value: number(element.integer("value")) })
}

fn change(element: &Record) -> Option<Change> {
    let delivery = children(element).last().and_then(|last| amount(&last, "goods-type"));
    Some(Change { from: element.text("from")?.clone(), to: element.text("to")?.clone(), delivery })
}

fn production(element: &Record) -> Production {
    let outputs = children(element).filter(|child| child.tag == "output");
    Production {
        outputs: outputs.filter_map(|output| amount(&output, "goods-type")).collect(),
        is_unattended: element.is("unattended"),
        level: attribute(element, &["production-level", "productionLevel"])
            .map(|it| it.text.clone()),
    }
}

/// Where an attribute has two spellings, the engine prefers the old one.
fn scope(element: &Record) -> Scope {
    let wanted = attribute(element, &["methodValue", "method-value"]);
    let wanted = wanted.map(|value| value.text.clone()).unwrap_or_default();
    let is_had = flag(element, &["ability-value"], true);
    Scope {
        type_id: element.text("type").cloned(),
        ability: element.text("ability-id").map(|id| AbilityTest { id: id.clone(), is_had }),
        method: attribute(element, &["methodName", "method-name"]).map(|it| (it.clone(), wanted)),
        is_negated: flag(element, &["matchNegated", "match-negated"], false),
        matches_null: flag(element, &["matchesNull", "matches-null"], true),
        span: element.span,
    }
}

impl Reading<'_> {
    pub fn contents(&mut self, object: &Object) -> Contents {
        let (mut contents, owner) =
            (Contents::default(), object.name.as_deref().unwrap_or_default());
        let is_building = Family::of_kind(object.kind) == Some(Family::Building);
        for child in children(object) {
            match child.tag.as_str() {
                "ability" => {
                    // A scope asks about the abilities that hold with no subject.
                    let mut scopes = child.children().peekable();
                    if scopes.peek().is_none() || scopes.any(|it| scope(&it).matches_null) {
                        contents.add_ability(id(&child), flag(&child, &["value"], true));
                    }
                }
                "modifier" => self.add_modifier(&child, owner, is_building, &mut contents),
                "scope" => contents.scopes.push(scope(&child)),
                "resource" => contents.resources.extend(child.text("type").cloned()),
                // What a building takes in counts as its own, as much as what it makes.
                "production" if is_building => {
                    let outputs =
                        child.children().filter_map(|it| amount(&it, "goods-type")).collect();
                    contents.productions.push(Production { outputs, ..production(&child) });
                }
                "production" => {
                    contents.productions.push(production(&child));
                    if child.has("goods-type") {
                        self.old_production(&child);
                    }
                }
                "primary-production" | "secondary-production" => {
                    let outputs = Vec::from_iter(amount(&child, "goods-type"));
                    contents.productions.push(Production {
                        is_unattended: true,
                        level: None,
                        outputs,
                    });
                    self.old_production(&child);
                }
                "tile-type-change" | "change" => {
                    contents.changes.extend(change(&child).map(|it| (it.from.text.clone(), it)));
                }
                "worker" => contents.workers.push(id(&child).to_owned()),
                "required-goods" => contents.required_goods.extend(amount(&child, "id")),
                "settlement" => contents.settlements.extend(self.settlement(&child)),
                _ => {}
            }
        }
        contents
    }

    fn old_production(&mut self, element: &Record) {
        let (example, is_worked) = (element.span, element.tag == "production");
        let first = || OldProductions { example, is_worked, places: Vec::new() };
        let old = self.old_productions.entry(example.file).or_insert_with(first);
        if is_worked && !old.is_worked {
            (old.example, old.is_worked) = (example, is_worked);
        }
        old.places.push(example);
    }

    fn settlement(&mut self, element: &Record) -> Option<Settlement> {
        let (own_id, mut contents) = (element.text("id")?.clone(), Contents::default());
        for modifier in children(element).filter(|child| child.tag == "modifier") {
            if modifier.is("delete") {
                contents.modifiers.retain(|other| other.id.text != id(&modifier));
            } else {
                self.add_modifier(&modifier, &own_id, false, &mut contents);
            }
        }
        Some(Settlement {
            id: own_id,
            is_capital: element.is("capital"),
            modifiers: contents.modifiers,
        })
    }

    /// It leaves out one that can't bear on a tile, or that can't be used.
    fn add_modifier(
        &mut self,
        element: &Record,
        owner: &str,
        is_on_building: bool,
        contents: &mut Contents,
    ) {
        let Some(id) = element.text("id") else { return };
        let (is_engines, known) = (id.starts_with("model.modifier."), [DEFENCE, FORTIFIED]);
        if is_engines && !known.contains(&id.as_str()) && id.text != DELIVERY {
            return;
        }
        if let Some(timed) = attribute(element, &["firstTurn", "lastTurn", "increment"]) {
            let message = "yieldc has no turns, so this modifier is taken as always in force at \
                           its first value";
            let finding = Finding::new(Code::GameQuirk, timed.span, message);
            self.findings.push(finding.help("allow this warning if that is close enough"));
        }
        let written = element.text("type");
        let Some((_, ty)) =
            MODIFIER_TYPES.iter().find(|(name, _)| written.is_some_and(|it| it.is(name)))
        else {
            if !is_engines && !is_on_building {
                self.log.escalate(element, "type", Outcome::Lost);
            }
            return;
        };
        let is_type =
            |id: &str| Family::all().any(|it| self.objects.named(&it.kind().name, id).is_some());
        let source =
            element.text("source").filter(|it| it.starts_with("model.source.") || is_type(it));
        contents.add_modifier(Modifier {
            id: id.clone(),
            source: source.map_or(owner, |source| source).to_owned(),
            index: number(element.integer("index")),
            scopes: children(element).map(|child| scope(&child)).collect(),
            ty: *ty,
            value: element.text("value").and_then(|value| self.decimal(value)),
            span: element.span,
        });
    }

    /// Of a number with too many digits, the shortest one that gives the same float will do.
    fn decimal(&mut self, value: &Text) -> Option<Scalar> {
        let (digits, float) = java_float(value)?;
        let extreme = || {
            let message = format!("`{value}` is too large or too fine for yieldc");
            Finding::new(Code::GameValue, value.span, message)
                .help("write a number such as `2` or `1.5`")
        };
        let exact = Scalar::parse(digits).or_else(|| Scalar::parse(&float.to_string()));
        self.findings.accept(exact.ok_or_else(extreme))
    }
}

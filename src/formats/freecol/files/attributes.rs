//! Reads an element's attributes, and reports the slips that the engine passes over.

use indexmap::IndexMap;
use roxmltree::Node;

use crate::diagnostic::{Code, Finding, Findings, slip_for};
use crate::number::Scalar;
use crate::source::{FileId, Name, Span};

/// The attributes that say how a type is merged.
const MERGING: [&str; 3] = ["preserve", "preserve-attributes", "extends"];
/// A type's attributes that bear on tiles and are whole numbers. It has many others.
const NUMBERS: [&str; 8] = [
    "skill",
    "magnitude",
    "basic-move-cost",
    "basic-work-turns",
    "add-work-turns",
    "movement-cost",
    "expended-amount",
    "maximum-count",
];
/// Those that are true or false.
const FLAGS: [&str; 9] = [
    "abstract",
    "is-farmed",
    "is-food",
    "is-water",
    "is-forest",
    "is-elevation",
    "is-connected",
    "can-settle",
    "natural",
];
/// Those that name another type.
const REFERENCES: [&str; 3] = ["expert-production", "required-role", "required-improvement"];
/// The other attributes that are true or false, in a type or inside it.
const INNER_FLAGS: [&str; 7] = [
    "preserve",
    "preserve-attributes",
    "delete",
    "unattended",
    "ability-value",
    "match-negated",
    "matches-null",
];

/// A whole number as Java's `Integer.decode` reads one.
pub fn decode(text: &str) -> Option<i64> {
    let (sign, rest) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let (radix, digits) = match ["0x", "0X", "#"].iter().find_map(|mark| rest.strip_prefix(mark)) {
        Some(digits) => (16, digits),
        None if rest.starts_with('0') => (8, rest),
        None => (10, rest),
    };
    if digits.starts_with('+') {
        return None;
    }
    let number = sign * i64::from(u32::from_str_radix(digits, radix).ok()?);
    i32::try_from(number).ok().map(i64::from)
}

/// One file's elements, and where to report what is wrong with them.
pub struct Markup<'a> {
    pub file: FileId,
    pub findings: &'a mut Findings,
}

impl Markup<'_> {
    /// An element's opening tag.
    pub fn tag(&self, node: Node) -> Span {
        let range = node.range();
        let length = node.document().input_text()[range.clone()].find('>').map_or(0, |end| end + 1);
        Span::new(self.file, range.start..range.start + length)
    }

    /// The `<` and the name that open an element.
    pub fn name_of(&self, node: Node) -> Span {
        let (start, text) = (node.range().start, &node.document().input_text()[node.range()]);
        let length = text.find([' ', '\t', '\n', '/', '>']).unwrap_or(text.len());
        Span::new(self.file, start..start + length)
    }

    /// The first of these attributes that the element has; later ones are old spellings.
    pub fn attribute(&self, node: Node, names: &[&str]) -> Option<Name> {
        let attribute = names.iter().find_map(|name| node.attribute_node(*name))?;
        Some(Name {
            text: attribute.value().to_owned(),
            span: Span::new(self.file, attribute.range_value()),
        })
    }

    pub fn missing(&self, node: Node, name: &str) -> Finding {
        let message = format!("this `{}` has no `{name}`", node.tag_name().name());
        Finding::new(Code::GameValue, self.tag(node), message).help(format!("add `{name}=\"…\"`"))
    }

    /// The engine goes on without it.
    pub fn required(&mut self, node: Node, name: &str) -> Option<Name> {
        let value = self.attribute(node, &[name]);
        if value.is_none() {
            self.findings.push(self.missing(node, name).survivable());
        }
        value
    }

    pub fn flag(&self, node: Node, names: &[&str], default: bool) -> bool {
        self.attribute(node, names).map_or(default, |value| value.text.eq_ignore_ascii_case("true"))
    }

    pub fn quirk(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.findings.push(Finding::new(Code::GameQuirk, span, message).help(help));
    }

    /// The engine passes over an attribute that it does not know.
    pub fn check_attributes(&mut self, node: Node, known: &[&str]) {
        for attribute in node.attributes().filter(|attribute| !known.contains(&attribute.name())) {
            let finding = Finding::new(
                Code::GameQuirk,
                Span::new(self.file, attribute.range_qname()),
                format!("the engine ignores the attribute `{}`", attribute.name()),
            );
            let finding = finding.suggest(attribute.name(), known.iter().copied());
            self.findings.push(finding.or_help("remove it"));
        }
    }

    pub fn whole_number(&mut self, value: &Name) -> Option<i64> {
        let Some(number) = decode(&value.text) else {
            let message = format!("`{value}` is not a whole number");
            let finding = Finding::new(Code::GameValue, value.span, message)
                .note("the engine silently uses another value")
                .help("write digits only, without a leading 0");
            self.findings.push(finding.survivable());
            return None;
        };
        if value.text.parse::<i64>().is_ok_and(|decimal| decimal != number) {
            let message = format!("the engine reads `{value}` as octal, which is {number}");
            self.quirk(value.span, message, "remove the leading 0");
        }
        Some(number)
    }

    /// A number as Java reads one, such as `1.5`, `.5`, `1e1` or `2f`.
    pub fn decimal(&mut self, value: &Name) -> Option<Scalar> {
        let text = value.text.trim();
        let text = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
        let wrong = |message| {
            Finding::new(Code::GameValue, value.span, message)
                .help("write a number such as `2` or `1.5`")
        };
        let Ok(float) = text.parse::<f32>() else {
            let finding = wrong(format!("`{value}` is not a number"))
                .note("in the engine, the whole result becomes 0 wherever this applies");
            self.findings.push(finding.survivable());
            return None;
        };
        // Of a number with too many digits, the shortest one that gives the same float will do.
        let number = Scalar::parse(text);
        let number = number.or_else(|| Scalar::parse(&float.to_string()));
        let extreme = || wrong(format!("`{value}` is too large or too fine for yieldc"));
        self.findings.accept(number.ok_or_else(extreme))
    }

    /// Reports near misses of the names that matter, and values of the wrong kind, in a type.
    pub fn check_type(&mut self, ty: Node) {
        let known = [&MERGING[..], &NUMBERS, &FLAGS, &REFERENCES].concat();
        for attribute in ty.attributes() {
            if let Some(meant) = slip_for(attribute.name(), &known) {
                self.quirk(
                    Span::new(self.file, attribute.range_qname()),
                    format!("the engine ignores the attribute `{}`", attribute.name()),
                    &format!("did you mean `{meant}`?"),
                );
            }
        }
        for name in NUMBERS {
            if let Some(value) = self.attribute(ty, &[name]) {
                self.whole_number(&value);
            }
        }
        for element in ty.descendants().filter(Node::is_element) {
            for name in FLAGS.into_iter().chain(INNER_FLAGS) {
                let Some(value) = self.attribute(element, &[name]) else { continue };
                if !["true", "false"].iter().any(|word| value.text.eq_ignore_ascii_case(word)) {
                    let message = format!("the engine reads `{value}` as false");
                    self.quirk(value.span, message, "write `true` or `false`");
                }
            }
        }
    }

    /// Reports the attributes that would change a tile, were they not skipped because of `mark`.
    pub fn check_skipped(&mut self, element: Node, old: &IndexMap<String, Name>, mark: &str) {
        for name in NUMBERS.into_iter().chain(FLAGS).chain(REFERENCES) {
            let Some(value) = self.attribute(element, &[name]) else { continue };
            if old.get(name).map_or("false", |old| &old.text) != value.text {
                self.quirk(
                    value.span,
                    format!("with `{mark}`, the engine skips `{name}`"),
                    &format!("to change it, restate the whole type without `{mark}`"),
                );
            }
        }
    }
}

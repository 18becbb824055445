//! Reads an element's attributes, and reports the slips that the engine passes over.

use roxmltree::Node;

use super::merge::Merge;
use crate::diagnostic::{Code, Finding, slip_for};
use crate::number::Scalar;
use crate::source::{Name, Span};

/// The attributes of a type that bear on yields. It has many others.
const TYPE_ATTRIBUTES: [&str; 11] = [
    "preserve",
    "extends",
    "abstract",
    "expert-production",
    "is-farmed",
    "is-water",
    "is-forest",
    "is-elevation",
    "is-connected",
    "can-settle",
    "skill",
];
/// The same for the elements inside a type.
const TYPE_ELEMENTS: [&str; 6] =
    ["production", "output", "modifier", "resource", "scope", "ability"];
/// The attributes that bear on yields and are true or false.
const FLAGS: [&str; 13] = [
    "preserve",
    "abstract",
    "delete",
    "unattended",
    "is-farmed",
    "is-water",
    "is-forest",
    "is-elevation",
    "is-connected",
    "can-settle",
    "ability-value",
    "match-negated",
    "matches-null",
];

impl Merge<'_> {
    /// An element's opening tag.
    pub(super) fn tag(&self, node: Node) -> Span {
        let range = node.range();
        let length = node.document().input_text()[range.clone()].find('>').map_or(0, |end| end + 1);
        Span::new(self.file, range.start..range.start + length)
    }

    /// The first of these attributes that the element has; later ones are old spellings.
    pub(super) fn attribute(&self, node: Node, names: &[&str]) -> Option<Name> {
        let attribute = names.iter().find_map(|name| node.attribute_node(*name))?;
        Some(Name {
            text: attribute.value().to_owned(),
            span: Span::new(self.file, attribute.range_value()),
        })
    }

    pub(super) fn required(&mut self, node: Node, name: &str) -> Option<Name> {
        let missing = Finding::new(
            Code::GameValue,
            self.tag(node),
            format!("this `{}` has no `{name}`", node.tag_name().name()),
        );
        self.findings.accept(
            self.attribute(node, &[name]).ok_or(missing.help(format!("add `{name}=\"…\"`"))),
        )
    }

    pub(super) fn flag(&self, node: Node, names: &[&str], default: bool) -> bool {
        self.attribute(node, names).map_or(default, |value| value.text.eq_ignore_ascii_case("true"))
    }

    pub(super) fn quirk(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.findings.push(Finding::new(Code::GameQuirk, span, message).help(help));
    }

    /// The engine passes over an attribute that it does not know.
    pub(super) fn check_attributes(&mut self, node: Node, known: &str) {
        for attribute in node
            .attributes()
            .filter(|attribute| known.split(' ').all(|name| name != attribute.name()))
        {
            let finding = Finding::new(
                Code::GameQuirk,
                Span::new(self.file, attribute.range_qname()),
                format!("the engine ignores the attribute `{}`", attribute.name()),
            );
            self.findings
                .push(finding.suggest(attribute.name(), known.split(' ')).or_help("remove it"));
        }
    }

    pub(super) fn whole_number(&mut self, value: &Name) -> Option<i64> {
        let (sign, digits) = value
            .text
            .strip_prefix('-')
            .map_or((1, value.text.trim_start_matches('+')), |digits| (-1, digits));
        let is_octal = digits.len() > 1 && digits.starts_with('0');
        let number = u32::from_str_radix(digits, if is_octal { 8 } else { 10 })
            .map(|number| sign * i64::from(number));
        if let Some(number) = number.as_ref().ok().filter(|number| is_octal && number.abs() > 7) {
            self.quirk(
                value.span,
                format!("the engine reads `{value}` as octal, which is {number}"),
                "remove the leading 0",
            );
        }
        let wrong =
            Finding::new(Code::GameValue, value.span, format!("`{value}` is not a whole number"));
        self.findings.accept(number.map_err(|_| {
            wrong
                .note("the engine silently uses another value")
                .help("write digits only, without a leading 0")
        }))
    }

    /// Reports near misses of the names that matter, in a type and everything inside it.
    pub(super) fn check_spelling(&mut self, ty: Node) {
        for attribute in ty.attributes() {
            if let Some(meant) = slip_for(attribute.name(), &TYPE_ATTRIBUTES) {
                let span = Span::new(self.file, attribute.range_qname());
                self.ignored(span, "attribute", attribute.name(), meant);
            }
        }
        for element in ty.descendants().filter(Node::is_element) {
            let name = element.tag_name().name();
            if let Some(meant) = slip_for(name, &TYPE_ELEMENTS) {
                self.ignored(self.tag(element), "element", name, meant);
            }
            let values: Vec<Name> =
                FLAGS.into_iter().filter_map(|flag| self.attribute(element, &[flag])).collect();
            let is_flag = |value: &&Name| {
                ["true", "false"].iter().any(|word| value.text.eq_ignore_ascii_case(word))
            };
            for value in values.iter().filter(|value| !is_flag(value)) {
                self.quirk(
                    value.span,
                    format!("the engine reads `{value}` as false"),
                    "write `true` or `false`",
                );
            }
        }
    }

    fn ignored(&mut self, span: Span, noun: &str, written: &str, meant: &str) {
        self.quirk(
            span,
            format!("the engine ignores the {noun} `{written}`"),
            &format!("did you mean `{meant}`?"),
        );
    }

    /// Reports the attributes that would change a yield, were they not skipped for `preserve`.
    pub(super) fn check_preserved(
        &mut self,
        element: Node,
        old: &indexmap::IndexMap<String, Name>,
    ) {
        for name in
            TYPE_ATTRIBUTES.into_iter().filter(|name| !["preserve", "extends"].contains(name))
        {
            let is_change = |value: &Name| {
                old.get(name).map_or(value.text != "false", |old| old.text != value.text)
            };
            if let Some(value) = self.attribute(element, &[name]).filter(is_change) {
                self.quirk(
                    value.span,
                    format!("with `preserve`, the engine skips `{name}`"),
                    "to change it, restate the whole type without `preserve`",
                );
            }
        }
    }

    /// A number as Java reads one, such as `1.5`, `.5`, `1e1` or `2f`.
    pub(super) fn decimal(&mut self, value: &Name) -> Option<Scalar> {
        let text = value.text.trim();
        let number = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text).parse::<f64>().ok();
        let number = number.and_then(|number| Scalar::parse(&number.to_string()));
        let wrong = Finding::new(Code::GameValue, value.span, format!("`{value}` is not a number"))
            .note("in the engine, the whole yield becomes 0 wherever this applies");
        self.findings.accept(number.ok_or(wrong.help("write a number such as `2` or `1.5`")))
    }
}

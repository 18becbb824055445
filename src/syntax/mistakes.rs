//! Explains a line that the grammar could not read, in the user's words.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::ast::Assignment;
use super::prepare::{DECLARATION_WORDS, words};
use super::repairs::repaired;
use super::{Builder, Grammar, Pair, Rule, stray_character};
use crate::diagnostic::{Code, Finding, closest, list, printable};
use crate::sorting::Sort;
use crate::source::Span;

/// Where a strict parse stopped, and what it wanted there.
struct Stop<'a> {
    context: Rule,
    /// The whole of the unreadable text, and its place.
    text: &'a str,
    whole: Span,
    before: &'a str,
    found: &'a str,
    wanted: Vec<&'static str>,
}

const EDIT_WORDS: [&str; 5] = ["replace", "remove", "before", "after", "add"];
const ACTION_WORDS: [&str; 4] = ["needs", "takes", "sets", "remove"];
const VALUE: &str = "a number or a name";
const LINE_END: &str = "the end of the line";

impl Builder<'_> {
    /// Parses unreadable text again with a rule that has no way out, and reports where it stops.
    pub(super) fn report(&mut self, bad: &Pair, strict: Rule) {
        let whole = self.span(bad);
        let (start, text) = (whole.range().start, &self.text[whole.range()]);
        if let Some(finding) = stray_character(self.file, start, text) {
            return self.findings.push(finding);
        }
        if matches!(strict, Rule::strict_step | Rule::strict_branch)
            && let Some(finding) = repaired(strict, text, whole)
        {
            return self.findings.push(finding);
        }
        let (at, wanted) = match Grammar::parse(strict, text) {
            Ok(_) => (text.len(), vec![Rule::open]),
            Err(error) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => (at, positives),
                    ErrorVariant::CustomError { .. } => {
                        return self.findings.push(super::too_deep(whole));
                    }
                }
            }
        };
        let rest = text[at..].trim_start_matches([' ', '\t']);
        let (at, found) = (text.len() - rest.len(), token(rest));
        let mut wanted: Vec<&str> = wanted.into_iter().filter_map(describe).collect();
        wanted.order();
        wanted.dedup();
        let stop =
            Stop { context: strict, text, whole, before: text[..at].trim_end(), found, wanted };
        self.findings
            .push(stop.finding(Span::new(self.file, start + at..start + at + found.len())));
    }
}

impl Assignment {
    /// What can be said without knowing what its names are.
    pub fn finding(&self) -> Finding {
        let (message, help) = match &self.path[..] {
            [name] => (
                "a line can't set a name with `=` alone",
                format!(
                    "write `let {name} = …` for a new name, `replace let {name} = …` to change a \
                     let, or `replace default {name} = …` for an input"
                ),
            ),
            _ => (
                "a figure is changed with `patch`, not with `=`",
                "write it like this:\npatch TABLE {\n  name    COLUMN\n  MEMBER  VALUE\n}"
                    .to_owned(),
            ),
        };
        Finding::new(Code::Syntax, self.span, message).help(help)
    }
}

/// The token that `text` starts with; empty at the end of a line.
pub(super) fn token(text: &str) -> &str {
    let line = text.split('\n').next().unwrap_or_default();
    let run = |belongs: fn(char) -> bool| line.find(|c| !belongs(c)).unwrap_or(line.len());
    let length = match line.chars().next() {
        Some('"') => line[1..].find('"').map_or(line.trim_end().len(), |end| end + 2),
        Some(c) if c.is_alphanumeric() || c == '_' => run(|c| c.is_alphanumeric() || c == '_'),
        Some(c) if "=<>!&|/".contains(c) => run(|c| "=<>!&|/".contains(c)),
        Some(c) => c.len_utf8(),
        None => 0,
    };
    &line[..length]
}

/// What a user calls the thing that a grammar rule reads. Optional trimmings have no words.
fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::expr | Rule::arithmetic | Rule::operand | Rule::number | Rule::fraction => VALUE,
        Rule::name | Rule::any_name | Rule::bare_name | Rule::change | Rule::with_change => {
            "a name"
        }
        Rule::stage | Rule::subject => "a stage",
        Rule::cell => "a value",
        Rule::setting => "a setting",
        Rule::type_ => "a type",
        Rule::signed => "a whole number",
        Rule::string | Rule::reason | Rule::stacked => "text in double quotes",
        Rule::arm => "a case such as `MEMBER => 1`",
        Rule::end => LINE_END,
        Rule::open | Rule::members | Rule::grid | Rule::block | Rule::edits => "`{`",
        Rule::close => "`}`",
        Rule::close_round => "`)`",
        Rule::close_square => "`]`",
        Rule::colon => "`:`",
        Rule::equals => "`=`",
        Rule::arrow => "`=>`",
        Rule::kw_then => "`then`",
        Rule::kw_else => "`else`",
        Rule::kw_when => "`when`",
        Rule::kw_of => "`of`",
        Rule::kw_by => "`by`",
        Rule::kw_at => "`at`",
        Rule::kw_per => "`per`",
        Rule::kw_down => "`down`",
        Rule::kw_up => "`up`",
        Rule::kw_toward => "`toward zero`",
        Rule::kw_zero => "`zero`",
        Rule::kw_whole => "`whole`",
        Rule::kw_float32 => "`float32`",
        Rule::kw_helper => "`helper`",
        Rule::kw_secondary => "`secondary`",
        Rule::bound => "a bound such as `at least 0`",
        _ => return None,
    })
}

impl Stop<'_> {
    fn finding(&self, span: Span) -> Finding {
        let found = self.found;
        let error = |message: &str| Finding::new(Code::Syntax, span, message);
        if found.starts_with('"') && (found.len() == 1 || !found.ends_with('"')) {
            return error("this quote is never closed")
                .help("add a `\"` before the end of the line");
        }
        if let Some(finding) = self.wrong_opening(span) {
            return finding;
        }
        let shown = if found.is_empty() {
            LINE_END.to_owned()
        } else {
            format!("`{}`", printable(found, 40))
        };
        let mut wanted = self.wanted.clone();
        if wanted.contains(&VALUE) || wanted.contains(&"a stage") || wanted.contains(&LINE_END) {
            wanted.retain(|word| *word != "a name");
        }
        let message = match wanted.as_slice() {
            [] | [LINE_END] => format!("unexpected {}", shown.trim_start_matches("the ")),
            _ => format!("expected {}, found {shown}", list(&wanted, "or")),
        };
        let keyword = closest(
            found,
            wanted.iter().filter_map(|word| word.strip_prefix('`')?.strip_suffix('`')),
        );
        let finding = match keyword.filter(|word| word.len() > 1) {
            Some(word) => error(&message).suggest(found, [word]),
            None => error(&message).help(self.usual_form()),
        };
        self.with_hint(finding, span)
    }

    fn first_word(&self) -> &str {
        words(self.before).next().unwrap_or(self.found)
    }

    /// The finding for a line whose first word does not belong where it stands.
    fn wrong_opening(&self, span: Span) -> Option<Finding> {
        let first = self.first_word();
        let start = self.whole.range().start + self.text.find(first).unwrap_or(0);
        let place = Span::new(span.file, start..start + first.len());
        let unknown = |what: &str, known: &[&str]| {
            let message = format!("`{}` does not start {what}", printable(first, 40));
            Finding::new(Code::Syntax, place, message).suggest(first, known.iter().copied())
        };
        let has_label = self.before.contains(':');
        let is_stage = || {
            let parsed = Grammar::parse(Rule::strict_step, self.text);
            parsed.is_ok_and(|pairs| pairs.flatten().any(|pair| pair.as_rule() == Rule::operation))
        };
        Some(match self.context {
            Rule::strict_declaration if self.text == "}" => {
                Finding::new(Code::Syntax, span, "this `}` closes nothing")
                    .help("remove it, or look above for a missing `{`")
            }
            Rule::strict_declaration if DECLARATION_WORDS.contains(&first) => return None,
            Rule::strict_declaration if is_stage() => {
                Finding::new(Code::Syntax, self.whole, "this stage stands outside any rule").help(
                    format!(
                        "put it inside a `rule`, or in a mod write `patch RULE {{ add {{ {} }} }}`",
                        printable(self.text, 80)
                    ),
                )
            }
            Rule::strict_declaration if !has_label => {
                let finding = unknown("a declaration", &DECLARATION_WORDS).or_help(
                    "a line starts with a word such as `input`, `let`, `table`, `rule`, `patch` \
                     or `add`, and a comment with `#`",
                );
                self.with_hint(finding, span)
            }
            Rule::strict_edit if !EDIT_WORDS.contains(&first) => {
                unknown("a change to a rule", &EDIT_WORDS).or_help(
                    "say where a new stage goes: `after STAGE { … }`, `before STAGE { … }` or \
                     `add { … }`",
                )
            }
            Rule::strict_action_line if !ACTION_WORDS.contains(&first) && !has_label => {
                unknown("a line of an action", &ACTION_WORDS)
                    .or_help("start the line with `needs`, `takes` or `sets`")
            }
            Rule::strict_header if self.before.is_empty() => {
                Finding::new(Code::Syntax, span, "a grid's header starts with `name`")
                    .help("write `name`, then the columns: `name size cost`")
            }
            _ => return None,
        })
    }

    /// Replaces the help where the slip is a well-known one.
    fn with_hint(&self, finding: Finding, span: Span) -> Finding {
        let previous = self.before.rsplit([' ', '\t', ':']).next().unwrap_or_default();
        let in_stage = self.context == Rule::strict_step;
        let wants = |word: &str| self.wanted.contains(&word);
        let is_times = self.found == "x"
            || self.found.strip_prefix('x').is_some_and(|rest| rest.starts_with(char::is_numeric));
        let instead = |finding: Finding, right: &str, why: &str| {
            finding.help(format!("write `{right}` {why}")).fix(span, right)
        };
        match self.found {
            _ if in_stage && previous == "x" => finding.help("say what to multiply by, as in `x2`"),
            _ if in_stage && ["+", "-", "="].contains(&previous) && wants(VALUE) => {
                finding.help(format!("put a number after the `{previous}`, as in `{previous}1`"))
            }
            _ if in_stage && let Some(help) = self.second_clause(previous) => finding.help(help),
            "//" | ";" => instead(finding, "#", "to start a comment"),
            "&&" | "&" => instead(finding, "and", "to join conditions"),
            "||" | "|" => instead(finding, "or", "to join conditions"),
            "!" => instead(finding, "not ", "before a condition"),
            "=" | "is" if !wants("`=`") && !wants("`:`") && self.is_in_expression() => {
                instead(finding, "==", "to compare")
            }
            "=>" if !wants("`=>`") => instead(finding, ">=", "to compare"),
            "=<" => instead(finding, "<=", "to compare"),
            "'" => finding.help("use double quotes"),
            "%" => finding.help(
                "`%` belongs to `+N%` and `-N%` stages and to table cells; elsewhere write a \
                 fraction such as `1/2`, or `mod` for a remainder",
            ),
            "*" if in_stage => finding
                .help("a stage multiplies with `x`, as in `x2`; put other arithmetic in brackets"),
            "+" | "-" | "/" if in_stage => finding
                .help("a stage has one operation; put arithmetic in brackets, as in `+(a + 1)`"),
            "if" if in_stage || self.context == Rule::strict_branch => {
                finding.help("a stage's condition follows `when`; an `if` value goes in brackets")
            }
            "not" if in_stage => {
                finding.help("put the condition after `when`, as in `label: +1 when not CONDITION`")
            }
            "else" if in_stage && self.before.is_empty() => {
                finding.help("`else` follows the `}` of a `when` group")
            }
            "," if self.context == Rule::strict_row => finding.help(
                "separate cells with spaces, write decimals with a `.`, and join a set with `+`",
            ),
            _ if is_times && wants("a name") && !in_stage => finding.help(
                "`x` and `x2…` mean multiplication; choose another name, or put it in quotes",
            ),
            _ if is_times && self.is_in_expression() => {
                finding.help("in an expression, multiply with `*`")
            }
            _ if in_stage && self.found.starts_with(char::is_numeric) => finding.help(format!(
                "say what to do with the number: `+{0}`, `x{0}` or `= {0}`",
                printable(self.found, 20)
            )),
            _ if wants("a name")
                && !wants(VALUE)
                && Grammar::parse(Rule::reserved, self.found).is_ok() =>
            {
                finding.help(format!(
                    "`{0}` is a keyword; as a name it needs quotes: `\"{0}\"`",
                    self.found
                ))
            }
            _ => finding,
        }
    }

    /// Help for a stage that goes on after it seems complete, where what was meant is in doubt.
    fn second_clause(&self, previous: &str) -> Option<String> {
        let found = self.found;
        let rest = self.text[self.before.len()..].trim_start()[found.len()..].trim_start();
        let is_joint = |word: &str| ["and", "or", ","].contains(&word);
        let is_operation = |text: &str| Grammar::parse(Rule::operation, text).is_ok();
        let has_when = words(self.before).any(|word| word == "when");
        let is_name =
            |word: &str| Grammar::parse(Rule::name, word).is_ok_and(|name| name.as_str() == word);
        Some(
            if (is_joint(found) && is_operation(rest)) || (previous.ends_with(',') && found == "+")
            {
                "a stage has one operation; put the second on a line of its own, with its own label"
                    .to_owned()
            } else if found == "," && has_when {
                "write `or` if either condition is enough, or `and` if both are needed".to_owned()
            } else if is_joint(found) && !has_when {
                "put the operation first and the conditions after `when`, as in `bonus: +1 when a and b`"
                .to_owned()
            } else if found == "round" && is_name(previous) {
                let next = |count| words(rest).take(count).collect::<Vec<_>>().join(" ");
                let way = next(if rest.starts_with("toward") { 2 } else { 1 });
                let before = if has_when { "when" } else { previous };
                format!(
                    "rounding goes straight after the operation, as in `+50% round {way} {before}`"
                )
            } else if !has_when && is_name(previous) && is_name(found) {
                format!(
                    "to list both, write `{previous}, {found}`; for a condition, `{previous} when {found}`"
                )
            } else if has_when && is_name(found) && found != "is" {
                format!("join conditions with `and` or `or`, as in `{previous} and {found}`")
            } else {
                return None;
            },
        )
    }

    fn is_in_expression(&self) -> bool {
        words(self.before).any(|word| {
            ["when", "if", "let", "never", "unusual", "expect", "always", "needs"].contains(&word)
        })
    }

    fn usual_form(&self) -> &'static str {
        let first = self.first_word();
        let is_never = words(self.before).take(3).any(|word| word == "never");
        let is_unusual = words(self.before).take(3).any(|word| word == "unusual");
        match (self.context, first) {
            (Rule::strict_step | Rule::strict_declaration, _) if is_never && first != "remove" => {
                "the form is `never CONDITION \"the reason\"`"
            }
            (Rule::strict_declaration, _) if is_unusual && first != "remove" => {
                "the form is `unusual CONDITION \"the reason\"`"
            }
            (Rule::strict_step, _) => {
                "a stage is `[label:] [subject] [operation] [a, b] [when CONDITION] [last]`"
            }
            (Rule::strict_branch, _) => {
                "a group is `when CONDITION { … } else when CONDITION { … } else { … }`"
            }
            (Rule::strict_rule_head, _) => {
                "a rule starts like `rule yield per good: whole, at least 0 {`"
            }
            (Rule::strict_edit, _) => {
                "write `replace STAGE { … }`, `remove STAGE`, `before STAGE { … }`, `after STAGE { \
                 … }` or `add { … }`"
            }
            (Rule::strict_action_line, _) => {
                "write `needs CONDITION \"the reason\"`, `takes TURNS` or `sets INPUT = VALUE`"
            }
            (Rule::strict_header, _) => {
                "a column is a name, or a name and a type such as `cost:number`"
            }
            (Rule::strict_row, _) => {
                "a cell is a number, `yes`, `no`, a member, members joined by `+`, or `-`"
            }
            (Rule::strict_member, _) => {
                "a name starts with a letter; any other needs double quotes"
            }
            (_, "input") => {
                "write `input NAME: flag`, `input NAME: 0..9 = 0` or `input NAME: TYPE = MEMBER`"
            }
            (_, "action") => "write `action NAME {`, or `action NAME per m in TABLE {`",
            (_, "let") => "the form is `let NAME = VALUE`",
            (_, "expect") => "the form is `expect CONDITION at SETTING SETTING…`",
            (_, "always") => "the form is `always CONDITION`",
            (_, "extends") => "name a built-in ruleset, or give a path in double quotes",
            (_, "patch" | "replace") => {
                "write `patch TABLE { … }`, `patch RULE { … }`, `patch action NAME { … }`, \
                 `replace let NAME = …` or `replace default INPUT = …`"
            }
            (_, "remove") => {
                "write `remove never LABEL` or `remove action NAME`; a stage is removed inside \
                 `patch RULE { … }`"
            }
            (_, "add") => "`add TYPE { … }` adds members; a new input, let or rule needs no `add`",
            _ => "write the keyword, one name, and then `{`",
        }
    }
}

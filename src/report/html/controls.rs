//! The form that holds a page's controls.

use askama::Template;
use indexmap::IndexMap;

use crate::analysis::chart::{self, Chart, Group, LeftOut, Reason, Subject, Widget};
use crate::diagnostic::{Code, Finding, Severity, list};
use crate::load::Loaded;
use crate::model::{InputId, InputType, Program};
use crate::report::words::{Wording, capitalised};
use crate::sorting::Sort;

#[derive(Default, Template)]
#[template(path = "controls.html")]
pub struct Form {
    pub prominent: Vec<Control>,
    /// The rest, under their headings.
    pub groups: IndexMap<String, Vec<Control>>,
}

#[derive(Template)]
#[template(path = "control.html")]
pub struct Control {
    /// The number by which the stored figures know it.
    pub index: usize,
    pub name: String,
    pub title: String,
    pub tip: String,
    pub start: usize,
    pub field: Field,
    /// JSON: each control that it needs, with the position.
    pub needs: String,
}

pub enum Field {
    Switch,
    Choice(Vec<Choice>),
    Slider { low: i32, high: i32, value: i32 },
}

pub struct Choice {
    name: String,
    title: String,
}

impl Control {
    pub fn switch(index: usize, name: &str, title: &str, is_on: bool) -> Self {
        Control {
            index,
            name: name.to_owned(),
            title: capitalised(title),
            tip: String::new(),
            start: is_on.into(),
            field: Field::Switch,
            needs: String::new(),
        }
    }

    fn of(index: usize, control: &chart::Control, program: &Program, wording: &Wording) -> Self {
        let choice = |option: chart::Setting| Choice {
            name: option.name(program),
            title: capitalised(&wording.option(option)),
        };
        let field = match control.widget {
            Widget::Switch { .. } => Field::Switch,
            Widget::Choice(values) => Field::Choice(values.all().map(choice).collect()),
            Widget::Slider(values) => {
                let value = values.at(control.start).value;
                Field::Slider { low: values.low, high: values.high, value }
            }
        };
        let tip = wording.about_control(&control.subject);
        let needs = match control.needs[..] {
            [] => String::new(),
            _ => serde_json::to_string(&control.needs).unwrap_or_default(),
        };
        let (name, title) = (control.subject.name(program), wording.control(&control.subject));
        Control { index, name, title: capitalised(&title), tip, start: control.start, field, needs }
    }
}

impl Form {
    pub fn of(chart: &Chart, program: &Program, wording: &Wording) -> Self {
        let mut shown: Vec<(usize, &chart::Control)> =
            chart.controls.iter().enumerate().filter(|(_, control)| control.is_shown).collect();
        let rules = chart.outline.rules();
        shown.order_by_key(|(_, control)| match (control.group, &control.subject) {
            // A mod's own come first: they are what its page is about.
            (Group::Prominent, _) => (0, control.asked_at.map(|_| 0), None),
            (Group::Rule(rule), Subject::Input(input)) => {
                (1, rules.iter().position(|other| *other == rule), Some(*input))
            }
            (Group::Set(input), _) => (3, None, Some(input)),
            _ => (2, None, None),
        });
        let mut form = Form::default();
        for (index, control) in shown {
            let field = Control::of(index, control, program, wording);
            let heading = match control.group {
                Group::Prominent => {
                    form.prominent.push(field);
                    continue;
                }
                Group::Set(input) => wording.input(input),
                Group::Rule(rule) => wording.rule(rule),
                Group::Other => "work".to_owned(),
            };
            form.groups.entry(capitalised(&heading)).or_default().push(field);
        }
        form
    }

    fn others(&self) -> usize {
        self.groups.values().map(Vec::len).sum()
    }
}

/// Names the inputs that have no control for want of room. Empty if there are none.
pub fn left_out_note(left_out: &[LeftOut], program: &Program, wording: &Wording) -> String {
    let mut names = indexmap::IndexSet::new();
    for one in left_out.iter().filter(|one| matches!(one.reason, Reason::TooMany | Reason::TooWide))
    {
        names.insert(match one.subject {
            Subject::Member(slot) => wording.input(program[slot].input),
            _ => wording.control(&one.subject),
        });
    }
    if names.is_empty() {
        return String::new();
    }
    format!("The page has no room for controls for {}.", list(&Vec::from_iter(names), "or"))
}

/// A warning for each control that one of the user's own manifests names in vain.
pub fn refusals(chart: &Chart, loaded: &Loaded) -> Vec<Finding> {
    let (program, mut findings) = (&loaded.program, Vec::<Finding>::new());
    for one in &chart.left_out {
        let Some(span) = one.asked_at else { continue };
        let is_partly_shown = one.reason == Reason::Idle
            && chart.controls.iter().any(|other| other.is_shown && other.asked_at == Some(span));
        if !loaded.stack.own_files.contains(&span.file)
            || is_partly_shown
            || findings.iter().any(|earlier| earlier.span == span)
        {
            continue;
        }
        let is_range = |input: InputId| matches!(program[input].ty, InputType::Range(..));
        let (label, help) = match (one.reason, &one.subject) {
            (Reason::Axis, _) => ("the chart is laid out by it", "take it out of `controls`"),
            (Reason::Idle, _) => {
                ("no figure on the page depends on it", "take it out of `controls`")
            }
            (Reason::TooWide, Subject::Input(input)) if is_range(*input) => (
                "it has too many values",
                "narrow its range, or name one setting of it, as in `name=50`",
            ),
            (Reason::TooWide, _) => ("it has too many values", "name one setting of it"),
            (Reason::TooMany, _) => (
                "with it, the page would have too many figures to store",
                "name fewer controls, or put this one earlier in the list",
            ),
        };
        let message = format!(
            "the page has no control for {}",
            loaded.sources().text(span).replace(['"', '\''], "`")
        );
        let finding = Finding::new(Code::BadManifest, span, message).label(label).help(help);
        findings.push(finding.with_severity(Severity::Warning));
    }
    findings
}

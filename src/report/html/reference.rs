//! The page that `doc` writes.

use super::tables::Tables;
use super::{page, titled};
use crate::analysis::conditions::Narrowing;
use crate::analysis::diff::{self, Options, Side};
use crate::analysis::flowchart::flowchart;
use crate::load::Loaded;
use crate::model::{DefId, Role, Step};
use crate::report::diff::{Style, document};
use crate::report::escape::html;
use crate::report::plan::{edge_label, node_name};
use crate::report::show::inherited_guards;

pub fn reference(loaded: &Loaded) -> String {
    let program = &loaded.program;
    let rules: Vec<DefId> =
        program.results().into_iter().filter(|id| program[*id].role == Role::Rule).collect();
    let mut tables = Tables::new(loaded, rules.first().copied());
    let (by_member, single): (Vec<DefId>, Vec<DefId>) =
        rules.iter().partition(|rule| program.layout_input(**rule).is_some());
    let mut figures = tables.maps.controls_html();
    for (index, rule) in by_member.iter().enumerate() {
        let about = html(&loaded.sources().description(program[*rule].name.span));
        figures += &format!(
            "<h2>{}</h2>\n<p>{about}</p>\n{}",
            titled(&program[*rule].name.text),
            tables.maps_of(&[*rule], index == 0)
        );
    }
    if !single.is_empty() {
        figures += &format!(
            "<h2>{}</h2>\n{}",
            if by_member.is_empty() { "Figures" } else { "Other figures" },
            tables.maps_of(&single, false)
        );
    }
    figures += "<p class=\"aside\">n/a marks what can't occur; point at it for the reason. Whatever has no control is at its default.</p>\n";
    let body = [
        changes(loaded),
        format!("<section>\n{figures}</section>\n"),
        terrain_changes(loaded),
        stages(loaded),
        terms(loaded),
    ]
    .concat();
    page(&loaded.name(), loaded.manifest.description.as_deref(), &body, &tables.maps.json())
}

fn section(title: &str, body: &str) -> String {
    if body.is_empty() {
        String::new()
    } else {
        format!("<section>\n<h2>{}</h2>\n{body}</section>\n", html(title))
    }
}

/// For a mod, what it changes.
fn changes(loaded: &Loaded) -> String {
    let Some(base) = loaded.base() else { return String::new() };
    let (base_name, name, narrowing) = (base.name(), loaded.name(), Narrowing::default());
    let sides = [Side::of(&base, &base_name, &narrowing), Side::of(loaded, &name, &narrowing)];
    let style = Style { is_full: true, coverage: loaded.coverage() };
    let comparison = diff::diff(sides, Options::default())
        .ok()
        .map(|comparison| document(&comparison, style).to_html());
    section(&format!("Changes from {base_name}"), &comparison.unwrap_or_default())
}

fn terrain_changes(loaded: &Loaded) -> String {
    let program = &loaded.program;
    let chart = match flowchart(program, &program.defaults()) {
        Ok(Some(chart)) => chart,
        Ok(None) => return String::new(),
        Err(error) => {
            return section("What work changes", &format!("<p>{}</p>", html(&error.to_string())));
        }
    };
    let node = |member: i32| {
        format!("<span class=\"node\">{}</span>", titled(&node_name(program, &chart, member)))
    };
    let fans = chart.edges.chunk_by(|one, other| one.from == other.from).map(|edges| {
        let arrows: String = edges
            .iter()
            .map(|edge| {
                format!(
                    "<span class=\"arrow\">{}</span>{}",
                    titled(&edge_label(program, edge)),
                    node(edge.to)
                )
            })
            .collect();
        format!("<div class=\"fan\">{}<div>{arrows}</div></div>\n", node(edges[0].from))
    });
    let fans: String = fans.collect();
    if fans.is_empty() {
        return fans;
    }
    let note = loaded.manifest.work_note.as_ref();
    let note = note.map_or(String::new(), |note| format!("<p>{}</p>\n", html(note)));
    section("What work changes", &format!("{note}<div class=\"flowchart\">\n{fans}</div>\n"))
}

fn stages(loaded: &Loaded) -> String {
    let (program, sources) = (&loaded.program, loaded.sources());
    let mut rules: Vec<_> = program
        .definitions
        .iter()
        .filter_map(|definition| Some((definition, definition.rule()?)))
        .collect();
    rules.sort_by_key(|(definition, _)| (!definition.is_result(), definition.name.span));
    let mut body = String::new();
    for (definition, rule) in rules {
        let mut rows = String::new();
        Step::walk(&rule.steps, &mut |stage, path| {
            let layer = loaded.stack.layer_of(stage.span);
            let mark = if layer > 0 {
                format!(" <mark>{}</mark>", html(&loaded.stack.layers[layer].name))
            } else {
                String::new()
            };
            let (text, guards) = (
                html(&sources.phrase(stage.span)),
                html(&inherited_guards(sources, path).join(" and ")),
            );
            let last = if stage.last { " last" } else { "" };
            rows += &format!(
                "<tr><td><code>{text}{last}</code>{mark}</td><td><code>{guards}</code></td><td>{}</td></tr>\n",
                html(&sources.description(stage.span))
            );
        });
        let about = html(&sources.description(definition.name.span));
        body += &format!(
            "<h3><code>{}</code></h3>\n<p>{about}</p>\n",
            html(&sources.phrase(rule.head))
        );
        body += &format!(
            "<table class=\"plain\"><tr><th>Stage, in order</th><th>Only when</th><th></th></tr>\n{rows}</table>\n"
        );
    }
    section("How it is worked out", &body)
}

/// The inputs and lets that the stages name.
fn terms(loaded: &Loaded) -> String {
    let (program, sources) = (&loaded.program, loaded.sources());
    let row = |code: String, span| {
        format!(
            "<tr><td><code>{}</code></td><td>{}</td></tr>\n",
            html(&code),
            html(&sources.description(span))
        )
    };
    let inputs = program.input_ids().map(|id| {
        let default = if program[id].has_default {
            format!(" = {}", program.show_in(&program.defaults(), id))
        } else {
            String::new()
        };
        row(
            format!("{}: {}{default}", program[id].name, program.input_type_name(id)),
            program[id].name.span,
        )
    });
    let mut lets: Vec<_> =
        program.definitions.iter().filter(|definition| definition.role == Role::Let).collect();
    lets.sort_by_key(|definition| definition.name.span);
    let rows: String = inputs
        .chain(
            lets.iter()
                .map(|definition| row(sources.phrase(definition.text), definition.name.span)),
        )
        .collect();
    section(
        "Terms",
        &if rows.is_empty() { rows } else { format!("<table class=\"plain\">\n{rows}</table>\n") },
    )
}

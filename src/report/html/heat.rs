//! Heat maps, and the controls that switch their figures.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::titled;
use crate::report::escape::html;

pub enum Control {
    Switch { name: String, is_on: bool },
    Choice { name: String, options: Vec<String>, chosen: usize },
}

impl Control {
    pub fn size(&self) -> usize {
        match self {
            Control::Switch { .. } => 2,
            Control::Choice { options, .. } => options.len(),
        }
    }

    fn start(&self) -> usize {
        match self {
            Control::Switch { is_on, .. } => usize::from(*is_on),
            Control::Choice { chosen, .. } => *chosen,
        }
    }

    fn html(&self) -> String {
        match self {
            Control::Switch { name, is_on } => format!(
                "<label><input type=\"checkbox\" name=\"{}\"{}> {}</label>",
                html(name),
                if *is_on { " checked" } else { "" },
                titled(name)
            ),
            Control::Choice { name, options, chosen } => {
                let option = |(index, text): (usize, &String)| {
                    format!(
                        "<option value=\"{}\"{}>{}</option>",
                        html(text),
                        if index == *chosen { " selected" } else { "" },
                        titled(text)
                    )
                };
                format!(
                    "<label>{} <select name=\"{}\">{}</select></label>",
                    titled(name),
                    html(name),
                    options.iter().enumerate().map(option).collect::<String>()
                )
            }
        }
    }
}

pub struct Cell {
    pub text: String,
    /// `None` for a cell that has no figure.
    pub size: Option<f64>,
    pub tip: String,
}

/// The highest shade. The style sheet has a class for each.
const SHADES: f64 = 8.0;

/// Collects heat maps. Cells and rows recur across positions, so each is stored once.
pub struct HeatMaps {
    controls: Vec<Control>,
    cells: IndexSet<(String, String, String)>,
    rows: IndexSet<Vec<usize>>,
    /// For each map and each position of the controls, its rows.
    maps: Vec<Vec<Vec<usize>>>,
}

impl HeatMaps {
    pub fn new(controls: Vec<Control>) -> Self {
        HeatMaps { controls, cells: IndexSet::new(), rows: IndexSet::new(), maps: Vec::new() }
    }

    /// Every position of the controls. The last control changes fastest.
    fn positions(&self) -> Vec<Vec<usize>> {
        self.controls.iter().fold(vec![Vec::new()], |starts, control| {
            starts
                .iter()
                .flat_map(|start| {
                    (0..control.size()).map(move |option| [&start[..], &[option]].concat())
                })
                .collect()
        })
    }

    pub fn controls_html(&self) -> String {
        format!(
            "<form id=\"controls\" autocomplete=\"off\">{}</form>\n",
            self.controls.iter().map(Control::html).collect::<String>()
        )
    }

    /// Adds a map and gives its HTML, filled in for the controls' first position. `head` and `labels` are HTML.
    pub fn add(
        &mut self,
        head: &str,
        labels: &[String],
        mut figures: impl FnMut(&[usize]) -> Vec<Vec<Cell>>,
    ) -> String {
        let mut variants = Vec::new();
        for position in self.positions() {
            let rows = figures(&position);
            let largest = rows.iter().flatten().filter_map(|cell| cell.size).fold(0.0, f64::max);
            let mut store = |cell: Cell| {
                let class = match cell.size {
                    None => "none".to_owned(),
                    Some(size) if size < 0.0 => "loss".to_owned(),
                    Some(size) => {
                        format!("h{}", (size / largest.max(f64::MIN_POSITIVE) * SHADES).ceil())
                    }
                };
                self.cells.insert_full((cell.text, class, cell.tip)).0
            };
            let rows: Vec<Vec<usize>> =
                rows.into_iter().map(|row| row.into_iter().map(&mut store).collect()).collect();
            variants.push(
                rows.into_iter().map(|row| self.rows.insert_full(row).0).collect::<Vec<usize>>(),
            );
        }
        let start =
            self.controls.iter().fold(0, |index, control| index * control.size() + control.start());
        let cell = |index: &usize| {
            let (text, class, tip) = &self.cells[*index];
            format!("<td class=\"{class}\" title=\"{}\">{}</td>", html(tip), html(text))
        };
        let row = |(label, row): (&String, &usize)| {
            format!(
                "<tr><th scope=\"row\">{label}</th>{}</tr>\n",
                self.rows[*row].iter().map(cell).collect::<String>()
            )
        };
        let body: String = labels.iter().zip(&variants[start]).map(row).collect();
        self.maps.push(variants);
        format!("<table class=\"heat\"><thead>{head}</thead><tbody>\n{body}</tbody></table>\n")
    }

    pub fn json(&self) -> Value {
        json!({ "cells": self.cells, "rows": self.rows, "maps": self.maps })
    }
}

//! Self-contained pages: a ruleset's reference, and a comparison of games.
//!
//! Every figure for every position of the controls is worked out here and stored in the page. Its
//! script only looks them up.

mod comparison;
mod heat;
mod reference;
mod tables;

pub use comparison::comparison;
pub use reference::reference;

use super::escape::html;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

fn page(title: &str, lead: Option<&str>, body: &str, figures: &serde_json::Value) -> String {
    // Inside a script element, only a `<` can end the data early.
    let figures = figures.to_string().replace('<', "\\u003c");
    let (title, lead) =
        (html(title), lead.map_or(String::new(), |lead| format!("<p>{}</p>", html(lead))));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n\
         <body>\n<header><h1>{title}</h1>{lead}</header>\n<main>\n{body}</main>\n<footer>Made from the rules by yieldc.</footer>\n\
         <script type=\"application/json\" id=\"figures\">{figures}</script>\n<script>\n{SCRIPT}</script>\n</body>\n</html>\n"
    )
}

/// A name as a player would write it.
fn titled(name: &str) -> String {
    html(&name.replace('_', " "))
}

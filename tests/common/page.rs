//! Holds a page's "Found on", "Improved" and work cells to a ruleset's own tables.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{Folder, run};

pub struct Page {
    ruleset: String,
    html: String,
}

/// A name with nothing but its letters and digits, so that `gold_ore` is "Gold Ore".
pub fn key(name: &str) -> String {
    name.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

fn text(html: &str) -> String {
    let parts = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    parts.collect::<String>().replace("&#39;", "'").split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn members(cell: &Value) -> Vec<&str> {
    match cell {
        Value::Array(all) => all.iter().filter_map(Value::as_str).collect(),
        _ => cell
            .as_str()
            .into_iter()
            .flat_map(|all| all.split('+'))
            .filter(|it| !["none", "-"].contains(it))
            .collect(),
    }
}

impl Page {
    pub fn of(ruleset: &str) -> Self {
        let folder = Folder::new();
        folder.run(&format!("doc {ruleset} --out page.html")).exits(0);
        Page { ruleset: ruleset.to_owned(), html: folder.read("page.html") }
    }

    /// Each member's cells, from all the grids that have no name of their own.
    pub fn table(&self, name: &str) -> Map<String, Value> {
        let (json, mut all) = (
            run(&format!("show {} {name} --format json", self.ruleset)).exits(0).json(),
            Map::new(),
        );
        for grid in json["grids"].as_array().unwrap().iter().filter(|grid| grid["name"].is_null()) {
            for (member, cells) in
                grid["rows"].as_object().unwrap().iter().filter(|(it, _)| *it != "none")
            {
                let row = all.entry(member).or_insert(Map::new().into());
                row.as_object_mut().unwrap().extend(cells.as_object().unwrap().clone());
            }
        }
        all
    }

    /// Each row's name, with its cell under a heading, in the table that has this corner.
    pub fn column(&self, corner: &str, heading: &str) -> Vec<(String, String)> {
        let start =
            self.html.find(&format!("<tr class=\"heads\"><th scope=\"col\">{corner}<")).unwrap();
        let cells = |row: &str| -> Vec<String> {
            let own = |cell: &str| {
                if cell.contains("<th") {
                    text(cell.split(" <small>").next().unwrap().split("<mark>").next().unwrap())
                } else {
                    text(cell)
                }
            };
            row.replace("</th>", "</td>").split("</td>").map(own).collect()
        };
        let mut rows =
            self.html[start..].split("</table>").next().unwrap().split("</tr>").map(cells);
        let Some(at) = rows.next().unwrap().iter().position(|it| it == heading) else {
            return Vec::new();
        };
        rows.filter_map(|row| Some((key(&row[0]), row.get(at)?.clone()))).collect()
    }

    /// The terrains and features that a resource's "Found on" names, apart from those in brackets.
    pub fn found_on(&self) -> Vec<(String, BTreeSet<String>)> {
        let terrains: BTreeSet<String> =
            self.column("Terrain", "Terrain").into_iter().map(|it| it.0).collect();
        let names = |cell: &str| -> BTreeSet<String> {
            let outside: String =
                cell.split('(').map(|part| part.split_once(')').map_or(part, |it| it.1)).collect();
            outside.split(',').map(key).collect()
        };
        let places = |cell: &str| match cell.strip_prefix("All but ") {
            Some(rest) => &terrains - &names(&rest.replace(" and ", ",")),
            None if cell == "Anywhere" => terrains.clone(),
            None if cell == "No new map" => BTreeSet::new(),
            None => names(cell),
        };
        let all: Vec<_> = self
            .column("Resource", "Found on")
            .into_iter()
            .map(|(name, cell)| (name, places(&cell)))
            .collect();
        assert!(!all.is_empty(), "{}", self.ruleset);
        all
    }

    /// For a game whose terrains list their resources.
    pub fn assert_found_where_listed(&self) {
        let (terrains, shown) = (self.table("Terrain"), self.column("Terrain", "Terrain"));
        // A worked-out mine is what another resource leaves, so no terrain lists it.
        for (resource, places) in self.found_on().into_iter().filter(|it| it.0 != "depletedmine") {
            let lists = |row: &Value| {
                [members(&row["resources"]), members(&row["resource"])]
                    .concat()
                    .iter()
                    .any(|it| key(it).trim_end_matches(char::is_numeric) == resource)
            };
            let listing = terrains.iter().filter(|(_, row)| lists(row)).map(|(name, _)| key(name));
            let listing: BTreeSet<String> =
                listing.filter(|name| shown.iter().any(|it| it.0 == *name)).collect();
            assert_eq!(places, listing, "{resource} in {}", self.ruleset);
        }
    }

    /// Each resource that a map can have is shown with one of the improvements in its column.
    pub fn assert_improved_by(&self, column: &str) {
        let (resources, found) = (self.table("Resource"), self.found_on());
        let cells = self.column("Resource", "Improved");
        assert_eq!(cells.len(), found.len());
        for ((resource, cell), _) in
            cells.iter().zip(found).filter(|(_, (_, places))| !places.is_empty())
        {
            let row = resources.iter().find(|(name, _)| key(name) == *resource).unwrap().1;
            let own = members(&row[column]);
            let is_named = own.iter().any(|it| key(cell).starts_with(&format!("build{}", key(it))));
            assert!(is_named || own.is_empty(), "{resource} in {}: {cell}", self.ruleset);
        }
    }

    /// The chart offers a job on just the terrains whose row `allows` it.
    pub fn assert_work(&self, job: &str, allows: impl Fn(&str, &Value) -> bool) {
        let (terrains, cells) = (self.table("Terrain"), self.column("Terrain", job));
        assert!(
            !cells.is_empty() || terrains.iter().all(|(name, row)| !allows(name, row)),
            "{job} in {}",
            self.ruleset
        );
        for (terrain, cell) in cells {
            let (name, row) = terrains.iter().find(|(name, _)| key(name) == terrain).unwrap();
            assert_eq!(
                !cell.is_empty(),
                allows(name, row),
                "{job} on {terrain} in {}: {cell}",
                self.ruleset
            );
        }
    }
}

//! The files that put a ruleset in the client's menu, and the steps to play it.

use std::path::PathBuf;

use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::printing::quoted;

/// None is marked as needed, so each server finds its own among them and passes over the rest.
const MODPACK_FORMATS: &str = "Freeciv-modpack-3.2 Freeciv-3.2-modpack Freeciv-modpack-3.3 \
    Freeciv-modpack-3.2-Devel-2021.Jun.01 Freeciv-modpack-3.3-Devel-2024.Apr.14";

/// They belong beside the ruleset's folder. `settings` are more commands for the server.
pub fn menu_files(folder: &str, dialect: Dialect, settings: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let script = format!("{folder}.serv");
    let mut files = vec![(script.clone(), format!("rulesetdir {folder}\n{settings}"))];
    if dialect >= Dialect::V32 {
        let (formats, name, script) = (quoted(MODPACK_FORMATS), quoted(folder), quoted(&script));
        let text = format!(
            "[datafile]\noptions = {formats}\n\n[modpack]\nname = {name}\n\n[components]\n\
             ruleset = TRUE\n\n[ruleset]\nserv = {script}\n"
        );
        files.push((format!("{folder}.modpack"), text));
    }
    files.into_iter().map(|(name, text)| (name.into(), text.into_bytes())).collect()
}

pub fn instructions(folder: &str, dialect: Dialect) -> Vec<String> {
    let name = shlex::try_quote(folder).unwrap_or_default();
    let freeciv = |version: &str| {
        format!(
            "~/.freeciv/{version} on Linux and macOS, or %APPDATA%\\.freeciv\\{version} on Windows"
        )
    };
    let (places, server) = match dialect {
        Dialect::V26 => (freeciv("2.6"), format!("freeciv-server --read {name}")),
        Dialect::V30 => (freeciv("3.0"), format!("freeciv-server --ruleset {name}")),
        Dialect::V31 => (freeciv("3.1"), format!("freeciv-server --ruleset {name}")),
        Dialect::V32 => (freeciv("3.2"), format!("freeciv-server --ruleset {name}")),
        Dialect::Later => (freeciv("3.3"), format!("freeciv-server --ruleset {name}")),
        Dialect::Freeciv21 => (
            "the folder for your version, such as 3.1, in ~/.local/share/freeciv21 on Linux, \
             ~/Library/Application Support/freeciv21 on macOS, or %APPDATA%\\freeciv21 on Windows"
                .to_owned(),
            format!("freeciv21-server --ruleset {name}"),
        ),
        Dialect::Web => {
            return vec![
                format!(
                    "Copy {{DIR}}, and {folder}.serv from inside it, into the server's data folder."
                ),
                format!("Start a server, and type: rulesetdir {folder}"),
            ];
        }
    };
    let modpack =
        if dialect >= Dialect::V32 { format!(" and {folder}.modpack") } else { String::new() };
    vec![
        format!("Copy the folder {{DIR}} into {places}."),
        format!("Copy {folder}.serv{modpack} from inside it to the same place."),
        format!(
            "Start a new game, and choose the ruleset {folder}. For a server of its own: {server}"
        ),
    ]
}

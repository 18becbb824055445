//! The rulesets that are embedded in the program. They are compiled like any user's.

mod edition;

pub struct Builtin {
    pub name: &'static str,
    pub manifest: &'static str,
    /// Each `.yield` file's name and text.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! builtin {
    ($name:literal: $($file:literal)*) => {
        Builtin {
            name: $name,
            manifest: include_str!(concat!("../../../rulesets/", $name, "/ruleset.toml")),
            files: &[$((
                concat!($file, ".yield"),
                include_str!(concat!("../../../rulesets/", $name, "/", $file, ".yield")),
            ),)*],
        }
    };
}

pub const BUILTINS: [Builtin; 4] = [
    builtin!("col1": "terrain" "production" "colony" "movement" "combat" "pioneers" "mines" "placement"),
    builtin!("freeciv": "terrain" "production" "movement" "combat" "work"),
    builtin!("civ5": "terrain" "resources" "improvements" "production" "combat" "work" "ordinary"),
    builtin!("civ5_bnw": "terrain" "resources" "improvements" "empire" "production" "movement" "combat" "work" "ordinary"),
];

/// The ruleset that commands use when none is named.
pub const DEFAULT: &str = BUILTINS[0].name;

/// Marks a name as a built-in's, whatever files there are.
pub const PREFIX: &str = "builtin:";

pub fn builtin(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

pub fn builtin_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILTINS.iter().map(|builtin| builtin.name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_a_builtin_is_embedded() {
        for builtin in &super::BUILTINS {
            let folder = format!("{}/rulesets/{}", env!("CARGO_MANIFEST_DIR"), builtin.name);
            assert_eq!(std::fs::read_dir(folder).unwrap().count(), builtin.files.len() + 1);
        }
    }
}

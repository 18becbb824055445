//! Reads the tables that are part of the program.

use serde::de::DeserializeOwned;

/// The tests hold each to be sound.
pub fn embedded<T: DeserializeOwned>(toml: &str) -> T {
    // By way of JSON it is slower, but each type needs far less code, which the playground must save.
    let table = if cfg!(target_family = "wasm") {
        let value = toml::from_str(toml).map_err(|error| error.to_string());
        value.and_then(|value| serde_json::from_value(value).map_err(|error| error.to_string()))
    } else {
        toml::from_str(toml).map_err(|error| error.to_string())
    };
    table.unwrap_or_else(|error| unreachable!("an embedded table has a mistake: {error}"))
}

//! Cargo's own config files.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::cargo_home;

/// The texts of those that hold in a folder, the strongest first.
pub fn texts(dir: &Path) -> Vec<String> {
    let homes = dir.ancestors().map(|folder| folder.join(".cargo")).chain(cargo_home());
    let paths = homes.flat_map(|home| ["config.toml", "config"].map(|name| home.join(name)));
    paths.filter_map(|path| fs::read_to_string(path).ok()).collect()
}

/// A key under `[build]`.
pub fn build_setting(texts: &[String], key: &str) -> Option<Value> {
    texts.iter().find_map(|text| text.parse::<Table>().ok()?.get("build")?.get(key).cloned())
}

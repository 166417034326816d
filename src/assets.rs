//! The data and in-process code that ship inside the binary. Debug builds read them from the checkout.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "grammars"]
pub struct Grammars;

#[derive(Embed)]
#[folder = "operators"]
pub struct Operators;

#[derive(Embed)]
#[folder = "adapters"]
#[exclude = "**/node_modules/**"]
#[exclude = "**/target/**"]
#[exclude = "**/__pycache__/**"]
#[exclude = "**/.*/**"]
pub struct Adapters;

/// The text of one embedded file.
pub fn text<Folder: Embed>(path: &str) -> Option<String> {
    Folder::get(path).map(|file| String::from_utf8_lossy(&file.data).into_owned())
}

/// Writes `adapters/<folder>` out as `<into>/<folder>`.
pub fn unpack_adapter(folder: &str, into: &Path) -> Result<()> {
    for name in Adapters::iter().filter(|name| Path::new(name.as_ref()).starts_with(folder)) {
        let path = into.join(name.as_ref());
        // A worker that is starting may be reading it.
        if path.exists() {
            continue;
        }
        let file = Adapters::get(&name).context("an embedded file is missing")?;
        fs::create_dir_all(path.parent().unwrap_or(into))?;
        fs::write(&path, file.data).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

//! The runtime for a test command that no worker drives: one more source file in each woven package.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use regex::Regex;

use crate::assets::{self, Adapters};
use crate::scratch::Sandbox;
use crate::weave::Loom;

const FILE: &str = "polymut.java";

/// The user's folders that hold woven files, each with what stands in them up to the end of `package`.
#[derive(Default)]
pub struct Packages(BTreeMap<PathBuf, String>);

impl Packages {
    pub fn of(loom: &Loom) -> Result<Self> {
        // The licence comes too, since builds check that every file has it.
        let opening = Regex::new(r"(?s)\A(?:\s|/\*.*?\*/|//[^\r\n]*)*?package\s[^;]+;")?;
        let woven = loom.files.iter().enumerate().filter(|(index, _)| loom.is_woven(*index));
        let packages = woven.filter_map(|(_, file)| {
            let found = opening.find(file.text.trim_start_matches('\u{feff}'));
            Some((file.path.parent()?.into(), found.map_or("", |found| found.as_str()).into()))
        });
        Ok(Self(packages.collect()))
    }

    pub fn equip(&self, sandbox: &Sandbox) -> Result<()> {
        let runtime =
            assets::text::<Adapters>(&format!("jvm/command/{FILE}")).context("the runtime is missing")?;
        for (folder, opening) in &self.0 {
            // Escapes read the same in every encoding.
            let escaped = |unit| match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
                _ => format!("\\u{unit:04x}"),
            };
            let opening: String = opening.encode_utf16().map(escaped).collect();
            let path = sandbox.counterpart(&folder.join(FILE)).context("a package is outside its project")?;
            fs::write(path, format!("{opening}\n\n{runtime}"))?;
        }
        Ok(())
    }
}

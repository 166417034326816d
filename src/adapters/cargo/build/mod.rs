//! Building without cargo: the commands that it would run, noted once and run again as often as needed.

mod adapt;
pub mod any_command;
pub mod doctests;
mod invocation;
mod making;
mod messages;
pub mod nextest;
pub mod record;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use invocation::Invocation;
pub use messages::{Location, Message};
pub use tree::{Mode, Tree};

use crate::scratch::Sandbox;

/// What `cargo test` would do, once the dependencies are built.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    /// Holds this plan, the runtime and the woven build.
    pub folder: PathBuf,
    /// The home of the sandbox that cargo ran in, and its target folder.
    pub home: PathBuf,
    pub target: PathBuf,
    pub crates: Vec<Crate>,
    /// Each test program's crate, and how it is started.
    pub tests: Vec<(usize, Invocation)>,
    /// Each program's tests are then those of its [`nextest::Selection`].
    pub uses_nextest: bool,
    pub doctests: Vec<Invocation>,
    /// Files that a build script is made from, so that only cargo can rebuild after them.
    pub script_sources: Vec<PathBuf>,
}

/// One of the project's own crates, or one that depends on such a crate.
#[derive(Serialize, Deserialize)]
pub struct Crate {
    pub rustc: Invocation,
    /// The crates that it links to, and the programs whose paths it can hold.
    pub needs: Vec<usize>,
    /// It runs inside the compiler: a procedural macro, or what one depends on.
    pub is_for_macros: bool,
    /// The lints that its package makes errors of, and that a switch or a mutant could set off.
    pub denied: Vec<String>,
}

impl Plan {
    pub fn load(folder: &Path) -> Result<Self> {
        read_json(&folder.join("plan.json"))
    }

    /// The crate behind a library's path.
    fn library(&self, path: &Path) -> Option<usize> {
        self.crates.iter().position(|known| known.rustc.makes_library(path))
    }

    fn libraries_of(&self, invocation: &Invocation) -> Vec<usize> {
        invocation.externs().filter_map(|path| self.library(path)).collect()
    }

    fn runtime(folder: &Path) -> PathBuf {
        folder.join("libpolymut_rt.rlib")
    }

    /// What the compiler and rustdoc need for woven sources.
    fn runtime_arguments(folder: &Path) -> [String; 2] {
        [
            format!("--extern=polymut_rt={}", Self::runtime(folder).display()),
            format!("-Ldependency={}", folder.display()),
        ]
    }

    /// A link to polymut that does one of its jobs, for the tools that take a program and no arguments.
    fn link(folder: &Path, job: &str) -> PathBuf {
        folder.join(format!("polymut-worker-cargo.{job}"))
    }
}

pub fn folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.shared.join("cargo")
}

/// Builds the sources as they are now, and prints what the compiler says.
pub fn make(folder: &Path, mode: Mode) -> Result<()> {
    let plan = Plan::load(folder)?;
    let messages = Tree::shared(&plan, mode).make(mode == Mode::Woven)?;
    Ok(serde_json::to_writer(std::io::stdout().lock(), &messages)?)
}

fn read_json<Value: DeserializeOwned>(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(serde_json::from_slice(&bytes)?)
}

/// The file appears whole or not at all.
fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let unfinished = path.with_extension("part");
    fs::write(&unfinished, serde_json::to_vec(value)?)
        .and_then(|()| fs::rename(&unfinished, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The values in a folder's JSON files whose names start with `prefix`, oldest first.
fn read_notes<Value: DeserializeOwned>(folder: &Path, prefix: &str) -> Result<Vec<(String, Value)>> {
    let names = fs::read_dir(folder)?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<String> =
        names.filter(|name| name.starts_with(prefix) && name.ends_with(".json")).collect();
    names.sort();
    names.into_iter().map(|name| Ok((name.clone(), read_json(&folder.join(name))?))).collect()
}

/// Writes a file for [`read_notes`], and returns its name.
fn write_note(folder: &Path, prefix: &str, value: &impl Serialize) -> Result<String> {
    let now = std::time::UNIX_EPOCH.elapsed()?.as_micros();
    let name = format!("{prefix}-{now}-{}.json", std::process::id());
    write_json(&folder.join(&name), value).map(|()| name)
}

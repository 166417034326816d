//! A command that cargo ran or would run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::adapters::cargo::project::values;

#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// In a plan, only what cargo adds.
    pub env: BTreeMap<String, String>,
    pub dir: PathBuf,
}

impl Invocation {
    /// A command with this process's folder and environment.
    pub fn here(program: impl Into<PathBuf>, arguments: &[&str]) -> Result<Self> {
        let env = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        Ok(Self {
            program: program.into(),
            arguments: arguments.iter().map(|&word| word.into()).collect(),
            env: env.collect(),
            dir: std::env::current_dir()?,
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).envs(&self.env).current_dir(&self.dir);
        command
    }

    /// The same command in another copy of the project.
    pub fn moved(mut self, from: &Path, to: &Path) -> Self {
        let (old, new) = (format!("{}/", from.display()), format!("{}/", to.display()));
        for word in self.arguments.iter_mut().chain(self.env.values_mut()) {
            *word = word.replace(&old, &new);
        }
        Self { dir: moved(&self.dir, from, to), ..self }
    }

    pub fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|word| word == flag)
    }

    pub fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        values(&self.arguments, option)
    }

    pub fn value<'a>(&'a self, option: &'a str) -> Option<&'a str> {
        self.values(option).next()
    }

    pub fn variable(&self, name: &str) -> &str {
        self.env.get(name).map_or("", String::as_str)
    }

    /// Whether it makes one of cargo's crates. Anything else is a question, from cargo or from a build script.
    pub fn is_for_cargo(&self) -> bool {
        self.value("--crate-name") == Some(self.variable("CARGO_CRATE_NAME"))
    }

    pub fn package(&self) -> &Path {
        Path::new(self.variable("CARGO_MANIFEST_DIR"))
    }

    pub fn externs(&self) -> impl Iterator<Item = &Path> {
        self.values("--extern").filter_map(|value| Some(Path::new(value.split_once('=')?.1)))
    }

    pub fn crate_root(&self) -> PathBuf {
        let source = self.arguments.iter().find(|word| word.ends_with(".rs"));
        self.dir.join(source.map_or("", String::as_str))
    }

    /// The path of a compiled program. A library's has `lib` before the name, and an extension.
    pub fn output(&self) -> PathBuf {
        let suffix = self.values("-C").find_map(|value| value.strip_prefix("extra-filename="));
        let name = [self.value("--crate-name"), suffix].map(Option::unwrap_or_default).concat();
        Path::new(self.value("--out-dir").unwrap_or_default()).join(name)
    }

    /// Where cargo puts a program under its plain name: in the profile's folder, or among the `examples` there.
    pub fn plain_program(&self) -> PathBuf {
        let (output, name) = (self.output(), self.variable("CARGO_BIN_NAME"));
        let above = |levels| output.ancestors().nth(levels).unwrap_or(&output);
        if above(1).ends_with("deps") {
            return above(2).join(name);
        } else if !above(1).ends_with("out") {
            return above(1).join(name);
        }
        // Newer cargos compile each in `build/PACKAGE/HASH/out`.
        let is_example = self.crate_root().starts_with(self.package().join("examples"));
        above(5).join(if is_example { "examples" } else { "" }).join(name)
    }

    pub fn is_a(&self, crate_type: &str) -> bool {
        self.values("--crate-type").any(|value| value == crate_type)
    }

    /// Also with `harness = false`.
    pub fn is_test(&self) -> bool {
        self.has("--test") || self.values("--cfg").any(|value| value == "test")
    }

    pub fn makes_library(&self, path: &Path) -> bool {
        let name = path.file_stem().and_then(|stem| stem.to_str()?.strip_prefix("lib"));
        name.is_some_and(|name| path.with_file_name(name) == self.output()) && !self.is_a("bin")
    }

    /// The files that a finished compilation read, from its dep-info file.
    pub fn sources(&self) -> Vec<PathBuf> {
        let rules = std::fs::read_to_string(self.output().with_extension("d")).unwrap_or_default();
        let files =
            rules.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.strip_suffix(':'));
        files.map(|file| tidied(&self.dir.join(file.replace("\\ ", " ")))).collect()
    }
}

pub fn moved(path: &Path, from: &Path, to: &Path) -> PathBuf {
    path.strip_prefix(from).map_or_else(|_| path.into(), |rest| to.join(rest))
}

/// Without the `..` that `#[path]` and `include!` leave in it.
pub fn tidied(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

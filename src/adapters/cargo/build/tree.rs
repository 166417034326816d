//! A folder of build products, laid out like cargo's own and brought up to date by content.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::invocation::moved;
use super::{Invocation, Message, Plan, read_json};
use crate::process::stdout_of;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Everything that `cargo test` builds. The lints that a project denies are only warnings.
    Woven,
    /// As `Woven`, but only checks the crates that deny lints.
    Checked,
    /// As `Checked`, with the lints as the project has them.
    Linted,
}

pub struct Tree<'a> {
    pub plan: &'a Plan,
    pub dir: PathBuf,
    /// The sandbox whose sources it is built from.
    pub(super) home: &'a Path,
    /// The tree whose products serve wherever the sources are the same.
    pub(super) base: Option<Box<Tree<'a>>>,
    pub(super) mode: Mode,
}

/// What is known of a crate that was compiled.
#[derive(Clone, Serialize, Deserialize)]
pub struct Product {
    /// A hash of its sources and of what it needs.
    pub stamp: String,
    pub sources: Vec<PathBuf>,
    /// Relative to the tree.
    files: Vec<PathBuf>,
    pub(super) warnings: Vec<Message>,
}

#[derive(Deserialize)]
struct Artifact {
    artifact: PathBuf,
    emit: String,
}

impl<'a> Tree<'a> {
    pub fn shared(plan: &'a Plan, mode: Mode) -> Self {
        let name = match mode {
            Mode::Woven => "woven",
            Mode::Checked => "checked",
            Mode::Linted => "linted",
        };
        Self { plan, dir: plan.folder.join(name), home: &plan.home, base: None, mode }
    }

    /// The woven build, to be run in another sandbox.
    pub fn woven(plan: &'a Plan, home: &'a Path) -> Self {
        Self { home, ..Self::shared(plan, Mode::Woven) }
    }

    /// A worker's own tree, for the mutants that have no switch.
    pub fn spliced(plan: &'a Plan, home: &'a Path) -> Self {
        Self {
            dir: home.join("spliced"),
            base: Some(Self::woven(plan, home).into()),
            ..Self::woven(plan, home)
        }
    }

    pub fn product(&self, index: usize) -> Option<Product> {
        read_json(&self.dir.join(format!("crate-{index}.json"))).ok()
    }

    /// Whether a crate and all that it needs have no way to reach files, sockets or processes.
    pub fn is_sealed(&self, index: usize) -> bool {
        static WAY_OUT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?-u)\b(fs|net|process|os|path)\s*(::|as\b)|\bextern\s*["{]|\basm!"#)
                .expect("it is valid")
        });
        let rustc = &self.plan.crates[index].rustc;
        let is_pure = |source: &PathBuf| fs::read(source).is_ok_and(|text| !WAY_OUT.is_match(&text));
        self.product(index).is_some_and(|product| product.sources.iter().all(is_pure))
            && self.links_only_sealed(rustc)
    }

    pub fn links_only_sealed(&self, compiler: &Invocation) -> bool {
        compiler.externs().all(|path| self.plan.library(path).is_some_and(|index| self.is_sealed(index)))
    }

    pub(super) fn only_checks(&self, index: usize) -> bool {
        self.mode != Mode::Woven && !self.plan.crates[index].is_for_macros
    }

    fn runtime(&self) -> PathBuf {
        Plan::runtime(&self.plan.folder)
    }

    pub(super) fn make_runtime(&self) -> Result<()> {
        let compilers = || self.plan.crates.iter().map(|known| &known.rustc);
        let Some(rustc) = compilers().next().filter(|_| !self.runtime().exists()) else { return Ok(()) };
        let mut command = Command::new(&rustc.program);
        command.args(["--crate-name=polymut_rt", "--crate-type=rlib", "--edition=2021", "-Copt-level=1"]);
        command
            .args(compilers().find_map(|rustc| rustc.value("--target")).map(|to| format!("--target={to}")));
        command.arg(self.plan.folder.join("runtime.rs")).arg("-o").arg(self.runtime());
        stdout_of(command.envs(&rustc.env).current_dir(&rustc.dir))
            .context("polymut's runtime needs Rust 1.83 or later")?;
        Ok(())
    }

    fn stamp(&self, sources: &[PathBuf], needed: &str) -> String {
        let mut hasher = blake3::Hasher::new();
        for source in sources {
            let text = fs::read(moved(source, &self.plan.home, self.home)).unwrap_or_default();
            hasher.update(blake3::hash(&text).as_bytes());
        }
        hasher.update(needed.as_bytes()).finalize().to_string()
    }

    /// The product that is up to date already, here or in the base.
    pub(super) fn reuse(&self, index: usize, needed: &str) -> Result<Option<Product>> {
        let is_current = |product: &Product| product.stamp == self.stamp(&product.sources, needed);
        let own = self.product(index);
        if own.as_ref().is_some_and(is_current) {
            return Ok(own);
        }
        for file in own.iter().flat_map(|stale| &stale.files).chain([&format!("crate-{index}.json").into()]) {
            let _ = fs::remove_file(self.dir.join(file));
        }
        let Some(base) = &self.base else { return Ok(None) };
        let Some(product) = base.product(index).filter(is_current) else { return Ok(None) };
        for file in &product.files {
            link(&base.dir.join(file), &self.dir.join(file))?;
        }
        Ok(Some(product))
    }

    pub(super) fn compile(&self, index: usize, needed: &str) -> Result<Result<Product, Vec<Message>>> {
        let known = &self.plan.crates[index];
        let mut rustc = self.adapt_compiler(&known.rustc);
        if self.only_checks(index) {
            rustc.arguments.retain(|word| !word.starts_with("--emit"));
            rustc.arguments.push("--emit=dep-info,metadata".into());
        }
        // The first incremental build costs a third more, so it waits until a crate comes up again.
        let is_repeated = rustc.output().with_extension("d").exists();
        if is_repeated && (self.base.is_some() || self.mode == Mode::Linted) {
            rustc.arguments.push(format!("-Cincremental={}", self.dir.join("incremental").display()));
        }
        if known.denied.is_empty() {
            rustc.arguments.push("-Awarnings".into());
        } else if self.mode != Mode::Linted && rustc.value("--cap-lints").is_none() {
            rustc.arguments.push("--cap-lints=warn".into());
        }
        fs::create_dir_all(rustc.output().parent().unwrap_or(&self.dir))?;
        let output = rustc.command().stdin(Stdio::null()).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let messages = said.lines().flat_map(|line| Message::read(line, &rustc.dir));
        let (mut errors, warnings): (Vec<_>, Vec<_>) = messages.partition(|message| message.is_error);
        if errors.is_empty() && !output.status.success() {
            errors.push(Message::error(format!("the compiler failed, with {}: {said}", output.status)));
        }
        if !errors.is_empty() {
            return Ok(Err(errors));
        }

        let artifacts = said.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
        let mut files: Vec<PathBuf> =
            artifacts.filter(|made| made.emit != "dep-info").map(|made| made.artifact).collect();
        if rustc.is_a("bin") && !self.only_checks(index) {
            let plain = rustc.plain_program();
            link(&rustc.output(), &plain)?;
            files.push(plain);
        }
        let files = files.iter().map(|file| moved(file, &self.dir, Path::new(""))).collect();
        let sources = rustc.sources();
        Ok(Ok(Product { stamp: self.stamp(&sources, needed), sources, files, warnings }))
    }
}

/// A hard link, since a program may look for others beside its own real path.
pub fn link(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if from != to {
        let _ = fs::remove_file(to);
        fs::hard_link(from, to)?;
    }
    Ok(())
}

//! One copy of a project, and the confined processes that run in it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::copy::Layout;
use crate::adapters::{Furnishing, TOOLCHAINS};
use crate::platform::Limits;
use crate::process::{Finished, Process};
use crate::source::SourceFile;

#[derive(Clone)]
pub struct Sandbox {
    /// The worker's number, from 0.
    pub number: usize,
    /// Whether it serves the plain rung, and so holds the user's own sources rather than woven ones.
    pub is_plain: bool,
    /// The project's folder in this copy, where commands start.
    pub dir: PathBuf,
    /// Holds the copy, `board` and `temp`. All of it is writable, and an adapter may keep more here.
    pub home: PathBuf,
    pub board: PathBuf,
    pub temp: PathBuf,
    /// Shared by all of this project's sandboxes, and writable: for runtimes and what is built once.
    pub shared: PathBuf,
    /// This sandbox's own, writable, and kept between runs: for compiled dependencies and compilers' caches.
    pub builds: PathBuf,
    pub(super) layout: Layout,
    pub(super) env: Vec<(OsString, OsString)>,
    pub(super) limits: Limits,
}

impl Sandbox {
    /// The place in this copy of one of the user's paths, if it is among what was copied.
    pub fn counterpart(&self, original: &Path) -> Option<PathBuf> {
        self.layout.counterpart(original)
    }

    /// The user's path for one in this copy.
    pub fn original(&self, copied: &Path) -> Option<PathBuf> {
        self.layout.original(copied)
    }

    pub fn path_of(&self, file: &SourceFile) -> Result<PathBuf> {
        self.counterpart(&file.path).with_context(|| format!("{} is outside its project", file.name))
    }

    /// Gives this copy's version of a source file a new text, in the file's own encoding.
    pub fn write(&self, file: &SourceFile, text: &str) -> Result<()> {
        let (path, bytes) = (self.path_of(file)?, file.encode(text));
        // An unchanged file keeps its time, which spares a rebuild.
        if fs::read(&path).is_ok_and(|present| present == bytes) {
            return Ok(());
        }
        for stale in TOOLCHAINS.iter().flat_map(|toolchain| toolchain.stale_with(&path, &self.dir)) {
            if stale.canonicalize().is_ok_and(|real| real.starts_with(&self.home)) {
                fs::remove_file(stale)?;
            }
        }
        self.layout.replace(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Copies one of the user's files again.
    pub fn refresh(&self, original: &Path) -> Result<()> {
        let path =
            self.counterpart(original).with_context(|| format!("{} was not copied", original.display()))?;
        self.layout
            .replace(&path, &fs::read(original)?)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// A command that starts in the project's copy, with the tests' environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.dir).envs(self.env.iter().map(|(name, value)| (name, value)));
        command
    }

    /// A variable as its commands have it.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        let own = self.env.iter().rfind(|(known, _)| known == name);
        own.map(|(_, value)| value.clone()).or_else(|| std::env::var_os(name))
    }

    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.command("sh");
        command.args(["-c", script]);
        command
    }

    pub fn start(&self, command: Command) -> Result<Process> {
        Process::start(command, &self.limits, None)
    }

    pub fn run(&self, command: Command, limit: Option<Duration>) -> Result<Finished> {
        self.start(command)?.finish(limit)
    }

    /// Runs a command with no time limit, and also returns all of its standard output.
    pub fn capture(&self, command: Command) -> Result<(Finished, String)> {
        let mut file = tempfile::tempfile_in(&self.home)?;
        let finished = Process::start(command, &self.limits, Some(file.try_clone()?.into()))?.finish(None)?;
        let mut stdout = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut stdout)?;
        Ok((finished, String::from_utf8_lossy(&stdout).into_owned()))
    }

    /// Later settings win.
    pub fn add(&mut self, furnishing: Furnishing) {
        self.env.extend(furnishing.env);
        self.limits.writable.extend(furnishing.writable);
    }
}

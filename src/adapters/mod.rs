//! Each toolchain's glue: how to find its projects, build them and launch their workers.

mod cargo;
mod command_line;
mod go;
mod gradle;
mod jvm;
pub mod maven;
mod node;
mod programs;
mod python;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use encoding_rs::Encoding;

use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::{MutantRef, Rung};
use crate::weave::Loom;

pub static TOOLCHAINS: [&dyn Toolchain; 5] =
    [&node::Node, &python::Python, &jvm::Java, &cargo::Cargo, &go::Go];

/// What a scratch copy does with a file or folder of the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Build output or a cache: left out.
    Output,
    /// Installed dependencies: one link to the original.
    Linked,
    /// Installed dependencies that tools write among: a real folder, whose entries are linked unless they
    /// have a role of their own.
    FolderOfLinks,
}

pub trait Toolchain: Sync {
    fn name(&self) -> &'static str;

    /// The folders under `grammars/` whose files its projects hold.
    fn languages(&self) -> &'static [&'static str];

    /// Whether `dir` holds a manifest. A source file belongs to the nearest such folder above it.
    fn is_project(&self, dir: &Path) -> bool;

    /// The role of an absolute path, if this toolchain knows it. Anything else is the user's own, and copied.
    fn role(&self, path: &Path) -> Option<Role>;

    /// The files that must go when a source file of this project gets a new text, since a tool would trust them.
    fn stale_with(&self, _source: &Path, _project: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Starts no process where it can help it, and does not fail for a missing runner: `list` needs none.
    fn open(&self, dir: &Path, test_command: Option<&str>) -> Result<Box<dyn Adapter>>;

    /// The entry of a worker that is polymut itself, started as `polymut internal worker NAME ARGUMENTS`.
    fn serve(&self, _arguments: &[OsString]) -> Result<()> {
        anyhow::bail!("{} has no worker inside polymut", self.name())
    }
}

/// The project's own commands, for `sh -c` in a sandbox. They define every verdict.
#[derive(Clone, Debug)]
pub struct Commands {
    pub test: String,
    /// Only compiles. A mutant that fails it is `CompileError`.
    pub build: Option<String>,
}

/// What a toolchain's processes need in one sandbox.
#[derive(Debug, Default)]
pub struct Furnishing {
    pub env: Vec<(OsString, OsString)>,
    /// Places outside the sandbox that are safe to write, such as a registry cache.
    pub writable: Vec<PathBuf>,
}

pub enum Built {
    /// Workers can start.
    Woven,
    /// No worker can drive the test command, but the woven text works under it, with [`Adapter::equip`].
    Switchable,
    /// The fast engine cannot run this project, for this reason. It is judged on the plain rung, whose
    /// baseline also tells the user if the project does not build at all.
    Unsupported(String),
}

/// Why the fast engine cannot run this project.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

/// One project. The methods are listed in the order in which they are called.
pub trait Adapter: Send + Sync {
    /// The folder to copy, if the build needs more than the project's own: a workspace's root.
    fn root(&self) -> Option<PathBuf> {
        None
    }

    /// A folder above the root, if the build reads from it: its other entries are linked, not copied.
    fn surroundings(&self) -> Option<PathBuf> {
        None
    }

    /// The encoding that a source file or the build declares.
    fn encoding(&self, _bytes: &[u8]) -> Option<&'static Encoding> {
        None
    }

    /// Fills in `facts`, before mutants are found. Called only when a chosen operator tests them.
    fn add_facts(&mut self, _sandbox: &Sandbox, _files: &mut [SourceFile]) -> Result<()> {
        Ok(())
    }

    /// Marks as ignored the mutants in code that the build leaves out.
    fn ignore_unbuilt(&self, _files: &mut [SourceFile]) {}

    /// Fails, naming the next step, when the runner is not installed.
    fn commands(&self) -> Result<Commands>;

    /// The versions of whatever runs the tests, for the cache's key. Quick, and the same at any path.
    fn versions(&self) -> String;

    /// Prefixes of the environment variables that the toolchain itself reads, for the cache's key.
    fn variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// Makes whatever points at the user's project lead to this copy. Called for every sandbox of either
    /// engine, before any command, and again after a damaged one is restored.
    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing>;

    /// Builds the woven project once, in worker 0's sandbox, taking out the switches that do not compile.
    /// The engine then writes the loom's final text into every worker's sandbox.
    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built>;

    /// Why the build was only `Switchable`, where the user has reason to expect workers.
    fn why_no_worker(&self) -> Option<String> {
        None
    }

    /// The rest of the test command, where it starts with a build that `build` has run and `equip` puts in place.
    fn test_after_build(&self) -> Option<&str> {
        None
    }

    /// Puts the runtime where the user's own command finds it, in a plain sandbox that holds the woven text.
    fn equip(&self, _sandbox: &Sandbox) -> Result<Furnishing> {
        Ok(Furnishing::default())
    }

    /// The command that starts a worker, made with [`Sandbox::command`].
    fn worker(&self, sandbox: &Sandbox) -> Result<Command>;

    /// Whether workers take `splice` requests, and the rung that those count as.
    fn splice_rung(&self) -> Option<Rung> {
        None
    }

    /// Of mutants that no test noticed, those that the test command rejects all the same, and why: woven text
    /// escapes a runner that checks types as it loads. Called after the baseline.
    fn rejects(
        &self,
        _sandbox: &Sandbox,
        _files: &[SourceFile],
        _mutants: &[MutantRef],
    ) -> Result<HashMap<MutantRef, String>> {
        Ok(HashMap::new())
    }

    /// Whether the test command that printed this failed only because the project has no test.
    fn found_no_tests(&self, _output: &str) -> bool {
        false
    }

    /// Whether a worker that has had no request has read no test file, and so can be started before they change.
    fn reads_tests_late(&self) -> bool {
        false
    }

    /// Whether a test file with this text sets up anything for the tests of other files.
    fn affects_other_tests(&self, _text: &str) -> bool {
        false
    }

    /// The projects below `within` that use this one, and whose tests the repository's own command runs too.
    fn dependents(&self, _within: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The fewest turns that count as endless. At least a million; more where loops are fast.
    fn least_turns(&self) -> u64 {
        1_000_000
    }
}

pub fn role(path: &Path) -> Option<Role> {
    TOOLCHAINS.iter().find_map(|toolchain| toolchain.role(path))
}

//! Java projects: all that Maven and Gradle share. docs/runners/ says how they are built and run.

mod install;
mod invocation;
pub mod jdk;
mod project;
mod risk;
mod session;
mod standalone;
mod supervisor;
mod weaving;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use encoding_rs::Encoding;

use super::gradle::{self, Gradle};
use super::maven::{self, Maven};
use super::{Adapter, Commands, Furnishing, Role, Toolchain};
use crate::problem::Problem;
use crate::scratch::Sandbox;
pub use install::copy_tree;
pub use invocation::Invocation;
use project::Project;

pub struct Java;

/// What differs between build tools. The methods that [`Adapter`] has too mean the same.
pub trait BuildTool: Send + Sync {
    fn root(&self) -> Option<PathBuf>;

    /// Those that the build declares for its sources.
    fn encodings(&self) -> Vec<&'static Encoding>;

    /// Fails for a command that cannot run, or must not.
    fn check(&self) -> Result<()>;

    /// False only where that is sure.
    fn may_have_tests(&self) -> bool;

    fn commands(&self) -> Commands;

    /// Why no worker can stand for the test command, where the command alone shows it.
    fn undrivable(&self) -> Option<String>;

    fn versions(&self) -> String;

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing>;

    /// A command that serves as Server.java. It builds the project without testing it, unless this has.
    fn server(&self, sandbox: &Sandbox) -> Result<Command>;
}

impl Toolchain for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["java"]
    }

    /// A module belongs to the build that lists it, since the tests of other modules run its code too.
    fn is_project(&self, dir: &Path) -> bool {
        maven::is_project(dir) || gradle::is_project(dir)
    }

    fn role(&self, path: &Path) -> Option<Role> {
        (maven::is_output(path) || gradle::is_output(path)).then_some(Role::Output)
    }

    fn open(&self, dir: &Path, test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        let names = |word: &str| test_command.is_some_and(|command| command.contains(word));
        let is_gradle =
            names("gradle") && !names("mvn") || !dir.join("pom.xml").is_file() && gradle::holds(dir);
        let tool: Box<dyn BuildTool> = if is_gradle {
            Box::new(Gradle::open(dir, test_command))
        } else {
            Box::new(Maven::open(dir, test_command))
        };
        Ok(Box::new(Project::new(dir, tool)))
    }

    fn serve(&self, arguments: &[OsString]) -> Result<()> {
        let [settings, shared] = arguments else {
            anyhow::bail!("a worker takes its settings and the shared folder")
        };
        supervisor::serve(Path::new(settings), Path::new(shared))
    }
}

/// For a command with a goal that publishes.
pub fn would_publish(command: &str, next: &str) -> anyhow::Error {
    Problem::usage(format!("`{command}` would install mutants where other builds find them"), next).into()
}

/// A digest of the snapshots in these folders of repositories, since their versions do not change with them.
pub fn snapshots(groups: BTreeSet<PathBuf>) -> String {
    let mut digest = blake3::Hasher::new();
    for group in groups {
        let files = walkdir::WalkDir::new(group).max_depth(4).sort_by_file_name().into_iter().flatten();
        for file in files.filter(|file| file.file_name().to_string_lossy().ends_with("-SNAPSHOT.jar")) {
            digest.update(&fs::read(file.path()).unwrap_or_default());
        }
    }
    digest.finalize().to_string()
}

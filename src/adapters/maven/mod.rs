//! Maven, as a build tool of Java projects. docs/runners/maven.md says how they are built and run.

mod command;
mod listener;
mod pom;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use encoding_rs::Encoding;

use super::jvm::{self, BuildTool, jdk};
use super::{Commands, Furnishing, Refusal};
use crate::scratch::Sandbox;
use command::TestCommand;
pub use command::{default_words, usual_repository};
use pom::Pom;

pub fn is_project(dir: &Path) -> bool {
    dir.join("pom.xml").is_file() && pom::aggregator(dir).is_none()
}

pub fn is_output(path: &Path) -> bool {
    path.ends_with("target") && path.with_file_name("pom.xml").is_file()
}

pub struct Maven {
    dir: PathBuf,
    /// Its own, then its modules'.
    poms: Vec<Pom>,
    command: TestCommand,
    repository: PathBuf,
}

impl Maven {
    pub fn open(dir: &Path, test_command: Option<&str>) -> Self {
        let command = TestCommand::read(dir, test_command);
        let repository = command.local_repository();
        Self { dir: dir.to_owned(), poms: Pom::reactor(dir, &repository), command, repository }
    }
}

impl BuildTool for Maven {
    fn root(&self) -> Option<PathBuf> {
        let top = std::iter::successors(Some(self.dir.clone()), |dir| pom::aggregator(dir)).last()?;
        let holds_all = |dir: &&Path| self.poms.iter().all(|pom| pom.dir.starts_with(dir));
        top.ancestors().find(holds_all).map(PathBuf::from)
    }

    fn encodings(&self) -> Vec<&'static Encoding> {
        self.poms.iter().filter_map(|pom| pom.encoding).collect()
    }

    fn check(&self) -> Result<()> {
        self.command.check(&self.dir)
    }

    fn may_have_tests(&self) -> bool {
        self.poms.is_empty() || self.poms.iter().any(|pom| pom.may_have_tests)
    }

    fn commands(&self) -> Commands {
        Commands { test: self.command.test.clone(), build: self.command.build.clone() }
    }

    fn undrivable(&self) -> Option<String> {
        self.command.unsupported.clone()
    }

    fn versions(&self) -> String {
        let groups = self.poms.iter().flat_map(|pom| &pom.groups);
        let folders = groups.map(|group| self.repository.join(group.replace('.', "/"))).collect();
        jdk::tool_version("mvn", "maven-core").unwrap_or_default() + &jvm::snapshots(folders)
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        let writable: Vec<PathBuf> = [command::user_folder(), self.repository.clone()].into();
        // Maven says better than we can what is wrong with a repository that cannot be made.
        writable.iter().for_each(|folder| drop(std::fs::create_dir_all(folder)));
        Ok(Furnishing { env: listener::environment(sandbox, self.command.properties)?, writable })
    }

    fn server(&self, sandbox: &Sandbox) -> Result<Command> {
        if self.poms.is_empty() && self.command.build.is_none() {
            return Err(Refusal("only Maven and Gradle tell polymut how Java is compiled".into()).into());
        }
        let mut command = sandbox.shell(&self.command.build_with_settings);
        listener::jdk()?.lend_tools(sandbox, &mut command)?;
        Ok(command)
    }
}

//! Maven projects. docs/runners/maven.md says how they are built and run.

mod command;
mod install;
mod jdk;
mod pom;
mod risk;
mod session;
mod supervisor;
mod weaving;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use parking_lot::Mutex;

use super::{Adapter, Built, Commands, Furnishing, Role, Toolchain};
use crate::problem::Problem;
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::Rung;
use crate::weave::Loom;
use command::TestCommand;
use install::Outputs;
use pom::Pom;
use session::{Refusal, Session};

pub struct Maven;

impl Toolchain for Maven {
    fn name(&self) -> &'static str {
        "maven"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["java"]
    }

    /// A module belongs to the build that lists it, since the tests of other modules run its code too.
    fn is_project(&self, dir: &Path) -> bool {
        dir.join("pom.xml").is_file() && pom::aggregator(dir).is_none()
    }

    fn role(&self, path: &Path) -> Option<Role> {
        (path.ends_with("target") && path.with_file_name("pom.xml").is_file()).then_some(Role::Output)
    }

    fn open(&self, dir: &Path, test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        let command = TestCommand::read(dir, test_command);
        let repository = command.local_repository();
        Ok(Box::new(Project {
            dir: dir.to_owned(),
            poms: Pom::reactor(dir, &repository),
            command,
            repository,
            session: Mutex::default(),
            outputs: None,
        }))
    }

    fn serve(&self, arguments: &[OsString]) -> Result<()> {
        let [settings, shared] = arguments else {
            anyhow::bail!("a worker takes its settings and the shared folder")
        };
        supervisor::serve(Path::new(settings), Path::new(shared))
    }
}

struct Project {
    dir: PathBuf,
    /// Its own, then its modules'.
    poms: Vec<Pom>,
    command: TestCommand,
    repository: PathBuf,
    session: Mutex<Option<Session>>,
    outputs: Option<Outputs>,
}

impl Project {
    /// The one run of Maven, which starts when it is first needed.
    fn session(&mut self, sandbox: &Sandbox) -> Result<&mut Session> {
        let command = &self.command.build_with_settings;
        let session = self.session.get_mut();
        let running = session.take().filter(Session::is_intact);
        Ok(session.insert(running.map_or_else(|| Session::start(sandbox, command), Ok)?))
    }

    fn build_woven(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Outputs> {
        if let Some(why) = &self.command.unsupported {
            return Err(Refusal(why.clone()).into());
        }
        let woven = install::empty_woven_folder(sandbox)?;
        let session = self.session(sandbox)?;
        weaving::compile(session, loom, &woven)?;
        session.outputs()
    }
}

impl Adapter for Project {
    fn root(&self) -> Option<PathBuf> {
        let top = std::iter::successors(Some(self.dir.clone()), |dir| pom::aggregator(dir)).last()?;
        let holds_all = |dir: &&Path| self.poms.iter().all(|pom| pom.dir.starts_with(dir));
        top.ancestors().find(holds_all).map(PathBuf::from)
    }

    fn encoding(&self, bytes: &[u8]) -> Option<&'static Encoding> {
        let declared = || self.poms.iter().filter_map(|pom| pom.encoding);
        let fits = |encoding: &&'static Encoding| !encoding.decode_without_bom_handling(bytes).1;
        // Modules may differ. UTF-8 seldom fits by chance, and the build checks the choice.
        declared().filter(fits).min_by_key(|&encoding| encoding != encoding_rs::UTF_8)
    }

    fn add_facts(&mut self, sandbox: &Sandbox, files: &mut [SourceFile]) -> Result<()> {
        self.command.check(&self.dir)?;
        let session = self.session(sandbox)?;
        session.add_type_facts(files).map_err(|error| match error.downcast::<Refusal>() {
            Ok(Refusal(why)) => {
                let title = "the chosen operators need types from javac, and the build gave none";
                Problem::red(title, "mend the build, or choose other --operators").cause(why).into()
            }
            Err(other) => other,
        })
    }

    fn commands(&self) -> Result<Commands> {
        self.command.check(&self.dir)?;
        if !self.poms.is_empty()
            && self.command.unsupported.is_none()
            && !self.poms.iter().any(|pom| pom.may_have_tests)
        {
            let title = format!("no test is found in {}", self.dir.display());
            return Err(Problem::red(title, "write one under src/test/java").for_lack_of_tests().into());
        }
        Ok(Commands { test: self.command.test.clone(), build: self.command.build.clone() })
    }

    fn versions(&self) -> String {
        [jdk::version(), jdk::maven_version(), pom::snapshots(&self.poms, &self.repository)].join("\n")
    }

    fn variables(&self) -> &'static [&'static str] {
        &["MAVEN_", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"]
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        let writable: Vec<PathBuf> = [command::user_folder(), self.repository.clone()].into();
        // Maven says better than we can what is wrong with a repository that cannot be made.
        writable.iter().for_each(|folder| drop(std::fs::create_dir_all(folder)));
        Ok(Furnishing { env: jdk::maven_environment(sandbox, self.command.properties)?, writable })
    }

    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        match self.build_woven(sandbox, loom) {
            Ok(outputs) => self.outputs = Some(outputs),
            Err(error) => return error.downcast().map(|Refusal(why)| Built::Unsupported(why)),
        }
        Ok(Built::Woven)
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        let settings = self.outputs.as_ref().context("the project is not built")?.install(sandbox)?;
        let mut command = sandbox.command(std::env::current_exe()?);
        command.args(["internal", "worker", "maven"]).arg(settings).arg(&sandbox.shared);
        Ok(command)
    }

    fn splice_rung(&self) -> Option<Rung> {
        Some(Rung::Fresh)
    }
}

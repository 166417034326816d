//! One Java project, under either build tool.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use parking_lot::Mutex;

use super::install::{self, Outputs};
use super::session::Session;
use super::standalone::Packages;
use super::{BuildTool, invocation, jdk, weaving};
use crate::adapters::Refusal;
use crate::adapters::{Adapter, Built, Commands, Furnishing};
use crate::problem::Problem;
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::Rung;
use crate::weave::Loom;

pub struct Project {
    dir: PathBuf,
    tool: Box<dyn BuildTool>,
    session: Mutex<Option<Session>>,
    /// What workers need, or why there are none.
    outputs: Option<Result<Outputs, String>>,
    packages: Packages,
    without_clean: Option<String>,
}

impl Project {
    pub fn new(dir: &Path, tool: Box<dyn BuildTool>) -> Self {
        let Commands { test, build } = tool.commands();
        let without_clean = build.and_then(|_| invocation::without_clean(&test));
        Self {
            dir: dir.into(),
            tool,
            session: Mutex::default(),
            outputs: None,
            packages: Packages::default(),
            without_clean,
        }
    }

    /// The one run of the build tool, which starts when it is first needed.
    fn session(&mut self, sandbox: &Sandbox) -> Result<&mut Session> {
        let session = self.session.get_mut();
        let running = session.take().filter(Session::is_intact);
        Ok(session.insert(running.map_or_else(|| Session::start(sandbox, &*self.tool), Ok)?))
    }

    fn build_woven(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        let woven = install::empty_woven_folder(sandbox)?;
        let session = self.session(sandbox)?;
        weaving::compile(session, loom, &woven)?;
        let outputs = session.outputs()?;
        if self.outputs.insert(self.tool.undrivable().map_or(outputs, Err)).is_ok() {
            return Ok(Built::Woven);
        }
        self.packages = Packages::of(loom)?;
        Ok(Built::Switchable)
    }

    fn outputs(&self) -> Option<&Outputs> {
        self.outputs.as_ref()?.as_ref().ok()
    }
}

impl Adapter for Project {
    fn root(&self) -> Option<PathBuf> {
        self.tool.root()
    }

    fn encoding(&self, bytes: &[u8]) -> Option<&'static Encoding> {
        let fits = |encoding: &&'static Encoding| !encoding.decode_without_bom_handling(bytes).1;
        // Modules may differ. UTF-8 seldom fits by chance, and the build checks the choice.
        self.tool.encodings().into_iter().filter(fits).min_by_key(|&encoding| encoding != encoding_rs::UTF_8)
    }

    fn add_facts(&mut self, sandbox: &Sandbox, files: &mut [SourceFile]) -> Result<()> {
        self.tool.check()?;
        let added = self.session(sandbox).and_then(|session| session.add_type_facts(files));
        added.map_err(|error| match error.downcast::<Refusal>() {
            Ok(Refusal(why)) => {
                let title = "the chosen operators need types from javac, and the build gave none";
                Problem::red(title, "mend the build, or choose other --operators").cause(why).into()
            }
            Err(other) => other,
        })
    }

    fn commands(&self) -> Result<Commands> {
        self.tool.check()?;
        if self.tool.undrivable().is_none() && !self.tool.may_have_tests() {
            let title = format!("no test is found in {}", self.dir.display());
            return Err(Problem::red(title, "write one under src/test/java").for_lack_of_tests().into());
        }
        Ok(self.tool.commands())
    }

    fn versions(&self) -> String {
        jdk::usual_home().map(|home| jdk::version(&home)).unwrap_or_default() + &self.tool.versions()
    }

    fn variables(&self) -> &'static [&'static str] {
        &[
            "MAVEN_",
            "GRADLE_OPTS",
            "ORG_GRADLE_PROJECT_",
            "JAVA_OPTS",
            "JAVA_TOOL_OPTIONS",
            "JDK_JAVA_OPTIONS",
            "_JAVA_OPTIONS",
        ]
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        self.tool.furnish(sandbox)
    }

    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        self.build_woven(sandbox, loom)
            .or_else(|error| error.downcast().map(|Refusal(why)| Built::Unsupported(why)))
    }

    fn why_no_worker(&self) -> Option<String> {
        self.outputs.as_ref()?.as_ref().err().cloned()
    }

    fn test_after_build(&self) -> Option<&str> {
        self.without_clean.as_deref()
    }

    fn equip(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        self.packages.equip(sandbox).map(|()| Furnishing::default())
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        let settings = self.outputs().context("the project is not built")?.install(sandbox)?;
        let mut command = sandbox.command(std::env::current_exe()?);
        command.args(["internal", "worker", "java"]).arg(settings).arg(&sandbox.shared);
        Ok(command)
    }

    fn splice_rung(&self) -> Option<Rung> {
        self.outputs().is_some_and(Outputs::can_splice).then_some(Rung::Fresh)
    }
}

//! Gradle, as a build tool of Java projects. docs/runners/gradle.md says how they are built and run.

mod home;
mod scripts;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use encoding_rs::Encoding;
use serde::Deserialize;

use super::jvm::jdk::{self, Jdk, QUICK_FLAGS};
use super::jvm::{self, BuildTool, Invocation};
use super::{Commands, Furnishing};
use crate::adapters::Refusal;
use crate::assets::{self, Adapters};
use crate::problem::Problem;
use crate::scratch::Sandbox;
use scripts::Scripts;
pub use scripts::{holds, is_output, is_project};

/// The options whose value is the next word, as far as that could be taken for a task that publishes.
const VALUED: &str = "-x --exclude-task --tests -p --project-dir -I --init-script -D -P";
/// The run that is observed must compile everything, and leaves no daemon idle.
const AFRESH: &str = "--no-daemon --no-build-cache --no-configuration-cache";

pub struct Gradle {
    dir: PathBuf,
    scripts: Scripts,
    test: String,
    invocation: Invocation,
}

/// What a record of a compilation says of the JVM that javac ran in.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compiler {
    jdk: PathBuf,
    jvm_arguments: Vec<String>,
}

impl Gradle {
    pub fn open(dir: &Path, test_command: Option<&str>) -> Self {
        let test = test_command.map_or_else(|| usual_command(dir), str::to_owned);
        let invocation = Invocation::read(&test, &["gradle", "gradlew"], VALUED);
        Self { dir: dir.into(), scripts: Scripts::read(dir), test, invocation }
    }

    /// Runs the build as far as its tests, and returns the file of its records.
    fn observe(&self, sandbox: &Sandbox) -> Result<PathBuf> {
        let command = if self.undrivable().is_none() { self.test.clone() } else { usual_command(&self.dir) };
        let mut gradle = sandbox.shell(&format!("{command} {AFRESH} --init-script \"$0\""));
        // Init scripts share no classes, so the parts make one.
        let parts = Adapters::iter().filter(|name| name.starts_with("gradle/observe/"));
        let script = sandbox.board.join("observe.gradle");
        fs::write(&script, String::from_iter(parts.filter_map(|name| assets::text::<Adapters>(&name))))?;
        gradle.arg(script);
        let finished = sandbox.run(gradle, None)?;
        if finished.passed() {
            Ok(sandbox.board.join("records"))
        } else {
            Err(Refusal(finished.output).into())
        }
    }
}

fn usual_command(dir: &Path) -> String {
    let program = if which::which(dir.join("gradlew")).is_ok() { "./gradlew" } else { "gradle" };
    format!("{program} test --no-scan")
}

impl BuildTool for Gradle {
    fn root(&self) -> Option<PathBuf> {
        Some(self.scripts.root.clone())
    }

    fn encodings(&self) -> Vec<&'static Encoding> {
        self.scripts.encodings.clone()
    }

    fn check(&self) -> Result<()> {
        let Invocation { program: Some(program), options, goals } = &self.invocation else { return Ok(()) };
        let publishes =
            |task: &String| task.rsplit(':').next().is_some_and(|name| name.starts_with("publish"));
        let problem = if goals.iter().any(publishes) {
            return Err(jvm::would_publish(&self.test, "use `test` or `check` in the test command"));
        } else if options.iter().any(|option| option == "-g" || option.starts_with("--gradle-user-home")) {
            let title = format!("`{}` names Gradle's user home, where polymut must add settings", self.test);
            Problem::usage(title, "set GRADLE_USER_HOME in its place")
        } else if which::which_in(program, std::env::var_os("PATH"), &self.dir).is_err() {
            let next = "install Gradle, or add its wrapper to the project and make that executable";
            Problem::usage(format!("`{program}` is not installed"), next)
        } else {
            return Ok(());
        };
        Err(problem.into())
    }

    fn may_have_tests(&self) -> bool {
        self.scripts.may_have_tests
    }

    fn commands(&self) -> Commands {
        let build = self.undrivable().is_none().then(|| format!("POLYMUT_ONLY_COMPILE=true {}", self.test));
        Commands { test: self.test.clone(), build }
    }

    fn undrivable(&self) -> Option<String> {
        self.invocation.program.is_none().then(|| format!("`{}` is not Gradle alone", self.test))
    }

    fn versions(&self) -> String {
        let gradle = jdk::tool_version("gradle", "gradle-core-api").unwrap_or_default();
        gradle + &home::versions(&self.scripts)
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        home::furnish(sandbox)
    }

    /// Gradle has ended by then, and so holds no lock on the user's caches.
    fn server(&self, sandbox: &Sandbox) -> Result<Command> {
        let records = self.observe(sandbox)?;
        let text = fs::read_to_string(&records).unwrap_or_default();
        let compiler = text.lines().find_map(|line| serde_json::from_str::<Compiler>(line).ok());
        let compiler = compiler.ok_or_else(|| Refusal(format!("`{}` compiles no Java", self.test)))?;
        let jdk = Jdk::new(compiler.jdk, "gradle");
        let core = jdk.compiled(sandbox, "core", &["jvm/core", "jvm/tools"], "jvm/tools")?;
        let core =
            core.map_err(|output| Refusal(format!("the fast engine needs JDK 11 or later: {output}")))?;
        let mut java = jdk.command(sandbox, "java");
        jdk.lend_tools(sandbox, &mut java)?;
        java.args(QUICK_FLAGS).args(compiler.jvm_arguments);
        java.arg("-cp").arg(core).arg("polymut.build.Records").arg(records);
        Ok(java)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(command: &str) -> Gradle {
        Gradle::open(tempfile::tempdir().unwrap().path(), Some(command))
    }

    #[test]
    fn refuses_to_publish_mutants() {
        let error = open("gradle test :core:publishToMavenLocal").check().unwrap_err();
        assert!(error.to_string().contains("would install"));
        assert_eq!(open("gradle build -x publish").invocation.goals, ["build"]);
    }

    #[test]
    fn only_gradle_itself_can_be_told_just_to_compile() {
        assert!(open("./gradlew :app:test --tests 'shop.*'").commands().build.is_some());
        for other in ["make test", "gradle test && ./check"] {
            assert!(open(other).commands().build.is_none() && open(other).undrivable().is_some(), "{other}");
        }
    }
}

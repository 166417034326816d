//! Go modules. The type checker places the switches, `go test` builds once, and polymut then starts the test
//! programs itself. See docs/runners/go.md.

mod analysis;
mod command;
mod packages;
mod plan;
mod unit;
mod vet;
mod weaving;
mod worker;
mod workspace;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::{Adapter, Built, Commands, Furnishing, Refusal, Role, Toolchain, programs};
use crate::problem::Problem;
use crate::process::stdout_of;
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::{MutantRef, Rung};
use crate::weave::Loom;
use command::TestCommand;
use plan::Plan;

const USUAL_COMMAND: &str = "go test ./...";
const OLDEST_MINOR_VERSION: u32 = 21;

pub struct Go;

impl Toolchain for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn is_project(&self, dir: &Path) -> bool {
        dir.join("go.mod").is_file()
    }

    fn role(&self, _path: &Path) -> Option<Role> {
        None
    }

    fn open(&self, dir: &Path, test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        let text = test_command.unwrap_or(USUAL_COMMAND).to_owned();
        let (command, plan, rejected) = (TestCommand::parse(&text), Plan::default(), HashMap::new());
        Ok(Box::new(Module { dir: dir.into(), text, command, plan, rejected }))
    }

    fn serve(&self, arguments: &[OsString]) -> Result<()> {
        match arguments {
            [job, folder, program, arguments @ ..] if job == "keep" => {
                unit::keep(folder.as_ref(), program.as_ref(), arguments)
            }
            [job, folder, home] if job == "serve" => worker::serve(folder.as_ref(), home.as_ref()),
            _ => bail!("the go worker has no such job"),
        }
    }
}

struct Module {
    dir: PathBuf,
    text: String,
    /// None for anything but `go test`.
    command: Option<TestCommand>,
    plan: Plan,
    /// What vet says of the mutants that it rejects.
    rejected: HashMap<MutantRef, String>,
}

/// What `go env` says.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Settings {
    gocache: PathBuf,
    goflags: String,
    gomodcache: PathBuf,
    gopath: String,
    goroot: PathBuf,
    goversion: String,
}

impl Settings {
    fn of(sandbox: &Sandbox) -> Result<Self> {
        let names = ["GOCACHE", "GOFLAGS", "GOMODCACHE", "GOPATH", "GOROOT", "GOVERSION"];
        let problem = |error| {
            Problem::usage("`go env` fails in this project", "make that command pass")
                .cause(format!("{error:#}"))
        };
        let json = stdout_of(sandbox.command("go").args(["env", "-json"]).args(names)).map_err(problem)?;
        Ok(serde_json::from_str(&json)?)
    }

    fn with_flag(&self, flag: &str) -> (OsString, OsString) {
        ("GOFLAGS".into(), format!("{} {flag}", self.goflags).trim_start().into())
    }

    fn is_too_old(&self) -> bool {
        let minor = self
            .goversion
            .split(|letter: char| !letter.is_ascii_digit())
            .filter_map(|it| it.parse().ok())
            .nth(1);
        minor.is_some_and(|minor: u32| minor < OLDEST_MINOR_VERSION)
    }
}

impl Adapter for Module {
    fn surroundings(&self) -> Option<PathBuf> {
        workspace::surroundings(&self.dir)
    }

    fn ignore_unbuilt(&self, files: &mut [SourceFile]) {
        if let Some(command) = &self.command {
            packages::ignore_unbuilt(&self.dir, command, files);
        }
    }

    fn commands(&self) -> Result<Commands> {
        if which::which("go").is_err() {
            let next = "install Go from https://go.dev/dl, or put its bin folder on PATH";
            return Err(Problem::usage("go is not installed", next).into());
        }
        let usual = Go.is_project(&self.dir).then(TestCommand::usual);
        let build = self.command.clone().or(usual).map(|command| command.compile(&command.patterns).text());
        Ok(Commands { test: self.text.clone(), build: build.transpose()? })
    }

    fn versions(&self) -> String {
        let names = ["GOVERSION", "GOOS", "GOARCH", "GOAMD64", "GOFLAGS", "GOEXPERIMENT", "CGO_ENABLED"];
        stdout_of(Command::new("go").arg("env").args(names).current_dir(&self.dir)).unwrap_or_default()
    }

    fn variables(&self) -> &'static [&'static str] {
        &["CGO_", "GODEBUG", "GOGC", "GOMAXPROCS", "GORACE", "GOWORK"]
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        self.commands()?;
        let settings = Settings::of(sandbox)?;
        // The caches are checked by content. A new one would cost a build of the standard library.
        let checksums = std::env::split_paths(&settings.gopath).next().map(|first| first.join("pkg/sumdb"));
        let mut writable = vec![settings.gocache.clone(), settings.gomodcache.clone()];
        writable.extend(checksums);
        writable.retain(|folder| folder.is_absolute() && fs::create_dir_all(folder).is_ok());
        // Paths from `runtime.Caller` lead to the copy that was compiled.
        writable.extend(self.plan.compiled_in.clone().filter(|_| !sandbox.is_plain));
        // A cached result knows nothing of switches, or of the programs that a test builds.
        let flag = if settings.goflags.contains("-count=") { "" } else { "-count=1" };
        Ok(Furnishing { env: vec![settings.with_flag(flag)], writable })
    }

    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        let settings = Settings::of(sandbox)?;
        if settings.is_too_old() {
            return Ok(Built::Unsupported(format!("it needs Go 1.{OLDEST_MINOR_VERSION} or later")));
        }
        self.plan.remove_runtime(sandbox)?;
        match weaving::build(sandbox, &settings.goroot, self.command.as_ref(), loom) {
            Ok(built) => (self.plan, self.rejected) = built,
            Err(error) => return error.downcast().map(|Refusal(why)| Built::Unsupported(why)),
        }
        Ok(if self.command.is_some() { Built::Woven } else { Built::Switchable })
    }

    fn why_no_worker(&self) -> Option<String> {
        self.text
            .contains("go test")
            .then(|| "it is not one call of `go test` with flags that a worker knows".into())
    }

    fn equip(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        self.plan.add_runtime(sandbox)?;
        // Vet would object to other mutants' arms. It sees each survivor when that is spliced.
        Ok(Furnishing { env: vec![Settings::of(sandbox)?.with_flag("-vet=off")], writable: Vec::new() })
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        self.plan.add_runtime(sandbox)?;
        let mut command = programs::own_job(sandbox, "go", "serve")?;
        command.arg(folder(sandbox)).arg(&sandbox.home);
        Ok(command)
    }

    fn splice_rung(&self) -> Option<Rung> {
        self.command.as_ref().map(|_| Rung::Fresh)
    }

    fn rejects(
        &self,
        _: &Sandbox,
        _: &[SourceFile],
        mutants: &[MutantRef],
    ) -> Result<HashMap<MutantRef, String>> {
        Ok(mutants.iter().filter_map(|mutant| Some((*mutant, self.rejected.get(mutant)?.clone()))).collect())
    }

    fn affects_other_tests(&self, text: &str) -> bool {
        unit::holds_more_than_tests(text)
    }

    fn dependents(&self, within: &Path) -> Vec<PathBuf> {
        workspace::dependents(&self.dir, within)
    }

    fn least_turns(&self) -> u64 {
        2_000_000
    }
}

/// The standard output of a command that weaving cannot do without.
fn output_of(sandbox: &Sandbox, command: Command) -> Result<String> {
    let (finished, output) = sandbox.capture(command)?;
    ensure!(finished.passed(), Refusal(finished.output));
    Ok(output)
}

/// Where all that is built once is kept.
fn folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.shared.join("go")
}

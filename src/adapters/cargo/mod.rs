//! Cargo projects. Cargo runs once, to build the dependencies and to show what else it would do. polymut then
//! calls the compiler and the tests itself. See docs/runners/cargo.md.

mod build;
mod project;
mod weaving;
mod worker;

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::{Adapter, Built, Commands, Furnishing, Role, Toolchain};
use crate::problem::Problem;
use crate::process::stdout_of;
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::Rung;
use crate::weave::{Loom, Place};
use build::{Plan, any_command, nextest, record};
use project::{TestCommand, Workspace};

pub struct Cargo;

impl Toolchain for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["rust"]
    }

    /// Seen from its root or above, a workspace is one project: its members test each other.
    fn is_project(&self, dir: &Path) -> bool {
        let is_in_view = |root: &Path| std::env::current_dir().is_ok_and(|here| root.starts_with(here));
        dir.join("Cargo.toml").is_file() && {
            let root = project::root_of(dir);
            root == dir || !is_in_view(root)
        }
    }

    fn role(&self, path: &Path) -> Option<Role> {
        (path.ends_with("target") && path.with_file_name("Cargo.toml").is_file()).then_some(Role::Output)
    }

    fn open(&self, dir: &Path, test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        let workspace = Workspace::around(dir);
        let text = test_command.unwrap_or(workspace.usual_command(dir)).to_owned();
        let command = TestCommand::parse(&text);
        Ok(Box::new(Project {
            dir: dir.into(),
            workspace,
            text,
            command,
            plan: None,
            driving: None,
            linted: Default::default(),
        }))
    }

    fn serve(&self, arguments: &[OsString]) -> Result<()> {
        let words = arguments.iter().map(|word| word.to_str().context("an argument is not UTF-8"));
        match words.collect::<Result<Vec<_>>>()?.as_slice() {
            ["rustc", program, arguments @ ..] => record::compiler(program, arguments, true),
            ["rustdoc", arguments @ ..] => record::note("doctests", "rustdoc", arguments),
            ["runner", program, arguments @ ..] => record::note("test", program, arguments),
            ["nextest", program, arguments @ ..] => nextest::test(program, arguments),
            ["noted-rustc", program, arguments @ ..] => record::compiler(program, arguments, false),
            ["noted-rustdoc", arguments @ ..] => any_command::noted_rustdoc(arguments),
            ["linked-rustc", program, arguments @ ..] => any_command::linked(program, arguments),
            ["linked-rustdoc", arguments @ ..] => any_command::linked("rustdoc", arguments),
            ["rustfmt", arguments @ ..] => any_command::rustfmt(arguments),
            ["keep", program @ ..] => build::doctests::keep(program.first().map(Path::new)),
            ["make", folder, mode] => build::make(Path::new(folder), serde_json::from_str(mode)?),
            ["serve", folder, home] => worker::serve(Path::new(folder), Path::new(home)),
            _ => bail!("the cargo worker has no such job"),
        }
    }
}

struct Project {
    dir: PathBuf,
    workspace: Workspace,
    text: String,
    /// None for anything but `cargo test` and `cargo nextest run`.
    command: Option<TestCommand>,
    plan: Option<Plan>,
    /// Whether workers can act for the command, or why not, once that is known.
    driving: Option<Result<(), String>>,
    linted: weaving::Linted,
}

impl Project {
    /// The inner error says why there is no plan.
    fn record(&mut self, sandbox: &Sandbox) -> Result<Result<Plan, String>> {
        let why = match self.command.as_ref().map(|command| record::plan(sandbox, command)).transpose()? {
            Some(Ok(plan)) => return Ok(Ok(plan)),
            Some(Err(_)) => "cargo does not leave the test programs to polymut, as under a `runner`".into(),
            None => format!("`{}` is neither a plain `cargo test` nor `cargo nextest run`", self.text),
        };
        self.driving = Some(Err(why));
        self.link_target(sandbox)?;
        any_command::plan(sandbox, &self.text)
    }

    /// Tests and scripts look for `target`, and write in it.
    fn link_target(&self, sandbox: &Sandbox) -> Result<()> {
        let root = sandbox.counterpart(&self.workspace.root).context("the workspace was not copied")?;
        if root.join("Cargo.toml").is_file() && !root.join("target").exists() {
            crate::platform::symlink(sandbox.builds.join("target"), root.join("target"))?;
        }
        Ok(())
    }
}

impl Adapter for Project {
    fn root(&self) -> Option<PathBuf> {
        Some(self.workspace.root.clone())
    }

    fn surroundings(&self) -> Option<PathBuf> {
        self.workspace.surroundings()
    }

    fn ignore_unbuilt(&self, files: &mut [SourceFile]) {
        if let Some(command) = &self.command {
            project::ignore_unbuilt(&self.workspace, command, files);
        }
    }

    fn commands(&self) -> Result<Commands> {
        if which::which("cargo").is_err() {
            let next = "install Rust from https://rustup.rs, or put its bin folder on PATH";
            return Err(Problem::usage("cargo is not installed", next).into());
        }
        let build = match &self.command {
            Some(command) => Some(command.build_only()?),
            None if self.dir.join("Cargo.toml").is_file() => {
                // The command may build less than this guess does, so it has the last word.
                let own = shlex::try_quote(&self.text)?;
                Some(format!("cargo test --no-run || ! sh -c {own} 2>&1 | grep -q 'could not compile'"))
            }
            None => None,
        };
        Ok(Commands { test: self.text.clone(), build })
    }

    fn versions(&self) -> String {
        let toolchain = self.command.as_ref().and_then(|command| command.toolchain.as_ref());
        let ask = |program: &str, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.envs(self.command.iter().flat_map(|command| command.env.clone()));
            stdout_of(command.args(toolchain).args(arguments).current_dir(&self.dir)).unwrap_or_default()
        };
        let nextest = self.text.contains("nextest").then(|| ask("cargo", &["nextest", "--version"]));
        ask("rustc", &["-vV"]) + &nextest.unwrap_or_default()
    }

    fn variables(&self) -> &'static [&'static str] {
        &[
            "CARGO_BUILD_",
            "CARGO_ENCODED_",
            "CARGO_PROFILE_",
            "NEXTEST_",
            "RUSTC",
            "RUSTDOC",
            "RUSTFLAGS",
            "RUST_MIN_",
            "RUST_TEST_",
        ]
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        let root = sandbox.counterpart(&self.workspace.root).context("the workspace was not copied")?;
        let target = sandbox.builds.join("target");
        mark_as_changed(&root)?;
        fs::create_dir_all(&target)?;
        if sandbox.is_plain {
            self.link_target(sandbox)?;
        }
        let mut writable = project::download_folders();
        // Paths from `env!` lead to the copy that was compiled.
        let compiled = self.plan.iter().filter(|_| !sandbox.is_plain);
        writable.extend(compiled.flat_map(|plan| [plan.home.clone(), plan.target.join("tmp")]));
        let env =
            ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name.into(), target.clone().into()));
        Ok(Furnishing { env: env.into(), writable })
    }

    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        let plan = match self.plan.take().map_or_else(|| self.record(sandbox), |plan| Ok(Ok(plan)))? {
            Ok(plan) => self.plan.insert(plan),
            Err(why) => return Ok(Built::Unsupported(why)),
        };
        if let Err(why) = weaving::build(sandbox, plan, loom, &mut self.linted)? {
            return Ok(Built::Unsupported(why));
        }
        if let (None, Some(command)) = (&self.driving, &self.command)
            && let Some(nextest) = &command.nextest
        {
            // Cargo may run the build scripts again.
            loom.files.iter().try_for_each(|file| sandbox.write(file, &file.text))?;
            self.driving = Some(nextest::select(sandbox, plan, command, nextest)?);
        }
        if self.why_no_worker().is_none() {
            return Ok(Built::Woven);
        }
        // The command may run a linter, to which two ways to write one value differ.
        let by_value = loom.places().filter(|(_, place)| matches!(place, Place::Inert | Place::Like(_)));
        for mutant in Vec::from_iter(by_value.map(|(mutant, _)| mutant)) {
            loom.take_out(mutant, Place::Spliced);
        }
        Ok(Built::Switchable)
    }

    fn why_no_worker(&self) -> Option<String> {
        self.driving.clone()?.err()
    }

    fn equip(&self, _sandbox: &Sandbox) -> Result<Furnishing> {
        Ok(any_command::equipment(self.plan.as_ref().context("the project is not built")?))
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        let mut command = own_job(sandbox, "serve")?;
        command.arg(&sandbox.home);
        Ok(command)
    }

    fn splice_rung(&self) -> Option<Rung> {
        Some(Rung::Fresh)
    }

    fn found_no_tests(&self, output: &str) -> bool {
        output.contains("error: no tests to run")
    }

    fn least_turns(&self) -> u64 {
        2_000_000
    }
}

/// One of [`Cargo::serve`]'s jobs that work from the plan.
fn own_job(sandbox: &Sandbox, job: &str) -> Result<Command> {
    let mut command = super::programs::own_job(sandbox, "cargo", job)?;
    command.arg(build::folder(sandbox));
    Ok(command)
}

/// Cargo goes by times, and would take what an earlier run built from a mutant for the build of these sources.
fn mark_as_changed(root: &Path) -> Result<()> {
    let now = SystemTime::now();
    for entry in walkdir::WalkDir::new(root).into_iter().flatten() {
        if entry.file_type().is_file() && entry.path().extension().is_some_and(|extension| extension == "rs")
        {
            File::open(entry.path())?.set_modified(now)?;
        }
    }
    Ok(())
}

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
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::Rung;
use crate::weave::Loom;
use build::{Plan, record};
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
            linted: Default::default(),
        }))
    }

    fn serve(&self, arguments: &[OsString]) -> Result<()> {
        let words = arguments.iter().map(|word| word.to_str().context("an argument is not UTF-8"));
        match words.collect::<Result<Vec<_>>>()?.as_slice() {
            ["rustc", program, arguments @ ..] => record::compiler(program, arguments),
            ["rustdoc", arguments @ ..] => record::doctests(arguments),
            ["runner", program, arguments @ ..] => record::test(program, arguments),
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
    /// None for anything but `cargo test`.
    command: Option<TestCommand>,
    plan: Option<Plan>,
    linted: weaving::Linted,
}

impl Adapter for Project {
    fn root(&self) -> Option<PathBuf> {
        Some(self.workspace.root.clone())
    }

    fn surroundings(&self) -> Option<PathBuf> {
        self.workspace.surroundings()
    }

    fn ignore_unbuilt(&self, files: &mut [SourceFile]) -> Result<()> {
        if let Some(command) = &self.command {
            project::ignore_unbuilt(&self.workspace, command, files);
        }
        Ok(())
    }

    fn commands(&self) -> Result<Commands> {
        if which::which("cargo").is_err() {
            let next = "install Rust from https://rustup.rs, or put its bin folder on PATH";
            return Err(Problem::usage("cargo is not installed", next).into());
        }
        let build = match &self.command {
            Some(command) => Some(command.build_only()?),
            None => self.dir.join("Cargo.toml").is_file().then(|| "cargo test --no-run".into()),
        };
        Ok(Commands { test: self.text.clone(), build })
    }

    fn versions(&self) -> String {
        let toolchain = self.command.as_ref().and_then(|command| command.toolchain.as_ref());
        let rustc = Command::new("rustc").args(toolchain).arg("-vV").current_dir(&self.dir).output();
        rustc.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
    }

    fn variables(&self) -> &'static [&'static str] {
        &[
            "CARGO_BUILD_",
            "CARGO_ENCODED_",
            "CARGO_PROFILE_",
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
        // Tests look for `target`, and write in it.
        fs::create_dir_all(&target)?;
        if sandbox.is_plain && root.join("Cargo.toml").is_file() {
            crate::platform::symlink(&target, root.join("target"))?;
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
        let Some(command) = &self.command else {
            return Ok(Built::Unsupported(format!("`{}` is not a plain `cargo test`", self.text)));
        };
        let plan =
            match self.plan.take().map_or_else(|| record::plan(sandbox, command), |plan| Ok(Ok(plan)))? {
                Ok(plan) => self.plan.insert(plan),
                Err(why) => return Ok(Built::Unsupported(why)),
            };
        Ok(weaving::build(sandbox, plan, loom, &mut self.linted)?
            .map_or_else(Built::Unsupported, |()| Built::Woven))
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        let mut command = own_job(sandbox, "serve")?;
        command.arg(&sandbox.home);
        Ok(command)
    }

    fn splice_rung(&self) -> Option<Rung> {
        Some(Rung::Fresh)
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

//! Python projects, tested by pytest or unittest in their own environment. See docs/runners/python.md.

mod build;
mod command;
mod interpreter;
mod mirror;
mod statements;
mod unittest;
mod workspace;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use regex::bytes::Regex;
use walkdir::{DirEntry, WalkDir};

use super::{Adapter, Built, Commands, Furnishing, Role, Toolchain};
use crate::assets;
use crate::problem::Problem;
use crate::scratch::{self, Sandbox};
use crate::verdict::Rung;
use crate::weave::Loom;
use command::TestCommand;
use interpreter::Interpreter;
use mirror::Mirror;

const MANIFESTS: [&str; 6] =
    ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", ".pytest.ini", "tox.ini"];

pub struct Python;

struct Project {
    dir: PathBuf,
    given: Option<TestCommand>,
    default: OnceLock<TestCommand>,
    interpreter: OnceLock<Interpreter>,
}

impl Toolchain for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["python"]
    }

    fn is_project(&self, dir: &Path) -> bool {
        // A package may have a module named `setup`.
        MANIFESTS.iter().any(|name| dir.join(name).is_file())
            && (dir.join("pyproject.toml").is_file() || !dir.join("__init__.py").exists())
    }

    fn role(&self, path: &Path) -> Option<Role> {
        match path.file_name()?.to_str()? {
            "__pycache__" | ".pytest_cache" | ".mypy_cache" | ".ruff_cache" | ".coverage" => {
                Some(Role::Output)
            }
            ".tox" | ".nox" => Some(Role::Linked),
            // Spares a look into every file. `.py3.12` and `env3.12` end in digits.
            _ if path
                .extension()
                .and_then(|end| end.to_str())
                .is_some_and(|end| !end.contains("env") && !end.ends_with(char::is_numeric)) =>
            {
                None
            }
            _ => ["pyvenv.cfg", "conda-meta"]
                .iter()
                .any(|mark| path.join(mark).exists())
                .then_some(Role::Linked),
        }
    }

    /// Bytecode is matched to its source by size and whole seconds, which two mutants can share. pytest's
    /// cache can make the tests that failed last the only ones to run.
    fn stale_with(&self, source: &Path, project: &Path) -> Vec<PathBuf> {
        if source.extension().is_none_or(|extension| extension != "py") {
            return Vec::new();
        }
        let compiled = fs::read_dir(source.with_file_name("__pycache__")).into_iter().flatten().flatten();
        let own =
            compiled.map(|entry| entry.path()).filter(|path| path.file_prefix() == source.file_prefix());
        own.chain(["lastfailed", "stepwise"].map(|name| project.join(".pytest_cache/v/cache").join(name)))
            .collect()
    }

    fn open(&self, dir: &Path, test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        let given = test_command.map(|text| TestCommand::read(dir, text));
        Ok(Box::new(Project {
            dir: dir.into(),
            given,
            default: OnceLock::new(),
            interpreter: OnceLock::new(),
        }))
    }
}

impl Project {
    fn has_test_files(&self) -> bool {
        sources(&self.dir)
            .any(|path| path.strip_prefix(&self.dir).is_ok_and(|own| own.to_string_lossy().contains("test")))
    }

    fn interpreter(&self) -> Result<&Interpreter> {
        if let Some(known) = self.interpreter.get() {
            return Ok(known);
        }
        let found =
            Interpreter::find(&self.dir, self.given.as_ref().and_then(|given| given.python.as_deref()))?;
        Ok(self.interpreter.get_or_init(|| found))
    }

    fn command(&self) -> Result<&TestCommand> {
        let has_pytest = self.interpreter()?.has_pytest;
        let default = || {
            let unittest = if has_pytest { None } else { unittest::command(&self.dir) };
            TestCommand::read(&self.dir, unittest.as_deref().unwrap_or(command::DEFAULT))
        };
        Ok(self.given.as_ref().unwrap_or_else(|| self.default.get_or_init(default)))
    }

    /// Makes every process of the sandbox's environment load the runtime as it starts.
    fn install_runtime(&self, sandbox: &Sandbox) -> Result<()> {
        let library = Mirror::of(self.interpreter()?, sandbox).library();
        let load = build::load_runtime(sandbox, &mirror::literal(&library));
        Ok(fs::write(library.join("!polymut.pth"), format!("import sys; {load}\n"))?)
    }
}

/// The project's own Python files.
fn sources(dir: &Path) -> impl Iterator<Item = PathBuf> + Send {
    let entries = WalkDir::new(dir).into_iter().filter_entry(|entry| scratch::role(entry.path()).is_none());
    entries.flatten().map(DirEntry::into_path).filter(|path| path.extension().is_some_and(|end| end == "py"))
}

impl Adapter for Project {
    fn encoding(&self, bytes: &[u8]) -> Option<&'static Encoding> {
        static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)\A(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)").unwrap()
        });
        let name = String::from_utf8_lossy(DECLARATION.captures(bytes)?.get(1)?.as_bytes());
        let spellings = [
            name.to_string(),
            name.replace('_', "-"),
            name.replace(['_', '-'], ""),
            name.replace("cp932", "ms932"),
        ];
        spellings.iter().find_map(|label| Encoding::for_label(label.as_bytes()))
    }

    fn commands(&self) -> Result<Commands> {
        let (interpreter, command) = (self.interpreter()?, self.command()?);
        if command.runner.as_ref().is_some_and(|runner| runner.name == "pytest") && !interpreter.has_pytest {
            if !self.has_test_files() {
                let title = format!("there is no Python test in {}", self.dir.display());
                return Err(Problem::red(title, "write a test, and install pytest")
                    .for_lack_of_tests()
                    .into());
            }
            let title = format!("pytest is not installed for {}", interpreter.executable.display());
            let next = "install it there, activate the environment that has it, or name another runner with --test-command";
            return Err(Problem::usage(title, next).into());
        }
        Ok(Commands { test: command.text.clone(), build: None })
    }

    fn versions(&self) -> String {
        self.interpreter().map(Interpreter::versions).unwrap_or_default()
    }

    fn variables(&self) -> &'static [&'static str] {
        &["PYTHON", "PYTEST_", "COVERAGE_", "HYPOTHESIS_", "DJANGO_"]
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        let mirror = Mirror::of(self.interpreter()?, sandbox);
        mirror.make().context("cannot mirror the Python environment")?;
        Ok(Furnishing { env: mirror.variables()?, ..Furnishing::default() })
    }

    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        if !self.interpreter()?.is_supported {
            return Ok(Built::Unsupported("it needs Python 3.9 or later".into()));
        }
        assets::unpack_adapter("python", &sandbox.shared)?;
        build::run(sandbox, loom, self.command()?.runner.as_ref())
    }

    fn why_no_worker(&self) -> Option<String> {
        let text = &self.command().ok()?.text;
        let runner = ["pytest", "unittest"].into_iter().find(|runner| text.contains(runner))?;
        Some(format!("it is not one plain call of {runner}"))
    }

    fn equip(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        self.install_runtime(sandbox).map(|()| Furnishing::default())
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        let runner = self.command()?.runner.as_ref().context("this command has no worker")?;
        self.install_runtime(sandbox)?;
        let options = runner.options.as_deref().unwrap_or_default();
        // The shell reads the user's part, as it does for the plain engine.
        let mut command =
            sandbox.shell(&format!(r#"{}exec python{options} "$@"{}"#, runner.assignments, runner.arguments));
        command.arg("sh").arg(sandbox.shared.join("python/work.py"));
        command.arg(sandbox.shared.join(build::MANIFEST)).arg(&sandbox.home);
        Ok(command)
    }

    fn affects_other_tests(&self, text: &str) -> bool {
        let has_lasting_fixture =
            text.contains("autouse") && (text.contains("session") || text.contains("package"));
        has_lasting_fixture || text.contains("pytest_plugins")
    }

    fn dependents(&self, within: &Path) -> Vec<PathBuf> {
        workspace::dependents(&self.dir, within)
    }

    fn splice_rung(&self) -> Option<Rung> {
        Some(Rung::Fresh)
    }
}

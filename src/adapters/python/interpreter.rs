//! The project's own Python: where it is, and what is installed in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;

use crate::assets::{self, Adapters};
use crate::problem::Problem;
use crate::process::stdout_of;

/// As adapters/python/probe.py describes it.
#[derive(Deserialize)]
pub struct Interpreter {
    pub executable: PathBuf,
    pub version: String,
    /// Whether the worker runs on it.
    pub is_supported: bool,
    /// The folder of the interpreter that a virtual environment is made from.
    pub home: PathBuf,
    pub prefix: PathBuf,
    /// The folders of installed packages, in the order of `sys.path`.
    pub libraries: Vec<PathBuf>,
    pub scripts: Vec<PathBuf>,
    /// Where a virtual environment keeps its packages.
    pub library_in_prefix: PathBuf,
    pub has_pytest: bool,
}

impl Interpreter {
    pub fn find(dir: &Path, named: Option<&Path>) -> Result<Self, Problem> {
        let program = named.map_or_else(|| usual_program(dir), PathBuf::from);
        let probe = assets::text::<Adapters>("python/probe.py").unwrap_or_default();
        let problem = |cause: String| {
            let next =
                "create the project's environment, for instance with `python3 -m venv .venv`, or activate it";
            Problem::usage(format!("cannot run Python as `{}`", program.display()), next).cause(cause)
        };
        let output = Command::new(&program).args(["-Bc", &probe]).current_dir(dir).output();
        let output = output.map_err(|error| problem(error.to_string()))?;
        // Start-up hooks may print too.
        let last_line = output.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        serde_json::from_slice(last_line.unwrap_or_default())
            .map_err(|_| problem(String::from_utf8_lossy(&output.stderr).into_owned()))
    }

    /// Its own version, and the name and version of each installed distribution.
    pub fn versions(&self) -> String {
        let entries = self.libraries.iter().flat_map(fs::read_dir).flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut installed: Vec<String> = names
            .filter(|name| [".dist-info", ".egg-info", ".egg"].iter().any(|end| name.ends_with(end)))
            .collect();
        installed.sort();
        format!("{} {}", self.version, installed.join(" "))
    }
}

fn usual_program(dir: &Path) -> PathBuf {
    let python_in = |prefix: PathBuf| {
        Some(prefix.join("bin/python")).filter(|python| python.is_symlink() || python.exists())
    };
    let from_uv = || {
        let workspace = dir.ancestors().find(|folder| folder.join("uv.lock").is_file())?;
        python_in(workspace.join(env::var_os("UV_PROJECT_ENVIRONMENT").unwrap_or(".venv".into())))
    };
    let from_poetry = || {
        dir.join("poetry.lock").is_file().then_some(())?;
        let path = stdout_of(Command::new("poetry").args(["env", "info", "--path"]).current_dir(dir)).ok()?;
        python_in(path.trim_end().into())
    };
    let from_checkout = || {
        let checkout = dir.ancestors().find(|folder| folder.join(".git").exists())?;
        let mut above = dir.ancestors().take_while(|folder| folder.starts_with(checkout));
        above.find_map(|folder| python_in(folder.join(".venv")))
    };
    python_in(dir.join(".venv"))
        .or_else(|| python_in(dir.join("venv")))
        .or_else(|| python_in(env::var_os("VIRTUAL_ENV")?.into()))
        .or_else(from_uv)
        .or_else(from_poetry)
        .or_else(from_checkout)
        .unwrap_or_else(|| "python3".into())
}

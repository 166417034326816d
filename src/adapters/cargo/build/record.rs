//! Runs `cargo test` with polymut standing in for the compiler, rustdoc and the test programs.
//!
//! Dependencies and build scripts are built as usual. All else is only noted, and becomes the plan.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{Crate, Invocation, Plan, read_notes, write_json, write_note};
use crate::adapters::cargo::project::{TestCommand, config};
use crate::adapters::cargo::weaving::denied_lints;
use crate::process::stdout_of;
use crate::scratch::Sandbox;
use crate::{assets, platform};

const FOLDER_VARIABLE: &str = "POLYMUT_CARGO_FOLDER";
const HOME_VARIABLE: &str = "POLYMUT_CARGO_HOME";
/// They lead to the job server of a cargo that has ended.
const JOB_SERVER_VARIABLES: [&str; 3] = ["CARGO_MAKEFLAGS", "MAKEFLAGS", "MFLAGS"];
/// Those of polymut's jobs that other tools start.
const JOBS: &str =
    "rustc rustdoc runner keep nextest noted-rustc noted-rustdoc linked-rustc linked-rustdoc rustfmt";

/// The inner error says why there is no plan.
pub fn plan(sandbox: &Sandbox, command: &TestCommand) -> Result<Result<Plan, String>> {
    prepare(sandbox)?;
    let mut cargo = cargo(sandbox, command, &["test"], "runner");
    cargo.args(&command.arguments);
    let notes = match Notes::take(sandbox, cargo, &command.env)? {
        Ok(notes) => notes,
        Err(why) => return Ok(Err(why)),
    };
    let mut plan = notes.plan(sandbox, notes.of("crate")?)?;
    if command.nextest.is_some() {
        (plan.uses_nextest, plan.doctests) = (true, Vec::new());
    }
    for test in notes.of("test")? {
        let Some(index) = plan.crates.iter().position(|known| known.rustc.output() == test.program) else {
            return Ok(Err(format!(
                "{} is not built from the project's own sources",
                test.program.display()
            )));
        };
        plan.tests.push((index, test));
    }
    write_json(&plan.folder.join("plan.json"), &plan)?;
    Ok(Ok(plan))
}

/// Makes the plan's folder anew.
pub(super) fn prepare(sandbox: &Sandbox) -> Result<()> {
    let folder = super::folder(sandbox);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("notes"))?;
    // The notes hold the whole environment.
    platform::open_to_owner(&folder)?;
    assets::unpack_adapter("board", &sandbox.shared)?;
    assets::unpack_adapter("cargo", &sandbox.shared)?;
    for job in JOBS.split(' ') {
        platform::symlink(std::env::current_exe()?, Plan::link(&folder, job))?;
    }
    Ok(())
}

/// One of cargo's subcommands, with stand-ins for the tools, and the job `runner` for the test programs.
pub(super) fn cargo(sandbox: &Sandbox, command: &TestCommand, subcommand: &[&str], runner: &str) -> Command {
    let mut cargo = sandbox.command("cargo");
    let runner = toml::Value::from(Plan::link(&super::folder(sandbox), runner).to_string_lossy().as_ref());
    cargo.args(&command.toolchain).args(subcommand);
    cargo.args(["--config", &format!("target.'cfg(all())'.runner = [{runner}]")]);
    watch(sandbox, &mut cargo, ["rustc", "rustdoc"]);
    cargo
}

/// Makes any cargo under a command call these jobs for the compiler and rustdoc.
pub(super) fn watch(sandbox: &Sandbox, command: &mut Command, [rustc, rustdoc]: [&str; 2]) {
    let folder = super::folder(sandbox);
    command.env(FOLDER_VARIABLE, &folder).env(HOME_VARIABLE, &sandbox.home);
    command.env("RUSTC_WRAPPER", Plan::link(&folder, rustc)).env("RUSTC_WORKSPACE_WRAPPER", "");
    command.env("RUSTDOC", Plan::link(&folder, rustdoc)).env("CARGO_INCREMENTAL", "0");
    command.envs(["DEV", "TEST"].map(|profile| (format!("CARGO_PROFILE_{profile}_DEBUG"), "false")));
}

/// All the variables that a command starts with.
pub(super) fn environment(command: &Command) -> HashMap<String, String> {
    let own = command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
    let all = std::env::vars_os().chain(own);
    all.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?))).collect()
}

/// What the stand-ins have noted.
pub(super) struct Notes {
    folder: PathBuf,
    given: HashMap<String, String>,
    /// `build.warnings` is `deny`, which cargo applies itself, unseen in the compiler's flags.
    denies_warnings: bool,
}

impl Notes {
    /// Runs a watched command, with the user's `env`. The inner error is what it printed as it failed.
    pub fn take(
        sandbox: &Sandbox,
        mut command: Command,
        env: &[(String, String)],
    ) -> Result<Result<Self, String>> {
        let given = environment(&command);
        command.envs(env.iter().cloned());
        let notes = Self {
            folder: super::folder(sandbox),
            given,
            denies_warnings: denies_warnings(&command, &sandbox.dir),
        };
        let finished = sandbox.run(command, None)?;
        Ok(if finished.passed() { Ok(notes) } else { Err(finished.output) })
    }

    pub fn of(&self, kind: &str) -> Result<Vec<Invocation>> {
        let mut all = noted(&self.folder, kind)?;
        for Invocation { env, .. } in &mut all {
            env.retain(|name, value| {
                let is_given = self.given.get(name) == Some(&*value);
                // The package's folder is given too when polymut itself is started by cargo.
                (!is_given || name.starts_with("CARGO_MANIFEST_") || name.starts_with("CARGO_PKG_"))
                    && !JOB_SERVER_VARIABLES.contains(&name.as_str())
            });
        }
        Ok(all)
    }

    /// A plan for these crates, with no test program yet.
    pub fn plan(&self, sandbox: &Sandbox, mut compiled: Vec<Invocation>) -> Result<Plan> {
        for rustc in compiled.iter_mut().filter(|rustc| self.denies_warnings && is_own(rustc, &sandbox.home))
        {
            rustc.arguments.extend(["-D".into(), "warnings".into()]);
        }
        Ok(Plan {
            folder: self.folder.clone(),
            home: sandbox.home.clone(),
            target: sandbox.builds.join("target"),
            crates: crates(compiled, &sandbox.home),
            tests: Vec::new(),
            uses_nextest: false,
            doctests: self.of("doctests")?,
            script_sources: self.of("script")?.iter().flat_map(Invocation::sources).collect(),
        })
    }
}

fn denies_warnings(cargo: &Command, dir: &Path) -> bool {
    let setting = |texts: &[String]| Some(config::build_setting(texts, "warnings")?.as_str()?.to_owned());
    let arguments =
        Vec::from_iter(cargo.get_args().map(|word| word.to_string_lossy().replace("--config=", "")));
    let level = setting(&arguments).or_else(|| environment(cargo).remove("CARGO_BUILD_WARNINGS"));
    level.or_else(|| setting(&config::texts(dir))).is_some_and(|level| level == "deny")
}

fn noted(folder: &Path, kind: &str) -> Result<Vec<Invocation>> {
    Ok(read_notes(&folder.join("notes"), kind)?.into_iter().map(|note| note.1).collect())
}

fn crates(all: Vec<Invocation>, home: &Path) -> Vec<Crate> {
    let needs = |rustc: &Invocation| -> Vec<usize> {
        let can_start = |other: &Invocation| {
            let variable = format!("CARGO_BIN_EXE_{}", other.variable("CARGO_BIN_NAME"));
            other.is_a("bin") && other.package() == rustc.package() && rustc.env.contains_key(&variable)
        };
        let is_needed =
            |other: &Invocation| rustc.externs().any(|path| other.makes_library(path)) || can_start(other);
        (0..all.len()).filter(|&other| is_needed(&all[other])).collect()
    };
    let mut denied = HashMap::new();
    let mut crates: Vec<Crate> = Vec::new();
    for rustc in &all {
        let of_package = denied.entry(rustc.package()).or_insert_with(|| {
            let own = all.iter().filter(|other| other.package() == rustc.package() && is_own(other, home));
            denied_lints(&own.collect::<Vec<_>>())
        });
        let (needs, denied) = (needs(rustc), of_package.clone());
        crates.push(Crate { needs, denied, is_for_macros: rustc.is_a("proc-macro"), rustc: rustc.clone() });
    }
    // Cargo reaches a crate after all that it links to.
    for index in (0..crates.len()).rev() {
        for needed in crates[index].needs.clone() {
            crates[needed].is_for_macros |= crates[index].is_for_macros;
        }
    }
    crates
}

/// Cargo caps the lints of all but path packages, and so of vendored ones.
fn is_own(rustc: &Invocation, home: &Path) -> bool {
    let is_vendored = rustc.package().join(".cargo-checksum.json").exists();
    rustc.package().starts_with(home) && !is_vendored
}

/// Stands in for the compiler. With `puts_off`, the project's own crates are only noted.
pub fn compiler(program: &str, arguments: &[&str], puts_off: bool) -> Result<()> {
    let rustc = Invocation::here(program, arguments)?;
    if rustc.is_for_cargo() && rustc.value("--out-dir").is_some() {
        let (notes, put_off) = (folder()?.join("notes"), noted(&folder()?, "crate")?);
        if rustc.variable("CARGO_CRATE_NAME").starts_with("build_script_") {
            build_now(&rustc, &put_off, &notes)?;
            write_note(&notes, "script", &rustc)?;
        } else if is_own(&rustc, &variable(HOME_VARIABLE)?) || needed(&rustc, &put_off).next().is_some() {
            write_note(&notes, "crate", &rustc)?;
            if puts_off {
                // Without these, cargo asks for the crate again in the next run.
                let _ = fs::remove_file(rustc.output().with_extension("d"));
                return Ok(());
            }
        }
    }
    pass_on(rustc.command())
}

/// Runs a command, and ends with its status.
pub fn pass_on(mut command: Command) -> Result<()> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}

fn needed<'a>(rustc: &'a Invocation, put_off: &'a [Invocation]) -> impl Iterator<Item = &'a Invocation> {
    put_off.iter().filter(|other| rustc.externs().any(|path| other.makes_library(path)))
}

/// Compiles the crates that were put off and that a build script needs after all.
fn build_now(rustc: &Invocation, put_off: &[Invocation], notes: &Path) -> Result<()> {
    for library in needed(rustc, put_off) {
        build_now(library, put_off, notes)?;
        let done = File::create(notes.join(library.output().file_name().unwrap_or_default()))?;
        done.lock()?;
        if !library.output().with_extension("d").exists() {
            stdout_of(&mut library.command())?;
        }
        write_note(notes, "script", library)?;
    }
    Ok(())
}

/// Stands in for rustdoc or a test program.
pub fn note(kind: &str, program: &str, arguments: &[&str]) -> Result<()> {
    write_note(&folder()?.join("notes"), kind, &Invocation::here(program, arguments)?).map(drop)
}

/// The plan's folder, for a stand-in.
pub(super) fn folder() -> Result<PathBuf> {
    variable(FOLDER_VARIABLE)
}

fn variable(name: &str) -> Result<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).with_context(|| format!("{name} is not set"))
}

//! Runs `cargo test` with polymut standing in for the compiler, rustdoc and the test programs.
//!
//! Dependencies and build scripts are built as usual. All else is only noted, and becomes the plan.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::{Crate, Invocation, Plan, read_notes, write_json, write_note};
use crate::adapters::cargo::project::TestCommand;
use crate::adapters::cargo::weaving::denied_lints;
use crate::scratch::Sandbox;
use crate::{assets, platform};

const NOTES_VARIABLE: &str = "POLYMUT_CARGO_NOTES";
const HOME_VARIABLE: &str = "POLYMUT_CARGO_HOME";
/// They lead to the job server of a cargo that has ended.
const JOB_SERVER_VARIABLES: [&str; 3] = ["CARGO_MAKEFLAGS", "MAKEFLAGS", "MFLAGS"];

/// The inner error says why there is no plan.
pub fn plan(sandbox: &Sandbox, command: &TestCommand) -> Result<Result<Plan, String>> {
    let folder = super::folder(sandbox);
    let _ = fs::remove_dir_all(&folder);
    let notes = folder.join("notes");
    fs::create_dir_all(&notes)?;
    // The notes hold the whole environment.
    platform::open_to_owner(&folder)?;
    assets::unpack_adapter("board", &sandbox.shared)?;
    assets::unpack_adapter("cargo", &sandbox.shared)?;
    for job in ["rustc", "rustdoc", "runner", "keep"] {
        platform::symlink(std::env::current_exe()?, Plan::link(&folder, job))?;
    }

    let mut cargo = sandbox.command("cargo");
    let runner = toml::Value::from(Plan::link(&folder, "runner").to_string_lossy().as_ref());
    cargo.args(&command.toolchain).args([
        "test",
        "--config",
        &format!("target.'cfg(all())'.runner = [{runner}]"),
    ]);
    cargo.args(&command.arguments).env(NOTES_VARIABLE, &notes).env(HOME_VARIABLE, &sandbox.home);
    cargo.env("RUSTC_WRAPPER", Plan::link(&folder, "rustc")).env("RUSTC_WORKSPACE_WRAPPER", "");
    cargo.env("RUSTDOC", Plan::link(&folder, "rustdoc")).env("CARGO_INCREMENTAL", "0");
    cargo.envs(["DEV", "TEST"].map(|profile| (format!("CARGO_PROFILE_{profile}_DEBUG"), "false")));
    let given = cargo.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
    let given: HashMap<OsString, OsString> = std::env::vars_os().chain(given).collect();
    cargo.envs(command.env.iter().cloned());
    let finished = sandbox.run(cargo, None)?;
    if !finished.passed() {
        return Ok(Err(finished.output));
    }

    let noted = |kind: &str| -> Result<Vec<Invocation>> {
        let mut all: Vec<Invocation> = read_notes(&notes, kind)?.into_iter().map(|note| note.1).collect();
        for Invocation { env, .. } in &mut all {
            env.retain(|name, value| {
                let is_given = given.get(&OsString::from(name)).is_some_and(|given| given == value.as_str());
                // The package's folder is given too when polymut itself is started by cargo.
                (!is_given || name.starts_with("CARGO_MANIFEST_") || name.starts_with("CARGO_PKG_"))
                    && !JOB_SERVER_VARIABLES.contains(&name.as_str())
            });
        }
        Ok(all)
    };
    let mut plan = Plan {
        home: sandbox.home.clone(),
        target: sandbox.builds.join("target"),
        crates: crates(noted("crate")?, &sandbox.home),
        tests: Vec::new(),
        doctests: noted("doctests")?,
        script_sources: noted("script")?.iter().flat_map(Invocation::sources).collect(),
        folder,
    };
    for test in noted("test")? {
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

/// Stands in for the compiler.
pub fn compiler(program: &str, arguments: &[&str]) -> Result<()> {
    let rustc = Invocation::here(program, arguments)?;
    let name = rustc.value("--crate-name").filter(|name| *name == rustc.variable("CARGO_CRATE_NAME"));
    // Anything else is a question, from cargo or from a build script.
    if let Some(name) = name.filter(|_| rustc.value("--out-dir").is_some()) {
        let (notes, home) = (variable(NOTES_VARIABLE)?, variable(HOME_VARIABLE)?);
        let put_off: Vec<Invocation> = read_notes(&notes, "crate")?.into_iter().map(|note| note.1).collect();
        if name.starts_with("build_script_") {
            build_now(&rustc, &put_off, &notes)?;
            write_note(&notes, "script", &rustc)?;
        } else if is_own(&rustc, &home) || needed(&rustc, &put_off).next().is_some() {
            // Without these, cargo asks for the crate again in the next run.
            let _ = fs::remove_file(rustc.output().with_extension("d"));
            return write_note(&notes, "crate", &rustc).map(drop);
        }
    }
    let status = Command::new(program).args(arguments).status()?;
    std::process::exit(status.code().unwrap_or(1))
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
            let output = library.command().stdin(Stdio::null()).output()?;
            if !output.status.success() {
                bail!("{}", String::from_utf8_lossy(&output.stderr));
            }
            write_note(notes, "script", library)?;
        }
    }
    Ok(())
}

/// Stands in for rustdoc.
pub fn doctests(arguments: &[&str]) -> Result<()> {
    write_note(&variable(NOTES_VARIABLE)?, "doctests", &Invocation::here("rustdoc", arguments)?).map(drop)
}

/// Stands in for a test program.
pub fn test(program: &str, arguments: &[&str]) -> Result<()> {
    write_note(&variable(NOTES_VARIABLE)?, "test", &Invocation::here(program, arguments)?).map(drop)
}

fn variable(name: &str) -> Result<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).with_context(|| format!("{name} is not set"))
}

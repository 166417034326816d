//! A test command that calls cargo in its own way, such as `make test`. It runs once to show what it compiles,
//! and from then on with tools that link polymut's runtime.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::record::{self, Notes};
use super::{Invocation, Plan, write_json};
use crate::adapters::Furnishing;
use crate::scratch::Sandbox;

const FOLDER_VARIABLE: &str = "POLYMUT_CARGO_RUNTIME";

/// All is built and run as usual, since a script may rely on it. The inner error says why there is no plan.
pub fn plan(sandbox: &Sandbox, script: &str) -> Result<Result<Plan, String>> {
    record::prepare(sandbox)?;
    let mut command = sandbox.shell(script);
    record::watch(sandbox, &mut command, ["noted-rustc", "noted-rustdoc"]);
    let notes = match Notes::take(sandbox, command, &[])? {
        Ok(notes) => notes,
        Err(why) => return Ok(Err(why)),
    };
    let (mut compiled, mut seen) = (notes.of("crate")?, HashSet::new());
    // `cargo check`, `cargo doc` and clippy make nothing that a test runs.
    compiled.retain(|rustc| {
        let links = rustc.value("--emit").is_some_and(|kinds| kinds.contains("link"));
        links && !rustc.program.ends_with("clippy-driver") && seen.insert(rustc.output())
    });
    if compiled.is_empty() {
        return Ok(Err(format!("`{script}` does not run cargo on the project, or sets RUSTC_WRAPPER")));
    }
    let plan = notes.plan(sandbox, compiled)?;
    write_json(&plan.folder.join("plan.json"), &plan)?;
    Ok(Ok(plan))
}

/// Makes any cargo that is started in a sandbox able to build the woven sources.
pub fn equipment(plan: &Plan) -> Furnishing {
    let env = [
        ("RUSTC_WRAPPER", Plan::link(&plan.folder, "linked-rustc")),
        ("RUSTDOC", Plan::link(&plan.folder, "linked-rustdoc")),
        ("RUSTFMT", Plan::link(&plan.folder, "rustfmt")),
        (FOLDER_VARIABLE, plan.folder.clone()),
    ];
    let env = env.map(|(name, path)| (OsString::from(name), path.into()));
    Furnishing { env: env.into(), writable: Vec::new() }
}

/// Runs rustdoc, and notes it where it runs doctests.
pub fn noted_rustdoc(arguments: &[&str]) -> Result<()> {
    if arguments.contains(&"--test") {
        record::note("doctests", "rustdoc", arguments)?;
    }
    record::pass_on(Invocation::here("rustdoc", arguments)?.command())
}

/// Woven text is never well formatted. A build script may still want its own output formatted.
pub fn rustfmt(arguments: &[&str]) -> Result<()> {
    if arguments.contains(&"--check") {
        return Ok(());
    }
    record::pass_on(Invocation::here("rustfmt", arguments)?.command())
}

/// Runs the compiler or rustdoc, with the runtime at hand and no lint to reject a switch.
pub fn linked(program: &str, arguments: &[&str]) -> Result<()> {
    let tool = Invocation::here(program, arguments)?;
    let mut command = Command::new(program);
    command.args(arguments);
    if tool.is_for_cargo() {
        let folder = PathBuf::from(std::env::var_os(FOLDER_VARIABLE).context("polymut did not start cargo")?);
        command.args(Plan::runtime_arguments(&folder));
        command.args(tool.value("--cap-lints").is_none().then_some("--cap-lints=allow"));
    }
    record::pass_on(command)
}

//! Runs `cargo nextest run` once, with polymut standing in for the tests. So nextest itself says which tests it
//! runs, with what arguments and variables.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::record::{self, Notes};
use super::{Invocation, Mode, Plan, Tree, read_json, write_json};
use crate::adapters::cargo::project::{Nextest, TestCommand};
use crate::scratch::Sandbox;

/// nextest sets it from 0.9.116 on.
pub const ATTEMPTS_VARIABLE: &str = "NEXTEST_TOTAL_ATTEMPTS";

/// What nextest runs of one test program.
#[derive(Serialize, Deserialize)]
pub struct Selection {
    /// Each test's name, and how its process is started.
    pub tests: Vec<(String, Invocation)>,
    /// The shortest time after which nextest may stop a test.
    pub patience: Option<Duration>,
}

impl Selection {
    pub fn of(plan: &Plan, index: usize) -> Result<Self> {
        read_json(&plan.folder.join(format!("selection-{index}.json")))
    }
}

/// Needs the woven build, whose programs list the tests. The inner error says why workers cannot act for nextest.
pub fn select(
    sandbox: &Sandbox,
    plan: &Plan,
    command: &TestCommand,
    nextest: &Nextest,
) -> Result<Result<(), String>> {
    let mut cargo = record::cargo(sandbox, command, &["nextest", "run"], "nextest");
    cargo.args(&nextest.arguments).env("NEXTEST_DOUBLE_SPAWN", "0");
    let given = record::environment(&cargo);
    let variable = |name: &str| {
        let own = command.env.iter().rfind(|(own, _)| own == name);
        own.map(|(_, value)| value).or(given.get(name)).cloned()
    };
    let profile = match nextest.profile(&sandbox.dir, &variable) {
        Ok(profile) => profile,
        Err(why) => return Ok(Err(why)),
    };
    let tests = match Notes::take(sandbox, cargo, &command.env)? {
        Ok(notes) => notes.of("selected")?,
        Err(output) => {
            let error = output.lines().find(|line| line.starts_with("error")).unwrap_or("it fails");
            return Ok(Err(format!("nextest does not show its tests ({error})")));
        }
    };
    if profile.has_retries && tests.iter().any(|test| !test.env.contains_key(ATTEMPTS_VARIABLE)) {
        return Ok(Err("nextest tells each test's retries only from version 0.9.116 on".into()));
    }
    for (index, (_, program)) in plan.tests.iter().enumerate() {
        let own = tests.iter().filter(|test| test.program == program.program);
        let mut tests: Vec<(String, Invocation)> =
            own.map(|test| (test.value("--exact").unwrap_or_default().into(), test.clone())).collect();
        // Tests that start side by side are noted in any order.
        if !profile.has_priorities {
            tests.sort_by(|one, other| one.0.cmp(&other.0));
        }
        let selection = Selection { tests, patience: profile.patience };
        write_json(&plan.folder.join(format!("selection-{index}.json")), &selection)?;
    }
    Ok(Ok(()))
}

/// Stands in for a test program. Asked for its tests, it lets the woven one answer.
pub fn test(program: &str, arguments: &[&str]) -> Result<()> {
    if arguments.first() != Some(&"--list") {
        return record::note("selected", program, arguments);
    }
    let plan = Plan::load(&record::folder()?)?;
    let is_known = plan.tests.iter().any(|(_, known)| known.program == Path::new(program));
    ensure!(is_known, "nextest builds {program}, and `cargo test` does not");
    let listing = Tree::shared(&plan, Mode::Woven).adapt(&Invocation::here(program, arguments)?);
    // A program that holds no test is not built.
    if listing.program.exists() { record::pass_on(listing.command()) } else { Ok(()) }
}

//! Node projects, with real installs of mocha, jest and vitest.

mod agreement;
mod applications;
mod builtin;
mod commands;
mod components;
mod hazards;
mod setup;
mod traps;
mod typescript;
mod watch;
mod workspaces;

use std::os::unix::fs::symlink;

use crate::support::{Project, Run, installed};

const MOCHA: &str = "mocha@12.0.3";
const COMPILER: &str = "typescript@5.9.3 @types/node@26.6.13 @types/mocha@10.0.10";
const JEST: &str = "jest@30.5.2";
const VITEST: &str = "vitest@5.1.2 vite@8.4.6";

/// Gives a project a `node_modules` that holds these packages.
fn with(project: Project, packages: &str) -> Project {
    let script = format!("echo {{}} > package.json; npm install --silent --no-audit --no-fund {packages}");
    symlink(installed(&script).join("node_modules"), project.dir.join("node_modules")).unwrap();
    project
}

/// An empty project with these packages, whose test script is this command.
fn tested_by(command: &str, packages: &str) -> Project {
    let project = with(Project::empty(), packages);
    project.write("package.json", serde_json::json!({"scripts": {"test": command}}).to_string());
    project
}

/// An empty CommonJS project, whose tests mocha finds in `test/`.
pub fn project() -> Project {
    tested_by("mocha", MOCHA)
}

/// Asserts what became of the mutants that give these lines, and that none needed the plain rung.
#[track_caller]
fn assert_findings(run: &Run, detected: &[&str], undetected: &[&str]) {
    for (lines, finding) in [(detected, "detected"), (undetected, "undetected")] {
        for line in lines {
            assert_eq!(run.mutant(line).finding(), finding, "{line}\n{}", run.stderr);
        }
    }
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

/// Both engines give the same verdicts, and the fast one never needs the plain rung.
#[track_caller]
fn agreed(project: &Project, options: &[&str]) -> Run {
    let run = project.engines_agree(options);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
    run
}

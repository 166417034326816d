//! Finding a project's runner and its packages, and what happens when there is none.

use std::fs;
use std::os::unix::fs::symlink;

use super::{MOCHA, assert_findings, project, tested_by};
use crate::support::Project;

fn with_sum(project: Project, expected: u32) -> Project {
    project.write("src/sum.js", "exports.sum = (a, b) => a + b;");
    let check = format!("require('node:assert').equal(require('../src/sum').sum(2, 3), {expected})");
    project.write(
        "test/sum.test.js",
        format!("(globalThis.it ?? require('node:test').it)('adds', () => {check});"),
    );
    project
}

#[test]
fn a_missing_runner_is_named_with_the_next_step() {
    let project = with_sum(Project::empty(), 5);
    project.write("package.json", r#"{"scripts": {"test": "vitest run"}}"#);
    let error = project.fails(2, &["run"]);
    assert!(error.contains("vitest is not installed") && error.contains("npm install"), "{error}");

    project.write("package.json", "{}");
    assert!(project.fails(2, &["run"]).contains("no test runner is installed"));
    project.write("package.json", "{");
    assert!(project.fails(2, &["run"]).contains("make it a valid JSON file"));
}

#[test]
fn a_failing_test_is_named() {
    let error = with_sum(project(), 6).fails(3, &["run"]);
    assert!(error.contains("adds") && error.contains("5 == 6"), "{error}");
}

#[test]
fn an_unknown_option_or_a_coverage_threshold_takes_the_plain_rung() {
    for command in ["mocha --dry-run", "sh -c 'node --test' --check-coverage"] {
        let run = with_sum(tested_by(command, MOCHA), 5).run(&["--operators", "arithmetic"]);
        assert_eq!(run.mutant("exports.sum = (a, b) => a - b;").judged_by, "plain", "{command}");
        assert!(run.stderr.contains("plain rung"), "{}", run.stderr);
    }
}

#[test]
fn loose_files_need_only_a_test_command() {
    let run =
        with_sum(Project::empty(), 5).run(&["--operators", "arithmetic", "--test-command", "node --test"]);
    assert_eq!(run.mutant("exports.sum = (a, b) => a - b;").status, "Killed");
}

#[test]
fn a_linter_in_the_test_script_kills_nothing() {
    let run = with_sum(tested_by("eslint . && npx mocha", MOCHA), 5).run(&["--operators", "arithmetic"]);
    assert_findings(&run, &["exports.sum = (a, b) => a - b;"], &[]);
}

#[test]
fn a_workspace_link_leads_to_the_mutated_package() {
    let (project, runner) = (Project::empty(), project());
    project.write("package.json", r#"{"workspaces": ["packages/*"], "scripts": {"test": "mocha"}}"#);
    project.write("packages/sum/package.json", r#"{"name": "@shop/sum"}"#);
    project.write("packages/sum/index.js", "exports.sum = (a, b) => a + b;");
    project.write(
        "test/sum.js",
        "it('adds', () => require('node:assert').equal(require('@shop/sum').sum(2, 3), 5));",
    );
    let modules = project.dir.join("node_modules");
    fs::create_dir_all(modules.join("@shop")).unwrap();
    symlink("../../packages/sum", modules.join("@shop/sum")).unwrap();
    for entry in ["mocha", ".bin"] {
        symlink(runner.dir.join("node_modules").join(entry), modules.join(entry)).unwrap();
    }
    let run = project.engines_agree(&["--operators", "arithmetic"]);
    assert_findings(&run, &["exports.sum = (a, b) => a - b;"], &[]);
}

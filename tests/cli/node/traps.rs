//! One hazard a file, with the verdicts that the naive method gave.

use std::fs;

use serde_json::Value;

use super::{JEST, MOCHA, VITEST, assert_findings, with};
use crate::support::Project;

const OPERATORS: &str = "arithmetic,boundary,negate-comparison,boolean,logical";

fn traps(runner: &str, packages: &str) -> Project {
    let project = with(Project::fixture(&format!("node-{runner}-traps")), packages);
    project.write(".gitignore", ".generated\n").write(".generated/discount.json", r#"{"percent": 25}"#);
    project
}

fn assert_known_verdicts(project: &Project) {
    let known: Value = serde_json::from_slice(&fs::read(project.dir.join("expected.json")).unwrap()).unwrap();
    let lines = |verdict: &str| -> Vec<&str> {
        let mutants = known["mutants"].as_array().unwrap().iter().filter(|known| known["verdict"] == verdict);
        mutants.map(|known| known["mutated_line"].as_str().unwrap()).collect()
    };
    let (detected, undetected) = (lines("detected"), lines("undetected"));
    let place =
        |known: &Value| format!("--mutate={}:{1}-{1}", known["file"].as_str().unwrap(), known["line"]);
    let places: Vec<String> = known["mutants"].as_array().unwrap().iter().map(place).collect();
    let options: Vec<&str> = places.iter().map(String::as_str).chain(["--operators", OPERATORS]).collect();
    assert_findings(&project.run(&options), &detected, &undetected);
}

#[test]
fn mocha() {
    assert_known_verdicts(&traps("mocha", MOCHA));
}

#[test]
fn jest() {
    assert_known_verdicts(&traps("jest", JEST));
}

#[test]
fn vitest() {
    assert_known_verdicts(&traps("vitest", VITEST));
}

#[test]
fn node_test() {
    let project = traps("mocha", MOCHA);
    project.write("package.json", r#"{"scripts": {"test": "node --test"}}"#);
    for path in fs::read_dir(project.dir.join("test")).unwrap().map(|entry| entry.unwrap().path()) {
        let imports = "const { after, before, describe, it } = require('node:test');";
        project.write(&path, format!("{imports}\n{}", fs::read_to_string(&path).unwrap()));
    }
    assert_known_verdicts(&project);
}

#[test]
#[ignore = "slow"]
fn other_major_versions() {
    for (runner, packages) in [
        ("mocha", "mocha@10.8.2"),
        ("mocha", "mocha@11.8.0"),
        ("jest", "jest@29.7.0"),
        ("vitest", "vitest@3.2.4 vite@7.3.8"),
        ("vitest", "vitest@4.1.12 vite@7.3.8"),
    ] {
        println!("{packages}");
        assert_known_verdicts(&traps(runner, packages));
    }
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_exhaustively() {
    for (runner, packages) in [("mocha", MOCHA), ("jest", JEST), ("vitest", VITEST)] {
        traps(runner, packages).engines_agree(&[]);
    }
}

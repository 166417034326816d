//! The `web` preset on a page in jsdom, and a user's own operator on the fast engine.

use std::os::unix::fs::symlink;

use crate::support::{Project, installed, text};

fn page() -> Project {
    let project = Project::fixture("operators-web");
    let script =
        "echo {} > package.json; npm install --silent --no-audit --no-fund mocha@12.0.3 jsdom@31.3.0";
    symlink(installed(script).join("node_modules"), project.dir.join("node_modules")).unwrap();
    project
}

#[test]
fn web_finds_what_a_pages_tests_miss() {
    let run = page().run(&["--operators", "web"]);
    let undetected = run.mutants.iter().filter(|mutant| mutant.finding() == "undetected");
    let undetected: Vec<_> = undetected.map(|mutant| mutant.json["mutatorName"].as_str().unwrap()).collect();
    // No test clicks elsewhere, adds a second note, or looks at the request's method or at when the hint goes.
    let expected =
        "timer-delay timer-delay dom-selection event-target dom-insertion dom-clone request-method";
    assert_eq!(undetected.join(" "), expected);
    assert_eq!(run.mutant("    timer = setTimeout(() => {}, 3000);").finding(), "detected");
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

#[test]
fn a_users_operator_runs_on_the_fast_engine() {
    let project = page();
    project.write("polymut.toml", "operators = ['wording.scm']");
    project.write("wording.scm", r#"((string (string_fragment) @part) @mutate (#swap! "Saved" "Lost"))"#);
    let run = project.engines_agree(&[]);
    assert_eq!((run.mutants.len(), run.mutants[0].finding()), (1, "detected"));
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);

    project.write("wording.scm", "(string");
    assert!(project.fails(2, &["list"]).contains("wording.scm:1:1: this `(` is never closed"));
}

#[test]
fn operators_lists_the_catalogue_anywhere() {
    let output = Project::empty().polymut(&["operators"]);
    assert!(text(&output.stdout).contains("`age >= 18` becomes `age > 18`"));
}

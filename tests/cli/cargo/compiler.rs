//! `CompileError` is for exactly the mutants that fail to compile when spliced.

use super::{expect, project};
use crate::support::Project;

#[test]
fn a_switch_hides_no_error_and_adds_none() {
    let operators = "arithmetic,delete-statement,function-value";
    let run = Project::fixture("cargo-compiler").run(&["--operators", operators]);
    expect(
        &run,
        &[
            ("pub const PAIR: u8 = 2 * 2;", "undetected"),
            ("pub const PAIR: u8 = 2 - 2;", "detected"),
            ("pub const NONE: u8 = 1 + 1;", "undetected"),
            ("::std::iter::empty()", "detected"),
        ],
    );
    let rung = |line| run.mutant(line).judged_by.as_str();
    assert_eq!([rung("pub const PAIR: u8 = 2 * 2;"), rung("::std::iter::empty()")], ["reach", "warm"]);
    let deletions = run.mutants.iter().filter(|mutant| mutant.mutated.trim().is_empty());
    let deletions: Vec<_> = deletions.map(|mutant| (mutant.line, mutant.status.as_str())).collect();
    assert_eq!(deletions, [(8, "CompileError"), (15, "CompileError"), (28, "Killed")]);
}

#[test]
fn a_denied_lint_counts_wherever_it_fires() {
    let source = "
fn log() {}
fn tick() {}
pub fn is_set(flags: u8) -> bool {
    log();
    tick();
    tick();
    flags > 0
}
#[test]
fn set() { assert!(is_set(1)); }
";
    for (attribute, config) in [("#![deny(warnings)]", ""), ("", "build.warnings = 'deny'")] {
        let project = project();
        project.write("src/lib.rs", [attribute, source].concat()).write(".cargo/config.toml", config);
        let run = project.run(&["--operators", "boundary,delete-statement"]);
        let found: Vec<_> = run.mutants.iter().map(|mutant| (mutant.line, mutant.status.as_str())).collect();
        assert_eq!(found, [(5, "CompileError"), (6, "Survived"), (7, "Survived"), (8, "CompileError")]);
    }
}

#[test]
fn the_engines_agree_on_a_file_from_windows() {
    let project = project();
    let source = "\u{feff}/// Prix à payer.
pub fn price(units: u32, name: String) -> (u32, String) {
\tlet mut total = 0;
\tfor unit in 0..units {
\t\ttotal += if unit > 1 { 4 } else { 5 };
\t}
\t(total, name + \"é\")
}
#[test]
fn three() { assert_eq!(price(3, String::new()).0, 14); }
";
    project.write("src/lib.rs", source.replace('\n', "\r\n"));
    let run = project.engines_agree(&["--test-command", "cargo test --lib"]);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

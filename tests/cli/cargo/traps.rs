//! Projects with one hazard a file. The slow tests hold the same fixtures against the plain engine.

use super::expect;
use crate::support::Project;

const OPERATORS: [&str; 2] = ["--operators", "arithmetic,boundary"];

#[test]
fn hazards_of_the_language() {
    expect(
        &Project::fixture("cargo-traps").run(&OPERATORS),
        &[
            ("pub const BLOCK: usize = 4 / 4;", "detected"),
            ("len - 2", "detected"),
            ("left - right", "detected"),
            ("name + if count >= 9 { \" (many)\" } else { \"\" }", "undetected"),
            ("or_zero!(left) - or_zero!(right)", "detected"),
            ("(price / count, bulk)", "detected"),
            ("let bulk = count >= 100;", "undetected"),
            ("text.matches('\\n').count() - 1", "detected"),
            ("value * 2", "detected"),
            ("if amount > balance {", "detected"),
            ("tries = std::hint::black_box(tries + 1);", "detected"),
            ("let words = std::env::args().count() + 1;", "detected"),
            ("let kind = if words >= 50 { \"long\" } else { \"short\" };", "undetected"),
            ("miles / 1609", "Ignored"),
            ("miles / 1760", "detected"),
            ("let parcels = items - 1;", "detected"),
            ("grams >= 5000", "undetected"),
            ("TABLE.get_or_init(|| (1..4).map(|n| n / n).collect())", "detected"),
            ("pending = std::hint::black_box(pending + 1);", "detected"),
            ("for _ in 0..effort * 100 {", "undetected"),
        ],
    );
}

#[test]
fn hazards_of_processes_and_doctests() {
    let run = Project::fixture("cargo-processes").run(&OPERATORS);
    expect(
        &run,
        &[
            ("count / 2", "detected"),
            ("size - 4", "detected"),
            ("1 + depth(level + 1)", "detected"),
            ("if load >= 9 {", "detected"),
            ("if code >= 7 {", "undetected"),
            ("value = value % 2 + value % 1;", "detected"),
            ("value = value / 2 + value / 1;", "detected"),
            ("Some(earlier) => earlier - 10,", "detected"),
            ("std::hint::black_box(6) * 2", "detected"),
            ("if tries > 3 {", "detected"),
            ("value - 5", "undetected"),
            ("bytes / 8", "detected"),
        ],
    );
    assert_eq!(run.mutant("value - 5").status, "NoCoverage");
    let doctests = run.report["testFiles"]["src/documented.rs"]["tests"].as_array().unwrap();
    let killer = doctests.iter().find(|test| test["id"] == run.mutant("if tries > 3 {").json["killedBy"][0]);
    assert!(killer.unwrap()["name"].as_str().unwrap().contains("documented::check"));
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_exhaustively() {
    for fixture in ["cargo-traps", "cargo-processes", "cargo-compiler"] {
        Project::fixture(fixture).engines_agree(&["--operators", "all"]);
    }
}

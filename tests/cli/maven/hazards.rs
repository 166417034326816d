//! Each way in which a fast verdict on Java can go wrong, against verdicts that splicing gives.

use serde_json::Value;

use super::{assert_findings, fixture};

#[test]
fn the_traps_get_their_known_verdicts() {
    let known: Value =
        serde_json::from_str(include_str!("../../fixtures/maven-traps/expected.json")).unwrap();
    let mutants = known["mutants"].as_array().unwrap().iter();
    let expected: Vec<_> = mutants
        .map(|mutant| (mutant["mutated_line"].as_str().unwrap(), mutant["verdict"].as_str().unwrap()))
        .collect();
    assert_findings(&fixture("maven-traps").run(&["--operators", "all"]), &expected);
}

#[test]
fn a_switch_compiles_and_runs_as_its_splice_does() {
    let run = fixture("maven-syntax").run(&["--operators", "all"]);
    assert!(!run.stderr.contains("slower rung"), "{}", run.stderr);
    assert_findings(
        &run,
        &[
            ("while (false) {", "CompileError"),
            ("continue;", "CompileError"),
            ("static final byte[] BYTES = {1, 128};", "CompileError"),
            ("static final int OPEN = 1;", "CompileError"),
            ("static final int STEP = 6;", "detected"),
            ("static final int CLOSED = 2;", "undetected"),
            ("static final int[] INTS = {1, 3};", "undetected"),
            ("return isKnown ? 'a' : 67;", "detected"),
            ("for (int row = 0, seen = 0; row < count; row++, seen -= 2) {", "detected"),
        ],
    );
    let reasons: Vec<_> =
        run.mutants.iter().filter_map(|mutant| mutant.json["statusReason"].as_str()).collect();
    for reason in ["is never thrown in body", "unreachable statement", "duplicate case label"] {
        assert!(reasons.iter().any(|known| known.contains(reason)), "{reason}");
    }
}

#[test]
fn code_is_reached_from_children_threads_fields_and_mocks() {
    let run = fixture("maven-processes").run(&[
        "--operators",
        "arithmetic,boundary,number",
        "--mutate",
        "src/main",
    ]);
    assert_findings(
        &run,
        &[
            ("System.out.print(Integer.parseInt(arguments[0]) / 2 + OFFSET);", "detected"),
            ("static final int OFFSET = 4;", "detected"),
            ("if (value <= 0) {", "detected"),
            ("return request - 10;", "detected"),
            ("return net - 20;", "detected"),
            ("return net - 30;", "detected"),
            ("return net - 40;", "detected"),
            ("return net - 50;", "undetected"),
            ("return net - prices.rate();", "detected"),
        ],
    );
    let rungs = ["return net - 20;", "return net - 30;"].map(|line| run.mutant(line).judged_by.as_str());
    assert_eq!(rungs, ["warm", "fresh"]);
}

//! A module with one hazard a function. The exhaustive test holds it against the plain engine.

use crate::support::{Project, expect};

#[test]
fn hazards_of_the_language_and_its_tests() {
    let run = Project::fixture("go-traps").run(&[
        "--operators",
        "arithmetic,condition,logical,string",
        "--jobs",
        "2",
    ]);
    expect(
        &run,
        &[
            ("const width = 4 / 2", "detected"),
            ("return total / (1 - 1)", "CompileError"),
            ("return total / (1 * 1)", "detected"),
            ("pause := time.Duration(steps)*time.Second - 1<<3", "detected"),
            ("late, zero := count-2, bump()", "detected"),
            ("isRescued = false", "detected"),
            ("const scale = 3 + 1", "detected"),
            ("if true {", "CompileError"),
            ("if size, ok := sizes[\"a\"]; false {", "CompileError"),
            ("return code != 1 || code != 2", "detected"),
            ("return code != 1 && true", "undetected"),
            ("return false && code != 2", "detected"),
            ("return fmt.Sprintf(\"\", code)", "detected"),
            ("return len(row) - int(Sqrt(row[0]))", "undetected"),
            ("case false: // too large", "detected"),
            ("func Lines(count int) int { return count - 9 }", "Ignored"),
            ("var base = seed() / 3", "detected"),
            ("limit = base - 4", "detected"),
            ("table = []int{limit / limit}", "detected"),
            ("return 8000 - offset", "detected"),
            ("pending = pending + 2", "detected"),
            ("return Depth(level + 1)", "detected"),
            ("go func() { result <- list[len(list)+1] }()", "detected"),
            ("done := make(chan bool, count-1)", "detected"),
            ("done := make(chan bool, count*1)", "undetected"),
            ("func Twice(count int) int { return count / 2 }", "detected"),
            ("func Unused(count int) int { return count - 5 }", "undetected"),
            ("os.Exit(len(os.Args) + 1)", "detected"),
        ],
    );
    let vetted = run.mutant("return code != 1 || code != 2");
    assert!(vetted.json["statusReason"].as_str().unwrap().starts_with("go vet rejects it"));
    assert_eq!(run.mutant("done := make(chan bool, count-1)").status, "Timeout");
    assert!(run.mutant("limit = base - 4").json["coveredBy"].as_array().is_none_or(Vec::is_empty));
    assert!(run.mutants.iter().all(|mutant| mutant.file != "forms/names.go"));
    let tests = run.report["testFiles"]["forms/forms_test.go"]["tests"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(tests.iter().map(|test| &test["name"])),
        ["TestValues", "FuzzIsOdd", "ExampleFind"]
    );
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_exhaustively() {
    Project::fixture("go-traps").engines_agree(&["--operators", "all"]);
}

//! Workspaces, test commands, and projects that cannot be judged.

use super::{expect, project};
use crate::support::Project;

const FEE: &str = "pub fn fee(days: u32) -> u32 {
    days + 2
}
#[cfg(feature = \"fines\")]
pub fn fine(days: u32) -> u32 {
    days * 3
}
#[test]
fn slow_fee() { assert_eq!(fee(5), 7); }
#[cfg(feature = \"fines\")]
#[test]
fn fines() { assert_eq!(fine(5), 15); }
";

#[test]
fn a_workspace_is_one_project() {
    let mut project = Project::fixture("cargo-workspace");
    project.dir.push("shop");
    expect(
        &project.run(&["--operators", "arithmetic"]),
        &[
            ("boxes + units::DOZEN", "detected"),
            ("crates + 24", "Ignored"),
            ("old::eggs(boxes) - SPARE", "detected"),
            ("let count = tokens.into_iter().count() - 1;", "detected"),
        ],
    );
}

#[test]
fn the_test_command_chooses_features_and_tests() {
    let project = project();
    project.write("Cargo.toml", "[package]\nname = \"program\"\n[features]\nfines = []\n[workspace]\n");
    project.write("src/lib.rs", FEE);
    let run = |command| project.run(&["--operators", "arithmetic", "--test-command", command]);
    expect(&run("cargo test"), &[("days - 2", "detected"), ("days + 3", "Ignored")]);
    expect(
        &run("cargo test -q -F fines -- --skip slow"),
        &[("days - 2", "undetected"), ("days + 3", "detected")],
    );
}

#[test]
fn failing_tests_and_broken_code_are_the_users_own() {
    let project = project();
    project.write("src/lib.rs", FEE.replace("7)", "8)"));
    assert!(project.fails(3, &["run"]).contains("slow_fee"));
    project.write("src/lib.rs", FEE.replace("days + 2", "day + 2"));
    let error = project.fails(3, &["run"]);
    assert!(error.contains("cannot find value `day`") && !error.contains("polymut_rt"), "{error}");
}

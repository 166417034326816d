//! Test commands that call cargo in their own way.

use super::{expect, project};
use crate::support::{Project, sh};

const LIB: &str = "#![deny(warnings)]
/// ```
/// assert_eq!(program::fee(5), 7);
/// ```
pub fn fee(days: u32) -> u32 {
    days + 2
}
pub fn grace(days: u32) -> u32 {
    days * 4
}
pub fn unused(days: u32) -> u32 {
    days - 6
}
#[cfg(feature = \"fines\")]
pub fn fine(name: String, days: u32) -> (String, u32) {
    (name + \"!\", days * 3)
}
#[test]
fn graces() { grace(1); }
#[cfg(feature = \"fines\")]
#[test]
fn fines() { assert_eq!(fine(String::new(), 5).1, 15); }
";
const MAIN: &str = "fn main() {
    let code = std::env::args().count() + 8;
    print!(\"{code}\");
}
";
const MAKEFILE: &str = "test:
\tcargo test -q --features fines
\ttest `./target/debug/program` = 9
";

fn with_makefile() -> Project {
    let project = project();
    project.write(
        "Cargo.toml",
        "[package]\nname = 'program'\nedition = '2021'\n[features]\nfines = []\n[workspace]\n",
    );
    project.write("src/lib.rs", LIB).write("tests/program.rs", "").write("Makefile", MAKEFILE);
    project.write("src/main.rs", MAIN);
    project
}

#[test]
fn make_builds_with_its_own_features_and_a_variable_chooses_the_mutant() {
    let run = with_makefile().run(&["--operators", "arithmetic", "--test-command", "make test"]);
    expect(
        &run,
        &[
            ("days - 2", "detected"),
            ("days / 4", "undetected"),
            ("(name - \"!\", days * 3)", "CompileError"),
            ("(name + \"!\", days / 3)", "detected"),
            ("let code = std::env::args().count() - 8;", "detected"),
        ],
    );
    assert_eq!([&run.mutant("days / 4").status, &run.mutant("days + 6").status], ["Survived", "NoCoverage"]);
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_under_a_script_that_lints_and_a_runner() {
    let project = with_makefile();
    project.write("src/lib.rs", LIB.replace("name + \"!\"", "name"));
    sh(&project.dir, "cargo fmt");
    let script = "cargo fmt --check && cargo clippy -q -- -D warnings && make test";
    let options = ["--operators", "arithmetic", "--jobs", "2", "--test-command", script];
    expect(&project.engines_agree(&options), &[("days - 2", "detected")]);

    project.write(".cargo/config.toml", "target.'cfg(unix)'.runner = 'env'");
    let run = project.run(&["--operators", "arithmetic"]);
    expect(&run, &[("days - 2", "detected"), ("days / 4", "undetected")]);
    assert!(run.stderr.contains("`runner`"), "{}", run.stderr);
}

#[test]
#[ignore = "slow"]
fn a_copys_first_build_is_no_timeout_and_no_other_features_are_built() {
    let project = with_makefile();
    let manifest = "[package]\nname = 'program'\n[features]\ndefault = ['fines']\nfines = []\n[workspace]\n";
    project.write("Cargo.toml", manifest);
    // Only the second copy is slow to build, as when its dependencies are not in the cache.
    let script =
        "[ $POLYMUT_WORKER = 0 -o -d target/debug ] || sleep 9; cargo test --no-default-features --lib";
    let options = ["--operators", "arithmetic", "--jobs", "2", "--test-command", script];
    let unbuilt = "(name - \"!\", days * 3)";
    expect(
        &project.run(&options),
        &[("days / 4", "undetected"), ("days + 4", "undetected"), (unbuilt, "undetected")],
    );
}

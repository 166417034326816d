//! `cargo nextest run`.

use super::{expect, project};
use crate::support::{Project, Run, installed};

const NEWEST: &str = "0.9.132";
const OLDEST: &str = "0.9.100";
const CHOICES: &str =
    "-P ci -F tolls --run-ignored all --ignore-default-filter -E 'test(/./) & not test(pallet)'";

fn path_with(version: &str) -> String {
    let script = format!(
        "micromamba create --quiet --yes --prefix ./env --channel conda-forge cargo-nextest={version}"
    );
    format!("{}:{}", installed(&script).join("env/bin").display(), std::env::var("PATH").unwrap())
}

fn command(version: &str, arguments: &str) -> String {
    format!("PATH={} cargo nextest run {arguments}", shlex::try_quote(&path_with(version)).unwrap())
}

fn run(project: &Project, version: &str, arguments: &str) -> Run {
    project.run(&["--operators", "arithmetic", "--jobs", "2", "--test-command", &command(version, arguments)])
}

fn without_own_harness() -> Project {
    let project = Project::fixture("cargo-nextest");
    project.write("tests/shelves.rs", "fn main() {}");
    project
}

#[test]
#[ignore = "slow"]
fn as_cargo_mutants_test_tool_it_gives_each_test_a_process_and_runs_no_doctest() {
    let project = without_own_harness();
    project.write(".cargo/mutants.toml", "test_tool = 'nextest'");
    let mut polymut = project.command(&["run", "--operators", "arithmetic", "--reporters", "json"]);
    let output = polymut.env("PATH", path_with(NEWEST)).output().unwrap();
    let run = Run::new(&std::fs::read(project.out().join("mutation.json")).unwrap(), &output);
    expect(
        &run,
        &[
            ("pub const PALLET: u32 = 6 / 8;", "detected"),
            ("ISSUED.fetch_add(1, Ordering::Relaxed) - 100", "detected"),
            ("gross + 2", "undetected"),
            ("crates / 12", "undetected"),
            ("stops - 3", "detected"),
            ("side / 9", "undetected"),
            ("axles / 7", "Ignored"),
            ("let code = std::env::args().count() as i32 - 4;", "detected"),
        ],
    );
    assert_eq!(run.mutant("stops - 3").judged_by, "warm");
}

#[test]
#[ignore = "slow"]
fn filters_features_and_retries_are_the_commands() {
    expect(
        &run(&without_own_harness(), NEWEST, CHOICES),
        &[
            ("pub const PALLET: u32 = 6 / 8;", "undetected"),
            ("crates / 12", "detected"),
            ("stops - 3", "undetected"),
            ("side / 9", "detected"),
            ("axles / 7", "detected"),
        ],
    );
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_and_leave_a_changed_list_of_tests_to_nextest() {
    let options = ["--operators", "arithmetic", "--test-command", &command(NEWEST, CHOICES)];
    let run = Project::fixture("cargo-nextest").engines_agree(&options);
    let mut plain = run.mutants.iter().filter(|mutant| mutant.judged_by == "plain");
    assert!(plain.all(|mutant| mutant.mutated.contains("aisles")), "{}", run.stderr);
    assert_eq!(run.mutant("aisles + 1").finding(), "detected");
}

#[test]
#[ignore = "slow"]
fn the_oldest_version_has_workers_unless_it_retries() {
    for (arguments, rung) in [("", "warm"), ("-P ci", "fresh")] {
        let run = run(&without_own_harness(), OLDEST, &format!("{arguments} --test program"));
        let mutant = run.mutant("let code = std::env::args().count() as i32 - 4;");
        assert_eq!((mutant.finding(), mutant.judged_by.as_str()), ("detected", rung), "{}", run.stderr);
    }
}

#[test]
#[ignore = "slow"]
fn a_test_that_nextest_would_stop_is_a_kill() {
    let project = project();
    project.write(
        ".config/nextest.toml",
        "profile.default.slow-timeout = { period = '1s', terminate-after = 1 }",
    );
    project.write(
        "src/lib.rs",
        "pub fn pause(millis: u64) -> u64 {
    millis - 750
}
#[test]
fn pauses() { std::thread::sleep(std::time::Duration::from_millis(pause(750))); }
",
    );
    assert_eq!(run(&project, NEWEST, "").mutant("millis + 750").finding(), "detected");
}

#[test]
#[ignore = "slow"]
fn a_setup_script_is_left_to_nextest() {
    let project = project();
    project.write(
        ".config/nextest.toml",
        r#"experimental = ["setup-scripts"]
scripts.setup.seed.command = ["sh", "-c", "echo 5 > seed.txt"]
profile.default.scripts = [{ filter = "all()", setup = "seed" }]
"#,
    );
    project.write(
        "src/lib.rs",
        "pub fn grown(seed: u32) -> u32 {
    seed + 2
}
#[test]
fn grows() { assert_eq!(grown(std::fs::read_to_string(\"seed.txt\").unwrap().trim().parse().unwrap()), 7); }
",
    );
    let run = run(&project, NEWEST, "");
    expect(&run, &[("seed - 2", "detected")]);
    assert!(run.stderr.contains("nextest's profile `default` has `scripts`"), "{}", run.stderr);
}

//! Thresholds and the ratchet.

use std::fs;

use super::samples::{CONFIG, Sample, function, functions, shop, written};
use crate::support::{Project, text};

#[test]
fn only_a_score_under_its_break_threshold_fails() {
    let project = Project::empty();
    let cases = [
        ("high = 99\nlow = 98", 0, ""),
        ("high = 10", 0, ""),
        ("break = 25", 0, ""),
        ("break = 25.01", 1, "the score, 25.00% (2 of 8), is under the threshold of 25.01%"),
        ("paths = { 'src/money/**' = 50, 'gone/**' = 100 }", 0, ""),
        (
            "paths = { 'src/money' = 51, 'src/*.js' = 16 }",
            1,
            "the score of src/money, 50.00% (1 of 2), is under",
        ),
        ("break = 101", 2, "from 0 to 100"),
        ("high = 50\nlow = 60", 2, "must not be above"),
        ("brake = 1", 2, "did you mean `break`?"),
    ];
    for (thresholds, status, why) in cases {
        project.write("polymut.toml", format!("[thresholds]\n{thresholds}"));
        let output = Sample::cart().command(&project, &["--reporters", "text"]).output().unwrap();
        let error = text(&output.stderr);
        assert!(output.status.code() == Some(status) && error.contains(why), "{thresholds}: {error}");
    }
}

#[test]
fn break_at_overrides_the_config() {
    let project = shop();
    project.write("polymut.toml", format!("{CONFIG}thresholds.break = 90"));
    project.fails(0, &["run", "--break-at", "50"]);
    project.fails(1, &["run", "--break-at", "51", "--shard", "2/2"]);
    project.fails(2, &["run", "--break-at", "NaN"]);
}

#[test]
fn the_ratchet_fails_only_on_undetected_mutants_that_are_new() {
    let project = shop();
    project.run(&[]);
    project.write("known.json", written(&project, "mutation.json"));
    project.write("polymut.toml", format!("{CONFIG}thresholds.ratchet = 'known.json'"));

    // Lines move, a function gains a parameter, and a file is renamed.
    project
        .write("src/cart.js", "\n\n".to_owned() + &functions("drop add").replace("(count)", "(count, unit)"));
    fs::rename(project.dir.join("src/till.js"), project.dir.join("src/register.js")).unwrap();
    assert!(project.run(&[]).stdout.contains("survived (known)"));

    project.write("src/copy.js", function("drop"));
    assert!(project.fails(1, &["run"]).contains("1 undetected mutant not in known.json"));
    project.write("tested", "add\n");
    assert!(project.fails(1, &["run"]).contains("2 undetected mutants not in known.json"));
    assert!(
        project.fails(2, &["run", "--ratchet", "absent.json"]).contains("cannot read the report absent.json")
    );
}

#[test]
fn new_mutants_are_reported_before_known_ones() {
    let (project, mut sample) = (Project::empty(), Sample::cart());
    project.write("known.json", sample.0.to_string());
    sample.file("src/new.js", "a < b", &[("f", "Survived")]);
    let output = sample.command(&project, &["--ratchet", "known.json"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stdout).starts_with("src/new.js:1:3 survived boundary"));
}

//! `--shard` and `merge`.

use std::fs;

use serde_json::{Value, json};

use super::samples::{CONFIG, Sample, function, functions, mutated, shop, succeeding, written};
use crate::support::{Project, text};

/// Runs one shard, and returns the path of its report from the project.
fn shard(project: &Project, part: &str, status: i32) -> String {
    project.fails(status, &["run", "--shard", part]);
    let path = format!("../{}.json", part.replace('/', " of "));
    fs::rename(project.out().join("mutation.json"), project.dir.join(&path)).unwrap();
    path
}

fn merge(project: &Project, status: i32, reports: &[&String]) -> String {
    let reports = reports.iter().map(|report| report.as_str());
    project.fails(status, &["merge", "--out", "../out"].into_iter().chain(reports).collect::<Vec<_>>())
}

#[test]
fn merged_shards_are_the_whole_run_and_only_they_meet_the_gates() {
    let project = shop();
    project.write("src/off.js", format!("// polymut: disable\n{}", functions("off out")));
    project.write("polymut.toml", format!("{CONFIG}thresholds.break = 60"));
    let shards = ["3/5", "1/5", "5/5", "2/5", "4/5"].map(|part| shard(&project, part, 0));
    assert!(
        merge(&project, 1, &shards.each_ref()).contains("50.00% (2 of 4), is under the threshold of 60%")
    );
    let merged = written(&project, "mutation.json");
    project.fails(1, &["run", "--force"]);
    assert_eq!(merged, written(&project, "mutation.json"));
}

#[test]
fn shards_differ_in_size_by_one_at_most_and_are_the_same_in_any_folder() {
    let sizes = [(); 2].map(|()| {
        let project = shop();
        project.write("src/more.js", functions("a b c d e f g"));
        ["1/3", "2/3", "3/3"].map(|part| mutated(&project.list(&["--shard", part])))
    });
    assert_eq!(sizes, [["add b e pay", "drop c f refund", "a d g"]; 2]);
}

#[test]
fn merge_refuses_a_missing_repeated_mismatched_or_unfinished_shard() {
    let project = shop();
    let [first, second, of_three] = ["1/2", "2/2", "2/3"].map(|part| shard(&project, part, 0));
    assert!(merge(&project, 2, &[&second]).contains("missing shard: 1/2"));
    assert!(merge(&project, 2, &[&first, &second, &first]).contains("shard 1/2 is repeated"));
    assert!(merge(&project, 2, &[&first, &of_three]).contains("not shards of one run"));
    assert!(
        merge(&project, 2, &[&first, &"package.json".into()]).contains("cannot read the report package.json")
    );

    project.write(&second, project.list(&["--shard", "2/2"]).stdout);
    assert!(merge(&project, 2, &[&first, &second]).contains("unfinished"));
    project.write("src/cart.js", functions("add drop").replace("10", "11"));
    assert!(merge(&project, 2, &[&first, &shard(&project, "2/2", 0)]).contains("not shards of one run"));
    assert!(!project.out().join("mutation.json").exists());
}

#[test]
fn a_red_project_in_a_shard_fails_the_merge() {
    let project = shop();
    project.write("polymut.toml", format!("{CONFIG}[[project]]\npath = 'other'\ntest-command = 'false'"));
    project.write("other/package.json", "{}").write("other/index.js", function("other"));
    merge(&project, 3, &[&shard(&project, "1/2", 3), &shard(&project, "2/2", 0)]);
    assert!(written(&project, "index.html").contains("other was not judged"));
}

#[test]
fn tests_that_reports_number_differently_are_joined_by_name() {
    let project = Project::empty();
    for (name, tests) in [("a", ["adds", "pays"]), ("b", ["pays", "sums"])] {
        let mut sample = Sample::new(&tests);
        sample.file(name, "a < b", &[("f", "Killed")]).0["files"][name]["mutants"][0]["id"] = name.into();
        project.write(name, sample.0.to_string());
    }
    merge(&project, 0, &[&"a".into(), &"b".into()]);
    let merged: Value = serde_json::from_str(&written(&project, "mutation.json")).unwrap();
    assert_eq!(merged["testFiles"]["test/cart.test.js"]["tests"][2], json!({ "id": "2", "name": "sums" }));
    assert_eq!(merged["files"]["b"]["mutants"][0]["coveredBy"], json!(["1", "2"]));
    assert!(merge(&project, 2, &[&"a".into(), &"a".into()]).contains("mutant a of a is repeated"));
}

#[test]
#[ignore = "slow"]
fn merge_takes_a_hundred_thousand_mutants() {
    let reporters = "text,json,html,markdown,agent,github,gitlab,sarif";
    let report = Sample::large(1000).render(&Project::empty(), &["--reporters", reporters]);
    assert!(report.contains("100000 mutants: 50000 killed, 50000 survived"));
}

#[test]
fn auto_reads_each_schedulers_variables() {
    let project = shop();
    let listing = |shard: &str, variables: &str| {
        let mut command = project.command(&["list", "--json", "--shard", shard]);
        command.env_clear().envs(variables.split(' ').filter_map(|pair| pair.split_once('=')));
        command
    };
    let slurm = "SLURM_ARRAY_TASK_COUNT=3 SLURM_ARRAY_TASK_MIN=5 SLURM_ARRAY_TASK_STEP=2";
    let second_of_three = [
        ("auto", "CIRCLE_NODE_INDEX=1 CIRCLE_NODE_TOTAL=3"),
        ("auto", "CI_NODE_INDEX=2 CI_NODE_TOTAL=3"),
        ("auto", "BUILDKITE_PARALLEL_JOB=1 BUILDKITE_PARALLEL_JOB_COUNT=3 JOB_COMPLETION_INDEX=0"),
        ("auto/3", "JOB_COMPLETION_INDEX=1"),
        ("auto", &format!("{slurm} SLURM_ARRAY_TASK_ID=7 SLURM_ARRAY_TASK_MAX=9")),
    ];
    for (shard, variables) in second_of_three {
        let report: Value = serde_json::from_str(&succeeding(&mut listing(shard, variables))).unwrap();
        assert_eq!([&report["shard"]["index"], &report["shard"]["count"]], [2, 3], "{variables}");
    }
    let refusals = [
        ("auto", "", "none of CIRCLE_NODE_INDEX"),
        ("auto", "JOB_COMPLETION_INDEX=1", "auto/N"),
        ("auto", "CI_NODE_INDEX=0 CI_NODE_TOTAL=3", "no shard 0 of 3"),
        ("auto", &format!("{slurm} SLURM_ARRAY_TASK_ID=7 SLURM_ARRAY_TASK_MAX=20"), "evenly spaced"),
        ("4/3", "", "no shard 4 of 3"),
        ("1/0", "", "give I/N"),
    ];
    for (shard, variables, why) in refusals {
        let output = listing(shard, variables).output().unwrap();
        assert!(
            output.status.code() == Some(2) && text(&output.stderr).contains(why),
            "{}",
            text(&output.stderr)
        );
    }
}

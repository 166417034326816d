//! `index.html` in a browser, and `mutation.json` against the public schema and viewer.

use std::fs;

use super::samples::{HOSTILE_PATH, Sample, check, shop, written};
use crate::support::{Project, text};

#[test]
fn the_json_of_a_run_and_of_a_list_follows_the_public_schema() {
    let project = shop();
    project.write("src/off.js", "// polymut: disable -- too slow\nexport const off = (a) => a < 1;\n");
    let run = project.run(&[]);
    check("schema", project.out().join("mutation.json"));
    let fields = |mutant: &crate::support::Mutant| format!("{} {}", mutant.status, mutant.json["gap"]);
    let found: Vec<_> = run.mutants.iter().map(fields).collect();
    assert_eq!(found[..3], ["Killed null", "Survived \"unknown\"", "Ignored null"]);

    let listed = project.home.path().join("list.json");
    fs::write(&listed, project.list(&["--shard", "1/2"]).stdout).unwrap();
    check("schema", listed);
}

#[test]
fn the_public_viewer_opens_the_json() {
    let project = Project::empty();
    Sample::cart().render(&project, &[]);
    check("schema", project.out().join("mutation.json"));
    let table = check("viewer", project.out().join("mutation.json"));
    assert!(table.contains("cart.js") && table.contains("25.00") && table.contains("40.00"), "{table}");
}

#[test]
fn a_click_on_a_mutant_shows_its_change_and_its_tests() {
    let project = Project::empty();
    Sample::cart().render(&project, &[]);
    check("page", project.out().join("index.html"));
    check("scriptless", project.out().join("index.html"));
}

#[test]
fn users_text_stays_text_on_the_page() {
    let project = Project::empty();
    Sample::hostile().render(&project, &[]);
    let shown = check("hostile", project.out().join("index.html"));
    assert!(shown.contains(HOSTILE_PATH) && shown.contains("<img src=x onerror=alert(1)>"), "{shown}");
}

#[test]
fn a_large_page_builds_only_the_file_that_is_opened() {
    let (project, mut sample) = (Project::empty(), Sample::large(31));
    let hostile = Sample::hostile().0["files"][HOSTILE_PATH].take();
    sample.0["files"]["a b,é.js"] = hostile;
    sample.0["files"]["a b,é.js"]["mutants"][0]["id"] = "x".into();
    sample.0["files"]["a b,é.js"]["mutants"][1]["id"] = "y".into();
    sample.render(&project, &[]);
    for name in ["large", "scriptless", "hostile"] {
        check(name, project.out().join("index.html"));
    }
}

#[test]
fn a_report_is_replaced_whole() {
    let project = Project::empty();
    Sample::cart().render(&project, &[]);
    let (before, reader) = (written(&project, "mutation.json"), project.home.path().join("being read"));
    fs::hard_link(project.out().join("mutation.json"), &reader).unwrap();
    Sample::hostile().render(&project, &[]);
    assert_ne!(written(&project, "mutation.json"), before);
    assert_eq!(fs::read_to_string(reader).unwrap(), before);
    assert_eq!(fs::read_dir(project.out()).unwrap().count(), 2, "no draft is left");
}

#[test]
fn the_scores_are_printed_even_if_no_file_can_be_written() {
    let project = Project::empty();
    fs::write(project.out(), "a file").unwrap();
    let output = Sample::cart().command(&project, &[]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(text(&output.stderr).contains("cannot write") && text(&output.stderr).contains("--out"));
    assert!(text(&output.stdout).contains("Mutation score 25.00%"));
}

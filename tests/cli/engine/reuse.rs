//! The cache: a verdict is reused while nothing that it rests on has changed.

use std::fs;

use super::{PRICE, only_replace, shop};
use crate::support::{Project, text};

const TESTS: &str = "\
import os, pathlib
from shop import price

def test_price():
    most = os.environ.get('MOST_PRICE') or pathlib.Path('most.txt').read_text()
    assert price(2) <= int(most)
";

fn priced() -> Project {
    let project = shop(PRICE, TESTS);
    only_replace(project.write("most.txt", "99"), "integer", "5", "6");
    project
}

fn verdict(project: &Project, options: &[&str]) -> (String, bool) {
    let mutant = project.run(options).mutants.remove(0);
    (mutant.status, mutant.json["reused"] == true)
}

#[test]
fn a_second_run_reuses_everything_unless_forced() {
    let project = priced();
    assert_eq!(verdict(&project, &[]), ("Survived".into(), false));
    assert_eq!(verdict(&project, &[]), ("Survived".into(), true));
    assert_eq!(verdict(&project, &["--force"]), ("Survived".into(), false));
}

#[test]
fn changed_data_is_seen() {
    let project = priced();
    project.run(&[]);
    assert_eq!(verdict(project.write("most.txt", "10"), &[]), ("Killed".into(), false));
}

#[test]
fn a_variable_counts_only_if_the_project_names_it() {
    let project = priced();
    project.run(&[]);
    let reaches_100 = |name| {
        project.command(&["run", "--break-at", "100"]).env(name, "10").output().unwrap().status.success()
    };
    assert!(!reaches_100("BUILD_NUMBER"));
    assert!(fs::read_to_string(project.out().join("mutation.json")).unwrap().contains("\"reused\":true"));
    assert!(reaches_100("MOST_PRICE"));
}

#[test]
fn a_variable_that_only_the_command_names_counts() {
    let project = priced();
    let reaches_100 = |most| {
        let options = ["run", "--break-at", "100", "--test-command", "MOST_PRICE=$CEILING pytest"];
        project.command(&options).env("CEILING", most).output().unwrap().status.success()
    };
    assert_eq!([reaches_100("99"), reaches_100("10")], [false, true]);
}

#[test]
fn verdicts_work_at_another_path() {
    let (first, second) = (priced(), priced());
    first.run(&[]);
    fs::create_dir(second.home.path().join("cache")).unwrap();
    fs::rename(first.home.path().join("cache/verdicts"), second.home.path().join("cache/verdicts")).unwrap();
    assert_eq!(verdict(&second, &[]), ("Survived".into(), true));
}

#[test]
fn a_project_in_another_language_counts_only_if_it_is_named() {
    let repository = Project::empty();
    let command = "test-command = 'python3 -S check.py'";
    only_replace(&repository, "integer", "5", "6");
    repository
        .write("polymut.toml", format!("operators = ['only.scm']\n[[project]]\npath = 'api'\n{command}"))
        .write("api/shop.py", PRICE)
        .write("api/check.py", "import shop\nassert shop.price(2) <= int(open('../web/most.txt').read())\n")
        .write("web/most.txt", "99");
    let options = ["--mutate", "api/shop.py"];
    repository.write("web/package.json", "{}").write("admin/package.json", "{}").run(&options);
    assert_eq!(verdict(repository.write("admin/most.txt", "10"), &options), ("Survived".into(), true));
    assert_eq!(verdict(repository.write("web/most.txt", "10"), &options), ("Killed".into(), false));
}

#[test]
fn progress_may_go_to_a_file_in_the_project() {
    let project = priced();
    for _ in 0..2 {
        let log = fs::File::create(project.dir.join("log.txt")).unwrap();
        assert!(project.command(&["run"]).stderr(log).output().unwrap().status.success());
    }
    assert!(fs::read_to_string(project.out().join("mutation.json")).unwrap().contains("\"reused\":true"));
}

#[test]
fn reports_prose_and_pipelines_outdate_no_verdict() {
    let project = priced();
    for name in [".github/workflows/ci.yml", "README.md", "guide.rst"] {
        project.write(name, "BUILD_NUMBER");
    }
    project.run(&[]);
    project.write("reports/mutation/index.html", "");
    let output = project.command(&["run"]).env("BUILD_NUMBER", "2").output().unwrap();
    assert!(
        output.status.success() && !text(&output.stderr).contains("baseline"),
        "{}",
        text(&output.stderr)
    );
}

#[test]
fn verdicts_are_not_kept_when_code_is_saved_as_the_run_starts() {
    let project = priced();
    let (tests, once) = (project.dir.join("test_shop.py"), project.home.path().join("once"));
    let setup = format!("if mkdir {once:?}; then echo >> {tests:?}; fi");
    let settings = format!("path = '.'\nwritable = [{:?}]\nsetup = {setup:?}", project.home.path());
    project.write("polymut.toml", format!("operators = ['only.scm']\n[[project]]\n{settings}"));
    assert!(project.polymut(&["run"]).status.success());
    assert_eq!(verdict(project.write("test_shop.py", TESTS), &[]), ("Survived".into(), false));
}

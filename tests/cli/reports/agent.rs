//! From a survivor to its test: `show`, `--only` and the work list.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::samples::{Sample, committed_shop, function, git, mutated, shop, written};
use crate::support::{Project, text};

#[test]
fn git_applies_what_show_prints() {
    let project = committed_shop();
    let odd = format!("\u{feff}// é\r\n\t{}", function("odd").trim_end());
    project.write("src/an ödd one.js", &odd);
    let id = project.list(&[]).mutants[0].json["id"].as_str().unwrap().to_owned();
    fs::write(project.home.path().join("patch"), project.polymut(&["show", &id]).stdout).unwrap();
    git(&project.dir, "git apply ../patch");
    assert_eq!(fs::read_to_string(project.dir.join("src/an ödd one.js")).unwrap(), odd.replace('<', "<="));

    // The same below the top of a repository.
    git(&project.dir, "rm -rf .git; git init -q ..; git apply -R ../patch");
    assert_eq!(fs::read_to_string(project.dir.join("src/an ödd one.js")).unwrap(), odd);
}

#[test]
fn only_judges_the_named_mutants() {
    let project = shop();
    let ids: Vec<_> =
        project.list(&[]).mutants.iter().map(|it| it.json["id"].as_str().unwrap().to_owned()).collect();
    assert_eq!(mutated(&project.run(&["--only", &ids[3], "--only", &ids[0]])), "add refund");
    for arguments in [["run", "--only", "f00"].as_slice(), &["show", "f00"]] {
        assert!(project.fails(2, arguments).contains("no mutant has the id `f00`"));
    }
}

#[test]
fn the_work_list_has_place_change_gap_tests_and_command() {
    let project = Project::empty();
    Sample::cart().render(&project, &["--reporters", "agent"]);
    insta::assert_snapshot!("work_list", written(&project, "agent.md"));
}

#[test]
fn the_work_list_keeps_to_its_size() {
    let project = Project::empty();
    Sample::large(20).render(&project, &["--reporters", "agent"]);
    let list = written(&project, "agent.md");
    assert!(
        list.len() < 8100
            && list.contains("## 10.")
            && list.contains("## More, in brief\n- ")
            && list.ends_with("with `--all`.\n"),
        "{list}"
    );
}

#[test]
fn the_recheck_command_judges_its_item_with_the_options_of_the_run() {
    let project = shop();
    project.write("polymut.toml", "cache-dir = '../cache'").write("src/$(it's).js", function("odd"));
    project.run(&["--operators", "boundary", "--test-command", "sh test.sh", "--reporters", "json,agent"]);
    let list = written(&project, "agent.md");
    let command = list.lines().find_map(|line| line.strip_prefix("Recheck: ")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_polymut")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let recheck = || {
        let output = Command::new("sh")
            .args(["-c", command])
            .current_dir(&project.dir)
            .env("PATH", &path)
            .output()
            .unwrap();
        (
            output.status.code(),
            text(&output.stdout).lines().find(|line| line.starts_with("1 mutant")).map(String::from),
        )
    };
    assert_eq!(recheck(), (Some(1), Some("1 mutant: 1 survived".into())));
    project.write("tested", "odd\n");
    assert_eq!(recheck(), (Some(0), Some("1 mutant: 1 killed".into())));
}

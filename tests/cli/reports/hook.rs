//! `polymut hook`.

use std::fs::{self, File};

use serde_json::{Value, json};

use super::samples::{CONFIG, committed_shop, function, functions, git, shop, succeeding};
use crate::support::{Project, text};

fn stop_with(project: &Project, is_again: bool, options: &[&str]) -> Value {
    let event = json!({
        "session_id": "abc",
        "transcript_path": "/nowhere.jsonl",
        "cwd": project.dir,
        "hook_event_name": "Stop",
        "stop_hook_active": is_again,
    });
    let path = project.home.path().join("event.json");
    fs::write(&path, event.to_string()).unwrap();
    let before = project.contents();
    let mut hook = project.command(&["hook", "--cache-dir", "../cache"]);
    let answer = succeeding(hook.args(options).stdin(File::open(path).unwrap()));
    assert!(project.contents() == before, "the project's files changed");
    serde_json::from_str(&answer).unwrap()
}

fn stop(project: &Project, is_again: bool) -> Value {
    stop_with(project, is_again, &[])
}

fn reason(answer: &Value) -> &str {
    assert_eq!(answer["decision"], "block", "{answer}");
    answer["reason"].as_str().unwrap()
}

fn message(answer: &Value) -> &str {
    assert_eq!(answer["decision"], Value::Null, "{answer}");
    answer["systemMessage"].as_str().unwrap_or_default()
}

#[test]
fn with_nothing_changed_no_test_runs() {
    let project = committed_shop();
    project.write("broken", "");
    assert_eq!(stop(&project, false), json!({}));
}

#[test]
fn it_blocks_until_the_change_is_tested() {
    let project = committed_shop();
    project.write("src/new.js", function("committed"));
    git(&project.dir, "git add .; git commit -qm new");
    project.write("src/newer.js", function("untracked"));
    let answer = stop(&project, false);
    for part in ["under the threshold of 80%", "src/new.js:1:", "src/newer.js:1:", "Add tests only"] {
        assert!(reason(&answer).contains(part) && !reason(&answer).contains("cart.js"), "{answer}");
    }
    assert_eq!(stop_with(&project, false, &["--break-at", "0"]), json!({}));
    reason(&stop(&project, false));
    project.write("tested", "committed\n");
    assert!(!reason(&stop(&project, true)).contains("src/new.js"));
    project.write("tested", "committed\nuntracked\n");
    assert_eq!(stop(&project, true), json!({}));
}

#[test]
fn it_lets_go_after_a_round_with_no_progress() {
    let project = committed_shop();
    project.write("src/new.js", function("fresh"));
    reason(&stop(&project, false));
    assert!(message(&stop(&project, true)).contains("no progress, and the score, 0.00%"));
    assert!(message(&stop(&project, true)).contains("no progress"));
    reason(&stop(&project, false));
}

#[test]
fn it_names_each_way_round_the_gate() {
    let project = committed_shop();
    project.write("src/new.js", functions("edited hidden kept"));
    reason(&stop(&project, false));
    let edited = function("edited").replace("count < 10", "true");
    project.write("src/new.js", edited + "// polymut: disable-next-line\n" + &functions("hidden kept"));
    let answer = stop(&project, true);
    assert!(reason(&answer).contains("src/new.js:2 disables mutants"), "{answer}");
    assert_eq!(reason(&answer).matches("is gone because its source was edited").count(), 1, "{answer}");

    project.write("polymut.toml", format!("{CONFIG}thresholds.break = 0"));
    assert!(message(&stop(&project, true)).contains("polymut.toml lowers the score to reach from 80 to 0"));
}

#[test]
fn failing_tests_block_once() {
    let project = committed_shop();
    project.write("src/new.js", function("fresh")).write("broken", "");
    assert!(reason(&stop(&project, false)).contains("the shop is broken"));
    assert!(message(&stop(&project, true)).contains("the tests fail"));
}

#[test]
fn it_answers_with_what_it_has_when_its_time_is_up() {
    let project = committed_shop();
    project.write("src/new.js", functions("quick slow"));
    project.write("test.sh", "if grep -q 'slow.*<=' src/new.js; then sleep 100; fi");
    project.write("polymut.toml", format!("{CONFIG}[[project]]\npath = '.'\ntimeout = 200"));
    let answer = stop_with(&project, false, &["--budget", "5", "--jobs", "1"]);
    assert!(reason(&answer).contains("1 survived, 1 pending"), "{answer}");
    assert!(answer["systemMessage"].as_str().unwrap().contains("time ran out with 1 mutant not judged"));
}

#[test]
fn it_works_before_the_first_commit_and_its_own_errors_never_block() {
    let project = shop();
    assert!(message(&stop(&project, false)).contains("cannot read a git repository"));
    git(&project.dir, "git init -q");
    assert!(reason(&stop(&project, false)).contains("4 mutants"));
    project.write("polymut.toml", "mutat = []");
    assert!(message(&stop(&project, false)).contains("did you mean `mutate`?"));

    let output =
        project.command(&["hook"]).stdin(File::open(project.dir.join("test.sh")).unwrap()).output().unwrap();
    assert!(output.status.code() == Some(2) && text(&output.stderr).contains("not a Stop event"));
}

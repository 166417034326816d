//! `polymut init`.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use serde_json::Value;

use super::read;
use crate::support::{Project, text};

const SETTINGS: &str = ".claude/settings.json";

fn untested() -> Project {
    let project = Project::empty();
    project.write("package.json", "{}").write("src/a.js", "x = a < b;");
    project
}

fn answering(project: &Project, answers: &str) -> String {
    let mut command = project.command(&["init"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout) + &text(&output.stderr)
}

#[test]
fn yes_asks_nothing_and_changes_no_result() {
    let project = crate::node::project();
    let before = project.write("src/a.js", "x = a < b;").list(&[]);
    let output = project.polymut(&["init", "--yes"]);
    let expected = "Found a node project in ., with 1 source file, tested by `env mocha`\nWrote polymut.toml\nNext: polymut run\n";
    assert_eq!((text(&output.stdout).as_str(), text(&output.stderr).as_str()), (expected, ""));
    assert_eq!(project.list(&[]).report, before.report);
    assert!(!project.dir.join(".claude").exists());
}

#[test]
fn it_asks_for_what_it_cannot_find() {
    let project = untested();
    assert!(answering(&project, "sh \"a b\"\nmost\n75%\ny\n").contains("a threshold is a number"));
    let config: toml::Table = read(&project, "polymut.toml").parse().unwrap();
    assert_eq!(config["thresholds"]["break"].as_integer(), Some(75));
    assert_eq!(config["project"][0]["test-command"].as_str(), Some("sh \"a b\""));
    project.list(&[]);

    let settings: Value = serde_json::from_str(&read(&project, SETTINGS)).unwrap();
    assert_eq!(
        settings["hooks"]["Stop"][0]["hooks"][0]["command"],
        r#"polymut -C "$CLAUDE_PROJECT_DIR" hook"#
    );
    assert!(read(&project, ".claude/rules/polymut.md").contains("Never edit production code"));
}

#[test]
fn with_no_answer_it_adds_no_hook() {
    let project = untested();
    answering(project.write("CLAUDE.md", ""), "");
    assert!(project.dir.join("polymut.toml").exists() && !project.dir.join(".claude").exists());
}

#[test]
fn it_keeps_every_file_and_setting() {
    let project = untested();
    let settings = "{\n\t\"z\": 1e3,\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{ \"hooks\": [] }\n\t\t]\n\t},\n\t\"a\": \"é\"\n}\n";
    project
        .write("polymut.toml", "jobs = 1")
        .write(".claude/rules/polymut.md", "Ours.")
        .write("shared.json", settings);
    fs::set_permissions(project.dir.join("shared.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../shared.json", project.dir.join(SETTINGS)).unwrap();

    project.fails(0, &["init", "--yes"]);
    assert_eq!(
        [read(&project, "polymut.toml"), read(&project, ".claude/rules/polymut.md")],
        ["jobs = 1", "Ours."]
    );
    let (now, (head, tail)) = (read(&project, "shared.json"), settings.split_once("\n\t\t]").unwrap());
    assert!(now.starts_with(head) && now.ends_with(tail) && now.contains("polymut -C"), "{now}");
    assert_eq!(serde_json::from_str::<Value>(&now).unwrap()["hooks"]["Stop"][1]["hooks"][0]["timeout"], 90);
    assert_eq!(project.dir.join(SETTINGS).metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let before = project.contents();
    project.fails(0, &["init", "--yes", "--hook"]);
    assert!(project.contents() == before);
}

#[test]
fn settings_that_it_cannot_read_stay_as_they_are() {
    for settings in ["{ \"hooks\": ", "{ \"hooks\": { \"Stop\": \"x\" } }", "[]"] {
        let project = untested();
        let said = project.write(SETTINGS, settings).fails(2, &["init", "--yes"]);
        assert!(said.contains("cannot add the hook"), "{said}");
        assert_eq!(read(&project, SETTINGS), settings);
    }
}

//! The reports for GitHub and GitLab: their escaping and their limits.

use std::fs;

use serde_json::{Value, json};

use super::samples::{HOSTILE_PATH, Sample, check, git, succeeding, written};
use crate::support::{Project, checkout, text};

/// A project in the folder `my projé` of a repository.
fn nested() -> Project {
    let project = Project::empty();
    git(&project.dir, "git init -q ..");
    project
}

fn json_of(project: &Project, name: &str) -> Value {
    serde_json::from_str(&written(project, name)).unwrap()
}

#[test]
fn github_gets_an_annotation_for_each_group_and_a_summary() {
    let project = nested();
    project.write("summary", "earlier\n");
    let mut command =
        Sample::cart().command(&project, &["--reporters", "github,markdown", "--break-at", "50"]);
    let output = text(&command.env("GITHUB_STEP_SUMMARY", "summary").output().unwrap().stdout);
    insta::assert_snapshot!("annotations", output.lines().skip(2).collect::<Vec<_>>().join("\n"));
    let summary = written(&project, "summary.md");
    assert_eq!(fs::read_to_string(project.dir.join("summary")).unwrap(), format!("earlier\n\n{summary}\n"));
    insta::assert_snapshot!("summary", summary);
}

#[test]
fn users_text_is_never_a_workflow_command() {
    let output =
        succeeding(&mut Sample::hostile().command(&Project::empty(), &["--reporters", "text,github"]));
    let token = output.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let (log, commands) = output.split_once(&format!("\n::{token}::\n")).unwrap();
    assert!(log.contains("##[error]x") && commands.lines().count() == 1, "{output}");
    let (properties, message) = commands.strip_prefix("::warning ").unwrap().split_once("::").unwrap();
    let properties: Vec<_> = properties.split(',').collect();
    assert_eq!(properties[..4], ["file=src/a b%2Cé%3A 100%25 <b>|#.js", "line=1", "col=11", "endColumn=12"]);
    assert!(properties.len() == 5 && message.contains("100%250A"), "{commands}");
}

#[test]
fn users_text_is_only_ever_code_in_markdown() {
    let project = Project::empty();
    Sample::hostile().render(&project, &["--reporters", "markdown"]);
    let html = check("markdown", project.out().join("summary.md"));
    let outside_code = regex::Regex::new("(?s)<code.*?</code>").unwrap().replace_all(&html, "");
    for part in ["img", "@all", "<a ", "error]", "::", "100%", "`"] {
        assert!(!outside_code.contains(part), "{part} in {outside_code}");
    }
    assert!(html.contains("<td><code>src/a b,é: 100% &lt;b&gt;|#.js</code></td>"), "{html}");
}

#[test]
fn gitlab_gets_an_issue_for_each_undetected_mutant() {
    let project = nested();
    Sample::cart().render(&project, &["--reporters", "gitlab"]);
    let issues = json_of(&project, "gitlab.json");
    assert_eq!(issues.as_array().unwrap().len(), 6);
    let first = json!({
        "description": "Undetected mutant f0l6c9: `<` -> `<=` (no test runs it)",
        "check_name": "polymut/no-coverage",
        "fingerprint": "f0l6c9",
        "severity": "minor",
        "location": { "path": "my projé/src/cart.js", "lines": { "begin": 6 } },
    });
    assert_eq!(issues[0], first);
    Sample::hostile().render(&project, &["--reporters", "gitlab"]);
    assert_eq!(json_of(&project, "gitlab.json")[0]["location"]["path"], format!("my projé/{HOSTILE_PATH}"));
}

#[test]
fn sarif_follows_its_schema_and_its_escaping() {
    let project = nested();
    Sample::hostile().render(&project, &["--reporters", "sarif"]);
    check("sarif", project.out().join("mutation.sarif"));
    let result = &json_of(&project, "mutation.sarif")["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        place["artifactLocation"]["uri"],
        "my%20proj%C3%A9/src/a%20b%2C%C3%A9%3A%20100%25%20%3Cb%3E%7C%23.js"
    );
    assert_eq!(place["region"], json!({ "startLine": 1, "startColumn": 11, "endLine": 1, "endColumn": 12 }));
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[a\](1) {{0}}"), "{result}");
}

#[test]
fn thousands_of_survivors_stay_within_each_limit() {
    let project = Project::empty();
    let output = Sample::large(101).render(&project, &["--reporters", "github,markdown,sarif"]);
    assert_eq!(output.matches("::warning ").count(), 10);
    assert!(output.contains("::notice title=polymut::The first 10 of 5050 places"), "{output}");
    let summary = written(&project, "summary.md");
    assert!(summary.len() < 65_536 && summary.contains("Not shown: 5025 undetected mutants"), "{summary}");
    let run = &json_of(&project, "mutation.sarif")["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 5000);
    assert!(run["invocations"].to_string().contains("the first 5000 of 5050"));
}

#[test]
fn the_pipelines_use_only_options_that_exist() {
    let project = Project::empty();
    let command = regex::Regex::new(r"polymut (?:run|merge) .*").unwrap();
    for pipeline in fs::read_dir(checkout().join("docs/pipelines")).unwrap() {
        let pipeline = fs::read_to_string(pipeline.unwrap().path()).unwrap();
        let commands: Vec<_> = command.find_iter(&pipeline).collect();
        assert!(commands.len() >= 2, "{pipeline}");
        for found in commands {
            let words = shlex::split(&found.as_str().replace("$SHARD", "1/2")).unwrap();
            let mut polymut = project.command(&[]);
            succeeding(
                polymut.args(&words[1..]).arg("--help").env("CI_NODE_INDEX", "1").env("CI_NODE_TOTAL", "2"),
            );
        }
    }
}

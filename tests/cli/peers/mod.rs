//! Projects that have another tool's config, and `polymut init`.

mod cargo_mutants;
mod init;
mod pit;
mod python;
mod stryker;

use std::fs;
use std::process::Output;

use crate::support::{Project, Run, checkout, text};

/// `file:line:operator` of each mutant that is not ignored, once.
fn places(run: &Run) -> Vec<String> {
    let live = run.mutants.iter().filter(|mutant| mutant.status != "Ignored");
    let place = |mutant: &crate::support::Mutant| {
        format!("{}:{}:{}", mutant.file, mutant.line, mutant.json["mutatorName"].as_str().unwrap())
    };
    let mut places: Vec<String> = live.map(place).collect();
    places.sort();
    places.dedup();
    places
}

/// `polymut run` as a user types it, so that the reports go where the config says.
fn run_in_place(project: &Project, status: i32) -> Output {
    let cache = project.home.path().join("cache");
    let output = project.polymut(&["--cache-dir", cache.to_str().unwrap(), "run"]);
    assert_eq!(output.status.code(), Some(status), "{}", text(&output.stderr));
    output
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.dir.join(path)).unwrap()
}

/// Converts the config, checks that the mutants are then the same, and returns the new file.
fn converted(project: &Project) -> String {
    let before = project.list(&[]);
    project.fails(0, &["init", "--yes"]);
    let after = project.list(&[]);
    assert!(!after.stderr.contains("Using"), "{}", after.stderr);
    assert_eq!(before.report, after.report);
    read(project, "polymut.toml")
}

fn polyglot() -> Project {
    let project = Project::empty();
    project.write("package.json", "{}").write("src/a.js", "x = a < b;");
    project.write("pyproject.toml", "").write("src/a.py", "def f(a):\n    return a + b\n");
    project
}

#[test]
fn configs_for_two_languages_both_hold_until_there_is_a_polymut_toml() {
    let project = polyglot();
    project.write("stryker.conf.json", r#"{"testRunner": "mocha"}"#).write("setup.cfg", "[mutmut]\n");
    let run = project.list(&[]);
    assert_eq!(
        places(&run),
        ["src/a.js:1:ConditionalExpression", "src/a.js:1:EqualityOperator", "src/a.py:2:operator"]
    );
    let said = "Using the Stryker config in stryker.conf.json and the mutmut config in setup.cfg\n";
    assert!(
        run.stderr.starts_with(said) && run.stderr.contains("its test command is not used"),
        "{}",
        run.stderr
    );

    let run = project.write("polymut.toml", "").list(&[]);
    assert!(places(&run).contains(&"src/a.js:1:boundary".into()) && run.stderr.is_empty());
}

#[test]
fn a_config_in_a_sub_folder_is_pointed_out() {
    let project = Project::empty();
    project
        .write("web/package.json", "{}")
        .write("web/src/a.js", "x = 1;")
        .write("web/stryker.conf.json", "{}");
    let note = "the Stryker config of web was not read; `polymut run -C web` reads it\n";
    assert_eq!(project.list(&[]).stderr, note);
    assert_eq!(project.list(&["-C", "web"]).stderr, "Using the Stryker config in stryker.conf.json\n");
}

#[test]
fn exclusions_leave_mutants_out_or_ignore_them() {
    let project = polyglot();
    project.write("src/b.py", "track(a + b)\nx = a + b  # rough\ny = a + b\n");
    let config = "operators = ['arithmetic']
        exclude = [{ call = '^track$' }, { line = '# rough', reason = 'an estimate' }, { language = 'python', line = '!=' }]";
    let run = project.write("polymut.toml", config).list(&[]);
    assert_eq!(places(&run), ["src/b.py:3:arithmetic"]);
    assert_eq!(run.mutant("x = a - b # rough").json["statusReason"], "an estimate");

    for (rule, fault) in [("{ line = '(' }", "unclosed group"), ("{ reason = 'all' }", "it has none of")] {
        let said = project.write("polymut.toml", format!("exclude = [{rule}]")).fails(2, &["list"]);
        assert!(said.contains(fault), "{said}");
    }
}

#[test]
fn the_schema_is_current() {
    let (path, schema) =
        (checkout().join("docs/polymut.schema.json"), Project::empty().polymut(&["schema"]).stdout);
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(&path, &schema).unwrap();
    }
    assert!(fs::read(path).unwrap() == schema, "run `INSTA_UPDATE=always cargo test --test cli schema`");

    let schema: serde_json::Value = serde_json::from_slice(&schema).unwrap();
    let page = fs::read_to_string(checkout().join("docs/config.md")).unwrap();
    for key in schema["properties"].as_object().unwrap().keys() {
        assert!(
            page.contains(&format!("`{key}`")) || page.contains(&format!("[{key}]")),
            "docs/config.md lacks {key}"
        );
    }
}

//! Stryker's config.

use serde_json::json;

use super::{converted, places, read, run_in_place};
use crate::support::{Project, text};

fn sources() -> Project {
    let project = Project::empty();
    project.write("package.json", "{}").write("src/a.js", "x = ['a', 'b'];\ny = a + b;\n");
    project.write("src/a.mock.js", "x = 'a';").write("lib/b.ts", "x = 'a';").write("tool.js", "x = 'a';");
    project
}

#[test]
fn a_run_has_its_tests_gate_and_files() {
    let project = crate::node::project();
    project.write("src/age.js", "exports.isAdult = (age) => age >= 18;\n");
    project.write(
        "spec/age.js",
        "it('is adult', () => require('assert').ok(require('../src/age').isAdult(30)));",
    );
    let config = json!({
        "testRunner": "mocha", "mochaOptions": { "spec": ["spec/*.js"] }, "thresholds": { "high": 90, "break": 70 },
        "reporters": ["clear-text", "html", "json"], "jsonReporter": { "fileName": "out/all.json" },
        "clearTextReporter": { "reportMutants": false },
    });
    let output = run_in_place(project.write("stryker.conf.json", config.to_string()), 1);
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    assert!(stderr.contains("60.00% (3 of 5), is under the threshold of 70%"), "{stderr}");
    assert!(
        !stdout.contains("age > 18") && stdout.contains("Wrote reports/mutation/mutation.html"),
        "{stdout}"
    );
    assert!(!read(&project, "out/all.json").contains(r#""judgedBy":"plain""#));

    // Its own reports are no change to the project.
    run_in_place(&project, 1);
    assert!(!read(&project, "out/all.json").contains(r#""reused":false"#));

    // `--out` takes every report.
    project.run(&[
        "--break-at",
        "0",
        "--incremental",
        "--concurrency",
        "1",
        "--reporters",
        "clear-text,json,html",
    ]);
    assert!(project.out().join("index.html").exists());
}

#[test]
fn every_spelling_is_read() {
    for (name, config) in [
        (".stryker.config.json", "\u{feff}{\"mutate\": [\"tool.js\"]}"),
        (
            "stryker.conf.js",
            "console.log('hello'); setInterval(() => {}, 99); module.exports = { mutate: ['tool' + '.js'] }",
        ),
        ("stryker.config.mjs", "export default { mutate: [await Promise.resolve('tool.js')] }"),
        (".stryker.conf.cjs", "module.exports = { mutate: [require('path').join('.', 'tool.js')] }"),
    ] {
        let run = sources().write(name, config).list(&[]);
        assert_eq!(places(&run), ["tool.js:1:StringLiteral"]);
        assert_eq!(run.stderr, format!("Using the Stryker config in {name}\n"));
    }
}

#[test]
fn a_broken_config_is_named() {
    for (name, config, cause) in [
        ("stryker.conf.json", "{", "EOF while parsing"),
        ("stryker.conf.json", r#"{"thresholds": {"break": "high"}}"#, "`thresholds.break` cannot be high"),
        ("stryker.conf.json", r#"{"thresholds": {"break": 200}}"#, "from 0 to 100"),
        ("stryker.conf.js", "module.exports = () => {}", "must be an object"),
    ] {
        let said = sources().write(name, config).fails(2, &["list"]);
        assert!(said.contains(name) && said.contains(cause) && said.contains("next: correct it"), "{said}");
    }
}

#[test]
fn its_patterns_and_ranges_give_its_scope() {
    let project = sources();
    let files = |mutate| {
        let run = project.write("stryker.conf.json", json!({ "mutate": mutate }).to_string()).list(&[]);
        run.report["files"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(files(json!(null)), ["lib/b.ts", "src/a.js", "src/a.mock.js"]);
    assert_eq!(files(json!(["{src,lib}/**/!(*.mock).+(js|ts)", "app/**/*.vue"])), ["lib/b.ts", "src/a.js"]);
    assert_eq!(files(json!(["**/*.ts?(x)"])), ["lib/b.ts"]);

    let run = project.write("stryker.conf.json", r#"{"mutate": ["src/a.js:1:10-1:13"]}"#).list(&[]);
    assert_eq!(run.mutants.iter().map(|mutant| &mutant.mutated).collect::<Vec<_>>(), ["x = ['a', ''];"]);
    let run = project.list(&["-m", "tool.js,src/a.js:2-2"]);
    assert_eq!(places(&run), ["src/a.js:2:ArithmeticOperator", "tool.js:1:StringLiteral"]);
}

#[test]
fn exclusions_hold_and_unsupported_keys_are_named() {
    let project = sources();
    let config = json!({
        "mutate": ["src/a.js", "gone/*.js"], "mutator": { "excludedMutations": ["StringLiteral"] }, "ignoreStatic": true,
        "checkers": ["typescript"], "ignorers": [], "timeoutMS": 9, "_comment": "ours", "reporters": ["dashboard"],
        "testRunner": "vitest", "vitest": { "configFile": "my vite.ts" }, "thresholds": { "break": 60 },
    });
    let run = project.write("stryker.conf.json", config.to_string()).list(&[]);
    assert_eq!(places(&run), ["src/a.js:1:ArrayDeclaration", "src/a.js:2:ArithmeticOperator"]);
    assert_eq!(run.mutant("x = ['', 'b'];").status, "Ignored");
    let warnings: Vec<_> = run.stderr.lines().skip(1).collect();
    let checkers = "warning: stryker.conf.json: `checkers` is not supported, so the result may differ";
    assert_eq!(warnings, ["warning: polymut has no `dashboard` reporter", checkers]);

    assert_eq!(project.list(&["--operators", "stryker"]).mutant("x = ['', 'b'];").status, "Pending");
    insta::assert_snapshot!("converted", converted(&project));
}

//! Builds before the tests, and commands that no worker drives.

use std::fs;

use super::{COMPILER, JEST, MOCHA, agreed, assert_findings, tested_by};
use crate::support::Project;

const ARITHMETIC: [&str; 2] = ["--operators", "arithmetic"];
const SOURCE: &str = "const ZERO = 0;\nexports.sum = (a, b) => a + b;\nexports.same = (a) => a + ZERO;\nexports.half = (a) => a / 2;";
const CHECK: &str = "require('node:assert').equal(sum(2, 3), same(5))";
const DETECTED: [&str; 1] = ["exports.sum = (a, b) => a - b;"];
const UNDETECTED: [&str; 2] = ["exports.same = (a) => a - ZERO;", "exports.half = (a) => a * 2;"];

fn with_test(project: Project, folder: &str, test: &str) -> Project {
    project.write("src/sum.js", SOURCE);
    project.write("test/sum.js", format!("const {{ same, sum }} = require('../{folder}/sum');\n{test}"));
    project
}

#[test]
fn a_script_is_switched_by_a_variable_and_its_linter_is_dropped() {
    let run = with_test(tested_by("eslint . && node test/sum.js", MOCHA), "src", CHECK).run(&ARITHMETIC);
    assert_findings(&run, &DETECTED, &UNDETECTED);
    assert_eq!(UNDETECTED.map(|line| run.mutant(line).status.as_str()), ["Survived", "NoCoverage"]);
}

#[test]
fn a_child_with_no_variables_still_meets_the_mutant() {
    let child = "require('node:child_process').execFileSync(process.execPath, ['test/sum.js'], { env: {} });";
    let project = with_test(tested_by("node test/parent.js", MOCHA), "src", CHECK);
    let run = project.write("test/parent.js", child).run(&ARITHMETIC);
    assert_eq!(run.mutant(DETECTED[0]).status, "Killed");
}

#[test]
fn a_step_after_jest_leaves_its_contexts_switched() {
    let project = with_test(
        tested_by("jest --testMatch '**/test/*' && echo done", JEST),
        "src",
        &format!("it('adds', () => {CHECK});"),
    );
    assert_findings(&project.run(&[&ARITHMETIC[..], &["--mutate", "src/sum.js:2"]].concat()), &DETECTED, &[]);
}

#[test]
fn a_build_runs_once_for_all_workers() {
    let project = with_test(tested_by("", MOCHA), "dist", &format!("it('adds', () => {CHECK});"));
    let log = project.home.path().join("log/builds");
    fs::create_dir(log.parent().unwrap()).unwrap();
    let build = format!("rm -rf dist && cp -R src dist && echo >> {}", log.display());
    let scripts =
        serde_json::json!({"scripts": {"build": build, "pretest": "npm run build", "test": "mocha"}});
    project.write("package.json", scripts.to_string()).write("dist/stale.js", "");
    project.write("polymut.toml", "[[project]]\npath = '.'\nwritable = ['../log']");
    let run = project.run(&["--operators", "arithmetic", "--jobs", "2"]);
    assert_findings(&run, &DETECTED, &UNDETECTED);
    assert_eq!((run.mutant(DETECTED[0]).judged_by.as_str(), fs::read(log).unwrap().len()), ("warm", 1));
}

#[test]
fn a_step_that_runs_the_code_runs_for_each_mutant() {
    let project = with_test(tested_by("node test/sum.js && mocha test/other.js", MOCHA), "src", CHECK);
    let run = project.write("test/other.js", "it('passes', () => {});").run(&ARITHMETIC);
    assert_findings(&run, &DETECTED, &UNDETECTED);
    assert!(run.stderr.contains("a step before the runner runs the project's code"), "{}", run.stderr);
}

#[test]
#[ignore = "slow"]
fn a_version_that_no_worker_drives_is_named() {
    let project = with_test(tested_by("mocha", "mocha@7.2.0"), "src", &format!("it('adds', () => {CHECK});"));
    let run = project.run(&ARITHMETIC);
    assert_findings(&run, &DETECTED, &UNDETECTED);
    assert!(run.stderr.contains("drives mocha from version 8, and this is 7.2.0"), "{}", run.stderr);
}

#[test]
#[ignore = "slow"]
fn other_runners() {
    for (command, test) in [
        ("ava", "require('ava').default('adds', (t) => t.is(sum(2, 3), same(5)));"),
        ("tape test/*.js", "require('tape')('adds', (t) => { t.equal(sum(2, 3), same(5)); t.end(); });"),
        ("uvu test", &format!("const {{ test }} = require('uvu'); test('adds', () => {CHECK}); test.run();")),
    ] {
        let project = with_test(tested_by(command, "ava@8.6.1 tape@5.12.0 uvu@0.5.6"), "src", test);
        assert_findings(&project.run(&ARITHMETIC), &DETECTED, &UNDETECTED);
    }
}

fn compiled(command: &str, packages: &str) -> Project {
    let project = tested_by(command, packages);
    let options = serde_json::json!({
        "strict": true, "noEmitOnError": true, "module": "nodenext", "lib": ["es5"], "types": [], "rootDir": "src", "outDir": "dist",
    });
    project.write(
        "tsconfig.json",
        serde_json::json!({"compilerOptions": options, "include": ["src"]}).to_string(),
    );
    project.write(
        "src/price.ts",
        "export const RATES = { tax: 2 };
        export const total = (price: number) => price + 1;
        export const taxed = (net: number) => net * RATES.tax;",
    );
    let check = "require('node:assert').equal(require('../dist/price').total(4), 5)";
    project
        .write("test/price.js", format!("(globalThis.it ?? require('node:test'))('adds', () => {check});"));
    project
}

#[test]
#[ignore = "slow"]
fn tsc_runs_once_and_still_detects_ill_typed_mutants() {
    let usual = format!("{COMPILER} {MOCHA} ts-node@10.9.2");
    for (command, packages) in [
        ("tsc && mocha", &*usual),
        ("tsc -b && node --test", "typescript@7.1.2"),
        ("tsc -p . && node test/price.js", "typescript@7.1.2"),
    ] {
        println!("{command}");
        let run = compiled(command, packages).run(&["--operators", "object,arithmetic"]);
        assert_eq!(run.mutant("export const RATES = {};").status, "Killed");
        assert_eq!(
            run.mutant("export const taxed = (net: number) => net / RATES.tax;").finding(),
            "undetected"
        );
        let killed = run.mutant("export const total = (price: number) => price - 1;");
        assert!(killed.status == "Killed" && killed.judged_by != "plain", "{}", run.stderr);
    }
    let project = compiled("tsc && mocha", &usual);
    assert!(
        project
            .write("src/bad.ts", "export const a: string = 1;")
            .fails(3, &["run", "--operators", "object"])
            .contains("TS2322")
    );
}

#[test]
#[ignore = "slow"]
fn a_bundle_is_built_once() {
    let command = "esbuild src/sum.js --bundle --minify --platform=node --outdir=dist && mocha";
    let packages = format!("{COMPILER} {MOCHA} tsx@4.23.18");
    agreed(
        &with_test(tested_by(command, &packages), "dist", &format!("it('adds', () => {CHECK});")),
        &ARITHMETIC,
    );
}

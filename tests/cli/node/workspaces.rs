//! A library's mutants, judged by the tests of the packages that use it.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::{MOCHA, with};
use crate::support::Project;

fn workspace(root_test: Option<&str>) -> Project {
    let project = with(Project::empty(), MOCHA);
    let manifest = |name: &str, uses: &[&str]| {
        let uses = serde_json::Map::from_iter(uses.iter().map(|name| ((*name).into(), "*".into())));
        json!({"name": name, "scripts": {"test": "mocha"}, "dependencies": uses}).to_string()
    };
    project
        .write(
            "package.json",
            json!({"workspaces": ["packages/*"], "scripts": {"test": root_test}}).to_string(),
        )
        .write("packages/money/package.json", manifest("money", &[]))
        .write("packages/money/index.js", "exports.add = (a, b) => a + b;\nexports.take = (a, b) => a - b;\n")
        .write("packages/money/test/add.js", "it('adds', () => { require('..').add(1, 2) });\n")
        .write("packages/shop/package.json", manifest("shop", &["money"]))
        .write(
            "packages/shop/test/pay.js",
            "const { add, take } = require('money'), { equal } = require('assert');\n\
            it('pays', () => equal(add(1, 2), 3));\nit('refunds', () => { take(1, 2) });\n",
        );
    fs::create_dir(project.dir.join("packages/node_modules")).unwrap();
    symlink("../money", project.dir.join("packages/node_modules/money")).unwrap();
    project
}

fn statuses(project: &Project) -> [String; 2] {
    let run = project.run(&["--operators", "arithmetic"]);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
    ["exports.add = (a, b) => a - b;", "exports.take = (a, b) => a + b;"]
        .map(|line| run.mutant(line).status.clone())
}

#[test]
fn siblings_judge_too_where_the_repository_tests_them_all() {
    let project = workspace(Some("npm test --workspaces"));
    assert_eq!(statuses(&project), ["Killed", "Survived"]);
    assert!(project.run(&["--operators", "arithmetic"]).mutants.iter().all(|mutant| mutant.is_reused()));
    assert_eq!(statuses(&workspace(None)), ["Survived", "NoCoverage"]);
}

#[test]
fn a_library_with_no_tests_is_judged_by_its_users() {
    let project = workspace(Some("npm test --workspaces --if-present"));
    fs::remove_dir_all(project.dir.join("packages/money/test")).unwrap();
    project.write("packages/money/package.json", r#"{"name": "money"}"#);
    assert_eq!(statuses(&project), ["Killed", "Survived"]);
}

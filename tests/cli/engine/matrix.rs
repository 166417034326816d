//! `polymut tests`: every test that detects each mutant.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::shop;
use crate::support::{Project, text};

const OPERATORS: [&str; 2] = ["--operators", "arithmetic"];

fn matrix(project: &Project) -> Vec<Value> {
    let output = project.polymut(&[&["tests", "--json"], &OPERATORS[..]].concat());
    assert!(output.status.success(), "{}", text(&output.stderr));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["tests"].as_array().unwrap().clone()
}

/// The tests are `zeros`, `ones` and `general`, of `x * x - y * y`.
fn names_the_test_that_is_worth_most(project: &Project) {
    project.run(&OPERATORS);
    let tests = matrix(project);
    let ids = |test: &Value, field: &str| {
        BTreeSet::from_iter(test[field].as_array().unwrap().iter().map(Value::to_string))
    };
    let [general, ones, zeros] = ["general", "ones", "zeros"]
        .map(|name| tests.iter().find(|test| test["name"].as_str().unwrap().contains(name)).unwrap());
    assert_eq!(general, &tests[0]);
    assert!(!ids(ones, "kills").is_empty());
    let others = &ids(ones, "kills") | &ids(zeros, "kills");
    assert!(others.is_subset(&ids(general, "kills")) && ids(ones, "uniqueKills").is_empty());
    assert_eq!(ids(general, "uniqueKills"), &ids(general, "kills") - &others);
    assert_eq!([general, ones, zeros].map(|test| test["needed"] == true), [true, false, false]);
}

#[test]
fn python() {
    let project = shop(
        "def f(x, y):\n    return x * x - y * y\n",
        "from shop import f\n\ndef test_zeros():\n    assert f(0, 0) == 0\n\ndef test_ones():\n    assert f(1, 1) == 0\n\n\
        def test_general():\n    assert f(5, 3) == 16\n\ndef test_idle():\n    f(1, 1)\n",
    );
    names_the_test_that_is_worth_most(&project);
    let printed = text(&project.polymut(&[&["tests"], &OPERATORS[..]].concat()).stdout);
    assert!(
        printed.contains("Worth most: test_shop.py::test_general") && printed.contains("1 detect nothing"),
        "{printed}"
    );
    assert!(
        fs::read_to_string(project.out().join("index.html")).unwrap().contains("1 of 4 tests detect as much")
    );
}

#[test]
fn javascript() {
    let project = crate::node::project();
    project.write("f.js", "module.exports = (x, y) => x * x - y * y;\n").write(
        "test/f.js",
        "const f = require('../f'), { ok } = require('assert');\nit('zeros', () => ok(f(0, 0) === 0));\n\
        it('ones', () => ok(f(1, 1) === 0));\nit('general', () => ok(f(5, 3) === 16));\n",
    );
    names_the_test_that_is_worth_most(&project);
}

#[test]
fn rust() {
    let project = crate::cargo::project();
    project.write(
        "src/lib.rs",
        "pub fn f(x: i32, y: i32) -> i32 { x * x - y * y }\n#[test] fn zeros() { assert_eq!(f(0, 0), 0) }\n\
        #[test] fn ones() { assert_eq!(f(1, 1), 0) }\n#[test] fn general() { assert_eq!(f(5, 3), 16) }\n",
    );
    names_the_test_that_is_worth_most(&project);
}

#[test]
#[ignore = "slow"]
fn java() {
    let project = crate::maven::project();
    project.write("src/main/java/F.java", "class F { static int f(int x, int y) { return x * x - y * y; } }").write(
        "src/test/java/FTest.java",
        "import org.junit.jupiter.api.Test;\nclass FTest { @Test void zeros() { assert F.f(0, 0) == 0; }\n\
        @Test void ones() { assert F.f(1, 1) == 0; } @Test void general() { assert F.f(5, 3) == 16; } }",
    );
    names_the_test_that_is_worth_most(&project);
}

#[test]
fn a_test_that_never_ends_hides_no_other() {
    let project = shop(
        "def count(left):\n    while left > 0:\n        left = left - 1\n    return left\n",
        "from shop import count\n\ndef test_one():\n    count(1)\n\ndef test_none():\n    count(0)\n\ndef test_two():\n    count(2)\n",
    );
    let has_kills = |test: &Value| !test["kills"].as_array().unwrap().is_empty();
    assert_eq!(Vec::from_iter(matrix(&project).iter().map(has_kills)), [true, true, false]);
}

//! What an edit makes polymut judge again.

use super::{only_replace, shop};
use crate::support::{Project, Run, sh};

const SOURCE: &str = "\
def price(count):
    if count > 10:
        return bulk(count)
    return count * 5

def bulk(count):
    return count * 4

def tax(net):
    return net + 2
";

const TESTS: &str = "\
from shop import price, tax

def test_price():
    assert price(2) >= 10

def test_tax():
    assert tax(1) > 0
";

const OPERATORS: [&str; 2] = ["--operators", "arithmetic,condition"];

fn finding(run: &Run, line: &str) -> (String, bool) {
    (run.mutant(line).status.clone(), run.mutant(line).is_reused())
}

#[test]
fn an_edit_to_one_function_leaves_the_verdicts_of_others() {
    let project = shop(SOURCE, TESTS);
    project.run(&OPERATORS);
    let edited = SOURCE.replace("net + 2", "net + 3") + "\ndef fee(net):\n    return net\n";
    let run = project.write("shop.py", edited).run(&OPERATORS);
    assert_eq!(finding(&run, "return count / 5"), ("Killed".into(), true));
    assert_eq!(finding(&run, "if False:"), ("Survived".into(), true));
    assert_eq!(finding(&run, "return net - 3"), ("Killed".into(), false));
    assert!(project.run(&OPERATORS).mutants.iter().all(|mutant| mutant.is_reused()));
}

#[test]
fn an_edit_to_a_function_that_only_the_mutant_runs_is_seen() {
    let project = shop(SOURCE, TESTS);
    assert_eq!(finding(&project.run(&OPERATORS), "if True:"), ("Killed".into(), false));
    let run = project.write("shop.py", SOURCE.replace("count * 4", "count * 6")).run(&OPERATORS);
    assert_eq!(finding(&run, "if True:"), ("Survived".into(), false));
}

#[test]
fn a_survivor_meets_a_new_test_that_reaches_it() {
    let project = shop(SOURCE, TESTS);
    project.run(&OPERATORS);
    let test = "from shop import price\n\ndef test_bulk():\n    assert price(20) == 80\n";
    let run = project.write("test_bulk.py", test).run(&OPERATORS);
    assert_eq!(finding(&run, "if False:"), ("Killed".into(), false));
    assert_eq!(finding(&run, "return net - 2"), ("Killed".into(), true));
}

#[test]
fn a_survivor_meets_a_new_test_that_only_sees_what_it_leaves() {
    let source = "def order(log):\n    log.append(1)\n    if len(log) > 0:\n        log.clear()\n";
    let project =
        shop(source, "from shop import order\nfrom log import LOG\n\ndef test_order():\n    order(LOG)\n");
    only_replace(project.write("log.py", "LOG = []\n"), "integer", "0", "1");
    assert_eq!(project.run(&[]).mutants[0].status, "Survived");
    project.write("test_tidy.py", "from log import LOG\n\ndef test_tidy():\n    assert not LOG\n");
    assert_eq!(project.run(&[]).mutants[0].status, "Killed");
}

fn committed(project: Project) -> Project {
    sh(
        &project.dir,
        "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm first",
    );
    project.run(&OPERATORS);
    project
}

#[test]
fn a_diff_that_weakens_or_deletes_a_test_is_seen_each_time() {
    let project = committed(shop(SOURCE, TESTS));
    let options = [&OPERATORS[..], &["--since", "HEAD"]].concat();
    for weaker in [TESTS.replace(" > 0", ""), TESTS[..TESTS.find("def test_tax").unwrap()].to_owned()] {
        project.write("test_shop.py", weaker);
        for _ in 0..2 {
            let run = project.run(&options);
            let lines: Vec<_> =
                run.mutants.iter().map(|mutant| (mutant.mutated.trim(), mutant.finding())).collect();
            assert_eq!(lines, [("return net - 2", "undetected")]);
            assert!(run.stdout.contains("the diff changes tests that killed"), "{}", run.stdout);
        }
    }
}

#[test]
fn a_test_among_the_source_counts_only_if_it_changes() {
    let source = "pub fn tax(net: i32) -> i32 {\n    net + 2\n}\n\npub fn fee() {}\n\n#[test]\nfn taxes() {\n    assert!(tax(1) > 0);\n}\n";
    let project = crate::cargo::project();
    project.write("src/lib.rs", source);
    let (project, options) = (committed(project), [&OPERATORS[..], &["--since", "HEAD"]].concat());
    let run = project.write("src/lib.rs", source.replace("fee", "fees")).run(&options);
    assert!(!run.stdout.contains("changes tests"), "{}", run.stdout);
    let run = project.write("src/lib.rs", source.replace("> 0", "!= 0")).run(&options);
    assert_eq!(run.mutant("net - 2").status, "Survived");
}

#[test]
fn an_edit_to_what_fills_a_cache_is_seen_by_those_that_read_it() {
    let project = crate::node::project();
    let source = |rate: u32| {
        format!(
            "let cached;\nfunction load() {{ return Number({rate}); }}\nconst rate = () => (cached ??= load());\n\
            function total(net, onError = () => {{}}) {{\n  return net * rate();\n}}\n\
            function more(net) {{ return net + rate(); }}\nmodule.exports = {{ total, more }};\n"
        )
    };
    project.write("shop.js", source(2)).write(
        "test/shop.js",
        "const { total, more } = require('../shop'), { ok } = require('assert');\n\
        it('fills', () => { more(1) });\nit('reads', () => ok(total(4) >= 4));\nit('ends', () => { more(2) });\n",
    );
    assert_eq!(project.run(&OPERATORS).mutant("return net / rate();").status, "Killed");
    assert_eq!(
        project.write("shop.js", source(1)).run(&OPERATORS).mutant("return net / rate();").status,
        "Survived"
    );
}

#[test]
fn an_edit_to_a_helper_among_tests_is_seen() {
    let helper = |least: u32| {
        format!("def check(net):\n    assert net >= {least} - 5\n\ndef test_nothing():\n    pass\n")
    };
    let project = shop(SOURCE, "from shop import tax\n\ndef test_tax(checker):\n    checker(tax(1))\n");
    let conftest =
        "import pytest\nfrom test_checks import check\n\n@pytest.fixture\ndef checker():\n    return check\n";
    project.write("conftest.py", conftest).write("test_checks.py", helper(5));
    assert_eq!(project.run(&OPERATORS).mutant("return net - 2").status, "Killed");
    assert_eq!(
        project.write("test_checks.py", helper(0)).run(&OPERATORS).mutant("return net - 2").status,
        "Survived"
    );
}

#[test]
fn an_edit_to_source_that_holds_a_test_and_no_mutant_is_seen() {
    let project = crate::cargo::project();
    let least = |least: i32| format!("pub fn least() -> i32 {{ {least} }}\n#[test]\nfn is_there() {{}}\n");
    project.write("src/util.rs", least(0)).write(
        "src/lib.rs",
        "pub mod util;\npub fn tax(net: i32) -> i32 {\n    net + 2\n}\n#[test]\nfn taxes() { assert!(tax(1) > util::least()) }\n",
    );
    assert_eq!(project.run(&OPERATORS).mutant("net - 2").status, "Killed");
    assert_eq!(project.write("src/util.rs", least(-5)).run(&OPERATORS).mutant("net - 2").status, "Survived");
}

#[test]
fn verdicts_outlast_an_edit_at_another_path() {
    let (first, second) = (shop(SOURCE, TESTS), shop(&SOURCE.replace("net + 2", "net + 3"), TESTS));
    first.run(&OPERATORS);
    std::fs::rename(first.home.path().join("cache"), second.home.path().join("cache")).unwrap();
    assert_eq!(finding(&second.run(&OPERATORS), "return count / 5"), ("Killed".into(), true));
}

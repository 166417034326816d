//! What keeps large and awkward suites fast, and that it changes no verdict.

use std::collections::BTreeSet;
use std::fs;

use super::shop;
use crate::support::{Project, Run, text};

/// With the requests that it made, each as its worker, its kind and the rest of its line.
fn traced(project: &Project, options: &[&str]) -> (Run, Vec<[String; 3]>) {
    let arguments = [&["run", "--operators", "arithmetic"], options].concat();
    let output = project.command(&arguments).env("POLYMUT_TRACE", "1").output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    let run = Run::new(&fs::read(project.out().join("mutation.json")).unwrap(), &output);
    let requests = run.stderr.lines().filter_map(|line| {
        Vec::from_iter(line.strip_prefix("trace ")?.splitn(3, ' ').map(String::from)).try_into().ok()
    });
    let requests = requests.collect();
    (run, requests)
}

fn killed(run: &Run) -> BTreeSet<&str> {
    run.mutants
        .iter()
        .filter(|mutant| mutant.status == "Killed")
        .map(|mutant| mutant.mutated.trim())
        .collect()
}

#[test]
fn likely_survivors_share_their_slow_tests() {
    let step = |number| format!("def step{number}(n):\n    return n + {number}\n\n");
    let tests = "import time, shop\n\n\
        def steps():\n    return [getattr(shop, f'step{number}')(9) for number in range(3, 33)]\n\n\
        def test_quick():\n    assert steps()\n\n\
        def test_slow():\n    time.sleep(0.04)\n    assert steps()[17] == 29\n";
    let project = shop(&String::from_iter((3..33).map(step)), tests);
    let (run, requests) = traced(&project, &["--jobs", "2"]);
    assert_eq!(killed(&run), ["return n - 20", "return n * 20"].into());
    let with_slow_test = requests.iter().filter(|[_, kind, rest]| kind == "warm" && rest.contains("ran=2"));
    assert!((1..run.mutants.len() / 2).contains(&with_slow_test.count()), "{}", run.stderr);
}

#[test]
fn a_kill_behind_a_cache_needs_no_whole_run() {
    let source = "RATES = {}\n\ndef rate():\n    if not RATES:\n        RATES['tax'] = 1 + 2\n    return RATES['tax']\n\n\
        def fee(net):\n    return net + rate()\n";
    let tests = "import time, shop\n\ndef test_slow():\n    time.sleep(0.2)\n    shop.rate()\n\n\
        def test_rate():\n    assert shop.rate() == 3\n\n\
        def test_fee():\n    assert shop.fee(5) == 8\n\ndef test_last():\n    shop.rate()\n";
    let (run, requests) = traced(&shop(source, tests), &[]);
    assert_eq!(killed(&run).len(), 4);
    let kills = requests.iter().filter(|[_, kind, rest]| kind == "fresh" && rest.contains("test_fee"));
    assert_eq!(
        Vec::from_iter(kills.map(|[.., rest]| rest.contains("tests=Some(2)"))),
        [true; 2],
        "{}",
        run.stderr
    );
}

#[test]
fn a_test_that_fails_only_as_the_first_to_run_kills_nothing() {
    let source = "SEEN = []\n\ndef check(n):\n    if not SEEN:\n        assert n > 1 + 1\n        SEEN.append(n)\n\n\
        def fee(net):\n    check(net + 2)\n";
    let tests = "import time, shop\n\ndef test_first():\n    time.sleep(0.2)\n    shop.fee(9)\n\n\
        def test_between():\n    shop.check(9)\n\ndef test_small():\n    shop.fee(3)\n";
    let (run, _) = traced(&shop(source, tests), &[]);
    assert_eq!(run.mutant("check(net - 2)").status, "Survived");
}

#[test]
fn every_worker_tidies_what_the_tests_leave() {
    let step = |number| {
        format!("def save{number}(n):\n    if n + 2 == 7:\n        open('out{number}', 'w').close()\n\n")
    };
    let test = |number| {
        format!("def test{number}():\n    shop.save{number}(5)\n    open('out{number}').close()\n\n")
    };
    let tests = "import shop\n\n".to_owned() + &String::from_iter((0..8).map(test));
    let (run, _) = traced(&shop(&String::from_iter((0..8).map(step)), &tests), &["--jobs", "4"]);
    assert!(run.mutants.len() == 16 && run.mutants.iter().all(|mutant| mutant.status == "Killed"));
}

//! What could make a fork's verdict differ from a new process's.

use std::fs;

use serde_json::Value;

use super::environments::install_editable;
use super::{expect, fixture, project};
use crate::support::Project;

const ARITHMETIC: [&str; 2] = ["--operators", "arithmetic"];

#[test]
fn the_traps_get_their_known_verdicts() {
    let project = Project::fixture("python-traps");
    install_editable(&project);
    let run = project.run(&["--operators", "arithmetic,boundary,boolean"]);
    let known: Value = serde_json::from_slice(&fs::read(project.dir.join("expected.json")).unwrap()).unwrap();
    let lines = |verdict: &str| -> Vec<&str> {
        let mutants =
            known["mutants"].as_array().unwrap().iter().filter(|mutant| mutant["verdict"] == verdict);
        mutants.map(|mutant| mutant["mutated_line"].as_str().unwrap()).collect()
    };
    expect(&run, &lines("detected"), &lines("undetected"));
    assert_eq!(run.mutant("backlog = backlog + 1").status, "Timeout");
}

#[test]
fn threads_children_and_servers_run_the_mutant() {
    let run = fixture("python-processes").run(&["--operators", "arithmetic,compound-assignment"]);
    let detected = ["return n - 1", "n -= 2", "return n - 3", "return n - 4", "return n - 5", "return n + 7"];
    expect(&run, &detected, &["return n - 6"]);
    assert_eq!(run.mutant("return n - 6").status, "Survived");
}

#[test]
fn statements_are_switched_wherever_their_function_stands() {
    let source = r#"
import functools

def counted(function):
    @functools.wraps(function)
    def wrapper(n):
        n += 1
        return function(n)
    return wrapper

if counted:
    class Outer:
        class Inner(int):
            __step = 2

            @staticmethod
            @counted
            def grow(n):
                """Grows."""
                n += Outer.Inner.__step
                if n: n += 3
                return n

            def __neg__(self):
                n = super().__neg__()
                n += 0
                return n
"#;
    let test = "from shapes import Outer\n\ndef test():\n    assert Outer.Inner.grow(1) == 7\n    \
        assert Outer.Inner.grow.__doc__ == 'Grows.'\n    assert -Outer.Inner(1) == -1\n";
    let project = project();
    project.write("shapes.py", source.replace('\n', "\r\n")).write("test_shapes.py", test);
    let run = project.run(&["--operators", "compound-assignment"]);
    expect(&run, &["n -= 1", "n -= Outer.Inner.__step", "if n: n -= 3"], &["n -= 0"]);
    assert_eq!(run.judged_by("warm"), run.mutants.len());
}

#[test]
fn an_async_loop_is_woven() {
    let source = "async def numbers():\n    yield 2\n\nasync def total():\n    async for n in numbers():\n        \
        return n + sum([m async for m in numbers()])\n";
    let test = "import asyncio, sums\n\ndef test():\n    assert asyncio.run(sums.total()) == 4\n";
    let project = project();
    let run = project.write("sums.py", source).write("test_sums.py", test).run(&ARITHMETIC);
    assert_eq!(
        run.mutant("return n - sum([m async for m in numbers()])").judged_by,
        "warm",
        "{}",
        run.stderr
    );
}

#[test]
fn a_declared_encoding_is_kept() {
    let project = project();
    let source = b"# -*- coding: latin-1 -*-\nSIZE = 1\nSIZE += len('\xe9')\ndef size(n):\n    n += len('\xe9\xe9')\n    return n\n";
    project.write("text.py", source);
    project.write(
        "test_text.py",
        "import text\n\ndef test():\n    assert text.size(0) == 2 and text.SIZE < 3\n",
    );
    let run = project.run(&["--operators", "compound-assignment"]);
    expect(&run, &["n -= len('éé')"], &["SIZE -= len('é')"]);
}

#[test]
fn a_mutant_that_python_warns_of_spoils_no_other() {
    let project = project();
    project.write("pytest.ini", "[pytest]\nfilterwarnings = error\n");
    project.write("sums.py", "def first(n):\n    return (n + 1, n + 2)[0]\n");
    project.write("test_sums.py", "import sums\n\ndef test():\n    assert sums.first(1) == 2\n");
    let operator = "((subscript value: (_) @mutate) (#replace! \"None\"))";
    project.write("none.scm", operator);
    let run = project.run(&["--operators", "arithmetic,none.scm"]);
    expect(&run, &["return None[0]", "return (n - 1, n + 2)[0]"], &["return (n + 1, n - 2)[0]"]);
}

#[test]
fn a_seed_and_a_process_id_from_loading_hold() {
    let project = project();
    let tests = "import os, random, sums\nrandom.seed(1)\nLOADED_IN = os.getpid()\n\n\
        def test_seed():\n    assert sums.add(random.randrange(1000), 0) == 137\n\n\
        def test_process():\n    assert sums.double(2) == 4 and os.getpid() == LOADED_IN\n";
    project.write("sums.py", "def add(a, b):\n    return a + b\n\ndef double(n):\n    return n + n\n");
    project.write("test_sums.py", tests);
    let run = project.run(&ARITHMETIC);
    expect(&run, &["return a * b", "return n - n"], &["return a - b", "return n * n"]);
    assert_eq!(run.mutant("return a * b").judged_by, "warm");
}

#[test]
fn a_file_that_one_mutant_leaves_kills_no_other() {
    let project = project();
    let source = "def is_clean(n):\n    return n + 1 + 1 + 1 + 1 + 1\n\n\
        def keeps(n):\n    return n - 1\n\n\
        def unchecked(n):\n    return n + 2\n";
    let tests = "import os, sums\n\n\
        def test_reads():\n    sums.unchecked(1)\n    assert sums.is_clean(1) == 6 and not os.path.exists('lock')\n\n\
        def test_writes():\n    open('lock', 'w').close()\n    assert not sums.keeps(1)\n    os.remove('lock')\n";
    project.write("sums.py", source).write("test_sums.py", tests);
    let run = project.run(&["--operators", "arithmetic", "--jobs", "1"]);
    expect(&run, &["return n + 1"], &["return n - 2", "return n * 2"]);
}

#[test]
fn what_stays_in_a_shared_fork_kills_no_mutant() {
    let project = project();
    let source = "def once(n):\n    return n + 0 + 0 + 0\n\n\
        def leave(stack):\n    del stack[: 1 + 0]\n\n\
        def unchecked(n):\n    return n + 2\n";
    let tests = "import pytest, sums\nSTACK = []\n\n\
        @pytest.mark.parametrize('items', [iter([1])])\ndef test_once(items):\n    assert sums.once(next(items)) < 2\n\n\
        def test_stack():\n    STACK.append(1)\n    sums.leave(STACK)\n    sums.unchecked(1)\n    assert not STACK\n";
    project.write("sums.py", source).write("test_sums.py", tests);
    let run = project.run(&["--operators", "arithmetic", "--jobs", "1"]);
    let survivors = ["return n - 0 + 0 + 0", "return n + 0 + 0 - 0", "return n - 2", "return n * 2"];
    expect(&run, &["del stack[: 1 * 0]"], &survivors);
}

#[test]
fn a_test_may_read_the_message_of_an_assertion() {
    let project = project();
    let tests = "import pytest, sums\n\ndef test():\n    \
        with pytest.raises(AssertionError, match='assert 4 == 0'):\n        assert sums.double(2) == 0\n";
    project.write("sums.py", "def double(n):\n    return n + n\n").write("test_sums.py", tests);
    expect(&project.run(&ARITHMETIC), &["return n - n"], &["return n * n"]);
}

#[test]
fn annotations_templates_and_lazy_imports_change_no_verdict() {
    let project = project();
    let source = "lazy import math\n\n\
        def step[T: int](x: T) -> int:\n    x += 1\n    return math.floor(x)\n\n\
        def label(n):\n    return t'{n + 2}'.interpolations[0].expression\n\n\
        def merged(rows):\n    return {**row for row in rows if len(row) > 0}\n";
    let tests = "from sums import *\n\ndef test():\n    \
        assert (step(1), merged([{1: 2}])) == (2, {1: 2})\n    assert '-' not in label(1)\n";
    project.write("sums.py", source).write("test_sums.py", tests);
    let run = project.engines_agree(&["--operators", "delete-statement,arithmetic,boundary"]);
    let detected = ["pass", "return t'{n - 2}'.interpolations[0].expression"];
    expect(&run, &detected, &["return {**row for row in rows if len(row) >= 0}"]);
    assert!(!run.stdout.contains("skipped") && !run.stdout.contains("notice"), "{}", run.stdout);
}

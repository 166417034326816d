//! Survivors that hide each other in a group, and loops that no counter is woven into.

use super::{only_replace, shop};

#[test]
fn a_mutant_is_not_masked_by_a_different_neighbour_in_each_group() {
    let function = |number| {
        format!(
            "def copy{number}(table):\n    is_shared = True\n    if is_shared:\n        return dict(table)\n    return table\n\n"
        )
    };
    let tests = |number| {
        format!(
            "TABLE{number} = {{}}\n\ndef test_changes{number}():\n    copy{number}(TABLE{number})[1] = 1\n\n\
            def test_is_kept{number}():\n    assert not TABLE{number}\n\n"
        )
    };
    let tests = "from shop import *\n\n".to_owned() + &String::from_iter((0..8).map(tests));
    let project = shop(&String::from_iter((0..8).map(function)), &tests);
    let run = project.run(&["--operators", "boolean,condition,insert-not"]);
    let victims = run.mutants.iter().filter(|mutant| mutant.mutated.trim() == "is_shared = False");
    assert_eq!(Vec::from_iter(victims.map(|mutant| mutant.status.as_str())), ["Killed"; 8]);
}

#[test]
fn an_endless_loop_in_a_test_does_not_wait_for_the_clock() {
    let project = shop(
        "def step(left):\n    return left - 1\n",
        "from shop import step\n\ndef test_ends():\n    left = 3\n    while left:\n        left = step(left)\n",
    );
    only_replace(&project, "integer", "1", "0");
    project.write("polymut.toml", "operators = ['only.scm']\n[[project]]\npath = '.'\ntimeout = 100000");
    assert_eq!(project.run(&[]).mutants[0].status, "Timeout");
}

#[test]
fn ignore_static_leaves_out_what_runs_only_at_load() {
    let project = shop(
        "RATE = 1 + 1\n\ndef fee(net):\n    return net + RATE\n",
        "import shop\n\ndef test_fee():\n    assert shop.fee(1) == 3\n",
    );
    project.write("polymut.toml", "operators = ['arithmetic']\nignore-static = true");
    let run = project.run(&[]);
    assert_eq!(
        [run.mutant("RATE = 1 - 1").finding(), run.mutant("return net - RATE").finding()],
        ["Ignored", "detected"]
    );
    let run = project.run(&["--test-command", "python -m pytest -q && true"]);
    for note in ["ignore-static does not apply", "it is not one plain call of pytest"] {
        assert!(run.stderr.contains(note), "{}", run.stderr);
    }
}

#[test]
fn many_visits_in_a_child_process_are_no_endless_loop() {
    let project = shop(
        "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n",
        "import subprocess, sys\n\ndef test_fib():\n    subprocess.run([sys.executable, '-c', 'import shop; shop.fib(29)'], check=True)\n",
    );
    assert_eq!(project.run(&["--operators", "boundary"]).mutants[0].status, "Survived");
}

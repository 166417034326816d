//! Finding the project's Python, and making its installs lead to the copy.

use std::fs;

use super::{PYTEST, environment, expect, project, with_packages};
use crate::support::{Project, Run, sh, text};

const ARITHMETIC: [&str; 2] = ["--operators", "arithmetic"];
const SOURCE: &str = "def add(a, b):\n    return a + b\n";
const TEST: &str = "from sums import add\n\ndef test_add():\n    assert add(2, 3) == 5\n";

/// Gives the project a `.venv` of its own, in which pip has installed it for development.
pub fn install_editable(project: &Project) {
    let shared = environment("python3", PYTEST);
    let script = format!(
        "python3 -m venv --without-pip .venv
        echo '{}'/lib/*/site-packages > \"$(echo .venv/lib/*/site-packages)/shared.pth\"
        .venv/bin/python -m pip install -q --no-build-isolation --no-index -e .",
        shared.display()
    );
    sh(&project.dir, &script);
}

fn sums(project: Project) -> Project {
    project.write("sums.py", SOURCE).write("test_sums.py", TEST);
    project
}

fn run_with(project: &Project, variable: &str, value: impl AsRef<std::ffi::OsStr>) -> Run {
    let output =
        project.command(&["run", "--operators", "arithmetic"]).env(variable, value).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    Run::new(&fs::read(project.out().join("mutation.json")).unwrap(), &output)
}

#[test]
fn an_import_hook_leads_to_the_copy_on_both_engines() {
    let project = Project::empty();
    let setup =
        "from setuptools import setup\nsetup(name='sums', packages=['sums'], package_dir={'sums': 'lib'})\n";
    let test = "import subprocess, sys\n\ndef test_add():\n    \
        subprocess.run([sys.executable, '-c', 'import sums; assert sums.add(2, 3) == 5'], cwd='/', env={}, check=True)\n";
    project.write("setup.py", setup).write("pyproject.toml", "");
    project.write("lib/__init__.py", SOURCE).write("tests/test_sums.py", test);
    install_editable(&project);
    expect(&project.engines_agree(&ARITHMETIC), &["return a - b", "return a * b"], &[]);
}

#[test]
fn an_activated_environment_serves() {
    let run = run_with(&sums(Project::empty()), "VIRTUAL_ENV", environment("python3", PYTEST));
    expect(&run, &["return a - b"], &[]);
}

#[test]
fn a_search_path_leads_to_the_copy() {
    let project = project();
    project.write("lib/sums.py", SOURCE).write("test_sums.py", TEST);
    expect(&run_with(&project, "PYTHONPATH", project.dir.join("lib")), &["return a - b"], &[]);
}

#[test]
fn pytest_with_arguments_stays_on_the_fast_engine() {
    let project = sums(project());
    let tests = "import os, sums\n\ndef test_weak():\n    assert sums.add(2, 2) == int(os.environ['SUM'])\n";
    project.write("test_weak.py", tests);
    let run =
        project.run(&["--operators", "arithmetic", "--test-command", "SUM=4 .venv/bin/pytest -k 'not add'"]);
    expect(&run, &["return a - b"], &["return a * b"]);
}

#[test]
fn the_plain_engine_never_meets_stale_bytecode() {
    let project = project();
    let test = "import unittest, sums\n\nclass Sums(unittest.TestCase):\n    def test_add(self):\n        \
        self.assertEqual(sums.add(2, 2), 4)\n";
    project.write("sums.py", SOURCE).write("test_sums.py", test);
    let command = ".venv/bin/python -m unittest";
    let run = project.run(&[
        "--operators",
        "arithmetic",
        "--jobs",
        "1",
        "--engine",
        "plain",
        "--test-command",
        command,
    ]);
    assert_eq!(run.mutant("return a - b").status, "Killed");
    assert_eq!(run.mutant("return a * b").status, "Survived");
}

#[test]
fn a_new_distribution_ends_the_reuse_of_verdicts() {
    let project = sums(Project::empty());
    project.write(
        "pyproject.toml",
        "[project]\nname = 'sums'\nversion = '1'\n[tool.setuptools]\npy-modules = ['sums']\n",
    );
    install_editable(&project);
    let is_reused = || project.run(&ARITHMETIC).mutant("return a - b").json["reused"] == true;
    assert_eq!([is_reused(), is_reused()], [false, true]);
    sh(&project.dir, "cd .venv/lib/*/site-packages && mkdir other-2.dist-info");
    assert!(!is_reused());
}

#[test]
fn a_missing_pytest_is_named() {
    let project = sums(Project::empty());
    sh(&project.dir, "python3 -m venv --without-pip .venv");
    let error = project.fails(2, &["run"]);
    assert!(error.contains("pytest is not installed") && error.contains(".venv/bin/python"), "{error}");
}

#[test]
fn coverage_and_xdist_stay_on_the_fast_engine() {
    let project = with_packages(Project::empty(), "pytest==9.2.0 pytest-cov==7.1.0 pytest-xdist==3.9.0");
    let source = "def check(n):\n    if n + 2 > 2:\n        n = None\n    return 1 + 1\n";
    project
        .write("sums.py", source)
        .write("test_sums.py", "import sums\n\ndef test():\n    assert sums.check(1) == 2\n");
    project.write("pytest.ini", "[pytest]\naddopts = -n auto --cov=sums\n");
    expect(&project.run(&ARITHMETIC), &["return 1 - 1"], &["if n - 2 > 2:"]);

    // The command fails when a mutant leaves a line unrun.
    project.write(".coveragerc", "[report]\nfail_under = 100\n");
    expect(&project.run(&ARITHMETIC), &["return 1 - 1", "if n - 2 > 2:"], &[]);
}

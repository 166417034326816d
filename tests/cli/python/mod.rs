//! Python projects, on real pytest.

mod environments;
mod hazards;
mod postgres;
mod protocol;
mod runners;
mod workspaces;

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use crate::support::{Project, Run, installed};

const PYTEST: &str = "pytest==9.2.0 setuptools==84.2.1";

/// An empty project with a flat layout, whose `.venv` has pytest.
pub fn project() -> Project {
    let project = with_packages(Project::empty(), PYTEST);
    project.write("pyproject.toml", "");
    project
}

fn fixture(name: &str) -> Project {
    with_packages(Project::fixture(name), PYTEST)
}

fn environment(python: &str, packages: &str) -> PathBuf {
    installed(&format!("{python} -m venv .venv && .venv/bin/pip install -q {packages}")).join(".venv")
}

fn with_packages(project: Project, packages: &str) -> Project {
    symlink(environment("python3", packages), project.dir.join(".venv")).unwrap();
    project
}

/// Checks that the mutants which give these lines are detected or not, and that none took the plain rung.
fn expect(run: &Run, detected: &[&str], undetected: &[&str]) {
    for (lines, finding) in [(detected, "detected"), (undetected, "undetected")] {
        for line in lines {
            assert_eq!(run.mutant(line).finding(), finding, "`{line}`\n{}", run.stderr);
        }
    }
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

#[test]
fn the_engines_agree() {
    let run = fixture("python-basket")
        .engines_agree(&["--operators", "boundary,compound-assignment,number,delete-statement"]);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
    assert_eq!(run.mutant("total -= price").judged_by, "warm");
    assert_eq!(run.mutant("FREE_FROM = 51").judged_by, "fresh");
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_exhaustively() {
    let run = fixture("python-basket").engines_agree(&["--operators", "all"]);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

#[test]
#[ignore = "slow"]
fn supported_versions_give_the_same_verdicts() {
    let findings = |project: Project| {
        let run = project.run(&["--operators", "arithmetic,compound-assignment,empty-block,swap-statements"]);
        assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
        run.mutants
            .iter()
            .map(|mutant| (mutant.mutated.clone(), mutant.finding().to_owned()))
            .collect::<Vec<_>>()
    };
    let unittest = |python| findings(runners::without_packages(Project::fixture("python-unittest"), python));
    for python in ["PYENV_VERSION=3.9 python3.9", "PYENV_VERSION=3.13 python3.13"] {
        assert_eq!(unittest(python), unittest("python3"), "{python}");
    }
    for name in ["python-basket", "python-processes"] {
        let expected = findings(fixture(name));
        for (python, pytest) in [("3.9", "7.0.1"), ("3.10", "7.4.4"), ("3.12", "8.3.5"), ("3.14", "9.2.0")] {
            let project = Project::fixture(name);
            let python = format!("PYENV_VERSION={python} python{python}");
            symlink(environment(&python, &format!("pytest=={pytest}")), project.dir.join(".venv")).unwrap();
            assert_eq!(findings(project), expected, "{python}, pytest {pytest}");
        }
    }
}

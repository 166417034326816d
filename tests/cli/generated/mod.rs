//! Seeded random programs with tests, on which the two engines must agree about every mutant.

mod edits;
mod program;
mod spelling;

use self::program::Program;
use self::spelling::{JAVA, JAVASCRIPT, PYTHON, RUST, Spelling};
use crate::support::Project;

/// Goes on with new programs until this many mutants agree.
fn agree(project: Project, spelling: &Spelling, options: &[&str], functions: usize, least_mutants: usize) {
    let mut agreed = 0;
    for seed in 1.. {
        let program = Program::new(seed, functions);
        let source = spelling.source(&program);
        println!("seed {seed}:\n{source}");
        project.write(spelling.source_path, source).write(spelling.tests_path, spelling.tests(&program));
        agreed += project.engines_agree(options).mutants.len();
        if agreed >= least_mutants {
            return println!("{agreed} mutants agree in {}", spelling.source_path);
        }
    }
}

/// The plain engine need not wait long for these programs' endless loops.
fn impatient(project: Project) -> Project {
    project.write("polymut.toml", "[[project]]\npath = '.'\ntimeout = 2");
    project
}

const QUICK: &[&str] = &["--operators", "default"];
const THOROUGH: &[&str] = &["--operators", "all"];

#[test]
fn javascript() {
    agree(impatient(crate::node::project()), &JAVASCRIPT, QUICK, 1, 1);
}

#[test]
fn python() {
    agree(impatient(crate::python::project()), &PYTHON, QUICK, 1, 1);
}

#[test]
fn rust() {
    agree(impatient(crate::cargo::project()), &RUST, QUICK, 1, 1);
}

#[test]
fn java() {
    agree(crate::maven::project(), &JAVA, &["--operators", "boundary"], 1, 1);
}

#[test]
#[ignore = "slow"]
fn exhaustively_in_javascript() {
    agree(impatient(crate::node::project()), &JAVASCRIPT, THOROUGH, 3, 3_200);
}

#[test]
#[ignore = "slow"]
fn exhaustively_in_python() {
    agree(impatient(crate::python::project()), &PYTHON, THOROUGH, 3, 1_400);
}

#[test]
#[ignore = "slow"]
fn exhaustively_in_rust() {
    agree(impatient(crate::cargo::project()), &RUST, THOROUGH, 3, 350);
}

#[test]
#[ignore = "slow"]
fn exhaustively_in_java() {
    agree(crate::maven::project(), &JAVA, QUICK, 1, 50);
}

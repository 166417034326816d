//! `run --watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{JEST, MOCHA, VITEST, tested_by};
use crate::support::Run;

fn follows_saves(command: &str, packages: &str, imports: &str, exports: &str) {
    let project = tested_by(command, packages);
    let source = |age: u32| format!("{exports}isAdult = (age) => age >= {age};\n");
    let tests = |age: u32| {
        format!("{imports}\nit('is adult', () => {{ if (!isAdult({age})) throw new Error() }});\n")
    };
    project.write("age.js", source(18)).write("test/age.test.js", tests(30));
    let mut command = project.command(&["run", "--watch", "--operators", "boundary"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_round = || {
        let said = Vec::from_iter(lines.by_ref().take_while(|line| !line.starts_with("Watching"))).join("\n");
        let output =
            std::process::Output { status: Default::default(), stdout: Vec::new(), stderr: said.into() };
        Run::new(&fs::read(project.out().join("mutation.json")).unwrap(), &output)
    };
    assert_eq!(next_round().mutants[0].status, "Survived");
    project.write("test/age.test.js", tests(18));
    assert_eq!(next_round().mutants[0].status, "Killed");
    project.write("age.js", source(17));
    assert_eq!(next_round().mutants[0].status, "Survived");
    project.write("test/age.test.js", tests(1));
    assert!(next_round().stderr.contains("the tests fail"));
    project.write("test/age.test.js", tests(17));
    assert_eq!(next_round().mutants[0].status, "Killed");
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn mocha() {
    follows_saves("mocha", MOCHA, "const { isAdult } = require('../age');", "exports.");
}

#[test]
#[ignore = "slow"]
fn jest_and_vitest() {
    follows_saves("jest", JEST, "const { isAdult } = require('../age');", "exports.");
    follows_saves(
        "vitest run",
        VITEST,
        "import { it } from 'vitest';\nimport { isAdult } from '../age';",
        "export const ",
    );
}

//! A `go test` command line, taken apart, and the other `go` commands that share its build flags.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::adapters::command_line::{self, Variables};

/// Each list has the flags that take no value, and then those that take one.
type Flags = (&'static [&'static str], &'static [&'static str]);

const BUILDING: Flags = (
    &["a", "asan", "buildvcs", "linkshared", "modcacherw", "msan", "race", "trimpath"],
    &[
        "asmflags",
        "buildmode",
        "gcflags",
        "installsuffix",
        "ldflags",
        "mod",
        "modfile",
        "p",
        "pgo",
        "pkgdir",
        "tags",
        "toolexec",
    ],
);
const TESTING: Flags = (
    &["benchmem", "failfast", "fullpath", "short", "v"],
    &["benchtime", "count", "cpu", "parallel", "run", "shuffle", "skip", "timeout"],
);
/// They change no result.
const REPORTING: Flags = (&["cover", "work", "x"], &["covermode", "coverpkg", "coverprofile"]);
/// They take over what polymut needs to set, or run something other than the tests.
const FOREIGN: [&str; 18] = [
    "C",
    "artifacts",
    "bench",
    "blockprofile",
    "c",
    "compiler",
    "cpuprofile",
    "exec",
    "fuzz",
    "fuzztime",
    "list",
    "memprofile",
    "mutexprofile",
    "n",
    "o",
    "outputdir",
    "overlay",
    "trace",
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCommand {
    pub env: Variables,
    pub patterns: Vec<String>,
    /// The value of `-vet`.
    pub vet: Option<String>,
    build_flags: Vec<String>,
    /// Those that go to the test programs.
    test_flags: Vec<String>,
}

/// A call of `go`.
pub struct Call {
    env: Variables,
    words: Vec<String>,
}

impl TestCommand {
    pub fn usual() -> Self {
        Self { patterns: vec!["./...".into()], ..Self::default() }
    }

    /// None for another program, or for what only a shell or `go test` itself can run.
    pub fn parse(text: &str) -> Option<Self> {
        let (env, words) = command_line::split(text)?;
        let mut words = words.strip_prefix(&["go", "test"].map(String::from))?.iter();
        let mut command = Self { env, ..Self::default() };
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix("--").or(word.strip_prefix('-')) else {
                if word.contains(['*', '?', '{']) || word.ends_with(".go") {
                    return None;
                }
                command.patterns.push(word.clone());
                continue;
            };
            let flag = flag.trim_start_matches("test.");
            let (name, value) =
                flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut whole = |(switches, valued): Flags| match valued.contains(&name) {
                true => Some(format!("-{name}={}", value.or_else(|| words.next().map(String::as_str))?)),
                false => switches.contains(&name).then(|| format!("-{flag}")),
            };
            if FOREIGN.contains(&name) {
                return None;
            } else if let Some(flag) = whole(BUILDING) {
                command.build_flags.push(flag);
            } else if let Some(flag) = whole(TESTING).or((name == "json").then(|| "-v".into())) {
                command.test_flags.push(flag);
            } else if let Some(flag) = whole((&[], &["vet"])) {
                command.vet = Some(flag["-vet=".len()..].into());
            } else if whole(REPORTING).is_none() {
                // The tests' own flag, or `-args`: no package can follow.
                command.test_flags.extend([word].into_iter().chain(words.by_ref()).cloned());
            }
        }
        if command.patterns.is_empty() {
            command.patterns.push(".".into());
        }
        Some(command)
    }

    /// `go list`, with this command's build flags.
    pub fn list(&self, options: &[&str], packages: &[String]) -> Call {
        self.call("list", &[&["-buildvcs=false"], options].concat(), packages)
    }

    /// Compiles these packages and their tests, and links nothing.
    pub fn compile(&self, packages: &[String]) -> Call {
        self.list(&["-export", "-test"], packages)
    }

    /// Builds and vets as this command does, and hands each test program to another command.
    pub fn hand_over(&self, receiver: &str, packages: &[String]) -> Call {
        let (receiver, vet) =
            (format!("-exec={receiver}"), self.vet.as_ref().map(|vet| format!("-vet={vet}")));
        let mut call = self.call(
            "test",
            &Vec::from_iter([receiver.as_str()].into_iter().chain(vet.as_deref())),
            packages,
        );
        call.words.extend(self.test_flags.iter().cloned());
        call
    }

    fn call(&self, verb: &str, options: &[&str], packages: &[String]) -> Call {
        let words = [verb]
            .into_iter()
            .chain(self.build_flags.iter().map(String::as_str))
            .chain(options.iter().copied());
        Call {
            env: self.env.clone(),
            words: words.map(String::from).chain(packages.iter().cloned()).collect(),
        }
    }
}

impl Call {
    pub fn with_overlay(mut self, overlay: &Path) -> Self {
        self.words.insert(1, format!("-overlay={}", overlay.display()));
        self
    }

    /// Takes a command that starts `go`.
    pub fn by(&self, mut go: Command) -> Command {
        go.args(&self.words).envs(self.env.iter().cloned());
        go
    }

    pub fn text(&self) -> Result<String> {
        command_line::join(&self.env, ["go"].into_iter().chain(self.words.iter().map(String::as_str)))
    }
}

#[cfg(test)]
mod tests {
    use super::TestCommand;

    #[test]
    fn the_build_keeps_only_the_flags_that_build() {
        let command =
            TestCommand::parse("A=b go test -run 'X$' -tags x ./a -cover --race ./b -db y").unwrap();
        let expected = "A=b go list '-tags=x' -race '-buildvcs=false' -export -test ./a ./b";
        assert_eq!(command.compile(&command.patterns).text().unwrap(), expected);
        assert_eq!(command.test_flags, ["-run=X$", "-db", "y"]);
    }

    #[test]
    fn other_programs_and_uses_are_not_taken_apart() {
        for text in ["gotestsum", "go vet", "go test $(go list ./...)", "go test -exec sudo", "go test ./a/*"]
        {
            assert_eq!(TestCommand::parse(text), None, "{text}");
        }
    }
}

//! The units of a cargo project: each test program, and each library's doctests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::nextest::Suite;
use crate::adapters::cargo::build::doctests::Doctests;
use crate::adapters::cargo::build::{Invocation, Tree};
use crate::adapters::programs::{Overseer, Programs, Reader};
use crate::process::stdout_of;

/// libtest's options that only shape its report, which has to stay in the usual format.
const OUTPUT_FLAGS: [&str; 5] = ["-q", "--quiet", "--nocapture", "--no-capture", "--show-output"];
const OUTPUT_OPTIONS: [&str; 3] = ["--format", "--color", "--logfile"];
const IGNORED_FLAGS: [&str; 2] = ["--ignored", "--include-ignored"];
/// A backtrace takes fifty times as long as a failing test.
const NO_BACKTRACE: (&str, &str) = ("RUST_BACKTRACE", "0");

#[derive(Clone, Copy)]
pub enum Source {
    /// An index into the plan's tests.
    Program(usize),
    Doctests(usize),
}

pub struct Unit {
    pub name: String,
    pub source: Source,
    /// In their own order.
    keys: Vec<String>,
    is_sealed: bool,
    pub kind: Kind,
    start: Invocation,
    /// The crate's root, and then its other files.
    files: Vec<PathBuf>,
}

pub enum Kind {
    Libtest,
    /// With `harness = false`, the program is one test.
    Bare,
    Doctests(Doctests),
    Nextest(Suite),
}

impl Unit {
    /// Those that hold any test.
    pub fn all(tree: &Tree) -> Result<Vec<Self>> {
        let programs = (0..tree.plan.tests.len()).map(Source::Program);
        let sources = programs.chain((0..tree.plan.doctests.len()).map(Source::Doctests));
        let mut units = sources.map(|source| Self::open(tree, source)).collect::<Result<Vec<_>>>()?;
        units.retain(|unit| match &unit.kind {
            Kind::Doctests(doctests) => doctests.count > 0 || doctests.failure.is_some(),
            _ => !unit.keys.is_empty(),
        });
        Ok(units)
    }

    pub fn open(tree: &Tree, source: Source) -> Result<Self> {
        match source {
            Source::Program(index) => Self::program(tree, index),
            Source::Doctests(index) => {
                let (start, doctests) = (tree.adapt(&tree.plan.doctests[index]), Doctests::of(tree, index)?);
                Ok(Self {
                    name: format!("{} doctests", start.variable("CARGO_PKG_NAME")),
                    keys: doctests.runnable.iter().map(|doctest| doctest.name.clone()).collect(),
                    is_sealed: tree.links_only_sealed(&start),
                    kind: Kind::Doctests(doctests),
                    files: Vec::new(),
                    source,
                    start,
                })
            }
        }
    }

    fn program(tree: &Tree, index: usize) -> Result<Self> {
        let (built_from, start) = &tree.plan.tests[index];
        let (rustc, mut start) = (&tree.plan.crates[*built_from].rustc, tree.adapt(start));
        let (root, target) = (rustc.crate_root(), rustc.value("--crate-name").unwrap_or_default());
        let (kind, keys) = if tree.plan.uses_nextest {
            let (suite, names) = Suite::open(tree, index)?;
            (Kind::Nextest(suite), names)
        } else if rustc.has("--test") {
            start.arguments = without_output_options(&start.arguments);
            (Kind::Libtest, if start.program.exists() { listed(&start)? } else { Vec::new() })
        } else {
            (Kind::Bare, vec![target.into()])
        };
        let path = root.strip_prefix(rustc.package()).unwrap_or(&root).display();
        let name = format!("{} {target} {path}", rustc.variable("CARGO_PKG_NAME"));
        let sources = tree.product(*built_from).into_iter().flat_map(|product| product.sources);
        let files = [root.clone()].into_iter().chain(sources).collect();
        Ok(Self {
            name,
            source: Source::Program(index),
            keys,
            is_sealed: tree.is_sealed(*built_from),
            kind,
            start,
            files,
        })
    }
}

impl Programs for Unit {
    fn keys(&self) -> &[String] {
        &self.keys
    }

    fn is_sealed(&self) -> bool {
        self.is_sealed
    }

    fn reader(&self) -> Option<Reader> {
        matches!(self.kind, Kind::Libtest).then_some(super::libtest::read)
    }

    fn whole(&self, on_one_thread: bool) -> Command {
        let mut command = self.start.command();
        command.envs([NO_BACKTRACE]).envs(on_one_thread.then_some(("RUST_TEST_THREADS", "1")));
        command
    }

    fn part(&self, keys: &[&String]) -> (Command, bool) {
        let (mut command, should_fail) = match &self.kind {
            Kind::Libtest => {
                let mut start = self.start.clone();
                start.arguments.retain(|word| IGNORED_FLAGS.contains(&word.as_str()));
                let mut command = start.command();
                command.args(["--test-threads=1", "--exact"]).args(keys);
                (command, false)
            }
            Kind::Nextest(suite) => (suite.attempt(keys[0], 1), false),
            Kind::Bare => (self.start.command(), false),
            Kind::Doctests(doctests) => {
                let doctest = &doctests.runnable[self.keys.partition_point(|key| key < keys[0])];
                (doctest.command(&self.start), doctest.should_fail)
            }
        };
        command.envs([NO_BACKTRACE]);
        (command, should_fail)
    }

    fn overseer(&self) -> Option<&dyn Overseer> {
        if let Kind::Nextest(suite) = &self.kind { Some(suite) } else { None }
    }

    /// The file of the innermost module in a test's path that has one.
    fn file_of(&self, key: &str) -> Option<PathBuf> {
        let Some(root) = self.files.first() else {
            return Some(self.start.dir.join(key.split(" - ").next()?));
        };
        let module = root.with_file_name(key.replace("::", "/"));
        let modules = module.ancestors().skip(1).take(key.matches("::").count());
        let mut candidates =
            modules.flat_map(|module: &Path| [module.with_extension("rs"), module.join("mod.rs")]);
        Some(candidates.find(|file| self.files.contains(file)).unwrap_or_else(|| root.clone()))
    }
}

fn without_output_options(arguments: &[String]) -> Vec<String> {
    let (mut kept, mut words) = (Vec::new(), arguments.iter());
    while let Some(word) = words.next() {
        if OUTPUT_OPTIONS.contains(&word.as_str()) {
            words.next();
        } else if !OUTPUT_FLAGS.iter().chain(&OUTPUT_OPTIONS).any(|name| word.split('=').next() == Some(name))
        {
            kept.push(word.clone());
        }
    }
    kept
}

/// The tests that a program would run.
fn listed(start: &Invocation) -> Result<Vec<String>> {
    let list = |more: &[&str]| -> Result<Vec<String>> {
        let text = stdout_of(start.command().args(["--list", "--format=terse"]).args(more))?;
        let names =
            text.lines().filter_map(|line| line.strip_suffix(": test").or(line.strip_suffix(": benchmark")));
        Ok(names.map(String::from).collect())
    };
    let mut names = list(&[])?;
    if !names.is_empty() && !IGNORED_FLAGS.iter().any(|flag| start.has(flag)) {
        let ignored: HashSet<String> = list(&["--ignored"])?.into_iter().collect();
        names.retain(|name| !ignored.contains(name));
    }
    Ok(names)
}

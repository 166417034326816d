//! A test program as nextest runs it: each test in a process of its own.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;

use crate::adapters::cargo::build::nextest::{ATTEMPTS_VARIABLE, Selection};
use crate::adapters::cargo::build::{Invocation, Mode, Tree};
use crate::adapters::programs::{Overseer, PATH_VARIABLE};

const RUN_VARIABLE: &str = "NEXTEST_RUN_ID";
const NO_SWITCHES: &str = "/dev/null";

pub struct Suite {
    tests: HashMap<String, Invocation>,
    /// The program that gave nextest the list of tests.
    lister: PathBuf,
    patience: Option<Duration>,
    has_own_harness: bool,
    /// Ends the run's id, by which tests name what they share.
    run: Cell<u128>,
}

impl Suite {
    /// Also returns the tests' names, in order.
    pub fn open(tree: &Tree, index: usize) -> Result<(Self, Vec<String>)> {
        let Selection { tests, patience } = Selection::of(tree.plan, index)?;
        let (built_from, start) = &tree.plan.tests[index];
        let names = tests.iter().map(|(name, _)| name.clone()).collect();
        let suite = Self {
            tests: tests.into_iter().map(|(name, test)| (name, tree.adapt(&test))).collect(),
            lister: Tree::shared(tree.plan, Mode::Woven).adapt(start).program,
            patience,
            has_own_harness: !tree.plan.crates[*built_from].rustc.has("--test"),
            run: Cell::default(),
        };
        Ok((suite, names))
    }

    pub fn begin_run(&self) -> Result<()> {
        self.run.set(std::time::UNIX_EPOCH.elapsed()?.as_nanos() % (1 << 48));
        Ok(())
    }

    pub fn attempt(&self, name: &str, attempt: u32) -> Command {
        let (test, mut command) = (&self.tests[name], self.tests[name].command());
        let noted = test.variable(RUN_VARIABLE);
        let id = format!("{}-{:012x}", noted.rsplit_once('-').unwrap_or_default().0, self.run.get());
        let retry = if attempt > 1 { format!("#{attempt}") } else { String::new() };
        let attempt_id = test.variable("NEXTEST_ATTEMPT_ID").replacen(noted, &id, 1) + &retry;
        let own = [
            (RUN_VARIABLE, id),
            ("NEXTEST_ATTEMPT", attempt.to_string()),
            ("NEXTEST_ATTEMPT_ID", attempt_id),
        ];
        command.envs(own.into_iter().filter(|(variable, _)| test.env.contains_key(*variable)));
        command
    }
}

impl Overseer for Suite {
    fn retry(&self, key: &str, attempt: u32) -> Option<Command> {
        let attempts: u32 = self.tests[key].variable(ATTEMPTS_VARIABLE).parse().ok()?;
        (attempt <= attempts).then(|| self.attempt(key, attempt))
    }

    fn patience(&self) -> Option<Duration> {
        self.patience
    }

    fn lists_late(&self) -> bool {
        self.has_own_harness
    }

    fn lists_the_same(&self, switches: &Path) -> Result<bool> {
        let Some(test) = self.tests.values().next() else { return Ok(true) };
        let list = |program: &Path, switches: &Path, more: &[&str]| -> Result<_> {
            let mut command =
                Invocation { program: program.into(), arguments: Vec::new(), ..test.clone() }.command();
            command.args(["--list", "--format", "terse"]).args(more).stdin(Stdio::null());
            let output = command.env("NEXTEST_TEST_PHASE", "list").env(PATH_VARIABLE, switches).output()?;
            let mut lines: Vec<String> =
                String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect();
            lines.sort();
            Ok((output.status, lines))
        };
        for more in [&[][..], &["--ignored"]] {
            if list(&test.program, switches, more)? != list(&self.lister, Path::new(NO_SWITCHES), more)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

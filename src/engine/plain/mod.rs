//! The plain rung, which defines every verdict: splice one mutant, build, and run the test command.

mod kills;
pub mod switched;
mod together;
mod trial;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use parking_lot::RwLock;

use super::denied::Denied;
use super::pool::Ports;
use super::{Ledger, Workshop, queue};
use crate::adapters::{Adapter, Commands};
use crate::problem::Problem;
use crate::process::Finished;
use crate::scratch::{Inventory, Sandbox};
use crate::source::SourceFile;
use crate::verdict::Rung;
use switched::Switches;

/// A build can be endless too, where constants are computed by the compiler.
const LEAST_BUILD_LIMIT: Duration = Duration::from_secs(120);

/// What the fast engine learnt about the tests.
#[derive(Default)]
pub struct Habits {
    /// They have failed with no mutant.
    pub is_unsteady: bool,
}

struct Plain<'a> {
    adapter: &'a dyn Adapter,
    files: &'a [SourceFile],
    workshop: &'a Workshop<'a>,
    ledger: &'a Ledger<'a>,
    commands: Commands,
    /// Where mutants are switched on in woven text, in place of being spliced.
    switches: Option<&'a Switches<'a>>,
    limits: (Option<Duration>, Option<Duration>),
    /// Each kill needs its own control.
    is_careful: AtomicBool,
    is_unsteady: AtomicBool,
    is_broken: AtomicBool,
    /// Held for writing by a trial that must have the machine to itself.
    floor: RwLock<()>,
}

#[derive(Default)]
struct Hand {
    number: usize,
    copy: Option<(Sandbox, Inventory)>,
    /// Kills since the tests last passed here with no mutant.
    unconfirmed: usize,
}

impl queue::Hand for Hand {}

pub fn judge(
    adapter: &dyn Adapter,
    files: &[SourceFile],
    workshop: &Workshop,
    ledger: &Ledger,
    habits: Habits,
) -> Result<()> {
    if ledger.pending().is_empty() {
        return Ok(());
    }
    let mut plain = Plain::new(adapter, files, workshop, ledger, None)?;
    let (mut hands, _ports) = plain.start(&habits)?;
    plain.judge_all(&mut hands, |_| true)
}

/// Fails as the user's own command does, with no mutant and nothing woven.
pub fn check_baseline(adapter: &dyn Adapter, workshop: &Workshop, ledger: &Ledger) -> Result<()> {
    let _ports = Ports::take();
    Plain::new(adapter, &[], workshop, ledger, None)?.baseline(&mut Hand::default())
}

impl<'a> Plain<'a> {
    fn new(
        adapter: &'a dyn Adapter,
        files: &'a [SourceFile],
        workshop: &'a Workshop,
        ledger: &'a Ledger,
        switches: Option<&'a Switches>,
    ) -> Result<Self> {
        Ok(Self {
            adapter,
            files,
            workshop,
            ledger,
            commands: adapter.commands()?,
            switches,
            limits: (None, None),
            is_careful: AtomicBool::new(workshop.settings.setup.is_some()),
            is_unsteady: AtomicBool::new(false),
            is_broken: AtomicBool::new(false),
            floor: RwLock::default(),
        })
    }

    /// Runs the baseline. The ports are held for as long as the tests may use them.
    fn start(&mut self, habits: &Habits) -> Result<(Vec<Hand>, Option<Ports>)> {
        let hand = |number| Hand { number, ..Hand::default() };
        let (mut hands, ports) = (Vec::from_iter((0..self.workshop.jobs).map(hand)), Ports::take());
        self.baseline(&mut hands[0])?;
        if self.workshop.ignores_static {
            self.ledger
                .note("ignore-static does not apply to mutants that take the whole test command".into());
        }
        // What a mutant leaves in a database outlives its copy.
        *self.is_careful.get_mut() |= ports.were_used() || habits.is_unsteady;
        *self.is_unsteady.get_mut() = habits.is_unsteady;
        Ok((hands, ports.if_needed(&self.workshop.settings)))
    }

    fn habits(&self) -> Habits {
        Habits { is_unsteady: self.is_unsteady.load(Relaxed) }
    }

    fn test_command(&self) -> &str {
        self.switches.and(self.adapter.test_after_build()).unwrap_or(&self.commands.test)
    }

    fn rung(&self) -> Rung {
        if self.switches.is_some() { Rung::Fresh } else { Rung::Plain }
    }

    fn baseline(&mut self, hand: &mut Hand) -> Result<()> {
        self.ledger.stage("plain baseline");
        let sandbox = self.sandbox(hand)?;
        let require = |command: &str, failure: &str| -> Result<Finished> {
            let finished = sandbox.run(sandbox.shell(command), None)?;
            if finished.passed() {
                return Ok(finished);
            }
            if let Some(denied) = Denied::read(&finished.output, &sandbox.home) {
                return Err(denied.into());
            }
            let title = format!("{failure} with no mutant: `{command}`");
            let (copy, own) = (sandbox.dir.to_string_lossy(), self.workshop.settings.path.to_string_lossy());
            let next = "make that command pass, or name another with --test-command";
            Err(Problem::red(title, next).cause(finished.output.replace(&*copy, &own)).into())
        };
        // Woven text is only known to compile as the test command compiles it.
        let build =
            self.commands.build.as_ref().map(|own| self.switches.map_or(own, |_| &self.commands.test));
        let build = build.map(|build| require(build, "the project does not build")).transpose()?;
        let tests = require(self.test_command(), "the tests fail, or none is found,")?;
        let build_limit = build.map(|build| (10 * build.elapsed).max(LEAST_BUILD_LIMIT));
        self.limits = (build_limit, Some(self.workshop.time_limit(tests.elapsed)));
        Ok(())
    }

    /// The hand's copy, as it was before any test ran in it.
    fn sandbox<'h>(&self, hand: &'h mut Hand) -> Result<&'h Sandbox> {
        let (sandbox, inventory) = match hand.copy.take() {
            Some(copy) => copy,
            None => {
                let mut sandbox = self.workshop.sandbox(self.adapter, hand.number, true)?;
                self.switches.map(|switches| switches.furnish(self.adapter, &mut sandbox)).transpose()?;
                let inventory = Inventory::take(&sandbox);
                // The first run in a copy builds it, which must not count as a mutant's time.
                if self.switches.is_some() && self.limits.0.is_some() {
                    sandbox.run(sandbox.shell(&self.commands.test), self.limits.0)?;
                }
                (sandbox, inventory)
            }
        };
        inventory.tidy(&sandbox);
        Ok(&hand.copy.insert((sandbox, inventory)).0)
    }
}

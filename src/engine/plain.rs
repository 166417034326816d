//! The plain rung, which defines every verdict: splice one mutant, build, and run the test command.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use parking_lot::RwLock;

use super::denied::Denied;
use super::pool::Ports;
use super::switched::Switches;
use super::{Ledger, Workshop, queue};
use crate::adapters::{Adapter, Commands};
use crate::problem::Problem;
use crate::process::Finished;
use crate::scratch::{Inventory, Sandbox};
use crate::source::SourceFile;
use crate::verdict::{MutantRef, Rung, Status, Verdict};

/// Where controls are not run for every kill, one is run after this many.
const KILLS_PER_CONTROL: usize = 12;
/// Halving a group as small as this takes more runs than judging its members.
const SMALLEST_GROUP: usize = 4;
/// A build can be endless too, where constants are computed by the compiler.
const LEAST_BUILD_LIMIT: Duration = Duration::from_secs(120);

/// What the fast engine learnt about the tests.
#[derive(Default)]
pub struct Habits {
    /// They have failed with no mutant.
    pub is_unsteady: bool,
}

pub struct Plain<'a> {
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
pub struct Hand {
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
    pub fn new(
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
    pub fn start(&mut self, habits: &Habits) -> Result<(Vec<Hand>, Option<Ports>)> {
        let hand = |number| Hand { number, ..Hand::default() };
        let (mut hands, ports) = (Vec::from_iter((0..self.workshop.jobs).map(hand)), Ports::take());
        self.baseline(&mut hands[0])?;
        // What a mutant leaves in a database outlives its copy.
        *self.is_careful.get_mut() |= ports.were_used() || habits.is_unsteady;
        *self.is_unsteady.get_mut() = habits.is_unsteady;
        Ok((hands, ports.if_needed(&self.workshop.settings)))
    }

    pub fn judge_all(&self, hands: &mut [Hand], is_wanted: impl Fn(&MutantRef) -> bool) -> Result<()> {
        self.ledger.stage(if self.switches.is_some() { "fresh trials" } else { "plain trials" });
        let pending = || Vec::from_iter(self.ledger.pending().into_iter().filter(&is_wanted));
        while !pending().is_empty() {
            queue::drain(hands, [pending()], |hand, mutant| self.judge(hand, mutant))?;
            queue::each(hands, |hand| if hand.unconfirmed == 0 { Ok(()) } else { self.confirm(hand) })?;
        }
        Ok(())
    }

    pub fn habits(&self) -> Habits {
        Habits { is_unsteady: self.is_unsteady.load(Relaxed) }
    }

    pub fn splicing(mut self, hands: &mut [Hand]) -> Result<Self> {
        self.switches = None;
        // The test command may build more than the build command does.
        self.limits.1 = self.limits.0.max(self.limits.1);
        hands.iter_mut().for_each(|hand| hand.copy = None);
        // A build that was left out has had no part in the time limit, and has not met the user's own text.
        if self.adapter.test_after_build().is_some() {
            self.baseline(&mut hands[0])?;
        }
        Ok(self)
    }

    fn test_command(&self) -> &str {
        self.switches.and(self.adapter.test_after_build()).unwrap_or(&self.commands.test)
    }

    /// Splices each group at once, and halves those that fail. Returns the members of the smallest that do.
    pub fn failing_together(
        &self,
        hands: &mut [Hand],
        mut groups: Vec<Vec<MutantRef>>,
    ) -> Result<Vec<MutantRef>> {
        let mut failing = Vec::new();
        while !groups.is_empty() {
            let runs = queue::drain(hands, [std::mem::take(&mut groups)], |hand, group| {
                Ok((self.spliced_trial(hand, &group)?.status != Status::Survived).then_some(group))
            })?;
            for group in runs.into_iter().flatten() {
                if group.len() <= SMALLEST_GROUP {
                    failing.extend(group);
                } else {
                    groups.extend(group.chunks(group.len().div_ceil(2)).map(Vec::from));
                }
            }
        }
        Ok(failing)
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
    pub fn sandbox<'h>(&self, hand: &'h mut Hand) -> Result<&'h Sandbox> {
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

    fn judge(&self, hand: &mut Hand, mutant: MutantRef) -> Result<()> {
        let was_steady = !self.is_unsteady.load(Relaxed);
        let verdict = if self.is_careful.load(Relaxed) {
            self.careful_trial(hand, mutant)?
        } else {
            let _shared = self.floor.read();
            self.trial(hand, mutant)?
        };
        if was_steady && self.is_unsteady.load(Relaxed) && is_detected(&verdict) {
            return Ok(());
        }
        if is_detected(&verdict) && !self.is_careful.load(Relaxed) {
            hand.unconfirmed += 1;
        }
        self.ledger.settle(mutant, verdict);
        if hand.unconfirmed >= KILLS_PER_CONTROL { self.confirm(hand) } else { Ok(()) }
    }

    /// Runs a control for the hand's recent kills.
    fn confirm(&self, hand: &mut Hand) -> Result<()> {
        let _shared = self.floor.read();
        hand.unconfirmed = 0;
        if !self.control(hand)? {
            self.distrust();
        }
        Ok(())
    }

    /// The tests can fail with no mutant, so this rung's kills so far are taken back.
    fn distrust(&self) {
        self.is_careful.store(true, Relaxed);
        if !self.is_unsteady.swap(true, Relaxed) {
            self.ledger.retract(|_, verdict| verdict.judged_by == Some(self.rung()) && is_detected(verdict));
        }
    }

    /// A kill counts when it comes straight after a control that passed. Unsteady tests must give it three times.
    fn careful_trial(&self, hand: &mut Hand, mutant: MutantRef) -> Result<Verdict> {
        if !self.is_unsteady.load(Relaxed) {
            let _shared = self.floor.read();
            if self.control(hand)? {
                return self.trial(hand, mutant);
            }
            self.distrust();
        }
        let _alone = self.floor.write();
        let mut verdict = Verdict::default();
        for _ in 0..3 {
            if !self.recover(hand)? {
                return Ok(Verdict::new(Status::RuntimeError, self.rung()).because(super::BROKEN));
            }
            verdict = self.trial(hand, mutant)?;
            if verdict.status != Status::Killed {
                break;
            }
        }
        Ok(verdict)
    }

    /// Whether the tests pass with no mutant, in a new copy if need be.
    fn recover(&self, hand: &mut Hand) -> Result<bool> {
        for _ in 0..if self.is_broken.load(Relaxed) { 0 } else { super::TRIES_BEFORE_BROKEN } {
            if self.control(hand)? {
                return Ok(true);
            }
            hand.copy = None;
        }
        self.is_broken.store(true, Relaxed);
        self.ledger.note(super::BROKEN.into());
        Ok(false)
    }

    fn control(&self, hand: &mut Hand) -> Result<bool> {
        Ok(self.build_and_test(self.sandbox(hand)?)?.status == Status::Survived)
    }

    fn trial(&self, hand: &mut Hand, mutant: MutantRef) -> Result<Verdict> {
        match self.switches {
            Some(switches) => self.build_and_test(&switches.with(self.sandbox(hand)?, mutant)),
            None => self.spliced_trial(hand, &[mutant]),
        }
    }

    /// The mutants are in order of position, and none overlaps another.
    fn spliced_trial(&self, hand: &mut Hand, mutants: &[MutantRef]) -> Result<Verdict> {
        let (sandbox, by_file) =
            (self.sandbox(hand)?, || mutants.chunk_by(|one, other| one.file == other.file));
        for own in by_file() {
            let file = &self.files[own[0].file];
            sandbox.write(file, &file.spliced_all(own.iter().map(|mutant| mutant.index)))?;
        }
        let verdict = self.build_and_test(sandbox)?;
        if let Some((sandbox, inventory)) = &mut hand.copy {
            for file in by_file().map(|own| &self.files[own[0].file]) {
                sandbox.write(file, &file.text)?;
                // The file's new time is what tells build tools that it changed back.
                inventory.accept(&sandbox.path_of(file)?);
            }
        }
        Ok(verdict)
    }

    fn build_and_test(&self, sandbox: &Sandbox) -> Result<Verdict> {
        if let Some(build) = self.commands.build.as_ref().filter(|_| self.switches.is_none())
            && !sandbox.run(sandbox.shell(build), self.limits.0)?.passed()
        {
            return Ok(Verdict::new(Status::CompileError, Rung::Plain));
        }
        let status = match sandbox.run(sandbox.shell(self.test_command()), self.limits.1)?.status {
            Some(status) if status.success() => Status::Survived,
            Some(_) => Status::Killed,
            None => Status::Timeout,
        };
        Ok(Verdict::new(status, self.rung()))
    }
}

fn is_detected(verdict: &Verdict) -> bool {
    matches!(verdict.status, Status::Killed | Status::Timeout)
}

//! Tests that fail with no mutant: spoilt state, a fight between workers, flakiness, or a broken service.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::baseline::failed_keys;
use super::session::{Part, Session, passed};
use super::standing::Standing;
use super::suite::{TestIndex, Unit};
use super::worker::{Answer, Worker};
use crate::engine::{BROKEN, TRIES_BEFORE_BROKEN, queue};
use crate::protocol::Request;
use crate::verdict::{Status, TestId};

/// A killer is trusted after this many passes in a row with no mutant.
const PASSES_FOR_TRUST: u32 = 8;
/// Each worker's runs of a unit in search of a fight, at the least.
const RUNS_SIDE_BY_SIDE: u32 = 3;

impl Session<'_> {
    /// Takes back a test's kills, once. From now on each is reproduced, and the audit looks into it.
    pub fn doubt(&self, unit: &Unit, test: TestIndex) {
        let mut standing = unit.test(test).standing.lock();
        standing.is_fickle |= standing.is_vetted;
        if !std::mem::replace(&mut standing.is_doubted, true) && standing.kills > 0 {
            self.ledger.retract(|_, verdict| verdict.killed_by.contains(&unit.test(test).id));
        }
    }

    /// Finds out why a whole unit failed with no mutant, and mends it. Returns whether the unit passes again.
    pub fn recover(&self, worker: &mut Worker, unit: &Unit) -> Result<bool> {
        let _alone = self.floor.write();
        let answer = self.run_alone(worker, unit)?;
        if passed(&answer) {
            return self.explain_upset(worker, unit, &[]).map(|()| true);
        }
        let mut failed: Vec<String> = Vec::new();
        for tries in 0..TRIES_BEFORE_BROKEN {
            worker.discard();
            let answer = self.run_alone(worker, unit)?;
            if passed(&answer) {
                // A first new copy mends what a mutant spoilt. Tests that failed in one are flaky.
                self.name_flaky(unit, &failed);
                return Ok(tries == 0 || !failed.is_empty());
            }
            self.is_unsteady.store(true, Relaxed);
            failed.extend(answer.iter().flat_map(failed_keys));
        }
        self.is_broken.store(true, Relaxed);
        self.ledger.note(BROKEN.into());
        Ok(false)
    }

    /// A unit failed and then passed, with nothing mended. Alone, a flaky test fails again and a fighting one does not.
    pub fn explain_upset(&self, worker: &mut Worker, unit: &Unit, failed_before: &[String]) -> Result<()> {
        self.is_unsteady.store(true, Relaxed);
        let mut failed = Vec::new();
        for _ in 0..PASSES_FOR_TRUST {
            failed.extend(self.run_alone(worker, unit)?.iter().flat_map(failed_keys));
        }
        let could_fight = self.workers > 1 && !self.is_serial.load(Relaxed);
        if failed.is_empty() && could_fight {
            self.is_serial.store(true, Relaxed);
            self.ledger.note(
                "some tests fail beside other workers, so they run one at a time; \
                to keep the speed, choose their port or database by POLYMUT_WORKER"
                    .into(),
            );
            self.ledger.retract(|_, verdict| verdict.status == Status::Killed);
            return Ok(());
        }
        failed.extend(failed_before.iter().filter(|_| !could_fight).cloned());
        self.name_flaky(unit, &failed);
        Ok(())
    }

    fn run_alone(&self, worker: &mut Worker, unit: &Unit) -> Result<Answer> {
        let answer = self.ask_now(worker, &Request { record: true, ..self.request(Part::whole(unit)) })?;
        if passed(&answer) {
            unit.record_whole_pass();
        }
        Ok(answer)
    }

    fn name_flaky(&self, unit: &Unit, keys: &[String]) {
        let tests: Vec<TestIndex> = keys.iter().filter_map(|key| unit.find(key)).collect();
        for &test in &tests {
            unit.mark_flaky(test);
            self.ledger.note(format!("flaky test, whose failures do not count: {}", unit.test(test).name));
        }
        let flaky: HashSet<TestId> = tests.iter().map(|&test| unit.test(test).id).collect();
        self.ledger
            .retract_reused_too(|_, verdict| verdict.killed_by.iter().any(|test| flaky.contains(test)));
    }

    /// Reruns killers with no mutant: the doubted ones always, the others while the budget lasts.
    pub fn audit(&self, workers: &mut [Worker], budget: Duration) -> Result<()> {
        let started = Instant::now();
        let audit = |worker: &mut Worker, unit: &Unit| {
            while started.elapsed() < budget {
                let due =
                    killers(unit, |standing| !standing.is_doubted && standing.passes < PASSES_FOR_TRUST);
                let part = Part { unit, fresh: false, tests: Some(&due) };
                if due.is_empty() || !self.control(worker, part)? {
                    break;
                }
                // A control credits a test that it runs alone.
                for &test in due.iter().filter(|_| due.len() > 1) {
                    unit.test(test).standing.lock().passes += 1;
                }
            }
            Ok(())
        };
        queue::drain(workers, self.units.iter().map(|unit| vec![unit]), audit)?;
        self.units.iter().try_for_each(|unit| self.inquire(workers, unit))
    }

    /// Runs a unit that has doubted killers in all workers at once, which brings out a fight or a flaky test.
    fn inquire(&self, workers: &mut [Worker], unit: &Unit) -> Result<()> {
        // One that only needs its order has by now passed as many whole runs as this would make.
        let is_proven = |standing: Standing| !standing.is_fickle && standing.whole_passes >= PASSES_FOR_TRUST;
        let doubted =
            killers(unit, |standing| standing.is_doubted && !standing.is_cleared && !is_proven(standing));
        if doubted.is_empty() || self.is_broken.load(Relaxed) {
            return Ok(());
        }
        let runs = PASSES_FOR_TRUST.div_ceil(self.workers as u32).max(RUNS_SIDE_BY_SIDE);
        let passes = queue::each(workers, |worker| {
            (0..runs).try_fold(true, |so_far, _| Ok(so_far && self.control(worker, Part::whole(unit))?))
        })?;
        if passes.contains(&false) {
            return self.recover(&mut workers[0], unit).map(drop);
        }
        doubted.iter().for_each(|&test| unit.test(test).standing.lock().is_cleared = true);
        Ok(())
    }
}

fn killers(unit: &Unit, is_wanted: impl Fn(Standing) -> bool) -> Vec<TestIndex> {
    let is_due = |&test: &TestIndex| {
        let standing = unit.standing(test);
        (standing.kills > 0 || standing.is_fickle) && !standing.is_flaky && is_wanted(standing)
    };
    (0..unit.tests.len() as TestIndex).filter(is_due).collect()
}

//! Tests that fail with no mutant: spoilt state, a fight between workers, flakiness, or a broken service.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::baseline::failed_keys;
use super::session::{Part, Session, passed};
use super::suite::{TestIndex, Unit};
use super::worker::{Answer, Worker};
use crate::engine::{BROKEN, TRIES_BEFORE_BROKEN, queue};
use crate::protocol::Request;
use crate::verdict::TestId;

/// A killer is trusted after this many passes in a row with no mutant.
const PASSES_FOR_TRUST: u32 = 8;

impl Session<'_> {
    /// Finds out why a whole unit failed with no mutant, and mends it. Returns whether the unit passes again.
    pub fn recover(&self, worker: &mut Worker, unit: &Unit) -> Result<bool> {
        let _alone = self.floor.write();
        self.is_unsteady.store(true, Relaxed);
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
            self.retract(&unit.tests.iter().map(|test| test.id).collect());
            return Ok(());
        }
        failed.extend(failed_before.iter().filter(|_| !could_fight).cloned());
        self.name_flaky(unit, &failed);
        Ok(())
    }

    fn run_alone(&self, worker: &mut Worker, unit: &Unit) -> Result<Answer> {
        let answer = self.ask_now(worker, &Request { record: true, ..self.request(Part::whole(unit)) })?;
        if passed(&answer) {
            unit.tests.iter().for_each(|test| test.standing.lock().passes += 1);
        }
        Ok(answer)
    }

    fn name_flaky(&self, unit: &Unit, keys: &[String]) {
        let tests: Vec<TestIndex> = keys.iter().filter_map(|key| unit.find(key)).collect();
        for &test in &tests {
            unit.mark_flaky(test);
            self.ledger.note(format!("flaky test, whose failures do not count: {}", unit.test(test).name));
        }
        self.retract(&tests.iter().map(|&test| unit.test(test).id).collect());
    }

    fn retract(&self, tests: &HashSet<TestId>) {
        self.ledger.retract(|_, verdict| verdict.killed_by.iter().any(|test| tests.contains(test)));
    }

    /// Reruns with no mutant the killers that have not passed often enough. Only those that have never
    /// failed so are let off when the time is up.
    pub fn audit(&self, workers: &mut [Worker], budget: Duration) -> Result<()> {
        let started = Instant::now();
        let audit = |worker: &mut Worker, unit: &Unit| {
            for _ in 0..PASSES_FOR_TRUST {
                let is_due = |&test: &TestIndex| {
                    let standing = unit.standing(test);
                    let is_unproven =
                        standing.kills > 0 && !standing.is_flaky && standing.passes < PASSES_FOR_TRUST;
                    is_unproven && (standing.strikes > 0 || started.elapsed() < budget)
                };
                let due: Vec<TestIndex> = (0..unit.tests.len() as TestIndex).filter(is_due).collect();
                if due.is_empty() {
                    break;
                }
                let can_stand_alone = due.iter().all(|&test| unit.standing(test).strikes == 0);
                let part = Part { unit, fresh: false, tests: Some(&due) };
                if !(can_stand_alone && self.control(worker, part)?
                    || self.control(worker, Part::whole(unit))?)
                {
                    return self.recover(worker, unit).map(drop);
                }
                due.iter().for_each(|&test| unit.test(test).standing.lock().passes += 1);
            }
            Ok(())
        };
        queue::drain(workers, self.units.iter().map(|unit| vec![unit]), audit).map(drop)
    }
}

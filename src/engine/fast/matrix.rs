//! Finds every test that detects a mutant, where a verdict needs only one.

use std::collections::BTreeSet;

use anyhow::Result;

use super::baseline::failed_keys;
use super::session::{Candidate, Part, Session};
use super::suite::{TestIndex, Unit};
use super::worker::Worker;
use crate::engine::queue;
use crate::protocol::{Outcome, Request};
use crate::scratch::channel::Silence;

/// An endless mutant costs its whole limit in each test, so its row ends after this many.
const MOST_ENDLESS_RUNS: usize = 8;

impl Session<'_> {
    pub fn find_all_killers(&self, workers: &mut [Worker], candidates: &[Candidate]) -> Result<()> {
        let is_detected = |candidate: &&Candidate| {
            let verdict = self.ledger.verdict(candidate.mutant);
            !verdict.reused && verdict.status.is_detected()
        };
        let detected: Vec<&Candidate> = candidates.iter().filter(is_detected).collect();
        let lanes = self.units.iter().map(|unit| {
            let reached = detected.iter().filter(|it| it.switch.is_none_or(|switch| unit.reaches(switch.0)));
            reached.map(|&candidate| (unit, candidate)).collect()
        });
        queue::drain(workers, lanes, |worker, (unit, candidate)| {
            let killers = self.killers(worker, unit, candidate)?.into_iter();
            let steady = killers.filter(|&test| !unit.standing(test).is_flaky);
            self.ledger.add_killers(candidate.mutant, steady.map(|test| unit.test(test).id));
            Ok(())
        })?;
        Ok(())
    }

    /// Runs the tests in their own order from a fresh load. Where one ends the run, the others run without it.
    fn killers(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
    ) -> Result<BTreeSet<TestIndex>> {
        let is_local = !candidate.needs_own_run_in(unit) && !candidate.is_loading_in(unit);
        let reaching = candidate.switch.and_then(|switch| unit.reaching.get(&switch.0)).filter(|_| is_local);
        let reaching = reaching.filter(|tests| tests.iter().all(|&test| unit.standing(test).stands_alone()));
        let all = Vec::from_iter(0..unit.tests.len() as TestIndex);
        let (mut parts, mut killers, mut endless_runs) = (vec![reaching.cloned()], BTreeSet::new(), 0);
        while let Some(tests) = parts.pop().filter(|_| endless_runs < MOST_ENDLESS_RUNS) {
            let part = Part { unit, fresh: true, tests: tests.as_deref() };
            let request = Request { record: true, ..self.request_with(worker, part, &[candidate])? };
            let tests = tests.as_deref().unwrap_or(&all);
            let mut rest = Vec::new();
            match self.ask(worker, &request)? {
                Ok(reply) if reply.outcome == Outcome::Passed => {}
                // No test can pass where the code does not load.
                Ok(reply) if reply.ran == 0 => killers.extend(tests),
                Ok(reply) => {
                    let last = reply.test.as_deref().and_then(|key| unit.find(key));
                    killers.extend(failed_keys(&reply).filter_map(|key| unit.find(&key)).chain(last));
                    endless_runs += usize::from(reply.outcome == Outcome::Looped);
                    let ran = BTreeSet::from_iter(reply.tests.iter().filter_map(|test| unit.find(&test.key)));
                    let left = tests.iter().filter(|&&test| !ran.contains(&test) && Some(test) != last);
                    rest.extend(last.map(|_| left.copied().collect()));
                }
                Err(silence) => {
                    endless_runs += if matches!(silence, Silence::Hung) { MOST_ENDLESS_RUNS / 2 } else { 1 };
                    match tests {
                        [only] => drop(killers.insert(*only)),
                        _ => rest.extend(tests.chunks(tests.len().div_ceil(2).max(1)).map(Vec::from)),
                    }
                }
            }
            for mut tests in rest {
                tests.retain(|&test| unit.standing(test).is_usable());
                parts.extend((!tests.is_empty()).then_some(Some(tests)));
            }
        }
        Ok(killers)
    }
}

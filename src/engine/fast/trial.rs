//! One mutant against one unit. A failure is a kill only once it is shown to be the mutant's doing.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::session::{Candidate, Part, Session};
use super::suite::{TestIndex, Unit};
use super::worker::{Answer, Worker};
use crate::protocol::Outcome;
use crate::scratch::channel::Silence;
use crate::verdict::Status;

/// The first requests' sizes. A sealed request costs a process, so it takes more tests at once.
const BATCHES: [usize; 2] = [1, 15];
const SEALED_BATCHES: [usize; 1] = [64];
/// For a mutant that has passed another unit, and is likely to pass this one.
const SURVIVOR_BATCHES: [usize; 0] = [];

pub enum Finding {
    Detected(Status, Option<TestIndex>),
    /// This test fails for the mutant, but might not after the tests that come before it.
    Likely(TestIndex),
    /// The loops reached their limit in a large test, which may only have become slow.
    Strained,
    Passed,
    Unbuilt(String),
    /// This rung cannot tell.
    Unsure,
}

impl Session<'_> {
    /// Runs these tests, likeliest killer first, in a loaded process.
    pub fn warm_trial(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        ranked: &[TestIndex],
        has_survived: bool,
    ) -> Result<Finding> {
        if ranked.is_empty() {
            return Ok(Finding::Unsure);
        }
        let sizes: &[usize] = match (has_survived, unit.standing(ranked[0]).is_sealed) {
            (true, _) => &SURVIVOR_BATCHES,
            (_, true) => &SEALED_BATCHES,
            _ => &BATCHES,
        };
        let mut rest = ranked;
        let is_small = |&test: &TestIndex| unit.test(test).room() <= self.least_turns;
        for &size in sizes.iter().chain(&[usize::MAX]) {
            let batch;
            (batch, rest) = rest.split_at(size.min(rest.len()));
            if !batch.is_empty() {
                match self.partial_trial(
                    worker,
                    Part { unit, fresh: false, tests: Some(batch) },
                    candidate,
                )? {
                    Finding::Passed => {}
                    // Giving it room takes long, and a small test can show the same loop for certain.
                    Finding::Strained => {
                        let small = Vec::from_iter(batch.iter().chain(rest).copied().filter(is_small));
                        let finding = self.warm_trial(worker, unit, candidate, &small, true)?;
                        return Ok(if matches!(finding, Finding::Passed) {
                            Finding::Unsure
                        } else {
                            finding
                        });
                    }
                    finding => return Ok(finding),
                }
            }
        }
        Ok(Finding::Passed)
    }

    /// Loads the unit with the mutant on and runs these tests, if there are any.
    pub fn fresh_trial(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        tests: &[TestIndex],
    ) -> Result<Finding> {
        if tests.is_empty() {
            return Ok(Finding::Unsure);
        }
        self.partial_trial(worker, Part { unit, fresh: true, tests: Some(tests) }, candidate)
    }

    /// Runs the whole unit as the project's command would. `likely` has been shown to fail for this mutant.
    pub fn whole_trial(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        likely: Option<TestIndex>,
    ) -> Result<Finding> {
        let whole = Part::whole(unit);
        let answer = self.attempt(worker, whole, candidate)?;
        let Finding::Detected(status, test) = read(unit, &answer) else { return Ok(read(unit, &answer)) };
        if test.is_some() && test <= likely {
            return Ok(Finding::Detected(status, likely));
        }
        let is_trusted =
            test.is_none_or(|test| unit.standing(test).is_trusted() || status == Status::Timeout);
        if is_trusted && answer.as_ref().is_ok_and(|reply| reply.sealed) {
            return Ok(Finding::Detected(status, test));
        }
        // The failing test is a cheaper proof than the whole unit. A failure to load needs no test.
        let loading = Part::loading(unit);
        let controlled = match (test, &answer) {
            (Some(test), _) => self.control_with_lead_in(worker, unit, test)?,
            (None, Ok(reply)) if reply.ran == 0 => self.control(worker, loading)?.then(Vec::new),
            _ => None,
        };
        if let Some(tests) = controlled
            && (status == Status::Timeout
                || self.fails_again(worker, Part { tests: Some(&tests), ..loading }, candidate, status)?)
        {
            return Ok(Finding::Detected(status, test));
        }
        if !self.control(worker, whole)? && !self.recover(worker, unit)? {
            return Ok(Finding::Unsure);
        }
        if answer.is_err() {
            return Ok(Finding::Detected(status, test));
        }
        // Two more failures, or the first was chance.
        let mut finding = read(unit, &self.attempt(worker, whole, candidate)?);
        if matches!(finding, Finding::Detected(_, Some(test)) if unit.standing(test).is_doubted) {
            finding = read(unit, &self.attempt(worker, whole, candidate)?);
        }
        test.filter(|_| matches!(finding, Finding::Passed)).inspect(|&test| self.doubt(unit, test));
        Ok(finding)
    }

    /// Runs some tests. The one that fails must then fail alone, straight after passing with no mutant.
    fn partial_trial(&self, worker: &mut Worker, part: Part, candidate: &Candidate) -> Result<Finding> {
        let (unit, tests) = (part.unit, part.tests.unwrap_or_default());
        let is_controlled = tests.len() == 1 && !part.fresh && !unit.standing(tests[0]).is_sealed;
        if is_controlled && !self.control(worker, part)? {
            return Ok(Finding::Unsure);
        }
        let answer = self.attempt(worker, part, candidate)?;
        let (status, test) = match (read(unit, &answer), &answer) {
            (Finding::Detected(Status::Timeout, Some(test)), _)
                if !part.fresh && Some(unit.test(test).room()) > self.request(part).turns =>
            {
                return Ok(Finding::Strained);
            }
            (Finding::Detected(status, test), _) => (status, test),
            // A site that was not visited is behind a cache.
            (Finding::Passed, Ok(reply)) if reply.ran < tests.len() || reply.hit.is_empty() => {
                return Ok(Finding::Unsure);
            }
            (finding, _) => return Ok(finding),
        };

        let culprits = test.as_ref().map_or(tests, std::slice::from_ref);
        let alone = Part { tests: Some(culprits), ..part };
        let (is_sealed, ran) = answer.as_ref().map_or((false, 0), |reply| (reply.sealed, reply.ran));
        let is_sealed =
            is_sealed && culprits.iter().all(|&test| unit.standing(test).is_sealed_if(part.fresh));
        if !(is_controlled || is_sealed || self.control(worker, alone)?) {
            return Ok(Finding::Unsure);
        }
        // A sealed test has no controls that would show it to be flaky, so its kills are reproduced where that is cheap.
        let is_trusted = test.is_some_and(|test| unit.standing(test).is_trusted());
        let is_proven =
            status == Status::Timeout || is_trusted && (is_controlled || is_sealed && part.fresh && ran == 1);
        if is_proven || self.fails_again(worker, alone, candidate, status)? {
            if answer.is_ok() && culprits.iter().any(|&test| unit.standing(test).is_suspect) {
                return Ok(test.map_or(Finding::Unsure, Finding::Likely));
            }
            test.inspect(|&test| self.footprints.killed_alone(candidate.switch, unit.test(test).id));
            return Ok(Finding::Detected(status, test));
        }
        test.inspect(|&test| self.doubt(unit, test));
        Ok(Finding::Unsure)
    }

    fn fails_again(
        &self,
        worker: &mut Worker,
        part: Part,
        candidate: &Candidate,
        status: Status,
    ) -> Result<bool> {
        let answer = self.run_mutant(worker, part, candidate)?;
        Ok(matches!(read(part.unit, &answer), Finding::Detected(again, _) if again == status))
    }

    /// Where the loops reach their limit in a large test, a fresh run is repeated with more room.
    fn run_mutant(&self, worker: &mut Worker, part: Part, candidate: &Candidate) -> Result<Answer> {
        let (mut request, mut indulged) = (self.request_with(worker, part, &[candidate])?, Vec::new());
        let usual = request.turns.unwrap_or(u64::MAX);
        loop {
            let answer = self.ask(worker, &request)?;
            self.footprints.note(part, &request.on, &answer);
            let Finding::Detected(Status::Timeout, Some(test)) = read(part.unit, &answer) else {
                return Ok(answer);
            };
            let room = part.unit.test(test).room();
            if !part.fresh || room <= usual || indulged.contains(&test) {
                return Ok(answer);
            }
            indulged.push(test);
            request.turns = request.turns.map(|turns| turns.saturating_add(room));
        }
    }

    pub fn attempt(&self, worker: &mut Worker, part: Part, candidate: &Candidate) -> Result<Answer> {
        let (started, answer) = (Instant::now(), self.run_mutant(worker, part, candidate)?);
        let ran = answer.as_ref().map_or(0, |reply| reply.ran);
        if part.fresh && part.tests.is_some() && ran > 0 {
            let mut load = part.unit.load.lock();
            *load = Some(started.elapsed().min(load.unwrap_or(Duration::MAX)));
        }
        for &test in part.tests.unwrap_or_default().iter().take(ran) {
            part.unit.test(test).standing.lock().tries += 1;
        }
        Ok(answer)
    }
}

/// What an answer says, before any confirmation.
pub fn read(unit: &Unit, answer: &Answer) -> Finding {
    match answer {
        Ok(reply) => {
            let test = reply.test.as_deref().and_then(|key| unit.find(key));
            match reply.outcome {
                Outcome::Passed => Finding::Passed,
                Outcome::Failed => Finding::Detected(Status::Killed, test),
                Outcome::Looped => Finding::Detected(Status::Timeout, test),
                Outcome::Unbuilt => Finding::Unbuilt(reply.message.clone().unwrap_or_default()),
            }
        }
        Err(Silence::Hung) => Finding::Detected(Status::Timeout, None),
        Err(Silence::Died(_)) => Finding::Unsure,
    }
}

//! One mutant against one unit. A failure is a kill only once it is shown to be the mutant's doing.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::channel::Silence;
use super::session::{Candidate, Part, Session, passed};
use super::suite::{TestIndex, Unit, fingerprint};
use super::worker::{Answer, Worker};
use crate::protocol::{Outcome, Request};
use crate::verdict::Status;

/// The first requests' sizes. A sealed request costs a process, so it takes more tests at once.
const BATCHES: [usize; 2] = [1, 15];
const SEALED_BATCHES: [usize; 1] = [64];
/// For a mutant that has passed another unit, and is likely to pass this one.
const SURVIVOR_BATCHES: [usize; 0] = [];
/// The most tests to run before one that cannot stand alone, short of running the whole unit.
const LONGEST_LEAD_IN: u32 = 8;
/// A guess at the killer of a load-time mutant may take this part of its unit's time.
const GUESS_SHARE: u32 = 4;

pub enum Finding {
    Detected(Status, Option<TestIndex>),
    Passed,
    Unbuilt(String),
    /// This rung cannot tell.
    Unsure,
}

impl Session<'_> {
    /// Runs the tests that reach the mutant's site, in a loaded process.
    pub fn warm_trial(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        reaching: &[TestIndex],
        has_survived: bool,
    ) -> Result<Finding> {
        let ranked = unit.ranked(candidate.mutant, reaching);
        if ranked.is_empty() {
            return Ok(Finding::Unsure);
        }
        let sizes: &[usize] = match (has_survived, unit.standing(ranked[0]).is_sealed) {
            (true, _) => &SURVIVOR_BATCHES,
            (_, true) => &SEALED_BATCHES,
            _ => &BATCHES,
        };
        let mut rest = ranked.as_slice();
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
                    finding => return Ok(finding),
                }
            }
        }
        Ok(Finding::Passed)
    }

    /// Loads the unit with the mutant on and runs its likeliest killers, where that is much cheaper than all of it.
    pub fn guess(&self, worker: &mut Worker, unit: &Unit, candidate: &Candidate) -> Result<Finding> {
        let mut likely = unit.nearby_killers(candidate.mutant);
        likely.extend(candidate.switch.and_then(|switch| unit.reaching.get(&switch.0)).into_iter().flatten());
        likely.sort_unstable();
        likely.dedup();
        let in_tests = Duration::from_micros(unit.tests.iter().map(|test| test.micros).sum());
        let mut budget = in_tests / GUESS_SHARE;
        let is_affordable = |&test: &TestIndex| {
            let left = budget.checked_sub(Duration::from_micros(unit.test(test).micros));
            !unit.standing(test).is_suspect && left.map(|left| budget = left).is_some()
        };
        let tests: Vec<_> =
            unit.ranked(candidate.mutant, &likely).into_iter().filter(is_affordable).collect();
        if tests.is_empty() || unit.load.lock().is_some_and(|load| in_tests < load) {
            return Ok(Finding::Unsure);
        }
        self.partial_trial(worker, Part { unit, fresh: true, tests: Some(&tests) }, candidate)
    }

    /// Runs the whole unit as the project's command would.
    pub fn whole_trial(&self, worker: &mut Worker, unit: &Unit, candidate: &Candidate) -> Result<Finding> {
        let whole = Part::whole(unit);
        let answer = self.attempt(worker, whole, candidate)?;
        let Finding::Detected(status, test) = read(unit, &answer) else { return Ok(read(unit, &answer)) };
        let is_trusted =
            test.is_none_or(|test| unit.standing(test).is_trusted() || status == Status::Timeout);
        if is_trusted && answer.as_ref().is_ok_and(|reply| reply.sealed) {
            return Ok(Finding::Detected(status, test));
        }
        // The failing test is a cheaper proof than the whole unit. A failure to load needs no test.
        let loading = Part { unit, fresh: true, tests: Some(&[]) };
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
        let has_suspect = || culprits.iter().any(|&test| unit.standing(test).is_suspect);
        if has_suspect() || !(is_controlled || is_sealed || self.control(worker, alone)?) || has_suspect() {
            return Ok(Finding::Unsure);
        }
        // A sealed test has no controls that would show it to be flaky, so its kills are reproduced where that is cheap.
        let is_trusted = test.is_some_and(|test| unit.standing(test).is_trusted());
        let is_proven =
            status == Status::Timeout || is_trusted && (is_controlled || is_sealed && part.fresh && ran == 1);
        if is_proven || self.fails_again(worker, alone, candidate, status)? {
            return Ok(Finding::Detected(status, test));
        }
        culprits.iter().for_each(|&test| self.doubt(unit, test));
        Ok(Finding::Unsure)
    }

    fn fails_again(
        &self,
        worker: &mut Worker,
        part: Part,
        candidate: &Candidate,
        status: Status,
    ) -> Result<bool> {
        let request = self.request_with(worker, part, candidate)?;
        Ok(
            matches!(read(part.unit, &self.ask(worker, &request)?), Finding::Detected(again, _) if again == status),
        )
    }

    fn attempt(&self, worker: &mut Worker, part: Part, candidate: &Candidate) -> Result<Answer> {
        let request = self.request_with(worker, part, candidate)?;
        let (started, answer) = (Instant::now(), self.ask(worker, &request)?);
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

    /// Runs a test from a fresh load with no mutant, after as many of those before it as it needs to pass.
    /// Returns the tests that ran, if it did pass.
    pub fn control_with_lead_in(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        test: TestIndex,
    ) -> Result<Option<Vec<TestIndex>>> {
        let standing = unit.standing(test);
        if standing.is_sealed_if(true) {
            return Ok(Some(vec![test]));
        }
        let mut lead_in = standing.lead_in.max(u32::from(!standing.is_usable()));
        while lead_in <= LONGEST_LEAD_IN {
            let tests: Vec<TestIndex> = (test.saturating_sub(lead_in)..=test).collect();
            if self.control(worker, Part { unit, fresh: true, tests: Some(&tests) })? {
                return Ok(Some(tests));
            }
            lead_in = if lead_in >= test { u32::MAX } else { (2 * lead_in).max(1) };
            unit.test(test).standing.lock().lead_in = lead_in;
        }
        Ok(None)
    }

    /// Whether these tests pass with no mutant. A test's first run alone also shows whether it leans on others.
    pub fn control(&self, worker: &mut Worker, part: Part) -> Result<bool> {
        let (unit, tests) = (part.unit, part.tests.unwrap_or_default());
        let single = tests.first().filter(|_| tests.len() == 1).map(|&test| unit.test(test));
        let record = single.is_some_and(|test| !test.standing.lock().is_vetted);
        let answer = self.ask(worker, &Request { record, ..self.request(part) })?;
        let has_passed = passed(&answer) && answer.as_ref().is_ok_and(|reply| reply.ran >= tests.len());
        if let (Some(test), Ok(reply)) = (single, &answer) {
            let mut standing = test.standing.lock();
            if !has_passed {
                standing.strike();
            } else if record {
                let reach =
                    reply.tests.iter().find(|ran| ran.key == test.key).map(|ran| fingerprint(&ran.reach));
                standing.is_suspect |= reach != Some(test.fingerprint);
                (standing.is_vetted, standing.is_sealed) = (true, reply.sealed);
            }
            standing.is_sealed_afresh |= has_passed && part.fresh && reply.sealed;
            standing.passes += u32::from(has_passed);
        }
        if !has_passed {
            let failed = answer.as_ref().ok().and_then(|reply| unit.find(reply.test.as_ref()?));
            failed.inspect(|&test| self.doubt(unit, test));
        }
        if !has_passed && !part.fresh && !answer.is_ok_and(|reply| reply.sealed) {
            let _shared = self.floor.read();
            worker.reload(&unit.name, self.time_limit)?;
        }
        Ok(has_passed)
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

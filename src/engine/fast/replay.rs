//! Replays a suspect test as it runs in its unit, which proves its kills without a whole run.
//!
//! Behind a cache, a test alone takes the path of a miss. After the few tests before it, it often takes its usual one.

use anyhow::Result;

use super::session::{Candidate, Part, Session};
use super::standing::Replay;
use super::suite::{TestIndex, Unit, fingerprint};
use super::trial::{Finding, read};
use super::worker::Worker;
use crate::protocol::{Outcome, Request};
use crate::verdict::Status;

const LEAD_INS: [u32; 4] = [0, 1, 3, 8];
/// A replay may take this part of the time of all tests up to its own.
const REPLAY_SHARE: u32 = 3;

impl Session<'_> {
    /// For a test that has failed once already with this mutant.
    pub fn replay(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        test: TestIndex,
    ) -> Result<Finding> {
        if candidate.needs_own_run_in(unit) || unit.standing(test).is_doubted {
            return Ok(Finding::Unsure);
        }
        let Replay::After { lead_in, is_sealed } = self.find_replay(worker, unit, test)? else {
            return Ok(Finding::Unsure);
        };
        let tests = Vec::from_iter(test - lead_in..=test);
        let part = Part { unit, fresh: true, tests: Some(&tests) };
        let mut request = self.request_with(worker, part, &[candidate])?;
        request.ignore.extend((test - lead_in..test).map(|earlier| unit.test(earlier).key.clone()));
        let answer = self.ask(worker, &request)?;
        self.footprints.note(part, &request.on, &answer);
        let is_sealed = is_sealed && answer.as_ref().is_ok_and(|reply| reply.sealed);
        Ok(match read(unit, &answer) {
            found @ Finding::Detected(Status::Killed, Some(failed))
                if failed == test && (is_sealed || self.control(worker, part)?) =>
            {
                found
            }
            _ => Finding::Unsure,
        })
    }

    /// Seeks the fewest tests before this one after which, with no mutant, it visits each site as in the baseline.
    fn find_replay(&self, worker: &mut Worker, unit: &Unit, test: TestIndex) -> Result<Replay> {
        let (known, mut found) = (unit.test(test), unit.standing(test).replay);
        if found != Replay::Untried {
            return Ok(found);
        }
        found = Replay::Impossible;
        let budget = unit.time_of(&Vec::from_iter(0..=test)) / REPLAY_SHARE;
        for lead_in in LEAD_INS.into_iter().filter(|&lead_in| lead_in <= test) {
            let tests = Vec::from_iter(test - lead_in..=test);
            if unit.time_of(&tests) + unit.load.lock().unwrap_or_default() / REPLAY_SHARE > budget {
                break;
            }
            let request =
                Request { record: true, ..self.request(Part { unit, fresh: true, tests: Some(&tests) }) };
            let Ok(reply) = self.ask(worker, &request)? else { break };
            let reach =
                reply.tests.iter().find(|ran| ran.key == known.key).map(|ran| fingerprint(&ran.reach));
            if reply.outcome == Outcome::Passed && reach == Some(known.fingerprint) {
                found = Replay::After { lead_in, is_sealed: reply.sealed };
                break;
            }
        }
        known.standing.lock().replay = found;
        Ok(found)
    }
}

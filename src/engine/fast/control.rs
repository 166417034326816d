//! Controls: runs with no mutant, which show that a failure was the mutant's doing.

use anyhow::Result;

use super::session::{Part, Session, passed};
use super::suite::{TestIndex, Unit, fingerprint};
use super::worker::Worker;
use crate::protocol::Request;

/// The tests that run before one that cannot stand alone may be this many, or take this part of their unit's time.
const SHORT_LEAD_IN: u32 = 8;
const LEAD_IN_SHARE: u32 = 4;

impl Session<'_> {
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
        while lead_in < u32::MAX {
            let tests: Vec<TestIndex> = (test.saturating_sub(lead_in)..=test).collect();
            if lead_in > SHORT_LEAD_IN && unit.time_of(&tests) > unit.time_in_tests() / LEAD_IN_SHARE {
                break;
            }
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

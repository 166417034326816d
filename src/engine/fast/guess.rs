//! Guesses which test kills a mutant that needs a fresh load, since a right guess spares a whole run.

use anyhow::Result;

use super::session::{Candidate, Part, Session};
use super::suite::{TestIndex, Unit};
use super::tails;
use super::trial::{Finding, read};
use super::worker::Worker;

/// A guess may take this part of the time of its unit's tests.
const GUESS_SHARE: u32 = 4;
const LONGEST_STRIDE: u32 = 31;

/// What is known of the tests that reach a mutant.
#[derive(Clone, Copy, Default)]
pub enum Clue {
    /// It failed with the mutant switched on after loading.
    Failed(TestIndex),
    #[default]
    Untried,
    AllPassed,
}

/// Load-time mutants tend to survive in runs, and groups are cheaper only for those that survive.
#[derive(Default)]
pub struct Streak {
    /// How many went to groups between the last two that survived alone, and how many more may now.
    stride: u32,
    left: u32,
}

impl Streak {
    /// Whether the next one should go to groups.
    pub fn defers(&mut self) -> bool {
        self.left.checked_sub(1).map(|left| self.left = left).is_some()
    }

    pub fn learn(&mut self, has_survived: bool) {
        self.left = if has_survived { self.stride } else { 0 };
        self.stride = if has_survived { (2 * self.stride + 1).min(LONGEST_STRIDE) } else { 0 };
    }
}

impl Session<'_> {
    /// Runs a mutant's likeliest killers in a loaded process, which proves nothing and costs little.
    pub fn seek_clue(&self, worker: &mut Worker, unit: &Unit, candidate: &Candidate) -> Result<Clue> {
        let (tests, _) = tails::split(unit, candidate);
        if tests.is_empty() {
            return Ok(Clue::Untried);
        }
        let answer = self.attempt(worker, Part { unit, fresh: false, tests: Some(&tests) }, candidate)?;
        Ok(match read(unit, &answer) {
            Finding::Detected(_, Some(test)) => {
                unit.record_killer(candidate.mutant, test);
                Clue::Failed(test)
            }
            Finding::Passed if answer.is_ok_and(|reply| !reply.hit.is_empty()) => Clue::AllPassed,
            _ => Clue::Untried,
        })
    }

    /// Loads the unit with the mutant on and runs its likeliest killers, where that is much cheaper than all of it.
    pub fn guess(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        clue: Clue,
    ) -> Result<Finding> {
        let mut likely = match clue {
            Clue::Failed(test) if unit.standing(test).is_suspect => {
                return self.replay(worker, unit, candidate, test);
            }
            Clue::Failed(test) => vec![test],
            Clue::Untried => {
                [&unit.nearby_killers(candidate.mutant), unit.tests_reaching(candidate.switch)].concat()
            }
            Clue::AllPassed => unit.nearby_killers(candidate.mutant),
        };
        likely.sort_unstable();
        likely.dedup();
        let in_tests = unit.time_in_tests();
        let mut budget = if likely.len() == 1 { in_tests / 2 } else { in_tests / GUESS_SHARE };
        let is_affordable = |&test: &TestIndex| {
            let left = budget.checked_sub(unit.time_of(&[test]));
            unit.standing(test).stands_alone() && left.map(|left| budget = left).is_some()
        };
        let tests: Vec<_> =
            unit.ranked(candidate.mutant, &likely).into_iter().filter(is_affordable).collect();
        let is_worthwhile = unit.load.lock().is_none_or(|load| load < in_tests);
        self.fresh_trial(worker, unit, candidate, if is_worthwhile { &tests } else { &[] })
    }
}

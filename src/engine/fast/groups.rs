//! Confirms would-be survivors many at a time, in whole runs from a fresh load.

use anyhow::Result;
use parking_lot::Mutex;

use super::packing::{layers, spread};
use super::session::{Candidate, Part, Session};
use super::suite::{TestIndex, Unit};
use super::worker::Worker;
use crate::engine::queue;
use crate::protocol::{Outcome, Request, Site};

/// After this many rounds, each member that is left runs alone.
const ROUNDS: usize = 4;

/// Judges a mutant alone in a unit, given the test that its group failed, and deals with the verdict.
pub type Alone<'a> = dyn Fn(&mut Worker, &Unit, &Candidate, Option<TestIndex>) -> Result<()> + Sync + 'a;

/// Each unit's would-be survivors.
pub type Waiting<'a> = Vec<Vec<&'a Candidate>>;

struct Member<'a> {
    candidate: &'a Candidate,
    /// The others that were on in every passing run that visited it. Confirmed when there are none.
    company: Mutex<Option<Vec<usize>>>,
}

enum GroupRun {
    /// With the sites that were visited.
    Passed(Vec<Site>),
    Failed(Option<TestIndex>),
}

impl Member<'_> {
    fn clashes(&self, other: &Self) -> bool {
        let (one, other) = (self.candidate, other.candidate);
        one.mutant.file == other.mutant.file
            && one.span.start < other.span.end
            && other.span.start < one.span.end
    }

    fn passed_with(&self, others: impl Iterator<Item = usize>) {
        let (others, mut company) = (Vec::from_iter(others), self.company.lock());
        company.get_or_insert_with(|| others.clone()).retain(|other| others.contains(other));
    }
}

impl Session<'_> {
    pub fn confirm(&self, workers: &mut [Worker], waiting: Waiting, alone: &Alone) -> Result<()> {
        let enrol = |candidate| Member { candidate, company: Mutex::default() };
        let members: Vec<Vec<Member>> =
            waiting.into_iter().map(|unit| unit.into_iter().map(enrol).collect()).collect();
        for round in 0..=ROUNDS {
            let lanes = members.iter().enumerate().map(|(unit, members)| {
                self.plan(&self.units[unit], members, round == ROUNDS)
                    .into_iter()
                    .map(|group| (unit, group))
                    .collect()
            });
            queue::drain(workers, lanes, |worker, (unit, group): (usize, _)| {
                self.clear(worker, &self.units[unit], &members[unit], group, alone)
            })?;
        }
        Ok(())
    }

    fn is_unconfirmed(&self, member: &Member) -> bool {
        !member.company.lock().as_ref().is_some_and(Vec::is_empty)
            && self.ledger.is_pending(member.candidate.mutant)
    }

    fn plan(&self, unit: &Unit, members: &[Member], is_last_round: bool) -> Vec<Vec<usize>> {
        let open = (0..members.len()).filter(|&at| self.is_unconfirmed(&members[at]));
        if is_last_round {
            return open.map(|at| vec![at]).collect();
        }
        let clash = |one: usize, other: usize| members[one].clashes(&members[other]);
        let (loading, tried): (Vec<usize>, Vec<usize>) =
            open.partition(|&at| members[at].candidate.is_loading_in(unit));
        // A load-time mutant has had no trial of its own. Two mutants of one place could mask it in both
        // its groups, so it meets neither those of the tests' paths nor two that overlap.
        layers(loading, clash).into_iter().chain([tried]).flat_map(|layer| spread(layer, clash)).collect()
    }

    /// Runs a group until it passes. Each member that makes it fail leaves, and runs alone.
    fn clear(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        members: &[Member],
        mut group: Vec<usize>,
        alone: &Alone,
    ) -> Result<()> {
        loop {
            group.retain(|&at| self.is_unconfirmed(&members[at]));
            let on: Vec<&Candidate> = group.iter().map(|&at| members[at].candidate).collect();
            let (suspects, failed) = match on.len() {
                0 => return Ok(()),
                1 => (vec![0], None),
                _ => match self.run_group(worker, Part::whole(unit), &on)? {
                    GroupRun::Failed(test) => (self.suspects(worker, unit, &on, test)?, test),
                    GroupRun::Passed(hit) => {
                        unit.record_whole_pass();
                        let was_hit = |at: &&usize| {
                            members[**at].candidate.switch.is_some_and(|switch| hit.contains(&switch.0))
                        };
                        for &at in group.iter().filter(was_hit) {
                            members[at].passed_with(group.iter().copied().filter(|&other| other != at));
                        }
                        return Ok(());
                    }
                },
            };
            for suspect in suspects.into_iter().map(|place| &members[group[place]]) {
                alone(worker, unit, suspect.candidate, failed)?;
                suspect.passed_with(std::iter::empty());
            }
        }
    }

    /// The places in a failed group of members that make it fail, sought in the cheapest run that shows the failure.
    fn suspects(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        on: &[&Candidate],
        failed: Option<TestIndex>,
    ) -> Result<Vec<usize>> {
        if let Some(test) = failed
            && let Some(tests) = self.control_with_lead_in(worker, unit, test)?
        {
            for fresh in [false, true].into_iter().skip(usize::from(on[0].is_loading_in(unit))) {
                let part = Part { unit, fresh, tests: Some(&tests) };
                let (mut left, mut suspects) = (Vec::from_iter(0..on.len()), Vec::new());
                while !left.is_empty() && (fresh || self.control(worker, part)?) {
                    let rest: Vec<&Candidate> = left.iter().map(|&place| on[place]).collect();
                    if matches!(self.run_group(worker, part, &rest)?, GroupRun::Passed(_)) {
                        break;
                    }
                    suspects.push(left.remove(self.last_straw(worker, part, &rest)?));
                }
                if !suspects.is_empty() {
                    return Ok(suspects);
                }
            }
        }
        let loading = Part::loading(unit);
        let fails_to_load =
            failed.is_none() && matches!(self.run_group(worker, loading, on)?, GroupRun::Failed(_));
        Ok(vec![self.last_straw(worker, if fails_to_load { loading } else { Part::whole(unit) }, on)?])
    }

    /// Given that all of these fail together, the last of the fewest from the first that do.
    fn last_straw(&self, worker: &mut Worker, part: Part, on: &[&Candidate]) -> Result<usize> {
        let (mut passing, mut failing) = (0, on.len());
        while failing - passing > 1 {
            let middle = passing.midpoint(failing);
            match self.run_group(worker, part, &on[..middle])? {
                GroupRun::Passed(_) => passing = middle,
                GroupRun::Failed(_) => failing = middle,
            }
        }
        Ok(passing)
    }

    fn run_group(&self, worker: &mut Worker, part: Part, on: &[&Candidate]) -> Result<GroupRun> {
        let on = on.iter().filter_map(|candidate| candidate.switch).collect();
        let tests = part.tests.map_or(part.unit.tests.len(), <[_]>::len);
        Ok(match self.ask(worker, &Request { on, ..self.request(part) })? {
            // A member that ends the run early, with status 0, hides the others.
            Ok(reply) if reply.outcome == Outcome::Passed && reply.ran >= tests => {
                GroupRun::Passed(reply.hit)
            }
            Ok(reply) => GroupRun::Failed(reply.test.and_then(|key| part.unit.find(&key))),
            Err(_) => GroupRun::Failed(None),
        })
    }
}

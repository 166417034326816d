//! Confirms would-be survivors many at a time, in whole runs from a fresh load.

use std::collections::HashMap;

use anyhow::Result;

use super::packing::pack;
use super::session::{Candidate, Part, Session};
use super::suite::Unit;
use super::worker::Worker;
use crate::engine::queue;
use crate::protocol::{Outcome, Request, Site};

/// After this many rounds, each member that is left runs alone.
const ROUNDS: usize = 4;

struct Member<'a> {
    candidate: &'a Candidate,
    /// The others that were on in every passing run that visited it. Confirmed when there are none.
    company: Option<Vec<usize>>,
    /// The test that failed in each of this round's runs.
    failures: Vec<Option<String>>,
    is_done: bool,
}

enum GroupRun {
    /// With the sites that were visited.
    Passed(Vec<Site>),
    Failed(Option<String>),
    /// One member, whose verdict has been dealt with.
    Alone,
}

impl Member<'_> {
    /// Both of its groups failed in the same test, which points at it.
    fn is_accused(&self) -> bool {
        matches!(self.failures.as_slice(), [one, other] if one == other)
    }

    fn clashes(&self, other: &Self) -> bool {
        let (one, other) = (self.candidate, other.candidate);
        one.mutant.file == other.mutant.file
            && one.span.start < other.span.end
            && other.span.start < one.span.end
    }
}

impl Session<'_> {
    /// `waiting` has each unit's would-be survivors. `alone` gives one its own whole run.
    pub fn confirm(
        &self,
        workers: &mut [Worker],
        waiting: Vec<Vec<&Candidate>>,
        alone: &(impl Fn(&mut Worker, &Unit, &Candidate) -> Result<()> + Sync),
    ) -> Result<()> {
        let enrol = |candidate| Member { candidate, company: None, failures: Vec::new(), is_done: false };
        let mut members: Vec<Vec<Member>> =
            waiting.into_iter().map(|unit| unit.into_iter().map(enrol).collect()).collect();
        for round in 0..=ROUNDS {
            let lanes = members.iter().enumerate().map(|(unit, members)| {
                self.plan(members, round == ROUNDS).into_iter().map(|group| (unit, group)).collect()
            });
            let runs = queue::drain(workers, lanes, |worker, (unit, mut group): (usize, Vec<usize>)| {
                group.retain(|&member| self.ledger.is_pending(members[unit][member].candidate.mutant));
                let on: Vec<&Candidate> =
                    group.iter().map(|&member| members[unit][member].candidate).collect();
                let run = match on.as_slice() {
                    [] => GroupRun::Alone,
                    [only] => alone(worker, &self.units[unit], only).map(|()| GroupRun::Alone)?,
                    _ => self.run_group(worker, &self.units[unit], &on)?,
                };
                Ok((unit, group, run))
            })?;
            members.iter_mut().flatten().for_each(|member| member.failures.clear());
            for (unit, group, run) in runs {
                learn(&mut members[unit], &group, &run);
            }
        }
        Ok(())
    }

    fn plan(&self, members: &[Member], is_last_round: bool) -> Vec<Vec<usize>> {
        let open = (0..members.len())
            .filter(|&at| !members[at].is_done && self.ledger.is_pending(members[at].candidate.mutant));
        let (alone, mut packed): (Vec<_>, Vec<_>) =
            open.partition(|&at| is_last_round || members[at].is_accused());
        // Wide ones clash with most, so they choose first. Neighbours are then spread over different groups.
        let mut rivals = HashMap::new();
        for &at in &packed {
            rivals.insert(at, packed.iter().filter(|&&other| members[at].clashes(&members[other])).count());
        }
        packed.sort_by_key(|&at| (std::cmp::Reverse(rivals[&at]), at.reverse_bits()));
        let groups = pack(packed.len(), |one, other| members[packed[one]].clashes(&members[packed[other]]));
        let groups = groups.into_iter().map(|group| group.into_iter().map(|at| packed[at]).collect());
        alone.into_iter().map(|at| vec![at]).chain(groups).collect()
    }

    fn run_group(&self, worker: &mut Worker, unit: &Unit, on: &[&Candidate]) -> Result<GroupRun> {
        let on = on.iter().filter_map(|candidate| candidate.switch).collect();
        Ok(match self.ask(worker, &Request { on, ..self.request(Part::whole(unit)) })? {
            // A member that ends the run early, with status 0, hides the others.
            Ok(reply) if reply.outcome == Outcome::Passed && reply.ran >= unit.tests.len() => {
                unit.tests.iter().for_each(|test| test.standing.lock().passes += 1);
                GroupRun::Passed(reply.hit)
            }
            Ok(reply) => GroupRun::Failed(reply.test),
            Err(_) => GroupRun::Failed(None),
        })
    }
}

fn learn(members: &mut [Member], group: &[usize], run: &GroupRun) {
    for &at in group {
        let member = &mut members[at];
        match run {
            GroupRun::Alone => member.is_done = true,
            GroupRun::Failed(test) => member.failures.push(test.clone()),
            GroupRun::Passed(hit)
                if member.candidate.switch.is_some_and(|switch| hit.contains(&switch.0)) =>
            {
                let company = member.company.get_or_insert_with(|| group.to_vec());
                company.retain(|other| *other != at && group.contains(other));
                member.is_done |= company.is_empty();
            }
            GroupRun::Passed(_) => {}
        }
    }
}

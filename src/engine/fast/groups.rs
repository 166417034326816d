//! Confirms would-be survivors many at a time, in whole runs from a fresh load.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use parking_lot::Mutex;

use super::session::{Candidate, Part, Session, passed};
use super::suite::{TestIndex, Unit};
use super::worker::Worker;
use crate::engine::queue;
use crate::protocol::{Outcome, Request, Site};

/// After this many rounds, each member that is left runs alone.
const ROUNDS: usize = 4;
/// A family takes a group for each of its members.
const LARGEST_FAMILY: usize = 10;

/// Judges a mutant alone in a unit, given the test that its group failed, and deals with the verdict.
pub type Alone<'a> = dyn Fn(&mut Worker, &Unit, &Candidate, Option<TestIndex>) -> Result<()> + Sync + 'a;

/// Each unit's would-be survivors.
pub type Waiting<'a> = Vec<Vec<&'a Candidate>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// Two groups with no other member in common.
    Full,
    /// One group, for a survivor of an earlier run that had the full proof.
    Renewed,
}

struct Member<'a> {
    candidate: &'a Candidate,
    proof: Proof,
    /// The same for its near neighbours in one function, which are the likeliest to mask it.
    family: Option<usize>,
    /// The others that were on, themselves or a rival for their place, in every passing run that visited it.
    company: Mutex<Option<Vec<usize>>>,
    /// One such run had no other of its family.
    was_apart: AtomicBool,
}

enum GroupRun {
    /// With the sites that were visited.
    Passed(Vec<Site>),
    Failed(Option<TestIndex>),
}

/// The candidates are in order of position.
fn enrol<'a>(candidates: &[&'a Candidate], proof: Proof) -> Vec<Member<'a>> {
    let functions = candidates
        .chunk_by(|one, other| (one.mutant.file, &one.function) == (other.mutant.file, &other.function));
    let families = functions.flat_map(|function| function.chunks(LARGEST_FAMILY)).enumerate();
    let members =
        families.flat_map(|(number, family)| family.iter().map(move |&candidate| (number, candidate)));
    let member = |(number, candidate): (usize, &'a Candidate)| Member {
        candidate,
        proof,
        family: candidate.function.as_ref().map(|_| number),
        company: Mutex::default(),
        was_apart: false.into(),
    };
    members.map(member).collect()
}

/// Credits a member with a passing run, in which these others were on.
fn passed_with(members: &[Member], at: usize, mut others: Vec<usize>) {
    let (member, candidate) = (&members[at], |at: usize| members[at].candidate);
    others.retain(|&other| other != at && member.proof == Proof::Full);
    let family = member.family;
    member
        .was_apart
        .fetch_or(family.is_none() || others.iter().all(|&other| members[other].family != family), Relaxed);
    let is_present = |&earlier: &usize| {
        others.iter().any(|&other| other == earlier || candidate(other).clashes(candidate(earlier)))
    };
    member.company.lock().get_or_insert_with(|| others.clone()).retain(is_present);
}

impl Session<'_> {
    pub fn confirm(
        &self,
        workers: &mut [Worker],
        waiting: Waiting,
        proof: Proof,
        alone: &Alone,
    ) -> Result<()> {
        let members: Vec<Vec<Member>> = waiting.iter().map(|unit| enrol(unit, proof)).collect();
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
        !(member.was_apart.load(Relaxed) && member.company.lock().as_ref().is_some_and(Vec::is_empty))
            && self.ledger.is_pending(member.candidate.mutant)
    }

    fn plan(&self, unit: &Unit, members: &[Member], is_last_round: bool) -> Vec<Vec<usize>> {
        let open = (0..members.len()).filter(|&at| self.is_unconfirmed(&members[at]));
        if is_last_round {
            return open.map(|at| vec![at]).collect();
        }
        // Load-time mutants have had no trial of their own and fail more often, so they are packed apart.
        let is_renewed = members.iter().all(|member| member.proof == Proof::Renewed);
        let (loading, tried): (Vec<usize>, Vec<usize>) =
            open.partition(|&at| !is_renewed && members[at].candidate.is_loading_in(unit));
        let pack = |part: Vec<usize>| {
            let rivals = Candidate::rivals(part.iter().map(|&at| members[at].candidate));
            let families = Vec::from_iter(part.iter().map(|&at| members[at].family));
            let groups = if is_renewed { rivals.layers() } else { rivals.pairs_of_groups(&families) };
            groups.into_iter().map(move |group| group.into_iter().map(|place| part[place]).collect())
        };
        [loading, tried].into_iter().flat_map(pack).collect()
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
                            passed_with(members, at, group.clone());
                        }
                        return Ok(());
                    }
                },
            };
            for suspect in suspects.into_iter().map(|place| group[place]) {
                alone(worker, unit, members[suspect].candidate, failed)?;
                passed_with(members, suspect, Vec::new());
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
        let (request, tests) =
            (Request { on, ..self.request(part) }, part.tests.map_or(part.unit.tests.len(), <[_]>::len));
        let answer = self.ask(worker, &request)?;
        if passed(&answer) {
            self.footprints.note(part, &request.on, &answer);
        }
        Ok(match answer {
            // A member that ends the run early, with status 0, hides the others.
            Ok(reply) if reply.outcome == Outcome::Passed && reply.ran >= tests => {
                GroupRun::Passed(reply.hit)
            }
            Ok(reply) => GroupRun::Failed(reply.test.and_then(|key| part.unit.find(&key))),
            Err(_) => GroupRun::Failed(None),
        })
    }
}

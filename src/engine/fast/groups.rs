//! Tries would-be survivors many at a time.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use parking_lot::Mutex;

use super::session::{Candidate, Part, Session, passed};
use super::suite::{TestIndex, Unit};
use super::tails;
use super::worker::Worker;
use crate::engine::queue;
use crate::protocol::{Outcome, Site};

/// After this many rounds, each member that is left runs alone.
const ROUNDS: usize = 4;
/// A family takes a group for each of its members.
const LARGEST_FAMILY: usize = 10;

/// Judges a mutant alone in a unit, given the test that its group failed, and deals with the verdict.
pub type Alone<'a> = dyn Fn(&mut Worker, usize, &Candidate, Option<TestIndex>) -> Result<()> + Sync + 'a;

/// Each unit's would-be survivors.
pub type Waiting<'a> = Vec<Vec<&'a Candidate>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// Two groups with no other member in common, in whole runs from a fresh load.
    Full,
    /// Two such groups, on the tests that reach them in a loaded process.
    Tails,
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
    others.retain(|&other| other != at && member.proof != Proof::Renewed);
    let family = member.family;
    member
        .was_apart
        .fetch_or(family.is_none() || others.iter().all(|&other| members[other].family != family), Relaxed);
    let is_present = |&earlier: &usize| {
        others.iter().any(|&other| other == earlier || candidate(other).clashes(candidate(earlier)))
    };
    member.company.lock().get_or_insert_with(|| others.clone()).retain(is_present);
}

fn candidates<'a>(members: &[Member<'a>], group: &[usize]) -> Vec<&'a Candidate> {
    group.iter().map(|&at| members[at].candidate).collect()
}

fn pack(unit: &Unit, members: &[Member], open: &[usize]) -> Vec<Vec<usize>> {
    let (all, proof) = (candidates(members, open), members[0].proof);
    let (rivals, families) =
        (Candidate::rivals(all.iter().copied()), open.iter().map(|&at| members[at].family));
    let groups = match proof {
        Proof::Renewed => rivals.layers(),
        _ => rivals.pairs_of_groups(&Vec::from_iter(families), proof as u8),
    };
    let groups: Vec<Vec<usize>> =
        groups.iter().map(|group| group.iter().map(|&place| open[place]).collect()).collect();
    let on = || Vec::from_iter(groups.iter().map(|group| candidates(members, group)));
    if proof == Proof::Tails && !tails::are_worth_sharing(unit, &all, &on()) {
        return open.iter().map(|&at| vec![at]).collect();
    }
    groups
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
                self.clear(worker, unit, &members[unit], group, alone)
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
        let mut kinds = BTreeMap::<_, Vec<usize>>::new();
        for at in open {
            let Member { candidate, proof, .. } = members[at];
            let spliced_file = candidate.switch.is_none().then_some(candidate.mutant.file);
            let is_tried = proof == Proof::Renewed || !candidate.is_loading_in(unit);
            kinds.entry((is_tried, spliced_file)).or_default().push(at);
        }
        kinds.into_values().flat_map(|kind| pack(unit, members, &kind)).collect()
    }

    /// Runs a group until it passes. Each member that makes it fail leaves, and runs alone.
    fn clear(
        &self,
        worker: &mut Worker,
        index: usize,
        members: &[Member],
        mut group: Vec<usize>,
        alone: &Alone,
    ) -> Result<()> {
        let unit = &self.units[index];
        loop {
            group.retain(|&at| self.is_unconfirmed(&members[at]));
            let on = candidates(members, &group);
            let tests = (members[0].proof == Proof::Tails).then(|| tails::tests_of(unit, &on));
            let part = Part { unit, fresh: tests.is_none(), tests: tests.as_deref() };
            let (suspects, failed) = match on.len() {
                0 => return Ok(()),
                1 => (vec![0], None),
                _ => match self.run_group(worker, part, &on)? {
                    GroupRun::Failed(test) => (self.suspects(worker, part, &on, test)?, test),
                    GroupRun::Passed(hit) => {
                        if part.fresh {
                            unit.record_whole_pass();
                        }
                        let was_hit = |at: &&usize| {
                            members[**at].candidate.switch.is_none_or(|switch| hit.contains(&switch.0))
                        };
                        for &at in group.iter().filter(was_hit) {
                            passed_with(members, at, group.clone());
                        }
                        return Ok(());
                    }
                },
            };
            for suspect in suspects.into_iter().map(|place| group[place]) {
                alone(worker, index, members[suspect].candidate, failed)?;
                passed_with(members, suspect, Vec::new());
            }
        }
    }

    /// The places in a failed group of members that make it fail, sought in the cheapest run that shows the failure.
    fn suspects(
        &self,
        worker: &mut Worker,
        all: Part,
        on: &[&Candidate],
        failed: Option<TestIndex>,
    ) -> Result<Vec<usize>> {
        let unit = all.unit;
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
        // In a loaded process the failure may be nobody's doing.
        if !all.fresh {
            return Ok(Vec::from_iter(0..on.len()));
        }
        let loading = Part::loading(unit);
        let fails_to_load =
            failed.is_none() && matches!(self.run_group(worker, loading, on)?, GroupRun::Failed(_));
        Ok(vec![self.last_straw(worker, if fails_to_load { loading } else { all }, on)?])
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
        let (request, tests) =
            (self.request_with(worker, part, on)?, part.tests.map_or(part.unit.tests.len(), <[_]>::len));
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

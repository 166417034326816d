//! Tries would-be survivors many at a time.

use std::collections::{BTreeMap, HashMap, HashSet};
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
pub const LARGEST_FAMILY: usize = 10;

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
    rivals: Vec<usize>,
    /// The others that were on, themselves or a rival for their place, in every passing run that visited it.
    company: Mutex<Option<Vec<usize>>>,
    /// One such run had no other of its family.
    was_apart: AtomicBool,
}

enum GroupRun {
    /// With the sites that were visited.
    Passed(HashSet<Site>),
    Failed(Option<TestIndex>),
}

/// The candidates are in order of position.
fn enrol<'a>(candidates: &[&'a Candidate], proof: Proof) -> Vec<Member<'a>> {
    let functions = candidates
        .chunk_by(|one, other| (one.mutant.file, &one.function) == (other.mutant.file, &other.function));
    let families = functions.flat_map(|function| function.chunks(LARGEST_FAMILY)).enumerate();
    let members =
        families.flat_map(|(number, family)| family.iter().map(move |&candidate| (number, candidate)));
    let rivals = Candidate::rivals(candidates.iter().copied());
    let member = |(at, (number, candidate)): (usize, (usize, &'a Candidate))| Member {
        rivals: rivals.of(at).into(),
        candidate,
        proof,
        family: candidate.function.as_ref().map(|_| number),
        company: Mutex::default(),
        was_apart: false.into(),
    };
    members.enumerate().map(member).collect()
}

/// Credits those of a group that a passing run has visited.
fn credit(members: &[Member], group: &[usize], was_visited: impl Fn(&Candidate) -> bool) {
    let with_rivals = group.iter().flat_map(|at| members[*at].rivals.iter().chain([at]));
    let (present, mut kin): (HashSet<&usize>, HashMap<usize, usize>) =
        (with_rivals.collect(), HashMap::new());
    group.iter().filter_map(|&at| members[at].family).for_each(|family| *kin.entry(family).or_default() += 1);
    for &at in group.iter().filter(|&&at| was_visited(members[at].candidate)) {
        let member = &members[at];
        let is_enough = group.len() == 1 || member.proof == Proof::Renewed;
        member.was_apart.fetch_or(is_enough || member.family.is_none_or(|family| kin[&family] == 1), Relaxed);
        let others = || group.iter().copied().filter(|&other| other != at).collect();
        let mut company = member.company.lock();
        match is_enough {
            true => *company = Some(Vec::new()),
            false => company.get_or_insert_with(others).retain(|earlier| present.contains(earlier)),
        }
    }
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
                        credit(members, &group, |member| {
                            member.switch.is_none_or(|switch| hit.contains(&switch.0))
                        });
                        return Ok(());
                    }
                },
            };
            for suspect in suspects.into_iter().map(|place| group[place]) {
                alone(worker, index, members[suspect].candidate, failed)?;
                credit(members, &[suspect], |_| true);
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
                GroupRun::Passed(HashSet::from_iter(reply.hit))
            }
            Ok(reply) => GroupRun::Failed(reply.test.and_then(|key| part.unit.find(&key))),
            Err(_) => GroupRun::Failed(None),
        })
    }
}

//! The ladder: each mutant is judged on the cheapest rung that is sound for it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::groups::{Proof, Waiting};
use super::recall::{Recall, Survivors};
use super::session::{Candidate, Session};
use super::suite::Unit;
use super::trial::Finding;
use super::unnoticed::settle_unnoticed;
use super::worker::Worker;
use crate::engine::BROKEN;
use crate::protocol::Switch;
use crate::verdict::{MutantRef, Rung, Status, TestId, Verdict};

/// Checking for flaky killers may take this part of the time that judging took.
const AUDIT_SHARE: u32 = 16;
/// That no test reaches any of this many mutants is more likely a fault of the set-up than of the tests.
const ODDLY_UNREACHED: usize = 50;
const LEAST_AUDIT: Duration = Duration::from_millis(100);

pub struct Ladder<'a> {
    pub session: &'a Session<'a>,
    pub splice_rung: Rung,
    /// Mutants that run only outside tests are left out.
    pub ignores_static: bool,
    /// Mutants that workers could not judge, which are left to the plain rung.
    pub dropped: Mutex<HashSet<MutantRef>>,
}

impl Ladder<'_> {
    pub fn climb(&self, workers: &mut [Worker], all: &[Candidate], recall: &Recall) -> Result<()> {
        let (session, ledger) = (self.session, self.session.ledger);
        let unreached = self.cover(all);
        if unreached.len() >= ODDLY_UNREACHED
            && !ledger.is_second_opinion()
            && session.units.iter().all(Unit::reaches_nothing)
        {
            ledger.note(
                "no test runs any of this code; check that they do not load an installed or built copy of it"
                    .into(),
            );
        }
        settle_unnoticed(workers, ledger, unreached)?;
        self.renew(workers, recall.recall(&self.open(all)))?;
        loop {
            let started = Instant::now();
            ledger.take_retracted();
            let candidates = self.open(all);
            if candidates.is_empty() {
                return Ok(());
            }
            ledger.stage("warm trials");
            let owed = self.warm(workers, &candidates)?;
            ledger.stage("fresh trials");
            let (waiting, passed) = self.fresh(workers, &candidates, owed)?;
            ledger.stage("confirming survivors");
            self.confirm(workers, waiting, Proof::Full)?;
            ledger.stage("explaining survivors");
            let survivors = self.still_open(passed);
            let mut reasons = session.explain(workers, &Vec::from_iter(survivors.iter().map(|it| it.0)))?;
            let verdicts = survivors.into_iter().map(|(candidate, rung)| {
                let (gap, reason) = reasons.remove(&candidate.mutant).unzip();
                (candidate.mutant, Verdict { gap, reason, ..Verdict::new(Status::Survived, rung) })
            });
            settle_unnoticed(workers, ledger, verdicts.collect())?;
            ledger.stage("checking killers");
            session.audit(workers, (started.elapsed() / AUDIT_SHARE).max(LEAST_AUDIT))?;
        }
    }

    fn renew(&self, workers: &mut [Worker], Survivors { verdicts, doubted }: Survivors) -> Result<()> {
        if !verdicts.is_empty() {
            self.session.ledger.stage("confirming survivors");
        }
        self.confirm(workers, doubted, Proof::Renewed)?;
        let verdicts =
            self.still_open(verdicts).into_iter().map(|(candidate, verdict)| (candidate.mutant, verdict));
        settle_unnoticed(workers, self.session.ledger, verdicts.collect())
    }

    fn confirm(&self, workers: &mut [Worker], waiting: Waiting, proof: Proof) -> Result<()> {
        self.session.confirm(workers, waiting, proof, &|worker, unit, candidate, failed| {
            let unit = &self.session.units[unit];
            let so_far = match failed {
                Some(test) if unit.standing(test).stands_alone() => {
                    self.session.fresh_trial(worker, unit, candidate, &[test])?
                }
                Some(test) => self.session.replay(worker, unit, candidate, test)?,
                None => Finding::Unsure,
            };
            self.finish(worker, unit, candidate, so_far).map(drop)
        })
    }

    /// One that was killed and then retracted has skipped trials.
    fn still_open<'c, T>(&self, mut passed: Vec<(&'c Candidate, T)>) -> Vec<(&'c Candidate, T)> {
        let retracted = self.session.ledger.take_retracted();
        passed.retain(|(candidate, _)| self.is_open(candidate) && !retracted.contains(&candidate.mutant));
        passed
    }

    fn open<'c>(&self, all: &'c [Candidate]) -> Vec<&'c Candidate> {
        all.iter().filter(|candidate| self.is_open(candidate)).collect()
    }

    pub fn is_open(&self, candidate: &Candidate) -> bool {
        self.session.ledger.is_pending(candidate.mutant) && !self.dropped.lock().contains(&candidate.mutant)
    }

    /// Says which tests reach each mutant, and returns those that nothing reaches.
    fn cover(&self, candidates: &[Candidate]) -> Vec<(MutantRef, Verdict)> {
        let mut unreached = Vec::new();
        let Session { units, ledger, .. } = self.session;
        let (mut by_site, mut distinct) = (HashMap::new(), HashSet::<Arc<[TestId]>>::new());
        for candidate in candidates {
            let Some(Switch(site, _)) = candidate.switch else { continue };
            let (tests, is_reached): &(Arc<[TestId]>, bool) = by_site.entry(site).or_insert_with(|| {
                let of_unit = |unit: &'_ Unit| {
                    unit.reaching
                        .get(&site)
                        .into_iter()
                        .flatten()
                        .map(|&test| unit.test(test).id)
                        .collect::<Vec<_>>()
                };
                let tests: Arc<[TestId]> = units.iter().flat_map(of_unit).collect();
                distinct.insert(tests.clone());
                (distinct.get(&tests).cloned().unwrap_or(tests), units.iter().any(|unit| unit.reaches(site)))
            });
            ledger.cover(candidate.mutant, tests.clone());
            if !is_reached {
                unreached.push((candidate.mutant, Verdict::new(Status::NoCoverage, Rung::Reach)));
            } else if self.ignores_static && tests.is_empty() {
                let verdict = Verdict::new(Status::Ignored, Rung::Reach);
                ledger.settle(
                    candidate.mutant,
                    verdict.because("it runs only as its module loads (ignore-static)"),
                );
            }
        }
        unreached
    }

    pub fn settle(&self, unit: &Unit, candidate: &Candidate, finding: Finding, rung: Rung) {
        let verdict = match finding {
            Finding::Passed => return,
            Finding::Detected(_, Some(test)) if unit.standing(test).is_flaky => {
                return self.session.ledger.start_again(candidate.mutant);
            }
            Finding::Detected(status, test) => {
                test.inspect(|&test| unit.record_kill(candidate.mutant, test));
                Verdict {
                    killed_by: test.iter().map(|&test| unit.test(test).id).collect(),
                    ..Verdict::new(status, rung)
                }
            }
            Finding::Unbuilt(message) => Verdict::new(Status::CompileError, rung).because(message),
            Finding::Unsure if self.session.is_broken.load(Relaxed) => {
                Verdict::new(Status::RuntimeError, rung).because(BROKEN)
            }
            Finding::Unsure | Finding::Likely(_) | Finding::Strained => {
                self.dropped.lock().insert(candidate.mutant);
                return;
            }
        };
        self.session.ledger.settle(candidate.mutant, verdict);
    }
}

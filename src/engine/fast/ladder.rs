//! The ladder: each mutant is judged on the cheapest rung that is sound for it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::groups::Waiting;
use super::guess::Clue;
use super::session::{Candidate, Session};
use super::suite::{TestIndex, Unit};
use super::trial::Finding;
use super::unnoticed::settle_unnoticed;
use super::worker::Worker;
use crate::engine::{BROKEN, queue};
use crate::protocol::Switch;
use crate::verdict::{MutantRef, Rung, Status, TestId, Verdict};

/// A load-time mutant runs alone in its likeliest units, up to this part of their time, and in groups in the rest.
const ALONE_SHARE: u32 = 8;
/// Checking for flaky killers may take this part of the time that judging took.
const AUDIT_SHARE: u32 = 16;
/// That no test reaches any of this many mutants is more likely a fault of the set-up than of the tests.
const ODDLY_UNREACHED: usize = 50;
const LEAST_AUDIT: Duration = Duration::from_millis(100);

pub struct Ladder<'a> {
    pub session: &'a Session<'a>,
    pub splice_rung: Rung,
    /// Mutants that workers could not judge, which are left to the plain rung.
    pub dropped: Mutex<HashSet<MutantRef>>,
}

/// The units that a mutant has yet to face.
#[derive(Default)]
struct Owed {
    /// Each needs a whole run with this mutant alone.
    alone: Vec<usize>,
    /// The same, after a warm trial that could not tell. With the test that failed there, if that was proven.
    unsure: Vec<(usize, Option<TestIndex>)>,
    /// It runs while they load. Alone in some, in groups in the others.
    loading: Vec<usize>,
    grouped: Vec<usize>,
    /// For units of `alone` and `loading`.
    clues: HashMap<usize, Clue>,
}

impl Ladder<'_> {
    pub fn climb(&self, workers: &mut [Worker], all: &[Candidate]) -> Result<()> {
        let (session, ledger) = (self.session, self.session.ledger);
        let unreached = self.cover(all);
        if unreached.len() >= ODDLY_UNREACHED && session.units.iter().all(Unit::reaches_nothing) {
            ledger.note(
                "no test runs any of this code; check that they do not load an installed or built copy of it"
                    .into(),
            );
        }
        settle_unnoticed(workers, ledger, Status::NoCoverage, unreached)?;
        loop {
            let started = Instant::now();
            ledger.take_retracted();
            let candidates: Vec<&Candidate> =
                all.iter().filter(|candidate| self.is_open(candidate)).collect();
            if candidates.is_empty() {
                return Ok(());
            }
            ledger.stage("warm trials");
            let owed = self.warm(workers, &candidates)?;
            ledger.stage("fresh trials");
            let (waiting, passed) = self.fresh(workers, &candidates, owed)?;
            ledger.stage("confirming survivors");
            session.confirm(workers, waiting, &|worker, unit, candidate, failed| {
                let hint = failed.filter(|&test| unit.standing(test).stands_alone());
                let so_far = session.fresh_trial(worker, unit, candidate, hint.as_slice())?;
                self.finish(worker, unit, candidate, so_far).map(drop)
            })?;
            // One that was killed and then retracted has skipped trials.
            let retracted = ledger.take_retracted();
            let survivors = passed
                .into_iter()
                .filter(|(candidate, _)| self.is_open(candidate) && !retracted.contains(&candidate.mutant))
                .map(|(candidate, rung)| (candidate.mutant, rung));
            settle_unnoticed(workers, ledger, Status::Survived, survivors.collect())?;
            ledger.stage("checking killers");
            session.audit(workers, (started.elapsed() / AUDIT_SHARE).max(LEAST_AUDIT))?;
        }
    }

    fn is_open(&self, candidate: &Candidate) -> bool {
        self.session.ledger.is_pending(candidate.mutant) && !self.dropped.lock().contains(&candidate.mutant)
    }

    /// Says which tests reach each mutant, and returns those that nothing reaches.
    fn cover(&self, candidates: &[Candidate]) -> Vec<(MutantRef, Rung)> {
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
                unreached.push((candidate.mutant, Rung::Reach));
            }
        }
        unreached
    }

    /// Goes unit by unit, those that reach most for their time first.
    fn warm(&self, workers: &mut [Worker], candidates: &[&Candidate]) -> Result<Vec<Owed>> {
        let units = &self.session.units;
        let mut owed: Vec<Owed> = candidates.iter().map(|_| Owed::default()).collect();
        let mut lanes = Vec::new();
        for (index, unit) in units.iter().enumerate() {
            let mut lane = Vec::new();
            for (at, (candidate, owed)) in candidates.iter().zip(&mut owed).enumerate() {
                let site = candidate.switch.map(|Switch(site, _)| site);
                if site.is_some_and(|site| !unit.reaches(site)) {
                    continue;
                } else if candidate.needs_own_run_in(unit) {
                    owed.alone.push(index);
                } else if candidate.is_loading_in(unit) {
                    owed.loading.push(index);
                }
                if !candidate.is_stateful && site.is_some_and(|site| unit.reaching.contains_key(&site)) {
                    lane.push((index as u32, at as u32));
                }
            }
            lanes.push((unit.took.div_f64(lane.len() as f64 + 1.0), lane));
        }
        lanes.sort_by_key(|(cost, _)| *cost);

        let owed = Mutex::new(owed);
        queue::drain(workers, lanes.into_iter().map(|(_, lane)| lane), |worker, (index, at)| {
            let (unit, candidate) = (&units[index as usize], candidates[at as usize]);
            let Some(Switch(site, _)) = candidate.switch.filter(|_| self.is_open(candidate)) else {
                return Ok(());
            };
            if candidate.needs_own_run_in(unit) || candidate.is_loading_in(unit) {
                if !owed.lock()[at as usize].clues.values().any(|clue| matches!(clue, Clue::Failed(_))) {
                    let clue = self.session.seek_clue(worker, unit, candidate)?;
                    owed.lock()[at as usize].clues.insert(index as usize, clue);
                }
                return Ok(());
            }
            let has_survived = !owed.lock()[at as usize].grouped.is_empty();
            match self.session.warm_trial(worker, unit, candidate, &unit.reaching[&site], has_survived)? {
                Finding::Passed => owed.lock()[at as usize].grouped.push(index as usize),
                Finding::Unsure => owed.lock()[at as usize].unsure.push((index as usize, None)),
                Finding::Likely(test) => {
                    owed.lock()[at as usize].unsure.insert(0, (index as usize, Some(test)))
                }
                finding => self.settle(unit, candidate, finding, Rung::Warm),
            }
            Ok(())
        })?;
        Ok(owed.into_inner())
    }

    /// Returns each unit's would-be survivors, and all of them with the rung that they will be credited to.
    fn fresh<'c>(
        &self,
        workers: &mut [Worker],
        candidates: &[&'c Candidate],
        owed: Vec<Owed>,
    ) -> Result<(Waiting<'c>, Vec<(&'c Candidate, Rung)>)> {
        let tasks: Vec<_> =
            candidates.iter().copied().zip(owed).filter(|(candidate, _)| self.is_open(candidate)).collect();
        let mut results = queue::drain(workers, [tasks], |worker, (candidate, mut owed)| {
            let rung = if owed.alone.is_empty() && owed.unsure.is_empty() && owed.loading.is_empty() {
                Rung::Warm
            } else {
                self.fresh_rung(candidate)
            };
            self.alone(worker, candidate, &mut owed)?;
            Ok((candidate, rung, owed.grouped))
        })?;
        results.retain(|(candidate, ..)| self.is_open(candidate));
        results.sort_by_key(|(candidate, ..)| candidate.mutant);
        let mut waiting = vec![Vec::new(); self.session.units.len()];
        for (candidate, _, units) in &results {
            units.iter().for_each(|&unit| waiting[unit].push(*candidate));
        }
        Ok((waiting, results.into_iter().map(|(candidate, rung, _)| (candidate, rung)).collect()))
    }

    /// Runs a mutant alone in the units that need it, likeliest killer first.
    fn alone(&self, worker: &mut Worker, candidate: &Candidate, owed: &mut Owed) -> Result<()> {
        let units = &self.session.units;
        for &(index, likely) in &owed.unsure {
            if !self.finish(
                worker,
                &units[index],
                candidate,
                likely.map_or(Finding::Unsure, Finding::Likely),
            )? {
                return Ok(());
            }
        }
        let clue = |index: usize| owed.clues.get(&index).copied().unwrap_or_default();
        let mut order: Vec<usize> = owed.alone.iter().chain(&owed.loading).copied().collect();
        order.sort_by_cached_key(|&index| {
            let (unit, site) = (&units[index], candidate.switch.map(|switch| switch.0));
            let reaches = site.is_some_and(|site| unit.reaching.contains_key(&site));
            let nearest_kill = unit.nearest_kill(candidate.mutant).unwrap_or(usize::MAX);
            (!matches!(clue(index), Clue::Failed(_)), !reaches, nearest_kill, unit.took)
        });
        let mut budget = owed.loading.iter().map(|&index| units[index].took).sum::<Duration>() / ALONE_SHARE;
        for index in order {
            let unit = &units[index];
            let is_loading = owed.loading.contains(&index);
            if is_loading && budget.is_zero() {
                owed.grouped.push(index);
                continue;
            }
            budget = budget.saturating_sub(if is_loading { unit.took } else { Duration::ZERO });
            let guessed = self.session.guess(worker, unit, candidate, clue(index))?;
            let is_likely = matches!((clue(index), &guessed), (Clue::Failed(_), Finding::Unsure));
            let is_in_doubt =
                is_loading && !is_likely && matches!(guessed, Finding::Passed | Finding::Unsure);
            if is_in_doubt && unit.streak.lock().defers() {
                owed.grouped.push(index);
                continue;
            }
            let has_passed = self.finish(worker, unit, candidate, guessed)?;
            if is_in_doubt {
                unit.streak.lock().learn(has_passed);
            }
            if !has_passed {
                break;
            }
        }
        Ok(())
    }

    /// Settles what part of a unit has proven, and otherwise runs all of it. Returns whether the unit passed.
    fn finish(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        so_far: Finding,
    ) -> Result<bool> {
        let finding = match so_far {
            Finding::Passed | Finding::Unsure => self.session.whole_trial(worker, unit, candidate, None)?,
            Finding::Likely(test) => self.session.whole_trial(worker, unit, candidate, Some(test))?,
            proven => proven,
        };
        let has_passed = matches!(finding, Finding::Passed);
        self.settle(unit, candidate, finding, self.fresh_rung(candidate));
        Ok(has_passed)
    }

    fn fresh_rung(&self, candidate: &Candidate) -> Rung {
        if candidate.switch.is_some() { Rung::Fresh } else { self.splice_rung }
    }

    fn settle(&self, unit: &Unit, candidate: &Candidate, finding: Finding, rung: Rung) {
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
            Finding::Unsure | Finding::Likely(_) => {
                self.dropped.lock().insert(candidate.mutant);
                return;
            }
        };
        self.session.ledger.settle(candidate.mutant, verdict);
    }
}

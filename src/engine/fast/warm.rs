//! The warm rung: every mutant meets the tests that reach it, in a loaded process.

use std::collections::HashMap;

use anyhow::Result;
use parking_lot::Mutex;

use super::groups::Proof;
use super::guess::Clue;
use super::ladder::Ladder;
use super::session::Candidate;
use super::suite::TestIndex;
use super::tails;
use super::trial::Finding;
use super::worker::Worker;
use crate::engine::queue;
use crate::protocol::Switch;
use crate::verdict::Rung;

/// The units that a mutant has yet to face.
#[derive(Default)]
pub struct Owed {
    /// Each needs a whole run with this mutant alone.
    pub alone: Vec<usize>,
    /// The same, after a warm trial that could not tell. With the test that failed there, if that was proven.
    pub unsure: Vec<(usize, Option<TestIndex>)>,
    /// It runs while they load. Alone in some, in groups in the others.
    pub loading: Vec<usize>,
    pub grouped: Vec<usize>,
    /// For units of `alone` and `loading`.
    pub clues: HashMap<usize, Clue>,
}

impl Ladder<'_> {
    /// Goes unit by unit, those that reach most for their time first. The candidates are in order of position.
    pub fn warm(&self, workers: &mut [Worker], candidates: &[&Candidate]) -> Result<Vec<Owed>> {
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

        let (owed, with_tails) = (Mutex::new(owed), Mutex::new(vec![Vec::new(); units.len()]));
        let note = |index: usize, candidate: &Candidate, finding| {
            let likely = match finding {
                Finding::Unsure => None,
                Finding::Likely(test) => {
                    units[index].record_killer(candidate.mutant, test);
                    Some(test)
                }
                finding => return self.settle(&units[index], candidate, finding, Rung::Warm),
            };
            let own = &mut owed.lock()[candidates.partition_point(|other| other.mutant < candidate.mutant)];
            own.grouped.retain(|&unit| unit != index);
            own.unsure.insert(if likely.is_some() { 0 } else { own.unsure.len() }, (index, likely));
        };
        queue::drain(workers, lanes.into_iter().map(|(_, lane)| lane), |worker, (index, at)| {
            let (unit, candidate) = (&units[index as usize], candidates[at as usize]);
            if !self.is_open(candidate) {
                return Ok(());
            }
            if candidate.needs_own_run_in(unit) || candidate.is_loading_in(unit) {
                if !owed.lock()[at as usize].clues.values().any(|clue| matches!(clue, Clue::Failed(_))) {
                    let clue = self.session.seek_clue(worker, unit, candidate)?;
                    owed.lock()[at as usize].clues.insert(index as usize, clue);
                }
                return Ok(());
            }
            let has_survived = !owed.lock()[at as usize].grouped.is_empty();
            let (tests, has_tail) = tails::split(unit, candidate);
            let finding = self.session.warm_trial(worker, unit, candidate, &tests, has_survived)?;
            if matches!(finding, Finding::Passed) {
                owed.lock()[at as usize].grouped.push(index as usize);
                with_tails.lock()[index as usize].extend(has_tail.then_some(candidate));
            }
            note(index as usize, candidate, finding);
            Ok(())
        })?;

        let mut with_tails = with_tails.into_inner();
        with_tails.iter_mut().for_each(|unit| unit.sort_by_key(|candidate| candidate.mutant));
        self.session.confirm(workers, with_tails, Proof::Tails, &|worker, index, candidate, failed| {
            let unit = &units[index];
            let mut tests = unit.ranked(candidate.mutant, unit.tests_reaching(candidate.switch));
            tests.sort_by_key(|&test| Some(test) != failed);
            note(
                index,
                candidate,
                self.session.warm_trial(worker, unit, candidate, &tests, failed.is_none())?,
            );
            Ok(())
        })?;
        Ok(owed.into_inner())
    }
}

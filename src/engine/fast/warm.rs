//! The warm rung: every mutant meets the tests that reach it, in a loaded process.

use std::collections::HashMap;

use anyhow::Result;
use parking_lot::Mutex;

use super::guess::Clue;
use super::ladder::Ladder;
use super::session::Candidate;
use super::suite::TestIndex;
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
    /// Goes unit by unit, those that reach most for their time first.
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
}

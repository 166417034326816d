//! The fresh rung: mutants that a loaded process cannot judge, each from a load of its own.

use std::time::Duration;

use anyhow::Result;

use super::groups::Waiting;
use super::guess::Clue;
use super::ladder::Ladder;
use super::session::Candidate;
use super::suite::Unit;
use super::trial::Finding;
use super::warm::Owed;
use super::worker::Worker;
use crate::engine::queue;
use crate::verdict::Rung;

/// A load-time mutant runs alone in its likeliest units, up to this part of their time, and in groups in the rest.
const ALONE_SHARE: u32 = 8;

impl Ladder<'_> {
    /// Returns each unit's would-be survivors, and all of them with the rung that they will be credited to.
    pub fn fresh<'c>(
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
    pub fn finish(
        &self,
        worker: &mut Worker,
        unit: &Unit,
        candidate: &Candidate,
        so_far: Finding,
    ) -> Result<bool> {
        let finding = match so_far {
            Finding::Passed | Finding::Unsure => self.session.whole_trial(worker, unit, candidate, None)?,
            Finding::Likely(test) => match self.session.replay(worker, unit, candidate, test)? {
                Finding::Unsure => self.session.whole_trial(worker, unit, candidate, Some(test))?,
                proven => proven,
            },
            proven => proven,
        };
        let has_passed = matches!(finding, Finding::Passed);
        self.settle(unit, candidate, finding, self.fresh_rung(candidate));
        Ok(has_passed)
    }

    fn fresh_rung(&self, candidate: &Candidate) -> Rung {
        if candidate.switch.is_some() { Rung::Fresh } else { self.splice_rung }
    }
}

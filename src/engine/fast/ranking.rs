//! The order in which a mutant meets the tests, learnt from the kills so far.

use super::standing::Replay;
use super::suite::{TestIndex, Unit};
use crate::verdict::MutantRef;

/// What running any test costs beyond its own time.
const OVERHEAD_MICROS: u64 = 200;
/// How many neighbours' killers, on each side of a mutant, are tried first.
const NEIGHBOURS: usize = 4;
const BEFORE_SUSPECTS: usize = 4;

impl Unit {
    pub fn record_kill(&self, mutant: MutantRef, index: TestIndex) {
        self.test(index).standing.lock().kills += 1;
        self.record_killer(mutant, index);
    }

    /// For the mutant's neighbours to try first.
    pub fn record_killer(&self, mutant: MutantRef, index: TestIndex) {
        self.killers.lock().insert(mutant, index);
    }

    /// The killers of the mutants around this one in its file, nearest first.
    pub fn nearby_killers(&self, mutant: MutantRef) -> Vec<TestIndex> {
        self.nearby_kills(mutant).into_iter().map(|(_, test)| test).collect()
    }

    /// How many mutants away the nearest one is that this unit killed.
    pub fn nearest_kill(&self, mutant: MutantRef) -> Option<usize> {
        self.nearby_kills(mutant).first().map(|(distance, _)| *distance)
    }

    fn nearby_kills(&self, mutant: MutantRef) -> Vec<(usize, TestIndex)> {
        let killers = self.killers.lock();
        let sides =
            killers.range(..mutant).rev().take(NEIGHBOURS).chain(killers.range(mutant..).take(NEIGHBOURS));
        let in_file = sides.filter(|(other, _)| other.file == mutant.file);
        let mut near: Vec<_> =
            in_file.map(|(other, &test)| (other.index.abs_diff(mutant.index), test)).collect();
        near.sort_by_key(|(distance, _)| *distance);
        near
    }

    /// The usable ones of these tests, by their chance of killing this mutant for their cost. A suspect's kill
    /// costs more, so a few others come first, and all others before one that needs a whole run.
    pub fn ranked(&self, mutant: MutantRef, tests: &[TestIndex]) -> Vec<TestIndex> {
        let near = self.nearby_killers(mutant);
        let weigh = |&index: &TestIndex| {
            let standing = self.standing(index);
            let record = f64::from(standing.kills + 1) / f64::from(standing.tries + 8);
            let nearness =
                near.iter().position(|&killer| killer == index).map_or(0.0, |rank| 4.0 / (rank + 1) as f64);
            let cost = (self.test(index).micros + OVERHEAD_MICROS) as f64;
            let needs_whole_run = standing.is_suspect && standing.replay == Replay::Impossible;
            standing.is_usable().then_some((
                needs_whole_run,
                cost / (record + nearness),
                standing.is_suspect,
                index,
            ))
        };
        let mut weighed: Vec<_> = tests.iter().filter_map(weigh).collect();
        let mut places = 0..BEFORE_SUSPECTS;
        weighed.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        let first = Vec::from_iter(
            weighed.extract_if(.., |(.., is_suspect, _)| !*is_suspect && places.next().is_some()),
        );
        first.into_iter().chain(weighed).map(|(.., index)| index).collect()
    }
}

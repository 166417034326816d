//! Which of the user's thresholds a report falls short of.

use super::model::Model;
use super::score::{Score, Tally};
use crate::config::{PathThreshold, Thresholds};
use crate::words::counted;

impl Thresholds {
    pub(super) fn broken(&self, model: &Model) -> Vec<String> {
        let whole = self.break_at.and_then(|least| shortfall("the score", model.tally().score(), least));
        let parts = self.paths.iter().filter_map(|path| {
            shortfall(&format!("the score of {}", path.pattern), path.tally(model).score(), path.break_at)
        });
        let ratchet = self.ratchet.as_ref().and_then(|earlier| {
            let new = model.mutants().filter(|mutant| mutant.status.is_undetected() && !mutant.known).count();
            (new > 0).then(|| format!("{} not in {}", counted(new, "undetected mutant"), earlier.display()))
        });
        whole.into_iter().chain(parts).chain(ratchet).collect()
    }
}

fn shortfall(subject: &str, score: Score, least: f64) -> Option<String> {
    let Score { detected, of } = score;
    score
        .is_under(least)
        .then(|| format!("{subject}, {score} ({detected} of {of}), is under the threshold of {least}%"))
}

impl PathThreshold {
    pub(super) fn tally(&self, model: &Model) -> Tally {
        model.files.iter().filter(|(name, _)| self.holds(name)).map(|(_, file)| file.tally()).sum()
    }
}

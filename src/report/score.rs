//! A report's scores, and their grades.

use std::collections::BTreeMap;

use super::model::{Bands, File, Model, Mutant};
pub use crate::tally::{Score, Tally};
use crate::verdict::Status;

/// The statuses that count towards the score.
pub const SCORED: [Status; 4] = [Status::Killed, Status::Timeout, Status::Survived, Status::NoCoverage];

/// The statuses that ask something of the reader, the most pressing first.
pub const NEED_ATTENTION: [Status; 3] = [Status::Survived, Status::NoCoverage, Status::RuntimeError];

impl File {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.mutants.iter().for_each(|mutant| tally.add(mutant.status));
        tally
    }
}

impl Model {
    pub fn tally(&self) -> Tally {
        self.files.values().map(File::tally).sum()
    }

    /// The tally of each project; nothing if there is only one.
    pub fn several_projects(&self) -> BTreeMap<&str, Tally> {
        let mut projects = BTreeMap::new();
        for file in self.files.values() {
            *projects.entry(file.project.as_str()).or_default() += file.tally();
        }
        if projects.len() > 1 { projects } else { BTreeMap::new() }
    }

    /// "14 of 14 results reused", if any is.
    pub fn reuse(&self) -> Option<String> {
        let has_result =
            |mutant: &&Mutant| mutant.reused || !matches!(mutant.status, Status::Ignored | Status::Pending);
        let results = self.mutants().filter(has_result).count();
        let reused = self.mutants().filter(|mutant| mutant.reused).count();
        (reused > 0).then(|| format!("{reused} of {results} results reused"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Good,
    Fair,
    Poor,
    Unscored,
}

impl Score {
    pub fn grade(self, bands: Bands) -> Grade {
        match self.percent() {
            None => Grade::Unscored,
            Some(percent) if percent >= bands.high => Grade::Good,
            Some(percent) if percent >= bands.low => Grade::Fair,
            Some(_) => Grade::Poor,
        }
    }
}

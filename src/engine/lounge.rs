//! Workers that wait, already started, for the next round of `run --watch`.
//!
//! They have loaded no test, so they serve a round in which only the text of test files has changed.

use std::collections::HashMap;
use std::path::PathBuf;

use parking_lot::Mutex;

use super::fast::Standby;
use crate::scratch::Yard;
use crate::store::Inputs;

/// By their project's folder and root.
#[derive(Default)]
pub struct Lounge(pub(super) Mutex<HashMap<(PathBuf, PathBuf), Crew>>);

pub struct Crew {
    /// Dropped before the yard that they work in.
    pub standby: Standby,
    pub yard: Yard,
    /// What their copies were made from.
    pub inputs: Inputs,
}

impl Crew {
    /// The files that their copies lack, if those are all files of tests.
    pub fn outdated_by(&self, now: &Inputs) -> Option<Vec<PathBuf>> {
        let (before, test_files) = (&self.inputs, &self.standby.test_files);
        let is_comparable = before.manner == now.manner && before.files.len() == now.files.len();
        let changed = before.files.iter().zip(&now.files).filter(|(before, now)| before != now);
        let changed = changed
            .map(|(before, now)| (before.0 == now.0 && test_files.contains(&now.0)).then(|| now.0.clone()));
        changed.collect::<Option<_>>().filter(|_| is_comparable)
    }
}

//! The functions that each mutant's trials have run. A mutant can lead tests where they do not go without it.

use std::collections::{BTreeSet, HashMap, HashSet};

use parking_lot::Mutex;

use super::session::Part;
use super::worker::Answer;
use crate::protocol::{Site, Switch};
use crate::verdict::TestId;

#[derive(Clone, Default)]
pub struct Footprint {
    /// The entries that its tests do not visit with no mutant.
    pub detours: BTreeSet<Site>,
    /// A trial did not tell where it went.
    pub is_partial: bool,
    /// This test has failed for it with no other before it.
    pub lone_killer: Option<TestId>,
}

#[derive(Default)]
pub struct Footprints(Mutex<HashMap<Switch, Footprint>>);

impl Footprints {
    pub fn note(&self, Part { unit, tests, .. }: Part, on: &[Switch], answer: &Answer) {
        let entered = answer.as_ref().ok().and_then(|reply| reply.entered.as_ref());
        let mut detours: HashSet<Site> = entered.into_iter().flatten().copied().collect();
        detours.retain(|entry| !unit.entered_outside.contains(entry));
        match tests {
            None => detours.retain(|entry| !unit.entered.contains(entry)),
            Some(tests) => tests.iter().for_each(|&test| {
                detours.retain(|entry| unit.test(test).entered.binary_search(entry).is_err());
            }),
        }
        let mut all = self.0.lock();
        for switch in on {
            let footprint = all.entry(*switch).or_default();
            footprint.detours.extend(&detours);
            footprint.is_partial |= entered.is_none();
        }
    }

    pub fn killed_alone(&self, switch: Option<Switch>, test: TestId) {
        if let Some(switch) = switch {
            self.0.lock().entry(switch).or_default().lone_killer = Some(test);
        }
    }

    pub fn of(&self, switch: Switch) -> Footprint {
        self.0.lock().get(&switch).cloned().unwrap_or_default()
    }
}

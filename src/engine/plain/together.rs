//! Splices many mutants at once, to learn which of them the test command rejects.

use anyhow::Result;

use super::{Hand, Plain};
use crate::engine::queue;
use crate::verdict::{MutantRef, Status};

/// Halving a group as small as this takes more runs than judging its members.
const SMALLEST_GROUP: usize = 4;

impl Plain<'_> {
    pub(super) fn splicing(mut self, hands: &mut [Hand]) -> Result<Self> {
        self.switches = None;
        // The test command may build more than the build command does.
        self.limits.1 = self.limits.0.max(self.limits.1);
        hands.iter_mut().for_each(|hand| hand.copy = None);
        // A build that was left out has had no part in the time limit, and has not met the user's own text.
        if self.adapter.test_after_build().is_some() {
            self.baseline(&mut hands[0])?;
        }
        Ok(self)
    }

    /// Splices each group at once, and halves those that fail. Returns the members of the smallest that do.
    pub(super) fn failing_together(
        &self,
        hands: &mut [Hand],
        mut groups: Vec<Vec<MutantRef>>,
    ) -> Result<Vec<MutantRef>> {
        let mut failing = Vec::new();
        while !groups.is_empty() {
            let runs = queue::drain(hands, [std::mem::take(&mut groups)], |hand, group| {
                Ok((self.spliced_trial(hand, &group)?.status != Status::Survived).then_some(group))
            })?;
            for group in runs.into_iter().flatten() {
                if group.len() <= SMALLEST_GROUP {
                    failing.extend(group);
                } else {
                    groups.extend(group.chunks(group.len().div_ceil(2)).map(Vec::from));
                }
            }
        }
        Ok(failing)
    }
}

//! Finds the files whose switches the tests notice.

use anyhow::Result;

use super::worker::Worker;
use super::{Job, baseline};
use crate::adapters::Built;
use crate::engine::pool::Ports;

impl Job<'_> {
    /// The files whose weaving makes a unit fail, found by halving. None if it fails with nothing woven.
    pub(super) fn files_at_fault(&mut self, unit: &str) -> Result<Option<Vec<usize>>> {
        let all: Vec<usize> = (0..self.files.len()).collect();
        if !self.passes_with(&[], unit)? {
            return Ok(None);
        }
        let (mut at_fault, mut failing) = (Vec::new(), vec![all.as_slice()]);
        while let Some(files) = failing.pop() {
            if let [file] = files {
                at_fault.push(*file);
                continue;
            }
            let (one, other) = files.split_at(files.len() / 2);
            let (one_fails, other_fails) = (!self.passes_with(one, unit)?, !self.passes_with(other, unit)?);
            failing.extend(
                [(one, one_fails), (other, other_fails)].into_iter().filter(|half| half.1).map(|half| half.0),
            );
            if !one_fails && !other_fails {
                at_fault.extend(files);
            }
        }
        Ok(Some(at_fault))
    }

    fn passes_with(&mut self, woven: &[usize], unit: &str) -> Result<bool> {
        let unwoven: Vec<usize> = (0..self.files.len()).filter(|file| !woven.contains(file)).collect();
        let (Built::Woven, loom) = self.build(&unwoven)? else { return Ok(false) };
        let (outfit, _ports) = (self.outfit(&loom, 1), Ports::take());
        Ok(baseline::retry(&mut Worker::new(&outfit, 0, Some(self.sandbox.clone())), unit)?.is_ok())
    }
}

//! Progress on standard error: a bar on a terminal, plain lines elsewhere.

use crate::verdict::Status;

/// Shared by all threads.
pub struct Progress;

impl Progress {
    pub fn new(_mutants: usize) -> Self {
        Self
    }

    /// Names what is going on, such as "building" or "judging".
    pub fn stage(&self, _name: &str) {}

    pub fn judged(&self, _status: Status) {}

    /// Takes back a verdict that was counted.
    pub fn retracted(&self, _status: Status) {}

    /// Prints a line above the bar.
    pub fn say(&self, text: &str) {
        eprintln!("{text}");
    }

    pub fn finish(&self) {}
}

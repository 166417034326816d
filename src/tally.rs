//! Counts of verdicts, and the scores that follow from them.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use crate::verdict::Status;
use crate::words::counted;

/// Every status, in the order in which reports list them.
const STATUSES: [Status; 8] = [
    Status::Killed,
    Status::Timeout,
    Status::Survived,
    Status::NoCoverage,
    Status::CompileError,
    Status::RuntimeError,
    Status::Ignored,
    Status::Pending,
];

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Timeout => "timeout",
            Self::Survived => "survived",
            Self::NoCoverage => "no coverage",
            Self::CompileError => "compile error",
            Self::RuntimeError => "runtime error",
            Self::Ignored => "ignored",
            Self::Pending => "pending",
        }
    }
}

/// How many mutants have each status.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally([usize; STATUSES.len()]);

impl Tally {
    pub fn add(&mut self, status: Status) {
        self.0[status as usize] += 1;
    }

    pub fn remove(&mut self, status: Status) {
        self.0[status as usize] = self.count(status).saturating_sub(1);
    }

    pub fn count(&self, status: Status) -> usize {
        self.0[status as usize]
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    pub fn detected(&self) -> usize {
        self.count(Status::Killed) + self.count(Status::Timeout)
    }

    pub fn undetected(&self) -> usize {
        self.count(Status::Survived) + self.count(Status::NoCoverage)
    }

    pub fn score(&self) -> Score {
        Score { detected: self.detected(), of: self.detected() + self.undetected() }
    }

    /// The score of the mutants that a test reaches.
    pub fn covered_score(&self) -> Score {
        Score { detected: self.detected(), of: self.detected() + self.count(Status::Survived) }
    }

    /// The statuses that some mutant has.
    pub fn present(&self) -> impl Iterator<Item = Status> {
        STATUSES.into_iter().filter(|&status| self.count(status) > 0)
    }
}

/// "5 mutants: 4 killed, 1 survived".
impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", counted(self.total(), "mutant"))?;
        for (index, status) in self.present().enumerate() {
            write!(out, "{} {} {}", if index == 0 { ':' } else { ',' }, self.count(status), status.label())?;
        }
        Ok(())
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut sum = Self::default();
        tallies.for_each(|tally| sum += tally);
        sum
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub detected: usize,
    pub of: usize,
}

impl Score {
    /// None where no mutant counts.
    pub fn percent(self) -> Option<f64> {
        (self.of > 0).then(|| 100.0 * self.detected as f64 / self.of as f64)
    }

    pub fn is_under(self, threshold: f64) -> bool {
        self.percent().is_some_and(|percent| percent < threshold)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.percent() {
            Some(percent) => write!(out, "{percent:.2}%"),
            None => write!(out, "n/a"),
        }
    }
}

//! How far one test can be trusted, from all that it has done so far.

/// A test's first kills are each reproduced, in case it is flaky.
const KILLS_BEFORE_TRUST: u32 = 2;

/// How a suspect can be made to run as it does in its whole unit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Replay {
    #[default]
    Untried,
    After {
        lead_in: u32,
        is_sealed: bool,
    },
    Impossible,
}

#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// It can fail in part of a run for what ran before it, so only a replay or a whole run can make it a killer.
    pub is_suspect: bool,
    pub replay: Replay,
    /// It has run alone, reaching what it reached in the baseline.
    pub is_vetted: bool,
    /// It runs from the same memory each time and touches nothing else.
    pub is_sealed: bool,
    /// It has passed so, alone, from a fresh load too.
    pub is_sealed_afresh: bool,
    pub is_flaky: bool,
    /// It has failed with no mutant, or failed and then passed with the same one.
    pub is_doubted: bool,
    /// It was doubted after it had passed alone, so it is looked into even if it kills nothing.
    pub is_fickle: bool,
    /// It was doubted, and then passed every whole run of an inquiry.
    pub is_cleared: bool,
    /// How many of the tests just before it must run first, as far as is known.
    pub lead_in: u32,
    /// Failures with no mutant, in part of a run.
    pub strikes: u32,
    /// Passes with no mutant since the last strike.
    pub passes: u32,
    /// Passes in whole runs that passed.
    pub whole_passes: u32,
    pub tries: u32,
    pub kills: u32,
}

impl Standing {
    /// Whether it is worth running outside a whole run. Strikes that mutants caused are outweighed by kills.
    pub fn is_usable(&self) -> bool {
        !self.is_flaky && self.strikes < 2 + self.kills / 2
    }

    /// Whether one control, already passed, stands for every run of it alone.
    pub fn is_sealed_if(&self, is_fresh: bool) -> bool {
        self.is_sealed && self.strikes == 0 && (self.is_sealed_afresh || !is_fresh)
    }

    pub fn stands_alone(&self) -> bool {
        self.is_usable() && !self.is_suspect && self.lead_in == 0
    }

    /// Whether one failure of it may stand without being reproduced.
    pub fn is_trusted(&self) -> bool {
        self.kills >= KILLS_BEFORE_TRUST && !self.is_doubted
    }

    pub fn strike(&mut self) {
        (self.strikes, self.passes) = (self.strikes + 1, 0);
    }
}

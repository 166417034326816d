//! When a run of the test command that fails counts as a kill.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::{Hand, Plain};
use crate::engine::{BROKEN, TRIES_BEFORE_BROKEN, queue};
use crate::verdict::{MutantRef, Status, Verdict};

/// Where controls are not run for every kill, one is run after this many.
const KILLS_PER_CONTROL: usize = 12;

impl Plain<'_> {
    pub(super) fn judge_all(&self, hands: &mut [Hand], is_wanted: impl Fn(&MutantRef) -> bool) -> Result<()> {
        self.ledger.stage(if self.switches.is_some() { "fresh trials" } else { "plain trials" });
        let pending = || Vec::from_iter(self.ledger.pending().into_iter().filter(&is_wanted));
        while !pending().is_empty() {
            queue::drain(hands, [pending()], |hand, mutant| self.judge(hand, mutant))?;
            queue::each(hands, |hand| if hand.unconfirmed == 0 { Ok(()) } else { self.confirm(hand) })?;
        }
        Ok(())
    }

    fn judge(&self, hand: &mut Hand, mutant: MutantRef) -> Result<()> {
        let was_steady = !self.is_unsteady.load(Relaxed);
        let verdict = if self.is_careful.load(Relaxed) {
            self.careful_trial(hand, mutant)?
        } else {
            let _shared = self.floor.read();
            self.trial(hand, mutant)?
        };
        if was_steady && self.is_unsteady.load(Relaxed) && verdict.status.is_detected() {
            return Ok(());
        }
        if verdict.status.is_detected() && !self.is_careful.load(Relaxed) {
            hand.unconfirmed += 1;
        }
        self.ledger.settle(mutant, verdict);
        if hand.unconfirmed >= KILLS_PER_CONTROL { self.confirm(hand) } else { Ok(()) }
    }

    /// Runs a control for the hand's recent kills.
    fn confirm(&self, hand: &mut Hand) -> Result<()> {
        let _shared = self.floor.read();
        hand.unconfirmed = 0;
        if !self.control(hand)? {
            self.distrust();
        }
        Ok(())
    }

    /// The tests can fail with no mutant, so this rung's kills so far are taken back.
    fn distrust(&self) {
        self.is_careful.store(true, Relaxed);
        if !self.is_unsteady.swap(true, Relaxed) {
            self.ledger.retract_reused_too(|_, verdict| {
                verdict.judged_by == Some(self.rung()) && verdict.status.is_detected()
            });
        }
    }

    /// A kill counts when it comes straight after a control that passed. Unsteady tests must give it three times.
    fn careful_trial(&self, hand: &mut Hand, mutant: MutantRef) -> Result<Verdict> {
        if !self.is_unsteady.load(Relaxed) {
            let _shared = self.floor.read();
            if self.control(hand)? {
                return self.trial(hand, mutant);
            }
            self.distrust();
        }
        let _alone = self.floor.write();
        let mut verdict = Verdict::default();
        for _ in 0..3 {
            if !self.recover(hand)? {
                return Ok(Verdict::new(Status::RuntimeError, self.rung()).because(BROKEN));
            }
            verdict = self.trial(hand, mutant)?;
            if verdict.status != Status::Killed {
                break;
            }
        }
        Ok(verdict)
    }

    /// Whether the tests pass with no mutant, in a new copy if need be.
    fn recover(&self, hand: &mut Hand) -> Result<bool> {
        for _ in 0..if self.is_broken.load(Relaxed) { 0 } else { TRIES_BEFORE_BROKEN } {
            if self.control(hand)? {
                return Ok(true);
            }
            hand.copy = None;
        }
        self.is_broken.store(true, Relaxed);
        self.ledger.note(BROKEN.into());
        Ok(false)
    }
}

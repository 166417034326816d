//! The verdicts of one project so far, shared by all its workers.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Progress, Timings};
use crate::source::SourceFile;
use crate::verdict::{Basis, Gap, Judgement, MutantRef, Rung, Status, Test, TestId, Verdict};

pub struct Ledger<'a> {
    judgement: Mutex<Judgement>,
    /// Mutants whose trials so far no longer count.
    retracted: Mutex<HashSet<MutantRef>>,
    notes: Mutex<Vec<String>>,
    progress: &'a Progress,
    timings: &'a Timings,
    /// Its mutants have been counted once already.
    is_second_opinion: bool,
}

/// Every mutant as `Pending` or `Ignored`.
pub fn unjudged(files: &[SourceFile]) -> Judgement {
    let ignored = |why: &String| Verdict { status: Status::Ignored, ..Verdict::default() }.because(why);
    let of_file = |file: &SourceFile| {
        file.mutants.iter().map(|mutant| mutant.ignored.as_ref().map(ignored).unwrap_or_default()).collect()
    };
    Judgement { verdicts: files.iter().map(of_file).collect(), ..Judgement::default() }
}

impl<'a> Ledger<'a> {
    pub fn new(files: &[SourceFile], progress: &'a Progress, timings: &'a Timings) -> Self {
        let judgement = unjudged(files);
        let ignored = judgement.verdicts.iter().flatten().filter(|verdict| verdict.status == Status::Ignored);
        ignored.for_each(|verdict| progress.judged(verdict.status));
        Self {
            judgement: Mutex::new(judgement),
            retracted: Mutex::default(),
            notes: Mutex::default(),
            progress,
            timings,
            is_second_opinion: false,
        }
    }

    /// A ledger for another project's tests, in which the undetected mutants are pending and the rest ignored.
    pub fn second_opinion(&self) -> Self {
        let anew = |verdict: &Verdict| Verdict {
            status: if verdict.status.is_undetected() { Status::Pending } else { Status::Ignored },
            ..Verdict::default()
        };
        let verdicts =
            self.judgement.lock().verdicts.iter().map(|file| file.iter().map(anew).collect()).collect();
        let judgement = Mutex::new(Judgement { verdicts, ..Judgement::default() });
        Self {
            judgement,
            retracted: Mutex::default(),
            notes: Mutex::default(),
            is_second_opinion: true,
            ..*self
        }
    }

    pub fn is_second_opinion(&self) -> bool {
        self.is_second_opinion
    }

    /// Joins a second opinion to this one. What that has left pending is pending again.
    pub fn absorb(&self, other: Self) {
        let (theirs, notes) = other.close();
        self.notes.lock().extend(notes);
        let (ids, mut judgement) = (self.register(&theirs.tests), self.judgement.lock());
        let renumber = |tests: &[TestId]| Vec::from_iter(tests.iter().map(|&test| ids[test as usize]));
        let pairs = judgement.verdicts.iter_mut().flatten().zip(theirs.verdicts.iter().flatten());
        for (ours, theirs) in pairs.filter(|(_, theirs)| theirs.status != Status::Ignored) {
            let (earlier, reused) = (ours.status, ours.reused && theirs.reused);
            let covered_by = [ours.covered_by.to_vec(), renumber(&theirs.covered_by)].concat().into();
            let verdict = match (ours.status, theirs.status) {
                (_, Status::NoCoverage) => ours.clone(),
                (Status::Survived, Status::Survived) if ours.gap == Some(Gap::Assertion) => ours.clone(),
                // Neither's account of the inputs is whole.
                (Status::Survived, Status::Survived) if theirs.gap != Some(Gap::Assertion) => {
                    Verdict { gap: None, reason: None, ..ours.clone() }
                }
                _ => Verdict { killed_by: renumber(&theirs.killed_by), ..theirs.clone() },
            };
            *ours = Verdict { covered_by, reused, ..verdict };
            self.progress.retracted(earlier);
            self.progress.judged(ours.status);
        }
    }

    pub fn reuse(&self, earlier: Judgement) {
        self.judgement.lock().tests = earlier.tests;
        for (file, verdicts) in earlier.verdicts.into_iter().enumerate() {
            for (index, verdict) in verdicts.into_iter().enumerate().filter(|(_, verdict)| verdict.reused) {
                self.settle(MutantRef { file, index }, verdict);
            }
        }
    }

    pub fn stage(&self, name: &'static str) {
        self.progress.stage(name);
        self.timings.enter(name);
    }

    /// Says something now, and again in the summary.
    pub fn note(&self, text: String) {
        let mut notes = self.notes.lock();
        if !notes.contains(&text) {
            self.progress.say(&text);
            notes.push(text);
        }
    }

    pub fn register(&self, tests: &[Test]) -> Vec<TestId> {
        Test::register(&mut self.judgement.lock().tests, tests)
    }

    /// The first of each name.
    pub fn test_ids(&self) -> HashMap<Test, TestId> {
        let judgement = self.judgement.lock();
        judgement.tests.iter().cloned().zip(0..judgement.tests.len() as TestId).rev().collect()
    }

    pub fn verdict(&self, mutant: MutantRef) -> Verdict {
        self.judgement.lock().verdicts[mutant.file][mutant.index].clone()
    }

    pub fn rest_on(&self, mutant: MutantRef, basis: Option<Basis>) {
        let bases = &mut self.judgement.lock().bases;
        bases.remove(&mutant);
        bases.extend(basis.map(|basis| (mutant, basis)));
    }

    pub fn add_killers(&self, mutant: MutantRef, tests: impl Iterator<Item = TestId>) {
        let killed_by = &mut self.judgement.lock().verdicts[mutant.file][mutant.index].killed_by;
        killed_by.extend(tests);
        killed_by.sort_unstable();
        killed_by.dedup();
    }

    pub fn pending(&self) -> Vec<MutantRef> {
        let judgement = self.judgement.lock();
        let all = judgement.verdicts.iter().enumerate().flat_map(|(file, verdicts)| {
            verdicts.iter().enumerate().map(move |(index, verdict)| (MutantRef { file, index }, verdict))
        });
        all.filter(|(_, verdict)| verdict.status == Status::Pending).map(|(mutant, _)| mutant).collect()
    }

    pub fn is_pending(&self, mutant: MutantRef) -> bool {
        self.judgement.lock().verdicts[mutant.file][mutant.index].status == Status::Pending
    }

    pub fn cover(&self, mutant: MutantRef, tests: Arc<[TestId]>) {
        self.judgement.lock().verdicts[mutant.file][mutant.index].covered_by = tests;
    }

    /// Gives a mutant the verdict of another that is the same program, if that one has any.
    pub fn settle_like(&self, mutant: MutantRef, other: MutantRef) {
        let verdict = self.verdict(other);
        if verdict.status != Status::Pending {
            self.settle(mutant, verdict);
        }
    }

    /// The first verdict stands.
    pub fn settle(&self, mutant: MutantRef, mut verdict: Verdict) {
        let held = &mut self.judgement.lock().verdicts[mutant.file][mutant.index];
        if held.status == Status::Pending {
            if !self.is_second_opinion {
                self.progress.judged(verdict.status);
            }
            if verdict.covered_by.is_empty() {
                verdict.covered_by = held.covered_by.clone();
            }
            *held = verdict;
        }
    }

    pub fn settle_all_as_unreached(&self) {
        for mutant in self.pending() {
            self.settle(mutant, Verdict::new(Status::NoCoverage, Rung::Reach));
        }
    }

    /// Makes pending again the mutants that this run has judged, and whose verdicts meet the test.
    pub fn retract(&self, is_unsound: impl Fn(MutantRef, &Verdict) -> bool) {
        self.retract_reused_too(|mutant, verdict| !verdict.reused && is_unsound(mutant, verdict));
    }

    /// For tests that are shown to be flaky, which an earlier run may have ended before it could find.
    pub fn retract_reused_too(&self, is_unsound: impl Fn(MutantRef, &Verdict) -> bool) {
        for (file, verdicts) in self.judgement.lock().verdicts.iter_mut().enumerate() {
            for (index, verdict) in verdicts.iter_mut().enumerate() {
                if verdict.judged_by.is_some() && is_unsound(MutantRef { file, index }, verdict) {
                    self.start_again(MutantRef { file, index });
                    if !self.is_second_opinion {
                        self.progress.retracted(verdict.status);
                    }
                    *verdict = Verdict { covered_by: verdict.covered_by.clone(), ..Verdict::default() };
                }
            }
        }
    }

    pub fn start_again(&self, mutant: MutantRef) {
        self.retracted.lock().insert(mutant);
    }

    /// The mutants that must start again, since this was last asked.
    pub fn take_retracted(&self) -> HashSet<MutantRef> {
        std::mem::take(&mut self.retracted.lock())
    }

    pub fn snapshot(&self) -> Judgement {
        self.judgement.lock().clone()
    }

    pub fn close(self) -> (Judgement, Vec<String>) {
        (self.judgement.into_inner(), self.notes.into_inner())
    }
}

//! The fast engine: weave, build once, learn what the tests reach, and judge in warm workers.

mod baseline;
mod blame;
mod circles;
mod control;
mod footprint;
mod fresh;
mod groups;
mod guess;
mod health;
mod ladder;
mod matrix;
mod packing;
mod prints;
mod probing;
mod ranking;
mod recall;
mod replay;
mod session;
mod standing;
mod suite;
mod tails;
mod trial;
mod unnoticed;
mod warm;
mod worker;

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use rayon::prelude::*;

use super::plain::{self, Habits, switched};
use super::pool::Ports;
use super::{Ledger, Workshop};
use crate::adapters::{Adapter, Built};
use crate::problem::Problem;
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::store::Past;
use crate::verdict::{MutantRef, Rung, Status, Verdict};
use crate::weave::{Loom, Place};
use baseline::{Baseline, Failure};
pub use groups::LARGEST_FAMILY;
use ladder::Ladder;
pub use packing::Rivals;
use prints::Prints;
use recall::Recall;
use session::{Candidate, Session};
pub use worker::Standby;
use worker::{Outfit, Worker};

/// Starting a worker costs more than judging this many mutants.
pub const MUTANTS_PER_WORKER: usize = 4;

/// Judges what it can, and leaves the rest pending for the plain rung.
pub fn judge(
    adapter: &mut dyn Adapter,
    files: &[SourceFile],
    workshop: &mut Workshop,
    ledger: &Ledger,
    past: &Past,
) -> Result<Habits> {
    ledger.stage("copying");
    let sandbox = workshop.first_sandbox(adapter)?;
    let compiles = adapter.commands()?.build.is_some();
    let mut job = Job { adapter, files, workshop, ledger, past, sandbox, compiles };
    let mut failure = match job.judge(&[])? {
        Ok(habits) => return Ok(habits),
        Err(failure) => failure,
    };

    // The user's own command says whether the fault is theirs or ours.
    let verdict = plain::check_baseline(job.adapter, job.workshop, ledger);
    match &failure {
        Failure::NoTests => {
            let title = format!("no test is found by `{}`", job.adapter.commands()?.test);
            let output = verdict.err().map(|error| Problem::cause_of(&error)).unwrap_or_default();
            return Err(Problem::red(title, "write a test, or name another command with --test-command")
                .cause(output)
                .for_lack_of_tests()
                .into());
        }
        Failure::Red { message, .. } => verdict.map_err(|error| match error.downcast::<Problem>() {
            Ok(problem) => {
                problem.first_cause(message.lines().filter(|line| line.starts_with("failed: "))).into()
            }
            Err(other) => other,
        })?,
        Failure::Unsupported(_) => verdict?,
    }
    if let Failure::Red { unit, .. } = &failure
        && let Some(at_fault) = job.files_at_fault(unit)?
    {
        let names: Vec<&str> = at_fault.iter().map(|&file| files[file].name.as_str()).collect();
        ledger.note(format!(
            "tests notice polymut's switches in {}, whose mutants take a slower rung",
            names.join(", ")
        ));
        failure = match job.judge(&at_fault)? {
            Ok(habits) => return Ok(habits),
            Err(failure) => failure,
        };
    }
    let why = match failure {
        Failure::Unsupported(why) | Failure::Red { message: why, .. } => why,
        Failure::NoTests => "its worker finds no test".into(),
    };
    ledger.note(format!(
        "the fast engine cannot run these tests, so each mutant takes the plain rung: {}",
        why.trim()
    ));
    Ok(Habits::default())
}

struct Job<'a> {
    adapter: &'a mut dyn Adapter,
    files: &'a [SourceFile],
    workshop: &'a Workshop<'a>,
    ledger: &'a Ledger<'a>,
    past: &'a Past<'a>,
    sandbox: Sandbox,
    compiles: bool,
}

impl<'a> Job<'a> {
    /// Weaves every file but the `unwoven`, and builds.
    fn build(&mut self, unwoven: &[usize]) -> Result<(Built, Loom<'a>)> {
        self.ledger.stage("weaving");
        let pending: HashSet<_> = self.ledger.pending().into_iter().collect();
        let mut loom = Loom::new(self.files, |mutant| pending.contains(&mutant));
        unwoven.iter().for_each(|&file| loom.unweave(file));
        self.ledger.stage("building");
        Ok((self.adapter.build(&self.sandbox, &mut loom)?, loom))
    }

    fn outfit(&self, loom: &Loom, seated: usize) -> Outfit<'_> {
        let woven = (0..self.files.len()).into_par_iter().map(|file| loom.weave(file).text).collect();
        Outfit {
            adapter: self.adapter,
            workshop: self.workshop,
            files: self.files,
            inputs: self.past.inputs,
            woven,
            sites: loom.sites(),
            first_entry: loom.first_entry(),
            compiles: self.compiles,
            seated,
            leaves_files: false.into(),
        }
    }

    fn judge(&mut self, unwoven: &[usize]) -> Result<Result<Habits, Failure>> {
        let (built, loom) = self.build(unwoven)?;
        let judged = match built {
            Built::Unsupported(why) => Err(Failure::Unsupported(why)),
            Built::Woven => self.judge_in_workers(&loom)?,
            Built::Switchable => {
                if let Some(why) = self.adapter.why_no_worker() {
                    self.ledger.note(format!("the whole test command runs for each mutant: {why}"));
                }
                let judged = switched::judge(self.adapter, &loom, self.workshop, self.ledger)?;
                judged.inspect(|_| self.settle_without_runs(&loom)).map_err(Failure::Unsupported)
            }
        };
        for (mutant, place) in loom.places() {
            if let Place::Like(index) = *place {
                self.ledger.settle_like(mutant, MutantRef { index, ..mutant });
            }
        }
        Ok(judged)
    }

    fn settle_without_runs(&self, loom: &Loom) {
        for (mutant, place) in loom.places() {
            let (status, reason) = match place {
                Place::Unbuildable(message) => (Status::CompileError, message.as_str()),
                Place::Inert => (Status::Survived, "it has the original's value"),
                _ => continue,
            };
            self.ledger.settle(mutant, Verdict::new(status, Rung::Reach).because(reason));
        }
    }

    fn judge_in_workers(&self, loom: &Loom) -> Result<Result<Habits, Failure>> {
        let (ledger, candidates) = (self.ledger, self.candidates(loom));
        let count = self.workshop.jobs.min(candidates.len().div_ceil(MUTANTS_PER_WORKER)).max(1);
        let outfit = self.outfit(loom, count);
        let hire = |number| Worker::new(&outfit, number, (number == 0).then(|| self.sandbox.clone()));
        let mut workers: Vec<Worker> = (0..count).map(hire).collect();
        if let Some(standby) =
            self.workshop.standby.lock().take().filter(|standby| standby.woven == outfit.woven)
        {
            workers.iter_mut().zip(standby.workers).for_each(|(worker, started)| worker.adopt(started));
        }

        ledger.stage("baseline");
        let ports = Ports::take();
        let stateful = candidates.iter().filter(|candidate| candidate.is_stateful);
        let function = |candidate: &Candidate| (candidate.mutant.file, candidate.function.clone());
        let stateful =
            stateful.filter_map(|candidate| Some((candidate.switch?.0, function(candidate)))).collect();
        let Baseline { units, took, upsets } =
            match baseline::run(&mut workers, &stateful, &self.workshop.run_dir, ledger)? {
                Ok(baseline) => baseline,
                Err(failure) => return Ok(Err(failure)),
            };
        let session = Session::new(
            loom,
            ledger,
            units,
            self.workshop.time_limit(took),
            self.adapter.least_turns(),
            count,
        );
        for (unit, failed) in upsets {
            session.explain_upset(&mut workers[0], &session.units[unit], &failed)?;
        }
        let _ports = ports.if_needed(&self.workshop.settings);

        self.settle_without_runs(loom);
        if self.workshop.allows_spares && count > 1 && !self.past.inputs.names_worker {
            workers.extend((count..2 * count).map(hire));
        }
        let splice_rung = self.adapter.splice_rung().unwrap_or(Rung::Plain);
        let prints = Prints::new(loom, &session.units, self.past.inputs, self.adapter);
        self.past.inputs.are_current(self.files);
        let recall = Recall::new(&session, self.past, prints);
        let ignores_static = self.workshop.ignores_static;
        let ladder = Ladder { session: &session, splice_rung, ignores_static, dropped: Default::default() };
        let climbed = ladder.climb(&mut workers, &candidates, &recall);
        recall.remember(&candidates);
        if self.workshop.kill_matrix {
            ledger.stage("kill matrix");
            // A verdict with only its first killer must not be stored as a row of the matrix.
            let found = climbed.and_then(|()| session.find_all_killers(&mut workers, &candidates));
            found.inspect_err(|_| ledger.retract(|_, _| true))?;
        } else {
            climbed?;
        }
        if self.workshop.keeps_workers {
            let test_files =
                session.units.iter().flat_map(|unit| &unit.tests).map(|test| test.file.clone()).collect();
            let workers = workers.into_iter().take(count).map(Worker::retire).collect::<Result<_>>()?;
            *self.workshop.standby.lock() =
                Some(Standby { workers, woven: outfit.woven.clone(), test_files });
        }
        Ok(Ok(Habits { is_unsteady: session.is_unsteady.load(Relaxed) }))
    }

    fn candidates(&self, loom: &Loom) -> Vec<Candidate> {
        let switched =
            loom.hosted().into_iter().map(|hosted| (hosted.mutant, Some(hosted.switch), hosted.span));
        let spliced = loom
            .places()
            .filter(|(_, place)| **place == Place::Spliced && self.adapter.splice_rung().is_some());
        let mut candidates: Vec<Candidate> = switched
            .chain(spliced.map(|(mutant, _)| {
                (mutant, None, self.files[mutant.file].mutants[mutant.index].with_next_byte())
            }))
            .map(|(mutant, switch, span)| Candidate {
                mutant,
                switch,
                span,
                is_lone_splice: switch.is_none()
                    && (self.compiles || self.files[mutant.file].mutants[mutant.index].function.is_some()),
                is_stateful: self.files[mutant.file].mutants[mutant.index].stateful,
                function: self.files[mutant.file].mutants[mutant.index].function.clone(),
            })
            .collect();
        candidates.sort_by_key(|candidate| candidate.mutant);
        candidates
    }
}

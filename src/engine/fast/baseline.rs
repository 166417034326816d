//! The baseline: every unit runs with no mutant, in order and then in reverse, recording what it reaches.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::suite::{Stateful, Unit};
use super::worker::Worker;
use crate::engine::{Ledger, queue};
use crate::protocol::{Outcome, Reply, Request};
use crate::scratch::channel::Silence;
use crate::verdict::Test;

/// A unit that fails is run alone up to this often before it counts as red.
const RETRIES: usize = 3;

pub struct Baseline {
    pub units: Vec<Unit>,
    /// What the project's own command would take: one start, and every unit.
    pub took: Duration,
    /// Units that failed before they passed, with the keys of the tests at fault.
    pub upsets: Vec<(usize, Vec<String>)>,
}

pub enum Failure {
    /// No worker starts, for this reason.
    Unsupported(String),
    NoTests,
    /// A unit that fails, and what it says.
    Red {
        unit: String,
        message: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pass {
    InOrder,
    Reversed,
}

pub struct Recorded {
    reply: Reply,
    took: Duration,
}

pub fn run(
    workers: &mut [Worker],
    stateful: &Stateful,
    run_dir: &Path,
    ledger: &Ledger,
) -> Result<Result<Baseline, Failure>> {
    let started = Instant::now();
    let mut greetings = queue::each(workers, Worker::start)?;
    let names = match greetings.swap_remove(0) {
        Ok(names) => names,
        Err(why) => return Ok(Err(Failure::Unsupported(why))),
    };
    let startup = started.elapsed();

    let recorded = Mutex::new(HashMap::new());
    let lanes = (0..names.len()).map(|unit| vec![(unit, Pass::InOrder), (unit, Pass::Reversed)]);
    queue::drain(workers, lanes, |worker, (unit, pass)| {
        let request = match pass {
            Pass::InOrder => Some(in_order(&names[unit])),
            Pass::Reversed => reversed(&names[unit], recorded.lock().get(&(unit, Pass::InOrder))),
        };
        if let Some(request) = request {
            // Tests that hang out of order must not hang the run.
            let so_far = || recorded.lock().get(&(unit, Pass::InOrder)).map(|first: &Recorded| first.took);
            let run = record(worker, &request, &|| so_far().filter(|_| pass == Pass::Reversed))?;
            recorded.lock().insert((unit, pass), run);
        }
        Ok(())
    })?;

    let mut recorded = recorded.into_inner();
    let (mut baseline, mut tests) =
        (Baseline { units: Vec::new(), took: startup, upsets: Vec::new() }, Vec::new());
    for (index, name) in names.into_iter().enumerate() {
        let mut first = recorded.remove(&(index, Pass::InOrder)).expect("every unit ran");
        if first.reply.outcome != Outcome::Passed {
            baseline.upsets.push((index, failed_keys(&first.reply).collect()));
            first = match retry(&mut workers[0], &name)? {
                Ok(passed) => passed,
                Err(message) => return Ok(Err(Failure::Red { unit: name, message })),
            };
            // Its reversed pass may have lost the same fight for a port.
            let request = reversed(&name, Some(&first));
            let second =
                request.map(|request| record(&mut workers[0], &request, &|| Some(first.took))).transpose()?;
            recorded.extend(second.map(|second| ((index, Pass::Reversed), second)));
        }
        tests.extend(first.reply.tests.iter().map(|test| (test.name.clone(), test.file.clone())));
        baseline.took += first.took;
        let second = recorded.remove(&(index, Pass::Reversed)).map(|second| second.reply);
        baseline.units.push(Unit::new(name, &first.reply, first.took, second.as_ref(), stateful));
    }
    if tests.is_empty() {
        return Ok(Err(Failure::NoTests));
    }
    name_tests(&mut baseline.units, tests, workers, run_dir, ledger)?;
    Ok(Ok(baseline))
}

fn in_order(unit: &str) -> Request {
    Request { unit: unit.into(), fresh: true, record: true, ..Request::default() }
}

/// Only the tests that reach a site, where that is known by now. None when there is nothing to learn.
fn reversed(unit: &str, first: Option<&Recorded>) -> Option<Request> {
    let reaching = first.map(|first| {
        let tests = first.reply.tests.iter().rev().filter(|test| !test.reach.is_empty());
        tests.map(|test| test.key.clone()).collect::<Vec<_>>()
    });
    let is_pointless = reaching.as_ref().is_some_and(Vec::is_empty);
    let request = Request {
        unit: unit.into(),
        reverse: reaching.is_none(),
        tests: reaching,
        record: true,
        ..Request::default()
    };
    (!is_pointless).then_some(request)
}

fn record(worker: &mut Worker, request: &Request, usual: &dyn Fn() -> Option<Duration>) -> Result<Recorded> {
    let (started, workshop) = (Instant::now(), worker.outfit.workshop);
    let reply =
        worker.ask(request, &|| usual().map(|usual| workshop.time_limit(usual)))?.unwrap_or_else(|silence| {
            let message = match silence {
                Silence::Died(output) => output,
                Silence::Hung => "it did not end".into(),
            };
            Reply { outcome: Outcome::Failed, message: Some(message), ..Reply::default() }
        });
    Ok(Recorded { reply, took: started.elapsed() })
}

/// Runs a unit alone until it passes, or returns why it fails.
pub fn retry(worker: &mut Worker, unit: &str) -> Result<Result<Recorded, String>> {
    let mut message = String::new();
    for _ in 0..RETRIES {
        let run = record(worker, &in_order(unit), &|| None)?;
        if run.reply.outcome == Outcome::Passed {
            return Ok(Ok(run));
        }
        let failed = run.reply.tests.iter().filter(|test| !test.passed).take(10);
        message =
            failed.map(|test| format!("failed: {}\n", test.name)).chain(run.reply.message.clone()).collect();
    }
    Ok(Err(message))
}

pub fn failed_keys(reply: &Reply) -> impl Iterator<Item = String> {
    reply.tests.iter().filter(|test| !test.passed).map(|test| test.key.clone())
}

/// Gives each test its id in the report, with its file as the user knows it.
fn name_tests(
    units: &mut [Unit],
    tests: Vec<(String, Option<PathBuf>)>,
    workers: &mut [Worker],
    run_dir: &Path,
    ledger: &Ledger,
) -> Result<()> {
    let sandboxes = workers.iter_mut().map(|worker| worker.sandbox().cloned()).collect::<Result<Vec<_>>>()?;
    let own_path = |file: PathBuf| {
        sandboxes.iter().find_map(|sandbox| sandbox.original(&sandbox.dir.join(&file))).unwrap_or(file)
    };
    let (names, files): (Vec<String>, Vec<_>) =
        tests.into_iter().map(|(name, file)| (name, file.map(own_path))).unzip();
    let shown = |(name, file): (String, &Option<PathBuf>)| Test {
        name,
        file: file.as_ref().and_then(|file| pathdiff::diff_paths(file, run_dir)).unwrap_or_default(),
    };
    let ids = ledger.register(&Vec::from_iter(names.into_iter().zip(&files).map(shown)));
    for ((test, id), file) in units.iter_mut().flat_map(|unit| &mut unit.tests).zip(ids).zip(files) {
        (test.id, test.file) = (id, file.unwrap_or_default());
    }
    Ok(())
}

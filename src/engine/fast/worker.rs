//! A worker as the engine sees it: its copy of the woven project, and a process that is replaced when lost.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::adapters::Adapter;
use crate::engine::Workshop;
use crate::engine::queue::Hand;
use crate::process::reaper;
use crate::protocol::{ENTRIES_VARIABLE, Greeting, Outcome, Reply, Request, SITES_VARIABLE, Site, Splice};
use crate::scratch::channel::{Channel, Limit, Silence};
use crate::scratch::{Inventory, Sandbox};
use crate::source::SourceFile;
use crate::store::Inputs;
use crate::verdict::MutantRef;
use crate::weave::Loom;

/// Set it to see each request and its outcome on standard error.
const TRACE_VARIABLE: &str = "POLYMUT_TRACE";

pub type Answer = Result<Reply, Silence>;

/// What it takes to set up a worker.
pub struct Outfit<'a> {
    pub adapter: &'a dyn Adapter,
    pub workshop: &'a Workshop<'a>,
    pub files: &'a [SourceFile],
    pub inputs: &'a Inputs,
    pub woven: Vec<String>,
    pub sites: usize,
    pub first_entry: Site,
    /// The project has a build, which a splice must go through.
    pub compiles: bool,
    /// Workers from this number on are spares.
    pub seated: usize,
    /// Whether any worker has seen the tests leave files in its copy.
    pub leaves_files: AtomicBool,
}

/// Workers that have been started, and asked nothing.
pub struct Standby {
    pub workers: Vec<(Sandbox, Channel)>,
    pub woven: Vec<String>,
    /// The user's own.
    pub test_files: HashSet<PathBuf>,
}

pub struct Worker<'a> {
    pub outfit: &'a Outfit<'a>,
    number: usize,
    sandbox: Option<Sandbox>,
    channel: Option<Channel>,
    /// A process whose greeting has not been read.
    launched: Option<Channel>,
    /// The copy's files before any test ran.
    inventory: Option<Inventory>,
    last_splice: Option<(Vec<MutantRef>, String)>,
}

impl Hand for Worker<'_> {
    fn is_spare(&self) -> bool {
        self.number >= self.outfit.seated
    }
}

impl<'a> Worker<'a> {
    pub fn new(outfit: &'a Outfit<'a>, number: usize, sandbox: Option<Sandbox>) -> Self {
        Self { outfit, number, sandbox, channel: None, launched: None, inventory: None, last_splice: None }
    }

    pub fn sandbox(&mut self) -> Result<&Sandbox> {
        let Outfit { workshop, adapter, inputs, files, .. } = self.outfit;
        let copy = || workshop.sandbox(*adapter, self.number, false).inspect(|_| inputs.check_again(files));
        let sandbox = self.sandbox.take().map_or_else(copy, Ok)?;
        Ok(self.sandbox.insert(sandbox))
    }

    /// Making one parses its whole file, and it is wanted for unit after unit.
    pub fn splice(&mut self, loom: &Loom, mutants: Vec<MutantRef>) -> Result<Splice> {
        let file = &loom.files[mutants[0].file];
        let last = self.last_splice.take().filter(|(last, _)| *last == mutants);
        let (_, text) =
            self.last_splice.insert(last.unwrap_or_else(|| (mutants.clone(), loom.splice(&mutants))));
        Ok(Splice { text: text.clone(), path: self.sandbox()?.path_of(file)? })
    }

    /// Takes over a worker of an earlier round, with the same woven text.
    pub fn adopt(&mut self, (sandbox, launched): (Sandbox, Channel)) {
        (self.sandbox, self.launched) = (Some(sandbox), Some(launched));
    }

    /// Starts a new process in a tidy copy, for a later round.
    pub fn retire(mut self) -> Result<(Sandbox, Channel)> {
        self.stop();
        self.tidy();
        self.launch()
    }

    fn launch(&mut self) -> Result<(Sandbox, Channel)> {
        let (outfit, sandbox) = (self.outfit, self.sandbox()?.clone());
        if let Some(launched) = self.launched.take() {
            return Ok((sandbox, launched));
        }
        for (file, text) in outfit.files.iter().zip(&outfit.woven) {
            sandbox.write(file, text)?;
        }
        let mut command = outfit.adapter.worker(&sandbox)?;
        command.env(SITES_VARIABLE, outfit.sites.to_string());
        command.env(ENTRIES_VARIABLE, outfit.first_entry.to_string());
        let channel = Channel::open(&sandbox, command)?;
        Ok((sandbox, channel))
    }

    /// Starts a new process, and returns the units or why there are none to be had.
    pub fn start(&mut self) -> Result<Result<Vec<String>, String>> {
        self.stop();
        let (sandbox, mut channel) = self.launch()?;
        Ok(match channel.exchange(None, &|| None)? {
            Ok(Greeting::Units(units)) => {
                self.channel = Some(channel);
                self.inventory = Some(match self.inventory.take() {
                    Some(earlier) if self.leaves_files() => earlier,
                    _ => Inventory::take(&sandbox),
                });
                Ok(units)
            }
            Ok(Greeting::Unsupported(why)) | Err(Silence::Died(why)) => Err(why),
            Err(Silence::Hung) => Err("the worker did not start".into()),
        })
    }

    fn stop(&mut self) {
        if let (Some(channel), Some(sandbox)) = (self.channel.take(), &self.sandbox) {
            drop(channel);
            reaper::kill_strays(&sandbox.home);
        }
    }

    /// Gives up the process and the copy. The next request gets new ones.
    pub fn discard(&mut self) {
        self.stop();
        (self.sandbox, self.inventory) = (None, None);
    }

    pub fn ask(&mut self, request: &Request, limit: Limit) -> Result<Answer> {
        if request.fresh && self.leaves_files() {
            self.tidy();
        }
        if self.channel.is_none()
            && let Err(why) = self.start()?
        {
            self.discard();
            return Ok(Err(Silence::Died(why)));
        }
        let started = Instant::now();
        let mut answer: Answer =
            self.channel.as_mut().expect("it was just started").exchange(Some(request), limit)?;
        if let (true, Ok(reply)) = (request.record, &mut answer) {
            reply.set_entries_apart(self.outfit.first_entry);
        }
        self.trace(request, &answer, started.elapsed());
        if answer.as_ref().map_or(true, |reply| reply.spent) {
            self.stop();
        }
        // A file left by one run could stand in for the one that a mutant fails to write.
        if request.record && request.tests.is_none() && !self.leaves_files() {
            self.outfit.leaves_files.fetch_or(self.tidy(), Relaxed);
        }
        Ok(answer)
    }

    /// Drops what the tests have left in memory.
    pub fn reload(&mut self, unit: &str, limit: Duration) -> Result<()> {
        let request =
            Request { unit: unit.into(), fresh: true, tests: Some(Vec::new()), ..Request::default() };
        if !self.ask(&request, &|| Some(limit))?.is_ok_and(|reply| reply.outcome == Outcome::Passed) {
            self.stop();
        }
        Ok(())
    }

    fn leaves_files(&self) -> bool {
        self.outfit.leaves_files.load(Relaxed)
    }

    fn tidy(&self) -> bool {
        self.sandbox
            .as_ref()
            .zip(self.inventory.as_ref())
            .is_some_and(|(sandbox, inventory)| inventory.tidy(sandbox))
    }

    fn trace(&self, request: &Request, answer: &Answer, took: Duration) {
        if std::env::var_os(TRACE_VARIABLE).is_none() {
            return;
        }
        let kind =
            match (request.record, request.fresh, request.on.len() + usize::from(request.splice.is_some())) {
                (true, ..) => "record",
                _ if request.observe => "probe",
                (_, false, 0) => "warm-control",
                (_, true, 0) => "fresh-control",
                (_, false, _) => "warm",
                (_, true, _) if request.splice.is_some() => "splice",
                (_, true, 1) => "fresh",
                (_, true, _) => "group",
            };
        let outcome = match answer {
            Ok(Reply { outcome, ran, test, message, .. }) => {
                format!("{outcome:?} ran={ran} {test:?} {message:?}")
            }
            Err(silence) => format!("{silence:?}"),
        };
        let (tests, on) = (request.tests.as_ref().map(Vec::len), request.on.first());
        eprintln!(
            "trace {} {kind} {} us tests={tests:?} on={on:?} {} {outcome}",
            self.number,
            took.as_micros(),
            request.unit
        );
    }
}

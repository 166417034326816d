//! The state that workers share while they judge, and the requests that they make.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use parking_lot::RwLock;

use super::footprint::Footprints;
use super::packing::Rivals;
use super::suite::{TestIndex, Unit};
use super::worker::{Answer, Worker};
use crate::engine::Ledger;
use crate::protocol::{Outcome, Request, Switch};
use crate::scratch::channel::Silence;
use crate::source::Span;
use crate::verdict::MutantRef;
use crate::weave::Loom;

/// Loops count as endless after this many times their turns in the baseline.
const TURNS_FACTOR: u64 = 100;
const SPLICE_BUILD_LIMIT: Duration = Duration::from_secs(600);

pub struct Session<'a> {
    pub loom: &'a Loom<'a>,
    pub ledger: &'a Ledger<'a>,
    pub units: Vec<Unit>,
    pub time_limit: Duration,
    pub least_turns: u64,
    pub workers: usize,
    pub footprints: Footprints,
    /// Held for writing by a request that must have the machine to itself.
    pub floor: RwLock<()>,
    /// Tests fight over a port or a file, so one request runs at a time.
    pub is_serial: AtomicBool,
    /// Tests have failed with no mutant, for whatever reason.
    pub is_unsteady: AtomicBool,
    /// They fail with no mutant, and go on failing.
    pub is_broken: AtomicBool,
}

/// A mutant that workers can run.
#[derive(Clone)]
pub struct Candidate {
    pub mutant: MutantRef,
    /// None for one that is spliced.
    pub switch: Option<Switch>,
    /// What its switch or its splice replaces.
    pub span: Span,
    /// It is a splice that no group can stand in for: it may not compile, or others may keep it from running.
    pub is_lone_splice: bool,
    pub is_stateful: bool,
    pub function: Option<Arc<str>>,
}

impl Candidate {
    /// Whether only a whole run with it alone can show that it survives the unit.
    pub fn needs_own_run_in(&self, unit: &Unit) -> bool {
        self.is_stateful
            || self.is_lone_splice
            || self.switch.is_some_and(|Switch(site, _)| unit.unsteady.contains(&site))
    }

    /// Those whose switches hide each other.
    pub fn rivals<'c>(candidates: impl Iterator<Item = &'c Self>) -> Rivals {
        Rivals::new(candidates.map(|candidate| (candidate.mutant.file, candidate.span.clone())))
    }

    pub fn is_loading_in(&self, unit: &Unit) -> bool {
        !self.is_lone_splice && self.switch.is_none_or(|Switch(site, _)| unit.outside.contains(&site))
    }
}

/// Which tests of a unit, and from what state.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub unit: &'a Unit,
    pub fresh: bool,
    /// None for all, in their own order.
    pub tests: Option<&'a [TestIndex]>,
}

impl<'a> Part<'a> {
    pub fn whole(unit: &'a Unit) -> Self {
        Self { unit, fresh: true, tests: None }
    }

    /// A fresh load, and no test.
    pub fn loading(unit: &'a Unit) -> Self {
        Self { unit, fresh: true, tests: Some(&[]) }
    }
}

impl<'a> Session<'a> {
    pub fn new(
        loom: &'a Loom,
        ledger: &'a Ledger,
        units: Vec<Unit>,
        time_limit: Duration,
        least_turns: u64,
        workers: usize,
    ) -> Self {
        let (footprints, floor, is_serial, is_unsteady, is_broken) = Default::default();
        Self {
            loom,
            ledger,
            units,
            time_limit,
            least_turns,
            workers,
            footprints,
            floor,
            is_serial,
            is_unsteady,
            is_broken,
        }
    }

    /// A request with no mutant.
    pub fn request(&self, Part { unit, fresh, tests }: Part) -> Request {
        let own_size =
            tests.filter(|_| !fresh).map(|tests| tests.iter().map(|&test| unit.test(test).size).sum());
        Request {
            unit: unit.name.clone(),
            fresh,
            tests: tests.map(|tests| tests.iter().map(|&test| unit.test(test).key.clone()).collect()),
            ignore: unit.flaky_keys(),
            turns: Some(own_size.unwrap_or(unit.size).saturating_mul(TURNS_FACTOR).max(self.least_turns)),
            ..Request::default()
        }
    }

    /// All have switches, or all are spliced into one file.
    pub fn request_with(&self, worker: &mut Worker, part: Part, on: &[&Candidate]) -> Result<Request> {
        let mut request = Request {
            on: on.iter().filter_map(|candidate| candidate.switch).collect(),
            ..self.request(part)
        };
        if request.on.is_empty() {
            request.splice =
                Some(worker.splice(self.loom, on.iter().map(|candidate| candidate.mutant).collect())?);
        }
        Ok(request)
    }

    pub fn ask(&self, worker: &mut Worker, request: &Request) -> Result<Answer> {
        if self.is_serial.load(Relaxed) {
            let _alone = self.floor.write();
            return self.ask_now(worker, request);
        }
        let _shared = self.floor.read();
        self.ask_now(worker, request)
    }

    /// For a caller that holds the floor.
    pub fn ask_now(&self, worker: &mut Worker, request: &Request) -> Result<Answer> {
        if self.is_broken.load(Relaxed) {
            return Ok(Err(Silence::Died(String::new())));
        }
        // Building a splice is not the tests' time, so it is asked for first, with no test.
        if request.splice.is_some() && worker.outfit.compiles {
            let build = Request { tests: Some(Vec::new()), ..request.clone() };
            let built = worker.ask(&build, &|| Some(self.time_limit.max(SPLICE_BUILD_LIMIT)))?;
            if !passed(&built) {
                return Ok(built);
            }
        }
        worker.ask(request, &|| Some(self.time_limit))
    }
}

pub fn passed(answer: &Answer) -> bool {
    answer.as_ref().is_ok_and(|reply| reply.outcome == Outcome::Passed)
}

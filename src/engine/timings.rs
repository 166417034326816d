//! `--timings`: the time of each phase, the mutants on each rung, and peak memory.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::platform;
use crate::verdict::{Judgement, Rung};

/// Projects are judged side by side, each by a thread of its own, so their phases can add up to more than the run.
#[derive(Default)]
pub struct Timings {
    /// Each thread's phase, and when it began.
    current: Mutex<HashMap<ThreadId, (&'static str, Instant)>>,
    totals: Mutex<Vec<(&'static str, Duration)>>,
    rungs: Mutex<BTreeMap<Rung, usize>>,
}

impl Timings {
    pub fn start(phase: &'static str) -> Self {
        let timings = Self::default();
        timings.enter(phase);
        timings
    }

    pub fn enter(&self, phase: &'static str) {
        self.leave();
        self.current.lock().insert(thread::current().id(), (phase, Instant::now()));
    }

    pub fn leave(&self) {
        let Some((name, began)) = self.current.lock().remove(&thread::current().id()) else { return };
        let mut totals = self.totals.lock();
        match totals.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += began.elapsed(),
            None => totals.push((name, began.elapsed())),
        }
    }

    pub fn count(&self, judgement: &Judgement) {
        let mut rungs = self.rungs.lock();
        for rung in judgement.verdicts.iter().flatten().filter_map(|verdict| verdict.judged_by) {
            *rungs.entry(rung).or_default() += 1;
        }
    }

    pub fn table(&self) -> String {
        self.leave();
        let (totals, rungs) = (self.totals.lock(), self.rungs.lock());
        let mut table = String::new();
        for (name, total) in totals.iter() {
            let _ = writeln!(table, "phase {name:<22}{:>9.3} s", total.as_secs_f64());
        }
        let judged: usize = rungs.values().sum();
        for (rung, &count) in rungs.iter() {
            let name = format!("{rung:?}").to_lowercase();
            let _ =
                writeln!(table, "rung  {name:<22}{count:>9} ({:.1}%)", 100.0 * count as f64 / judged as f64);
        }
        let _ = writeln!(table, "peak  {:<22}{:>9} MB", "polymut", platform::peak_memory_bytes() / 1_000_000);
        table
    }
}

//! `--timings`: the time of each phase, the mutants on each rung, and peak memory.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::platform;
use crate::verdict::{Judgement, Rung};

pub struct Timings {
    /// When each phase began, in order. A name can come again.
    phases: Mutex<Vec<(&'static str, Instant)>>,
    rungs: Mutex<BTreeMap<Rung, usize>>,
}

impl Timings {
    pub fn start(phase: &'static str) -> Self {
        Self { phases: Mutex::new(vec![(phase, Instant::now())]), rungs: Mutex::default() }
    }

    pub fn enter(&self, phase: &'static str) {
        self.phases.lock().push((phase, Instant::now()));
    }

    pub fn count(&self, judgement: &Judgement) {
        let mut rungs = self.rungs.lock();
        for rung in judgement.verdicts.iter().flatten().filter_map(|verdict| verdict.judged_by) {
            *rungs.entry(rung).or_default() += 1;
        }
    }

    pub fn table(&self) -> String {
        let (phases, rungs) = (self.phases.lock(), self.rungs.lock());
        let ends = phases.iter().skip(1).map(|(_, began)| *began).chain([Instant::now()]);
        let mut totals: Vec<(&str, Duration)> = Vec::new();
        for (&(name, began), ended) in phases.iter().zip(ends) {
            match totals.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += ended - began,
                None => totals.push((name, ended - began)),
            }
        }
        let mut table = String::new();
        for (name, total) in totals {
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

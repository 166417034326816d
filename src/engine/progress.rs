//! Progress on standard error: a bar on a terminal, plain lines elsewhere.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::tally::Tally;
use crate::verdict::Status;
use crate::words::printable_lines;

const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LINE_INTERVAL: Duration = Duration::from_secs(10);
/// An estimate from less than this would only jump about.
const LEAST_SAMPLE: Duration = Duration::from_secs(1);

/// Shared by all threads. They only count: a thread of its own draws.
pub struct Progress(Arc<Mutex<State>>);

struct State {
    bar: ProgressBar,
    mutants: usize,
    tally: Tally,
    stage: String,
    stage_began: Instant,
    /// The verdicts of this stage that took a test run. The others come in bursts and say nothing of the pace.
    trials: usize,
}

impl Progress {
    pub fn new(mutants: usize) -> Self {
        let style = ProgressStyle::with_template("{spinner:.cyan} {bar:20.cyan/dim} {wide_msg}");
        let style = style.expect("the template is valid").progress_chars("━╸─");
        let bar = ProgressBar::new(mutants as u64).with_style(style);
        let interval = if bar.is_hidden() { LINE_INTERVAL } else { BAR_INTERVAL };
        let (tally, stage, stage_began) = (Tally::default(), "starting".into(), Instant::now());
        let state = Arc::new(Mutex::new(State { bar, mutants, tally, stage, stage_began, trials: 0 }));
        let watched = Arc::downgrade(&state);
        thread::spawn(move || keep_drawing(&watched, interval));
        Self(state)
    }

    /// Names what is going on, such as "building" or "judging".
    pub fn stage(&self, name: &str) {
        let mut state = self.0.lock();
        if state.stage != name {
            (state.stage, state.stage_began, state.trials) = (name.into(), Instant::now(), 0);
            state.draw();
        }
    }

    pub fn judged(&self, status: Status) {
        let mut state = self.0.lock();
        state.tally.add(status);
        state.trials += usize::from(matches!(status, Status::Killed | Status::Timeout | Status::Survived));
    }

    /// Takes back a verdict that was counted.
    pub fn retracted(&self, status: Status) {
        self.0.lock().tally.remove(status);
    }

    /// Prints a line above the bar.
    pub fn say(&self, text: &str) {
        self.0.lock().bar.suspend(|| print_line(printable_lines(text)));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.lock().bar.finish_and_clear();
    }
}

fn keep_drawing(state: &Weak<Mutex<State>>, interval: Duration) {
    loop {
        thread::sleep(interval);
        let Some(state) = state.upgrade() else { return };
        state.lock().draw();
    }
}

/// A closed standard error is no reason to stop a run.
fn print_line(text: impl fmt::Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

impl State {
    fn draw(&self) {
        if self.bar.is_finished() {
            return;
        }
        if self.bar.is_hidden() {
            return print_line(self);
        }
        self.bar.set_position(self.tally.total() as u64);
        self.bar.set_message(self.to_string());
    }
}

impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stage, tally, mutants, .. } = self;
        write!(out, "{stage}: {}/{mutants}", tally.total())?;
        let left = time_left(self.stage_began.elapsed(), self.trials, mutants.saturating_sub(tally.total()));
        // In the other stages most verdicts come at the end.
        if let Some(left) = left.filter(|_| stage.ends_with("trials")) {
            write!(out, ", about {:#} left", HumanDuration(left))?;
        }
        match tally.undetected() {
            0 => Ok(()),
            undetected => write!(out, ", {undetected} undetected"),
        }
    }
}

fn time_left(elapsed: Duration, trials: usize, pending: usize) -> Option<Duration> {
    let is_known = trials > 0 && pending > 0 && elapsed >= LEAST_SAMPLE;
    is_known.then(|| elapsed.mul_f64(pending as f64 / trials as f64).max(LEAST_SAMPLE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_follows_the_pace_of_trials_alone() {
        let progress = Progress::new(1110);
        (0..1000).for_each(|_| progress.judged(Status::NoCoverage));
        (0..11).for_each(|_| progress.judged(Status::Killed));
        progress.retracted(Status::Killed);
        let state = progress.0.lock();
        assert_eq!((state.trials, state.tally.total()), (11, 1010));
        assert_eq!(time_left(Duration::from_secs(5), 10, 100), Some(Duration::from_secs(50)));
        assert_eq!(time_left(Duration::from_secs(5), 0, 100), None);
    }
}

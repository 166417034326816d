//! Answers one request from a unit's programs. Every process is new, so a warm request is a fresh one.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::Programs;
use super::board::{Board, PATH_VARIABLE};
use super::launch::{Transcript, launch};
use crate::protocol::{Outcome, Reach, Reply, Request, Site, TestRecord};

/// A harness keeps to its own order, so the likeliest killers get small processes to themselves.
const BATCH_GROWTH: usize = 4;

pub struct Trial<'a> {
    pub request: &'a Request,
    pub unit: &'a dyn Programs,
    pub board_path: &'a Path,
    pub sites: usize,
    pub first_entry: Site,
}

/// How one process ended.
struct Ending {
    outcome: Outcome,
    ran: usize,
    test: Option<String>,
    transcript: Transcript,
}

impl Trial<'_> {
    pub fn run(&self) -> Result<Reply> {
        let Self { request, unit, .. } = self;
        let known: HashSet<&String> = unit.keys().iter().collect();
        let mut keys: Vec<&String> = request.tests.as_deref().unwrap_or(unit.keys()).iter().collect();
        keys.retain(|key| known.contains(key));
        if request.reverse {
            keys.reverse();
        }
        let is_whole = request.tests.is_none() && !request.reverse && unit.reader().is_some();
        let mut reply = match (request.record, request.observe) {
            (true, _) => self.record(&keys, is_whole)?,
            (_, true) => self.observe(&keys)?,
            _ => self.judge(&keys, is_whole)?,
        };
        if request.tests.is_none() && reply.outcome == Outcome::Passed {
            self.check_list(&mut reply)?;
        }
        Ok(Reply { sealed: unit.is_sealed(), ..reply })
    }

    /// Only the runner can choose from a list of tests that a mutant has changed.
    fn check_list(&self, reply: &mut Reply) -> Result<()> {
        let overseer = self.unit.overseer().filter(|it| it.lists_late() || self.request.splice.is_some());
        let Some(overseer) = overseer else { return Ok(()) };
        let board = self.board()?;
        ensure!(overseer.lists_the_same(self.board_path)?, "the list of tests has changed");
        if self.request.record {
            reply.outside = board.reach(0)?;
            return Ok(());
        }
        self.note_visits(&board, reply)
    }

    fn note_visits(&self, board: &Board, reply: &mut Reply) -> Result<()> {
        for switch in &self.request.on {
            reply.hit.extend(board.is_visited(switch.0)?.then_some(switch.0));
        }
        let entered = board.reach(self.first_entry)?.into_iter().map(|(site, _)| site);
        reply.entered.get_or_insert_default().extend(entered);
        Ok(())
    }

    fn judge(&self, mut keys: &[&String], is_whole: bool) -> Result<Reply> {
        let (board, mut reply, mut size) = (self.board()?, Reply::default(), 1);
        while !keys.is_empty() && reply.outcome == Outcome::Passed {
            let batch;
            (batch, keys) = keys.split_at(if is_whole { keys.len() } else { size.min(keys.len()) });
            let ending = match is_whole {
                true => self.launch((self.unit.whole(false), false), batch, &board, None)?,
                false => self.part(batch, &board, None)?,
            };
            (reply.outcome, reply.test, reply.ran) = (ending.outcome, ending.test, reply.ran + ending.ran);
            size *= if self.unit.reader().is_some() { BATCH_GROWTH } else { 1 };
        }
        self.note_visits(&board, &mut reply)?;
        Ok(reply)
    }

    /// Each test has a process of its own, so that its samples are known to be its own.
    fn observe(&self, keys: &[&String]) -> Result<Reply> {
        let (mut reply, probed) =
            (Reply::default(), HashSet::<Site>::from_iter(self.request.on.iter().map(|on| on.0)));
        for &key in keys {
            let board = self.board()?;
            reply.note(&self.part(&[key], &board, None)?);
            for (site, _) in board.reach(0)?.into_iter().filter(|(site, _)| probed.contains(site)) {
                reply.samples.extend(board.samples(site, key)?);
            }
        }
        Ok(reply)
    }

    /// A test's reach is what it visits in a process of its own. Where the whole unit in one process visits
    /// a site more or less often than its tests do alone, they share state, and the site belongs to no one test.
    fn record(&self, keys: &[&String], is_whole: bool) -> Result<Reply> {
        let (mut reply, mut whole, started) = (Reply::default(), None, Instant::now());
        if is_whole && keys.len() > 1 {
            // Threads would lose each other's counts.
            let board = self.board()?;
            let ending = self.launch((self.unit.whole(true), false), keys, &board, None)?;
            reply.turns = board.turns()?;
            reply.note(&ending);
            whole = Some((ending, board.reach(0)?));
        }
        // A test may wait for ever for one that is not there.
        let limit = whole.as_ref().map(|_| 3 * started.elapsed() + Duration::from_secs(5));
        let mut loading = BTreeMap::new();
        if let Some(command) = self.unit.idle() {
            let board = self.board()?;
            self.launch((command, false), &[], &board, limit)?;
            loading.extend(board.reach(0)?);
        }
        let in_tests = |reach: Reach| -> Reach {
            let more =
                |(site, count): (Site, u64)| (site, count.saturating_sub(*loading.get(&site).unwrap_or(&0)));
            reach.into_iter().map(more).filter(|(_, count)| *count > 0).collect()
        };
        let mut visits = BTreeMap::new();
        for &key in keys {
            let (board, started) = (self.board()?, Instant::now());
            let ending = self.part(&[key], &board, limit)?;
            let (micros, turns, reach) =
                (started.elapsed().as_micros() as u64, board.turns()?, in_tests(board.reach(0)?));
            for &(site, count) in &reach {
                *visits.entry(site).or_insert(0) += count;
            }
            let passed = match &whole {
                Some((whole, _)) if whole.outcome == Outcome::Passed => true,
                Some((whole, _)) => {
                    !whole.transcript.failed.contains(key) && whole.test.as_ref() != Some(key)
                }
                None => {
                    reply.turns += turns;
                    reply.note(&ending);
                    ending.test.is_none()
                }
            };
            let (name, file) = (key.clone(), self.unit.file_of(key));
            let (key, entered) = (key.clone(), Vec::new());
            reply.tests.push(TestRecord { key, name, file, passed, micros, turns, reach, entered });
        }
        let is_hit = |site: &Site| visits.contains_key(site) || loading.contains_key(site);
        reply.hit = self.request.on.iter().map(|switch| switch.0).filter(is_hit).collect();
        if let Some((_, together)) = whole {
            reply.outside = in_tests(together);
            reply.outside.retain(|(site, count)| visits.remove(site) != Some(*count));
            reply.outside.extend(visits);
        }
        reply.outside.extend(loading);
        Ok(reply)
    }

    fn board(&self) -> Result<Board> {
        Ok(Board::new(self.board_path, self.sites, self.request)?)
    }

    /// Runs some tests in one process, and again as often as the runner would.
    fn part(&self, keys: &[&String], board: &Board, limit: Option<Duration>) -> Result<Ending> {
        let (mut start, mut attempt) = (self.unit.part(keys), 1);
        let Some(overseer) = self.unit.overseer() else { return self.launch(start, keys, board, limit) };
        let has_mutant = !self.request.on.is_empty() || self.request.splice.is_some();
        loop {
            let (started, ending) = (Instant::now(), self.launch(start, keys, board, limit)?);
            let is_late = overseer.patience().is_some_and(|patience| started.elapsed() > patience);
            // Woven code is slower, so only a splice shows whether the runner would have stopped it.
            ensure!(!(has_mutant && is_late && ending.outcome == Outcome::Passed), "a test is too slow");
            attempt += 1;
            match overseer.retry(keys[0], attempt).filter(|_| ending.outcome == Outcome::Failed) {
                Some(again) => start = (again, false),
                None => return Ok(ending),
            }
        }
    }

    fn launch(
        &self,
        start: (Command, bool),
        keys: &[&String],
        board: &Board,
        limit: Option<Duration>,
    ) -> Result<Ending> {
        let ((mut command, should_fail), reader) = (start, self.unit.reader());
        let fail_fast =
            self.unit.fail_fast().filter(|_| !self.request.record && self.request.ignore.is_empty());
        command.env(PATH_VARIABLE, self.board_path).args(fail_fast);
        let counts = |name: &&String| keys.contains(name) && !self.request.ignore.contains(name);
        let is_decided = |so_far: &Transcript| {
            fail_fast.is_none() && !self.request.record && so_far.failed.iter().any(|name| counts(&name))
                // The trace of an endless recursion takes minutes to print.
                || so_far.is_long() && board.has_looped().unwrap_or(false)
        };
        let (status, transcript) = launch(command, reader, limit, is_decided)?;

        // On several threads a name is printed only with its result, so a crash belongs to no known test.
        let is_in_turn = keys.len() < self.unit.keys().len() || self.request.record;
        let last = transcript.started.last().filter(|name| is_in_turn && keys.contains(name));
        let named = transcript.failed.iter().find(counts);
        let culprit = named.or(if let [only] = keys { Some(*only) } else { last }).cloned();
        let has_passed = status.is_some_and(|status| status.success() != should_fail);
        let are_ignored = |names: &[String]| {
            !names.is_empty() && names.iter().all(|name| self.request.ignore.contains(name))
        };
        let is_excused = transcript.has_summary && are_ignored(&transcript.failed)
            || matches!(keys, [only] if self.request.ignore.contains(only));
        let outcome = match has_passed || is_excused {
            _ if board.has_looped()? => Outcome::Looped,
            true => Outcome::Passed,
            false if transcript.is_stuck => Outcome::Looped,
            false => Outcome::Failed,
        };
        let is_complete = outcome == Outcome::Passed && transcript.has_summary || keys.len() == 1;
        let ran = if is_complete { keys.len() } else { transcript.started.len().min(keys.len()) };
        Ok(Ending { outcome, ran, test: culprit.filter(|_| outcome != Outcome::Passed), transcript })
    }
}

impl Reply {
    /// Keeps the first failure.
    fn note(&mut self, ending: &Ending) {
        self.ran += ending.ran;
        if self.outcome == Outcome::Passed && ending.outcome != Outcome::Passed {
            (self.outcome, self.test) = (ending.outcome, ending.test.clone());
            self.message = Some(ending.transcript.text());
        }
    }
}

//! Runs one test process, and follows its report while it is written.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Reader;
use crate::platform::{self, Readiness};
use crate::process::clock::{Clock, GLANCE};

const KEPT_BYTES: usize = 8 << 10;

/// What a process has printed.
#[derive(Default)]
pub struct Transcript {
    /// The end of it.
    tail: Vec<u8>,
    line: Vec<u8>,
    /// The tests whose names it has printed, and those of them that failed.
    pub started: Vec<String>,
    pub failed: Vec<String>,
    pub has_summary: bool,
    pub is_listing_failures: bool,
    /// It has found that it can never end.
    pub is_stuck: bool,
}

impl Transcript {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.tail).into_owned()
    }

    pub fn is_long(&self) -> bool {
        self.tail.len() == KEPT_BYTES
    }

    pub fn add(&mut self, bytes: &[u8], reader: Option<Reader>) {
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.line.len() < KEPT_BYTES {
                self.line.extend(piece);
            }
            if piece.ends_with(b"\n") {
                self.end_line(reader);
            }
        }
    }

    fn end_line(&mut self, reader: Option<Reader>) {
        let line = String::from_utf8_lossy(&std::mem::take(&mut self.line)).into_owned();
        reader.inspect(|read| read(self, &line));
    }
}

/// The status is None if the process was stopped, when `is_decided` said so or at the limit.
pub fn launch(
    mut command: Command,
    report: Option<Reader>,
    limit: Option<Duration>,
    is_decided: impl Fn(&Transcript) -> bool,
) -> Result<(Option<ExitStatus>, Transcript)> {
    let (mut reader, mut writer) = io::pipe()?;
    let started =
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer.try_clone()?).spawn();
    let mut child = started.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let (id, status) = (child.id(), Arc::new(OnceLock::new()));
    // A process that it started may hold the pipe for longer, so its end is announced with a line break.
    let waiter = thread::spawn({
        let status = Arc::clone(&status);
        move || status.set(child.wait().ok()).map(|()| writer.write_all(b"\n"))
    });

    let (mut transcript, mut clock, mut chunk) = (Transcript::default(), Clock::start(), [0; KEPT_BYTES]);
    let (mut was_stopped, mut has_ended) = (false, false);
    while !was_stopped && (!has_ended || platform::wait_for(&reader, Readiness::Read, Duration::ZERO)) {
        // With no limit it blocks in the read, where the engine can tell a deadlock.
        if limit.is_none() || platform::wait_for(&reader, Readiness::Read, GLANCE) {
            let length = reader.read(&mut chunk)?;
            transcript.add(&chunk[..length], report);
        }
        if !has_ended && status.get().is_some() {
            has_ended = true;
            platform::end_followers();
        }
        was_stopped = is_decided(&transcript) || limit.is_some_and(|limit| clock.elapsed() > limit);
    }
    if !has_ended {
        platform::kill_process(id);
        platform::end_followers();
    }
    drop(reader);
    let _ = waiter.join();
    transcript.end_line(report);
    Ok((status.get().copied().flatten().filter(|_| !was_stopped), transcript))
}

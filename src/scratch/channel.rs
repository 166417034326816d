//! One worker process, and the pipes to it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use super::Sandbox;
use crate::platform::{self, Readiness};
use crate::process::clock::{Clock, GLANCE};
use crate::process::{Process, interrupt};
use crate::protocol::{REPLIES_PIPE, REQUESTS_PIPE, Request};

const GLANCES_PER_DEADLOCK_CHECK: u64 = 4;

/// How long to wait, which may become known only while waiting.
pub type Limit<'a> = &'a dyn Fn() -> Option<Duration>;

pub struct Channel {
    process: Process,
    board: PathBuf,
    requests: File,
    replies: BufReader<File>,
}

/// Why a worker gave no answer.
#[derive(Debug)]
pub enum Silence {
    /// With the end of its output.
    Died(String),
    Hung,
}

impl Channel {
    pub fn open(sandbox: &Sandbox, command: Command) -> Result<Self> {
        let pipe =
            |name| platform::named_pipe(&sandbox.board.join(name)).context("cannot make a worker's pipe");
        let (requests, replies) = (pipe(REQUESTS_PIPE)?, BufReader::new(pipe(REPLIES_PIPE)?));
        Ok(Self { process: sandbox.start(command)?, board: sandbox.board.clone(), requests, replies })
    }

    /// Sends the request, if any, and waits for one line.
    pub fn exchange<Answer: DeserializeOwned>(
        &mut self,
        request: Option<&Request>,
        limit: Limit,
    ) -> Result<Result<Answer, Silence>> {
        let line =
            request.map(serde_json::to_string).transpose()?.map_or_else(String::new, |json| json + "\n");
        self.exchange_line(&line, limit)
    }

    /// The same for a line of any text, as an adapter sends to its compiler.
    pub fn exchange_line<Answer: DeserializeOwned>(
        &mut self,
        line: &str,
        limit: Limit,
    ) -> Result<Result<Answer, Silence>> {
        let (mut unsent, mut received, mut clock) = (line.as_bytes(), Vec::new(), Clock::start());
        for glances in 1.. {
            // Asked first, so that a line written just before the end is still read.
            let has_ended = self.process.status().is_some();
            let may_hang =
                glances % GLANCES_PER_DEADLOCK_CHECK == 0 && unsent.is_empty() && limit().is_some();
            let (is_deadlocked, known) =
                (may_hang && self.process.is_deadlocked(&self.board), received.len());
            if unsent.is_empty() {
                platform::wait_for(
                    self.replies.get_ref(),
                    Readiness::Read,
                    if has_ended { Duration::ZERO } else { GLANCE },
                );
                unless_blocked(self.replies.read_until(b'\n', &mut received))?;
            } else {
                platform::wait_for(&self.requests, Readiness::Write, GLANCE);
                unsent = &unsent[unless_blocked(self.requests.write(unsent))?..];
            }
            interrupt::check()?;
            if received.ends_with(b"\n") {
                let garbled = |error| Silence::Died(format!("a worker's answer cannot be read: {error}"));
                return Ok(serde_json::from_slice(&received).map_err(garbled));
            } else if has_ended {
                return Ok(Err(Silence::Died(self.process.output())));
            } else if limit().is_some_and(|limit| clock.elapsed() > limit)
                || is_deadlocked && received.len() == known
            {
                break;
            }
        }
        Ok(Err(Silence::Hung))
    }
}

fn unless_blocked(transfer: io::Result<usize>) -> io::Result<usize> {
    transfer.or_else(|error| if error.kind() == io::ErrorKind::WouldBlock { Ok(0) } else { Err(error) })
}

//! Child processes: confined, watched by a fair clock, and never left behind.

pub mod clock;
pub mod interrupt;
pub mod reaper;

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use crate::platform::{self, Limits};
use crate::protocol::BOARD_VARIABLE;
use clock::{Clock, GLANCE};

/// How much of the end of a process's output is kept.
const KEPT_OUTPUT_BYTES: usize = 16 << 10;

/// A running process group, which ends when this is dropped.
pub struct Process {
    id: u32,
    output: Arc<Mutex<VecDeque<u8>>>,
    status: Arc<OnceLock<ExitStatus>>,
    /// Each closes when its thread is done.
    exited: Receiver<()>,
    drained: Receiver<()>,
}

pub struct Finished {
    /// None when the time ran out.
    pub status: Option<ExitStatus>,
    /// The end of standard output and error.
    pub output: String,
    pub elapsed: Duration,
}

impl Finished {
    pub fn passed(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

impl Process {
    /// Starts a command. Its standard output goes to `stdout`, or else is kept with its standard error.
    pub fn start(mut command: Command, limits: &Limits, stdout: Option<Stdio>) -> Result<Self> {
        interrupt::check()?;
        let (reader, writer) = io::pipe()?;
        let stdout = stdout.map_or_else(|| writer.try_clone().map(Stdio::from), Ok)?;
        command.stdin(Stdio::null()).stdout(stdout).stderr(writer);
        let program = command.get_program().display().to_string();
        let child =
            platform::spawn_confined(command, limits).with_context(|| format!("cannot start {program}"))?;
        reaper::watch(child.id());
        let (output, status) = (Arc::default(), Arc::default());
        Ok(Self {
            id: child.id(),
            drained: drain(reader, &output),
            exited: await_exit(child, &status),
            output,
            status,
        })
    }

    pub fn status(&self) -> Option<ExitStatus> {
        self.status.get().copied()
    }

    /// Whether it can be proven never to go on, while nobody writes to the named pipes in `board`.
    pub fn is_deadlocked(&self, board: &Path) -> bool {
        let home = board.parent().unwrap_or(board);
        platform::is_deadlocked(self.id, board, || platform::processes_working_in(BOARD_VARIABLE, home))
    }

    /// The end of what it has printed so far.
    pub fn output(&self) -> String {
        if self.status().is_some() {
            let _ = self.drained.recv_timeout(GLANCE);
        }
        let mut output = self.output.lock();
        console::strip_ansi_codes(&String::from_utf8_lossy(output.make_contiguous())).into_owned()
    }

    pub fn finish(self, limit: Option<Duration>) -> Result<Finished> {
        let (started, mut clock) = (Instant::now(), Clock::start());
        while self.exited.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            interrupt::check()?;
            if limit.is_some_and(|limit| clock.elapsed() > limit) {
                break;
            }
        }
        interrupt::check()?;
        Ok(Finished { status: self.status(), elapsed: started.elapsed(), output: self.output() })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.status().is_none() {
            platform::kill_group(self.id);
            let _ = self.exited.recv();
        }
    }
}

fn await_exit(mut child: Child, status: &Arc<OnceLock<ExitStatus>>) -> Receiver<()> {
    let status = Arc::clone(status);
    in_background(move || {
        let ended = child.wait();
        platform::kill_group(child.id());
        reaper::forget(child.id());
        if let Ok(ended) = ended {
            let _ = status.set(ended);
        }
    })
}

fn drain(mut reader: io::PipeReader, output: &Arc<Mutex<VecDeque<u8>>>) -> Receiver<()> {
    let output = Arc::clone(output);
    in_background(move || {
        let mut chunk = [0; KEPT_OUTPUT_BYTES];
        while let Ok(length @ 1..) = reader.read(&mut chunk) {
            let mut output = output.lock();
            output.extend(&chunk[..length]);
            let excess = output.len().saturating_sub(KEPT_OUTPUT_BYTES);
            output.drain(..excess);
        }
    })
}

fn in_background(work: impl FnOnce() + Send + 'static) -> Receiver<()> {
    let (working, done) = mpsc::channel();
    thread::spawn(move || {
        work();
        drop(working);
    });
    done
}

/// What a tool prints, where no test runs. The error holds what it complains of.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output =
        command.output().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

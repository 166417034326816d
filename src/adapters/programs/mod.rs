//! A worker for languages whose tests are compiled programs: polymut itself, which starts a process for each trial.

mod board;
mod launch;
mod trial;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::protocol::{
    BOARD_VARIABLE, ENTRIES_VARIABLE, Greeting, REPLIES_PIPE, REQUESTS_PIPE, Reply, Request, SITES_VARIABLE,
    Site,
};
use crate::scratch::Sandbox;
pub use board::PATH_VARIABLE;
pub use launch::Transcript;
use trial::Trial;

/// Reads one line of a harness's report.
pub type Reader = fn(&mut Transcript, &str);

/// The programs of one unit.
pub trait Programs {
    /// Its tests, in their own order.
    fn keys(&self) -> &[String];

    /// Whether its tests have no way to reach files, sockets or processes.
    fn is_sealed(&self) -> bool;

    /// Some if one process runs many tests, and names those that fail. Otherwise each test is a process.
    fn reader(&self) -> Option<Reader>;

    /// Runs all its tests in one process, as the project's command does.
    fn whole(&self, on_one_thread: bool) -> Command;

    /// Runs some tests in one process, and says whether that should fail.
    fn part(&self, keys: &[&String]) -> (Command, bool);

    /// Starts the program and runs no test, where the project's code can run before and after the tests.
    fn idle(&self) -> Option<Command> {
        None
    }

    /// The argument that makes a process stop at its first failure. With none, it is ended when it reports one.
    fn fail_fast(&self) -> Option<&'static str> {
        None
    }

    fn overseer(&self) -> Option<&dyn Overseer> {
        None
    }

    fn file_of(&self, key: &str) -> Option<PathBuf>;
}

/// A runner that has a program list its tests, and starts a process for each. Where only the runner itself can
/// judge a mutant, the worker ends, which sends that mutant down a rung.
pub trait Overseer {
    /// The process for a failed test's second or later attempt, if it gets one.
    fn retry(&self, key: &str, attempt: u32) -> Option<Command>;

    /// The shortest time after which it may stop a test.
    fn patience(&self) -> Option<Duration>;

    /// Whether the list is made at run time, where a switch can change it.
    fn lists_late(&self) -> bool;

    /// Whether the list is the original's, with the switches in this file.
    fn lists_the_same(&self, switches: &Path) -> Result<bool>;
}

/// The worker's side of the protocol.
pub struct Server {
    board: PathBuf,
    sites: usize,
    first_entry: Site,
}

impl Server {
    pub fn new() -> Result<Self> {
        Ok(Self {
            board: std::env::var_os(BOARD_VARIABLE).context("only polymut starts its workers")?.into(),
            sites: std::env::var(SITES_VARIABLE)?.parse()?,
            first_entry: std::env::var(ENTRIES_VARIABLE)?.parse()?,
        })
    }

    /// Greets with the units' names, and answers each request, given the index of its unit.
    pub fn serve(
        &self,
        names: &[String],
        mut answer: impl FnMut(&Request, usize) -> Result<Reply>,
    ) -> Result<()> {
        let mut replies = File::options().write(true).open(self.board.join(REPLIES_PIPE))?;
        send(&mut replies, &Greeting::Units(names.to_vec()))?;
        for line in BufReader::new(File::open(self.board.join(REQUESTS_PIPE))?).lines() {
            let request: Request = serde_json::from_str(&line?)?;
            let unit =
                names.iter().position(|name| *name == request.unit).context("there is no such unit")?;
            send(&mut replies, &answer(&request, unit)?)?;
        }
        Ok(())
    }

    pub fn run(&self, request: &Request, unit: &dyn Programs) -> Result<Reply> {
        let (board_path, sites, first_entry) = (&self.board.join("switches"), self.sites, self.first_entry);
        Trial { request, unit, board_path, sites, first_entry }.run()
    }
}

fn send(pipe: &mut File, message: &impl Serialize) -> Result<()> {
    Ok(pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())?)
}

/// polymut itself, at one of the jobs of a toolchain's `serve`.
pub fn own_job(sandbox: &Sandbox, toolchain: &str, job: &str) -> Result<Command> {
    let mut command = sandbox.command(std::env::current_exe()?);
    command.args(["internal", "worker", toolchain, job]);
    Ok(command)
}

/// Does some work while a file holds another text.
pub fn with_text<T>(path: &Path, text: &[u8], work: impl FnOnce() -> Result<T>) -> Result<T> {
    let usual = fs::read(path)?;
    replace(path, text)?;
    let done = work();
    replace(path, &usual)?;
    done
}

/// Also when the file is read-only.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::remove_file(path)
        .and_then(|()| fs::write(path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

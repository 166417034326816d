//! The worker: polymut itself, which starts the test programs that were built.

mod board;
mod launch;
mod trial;
mod unit;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::build::{Message, Plan, Tree};
use crate::platform;
use crate::protocol::{
    BOARD_VARIABLE, ENTRIES_VARIABLE, Greeting, Outcome, REPLIES_PIPE, REQUESTS_PIPE, Reply, Request,
    SITES_VARIABLE, Site, Splice,
};
use trial::Trial;
use unit::{Source, Unit};

struct Worker<'a> {
    woven: Tree<'a>,
    spliced: Tree<'a>,
    board_path: PathBuf,
    sites: usize,
    first_entry: Site,
    /// The workspace's `target` folder in this copy.
    target: PathBuf,
}

pub fn serve(folder: &Path, home: &Path) -> Result<()> {
    let board = PathBuf::from(std::env::var_os(BOARD_VARIABLE).context("only polymut starts its workers")?);
    let mut replies = File::options().write(true).open(board.join(REPLIES_PIPE))?;
    let plan = Plan::load(folder)?;
    let (woven, spliced) = (Tree::woven(&plan, home), Tree::spliced(&plan, home));
    let target = super::project::root_of(&std::env::current_dir()?).join("target");
    let sites = std::env::var(SITES_VARIABLE)?.parse()?;
    let first_entry = std::env::var(ENTRIES_VARIABLE)?.parse()?;
    let worker = Worker { woven, spliced, board_path: board.join("switches"), sites, first_entry, target };

    worker.show(&worker.woven)?;
    let units = Unit::all(&worker.woven)?;
    send(&mut replies, &Greeting::Units(units.iter().map(|unit| unit.name.clone()).collect()))?;
    for line in BufReader::new(File::open(board.join(REQUESTS_PIPE))?).lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let unit = units.iter().find(|unit| unit.name == request.unit).context("there is no such unit")?;
        let reply = match &request.splice {
            None => worker.run(&request, unit)?,
            Some(splice) => worker.with_splice(splice, || worker.run_spliced(&request, unit.source))?,
        };
        send(&mut replies, &reply)?;
    }
    Ok(())
}

fn send(pipe: &mut File, message: &impl Serialize) -> Result<()> {
    Ok(pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())?)
}

impl Worker<'_> {
    fn run(&self, request: &Request, unit: &Unit) -> Result<Reply> {
        Trial {
            request,
            unit,
            board_path: &self.board_path,
            sites: self.sites,
            first_entry: self.first_entry,
        }
        .run()
    }

    fn with_splice(&self, splice: &Splice, work: impl FnOnce() -> Result<Reply>) -> Result<Reply> {
        let woven = fs::read(&splice.path)?;
        replace(&splice.path, splice.text.as_bytes())?;
        let reply = work();
        replace(&splice.path, &woven)?;
        self.show(&self.woven)?;
        reply
    }

    fn run_spliced(&self, request: &Request, source: Source) -> Result<Reply> {
        let messages = self.spliced.make(matches!(source, Source::Doctests(_)))?;
        if let Some(error) = messages.into_iter().find(|message| message.is_error) {
            // These are the fault of another file's switch, or of the machine.
            ensure!(error.code != Message::EVALUATED && error.place.is_some(), "{}", error.text);
            return Ok(Reply { outcome: Outcome::Unbuilt, message: Some(error.text), ..Reply::default() });
        }
        if request.tests.as_ref().is_some_and(Vec::is_empty) {
            return Ok(Reply::default());
        }
        self.show(&self.spliced)?;
        self.run(request, &Unit::open(&self.spliced, source)?)
    }

    /// Puts a tree's programs where tests may look for them, such as `target/debug`.
    fn show(&self, tree: &Tree) -> Result<()> {
        fs::create_dir_all(&self.target)?;
        for profile in ["debug", "release"] {
            let _ = fs::remove_file(self.target.join(profile));
            let _ = platform::symlink(tree.dir.join(profile), self.target.join(profile));
        }
        Ok(())
    }
}

/// Also when the file is read-only.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::remove_file(path)
        .and_then(|()| fs::write(path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

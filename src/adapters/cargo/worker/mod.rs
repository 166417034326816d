//! The worker: polymut itself, which starts the test programs that were built.

mod libtest;
mod nextest;
mod unit;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::build::{Message, Plan, Tree};
use crate::adapters::programs::{Server, with_text};
use crate::platform;
use crate::protocol::{Outcome, Reply, Request};
use unit::{Kind, Source, Unit};

struct Worker<'a> {
    server: Server,
    woven: Tree<'a>,
    spliced: Tree<'a>,
    /// The workspace's `target` folder in this copy.
    target: PathBuf,
}

pub fn serve(folder: &Path, home: &Path) -> Result<()> {
    let (server, plan) = (Server::new()?, Plan::load(folder)?);
    let (woven, spliced) = (Tree::woven(&plan, home), Tree::spliced(&plan, home));
    let target = super::project::root_of(&std::env::current_dir()?).join("target");
    let worker = Worker { server, woven, spliced, target };

    worker.show(&worker.woven)?;
    let units = Unit::all(&worker.woven)?;
    let names = Vec::from_iter(units.iter().map(|unit| unit.name.clone()));
    worker.server.serve(&names, |request, unit| {
        let Some(splice) = &request.splice else { return worker.run(request, &units[unit]) };
        let reply = with_text(&splice.path, splice.text.as_bytes(), || {
            worker.run_spliced(request, units[unit].source)
        });
        worker.show(&worker.woven)?;
        reply
    })
}

impl Worker<'_> {
    fn run(&self, request: &Request, unit: &Unit) -> Result<Reply> {
        if let Kind::Doctests(doctests) = &unit.kind
            && doctests.failure.is_some()
        {
            return Ok(Reply {
                outcome: Outcome::Failed,
                message: doctests.failure.clone(),
                ..Reply::default()
            });
        }
        if let Kind::Nextest(suite) = &unit.kind {
            suite.begin_run()?;
        }
        self.server.run(request, unit)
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

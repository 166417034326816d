//! The worker: polymut itself, which starts the test programs, and builds them again for a splice.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::command::Call;
use super::plan::{self, Plan, Tested};
use super::unit::{self, Unit};
use super::vet;
use crate::adapters::programs::{Server, replace, with_text};
use crate::protocol::{Outcome, Reply, Request, Splice};

struct Worker<'a> {
    server: Server,
    plan: &'a Plan,
    /// The project's folder in this copy.
    dir: PathBuf,
    /// Where a splice's programs are kept.
    home: &'a Path,
    /// The last splice, and the programs that have been built with it, by import path.
    built: Option<(Splice, HashMap<&'a str, Unit>)>,
}

pub fn serve(folder: &Path, home: &Path) -> Result<()> {
    let plan = &Plan::load(folder)?;
    let compiled_in = plan.compiled_in.as_ref().context("nothing was built")?;
    let packages = Vec::from_iter(plan.tested.iter().filter(|package| !package.test_files.is_empty()));
    let units = packages.iter().map(|package| Unit::open(package, &plan.command.env, folder, compiled_in));
    let units = units.collect::<Result<Vec<_>>>()?;
    let has_tests = units.iter().any(|unit| unit.has_tests);
    let names =
        Vec::from_iter(packages.iter().filter(|_| has_tests).map(|package| package.import_path.clone()));

    let mut worker =
        Worker { server: Server::new()?, plan, dir: std::env::current_dir()?, home, built: None };
    Server::new()?.serve(&names, |request, unit| match &request.splice {
        None => worker.server.run(request, &units[unit]),
        Some(splice) => with_text(&splice.path, splice.text.as_bytes(), || {
            worker.run_spliced(request, splice, packages[unit], &units[unit])
        }),
    })
}

impl<'a> Worker<'a> {
    fn run_spliced(
        &mut self,
        request: &Request,
        splice: &Splice,
        package: &'a Tested,
        woven: &Unit,
    ) -> Result<Reply> {
        let mutated = plan::relative(splice.path.parent().unwrap_or(&self.dir), &self.dir);
        let affected = Vec::from_iter(self.plan.tested.iter().filter(|it| it.built_from.contains(&mutated)));
        let known = self.built.take().filter(|(last, _)| last == splice);
        let (is_new, mut units) = (known.is_none(), known.map(|(_, units)| units).unwrap_or_default());
        let lacks_program =
            package.built_from.contains(&mutated) && !units.contains_key(&*package.import_path);

        // A package with no tests is still compiled and vetted.
        let is_due = |other: &&&Tested| match other.test_files.is_empty() {
            true => is_new,
            false => lacks_program && other.import_path == package.import_path,
        };
        let due = Vec::from_iter(affected.iter().filter(is_due).map(|package| package.import_path.clone()));
        let all = Vec::from_iter(affected.iter().map(|package| package.import_path.clone()));
        if (!due.is_empty() || is_new && !all.is_empty())
            && let Some((outcome, message)) =
                self.with_bare_texts(splice, || self.build(&due, &all, is_new))?
        {
            return Ok(Reply { outcome, message: Some(message), ..Reply::default() });
        }
        if lacks_program {
            units.insert(
                &package.import_path,
                Unit::open(package, &self.plan.command.env, self.home, &self.dir)?,
            );
        }
        let (_, units) = self.built.insert((splice.clone(), units));
        // A program that is not built from the splice may still build another that is.
        self.server.run(request, units.get(&*package.import_path).unwrap_or(woven))
    }

    /// Builds the packages that are due, of all that the splice affects. Returns how that fails, if it does.
    fn build(&self, due: &[String], all: &[String], is_new: bool) -> Result<Option<(Outcome, String)>> {
        let command = &self.plan.command;
        let unbuilt =
            || anyhow::Ok(self.complaint(&command.compile(all))?.map(|why| (Outcome::Unbuilt, why)));
        if is_new
            && due != all
            && let Some(unbuilt) = unbuilt()?
        {
            return Ok(Some(unbuilt));
        }
        if !due.is_empty()
            && let Some(why) = self.complaint(&command.hand_over(&unit::keeper(self.home)?, due))?
        {
            return Ok(unbuilt()?.or(Some((Outcome::Failed, why))));
        }
        Ok(None)
    }

    /// What the compiler or vet says first. A failure that neither explains is the machine's, and ends the worker.
    fn complaint(&self, call: &Call) -> Result<Option<String>> {
        let output = call.by(Command::new("go")).output()?;
        let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        match vet::complaints(&text, &self.dir).first() {
            _ if output.status.success() => Ok(None),
            Some(complaint) => Ok(Some(complaint.message.into())),
            None => bail!("{text}"),
        }
    }

    /// Another mutant's arm may not compile with this splice, or may not pass vet.
    fn with_bare_texts<T>(&self, splice: &Splice, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (spliced, mut woven) = (plan::relative(&splice.path, &self.dir), Vec::new());
        for (path, text) in self.plan.bare.iter().filter(|(path, _)| *path != spliced) {
            woven.push((path, fs::read(path)?));
            replace(path, text.as_bytes())?;
        }
        let done = work();
        woven.into_iter().try_for_each(|(path, text)| replace(path, &text))?;
        done
    }
}

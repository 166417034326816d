//! `run`, `list`, `show` and `merge`: the stages, in order.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::config::Settings;
use crate::engine::{self, Ledger, Timings, Workshop};
use crate::mutate::Catalogue;
use crate::problem::{Exit, Problem};
use crate::process::interrupt;
use crate::project::scope::Scope;
use crate::project::{self, Project};
use crate::report::model::{Model, Part};
use crate::report::progress::Progress;
use crate::report::ratchet::Ratchet;
use crate::report::{Report, output};
use crate::scratch::Scratch;
use crate::select::{self, Changes, concessions};
use crate::store::Store;

/// The projects, each with the mutants to judge.
struct Plan<'a> {
    projects: Vec<(Project, Workshop<'a>)>,
    part: Option<Part>,
    /// There is no other project to go on with, if this one cannot be judged.
    is_alone: bool,
}

pub fn run(settings: &Settings) -> Result<Exit> {
    let timings = Timings::start("finding mutants");
    let changes = Changes::of(settings)?;
    let mut report = judged(settings, changes.as_ref(), &timings)?;
    remark(&mut report.model, changes.as_ref(), settings);
    timings.enter("reporting");
    let exit = report.publish();
    if settings.timings {
        eprint!("{}", timings.table());
    }
    exit
}

/// Finds the mutants and judges them, until that is done or interrupted.
pub fn judged<'a>(
    settings: &'a Settings,
    changes: Option<&Changes>,
    timings: &Timings,
) -> Result<Report<'a>> {
    interrupt::listen()?;
    let ratchet = Ratchet::load(settings)?;
    let scratch = Scratch::new(settings);
    let plan = Plan::new(settings, changes, &scratch)?;
    let mut report = plan.judge(settings, timings)?;
    ratchet.mark(&mut report.model);
    Ok(report)
}

/// Adds what the reader must know to make sense of the scores.
fn remark(model: &mut Model, changes: Option<&Changes>, settings: &Settings) {
    if let Some(changes) = changes {
        model.concessions = concessions::of(changes, &settings.dir);
        if model.files.is_empty() && model.shard.is_none() {
            model.notes.push("the diff changes no line that has a mutant".into());
        }
    }
    if interrupt::happened() {
        model.notes.push("interrupted: the next run goes on from here".into());
    }
}

pub fn list(settings: &Settings, json: bool) -> Result<()> {
    let (scratch, mut report) = (Scratch::new(settings), Report::new(settings));
    let plan = Plan::new(settings, Changes::of(settings)?.as_ref(), &scratch)?;
    report.model.shard = plan.part;
    for (project, _) in plan.projects {
        project.skipped.iter().for_each(|note| eprintln!("{note}"));
        let judgement = engine::unjudged(&project.files);
        report.model.add(&project.name, project.files, judgement);
    }
    report.list(json)
}

/// Prints the mutant that the settings name. With no `diff --git` line, git takes its path from the current
/// folder.
pub fn show(settings: &Settings) -> Result<()> {
    let scratch = Scratch::new(settings);
    let plan = Plan::new(settings, None, &scratch)?;
    let file =
        plan.projects.iter().flat_map(|(project, _)| &project.files).next().context("no such mutant")?;
    let (old, new) = (file.encode(&file.text), file.encode(&file.spliced(&file.mutants[0])));
    let mut options = diffy::DiffOptions::new();
    options
        .set_original_filename(format!("a/{}", file.name))
        .set_modified_filename(format!("b/{}", file.name));
    output::to_stdout(|out| out.write_all(&options.create_patch_bytes(&old, &new).to_bytes()))
}

pub fn merge(reports: &[PathBuf], settings: &Settings) -> Result<Exit> {
    let ratchet = Ratchet::load(settings)?;
    let mut report = Report::merged(reports, settings)?;
    ratchet.mark(&mut report.model);
    report.publish()
}

impl<'a> Plan<'a> {
    fn new(settings: &'a Settings, changes: Option<&Changes>, scratch: &'a Scratch) -> Result<Self> {
        let catalogue = Catalogue::select(&settings.operators, &settings.dir)?;
        let scope = Scope::new(settings, changes)?;
        let mutated = |mut project: Project| {
            let mut workshop = Workshop::new(&project, settings, scratch);
            if project.files.iter().any(|file| catalogue.needs_facts(file.language)) {
                let sandbox = workshop.first_sandbox(&*project.adapter)?;
                project.adapter.add_facts(&sandbox, &mut project.files)?;
            }
            project.mutate(&catalogue, &scope)?;
            Ok((project, workshop))
        };
        let mut projects: Vec<_> =
            project::find(settings, &scope)?.into_iter().map(mutated).collect::<Result<_>>()?;

        let mut files: Vec<_> = projects.iter_mut().flat_map(|(project, _)| &mut project.files).collect();
        let part = select::narrow(&mut files, changes, settings)?;
        projects.iter_mut().for_each(|(project, _)| project.files.retain(|file| !file.mutants.is_empty()));
        // A diff may have left just one package of many.
        let is_alone =
            matches!(&projects[..], [(only, _)] if changes.is_none() || only.dir() == settings.dir);
        Ok(Self { projects, part, is_alone })
    }

    fn judge<'s>(self, settings: &'s Settings, timings: &Timings) -> Result<Report<'s>> {
        let mut report = Report::new(settings);
        report.model.shard = self.part;
        let files = self.projects.iter().flat_map(|(project, _)| &project.files);
        let progress = Progress::new(files.map(|file| file.mutants.len()).sum());
        for (mut project, mut workshop) in self.projects {
            let ledger = Ledger::new(&project.files, &progress, timings);
            match judge(&mut project, &mut workshop, &ledger, settings) {
                Ok(()) => {}
                Err(_) if interrupt::happened() => {}
                Err(error) if self.is_alone => return Err(error),
                Err(error) if Problem::is_lack_of_tests(&error) => {
                    ledger.note(format!("{} has no tests", project.name));
                    ledger.settle_all_as_unreached();
                }
                Err(error) => {
                    progress.say(&format!("error: {}: {error:#}", project.name));
                    report.failure(&project.name, &error);
                }
            }
            let (judgement, notes) = ledger.close();
            report.model.notes.extend(project.skipped.into_iter().chain(notes));
            timings.count(&judgement);
            report.model.add(&project.name, project.files, judgement);
        }
        Ok(report)
    }
}

/// Reuses what it can, judges the rest, and keeps what was found however that ends.
fn judge(project: &mut Project, workshop: &mut Workshop, ledger: &Ledger, settings: &Settings) -> Result<()> {
    if ledger.pending().is_empty() {
        return Ok(());
    }
    interrupt::check()?;
    let store = Store::open(project, settings)?;
    if !settings.force {
        ledger.reuse(store.load(&project.files));
    }
    if ledger.pending().is_empty() {
        return Ok(());
    }
    let judged = engine::judge(&mut *project.adapter, &project.files, workshop, ledger);
    if let Err(error) = store.save(&project.files, &ledger.snapshot()) {
        ledger.note(format!("the verdicts were not cached: {error:#}"));
    }
    judged
}

//! `run`, `tests`, `list`, `show` and `merge`: the stages, in order.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::config::Engine;
use crate::config::Settings;
use crate::engine::{self, Lounge, Timings, Workshop};
use crate::judging::Judging;
use crate::mutate::Catalogue;
use crate::problem::{Exit, Problem};
use crate::process::interrupt;
use crate::project::scope::Scope;
use crate::project::{self, Project};
use crate::report::model::{Model, Part};
use crate::report::ratchet::Ratchet;
use crate::report::{Report, output};
use crate::scratch::Scratch;
use crate::select::{self, Changes, concessions};

/// The projects, each with the mutants to judge.
struct Plan<'a> {
    projects: Vec<(Project, Workshop<'a>)>,
    part: Option<Part>,
    /// There is no other project to go on with, if this one cannot be judged.
    is_alone: bool,
}

pub fn run(settings: &Settings) -> Result<Exit> {
    run_in(settings, &Scratch::new(settings), None)
}

/// With a lounge, workers wait in it for the next run.
pub fn run_in(settings: &Settings, scratch: &Scratch, lounge: Option<&Lounge>) -> Result<Exit> {
    let timings = Timings::start("finding mutants");
    let changes = Changes::of(settings)?;
    let mut report = judged_in(settings, changes.as_ref(), &timings, scratch, lounge)?;
    remark(&mut report.model, changes.as_ref(), settings);
    timings.enter("reporting");
    let exit = report.publish();
    if settings.timings {
        eprint!("{}", timings.table());
    }
    exit
}

pub fn tests(settings: &Settings, json: bool) -> Result<Exit> {
    if settings.engine == Engine::Plain {
        return Err(
            Problem::usage("the plain engine does not know which tests fail", "use --engine fast").into()
        );
    }
    let changes = Changes::of(settings)?;
    let mut report = judged(settings, changes.as_ref(), &Timings::default())?;
    remark(&mut report.model, changes.as_ref(), settings);
    report.publish_matrix(json)
}

/// Finds the mutants and judges them, until that is done or interrupted.
pub fn judged<'a>(
    settings: &'a Settings,
    changes: Option<&Changes>,
    timings: &Timings,
) -> Result<Report<'a>> {
    judged_in(settings, changes, timings, &Scratch::new(settings), None)
}

fn judged_in<'a>(
    settings: &'a Settings,
    changes: Option<&Changes>,
    timings: &Timings,
    scratch: &Scratch,
    lounge: Option<&Lounge>,
) -> Result<Report<'a>> {
    interrupt::listen()?;
    let ratchet = Ratchet::load(settings)?;
    let plan = Plan::new(settings, changes, scratch)?;
    let mut report =
        Judging { settings, scratch, lounge, timings, is_alone: plan.is_alone }.report(plan.projects)?;
    report.model.shard = plan.part;
    changes.inspect(|changes| changes.drop_redetected(&mut report.model));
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
        let scope = Scope::new(settings, changes.map(|changes| changes.touched().into_iter().collect()))?;
        let mutated = |mut project: Project| {
            let mut workshop = Workshop::new(&project, settings, scratch);
            if project.files.iter().any(|file| catalogue.needs_facts(file.language)) {
                let sandbox = workshop.first_sandbox(&*project.adapter)?;
                project.adapter.add_facts(&sandbox, &mut project.files)?;
            }
            project.mutate(&catalogue, &scope);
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
}

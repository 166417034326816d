//! `run` and `list`: the stages, in order.

use anyhow::Result;

use crate::config::Settings;
use crate::engine::{self, Ledger, Timings, Workshop};
use crate::mutate::Catalogue;
use crate::problem::{Exit, Problem};
use crate::process::interrupt;
use crate::project::scope::Scope;
use crate::project::{self, Project};
use crate::report::Report;
use crate::report::progress::Progress;
use crate::scratch::Scratch;
use crate::store::Store;

pub fn run(settings: &Settings) -> Result<Exit> {
    interrupt::listen()?;
    let timings = Timings::start("finding mutants");
    let mut report = Report::new(settings.thresholds.clone());
    let scratch = Scratch::new(settings);
    let projects = mutated_projects(settings, &scratch)?;

    let progress = Progress::new(
        projects.iter().flat_map(|(project, _)| &project.files).map(|file| file.mutants.len()).sum(),
    );
    let (mut exit, is_alone) = (Exit::Done, projects.len() == 1);
    for (mut project, mut workshop) in projects {
        let ledger = Ledger::new(&project.files, &progress, &timings);
        let judged = judge(&mut project, &mut workshop, &ledger, settings);
        let judged = judged.or_else(|error| {
            if is_alone || !Problem::is_lack_of_tests(&error) {
                return Err(error);
            }
            ledger.note(format!("{} has no tests", project.name));
            ledger.settle_all_as_unreached();
            Ok(())
        });
        let (judgement, notes) = ledger.close();
        match judged {
            Err(error) if is_alone && !interrupt::happened() => {
                progress.finish();
                return Err(error);
            }
            Err(error) if !interrupt::happened() => {
                progress.say(&format!("error: {}: {error:#}", project.name));
                report.note(format!(
                    "{} was not judged: {}",
                    project.name,
                    error.to_string().lines().next().unwrap_or_default()
                ));
                exit = exit.max(Problem::exit_of(&error));
            }
            _ => {}
        }
        project.skipped.into_iter().chain(notes).for_each(|note| report.note(note));
        timings.count(&judgement);
        report.add(&project.name, project.files, judgement);
    }
    progress.finish();

    if interrupt::happened() {
        report.note("interrupted: the next run goes on from here".into());
    }
    timings.enter("reporting");
    report.write(&settings.reporters, &settings.out)?;
    if settings.timings {
        eprint!("{}", timings.table());
    }
    for broken in report.broken_thresholds() {
        eprintln!("{broken}");
        exit = exit.max(Exit::UnderThreshold);
    }
    Ok(exit)
}

pub fn list(settings: &Settings, json: bool) -> Result<()> {
    let mut report = Report::new(settings.thresholds.clone());
    for (project, _) in mutated_projects(settings, &Scratch::new(settings))? {
        project.skipped.iter().for_each(|note| eprintln!("{note}"));
        let judgement = engine::unjudged(&project.files);
        report.add(&project.name, project.files, judgement);
    }
    report.list(json)
}

fn mutated_projects<'a>(
    settings: &'a Settings,
    scratch: &'a Scratch,
) -> Result<Vec<(Project, Workshop<'a>)>> {
    let catalogue = Catalogue::select(&settings.operators, &settings.dir)?;
    let scope = Scope::new(&settings.mutate, &settings.dir)?;
    let mutated = |mut project: Project| {
        let mut workshop = Workshop::new(&project, settings, scratch);
        if project.files.iter().any(|file| catalogue.needs_facts(file.language)) {
            let sandbox = workshop.first_sandbox(&*project.adapter)?;
            project.adapter.add_facts(&sandbox, &mut project.files)?;
        }
        project.mutate(&catalogue, &scope)?;
        Ok((project, workshop))
    };
    project::find(settings, &scope)?.into_iter().map(mutated).collect()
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

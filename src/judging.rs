//! Judges the projects side by side: each by its own tests, and then by those of the projects that use it.

use std::cmp::Reverse;
use std::thread;

use anyhow::Result;
use parking_lot::Mutex;

use crate::config::Settings;
use crate::engine::{self, Ledger, Lounge, MUTANTS_PER_WORKER, Progress, Timings, Workshop, pool};
use crate::problem::Problem;
use crate::process::interrupt;
use crate::project::Project;
use crate::report::Report;
use crate::scratch::Scratch;
use crate::source::SourceFile;
use crate::store::Store;
use crate::verdict::Judgement;

pub struct Judging<'a, 's> {
    pub settings: &'s Settings,
    pub scratch: &'a Scratch,
    pub lounge: Option<&'a Lounge>,
    pub timings: &'a Timings,
    /// There is no other project to go on with, if this one cannot be judged.
    pub is_alone: bool,
}

struct Judged {
    project: Project,
    judgement: Judgement,
    notes: Vec<String>,
    error: Option<anyhow::Error>,
}

impl<'s> Judging<'_, 's> {
    pub fn report(&self, projects: Vec<(Project, Workshop)>) -> Result<Report<'s>> {
        let mut report = Report::new(self.settings);
        report.model.kill_matrix = self.settings.kill_matrix;
        for Judged { project, judgement, notes, error } in self.all(projects) {
            match error {
                Some(error) if self.is_alone => return Err(error),
                Some(error) => report.failure(&project.name, &error),
                None => {}
            }
            report.model.notes.extend(project.skipped.into_iter().chain(notes));
            self.timings.count(&judgement);
            report.model.add(&project.name, project.files, judgement);
        }
        Ok(report)
    }

    /// In the order given. One project's build fills the cores that another's last trials leave idle.
    fn all(&self, projects: Vec<(Project, Workshop)>) -> Vec<Judged> {
        let size = |project: &Project| project.files.iter().map(|file| file.mutants.len()).sum::<usize>();
        let sizes: Vec<usize> = projects.iter().map(|(project, _)| size(project)).collect();
        let (progress, jobs) = (Progress::new(sizes.iter().sum()), self.settings.jobs);
        // Together they have about twice as many workers as may run at once.
        let most_workers = sizes.iter().max().map_or(1, |size| (size / MUTANTS_PER_WORKER).clamp(1, jobs));
        let at_once = if jobs == 1 { 1 } else { 2 * jobs / most_workers };
        pool::open(jobs);
        self.timings.leave();

        let mut waiting: Vec<_> = projects.into_iter().enumerate().collect();
        waiting.sort_by_key(|(index, _)| (sizes[*index], Reverse(*index)));
        let (waiting, judged) = (Mutex::new(waiting), Mutex::new(Vec::new()));
        let next = || waiting.lock().pop();
        let serve = || {
            while let Some((index, (project, workshop))) = next() {
                let done = self.one(project, workshop, &progress);
                judged.lock().push((index, done));
            }
            self.timings.leave();
        };
        thread::scope(|scope| (0..at_once.min(sizes.len())).for_each(|_| drop(scope.spawn(serve))));
        let mut judged = judged.into_inner();
        judged.sort_by_key(|(index, _)| *index);
        judged.into_iter().map(|(_, done)| done).collect()
    }

    fn one(&self, mut project: Project, workshop: Workshop, progress: &Progress) -> Judged {
        let files = std::mem::take(&mut project.files);
        let ledger = Ledger::new(&files, progress, self.timings);
        let dependents = project.dependents(self.settings);
        let mut outcome = self.by_tests_of(&mut project, workshop, &files, &ledger);
        let may_lack_tests = !self.is_alone || !dependents.is_empty();
        if may_lack_tests && lacks_tests(&project, &outcome) {
            ledger.note(format!("{} has no tests", project.name));
            ledger.settle_all_as_unreached();
            outcome = Ok(());
        }
        for dir in dependents {
            outcome = outcome.and_then(|()| {
                let mut dependent = project.dependent(&dir, self.settings)?;
                let (workshop, opinion) =
                    (Workshop::new(&dependent, self.settings, self.scratch), ledger.second_opinion());
                let judged = self.by_tests_of(&mut dependent, workshop, &files, &opinion);
                if lacks_tests(&dependent, &judged) {
                    return Ok(());
                }
                ledger.absorb(opinion);
                judged.map_err(|error| error.context(format!("in {}, which uses it", dependent.name)))
            });
        }
        let error = outcome.err().filter(|_| !interrupt::happened());
        if let Some(error) = error.as_ref().filter(|_| !self.is_alone) {
            progress.say(&format!("error: {}: {error:#}", project.name));
        }
        let (judgement, notes) = ledger.close();
        Judged { project: Project { files, ..project }, judgement, notes, error }
    }

    /// Reuses what it can, judges the rest, and keeps what was found however that ends.
    fn by_tests_of(
        &self,
        project: &mut Project,
        mut workshop: Workshop,
        files: &[SourceFile],
        ledger: &Ledger,
    ) -> Result<()> {
        if ledger.pending().is_empty() {
            return Ok(());
        }
        interrupt::check()?;
        self.timings.enter("reading the cache");
        let store = Store::open(project, self.settings)?;
        ledger.reuse(store.load(files));
        if ledger.pending().is_empty() {
            return Ok(());
        }
        let (past, lounge) = (store.past(), self.lounge.filter(|_| project.adapter.reads_tests_late()));
        lounge.map(|lounge| workshop.take_crew(lounge, past.inputs)).transpose()?;
        let judged = engine::judge(&mut *project.adapter, files, &mut workshop, ledger, &past);
        if let Some(lounge) = lounge {
            workshop.leave_crew(lounge, past.inputs);
        }
        if let Err(error) = store.save(files, &ledger.snapshot()) {
            ledger.note(format!("the verdicts were not cached: {error:#}"));
        }
        judged
    }
}

fn lacks_tests(project: &Project, outcome: &Result<()>) -> bool {
    outcome.as_ref().is_err_and(|error| {
        Problem::is_lack_of_tests(error) || project.adapter.found_no_tests(&Problem::cause_of(error))
    })
}

//! Makes one project's sandboxes ready for tests, with the user's settings for that project.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::fast::Standby;
use super::lounge::{Crew, Lounge};
use crate::adapters::{Adapter, Furnishing};
use crate::config::{Engine, ProjectSettings, Settings};
use crate::problem::Problem;
use crate::project::Project;
use crate::protocol::WORKER_VARIABLE;
use crate::scratch::{Sandbox, Scratch, Yard};
use crate::store::Inputs;

pub struct Workshop<'a> {
    pub engine: Engine,
    pub jobs: usize,
    /// Whether more workers may run while cores are idle: nothing of the user's counts on their number.
    pub allows_spares: bool,
    pub kill_matrix: bool,
    pub ignores_static: bool,
    /// The folder that polymut runs in.
    pub run_dir: PathBuf,
    pub settings: ProjectSettings,
    pub top: PathBuf,
    root: PathBuf,
    scratch: &'a Scratch,
    /// Whether the fast engine is to leave new workers in `standby`, where it finds those of the last round.
    pub(super) keeps_workers: bool,
    pub(super) standby: Mutex<Option<Standby>>,
    yard: Option<Yard>,
    first: Option<Sandbox>,
}

impl<'a> Workshop<'a> {
    pub fn new(project: &Project, all: &Settings, scratch: &'a Scratch) -> Self {
        Self {
            engine: all.engine,
            kill_matrix: all.kill_matrix,
            ignores_static: all.ignore_static,
            jobs: project.settings.jobs.map_or(all.jobs, |jobs| all.jobs.min(jobs.get())),
            allows_spares: !all.is_jobs_given && !project.settings.has_service(),
            run_dir: all.dir.clone(),
            settings: project.settings.clone(),
            top: project.top.clone(),
            root: project.root.clone(),
            scratch,
            keeps_workers: false,
            standby: Mutex::default(),
            yard: None,
            first: None,
        }
    }

    /// Claims scratch space, which nothing needs while every verdict can be reused.
    pub fn open(&mut self) -> Result<()> {
        if self.yard.is_none() {
            self.yard = Some(self.scratch.yard(&self.settings.path, &self.root, &self.top)?);
        }
        Ok(())
    }

    /// Takes over the workers that wait for this project, if they can serve these inputs.
    pub fn take_crew(&mut self, lounge: &Lounge, inputs: &Inputs) -> Result<()> {
        self.keeps_workers = true;
        let crew = lounge.0.lock().remove(&(self.settings.path.clone(), self.root.clone()));
        let Some((changed, crew)) = crew.and_then(|crew| Some((crew.outdated_by(inputs)?, crew))) else {
            return Ok(());
        };
        for (sandbox, _) in &crew.standby.workers {
            changed.iter().try_for_each(|file| sandbox.refresh(file))?;
        }
        self.first = crew.standby.workers.first().map(|(sandbox, _)| sandbox.clone());
        (self.yard, self.standby) = (Some(crew.yard), Mutex::new(Some(crew.standby)));
        Ok(())
    }

    pub fn leave_crew(self, lounge: &Lounge, inputs: &Inputs) {
        if let Some((standby, yard)) = self.standby.into_inner().zip(self.yard) {
            lounge
                .0
                .lock()
                .insert((self.settings.path, self.root), Crew { standby, yard, inputs: inputs.clone() });
        }
    }

    /// Worker 0's sandbox, where the project is built.
    pub fn first_sandbox(&mut self, adapter: &dyn Adapter) -> Result<Sandbox> {
        self.open()?;
        let sandbox = self.first.take().map_or_else(|| self.sandbox(adapter, 0, false), Ok)?;
        Ok(self.first.insert(sandbox).clone())
    }

    /// A new copy of the user's files, in place of any earlier one with this number.
    pub fn sandbox(&self, adapter: &dyn Adapter, number: usize, is_plain: bool) -> Result<Sandbox> {
        let mut sandbox =
            self.yard.as_ref().context("the workshop is not open")?.sandbox(number, is_plain)?;
        let own_value = |value: &str| {
            let spellings = [format!("${{{WORKER_VARIABLE}}}"), format!("${WORKER_VARIABLE}")];
            spellings.iter().fold(value.to_owned(), |value, name| value.replace(name, &number.to_string()))
        };
        let env =
            self.settings.env.iter().map(|(name, value)| (OsString::from(name), own_value(value).into()));
        sandbox.add(Furnishing { env: env.collect(), writable: self.settings.writable.clone() });
        sandbox.add(adapter.furnish(&sandbox)?);
        if let Some(setup) = &self.settings.setup {
            let finished = sandbox.run(sandbox.shell(setup), None)?;
            if !finished.passed() {
                let title = format!("the setup command `{setup}` failed for worker {number}");
                let next = "correct `setup` in polymut.toml; it must also pass when it is run again";
                return Err(Problem::red(title, next).cause(finished.output).into());
            }
        }
        Ok(sandbox)
    }

    pub fn allow_writes(&mut self, folder: PathBuf) {
        self.settings.writable.push(folder);
        (self.first, self.standby) = Default::default();
    }

    /// How long tests that take `baseline` with no mutant may take with one.
    pub fn time_limit(&self, baseline: Duration) -> Duration {
        self.settings.timeout.map_or(3 * baseline + Duration::from_secs(5), Duration::from_secs_f64)
    }
}

//! The settings that come of the config and the options.

mod exclusion;
mod file;
pub mod options;
mod reporter;
mod shard;
mod thresholds;

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::exclusion::{Exclusion, Matcher};
use self::file::Config;
pub use self::file::schema;
use self::options::{Folders, Options};
pub use self::reporter::Reporter;
pub use self::shard::{Part, Shard};
pub use self::thresholds::{Bands, PathThreshold, Thresholds};
use crate::platform;
use crate::problem::Problem;

pub const FILE: &str = "polymut.toml";
pub const DEFAULT_OUT: &str = "reports/mutation";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Build once with every mutant as a switch, and run only the tests that can notice it
    Fast,
    /// Put one mutant in the source and run the test command, each time
    Plain,
}

/// The terminal's report.
#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Text {
    /// False leaves out the undetected mutants.
    pub mutants: Option<bool>,
    /// False leaves out the tables of scores.
    pub table: Option<bool>,
    /// Default: where the output is a terminal.
    pub color: Option<bool>,
}

/// One `[[project]]`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProjectSettings {
    /// Its folder.
    // Absolute, once loaded.
    pub path: PathBuf,
    /// The command that judges its mutants.
    pub test_command: Option<String>,
    /// The most workers for it.
    pub jobs: Option<NonZeroUsize>,
    /// True leaves it out.
    pub skip: bool,
    /// Variables for its tests. `$POLYMUT_WORKER` in a value becomes the worker's number.
    pub env: BTreeMap<String, String>,
    /// A command that runs once in each worker's copy.
    pub setup: Option<String>,
    /// Seconds after which a mutant is `Timeout`.
    pub timeout: Option<f64>,
    /// Folders outside the copy that tests may write to.
    pub writable: Vec<PathBuf>,
}

/// Which config the settings come from.
pub enum Origin {
    Nothing,
    Own,
    /// Another tool's, as this table of polymut.toml.
    Peers {
        table: toml::Table,
        source: String,
        warnings: Vec<String>,
    },
}

pub struct Settings {
    /// The folder that polymut runs in.
    pub dir: PathBuf,
    pub origin: Origin,
    pub mutate: Vec<String>,
    /// A pattern of `mutate` may match nothing, as the other tool whose config it comes from allows.
    pub mutate_is_imported: bool,
    pub operators: Vec<String>,
    pub exclude: Vec<Exclusion>,
    /// A mutant that runs only at load time, in no test, is `Ignored`.
    pub ignore_static: bool,
    pub since: Option<String>,
    pub in_diff: Option<PathBuf>,
    pub only: Vec<String>,
    pub shard: Option<Shard>,
    pub reporters: Vec<Reporter>,
    /// Absolute. A reporter that is not here writes under `out`.
    pub report_paths: BTreeMap<Reporter, PathBuf>,
    pub text: Text,
    pub show_all: bool,
    /// The options that a later command needs, to find and judge one of this run's mutants.
    pub repeated: Vec<String>,
    pub jobs: usize,
    /// The user has chosen that number.
    pub is_jobs_given: bool,
    pub engine: Engine,
    /// For the whole of `dir`.
    pub test_command: Option<String>,
    pub out: PathBuf,
    pub cache_dir: PathBuf,
    pub thresholds: Thresholds,
    pub projects: Vec<ProjectSettings>,
    pub force: bool,
    pub timings: bool,
    /// Find every test that detects a mutant.
    pub kill_matrix: bool,
}

impl ProjectSettings {
    /// Whether they suggest that the tests use something outside their copy, such as a database.
    pub fn has_service(&self) -> bool {
        self.setup.is_some() || self.jobs.is_some() || !self.writable.is_empty() || !self.env.is_empty()
    }
}

impl Settings {
    pub fn load(
        Options { project, narrowing, judging, reporting }: Options,
        folders: Folders,
    ) -> Result<Self> {
        let dir =
            std::env::current_dir().and_then(fs::canonicalize).context("cannot read the current folder")?;
        let (mut config, origin) = Config::find(&dir, &project)?;
        for own in &mut config.project {
            own.resolve(&dir)?;
            if project.test_command.is_some() {
                own.test_command = None;
            }
        }
        // One shard's score says little, so the config's gates are left to `merge`.
        let is_part = narrowing.shard.is_some_and(|shard| shard.count > 1);
        let mut thresholds = if is_part { config.thresholds.without_gates() } else { config.thresholds };
        thresholds.break_at = reporting.gates.break_at.or(thresholds.break_at);
        thresholds.ratchet = reporting.gates.ratchet.or(thresholds.ratchet);
        let cache_dir =
            folders.cache_dir.or(config.cache_dir).or_else(|| Some(dirs::cache_dir()?.join("polymut")));
        let cache_dir =
            cache_dir.ok_or_else(|| Problem::usage("there is no cache folder", "give --cache-dir"))?;
        let (repeated, mut given) = (project.repeated(), project.mutate);
        given.extend(project.peers.included());
        config.exclude.extend(project.peers.exclusions()?);
        if folders.out.is_some() {
            config.report_paths.clear();
        }
        config.report_paths.values_mut().for_each(|path| *path = dir.join(&path).components().collect());
        config.text.color.into_iter().for_each(console::set_colors_enabled);
        Ok(Self {
            repeated,
            mutate_is_imported: given.is_empty() && matches!(origin, Origin::Peers { .. }),
            origin,
            mutate: first_given([given, config.mutate]).into_iter().chain(project.peers.excluded()).collect(),
            exclude: config.exclude,
            ignore_static: config.ignore_static,
            report_paths: config.report_paths,
            text: config.text,
            operators: first_given([project.operators, config.operators, vec!["default".into()]]),
            since: narrowing.since,
            in_diff: narrowing.in_diff,
            only: narrowing.only,
            shard: narrowing.shard,
            reporters: first_given([
                reporting.reporters,
                config.reporters,
                vec![Reporter::Text, Reporter::Json, Reporter::Html],
            ]),
            show_all: reporting.all,
            is_jobs_given: judging.jobs.or(config.jobs).is_some(),
            jobs: judging.jobs.or(config.jobs).map_or_else(platform::cores, usize::from),
            engine: judging.engine.or(config.engine).unwrap_or(Engine::Fast),
            test_command: project.test_command.or(config.test_command),
            out: path::absolute(folders.out.or(config.out).unwrap_or_else(|| DEFAULT_OUT.into()))?,
            cache_dir: path::absolute(cache_dir)?,
            thresholds,
            projects: config.project,
            force: judging.force,
            timings: judging.timings,
            kill_matrix: false,
            dir,
        })
    }

    pub fn for_project(&self, dir: &Path) -> ProjectSettings {
        let own = self.projects.iter().find(|project| project.path == dir).cloned();
        let mut project =
            own.unwrap_or_else(|| ProjectSettings { path: dir.into(), ..ProjectSettings::default() });
        project.test_command = project.test_command.or_else(|| self.test_command.clone());
        project
    }
}

fn first_given<T, const N: usize>(lists: [Vec<T>; N]) -> Vec<T> {
    lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default()
}

impl ProjectSettings {
    fn resolve(&mut self, dir: &Path) -> Result<()> {
        let problem = |what: String, next| Problem::usage(format!("{FILE}: {what}"), next);
        if self.timeout.is_some_and(|seconds| !(seconds > 0.0 && seconds < 1e9)) {
            return Err(
                problem("a project's timeout is out of range".into(), "give it in seconds, above 0").into()
            );
        }
        self.path = dir.join(&self.path).canonicalize().map_err(|error| {
            problem(
                format!("no project at {}: {error}", self.path.display()),
                "correct its path, from this folder",
            )
        })?;
        for path in &mut self.writable {
            *path = match (path.strip_prefix("~"), dirs::home_dir()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => dir.join(&path),
            };
        }
        Ok(())
    }
}

//! polymut.toml, and the settings that come of it and the options.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use regex::Regex;
use serde::Deserialize;

use crate::cli::{Folders, Options};
use crate::engine::Engine;
use crate::platform;
use crate::problem::Problem;
use crate::report::{Reporter, Thresholds};
use crate::select::Shard;

pub const FILE: &str = "polymut.toml";
pub const DEFAULT_OUT: &str = "reports/mutation";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Config {
    mutate: Vec<String>,
    operators: Vec<String>,
    reporters: Vec<Reporter>,
    jobs: Option<NonZeroUsize>,
    engine: Option<Engine>,
    test_command: Option<String>,
    out: Option<PathBuf>,
    cache_dir: Option<PathBuf>,
    thresholds: Thresholds,
    project: Vec<ProjectSettings>,
}

/// One `[[project]]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProjectSettings {
    /// Absolute, once loaded.
    pub path: PathBuf,
    pub test_command: Option<String>,
    pub jobs: Option<NonZeroUsize>,
    pub skip: bool,
    pub env: BTreeMap<String, String>,
    pub setup: Option<String>,
    /// Seconds.
    pub timeout: Option<f64>,
    pub writable: Vec<PathBuf>,
}

pub struct Settings {
    /// The folder that polymut runs in.
    pub dir: PathBuf,
    pub mutate: Vec<String>,
    pub operators: Vec<String>,
    pub since: Option<String>,
    pub in_diff: Option<PathBuf>,
    pub only: Vec<String>,
    pub shard: Option<Shard>,
    pub reporters: Vec<Reporter>,
    pub show_all: bool,
    /// The options that a later command needs, to find and judge one of this run's mutants.
    pub repeated: Vec<String>,
    pub jobs: usize,
    pub engine: Engine,
    /// For the whole of `dir`.
    pub test_command: Option<String>,
    pub out: PathBuf,
    pub cache_dir: PathBuf,
    pub thresholds: Thresholds,
    pub projects: Vec<ProjectSettings>,
    pub force: bool,
    pub timings: bool,
}

impl Settings {
    pub fn load(
        Options { project, narrowing, judging, reporting }: Options,
        folders: Folders,
    ) -> Result<Self> {
        let dir =
            std::env::current_dir().and_then(fs::canonicalize).context("cannot read the current folder")?;
        let mut config = Config::read(&dir)?;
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
        Ok(Self {
            repeated: project.repeated(),
            mutate: first_given([project.mutate, config.mutate]),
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
            jobs: judging.jobs.or(config.jobs).map_or_else(platform::cores, usize::from),
            engine: judging.engine.or(config.engine).unwrap_or(Engine::Fast),
            test_command: project.test_command.or(config.test_command),
            out: path::absolute(folders.out.or(config.out).unwrap_or_else(|| DEFAULT_OUT.into()))?,
            cache_dir: path::absolute(cache_dir)?,
            thresholds,
            projects: config.project,
            force: judging.force,
            timings: judging.timings,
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

impl Config {
    fn read(dir: &Path) -> Result<Self> {
        let bytes = match fs::read(dir.join(FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes.with_context(|| format!("cannot read {FILE}"))?,
        };
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(Problem::usage(format!("{FILE} is not UTF-8"), "save it as UTF-8").into());
        }
        toml::from_str(&text).map_err(|error| {
            let next = nearest_name(error.message()).map_or_else(
                || "correct it; docs/config.md lists the keys".to_owned(),
                |name| format!("did you mean `{name}`?"),
            );
            Problem::usage(format!("{FILE} is not valid"), next).cause(error.to_string()).into()
        })
    }
}

/// From serde's "unknown field `x`, expected one of `a`, `b`", the name most like `x`.
fn nearest_name(message: &str) -> Option<&str> {
    let quoted = Regex::new("`([^`]*)`").ok()?;
    let mut names =
        quoted.captures_iter(message.strip_prefix("unknown ")?).map(|found| found.extract::<1>().1[0]);
    let unknown = names.next()?;
    names.max_by(|one, other| {
        strsim::jaro_winkler(unknown, one).total_cmp(&strsim::jaro_winkler(unknown, other))
    })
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

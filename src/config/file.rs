//! Reads polymut.toml, or else another tool's config as that file.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use regex::Regex;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;

use super::options::ProjectOptions;
use super::{Engine, Exclusion, FILE, Origin, ProjectSettings, Reporter, Text, Thresholds};
use crate::peers;
use crate::problem::Problem;
use crate::words::printable;

/// The settings of polymut. Options override them.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "polymut.toml")]
pub struct Config {
    /// Files, folders or globs; `!GLOB` excludes, `FILE:10-20` takes lines. Default: production source.
    pub mutate: Vec<String>,
    /// Presets, operators and .scm files; `-NAME` removes one.
    pub operators: Vec<String>,
    /// Mutants to leave out.
    pub exclude: Vec<Exclusion>,
    /// Ignore the mutants that run only as a module loads.
    pub ignore_static: bool,
    /// The reports to make. Default: text, json and html.
    pub reporters: Vec<Reporter>,
    /// For a reporter, the path that it writes in place of its usual one under `out`.
    pub report_paths: BTreeMap<Reporter, PathBuf>,
    pub text: Text,
    /// Workers. Default: the cores that polymut may use.
    pub jobs: Option<NonZeroUsize>,
    pub engine: Option<Engine>,
    /// The command that judges mutants. Default: the project's own.
    pub test_command: Option<String>,
    /// Where report files go. Default: reports/mutation.
    pub out: Option<PathBuf>,
    /// Where verdicts and builds are kept. Default: your cache folder.
    pub cache_dir: Option<PathBuf>,
    pub thresholds: Thresholds,
    /// Only where detection needs help.
    pub project: Vec<ProjectSettings>,
}

/// The JSON Schema of polymut.toml, in the draft that editors know best.
pub fn schema() -> String {
    format!("{:#}\n", SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>().as_value())
}

impl Config {
    pub fn find(dir: &Path, options: &ProjectOptions) -> Result<(Self, Origin)> {
        let config = match fs::read(dir.join(FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Self::import(dir, options),
            bytes => Self::parse(&bytes.with_context(|| format!("cannot read {FILE}"))?)?,
        };
        if let Some(fault) = config.exclude.iter().find_map(Exclusion::fault) {
            let title = format!("{FILE}: an `[[exclude]]` is not valid: {fault}");
            return Err(Problem::usage(title, "correct it; docs/config.md lists the keys").into());
        }
        Ok((config, Origin::Own))
    }

    fn import(dir: &Path, options: &ProjectOptions) -> Result<(Self, Origin)> {
        let Some(mut imported) = peers::import(dir)? else { return Ok((Self::default(), Origin::Nothing)) };
        imported.yield_to(options);
        let (source, warnings) = (imported.source.clone(), imported.warnings.clone());
        eprintln!("Using {}", printable(&source));
        warnings.iter().for_each(|warning| eprintln!("warning: {}", printable(warning)));
        let table = imported.into_table()?;
        let config = table.clone().try_into().map_err(|error: toml::de::Error| {
            let next = format!("correct it, or write a {FILE}, which is then read in its place");
            Problem::usage(format!("{source} is not valid"), next).cause(error.to_string())
        })?;
        Ok((config, Origin::Peers { table, source, warnings }))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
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

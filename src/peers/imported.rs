//! A peer's config in the terms of polymut.toml. `run` reads it as that file, and `init` writes it there.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::config::Text;
use crate::config::options::ProjectOptions;
use crate::config::{Exclusion, Matcher};

#[derive(Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Imported {
    pub mutate: Vec<String>,
    pub operators: Vec<String>,
    pub ignore_static: Option<bool>,
    pub test_command: Option<String>,
    pub jobs: Option<usize>,
    pub reporters: Vec<&'static str>,
    pub report_paths: BTreeMap<&'static str, String>,
    pub text: Text,
    pub thresholds: BTreeMap<&'static str, f64>,
    pub exclude: Vec<Exclusion>,
    pub project: Vec<Testing>,
    /// The exclusions that stand for a scope, which `--mutate` replaces.
    #[serde(skip)]
    pub out_of_scope: Vec<Exclusion>,
    /// Which configs it comes from, in words.
    #[serde(skip)]
    pub source: String,
    /// The keys that bear on the result and that polymut cannot follow.
    #[serde(skip)]
    pub unsupported: Vec<String>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The `[[project]]` of the config's own folder.
#[derive(Serialize)]
pub struct Testing {
    path: &'static str,
    timeout: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    env: BTreeMap<String, String>,
}

impl Imported {
    pub(super) fn with_preset(preset: &str) -> Self {
        Self { operators: vec![preset.into()], ..Self::default() }
    }

    /// The terminal's report and mutation.json are always made: other commands need them.
    pub(super) fn report(&mut self, reporter: &'static str, path: Option<String>) {
        for reporter in ["text", "json", reporter] {
            if !self.reporters.contains(&reporter) {
                self.reporters.push(reporter);
            }
        }
        self.report_paths.extend(path.map(|path| (reporter, path)));
    }

    pub(super) fn test_with(&mut self, words: &[String]) -> Result<()> {
        // `shlex` would also quote every `--name=value`.
        let is_plain = |word: &str| {
            !word.is_empty()
                && word.chars().all(|letter| letter.is_alphanumeric() || "-=./_,".contains(letter))
        };
        let quoted =
            words.iter().map(|word| if is_plain(word) { Ok(word.into()) } else { shlex::try_quote(word) });
        self.test_command = Some(quoted.collect::<Result<Vec<_>, _>>()?.join(" "));
        Ok(())
    }

    pub(super) fn test_under(&mut self, timeout: Option<f64>, env: BTreeMap<String, String>) {
        if timeout.is_some() || !env.is_empty() {
            self.project.push(Testing { path: ".", timeout, env });
        }
    }

    /// One matcher for a key's regexes. Those in a syntax that ours lacks, such as a look-around, are named.
    pub(super) fn any_of(&mut self, key: &str, mut regexes: Vec<String>) -> Option<Matcher> {
        let unreadable = regexes.extract_if(.., |source| regex::Regex::new(source).is_err());
        self.unsupported.extend(unreadable.map(|source| format!("{key}: {source}")));
        Matcher::any_of(&regexes)
    }

    pub(super) fn of(mut self, source: String, file: &Path) -> Self {
        for key in self.unsupported.drain(..) {
            let file = file.display();
            self.warnings.push(format!("{file}: `{key}` is not supported, so the result may differ"));
        }
        Self { source, ..self }
    }

    /// The configs of several languages in one folder.
    pub(super) fn join(mut all: Vec<Self>) -> Option<Self> {
        if all.len() > 1 {
            for own in &mut all {
                own.project.clear();
                own.warnings.extend(own.test_command.take().map(|command| {
                    format!(
                        "{} is one of several here, so its test command is not used: {command}",
                        own.source
                    )
                }));
            }
        }
        all.into_iter().reduce(|mut joined, other| {
            joined.source = format!("{} and {}", joined.source, other.source);
            joined.mutate.extend(other.mutate);
            joined.operators.extend(other.operators);
            joined.exclude.extend(other.exclude);
            joined.out_of_scope.extend(other.out_of_scope);
            joined.warnings.extend(other.warnings);
            joined.jobs = joined.jobs.into_iter().chain(other.jobs).min();
            for reporter in other.reporters {
                joined.report(reporter, other.report_paths.get(reporter).cloned());
            }
            for (name, percent) in other.thresholds {
                let own = joined.thresholds.entry(name).or_insert(percent);
                if *own != percent {
                    joined
                        .warnings
                        .push(format!("the configs' `{name}` thresholds differ, so the lower holds"));
                    *own = own.min(percent);
                }
            }
            joined
        })
    }

    /// Drops what goes with the settings that these options replace.
    pub fn yield_to(&mut self, options: &ProjectOptions) {
        if !options.mutate.is_empty() || options.peers.included().next().is_some() {
            self.out_of_scope.clear();
        }
        if !options.operators.is_empty() {
            self.exclude.clear();
            self.ignore_static = None;
        }
        if options.test_command.is_some() {
            self.project.clear();
        }
    }

    /// With no key that is empty.
    pub fn into_table(mut self) -> Result<toml::Table> {
        self.exclude.append(&mut self.out_of_scope);
        let mut table = toml::Table::try_from(self)?;
        table.retain(|_, value| {
            !value.as_array().is_some_and(Vec::is_empty)
                && !value.as_table().is_some_and(toml::Table::is_empty)
        });
        Ok(table)
    }
}

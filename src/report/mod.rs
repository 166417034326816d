//! Turns verdicts into reports.

pub mod progress;

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::source::SourceFile;
use crate::verdict::Judgement;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reporter {
    Text,
    Json,
    Html,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    pub high: Option<f64>,
    pub low: Option<f64>,
    #[serde(rename = "break")]
    pub break_at: Option<f64>,
}

pub struct Report;

impl Report {
    pub fn new(_thresholds: Thresholds) -> Self {
        Self
    }

    /// Adds one project's files. `project` is its folder, relative to the one that polymut runs in.
    pub fn add(&mut self, _project: &str, _files: Vec<SourceFile>, _judgement: Judgement) {}

    /// Something that the summary must say: a skipped file, a flaky test, a red project.
    pub fn note(&mut self, _text: String) {}

    /// Writes the files into `out`, and the text report to standard output.
    pub fn write(&self, _reporters: &[Reporter], _out: &Path) -> Result<()> {
        Ok(())
    }

    /// Prints the output of `polymut list`.
    pub fn list(&self, _json: bool) -> Result<()> {
        Ok(())
    }

    /// A sentence for each threshold that a score is under.
    pub fn broken_thresholds(&self) -> Vec<String> {
        Vec::new()
    }
}

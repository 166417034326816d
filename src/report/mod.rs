//! Turns verdicts into reports.

mod collect;
pub mod lines;
pub mod model;
mod output;
pub mod progress;
pub mod score;
mod text;
mod thresholds;

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use self::model::Model;
pub use self::thresholds::Thresholds;
use crate::source::SourceFile;
use crate::verdict::Judgement;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reporter {
    Text,
    Json,
    Html,
}

pub struct Report {
    model: Model,
    thresholds: Thresholds,
}

impl Report {
    pub fn new(thresholds: Thresholds) -> Self {
        Self { model: Model::new(thresholds.bands()), thresholds }
    }

    /// Adds one project's files. `project` is its folder, relative to the one that polymut runs in.
    pub fn add(&mut self, project: &str, files: Vec<SourceFile>, judgement: Judgement) {
        self.model.add(project, files, judgement);
    }

    /// Something that the summary must say: a skipped file, a flaky test, a red project.
    pub fn note(&mut self, text: String) {
        self.model.notes.push(text);
    }

    /// Writes the files into `out`, and the text report to standard output.
    pub fn write(&self, reporters: &[Reporter], out: &Path) -> Result<()> {
        if reporters.contains(&Reporter::Json) {
            output::to_file(&out.join("mutation.json"), |sink| self.json(sink))?;
        }
        if reporters.contains(&Reporter::Text) {
            output::to_stdout(|sink| text::write(&self.model, sink))?;
        }
        Ok(())
    }

    /// Prints the output of `polymut list`.
    pub fn list(&self, json: bool) -> Result<()> {
        output::to_stdout(|sink| if json { self.json(sink) } else { text::list(&self.model, sink) })
    }

    /// A sentence for each threshold that a score is under.
    pub fn broken_thresholds(&self) -> Vec<String> {
        self.thresholds.broken(&self.model)
    }

    fn json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, &self.model)?;
        writeln!(out)
    }
}

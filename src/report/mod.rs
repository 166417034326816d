//! Turns verdicts into reports.

mod change;
mod collect;
mod html;
pub mod lines;
pub mod model;
mod output;
pub mod progress;
mod score;
mod text;
mod thresholds;
pub mod words;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use self::model::Model;
use self::output::Sink;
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

type Render = fn(&Model, &mut Sink) -> io::Result<()>;

/// The reporters that write a file, with its name.
const FILES: [(Reporter, &str, Render); 2] =
    [(Reporter::Json, "mutation.json", write_json), (Reporter::Html, "index.html", html::write)];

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
        let mut written = Vec::new();
        let saved = FILES.iter().filter(|(reporter, ..)| reporters.contains(reporter)).try_for_each(|(_, name, render)| {
            let path = out.join(name);
            output::to_file(&path, |sink| render(&self.model, sink)).map(|()| written.push(path))
        });
        // A run can take long, so its result is printed even if it could not be saved.
        if reporters.contains(&Reporter::Text) {
            output::to_stdout(|sink| self.text(&written, sink))?;
        }
        saved
    }

    /// The text report. If it is too long, it points to the last of the `written` files for the rest.
    pub fn text(&self, written: &[PathBuf], out: &mut impl Write) -> io::Result<()> {
        text::write(self, written, out)
    }

    /// Prints the output of `polymut list`.
    pub fn list(&self, json: bool) -> Result<()> {
        output::to_stdout(|sink| if json { write_json(&self.model, sink) } else { text::list(&self.model, sink) })
    }

    /// A sentence for each threshold that a score is under.
    pub fn broken_thresholds(&self) -> Vec<String> {
        self.thresholds.broken(&self.model)
    }
}

fn write_json(model: &Model, out: &mut Sink) -> io::Result<()> {
    serde_json::to_writer(&mut *out, model)?;
    writeln!(out)
}

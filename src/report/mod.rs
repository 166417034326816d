//! Turns verdicts into reports.

pub mod agent;
mod change;
mod ci;
mod collect;
mod findings;
mod gates;
mod html;
mod markdown;
mod matrix;
mod merge;
pub mod model;
mod mutants_out;
pub mod output;
mod pit;
pub mod ratchet;
mod score;
mod table;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use self::matrix::Matrix;
use self::model::{Failure, Model};
use self::output::Sink;
use crate::config::{Reporter, Settings};
use crate::problem::{Exit, Problem};
use crate::words;

type Render = fn(&Report, &mut Sink) -> io::Result<()>;

/// The reporters that write a file.
const FILES: [(Reporter, Render); 7] = [
    (Reporter::Json, write_json),
    (Reporter::Html, html::write),
    (Reporter::Markdown, markdown::write),
    (Reporter::Agent, agent::write),
    (Reporter::Gitlab, ci::gitlab::write),
    (Reporter::Sarif, ci::sarif::write),
    (Reporter::PitXml, pit::write),
];

pub struct Report<'a> {
    pub model: Model,
    settings: &'a Settings,
}

impl<'a> Report<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { model: Model::new(settings.thresholds.bands()), settings }
    }

    /// Records that a project could not be judged.
    pub fn failure(&mut self, project: &str, error: &anyhow::Error) {
        self.model.failures.push(Failure {
            project: project.into(),
            reason: error.to_string().lines().next().unwrap_or_default().into(),
            is_red: Problem::exit_of(error) == Exit::RedBaseline,
        });
    }

    /// Runs the chosen reporters, then checks the gates.
    pub fn publish(&self) -> Result<Exit> {
        let mut written = Vec::new();
        let saved = self.save(&mut written);
        // A run can take long, so its result is printed even if it could not be saved.
        let print = |sink: &mut Sink| match self.wants(Reporter::Text) {
            true => text::write(self, &written, sink),
            false => Ok(()),
        };
        match self.wants(Reporter::Github) {
            true => output::to_stdout(|sink| ci::github::annotate(self, print, sink))?,
            false => output::to_stdout(print)?,
        }
        saved?;

        let broken = self.broken_gates();
        broken.iter().for_each(|sentence| eprintln!("failed: {sentence}"));
        Ok(self.failure_exit().max(if broken.is_empty() { Exit::Done } else { Exit::UnderThreshold }))
    }

    /// Prints the output of `polymut tests`, and saves the reports. No gate applies.
    pub fn publish_matrix(&self, json: bool) -> Result<Exit> {
        let (mut written, matrix) = (Vec::new(), Matrix::of(&self.model));
        let saved = self.save(&mut written);
        output::to_stdout(|sink| match json {
            true => serde_json::to_writer(&mut *sink, &matrix)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(sink)),
            false => {
                matrix.write(self.settings.show_all, sink).and_then(|()| text::wrote(self, &written, sink))
            }
        })?;
        saved.map(|()| self.failure_exit())
    }

    fn failure_exit(&self) -> Exit {
        let exit = |failure: &Failure| if failure.is_red { Exit::RedBaseline } else { Exit::Usage };
        self.model.failures.iter().map(exit).max().unwrap_or(Exit::Done)
    }

    /// Prints the output of `polymut list`.
    pub fn list(&self, json: bool) -> Result<()> {
        output::to_stdout(|sink| if json { write_json(self, sink) } else { text::list(&self.model, sink) })
    }

    /// A sentence for each gate that the result does not pass.
    pub fn broken_gates(&self) -> Vec<String> {
        self.settings.thresholds.broken(&self.model)
    }

    fn save(&self, written: &mut Vec<PathBuf>) -> Result<()> {
        for (reporter, render) in FILES {
            if let Some(path) = self.settings.report_path(reporter) {
                output::to_file(&path, |sink| render(self, sink))?;
                written.push(path);
            }
        }
        if let Some(folder) = self.settings.report_path(Reporter::CargoMutants) {
            mutants_out::write(self, &folder)?;
            written.push(folder);
        }
        if self.wants(Reporter::Github) { ci::github::add_step_summary(self) } else { Ok(()) }
    }

    fn wants(&self, reporter: Reporter) -> bool {
        self.settings.reporters.contains(&reporter)
    }

    /// A polymut command, with the options that it needs to find and judge the same mutants.
    fn command(&self, arguments: &[&str]) -> String {
        let words = arguments.iter().copied().chain(self.settings.repeated.iter().map(String::as_str));
        let words = shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default();
        format!("polymut {}", words::printable(&words))
    }
}

fn write_json(report: &Report, out: &mut Sink) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &report.model)?;
    writeln!(out)
}

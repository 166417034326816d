//! The kinds of report, and where each is written.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::Deserialize;

use super::Settings;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Reporter {
    #[value(aliases = ["clear-text", "progress", "progress-append-only", "dots"])]
    Text,
    Json,
    Html,
    Markdown,
    Agent,
    Github,
    Gitlab,
    Sarif,
    PitXml,
    CargoMutants,
}

impl Reporter {
    /// Of its file or folder.
    fn usual_name(self) -> Option<&'static str> {
        match self {
            Self::Text | Self::Github => None,
            Self::Json => Some("mutation.json"),
            Self::Html => Some("index.html"),
            Self::Markdown => Some("summary.md"),
            Self::Agent => Some("agent.md"),
            Self::Gitlab => Some("gitlab.json"),
            Self::Sarif => Some("mutation.sarif"),
            Self::PitXml => Some("mutations.xml"),
            Self::CargoMutants => Some("mutants.out"),
        }
    }
}

impl Settings {
    /// Where a reporter writes, if this run has it and it writes a file or folder.
    pub fn report_path(&self, reporter: Reporter) -> Option<PathBuf> {
        let name = reporter.usual_name().filter(|_| self.reporters.contains(&reporter))?;
        Some(self.report_paths.get(&reporter).cloned().unwrap_or_else(|| self.out.join(name)))
    }

    /// Every place that a report is written to, whichever reporters a run has.
    pub fn report_places(&self) -> impl Iterator<Item = PathBuf> {
        let names = Reporter::value_variants().iter().filter_map(|reporter| reporter.usual_name());
        names.map(|name| self.out.join(name)).chain(self.report_paths.values().cloned())
    }
}

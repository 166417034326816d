//! GitHub Actions: annotations as workflow commands on standard output, and the step's summary.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use anyhow::{Context, Result};

use super::{described, folder};
use crate::report::model::Location;
use crate::report::output::Sink;
use crate::report::{Report, findings, markdown};
use crate::words::{fitting, printable};

/// Of each level, in one step. GitHub drops the rest without a word.
const MOST_ANNOTATIONS: usize = 10;
/// The runner cuts a message at 4,096 characters.
const MESSAGE_BYTES: usize = 4000;
const MOST_MUTANTS: usize = 8;

/// Prints `log`, and then the annotations.
pub fn annotate(
    report: &Report,
    log: impl FnOnce(&mut Sink) -> io::Result<()>,
    out: &mut Sink,
) -> io::Result<()> {
    // The log quotes source, and the runner would obey a `##[command]` anywhere in it.
    let token = format!("polymut-{:x}", RandomState::new().hash_one(()));
    writeln!(out, "::stop-commands::{token}")?;
    log(out)?;
    writeln!(out, "::{token}::")?;

    let failed = report.model.failures.iter().map(ToString::to_string).chain(report.broken_gates());
    for sentence in failed.take(MOST_ANNOTATIONS) {
        writeln!(out, "::error title=polymut::{}", message(&printable(&sentence)))?;
    }
    let (findings, tests) = (findings::ranked(&report.model), report.model.test_names());
    for finding in findings.iter().take(MOST_ANNOTATIONS) {
        let Location { start, end } = finding.lead().location;
        let file = property(&folder(report).join(finding.path).to_string_lossy());
        // Columns are allowed only within one line.
        let extent = match start.line == end.line {
            true => format!("col={},endColumn={}", start.column, end.column),
            false => format!("endLine={}", end.line),
        };
        let lines =
            finding.mutants.iter().take(MOST_MUTANTS).map(|mutant| described(finding, mutant, &tests) + "\n");
        let (title, text) =
            (property(&finding.headline()), message(fitting(lines, MESSAGE_BYTES).0.trim_end()));
        writeln!(out, "::warning file={file},line={},{extent},title={title}::{text}", start.line)?;
    }
    if findings.len() > MOST_ANNOTATIONS {
        let places = findings.len();
        writeln!(
            out,
            "::notice title=polymut::The first {MOST_ANNOTATIONS} of {places} places with undetected mutants are annotated. The job's summary has more."
        )?;
    }
    Ok(())
}

/// Outside GitHub Actions there is no summary to add to.
pub fn add_step_summary(report: &Report) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| writeln!(file, "\n{}", markdown::summary(report)))
        .with_context(|| format!("cannot write to GITHUB_STEP_SUMMARY, {}", path.display()))
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}

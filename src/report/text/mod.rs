//! The report for a terminal. What matters most comes last, where the reader's eyes are.

mod mutants;
mod table;

use std::io::{self, Write};
use std::path::PathBuf;

use console::{StyledObject, style};

pub use self::mutants::list;
use super::Report;
use super::model::Bands;
use super::score::{Grade, Score};
use super::words::{printable, printable_lines};

/// `written` are the files that hold the whole report. With none to point to, nothing is left out.
pub fn write(report: &Report, written: &[PathBuf], out: &mut impl Write) -> io::Result<()> {
    let model = &report.model;
    let written: Vec<_> = written.iter().map(|path| printable(&path.to_string_lossy()).into_owned()).collect();
    let rest = written.last().map(String::as_str);

    mutants::frames(model, rest, out)?;
    for table in [table::files(model, rest), table::projects(model), table::paths(report)] {
        table.write(model.thresholds, out)?;
    }
    for note in &model.notes {
        writeln!(out, "{} {}", style("note:").yellow().bold(), printable_lines(note).replace('\n', "\n      "))?;
    }
    summary(report, out)?;
    written.iter().try_for_each(|path| writeln!(out, "Wrote {path}"))
}

fn summary(Report { model, .. }: &Report, out: &mut impl Write) -> io::Result<()> {
    let tally = model.tally();
    writeln!(out, "{tally}")?;
    if let Some(reuse) = model.reuse() {
        writeln!(out, "{reuse}")?;
    }
    let [score, covered] = [tally.score(), tally.covered_score()].map(|it| graded(it, model.thresholds).bold());
    writeln!(out, "Mutation score {score}, covered score {covered}")
}

fn graded(score: Score, bands: Bands) -> StyledObject<Score> {
    match score.grade(bands) {
        Grade::Good => style(score).green(),
        Grade::Fair => style(score).yellow(),
        Grade::Poor => style(score).red(),
        Grade::Unscored => style(score).dim(),
    }
}

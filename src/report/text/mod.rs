//! The report for a terminal: about a screen long, unless all is asked for. The scores come last, where
//! the reader's eyes are.

mod mutants;

use std::io::{self, Write};
use std::path::PathBuf;

use console::{Alignment, StyledObject, measure_text_width, pad_str, style};

pub use self::mutants::list;
use super::Report;
use super::model::Bands;
use super::score::{Grade, SCORED, Score};
use super::table::{self, Table};
use crate::words::{counted, head, printable, printable_lines};

const MOST_ROWS: usize = 12;
const MOST_NOTES: usize = 4;
const MOST_CHARACTERS: usize = 300;

/// `written` are the files that the other reporters made.
pub fn write(report: &Report, written: &[PathBuf], out: &mut impl Write) -> io::Result<()> {
    let (model, settings) = (&report.model, report.settings);
    let shows = |part: Option<bool>| settings.show_all || part != Some(false);
    let mut left_out = if shows(settings.text.mutants) {
        mutants::frames(model, settings.show_all, out)?
    } else {
        Vec::new()
    };
    let tables = table::all(report, if settings.show_all { usize::MAX } else { MOST_ROWS });
    for table in tables.into_iter().filter(|_| shows(settings.text.table)) {
        aligned(&table, model.thresholds, out)?;
        left_out.extend(table.left_out());
    }
    left_out.extend(notes("warning", &model.concessions, settings.show_all, out)?);
    left_out.extend(notes("note", &model.remarks(), settings.show_all, out)?);
    if !left_out.is_empty() {
        writeln!(out, "Not shown: {}. Add --all to print everything.", left_out.join(", "))?;
    }
    if model.tally().undetected() > 0 {
        let [show, only] =
            [["show", "ID"].as_slice(), &["run", "--only", "ID"]].map(|words| report.command(words));
        writeln!(
            out,
            "{}",
            style(format!("`{show}` prints a mutant as a patch; `{only}` judges it again.")).dim()
        )?;
    }
    summary(report, out)?;
    wrote(report, written, out)
}

pub fn wrote(report: &Report, written: &[PathBuf], out: &mut impl Write) -> io::Result<()> {
    for path in written {
        let path = path.strip_prefix(&report.settings.dir).unwrap_or(path);
        writeln!(out, "Wrote {}", printable(&path.to_string_lossy()))?;
    }
    Ok(())
}

fn aligned(table: &Table, bands: Bands, out: &mut impl Write) -> io::Result<()> {
    let mut grid = vec![table.titles().map(|title| style(title).bold().to_string()).collect::<Vec<_>>()];
    for (name, tally) in &table.rows {
        let mut cells = vec![printable(name).into_owned()];
        cells.extend([tally.score(), tally.covered_score()].map(|score| graded(score, bands).to_string()));
        cells.extend(SCORED.map(|status| tally.count(status).to_string()));
        grid.push(cells);
    }
    let width = |column: usize| grid.iter().map(|cells| measure_text_width(&cells[column])).max();
    let widths: Vec<usize> = (0..grid[0].len()).filter_map(width).collect();
    for cells in &grid {
        write!(out, "{}", pad_str(&cells[0], widths[0], Alignment::Left, None))?;
        for (cell, &width) in cells.iter().zip(&widths).skip(1) {
            write!(out, "  {}", pad_str(cell, width, Alignment::Right, None))?;
        }
        writeln!(out)?;
    }
    writeln!(out)
}

/// Returns what it left out.
fn notes(kind: &str, notes: &[String], show_all: bool, out: &mut impl Write) -> io::Result<Option<String>> {
    let shown = if show_all { notes.len() } else { notes.len().min(MOST_NOTES) };
    for note in &notes[..shown] {
        let note = printable_lines(note);
        let note = if show_all {
            note.replace('\n', "\n    ")
        } else {
            head(&note.replace('\n', " "), MOST_CHARACTERS).into()
        };
        writeln!(out, "{} {note}", style(format!("{kind}:")).yellow().bold())?;
    }
    Ok((shown < notes.len()).then(|| counted(notes.len() - shown, kind)))
}

fn summary(Report { model, .. }: &Report, out: &mut impl Write) -> io::Result<()> {
    let tally = model.tally();
    let part = model.shard.as_ref().map(|part| format!("Shard {}/{}, ", part.index, part.count));
    writeln!(out, "{}{tally}", part.unwrap_or_default())?;
    if let Some(reuse) = model.reuse() {
        writeln!(out, "{reuse}")?;
    }
    let [score, covered] =
        [tally.score(), tally.covered_score()].map(|it| graded(it, model.thresholds).bold());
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

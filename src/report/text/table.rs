//! Tables of scores: by file, by project, and for the paths that have a threshold.

use std::cmp::Reverse;
use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str, style};

use super::graded;
use crate::report::Report;
use crate::report::model::{Bands, Model};
use crate::report::score::{SCORED, Tally};
use crate::report::words::{counted, printable};

const MOST_FILES: usize = 100;

pub struct Table {
    title: &'static str,
    rows: Vec<(String, Tally)>,
    footnote: Option<String>,
}

/// If there are too many files, those with the fewest undetected mutants share one row.
pub fn files(model: &Model, rest: Option<&str>) -> Table {
    let mut rows: Vec<_> = model.files.iter().map(|(name, file)| (name.clone(), file.tally())).collect();
    let mut footnote = None;
    if let Some(rest) = rest.filter(|_| rows.len() > MOST_FILES) {
        rows.sort_by_key(|(_, tally)| Reverse(tally.undetected()));
        let others = rows.split_off(MOST_FILES);
        rows.sort_by(|(left, _), (right, _)| left.cmp(right));
        rows.push((counted(others.len(), "other file"), others.into_iter().map(|(_, tally)| tally).sum()));
        footnote = Some(format!("These files have the most undetected mutants. For the others, see {rest}"));
    }
    if !rows.is_empty() {
        rows.push(("All files".into(), model.tally()));
    }
    Table { title: "File", rows, footnote }
}

pub fn projects(model: &Model) -> Table {
    let rows = model.several_projects().into_iter().map(|(name, tally)| (name.to_owned(), tally));
    Table { title: "Project", rows: rows.collect(), footnote: None }
}

pub fn paths(Report { model, thresholds }: &Report) -> Table {
    let rows = thresholds.paths.iter().map(|path| (format!("{} ({}%)", path.pattern, path.break_at), path.tally(model)));
    Table { title: "Path (threshold)", rows: rows.collect(), footnote: None }
}

impl Table {
    /// A table with no rows prints nothing.
    pub fn write(&self, bands: Bands, out: &mut impl Write) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let titles = [self.title, "score", "covered"].into_iter().chain(SCORED.map(|status| status.label()));
        let mut grid = vec![titles.map(|title| style(title).bold().to_string()).collect::<Vec<_>>()];
        for (name, tally) in &self.rows {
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
        self.footnote.iter().try_for_each(|footnote| writeln!(out, "{footnote}"))?;
        writeln!(out)
    }
}

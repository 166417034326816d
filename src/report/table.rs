//! Tables of scores: by file, by project, and for the paths that have a threshold.

use std::cmp::Reverse;

use super::Report;
use super::score::{SCORED, Tally};
use crate::words::counted;

pub struct Table {
    title: &'static str,
    /// What a row stands for.
    noun: &'static str,
    pub rows: Vec<(String, Tally)>,
    /// How many rows were folded into one.
    folded: usize,
}

/// The tables that have a row, each with at most `most` of its own.
pub fn all(Report { model, settings }: &Report, most: usize) -> Vec<Table> {
    let files = model.files.iter().map(|(path, file)| (path.clone(), file.tally()));
    let mut files = Table::new("File", "file", files, most);
    if !files.rows.is_empty() {
        files.rows.push(("All files".into(), model.tally()));
    }
    let projects = model.several_projects().into_iter().map(|(name, tally)| (name.to_owned(), tally));
    let paths = settings.thresholds.paths.iter();
    let paths = paths.map(|path| (format!("{} ({}%)", path.pattern, path.break_at), path.tally(model)));
    let tables = [
        files,
        Table::new("Project", "project", projects, most),
        Table::new("Path (threshold)", "path", paths, most),
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

impl Table {
    /// If there are too many rows, those with the fewest undetected mutants share one.
    fn new(
        title: &'static str,
        noun: &'static str,
        rows: impl Iterator<Item = (String, Tally)>,
        most: usize,
    ) -> Self {
        let (mut rows, mut folded): (Vec<_>, _) = (rows.collect(), 0);
        if rows.len() > most {
            rows.sort_by_key(|(_, tally)| Reverse(tally.undetected()));
            let others = rows.split_off(most - 1);
            folded = others.len();
            rows.push((
                counted(folded, &format!("other {noun}")),
                others.into_iter().map(|(_, tally)| tally).sum(),
            ));
        }
        Self { title, noun, rows, folded }
    }

    pub fn titles(&self) -> impl Iterator<Item = &'static str> {
        [self.title, "score", "covered"].into_iter().chain(SCORED.map(|status| status.label()))
    }

    /// "12 files", if some have no row of their own.
    pub fn left_out(&self) -> Option<String> {
        (self.folded > 0).then(|| counted(self.folded, self.noun))
    }
}

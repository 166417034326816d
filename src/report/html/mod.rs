//! `index.html`: one page that needs no other file, and reads well without its script.
//!
//! The markup is in `templates/`, where askama escapes every value.

mod highlight;
mod reach;
mod source;
mod tree;

use std::io;

use askama::Template;
use rayon::prelude::*;

use self::highlight::Palette;
use self::reach::Reach;
use self::source::Source;
use super::Report;
use super::matrix::Matrix;
use super::model::{File, Model, TestNames};
use super::output::Sink;
use super::score::{NEED_ATTENTION, SCORED, Tally};
use crate::verdict::Status;
use crate::words::{counted, printable, printable_lines};

const STYLE: &str = include_str!("../../../templates/page.css");
const SCRIPT: &str = include_str!("../../../templates/page.js");

/// Past either size, a browser would take seconds to build every file's elements. They then go into
/// `<noscript>`, which it keeps as plain text until the script opens that file.
const MOST_EAGER_MUTANTS: usize = 3000;
const MOST_EAGER_BYTES: usize = 1 << 20;
/// Files are rendered in parallel, and only this many are held at once.
const BATCH: usize = 32;

#[derive(Template)]
#[template(path = "page.html", whitespace = "suppress")]
struct Page<'a> {
    model: &'a Model,
    files: Vec<(&'a String, &'a File)>,
    tally: Tally,
    tests: TestNames<'a>,
    reach: Reach<'a>,
    palette: Palette<'a>,
    matrix: Option<Matrix<'a>>,
    is_lazy: bool,
}

pub fn write(Report { model, .. }: &Report, out: &mut Sink) -> io::Result<()> {
    let tally = model.tally();
    let bytes: usize = model.files.values().map(|file| file.source.len()).sum();
    let page = Page {
        model,
        files: model.files.iter().collect(),
        tally,
        tests: model.test_names(),
        reach: Reach::new(model),
        palette: Palette::new(model),
        matrix: model.kill_matrix.then(|| Matrix::of(model)),
        is_lazy: tally.total() > MOST_EAGER_MUTANTS || bytes > MOST_EAGER_BYTES,
    };
    page.write_into(out)
}

impl Page<'_> {
    fn sources(&self) -> impl Iterator<Item = askama::Result<String>> {
        self.files.chunks(BATCH).flat_map(|batch| {
            batch.par_iter().map(|(path, file)| Source::new(self, path, file).render()).collect::<Vec<_>>()
        })
    }

    fn notes(&self) -> Vec<String> {
        [self.model.concessions.clone(), self.model.remarks()].concat()
    }

    /// Whether mutants of this status are listed until the reader chooses otherwise.
    fn starts_shown(&self, status: &Status) -> bool {
        NEED_ATTENTION.contains(status) || self.tally.undetected() == 0
    }
}

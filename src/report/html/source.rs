//! One file on the page: its highlighted lines, each followed by the mutants that start on it.

use std::borrow::Cow;

use askama::Template;

use super::Page;
use super::highlight::Piece;
use crate::lines::Lines;
use crate::report::change::Change;
use crate::report::model::{File, Mutant};
use crate::report::score::{NEED_ATTENTION, Tally};
use crate::verdict::Status;
use crate::words::{counted, printable, printable_lines};

/// The tests that a mutant names with no help from the script.
const MOST_TESTS: usize = 3;
/// A failure's message can hold a whole stack trace, and every killed mutant may have one.
const MOST_REASON_BYTES: usize = 400;

#[derive(Template)]
#[template(path = "source.html", whitespace = "suppress")]
pub struct Source<'a> {
    page: &'a Page<'a>,
    path: &'a str,
    file: &'a File,
    tally: Tally,
    lines: Lines<'a>,
    pieces: Vec<Piece>,
}

struct Line<'a> {
    number: usize,
    mutants: &'a [Mutant],
}

impl<'a> Source<'a> {
    pub fn new(page: &'a Page<'a>, path: &'a str, file: &'a File) -> Self {
        let (lines, pieces) = (Lines::new(&file.source), page.palette.pieces(file));
        Self { page, path, file, tally: file.tally(), lines, pieces }
    }

    fn listing(&self) -> impl Iterator<Item = Line<'a>> {
        let mut later = self.file.mutants.as_slice();
        let lines = (1..=self.lines.count()).map(move |number| {
            let mutants;
            (mutants, later) = later.split_at(later.partition_point(|it| it.location.start.line <= number));
            Line { number, mutants }
        });
        lines.filter(|line| !self.is_past_the_end(line))
    }

    fn is_past_the_end(&self, line: &Line) -> bool {
        line.mutants.is_empty() && self.lines.line(line.number).start == self.file.source.len()
    }

    /// The text of a line, in parts that each have one class or none.
    fn tokens(&self, line: &Line) -> impl Iterator<Item = (Option<&'static str>, Cow<'a, str>)> {
        let (span, source) = (self.lines.line(line.number), self.lines.text);
        let pieces = &self.pieces[self.pieces.partition_point(|piece| piece.span.end <= span.start)..];
        pieces.iter().take_while(move |piece| piece.span.start < span.end).map(move |piece| {
            (piece.class, printable(&source[piece.span.start.max(span.start)..piece.span.end.min(span.end)]))
        })
    }

    fn change(&'a self, mutant: &'a Mutant) -> Change<'a> {
        Change::new(&self.lines, mutant)
    }
}

impl Line<'_> {
    /// The status that colours the line: the one that needs most attention.
    fn worst(&self) -> Status {
        let mut worst_first = NEED_ATTENTION.into_iter().chain([Status::Killed, Status::Timeout]);
        worst_first
            .find(|&status| self.mutants.iter().any(|it| it.status == status))
            .unwrap_or(Status::Ignored)
    }
}

fn excerpt(reason: &str) -> String {
    let cut = reason.floor_char_boundary(MOST_REASON_BYTES);
    printable_lines(&reason[..cut]) + if cut < reason.len() { "…" } else { "" }
}

//! Converts between byte offsets and lines and UTF-16 columns.

use serde::{Deserialize, Serialize};

use crate::source::Span;

/// The end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub start: Position,
    pub end: Position,
}

/// Both count from 1, the column in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// An index of a text whose lines end at CRLF, CR or LF. A look-up costs the same on a line of any length.
pub struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
    /// The start of the text and the end of each non-ASCII character. Between two, a byte is a unit.
    landmarks: Vec<Landmark>,
}

#[derive(Clone, Copy, Default)]
struct Landmark {
    bytes: usize,
    units: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut starts, mut landmarks, mut units) = (vec![0], vec![Landmark::default()], 0);
        for (offset, character) in text.char_indices() {
            let bytes = offset + character.len_utf8();
            units += character.len_utf16();
            if character == '\n' || (character == '\r' && !text[bytes..].starts_with('\n')) {
                starts.push(bytes);
            } else if !character.is_ascii() {
                landmarks.push(Landmark { bytes, units });
            }
        }
        Self { text, starts, landmarks }
    }

    /// The number of lines, an empty one after the last line end included.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// A line, counted from 1, without its ending.
    pub fn line(&self, number: usize) -> Span {
        let (start, next) = (self.start(number), self.start(number + 1));
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }

    /// The line that holds an offset.
    pub fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn location(&self, span: &Span) -> Location {
        Location { start: self.position(span.start), end: self.position(span.end) }
    }

    /// Safe to slice the text by, even if the location was not made from it.
    pub fn span(&self, location: Location) -> Span {
        let start = self.offset(location.start);
        start..self.offset(location.end).max(start)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.number(offset);
        Position { line, column: self.units(offset) - self.units(self.start(line)) + 1 }
    }

    fn offset(&self, position: Position) -> usize {
        let units = self.units(self.start(position.line)) + position.column.saturating_sub(1);
        let landmark = self.last_landmark(|landmark| landmark.units <= units);
        self.text.floor_char_boundary(landmark.bytes + units - landmark.units)
    }

    fn start(&self, line: usize) -> usize {
        self.starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    fn units(&self, offset: usize) -> usize {
        let landmark = self.last_landmark(|landmark| landmark.bytes <= offset);
        landmark.units + offset - landmark.bytes
    }

    fn last_landmark(&self, is_passed: impl FnMut(&Landmark) -> bool) -> Landmark {
        self.landmarks[self.landmarks.partition_point(is_passed) - 1]
    }
}

//! What a mutant changes, cut down to a size that people can read: as a diff, or on one line.

use std::borrow::Cow;

use super::model::Mutant;
use crate::lines::Lines;
use crate::source::Span;
use crate::words::{head, tail};

const MOST_ROWS: usize = 8;
/// The characters shown of each part of a row. Only generated or minified lines are longer.
const ROW_PART: usize = 120;
/// The unchanged characters that the one-line form keeps on each side, and the changed ones.
const BRIEF_CONTEXT: usize = 24;
const BRIEF_CHANGE: usize = 48;

pub struct Change<'a> {
    lines: &'a Lines<'a>,
    whole: Span,
    /// The part of `whole` that differs, and what takes its place.
    differing: Span,
    inserted: &'a str,
}

/// A line of a diff. Its parts are printable.
pub struct Row<'a> {
    pub is_added: bool,
    /// None on a row that stands for lines left out.
    pub number: Option<usize>,
    pub before: Cow<'a, str>,
    pub changed: Cow<'a, str>,
    pub after: Cow<'a, str>,
}

impl<'a> Change<'a> {
    pub fn new(lines: &'a Lines<'a>, mutant: &'a Mutant) -> Self {
        let whole = lines.span(mutant.location);
        let (old, new) = (&lines.text[whole.clone()], mutant.replacement.as_str());
        let prefix = shared_tokens(old.chars(), new.chars());
        let suffix = shared_tokens(old[prefix..].chars().rev(), new[prefix..].chars().rev());
        let differing = whole.start + prefix..whole.end - suffix;
        Self { lines, whole, differing, inserted: &new[prefix..new.len() - suffix] }
    }

    /// The lines that go, then those that come. A side that is blank has none.
    pub fn rows(&self) -> Vec<Row<'a>> {
        let mut rows = self.side(self.removed(), false);
        rows.extend(self.side(self.inserted, true));
        rows
    }

    /// The rows as a plain diff.
    pub fn diff(&self) -> String {
        let line = |row: &Row| format!("{} {}{}{}\n", row.sign(), row.before, row.changed, row.after);
        self.rows().iter().map(line).collect()
    }

    /// "`a < b` -> `a <= b`".
    pub fn sentence(&self) -> String {
        match self.brief() {
            (old, new) if new.trim().is_empty() => format!("`{old}` removed"),
            (old, new) => format!("`{old}` -> `{new}`"),
        }
    }

    /// The mutated code on one line, before and after.
    pub fn brief(&self) -> (String, String) {
        let before = squeezed(&self.lines.text[self.whole.start..self.differing.start]);
        let after = squeezed(&self.lines.text[self.differing.end..self.whole.end]);
        let (before, after) = (tail(&before, BRIEF_CONTEXT), head(&after, BRIEF_CONTEXT));
        let with = |changed| format!("{before}{}{after}", head(&squeezed(changed), BRIEF_CHANGE));
        (with(self.removed()), with(self.inserted))
    }

    fn removed(&self) -> &'a str {
        &self.lines.text[self.differing.clone()]
    }

    fn side(&self, changed: &'a str, is_added: bool) -> Vec<Row<'a>> {
        let (Span { start, end }, text) = (self.differing.clone(), self.lines.text);
        let first = self.lines.number(start);
        let before = &text[self.lines.line(first).start..start];
        let after = &text[end..self.lines.line(self.lines.number(end)).end.max(end)];
        if [before, changed, after].iter().all(|part| part.trim().is_empty()) {
            return Vec::new();
        }

        let changed = Lines::new(changed);
        let last = changed.count();
        let row = |nth: usize| Row {
            is_added,
            number: Some(first + nth - 1),
            before: tail(if nth == 1 { before } else { "" }, ROW_PART),
            changed: head(&changed.text[changed.line(nth)], ROW_PART),
            after: head(if nth == last { after } else { "" }, ROW_PART),
        };
        if last <= MOST_ROWS {
            return (1..=last).map(row).collect();
        }
        let leading = MOST_ROWS - 2;
        let left_out = format!("… {} more lines", last - leading - 1).into();
        let gap = Row { is_added, number: None, before: left_out, changed: "".into(), after: "".into() };
        (1..=leading).map(row).chain([gap, row(last)]).collect()
    }
}

impl Row<'_> {
    pub fn sign(&self) -> char {
        if self.is_added { '+' } else { '-' }
    }
}

/// The bytes that two texts start with alike, stopping short of a word or operator that differs.
fn shared_tokens(mut old: impl Iterator<Item = char>, mut new: impl Iterator<Item = char>) -> usize {
    let (mut shared, mut whole_tokens, mut previous) = (0, 0, None);
    loop {
        let (left, right) = (old.next(), new.next());
        if !is_one_token(previous, left) && !is_one_token(previous, right) {
            whole_tokens = shared;
        }
        match left {
            Some(character) if left == right => shared += character.len_utf8(),
            _ => return whole_tokens,
        }
        previous = left;
    }
}

fn is_one_token(first: Option<char>, second: Option<char>) -> bool {
    let kinds: [fn(char) -> bool; 3] =
        [|it| it.is_alphanumeric() || it == '_', |it| "+-*/%<>=!&|^?".contains(it), char::is_whitespace];
    kinds.into_iter().any(|kind| first.is_some_and(kind) && second.is_some_and(kind))
}

/// With one space for each run of spaces and line ends.
fn squeezed(text: &str) -> String {
    let mut squeezed = String::new();
    for character in text.chars() {
        if !character.is_ascii_whitespace() {
            squeezed.push(character);
        } else if !squeezed.ends_with(' ') {
            squeezed.push(' ');
        }
    }
    squeezed
}

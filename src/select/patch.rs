//! Reads a unified diff as the lines that each file gains and loses.

use std::collections::BTreeMap;

use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use diffy::{Hunk, Line};

/// Lines by their number, with no line end.
pub type Numbered = BTreeMap<usize, String>;

#[derive(Default)]
pub struct Edit {
    /// Numbered as in the new text.
    pub added: Numbered,
    /// Numbered as in the old text.
    pub removed: Numbered,
}

pub struct Entry {
    /// As the diff spells it, with any prefix.
    pub path: String,
    /// False where both sides spell it alike, so that no `a/` and `b/` tell them apart.
    pub may_have_prefix: bool,
    pub is_deleted: bool,
    pub edit: Edit,
}

pub fn parse(diff: &str) -> Result<Vec<Entry>, String> {
    let diff = console::strip_ansi_codes(diff).replace("\r\n", "\n");
    let has_line = |start: &str| diff.lines().any(|line| line.starts_with(start));
    if has_line("@@@ ") {
        return Err("it is the combined diff of a merge".into());
    }
    // Git writes no lines for a mere rename, a change of mode or a binary file.
    if diff.trim().is_empty() || has_line("diff --git ") && !diff.contains("+++ ") && !diff.contains("@@ ") {
        return Ok(Vec::new());
    }
    let patches = PatchSet::parse_bytes(diff.as_bytes(), ParseOptions::unidiff());
    patches.map(|patch| entry(&patch.map_err(|error| error.to_string())?)).collect()
}

fn entry(patch: &FilePatch<[u8]>) -> Result<Entry, String> {
    use FileOperation::{Copy, Create, Delete, Modify, Rename};
    let (path, may_have_prefix) = match patch.operation() {
        Create(path) | Delete(path) => (path, true),
        Modify { original: from, modified: to } | Rename { from, to } | Copy { from, to } => (to, from != to),
    };
    let path = String::from_utf8_lossy(path).trim_end().to_owned();
    let hunks = patch.patch().as_text().map_or(&[][..], |patch| patch.hunks());
    if hunks.is_empty() {
        return Err(format!("no `@@` line follows the header of {path}"));
    }
    let mut edit = Edit::default();
    hunks.iter().for_each(|hunk| edit.add(hunk));
    Ok(Entry { path, may_have_prefix, is_deleted: matches!(patch.operation(), Delete(_)), edit })
}

impl Edit {
    fn add(&mut self, hunk: &Hunk<[u8]>) {
        let (mut old, mut new) = (hunk.old_range().start(), hunk.new_range().start());
        let text = |bytes: &[u8]| bare(&String::from_utf8_lossy(bytes)).to_owned();
        for line in hunk.lines() {
            match line {
                Line::Context(_) => (old, new) = (old + 1, new + 1),
                Line::Delete(line) => {
                    self.removed.insert(old, text(line));
                    old += 1;
                }
                Line::Insert(line) => {
                    self.added.insert(new, text(line));
                    new += 1;
                }
            }
        }
    }

    /// The number of the first added line that this text does not have.
    pub fn first_mismatch(&self, text: &str) -> Option<usize> {
        let text = console::strip_ansi_codes(text);
        let lines: Vec<&str> = text.lines().collect();
        // A tool that saves a diff may have read it in another encoding, which spoils only what is not ASCII.
        let ascii = |line: &str| {
            bare(line).bytes().filter(|byte| byte.is_ascii_graphic() && *byte != b'?').collect::<Vec<_>>()
        };
        let has = |number: usize, added: &str| {
            lines.get(number.wrapping_sub(1)).is_some_and(|line| ascii(line) == ascii(added))
        };
        self.added.iter().find(|(number, added)| !has(**number, added)).map(|(number, _)| *number)
    }

    /// The text as it was before the edit.
    pub fn undo(&self, text: &str) -> String {
        let mut kept = text
            .lines()
            .zip(1..)
            .filter(|(_, number)| !self.added.contains_key(number))
            .map(|(line, _)| line);
        let lines =
            (1..).map_while(|number| self.removed.get(&number).map(String::as_str).or_else(|| kept.next()));
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}

fn bare(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim_end()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// Some of these lines look like a diff's own.
        #[test]
        fn a_diff_fits_its_new_text_and_gives_back_the_old(
            old in r"((a|b||-- a/x|\+\+ b/x|@@ -1 \+1 @@)\n){0,12}",
            new in r"((a|b||-- a/x|\+\+ b/x|@@ -1 \+1 @@)\n){0,12}",
            context in 0..4_usize,
        ) {
            prop_assume!(old != new);
            let diff = diffy::DiffOptions::new().set_context_len(context).create_patch(&old, &new).to_string();
            let entries = parse(&diff).unwrap();
            prop_assert_eq!(entries.len(), 1);
            prop_assert_eq!(entries[0].edit.first_mismatch(&new), None);
            prop_assert_eq!(entries[0].edit.undo(&new), old);
        }
    }
}

//! `--mutate`: which files, and which of their lines.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobSet};

use crate::problem::Problem;
use crate::select::Changes;

pub type Lines = RangeInclusive<usize>;

struct Pattern {
    written: String,
    globs: GlobSet,
    lines: Option<Lines>,
    /// Set when it is the path of a file.
    file: Option<PathBuf>,
}

pub struct Scope {
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
    /// The files that a diff changes, if the run has one.
    touched: Option<HashSet<String>>,
}

impl Pattern {
    fn new(written: &str, dir: &Path) -> Result<Self> {
        let problem = |why: String| {
            Problem::usage(
                format!("cannot mutate `{written}`: {why}"),
                "give a file, a folder, a glob or FILE:10-20",
            )
        };
        let with_lines = written.rsplit_once(':').and_then(|(path, lines)| {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            Some((path, Some(first.parse().ok()?..=last.parse().ok()?)))
        });
        let (path, lines): (_, Option<Lines>) = with_lines.unwrap_or((written, None));
        if lines.as_ref().is_some_and(|lines| lines.is_empty() || *lines.start() == 0) {
            return Err(problem("lines count upwards from 1".into()).into());
        }
        // A path that exists is taken literally, so that `[id].ts` is not read as a class of letters.
        let existing = dir.join(path).canonicalize().ok();
        let glob = match existing.as_ref().map(|path| path.strip_prefix(dir)) {
            Some(Ok(relative)) => globset::escape(&relative.to_string_lossy()),
            Some(Err(_)) => return Err(problem(format!("it is outside {}", dir.display())).into()),
            None => Path::new(path)
                .strip_prefix(dir)
                .map_or(path, |rest| rest.to_str().unwrap_or(path))
                .to_owned(),
        };
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        let mut globs = GlobSet::builder();
        for glob in [glob, format!("{glob}/**").trim_start_matches('/')] {
            globs.add(
                GlobBuilder::new(glob)
                    .literal_separator(true)
                    .build()
                    .map_err(|why| problem(why.to_string()))?,
            );
        }
        Ok(Self {
            written: written.into(),
            globs: globs.build()?,
            lines,
            file: existing.filter(|path| path.is_file()),
        })
    }
}

impl Scope {
    pub fn new(patterns: &[String], dir: &Path, changes: Option<&Changes>) -> Result<Self> {
        let touched = changes.map(|changes| changes.touched().map(String::from).collect());
        let mut scope = Self { included: Vec::new(), excluded: Vec::new(), touched };
        for pattern in patterns {
            match pattern.strip_prefix('!') {
                Some(pattern) => scope.excluded.push(Pattern::new(pattern, dir)?),
                None => scope.included.push(Pattern::new(pattern, dir)?),
            }
        }
        Ok(scope)
    }

    /// The files that are named one by one.
    pub fn named_files(&self) -> impl Iterator<Item = &Path> {
        self.included.iter().filter_map(|pattern| pattern.file.as_deref())
    }

    pub fn has_file(&self, name: &str) -> bool {
        let matches = |pattern: &Pattern| pattern.globs.is_match(name);
        (self.included.is_empty() || self.included.iter().any(matches))
            && !self.excluded.iter().any(|pattern| pattern.lines.is_none() && matches(pattern))
    }

    pub fn is_touched(&self, name: &str) -> bool {
        self.touched.as_ref().is_none_or(|touched| touched.contains(name))
    }

    /// For one file, a test of whether a mutant on these lines is wholly in scope.
    pub fn lines_of<'a>(&'a self, name: &str) -> impl Fn(&Lines) -> bool + use<'a> {
        let ranges = |patterns: &'a [Pattern]| -> Vec<Lines> {
            let matching = patterns.iter().filter(|pattern| pattern.globs.is_match(name));
            matching.map(|pattern| pattern.lines.clone().unwrap_or(1..=usize::MAX)).collect()
        };
        let (included, excluded) = (ranges(&self.included), ranges(&self.excluded));
        move |lines| {
            let holds = |range: &Lines| range.contains(lines.start()) && range.contains(lines.end());
            (included.is_empty() || included.iter().any(holds)) && !excluded.iter().any(holds)
        }
    }

    /// The first pattern that none of these files matches.
    pub fn unmatched(&self, names: &[&str]) -> Option<&str> {
        let unmatched =
            self.included.iter().find(|pattern| !names.iter().any(|name| pattern.globs.is_match(name)));
        unmatched.map(|pattern| pattern.written.as_str())
    }
}

//! `--mutate`: which files, and which of their mutants.

mod exclusion;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobSet};

use crate::config::{Exclusion, Settings};
use crate::lines::{Lines, Position};
use crate::problem::Problem;
use crate::source::{Mutant, SourceFile};

/// Where a mutant may start and end.
type Extent = RangeInclusive<Position>;

struct Pattern {
    written: String,
    globs: GlobSet,
    lines: Option<Extent>,
    /// Set when it is the path of a file.
    file: Option<PathBuf>,
}

pub struct Scope {
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
    /// The files that a diff changes, if the run has one.
    touched: Option<HashSet<String>>,
    exclusions: Vec<Exclusion>,
    may_match_nothing: bool,
}

impl Pattern {
    fn new(written: &str, dir: &Path) -> Result<Self> {
        let problem = |why: String| {
            Problem::usage(
                format!("cannot mutate `{written}`: {why}"),
                "give a file, a folder, a glob or FILE:10-20",
            )
        };
        let mut colons = written.match_indices(':');
        let with_lines = colons.find_map(|(at, _)| Some((&written[..at], Some(extent(&written[at + 1..])?))));
        let (path, lines) = with_lines.unwrap_or((written, None));
        if lines.as_ref().is_some_and(|lines| lines.is_empty() || lines.start().line == 0) {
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
                    .empty_alternates(true)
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

/// `10`, `10-20`, or with columns `10:5-20:9`.
fn extent(text: &str) -> Option<Extent> {
    let position = |text: &str, usual| {
        let (line, column) =
            text.split_once(':').map_or((text, Ok(usual)), |(line, own)| (line, own.parse()));
        Some(Position { line: line.parse().ok()?, column: column.ok()? })
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(position(first, 1)?..=position(last, usize::MAX)?)
}

/// Commas part patterns, but not within braces or in the path of a file.
fn parted<'a>(list: &'a str, dir: &Path) -> Vec<&'a str> {
    let path = list.trim_start_matches('!').split(':').next().unwrap_or_default();
    let (is_path, mut depth) = (dir.join(path).exists() && path.contains(','), 0);
    let parts = list.split(|letter| {
        depth += i32::from(matches!(letter, '{' | '[')) - i32::from(matches!(letter, '}' | ']'));
        letter == ',' && depth == 0 && !is_path
    });
    parts.filter(|part| !part.is_empty()).collect()
}

impl Scope {
    pub fn new(settings: &Settings, touched: Option<HashSet<String>>) -> Result<Self> {
        let dir = &settings.dir;
        let mut scope = Self {
            included: Vec::new(),
            excluded: Vec::new(),
            touched,
            exclusions: settings.exclude.clone(),
            may_match_nothing: settings.mutate_is_imported,
        };
        for pattern in settings.mutate.iter().flat_map(|list| parted(list, dir)) {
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

    /// Keeps those of a file's mutants that are wholly in scope and not excluded.
    pub fn narrow(&self, file: &SourceFile, mutants: &mut Vec<Mutant>) {
        let own = |patterns: &[Pattern]| -> Vec<Option<Extent>> {
            let matching = patterns.iter().filter(|pattern| pattern.globs.is_match(&file.name));
            matching.map(|pattern| pattern.lines.clone()).collect()
        };
        let (included, excluded, lines) = (own(&self.included), own(&self.excluded), Lines::new(&file.text));
        mutants.retain(|mutant| {
            // One that takes its line's end with it still ends on that line.
            let length = file.text[mutant.span.clone()].trim_end_matches(['\r', '\n']).len();
            let place = lines.location(&(mutant.span.start..mutant.span.start + length));
            let holds = |extent: &Option<Extent>| {
                extent
                    .as_ref()
                    .is_none_or(|extent| extent.contains(&place.start) && extent.contains(&place.end))
            };
            (included.is_empty() || included.iter().any(holds)) && !excluded.iter().any(holds)
        });
        exclusion::apply(&self.exclusions, file, &lines, mutants);
    }

    /// The first pattern that none of these files matches, where that is an error.
    pub fn unmatched(&self, names: &[&str]) -> Option<&str> {
        self.idle(names).next().filter(|_| !self.may_match_nothing)
    }

    /// The patterns that none of these files matches.
    pub fn idle<'a>(&'a self, names: &[&str]) -> impl Iterator<Item = &'a str> {
        let idle =
            self.included.iter().filter(|pattern| !names.iter().any(|name| pattern.globs.is_match(name)));
        idle.map(|pattern| pattern.written.as_str())
    }
}

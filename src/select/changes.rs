//! `--since` and `--in-diff`: the changed lines of the files under the folder that polymut runs in.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Read};
use std::iter::successors;
use std::path::{Path, PathBuf};

use anyhow::Result;
use parking_lot::Mutex;
use tree_sitter::{Node, Tree};

use super::git::Repository;
use super::patch::{self, Edit, Entry};
use crate::config::{self, Settings};
use crate::language::Language;
use crate::problem::Problem;
use crate::project::repository_of;
use crate::scratch;
use crate::source::{SourceFile, Span};

/// By the name that reports give a file.
#[derive(Default)]
pub struct Changes {
    /// Only of source files and polymut.toml.
    pub(super) edits: BTreeMap<String, Edit>,
    /// The ids of the mutants that are judged only because a test that killed them has changed.
    pub(super) doubted: Mutex<BTreeMap<String, HashSet<String>>>,
}

impl Changes {
    /// None if the options name no diff.
    pub fn of(settings: &Settings) -> Result<Option<Self>> {
        if let Some(reference) = &settings.since {
            let repository = Repository::open(&settings.dir)?;
            return Self::since(&repository, &repository.merge_base(reference)?, settings).map(Some);
        }
        settings.in_diff.as_ref().map(|path| Self::in_diff(path, settings)).transpose()
    }

    pub fn since(repository: &Repository, base: &str, settings: &Settings) -> Result<Self> {
        let (mut changes, dir, ours) = (Self::default(), &settings.dir, scratch::left_out(settings));
        // Installed dependencies and our own cache can be many files, and are not always git-ignored.
        let is_users = |path: &Path| {
            path.starts_with(dir) && path.parent().is_none_or(|folder| scratch::is_users(folder, dir, &ours))
        };
        for entry in patch::parse(&repository.diff(base, matters, is_users)?).map_err(anyhow::Error::msg)? {
            changes.add(&repository.top.join(without_prefix(&entry.path)), entry.edit, dir);
        }
        changes.find_doubted(settings);
        Ok(changes)
    }

    fn in_diff(path: &Path, settings: &Settings) -> Result<Self> {
        let problem = |why: String| {
            let next = "give a unified diff that ends at the files as they are now, or use --since";
            Problem::usage(format!("cannot use the diff {}", path.display()), next).cause(why)
        };
        let mut bytes = Vec::new();
        let read = match path.to_str() {
            Some("-") => io::stdin().read_to_end(&mut bytes),
            _ => fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
        };
        read.map_err(|error| problem(error.to_string()))?;

        let mut changes = Self::default();
        for entry in patch::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(problem)? {
            let must_fit = !entry.edit.added.is_empty() || entry.path.ends_with(config::FILE);
            match matters(Path::new(&entry.path)).then(|| locate(&entry, &settings.dir)) {
                Some(Ok(path)) => changes.add(&path, entry.edit, &settings.dir),
                Some(Err(why)) if must_fit => return Err(problem(why).into()),
                _ => {}
            }
        }
        changes.find_doubted(settings);
        Ok(changes)
    }

    fn add(&mut self, path: &Path, edit: Edit, dir: &Path) {
        if let Ok(name) = path.strip_prefix(dir) {
            let known = self.edits.entry(name.to_string_lossy().into_owned()).or_default();
            known.added.extend(edit.added);
            known.removed.extend(edit.removed);
        }
    }

    /// The source files that have a new or changed line, or a mutant in doubt.
    pub fn touched(&self) -> Vec<String> {
        let edited = self.edits.iter().filter(|(name, edit)| *name != config::FILE && !edit.added.is_empty());
        edited.map(|(name, _)| name).chain(self.doubted.lock().keys()).cloned().collect()
    }

    /// Keeps the mutants that have a part on a changed line of code, and those in doubt.
    pub(super) fn narrow(&self, file: &mut SourceFile) {
        let untouched = Edit::default();
        let Edit { added, .. } = self.edits.get(&file.name).unwrap_or(&untouched);
        let (tree, mut changed, mut end) = (file.language.parse(&file.text), Vec::new(), 0);
        // A diff's lines end only at LF.
        for (line, number) in file.text.split_inclusive('\n').zip(1..) {
            end += line.len();
            let code = end - line.trim_start().len()..end - line.len() + line.trim_end().len();
            if added.contains_key(&number) && code.start < code.end && !is_comment(&tree, &code) {
                changed.push(code);
            }
        }
        let mut doubted = self.doubted.lock();
        let doubted = doubted.entry(file.name.clone()).or_default();
        file.mutants.retain(|mutant| {
            let first = changed.partition_point(|line| line.end < mutant.span.start);
            let is_changed = changed.get(first).is_some_and(|line| line.start <= mutant.span.end);
            if is_changed {
                doubted.remove(&mutant.id);
            }
            is_changed || doubted.contains(&mutant.id)
        });
    }
}

fn matters(path: &Path) -> bool {
    Language::of(path).is_some() || path.ends_with(config::FILE)
}

fn is_comment(tree: &Tree, span: &Span) -> bool {
    let smallest = tree.root_node().descendant_for_byte_range(span.start, span.end);
    successors(smallest, Node::parent).any(|node| node.is_extra() && !node.is_error())
}

fn without_prefix(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, rest)| rest)
}

/// A diff does not say where its paths start, or whether they have a prefix such as `b/`. Of the files that
/// a path can mean, it is the first that holds the added lines.
fn locate(Entry { path, may_have_prefix, is_deleted, edit }: &Entry, dir: &Path) -> Result<PathBuf, String> {
    let mut spellings = [path.as_str(), without_prefix(path)];
    if *may_have_prefix {
        spellings.reverse();
    }
    let starts = || repository_of(dir).into_iter().chain(dir.ancestors());
    let mut files = spellings.into_iter().flat_map(|path| starts().map(move |start| start.join(path)));
    if *is_deleted {
        return Ok(files.next().unwrap_or_default());
    }
    let mut why = None;
    for file in files {
        // Of a link, a diff holds the target's name.
        if file.is_symlink() {
            return Ok(file);
        }
        let Ok(bytes) = fs::read(&file) else { continue };
        match edit.first_mismatch(&encoding_rs::UTF_8.decode(&bytes).0) {
            None => return file.canonicalize().map_err(|error| error.to_string()),
            Some(line) => {
                why.get_or_insert(format!("line {line} of {} is not the line that it adds", file.display()))
            }
        };
    }
    Err(why.unwrap_or_else(|| format!("it changes {path}, and there is no such file")))
}

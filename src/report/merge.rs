//! Joins the reports of a run's shards, and refuses a set that is not one whole run.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::Report;
use super::model::{self, Model, Part};
use crate::config::Settings;
use crate::problem::Problem;
use crate::verdict::{Status, Test, TestId};
use crate::words::counted;

const SAME_RUN: &str = "run every shard on the same commit, with the same polymut and the same options";

#[derive(Default)]
struct Merger<'a> {
    /// Each report so far, and the part that it says it is.
    parts: Vec<(&'a Path, Option<Part>)>,
    ids: HashSet<String>,
    tests: Vec<Test>,
    /// Mutants that have equal lists of tests share one.
    lists: HashSet<Arc<[TestId]>>,
}

impl<'a> Report<'a> {
    /// Only one of the reports is in memory at a time.
    pub fn merged(paths: &[PathBuf], settings: &'a Settings) -> Result<Self> {
        let (mut report, mut merger) = (Self::new(settings), Merger::default());
        for path in paths {
            let part = Model::read(path)?;
            merger.admit(path, &part)?;
            merger.add(path, part, &mut report.model)?;
        }
        merger.finish(&mut report.model)?;
        Ok(report)
    }
}

impl<'a> Merger<'a> {
    fn admit(&mut self, path: &'a Path, part: &Model) -> Result<(), Problem> {
        let (name, run) =
            (path.display(), |part: &Option<Part>| part.clone().map(|part| (part.count, part.plan)));
        if let Some((first, _)) = self.parts.first().filter(|(_, first)| run(first) != run(&part.shard)) {
            return Err(Problem::usage(
                format!("{} and {name} are not shards of one run", first.display()),
                SAME_RUN,
            ));
        }
        if let Some((twin, Some(Part { index, count, .. }))) =
            self.parts.iter().find(|(_, other)| *other == part.shard)
        {
            let title = format!("shard {index}/{count} is repeated, in {} and {name}", twin.display());
            return Err(Problem::usage(title, "give each shard's report once"));
        }
        let has_failed = |project: &str| part.failures.iter().any(|failure| failure.project == project);
        let judged = part.files.values().filter(|file| !has_failed(&file.project));
        let pending: usize = judged.map(|file| file.tally().count(Status::Pending)).sum();
        if pending > 0 {
            let title = format!("{name} is unfinished: it has no verdict for {}", counted(pending, "mutant"));
            return Err(Problem::usage(title, "run that shard again, to its end"));
        }
        self.parts.push((path, part.shard.clone()));
        Ok(())
    }

    fn add(&mut self, path: &Path, part: Model, whole: &mut Model) -> Result<(), Problem> {
        let (own_ids, tests): (Vec<_>, Vec<_>) = part
            .tests()
            .map(|(file, test)| (test.id, Test { name: test.name.clone(), file: file.into() }))
            .unzip();
        let ids: HashMap<TestId, TestId> =
            own_ids.into_iter().zip(Test::register(&mut self.tests, &tests)).collect();
        for (name, mut file) in part.files {
            for mutant in &mut file.mutants {
                if !self.ids.insert(mutant.id.clone()) {
                    let title = format!("mutant {} of {name} is repeated, in {}", mutant.id, path.display());
                    return Err(Problem::usage(title, "merge only reports that have no mutant in common"));
                }
                mutant.killed_by = self.renumbered(&mutant.killed_by, &ids);
                mutant.covered_by = self.renumbered(&mutant.covered_by, &ids);
                mutant.known = false;
            }
            match whole.files.entry(name) {
                Entry::Vacant(entry) => drop(entry.insert(file)),
                Entry::Occupied(entry) if entry.get().source == file.source => {
                    entry.into_mut().mutants.extend(file.mutants)
                }
                Entry::Occupied(entry) => {
                    return Err(Problem::usage(
                        format!("{} has another version of {}", path.display(), entry.key()),
                        SAME_RUN,
                    ));
                }
            }
        }
        whole.kill_matrix = part.kill_matrix && (whole.kill_matrix || self.parts.len() == 1);
        add_new(&mut whole.notes, part.notes);
        add_new(&mut whole.concessions, part.concessions);
        add_new(&mut whole.failures, part.failures);
        Ok(())
    }

    fn renumbered(&mut self, list: &[TestId], ids: &HashMap<TestId, TestId>) -> Arc<[TestId]> {
        let list: Arc<[TestId]> = list.iter().filter_map(|id| ids.get(id).copied()).collect();
        self.lists.get(&list).cloned().unwrap_or_else(|| {
            self.lists.insert(Arc::clone(&list));
            list
        })
    }

    fn finish(self, whole: &mut Model) -> Result<(), Problem> {
        let parts: Vec<&Part> = self.parts.iter().filter_map(|(_, part)| part.as_ref()).collect();
        let count = parts.first().map_or(0, |part| part.count);
        let mut missing = (1..=count).filter(|index| parts.iter().all(|part| part.index != *index));
        if let Some(first) = missing.next() {
            let others: String = missing.take(20).map(|index| format!(", {index}/{count}")).collect();
            let title = format!("missing shard: {first}/{count}{others}");
            return Err(Problem::usage(title, format!("give the mutation.json of all {count} shards")));
        }
        for (Test { name, file }, id) in self.tests.into_iter().zip(0..) {
            let file = whole.test_files.entry(file.to_string_lossy().into_owned()).or_default();
            file.tests.push(model::Test { id, name });
        }
        for file in whole.files.values_mut() {
            file.mutants.sort_by_key(|mutant| (mutant.location.start, Reverse(mutant.location.end)));
        }
        Ok(())
    }
}

fn add_new<T: Eq + std::hash::Hash>(known: &mut Vec<T>, mut more: Vec<T>) {
    let seen: HashSet<&T> = known.iter().collect();
    more.retain(|item| !seen.contains(item));
    known.extend(more);
}

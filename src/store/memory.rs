//! What is remembered of a project's mutants across edits: each one's last verdict, and what that rested on.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::shelf::Shelf;
use crate::adapters::{TOOLCHAINS, Toolchain};
use crate::config::Settings;
use crate::project::repository_of;
use crate::source::SourceFile;
use crate::verdict::{Basis, Judgement, MutantRef, Status, Test, Verdict};

const DAY: Duration = Duration::from_secs(24 * 3600);
/// A mutant that no run has met for this long is gone from the source.
const KEPT_DAYS: u64 = 30;
const KEPT_MUTANTS: usize = 500_000;

pub struct Memory {
    /// With no tests' ids.
    pub verdict: Verdict,
    pub basis: Option<Basis>,
    pub killer: Option<Test>,
}

/// Paths are from the anchor.
#[derive(Default, Serialize, Deserialize)]
struct Stored {
    tests: Vec<Test>,
    /// By id.
    mutants: HashMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    file: PathBuf,
    verdict: Verdict,
    basis: Option<Basis>,
    killer: Option<usize>,
    day: u64,
}

/// One file for each project, whatever its state. Repositories that share a cache may share the file too:
/// their ids and bases differ.
pub struct Memories<'a> {
    shelf: Shelf,
    anchor: &'a Path,
    settings: &'a Settings,
}

impl<'a> Memories<'a> {
    pub fn of(project: &Path, toolchain: &dyn Toolchain, settings: &'a Settings) -> Self {
        let anchor = repository_of(&settings.dir).unwrap_or(&settings.dir);
        let name = format!("{} {:?}", toolchain.name(), pathdiff::diff_paths(project, anchor));
        Self { shelf: Shelf::new(settings, blake3::hash(name.as_bytes())), anchor, settings }
    }

    pub fn load(&self) -> HashMap<String, Memory> {
        let Stored { tests, mutants } = self.shelf.read();
        let tests: Vec<Test> = tests.into_iter().map(|test| self.for_run(test)).collect();
        let memory = |Entry { verdict, basis, killer, .. }| Memory {
            verdict,
            basis,
            killer: killer.and_then(|killer| tests.get(killer)).cloned(),
        };
        mutants.into_iter().map(|(id, entry)| (id, memory(entry))).collect()
    }

    pub fn save(&self, files: &[SourceFile], judgement: &Judgement) -> Result<()> {
        let day = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() / DAY.as_secs();
        let has_diff = self.settings.since.is_some() || self.settings.in_diff.is_some();
        let stored_test =
            |test: &Test| Test { file: self.stored(&self.settings.dir.join(&test.file)), ..test.clone() };
        self.shelf.update(|stored: &mut Stored| {
            let ids =
                Test::register(&mut stored.tests, &Vec::from_iter(judgement.tests.iter().map(stored_test)));
            for (file, (source, verdicts)) in files.iter().zip(&judgement.verdicts).enumerate() {
                for (index, (mutant, verdict)) in source.mutants.iter().zip(verdicts).enumerate() {
                    let basis = judgement.bases.get(&MutantRef { file, index }).cloned();
                    let earlier = stored.mutants.get_mut(&mutant.id);
                    if verdict.judged_by.is_none() || verdict.reused && basis.is_none() {
                        earlier.into_iter().for_each(|entry| entry.day = day);
                        continue;
                    }
                    // A pull request that weakens a test must be seen to do so each time that it is checked.
                    let lost_killer = earlier.and_then(|entry| entry.killer).filter(|_| has_diff);
                    let killer = verdict.killed_by.first().map(|&test| ids[test as usize] as usize);
                    let entry = Entry {
                        file: self.stored(&source.path),
                        verdict: Verdict {
                            killed_by: Vec::new(),
                            covered_by: Default::default(),
                            ..verdict.clone()
                        },
                        killer: killer.or(lost_killer.filter(|_| verdict.status != Status::Killed)),
                        basis,
                        day,
                    };
                    stored.mutants.insert(mutant.id.clone(), entry);
                }
            }
            stored.forget_old(day);
        })
    }

    /// Each killed mutant's file, id and killer, in the projects that may hold these files.
    pub fn kills_around(files: &[PathBuf], settings: &Settings) -> Vec<(PathBuf, String, Test)> {
        let anchor = repository_of(&settings.dir).unwrap_or(&settings.dir);
        let folders = files.iter().flat_map(|file| file.ancestors().skip(1));
        let folders: HashSet<&Path> = folders.filter(|folder| folder.starts_with(anchor)).collect();
        let mut kills = Vec::new();
        for (folder, toolchain) in folders.into_iter().flat_map(|folder| TOOLCHAINS.map(|it| (folder, it))) {
            let memories = Memories::of(folder, toolchain, settings);
            let Stored { tests, mutants } = memories.shelf.read();
            let tests: Vec<Test> = tests.into_iter().map(|test| memories.for_run(test)).collect();
            kills.extend(mutants.into_iter().filter_map(|(id, entry)| {
                Some((anchor.join(entry.file), id, tests.get(entry.killer?)?.clone()))
            }));
        }
        kills
    }

    fn stored(&self, path: &Path) -> PathBuf {
        pathdiff::diff_paths(path, self.anchor).unwrap_or_default()
    }

    fn for_run(&self, test: Test) -> Test {
        let file = pathdiff::diff_paths(self.anchor.join(&test.file), &self.settings.dir);
        Test { file: file.unwrap_or_default(), ..test }
    }
}

impl Stored {
    fn forget_old(&mut self, today: u64) {
        let days = if self.mutants.len() > KEPT_MUTANTS { 1 } else { KEPT_DAYS };
        self.mutants.retain(|_, entry| entry.day + days > today);
        let (tests, mut moved) = (std::mem::take(&mut self.tests), HashMap::new());
        for killer in self.mutants.values_mut().filter_map(|entry| entry.killer.as_mut()) {
            *killer = *moved.entry(*killer).or_insert_with(|| {
                self.tests.extend(tests.get(*killer).cloned());
                self.tests.len().saturating_sub(1)
            });
        }
    }
}

#[test]
fn old_entries_are_forgotten_with_their_killers() {
    let entry = |day, killer| Entry {
        file: "a".into(),
        verdict: Verdict::default(),
        basis: None,
        killer: Some(killer),
        day,
    };
    let tests = ["old", "new"].map(|name| Test { name: name.into(), file: "t".into() });
    let mutants = [("gone".to_owned(), entry(0, 0)), ("kept".to_owned(), entry(1, 1))];
    let mut stored = Stored { tests: tests.to_vec(), mutants: mutants.into() };
    stored.forget_old(KEPT_DAYS);
    assert_eq!(Vec::from_iter(stored.mutants.values().map(|entry| entry.killer)), [Some(0)]);
    assert_eq!(stored.tests, tests[1..]);
}

//! The verdict store. It has a file for each state of a project's inputs, whose verdicts need no test to be
//! reused, and one that outlasts edits. See docs/cache.md.

mod inputs;
mod memory;
mod shelf;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub use inputs::Inputs;
pub use memory::{Memories, Memory};
use shelf::Shelf;

use crate::config::Engine;
use crate::config::Settings;
use crate::project::Project;
use crate::source::{Mutant, SourceFile};
use crate::verdict::{Judgement, Status, Test, TestId, Verdict};

pub struct Store<'a> {
    inputs: Inputs,
    exact: Shelf,
    /// Only the fast engine knows what a verdict rests on, and a kill matrix rests on more.
    memories: Option<Memories<'a>>,
    force: bool,
}

/// What the engine needs to reuse verdicts from before an edit.
pub struct Past<'a> {
    pub inputs: &'a Inputs,
    /// By id.
    pub memories: HashMap<String, Memory>,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    tests: Vec<Test>,
    /// Each distinct `covered_by`, once.
    covers: Vec<Arc<[TestId]>>,
    verdicts: HashMap<String, (Verdict, usize)>,
}

impl<'a> Store<'a> {
    pub fn open(project: &Project, settings: &'a Settings) -> Result<Self> {
        let inputs = Inputs::of(project, settings)?;
        let has_memory = settings.engine == Engine::Fast && !settings.kill_matrix;
        Ok(Self {
            exact: Shelf::new(settings, inputs.digest()),
            memories: has_memory.then(|| Memories::of(project.dir(), project.toolchain, settings)),
            force: settings.force,
            inputs,
        })
    }

    /// `Pending` for each mutant that has no stored verdict.
    pub fn load(&self, files: &[SourceFile]) -> Judgement {
        let stored: Stored = if self.force { Stored::default() } else { self.exact.read() };
        let verdict = |file: &SourceFile, mutant: &Mutant| {
            let (verdict, cover) = stored.verdicts.get(&self.key(file, mutant))?;
            Some(Verdict { covered_by: stored.covers.get(*cover)?.clone(), reused: true, ..verdict.clone() })
        };
        let of_file = |file: &SourceFile| -> Vec<Verdict> {
            file.mutants.iter().map(|mutant| verdict(file, mutant).unwrap_or_default()).collect()
        };
        Judgement {
            verdicts: files.iter().map(of_file).collect(),
            tests: stored.tests,
            bases: HashMap::new(),
        }
    }

    pub fn past(&self) -> Past<'_> {
        let memories = self.memories.as_ref().filter(|_| !self.force).map(Memories::load);
        Past { inputs: &self.inputs, memories: memories.unwrap_or_default() }
    }

    pub fn save(&self, files: &[SourceFile], judgement: &Judgement) -> Result<()> {
        ensure!(self.inputs.are_current(files), "a file changed while the project was being read");
        self.exact.update(|stored: &mut Stored| self.add(stored, files, judgement))?;
        self.memories.as_ref().map_or(Ok(()), |memories| memories.save(files, judgement))
    }

    fn add(&self, stored: &mut Stored, files: &[SourceFile], judgement: &Judgement) {
        let ids = Test::register(&mut stored.tests, &judgement.tests);
        let renumber = |tests: &[TestId]| tests.iter().map(|&test| ids[test as usize]).collect::<Vec<_>>();
        let mut covers: HashMap<Arc<[TestId]>, usize> = stored.covers.iter().cloned().zip(0..).collect();
        for (file, verdicts) in files.iter().zip(&judgement.verdicts) {
            for (mutant, verdict) in file.mutants.iter().zip(verdicts) {
                let key = self.key(file, mutant);
                if verdict.reused && stored.verdicts.contains_key(&key)
                    || verdict.judged_by.is_none()
                    || verdict.status == Status::RuntimeError
                {
                    continue;
                }
                let cover = *covers.entry(renumber(&verdict.covered_by).into()).or_insert_with_key(|cover| {
                    stored.covers.push(cover.clone());
                    stored.covers.len() - 1
                });
                let killed_by = renumber(&verdict.killed_by);
                let verdict = Verdict { killed_by, covered_by: Arc::default(), ..verdict.clone() };
                stored.verdicts.insert(key, (verdict, cover));
            }
        }
    }

    fn key(&self, file: &SourceFile, mutant: &Mutant) -> String {
        let change = format!("{:?} {:?} {}", self.inputs.place(&file.path), mutant.span, mutant.replacement);
        blake3::hash(change.as_bytes()).to_hex()[..20].to_owned()
    }
}

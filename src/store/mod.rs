//! The verdict store: one file for each state of a project's inputs, replaced whole or not at all.

mod inputs;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::config::Settings;
use crate::project::Project;
use crate::source::{Mutant, SourceFile};
use crate::verdict::{Judgement, Status, Test, TestId, Verdict};

const KEPT_FILES: usize = 200;
const KEPT_BYTES: u64 = 256 << 20;

pub struct Store {
    folder: PathBuf,
    path: PathBuf,
    top: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    tests: Vec<Test>,
    /// Each distinct `covered_by`, once.
    covers: Vec<Arc<[TestId]>>,
    verdicts: HashMap<String, (Verdict, usize)>,
}

impl Store {
    pub fn open(project: &Project, settings: &Settings) -> Result<Self> {
        let folder = settings.cache_dir.join("verdicts");
        let path = folder.join(format!("{}.json", &inputs::digest(project, settings)?.to_hex()[..32]));
        Ok(Self { folder, path, top: project.top.clone() })
    }

    /// `Pending` for each mutant that has no stored verdict.
    pub fn load(&self, files: &[SourceFile]) -> Judgement {
        let stored = self.read();
        let verdict = |file: &SourceFile, mutant: &Mutant| {
            let (verdict, cover) = stored.verdicts.get(&self.key(file, mutant))?;
            Some(Verdict { covered_by: stored.covers.get(*cover)?.clone(), reused: true, ..verdict.clone() })
        };
        let of_file = |file: &SourceFile| -> Vec<Verdict> {
            file.mutants.iter().map(|mutant| verdict(file, mutant).unwrap_or_default()).collect()
        };
        Judgement { verdicts: files.iter().map(of_file).collect(), tests: stored.tests }
    }

    /// Adds to what is stored, which another run may have changed meanwhile.
    pub fn save(&self, files: &[SourceFile], judgement: &Judgement) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::open(&self.folder)?;
        lock.lock()?;
        let mut stored = self.read();
        let ids = Test::register(&mut stored.tests, &judgement.tests);
        let renumber = |tests: &[TestId]| tests.iter().map(|&test| ids[test as usize]).collect::<Vec<_>>();
        let mut covers: HashMap<Arc<[TestId]>, usize> = stored.covers.iter().cloned().zip(0..).collect();
        for (file, verdicts) in files.iter().zip(&judgement.verdicts) {
            for (mutant, verdict) in file.mutants.iter().zip(verdicts) {
                if verdict.reused
                    || matches!(verdict.status, Status::Pending | Status::Ignored | Status::RuntimeError)
                {
                    continue;
                }
                let cover = *covers.entry(renumber(&verdict.covered_by).into()).or_insert_with_key(|cover| {
                    stored.covers.push(cover.clone());
                    stored.covers.len() - 1
                });
                let killed_by = renumber(&verdict.killed_by);
                let verdict = Verdict { killed_by, covered_by: Arc::default(), ..verdict.clone() };
                stored.verdicts.insert(self.key(file, mutant), (verdict, cover));
            }
        }
        let mut draft = BufWriter::new(tempfile::NamedTempFile::new_in(&self.folder)?);
        serde_json::to_writer(&mut draft, &stored)?;
        draft.flush()?;
        draft.into_inner()?.persist(&self.path)?;
        remove_old(&self.folder);
        Ok(())
    }

    /// A missing or damaged file holds nothing.
    fn read(&self) -> Stored {
        let _ = File::open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        fs::read(&self.path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    fn key(&self, file: &SourceFile, mutant: &Mutant) -> String {
        let change =
            format!("{:?} {:?} {}", file.path.strip_prefix(&self.top), mutant.span, mutant.replacement);
        blake3::hash(change.as_bytes()).to_hex()[..20].to_owned()
    }
}

fn remove_old(folder: &Path) {
    let with_metadata = |entry: fs::DirEntry| Some((entry.metadata().ok()?, entry.path()));
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(with_metadata).collect();
    files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut bytes = 0;
    for (rank, (metadata, path)) in files.into_iter().enumerate() {
        bytes += metadata.len();
        if rank > 0 && (rank >= KEPT_FILES || bytes > KEPT_BYTES) {
            let _ = fs::remove_file(path);
        }
    }
}

//! What the hook remembers of the last time that it blocked.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::config::Settings;
use crate::report::model::Model;
use crate::report::output;
use crate::verdict::Status;

#[derive(Default, Serialize, Deserialize)]
pub struct Round {
    /// The merge base. A round on another has nothing to do with this one.
    base: String,
    /// How many mutants were undetected or not judged in time; None if the tests were red.
    left: Option<usize>,
    /// The place of each undetected mutant, by its id.
    undetected: BTreeMap<String, String>,
}

impl Round {
    pub fn new(base: &str, model: &Model) -> Self {
        let tally = model.tally();
        let is_red = model.failures.iter().any(|failure| failure.is_red);
        let undetected = model.files.iter().flat_map(|(path, file)| {
            let undetected = file.mutants.iter().filter(|mutant| mutant.status.is_undetected());
            undetected.map(|mutant| (mutant.id.clone(), mutant.place(path)))
        });
        let left = (!is_red).then(|| tally.undetected() + tally.count(Status::Pending));
        Self { base: base.into(), left, undetected: undetected.collect() }
    }

    /// A round that could judge nothing. It hands on what the last one knew.
    pub fn red(base: &str, last: Option<&Self>) -> Self {
        Self {
            base: base.into(),
            left: None,
            undetected: last.map(|last| last.undetected.clone()).unwrap_or_default(),
        }
    }

    /// Since this needs less to be left each time, the rounds come to an end.
    pub fn is_progress_on(&self, last: &Self) -> bool {
        self.left.is_some_and(|left| last.left.is_none_or(|before| left < before))
    }

    /// A sentence for each of its undetected mutants that is no more.
    pub fn vanished(&self, model: &Model) -> Vec<String> {
        let present: HashSet<&String> = model.mutants().map(|mutant| &mutant.id).collect();
        let vanished = self.undetected.iter().filter(|(id, _)| !present.contains(id));
        let mut sentences: Vec<_> = vanished.map(|(id, place)| format!("{place}: the undetected mutant {id} is gone because its source was edited, not because a test kills it")).collect();
        sentences.sort();
        sentences
    }

    pub fn last(settings: &Settings, base: &str) -> Option<Self> {
        let round: Self = serde_json::from_slice(&fs::read(path(settings)).ok()?).ok()?;
        (round.base == base).then_some(round)
    }

    pub fn remember(&self, settings: &Settings) -> Result<()> {
        output::to_file(&path(settings), |out| Ok(serde_json::to_writer(out, self)?))
    }

    pub fn forget(settings: &Settings) {
        let _ = fs::remove_file(path(settings));
    }
}

fn path(settings: &Settings) -> PathBuf {
    let folder = blake3::hash(settings.dir.as_os_str().as_encoded_bytes());
    settings.cache_dir.join("rounds").join(format!("{}.json", &folder.to_hex()[..16]))
}

//! The ratchet: which undetected mutants an earlier report had already.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use blake3::Hash;

use super::model::{Model, Mutant};
use crate::config::Settings;
use crate::lines::Lines;

/// Empty where the user has set none.
#[derive(Default)]
pub struct Ratchet {
    dir: PathBuf,
    /// The undetected mutants of the earlier report, by id.
    earlier: HashMap<String, Earlier>,
}

struct Earlier {
    path: String,
    likeness: Hash,
}

impl Ratchet {
    pub fn load(settings: &Settings) -> Result<Self> {
        let Some(path) = &settings.thresholds.ratchet else { return Ok(Self::default()) };
        let mut earlier = HashMap::new();
        for (path, file) in Model::read(path)?.files {
            let lines = Lines::new(&file.source);
            for mutant in file.mutants.iter().filter(|mutant| mutant.status.is_undetected()) {
                earlier.insert(
                    mutant.id.clone(),
                    Earlier { path: path.clone(), likeness: likeness(mutant, &lines) },
                );
            }
        }
        Ok(Self { dir: settings.dir.clone(), earlier })
    }

    /// A mutant is known by its id. Since that changes when its file is renamed or its function gains a
    /// parameter, it may instead take the place of one like it that is gone.
    pub fn mark(&self, model: &mut Model) {
        if self.earlier.is_empty() {
            return;
        }
        let present: HashSet<&str> = model.mutants().map(|mutant| mutant.id.as_str()).collect();
        // By likeness and file. One whose file is gone may be claimed from any other.
        let mut unclaimed = HashMap::<(Hash, Option<String>), usize>::new();
        let mut exists = HashMap::new();
        for (_, Earlier { path, likeness }) in
            self.earlier.iter().filter(|(id, _)| !present.contains(id.as_str()))
        {
            let exists = *exists.entry(path).or_insert_with(|| self.dir.join(path).exists());
            *unclaimed.entry((*likeness, exists.then(|| path.clone()))).or_default() += 1;
        }
        for (path, file) in &mut model.files {
            let lines = Lines::new(&file.source);
            for mutant in file.mutants.iter_mut().filter(|mutant| mutant.status.is_undetected()) {
                let likeness = likeness(mutant, &lines);
                let claim = |place: Option<String>| {
                    let left = unclaimed.get_mut(&(likeness, place)).filter(|left| **left > 0);
                    left.map(|left| *left -= 1).is_some()
                };
                mutant.known = self.earlier.contains_key(&mutant.id)
                    || [Some(path.clone()), None].into_iter().any(claim);
            }
        }
    }
}

/// Equal for the same change to the same code in a function of the same name.
fn likeness(mutant: &Mutant, lines: &Lines) -> Hash {
    let parts = [
        mutant.function.as_deref().unwrap_or_default(),
        &lines.text[lines.span(mutant.location)],
        &mutant.replacement,
    ];
    let mut bytes = parts.join("\0").into_bytes();
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    blake3::hash(&bytes)
}

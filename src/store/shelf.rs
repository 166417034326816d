//! One file of the verdict store, replaced whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::config::Settings;

const KEPT_FILES: usize = 2000;
const KEPT_BYTES: u64 = 256 << 20;

pub struct Shelf {
    folder: PathBuf,
    path: PathBuf,
}

impl Shelf {
    pub fn new(settings: &Settings, key: blake3::Hash) -> Self {
        let folder = settings.cache_dir.join("verdicts");
        Self { path: folder.join(format!("{}.json", &key.to_hex()[..32])), folder }
    }

    /// A missing or damaged file holds nothing.
    pub fn read<T: DeserializeOwned + Default>(&self) -> T {
        let _ = File::open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        fs::read(&self.path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Changes what is there now, which another run may have written meanwhile.
    pub fn update<T: Serialize + DeserializeOwned + Default>(
        &self,
        change: impl FnOnce(&mut T),
    ) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::open(&self.folder)?;
        lock.lock()?;
        let mut stored = self.read();
        change(&mut stored);
        let mut draft = BufWriter::new(tempfile::NamedTempFile::new_in(&self.folder)?);
        serde_json::to_writer(&mut draft, &stored)?;
        draft.flush()?;
        draft.into_inner()?.persist(&self.path)?;
        remove_old(&self.folder);
        Ok(())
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

//! The build folders that are kept between runs: one for each project, and a few in all.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

const KEPT_FOLDERS: usize = 16;
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// A build folder that no other run uses while this lives.
pub struct Builds {
    pub dir: PathBuf,
    _lock: File,
}

impl Builds {
    pub fn claim(all: &Path, project: &Path) -> Result<Self> {
        fs::create_dir_all(all)
            .with_context(|| format!("cannot make {}; choose another --cache-dir", all.display()))?;
        let name = blake3::hash(project.as_os_str().as_encoded_bytes()).to_hex();
        let mut slot = 0;
        loop {
            let dir = all.join(format!("{}-{slot}", &name[..12]));
            fs::create_dir_all(&dir)?;
            let lock = File::create(dir.join("lock"))?;
            // Another run may have removed the folder just before we locked it.
            if lock.try_lock().is_ok() && dir.join("lock").exists() {
                lock.set_modified(SystemTime::now())?;
                remove_old(all);
                return Ok(Self { dir: dir.canonicalize()?, _lock: lock });
            }
            slot += 1;
        }
    }
}

fn remove_old(all: &Path) {
    let with_age = |entry: fs::DirEntry| {
        let lock = File::open(entry.path().join("lock")).ok()?;
        Some((lock.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(), entry.path(), lock))
    };
    let mut folders: Vec<_> =
        fs::read_dir(all).into_iter().flatten().flatten().filter_map(with_age).collect();
    folders.sort_by_key(|(age, ..)| *age);
    for (rank, (age, dir, lock)) in folders.into_iter().enumerate() {
        if (rank >= KEPT_FOLDERS || age > KEPT_FOR) && lock.try_lock().is_ok() {
            let _ = super::remove_tree(&dir);
        }
    }
}

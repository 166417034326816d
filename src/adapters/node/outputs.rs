//! What a build did to one copy of a project, kept so that the other copies need no build.

use std::collections::BTreeMap;
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::platform::symlink;
use crate::scratch::{Sandbox, remove_tree};

/// Paths below the copy's root, parents first.
type Listing = BTreeMap<PathBuf, (FileType, Option<SystemTime>)>;

#[derive(Default)]
pub struct Outputs {
    before: Option<Listing>,
    /// The user's folder that the paths are below.
    root: PathBuf,
    removed: Vec<PathBuf>,
    made: Vec<(PathBuf, FileType)>,
}

fn list(root: &Path) -> Listing {
    let entry = |entry: walkdir::DirEntry| {
        let metadata = fs::symlink_metadata(entry.path()).ok()?;
        let time = metadata.modified().ok().filter(|_| metadata.is_file());
        Some((entry.path().strip_prefix(root).ok()?.to_owned(), (metadata.file_type(), time)))
    };
    WalkDir::new(root).into_iter().flatten().filter_map(entry).collect()
}

fn store(sandbox: &Sandbox) -> PathBuf {
    sandbox.shared.join("built")
}

impl Outputs {
    /// Call before the build. A second build may leave alone what the first one made.
    pub fn expect(&mut self, copy: &Path) {
        self.before.get_or_insert_with(|| list(copy));
    }

    pub fn keep(&mut self, copy: &Path, sandbox: &Sandbox) -> Result<()> {
        let (before, after) = (self.before.get_or_insert_default(), list(copy));
        self.root = sandbox.original(copy).context("the build is outside the copy")?;
        self.removed = before.keys().filter(|path| !after.contains_key(*path)).cloned().collect();
        let made = after.into_iter().filter(|(path, entry)| before.get(path) != Some(entry));
        self.made = made.map(|(path, (kind, _))| (path, kind)).collect();
        self.transfer(copy, &store(sandbox))
    }

    pub fn put_into(&self, sandbox: &Sandbox) -> Result<()> {
        let Some(copy) = sandbox.counterpart(&self.root) else { return Ok(()) };
        for path in self.removed.iter().map(|path| copy.join(path)) {
            // Its folder may have gone before it.
            let _ = fs::remove_file(&path).or_else(|_| remove_tree(&path));
        }
        self.transfer(&store(sandbox), &copy)
    }

    fn transfer(&self, from: &Path, to: &Path) -> Result<()> {
        for (path, kind) in &self.made {
            let (from, to) = (from.join(path), to.join(path));
            // It may be a link to one of the user's own.
            let _ = fs::remove_file(&to);
            fs::create_dir_all(if kind.is_dir() { &to } else { to.parent().unwrap_or(&to) })?;
            if kind.is_symlink() {
                symlink(fs::read_link(&from)?, &to)?;
            } else if kind.is_file() {
                fs::copy(&from, &to).with_context(|| format!("cannot copy {}", from.display()))?;
            }
        }
        Ok(())
    }
}

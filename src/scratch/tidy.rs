//! Undoes what tests did to a copy's files, so that the next run finds them as the first did.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::copy::{copy_file, role};
use super::{Sandbox, remove_tree};

#[derive(PartialEq, Eq)]
enum Entry {
    Folder,
    Link,
    File(u64, Option<SystemTime>),
}

/// A copy's files at one moment, build output and dependencies aside.
#[derive(PartialEq, Eq)]
pub struct Inventory(BTreeMap<PathBuf, Entry>);

impl Entry {
    fn at(path: &Path) -> Option<Self> {
        let metadata = fs::symlink_metadata(path).ok()?;
        Some(match metadata.file_type() {
            kind if kind.is_dir() => Self::Folder,
            kind if kind.is_symlink() => Self::Link,
            _ => Self::File(metadata.len(), metadata.modified().ok()),
        })
    }
}

impl Inventory {
    pub fn take(sandbox: &Sandbox) -> Self {
        let entries =
            WalkDir::new(&sandbox.layout.copy).into_iter().filter_entry(|entry| role(entry.path()).is_none());
        Self(
            entries
                .flatten()
                .filter_map(|entry| Some((entry.path().into(), Entry::at(entry.path())?)))
                .collect(),
        )
    }

    /// Takes a file as it is now.
    pub fn accept(&mut self, path: &Path) {
        self.0.extend(Entry::at(path).map(|entry| (path.into(), entry)));
    }

    /// Removes new files, and copies changed ones again. Returns whether there were any.
    pub fn tidy(&self, sandbox: &Sandbox) -> bool {
        let (now, mut was_untidy) = (Self::take(sandbox), false);
        for (path, entry) in now.0.iter().filter(|(path, _)| !self.0.contains_key(*path)) {
            was_untidy = true;
            let _ = if *entry == Entry::Folder { remove_tree(path) } else { fs::remove_file(path) };
        }
        for (path, entry) in self.0.iter().filter(|(path, entry)| now.0.get(*path) != Some(entry)) {
            // A file that polymut wrote itself differs from the user's, and is left to its writer.
            let Some(original) =
                sandbox.original(path).filter(|original| Entry::at(original).as_ref() == Some(entry))
            else {
                continue;
            };
            was_untidy = true;
            let _ = fs::remove_file(path);
            let _ = match entry {
                Entry::Folder => fs::create_dir(path),
                Entry::File(..) => copy_file(&original, path),
                Entry::Link => Ok(()),
            };
        }
        was_untidy
    }
}

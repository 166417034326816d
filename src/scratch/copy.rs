//! Copies a project: the user's own files for real, dependencies and surroundings as links.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::adapters::{self, Role};
use crate::platform::symlink;

#[derive(Clone)]
pub struct Layout {
    /// The highest folder that is mirrored. Between it and `root`, folders are links to the user's.
    pub top: PathBuf,
    /// The folder that is copied.
    pub root: PathBuf,
    /// The counterpart of `top`.
    pub copy: PathBuf,
    /// polymut's own folders, which may lie inside the project.
    pub left_out: Vec<PathBuf>,
}

/// The role of a path, with version control counted as a dependency and an editor's own files as output.
pub fn role(path: &Path) -> Option<Role> {
    let is_history = path.file_name().is_some_and(|name| name == ".git" || name == ".hg" || name == ".jj");
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_editors =
        name.starts_with(".#") || name == ".DS_Store" || name.starts_with('.') && name.ends_with(".swp");
    match (is_history, is_editors) {
        (true, _) => Some(Role::Linked),
        (_, true) => Some(Role::Output),
        _ => adapters::role(path),
    }
}

impl Layout {
    pub fn counterpart(&self, original: &Path) -> Option<PathBuf> {
        original.starts_with(&self.root).then(|| self.mirrored(original))
    }

    pub fn original(&self, copied: &Path) -> Option<PathBuf> {
        Some(self.top.join(copied.strip_prefix(&self.copy).ok()?))
    }

    fn mirrored(&self, original: &Path) -> PathBuf {
        self.copy.components().chain(original.components().skip(self.top.components().count())).collect()
    }

    pub fn fill(&self) -> Result<()> {
        self.folder(&self.top, false)
    }

    /// Writes a file of the copy, and never through a link into the user's own.
    pub fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        if !folder.canonicalize()?.starts_with(&self.copy) {
            return Err(io::Error::other("its folder is a link that leads out of the scratch copy"));
        }
        let permissions = fs::metadata(path).map(|metadata| metadata.permissions());
        let _ = fs::remove_file(path);
        fs::write(path, bytes)?;
        permissions.map_or(Ok(()), |permissions| fs::set_permissions(path, permissions))
    }

    fn folder(&self, original: &Path, as_links: bool) -> Result<()> {
        fs::create_dir_all(self.mirrored(original))
            .with_context(|| format!("cannot copy {}", original.display()))?;
        let entries = match fs::read_dir(original) {
            // The tests could not read it either.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        entries.par_iter().try_for_each(|entry| self.entry(&entry.path(), entry.file_type()?, as_links))
    }

    fn entry(&self, original: &Path, kind: fs::FileType, as_link: bool) -> Result<()> {
        if self.root.starts_with(original) {
            return self.folder(original, false);
        }
        let copy = self.mirrored(original);
        let is_surrounding = kind.is_dir() && !original.starts_with(&self.root);
        let done = match role(original) {
            _ if self.left_out.iter().any(|ours| ours == original) => Ok(()),
            Some(Role::Output) => Ok(()),
            Some(Role::FolderOfLinks) if original.is_dir() => return self.folder(original, true),
            _ if kind.is_symlink() => symlink(self.link_target(original)?, &copy),
            Some(Role::Linked) => symlink(original, &copy),
            _ if as_link || is_surrounding => symlink(original, &copy),
            _ if kind.is_dir() => return self.folder(original, false),
            _ if kind.is_file() => copy_file(original, &copy),
            _ => Ok(()),
        };
        match done {
            Err(error)
                if matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound) =>
            {
                Ok(())
            }
            done => done.with_context(|| format!("cannot copy {} to {}", original.display(), copy.display())),
        }
    }

    /// A link into the project leads into the copy, and any other to where it led.
    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        let (written, Ok(target)) = (fs::read_link(link)?, link.canonicalize()) else {
            return fs::read_link(link);
        };
        Ok(match self.counterpart(&target) {
            Some(_) if written.is_relative() && !written.starts_with("..") => written,
            Some(copied) => copied,
            None => target,
        })
    }
}

/// Keeps the time, since build tools compare it.
pub fn copy_file(original: &Path, copy: &Path) -> io::Result<()> {
    reflink_copy::reflink_or_copy(original, copy)?;
    let metadata = fs::metadata(original)?;
    File::open(copy)?.set_modified(metadata.modified()?)?;
    fs::set_permissions(copy, metadata.permissions())
}

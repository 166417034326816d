//! Keeps what the build made, and gives each worker a copy with the woven classes on top.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::platform;
use crate::scratch::{self, Sandbox};

/// One build, as seen from the sandbox that it ran in.
#[derive(Clone)]
pub struct Outputs {
    home: PathBuf,
    folders: Vec<PathBuf>,
    core: PathBuf,
    /// For workers: see Build.java.
    settings: Value,
}

fn woven_folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.shared.join("woven")
}

fn kept_folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.shared.join("built")
}

/// It mirrors the file system: an output folder's woven classes lie at that folder's path below it.
pub fn empty_woven_folder(sandbox: &Sandbox) -> Result<PathBuf> {
    let folder = woven_folder(sandbox);
    remove(&folder)?;
    Ok(folder)
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() {
        scratch::remove_tree(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

impl Outputs {
    pub fn keep(settings: Value, sandbox: &Sandbox) -> Result<Self> {
        let all = Vec::<PathBuf>::deserialize(&settings["outputs"])?;
        let is_outermost =
            |folder: &&PathBuf| all.iter().all(|other| other == *folder || !folder.starts_with(other));
        let inside =
            all.iter().filter(is_outermost).filter_map(|folder| folder.strip_prefix(&sandbox.home).ok());
        let folders: Vec<PathBuf> = inside.map(PathBuf::from).collect();
        remove(&kept_folder(sandbox))?;
        for folder in &folders {
            copy_tree(&sandbox.home.join(folder), &kept_folder(sandbox).join(folder))?;
        }
        Ok(Self {
            home: sandbox.home.clone(),
            folders,
            core: PathBuf::deserialize(&settings["core"])?,
            settings,
        })
    }

    pub fn can_splice(&self) -> bool {
        self.settings["canSplice"] == true
    }

    /// Returns the path of the worker's settings. An earlier worker may have died with a splice in place.
    pub fn install(&self, sandbox: &Sandbox) -> Result<PathBuf> {
        let woven = woven_folder(sandbox).join(self.home.strip_prefix("/")?);
        for folder in &self.folders {
            // An output folder that holds the project is the user's choice, and its files are needed.
            if !sandbox.dir.starts_with(sandbox.home.join(folder)) {
                remove(&sandbox.home.join(folder))?;
            }
            copy_tree(&kept_folder(sandbox).join(folder), &sandbox.home.join(folder))?;
        }
        copy_tree(&woven, &sandbox.home)?;

        let escaped = |home: &Path| {
            Ok::<_, serde_json::Error>(serde_json::to_string(home)?.trim_matches('"').to_owned() + "/")
        };
        let text = self.settings.to_string().replace(&escaped(&self.home)?, &escaped(&sandbox.home)?);
        let settings: Value = serde_json::from_str(&text)?;
        // A child JVM may have only the project's classes on its path, and a worker none of them.
        let mains =
            settings["compilations"].as_array().into_iter().flatten().filter(|one| one["isMain"] == true);
        let outputs = mains.filter_map(|compilation| compilation["output"].as_str().map(Path::new));
        for folder in
            outputs.filter(|output| output.starts_with(&sandbox.home)).chain([sandbox.board.as_path()])
        {
            let runtime = folder.join("polymut");
            fs::create_dir_all(&runtime)?;
            for class in ["Switches.class", "Values.class"] {
                fs::copy(self.core.join("polymut").join(class), runtime.join(class))?;
            }
            fs::write(runtime.join("board"), sandbox.board.as_os_str().as_encoded_bytes())?;
        }
        let path = sandbox.board.join("settings.json");
        fs::write(&path, text)?;
        Ok(path)
    }
}

/// Copies a folder, if there is one, into another.
pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(from).into_iter().filter(|_| from.exists()) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        let done = if entry.file_type().is_dir() {
            fs::create_dir_all(&copy)
        } else if entry.path_is_symlink() {
            platform::symlink(fs::read_link(entry.path())?, &copy)
        } else {
            fs::copy(entry.path(), &copy).map(drop)
        };
        done.with_context(|| format!("cannot write {}", copy.display()))?;
    }
    Ok(())
}

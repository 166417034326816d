//! Scratch space: the copies that tests run in, so that the user's files are never written.

mod builds;
pub mod channel;
mod copy;
mod sandbox;
mod tidy;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use builds::Builds;
use copy::Layout;
pub use copy::role;
pub use sandbox::Sandbox;
pub use tidy::Inventory;

use crate::config::{DEFAULT_OUT, Settings};
use crate::platform::{self, Limits};
use crate::process::reaper;
use crate::protocol::{BOARD_VARIABLE, WORKER_VARIABLE};

const PREFIX: &str = "polymut-run-";

/// One run's folder. It is made when first needed, and the reaper removes it once polymut is gone.
pub struct Scratch {
    dir: Mutex<Option<PathBuf>>,
    builds: PathBuf,
    left_out: Vec<PathBuf>,
    memory_bytes: u64,
}

/// One project's part of the scratch space.
pub struct Yard {
    dir: PathBuf,
    project: PathBuf,
    layout: Layout,
    builds: Builds,
    memory_bytes: u64,
}

/// polymut's own folders, which are neither copied nor counted as inputs.
pub fn left_out(settings: &Settings) -> Vec<PathBuf> {
    let folders = [settings.cache_dir.clone(), settings.out.clone(), settings.dir.join(DEFAULT_OUT)];
    let mut paths: Vec<_> = folders.into_iter().map(|path| path.canonicalize().unwrap_or(path)).collect();
    // With `--out .` the folder is the project itself, and only the reports in it are ours.
    paths.retain(|path| !settings.dir.starts_with(path));
    paths.extend(settings.report_places().filter(|path| !settings.dir.starts_with(path)));
    paths.extend(["verdicts", "builds", "rounds"].map(|part| settings.cache_dir.join(part)));
    paths
}

/// Whether a path below `dir` is the user's own: not installed, built or `left_out`, and in no such folder.
pub fn is_users(path: &Path, dir: &Path, left_out: &[PathBuf]) -> bool {
    let mut folders = path.ancestors().take_while(|folder| *folder != dir);
    folders.all(|folder| !left_out.iter().any(|ours| ours == folder) && role(folder).is_none())
}

impl Scratch {
    pub fn new(settings: &Settings) -> Self {
        Self {
            dir: Mutex::default(),
            builds: settings.cache_dir.join("builds"),
            left_out: left_out(settings),
            memory_bytes: (platform::memory_bytes() / (settings.jobs as u64 + 1)).clamp(3 << 30, 6 << 30),
        }
    }

    fn dir(&self) -> Result<PathBuf> {
        let mut made = self.dir.lock();
        if let Some(dir) = &*made {
            return Ok(dir.clone());
        }
        let dir =
            tempfile::Builder::new().prefix(PREFIX).tempdir().context("cannot make a scratch folder")?;
        let dir = dir.keep().canonicalize()?;
        reaper::start(&dir)?;
        Ok(made.insert(dir).clone())
    }

    /// `root` is copied, and holds `project`. The rest of `top` is linked.
    pub fn yard(&self, project: &Path, root: &Path, top: &Path) -> Result<Yard> {
        let run_dir = self.dir()?;
        let dir = tempfile::Builder::new().prefix("").rand_bytes(3).tempdir_in(&run_dir)?.keep();
        fs::create_dir(dir.join("shared"))?;
        let left_out = [self.left_out.clone(), vec![run_dir]].concat();
        let layout = Layout { top: top.into(), root: root.into(), copy: PathBuf::new(), left_out };
        let builds = Builds::claim(&self.builds, project)?;
        Ok(Yard { dir, project: project.into(), layout, builds, memory_bytes: self.memory_bytes })
    }
}

impl Drop for Yard {
    fn drop(&mut self) {
        reaper::kill_strays(&self.dir);
        let _ = remove_tree(&self.dir);
    }
}

impl Yard {
    /// A new copy of the user's files, in place of any earlier one with this number.
    pub fn sandbox(&self, number: usize, is_plain: bool) -> Result<Sandbox> {
        let name = format!("{}{number}", if is_plain { "p" } else { "w" });
        let home = self.dir.join(&name);
        let (board, temp, builds) = (home.join("board"), home.join("tmp"), self.builds.dir.join(&name));
        // The copy keeps the folder's name, which tools and tests may read.
        let copy = home.join("copy").join(self.layout.top.file_name().unwrap_or_default());
        let layout = Layout { copy, ..self.layout.clone() };
        if home.exists() {
            reaper::kill_strays(&home);
            remove_tree(&home)?;
        }
        for folder in [&board, &temp, &builds] {
            fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        }
        layout.fill()?;

        let dir = layout.counterpart(&self.project).context("the project is outside its root")?;
        let shared = self.dir.join("shared");
        let env: [(&str, OsString); 5] = [
            ("CI", "true".into()),
            ("PWD", dir.clone().into()),
            ("TMPDIR", temp.clone().into()),
            (BOARD_VARIABLE, board.clone().into()),
            (WORKER_VARIABLE, number.to_string().into()),
        ];
        let env = env.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let limits = Limits {
            writable: vec![home.clone(), shared.clone(), builds.clone()],
            memory_bytes: self.memory_bytes,
        };
        Ok(Sandbox { number, is_plain, dir, home, board, temp, shared, builds, layout, env, limits })
    }
}

/// In the reaper's process: waits until polymut is gone, and removes its folder.
pub fn reap(folder: &Path) -> Result<()> {
    let is_ours = folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX));
    ensure!(is_ours, "{} is not a scratch folder", folder.display());
    reaper::serve(folder);
    // A killed process can still finish one last write.
    for _ in 0..20 {
        if remove_tree(folder).is_ok() {
            break;
        }
        thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

/// Removes a folder, also when a test has made parts of it read-only.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        for entry in
            walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_dir())
        {
            platform::open_to_owner(entry.path())?;
        }
        fs::remove_dir_all(folder)
    })
}

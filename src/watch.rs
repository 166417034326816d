//! `run --watch`: a run, and another each time that a file is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecursiveMode, Watcher};
use walkdir::WalkDir;

use crate::config::Settings;
use crate::engine::Lounge;
use crate::problem::{Exit, Problem};
use crate::process::clock::GLANCE;
use crate::process::interrupt;
use crate::run;
use crate::scratch::{self, Scratch};

/// An editor saves a file in several steps.
const QUIET: Duration = Duration::from_millis(30);

/// Ends only when it is interrupted. `settings` reads the config anew.
pub fn watch(settings: impl Fn() -> Result<Settings>) -> Result<Exit> {
    let first = settings()?;
    if first.in_diff.is_some() {
        return Err(
            Problem::usage("a diff in a file does not follow your edits", "watch with --since").into()
        );
    }
    let (scratch, ours) = (Scratch::new(&first), scratch::left_out(&first));
    let lounge = Lounge::default();
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).context("cannot watch for changes")?;
    let is_users = |path: &Path| scratch::is_users(path, &first.dir, &ours);
    loop {
        // Watching the whole tree at once would take in every installed dependency.
        let folders = WalkDir::new(&first.dir)
            .into_iter()
            .filter_entry(|it| it.file_type().is_dir() && is_users(it.path()));
        for folder in folders.flatten() {
            match watcher.watch(folder.path(), RecursiveMode::NonRecursive) {
                Err(error) if folder.path().exists() => {
                    return Err(error).context("cannot watch for changes");
                }
                _ => {}
            }
        }
        let round = settings().and_then(|settings| run::run_in(&settings, &scratch, Some(&lounge)));
        interrupt::check()?;
        if let Err(error) = round {
            eprintln!("error: {error:#}");
        }
        eprintln!("Watching for changes. Ctrl-C ends it.");
        // The folders above the reports are made by the first round.
        let saved =
            next_save(&events, |path| is_users(path) && !ours.iter().any(|own| own.starts_with(path)))?;
        eprintln!("\nChanged: {}", saved.strip_prefix(&first.dir).unwrap_or(&saved).display());
    }
}

fn next_save(events: &Receiver<notify::Result<Event>>, matters: impl Fn(&Path) -> bool) -> Result<PathBuf> {
    let mut saved = None;
    loop {
        interrupt::check()?;
        match (events.recv_timeout(if saved.is_some() { QUIET } else { GLANCE }), &saved) {
            (Ok(Ok(event)), _) if !event.kind.is_access() => {
                saved = event.paths.into_iter().rfind(|path| matters(path)).or(saved);
            }
            (Err(_), Some(path)) => return Ok(path.clone()),
            _ => {}
        }
    }
}

//! A second process that outlives polymut, however that ends, to end its children and remove its scratch space.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::platform;
use crate::protocol::BOARD_VARIABLE;

static REAPER: OnceLock<ChildStdin> = OnceLock::new();

pub fn start(scratch: &Path) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["internal", "reap"]).arg(scratch).current_dir("/");
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let input = platform::spawn_detached(&mut command)?.stdin.take().context("the reaper has no input")?;
    let _ = REAPER.set(input);
    Ok(())
}

pub fn watch(group: u32) {
    tell(i64::from(group));
}

pub fn forget(group: u32) {
    tell(-i64::from(group));
}

fn tell(change: i64) {
    if let Some(mut reaper) = REAPER.get() {
        let _ = reaper.write_all(format!("{change}\n").as_bytes());
    }
}

/// Ends the processes under `folder` that left their group, such as a daemon that a test started.
pub fn kill_strays(folder: &Path) {
    platform::processes_working_in(BOARD_VARIABLE, folder).into_iter().for_each(platform::kill_process);
}

/// The reaper's own work. Its input closes when polymut is gone.
pub fn serve(scratch: &Path) {
    let mut groups = HashSet::new();
    for change in io::stdin().lock().lines().map_while(|line| line.ok()?.parse::<i64>().ok()) {
        let group = change.unsigned_abs() as u32;
        if change > 0 {
            groups.insert(group)
        } else {
            groups.remove(&group)
        };
    }
    groups.into_iter().for_each(platform::kill_group);
    kill_strays(scratch);
}

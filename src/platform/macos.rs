//! macOS: no confinement, and only the load average to go by.

use std::io;
use std::path::{Path, PathBuf};

pub const RESIDENT_UNIT_BYTES: u64 = 1;

pub fn can_confine() -> bool {
    false
}

pub fn confinement(
    _writable: &[PathBuf],
) -> io::Result<impl FnMut() -> io::Result<()> + Send + Sync + 'static> {
    Ok(|| Ok(()))
}

pub fn runnable_tasks() -> f64 {
    let mut load = 0.0;
    // SAFETY: one sample is asked for, and there is room for one.
    unsafe { libc::getloadavg(&raw mut load, 1) };
    load
}

/// Other processes' environments cannot be listed here, so only process groups are ended.
pub fn processes_working_in(_variable: &str, _folder: &Path) -> Vec<u32> {
    Vec::new()
}

pub fn is_deadlocked(_leader: u32, _pipes: &Path, _strays: impl Fn() -> Vec<u32>) -> bool {
    false
}

pub fn tcp_connections_opened() -> Option<u64> {
    None
}

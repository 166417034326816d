//! Linux: Landlock and /proc.

mod deadlock;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use deadlock::is_deadlocked;
use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
};

pub const RESIDENT_UNIT_BYTES: u64 = 1024;

/// Devices and shared memory that ordinary programs write to.
const DEVICES: [&str; 10] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/shm",
    "/proc",
];

pub fn can_confine() -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.handle_access(AccessFs::from_write(ABI::V1)).and_then(Ruleset::create).is_ok()
}

/// A function that, in a forked child, forbids writing anywhere else.
pub fn confinement(
    writable: &[PathBuf],
) -> io::Result<impl FnMut() -> io::Result<()> + Send + Sync + 'static> {
    let writes = AccessFs::from_write(ABI::V3);
    let places = writable.iter().map(PathBuf::as_path).chain(DEVICES.iter().map(Path::new));
    let rules = Ruleset::default()
        .handle_access(writes)
        .and_then(Ruleset::create)
        .and_then(|rules| rules.add_rules(path_beneath_rules(places, writes)))
        .map_err(io::Error::other)?;
    let mut rules = Some(rules);
    Ok(move || match rules.take().map(|rules| rules.restrict_self()) {
        Some(Ok(_)) => Ok(()),
        _ => Err(io::ErrorKind::PermissionDenied.into()),
    })
}

/// How many tasks want a core right now, the caller aside.
pub fn runnable_tasks() -> f64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let running = load.split([' ', '/']).nth(3).and_then(|count| count.parse::<f64>().ok());
    running.map_or(0.0, |count| count - 1.0)
}

/// The processes whose environment holds a path inside `folder` as the value of `variable`.
pub fn processes_working_in(variable: &str, folder: &Path) -> Vec<u32> {
    let prefix = [variable.as_bytes(), b"=", folder.as_os_str().as_encoded_bytes(), b"/"].concat();
    let marked = |id: &u32| {
        let environment = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|entry| entry.starts_with(&prefix))
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(marked).collect()
}

/// How many TCP connections this machine has opened since it started.
pub fn tcp_connections_opened() -> Option<u64> {
    let counters = fs::read_to_string("/proc/net/snmp").ok()?;
    let mut rows = counters.lines().filter(|line| line.starts_with("Tcp:")).map(str::split_whitespace);
    rows.next()?.zip(rows.next()?).find(|(name, _)| *name == "ActiveOpens")?.1.parse().ok()
}

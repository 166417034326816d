//! macOS: the system's sandbox, `ps`, and only the load average to go by.

use std::ffi::{CString, c_char, c_int};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{io, ptr};

pub const RESIDENT_UNIT_BYTES: u64 = 1;

unsafe extern "C" {
    /// What `sandbox-exec` calls. With no flags, it takes a profile's text.
    fn sandbox_init(profile: *const c_char, flags: u64, error: *mut *mut c_char) -> c_int;
}

/// A process that is in a sandbox already cannot enter another.
pub fn can_confine() -> bool {
    static CAN: LazyLock<bool> = LazyLock::new(|| {
        // SAFETY: the function only hands the system a text that was made before the fork.
        let run = |confine| unsafe { Command::new("/usr/bin/true").pre_exec(confine) }.status();
        profile(&[]).map(enter).and_then(run).is_ok_and(|status| status.success())
    });
    *CAN
}

/// A function that, in a forked child, forbids writing anywhere else.
pub fn confinement(
    writable: &[PathBuf],
) -> io::Result<impl FnMut() -> io::Result<()> + Send + Sync + 'static> {
    let (mut confine, can_confine) = (enter(profile(writable)?), can_confine());
    Ok(move || if can_confine { confine() } else { Ok(()) })
}

fn profile(writable: &[PathBuf]) -> io::Result<CString> {
    let places = writable.iter().flat_map(|path| path.canonicalize()).map(|path| {
        format!(r#"(subpath "{}")"#, path.to_string_lossy().replace('\\', r"\\").replace('"', r#"\""#))
    });
    let rules = r#"(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev")"#;
    Ok(CString::new(format!("{rules} {})", String::from_iter(places)))?)
}

fn enter(profile: CString) -> impl FnMut() -> io::Result<()> + Send + Sync + 'static {
    move || {
        let mut error = ptr::null_mut();
        // SAFETY: both pointers are valid for the call. After an error the process ends, so nothing is freed.
        match unsafe { sandbox_init(profile.as_ptr(), 0, &raw mut error) } {
            0 => Ok(()),
            _ => Err(io::ErrorKind::PermissionDenied.into()),
        }
    }
}

pub fn runnable_tasks() -> f64 {
    let mut load = 0.0;
    // SAFETY: one sample is asked for, and there is room for one.
    unsafe { libc::getloadavg(&raw mut load, 1) };
    load
}

/// The processes whose environment holds a path inside `folder` as the value of `variable`.
pub fn processes_working_in(variable: &str, folder: &Path) -> Vec<u32> {
    let mark = format!(" {variable}={}/", folder.display());
    let listing = Command::new("/bin/ps").args(["-xEww", "-o", "pid=,command="]).output();
    let listing = listing.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
    let id = |line: &str| line.split_whitespace().next()?.parse().ok();
    listing.unwrap_or_default().lines().filter(|line| line.contains(&mark)).filter_map(id).collect()
}

pub fn is_deadlocked(_leader: u32, _pipes: &Path, _strays: impl Fn() -> Vec<u32>) -> bool {
    false
}

pub fn tcp_connections_opened() -> Option<u64> {
    None
}

//! Proves from /proc that a worker can never go on, which spares the wait for its time limit.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Whether every thread of the leader, its descendants and the `strays` waits, with no time limit, for
/// something that only another of them could do. `pipes` is the folder of the named pipes that the caller holds.
pub fn is_deadlocked(leader: u32, pipes: &Path, strays: impl Fn() -> Vec<u32>) -> bool {
    let waits = |ids: Vec<u32>| ids.into_iter().map(|id| waits_of(id, pipes)).collect::<Option<Vec<_>>>();
    if waits(vec![leader]).is_none() || waits(family(leader)).is_none() {
        return false;
    }
    // Two equal looks, switches of context included, show that all were waiting at one instant.
    let look = || waits([family(leader), strays()].concat());
    look().is_some_and(|first| Some(first) == look())
}

/// The leader's session, and the descendants that have left it.
fn family(leader: u32) -> Vec<u32> {
    let relations = |entry: fs::DirEntry| {
        let id: u32 = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').take(18).collect();
        let [state, parent, _, session, .., threads] = fields[..] else { return None };
        // A process reads as ended once its first thread has, while another may still be freeing its memory.
        (state != "Z" || threads != "1").then_some((
            id,
            parent.parse::<u32>().ok()?,
            session.parse::<u32>().ok()?,
        ))
    };
    let all: Vec<_> = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(relations).collect();
    let mut members = HashSet::new();
    while let Some((id, ..)) = all.iter().find(|(id, parent, session)| {
        !members.contains(id) && (*session == leader || members.contains(parent))
    }) {
        members.insert(*id);
    }
    all.iter().map(|(id, ..)| *id).filter(|id| members.contains(id)).collect()
}

/// The status of each thread, if all of them wait without end.
fn waits_of(id: u32, pipes: &Path) -> Option<Vec<String>> {
    let wait = |thread: PathBuf| {
        let call = fs::read_to_string(thread.join("syscall")).ok()?;
        let status = fs::read_to_string(thread.join("status")).ok()?;
        (is_endless(&call, &thread, pipes)? && !awaits_alarm(&status)?).then_some(status)
    };
    fs::read_dir(format!("/proc/{id}/task")).ok()?.map(|thread| wait(thread.ok()?.path())).collect()
}

fn is_endless(call: &str, thread: &Path, pipes: &Path) -> Option<bool> {
    let (number, arguments) = call.split_once(' ')?;
    let argument = |at| u64::from_str_radix(arguments.split(' ').nth(at)?.strip_prefix("0x")?, 16).ok();
    Some(match number.parse().ok()? {
        libc::SYS_futex => argument(3)? == 0,
        libc::SYS_wait4 | libc::SYS_waitid => true,
        libc::SYS_read => {
            let file = fs::read_link(thread.join(format!("fd/{}", argument(0)?))).ok()?;
            file.starts_with(pipes) || file.to_str()?.starts_with("pipe:")
        }
        _ => false,
    })
}

fn awaits_alarm(status: &str) -> Option<bool> {
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:"))?;
    Some(u64::from_str_radix(caught.trim(), 16).ok()? >> (libc::SIGALRM - 1) & 1 == 1)
}

//! All that is particular to an operating system. Linux and macOS share the POSIX part.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "macos.rs")]
mod system;

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{Resource, UsageWho, getrlimit, getrusage, setrlimit};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::stat::Mode;
use nix::unistd::Pid;
pub use std::os::unix::fs::symlink;
pub use system::{can_confine, is_deadlocked, processes_working_in, runnable_tasks, tcp_connections_opened};

pub const SHARED_TEMP_FOLDERS: [&str; 2] = ["/tmp", "/var/tmp"];

/// No test writes a file this large, but a mutant's endless loop can.
const FILE_SIZE_LIMIT: u64 = 4 << 30;

/// What a test process may use.
#[derive(Clone, Debug)]
pub struct Limits {
    pub writable: Vec<PathBuf>,
    pub memory_bytes: u64,
}

/// Starts a command as the leader of a new session, within the limits.
pub fn spawn_confined(mut command: Command, limits: &Limits) -> io::Result<Child> {
    let mut caps = [
        (Resource::RLIMIT_DATA, limits.memory_bytes),
        (Resource::RLIMIT_FSIZE, FILE_SIZE_LIMIT),
        (Resource::RLIMIT_CORE, 0),
    ];
    for (resource, cap) in &mut caps {
        *cap = getrlimit(*resource)?.0.min(*cap);
    }
    let mut confine = system::confinement(&limits.writable)?;
    let prepare = move || {
        nix::unistd::setsid()?;
        for (resource, cap) in caps {
            // macOS refuses some caps, and a test is better run without one than not at all.
            let _ = setrlimit(resource, cap, cap);
        }
        confine()
    };
    // SAFETY: `prepare` only makes system calls, with values that were made before the fork.
    unsafe { command.pre_exec(prepare) }.spawn()
}

/// Starts a command that the terminal's Ctrl-C does not reach.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

pub fn kill_group(leader: u32) {
    let _ = killpg(Pid::from_raw(leader as i32), Signal::SIGKILL);
}

pub fn kill_process(id: u32) {
    let _ = kill(Pid::from_raw(id as i32), Signal::SIGKILL);
}

/// Makes a named pipe and opens both its ends, so that no other opener waits or sees its end.
pub fn named_pipe(path: &Path) -> io::Result<File> {
    let _ = std::fs::remove_file(path);
    nix::unistd::mkfifo(path, Mode::S_IRUSR | Mode::S_IWUSR)?;
    let pipe = File::options().read(true).write(true).open(path)?;
    nix::fcntl::fcntl(&pipe, nix::fcntl::FcntlArg::F_SETFL(nix::fcntl::OFlag::O_NONBLOCK))?;
    Ok(pipe)
}

#[derive(Clone, Copy)]
pub enum Readiness {
    Read,
    Write,
}

/// Waits until the pipe is ready, or for `patience`, and says whether it is.
pub fn wait_for(pipe: &impl AsFd, readiness: Readiness, patience: Duration) -> bool {
    let flags = match readiness {
        Readiness::Read => PollFlags::POLLIN,
        Readiness::Write => PollFlags::POLLOUT,
    };
    let patience = PollTimeout::try_from(patience).unwrap_or(PollTimeout::MAX);
    poll(&mut [PollFd::new(pipe.as_fd(), flags)], patience) == Ok(1)
}

/// Leaves a file open under this number, here and in every process started from now on.
pub fn hand_down(file: &File, number: i32) -> io::Result<()> {
    // SAFETY: the caller keeps the number for this use, so no `File` owns it.
    let copied = unsafe { libc::dup2(std::os::fd::AsRawFd::as_raw_fd(file), number) };
    if copied < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Ends the other processes of the group that the caller leads.
pub fn end_followers() {
    // An ignored signal would stay ignored in children. A handled one does not.
    extern "C" fn survive(_signal: i32) {}
    // Some runtimes pass over the one, and servers over the other.
    for signal in [Signal::SIGUSR2, Signal::SIGHUP] {
        // SAFETY: the handler does nothing.
        if unsafe { nix::sys::signal::signal(signal, nix::sys::signal::SigHandler::Handler(survive)) }.is_ok()
        {
            let _ = killpg(Pid::this(), signal);
        }
    }
}

pub fn memory_bytes() -> u64 {
    // SAFETY: `sysconf` only reads.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as u64 * libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// The most memory that this process has held.
pub fn peak_memory_bytes() -> u64 {
    getrusage(UsageWho::RUSAGE_SELF).map_or(0, |usage| usage.max_rss() as u64 * system::RESIDENT_UNIT_BYTES)
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn open_to_owner(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

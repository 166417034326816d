//! What the projects of one run share: the cores, and the machine's ports.

use std::sync::Once;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::config::ProjectSettings;
use crate::platform;

/// A core counts as idle once it has been so at this many glances in a row.
const IDLE_GLANCES: usize = 12;
const GLANCE: Duration = Duration::from_millis(10);

static FREE_SEATS: Mutex<usize> = Mutex::new(0);
static SEAT_FREED: Condvar = Condvar::new();
static PORTS: Mutex<()> = Mutex::new(());

/// The right to keep one core busy.
pub struct Seat(());

/// The right to run tests that may use a port or a service.
pub struct Ports {
    _held: MutexGuard<'static, ()>,
    connections: Option<u64>,
}

pub fn open(jobs: usize) {
    static OPENED: Once = Once::new();
    OPENED.call_once(|| *FREE_SEATS.lock() = jobs);
}

/// Waits until a core is idle, as when tests sleep or hang. False if by then there is no more work.
pub fn wait_for_idle_core(has_work: impl Fn() -> bool, was_idle: bool) -> bool {
    let mut glances = if was_idle { IDLE_GLANCES - 1 } else { 0 };
    while has_work() {
        glances = if platform::runnable_tasks() < platform::cores() as f64 { glances + 1 } else { 0 };
        if glances == IDLE_GLANCES {
            return true;
        }
        thread::park_timeout(GLANCE);
    }
    false
}

impl Seat {
    pub fn take() -> Self {
        let mut free = FREE_SEATS.lock();
        SEAT_FREED.wait_while(&mut free, |free| *free == 0);
        *free -= 1;
        Self(())
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        *FREE_SEATS.lock() += 1;
        SEAT_FREED.notify_one();
    }
}

impl Ports {
    pub fn take() -> Self {
        Self { _held: PORTS.lock(), connections: platform::tcp_connections_opened() }
    }

    pub fn were_used(&self) -> bool {
        self.connections.is_none() || self.connections != platform::tcp_connections_opened()
    }

    /// After a run of all the tests: keeps it only if they could meet another project's.
    pub fn if_needed(self, settings: &ProjectSettings) -> Option<Self> {
        (settings.has_service() || self.were_used()).then_some(self)
    }
}

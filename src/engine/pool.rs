//! What the projects of one run share: the cores, and the machine's ports.

use std::sync::Once;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::config::ProjectSettings;
use crate::platform;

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
        let has_service =
            settings.setup.is_some() || settings.jobs.is_some() || !settings.writable.is_empty();
        (has_service || !settings.env.is_empty() || self.were_used()).then_some(self)
    }
}

//! A clock that slows down when the machine is busy, so that load alone never causes a timeout.

use std::time::{Duration, Instant};

use crate::platform;

/// How often a wait looks at the clock, and for Ctrl-C.
pub const GLANCE: Duration = Duration::from_millis(25);

pub struct Clock {
    last_glance: Instant,
    elapsed: Duration,
}

impl Clock {
    pub fn start() -> Self {
        Self { last_glance: Instant::now(), elapsed: Duration::ZERO }
    }

    /// The time since the start, each stretch counted by the share of a core that a task could get in it.
    pub fn elapsed(&mut self) -> Duration {
        let stretch = self.last_glance.elapsed();
        if stretch >= GLANCE {
            let crowding = (platform::runnable_tasks() / platform::cores() as f64).max(1.0);
            // A long gap means that we did not run either: the machine slept or stalled.
            self.elapsed += stretch.min(10 * GLANCE).div_f64(crowding);
            self.last_glance = Instant::now();
        }
        self.elapsed
    }
}

//! Ctrl-C, as an error that every wait returns, so that a run unwinds and keeps what it has.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn listen() -> Result<()> {
    match ctrlc::set_handler(raise) {
        Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        done => Ok(done?),
    }
}

pub fn raise() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn happened() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    anyhow::ensure!(!happened(), "interrupted");
    Ok(())
}

//! Judging: turns a project's pending mutants into verdicts. Knows no language and no runner.

mod denied;
mod fast;
mod ledger;
mod lounge;
mod plain;
pub mod pool;
mod progress;
mod queue;
mod timings;
mod workshop;

use anyhow::Result;

pub use fast::MUTANTS_PER_WORKER;
pub use ledger::{Ledger, unjudged};
pub use lounge::Lounge;
pub use progress::Progress;
pub use timings::Timings;
pub use workshop::Workshop;

use crate::adapters::Adapter;
use crate::config::Engine;
use crate::platform;
use crate::source::SourceFile;
use crate::store::Past;
use denied::Denied;

/// Tests that fail this often in a row with no mutant, each time in a new copy, are not flaky but broken.
const TRIES_BEFORE_BROKEN: usize = 8;
const BROKEN: &str = "the tests no longer pass with no mutant: a mutant has left a service that they use broken. \
    Repair it, and give the project a `setup` command that resets it";

pub fn judge(
    adapter: &mut dyn Adapter,
    files: &[SourceFile],
    workshop: &mut Workshop,
    ledger: &Ledger,
    past: &Past,
) -> Result<()> {
    adapter.commands()?;
    workshop.open()?;
    if !platform::can_confine() {
        ledger.note(
            "this system cannot confine tests, so a mutant could write outside its scratch copy".into(),
        );
    }
    loop {
        let Err(error) = judge_once(adapter, files, workshop, ledger, past) else { return Ok(()) };
        let folder = error.downcast::<Denied>()?.safe_folder(workshop)?;
        ledger.note(format!("the tests need to write in {}, and may", folder.display()));
        workshop.allow_writes(folder);
    }
}

fn judge_once(
    adapter: &mut dyn Adapter,
    files: &[SourceFile],
    workshop: &mut Workshop,
    ledger: &Ledger,
    past: &Past,
) -> Result<()> {
    let mut habits = plain::Habits::default();
    if workshop.engine == Engine::Fast {
        habits = fast::judge(adapter, files, workshop, ledger, past)?;
    }
    plain::judge(adapter, files, workshop, ledger, habits)
}

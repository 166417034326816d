//! The last word on mutants that no test noticed: the test command may reject them as it loads them.

use anyhow::Result;

use super::worker::Worker;
use crate::engine::{Ledger, queue};
use crate::verdict::{MutantRef, Rung, Status, Verdict};

pub fn settle_unnoticed(
    workers: &mut [Worker],
    ledger: &Ledger,
    status: Status,
    unnoticed: Vec<(MutantRef, Rung)>,
) -> Result<()> {
    let shares = unnoticed.chunks(unnoticed.len().div_ceil(workers.len()).max(1)).collect();
    queue::drain(workers, [shares], |worker, share: &[(MutantRef, Rung)]| {
        let (outfit, mutants): (_, Vec<_>) =
            (worker.outfit, share.iter().map(|(mutant, _)| *mutant).collect());
        let rejected = outfit.adapter.rejects(worker.sandbox()?, outfit.files, &mutants)?;
        for &(mutant, rung) in share {
            let killed = |why| Verdict::new(Status::Killed, rung).because(why);
            ledger.settle(mutant, rejected.get(&mutant).map_or_else(|| Verdict::new(status, rung), killed));
        }
        Ok(())
    })?;
    Ok(())
}

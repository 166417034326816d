//! The last word on mutants that no test noticed: the test command may reject them as it loads them.

use anyhow::Result;

use super::worker::Worker;
use crate::engine::{Ledger, queue};
use crate::verdict::{MutantRef, Status, Verdict};

pub fn settle_unnoticed(
    workers: &mut [Worker],
    ledger: &Ledger,
    unnoticed: Vec<(MutantRef, Verdict)>,
) -> Result<()> {
    let shares = unnoticed.chunks(unnoticed.len().div_ceil(workers[0].outfit.seated).max(1)).collect();
    queue::drain(workers, [shares], |worker, share: &[(MutantRef, Verdict)]| {
        let (outfit, mutants): (_, Vec<_>) =
            (worker.outfit, share.iter().map(|(mutant, _)| *mutant).collect());
        let rejected = outfit.adapter.rejects(worker.sandbox()?, outfit.files, &mutants)?;
        for (mutant, verdict) in share {
            let killed =
                Verdict { status: Status::Killed, judged_by: verdict.judged_by, ..Verdict::default() };
            let killed = rejected.get(mutant).map(|why| killed.because(why));
            ledger.settle(*mutant, killed.unwrap_or_else(|| verdict.clone()));
        }
        Ok(())
    })?;
    Ok(())
}

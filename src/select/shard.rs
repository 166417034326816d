//! One shard's mutants.

use blake3::Hasher;

use crate::config::{Part, Shard};
use crate::source::SourceFile;

/// Deals the mutants like cards. Neighbours cost about the same, so the parts do too.
pub fn deal(Shard { index, count }: Shard, files: &mut [&mut SourceFile]) -> Part {
    let mut plan = Hasher::new();
    // Ignored mutants cost nothing, and are dealt from a pack of their own.
    let mut dealt = [0, 0];
    for file in files.iter_mut().filter(|file| !file.mutants.is_empty()) {
        plan.update(file.name.as_bytes()).update(blake3::hash(file.text.as_bytes()).as_bytes());
        file.mutants.retain(|mutant| {
            let pack = u8::from(mutant.ignored.is_some());
            plan.update(mutant.id.as_bytes()).update(&[pack]);
            let dealt = &mut dealt[usize::from(pack)];
            *dealt = *dealt % count + 1;
            *dealt == index
        });
    }
    Part { index, count, plan: plan.finalize().to_hex()[..16].to_owned() }
}

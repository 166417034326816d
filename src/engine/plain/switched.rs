//! A test command that no worker can drive: it runs on the woven text, with each mutant chosen by a variable.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use anyhow::Result;

use super::{Habits, Plain};
use crate::adapters::{Adapter, Furnishing};
use crate::engine::fast::{LARGEST_FAMILY, Rivals};
use crate::engine::{Ledger, Workshop};
use crate::problem::Problem;
use crate::protocol::{ON_VARIABLE, SITES_VARIABLE, Site, Switch, TRAIL_VARIABLE};
use crate::scratch::Sandbox;
use crate::verdict::{MutantRef, Rung, Status, Verdict};
use crate::weave::Loom;

const TRAIL: &str = "trail";

pub(super) struct Switches<'a> {
    loom: &'a Loom<'a>,
    by_mutant: BTreeMap<MutantRef, Switch>,
}

/// Judges the mutants that have a switch, or says why the woven text does not serve.
pub fn judge(
    adapter: &dyn Adapter,
    loom: &Loom,
    workshop: &Workshop,
    ledger: &Ledger,
) -> Result<Result<Habits, String>> {
    let by_mutant = loom.hosted().into_iter().map(|hosted| (hosted.mutant, hosted.switch)).collect();
    let switches = Switches { loom, by_mutant };
    let mut plain = Plain::new(adapter, loom.files, workshop, ledger, Some(&switches))?;
    let (mut hands, _ports) = match plain.start(&Habits::default()) {
        Ok(started) => started,
        Err(error) if error.is::<Problem>() => return Ok(Err("they fail on the woven text".into())),
        Err(error) => return Err(error),
    };
    let trail = fs::read_to_string(plain.sandbox(&mut hands[0])?.board.join(TRAIL)).unwrap_or_default();
    let reached: HashSet<Site> = trail.lines().flat_map(str::parse).collect();
    if reached.is_empty() {
        return Ok(Err("no switch is visited under the test command".into()));
    }
    for (&mutant, _) in switches.by_mutant.iter().filter(|(_, switch)| !reached.contains(&switch.0)) {
        ledger.settle(mutant, Verdict::new(Status::NoCoverage, Rung::Reach));
    }
    let judged = plain.judge_all(&mut hands, |mutant| switches.by_mutant.contains_key(mutant));
    let (habits, is_unproven) = (plain.habits(), |mutant| ledger.verdict(mutant).status.is_undetected());
    let unproven: Vec<_> = switches.by_mutant.keys().copied().filter(|&mutant| is_unproven(mutant)).collect();

    // The command may check types or style, or start a process that sees no variable. Only a splice shows that.
    // A checker passes over dead code, so where no compiler has judged each mutant, neighbours are kept apart.
    let apart = if adapter.commands()?.build.is_some() { 1 } else { LARGEST_FAMILY };
    let of = |&MutantRef { file, index }: &MutantRef| &loom.files[file].mutants[index];
    let are_kin = |one: &MutantRef, other: &MutantRef| {
        one.file == other.file && of(one).function.is_some() && of(one).function == of(other).function
    };
    let places = unproven.chunk_by(are_kin).flat_map(|function| function.chunks(apart)).flat_map(|family| {
        let spans = family.iter().map(|mutant| of(mutant).with_next_byte());
        let span = spans.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end));
        vec![(family[0].file, span.unwrap_or_default()); family.len()]
    });
    let groups = Rivals::new(places).layers();
    let groups = groups.into_iter().map(|group| group.into_iter().map(|at| unproven[at]).collect());
    ledger.stage("confirming survivors");
    let doubted =
        judged.and_then(|()| plain.splicing(&mut hands)?.failing_together(&mut hands, groups.collect()));
    let retracted: HashSet<&MutantRef> = doubted.as_ref().unwrap_or(&unproven).iter().collect();
    ledger.retract(|mutant, _| retracted.contains(&mutant));
    doubted.map(|_| Ok(habits))
}

impl Switches<'_> {
    /// Gives a plain copy the woven text, with no mutant on.
    pub fn furnish(&self, adapter: &dyn Adapter, sandbox: &mut Sandbox) -> Result<()> {
        for (index, file) in self.loom.files.iter().enumerate() {
            sandbox.write(file, &self.loom.weave(index).text)?;
        }
        let env = [
            (ON_VARIABLE, "".into()),
            (SITES_VARIABLE, self.loom.sites().to_string().into()),
            (TRAIL_VARIABLE, sandbox.board.join(TRAIL).into()),
        ];
        let env = env.into_iter().map(|(name, value)| (name.into(), value)).collect();
        sandbox.add(Furnishing { env, ..Furnishing::default() });
        sandbox.add(adapter.equip(sandbox)?);
        Ok(())
    }

    /// The same copy, with a mutant on.
    pub fn with(&self, sandbox: &Sandbox, mutant: MutantRef) -> Sandbox {
        // Only the baseline's is read, and it would grow with every run.
        let _ = fs::remove_file(sandbox.board.join(TRAIL));
        let (mut sandbox, Switch(site, arm)) = (sandbox.clone(), self.by_mutant[&mutant]);
        let env = vec![(ON_VARIABLE.into(), format!("{site}:{arm}").into())];
        sandbox.add(Furnishing { env, ..Furnishing::default() });
        sandbox
    }
}

//! One run of the project's commands, with a mutant or with none.

use anyhow::Result;

use super::{Hand, Plain};
use crate::scratch::Sandbox;
use crate::verdict::{MutantRef, Rung, Status, Verdict};

impl Plain<'_> {
    pub(super) fn control(&self, hand: &mut Hand) -> Result<bool> {
        Ok(self.build_and_test(self.sandbox(hand)?)?.status == Status::Survived)
    }

    pub(super) fn trial(&self, hand: &mut Hand, mutant: MutantRef) -> Result<Verdict> {
        match self.switches {
            Some(switches) => self.build_and_test(&switches.with(self.sandbox(hand)?, mutant)),
            None => self.spliced_trial(hand, &[mutant]),
        }
    }

    /// The mutants are in order of position, and none overlaps another.
    pub(super) fn spliced_trial(&self, hand: &mut Hand, mutants: &[MutantRef]) -> Result<Verdict> {
        let (sandbox, by_file) =
            (self.sandbox(hand)?, || mutants.chunk_by(|one, other| one.file == other.file));
        for own in by_file() {
            let file = &self.files[own[0].file];
            sandbox.write(file, &file.spliced_all(own.iter().map(|mutant| mutant.index)))?;
        }
        let verdict = self.build_and_test(sandbox)?;
        if let Some((sandbox, inventory)) = &mut hand.copy {
            for file in by_file().map(|own| &self.files[own[0].file]) {
                sandbox.write(file, &file.text)?;
                // The file's new time is what tells build tools that it changed back.
                inventory.accept(&sandbox.path_of(file)?);
            }
        }
        Ok(verdict)
    }

    fn build_and_test(&self, sandbox: &Sandbox) -> Result<Verdict> {
        if let Some(build) = self.commands.build.as_ref().filter(|_| self.switches.is_none())
            && !sandbox.run(sandbox.shell(build), self.limits.0)?.passed()
        {
            return Ok(Verdict::new(Status::CompileError, Rung::Plain));
        }
        let status = match sandbox.run(sandbox.shell(self.test_command()), self.limits.1)?.status {
            Some(status) if status.success() => Status::Survived,
            Some(_) => Status::Killed,
            None => Status::Timeout,
        };
        Ok(Verdict::new(status, self.rung()))
    }
}

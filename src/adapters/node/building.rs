//! Runs the steps that come before the tests, once, on the woven text.

use std::fs;
use std::path::Path;
use std::slice;

use anyhow::{Context, Result};

use super::choice::{only_checks_types, spelled};
use super::command::Step;
use super::manifest::{Manifest, numbers};
use super::outputs::Outputs;
use crate::protocol::{ON_VARIABLE, SITES_VARIABLE, TRAIL_VARIABLE};
use crate::scratch::Sandbox;
use crate::weave::Loom;

const FIRST_WITH_NO_CHECK: [u32; 2] = [5, 6];
/// How `tsc` exits when it has found errors and written its output all the same.
const EMITTED_WITH_ERRORS: i32 = 2;

#[derive(Default)]
pub struct Build {
    pub outputs: Outputs,
    /// A step ran woven code, so a mutant can change what that step does.
    pub runs_the_code: bool,
}

impl Build {
    /// Returns how many steps need never run again, or why the woven text does not build.
    pub fn run(
        &mut self,
        steps: &[Step],
        manifest: &Manifest,
        root: &Path,
        sandbox: &Sandbox,
        loom: &Loom,
    ) -> Result<Result<usize, String>> {
        if steps.is_empty() {
            return Ok(Ok(0));
        }
        for (index, file) in loom.files.iter().enumerate() {
            sandbox.write(file, &loom.weave(index).text)?;
        }
        let copy = sandbox.counterpart(root).context("the project is outside its root")?;
        self.outputs.expect(&copy);
        let (trail, mut done) = (sandbox.board.join("build-trail"), 0);
        fs::write(&trail, "")?;
        for step in steps {
            if !only_checks_types(step) {
                let own = spelled(slice::from_ref(step), manifest)?;
                let mut command = sandbox.shell(&format!("{own}{}", without_checks(step, manifest)));
                command.env(ON_VARIABLE, "").env(TRAIL_VARIABLE, &trail);
                command.env(SITES_VARIABLE, loom.sites().to_string());
                let finished = sandbox.run(command, None)?;
                let has_emitted = matches!(step, Step::Tsc(..))
                    && finished.status.and_then(|status| status.code()) == Some(EMITTED_WITH_ERRORS);
                if !finished.passed() && !has_emitted {
                    return Ok(Err(format!("`{own}` fails on the woven text")));
                }
            }
            self.runs_the_code |= fs::metadata(&trail)?.len() > 0;
            if self.runs_the_code {
                break;
            }
            done += 1;
        }
        self.outputs.keep(&copy, sandbox)?;
        Ok(Ok(done))
    }
}

/// Woven text has no types to speak of. typecheck.rs checks those of the mutants.
fn without_checks(step: &Step, manifest: &Manifest) -> &'static str {
    let version = || manifest.installed("typescript").map(|compiler| numbers(compiler.version()));
    match step {
        Step::Tsc(..) if version() >= Some(FIRST_WITH_NO_CHECK.into()) => " --noCheck",
        Step::Tsc(..) => " --noEmitOnError false",
        _ => "",
    }
}

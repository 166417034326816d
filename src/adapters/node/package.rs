//! One Node package: its commands, its woven build and its workers.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::building::Build;
use super::choice::{Choice, node_version, quoted, script, spelled};
use super::hoisting::splice_undeclaring;
use super::manifest::{Manifest, Runner};
use super::typecheck;
use super::workspace::Workspace;
use crate::adapters::{Adapter, Built, Commands, Furnishing};
use crate::assets;
use crate::problem::Problem;
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::{MutantRef, Rung};
use crate::weave::Loom;

pub struct Package {
    manifest: Manifest,
    workspace: Option<Arc<Workspace>>,
    choice: Choice,
    build: Build,
    /// With no worker, the steps that follow the build.
    test_after_build: Option<String>,
    has_components: bool,
}

impl Package {
    pub fn new(manifest: Manifest, test_command: Option<&str>) -> Self {
        Self {
            workspace: Workspace::around(&manifest),
            choice: Choice::new(&manifest, test_command),
            manifest,
            build: Build::default(),
            test_after_build: None,
            has_components: false,
        }
    }
}

/// Woven text has no types to speak of.
fn untyped() -> (OsString, OsString) {
    ("TS_NODE_LOG_ERROR".into(), "true".into())
}

impl Adapter for Package {
    fn root(&self) -> Option<PathBuf> {
        self.workspace.as_ref().map(|workspace| workspace.root.dir.clone())
    }

    fn commands(&self) -> Result<Commands> {
        let dir = self.manifest.dir.display();
        if self.choice.steps.is_empty() && !self.manifest.has_test_files() {
            let next = "write a test for mocha, jest, vitest or node:test, or pass --test-command";
            return Err(Problem::red(format!("{dir} has no tests"), next).for_lack_of_tests().into());
        } else if self.choice.steps.is_empty() {
            let next =
                "install mocha, jest or vitest, add a `test` script to package.json, or pass --test-command";
            return Err(Problem::usage(format!("no test runner is installed in {dir}"), next).into());
        }
        let found = spelled(&self.choice.steps, &self.manifest)?;
        Ok(Commands { test: self.choice.given.clone().unwrap_or(found), build: None })
    }

    fn versions(&self) -> String {
        let runner = self.choice.call().and_then(|call| self.manifest.installed(call.runner.name()));
        let runner = runner.as_ref().map_or("", Manifest::version);
        format!("{} {runner} {}", node_version(), self.manifest.installation())
    }

    fn variables(&self) -> &'static [&'static str] {
        &["NODE_", "BABEL_", "TS_NODE_", "TSX_", "MOCHA_", "JEST_", "VITE"]
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        let programs =
            self.manifest.dir.ancestors().map(|dir| dir.join("node_modules/.bin")).filter(|dir| dir.is_dir());
        let programs = programs.map(|dir| sandbox.counterpart(&dir).unwrap_or(dir));
        let path =
            env::join_paths(programs.chain(env::split_paths(&sandbox.variable("PATH").unwrap_or_default())))?;
        let mut env = vec![
            ("PATH".into(), path),
            ("npm_package_name".into(), self.manifest.name().into()),
            ("npm_package_version".into(), self.manifest.version().into()),
            ("npm_config_logs_dir".into(), sandbox.temp.clone().into()),
            ("npm_config_update_notifier".into(), "false".into()),
        ];
        env.extend((!sandbox.is_plain).then(untyped));
        Ok(Furnishing { env, writable: Vec::new() })
    }

    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        if self.choice.has_threshold {
            return Ok(Built::Unsupported("a coverage threshold can fail its test command".into()));
        }
        assets::unpack_adapter("node", &sandbox.shared)?;
        loom.define("runtime", serde_json::to_string(&sandbox.shared.join("node/runtime.cjs"))?);
        splice_undeclaring(loom);
        self.has_components = loom.files.iter().any(|file| file.language.embeds_its_parent());

        let (steps, has_worker) = (&self.choice.steps, self.why_no_worker().is_none());
        let most = if has_worker { steps.len() - 1 } else { self.choice.compiling_steps() };
        let root = self.root().unwrap_or_else(|| self.manifest.dir.clone());
        let done = match self.build.run(&steps[..most], &self.manifest, &root, sandbox, loom)? {
            Ok(done) => done,
            Err(why) => return Ok(Built::Unsupported(why)),
        };
        if has_worker && done == most {
            return Ok(Built::Woven);
        }
        let done = done.min(self.choice.compiling_steps());
        self.test_after_build = (done > 0).then(|| spelled(&steps[done..], &self.manifest)).transpose()?;
        Ok(Built::Switchable)
    }

    fn why_no_worker(&self) -> Option<String> {
        let is_early = self.choice.call().is_some() && self.build.runs_the_code;
        (self.choice.why_no_worker(&self.manifest))
            .or_else(|| is_early.then(|| "a step before the runner runs the project's code".into()))
    }

    fn test_after_build(&self) -> Option<&str> {
        self.test_after_build.as_deref()
    }

    fn equip(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        if self.test_after_build.is_some() {
            self.build.outputs.put_into(sandbox)?;
        }
        let mut env = vec![untyped()];
        if self.has_components {
            let mut options = sandbox.variable("NODE_OPTIONS").unwrap_or_default();
            let guest = serde_json::to_string(&sandbox.shared.join("node/guest.cjs"))?;
            options.push(format!(" --require {guest}"));
            env.push(("NODE_OPTIONS".into(), options));
        }
        Ok(Furnishing { env, writable: Vec::new() })
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        let call = self.choice.call().context("the project has no known runner")?;
        self.build.outputs.put_into(sandbox)?;
        let ours = sandbox.shared.join("node");
        let node = format!("exec sh {} node --expose-internals", quoted(&ours.join("supervise.sh"))?);
        let worker = quoted(&ours.join(call.runner.folder()).join("worker.cjs"))?;
        Ok(sandbox.shell(&call.spelled(&node, &format!("{worker} {}", script(call, &self.manifest)?))))
    }

    /// A splice would have to be built.
    fn splice_rung(&self) -> Option<Rung> {
        (!self.choice.builds()).then_some(Rung::Fresh)
    }

    fn found_no_tests(&self, output: &str) -> bool {
        ["No test files found", "No tests found"].iter().any(|words| output.contains(words))
            && !self.manifest.has_test_files()
    }

    fn reads_tests_late(&self) -> bool {
        self.choice.steps.len() == 1
    }

    /// Under mocha, a hook outside any `describe` runs for the tests of every file.
    fn affects_other_tests(&self, text: &str) -> bool {
        let is_hook =
            |line: &str| ["before", "after", "setup(", "teardown("].iter().any(|hook| line.starts_with(hook));
        self.choice.call().is_some_and(|call| call.runner == Runner::Mocha) && text.lines().any(is_hook)
    }

    fn dependents(&self, within: &Path) -> Vec<PathBuf> {
        self.workspace.iter().flat_map(|workspace| workspace.dependents(&self.manifest, within)).collect()
    }

    fn rejects(
        &self,
        sandbox: &Sandbox,
        files: &[SourceFile],
        mutants: &[MutantRef],
    ) -> Result<HashMap<MutantRef, String>> {
        typecheck::rejects(&self.manifest, &self.choice.steps, &self.build.outputs, sandbox, files, mutants)
    }
}

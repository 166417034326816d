//! Node projects, tested by mocha, jest or vitest.

mod choice;
mod command;
mod hoisting;
mod manifest;
mod typecheck;
mod workspace;

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{Adapter, Built, Commands, Furnishing, Role, Toolchain};
use crate::assets;
use crate::problem::Problem;
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::{MutantRef, Rung};
use crate::weave::{Loom, Place};
use choice::Choice;
use command::Call;
use manifest::{Manifest, Runner};

pub struct Node;

impl Toolchain for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["javascript", "typescript", "tsx"]
    }

    /// A package with no tests of its own belongs to the one around it that has them.
    fn is_project(&self, dir: &Path) -> bool {
        let runs_tests = |outer: Manifest| outer.has_tests() && !workspace::delegates_tests(&outer);
        let is_part = |manifest: Manifest| !manifest.has_tests() && manifest.outer().any(runs_tests);
        dir.join("package.json").is_file() && !Manifest::read(dir).is_ok_and(is_part)
    }

    fn role(&self, path: &Path) -> Option<Role> {
        let is_installed = path.parent()?.ends_with("node_modules");
        match path.file_name()?.to_str()? {
            "node_modules" => Some(Role::FolderOfLinks),
            ".nyc_output" | ".stryker-tmp" => Some(Role::Output),
            ".cache" | ".tmp" | ".vite" | ".vite-temp" | ".vitest" | ".vitest-cache" if is_installed => {
                Some(Role::Output)
            }
            // These hold links to a workspace's own packages.
            name if is_installed && (name == ".bin" || name.starts_with('@')) => Some(Role::FolderOfLinks),
            _ => None,
        }
    }

    fn open(&self, dir: &Path, test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        let is_loose = !dir.join("package.json").exists();
        let manifest = if is_loose { Manifest::empty(dir) } else { Manifest::read(dir)? };
        Ok(Box::new(Package { choice: Choice::new(&manifest, test_command), manifest }))
    }
}

struct Package {
    manifest: Manifest,
    choice: Choice,
}

fn quoted(path: &Path) -> Result<String> {
    Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned())
}

impl Package {
    /// The runner's own script, quoted for the shell.
    fn script(&self, call: &Call) -> Result<String> {
        if which::which("node").is_err() {
            return Err(Problem::usage("node is not on PATH", "install Node.js").into());
        }
        let name = call.runner.name();
        let script =
            self.manifest.installed(name).and_then(|runner| runner.program(name)).ok_or_else(|| {
                Problem::usage(
                    format!("{name} is not installed in {}", self.manifest.dir.display()),
                    "install the project's dependencies, for instance with `npm install`",
                )
            })?;
        quoted(&script)
    }
}

impl Adapter for Package {
    fn root(&self) -> Option<PathBuf> {
        self.manifest.outer().find(Manifest::is_workspace).map(|workspace| workspace.dir)
    }

    fn commands(&self) -> Result<Commands> {
        let test = match &self.choice {
            Choice::Opaque(command) => command.clone(),
            Choice::Given(command, call) => self.script(call).map(|_| command.clone())?,
            Choice::Found(call) if call.node_flags.is_empty() => {
                self.script(call).map(|_| call.spelled("env", call.runner.name()))?
            }
            Choice::Found(call) => call.spelled("node", &self.script(call)?),
            Choice::None if !self.manifest.has_test_files() => anyhow::bail!(
                Problem::red(
                    format!("{} has no tests", self.manifest.dir.display()),
                    "write a test for mocha, jest or vitest, or pass --test-command",
                )
                .for_lack_of_tests()
            ),
            Choice::None => anyhow::bail!(Problem::usage(
                format!("no test runner is installed in {}", self.manifest.dir.display()),
                "install mocha, jest or vitest, add a `test` script to package.json, or pass --test-command",
            )),
        };
        Ok(Commands { test, build: None })
    }

    fn versions(&self) -> String {
        let node =
            Command::new("node").arg("--version").output().map(|output| output.stdout).unwrap_or_default();
        let runner = self.choice.call().and_then(|call| self.manifest.installed(call.runner.name()));
        let runner = runner.as_ref().map_or("", Manifest::version);
        format!("{} {runner} {}", String::from_utf8_lossy(&node).trim(), self.manifest.installation())
    }

    fn variables(&self) -> &'static [&'static str] {
        &["NODE_", "BABEL_", "TS_NODE_", "TSX_", "MOCHA_", "JEST_", "VITE"]
    }

    fn furnish(&self, sandbox: &Sandbox) -> Result<Furnishing> {
        let programs =
            self.manifest.dir.ancestors().map(|dir| dir.join("node_modules/.bin")).filter(|dir| dir.is_dir());
        let programs = programs.map(|dir| sandbox.counterpart(&dir).unwrap_or(dir));
        let path =
            env::join_paths(programs.chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?;
        let mut env = vec![
            ("PATH".into(), path),
            ("npm_package_name".into(), self.manifest.name().into()),
            ("npm_package_version".into(), self.manifest.version().into()),
            ("npm_config_logs_dir".into(), sandbox.temp.clone().into()),
            ("npm_config_update_notifier".into(), "false".into()),
        ];
        if !sandbox.is_plain {
            // Woven text has no types to speak of.
            env.push(("TS_NODE_LOG_ERROR".into(), "true".into()));
        }
        Ok(Furnishing { env, writable: Vec::new() })
    }

    fn build(&mut self, sandbox: &Sandbox, loom: &mut Loom) -> Result<Built> {
        if self.choice.call().is_none() {
            return Ok(Built::Unsupported(
                "its test command is not one plain call of mocha, jest or vitest".into(),
            ));
        }
        assets::unpack_adapter("node", &sandbox.shared)?;
        loom.define("runtime", serde_json::to_string(&sandbox.shared.join("node/runtime.cjs"))?);
        splice_undeclaring(loom);
        Ok(Built::Woven)
    }

    fn worker(&self, sandbox: &Sandbox) -> Result<Command> {
        let call = self.choice.call().context("the project has no known runner")?;
        let ours = sandbox.shared.join("node");
        let node = format!("exec sh {} node --expose-internals", quoted(&ours.join("supervise.sh"))?);
        let worker = quoted(&ours.join(call.runner.name()).join("worker.cjs"))?;
        Ok(sandbox.shell(&call.spelled(&node, &format!("{worker} {}", self.script(call)?))))
    }

    fn splice_rung(&self) -> Option<Rung> {
        Some(Rung::Fresh)
    }

    fn found_no_tests(&self, output: &str) -> bool {
        ["No test files found", "No tests found"].iter().any(|words| output.contains(words))
            && !self.manifest.has_test_files()
    }

    fn reads_tests_late(&self) -> bool {
        true
    }

    /// Under mocha, a hook outside any `describe` runs for the tests of every file.
    fn affects_other_tests(&self, text: &str) -> bool {
        let is_hook =
            |line: &str| ["before", "after", "setup(", "teardown("].iter().any(|hook| line.starts_with(hook));
        self.choice.call().is_some_and(|call| call.runner == Runner::Mocha) && text.lines().any(is_hook)
    }

    fn dependents(&self, within: &Path) -> Vec<PathBuf> {
        workspace::dependents(&self.manifest, within)
    }

    fn rejects(
        &self,
        sandbox: &Sandbox,
        files: &[SourceFile],
        mutants: &[MutantRef],
    ) -> Result<HashMap<MutantRef, String>> {
        typecheck::rejects(sandbox, files, mutants)
    }
}

fn splice_undeclaring(loom: &mut Loom) {
    let in_file = |(file, source): (usize, &SourceFile)| {
        let tree = source.language.parse(&source.text);
        let indices = (0..source.mutants.len())
            .filter(|&index| hoisting::undeclares(&tree, &source.text, &source.mutants[index]));
        indices.map(|index| MutantRef { file, index }).collect::<Vec<_>>()
    };
    for mutant in loom.files.par_iter().enumerate().flat_map(in_file).collect::<Vec<_>>() {
        if loom.host(mutant).is_some() {
            loom.take_out(mutant, Place::Spliced);
        }
    }
}

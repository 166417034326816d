//! Asks git what has changed. It uses only plumbing, which the user's settings do not alter, and writes
//! nothing to the repository.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::problem::Problem;

/// Where `origin/HEAD` is not set, the first of these that exists is the default branch.
const DEFAULT_BRANCHES: [&str; 6] = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "HEAD"];
const ALL_BRANCHES: &str = "origin '+refs/heads/*:refs/remotes/origin/*'";

pub struct Repository {
    pub top: PathBuf,
    index: PathBuf,
    objects: PathBuf,
    is_shallow: bool,
}

impl Repository {
    pub fn open(dir: &Path) -> Result<Self> {
        let asked = "rev-parse --show-toplevel --git-path index --git-path objects --is-shallow-repository";
        let answer = output(git(dir).args(asked.split(' '))).map_err(|problem| {
            let next = "install git and run polymut in a checkout, or give a diff with --in-diff";
            Problem::usage(format!("cannot read a git repository at {}", dir.display()), next)
                .cause(Problem::cause_of(&problem))
        })?;
        let mut paths = answer.split(|byte| *byte == b'\n').map(|line| dir.join(OsStr::from_bytes(line)));
        let [top, index, objects] = std::array::from_fn(|_| paths.next().unwrap_or_default());
        Ok(Self { top: top.canonicalize()?, index, objects, is_shallow: answer.ends_with(b"true\n") })
    }

    pub fn merge_base(&self, reference: &str) -> Result<String, Problem> {
        let fetch = match self.is_shallow {
            true => format!(
                "this clone is shallow, so run `git fetch --unshallow {ALL_BRANCHES}` (in GitHub Actions, check out with `fetch-depth: 0`)"
            ),
            false => format!("check its name, or run `git fetch {ALL_BRANCHES}`"),
        };
        let Some(commit) = self.commit(reference) else {
            let remote = format!("origin/{reference}");
            let next =
                if self.commit(&remote).is_some() { format!("did you mean `{remote}`?") } else { fetch };
            return Err(Problem::usage(format!("git knows no commit `{reference}`"), next));
        };
        self.answer(&["merge-base", &commit, "HEAD"]).ok_or_else(|| {
            let next =
                if self.is_shallow { fetch } else { "give a branch that this one was made from".into() };
            Problem::usage(format!("`{reference}` and HEAD have no merge base"), next)
        })
    }

    /// The merge base with the default branch. Before the first commit it is the empty tree.
    pub fn default_base(&self) -> Result<String> {
        match DEFAULT_BRANCHES.into_iter().find(|name| self.commit(name).is_some()) {
            Some(branch) => Ok(self.merge_base(branch)?),
            None => Ok(text(&output(git(&self.top).args(["hash-object", "-t", "tree", "--stdin"]))?)),
        }
    }

    /// From `base` to the working tree, for the files that matter: all that are tracked, and the others
    /// whose absolute path is wanted. Its paths start at the top, after `a/` and `b/`.
    pub fn diff(
        &self,
        base: &str,
        matters: fn(&Path) -> bool,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Result<String> {
        let listed = |arguments: &[&str]| -> Result<Vec<PathBuf>> {
            let names = output(git(&self.top).args(arguments))?;
            let paths = names.split(|byte| *byte == 0).map(|name| PathBuf::from(OsStr::from_bytes(name)));
            Ok(paths.filter(|path| matters(path)).collect())
        };
        let tracked = listed(&["diff-index", "-z", "--name-only", "--ignore-submodules", base, "--"])?;
        let mut untracked = listed(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        untracked.retain(|path| is_wanted(&self.top.join(path)) && !self.top.join(path).is_dir());
        // Naming each file could make too long a command.
        let kinds: BTreeSet<_> =
            tracked.iter().chain(&untracked).filter_map(|path| path.extension()).collect();
        if kinds.is_empty() {
            return Ok(String::new());
        }
        let stage = self.stage(&untracked)?;
        let options =
            "diff-index -U0 -M -l0 --text --ignore-cr-at-eol --ignore-submodules --no-ext-diff --no-textconv";
        let mut diff = self.git_on(&stage);
        diff.args(options.split(' '))
            .args([base, "--"])
            .args(kinds.iter().map(|kind| format!("*.{}", kind.display())));
        Ok(String::from_utf8_lossy(&output(&mut diff)?).into_owned())
    }

    /// A copy of the index with these files added, so that git sees them as new or renamed.
    fn stage(&self, untracked: &[PathBuf]) -> Result<TempDir> {
        let stage = tempfile::tempdir()?;
        if let Ok(modified) = self.index.metadata().and_then(|index| index.modified()) {
            let copy = stage.path().join("index");
            fs::copy(&self.index, &copy)?;
            // By this time git tells which files may have changed in the instant that they were staged.
            File::open(copy)?.set_modified(modified)?;
        }
        let mut names = tempfile::tempfile()?;
        names.write_all(
            &untracked
                .iter()
                .flat_map(|path| [path.as_os_str().as_bytes(), b"\0"])
                .collect::<Vec<_>>()
                .concat(),
        )?;
        names.rewind()?;
        output(
            self.git_on(&stage).args(["update-index", "--add", "--replace", "-z", "--stdin"]).stdin(names),
        )?;
        Ok(stage)
    }

    /// New objects go to the stage too.
    fn git_on(&self, stage: &TempDir) -> Command {
        let mut command = git(&self.top);
        command.env("GIT_INDEX_FILE", stage.path().join("index")).env("GIT_OBJECT_DIRECTORY", stage.path());
        // Quoted, since a colon would end the path.
        let objects = self.objects.to_string_lossy().replace('\\', r"\\").replace('"', r#"\""#);
        command.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", format!("\"{objects}\""));
        for setting in ["core.splitIndex=false", "core.safecrlf=false", "core.hooksPath=/dev/null"] {
            command.args(["-c", setting]);
        }
        command
    }

    fn commit(&self, reference: &str) -> Option<String> {
        self.answer(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")])
    }

    fn answer(&self, arguments: &[&str]) -> Option<String> {
        output(git(&self.top).args(arguments)).ok().map(|bytes| text(&bytes))
    }
}

fn git(dir: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .current_dir(dir)
        .env_remove("GIT_LITERAL_PATHSPECS")
        .env_remove("GIT_GLOB_PATHSPECS")
        .env_remove("GIT_NOGLOB_PATHSPECS");
    command
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let problem = Problem::usage("git failed", "check that `git status` works here");
    match command.output() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(problem.cause(text(&output.stderr)).into()),
        Err(error) => Err(problem.cause(format!("cannot start git: {error}")).into()),
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim().to_owned()
}

//! What `go list` knows of the packages.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::command::TestCommand;
use super::output_of;
use crate::scratch::Sandbox;
use crate::source::SourceFile;

const FIELDS: &str = "-json=ImportPath,Dir,Name,Standard,DepOnly,ForTest,GoFiles,CgoFiles,TestGoFiles,\
    XTestGoFiles,Imports,Deps";
/// The standard packages, with those below them, through which code can reach a file, a socket or a process.
const WAYS_OUT: [&str; 7] = ["C", "crypto/tls", "io/ioutil", "log/syslog", "net", "os", "syscall"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Package {
    pub import_path: String,
    pub dir: PathBuf,
    pub name: String,
    pub imports: Vec<String>,
    pub deps: Vec<String>,
    /// The file of its types, if that was asked for.
    pub export: PathBuf,
    /// The test command names it.
    #[serde(skip)]
    pub is_tested: bool,
    standard: bool,
    dep_only: bool,
    for_test: String,
    go_files: Vec<String>,
    cgo_files: Vec<String>,
    ignored_go_files: Vec<String>,
    test_go_files: Vec<String>,
    x_test_go_files: Vec<String>,
}

/// The packages of a build, by import path. One that is compiled again for a test is `path [tested.test]`.
pub struct Packages(HashMap<String, Package>);

pub fn list(
    sandbox: &Sandbox,
    command: &TestCommand,
    options: &[&str],
    named: &[String],
) -> Result<Vec<Package>> {
    if named.is_empty() {
        return Ok(Vec::new());
    }
    parse(output_of(sandbox, command.list(options, named).by(sandbox.command("go")))?.as_bytes())
}

fn parse(json: &[u8]) -> Result<Vec<Package>> {
    Ok(serde_json::Deserializer::from_slice(json).into_iter().collect::<Result<_, _>>()?)
}

fn folders<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(files.filter_map(Path::parent).map(|dir| dir.display().to_string())))
}

impl Package {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.go_files.iter().chain(&self.cgo_files).map(|name| self.dir.join(name))
    }

    pub fn test_files(&self) -> Vec<String> {
        [&self.test_go_files[..], &self.x_test_go_files].concat()
    }

    /// Neither a test's main package nor a variant for one.
    fn is_plain(&self) -> bool {
        self.for_test.is_empty() && !(self.name == "main" && self.import_path.ends_with(".test"))
    }
}

impl Packages {
    /// Those that the command builds, and the others that hold these files: a test may build them.
    pub fn of(sandbox: &Sandbox, command: &TestCommand, files: &[PathBuf]) -> Result<Self> {
        let mut all = list(sandbox, command, &["-test", "-deps", FIELDS], &command.patterns)?;
        all.iter_mut().for_each(|package| package.is_tested = package.is_plain() && !package.dep_only);
        let known: HashSet<&Path> = all.iter().map(|package| package.dir.as_path()).collect();
        let others = files.iter().filter(|file| file.parent().is_some_and(|dir| !known.contains(dir)));
        all.extend(list(sandbox, command, &["-e", FIELDS], &folders(others.map(PathBuf::as_path)))?);
        Ok(Self(all.into_iter().map(|package| (package.import_path.clone(), package)).collect()))
    }

    pub fn plain(&self) -> impl Iterator<Item = &Package> {
        self.0.values().filter(|package| package.is_plain())
    }

    /// A package, and all that is built for it and its tests.
    pub fn built_with<'a>(&'a self, package: &'a Package) -> impl Iterator<Item = &'a Package> {
        let root = self.0.get(&format!("{}.test", package.import_path)).unwrap_or(package);
        root.deps.iter().filter_map(|path| self.0.get(path)).chain([package])
    }

    pub fn is_sealed(&self, package: &Package) -> bool {
        let mut imports =
            self.built_with(package).filter(|part| !part.standard).flat_map(|part| &part.imports);
        !imports.any(|path| WAYS_OUT.iter().any(|way| Path::new(path).starts_with(way)))
    }
}

/// Marks the mutants of the files that build constraints leave out.
pub fn ignore_unbuilt(dir: &Path, command: &TestCommand, files: &mut [SourceFile]) {
    let may_be_left_out = |file: &&SourceFile| {
        file.path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'_'))
            || ["go:build", "+build", "\"C\""].iter().any(|mark| file.text.contains(mark))
    };
    let named = folders(files.iter().filter(may_be_left_out).map(|file| file.path.as_path()));
    if named.is_empty() {
        return;
    }
    // This is the user's own folder, whose go.mod must not change.
    let call = command.list(&["-e", "-find", "-mod=readonly", "-json=Dir,IgnoredGoFiles"], &named);
    let Ok(output) = call.by(Command::new("go")).current_dir(dir).env("PWD", dir).output() else { return };
    let packages = parse(&output.stdout).unwrap_or_default();
    let left_out: HashSet<PathBuf> = (packages.iter())
        .flat_map(|package| package.ignored_go_files.iter().map(|name| package.dir.join(name)))
        .collect();
    for file in files.iter_mut().filter(|file| left_out.contains(&file.path)) {
        for mutant in &mut file.mutants {
            mutant
                .ignored
                .get_or_insert_with(|| "its file's build constraints leave it out of this build".into());
        }
    }
}

//! What the build tells the workers. Its paths start from the project's folder, so they hold in every copy.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::analysis::Located;
use super::command::TestCommand;
use super::packages::{Package, Packages};
use crate::assets::{self, Adapters};
use crate::scratch::Sandbox;
use crate::weave::Loom;

/// Its variables are set first, since files are taken in order of name.
pub const RUNTIME_FILE: &str = "0_polymut.go";

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub command: TestCommand,
    pub compiled_in: Option<PathBuf>,
    /// In order of import path.
    pub tested: Vec<Tested>,
    /// The woven files, with loop counters and no switch.
    pub bare: Vec<(PathBuf, String)>,
    /// The name of the package in each folder that needs the runtime.
    woven: BTreeMap<PathBuf, String>,
}

/// A package that the test command names.
#[derive(Serialize, Deserialize)]
pub struct Tested {
    pub import_path: String,
    pub dir: PathBuf,
    pub test_files: Vec<String>,
    pub is_sealed: bool,
    /// The folders of the project's packages that it and its tests are built from.
    pub built_from: Vec<PathBuf>,
}

pub fn runtime(package: &str) -> Result<String> {
    let text = assets::text::<Adapters>("go/runtime/switches.go").context("an embedded file is missing")?;
    Ok(format!("package {package}\n{}", text.split_once("\npackage runtime").unwrap_or_default().1))
}

pub fn relative(path: &Path, dir: &Path) -> PathBuf {
    pathdiff::diff_paths(path, dir).unwrap_or_else(|| path.into())
}

impl Plan {
    pub fn new(
        sandbox: &Sandbox,
        command: TestCommand,
        packages: &Packages,
        files: &[Located],
        loom: &Loom,
    ) -> Self {
        let relative = |path: &Path| relative(path, &sandbox.dir);
        let tested = |package: &Package| Tested {
            import_path: package.import_path.clone(),
            dir: relative(&package.dir),
            test_files: package.test_files(),
            is_sealed: packages.is_sealed(package),
            built_from: (packages.built_with(package).filter(|part| part.dir.starts_with(&sandbox.home)))
                .map(|part| relative(&part.dir))
                .collect(),
        };
        let mut tested = Vec::from_iter(packages.plain().filter(|package| package.is_tested).map(tested));
        tested.sort_by(|one, other| one.import_path.cmp(&other.import_path));
        let woven = || files.iter().enumerate().filter(|(index, _)| loom.is_woven(*index));
        Self {
            command,
            compiled_in: Some(sandbox.dir.clone()),
            tested,
            bare: woven().map(|(index, file)| (relative(&file.path), loom.bare(index))).collect(),
            woven: woven()
                .filter_map(|(_, file)| file.package)
                .map(|it| (relative(&it.dir), it.name.clone()))
                .collect(),
        }
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(folder.join("plan.json"), serde_json::to_vec(self)?)?)
    }

    pub fn load(folder: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&fs::read(folder.join("plan.json"))?)?)
    }

    /// Lets `go` build the woven text in this copy.
    pub fn add_runtime(&self, sandbox: &Sandbox) -> Result<()> {
        self.woven
            .iter()
            .try_for_each(|(dir, name)| Ok(fs::write(runtime_in(sandbox, dir)?, runtime(name)?)?))
    }

    pub fn remove_runtime(&self, sandbox: &Sandbox) -> Result<()> {
        self.woven.keys().try_for_each(|dir| runtime_in(sandbox, dir).map(|path| drop(fs::remove_file(path))))
    }
}

fn runtime_in(sandbox: &Sandbox, dir: &Path) -> Result<PathBuf> {
    let real = sandbox.dir.join(dir).canonicalize()?;
    ensure!(real.starts_with(&sandbox.home), "{} is a link that leads out of the project", dir.display());
    Ok(real.join(RUNTIME_FILE))
}

//! Projects: where they are, their source files, and their mutants.

mod discover;
mod read;
pub mod scope;

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use crate::adapters::{Adapter, Toolchain};
use crate::config::{Origin, ProjectSettings, Settings};
use crate::mutate::Catalogue;
use crate::peers;
use crate::source::SourceFile;
pub use discover::repository_of;
use scope::Scope;

pub struct Project {
    /// Its folder, as reports show it.
    pub name: String,
    pub settings: ProjectSettings,
    /// The folder that is copied, which holds the project's.
    pub root: PathBuf,
    /// The highest folder that its tests can be expected to read.
    pub top: PathBuf,
    pub toolchain: &'static dyn Toolchain,
    pub adapter: Box<dyn Adapter>,
    pub files: Vec<SourceFile>,
    /// What was passed over, and why.
    pub skipped: Vec<String>,
}

pub fn find(settings: &Settings, scope: &Scope) -> Result<Vec<Project>> {
    discover::projects(settings, scope)?.into_iter().map(|found| Project::open(found, settings)).collect()
}

impl Project {
    fn open(found: discover::Found, all: &Settings) -> Result<Self> {
        let settings = all.for_project(&found.dir);
        let adapter = found.toolchain.open(&found.dir, settings.test_command.as_deref())?;
        let root = adapter.root().unwrap_or_else(|| found.dir.clone());
        let around = adapter.surroundings();
        let top = [Some(root.as_path()), Some(&all.dir), repository_of(&root), around.as_deref()]
            .into_iter()
            .flatten()
            .filter(|top| root.starts_with(top))
            .min_by_key(|top| top.as_os_str().len())
            .unwrap_or(&root)
            .into();
        let relative = found.dir.strip_prefix(&all.dir).ok().filter(|path| *path != Path::new(""));
        let name = relative.unwrap_or(Path::new(".")).to_string_lossy().into_owned();

        let (files, mut skipped): (_, Vec<_>) =
            found.files.par_iter().partition_map(|file| match read::source(file, &*adapter) {
                Ok(source) => rayon::iter::Either::Left(source),
                Err(why) => rayon::iter::Either::Right(format!("skipped {}: {why}", file.name)),
            });
        if relative.is_some() && !matches!(all.origin, Origin::Own) {
            skipped.extend(peers::unread(&found.dir, &name));
        }
        Ok(Self { name, settings, root, top, toolchain: found.toolchain, adapter, files, skipped })
    }

    /// The folders of the projects whose tests also judge this one's mutants. A test command of its own is all
    /// that the user wants run.
    pub fn dependents(&self, all: &Settings) -> Vec<PathBuf> {
        let found = self.settings.test_command.is_none().then(|| self.adapter.dependents(&all.dir));
        found.into_iter().flatten().filter(|dir| !all.for_project(dir).skip).collect()
    }

    /// One of those, with no files of its own and a root that holds this one's.
    pub fn dependent(&self, dir: &Path, all: &Settings) -> Result<Self> {
        let found = discover::Found { dir: dir.into(), toolchain: self.toolchain, files: Vec::new() };
        let dependent = Self::open(found, all)?;
        let root = dependent.root.ancestors().find(|root| self.root.starts_with(root));
        Ok(Self { root: root.unwrap_or(&dependent.top).into(), ..dependent })
    }

    pub fn dir(&self) -> &Path {
        &self.settings.path
    }

    /// Fills in each file's mutants, and drops the files that have none.
    pub fn mutate(&mut self, catalogue: &Catalogue, scope: &Scope) {
        let find = |file: &mut SourceFile| {
            let mut found = catalogue.find(file);
            scope.narrow(file, &mut found.mutants);
            file.mutants = found.mutants;
            let skipped = found.skipped.iter().map(|why| format!("skipped {}: {why}", file.name));
            skipped.chain(found.notes.iter().map(|note| format!("{}:{note}", file.name))).collect()
        };
        let skipped: Vec<Vec<String>> = self.files.par_iter_mut().map(find).collect();
        self.skipped.extend(skipped.into_iter().flatten());
        self.files.retain(|file| !file.mutants.is_empty());
        if !self.files.iter().any(|file| catalogue.counts_unbuilt(file.language)) {
            self.adapter.ignore_unbuilt(&mut self.files);
        }
    }
}

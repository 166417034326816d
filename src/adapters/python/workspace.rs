//! The other packages of a repository whose tests run a package's code.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use super::{MANIFESTS, Python};
use crate::adapters::Toolchain;
use crate::scratch;

/// A root with one of these tests its packages together.
const ROOT_MARKS: [&str; 4] = ["[tool.pytest", "[pytest]", "[tool:pytest]", "[tool.uv.workspace]"];

struct Package {
    dir: PathBuf,
    manifests: String,
}

impl Package {
    fn read(dir: &Path) -> Self {
        let names = MANIFESTS.iter().chain(&["requirements.txt", "requirements-dev.txt"]);
        let texts = names.filter_map(|name| fs::read_to_string(dir.join(name)).ok());
        Self { dir: dir.into(), manifests: Vec::from_iter(texts).join("\n") }
    }

    /// Matches its name as a requirement, or its folder's at the end of a path.
    fn mention(&self) -> Option<Regex> {
        let declared = Regex::new(r#"(?m)^\s*name\s*=\s*["']?([\w.-]+)"#).ok()?.captures(&self.manifests);
        let folder = regex::escape(&self.dir.file_name()?.to_string_lossy());
        // In a package's name, these three are one letter.
        let name =
            declared.map_or(folder.clone(), |found| found[1].replace(['_', '.'], "-").replace('-', "[-_.]"));
        Regex::new(&format!(r#"(?im)(^\s*|["']){name}\s*($|["'\[<>=~!;@])|/{folder}\b"#)).ok()
    }
}

pub fn dependents(dir: &Path, within: &Path) -> Vec<PathBuf> {
    let mut outer = dir.ancestors().skip(1).take_while(|outer| outer.starts_with(within)).map(Package::read);
    let Some(root) = outer.find(|outer| ROOT_MARKS.iter().any(|mark| outer.manifests.contains(mark))) else {
        return Vec::new();
    };
    let mut walk = ignore::WalkBuilder::new(&root.dir);
    walk.filter_entry(|entry| entry.path().is_dir() && scratch::role(entry.path()).is_none())
        .sort_by_file_name(Ord::cmp);
    let folders =
        walk.build().flatten().skip(1).filter(|entry| entry.path() != dir && Python.is_project(entry.path()));
    let mut others: Vec<Package> = folders.map(|entry| Package::read(entry.path())).collect();
    let (mut used, mut dependents) = (Vec::from_iter(Package::read(dir).mention()), Vec::new());
    while let Some(at) =
        others.iter().position(|other| used.iter().any(|name| name.is_match(&other.manifests)))
    {
        let user = others.remove(at);
        used.extend(user.mention());
        dependents.push(user.dir);
    }
    if ["tests", "test"].iter().any(|own| root.dir.join(own).is_dir()) {
        dependents.push(root.dir);
    }
    dependents
}

//! The other packages of a workspace whose tests run a package's code.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::manifest::Manifest;

/// Whether this is a workspace whose `test` script runs each package's own.
pub fn delegates_tests(manifest: &Manifest) -> bool {
    static EACH_PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\s(--workspaces?|-ws?|-r|--recursive|--filter)\b|\b(workspaces|turbo|lerna|nx|wsrun)\s")
            .expect("it is valid")
    });
    manifest.is_workspace() && manifest.scripts().get("test").is_some_and(|test| EACH_PACKAGE.is_match(test))
}

pub fn dependents(package: &Manifest, within: &Path) -> Vec<PathBuf> {
    let Some(root) = package.outer().find(Manifest::is_workspace).filter(|root| root.dir.starts_with(within))
    else {
        return Vec::new();
    };
    if !delegates_tests(&root) {
        // One run of a runner at the root has every package's tests.
        return Vec::from_iter(root.scripts().contains_key("test").then(|| root.dir.clone()));
    }
    let walk =
        ignore::WalkBuilder::new(&root.dir).filter_entry(|entry| entry.file_name() != "node_modules").build();
    let manifests = walk.flatten().filter(|entry| entry.file_name() == "package.json");
    let mut others: Vec<Manifest> = (manifests
        .filter_map(|entry| Manifest::read(entry.path().parent()?).ok()))
    .filter(|other| other.dir != package.dir && other.dir != root.dir)
    .collect();
    others.sort_by(|one, other| one.dir.cmp(&other.dir));
    let (mut used, mut dependents) = (HashSet::from([package.name().to_owned()]), Vec::new());
    while let Some(at) = others.iter().position(|other| other.dependencies().any(|name| used.contains(name)))
    {
        let user = others.remove(at);
        used.insert(user.name().to_owned());
        dependents.extend(user.scripts().contains_key("test").then(|| user.dir.clone()));
    }
    dependents
}

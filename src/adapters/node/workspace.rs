//! The other packages of a workspace whose tests run a package's code.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock, Weak};

use parking_lot::Mutex;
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

pub struct Workspace {
    pub root: Manifest,
    /// By a package's name, those that depend on it.
    users: OnceLock<HashMap<String, Vec<Arc<Manifest>>>>,
}

impl Workspace {
    /// Its packages share one, and so one walk, for as long as any of them is open.
    pub fn around(package: &Manifest) -> Option<Arc<Self>> {
        static OPEN: LazyLock<Mutex<HashMap<PathBuf, Weak<Workspace>>>> = LazyLock::new(Mutex::default);
        let root = package.outer().find(Manifest::is_workspace)?;
        let mut open = OPEN.lock();
        let known = open.entry(root.dir.clone()).or_default();
        let workspace = known.upgrade().unwrap_or_else(|| Arc::new(Self { root, users: OnceLock::new() }));
        *known = Arc::downgrade(&workspace);
        Some(workspace)
    }

    pub fn dependents(&self, package: &Manifest, within: &Path) -> Vec<PathBuf> {
        let root = &self.root;
        if !root.dir.starts_with(within) {
            return Vec::new();
        } else if !delegates_tests(root) {
            // One run of a runner at the root has every package's tests.
            return Vec::from_iter(root.scripts().contains_key("test").then(|| root.dir.clone()));
        }
        let users = self.users.get_or_init(|| self.read_users());
        let (mut found, mut seen) = (vec![package], HashSet::from([&package.dir, &root.dir]));
        let mut next = 0;
        while let Some(&used) = found.get(next) {
            let direct = users.get(used.name()).into_iter().flatten().map(Arc::as_ref);
            found.extend(direct.filter(|user| seen.insert(&user.dir)));
            next += 1;
        }
        let tested = found[1..].iter().filter(|user| user.scripts().contains_key("test"));
        tested.map(|user| user.dir.clone()).collect()
    }

    fn read_users(&self) -> HashMap<String, Vec<Arc<Manifest>>> {
        let mut walk = ignore::WalkBuilder::new(&self.root.dir);
        walk.filter_entry(|entry| entry.file_name() != "node_modules").sort_by_file_name(Ord::cmp);
        let files = walk.build().flatten().filter(|entry| entry.file_name() == "package.json");
        let mut users = HashMap::<_, Vec<_>>::new();
        for user in files.filter_map(|entry| Manifest::read(entry.path().parent()?).ok()).map(Arc::new) {
            user.dependencies().for_each(|name| users.entry(name.to_owned()).or_default().push(user.clone()));
        }
        users
    }
}

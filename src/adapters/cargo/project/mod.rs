//! What can be read from a cargo project with no process started.

mod cfg;
mod command;
pub mod config;
mod features;
mod nextest;
mod unbuilt;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub use command::{TestCommand, values};
pub use nextest::Nextest;
use toml::{Table, Value};
pub use unbuilt::ignore_unbuilt;

pub struct Workspace {
    pub root: PathBuf,
    /// The manifests of its members and of their path dependencies, by folder.
    manifests: BTreeMap<PathBuf, Table>,
}

impl Workspace {
    pub fn around(dir: &Path) -> Self {
        let root = root_of(dir).to_owned();
        let (mut manifests, mut unread) = (BTreeMap::new(), vec![root.clone(), dir.to_owned()]);
        while let Some(dir) = unread.pop() {
            let Some(manifest) = manifest_in(&dir).filter(|_| !manifests.contains_key(&dir)) else {
                continue;
            };
            if dir == root && !workspace_list(&manifest, "members").is_empty() {
                let files =
                    ignore::Walk::new(&root).flatten().filter(|file| file.file_name() == "Cargo.toml");
                unread.extend(files.filter_map(|file| file.path().parent().map(PathBuf::from)));
            }
            let paths = tables(&manifest).into_iter().filter_map(|table| table.get("path")?.as_str());
            unread.extend(paths.filter_map(|path| dir.join(path).canonicalize().ok()));
            manifests.insert(dir, manifest);
        }
        Self { root, manifests }
    }

    pub fn usual_command(&self, dir: &Path) -> &'static str {
        // In a root that is a package too, `cargo test` would leave the other members untested.
        let hides_members = self.manifests.get(dir).is_some_and(|manifest| {
            manifest.contains_key("package")
                && !workspace_list(manifest, "members").is_empty()
                && workspace_list(manifest, "default-members").is_empty()
        });
        if hides_members { "cargo test --workspace" } else { "cargo test" }
    }

    /// The folder that holds every path dependency, with its own workspace.
    pub fn surroundings(&self) -> Option<PathBuf> {
        let outside = self.manifests.keys().filter(|dir| !dir.starts_with(&self.root));
        let roots: Vec<&Path> = outside.map(|dir| root_of(dir)).collect();
        self.root.ancestors().find(|top| roots.iter().all(|root| root.starts_with(top))).map(PathBuf::from)
    }

    fn package_of(&self, file: &Path) -> Option<(&Path, &Table)> {
        let (dir, manifest) = file.ancestors().find_map(|dir| self.manifests.get_key_value(dir))?;
        Some((dir, manifest))
    }
}

/// The root of a package's workspace, which may be the package itself.
pub fn root_of(package: &Path) -> &Path {
    let is_root = |dir: &&Path| {
        manifest_in(dir).is_some_and(|manifest| {
            let covers =
                |key| workspace_list(&manifest, key).iter().any(|path| package.starts_with(dir.join(path)));
            manifest.contains_key("workspace") && (!covers("exclude") || covers("members"))
        })
    };
    package.ancestors().find(is_root).unwrap_or(package)
}

fn cargo_home() -> Option<PathBuf> {
    std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cargo")))
}

/// Where cargo keeps what it downloads, and its locks on that.
pub fn download_folders() -> Vec<PathBuf> {
    let Some(home) = cargo_home() else { return Vec::new() };
    // Only what exists can be made writable.
    let folders = ["registry", "git"].map(|name| home.join(name));
    let locks = [".package-cache", ".package-cache-mutate"].map(|name| home.join(name));
    let folders = folders.into_iter().filter(|folder| fs::create_dir_all(folder).is_ok());
    let locks =
        locks.into_iter().filter(|lock| fs::File::options().create(true).append(true).open(lock).is_ok());
    folders.chain(locks).collect()
}

/// None also for a broken manifest, which cargo will explain better.
fn manifest_in(dir: &Path) -> Option<Table> {
    fs::read_to_string(dir.join("Cargo.toml")).ok()?.parse().ok()
}

fn workspace_list<'a>(manifest: &'a Table, key: &str) -> Vec<&'a str> {
    strings(manifest.get("workspace").and_then(|workspace| workspace.get(key))).collect()
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// A table and all those inside it.
fn tables(table: &Table) -> Vec<&Table> {
    table.values().filter_map(Value::as_table).flat_map(tables).chain([table]).collect()
}

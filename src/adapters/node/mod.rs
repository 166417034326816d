//! Node projects, tested by mocha, jest, vitest, node:test or any other command.

mod building;
mod choice;
mod command;
mod hoisting;
mod manifest;
mod outputs;
mod package;
mod shell;
mod typecheck;
mod workspace;

use std::path::Path;

use anyhow::Result;

use super::{Adapter, Role, Toolchain};
use manifest::Manifest;
use package::Package;

pub struct Node;

impl Toolchain for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["javascript", "typescript", "tsx", "vue", "svelte"]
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
        Ok(Box::new(Package::new(manifest, test_command)))
    }
}

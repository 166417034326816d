//! Node projects.

use std::path::Path;

use anyhow::Result;

use super::{Adapter, Role, Toolchain};

pub struct Node;

impl Toolchain for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["javascript", "typescript", "tsx"]
    }

    fn is_project(&self, dir: &Path) -> bool {
        dir.join("package.json").is_file()
    }

    fn role(&self, _path: &Path) -> Option<Role> {
        None
    }

    fn open(&self, _dir: &Path, _test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        anyhow::bail!("node projects cannot be run yet")
    }
}

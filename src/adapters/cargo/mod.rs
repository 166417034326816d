//! Cargo projects.

use std::path::Path;

use anyhow::Result;

use super::{Adapter, Role, Toolchain};

pub struct Cargo;

impl Toolchain for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["rust"]
    }

    fn is_project(&self, dir: &Path) -> bool {
        dir.join("Cargo.toml").is_file()
    }

    fn role(&self, _path: &Path) -> Option<Role> {
        None
    }

    fn open(&self, _dir: &Path, _test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        anyhow::bail!("cargo projects cannot be run yet")
    }
}

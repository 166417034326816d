//! Python projects.

use std::path::Path;

use anyhow::Result;

use super::{Adapter, Role, Toolchain};

pub struct Python;

impl Toolchain for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["python"]
    }

    fn is_project(&self, dir: &Path) -> bool {
        dir.join("pyproject.toml").is_file()
    }

    fn role(&self, _path: &Path) -> Option<Role> {
        None
    }

    fn open(&self, _dir: &Path, _test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        anyhow::bail!("python projects cannot be run yet")
    }
}

//! Maven projects.

use std::path::Path;

use anyhow::Result;

use super::{Adapter, Role, Toolchain};

pub struct Maven;

impl Toolchain for Maven {
    fn name(&self) -> &'static str {
        "maven"
    }

    fn languages(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn is_project(&self, dir: &Path) -> bool {
        dir.join("pom.xml").is_file()
    }

    fn role(&self, _path: &Path) -> Option<Role> {
        None
    }

    fn open(&self, _dir: &Path, _test_command: Option<&str>) -> Result<Box<dyn Adapter>> {
        anyhow::bail!("maven projects cannot be run yet")
    }
}

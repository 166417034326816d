//! Node projects, with real installs of mocha, jest and vitest.

use std::os::unix::fs::symlink;

use crate::support::{Project, installed};

const MOCHA: &str = "mocha@11.8.0";

/// Gives a project a `node_modules` that holds these packages.
fn with(project: Project, packages: &str) -> Project {
    let script = format!("echo {{}} > package.json; npm install --silent --no-audit --no-fund {packages}");
    symlink(installed(&script).join("node_modules"), project.dir.join("node_modules")).unwrap();
    project
}

/// An empty CommonJS project, whose tests mocha finds in `test/`.
pub fn project() -> Project {
    let project = with(Project::empty(), MOCHA);
    project.write("package.json", r#"{"scripts": {"test": "mocha"}}"#);
    project
}

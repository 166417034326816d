//! Cargo projects.

mod any_command;
mod applications;
mod commands;
mod compiler;
mod nextest;
mod traps;

use crate::support::{Project, expect};

/// An empty package named `program`.
pub fn project() -> Project {
    let project = Project::empty();
    project.write(
        "Cargo.toml",
        "[package]\nname = \"program\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[workspace]\n",
    );
    project
}

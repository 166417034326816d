//! Go modules.

mod commands;
mod traps;

use crate::support::Project;

/// An empty module, too old for generics.
pub fn project() -> Project {
    let project = Project::empty();
    project.write("go.mod", "module example.test/shop\n\ngo 1.16\n");
    project
}

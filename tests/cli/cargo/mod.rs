//! Cargo projects.

mod any_command;
mod applications;
mod commands;
mod compiler;
mod nextest;
mod traps;

use crate::support::{Project, Run};

/// An empty package named `program`.
pub fn project() -> Project {
    let project = Project::empty();
    project.write(
        "Cargo.toml",
        "[package]\nname = \"program\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[workspace]\n",
    );
    project
}

/// Checks what is found for the mutants that give these lines, and that none needed the plain rung.
fn expect(run: &Run, findings: &[(&str, &str)]) {
    let wrong = findings.iter().filter(|(line, finding)| run.mutant(line).finding() != *finding);
    let wrong: Vec<String> =
        wrong.map(|(line, _)| format!("`{line}` is {}", run.mutant(line).status)).collect();
    assert!(wrong.is_empty(), "{}\n{}", wrong.join("\n"), run.stderr);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

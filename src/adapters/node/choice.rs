//! Chooses a project's test command, and whether a worker can stand in for it.

use super::command::{Call, Step, steps};
use super::manifest::{Manifest, Runner};

/// Options of a test script that have no part in a verdict, or would rewrite snapshots.
const ASIDES: [&str; 8] = [
    "--coverage",
    "--collectCoverage",
    "--watch",
    "--watchAll",
    "watch",
    "--ui",
    "--update",
    "--updateSnapshot",
];

pub enum Choice {
    /// The user's command, which is this call and no more.
    Given(String, Call),
    /// The project's own call of its runner, less what is no test: linters, coverage and watching.
    Found(Call),
    /// A command that only the plain rung can run.
    Opaque(String),
    None,
}

impl Choice {
    pub fn new(manifest: &Manifest, given: Option<&str>) -> Self {
        match given {
            Some(command) => Self::given(manifest, command),
            None if manifest.scripts().contains_key("test") => Self::from_script(manifest),
            None => Self::from_packages(manifest),
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Given(_, call) | Self::Found(call) => Some(call),
            Self::Opaque(_) | Self::None => None,
        }
    }

    fn given(manifest: &Manifest, command: &str) -> Self {
        let has_threshold = |options: &Vec<String>| {
            manifest.checks_coverage()
                || options.iter().any(|option| option.starts_with("--check") || option == "--100")
        };
        match steps(command, &manifest.scripts()).as_slice() {
            [Step::Tests(call)] if !call.coverage.as_ref().is_some_and(has_threshold) => {
                Self::Given(command.to_owned(), call.clone())
            }
            _ => Self::Opaque(command.to_owned()),
        }
    }

    fn from_script(manifest: &Manifest) -> Self {
        let mut steps = steps("npm test", &manifest.scripts());
        steps.retain(|step| *step != Step::Check);
        match steps.as_slice() {
            [Step::Tests(call)] => Self::found(call.clone()),
            _ => Self::Opaque("npm test".to_owned()),
        }
    }

    fn from_packages(manifest: &Manifest) -> Self {
        let installed = || Runner::ALL.into_iter().find(|runner| manifest.installed(runner.name()).is_some());
        manifest
            .declared_runner()
            .or_else(installed)
            .map_or(Self::None, |runner| Self::found(Call::bare(runner)))
    }

    fn found(mut call: Call) -> Self {
        let updates_by_letter = call.runner != Runner::Mocha;
        let is_aside = |word: &str| {
            let has_value = word.contains('=') && word.starts_with("--coverage");
            has_value || ASIDES.contains(&word) || updates_by_letter && word == "-u"
        };
        call.arguments.retain(|word| !is_aside(word));
        match call.runner {
            Runner::Jest => call.arguments.insert(0, "--coverage=false".to_owned()),
            Runner::Vitest => call.arguments.push("--coverage.enabled=false".to_owned()),
            Runner::Mocha => {}
        }
        Self::Found(call)
    }
}

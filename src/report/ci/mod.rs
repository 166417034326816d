//! The reports that code hosts show beside the code.

pub mod github;
pub mod gitlab;
pub mod sarif;

use std::path::Path;

use super::Report;
use super::findings::{self, Finding};
use super::model::{Location, Mutant, TestNames};
use crate::project::repository_of;
use crate::verdict::Status;

/// One undetected mutant, for the formats that list each.
struct Alert {
    rule: &'static Rule,
    id: String,
    path: String,
    location: Location,
    message: String,
    is_known: bool,
}

struct Rule {
    id: &'static str,
    title: &'static str,
    help: &'static str,
}

static SURVIVED: Rule = Rule {
    id: "survived",
    title: "A mutant survived",
    help: "The tests pass with this change to the code. Add a test or an assertion that fails with it.",
};
static NO_COVERAGE: Rule = Rule {
    id: "no-coverage",
    title: "No test runs a mutant",
    help: "No test runs this code, so no fault in it would be noticed. Add a test that runs it.",
};

/// The most useful ones, at most so many.
fn alerts(report: &Report, most: usize) -> Vec<Alert> {
    let (findings, tests, folder) =
        (findings::ranked(&report.model), report.model.test_names(), folder(report));
    let mutants =
        findings.iter().flat_map(|finding| finding.mutants.iter().map(move |mutant| (finding, *mutant)));
    let alert = |(finding, mutant): (&Finding, &Mutant)| Alert {
        rule: if mutant.status == Status::Survived { &SURVIVED } else { &NO_COVERAGE },
        id: mutant.id.clone(),
        path: folder.join(finding.path).to_string_lossy().into_owned(),
        location: mutant.location,
        message: format!("Undetected mutant {}", described(finding, mutant, &tests)),
        is_known: mutant.known,
    };
    mutants.take(most).map(alert).collect()
}

/// Hosts take paths from the top of the repository. This is the way from there to where polymut runs.
fn folder<'a>(report: &Report<'a>) -> &'a Path {
    let dir = &report.settings.dir;
    repository_of(dir).and_then(|top| dir.strip_prefix(top).ok()).unwrap_or(Path::new(""))
}

fn described(finding: &Finding, mutant: &Mutant, tests: &TestNames) -> String {
    let why = mutant.why(tests).map(|why| format!(" ({why})")).unwrap_or_default();
    format!("{}: {}{why}", mutant.id, finding.change(mutant).sentence())
}

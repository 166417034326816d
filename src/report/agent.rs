//! `agent.md`: a short list of tests to write, for a coding agent.

use std::io::{self, Write};

use super::Report;
use super::findings::{self, Finding};
use super::markdown::backticks;
use super::model::TestNames;
use super::output::Sink;
use super::words::{bullets, counted, fitting, head};

// Claude Code passes on at most 10,000 characters of a hook's answer.
const MOST_BYTES: usize = 8000;
const LIST_BYTES: usize = 800;
/// So that even an item on minified code fits.
const DIFF_BYTES: usize = 1500;
/// The mutants that an item shows, and checks again.
const MOST_MUTANTS: usize = 5;
const MOST_CHARACTERS: usize = 200;

const RULES: &str = "\
Each mutant below is a fault that the tests do not notice. Add or extend tests so that they pass on the code \
as it is, and fail with the fault.
Add tests only. Never edit production code, add a disable comment or lower a threshold to make a mutant go away.
If no test can tell a mutant from the original, leave it and tell the user why.
";

pub fn write(report: &Report, out: &mut Sink) -> io::Result<()> {
    out.write_all(work_list(report).as_bytes())
}

pub fn work_list(report: &Report) -> String {
    let (model, tally) = (&report.model, report.model.tally());
    let mut text = format!("# Mutation score {}\n\n{tally}.\n", tally.score());
    text += &list("Failed", &report.broken_gates());
    text += &list("This change eases its own gate. Undo this, or tell the user why", &model.concessions);
    text += &list("Notes", &model.remarks());

    let (findings, tests) = (findings::ranked(model), model.test_names());
    if findings.is_empty() {
        return text + "\nNo mutant is undetected.\n";
    }
    text += &format!("\n{RULES}");
    let items = findings.iter().zip(1..).map(|(finding, number)| item(report, finding, number, &tests));
    let (items, shown) = fitting(items, MOST_BYTES - text.len());
    text += &items;
    match findings.len() - shown {
        0 => text,
        rest => format!("{text}\n{} will follow once these are done.\n", counted(rest, "more item")),
    }
}

fn list(title: &str, items: &[String]) -> String {
    let listed = bullets(items.iter().map(|item| head(item, MOST_CHARACTERS).into_owned()), LIST_BYTES);
    if items.is_empty() { String::new() } else { format!("\n{title}:\n{listed}") }
}

fn item(report: &Report, finding: &Finding, number: usize, tests: &TestNames) -> String {
    let (lead, shown) = (finding.lead(), &finding.mutants[..finding.mutants.len().min(MOST_MUTANTS)]);
    let diff = fitting(finding.change(lead).diff().split_inclusive('\n').map(String::from), DIFF_BYTES).0;
    let fence = backticks(&diff, 3);
    let mut item = format!(
        "\n## {number}. {}: {}\n{fence}diff\n{diff}{fence}\n",
        lead.place(finding.path),
        finding.headline()
    );
    for other in &shown[1..] {
        item +=
            &format!("Also on line {}: {}\n", other.location.start.line, finding.change(other).sentence());
    }
    let reason = lead.status_reason.as_deref().unwrap_or("the tests pass with this change");
    item += &format!(
        "Gap: {} ({})\n",
        lead.gap.map_or("unknown", |gap| gap.label()),
        head(reason, MOST_CHARACTERS)
    );

    let named = |(file, name): (&str, &str)| match name.contains(file) {
        true => head(name, MOST_CHARACTERS).into_owned(),
        false => format!("{} ({})", head(name, MOST_CHARACTERS), head(file, MOST_CHARACTERS)),
    };
    let closest: Vec<_> = tests.with_files(&finding.closest_tests()).map(named).collect();
    if !closest.is_empty() {
        item += &format!("Closest tests: {}\n", closest.join("; "));
    }
    let ids = shown.iter().map(|mutant| mutant.id.as_str()).collect::<Vec<_>>().join(",");
    // The text reporter alone leaves this list in place.
    let recheck = report.command(&["run", "--mutate", finding.path, "--only", &ids, "--reporters", "text"]);
    item + &format!("Recheck: {recheck}\n")
}

//! `agent.md`: a short list of tests to write, for a coding agent.

use std::io::{self, Write};
use std::path::Path;

use super::Report;
use super::findings::{self, Finding};
use super::markdown::backticks;
use super::model::{Gap, Mutant, Position, TestNames};
use super::output::Sink;
use crate::verdict::Status;
use crate::words::{bullets, counted, fitting, head};

// Claude Code passes on at most 10,000 characters of a hook's answer.
const MOST_BYTES: usize = 8000;
/// Kept for the items that get one line each, so that those which cannot be killed do not hide them.
const BRIEF_BYTES: usize = 2400;
const LIST_BYTES: usize = 800;
/// So that even an item on minified code fits.
const DIFF_BYTES: usize = 1500;
/// The mutants that an item shows.
const MOST_MUTANTS: usize = 5;
const MOST_TESTS: usize = 2;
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
    let so_far = if tally.count(Status::Pending) > 0 { " so far, in an unfinished run" } else { "" };
    let mut text = format!("# Mutation score {}{so_far}\n\n{tally}.\n", tally.score());
    text += &list("Failed", &report.broken_gates());
    text += &list("This change eases its own gate. Undo this, or tell the user why", &model.concessions);
    text += &list("Notes", &model.remarks());

    let (findings, tests) = (findings::ranked(model), model.test_names());
    if findings.is_empty() {
        return text + "\nNo mutant is undetected.\n";
    }
    text += &format!("\n{RULES}");
    let items = findings.iter().zip(1..).map(|(finding, number)| item(report, finding, number, &tests));
    let room = if report.settings.show_all { usize::MAX } else { MOST_BYTES - text.len() };
    let (items, shown) = fitting(items, room.saturating_sub(BRIEF_BYTES).max(room / 2));
    let (briefs, listed) = fitting(findings[shown..].iter().map(brief), room - items.len());
    text += &items;
    if listed > 0 {
        text += &format!("\n## More, in brief\n{briefs}");
    }
    match findings.len() - shown - listed {
        0 => text,
        rest => format!("{text}\n{} will follow, or at once with `--all`.\n", counted(rest, "more item")),
    }
}

fn brief(finding: &Finding) -> String {
    let (lead, others) = (finding.lead(), finding.mutants.len() - 1);
    let others = if others > 0 { format!(" and {others} more") } else { String::new() };
    format!(
        "- {} {}{others}: {}\n",
        lead.place(finding.path),
        finding.change(lead).sentence(),
        gap_label(lead)
    )
}

fn gap_label(mutant: &Mutant) -> &'static str {
    mutant.gap.map_or("unknown", Gap::label)
}

fn gap(mutant: &Mutant) -> String {
    let reason = mutant.status_reason.as_ref().map(|reason| format!(" ({})", head(reason, MOST_CHARACTERS)));
    format!("{}{}", gap_label(mutant), reason.unwrap_or_default())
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
    item += &format!("Gap: {}\n", gap(lead));
    for other in &shown[1..] {
        let (Position { line, column }, change) = (other.location.start, finding.change(other).sentence());
        let is_explained = matches!(other.gap, Some(Gap::Input | Gap::Assertion));
        let why = if is_explained { format!(", gap: {}", gap(other)) } else { String::new() };
        item += &format!("Also at {line}:{column}: {change}{why}\n");
    }
    item += &closest_tests(finding, tests);

    let ids = shown.iter().map(|mutant| mutant.id.as_str()).collect::<Vec<_>>().join(",");
    let lines = format!("{}:{}-{}", finding.path, lead.location.start.line, finding.last_line());
    let scope = match shown.len() == finding.mutants.len() {
        true => vec!["--mutate", finding.path, "--only", &ids],
        false => vec!["--mutate", &lines],
    };
    // The text reporter alone leaves this list in place.
    let words = [&["run"], &scope[..], &["--break-at", "100", "--reporters", "text"]].concat();
    item + &format!("Recheck: {}\n", report.command(&words))
}

/// Those of one file, without the part of their names that only repeats its path.
fn closest_tests(finding: &Finding, tests: &TestNames) -> String {
    let closest = finding.closest_tests();
    let Some((file, _)) = tests.with_files(&closest).next() else { return String::new() };
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let short = |(_, name): (&str, &str)| {
        let own = name.strip_prefix(file).or_else(|| Some(name.split_once(&format!("{stem}."))?.1));
        head(own.map_or(name, |own| own.trim_start_matches([':', ' '])), MOST_CHARACTERS).into_owned()
    };
    let names =
        Vec::from_iter(tests.with_files(&closest).filter(|test| test.0 == file).take(MOST_TESTS).map(short));
    let file = if file.is_empty() { String::new() } else { format!(" ({})", head(file, MOST_CHARACTERS)) };
    format!("Closest tests: {}{file}\n", names.join("; "))
}

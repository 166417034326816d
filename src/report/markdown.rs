//! `summary.md`: for a pull request's comment or a job's summary.
//!
//! Users' text is only ever code here, so it cannot become a link, a mention or markup.

use std::io::{self, Write};

use super::Report;
use super::findings::{self, Finding};
use super::model::TestNames;
use super::output::Sink;
use super::score::SCORED;
use super::table::{self, Table};
use crate::words::{bullets, counted, fitting, head, printable, tail};

// With three lists and three tables, the whole stays under the 65,536 characters of a GitHub comment.
const LIST_BYTES: usize = 3000;
const TABLE_BYTES: usize = 6000;
const FINDINGS_BYTES: usize = 30_000;
const MOST_ROWS: usize = 25;
const MOST_FINDINGS: usize = 25;
/// The mutants that a finding names after its first.
const MOST_OTHERS: usize = 4;
const MOST_CHARACTERS: usize = 300;

pub fn write(report: &Report, out: &mut Sink) -> io::Result<()> {
    out.write_all(summary(report).as_bytes())
}

pub fn summary(report: &Report) -> String {
    let (model, tally) = (&report.model, report.model.tally());
    let reuse = model.reuse().map(|reuse| format!(" {reuse}.")).unwrap_or_default();
    let mut parts = vec![
        format!("## Mutation score {}\n", tally.score()),
        format!("{tally}. Covered score {}.{reuse}\n", tally.covered_score()),
    ];
    parts.extend(list("Failed", &report.broken_gates()));
    parts.extend(list("This change eases its own gate", &model.concessions));
    parts.extend(undetected(report));
    parts.extend(table::all(report, MOST_ROWS).iter().map(grid));
    parts.extend(list("Notes", &model.remarks()));
    parts.join("\n")
}

fn list(title: &str, items: &[String]) -> Option<String> {
    let listed = bullets(items.iter().map(|item| code(&head(item, MOST_CHARACTERS))), LIST_BYTES);
    (!items.is_empty()).then(|| format!("### {title}\n\n{listed}"))
}

fn undetected(Report { model, .. }: &Report) -> Option<String> {
    let (findings, tests) = (findings::ranked(model), model.test_names());
    let sections = findings.iter().take(MOST_FINDINGS).map(|finding| section(finding, &tests));
    let (sections, shown) = fitting(sections, FINDINGS_BYTES);
    let rest = match findings[shown..].iter().map(|finding| finding.mutants.len()).sum() {
        0 => String::new(),
        rest => {
            format!("\nNot shown: {}. The HTML report has them all.\n", counted(rest, "undetected mutant"))
        }
    };
    (!findings.is_empty()).then(|| format!("### Undetected mutants\n{sections}{rest}"))
}

fn section(finding: &Finding, tests: &TestNames) -> String {
    let (lead, others) = (finding.lead(), &finding.mutants[1..]);
    let diff = finding.change(lead).diff();
    let fence = backticks(&diff, 3);
    let mut items = vec![format!("Id {}", code(&lead.id))];
    items.extend(lead.why(tests).map(|why| format!("Why: {}", code(&why))));
    for other in others.iter().take(MOST_OTHERS) {
        let (old, new) = finding.change(other).brief();
        let new = if new.trim().is_empty() { "nothing".into() } else { code(&new) };
        items.push(format!("Also on line {}: {} → {new}", other.location.start.line, code(&old)));
    }
    items.extend((others.len() > MOST_OTHERS).then(|| format!("and {} more", others.len() - MOST_OTHERS)));
    let (place, headline) = (code(&lead.place(finding.path)), finding.headline_with(code));
    format!(
        "\n**{place}**: {headline}\n\n{fence}diff\n{diff}{fence}\n\n{}",
        bullets(items.into_iter(), LIST_BYTES)
    )
}

fn grid(table: &Table) -> String {
    let titles: Vec<_> = table.titles().collect();
    let rows = table.rows.iter().map(|(name, tally)| {
        let counts = SCORED.map(|status| tally.count(status).to_string()).join(" | ");
        // A pipe ends a cell even inside code.
        let name = code(&tail(name, 100)).replace('|', "\\|");
        format!("| {name} | {} | {} | {counts} |\n", tally.score(), tally.covered_score())
    });
    let rule = " ---: |".repeat(titles.len() - 1);
    format!("| {} |\n| --- |{rule}\n{}", titles.join(" | "), fitting(rows, TABLE_BYTES).0)
}

/// A code span that nothing in the text can end.
fn code(text: &str) -> String {
    let ticks = backticks(text, 1);
    let space = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{space}{}{space}{ticks}", printable(text))
}

/// More backticks than the text has in a row.
pub fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

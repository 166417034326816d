//! Mutants in a terminal: a diff for each that is undetected, or a line for each in a list.

use std::io::{self, Write};

use console::{Style, style};

use crate::lines::Lines;
use crate::report::change::{Change, Row};
use crate::report::findings::{self, Finding};
use crate::report::model::{Model, Mutant, TestNames};
use crate::verdict::Status;
use crate::words::{counted, head, printable};

/// Up to so many undetected mutants, each gets a diff. Past it, only the first of each group does.
const MOST_FRAMES: usize = 25;
/// No further group is begun after so many lines.
const GROUP_LINES: usize = 24;
const MOST_ERRORS: usize = 3;
const MOST_CHARACTERS: usize = 200;

/// Returns what it left out.
pub fn frames(model: &Model, show_all: bool, out: &mut impl Write) -> io::Result<Vec<String>> {
    let (tally, tests) = (model.tally(), model.test_names());
    let shows_each = show_all || tally.undetected() <= MOST_FRAMES;
    let (mut lines, mut shown) = (0, 0);
    for finding in findings::ranked(model) {
        if !shows_each && lines >= GROUP_LINES {
            break;
        }
        for mutant in &finding.mutants[..if shows_each { finding.mutants.len() } else { 1 }] {
            let mut frame = frame(&finding, mutant, &tests);
            if !shows_each && finding.mutants.len() > 1 {
                frame.insert(0, style(finding.headline()).bold().to_string());
            }
            writeln!(out, "{}\n", frame.join("\n"))?;
            (lines, shown) = (lines + frame.len() + 1, shown + 1);
        }
    }
    let errors = errors(model, if show_all { usize::MAX } else { MOST_ERRORS }, out)?;
    let left_out = [
        (tally.undetected() - shown, "undetected mutant"),
        (tally.count(Status::RuntimeError) - errors, "runtime error"),
    ];
    Ok(left_out
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect())
}

fn frame(finding: &Finding, mutant: &Mutant, tests: &TestNames) -> Vec<String> {
    let status = style(mutant.status.label()).bold();
    let status = if finding.is_unreached() { status.yellow() } else { status.red() };
    let known = if mutant.known { " (known)" } else { "" };
    let place = style(mutant.place(finding.path)).cyan();
    let mut frame = vec![format!("{place} {status}{known} {}", style(title(mutant)).dim())];
    for row in finding.change(mutant).rows() {
        let colour = if row.is_added { Style::new().green() } else { Style::new().red() };
        let (sign, Row { number, before, changed, after, .. }) = (colour.apply_to(row.sign()), row);
        let number = style(number.map(|number| number.to_string()).unwrap_or_default()).dim();
        frame.push(format!("{number:>6} {sign} {before}{}{after}", colour.bold().apply_to(changed)));
    }
    frame.extend(mutant.why(tests).map(|why| format!("  {}", style(why).dim())));
    frame
}

/// Lists the first mutants that have no sound verdict, and counts them.
fn errors(model: &Model, most: usize, out: &mut impl Write) -> io::Result<usize> {
    let all =
        model.files.iter().flat_map(|(path, file)| file.mutants.iter().map(move |mutant| (path, mutant)));
    let errors: Vec<_> = all.filter(|(_, mutant)| mutant.status == Status::RuntimeError).take(most).collect();
    for (path, mutant) in &errors {
        writeln!(out, "{} {}{}", style(mutant.place(path)).cyan(), title(mutant), reason(mutant))?;
    }
    if !errors.is_empty() {
        writeln!(out)?;
    }
    Ok(errors.len())
}

/// One line for each mutant, so that `grep` and `wc` work on it.
pub fn list(model: &Model, out: &mut impl Write) -> io::Result<()> {
    for (path, file) in &model.files {
        let lines = Lines::new(&file.source);
        for mutant in &file.mutants {
            let (place, change) = (style(mutant.place(path)).cyan(), Change::new(&lines, mutant).sentence());
            writeln!(out, "{place} {}: {change}{}", title(mutant), reason(mutant))?;
        }
    }
    Ok(())
}

fn title(mutant: &Mutant) -> String {
    format!("{} [{}]", printable(&mutant.mutator_name), printable(&mutant.id))
}

fn reason(mutant: &Mutant) -> String {
    let explained =
        |reason: &String| format!(" ({}: {})", mutant.status.label(), head(reason, MOST_CHARACTERS));
    mutant.status_reason.as_ref().map(explained).unwrap_or_default()
}

//! Mutants in a terminal: a diff for each that needs attention, or a line for each in a list.

use std::io::{self, Write};

use console::{Style, style};

use crate::report::change::{Change, Row};
use crate::report::lines::Lines;
use crate::report::model::{Model, Mutant, Position, TestNames};
use crate::report::score::NEED_ATTENTION;
use crate::report::words::{counted, head, printable};
use crate::verdict::Status;

const MOST_FRAMES: usize = 250;
const MOST_TESTS: usize = 3;
const MOST_CHARACTERS: usize = 200;

/// Shows the mutants in order of position. If there are too many, survivors have the first claim.
pub fn frames(model: &Model, rest: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    let (tally, tests) = (model.tally(), model.test_names());
    let mut room = rest.map_or(usize::MAX, |_| MOST_FRAMES);
    let mut quotas = NEED_ATTENTION.map(|status| {
        let quota = tally.count(status).min(room);
        room -= quota;
        (status, quota)
    });
    let left_out: Vec<String> = (quotas.iter().filter(|(status, quota)| tally.count(*status) > *quota))
        .map(|(status, quota)| format!("{} {}", tally.count(*status) - quota, status.label()))
        .collect();

    for (name, file) in &model.files {
        let mut lines = None;
        for mutant in &file.mutants {
            if let Some((_, quota @ 1..)) = quotas.iter_mut().find(|(status, _)| *status == mutant.status) {
                *quota -= 1;
                frame(name, lines.get_or_insert_with(|| Lines::new(&file.source)), mutant, &tests, out)?;
            }
        }
    }
    match rest {
        Some(rest) if !left_out.is_empty() => writeln!(out, "Not shown: {}. See {rest}\n", left_out.join(", ")),
        _ => Ok(()),
    }
}

fn frame(name: &str, lines: &Lines, mutant: &Mutant, tests: &TestNames, out: &mut impl Write) -> io::Result<()> {
    let status = style(mutant.status.label()).bold();
    let status = if mutant.status == Status::Survived { status.red() } else { status.yellow() };
    writeln!(out, "{} {status} {}", style(place(name, mutant)).cyan(), style(title(mutant)).dim())?;
    for row in Change::new(lines, mutant).rows() {
        let colour = if row.is_added { Style::new().green() } else { Style::new().red() };
        let (sign, Row { number, before, changed, after, .. }) = (colour.apply_to(row.sign()), row);
        let number = style(number.map(|number| number.to_string()).unwrap_or_default()).dim();
        writeln!(out, "{number:>6} {sign} {before}{}{after}", colour.bold().apply_to(changed))?;
    }
    if let Some(reason) = &mutant.status_reason {
        writeln!(out, "  {}", head(reason, MOST_CHARACTERS))?;
    }
    if !mutant.covered_by.is_empty() {
        let named = tests.of(&mutant.covered_by).take(MOST_TESTS);
        let mut named: Vec<_> = named.map(|name| head(name, MOST_CHARACTERS)).collect();
        named.extend((mutant.covered_by.len() > MOST_TESTS).then_some("…".into()));
        let reach = format!("reached by {}: {}", counted(mutant.covered_by.len(), "test"), named.join("; "));
        writeln!(out, "  {}", style(reach).dim())?;
    }
    writeln!(out)
}

/// One line for each mutant, so that `grep` and `wc` work on it.
pub fn list(model: &Model, out: &mut impl Write) -> io::Result<()> {
    for (name, file) in &model.files {
        let lines = Lines::new(&file.source);
        for mutant in &file.mutants {
            let (old, new) = Change::new(&lines, mutant).brief();
            write!(out, "{} {}: `{old}` -> `{new}`", style(place(name, mutant)).cyan(), title(mutant))?;
            if let Some(reason) = &mutant.status_reason {
                write!(out, " ({}: {})", mutant.status.label(), head(reason, MOST_CHARACTERS))?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

fn place(name: &str, mutant: &Mutant) -> String {
    let Position { line, column } = mutant.location.start;
    format!("{}:{line}:{column}", printable(name))
}

fn title(mutant: &Mutant) -> String {
    format!("{} [{}]", printable(&mutant.mutator_name), printable(&mutant.id))
}

//! The report for a terminal.

use std::io::{self, Write};

use super::model::Model;

pub fn write(model: &Model, out: &mut impl Write) -> io::Result<()> {
    for note in &model.notes {
        writeln!(out, "note: {note}")?;
    }
    let tally = model.tally();
    for status in tally.present() {
        writeln!(out, "{} {}", tally.count(status), status.label())?;
    }
    writeln!(out, "Score {}, covered {}", tally.score(), tally.covered_score())
}

pub fn list(model: &Model, out: &mut impl Write) -> io::Result<()> {
    for (name, file) in &model.files {
        for mutant in &file.mutants {
            let start = mutant.location.start;
            writeln!(
                out,
                "{name}:{}:{} {} {:?}",
                start.line, start.column, mutant.mutator_name, mutant.replacement
            )?;
        }
    }
    Ok(())
}

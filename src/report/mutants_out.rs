//! `mutants.out/`, as cargo-mutants writes it.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::model::{File, Mutant};
use super::{Report, output};
use crate::language::Language;
use crate::lines::Lines;
use crate::peers::cargo_mutants::names::Source;
use crate::peers::cargo_mutants::package_of;
use crate::source::Span;
use crate::verdict::Status;
use crate::words::printable;

/// The name of each outcome's list and count, and its summary.
const OUTCOMES: [(&str, &str); 4] = [
    ("caught", "CaughtMutant"),
    ("missed", "MissedMutant"),
    ("timeout", "Timeout"),
    ("unviable", "Unviable"),
];

struct Entry {
    name: String,
    /// As `mutants.json` and `outcomes.json` both have it.
    mutant: Value,
    diff: String,
    diff_path: String,
    outcome: Option<(&'static str, &'static str)>,
}

pub fn write(Report { model, settings }: &Report, folder: &Path) -> Result<()> {
    let entries: Vec<Entry> =
        model.files.iter().flat_map(|(name, file)| entries(&settings.dir, name, file)).collect();
    write_diffs(&entries, folder).with_context(|| format!("cannot write in {}", folder.display()))?;

    let mut lab = json!({ "total_mutants": entries.len(), "success": 0, "cargo_mutants_version": "27.1.0" });
    for outcome @ (list, _) in OUTCOMES {
        let own = || entries.iter().filter(|entry| entry.outcome == Some(outcome));
        lab[list] = own().count().into();
        output::to_file(&folder.join(format!("{list}.txt")), |out| {
            own().try_for_each(|entry| writeln!(out, "{}", printable(&entry.name)))
        })?;
    }
    let outcomes = entries.iter().filter_map(|Entry { mutant, diff_path, outcome, .. }| {
        let (scenario, (_, summary)) = (json!({ "Mutant": mutant }), (*outcome)?);
        Some(json!({
            "scenario": scenario, "summary": summary, "log_path": diff_path, "diff_path": diff_path, "phase_results": [],
        }))
    });
    lab["outcomes"] = outcomes.collect();
    let listed = entries.into_iter().map(|Entry { mut mutant, diff, .. }| {
        mutant["diff"] = diff.into();
        mutant
    });
    for (name, json) in [("outcomes.json", lab), ("mutants.json", listed.collect())] {
        output::to_file(&folder.join(name), |out| Ok(serde_json::to_writer_pretty(out, &json)?))?;
    }
    Ok(())
}

/// Those of an earlier run go.
fn write_diffs(entries: &[Entry], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder.join("diff"))?;
    for old in fs::read_dir(folder.join("diff"))? {
        let path = old?.path();
        if path.extension().is_some_and(|extension| extension == "diff") {
            fs::remove_file(path)?;
        }
    }
    Ok(entries.iter().try_for_each(|entry| fs::write(folder.join(&entry.diff_path), &entry.diff))?)
}

fn entries(dir: &Path, name: &str, file: &File) -> Vec<Entry> {
    let Some(language) = Language::of(Path::new(name)) else { return Vec::new() };
    let (text, lines) = (file.source.as_str(), Lines::new(&file.source));
    let source = Source { name, text, tree: &language.parse(text) };
    let package = package_of(&dir.join(name)).unwrap_or_else(|| file.project.clone());
    let located = |span: &Span| {
        let [start, end] = [span.start, span.end].map(|offset| source.position(offset));
        json!({ "start": { "line": start.0, "column": start.1 }, "end": { "line": end.0, "column": end.1 } })
    };
    let entry = |mutant: &Mutant| {
        let span = lines.span(mutant.location);
        let own = source.describe(&span, &mutant.replacement, &mutant.mutator_name);
        let function = own.function.map(|function| {
            json!({ "function_name": function.name, "return_type": function.returns, "span": located(&function.span) })
        });
        let mutated = [&text[..span.start], &mutant.replacement, &text[span.end..]].concat();
        let mut diff = diffy::DiffOptions::new();
        diff.set_context_len(8).set_original_filename(name.to_owned()).set_modified_filename(name.to_owned());
        Entry {
            mutant: json!({
                "name": own.name, "package": package, "file": name, "function": function, "span": located(&own.span),
                "replacement": own.replacement, "genre": *mutant.mutator_name,
            }),
            name: own.name,
            diff: diff.create_patch(text, &mutated).to_string(),
            diff_path: format!(
                "diff/{}.diff",
                mutant.id.replace(|letter: char| !letter.is_alphanumeric(), "_")
            ),
            outcome: match mutant.status {
                Status::Killed => Some(OUTCOMES[0]),
                Status::Survived | Status::NoCoverage => Some(OUTCOMES[1]),
                Status::Timeout => Some(OUTCOMES[2]),
                Status::CompileError => Some(OUTCOMES[3]),
                Status::RuntimeError | Status::Ignored | Status::Pending => None,
            },
        }
    };
    file.mutants.iter().filter(|mutant| mutant.status != Status::Ignored).map(entry).collect()
}

//! Asks the project's own TypeScript which mutants ts-jest or ts-node would refuse to load.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result};
use serde_json::json;

use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::MutantRef;

pub fn rejects(
    sandbox: &Sandbox,
    files: &[SourceFile],
    mutants: &[MutantRef],
) -> Result<HashMap<MutantRef, String>> {
    // Workers write this where the project's transform checks types.
    let ours = sandbox.shared.join("node");
    if !ours.join("typed.jsonl").exists() {
        return Ok(HashMap::new());
    }
    let paths = files.iter().map(|file| sandbox.path_of(file)).collect::<Result<Vec<_>>>()?;
    let sources: HashMap<_, _> = paths.iter().zip(files.iter().map(|file| &file.text)).collect();
    let changes = mutants.iter().map(|&MutantRef { file, index }| {
        let mutant = &files[file].mutants[index];
        json!({"path": paths[file], "start": mutant.span.start, "end": mutant.span.end, "replacement": mutant.replacement})
    });
    let job = json!({"home": sandbox.home, "sources": sources, "mutants": changes.collect::<Vec<_>>()});
    let job_file = sandbox.board.join("typecheck.json");
    fs::write(&job_file, job.to_string())?;

    let mut command = sandbox.command("node");
    command.arg(ours.join("typecheck.cjs")).arg(job_file).env_remove("NODE_OPTIONS");
    let (finished, stdout) = sandbox.capture(command)?;
    let errors: Vec<Option<String>> = serde_json::from_str(&stdout)
        .with_context(|| format!("cannot check the mutants' types:\n{}", finished.output))?;
    Ok(mutants.iter().zip(errors).filter_map(|(mutant, error)| Some((*mutant, error?))).collect())
}

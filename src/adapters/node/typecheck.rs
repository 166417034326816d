//! Asks the project's own TypeScript which mutants `tsc`, ts-jest or ts-node would refuse.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result};
use serde_json::json;

use super::choice::{quoted, spelled};
use super::command::Step;
use super::manifest::{Manifest, numbers};
use super::outputs::Outputs;
use crate::problem::{Exit, Problem};
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::MutantRef;

/// From this version TypeScript is a native program, with no library to call.
const FIRST_NATIVE: u32 = 7;

type Rejected = HashMap<MutantRef, String>;

pub fn rejects(
    manifest: &Manifest,
    steps: &[Step],
    outputs: &Outputs,
    sandbox: &Sandbox,
    files: &[SourceFile],
    mutants: &[MutantRef],
) -> Result<Rejected> {
    let compiler = manifest.installed("typescript").filter(|it| numbers(it.version()) < vec![FIRST_NATIVE]);
    let (mut in_process, mut by_command) = (String::new(), Vec::new());
    for step in steps {
        let Step::Tsc(_, arguments) = step else { continue };
        // After another, it may read what that one made of woven text.
        let is_alone = steps.iter().filter(|step| matches!(step, Step::Tsc(..))).count() == 1;
        if compiler.is_some() && is_alone && !arguments.iter().any(|word| word == "-b" || word == "--build") {
            in_process = format!("-- {}", arguments.join(" "));
        } else {
            by_command.push(step.clone());
        }
    }
    let mut rejected = HashMap::new();
    if !by_command.is_empty() {
        rejected = by_building(&spelled(&by_command, manifest)?, sandbox, files, mutants)?;
        outputs.put_into(sandbox)?;
    }
    // Workers write this where the project's transform checks types.
    if !in_process.is_empty() || sandbox.shared.join("node/typed.jsonl").exists() {
        rejected.extend(by_library(compiler.as_ref(), &in_process, sandbox, files, mutants)?);
    }
    Ok(rejected)
}

fn red(output: String) -> anyhow::Error {
    Problem::red("the project does not build with no mutant", "mend what `tsc` reports").cause(output).into()
}

/// Runs the build on the user's own text with each mutant in turn, and then puts the woven text back.
fn by_building(
    build: &str,
    sandbox: &Sandbox,
    files: &[SourceFile],
    mutants: &[MutantRef],
) -> Result<Rejected> {
    let woven = files.iter().map(|file| Ok(fs::read(sandbox.path_of(file)?)?)).collect::<Result<Vec<_>>>()?;
    files.iter().try_for_each(|file| sandbox.write(file, &file.text))?;
    let run = || sandbox.run(sandbox.shell(build), None);
    let mut rejected = HashMap::new();
    for &mutant in mutants {
        let file = &files[mutant.file];
        sandbox.write(file, &file.spliced(&file.mutants[mutant.index]))?;
        let finished = run()?;
        if !finished.passed() {
            let error = finished.output.find("TS").map_or("", |at| &finished.output[at..]);
            rejected.insert(mutant, error.lines().next().unwrap_or("`tsc` fails").to_owned());
        }
        sandbox.write(file, &file.text)?;
    }
    if rejected.len() == mutants.len()
        && let Some(failed) = Some(run()?).filter(|finished| !finished.passed())
    {
        return Err(red(failed.output));
    }
    files
        .iter()
        .zip(woven)
        .try_for_each(|(file, bytes)| anyhow::Ok(fs::write(sandbox.path_of(file)?, bytes)?))?;
    Ok(rejected)
}

fn by_library(
    compiler: Option<&Manifest>,
    tsc_words: &str,
    sandbox: &Sandbox,
    files: &[SourceFile],
    mutants: &[MutantRef],
) -> Result<Rejected> {
    let paths = files.iter().map(|file| sandbox.path_of(file)).collect::<Result<Vec<_>>>()?;
    let sources: HashMap<_, _> = paths.iter().zip(files.iter().map(|file| &file.text)).collect();
    let changes = mutants.iter().map(|&MutantRef { file, index }| {
        let mutant = &files[file].mutants[index];
        json!({"path": paths[file], "start": mutant.span.start, "end": mutant.span.end, "replacement": mutant.replacement})
    });
    let job = json!({"home": sandbox.home, "compiler": compiler.map(|it| &it.dir), "sources": sources, "mutants": changes.collect::<Vec<_>>()});
    let job_file = sandbox.board.join("typecheck.json");
    fs::write(&job_file, job.to_string())?;

    let script = quoted(&sandbox.shared.join("node/typecheck.cjs"))?;
    let mut command = sandbox.shell(&format!("node {script} {} {tsc_words}", quoted(&job_file)?));
    command.env_remove("NODE_OPTIONS");
    let (finished, stdout) = sandbox.capture(command)?;
    if finished.status.and_then(|status| status.code()) == Some(Exit::RedBaseline as i32) {
        return Err(red(finished.output));
    }
    let errors: Vec<Option<String>> = serde_json::from_str(&stdout)
        .with_context(|| format!("cannot check the mutants' types:\n{}", finished.output))?;
    Ok(mutants.iter().zip(errors).filter_map(|(mutant, error)| Some((*mutant, error?))).collect())
}

//! `go test` runs some of vet's checks, which reject a splice and not its switch. One run asks about every mutant:
//! each file gets nameless copies of its mutated functions.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;

use super::Refusal;
use super::analysis::{Findings, Located};
use super::command::{Call, TestCommand};
use crate::scratch::Sandbox;
use crate::source::SourceFile;
use crate::verdict::MutantRef;

/// What the compiler or vet says of a line.
pub struct Complaint<'a> {
    pub path: PathBuf,
    pub line: usize,
    pub message: &'a str,
}

/// Reads the output of a command that ran in `dir`.
pub fn complaints<'a>(output: &'a str, dir: &Path) -> Vec<Complaint<'a>> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(\S.*?\.go):(\d+)(?::\d+)?: (.*)").expect("it is valid"));
    let complaint = |(_, [path, line, message]): (_, [&'a str; 3])| {
        let path = dir.join(path);
        Some(Complaint { path: path.canonicalize().unwrap_or(path), line: line.parse().ok()?, message })
    };
    LINE.captures_iter(output).map(|found| found.extract()).filter_map(complaint).collect()
}

/// All that a call prints, if it fails.
pub fn failure(sandbox: &Sandbox, call: &Call) -> Result<Option<String>> {
    let (finished, output) = sandbox.capture(sandbox.shell(&format!("{} 2>&1", call.text()?)))?;
    Ok((!finished.passed()).then_some(output))
}

/// Also fails where the user's own code does not pass. Leaves the copies in the sandbox.
pub fn rejected(
    sandbox: &Sandbox,
    command: &TestCommand,
    sources: &[SourceFile],
    files: &[Located],
    findings: &Findings,
) -> Result<HashMap<MutantRef, String>> {
    let copies = findings.iter().filter_map(|(mutant, finding)| Some((*mutant, finding.copy.as_deref()?)));
    let (mut open, mut rejected) = (Vec::from_iter(copies), HashMap::new());
    loop {
        let found = round(sandbox, command, sources, files, &open)?;
        // Vet keeps nothing of a package that it rejects, such as which of its functions take a format.
        let package = |mutant: &MutantRef| files[mutant.file].package;
        let failed: HashSet<_> = found.keys().filter_map(package).map(|it| &it.import_path).collect();
        open.retain(|(mutant, _)| {
            !found.contains_key(mutant)
                && package(mutant).is_some_and(|it| it.deps.iter().any(|dep| failed.contains(dep)))
        });
        rejected.extend(found);
        if open.is_empty() {
            return Ok(rejected);
        }
    }
}

fn round(
    sandbox: &Sandbox,
    command: &TestCommand,
    sources: &[SourceFile],
    files: &[Located],
    open: &[(MutantRef, &str)],
) -> Result<HashMap<MutantRef, String>> {
    let mut texts: Vec<_> =
        sources.iter().map(|file| (file.text.clone(), file.text.matches('\n').count() + 1)).collect();
    let mut copies = HashMap::<&Path, Vec<(usize, MutantRef)>>::new();
    for &(mutant, copy) in open {
        let (text, lines) = &mut texts[mutant.file];
        copies.entry(&files[mutant.file].path).or_default().push((*lines + 1, mutant));
        text.extend(["\n", copy]);
        *lines += 1 + copy.matches('\n').count();
    }
    for (file, (text, _)) in sources.iter().zip(&texts) {
        sandbox.write(file, text)?;
    }
    let Some(output) = failure(sandbox, &command.hand_over("true", &command.patterns))? else {
        return Ok(HashMap::new());
    };
    let mut rejected = HashMap::new();
    for Complaint { path, line, message } in complaints(&output, &sandbox.dir) {
        let copy =
            copies.get(path.as_path()).and_then(|copies| copies.iter().rfind(|(first, _)| *first <= line));
        let Some(&(_, mutant)) = copy else {
            bail!(Refusal(format!("{}:{line}: {message}", path.display())))
        };
        rejected.entry(mutant).or_insert(format!("go vet rejects it: {message}"));
    }
    ensure!(!rejected.is_empty(), Refusal(output));
    Ok(rejected)
}

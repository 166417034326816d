//! Compiles the woven files, taking out the switches that Python rejects, and writes the workers' manifest.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;
use regex::bytes::Regex;
use serde_json::json;

use super::command::Runner;
use super::mirror::literal;
use super::statements;
use crate::adapters::Built;
use crate::lines::Lines;
use crate::scratch::Sandbox;
use crate::source::Span;
use crate::verdict::MutantRef;
use crate::weave::{Hosted, Loom, Place, Woven};

pub const MANIFEST: &str = "manifest.json";
/// A process is worth starting for this much woven text.
const BYTES_PER_COMPILER: usize = 50_000;

/// For each file, the lines that Python objects to and whether any of them is an error.
type Objections = BTreeMap<usize, (BTreeSet<usize>, bool)>;

/// An expression that loads the runtime, given one for a path in the sandbox.
pub fn load_runtime(sandbox: &Sandbox, inside: &str) -> String {
    let (script, builtins) = (literal(&sandbox.shared.join("python/load.py")), r#"__import__("builtins")"#);
    let source = format!("{builtins}.open({script}, 'rb')");
    format!(
        r#"("__polymut__" in {builtins}.__dict__ or (lambda file, names: ({builtins}.exec(file.read(), names), file.close()))({source}, {{"__file__": {script}, "inside": {inside}}}))"#
    )
}

pub fn run(sandbox: &Sandbox, loom: &mut Loom, runner: Option<&Runner>) -> Result<Built> {
    loom.define("load", load_runtime(sandbox, "__file__"));
    // The worker counts lines as tree-sitter does, and Python also ends one at a lone carriage return.
    for (index, file) in loom.files.iter().enumerate() {
        if file.text.matches('\r').count() != file.text.matches("\r\n").count() {
            loom.unweave(index);
        }
    }
    // Only a worker can swap a function's code.
    statements::retreat_while(loom, |text, host| {
        runner.is_none() || !statements::fills_its_lines(text, host)
    });
    let mut unsettled: Vec<usize> = (0..loom.files.len()).collect();
    while !unsettled.is_empty() {
        let woven: BTreeMap<usize, Woven> =
            unsettled.par_iter().map(|&file| (file, loom.weave(file))).collect();
        let objections = match compile(sandbox, loom, &woven)? {
            Ok(objections) => objections,
            Err(output) => return Ok(Built::Unsupported(output)),
        };
        let retreat =
            |(file, (lines, is_error))| give_way(loom, file, &woven[&file], &lines, is_error).then_some(file);
        unsettled = objections.into_iter().filter_map(retreat).collect();
    }

    let Some(runner) = runner else { return Ok(Built::Switchable) };
    let from_project =
        |file| Ok(pathdiff::diff_paths(sandbox.path_of(file)?, &sandbox.dir).unwrap_or_default());
    let paths: Vec<_> = loom.files.iter().map(from_project).collect::<Result<_>>()?;
    let write_bare = |(file, path): (usize, _)| {
        let bare = sandbox.shared.join(format!("bare-{file}.py"));
        fs::write(&bare, loom.files[file].encode(&loom.bare(file))).map(|()| (path, bare))
    };
    let bare: BTreeMap<_, _> = paths.par_iter().enumerate().map(write_bare).collect::<Result<_, _>>()?;
    let lines: Vec<Lines> = loom.files.iter().map(|file| Lines::new(&file.text)).collect();
    let line_of =
        |Hosted { mutant, switch, span }| (switch.0, [mutant.file, lines[mutant.file].number(span.start)]);
    let manifest = json!({
        "woven": paths,
        "bare": bare,
        "lines": loom.hosted().into_iter().map(line_of).collect::<BTreeMap<_, _>>(),
        "store": store(sandbox),
        "statements": statements::describe(loom, sandbox)?,
        "runner": runner.name,
        "is_module": runner.options.is_some(),
        "reads_assertions": reads_assertions(sandbox),
    });
    fs::write(sandbox.shared.join(MANIFEST), manifest.to_string())?;
    Ok(Built::Woven)
}

fn store(sandbox: &Sandbox) -> PathBuf {
    sandbox.shared.join("code")
}

fn compile(
    sandbox: &Sandbox,
    loom: &Loom,
    woven: &BTreeMap<usize, Woven>,
) -> Result<Result<Objections, String>> {
    let files: Vec<usize> = woven.keys().copied().collect();
    let bytes: usize = woven.values().map(|woven| woven.text.len()).sum();
    let compilers = bytes.div_ceil(BYTES_PER_COMPILER).clamp(1, rayon::current_num_threads());
    let compile_part = |part: &[usize]| {
        let mut command = sandbox.command("python");
        command
            .args(["-I", "-S"])
            .arg(sandbox.shared.join("python/_polymut/compiled.py"))
            .arg(store(sandbox));
        for &file in part {
            sandbox.write(&loom.files[file], &woven[&file].text)?;
            command.arg(sandbox.path_of(&loom.files[file])?);
        }
        let (finished, stdout) = sandbox.capture(command)?;
        let found: Vec<(usize, usize, bool)> = stdout.lines().flat_map(serde_json::from_str).collect();
        let found = found.into_iter().map(|(index, line, is_error)| (part[index], line, is_error));
        Ok(if finished.passed() { Ok(found.collect::<Vec<_>>()) } else { Err(finished.output) })
    };
    let parts: Result<Vec<_>, String> =
        files.par_chunks(files.len().div_ceil(compilers)).map(compile_part).collect::<Result<_>>()?;
    Ok(parts.map(|parts| {
        let mut objections = Objections::new();
        for (file, line, is_error) in parts.into_iter().flatten() {
            let (lines, has_error) = objections.entry(file).or_default();
            lines.insert(line);
            *has_error |= is_error;
        }
        objections
    }))
}

/// Leaves the arms on these lines to be spliced; failing that the switches around them, or the whole file.
/// Returns whether the woven text has changed.
fn give_way(loom: &mut Loom, file: usize, woven: &Woven, lines: &BTreeSet<usize>, is_error: bool) -> bool {
    let breaks: Vec<usize> = woven.text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |at: usize| 1 + breaks.partition_point(|&end| end < at);
    let touches = |span: &Span| lines.range(line(span.start)..=line(span.end)).next().is_some();
    let arms = woven.sites.iter().flat_map(|site| &site.arms);
    let mut suspects: Vec<usize> = arms.filter(|(_, arm)| touches(arm)).map(|(index, _)| *index).collect();
    if suspects.is_empty() && is_error {
        let around = woven.sites.iter().filter(|site| touches(&site.whole));
        suspects = around.flat_map(|site| &site.arms).map(|(index, _)| *index).collect();
    }
    for &index in &suspects {
        loom.take_out(MutantRef { file, index }, Place::Spliced);
    }
    let gives_up = suspects.is_empty() && is_error && loom.is_woven(file);
    if gives_up {
        loom.unweave(file);
    }
    gives_up || !suspects.is_empty()
}

/// Whether a test might read the message of a failed `assert`. If none does, pytest need not rewrite them,
/// which takes longer than running most suites.
fn reads_assertions(sandbox: &Sandbox) -> bool {
    static CATCH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(?:[(,]\s*|except\s+)AssertionError\b|\b(?:pytester|testdir|pytest_assert\w+)\b")
            .unwrap()
    });
    super::sources(&sandbox.dir)
        .par_bridge()
        .any(|path| fs::read(path).is_ok_and(|text| CATCH.is_match(&text)))
}

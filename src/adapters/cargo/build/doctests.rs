//! Has rustdoc compile a library's doctests once, and keeps the programs.
//!
//! rustdoc hands each program to [`keep`], which fails with a mark. The report of that failure ties the mark to
//! the doctest's name. A `should_panic` doctest is the one whose mark is never reported.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::invocation::tidied;
use super::messages::is_runtime_frame;
use super::tree::link;
use super::{Invocation, Message, Plan, Tree, read_json, read_notes, write_json, write_note};

const FOLDER_VARIABLE: &str = "POLYMUT_DOCTESTS";
/// Set for the doctests that rustdoc has merged into one program.
const MERGED_VARIABLE: &str = "POLYMUT_MERGED_DOCTESTS";
const NUMBER_VARIABLE: &str = "RUSTDOC_DOCTEST_RUN_NB_TEST";
const MARK: &str = "polymut kept ";

#[derive(Serialize, Deserialize)]
pub struct Doctests {
    stamp: String,
    pub runnable: Vec<Doctest>,
    /// With those that are only compiled.
    pub count: usize,
    /// rustdoc's report, if one does not compile, or compiles and should not.
    pub failure: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Doctest {
    pub name: String,
    pub should_fail: bool,
    program: PathBuf,
    number: Option<String>,
}

impl Doctests {
    pub fn of(tree: &Tree, index: usize) -> Result<Self> {
        read_json(&tree.dir.join(format!("doctests-{index}.json")))
    }
}

impl Doctest {
    pub fn command(&self, rustdoc: &Invocation) -> Command {
        let mut command = Command::new(&self.program);
        command.envs(&rustdoc.env).envs(self.number.iter().map(|number| (NUMBER_VARIABLE, number)));
        command.current_dir(rustdoc.value("--test-run-directory").map_or(rustdoc.package(), Path::new));
        command
    }
}

/// Returns the errors that are the fault of a switch.
pub fn make(tree: &Tree, index: usize, stamp: &str) -> Result<Vec<Message>> {
    if Doctests::of(tree, index).is_ok_and(|known| known.stamp == stamp) {
        return Ok(Vec::new());
    }
    let (plan, folder) = (tree.plan, tree.dir.join(format!("doctests-{index}")));
    let mut rustdoc = tree.adapt_compiler(&plan.doctests[index]);
    if let Some(known) = plan.crates.first() {
        rustdoc.program = known.rustc.program.with_file_name("rustdoc");
    }
    drop_options(&mut rustdoc.arguments);
    // For the woven library, which rustdoc reads too. The doctests keep their own lints.
    rustdoc.arguments.push("--cap-lints=allow".into());
    let run = |merging: &[&str]| -> Result<(Doctests, String)> {
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        let mut command = rustdoc.command();
        command.arg("--test-runtool").arg(Plan::link(&plan.folder, "keep")).args(merging);
        command.env(FOLDER_VARIABLE, &folder).env("TMPDIR", &folder).stdin(Stdio::null());
        command.envs(merging.first().map(|_| ("RUSTC_BOOTSTRAP", "1")));
        let output = command.output().context("cannot start rustdoc")?;
        let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ok((read_report(&report, &folder, stamp)?, report))
    };
    // One program for all is several times cheaper, and is what edition 2024 does unasked.
    let (mut doctests, mut report) = run(&["-Zunstable-options", "--merge-doctests=auto"])?;
    if doctests.failure.is_some() {
        (doctests, report) = run(&[])?;
    }
    let errors = evaluated_switches(&report, &rustdoc.dir);
    if errors.is_empty() {
        write_json(&tree.dir.join(format!("doctests-{index}.json")), &doctests)?;
    }
    Ok(errors)
}

/// Drops the runner that cargo was given, and what would change the report's format.
fn drop_options(arguments: &mut Vec<String>) {
    let is_unwanted = |pair: &[String]| {
        pair[0] == "--test-runtool"
            || pair[0] == "--test-args"
                && ["-q", "--quiet", "--nocapture", "--no-capture"].contains(&pair[1].as_str())
    };
    while let Some(at) = arguments.windows(2).position(is_unwanted) {
        arguments.drain(at..at + 2);
    }
}

fn read_report(report: &str, folder: &Path, stamp: &str) -> Result<Doctests> {
    let notes = read_notes::<Doctest>(folder, "kept")?;
    let (mut marks, mut section, mut passed, mut failed, mut count) =
        (HashMap::new(), "", VecDeque::new(), 0, 0);
    for line in report.lines() {
        if let Some((name, result)) = line.strip_prefix("test ").and_then(|line| line.rsplit_once(" ... ")) {
            count += usize::from(!result.starts_with("ignored"));
            failed += usize::from(result == "FAILED");
            if result == "ok" && !name.ends_with(" - compile") && !name.ends_with(" - compile fail") {
                passed.push_back(name.trim_end_matches(" - should panic"));
            }
        } else if let Some(name) =
            line.strip_prefix("---- ").and_then(|line| line.strip_suffix(" stdout ----"))
        {
            section = name;
        } else if let Some(mark) = line.strip_prefix(MARK) {
            marks.insert(mark, section);
        }
    }
    let mut name = |(mark, kept): (String, Doctest)| match marks.get(mark.as_str()) {
        Some(&name) => Doctest { name: name.into(), ..kept },
        None => Doctest { name: passed.pop_front().unwrap_or(&mark).into(), should_fail: true, ..kept },
    };
    let mut runnable: Vec<Doctest> = notes.into_iter().map(&mut name).collect();
    runnable.sort_by(|one, other| one.name.cmp(&other.name));
    let is_sound = failed == marks.len() && passed.is_empty() && report.contains("test result: ");
    Ok(Doctests { stamp: stamp.into(), runnable, count, failure: (!is_sound).then(|| report.into()) })
}

/// The places of the functions in which a doctest's constant met a switch.
fn evaluated_switches(report: &str, dir: &Path) -> Vec<Message> {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"note: inside `.*\n\s*--> (.+):(\d+):\d+").expect("it is valid"));
    let locate = |frame: regex::Captures| {
        let path = tidied(&dir.join(&frame[1]));
        let (text, line) = (fs::read_to_string(&path).ok()?, frame[2].parse::<usize>().ok()?);
        let start = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        Some(Message::evaluated((path, start..start)))
    };
    FRAME.captures_iter(report).filter(|_| is_runtime_frame(report)).filter_map(locate).collect()
}

/// Stands in for a doctest. With no program, it was started by one that holds many.
pub fn keep(program: Option<&Path>) -> Result<()> {
    let folder =
        PathBuf::from(std::env::var_os(FOLDER_VARIABLE).context("rustdoc was not started by polymut")?);
    let number = std::env::var(NUMBER_VARIABLE).ok();
    let kept = match std::env::var_os(MERGED_VARIABLE) {
        Some(merged) => merged.into(),
        None => folder.join(std::process::id().to_string()),
    };
    if let Some(program) = program.filter(|_| number.is_none()) {
        link(program, &kept)?;
        let mut neighbours = fs::read_dir(program.parent().unwrap_or(program))?.flatten();
        if neighbours.any(|file| file.file_name().to_string_lossy().starts_with("doctest_")) {
            let own_link = std::env::args_os().next().unwrap_or_default();
            let mut merged = Command::new(&kept);
            let status =
                merged.env("RUSTDOC_DOCTEST_BIN_PATH", own_link).env(MERGED_VARIABLE, &kept).status()?;
            std::process::exit(status.code().unwrap_or(1));
        }
    }
    let doctest = Doctest { name: String::new(), should_fail: false, program: kept, number };
    println!("{MARK}{}", write_note(&folder, "kept", &doctest)?);
    std::process::exit(101)
}

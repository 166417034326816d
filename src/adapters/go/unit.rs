//! The units of a Go project: each package's test program.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::plan::Tested;
use crate::adapters::command_line::Variables;
use crate::adapters::programs::{Programs, Reader, Transcript};

const RUN_FLAG: &str = "-test.run=";
/// While its timer runs, Go cannot see that all goroutines are asleep. The engine has a shorter limit of its own.
const USUAL_TIMEOUT: &str = "-test.timeout=10m0s";

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*func\s+((Test|Fuzz|Example)(?:[^\p{Ll}\W]\w*)?)\s*\(").expect("it is valid")
});

/// How `go test` starts a test program.
#[derive(Serialize, Deserialize)]
struct Start {
    program: PathBuf,
    arguments: Vec<String>,
    path_variable: String,
}

pub struct Unit {
    start: Start,
    dir: PathBuf,
    env: Variables,
    is_sealed: bool,
    keys: Vec<String>,
    /// Empty where the program can only run whole, as one test.
    files: HashMap<String, PathBuf>,
    pub has_tests: bool,
}

/// The command, for `go test -exec`, that keeps each program below `folder` in place of running it.
pub fn keeper(folder: &Path) -> Result<String> {
    // Go splits it at spaces outside quotes, and knows no escapes.
    let quoted = |path: &Path| {
        let quote = if path.as_os_str().as_encoded_bytes().contains(&b'\'') { '"' } else { '\'' };
        format!("{quote}{}{quote}", path.display())
    };
    Ok(format!("{} internal worker go keep {}", quoted(&std::env::current_exe()?), quoted(folder)))
}

pub fn keep(folder: &Path, built: &Path, arguments: &[OsString]) -> Result<()> {
    let shelf = shelf(folder, &std::env::current_dir()?)?;
    let program = shelf.join(built.file_name().context("the program has no name")?);
    fs::create_dir_all(&shelf)?;
    let _ = fs::remove_file(&program);
    fs::copy(built, &program)?;
    let arguments = arguments.iter().map(|word| word.to_string_lossy().into_owned());
    let arguments = arguments.filter(|word| word != USUAL_TIMEOUT).collect();
    let start = Start { program, arguments, path_variable: std::env::var("PATH")? };
    Ok(fs::write(shelf.join("start.json"), serde_json::to_vec(&start)?)?)
}

fn shelf(folder: &Path, package: &Path) -> Result<PathBuf> {
    let name = blake3::hash(package.canonicalize()?.as_os_str().as_encoded_bytes()).to_hex();
    Ok(folder.join("programs").join(&name[..12]))
}

/// Whether a test file declares anything that the package's other test files can use or feel.
pub fn holds_more_than_tests(text: &str) -> bool {
    let declares = |line: &str| match line.split([' ', '(']).next() {
        Some("func") => {
            !TEST.is_match(line) && !line.starts_with("func Benchmark") || line.starts_with("func TestMain(")
        }
        word => matches!(word, Some("var" | "const" | "type")),
    };
    text.lines()
        .any(|line| declares(line) || line.trim_start_matches("import").trim_start().starts_with("_ \""))
}

/// Tests, fuzz targets and examples with their files, in the order in which they run.
fn declared(package: &Tested) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for file in package.test_files.iter().map(|name| package.dir.join(name)) {
        let text = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
        for test in TEST.captures_iter(&text).filter(|test| &test[1] != "TestMain") {
            let body = text[test.get_match().end()..].split("\nfunc ").next().unwrap_or_default();
            let rank = ["Test", "Fuzz", "Example"].iter().position(|kind| *kind == &test[2]);
            if &test[2] != "Example" || body.to_lowercase().contains("output:") {
                found.push((rank, test[1].to_owned(), file.clone()));
            }
        }
    }
    found.sort_by_key(|(rank, ..)| *rank);
    Ok(found.into_iter().map(|(_, name, file)| (name, file)).collect())
}

impl Unit {
    /// Runs, in this copy, what was built in the copy `compiled_in` and kept below `folder`.
    pub fn open(package: &Tested, env: &Variables, folder: &Path, compiled_in: &Path) -> Result<Self> {
        let start = fs::read(shelf(folder, &compiled_in.join(&package.dir))?.join("start.json"))?;
        let start: Start = serde_json::from_slice(&start)?;
        let pattern =
            start.arguments.iter().rev().find_map(|word| word.strip_prefix(RUN_FLAG)).unwrap_or_default();
        // A pattern for subtests cannot be narrowed to some tests.
        let chosen = Regex::new(pattern).ok().filter(|_| !pattern.contains('/'));
        let (mut keys, mut files, tests) = (Vec::new(), HashMap::new(), declared(package)?);
        let has_tests = !tests.is_empty();
        for (name, file) in
            tests.into_iter().filter(|(name, _)| chosen.as_ref().is_some_and(|it| it.is_match(name)))
        {
            keys.extend(files.insert(name.clone(), file).is_none().then_some(name));
        }
        if keys.is_empty() {
            keys.push(package.import_path.clone());
        }
        let (dir, env, is_sealed) = (package.dir.join(".").canonicalize()?, env.clone(), package.is_sealed);
        Ok(Self { start, dir, env, is_sealed, keys, files, has_tests })
    }

    /// Flags go before the user's, of which the last may be no flags at all.
    fn command(&self, selection: Option<String>) -> Command {
        let is_kept = |word: &&String| selection.is_none() || !word.starts_with(RUN_FLAG);
        let mut command = Command::new(&self.start.program);
        command.args(&selection).args(self.start.arguments.iter().filter(is_kept)).current_dir(&self.dir);
        command.envs(self.env.iter().cloned()).env("PATH", &self.start.path_variable).env("PWD", &self.dir);
        command
    }
}

impl Programs for Unit {
    fn keys(&self) -> &[String] {
        &self.keys
    }

    fn is_sealed(&self) -> bool {
        self.is_sealed
    }

    fn reader(&self) -> Option<Reader> {
        (!self.files.is_empty()).then_some(read)
    }

    fn whole(&self, _on_one_thread: bool) -> Command {
        self.command(None)
    }

    fn part(&self, keys: &[&String]) -> (Command, bool) {
        let names = Vec::from_iter(keys.iter().map(|key| key.as_str())).join("|");
        (self.command((!self.files.is_empty()).then(|| format!("{RUN_FLAG}^({names})$"))), false)
    }

    fn idle(&self) -> Option<Command> {
        (!self.files.is_empty()).then(|| self.command(Some(format!("{RUN_FLAG}^$"))))
    }

    /// `TestMain` has the last word on a failure, so the program must reach its own end.
    fn fail_fast(&self) -> Option<&'static str> {
        self.start
            .arguments
            .iter()
            .all(|word| word.starts_with('-') && word != "--")
            .then_some("-test.failfast")
    }

    fn file_of(&self, key: &str) -> Option<PathBuf> {
        self.files.get(key).cloned()
    }
}

/// Without `-v`, which tests can see, only those that fail are named.
fn read(transcript: &mut Transcript, line: &str) {
    transcript.has_summary |= matches!(line.trim_end(), "PASS" | "FAIL");
    transcript.is_stuck |= line.starts_with("fatal error: all goroutines are asleep");
    let failed = line.split_once("--- FAIL: ").and_then(|(_, rest)| rest.split([' ', '/']).next());
    if let Some(name) = failed.filter(|name| !transcript.failed.iter().any(|known| known == name)) {
        transcript.started.push(name.into());
        transcript.failed.push(name.into());
    }
}

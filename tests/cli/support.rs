//! A throw-away project, and polymut run on it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project {
    /// Its name has a space and an accent, as users' folders do.
    pub dir: PathBuf,
    /// Holds the project, and beside it the cache and the reports.
    pub home: TempDir,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub file: String,
    pub line: u64,
    /// The source from the start of its first line to the end of its last, with the mutant in place.
    pub mutated: String,
    pub status: String,
    pub judged_by: String,
    pub json: Value,
}

pub struct Run {
    pub mutants: Vec<Mutant>,
    pub report: Value,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        let home = tempfile::tempdir().unwrap();
        let dir = home.path().canonicalize().unwrap().join("my projé");
        fs::create_dir(&dir).unwrap();
        Self { dir, home }
    }

    /// A copy of `tests/fixtures/<name>`.
    pub fn fixture(name: &str) -> Self {
        let (project, from) = (Self::empty(), checkout().join("tests/fixtures").join(name));
        for entry in walkdir::WalkDir::new(&from)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file())
        {
            project.write(entry.path().strip_prefix(&from).unwrap(), fs::read(entry.path()).unwrap());
        }
        project
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn out(&self) -> PathBuf {
        self.home.path().join("out")
    }

    /// polymut with these arguments. `run` and `tests` keep their cache and reports beside the project.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_polymut"));
        command.current_dir(&self.dir).args(arguments);
        if matches!(arguments.first(), Some(&("run" | "tests"))) {
            command.arg("--out").arg(self.out()).arg("--cache-dir").arg(self.home.path().join("cache"));
        }
        command
    }

    pub fn polymut(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// `polymut run`, which must succeed and leave the project as it was.
    pub fn run(&self, options: &[&str]) -> Run {
        let before = self.contents();
        let output = self.polymut(&[&["run"], options].concat());
        assert_eq!(output.status.code(), Some(0), "{}", text(&output.stderr));
        assert!(self.contents() == before, "the project's files changed");
        Run::new(&fs::read(self.out().join("mutation.json")).unwrap(), &output)
    }

    /// `polymut list --json`.
    pub fn list(&self, options: &[&str]) -> Run {
        let output = self.polymut(&[&["list", "--json"], options].concat());
        assert_eq!(output.status.code(), Some(0), "{}", text(&output.stderr));
        Run::new(&output.stdout, &output)
    }

    /// Runs polymut, expects this exit status, and returns its standard error.
    pub fn fails(&self, status: i32, arguments: &[&str]) -> String {
        let output = self.polymut(arguments);
        assert_eq!(output.status.code(), Some(status), "{}", text(&output.stderr));
        text(&output.stderr)
    }

    /// Judges every mutant with both engines, and returns the fast engine's run.
    pub fn engines_agree(&self, options: &[&str]) -> Run {
        let fast = self.run(&[options, &["--force"]].concat());
        let plain = self.run(&[options, &["--force", "--engine", "plain"]].concat());
        assert!(!fast.mutants.is_empty() && fast.mutants.len() == plain.mutants.len());
        let pairs = fast.mutants.iter().zip(&plain.mutants);
        let differences: Vec<String> = pairs
            .filter(|(fast, plain)| fast.finding() != plain.finding())
            .map(|(fast, plain)| {
                let Mutant { file, line, mutated, status, judged_by, .. } = fast;
                format!("{file}:{line} `{mutated}`: {status} ({judged_by}), but plainly {}", plain.status)
            })
            .collect();
        assert!(differences.is_empty(), "{}\n{}", differences.join("\n"), fast.stderr);
        fast
    }

    pub fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let is_installed =
            |entry: &walkdir::DirEntry| entry.file_name() == "node_modules" || entry.file_name() == ".venv";
        let entries = walkdir::WalkDir::new(&self.dir).into_iter().filter_entry(|entry| !is_installed(entry));
        let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
        files.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
    }
}

impl Run {
    pub fn new(json: &[u8], output: &Output) -> Self {
        let report: Value = serde_json::from_slice(json).unwrap();
        let files = report["files"].as_object().unwrap().iter();
        let mutants = files.flat_map(|(name, file)| {
            let source = file["source"].as_str().unwrap();
            file["mutants"].as_array().unwrap().iter().map(move |json| Mutant::new(name, source, json))
        });
        Self {
            mutants: mutants.collect(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            report,
        }
    }

    /// The mutant that gives this line, spaces and brackets aside.
    pub fn mutant(&self, mutated_line: &str) -> &Mutant {
        let bare = |line: &str| line.replace([' ', '\t', '(', ')'], "");
        let found = self.mutants.iter().find(|mutant| bare(&mutant.mutated) == bare(mutated_line));
        found.unwrap_or_else(|| panic!("no mutant gives `{mutated_line}`"))
    }

    pub fn judged_by(&self, rung: &str) -> usize {
        self.mutants.iter().filter(|mutant| mutant.judged_by == rung).count()
    }
}

impl Mutant {
    fn new(file: &str, source: &str, json: &Value) -> Self {
        let position = |edge: &str, part: &str| json["location"][edge][part].as_u64().unwrap();
        let split = |edge: &str| {
            let line = source.lines().nth(position(edge, "line") as usize - 1).unwrap_or_default();
            let units: Vec<u16> = line.encode_utf16().collect();
            let (before, after) = units.split_at(position(edge, "column") as usize - 1);
            (String::from_utf16(before).unwrap(), String::from_utf16(after).unwrap())
        };
        let word = |field: &str| json[field].as_str().unwrap_or_default().to_owned();
        Self {
            file: file.to_owned(),
            line: position("start", "line"),
            mutated: [split("start").0, word("replacement"), split("end").1].concat(),
            status: word("status"),
            judged_by: word("judgedBy"),
            json: json.clone(),
        }
    }

    pub fn is_reused(&self) -> bool {
        self.json["reused"] == true
    }

    /// `detected`, `undetected`, or another status as it is.
    pub fn finding(&self) -> &str {
        match self.status.as_str() {
            "Killed" | "Timeout" => "detected",
            "Survived" | "NoCoverage" => "undetected",
            other => other,
        }
    }
}

/// Checks what is found for the mutants that give these lines, and that none needed the plain rung.
pub fn expect(run: &Run, findings: &[(&str, &str)]) {
    let wrong = findings.iter().filter(|(line, finding)| run.mutant(line).finding() != *finding);
    let wrong: Vec<String> =
        wrong.map(|(line, _)| format!("`{line}` is {}", run.mutant(line).status)).collect();
    assert!(wrong.is_empty(), "{}\n{}", wrong.join("\n"), run.stderr);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Runs a shell script that must succeed.
pub fn sh(dir: &Path, script: &str) -> String {
    let output = Command::new("sh").args(["-ec", script]).current_dir(dir).output().unwrap();
    assert!(output.status.success(), "{script}\n{}{}", text(&output.stdout), text(&output.stderr));
    text(&output.stdout)
}

/// A folder in which this script has run once, kept between test runs: for installing runners.
pub fn installed(script: &str) -> PathBuf {
    let kept = dirs::cache_dir().unwrap().join("polymut-tests");
    let dir = kept.join(&blake3::hash(script.as_bytes()).to_hex()[..12]);
    // With no write, so that these tests also pass as polymut's own confined subjects.
    if dir.join(".installed").exists() {
        return dir;
    }
    fs::create_dir_all(&dir).unwrap();
    let lock = File::create(dir.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if !dir.join(".installed").exists() {
        sh(&dir, script);
        fs::write(dir.join(".installed"), script).unwrap();
    }
    dir
}

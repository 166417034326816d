//! What these tests work on: a project whose verdicts are easy to arrange, and reports of any shape.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, Run, checkout, installed, sh, text};

/// Text that is markup, a command or an escape in one report or another.
pub const HOSTILE: &str =
    "</noscript></script><img src=x onerror=alert(1)> ``` `@all` | [a](1) {0} 100%0A, ##[error]x \u{1b}[31m";
pub const HOSTILE_PATH: &str = "src/a b,é: 100% <b>|#.js";

pub const CONFIG: &str = "operators = ['boundary']\nengine = 'plain'\ntest-command = 'sh test.sh'\n";
/// Fails if a function that `tested` names has been mutated.
const TEST: &str = r#"grep -rhF '<=' src | grep -qwFf tested && exit 1
test ! -e broken || { echo 'the shop is broken'; exit 1; }
"#;

/// A function with one mutant, on a line of its own.
pub fn function(name: &str) -> String {
    format!("export function {name}(count) {{ return count < 10; }}\n")
}

pub fn functions(names: &str) -> String {
    names.split(' ').map(function).collect()
}

/// Of its four mutants, the tests kill those of `add` and `pay`.
pub fn shop() -> Project {
    let project = Project::empty();
    project
        .write("package.json", "{\"type\": \"module\"}")
        .write("polymut.toml", CONFIG)
        .write("test.sh", TEST);
    project.write("src/cart.js", functions("add drop")).write("src/till.js", functions("pay refund"));
    project.write("tested", "add\npay\n");
    project
}

/// The shop as a repository, on a branch made from `main`.
pub fn committed_shop() -> Project {
    let project = shop();
    git(&project.dir, "git init -qb main; git add .; git commit -qm shop; git checkout -qb feature");
    project
}

pub fn git(dir: &Path, script: &str) -> String {
    let who = "GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.com GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.com";
    sh(dir, &format!("export GIT_CONFIG_GLOBAL=/dev/null {who}; {script}"))
}

/// The functions that have a mutant in a run, in order.
pub fn mutated(run: &Run) -> String {
    run.mutants.iter().map(|mutant| mutant.json["function"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// A report in the making.
pub struct Sample(pub Value);

impl Sample {
    pub fn new(tests: &[&str]) -> Self {
        let tests: Vec<_> = tests
            .iter()
            .enumerate()
            .map(|(id, name)| json!({ "id": id.to_string(), "name": name }))
            .collect();
        Self(json!({
            "schemaVersion": "2",
            "framework": { "name": "polymut", "version": "0" },
            "thresholds": { "high": 80, "low": 60 },
            "files": {},
            "testFiles": { "test/cart.test.js": { "tests": tests } },
        }))
    }

    /// Each `<` of the source becomes `<=`, in a mutant with the next of these functions and statuses.
    /// Every test reaches it, and the last one kills it.
    pub fn file(&mut self, path: &str, source: &str, verdicts: &[(&str, &str)]) -> &mut Self {
        let tests = self.0["testFiles"]["test/cart.test.js"]["tests"].as_array().unwrap();
        let tests: Vec<Value> = tests.iter().map(|test| test["id"].clone()).collect();
        let places = source.lines().zip(1..).flat_map(|(text, line)| {
            text.match_indices(" < ").map(move |(at, _)| (line, text[..at].encode_utf16().count() + 2))
        });
        let number = self.0["files"].as_object().unwrap().len();
        let mutants = places.zip(verdicts).map(|((line, column), (function, status))| {
            let mut mutant = json!({
                "id": format!("f{number}l{line}c{column}"),
                "mutatorName": "boundary",
                "location": { "start": { "line": line, "column": column }, "end": { "line": line, "column": column + 1 } },
                "replacement": "<=",
                "function": function,
                "status": status,
            });
            let details = match *status {
                "Killed" => json!({ "coveredBy": tests, "killedBy": [tests.last()] }),
                "Survived" => json!({ "coveredBy": tests, "gap": "unknown" }),
                "NoCoverage" => json!({ "gap": "unreached", "statusReason": "no test runs it" }),
                _ => json!({ "statusReason": HOSTILE }),
            };
            mutant.as_object_mut().unwrap().extend(details.as_object().unwrap().clone());
            mutant
        });
        self.0["files"][path] =
            json!({ "language": "javascript", "source": source, "mutants": mutants.collect::<Value>() });
        self
    }

    /// Two files, with every kind of finding.
    pub fn cart() -> Self {
        let mut sample = Self::new(&["adds", "drops", "sums", "rounds", "pays"]);
        let cart = "function total(a, b) {\n  if (a < 0) return 0;\n  return a < b && b < 9;\n}\n\
            function refund(a) {\n  if (a < 1) return 1;\n  if (a < 2) return 2;\n  return a < 3;\n}\n";
        let [killed, survived, unreached] =
            [("total", "Killed"), ("total", "Survived"), ("refund", "NoCoverage")];
        sample.file("src/cart.js", cart, &[killed, survived, survived, unreached, unreached, unreached]);
        let tax = "const tax = (a) => a < 5;\nconst duty = (a) => a < 6;\n";
        sample.file("src/money/tax.js", tax, &[("tax", "Killed"), ("duty", "Survived")]);
        sample
    }

    /// With `HOSTILE` in every place that a user's text can be.
    pub fn hostile() -> Self {
        let mut sample = Self::new(&[HOSTILE]);
        let source = format!("f('😀', a < b, \"{HOSTILE}\");\r\n```\r\n\ta < c;\r\n");
        sample.file(HOSTILE_PATH, &source, &[(HOSTILE, "Survived"), ("f", "RuntimeError")]);
        sample.0["files"][HOSTILE_PATH]["mutants"][0]["replacement"] =
            format!("<= /*\n```\n::error::x {HOSTILE} */").into();
        sample.0["notes"] = json!([format!("{HOSTILE}\n::error::x")]);
        sample
    }

    /// So many files of a hundred mutants. Every other one survives.
    pub fn large(files: usize) -> Self {
        let mut sample = Self::new(&["adds", "pays"]);
        let (source, verdicts) =
            (function("add").repeat(100), [("add", "Killed"), ("add", "Survived")].repeat(50));
        for number in 0..files {
            sample.file(&format!("src/part{}/file{number}.js", number / 10), &source, &verdicts);
        }
        sample.0["notes"] =
            (0..files).map(|number| format!("skipped file{number}.js: {}", "why ".repeat(200))).collect();
        sample
    }

    /// `polymut merge` on this report alone, which makes any other from it.
    pub fn command(&self, project: &Project, options: &[&str]) -> Command {
        let path = project.home.path().join("sample.json");
        fs::write(&path, self.0.to_string()).unwrap();
        let mut command = project.command(&["merge"]);
        command.arg(path).arg("--out").arg(project.out()).args(options).env_remove("GITHUB_STEP_SUMMARY");
        command
    }

    /// Returns the standard output.
    pub fn render(&self, project: &Project, options: &[&str]) -> String {
        succeeding(&mut self.command(project, options))
    }
}

pub fn succeeding(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
    text(&output.stdout)
}

pub fn written(project: &Project, name: &str) -> String {
    fs::read_to_string(project.out().join(name)).unwrap()
}

/// Runs one check of `checks.cjs` on a file.
pub fn check(name: &str, file: PathBuf) -> String {
    let tools = installed(
        "echo {} > package.json
        npm install --silent --ignore-scripts ajv@8.21.0 ajv-formats@3.0.1 ajv-draft-04@1.0.0 markdown-it@15.3.0 \
            playwright-core@1.66.1 mutation-testing-report-schema@3.9.0 mutation-testing-elements@3.9.0 \
            @microsoft/jest-sarif@1.0.0-beta.0",
    );
    let mut node = Command::new("node");
    node.arg(checkout().join("tests/cli/reports/checks.cjs")).arg(name).arg(file);
    let chromium = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    succeeding(
        node.env("NODE_PATH", tools.join("node_modules"))
            .env("CHROMIUM", chromium.expect("chromium is on PATH")),
    )
}

//! Chooses a project's test command, and whether a worker can stand in for it.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::command::{Call, Step, steps};
use super::manifest::{Manifest, Runner, numbers};
use crate::problem::Problem;
use crate::process::stdout_of;

/// Options of a test script that have no part in a verdict, or would rewrite snapshots.
const ASIDES: [&str; 9] = [
    "--coverage",
    "--collectCoverage",
    "--experimental-test-coverage",
    "--watch",
    "--watchAll",
    "--ui",
    "--update",
    "--updateSnapshot",
    "--test-update-snapshots",
];

/// With these, `node --test` does more than start each file in a process of its own.
static UNDRIVEN_FLAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"--\S*(test-(isolation[= ]none|global-setup|rerun|random|update)|config-file|permission|watch)\S*",
    )
});

pub struct Choice {
    /// The user's command.
    pub given: Option<String>,
    /// What that does, or else the project's own command less what is no test: linters, coverage and watching.
    /// None of them is a `Check` or an `Other`.
    pub steps: Vec<Step>,
    /// Coverage can fail the command, and woven text has other coverage.
    pub has_threshold: bool,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

impl Choice {
    pub fn new(manifest: &Manifest, given: Option<&str>) -> Self {
        let command = given.unwrap_or("npm test");
        let mut steps = match given {
            Some(command) => steps(command, &manifest.scripts()),
            None if manifest.scripts().contains_key("test") => from_script(manifest),
            None => Vec::from_iter(from_packages(manifest)),
        };
        let has_threshold = steps.iter().any(|step| has_threshold(step, manifest));
        if steps.iter().any(|step| matches!(step, Step::Check | Step::Other)) {
            steps = vec![Step::Program(command.to_owned())];
        }
        Self { given: given.map(String::from), steps, has_threshold }
    }

    /// The one call of a runner, if it is the last step.
    pub fn call(&self) -> Option<&Call> {
        match self.steps.as_slice() {
            [before @ .., Step::Tests(call)] if !before.iter().any(is_tests) => Some(call),
            _ => None,
        }
    }

    /// Whether a step before the last may make what the tests load.
    pub fn builds(&self) -> bool {
        !self.steps.iter().rev().skip(1).all(only_checks_types)
    }

    /// How many steps there are up to the last one that is known to compile. The others may prepare each run.
    pub fn compiling_steps(&self) -> usize {
        static COMPILES: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"\b(babel|build|bundle|compile|esbuild|rollup|sucrase|swc|tsc|tsdown|tsup|webpack)\b")
        });
        let compiles = |step: &Step| match step {
            Step::Program(command) => COMPILES.is_match(command),
            step => matches!(step, Step::Tsc(..)),
        };
        let end = self.steps.iter().position(is_tests).unwrap_or(self.steps.len().saturating_sub(1));
        self.steps[..end].iter().rposition(compiles).map_or(0, |last| last + 1)
    }

    pub fn why_no_worker(&self, manifest: &Manifest) -> Option<String> {
        let Some(Call { runner, arguments, .. }) = self.call() else {
            return Some("it does not end in one plain call of mocha, jest, vitest or `node --test`".into());
        };
        let (name, oldest) = (runner.name(), runner.oldest_driven());
        let version = match runner {
            Runner::Node => node_version(),
            _ => manifest.installed(name)?.version().to_owned(),
        };
        if numbers(&version) < vec![oldest] {
            return Some(format!("polymut drives {name} from version {oldest}, and this is {version}"));
        }
        let words = (*runner == Runner::Node).then(|| arguments.join(" "))?;
        UNDRIVEN_FLAG.find(&words).map(|flag| format!("it has `{}`", flag.as_str()))
    }
}

fn is_tests(step: &Step) -> bool {
    matches!(step, Step::Tests(_))
}

pub fn only_checks_types(step: &Step) -> bool {
    matches!(step, Step::Tsc(_, arguments) if arguments.iter().any(|word| word == "--noEmit"))
}

fn has_threshold(step: &Step, manifest: &Manifest) -> bool {
    static THRESHOLD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"--check-cov|--100\b|--test-coverage-(lines|branches|functions)"));
    static TOOL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(c8|nyc)\s"));
    let (words, is_measured) = match step {
        Step::Program(command) => (command.clone(), TOOL.is_match(command)),
        Step::Tests(Call { coverage: Some(options), .. }) => (options.join(" "), true),
        Step::Tests(call) if call.arguments.iter().any(|word| word == "--experimental-test-coverage") => {
            (call.arguments.join(" "), false)
        }
        _ => return false,
    };
    THRESHOLD.is_match(&words) || is_measured && manifest.checks_coverage()
}

fn from_script(manifest: &Manifest) -> Vec<Step> {
    let mut steps = steps("npm test", &manifest.scripts());
    steps.retain(|step| *step != Step::Check && !only_checks_types(step));
    let tests_only = |step| if let Step::Tests(call) = step { found(call) } else { step };
    if steps.is_empty() { vec![Step::Other] } else { steps.into_iter().map(tests_only).collect() }
}

fn from_packages(manifest: &Manifest) -> Option<Step> {
    let installed = || Runner::ALL.into_iter().find(|runner| manifest.installed(runner.name()).is_some());
    manifest.declared_runner().or_else(installed).map(|runner| found(Call::bare(runner)))
}

fn found(mut call: Call) -> Step {
    let updates_by_letter = !matches!(call.runner, Runner::Mocha | Runner::Node);
    let is_aside = |word: &str| {
        let has_value = word.contains('=') && word.starts_with("--coverage");
        has_value || ASIDES.contains(&word) || updates_by_letter && word == "-u"
    };
    call.arguments.retain(|word| !is_aside(word));
    if call.runner == Runner::Vitest && call.arguments.first().is_some_and(|word| word == "watch") {
        call.arguments.remove(0);
    }
    match call.runner {
        Runner::Jest | Runner::ReactScripts => call.arguments.insert(0, "--coverage=false".to_owned()),
        Runner::Vitest => call.arguments.push("--coverage.enabled=false".to_owned()),
        Runner::Mocha | Runner::Node => {}
    }
    Step::Tests(Call { coverage: None, ..call })
}

pub fn node_version() -> String {
    stdout_of(Command::new("node").arg("--version")).unwrap_or_default().trim().to_owned()
}

pub fn quoted(path: &Path) -> Result<String> {
    Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned())
}

/// The runner's own script, quoted for the shell. Node's runner has none.
pub fn script(call: &Call, manifest: &Manifest) -> Result<String> {
    if which::which("node").is_err() {
        return Err(Problem::usage("node is not on PATH", "install Node.js").into());
    } else if call.runner == Runner::Node {
        return Ok(String::new());
    }
    let name = call.runner.name();
    let program = |runner: Manifest| match call.runner {
        Runner::ReactScripts => Some(runner.dir.join("scripts/test.js")),
        _ => runner.program(name),
    };
    let script = manifest.installed(name).and_then(program).ok_or_else(|| {
        Problem::usage(
            format!("{name} is not installed in {}", manifest.dir.display()),
            "install the project's dependencies, for instance with `npm install`",
        )
    })?;
    quoted(&script)
}

/// As one shell command. Fails for a runner that is not installed.
pub fn spelled(steps: &[Step], manifest: &Manifest) -> Result<String> {
    let spell = |step: &Step| match step {
        Step::Tests(call) => script(call, manifest).map(|script| match call.runner {
            Runner::Node => [call.variables.as_slice(), &call.arguments].concat().join(" "),
            Runner::ReactScripts => call.spelled("node", &script),
            runner if call.node_flags.is_empty() => call.spelled("env", runner.name()),
            _ => call.spelled("node", &script),
        }),
        Step::Tsc(program, arguments) => {
            Ok(format!("{program} {}", arguments.join(" ")).trim_end().to_owned())
        }
        Step::Program(command) => Ok(command.clone()),
        Step::Check | Step::Other => unreachable!("a choice has no such step"),
    };
    Ok(steps.iter().map(spell).collect::<Result<Vec<_>>>()?.join(" && "))
}

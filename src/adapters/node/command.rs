//! Reads a shell command, through package scripts and launchers, for the test runner that it starts.

use std::collections::BTreeMap;

use regex::Regex;

use super::manifest::Runner;
use super::shell::{is_assignment, program, stands_alone, unquoted, words};

/// Scripts that call each other more deeply than this are in a cycle.
const DEEPEST_SCRIPT: usize = 8;

/// Programs that read the source and build nothing that tests need.
const CHECKERS: [&str; 14] = [
    "biome",
    "eslint",
    "flow",
    "jshint",
    "oxlint",
    "prettier",
    "semistandard",
    "standard",
    "ts-standard",
    "tsd",
    "tslint",
    "xo",
    "stylelint",
    "svelte-check",
];

/// One call of a runner. Its words keep their quotes, so that the shell still expands them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub runner: Runner,
    pub variables: Vec<String>,
    pub node_flags: Vec<String>,
    /// For Node's own runner, these start with `node` or `tsx`.
    pub arguments: Vec<String>,
    /// The options of the coverage tool around it, if there is one.
    pub coverage: Option<Vec<String>>,
}

impl Call {
    pub fn bare(runner: Runner) -> Self {
        Self { runner, variables: Vec::new(), node_flags: Vec::new(), arguments: Vec::new(), coverage: None }
    }

    /// As a shell command, with these words between its variables and Node's flags, and these after the flags.
    pub fn spelled(&self, node: &str, scripts: &str) -> String {
        let (node, scripts) = (vec![node.to_owned()], vec![scripts.to_owned()]);
        [&self.variables, &node, &self.node_flags, &scripts, &self.arguments]
            .map(Vec::as_slice)
            .concat()
            .join(" ")
    }
}

/// One of the commands that `&&` joins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Tests(Call),
    Check,
    /// TypeScript's compiler: the command up to its name, and its arguments.
    Tsc(String, Vec<String>),
    /// Any other command that can run alone.
    Program(String),
    Other,
}

pub fn steps(command: &str, scripts: &BTreeMap<&str, &str>) -> Vec<Step> {
    Reader { scripts, variables: Vec::new(), depth: 0 }.command(command)
}

fn runner(word: &str) -> Option<Runner> {
    let is_installed = !word.contains('/') || word.contains("node_modules/");
    Runner::ALL.into_iter().find(|runner| is_installed && runner.name() == program(word))
}

/// Whether Node reads a `--test` among these words, which it does only before a script's name.
fn starts_tests(words: &[&str]) -> bool {
    let is_flag_or_value = |at: usize| {
        words[at].starts_with('-') || at > 0 && words[at - 1].starts_with('-') && !words[at - 1].contains('=')
    };
    words.iter().position(|word| *word == "--test").is_some_and(|test| (0..test).all(is_flag_or_value))
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

#[derive(Clone)]
struct Reader<'a> {
    scripts: &'a BTreeMap<&'a str, &'a str>,
    variables: Vec<String>,
    depth: usize,
}

impl Reader<'_> {
    fn command(&self, command: &str) -> Vec<Step> {
        let words = words(command).unwrap_or_default();
        let steps = || words.split(|word| *word == "&&");
        if self.depth >= DEEPEST_SCRIPT {
            return vec![Step::Other];
        } else if !steps().all(stands_alone) {
            return vec![self.program(command, true)];
        }
        let read = |step: &[&str]| match self.clone().step(step) {
            steps if steps == [Step::Other] => {
                vec![self.program(&step.join(" "), !self.variables.is_empty())]
            }
            steps => steps,
        };
        steps().flat_map(read).collect()
    }

    fn program(&self, command: &str, needs_shell: bool) -> Step {
        match shlex::try_quote(command) {
            // Only the package manager sets these variables.
            _ if command.contains("npm_") || command.contains("INIT_CWD") => Step::Other,
            Ok(_) if !needs_shell => Step::Program(command.to_owned()),
            Ok(quoted) => Step::Program(self.with_variables(&format!("sh -c {quoted}"))),
            Err(_) => Step::Other,
        }
    }

    fn with_variables(&self, command: &str) -> String {
        [self.variables.as_slice(), &[command.to_owned()]].concat().join(" ")
    }

    fn step(mut self, words: &[&str]) -> Vec<Step> {
        let [first, rest @ ..] = words else { return vec![Step::Other] };
        if is_assignment(first) {
            self.variables.push(first.to_string());
            return self.step(rest);
        }
        if let Some(runner) = runner(first) {
            return self.call(runner, rest);
        }
        match (program(first), rest) {
            (_, ["--" | "-s" | "--silent" | "-y" | "--yes" | "--no" | "--no-install", rest @ ..]) => {
                self.step(&[&[*first], rest].concat())
            }
            ("env" | "cross-env" | "npx", rest) => self.step(rest),
            ("npm" | "pnpm" | "yarn", ["exec", rest @ ..]) => self.step(&[&["npx"], rest].concat()),
            ("npm", ["test" | "t", rest @ ..]) => self.npm_script("test", rest),
            (
                "npm",
                ["run" | "run-script", "-s" | "--silent", name, rest @ ..]
                | ["run" | "run-script", name, rest @ ..],
            ) => self.npm_script(name, rest),
            ("pnpm", ["run", pattern]) if unquoted(pattern).starts_with('/') => {
                self.scripts_like(unquoted(pattern).trim_matches('/'))
            }
            ("pnpm" | "yarn", ["run", name, rest @ ..] | [name, rest @ ..]) => {
                let rest = rest.strip_prefix(&["--"]).unwrap_or(rest);
                if self.scripts.contains_key(name) {
                    self.script(name, rest)
                } else {
                    self.step(&[&[*name], rest].concat())
                }
            }
            (name @ ("run-s" | "run-p" | "npm-run-all"), names) => {
                let is_parallel = name == "run-p" || names.contains(&"-p") || names.contains(&"--parallel");
                let names = names.iter().filter(|word| !word.starts_with('-'));
                let pattern = |name| format!("^{}$", regex::escape(unquoted(name)).replace(r"\*", "[^:]*"));
                let steps: Vec<Step> = names.flat_map(|name| self.scripts_like(&pattern(name))).collect();
                // One may be a server that the others need.
                let has_program = steps.iter().any(|step| matches!(step, Step::Program(_)));
                if is_parallel && has_program { vec![Step::Other] } else { steps }
            }
            ("react-scripts", ["test", rest @ ..]) => self.call(Runner::ReactScripts, rest),
            ("node" | "tsx", rest) if starts_tests(rest) => self.call(Runner::Node, words),
            ("node", rest) => self.wrapped(rest, |call, flags| call.node_flags = flags),
            ("nyc" | "c8", rest) => self.wrapped(rest, |call, options| call.coverage = Some(options)),
            ("tsc", rest) => vec![Step::Tsc(self.with_variables(first), owned(rest))],
            ("vue-tsc" | "tsgo", rest) if rest.contains(&"--noEmit") => vec![Step::Check],
            (name, _) if CHECKERS.contains(&name) => vec![Step::Check],
            _ => vec![Step::Other],
        }
    }

    fn call(self, runner: Runner, arguments: &[&str]) -> Vec<Step> {
        vec![Step::Tests(Call {
            variables: self.variables,
            arguments: owned(arguments),
            ..Call::bare(runner)
        })]
    }

    /// What a wrapper starts, after its own words.
    fn wrapped(self, words: &[&str], note: impl Fn(&mut Call, Vec<String>)) -> Vec<Step> {
        let starts = |word: &&str| {
            runner(word).is_some() || ["node", "npm", "npx", "pnpm", "tsx", "yarn"].contains(word)
        };
        let (own, started) = words.split_at(words.iter().position(starts).unwrap_or(words.len()));
        if own.first().is_some_and(|word| !word.starts_with('-')) {
            return vec![Step::Other];
        }
        let mut steps = self.step(started);
        if !steps.iter().any(|step| matches!(step, Step::Tests(_))) {
            return vec![Step::Other];
        }
        for step in &mut steps {
            if let Step::Tests(call) = step {
                note(call, owned(own));
            }
        }
        steps
    }

    /// npm keeps for itself the options that come before `--`.
    fn npm_script(self, name: &str, words: &[&str]) -> Vec<Step> {
        let (own, passed) =
            words.split_at(words.iter().position(|word| *word == "--").unwrap_or(words.len()));
        if own.iter().any(|word| !["-s", "--silent"].contains(word)) {
            return vec![Step::Other];
        }
        self.script(name, passed.get(1..).unwrap_or_default())
    }

    /// The steps of every script whose name matches a regular expression.
    fn scripts_like(&self, pattern: &str) -> Vec<Step> {
        let Ok(pattern) = Regex::new(pattern) else { return vec![Step::Other] };
        let names = self.scripts.keys().filter(|name| pattern.is_match(name));
        let steps: Vec<Step> = names.flat_map(|name| self.clone().script(name, &[])).collect();
        if steps.is_empty() { vec![Step::Other] } else { steps }
    }

    fn script(mut self, name: &str, arguments: &[&str]) -> Vec<Step> {
        let Some(script) = self.scripts.get(name) else { return vec![Step::Other] };
        self.depth += 1;
        let around =
            |when| self.scripts.get(format!("{when}{name}").as_str()).map(|script| script.to_string());
        let commands = [around("pre"), Some([&[*script], arguments].concat().join(" ")), around("post")];
        commands.into_iter().flatten().flat_map(|command| self.command(&command)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(command: &str) -> String {
        let scripts = BTreeMap::from([
            ("test", "npm run lint && npm run unit --"),
            ("lint", "eslint ."),
            ("unit", "cross-env TZ=UTC c8 --all mocha 'test/**/*.js'"),
            ("check:types", "tsc --noEmit"),
            ("again", "npm run again"),
        ]);
        let show = |step: Step| match step {
            Step::Tests(Call { runner, variables, node_flags, arguments, .. }) => {
                [variables, node_flags, vec![runner.name().to_owned()], arguments].concat().join(" ")
            }
            Step::Tsc(program, arguments) => format!("{program} {arguments:?}"),
            Step::Program(command) => format!("`{command}`"),
            other => format!("{other:?}"),
        };
        steps(command, &scripts).into_iter().map(show).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn finds_the_runner_behind_launchers_and_scripts() {
        for (command, expected) in [
            ("npx jest", "jest"),
            ("npx --no-install jest -t 'a && b'", "jest -t 'a && b'"),
            ("A=\"x y\" node_modules/.bin/vitest run", "A=\"x y\" vitest run"),
            ("pnpm exec vitest run src/*.ts", "vitest run src/*.ts"),
            ("yarn jest --ci", "jest --ci"),
            (
                "node --experimental-vm-modules node_modules/jest/bin/jest.js",
                "--experimental-vm-modules jest",
            ),
            ("npm test -- --bail", "Check; TZ=UTC mocha 'test/**/*.js' --bail"),
            ("run-s 'check:*' unit", "tsc [\"--noEmit\"]; TZ=UTC mocha 'test/**/*.js'"),
            ("pnpm run \"/^(check|lint)/\"", "tsc [\"--noEmit\"]; Check"),
            ("rm -rf dist && npx tsc -p . && mocha dist", "`rm -rf dist`; tsc [\"-p\", \".\"]; mocha dist"),
            ("c8 node --import tsx --test src/*.ts", "node node --import tsx --test src/*.ts"),
            ("A=1 npx tsx --test", "A=1 node tsx --test"),
        ] {
            assert_eq!(read(command), expected, "{command}");
        }
    }

    #[test]
    fn leaves_alone_what_it_cannot_reproduce() {
        for command in
            ["jest | tee log", "jest; true", "jest\njest", "jest 'open", "cd app && jest", "A=1 && jest"]
        {
            assert_eq!(read(command), format!("`sh -c {}`", shlex::try_quote(command).unwrap()));
        }
        for command in ["./scripts/jest.js", "npm test --workspaces", "npm run again", "node run.js --test"] {
            assert_eq!(read(command), format!("`{command}`"));
        }
        assert_eq!(read("$npm_execpath run unit"), "Other");
    }
}

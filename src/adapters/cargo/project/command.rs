//! A `cargo test` or `cargo nextest run` command line, taken apart.

use anyhow::Result;

use super::Nextest;
use crate::adapters::command_line;

#[derive(Debug, PartialEq, Eq)]
pub struct TestCommand {
    /// The `NAME=value` words before it.
    pub env: Vec<(String, String)>,
    /// With its `+`.
    pub toolchain: Option<String>,
    /// All after `test`. For nextest, those that make `cargo test` build the same.
    pub arguments: Vec<String>,
    pub nextest: Option<Nextest>,
}

impl TestCommand {
    /// None for another program, or for what only a shell can run.
    pub fn parse(text: &str) -> Option<Self> {
        let (env, words) = command_line::split(text)?;
        let mut words = words.into_iter().peekable();
        let program = words.next_if(|word| word == "cargo" || word == "cargo-nextest")?;
        let toolchain = words.next_if(|word| word.starts_with('+'));
        if words.next_if(|word| word == "nextest").is_some() {
            let nextest = Nextest::parse(words.collect())?;
            return Some(Self {
                env,
                toolchain,
                arguments: nextest.cargo_arguments(),
                nextest: Some(nextest),
            });
        }
        let flags: Vec<String> = std::iter::from_fn(|| words.next_if(|word| word.starts_with('-'))).collect();
        words.next_if(|word| program == "cargo" && (word == "test" || word == "t"))?;
        Some(Self { env, toolchain, arguments: flags.into_iter().chain(words).collect(), nextest: None })
    }

    /// The arguments that are cargo's, not the tests'.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().map(String::as_str).take_while(|word| *word != "--")
    }

    pub fn has(&self, option: &str) -> bool {
        self.options().any(|word| word.split('=').next() == Some(option))
    }

    /// The same build, with no test run.
    pub fn build_only(&self) -> Result<String> {
        let cargo = ["cargo"].into_iter().chain(self.toolchain.as_deref()).chain(["test", "--no-run"]);
        // Doctests cannot be built without being run.
        let options = self.options().map(|word| if word == "--doc" { "--lib" } else { word });
        command_line::join(&self.env, cargo.chain(options))
    }
}

/// An option's values, however they are attached.
pub fn values<'a>(words: &'a [String], option: &'a str) -> impl Iterator<Item = &'a str> {
    words.iter().enumerate().filter_map(move |(at, word)| match word.strip_prefix(option)? {
        "" => words.get(at + 1).map(String::as_str),
        attached => attached.strip_prefix('=').or((option.len() == 2).then_some(attached)),
    })
}

#[cfg(test)]
mod tests {
    use super::TestCommand;

    #[test]
    fn the_build_keeps_all_but_the_tests_arguments() {
        let command = TestCommand::parse("A='b c' cargo +nightly --locked t -F x -- --skip slow").unwrap();
        assert_eq!(command.build_only().unwrap(), "A='b c' cargo +nightly test --no-run --locked -F x");
    }

    #[test]
    fn nextest_builds_with_the_options_that_are_cargos() {
        let text =
            "cargo nextest -P ci run -E 'test(a) | test(b)' -j2 --cargo-profile=quick -Fx --tests -- --lib";
        let command = TestCommand::parse(text).unwrap();
        assert_eq!(command.build_only().unwrap(), "cargo test --no-run --tests -F x --profile quick");
    }

    #[test]
    fn other_programs_and_shell_scripts_are_not_taken_apart() {
        for text in [
            "cargo nextest list run",
            "cargo nextest run --stress-count=2",
            "cargo test \"'$A'\"",
            "make test",
            "cargo test && cargo test --doc",
            "cargo test $FLAGS",
        ] {
            assert_eq!(TestCommand::parse(text), None, "{text}");
        }
    }
}

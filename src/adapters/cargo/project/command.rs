//! A `cargo test` command line, taken apart.

use anyhow::Result;

use crate::adapters::command_line;

#[derive(Debug, PartialEq, Eq)]
pub struct TestCommand {
    /// The `NAME=value` words before it.
    pub env: Vec<(String, String)>,
    /// With its `+`.
    pub toolchain: Option<String>,
    /// All after `test`.
    pub arguments: Vec<String>,
}

impl TestCommand {
    /// None for another program, or for what only a shell can run.
    pub fn parse(text: &str) -> Option<Self> {
        let (env, words) = command_line::split(text)?;
        let mut words = words.into_iter().peekable();
        words.next_if(|word| word == "cargo")?;
        let toolchain = words.next_if(|word| word.starts_with('+'));
        let flags: Vec<String> = std::iter::from_fn(|| words.next_if(|word| word.starts_with('-'))).collect();
        words.next_if(|word| word == "test" || word == "t")?;
        Some(Self { env, toolchain, arguments: flags.into_iter().chain(words).collect() })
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

#[cfg(test)]
mod tests {
    use super::TestCommand;

    #[test]
    fn the_build_keeps_all_but_the_tests_arguments() {
        let command = TestCommand::parse("A='b c' cargo +nightly --locked t -F x -- --skip slow").unwrap();
        assert_eq!(command.build_only().unwrap(), "A='b c' cargo +nightly test --no-run --locked -F x");
    }

    #[test]
    fn other_programs_and_shell_scripts_are_not_taken_apart() {
        for text in ["cargo nextest run", "make test", "cargo test && cargo test --doc", "cargo test $FLAGS"]
        {
            assert_eq!(TestCommand::parse(text), None, "{text}");
        }
    }
}

//! The words of a shell command, with their quotes kept.

use std::sync::LazyLock;

use regex::Regex;

/// These change the shell that runs the steps after them.
const SHELL_WORDS: [&str; 13] = [
    ".", "cd", "eval", "exec", "exit", "export", "pushd", "set", "source", "trap", "ulimit", "umask", "unset",
];

/// The words of a command, if `&&` is its only operator.
pub fn words(command: &str) -> Option<Vec<&str>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"&&|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\&|;<>()`#])+"#)
            .expect("the pattern is valid")
    });
    let is_plain = WORD.split(command.trim()).all(|between| between.trim_matches([' ', '\t']).is_empty());
    is_plain.then(|| WORD.find_iter(command).map(|word| word.as_str()).collect())
}

pub fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

/// A program's name, less its folder, extension and quotes.
pub fn program(word: &str) -> &str {
    let name = unquoted(word).rsplit('/').next().unwrap_or_default();
    name.trim_start_matches('_').trim_end_matches(".mjs").trim_end_matches(".js")
}

pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// Whether a step would do the same in a shell of its own.
pub fn stands_alone(step: &[&str]) -> bool {
    step.iter().find(|word| !is_assignment(word)).is_some_and(|word| !SHELL_WORDS.contains(word))
}

//! A test command, split into a build tool, its options and its goals.

use std::path::Path;

use crate::adapters::command_line;

/// All empty for any other command.
#[derive(Default)]
pub struct Invocation {
    pub program: Option<String>,
    /// With their values.
    pub options: Vec<String>,
    pub goals: Vec<String>,
}

impl Invocation {
    /// `valued` lists the options whose value is the next word.
    pub fn read(command: &str, programs: &[&str], valued: &str) -> Self {
        // A worker would not get the command's own variables.
        let plain = command_line::split(command).filter(|(env, _)| env.is_empty());
        let mut words = plain.unwrap_or_default().1.into_iter();
        let program = words.next().filter(|word| programs.iter().any(|name| Path::new(word).ends_with(name)));
        let mut read = Self { program, ..Self::default() };
        while let Some(word) = words.next().filter(|_| read.program.is_some()) {
            let value = valued.split(' ').any(|option| option == word).then(|| words.next()).flatten();
            if word.starts_with('-') {
                read.options.extend([word].into_iter().chain(value));
            } else {
                read.goals.push(word);
            }
        }
        read
    }
}

/// A build tool's command with its `clean` left out, if it has one. A new copy is clean, and is built only once.
pub fn without_clean(command: &str) -> Option<String> {
    let (env, words) = command_line::split(command)?;
    let takes_it = |at: usize| {
        at > 0
            && ["-P", "--activate-profiles", "-pl", "--projects", "-x", "--exclude-task"]
                .contains(&words[at - 1].as_str())
    };
    let kept = (0..words.len()).filter(|&at| words[at] != "clean" || takes_it(at));
    let kept = Vec::from_iter(kept.map(|at| words[at].as_str()));
    command_line::join(&env, kept.iter().copied()).ok().filter(|_| kept.len() < words.len())
}

#[test]
fn only_a_command_that_cleans_is_shortened() {
    assert_eq!(without_clean("mvn -q clean verify").unwrap(), "mvn -q verify");
    assert_eq!(without_clean("mvn -P clean verify"), None);
}

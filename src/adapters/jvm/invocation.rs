//! A test command, split into a build tool, its options and its goals.

use std::path::Path;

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
        let is_simple = !command.contains(['&', '|', ';', '<', '>', '`', '$', '\n']);
        let mut words = shlex::split(command).filter(|_| is_simple).unwrap_or_default().into_iter();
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

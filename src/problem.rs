//! Errors that a user can act on: what happened, why, and what to do next.

use std::fmt;

/// The exit statuses. Where several apply, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    UnderThreshold = 1,
    Usage = 2,
    RedBaseline = 3,
    Interrupted = 130,
}

#[derive(Debug)]
pub struct Problem {
    pub exit: Exit,
    lacks_tests: bool,
    title: String,
    cause: String,
    next: String,
}

impl Problem {
    /// Wrong usage, config or input, or a missing tool.
    pub fn usage(title: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            exit: Exit::Usage,
            lacks_tests: false,
            title: title.into(),
            cause: String::new(),
            next: next.into(),
        }
    }

    /// The project does not build, or its tests fail or none is found, with no mutant.
    pub fn red(title: impl Into<String>, next: impl Into<String>) -> Self {
        Self { exit: Exit::RedBaseline, ..Self::usage(title, next) }
    }

    /// Marks it as a project that has no tests, which stops nothing when it is one of several.
    pub fn for_lack_of_tests(self) -> Self {
        Self { lacks_tests: true, ..self }
    }

    pub fn is_lack_of_tests(error: &anyhow::Error) -> bool {
        error.downcast_ref::<Self>().is_some_and(|problem| problem.lacks_tests)
    }

    /// Adds the evidence, such as a command's output.
    pub fn cause(self, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    /// Puts these lines before the evidence.
    pub fn first_cause<'a>(self, lines: impl Iterator<Item = &'a str>) -> Self {
        let cause = lines.flat_map(|line| [line, "\n"]).collect::<String>() + &self.cause;
        self.cause(cause)
    }

    pub fn cause_of(error: &anyhow::Error) -> String {
        error.downcast_ref::<Self>().map_or_else(|| error.to_string(), |problem| problem.cause.clone())
    }

    pub fn exit_of(error: &anyhow::Error) -> Exit {
        error.downcast_ref::<Self>().map_or(Exit::Usage, |problem| problem.exit)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.title)?;
        for line in self.cause.trim_end().lines() {
            writeln!(out, "  | {line}")?;
        }
        write!(out, "next: {}", self.next)
    }
}

impl std::error::Error for Problem {}

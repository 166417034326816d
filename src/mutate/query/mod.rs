//! Queries in tree-sitter's syntax, matched against a tree that also has shared kinds and fields.
//!
//! tree-sitter's own engine knows only the grammar's kinds, and analyses the whole grammar to compile a query.

mod conditions;
mod matching;
mod parse;

use std::fmt;

use super::name::Name;
use super::tree::Id;
use crate::language::Language;
use conditions::Condition;
pub use conditions::LazyRegex;
pub use parse::parse;

pub struct Pattern {
    /// Its byte offset in the query.
    pub at: usize,
    root: Step,
    pub captures: Vec<String>,
    conditions: Vec<Condition>,
    /// The languages of `#language?`. With none, it applies to all.
    languages: Vec<String>,
    /// Those that end in `!`, which the pattern's user acts on.
    pub directives: Vec<Call>,
    /// Every kind and field that it names.
    pub mentions: Vec<Mention>,
}

/// What one node must be.
struct Step {
    test: Test,
    field: Option<Name>,
    /// No named sibling may stand between it and the step before.
    anchored: bool,
    optional: bool,
    repeated: bool,
    captures: Vec<usize>,
}

enum Test {
    Anything,
    Either(Vec<Step>),
    /// With no kind, any named node.
    Node {
        kind: Option<Name>,
        children: Children,
    },
}

#[derive(Default)]
struct Children {
    steps: Vec<Step>,
    absent_fields: Vec<Name>,
    /// No named child may follow the last step.
    anchored: bool,
}

/// A predicate or directive as written.
pub struct Call {
    pub at: usize,
    pub name: String,
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Capture(usize),
    Text(String),
}

pub struct Mention {
    pub at: usize,
    pub text: String,
    pub name: Name,
}

/// The nodes of one match, each with the index of its capture.
#[derive(Clone, Default)]
pub struct Match(Vec<(usize, Id)>);

/// What is wrong with a query, and at which byte.
#[derive(Debug)]
pub struct Fault {
    pub at: usize,
    pub message: String,
}

impl Pattern {
    pub fn capture(&self, name: &str) -> Option<usize> {
        self.captures.iter().position(|capture| capture == name)
    }

    pub fn captures_root(&self, capture: usize) -> bool {
        self.root.captures.contains(&capture)
    }

    pub fn tests_facts(&self) -> bool {
        self.conditions.iter().any(Condition::tests_facts)
    }

    /// The value of `(#set! KEY VALUE)`, which is empty for `(#set! KEY)`.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.directives.iter().filter(|call| call.name == "set!").find_map(|call| match *call.texts() {
            [own] if own == key => Some(""),
            [own, value] if own == key => Some(value),
            _ => None,
        })
    }
}

impl Call {
    pub fn texts(&self) -> Vec<&str> {
        let texts = self.arguments.iter().filter_map(|argument| match argument {
            Argument::Text(text) => Some(text.as_str()),
            Argument::Capture(_) => None,
        });
        texts.collect()
    }
}

impl Match {
    pub fn nodes(&self, capture: usize) -> impl Iterator<Item = Id> {
        self.0.iter().filter(move |(own, _)| *own == capture).map(|(_, id)| *id)
    }
}

impl Fault {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }

    /// As `file:line:column: message`.
    pub fn located(&self, file: impl fmt::Display, query: &str) -> String {
        let lines = query[..self.at].split('\n');
        let column = lines.clone().next_back().unwrap_or_default().chars().count() + 1;
        format!("{file}:{}:{column}: {}", lines.count(), self.message)
    }
}

/// Builds something from each of a query's patterns that applies to the language.
pub fn compile<T>(
    query: &str,
    language: &Language,
    build: impl Fn(Pattern) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    parse(query)?.into_iter().filter(|pattern| language.is_among(&pattern.languages)).map(build).collect()
}

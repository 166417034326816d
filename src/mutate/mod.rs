//! Finds the mutants of a file: a function of its text, its facts and the chosen operators. A peer's preset also
//! passes over the files that the peer does not find.
//!
//! A language's queries under `grammars/` give the nodes of its tree shared kinds, and the operators under
//! `operators/` are queries over those kinds. docs/writing-operators.md describes both.

mod comments;
mod dialect;
mod edit;
mod filters;
mod find;
mod grouping;
mod identity;
mod name;
mod operator;
mod placing;
mod preset;
mod query;
pub mod reference;
mod regexes;
mod rule;
mod selection;
mod shapes;
mod template;
mod tree;
mod vocabulary;

use std::path::Path;

use anyhow::Result;

use crate::language::Language;
use crate::source::{Mutant, SourceFile};
pub use comments::generated_mark_in;
use dialect::PerLanguage;
use preset::Preset;
use selection::{Choice, Compiled};

/// The chosen operators.
pub struct Catalogue {
    choices: Vec<Choice>,
    compiled: PerLanguage<Compiled>,
}

#[derive(Default)]
pub struct Found {
    /// In order of position.
    pub mutants: Vec<Mutant>,
    /// What was passed over, and why: the whole file, or a function that the grammar cannot read.
    pub skipped: Vec<String>,
    /// What is wrong with the file's comments, each after its line's number and a colon.
    pub notes: Vec<String>,
}

impl Catalogue {
    /// `names` are presets, operators, `-NAME` removals and paths to `.scm` files, relative to `dir`.
    /// If they add nothing, they start from `default`.
    pub fn select(names: &[String], dir: &Path) -> Result<Self> {
        Ok(Self { choices: selection::select(names, dir)?, compiled: PerLanguage::default() })
    }

    /// Whether a chosen operator tests a compiler's facts in this language.
    pub fn needs_facts(&self, language: &Language) -> bool {
        self.compiled(language).tests_facts()
    }

    /// Whether a chosen preset counts the mutants of code that the build leaves out, in this language.
    pub fn counts_unbuilt(&self, language: &Language) -> bool {
        self.compiled(language).rules.iter().any(|(choice, _)| choice.preset.counts_unbuilt)
    }

    /// Called from many threads at once.
    pub fn find(&self, file: &SourceFile) -> Found {
        let found = find::find(file, &self.choices, self.compiled(file.language));
        found.unwrap_or_else(|reason| Found { skipped: vec![reason], ..Found::default() })
    }

    pub fn presets() -> Vec<String> {
        Preset::names()
    }

    /// The text of `polymut operators`.
    pub fn reference() -> String {
        reference::text()
    }

    fn compiled(&self, language: &Language) -> &Compiled {
        self.compiled.get(language, || Compiled::new(&self.choices, language))
    }
}

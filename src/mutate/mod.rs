//! Finds the mutants of a file: a pure function of its text, its facts and the chosen operators.

use std::path::Path;

use anyhow::Result;

use crate::language::Language;
use crate::source::{Mutant, SourceFile};

/// The chosen operators.
pub struct Catalogue;

pub struct Found {
    /// In order of position.
    pub mutants: Vec<Mutant>,
    /// What was passed over, and why: the whole file, or a function that the grammar cannot read.
    pub skipped: Vec<String>,
}

impl Catalogue {
    /// `names` are presets, operators, `-NAME` removals and paths to `.scm` files, relative to `dir`.
    pub fn select(_names: &[String], _dir: &Path) -> Result<Self> {
        Ok(Self)
    }

    /// Whether a chosen operator tests a compiler's facts in this language.
    pub fn needs_facts(&self, _language: &Language) -> bool {
        false
    }

    /// Called from many threads at once.
    pub fn find(&self, _file: &SourceFile) -> Result<Found> {
        Ok(Found { mutants: Vec::new(), skipped: Vec::new() })
    }

    /// The text of `polymut operators`.
    pub fn reference() -> String {
        String::new()
    }
}

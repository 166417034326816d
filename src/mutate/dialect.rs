//! All that `grammars/` says about mutating one language, read once and only if it is used.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use super::grouping::Grouping;
use super::name::Name;
use super::query::{self, Pattern};
use super::rule::Rule;
use super::shapes::Shape;
use super::template::Words;
use super::vocabulary::Vocabulary;
use crate::language::Language;

/// Each may use the kinds of those before it.
const SHAPE_FILES: [&str; 5] = ["shapes.scm", "derived.scm", "skip.scm", "noise.scm", "state.scm"];

pub struct Dialect {
    pub vocabulary: Vocabulary,
    pub shapes: Vec<Shape>,
    pub words: Words,
    pub grouping: Grouping,
    /// Rules that turn a type into values of that type. The first that fits wins.
    pub values: Vec<Rule>,
    /// Rules whose mutants are proven to change nothing.
    pub equivalents: Vec<Rule>,
}

/// A value for each language, made on first use.
pub struct PerLanguage<T>(HashMap<&'static str, OnceLock<T>>);

impl<T> Default for PerLanguage<T> {
    fn default() -> Self {
        Self(Language::all().iter().map(|language| (language.name, OnceLock::new())).collect())
    }
}

impl<T> PerLanguage<T> {
    pub fn get(&self, language: &Language, make: impl FnOnce() -> T) -> &T {
        self.0[language.name].get_or_init(make)
    }
}

impl Dialect {
    pub fn of(language: &Language) -> &'static Self {
        static ALL: LazyLock<PerLanguage<Dialect>> = LazyLock::new(PerLanguage::default);
        ALL.get(language, || {
            Self::read(language).unwrap_or_else(|error| panic!("{}: {error}", language.name))
        })
    }

    /// Every kind and field that a query can meet in this language.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        let own = self.vocabulary.ids.keys().chain(&self.vocabulary.fields).copied();
        own.chain(self.shapes.iter().flat_map(Shape::names))
    }

    fn read(language: &Language) -> anyhow::Result<Self> {
        let words: Words = language.settings("words.toml")?;
        let grouping: Grouping = language.settings("grouping.toml")?;
        let mut shapes = Vec::new();
        for file in SHAPE_FILES {
            shapes.extend(read(language, file, |pattern| Ok(Shape::new(pattern)))?);
        }
        let rules = |file| read(language, file, |pattern| Rule::new(pattern, &words, &grouping));
        let (values, equivalents) = (rules("values.scm")?, rules("equivalents.scm")?);
        Ok(Self { vocabulary: Vocabulary::of(language), shapes, words, grouping, values, equivalents })
    }
}

fn read<T>(
    language: &Language,
    file: &str,
    build: impl Fn(Pattern) -> Result<T, query::Fault>,
) -> anyhow::Result<Vec<T>> {
    let mut all = Vec::new();
    for text in language.data(file) {
        let built = query::compile(&text, language, &build);
        all.extend(built.map_err(|fault| anyhow::anyhow!(fault.located(file, &text)))?);
    }
    Ok(all)
}

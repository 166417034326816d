//! An operator: one query file, ours or a user's.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::dialect::Dialect;
use super::name::Name;
use super::query::{self, Fault};
use super::rule::Rule;
use super::template::Words;
use crate::assets::{self, Operators};
use crate::language::Language;
use crate::problem::Problem;

pub struct Operator {
    pub name: String,
    /// The folder under `operators/`.
    pub family: String,
    pub query: String,
}

impl Operator {
    /// Ours, by family and name.
    pub fn built_in() -> Vec<Self> {
        let read = |path: &str| {
            let (family, name) =
                path.strip_suffix(".scm")?.split_once('/').filter(|(family, _)| *family != "presets")?;
            Some(Self {
                name: name.to_owned(),
                family: family.to_owned(),
                query: assets::text::<Operators>(path)?,
            })
        };
        let mut all: Vec<Self> = Operators::iter().filter_map(|path| read(&path)).collect();
        all.sort_by(|one, other| (&one.family, &one.name).cmp(&(&other.family, &other.name)));
        all
    }

    /// A user's file, checked.
    pub fn read(path: &Path, dir: &Path) -> Result<Self, Problem> {
        let query = fs::read_to_string(dir.join(path)).map_err(|error| {
            let title = format!("cannot read the operator {}: {error}", path.display());
            Problem::usage(title, format!("give its path from {}", dir.display()))
        })?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let operator =
            Self { name, family: String::new(), query: query.trim_start_matches('\u{feff}').to_owned() };
        match operator.check() {
            Ok(()) => Ok(operator),
            Err(fault) => Err(Problem::usage(
                fault.located(path.display(), &operator.query),
                "mend the query; docs/writing-operators.md has the syntax and the shared kinds",
            )),
        }
    }

    /// A language's folder may add patterns to one of ours, such as its library's names.
    pub fn rules(&self, language: &Language, words: &Words) -> Result<Vec<Rule>, Fault> {
        let added = language.data(&format!("operators/{}.scm", self.name));
        let added = if self.family.is_empty() { String::new() } else { added.concat() };
        let rules = query::compile(&format!("{}\n{added}", self.query), language, |pattern| {
            Rule::new(pattern, words, &Dialect::of(language).grouping)
        });
        rules.map_err(|fault| Fault { at: fault.at.min(self.query.len()), ..fault })
    }

    /// Finds a fault in its syntax or directives, or a name that no language has.
    pub fn check(&self) -> Result<(), Fault> {
        let patterns = query::parse(&self.query)?;
        if patterns.is_empty() {
            return Err(Fault::new(0, "the file holds no pattern"));
        }
        if let Some(unknown) = self.languages().into_iter().find(|name| !Language::is_known(name)) {
            let at = self.query.find("Languages: ").unwrap_or_default();
            return Err(Fault::new(at, format!("there is no language `{unknown}`")));
        }
        let mut known: HashSet<Name> = HashSet::new();
        for language in Language::all().iter().filter(|language| !language.embeds_its_parent()) {
            let dialect = Dialect::of(language);
            self.rules(language, &dialect.words)?;
            known.extend(dialect.names());
        }
        match patterns
            .iter()
            .flat_map(|pattern| &pattern.mentions)
            .find(|mention| !known.contains(&mention.name))
        {
            Some(unknown) => Err(Fault::new(unknown.at, format!("no language has `{}`", unknown.text))),
            None => Ok(()),
        }
    }

    /// Those that its header limits it to. With none, it applies to all.
    pub fn languages(&self) -> Vec<&str> {
        self.labelled("Languages: ").split([' ', ',']).filter(|name| !name.is_empty()).collect()
    }

    /// The rest of the header's line that starts with `label`.
    pub fn labelled(&self, label: &str) -> &str {
        self.header().find_map(|line| line.strip_prefix(label)).unwrap_or_default()
    }

    /// The comment that the file opens with, up to its first empty line.
    pub fn header(&self) -> impl Iterator<Item = &str> {
        self.query.lines().map_while(|line| line.strip_prefix(';')).map(str::trim)
    }
}

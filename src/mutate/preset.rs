//! A preset: data under `operators/presets/` that selects operators, narrows them and renames them.

use serde::Deserialize;

use super::name::{INERT, Name, SKIP};
use super::query::LazyRegex;
use super::template::Words;
use super::tree::{Id, Tree};
use crate::assets::{self, Operators};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Preset {
    #[serde(skip)]
    pub name: String,
    pub about: String,
    /// With none, it applies to all.
    pub languages: Vec<String>,
    /// Of these families, it takes whole each operator that no `take` names.
    pub families: Vec<String>,
    /// It keeps the duplicate and equivalent mutants that a peer keeps.
    pub unthinned: bool,
    /// It also keeps those that leave the text as it was.
    pub keeps_unchanged: bool,
    /// Code that the build leaves out counts as uncovered, and is not ignored.
    pub counts_unbuilt: bool,
    /// A swap changes the token alone, even if the expression then groups otherwise.
    pub bare_swaps: bool,
    /// Spellings that override the language's.
    pub words: Words,
    inside: Vec<Name>,
    outside: Vec<Name>,
    pub take: Vec<Take>,
    /// The query beside it, which names kinds for it to choose by.
    #[serde(skip)]
    pub shapes: String,
}

/// Some operators, and which of their mutants are wanted.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Take {
    pub operators: Vec<String>,
    /// The name that reports show, if not the operator's own.
    pub name: Option<String>,
    pub languages: Vec<String>,
    /// Changes as their directives have them, or patterns by their `(#set! variant NAME)`.
    only: Vec<String>,
    except: Vec<String>,
    at: Vec<Name>,
    not_at: Vec<Name>,
    outside: Vec<Name>,
    /// What a replacement must match, and must not.
    when: Option<LazyRegex>,
    unless: Option<LazyRegex>,
}

impl Preset {
    pub fn names() -> Vec<String> {
        let name = |path: &str| Some(path.strip_prefix("presets/")?.strip_suffix(".toml")?.to_owned());
        let mut names: Vec<String> = Operators::iter().filter_map(|path| name(&path)).collect();
        names.sort();
        names
    }

    pub fn named(name: &str) -> Option<Self> {
        let file = |extension| assets::text::<Operators>(&format!("presets/{name}.{extension}"));
        let preset = toml::from_str(&file("toml")?).unwrap_or_else(|error| panic!("{name}.toml: {error}"));
        Some(Self { name: name.to_owned(), shapes: file("scm").unwrap_or_default(), ..preset })
    }

    /// The operators that it reports under this name.
    pub fn operators_called(&self, name: &str) -> impl Iterator<Item = &String> {
        let is_called = |take: &&Take| take.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name));
        self.take.iter().filter(is_called).flat_map(|take| &take.operators)
    }

    pub fn wants_node(&self, tree: &Tree, id: Id) -> bool {
        let never: &[Name] = if self.unthinned { &[SKIP] } else { &[SKIP, INERT] };
        (self.inside.is_empty() || tree.is_within(id, &self.inside))
            && !tree.upwards(id).any(|outer| tree.is_any(outer, never) || tree.is_any(outer, &self.outside))
    }
}

impl Take {
    pub fn whole(operator: &str) -> Self {
        Self { operators: vec![operator.to_owned()], ..Self::default() }
    }

    pub fn wants_change(&self, label: &str, variant: Option<&str>) -> bool {
        let listed =
            |list: &[String]| list.iter().any(|entry| entry == label || Some(entry.as_str()) == variant);
        (self.only.is_empty() || listed(&self.only)) && !listed(&self.except)
    }

    pub fn wants_node(&self, tree: &Tree, id: Id) -> bool {
        (self.at.is_empty() || tree.is_any(id, &self.at))
            && !tree.is_any(id, &self.not_at)
            && !tree.is_within(id, &self.outside)
    }

    pub fn wants_text(&self, replacement: &str) -> bool {
        self.when.as_ref().is_none_or(|when| when.is_match(replacement))
            && !self.unless.as_ref().is_some_and(|unless| unless.is_match(replacement))
    }
}

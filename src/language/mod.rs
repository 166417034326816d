//! The languages: each is a tree-sitter grammar and a folder of data under `grammars/`. A folder with
//! no grammar of its own is for files that embed its parent.

mod disguise;
mod grammars;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use globset::{GlobBuilder, GlobSet};
use regex::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tree_sitter::{Parser, Tree};

use crate::assets::{self, Grammars};
use disguise::Disguise;
use grammars::{GRAMMARS, Grammar};

/// The folder whose data every language inherits.
const COMMON: &str = "common";

pub struct Language {
    /// Its folder under `grammars/`.
    pub name: &'static str,
    grammar: &'static Grammar,
    manifest: Manifest,
    not_production: OnceLock<GlobSet>,
    blocks: OnceLock<Regex>,
}

/// A `language.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Manifest {
    /// The language whose data comes before its own.
    parent: Option<String>,
    #[serde(default)]
    extensions: Vec<String>,
    /// A carriage return with no line feed after it does not end a line.
    #[serde(default)]
    lone_cr_is_space: bool,
    /// For files that only embed the parent language: a regular expression whose matches follow one another, and
    /// whose first group, where it takes part, is code.
    blocks: Option<String>,
    /// Syntax that is newer than the grammar.
    #[serde(default)]
    disguise: Vec<Disguise>,
    #[serde(default)]
    tree: Reshaping,
    #[serde(default)]
    paths: Paths,
}

/// Where a grammar nests its nodes otherwise than the shared patterns expect.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reshaping {
    /// Kinds of node that give way to their children.
    pub flat: Vec<String>,
    /// By the kind of a node to add, the kinds that get one around them.
    pub wrapped: HashMap<String, Vec<String>>,
}

/// Globs for the files that are not production source.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Paths {
    tests: Vec<String>,
    generated: Vec<String>,
    vendored: Vec<String>,
    tooling: Vec<String>,
}

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let language = |name, grammar, manifest| Language {
        name,
        grammar,
        manifest,
        not_production: OnceLock::new(),
        blocks: OnceLock::new(),
    };
    let embedding = |file: Cow<str>| {
        let folder = file.strip_suffix("/language.toml").filter(|folder| Grammar::named(folder).is_none())?;
        let manifest = Manifest::of(folder);
        Some(language(&*folder.to_owned().leak(), Grammar::named(manifest.parent.as_deref()?)?, manifest))
    };
    let own = GRAMMARS.iter().map(|grammar| language(grammar.name, grammar, Manifest::of(grammar.name)));
    own.chain(Grammars::iter().filter_map(embedding)).collect()
});

impl Grammar {
    fn named(name: &str) -> Option<&'static Self> {
        GRAMMARS.iter().find(|grammar| grammar.name == name)
    }
}

impl Manifest {
    fn of(folder: &str) -> Self {
        let text = assets::text::<Grammars>(&format!("{folder}/language.toml")).unwrap_or_default();
        toml::from_str(&text).unwrap_or_else(|error| panic!("{folder}/language.toml: {error}"))
    }
}

impl Language {
    pub fn all() -> &'static [Language] {
        &LANGUAGES
    }

    pub fn named(name: &str) -> Option<&'static Language> {
        Self::all().iter().find(|language| language.name == name)
    }

    pub fn of(path: &Path) -> Option<&'static Language> {
        let extension = path.extension()?;
        Self::all().iter().find(|language| language.manifest.extensions.iter().any(|own| extension == &**own))
    }

    pub fn grammar(&self) -> tree_sitter::Language {
        (self.grammar.load)()
    }

    /// The grammar's `node-types.json`.
    pub fn node_types(&self) -> &'static str {
        self.grammar.node_types
    }

    pub fn takes_lone_cr_for_space(&self) -> bool {
        self.manifest.lone_cr_is_space
    }

    pub fn reshaping(&self) -> &Reshaping {
        &self.manifest.tree
    }

    /// The query for `tree-sitter-highlight`.
    pub fn highlights(&self) -> String {
        self.grammar.highlights.join("\n")
    }

    /// The folders that its data comes from, the most general first.
    pub fn lineage(&self) -> Vec<&'static str> {
        let parent = self.manifest.parent.as_deref().and_then(Self::named);
        let mut folders = parent.map_or_else(|| vec![COMMON], Self::lineage);
        folders.push(self.name);
        folders
    }

    /// Whether it is the named language or inherits from it.
    pub fn is(&self, name: &str) -> bool {
        self.lineage().contains(&name)
    }

    /// Whether a list that limits something to some languages lets this one in. `-NAME` keeps one out, and the last
    /// name that fits decides. A list that is empty, or starts with a `-NAME`, lets in all the others.
    pub fn is_among(&self, names: &[impl AsRef<str>]) -> bool {
        let mut names = names.iter().map(AsRef::as_ref);
        let others = names.clone().next().is_none_or(|first| first.starts_with('-'));
        names
            .rfind(|name| self.is(name.trim_start_matches('-')))
            .map_or(others, |name| !name.starts_with('-'))
    }

    /// Whether such a list can hold this word.
    pub fn is_known(name: &str) -> bool {
        Self::named(name.trim_start_matches('-')).is_some()
    }

    /// The texts of one data file: the inherited ones first, then this language's own.
    pub fn data(&self, file: &str) -> Vec<String> {
        let text = |folder| assets::text::<Grammars>(&format!("{folder}/{file}"));
        self.lineage().into_iter().filter_map(text).collect()
    }

    /// One TOML data file, in which a language's own keys override those that it inherits.
    pub fn settings<T: DeserializeOwned>(&self, file: &str) -> Result<T, toml::de::Error> {
        let mut merged = toml::Table::new();
        for text in self.data(file) {
            merged.extend(text.parse::<toml::Table>()?);
        }
        merged.try_into()
    }

    /// Whether a path, relative to its project, is production source rather than a test or generated code.
    pub fn is_production(&self, path: &Path) -> bool {
        let others = self.not_production.get_or_init(|| {
            let lists = self.lineage().into_iter().map(|folder| Manifest::of(folder).paths);
            let globs = lists.flat_map(|paths| [paths.tests, paths.generated, paths.vendored, paths.tooling]);
            let globs = globs.flatten().map(|glob| GlobBuilder::new(&glob).literal_separator(true).build());
            let globs = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
            globs.unwrap_or_else(|error| panic!("{}/language.toml: {error}", self.name))
        });
        !others.is_match(path)
    }

    pub fn embeds_its_parent(&self) -> bool {
        self.manifest.blocks.is_some()
    }

    /// A file's text with all but its code made blank, byte for byte.
    pub fn code<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let Some(pattern) = &self.manifest.blocks else { return text.into() };
        let blocks = self.blocks.get_or_init(|| {
            Regex::new(pattern).unwrap_or_else(|error| panic!("{}/language.toml: {error}", self.name))
        });
        // Line breaks, so that no comment or statement runs on into the next block.
        let mut code = String::with_capacity(text.len());
        for block in blocks.captures_iter(text).filter_map(|found| found.get(1)) {
            code.extend(["\n".repeat(block.start() - code.len()).as_str(), block.as_str()]);
        }
        code.push_str(&"\n".repeat(text.len() - code.len()));
        code.into()
    }

    pub fn parse(&self, text: &str) -> Tree {
        self.reparse(text, None)
    }

    /// Parses with the help of an edited tree of an earlier text.
    pub fn reparse(&self, text: &str, old: Option<&Tree>) -> Tree {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar()).expect("the grammar matches the tree-sitter version");
        let text = self.code(text);
        let mut bytes = Cow::from(text.as_bytes());
        // The grammars end lines only at a line feed.
        if !self.takes_lone_cr_for_space() {
            for (at, _) in text.match_indices('\r').filter(|(at, _)| !text[at + 1..].starts_with('\n')) {
                bytes.to_mut()[at] = b'\n';
            }
        }
        let mut parse = |bytes: &[u8], old| parser.parse(bytes, old).expect("parsing has no time limit");
        let tree = parse(&bytes, old);
        if !tree.root_node().has_error() {
            return tree;
        }
        let disguises =
            self.lineage().into_iter().filter_map(Self::named).flat_map(|own| &own.manifest.disguise);
        let disguised = disguises.fold(bytes.to_vec(), |bytes, disguise| disguise.apply(bytes));
        if disguised == *bytes { tree } else { parse(&disguised, None) }
    }
}

//! The languages: each is a tree-sitter grammar and a folder of data under `grammars/`.

pub mod predicates;

use std::path::Path;

use tree_sitter::{Parser, Tree};

use crate::assets::{self, Grammars};

pub struct Language {
    /// Its folder under `grammars/`.
    pub name: &'static str,
    /// The language whose data comes before its own.
    parent: Option<&'static str>,
    extensions: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
}

static LANGUAGES: [Language; 6] = [
    Language {
        name: "javascript",
        parent: None,
        extensions: &["js", "mjs", "cjs", "jsx"],
        grammar: || tree_sitter_javascript::LANGUAGE.into(),
    },
    Language {
        name: "typescript",
        parent: Some("javascript"),
        extensions: &["ts", "mts", "cts"],
        grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    },
    Language {
        name: "tsx",
        parent: Some("typescript"),
        extensions: &["tsx"],
        grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    },
    Language {
        name: "python",
        parent: None,
        extensions: &["py"],
        grammar: || tree_sitter_python::LANGUAGE.into(),
    },
    Language {
        name: "java",
        parent: None,
        extensions: &["java"],
        grammar: || tree_sitter_java_orchard::LANGUAGE.into(),
    },
    Language {
        name: "rust",
        parent: None,
        extensions: &["rs"],
        grammar: || tree_sitter_rust_orchard::LANGUAGE.into(),
    },
];

impl Language {
    pub fn all() -> &'static [Language] {
        &LANGUAGES
    }

    pub fn named(name: &str) -> Option<&'static Language> {
        Self::all().iter().find(|language| language.name == name)
    }

    pub fn of(path: &Path) -> Option<&'static Language> {
        let extension = path.extension()?.to_str()?;
        Self::all().iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn grammar(&self) -> tree_sitter::Language {
        (self.grammar)()
    }

    /// The texts of one data file: the inherited ones first, then this language's own.
    pub fn data(&self, file: &str) -> Vec<String> {
        let mut texts = self.parent.and_then(Self::named).map_or_else(Vec::new, |parent| parent.data(file));
        texts.extend(assets::text::<Grammars>(&format!("{}/{file}", self.name)));
        texts
    }

    /// Whether a path, relative to its project, is production source rather than a test or generated code.
    pub fn is_production(&self, _path: &Path) -> bool {
        true
    }

    pub fn parse(&self, text: &str) -> Tree {
        self.reparse(text, None)
    }

    /// Parses with the help of an edited tree of an earlier text.
    pub fn reparse(&self, text: &str, old: Option<&Tree>) -> Tree {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar()).expect("the grammar matches the tree-sitter version");
        parser.parse(text, old).expect("parsing has no time limit")
    }
}

//! The grammar crates, each under the name of its folder in `grammars/`.

use tree_sitter_go as go;
use tree_sitter_java_orchard as java;
use tree_sitter_javascript as javascript;
use tree_sitter_python as python;
use tree_sitter_rust_orchard as rust;
use tree_sitter_typescript as typescript;

pub struct Grammar {
    pub name: &'static str,
    pub load: fn() -> tree_sitter::Language,
    pub node_types: &'static str,
    /// Where two patterns match one node, the later wins.
    pub highlights: &'static [&'static str],
}

pub static GRAMMARS: &[Grammar] = &[
    Grammar {
        name: "javascript",
        load: || javascript::LANGUAGE.into(),
        node_types: javascript::NODE_TYPES,
        highlights: &[javascript::HIGHLIGHT_QUERY, javascript::JSX_HIGHLIGHT_QUERY],
    },
    Grammar {
        name: "typescript",
        load: || typescript::LANGUAGE_TYPESCRIPT.into(),
        node_types: typescript::TYPESCRIPT_NODE_TYPES,
        highlights: &[javascript::HIGHLIGHT_QUERY, typescript::HIGHLIGHTS_QUERY],
    },
    Grammar {
        name: "tsx",
        load: || typescript::LANGUAGE_TSX.into(),
        node_types: typescript::TSX_NODE_TYPES,
        highlights: &[
            javascript::HIGHLIGHT_QUERY,
            javascript::JSX_HIGHLIGHT_QUERY,
            typescript::HIGHLIGHTS_QUERY,
        ],
    },
    Grammar {
        name: "python",
        load: || python::LANGUAGE.into(),
        node_types: python::NODE_TYPES,
        highlights: &[python::HIGHLIGHTS_QUERY],
    },
    Grammar {
        name: "java",
        load: || java::LANGUAGE.into(),
        node_types: java::NODE_TYPES,
        highlights: &[java::HIGHLIGHTS_QUERY],
    },
    Grammar {
        name: "rust",
        load: || rust::LANGUAGE.into(),
        node_types: rust::NODE_TYPES,
        highlights: &[rust::HIGHLIGHTS_QUERY],
    },
    Grammar {
        name: "go",
        load: || go::LANGUAGE.into(),
        node_types: go::NODE_TYPES,
        highlights: &[go::HIGHLIGHTS_QUERY],
    },
];

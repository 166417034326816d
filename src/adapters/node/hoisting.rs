//! Finds mutants that remove a hoisted declaration. A switch keeps it, since the original stays in the text.

use rayon::prelude::*;
use tree_sitter::{Node, Tree};

use crate::source::{Mutant, SourceFile, Span, words};
use crate::verdict::MutantRef;
use crate::weave::{Loom, Place};

const FUNCTIONS: [&str; 7] = [
    "arrow_function",
    "class_static_block",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
];

pub fn splice_undeclaring(loom: &mut Loom) {
    let in_file = |(file, source): (usize, &SourceFile)| {
        let tree = source.language.parse(&source.text);
        let indices = (0..source.mutants.len())
            .filter(|&index| undeclares(&tree, &source.text, &source.mutants[index]));
        indices.map(|index| MutantRef { file, index }).collect::<Vec<_>>()
    };
    for mutant in loom.files.par_iter().enumerate().flat_map(in_file).collect::<Vec<_>>() {
        if loom.host(mutant).is_some() {
            loom.take_out(mutant, Place::Spliced);
        }
    }
}

/// Whether the mutant drops the only `var` or function declaration of a name that its function still uses.
fn undeclares(tree: &Tree, text: &str, mutant: &Mutant) -> bool {
    let Mutant { span, replacement, .. } = mutant;
    if !["var", "function"].iter().any(|word| text[span.clone()].contains(word)) {
        return false;
    }
    let Some(node) = tree.root_node().descendant_for_byte_range(span.start, span.end) else { return false };
    let mut outer = std::iter::successors(node.parent(), Node::parent);
    let scope = outer.find(|node| FUNCTIONS.contains(&node.kind())).unwrap_or(tree.root_node());
    let is_removed = |name: &Span| span.start <= name.start && name.end <= span.end;
    let (removed, kept): (Vec<Span>, Vec<Span>) = hoisted(scope).into_iter().partition(is_removed);
    let used = names(scope);
    removed.into_iter().map(|name| &text[name]).any(|name| {
        let is_same = |other: &Span| &text[other.clone()] == name;
        let is_still_used = used.iter().any(|other| is_same(other) && !is_removed(other))
            || words(replacement).any(|word| word == name);
        is_still_used && !kept.iter().any(is_same)
    })
}

/// The names that `var` and function declarations give to the function around `node`.
fn hoisted(node: Node) -> Vec<Span> {
    let declared = |child: Node| {
        let field = |name| child.child_by_field_name(name);
        let is_var_loop = field("kind").is_some_and(|kind| kind.kind() == "var");
        let own = match child.kind() {
            "variable_declarator" if node.kind() == "variable_declaration" => field("name"),
            "function_declaration" => field("name"),
            "for_in_statement" if is_var_loop => field("left"),
            _ => None,
        };
        let inner = if FUNCTIONS.contains(&child.kind()) { Vec::new() } else { hoisted(child) };
        own.map(names).unwrap_or_default().into_iter().chain(inner)
    };
    node.named_children(&mut node.walk()).flat_map(declared).collect()
}

/// Every variable's name at or inside `node`.
fn names(node: Node) -> Vec<Span> {
    if node.kind() == "identifier" || node.kind().starts_with("shorthand_property_identifier") {
        return vec![node.byte_range()];
    }
    node.named_children(&mut node.walk()).flat_map(names).collect()
}

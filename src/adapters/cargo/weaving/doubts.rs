//! Finds the mutants whose switch could compile where their splice would not, and gives each a copy of its
//! function's body. Beside a switch the original still lends its types, and hides constants from the compiler.

use std::collections::HashMap;
use std::iter::successors;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use tree_sitter::{Node, Tree};

use super::words;
use crate::source::{Mutant, SourceFile, Span};
use crate::verdict::MutantRef;
use crate::weave::{Loom, Place, rollback};

/// Code whose type depends on how its value is used.
static OPEN: LazyLock<Regex> = LazyLock::new(|| {
    let calls = r"\b(new|default|collect|parse|into|try_into|sum|product|unzip|channel|unbounded\w*|zeroed|uninit|null\w*|gen|random|empty)\(\)";
    let with_arguments =
        r"\b(with_capacity\w*|with_hasher|from_str|from_slice|from_iter|\w*channel|transmute|Ok|Err)\(";
    Regex::new(&format!(r"{calls}|{with_arguments}|\bNone\b|\[\s*\]|^(move\s+)?\|[^|:]+\|"))
        .expect("it is valid")
});

pub fn place(loom: &mut Loom) {
    let files = loom.files;
    let refuses_constants = files.iter().any(|file| expects_a_constant_to_fail(&file.text));
    let judge = |(file, source): (usize, &SourceFile)| {
        let (tree, mut functions, mut moves) =
            (source.language.parse(&source.text), HashMap::new(), Vec::new());
        for (index, mutant) in source.mutants.iter().enumerate() {
            let at = MutantRef { file, index };
            let (Some((_, host)), Some(node)) = (loom.host(at), outermost_function(&tree, &mutant.span))
            else {
                continue;
            };
            let function = functions.entry(node.id()).or_insert_with(|| Function::read(node, &source.text));
            if refuses_constants && function.is_const {
                moves.push((at, true));
            } else if function.doubts(mutant, &host) {
                moves.push((at, false));
            }
        }
        moves
    };
    let moves: Vec<(MutantRef, bool)> = files.par_iter().enumerate().flat_map_iter(judge).collect();
    for (mutant, needs_build) in moves {
        rollback::widen(loom, mutant);
        if needs_build || loom.host(mutant).is_some_and(|(form, _)| !form.ends_with("body")) {
            loom.take_out(mutant, Place::Spliced);
        }
    }
}

/// Such a doctest would pass for the wrong reason: no constant that reaches a switch compiles.
fn expects_a_constant_to_fail(text: &str) -> bool {
    let blocks = text.split("compile_fail").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.flat_map(words).any(|word| word == "const" || word == "static")
}

pub fn outermost_function<'t>(tree: &'t Tree, span: &Span) -> Option<Node<'t>> {
    let (root, inner) = (tree.root_node(), tree.root_node().descendant_for_byte_range(span.start, span.end)?);
    successors(Some(root), |outer| outer.child_with_descendant(inner))
        .find(|node| node.kind() == "function_item")
}

struct Function<'t> {
    text: &'t str,
    node: Node<'t>,
    is_const: bool,
    /// Variables that take their type from later code.
    open: Vec<&'t str>,
    /// Variables that start as a constant.
    constants: HashMap<&'t str, Constant<'t>>,
    /// Arithmetic that the compiler can carry out, and reject.
    folded: Vec<Node<'t>>,
    /// Closures and blocks that own what they mention.
    movers: Vec<Span>,
}

struct Constant<'t> {
    declaration: Node<'t>,
    writes: Vec<Span>,
}

impl<'t> Function<'t> {
    fn read(node: Node<'t>, text: &'t str) -> Self {
        let mut modifiers = node.walk();
        let is_const = node
            .children(&mut modifiers)
            .any(|child| child.kind() == "function_modifiers" && text[child.byte_range()].contains("const"));
        let mut function = Self {
            text,
            node,
            is_const,
            open: Vec::new(),
            constants: HashMap::new(),
            folded: Vec::new(),
            movers: Vec::new(),
        };
        function.visit(node);
        function
    }

    fn code(&self, node: Node) -> &'t str {
        &self.text[node.byte_range()]
    }

    fn visit(&mut self, node: Node<'t>) {
        let field = |name| node.child_by_field_name(name);
        let operator = field("operator").map(|operator| self.code(operator).trim_end_matches('='));
        let (left, right) = match node.kind() {
            "index_expression" => (node.named_child(0), node.named_child(1)),
            "reference_expression" => (field("value"), None),
            _ => (field("left"), field("right")),
        };
        match node.kind() {
            "let_declaration" => self.declare(node),
            "closure_expression" | "async_block"
                if words(self.code(node)).take(2).any(|word| word == "move") =>
            {
                self.movers.push(node.byte_range());
            }
            _ => {}
        }
        if let "assignment_expression" | "compound_assignment_expr" | "reference_expression" = node.kind()
            && let Some(constant) =
                left.and_then(|left| self.constants.get_mut(&self.text[left.byte_range()]))
        {
            constant.writes.push(node.byte_range());
        }
        let is_known = |side: Option<Node>| side.is_some_and(|side| self.is_known(side));
        let can_fail = match operator {
            Some("+" | "-") => is_known(left) && is_known(right),
            Some("*" | "/" | "%" | "<<" | ">>") => is_known(right),
            _ => node.kind() == "index_expression" && is_known(right),
        };
        if can_fail {
            self.folded.push(node);
        }
        for child in node.named_children(&mut node.walk()) {
            self.visit(child);
        }
    }

    fn declare(&mut self, declaration: Node<'t>) {
        let [pattern, written, value] =
            ["pattern", "type", "value"].map(|name| declaration.child_by_field_name(name));
        let Some(pattern) = pattern.map(|pattern| self.code(pattern)) else { return };
        let is_number = value.is_some_and(|value| self.is_known(value) && !self.code(value).contains('.'));
        let is_open = value.is_none_or(|value| {
            let is_receiver = || self.code(self.node).contains(&format!("{pattern}."));
            is_open(self.code(value)) || self.is_known(value) && is_receiver()
        });
        if is_open && written.is_none_or(|written| words(self.code(written)).any(|word| word == "_")) {
            self.open.extend(words(pattern).filter(|word| *word != "mut"));
        }
        if is_number {
            self.constants.insert(pattern, Constant { declaration, writes: Vec::new() });
        }
    }

    fn is_known(&self, node: Node) -> bool {
        let is_constant_name = |name: &str| !name.contains(char::is_lowercase);
        match node.kind() {
            "integer_literal" | "float_literal" | "primitive_type" => true,
            "identifier" => self.constants.contains_key(self.code(node)) || is_constant_name(self.code(node)),
            "scoped_identifier" => self.code(node).rsplit("::").next().is_some_and(is_constant_name),
            "binary_expression"
            | "unary_expression"
            | "parenthesized_expression"
            | "type_cast_expression" => {
                node.named_children(&mut node.walk()).all(|child| child.is_extra() || self.is_known(child))
            }
            _ => false,
        }
    }

    fn doubts(&self, mutant: &Mutant, host: &Span) -> bool {
        let (old, new) = (&self.text[mutant.span.clone()], mutant.replacement.as_str());
        let mentions = |code: &str, name: &str| words(code).filter(|word| *word == name).count();
        let is_number =
            |code: &str| code.trim_start_matches('-').starts_with(|letter: char| letter.is_ascii_digit());
        let loses_type =
            is_open(new) && !is_open(old) || is_number(new) && words(old).next().is_some() && !is_number(old);
        // A value that is no longer mentioned stays outside, and is dropped at another time.
        let frees_a_value = |mover: &Span| {
            let (before, inside) =
                (&self.text[self.node.start_byte()..mover.start], &self.text[mover.clone()]);
            let is_freed = |name| mentions(new, name) == 0 && mentions(inside, name) == mentions(old, name);
            mover.contains(&mutant.span.start)
                && words(old).any(|name| is_freed(name) && mentions(before, name) > 0)
        };
        self.is_whole_body(&mutant.span)
            || self.movers.iter().any(frees_a_value)
            || loses_type && !self.text[..mutant.span.start].trim_end().ends_with("return")
            || self.open.iter().any(|name| mentions(old, name) > mentions(new, name))
            || self.folded.iter().any(|&sum| self.can_spoil(sum, &mutant.span, host))
    }

    /// Then the copy costs nothing, and an error in it needs no second look.
    fn is_whole_body(&self, change: &Span) -> bool {
        self.node.child_by_field_name("body").is_some_and(|body| {
            let inside = &self.text[body.start_byte() + 1..body.end_byte() - 1];
            inside.trim() == &self.text[change.clone()]
        })
    }

    /// Whether a change could make this arithmetic fail to compile, unseen from its host.
    fn can_spoil(&self, sum: Node, change: &Span, host: &Span) -> bool {
        let touches = |node: Node| node.start_byte() < change.end && change.start < node.end_byte();
        let is_gone = change.start <= sum.start_byte() && sum.end_byte() < change.end;
        let holds_host = |side: Node| side.start_byte() <= host.start && host.end <= side.end_byte();
        let hides_operand =
            sum.named_children(&mut sum.walk()).any(|side| holds_host(side) && self.is_known(side));
        let mut variables = words(self.code(sum)).filter_map(|name| self.constants.get(name));
        let follows_variable = |Constant { declaration, writes }: &Constant| {
            // The compiler follows a variable that is written twice only as far as the next call or branch.
            let between = self.text.get(declaration.end_byte()..sum.start_byte());
            if writes.is_empty() || between.is_some_and(|code| !code.contains(['(', '{'])) {
                return touches(sum) || touches(*declaration);
            }
            writes.iter().all(|write| change.start <= write.start && write.end < change.end)
        };
        !is_gone && (hides_operand || variables.any(follows_variable))
    }
}

fn is_open(code: &str) -> bool {
    OPEN.is_match(code) && !code.contains("::<") && !code.starts_with("String::")
}

//! Applies each `[[exclude]]` to a file's mutants.

use std::cell::LazyCell;
use std::iter::successors;

use tree_sitter::{Node, Tree};

use crate::config::Exclusion;
use crate::lines::Lines;
use crate::peers;
use crate::source::{Mutant, SourceFile};

pub fn apply(exclusions: &[Exclusion], file: &SourceFile, lines: &Lines, mutants: &mut Vec<Mutant>) {
    let tree = LazyCell::new(|| file.language.parse(&file.text));
    mutants.retain_mut(|mutant| {
        let line = || &file.text[lines.line(lines.number(mutant.span.start))];
        let fits = |rule: &&Exclusion| {
            rule.language.as_ref().is_none_or(|name| file.language.is(name))
                && rule.operator.as_ref().is_none_or(|own| own.is_match(&mutant.operator))
                && rule.line.as_ref().is_none_or(|own| own.is_match(line()))
                && rule
                    .call
                    .as_ref()
                    .is_none_or(|own| calls(file, &tree, mutant).any(|name| own.is_match(name)))
                && rule.name.as_ref().is_none_or(|own| {
                    peers::name_of(file, &tree, mutant).is_some_and(|name| own.is_match(&name))
                })
        };
        let Some(rule) = exclusions.iter().find(fits) else { return true };
        mutant.ignored = mutant.ignored.take().or_else(|| rule.reason.clone());
        rule.reason.is_some()
    });
}

/// The names of the calls around a mutant. In every grammar, a call has `arguments` after its name.
fn calls<'a>(file: &'a SourceFile, tree: &'a Tree, mutant: &Mutant) -> impl Iterator<Item = &'a str> {
    let node = tree.root_node().named_descendant_for_byte_range(mutant.span.start, mutant.span.end);
    let outer = successors(node, Node::parent).filter(|outer| outer.byte_range() != mutant.span);
    let names = outer.filter_map(|call| {
        let callee = call.child_by_field_name("arguments")?.prev_named_sibling()?;
        let has_types = callee.child_by_field_name("type_arguments").is_some();
        let callee = if has_types { callee.named_child(0)? } else { callee };
        file.text[callee.byte_range()].rsplit(['.', ':']).next().map(str::trim)
    });
    names.collect::<Vec<_>>().into_iter()
}

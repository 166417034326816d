//! The query predicates that tree-sitter leaves to its caller. Each also has a `not-` form.

use std::iter::successors;

use tree_sitter::{Node, Query, QueryMatch, QueryPredicate, QueryPredicateArg};

use crate::source::Facts;

/// Whether a match meets its pattern's predicates. Directives, which end in `!`, are passed over.
pub fn hold(query: &Query, found: &QueryMatch, facts: &Facts) -> bool {
    query.general_predicates(found.pattern_index).iter().all(|predicate| holds(predicate, found, facts))
}

fn holds(predicate: &QueryPredicate, found: &QueryMatch, facts: &Facts) -> bool {
    let (Some(name), Some((QueryPredicateArg::Capture(capture), words))) =
        (predicate.operator.strip_suffix('?'), predicate.args.split_first())
    else {
        return true;
    };
    let any_word = |test: &dyn Fn(&str) -> bool| {
        words.iter().any(|word| matches!(word, QueryPredicateArg::String(word) if test(word)))
    };
    let listed = |node: Node| any_word(&|kind| kind == node.kind());
    let (wanted, name) = name.strip_prefix("not-").map_or((true, name), |name| (false, name));
    found.nodes_for_capture_index(*capture).all(|node| {
        let mut ancestors = successors(Some(node), Node::parent).skip(1);
        wanted
            == match name {
                "fact" => any_word(&|tag| facts.holds(&node.byte_range(), tag)),
                "kind" => listed(node),
                "parent" => ancestors.next().is_some_and(listed),
                "inside" => ancestors.any(listed),
                "leads" => ancestors.take_while(|outer| outer.start_byte() == node.start_byte()).any(listed),
                "contains" => contains(node, &listed),
                _ => panic!("a query has the unknown predicate `{name}`"),
            }
    })
}

fn contains(node: Node, listed: &dyn Fn(Node) -> bool) -> bool {
    node.children(&mut node.walk()).any(|child| listed(child) || contains(child, listed))
}

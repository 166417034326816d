//! A mutant's arm: its host's text with the mutant in place, on one line so that no line number moves.

use tree_sitter::{InputEdit, Node, Point, Tree};

use super::forms::{Forms, Host, holds};
use crate::source::{Facts, Mutant, SourceFile, Span};

/// None when the arm holds a line break that matters.
pub fn text(
    file: &SourceFile,
    tree: &Tree,
    counters: &[Host],
    Host { span: host, form, .. }: &Host,
    mutant: &Mutant,
) -> Option<String> {
    let text = [
        &file.text[host.start..mutant.span.start],
        &mutant.replacement,
        &file.text[mutant.span.end..host.end],
    ]
    .concat();
    let has_loop = counters.iter().any(|counter| holds(host, &counter.span) && counter.span != *host);
    if text.is_empty() || !has_loop && (form.apart || !text.contains(['\n', '\r'])) {
        return Some(text);
    }

    let arm = host.start..host.start + text.len();
    let spliced = file.spliced(mutant);
    let tree = reparse(file, tree, mutant, &spliced);
    let marks = Forms::of(file.language).mark(&tree, &spliced, &Facts::default(), arm.clone());
    let inside = |span: &&Span| holds(&arm, span);
    let has_break = |span: &Span| spliced[span.clone()].contains(['\n', '\r']);
    if !form.apart && marks.verbatim.iter().filter(inside).any(has_break) {
        return None;
    }

    // Each edit replaces a span. Where several stand at one place, inner nodes close first and open last.
    let mut edits: Vec<(Span, isize, &str)> = Vec::new();
    if !form.apart {
        comments(tree.root_node(), &arm, &mut |span| edits.push((span, isize::MAX, " ")));
    }
    let is_open =
        |span: &&Span| !spliced[..span.end].ends_with(';') && !spliced[span.end..arm.end].starts_with(';');
    for span in marks.terminated.iter().filter(inside).filter(is_open) {
        edits.push((span.end..span.end, -1 - 2 * span.start as isize - 1, ";"));
    }
    for Host { span, form, .. } in marks.always.iter().filter(|wrap| inside(&&wrap.span) && wrap.span != arm)
    {
        let (open, close) = form.text.split_once("{original}").unwrap_or((&form.text, ""));
        edits.push((span.start..span.start, (arm.end - span.end) as isize, open));
        edits.push((span.end..span.end, -1 - 2 * span.start as isize, close));
    }
    let folds = marks.folds.iter().filter(|(span, _)| inside(&span));
    edits.extend(folds.map(|(span, folded)| (span.clone(), isize::MAX, *folded)));
    edits.sort_by_key(|(span, order, _)| (span.start, *order));

    let mut flat = String::new();
    let copy = |flat: &mut String, span: Span| {
        for (offset, letter) in spliced[span.clone()].char_indices() {
            let at = span.start + offset;
            match letter {
                _ if form.apart => flat.push(letter),
                '\r' if spliced[at..].starts_with("\r\n") => {}
                '\r' | '\n' if marks.escaped.iter().any(|string| string.contains(&at)) => {
                    flat.push_str("\\n")
                }
                '\r' | '\n' => flat.push(' '),
                _ => flat.push(letter),
            }
        }
    };
    let mut done = arm.start;
    for (span, _, replacement) in edits {
        copy(&mut flat, done..span.start.max(done));
        flat.push_str(replacement);
        done = done.max(span.end);
    }
    copy(&mut flat, done..arm.end);
    Some(flat)
}

fn reparse(file: &SourceFile, tree: &Tree, mutant: &Mutant, spliced: &str) -> Tree {
    let point = |text: &str, at: usize| {
        let before = &text.as_bytes()[..at];
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        Point::new(before.iter().filter(|&&byte| byte == b'\n').count(), column)
    };
    let new_end_byte = mutant.span.start + mutant.replacement.len();
    let mut old = tree.clone();
    old.edit(&InputEdit {
        start_byte: mutant.span.start,
        old_end_byte: mutant.span.end,
        new_end_byte,
        start_position: point(&file.text, mutant.span.start),
        old_end_position: point(&file.text, mutant.span.end),
        new_end_position: point(spliced, new_end_byte),
    });
    file.language.reparse(spliced, Some(&old))
}

fn comments(node: Node, within: &Span, found: &mut dyn FnMut(Span)) {
    let mut cursor = node.walk();
    let mut more = cursor.goto_first_child_for_byte(within.start).is_some();
    while more && cursor.node().start_byte() < within.end {
        let child = cursor.node();
        if child.is_extra() && !child.is_error() && holds(within, &child.byte_range()) {
            found(child.byte_range());
        } else {
            comments(child, within, found);
        }
        more = cursor.goto_next_sibling();
    }
}
